/* The file-system calls that the injector knows, and what a waiting one is about to touch. */
#ifndef FAULTS_CALLS_H
#define FAULTS_CALLS_H

#include <limits.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>

/* Each includes those before it. */
enum effect {
	EFFECT_READS,
	EFFECT_CHANGES,
	EFFECT_TAKES_SPACE,
};

struct file_call {
	const char *name;
	enum effect effect;
	char path[2 * PATH_MAX]; /* absolute */
};

/* Makes this thread, and all that it starts, wait at each call. Gives the listener, or -1. */
int calls_intercept(void);

/* False if the call names no file, or cannot fail in a way that matters. */
bool calls_describe(struct file_call *out, const struct seccomp_notif *request);

#endif

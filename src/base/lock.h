/* Advisory locks between runs and between threads. The OS releases one when its holder dies. */
#ifndef BASE_LOCK_H
#define BASE_LOCK_H

#include <stdbool.h>

#include "base/error.h"

/* Starts as `{ 0 }`, not held. */
struct lock {
	bool held;
	int fd;
};

enum lock_mode {
	LOCK_WAIT,	  /* exclusive; waits for it */
	LOCK_TRY,	  /* exclusive; if it is busy, succeeds with `held` false */
	LOCK_WAIT_SHARED, /* with other readers */
};

/* Locks a folder, or a file that is made if it is absent. The holder may remove that file. */
int lock_take(struct lock *out, const char *path, enum lock_mode mode, struct error *err);

/* Does nothing if the lock is not held. */
void lock_release(struct lock *lock);

/*
 * Returns once nobody holds the lock on `path`, and not sooner for an interrupt: it is for cleaning
 * up. It takes no lock, and makes no file.
 */
void lock_outwait(const char *path);

#endif

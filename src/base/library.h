/* A shared library that is loaded at first use, so that no run waits for one that it does without.
 */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include "base/thread.h"

struct library_function {
	const char *name;
	void *pointer; /* the address of a pointer to a function */
};

struct library {
	const char *const *names;		  /* the usual one first; ended by NULL */
	const struct library_function *functions; /* ended by one with no name */
	struct mutex mutex;
	bool is_loaded;
};

/*
 * Loads the first of its names that the system finds, and fills each pointer. Any thread may call
 * this, any number of times. The library stays until the program ends.
 */
int library_load(struct library *library, struct error *err);

#endif

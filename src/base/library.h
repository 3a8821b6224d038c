/* A shared library that is loaded at first use, so that the runs which do without it start sooner.
 */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include <stddef.h>

#include "base/error.h"

struct library_function {
	const char *name;
	void *pointer; /* the address of a pointer to a function */
};

/*
 * Loads the first of `names`, which end with NULL, that the system finds, and fills each pointer.
 * The library stays until the program ends.
 */
int library_load(const char *const *names, const struct library_function *functions, size_t count,
		 struct error *err);

#endif

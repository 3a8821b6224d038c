/*
 * Growable arrays in an arena. One starts as `{ 0 }`. A push may move the items, so neither keep
 * a pointer to one across a push, nor push to a copy of the array.
 */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>

#include "base/arena.h"

/* The members of an array: `struct hunks { ARRAY(struct hunk); };` */
#define ARRAY(type)                                                                                \
	type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
	size_t count, capacity

/* Appends a value. `array` is a pointer, and is evaluated more than once. */
#define ARRAY_PUSH(arena, array, ...)                                                              \
	do {                                                                                       \
		if (!(array)->items || (array)->count >= (array)->capacity)                        \
			(array)->items = array_grow((arena), (array)->items, (array)->count,       \
						    &(array)->capacity, sizeof(*(array)->items));  \
		(array)->items[(array)->count] = (__VA_ARGS__);                                    \
		(array)->count++;                                                                  \
	} while (0)

/* Loops with `item` pointing at each in turn: `ARRAY_EACH(const struct hunk, hunk, &hunks)`. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ARRAY_EACH(type, item, array)                                                              \
	for (type *item = (array)->items; item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define ARRAY_LAST(array) (&(array)->items[(array)->count - 1])

#define ARRAY_SORT(array, compare)                                                                 \
	array_sort((array)->items, (array)->count, sizeof(*(array)->items), (compare))

struct strings {
	ARRAY(const char *);
};

/* Returns `items` with room for one more. */
void *array_grow(struct arena *arena, void *items, size_t count, size_t *capacity,
		 size_t size) NEVER_NULL;

/* As qsort, but `items` may be NULL when there are none. */
void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

bool strings_contain(const struct strings *strings, const char *text);

/* Appends `text`, not a copy of it, unless it is there. Linear: for short lists. */
void strings_add_once(struct arena *arena, struct strings *strings, const char *text);

/* Sorts by bytes. */
void strings_sort(struct strings *strings);

char *strings_join(struct arena *arena, const struct strings *strings, const char *separator);

#endif

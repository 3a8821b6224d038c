#include "base/array.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

#define SMALL_ITEM_SIZE 32

void *array_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
	size_t old_size = *capacity * size;

	/* Most arrays of large items hold just one: a patch's commit, its file, its hunk. */
	*capacity = MAX(size > SMALL_ITEM_SIZE ? 1 : 4, count * 2);
	return arena_resize(arena, items, old_size, *capacity * size);
}

void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, size, compare);
}

bool strings_contain(const struct strings *strings, const char *text)
{
	for (size_t i = 0; i < strings->count; i++)
		if (strcmp(strings->items[i], text) == 0)
			return true;
	return false;
}

void strings_add_once(struct arena *arena, struct strings *strings, const char *text)
{
	if (!strings_contain(strings, text))
		ARRAY_PUSH(arena, strings, text);
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *strings)
{
	ARRAY_SORT(strings, compare_strings);
}

char *strings_join(struct arena *arena, const struct strings *strings, const char *separator)
{
	struct buffer joined = { arena };

	for (size_t i = 0; i < strings->count; i++)
		buffer_printf(&joined, "%s%s", i ? separator : "", strings->items[i]);
	return buffer_string(&joined);
}

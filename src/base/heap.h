/* How memory is had from the system. A page's first use costs more than most of our work on it. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/arena.h"

/* Sets the C library's allocator for this program. Call it before any thread starts. */
void heap_tune(void);

/*
 * As malloc, for a buffer of megabytes that is written from end to end. It lies on large pages,
 * where the system has them. A smaller size gets ordinary memory. `free` releases it.
 */
void *heap_allocate_bulk(size_t size);

/* One that lasts as long as the arena. Its bytes are not zeroed. */
void *arena_bulk(struct arena *arena, size_t size) NEVER_NULL;

#endif

/* Text that grows in an arena: `struct buffer text = { arena };`. Adding may move the bytes. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/slice.h"

struct buffer {
	struct arena *arena;
	char *ptr;
	size_t len, capacity;
};

/* Makes room for `count` more bytes and a NUL, and returns where they go. `len` is unchanged. */
char *buffer_reserve(struct buffer *buffer, size_t count) NEVER_NULL;

void buffer_add(struct buffer *buffer, struct slice text);
void buffer_add_string(struct buffer *buffer, const char *text);
void buffer_add_byte(struct buffer *buffer, char byte);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* The contents so far, as a slice or ended by a NUL. */
struct slice buffer_slice(const struct buffer *buffer);
char *buffer_string(struct buffer *buffer) NEVER_NULL;

#endif

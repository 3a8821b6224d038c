#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

char *buffer_reserve(struct buffer *buffer, size_t count)
{
	if (count > SIZE_MAX / 4 - buffer->len)
		out_of_memory();
	size_t needed = buffer->len + count + 1;

	if (!buffer->ptr || needed > buffer->capacity) {
		size_t capacity = MAX(needed, MAX(64, buffer->capacity * 2));

		buffer->ptr = arena_resize(buffer->arena, buffer->ptr, buffer->capacity, capacity);
		buffer->capacity = capacity;
	}
	return buffer->ptr + buffer->len;
}

void buffer_add(struct buffer *buffer, struct slice text)
{
	if (!text.len)
		return;
	memcpy(buffer_reserve(buffer, text.len), text.ptr, text.len);
	buffer->len += text.len;
}

void buffer_add_string(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, slice_of(text));
}

void buffer_add_byte(struct buffer *buffer, char byte)
{
	*buffer_reserve(buffer, 1) = byte;
	buffer->len++;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	int length = vsnprintf(NULL, 0, format, args);
	va_end(args);
	if (length < 0)
		out_of_memory();
	va_start(args, format);
	(void)vsnprintf(buffer_reserve(buffer, (size_t)length), (size_t)length + 1, format, args);
	va_end(args);
	buffer->len += (size_t)length;
}

struct slice buffer_slice(const struct buffer *buffer)
{
	return (struct slice){ buffer->ptr ? buffer->ptr : "", buffer->len };
}

char *buffer_string(struct buffer *buffer)
{
	*buffer_reserve(buffer, 0) = '\0';
	return buffer->ptr;
}

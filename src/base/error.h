/*
 * Failure, with its exit status. A function that can fail returns 0 or -1 and takes a
 * `struct error *` last. A message names the file, the cause and the next step. A conflict is a
 * result, not an error.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/attributes.h"

enum status {
	STATUS_DONE = 0,
	STATUS_NO = 1,		/* the answer is no */
	STATUS_INPUT = 2,	/* bad usage, or input that is unreadable, unsafe or over a limit */
	STATUS_ENVIRONMENT = 3, /* the network or the disk */
	STATUS_CHECKSUM = 4,
};

struct error {
	enum status status;
	char message[4096];
};

/*
 * Each records the failure and gives -1. They are macros so that compilers and analysers see the
 * value at the call. The arguments may include `err->message`.
 */
#define error_set(err, status, ...) (error_record((err), (status), __VA_ARGS__), error_result())
#define error_input(err, ...) error_set((err), STATUS_INPUT, __VA_ARGS__)

/* Appends errno's text, and what to do about it where that is known. errno is kept. */
#define error_errno(err, status, ...)                                                              \
	(error_record_errno((err), (status), __VA_ARGS__), error_result())

/* Puts "CONTEXT: " before a failure that is already recorded. */
#define error_wrap(err, ...) (error_prepend((err), __VA_ARGS__), error_result())

void error_record(struct error *err, enum status status, const char *format, ...) PRINTF_LIKE(3, 4);
void error_record_errno(struct error *err, enum status status, const char *format, ...)
	PRINTF_LIKE(3, 4);
void error_prepend(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

static inline int error_result(void)
{
	return -1;
}

#endif

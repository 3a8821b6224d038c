/* What every cmocka suite starts with: cmocka itself, an arena and a scratch folder for each test.
 */
#ifndef SUPPORT_UNIT_H
#define SUPPORT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buffer.h"
#include "base/context.h"
#include "base/error.h"

/* Fresh for each test that is listed with UNIT_TEST. */
extern struct arena *test_arena;
extern struct error test_error;

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define UNIT_TEST(name) cmocka_unit_test_setup_teardown(name, unit_set_up, unit_tear_down)

/* The call, which is given `&test_error`, succeeds; or fails with this status and these words. */
#define assert_ok(call) assert_string_equal((call) ? test_error.message : "", "")
#define assert_fails(call, expected_status, words)                                                 \
	do {                                                                                       \
		assert_int_equal((call), -1);                                                      \
		assert_contains(test_error.message, (words));                                      \
		assert_int_equal(test_error.status, (expected_status));                            \
	} while (0)

#define assert_slice(slice, expected) assert_string_equal(slice_string(test_arena, slice), expected)
#define assert_contains(text, words) assert_string_equal(unit_excerpt((text), (words)), (words))

int unit_set_up(void **state);
int unit_tear_down(void **state);

/* `words` if the text has them, and else the whole text, for the failure's message. */
const char *unit_excerpt(const char *text, const char *words);

/* A path in the test's scratch folder; "" is the folder itself. */
const char *scratch_path(const char *name);

/* Writes a file there, with its folders, and returns its path. */
const char *scratch_write(const char *name, const char *text);
const char *scratch_read(const char *name);

/* Runs a shell command there, which must succeed, and returns its output less the last newline. */
const char *scratch_shell(const char *format, ...) PRINTF_LIKE(1, 2);

/* Quiet, with its cache in the scratch folder. */
const struct context *test_context(void);

/* A number below `limit` from a seeded generator, the same on every machine. */
size_t random_below(uint64_t *seed, size_t limit);

#endif

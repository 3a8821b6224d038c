#include "base/library.h"
#include "support/unit.h"

static const char *make_library(void)
{
	scratch_write("twice.c", "int twice(int number) { return 2 * number; }\n");
	scratch_shell("${CC:-cc} -shared -fPIC -o libtwice.so twice.c");
	return scratch_path("libtwice.so");
}

static int load(const char *const *names, const char *function, void *pointer)
{
	const struct library_function functions[] = { { function, pointer }, { NULL } };

	return library_load(&(struct library){ names, functions, MUTEX_INIT }, &test_error);
}

TEST(the_first_name_that_loads_gives_the_functions)
{
	const char *names[] = { scratch_path("absent.so"), make_library(), NULL };
	int (*twice)(int) = NULL;

	assert_ok(load(names, "twice", &twice));
	assert_int_equal(twice ? twice(21) : 0, 42);
}

TEST(a_missing_library_is_reported_by_its_usual_name)
{
	const char *names[] = { scratch_path("usual.so"), scratch_path("other.so"), NULL };

	assert_fails(load(names, NULL, NULL), STATUS_ENVIRONMENT, "usual.so");
}

TEST(a_missing_function_is_named)
{
	const char *names[] = { make_library(), NULL };
	int (*thrice)(int);

	assert_fails(load(names, "thrice", &thrice), STATUS_ENVIRONMENT, "thrice");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(the_first_name_that_loads_gives_the_functions),
		UNIT_TEST(a_missing_library_is_reported_by_its_usual_name),
		UNIT_TEST(a_missing_function_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

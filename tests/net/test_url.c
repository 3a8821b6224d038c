#include <stdlib.h>

#include "net/url.h"
#include "support/unit.h"

struct pair {
	const char *given, *expected;
};

TEST(secrets_are_not_shown)
{
	static const struct pair cases[] = {
		{ "https://me:p@ss#1@h.invalid/a@b.tgz", "https://***@h.invalid/a@b.tgz" },
		{ "https://h.invalid/a?token=x&y#z", "https://h.invalid/a?token=***&***" },
		{ "https://h.invalid/t/ab-01234567-0123-0123-0123-0123456789ab/c/x",
		  "https://h.invalid/t/***/c/x" },
		{ "https://h.invalid/source/t/tqdm/x", "https://h.invalid/source/t/tqdm/x" },
		{ "odd?name@1.tgz", "odd?name@1.tgz" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(url_for_display(test_arena, cases[i].given), cases[i].expected);
}

TEST(local_paths_are_told_from_urls)
{
	static const struct pair cases[] = {
		{ "file:///a%20b/c%00%2", "/a b/c%00%2" },
		{ "FILE://localhost/a", "/a" },
		{ "file:///~/a", "/home/me/a" },
		{ "~/a", "/home/me/a" },
		{ "../a%20b:c", "../a%20b:c" },
	};

	assert_int_equal(setenv("HOME", "/home/me", 1), 0);
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(url_local_path(test_arena, cases[i].given), cases[i].expected);
	assert_null(url_local_path(test_arena, "https://h.invalid/a"));
}

TEST(parts_are_found)
{
	const char *url = "HTTPS://me:pw@H.invalid:8443/a/b%20c.zip?d=e/f";

	assert_string_equal(url_origin(test_arena, url), "https://h.invalid:8443");
	assert_slice(url_credentials(url), "me:pw");
	assert_string_equal(url_last_name(test_arena, url), "b%20c.zip");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(secrets_are_not_shown),
		UNIT_TEST(local_paths_are_told_from_urls),
		UNIT_TEST(parts_are_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "git/gitmodules.h"
#include "support/unit.h"

TEST(settings_are_read_as_git_reads_them)
{
	struct submodules found = gitmodules_parse(
		test_arena, SLICE("url = none\r\n[submodule \"a\"]\r\n\tPath = \"x y \" ; note\r\n"
				  "\turl=../a.git # note\n[core]\nurl = other\n"
				  "[submodule \"b\"]\n# path = no\npath = ./b/\nupdate = none\n"));

	assert_int_equal(found.count, 2);
	assert_string_equal(found.items[0].path, "x y ");
	assert_string_equal(found.items[0].url, "../a.git");
	assert_false(found.items[0].is_left_alone);
	assert_string_equal(found.items[1].path, "b");
	assert_null(found.items[1].url);
	assert_true(found.items[1].is_left_alone);
}

TEST(relative_urls_start_at_the_parent_and_stay_on_its_host)
{
	static const char *const cases[][3] = {
		{ "https://h.invalid/o/p.git/", "../q.git", "https://h.invalid/o/q.git" },
		{ "https://h.invalid/o/p", "./../../r/q", "https://h.invalid/r/q" },
		{ "https://h.invalid/p", "../../../else.invalid/q",
		  "https://h.invalid/else.invalid/q" },
		{ "git@h.invalid:o/p", "../../r/q", "git@h.invalid:r/q" },
		{ "/src/p", "./q", "/src/p/q" },
		{ "/src/p", "https://h.invalid/q", "https://h.invalid/q" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(submodule_location(test_arena, cases[i][0], cases[i][1]),
				    cases[i][2]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(settings_are_read_as_git_reads_them),
		UNIT_TEST(relative_urls_start_at_the_parent_and_stay_on_its_host),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

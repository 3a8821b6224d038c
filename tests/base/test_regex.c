#include "base/regex.h"
#include "support/unit.h"

static struct regex *compiled(const char *pattern)
{
	struct regex *regex = NULL;

	assert_ok(regex_compile(&regex, test_arena, slice_of(pattern), &test_error));
	return regex;
}

TEST(groups_are_found_by_number_and_by_name)
{
	struct regex *regex = compiled("^(?<type>\\w+) (x)?index;$");
	struct slice text = SLICE("short index;\r\nint index;\r\n");
	struct regex_match match;
	size_t number;

	assert_ok(regex_find(&match, regex, text, 1, &test_error));
	assert_int_equal(match.start, 14);
	assert_int_equal(match.end, 24);
	assert_true(regex_group_number(&number, regex, "type"));
	assert_slice(regex_group(regex, text, number), "int");
	assert_slice(regex_group(regex, text, 2), "");
	assert_false(regex_group_number(&number, regex, "3"));
	assert_false(regex_group_number(&number, regex, "other"));
}

TEST(quoted_text_matches_only_itself)
{
	struct slice text = SLICE("a.*\\E(\0\xff");
	struct regex *regex = compiled(regex_quote(test_arena, text));
	struct regex_match match;

	assert_ok(regex_find(&match, regex, text, 0, &test_error));
	assert_int_equal(match.end, text.len);
	assert_ok(regex_find(&match, regex, SLICE("ab*\\E(\0\xff"), 0, &test_error));
	assert_false(match.found);
}

TEST(a_bad_pattern_is_refused_with_its_place)
{
	struct regex *regex;

	assert_fails(regex_compile(&regex, test_arena, SLICE("a(b"), &test_error), STATUS_INPUT,
		     "at character 3");
}

TEST(runaway_backtracking_is_refused)
{
	struct slice text = slice_of(arena_printf(test_arena, "%0100d!", 0));
	struct regex_match match;

	assert_fails(regex_find(&match, compiled("^(0+)+$"), text, 0, &test_error), STATUS_INPUT,
		     "make it simpler");
}

TEST(a_long_repeat_is_not_refused)
{
	struct slice text = slice_of(arena_printf(test_arena, "%020000d!", 0));
	struct regex_match match;

	assert_ok(regex_find(&match, compiled("(0|1)*!"), text, 0, &test_error));
	assert_int_equal(match.end, text.len);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(groups_are_found_by_number_and_by_name),
		UNIT_TEST(quoted_text_matches_only_itself),
		UNIT_TEST(a_bad_pattern_is_refused_with_its_place),
		UNIT_TEST(runaway_backtracking_is_refused),
		UNIT_TEST(a_long_repeat_is_not_refused),
	};

	return cmocka_run_group_tests_name("regex", tests, NULL, NULL);
}

#include <string.h>

#include "ops/diagnose/clues.h"
#include "ops/diagnose/revision.h"
#include "support/unit.h"

enum {
	FAILING_LINE = 9
};

static const char source[] = "#ifdef A\n"
			     "int other(void);\n"
			     "template <class T, ENABLE_IF(a)>\n"
			     "int f(T x) {\n"
			     "  int scale = 2;\n"
			     "  prepare();\n"
			     "\n"
			     "  return combine(x,\n"
			     "                 scale * weigh(x));\n"
			     "}\n"
			     "int next;\n"
			     "#endif\n";

static struct version version_of(const char *text)
{
	return (struct version){ slice_of(text), outline_of(test_arena, slice_of(text)) };
}

static const char *replaced(const char *text, const char *old, const char *new)
{
	const char *found = strstr(text, old);

	assert_non_null(found);
	return arena_printf(test_arena, "%.*s%s%s", (int)(found - text), text, new,
			    found + strlen(old));
}

static struct fate fate_of(const char *changed, size_t line)
{
	struct version before = version_of(source), after = version_of(changed);
	struct revision revision;

	assert_ok(revision_between(&revision, test_arena, &before, &after, &test_error));
	return revision_fate(&revision, line);
}

TEST(each_kind_of_change_has_its_reach)
{
	static const struct {
		const char *old, *new;
		struct fate fate;
	} cases[] = {
		{ "weigh(x));", "weigh(x)); // why", { REACH_NONE, 9 } },
		{ "x,\n                 scale", "x, scale", { REACH_NONE, 8 } },
		{ "#ifdef A\n", "/* A\n * licence */\n#  ifdef A\n", { REACH_NONE, 11 } },
		{ "int other(void);", "long other(void);", { REACH_NEARBY, 9 } },
		{ "int next;", "long next;", { REACH_ADJACENT, 9 } },
		{ "prepare();", "prepare(x);", { REACH_FUNCTION, 9 } },
		{ "scale = 2", "scale = 3", { REACH_OPERAND, 9 } },
		{ "ENABLE_IF(a)", "ENABLE_IF(b)", { REACH_SIGNATURE, 9 } },
		{ "combine(x,", "combine<T>(x,", { REACH_STATEMENT, 9 } },
		{ "int next;", "int next;\nint f(long) { return 0; }", { REACH_OVERLOAD, 9 } },
		{ "#ifdef A", "#ifdef B", { REACH_CONDITION, 9 } },
		{ "#ifdef A", "#ifdef A\n#ifdef B", { REACH_GUARD, 10 } },
		{ "scale * weigh(x)", "\n scale * (int)weigh(x)", { REACH_LINE, 10 } },
		{ "scale * weigh(x)", "0", { REACH_LINE, 0 } },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct fate fate =
			fate_of(replaced(source, cases[i].old, cases[i].new), FAILING_LINE);

		if (fate.reach != cases[i].fate.reach || fate.line != cases[i].fate.line)
			fail_msg("'%s': reach %d, line %zu", cases[i].new, fate.reach, fate.line);
	}
}

TEST(a_line_that_only_moves_is_followed)
{
	const char *moved = replaced(replaced(source, "int other(void);\n", ""), "#endif",
				     "int other(void);\n#endif");
	struct fate fate = fate_of(moved, 2);

	assert_int_equal(fate.line, 11);
	assert_true(fate.reach < REACH_GUARD);
}

static struct clues clues_of(const char *log)
{
	struct build_log parsed = build_log_parse(test_arena, slice_of(log));

	return clues_of_errors(test_arena, &parsed.errors);
}

/* The names, with `?` after a missing one, then the faults. */
static const char *describe(struct clues clues)
{
	struct buffer out = { test_arena };

	ARRAY_EACH(const struct name, name, &clues.names)
		buffer_printf(&out, "%.*s%s ", SLICE_ARGS(name->text), name->is_missing ? "?" : "");
	buffer_add_byte(&out, '|');
	for (size_t i = 0; i < clues.faults.count; i++)
		buffer_printf(&out, " %s", clues.faults.items[i]);
	return buffer_string(&out);
}

TEST(quoted_words_are_names_and_the_rest_are_faults)
{
	static const char *const cases[][2] = {
		{ "a.c:1:1: error: unused variable 'rc' [-Werror=unused-variable]", "rc | unused" },
		{ "a.c:1:1: error: undeclared identifier 'my_x'; did you mean 'my_y'?",
		  "my_x? | undecl" },
		{ "a.cu(1): error: no \"ns::get\"\n  argument types are: (const ns::BigShape<2>)\n",
		  "get BigShape |" },
		{ "a.cc:1:1: error: 'uint8_t' does not name a type\n"
		  "a.cc:1:1: note: did you forget to '#include <cstdint>'?",
		  "uint8_t? cstdint |" },
		{ "a.cc:1:1: error: static_assert failed \"no pointers\"", "| pointe" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(describe(clues_of(cases[i][0])), cases[i][1]);
}

TEST(a_plain_word_is_cited_only_as_code)
{
	struct clues clues = clues_of("a.c:1:1: error: 'begin' shadows a member");
	struct message_match match;

	match = clues_match_message(test_arena, &clues, SLICE("Rebuild the docs, and begin again"));
	assert_true(!match.name && !match.fault.len && !match.tells_of_build);
	match = clues_match_message(test_arena, &clues, SLICE("Rename `begin` for -Wshadow"));
	assert_true(match.name && match.tells_of_build);
	assert_slice(match.fault, "shadow");
}

TEST(a_projects_own_vocabulary_is_no_fault)
{
	struct clues clues = clues_of("a.c:1:1: error: ambiguous formatter");
	struct slices messages = { 0 };

	for (int i = 0; i < 100; i++)
		ARRAY_PUSH(test_arena, &messages,
			   slice_of(i < 5 ? "Fix an ambiguity" : "Format more"));
	clues_drop_common(&clues, test_arena, &messages);
	assert_string_equal(describe(clues), "| ambigu");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(each_kind_of_change_has_its_reach),
		UNIT_TEST(a_line_that_only_moves_is_followed),
		UNIT_TEST(quoted_words_are_names_and_the_rest_are_faults),
		UNIT_TEST(a_plain_word_is_cited_only_as_code),
		UNIT_TEST(a_projects_own_vocabulary_is_no_fault),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Seeded: what must hold of any diff. */
#include "git/text.h"

#include "support/judging.h"

enum {
	ROUNDS = 600,
	FILES = 3
};

struct dice {
	uint64_t seed;
	size_t alphabet; /* how many different lines there are; 0 for all distinct */
	size_t made;
	const char *ending;
};

static void add_line(struct buffer *text, struct dice *dice)
{
	size_t number = dice->alphabet ? random_below(&dice->seed, dice->alphabet) : dice->made++;

	buffer_printf(text, "line %zu%s", number, dice->ending);
}

/* `old` with some lines dropped and some added; or, now and then, no file. */
static struct file mutated(struct file old, struct dice *dice)
{
	struct buffer text = { test_arena };
	size_t rarity = 2 + random_below(&dice->seed, 12);

	if (!random_below(&dice->seed, 12))
		return (struct file){ FILE_ABSENT, SLICE("") };
	for (size_t fresh = old.kind ? 0 : random_below(&dice->seed, 40); fresh > 0; fresh--)
		add_line(&text, dice);
	for (bool more = true; more;) {
		struct slice line;

		while (!random_below(&dice->seed, rarity + 1))
			add_line(&text, dice);
		more = slice_next_line(&line, &old.content);
		if (more && random_below(&dice->seed, rarity))
			buffer_printf(&text, "%.*s%s", SLICE_ARGS(slice_chomp(line)), dice->ending);
	}
	struct file file = { random_below(&dice->seed, 8) ? FILE_REGULAR : FILE_EXECUTABLE,
			     buffer_slice(&text) };
	if (!random_below(&dice->seed, 6))
		file.content = slice_chomp(file.content);
	return file;
}

static void assert_tree_is_after(struct tree tree, const struct file_edits *edits,
				 const char *patch)
{
	struct file file;

	ARRAY_EACH(const struct file_edit, edit, edits) {
		assert_ok(tree_read(&file, tree, edit->path, &test_error));
		if (!file_equal(file, edit->after))
			fail_msg("%s became\n%.*s\nby\n%s", edit->path, SLICE_ARGS(file.content),
				 patch);
	}
}

static void check_round(uint64_t seed, size_t alphabet)
{
	struct dice dice = { seed, alphabet, .ending = seed % 5 ? "\n" : "\r\n" };
	struct overlay *old = overlay_new(test_arena, tree_empty());
	struct diff_style style = { 1 + seed % 3 };
	struct file_edits edits = { 0 };
	struct slice diff;

	for (size_t i = 0; i < FILES; i++) {
		struct file_edit edit = { arena_printf(test_arena, "folder %zu/file%zu", i, i) };

		edit.before = mutated(edit.before, &dice);
		edit.after = mutated(edit.before, &dice);
		overlay_write(old, edit.path, edit.before);
		if (!file_equal(edit.before, edit.after))
			ARRAY_PUSH(test_arena, &edits, edit);
	}
	assert_ok(diff_edits(&diff, test_arena, &edits, &style, &test_error));
	const char *patch = slice_string(test_arena, diff);
	struct judged_series first = judge_patches(LIST(patch), overlay_tree(old), NULL);

	assert_tree_is_after(first.result, &edits, patch);
	assert_string_equal(first.verdicts, "applies");
	if (alphabet || !edits.count)
		return;
	struct judged_series again = judge_patches(LIST(patch), first.result, NULL);
	if (again.judgements.items[0].verdict != VERDICT_MERGED)
		fail_msg("%s: %s\n%s", again.verdicts, again.judgements.items[0].evidence, patch);
	assert_tree_is_after(again.result, &edits, patch);
}

TEST(diff_then_apply_gives_the_new_tree_even_among_equal_lines)
{
	for (uint64_t seed = 0; seed < ROUNDS; seed++)
		check_round(seed, 1 + seed % 7);
}

TEST(among_distinct_lines_a_second_time_is_merged_and_changes_nothing)
{
	for (uint64_t seed = 0; seed < ROUNDS; seed++)
		check_round(seed, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(diff_then_apply_gives_the_new_tree_even_among_equal_lines),
		UNIT_TEST(among_distinct_lines_a_second_time_is_merged_and_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "git/text.h"
#include "support/upstream.h"

static const struct merge_labels labels = { "source", "patch" };

TEST(changes_apart_merge)
{
	struct merged_text merged;

	assert_ok(merge_text(&merged, test_arena, SLICE("a\nb\nc\n"), SLICE("A\nb\nc\n"),
			     SLICE("a\nb\nC\n"), NULL, &test_error));
	assert_true(merged.clean);
	assert_slice(merged.text, "A\nb\nC\n");
}

TEST(a_conflict_has_markers_only_on_request)
{
	struct merged_text merged;

	assert_ok(merge_text(&merged, test_arena, SLICE("a\n"), SLICE("b\n"), SLICE("c\n"), NULL,
			     &test_error));
	assert_false(merged.clean);
	assert_slice(merged.text, "b\n");
	assert_ok(merge_text(&merged, test_arena, SLICE("a\n"), SLICE("b\n"), SLICE("c\n"), &labels,
			     &test_error));
	assert_slice(merged.text, "<<<<<<< source\nb\n=======\nc\n>>>>>>> patch\n");
}

TEST(binary_text_merges_only_if_one_side_is_unchanged)
{
	struct merged_text merged;

	assert_ok(merge_text(&merged, test_arena, SLICE("\0a"), SLICE("\0a"), SLICE("\0c"), &labels,
			     &test_error));
	assert_true(merged.clean && slice_equal(merged.text, SLICE("\0c")));
	assert_ok(merge_text(&merged, test_arena, SLICE("\0a"), SLICE("\0b"), SLICE("\0c"), &labels,
			     &test_error));
	assert_true(!merged.clean && slice_equal(merged.text, SLICE("\0b")));
}

TEST(hunks_count_the_lines_before_them_and_name_their_function)
{
	struct hunks hunks;

	assert_ok(diff_hunks(&hunks, test_arena, SLICE("int f()\n{\n\ta;\n}"),
			     SLICE("int f()\n{\n\ta;\n\tb;\n}"), 0, &test_error));
	assert_int_equal(hunks.count, 1);
	assert_int_equal(hunks.items->old_start, 3);
	assert_int_equal(hunks.items->new_start, 3);
	assert_slice(hunks.items->heading, "int f()");
	assert_int_equal(hunks.items->lines.count, 1);
	assert_slice(hunks.items->lines.items->text, "\tb;\n");
}

static const char *diff_of(const char *commit, const struct diff_style *style)
{
	struct file_edits edits;
	struct slice diff;

	assert_ok(commit_edits(&edits, scratch_repository("up"), commit, NULL, &test_error));
	assert_ok(diff_edits(&diff, test_arena, &edits, style, &test_error));
	return slice_string(test_arena, slice_chomp(diff));
}

TEST(a_diff_is_what_git_writes)
{
	upstream_commit("Start", "seq 30 >edit; echo x >gone; echo y >mode; echo z >type; "
				 "printf 'a\\0b' >binary; seq 5 >from; echo 1 >'with space'");
	const char *commit = upstream_commit(
		"All kinds", "seq 31 | sed 3d | head -c -1 >edit; rm gone type; chmod +x mode; "
			     "ln -s edit type; : >empty; printf 'a\\0c' >binary; mv from to; "
			     "echo 2 >'with space'; echo q >'qu\"ote'");

	assert_string_equal(
		diff_of(commit, NULL),
		upstream_shell("git -c core.compression=6 diff --binary --no-renames HEAD^ HEAD"));
	assert_string_equal(diff_of(commit, &(struct diff_style){ 1, .renames = true }),
			    upstream_shell("git diff -U1 -M100% HEAD^ HEAD"));
}

TEST(a_submodule_has_no_diff)
{
	struct file_edit edit = { "vendor", .after = { FILE_SPECIAL, SLICE("0123") } };
	struct slice diff;

	assert_fails(
		diff_edits(&diff, test_arena, &(struct file_edits){ &edit, 1 }, NULL, &test_error),
		STATUS_INPUT, "vendor is a submodule");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(changes_apart_merge),
		UNIT_TEST(a_conflict_has_markers_only_on_request),
		UNIT_TEST(binary_text_merges_only_if_one_side_is_unchanged),
		UNIT_TEST(hunks_count_the_lines_before_them_and_name_their_function),
		UNIT_TEST(a_diff_is_what_git_writes),
		UNIT_TEST(a_submodule_has_no_diff),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

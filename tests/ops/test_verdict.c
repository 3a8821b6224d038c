/* A test for each rung of docs/verdicts.md, and for the sources on which a rung could lie. */
#include "support/judging.h"

#define STORE                                                                                      \
	"#include <stdio.h>\n#include <store.h>\n\n"                                               \
	"int store_open(struct store *store, const char *name)\n{\n"                               \
	"\tint flags = STORE_READ;\n\tstore->name = name;\n\tstore->hits = 0;\n"                   \
	"\tstore->size = measure(name);\n\tstore->data = map(name, flags);\n"                      \
	"\tstore->ready = 1;\n\tannounce(store);\n\treturn store->size;\n}\n\n"                    \
	"void store_close(struct store *store)\n{\n"                                               \
	"\tflush(store);\n\tlog_hits(store->hits);\n\tunmap(store->data);\n"                       \
	"\tstore->ready = 0;\n\tforget(store->name);\n\tfarewell(store);\n}\n"
#define MEASURE "\tstore->size = measure(name);\n"
#define CHECKED "\tstore->size = measure_checked(name, LIMIT);\n"
#define UNMAP "\tunmap(store->data);\n"
#define GUARD "\tif (store->size > LIMIT)\n\t\treturn refuse(store, name);\n\taudit(name, flags);\n"

static const char *fixed(void)
{
	return replaced(STORE, MEASURE, CHECKED);
}

static const char *from_store(const char *after)
{
	return patch_between("store.c", STORE, after);
}

/* Upstream rewrote the lines on both sides of the fix, so that no hunk finds its context. */
static const char *rebuilt(const char *text)
{
	return replaced(replaced(text, "store->hits = 0;", "reset_hits(store);"),
			"store->data = map(name, flags);", "attach(store, flags);");
}

static struct judged_series judge(const char *const *patches, const char *source, const char *base)
{
	struct judge_options options = { DEFAULT_FUZZ };

	if (base)
		options.base = tree_of_texts(LIST("store.c", base));
	return judge_patches(patches, tree_of_texts(LIST("store.c", source)), &options);
}

#define assert_judged(judged, verdict, words)                                                      \
	do {                                                                                       \
		struct judged_series result = (judged);                                            \
		assert_string_equal(result.verdicts, (verdict));                                   \
		assert_contains(result.judgements.items[0].evidence, (words));                     \
	} while (0)

static const char *reader(const char *name, const char *size)
{
	return arena_printf(
		test_arena,
		"int %s(struct file *f)\n{\n\tchar buffer[64];\n\tint count;\n\tlock(f);\n"
		"\tcount = fill(f, buffer, %s);\n\tunlock(f);\n\treport(count);\n"
		"\treturn count;\n}\n\n",
		name, size);
}

static const char *twins(const char *head, const char *tail)
{
	return joined(reader("read_head", head), reader("read_tail", tail));
}

TEST(an_offset_still_applies)
{
	struct judged_series judged = judge(LIST(from_store(fixed())), "/* 2 */\n\n" STORE, NULL);

	assert_judged(judged, "applies", "1 hunk in 1 file");
	assert_string_equal(text_in(judged.result, "store.c"), joined("/* 2 */\n\n", fixed()));
}

TEST(changed_context_is_fuzzy_within_the_limit)
{
	const char *source = replaced(STORE, "STORE_READ", "STORE_WRITE");
	struct tree tree = tree_of_texts(LIST("store.c", source));

	assert_judged(judge(LIST(from_store(fixed())), source, NULL), "fuzzy", "store.c:9");
	assert_string_equal(
		judge_patches(LIST(from_store(fixed())), tree, &(struct judge_options){ 0 })
			.verdicts,
		"conflict");
}

TEST(indentation_is_mere_space_in_c_but_not_in_python)
{
	const char *old = "a = 1\nb = 2\nc = 3\n", *new = "a = 1\nb = 4\nc = 3\n",
		   *source = " a = 1\n b = 2\n c = 3\n";
	struct tree tree = tree_of_texts(LIST("x.c", source, "x.py", source));

	assert_string_equal(
		judge_patches(LIST(patch_between("x.c", old, new), patch_between("x.py", old, new)),
			      tree, NULL)
			.verdicts,
		"fuzzy conflict");
}

TEST(merged_when_it_reverses_exactly)
{
	assert_judged(judge(LIST(from_store(fixed())), fixed(), NULL), "merged",
		      "store.c:9 has the new lines");
}

TEST(merged_in_changed_context)
{
	assert_judged(judge(LIST(from_store(fixed())), replaced(fixed(), "STORE_READ", "0"), NULL),
		      "merged", "in changed context");
}

TEST(merged_under_a_later_patch)
{
	const char *last = replaced(fixed(), "LIMIT", "limit_of(store)");

	assert_judged(judge(LIST(from_store(fixed()), patch_between("store.c", fixed(), last)),
			    last, NULL),
		      "merged merged", "once 2.patch, which builds on it");
}

TEST(merged_when_a_three_way_merge_changes_nothing)
{
	const char *unspaced = replaced(STORE, "}\n\nvoid", "}\nvoid");
	const char *source = replaced(replaced(unspaced, "return store->size", "return 0"),
				      "{\n\tflush", "{ /* */\n\tflush");

	assert_judged(judge(LIST(from_store(unspaced)), source, STORE), "merged",
		      "three-way merge");
}

TEST(merged_when_only_notes_and_tests_differ)
{
	const char *aside = joined(patch_between("news/fix.rst", NULL, "Fixed.\n"),
				   patch_between("tests/t.c", "a\n", "b\n"));
	const char *const *patch = LIST(joined(from_store(fixed()), aside));

	assert_judged(judge(patch, fixed(), NULL), "merged", "only notes or tests");
	assert_string_equal(
		judge_patches(patch, tree_of_texts(LIST("store.c", fixed(), "tests/t.c", "a\n")),
			      NULL)
			.verdicts,
		"partial");
}

TEST(a_patch_to_tests_alone_is_all_code)
{
	const char *patch = joined(patch_between("tests/a.c", "a\n", "b\n"),
				   patch_between("tests/b.c", "c\n", "d\n"));

	assert_string_equal(
		judge_patches(LIST(patch),
			      tree_of_texts(LIST("tests/a.c", "b\n", "tests/b.c", "x\n")), NULL)
			.verdicts,
		"conflict");
}

TEST(merged_when_reformatted)
{
	const char *source = replaced(fixed(), "(name, LIMIT)", "(\n\t\tname, LIMIT)");

	assert_judged(judge(LIST(from_store(fixed())), source, STORE), "merged", "laid out");
}

TEST(merged_by_counting_against_the_base_and_only_reworked_without)
{
	assert_judged(judge(LIST(from_store(fixed())), rebuilt(fixed()), STORE), "merged",
		      "all that it adds is in");
	assert_judged(judge(LIST(from_store(fixed())), rebuilt(fixed()), NULL), "reworked",
		      "100% of the text");
}

TEST(merged_when_upstream_squashed_its_commits)
{
	const char *mail =
		"From 1111111111111111111111111111111111111111 Mon Sep 17 00:00:00 2001\n\n";
	const char *draft = replaced(STORE, MEASURE, "\tdraft_of(the, idea);\n");
	const char *patch = joined(
		joined(mail, from_store(replaced(draft, UNMAP, "\ttrace_it(now);\n" UNMAP))),
		joined(mail,
		       patch_between("store.c", replaced(draft, UNMAP, "\ttrace_it(now);\n" UNMAP),
				     fixed())));

	assert_string_equal(judge(LIST(patch), rebuilt(fixed()), STORE).verdicts, "merged");
}

TEST(reworked_when_most_of_it_is_in)
{
	const char *guarded = replaced(STORE, MEASURE, MEASURE GUARD);

	assert_judged(judge(LIST(from_store(guarded)),
			    replaced(guarded, "audit(name, flags)", "audit(name, flags | 1)"),
			    STORE),
		      "reworked", "compare them");
}

TEST(partial_applies_the_rest)
{
	const char *both = replaced(fixed(), "farewell", "goodbye");
	struct judged_series judged = judge(LIST(from_store(both)), fixed(), NULL);

	assert_judged(judged, "partial", "1 of 2 hunks");
	assert_string_equal(text_in(judged.result, "store.c"), both);
}

TEST(rebases_past_neighbours_that_upstream_changed)
{
	struct judged_series judged = judge(LIST(from_store(fixed())), rebuilt(STORE), STORE);

	assert_judged(judged, "rebases", "three-way");
	assert_string_equal(text_in(judged.result, "store.c"), rebuilt(fixed()));
	assert_string_equal(judge(LIST(from_store(fixed())), rebuilt(STORE), NULL).verdicts,
			    "conflict");
}

TEST(an_insertion_next_to_upstreams_edit_needs_a_person)
{
	assert_string_equal(judge(LIST(from_store(replaced(STORE, MEASURE, MEASURE GUARD))),
				  rebuilt(STORE), STORE)
				    .verdicts,
			    "conflict");
}

TEST(a_moved_file_is_followed)
{
	const char *const *patch = LIST(from_store(fixed()));
	struct judge_options with_base = { DEFAULT_FUZZ, tree_of_texts(LIST("store.c", STORE)) };

	assert_judged(judge_patches(patch, tree_of_texts(LIST("lib/store.c", STORE)), NULL),
		      "rebases", "moved store.c to lib/store.c");
	assert_judged(judge_patches(patch, tree_of_texts(LIST("cache.c", STORE)), &with_base),
		      "rebases", "to cache.c");
	assert_judged(judge_patches(patch,
				    tree_of_texts(LIST("x/store.c", STORE, "y/store.c", STORE)),
				    &with_base),
		      "gone", "store.c is not in the source");
}

TEST(a_deletion_is_still_needed_where_the_file_moved)
{
	struct judged_series judged = judge_patches(
		LIST(from_store(NULL)), tree_of_texts(LIST("lib/store.c", STORE)), NULL);

	assert_string_equal(judged.verdicts, "rebases");
	assert_null(text_in(judged.result, "lib/store.c"));
}

TEST(a_deleted_line_that_upstream_only_edited_is_not_merged)
{
	const char *const *patch = LIST(from_store(replaced(STORE, UNMAP, "")));
	const char *source = replaced(STORE, "unmap(store->data)", "unmap(store->data, 0)");

	assert_string_equal(judge(patch, source, STORE).verdicts, "conflict");
	assert_string_equal(judge(patch, source, NULL).verdicts, "conflict");
}

TEST(a_line_added_in_another_function_is_not_merged)
{
	const char *const *patch =
		LIST(from_store(replaced(STORE, MEASURE, MEASURE "\tfence(store);\n")));
	const char *source =
		replaced(STORE, "\tfarewell(store);\n", "\tfarewell(store);\n\tfence(store);\n");

	assert_judged(judge(patch, source, STORE), "reworked", "compare them");
	assert_string_equal(judge(patch, rebuilt(source), STORE).verdicts, "reworked");
}

TEST(a_change_of_order_is_never_counted)
{
	const char *swapped = replaced(replaced(fixed(), UNMAP, ""), "\tflush(store);\n",
				       UNMAP "\tflush(store);\n");
	const char *source = replaced(rebuilt(fixed()), "log_hits", "count_hits");

	assert_string_not_equal(judge(LIST(from_store(swapped)), source, STORE).verdicts, "merged");
}

TEST(twins_are_told_apart_by_their_function)
{
	const char *const *patch =
		LIST(patch_between("store.c", twins("64", "64"), twins("64", "16")));
	/* As long as a function, so that the first twin lands on the hunk's very line. */
	const char *shift = "\n\n\n\n\n\n\n\n\n\n\n";
	struct judged_series judged = judge(patch, joined(shift, twins("64", "64")), NULL);

	assert_string_equal(text_in(judged.result, "store.c"), joined(shift, twins("64", "16")));
	assert_contains(judged.judgements.items[0].builder_problem, "look-alike");
	assert_string_equal(judge(patch, joined(shift, twins("64", "16")), NULL).verdicts,
			    "merged");
	assert_string_equal(judge(patch, joined(shift, twins("16", "64")), NULL).verdicts,
			    "applies");
}

TEST(a_twin_that_has_the_fix_does_not_prune_it)
{
	const char *base = twins("16", "64");
	const char *const *patch = LIST(patch_between("store.c", base, twins("16", "16")));

	assert_string_equal(judge(patch, twins("16", "size"), base).verdicts, "conflict");
	assert_string_not_equal(judge(patch, twins("16", "size"), NULL).verdicts, "merged");
	assert_string_equal(judge(patch, reader("read_head", "16"), base).verdicts, "conflict");
	assert_string_not_equal(judge(patch, reader("read_head", "16"), NULL).verdicts, "merged");
}

TEST(a_twin_is_not_patched_for_one_that_upstream_changed)
{
	const char *base = twins("64", "64");
	const char *const *patch = LIST(patch_between("store.c", base, twins("64", "16")));

	assert_string_equal(judge(patch, twins("64", "size"), base).verdicts, "conflict");
	assert_string_equal(judge(patch, twins("64", "size"), NULL).verdicts, "conflict");
	assert_string_equal(judge(patch, reader("read_head", "64"), base).verdicts, "conflict");
}

TEST(a_twin_does_not_prune_a_hunk_that_names_no_function)
{
	const char *patch = patch_between("store.c", twins("16", "64"), twins("16", "16"));

	patch = replaced(patch, " int read_tail(struct file *f)\n", "\n");
	assert_string_not_equal(judge(LIST(patch), twins("16", "66"), NULL).verdicts, "merged");
}

TEST(an_appended_line_that_a_later_patch_edits_does_not_land_twice)
{
	const char *first = STORE "int spare;\n", *second = STORE "long spare;\n";

	assert_string_equal(judge(LIST(from_store(first), patch_between("store.c", first, second)),
				  second, NULL)
				    .verdicts,
			    "merged merged");
}

TEST(a_line_in_a_comment_or_out_of_order_is_not_merged)
{
	const char *const *patch =
		LIST(from_store(replaced(STORE, MEASURE, "\tfence(store);\n" MEASURE)));

	assert_string_not_equal(
		judge(patch, replaced(STORE, MEASURE, "\t// fence(store);\n" MEASURE), STORE)
			.verdicts,
		"merged");
	assert_string_not_equal(
		judge(patch, replaced(STORE, MEASURE, MEASURE "\tfence(store);\n"), STORE).verdicts,
		"merged");
}

TEST(a_block_in_another_function_is_not_merged)
{
	const char *const *patch = LIST(from_store(replaced(STORE, MEASURE, MEASURE GUARD)));

	assert_string_equal(
		judge(patch, rebuilt(replaced(STORE, UNMAP, UNMAP GUARD)), STORE).verdicts,
		"reworked");
}

TEST(a_deleted_line_that_upstream_only_moved_is_not_merged)
{
	const char *without = replaced(STORE, UNMAP, "");

	assert_judged(
		judge(LIST(from_store(without)), replaced(without, MEASURE, UNMAP MEASURE), STORE),
		"conflict", "only moved");
}

TEST(a_test_that_takes_its_hunk_with_fuzz_is_not_let_go)
{
	const char *patch = joined(from_store(fixed()), patch_between("tests/t.c", STORE, fixed()));
	struct tree tree = tree_of_texts(
		LIST("store.c", fixed(), "tests/t.c", replaced(STORE, "STORE_READ", "0")));

	assert_string_equal(judge_patches(LIST(patch), tree, NULL).verdicts, "partial");
}

TEST(a_whole_function_counts_wherever_upstream_put_it)
{
	const char *function =
		"void store_reset(struct store *store)\n{\n\treset_hits(store);\n}\n\n";
	const char *patch = from_store(
		replaced(STORE, "void store_close", joined(function, "void store_close")));

	assert_string_equal(judge(LIST(patch), joined(STORE "\n", function), STORE).verdicts,
			    "merged");
}

TEST(a_patch_waits_for_one_that_was_left_out)
{
	const char *both = replaced(fixed(), "farewell", "goodbye");
	struct judged_series judged =
		judge(LIST(from_store(both),
			   patch_between("store.c", both, replaced(both, CHECKED, MEASURE))),
		      replaced(STORE, "farewell(store)", "leave()"), NULL);

	assert_string_equal(judged.verdicts, "conflict merged");
	assert_string_equal(judged.judgements.items[1].waits_for, "1.patch");
}

TEST(a_look_alike_that_the_base_had_too_is_no_proof)
{
	const char *fix = "a();\nb();\nc();\nnew_call(x);\nd();\ne();\nf();\n";
	const char *bug = replaced(fix, "new_call", "old_call");
	const char *base = joined(bug, fix),
		   *patch = patch_between("store.c", base, joined(fix, fix));

	/* Upstream deleted the block that the patch mends, and its twin slid into that place. */
	assert_judged(judge(LIST(patch), joined(fix, "g();\n"), base), "conflict",
		      "they did in the base too");
}

TEST(a_new_block_that_upstream_put_elsewhere_in_other_lines_is_not_added_again)
{
	const char *patch = from_store(replaced(STORE, MEASURE, MEASURE GUARD));
	const char *source =
		replaced(STORE, UNMAP,
			 joined(UNMAP, replaced(GUARD, "name, flags", "name,\n\t      flags")));

	assert_judged(judge(LIST(patch), source, STORE), "reworked", "compare them");
}

TEST(a_patch_whose_other_commit_still_applies_is_not_reworked)
{
	const char *mail =
		"From 0123456789012345678901234567890123456789 Mon Sep 17 00:00:00 2001\n\n";
	const char *first = joined(mail, from_store(fixed()));
	const char *second = joined(mail, patch_between("new.c", NULL, "int fresh;\n"));

	assert_judged(judge(LIST(first), rebuilt(fixed()), NULL), "reworked", "compare them");
	assert_judged(judge(LIST(joined(first, second)), rebuilt(fixed()), NULL), "conflict",
		      "compare them");
}

TEST(a_file_cannot_be_made_under_another)
{
	assert_judged(judge(LIST(patch_between("store.c/new.c", NULL, "a\n")), STORE, NULL),
		      "conflict", "a file stands where its folder should be");
}

TEST(a_new_file_that_a_later_patch_renamed_is_not_made_again)
{
	const char *rename = "diff --git a/new.c b/store.c\nrename from new.c\nrename to store.c\n";
	struct judged_series judged =
		judge(LIST(patch_between("new.c", NULL, STORE), rename), STORE, NULL);

	assert_string_equal(judged.verdicts, "merged merged");
	assert_null(text_in(judged.result, "new.c"));
}

TEST(hunks_out_of_order_apply_but_gnu_patch_would_refuse_them)
{
	struct judged_series judged = judge(
		LIST("--- a/store.c\n+++ b/store.c\n@@ -3 +3 @@\n-c\n+C\n@@ -1 +1 @@\n-a\n+A\n"),
		"a\nb\nc\n", NULL);

	assert_string_equal(text_in(judged.result, "store.c"), "A\nb\nC\n");
	assert_contains(judged.judgements.items[0].builder_problem, "out of order");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(an_offset_still_applies),
		UNIT_TEST(changed_context_is_fuzzy_within_the_limit),
		UNIT_TEST(indentation_is_mere_space_in_c_but_not_in_python),
		UNIT_TEST(merged_when_it_reverses_exactly),
		UNIT_TEST(merged_in_changed_context),
		UNIT_TEST(merged_under_a_later_patch),
		UNIT_TEST(merged_when_a_three_way_merge_changes_nothing),
		UNIT_TEST(merged_when_only_notes_and_tests_differ),
		UNIT_TEST(a_patch_to_tests_alone_is_all_code),
		UNIT_TEST(merged_when_reformatted),
		UNIT_TEST(merged_by_counting_against_the_base_and_only_reworked_without),
		UNIT_TEST(merged_when_upstream_squashed_its_commits),
		UNIT_TEST(reworked_when_most_of_it_is_in),
		UNIT_TEST(partial_applies_the_rest),
		UNIT_TEST(rebases_past_neighbours_that_upstream_changed),
		UNIT_TEST(an_insertion_next_to_upstreams_edit_needs_a_person),
		UNIT_TEST(a_moved_file_is_followed),
		UNIT_TEST(a_deletion_is_still_needed_where_the_file_moved),
		UNIT_TEST(a_deleted_line_that_upstream_only_edited_is_not_merged),
		UNIT_TEST(a_line_added_in_another_function_is_not_merged),
		UNIT_TEST(a_change_of_order_is_never_counted),
		UNIT_TEST(twins_are_told_apart_by_their_function),
		UNIT_TEST(a_twin_that_has_the_fix_does_not_prune_it),
		UNIT_TEST(a_twin_is_not_patched_for_one_that_upstream_changed),
		UNIT_TEST(a_twin_does_not_prune_a_hunk_that_names_no_function),
		UNIT_TEST(an_appended_line_that_a_later_patch_edits_does_not_land_twice),
		UNIT_TEST(a_line_in_a_comment_or_out_of_order_is_not_merged),
		UNIT_TEST(a_block_in_another_function_is_not_merged),
		UNIT_TEST(a_deleted_line_that_upstream_only_moved_is_not_merged),
		UNIT_TEST(a_test_that_takes_its_hunk_with_fuzz_is_not_let_go),
		UNIT_TEST(a_whole_function_counts_wherever_upstream_put_it),
		UNIT_TEST(a_patch_waits_for_one_that_was_left_out),
		UNIT_TEST(a_look_alike_that_the_base_had_too_is_no_proof),
		UNIT_TEST(
			a_new_block_that_upstream_put_elsewhere_in_other_lines_is_not_added_again),
		UNIT_TEST(a_patch_whose_other_commit_still_applies_is_not_reworked),
		UNIT_TEST(a_file_cannot_be_made_under_another),
		UNIT_TEST(a_new_file_that_a_later_patch_renamed_is_not_made_again),
		UNIT_TEST(hunks_out_of_order_apply_but_gnu_patch_would_refuse_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/judging.h"

#include <string.h>

#include "git/text.h"

static struct file file_of(const char *text)
{
	return (struct file){ text ? FILE_REGULAR : FILE_ABSENT, slice_of(text) };
}

struct tree tree_of_texts(const char *const *paths_and_texts)
{
	struct overlay *tree = overlay_new(test_arena, tree_empty());

	for (; *paths_and_texts; paths_and_texts += 2)
		overlay_write(tree, paths_and_texts[0], file_of(paths_and_texts[1]));
	return overlay_tree(tree);
}

const char *patch_between(const char *path, const char *before, const char *after)
{
	struct file_edit edit = { path, file_of(before), file_of(after) };
	struct slice diff;

	assert_ok(
		diff_edits(&diff, test_arena, &(struct file_edits){ &edit, 1 }, NULL, &test_error));
	return slice_string(test_arena, diff);
}

const char *replaced(const char *text, const char *old, const char *new)
{
	size_t at = slice_find(slice_of(text), slice_of(old));

	assert_contains(text, old);
	assert_null(strstr(text + at + 1, old));
	return arena_printf(test_arena, "%.*s%s%s", (int)at, text, new, text + at + strlen(old));
}

const char *joined(const char *first, const char *second)
{
	return arena_printf(test_arena, "%s%s", first, second);
}

struct judged_series judge_patches(const char *const *patches, struct tree source,
				   const struct judge_options *options)
{
	struct overlay *tree = overlay_new(test_arena, source);
	struct series *series = ARENA_NEW(test_arena, struct series);
	struct judged_series judged = { .result = overlay_tree(tree) };
	struct strings names = { 0 };

	for (; *patches; patches++)
		assert_ok(series_add_bytes(series, test_arena,
					   arena_printf(test_arena, "%zu.patch", series->count + 1),
					   slice_of(*patches), STRIP_GUESS, &test_error));
	assert_ok(series_judge(&judged.judgements, &(struct context){ test_arena }, series, tree,
			       options ? options : &(struct judge_options){ DEFAULT_FUZZ },
			       &test_error));
	ARRAY_EACH(const struct judgement, judgement, &judged.judgements)
		ARRAY_PUSH(test_arena, &names, verdict_name(judgement->verdict));
	judged.verdicts = strings_join(test_arena, &names, " ");
	return judged;
}

const char *text_in(struct tree tree, const char *path)
{
	struct file file;

	assert_ok(tree_read(&file, tree, path, &test_error));
	return file.kind ? slice_string(test_arena, file.content) : NULL;
}

#include "ops/workspace/proof.h"

#include <string.h>

#include "base/path.h"
#include "ops/source/source.h"
#include "tree/commit.h"

static const struct file_edit *edit_of(struct arena *arena, const struct file_edits *edits,
				       const char *name)
{
	const char *path = path_clean(arena, name);

	ARRAY_EACH(const struct file_edit, edit, edits)
		if (strcmp(edit->path, path) == 0)
			return edit;
	return NULL;
}

/* The source's series, with its files as the edits leave them. */
static int read_series(struct series *out, const struct workspace *workspace,
		       const struct source *source, const struct file_edits *edits,
		       struct error *err)
{
	struct arena *arena = workspace->context->arena;

	*out = (struct series){ 0 };
	ARRAY_EACH(const struct patch_entry, entry, &source->patches) {
		const struct file_edit *edit = edit_of(arena, edits, entry->name);

		if (edit ? series_add_bytes(out, arena, entry->name, edit->after.content,
					    STRIP_GUESS, err)
			 : series_add_file(out, arena, workspace->plan.folder, entry->name,
					   STRIP_GUESS, err))
			return -1;
	}
	return 0;
}

static const struct source *own_source(const struct workspace *workspace)
{
	return &workspace->plan.recipe->sources.items[workspace->record.source];
}

static int judge(struct judgements *out, struct overlay **result, const struct workspace *workspace,
		 const struct source *source, const struct file_edits *edits, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct tree tree = tree_of_commit(arena, workspace->repository, workspace->record.root);
	struct judge_options options = workspace_judge_options(workspace);
	struct series *series = ARENA_NEW(arena, struct series);

	if (read_series(series, workspace, source, edits, err))
		return -1;
	struct strings wanted = series_wanted_paths(arena, series);

	if (!source_fetches_same(source, own_source(workspace)) &&
	    source_open(&tree, workspace->context, source, workspace->plan.folder, &wanted, err))
		return -1;
	*result = overlay_new(arena, tree);
	return series_judge(out, workspace->context, series, *result, &options, err);
}

/* A path at which the tree is not as in the commit, or NULL. */
static int find_difference(const char **out, const struct workspace *workspace,
			   struct overlay *result, const char *head, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct overlay *rest =
		overlay_new(arena, tree_of_commit(arena, workspace->repository, head));
	struct file_edits wanted, made;

	if (commit_edits_between(&wanted, workspace->repository, workspace->record.root, head, NULL,
				 err) ||
	    overlay_edits(&made, result, err))
		return -1;
	ARRAY_EACH(const struct file_edit, edit, &wanted)
		overlay_write(rest, edit->path, edit->before);
	overlay_apply(rest, &made);
	if (overlay_edits(&made, rest, err))
		return -1;
	*out = made.count ? made.items->path : NULL;
	return 0;
}

int proof_of_own_series(struct judgements *out, const struct workspace *workspace,
			const struct writeback *writeback, const char *head, struct error *err)
{
	struct overlay *result;
	const char *different;
	struct recipe recipe;

	if (workspace_render(&recipe, workspace, &writeback->feedstock, err))
		return -1;
	if (workspace->record.source >= recipe.sources.count)
		return error_input(err, "the recipe would lose a source; edit it by hand");
	if (judge(out, &result, workspace, &recipe.sources.items[workspace->record.source],
		  &writeback->edits, err) ||
	    find_difference(&different, workspace, result, head, err))
		return -1;
	ARRAY_EACH(const struct judgement, judgement, out)
		if (!verdict_is_accepted(judgement->verdict, false))
			return error_input(
				err,
				"nothing was saved, since %s would not apply (%s); if the"
				" source has it, take it out of the recipe and run"
				" 'feedpatch edit' again",
				judgement->entry->name, judgement->evidence);
	if (different)
		return error_input(err,
				   "nothing was saved, since the patches would not give %s as it"
				   " is committed; a patch cannot change only line ends, nor undo"
				   " one that the source has merged",
				   different);
	return 0;
}

static bool is_touched(const struct workspace *workspace, const struct writeback *writeback,
		       const struct source *before, const struct source *after)
{
	ARRAY_EACH(const struct patch_entry, entry, &after->patches)
		if (edit_of(workspace->context->arena, &writeback->edits, entry->name))
			return true;
	return !source_equal(before, after);
}

static bool failed_before(const struct judgements *before, const char *name)
{
	ARRAY_EACH(const struct judgement, judgement, before)
		if (strcmp(judgement->entry->name, name) == 0)
			return !verdict_is_accepted(judgement->verdict, false);
	return false;
}

static int try_source(struct casualties *out, const struct workspace *workspace,
		      const struct writeback *writeback, const struct source *before,
		      const struct source *after, const char *platform, struct error *err)
{
	struct judgements was, is;
	struct overlay *unused;

	if (judge(&is, &unused, workspace, after, &writeback->edits, err))
		return -1;
	if (judgements_are_accepted(&is, false))
		return 0;
	if (judge(&was, &unused, workspace, before, &(struct file_edits){ 0 }, err))
		return -1;
	ARRAY_EACH(const struct judgement, judgement, &is) {
		const char *name = judgement->entry->name;

		if (!verdict_is_accepted(judgement->verdict, false))
			ARRAY_PUSH(workspace->context->arena, out,
				   (struct casualty){ name, platform, judgement->evidence,
						      !failed_before(&was, name) });
	}
	return 0;
}

static bool is_among(const struct sources *sources, const struct source *source)
{
	ARRAY_EACH(const struct source, other, sources)
		if (source_equal(other, source))
			return true;
	return false;
}

static int try_variant(struct casualties *out, struct sources *tried,
		       const struct workspace *workspace, const struct writeback *writeback,
		       const struct recipe *before, const struct recipe *after, struct error *err)
{
	for (size_t i = 0; i < MIN(before->sources.count, after->sources.count); i++) {
		const struct source *was = &before->sources.items[i],
				    *is = &after->sources.items[i];

		if (is_among(tried, is) || !is_touched(workspace, writeback, was, is))
			continue;
		ARRAY_PUSH(workspace->context->arena, tried, *is);
		if (try_source(out, workspace, writeback, was, is, after->platform, err))
			return error_wrap(err, "cannot check the save for %s (--force skips this)",
					  after->platform);
	}
	return 0;
}

int proof_of_other_variants(struct casualties *out, const struct workspace *workspace,
			    const struct writeback *writeback, struct error *err)
{
	struct feedstock edited = writeback->feedstock;
	struct sources tried = { 0 };

	*out = (struct casualties){ 0 };
	edited.keep_repeats = true;
	ARRAY_EACH(const struct recipe, before, &writeback->variants) {
		struct recipes renderings = { 0 };

		if (feedstock_render_like(&renderings, workspace->context, &edited, before, err))
			return -1;
		ARRAY_EACH(const struct recipe, after, &renderings)
			if (try_variant(out, &tried, workspace, writeback, before, after, err))
				return -1;
	}
	return 0;
}

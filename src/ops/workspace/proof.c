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

static bool is_in_workspace(const struct workspace *workspace, const struct source *source)
{
	return source_fetches_same(
		source, &workspace->plan.recipe->sources.items[workspace->record.source]);
}

/* A series that has been judged, and the tree that it leaves. */
struct trial {
	struct judgements judgements;
	struct overlay *result;
};

/* On the workspace's unpatched files, or with `fetch` on the source itself. */
static int judge(struct trial *out, const struct workspace *workspace, const struct source *source,
		 bool fetch, const struct file_edits *edits, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct tree tree = tree_of_commit(arena, workspace->repository, workspace->record.root);
	struct judge_options options = workspace_judge_options(workspace);
	struct series *series = ARENA_NEW(arena, struct series);

	if (read_series(series, workspace, source, edits, err))
		return -1;
	struct strings wanted = series_wanted_paths(arena, series);

	if (fetch &&
	    source_open(&tree, workspace->context, source, workspace->plan.folder, &wanted, err))
		return -1;
	out->result = overlay_new(arena, tree);
	return series_judge(&out->judgements, workspace->context, series, out->result, &options,
			    err);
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
	const char *different;
	struct trial trial;
	struct recipe recipe;

	if (workspace_render(&recipe, workspace, &writeback->feedstock, err))
		return -1;
	if (workspace->record.source >= recipe.sources.count)
		return error_input(err, "the recipe would lose a source; edit it by hand");
	if (judge(&trial, workspace, &recipe.sources.items[workspace->record.source], false,
		  &writeback->edits, err) ||
	    find_difference(&different, workspace, trial.result, head, err))
		return -1;
	*out = trial.judgements;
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

struct prover {
	struct casualties *casualties;
	struct arena *arena;
	const struct workspace *workspace;
	const struct writeback *writeback;
	struct tree head;
	struct sources tried;
};

static bool is_touched(const struct prover *prover, const struct source *before,
		       const struct source *after)
{
	ARRAY_EACH(const struct patch_entry, entry, &after->patches)
		if (edit_of(prover->arena, &prover->writeback->edits, entry->name))
			return true;
	return !source_equal(before, after);
}

static const struct judgement *judgement_of(const struct trial *trial, const char *name)
{
	ARRAY_EACH(const struct judgement, judgement, &trial->judgements)
		if (strcmp(judgement->entry->name, name) == 0)
			return judgement;
	return NULL;
}

static void find_failures(const struct prover *prover, const struct trial *was,
			  const struct trial *is, const char *platform)
{
	ARRAY_EACH(const struct judgement, judgement, &is->judgements) {
		const char *name = judgement->entry->name;
		const struct judgement *earlier = judgement_of(was, name);
		bool failed = earlier && !verdict_is_accepted(earlier->verdict, false);

		if (!verdict_is_accepted(judgement->verdict, false))
			ARRAY_PUSH(prover->arena, prover->casualties,
				   (struct casualty){ name, platform, judgement->evidence,
						      failed ? HARM_STILL_FAILS : HARM_NOW_FAILS });
	}
}

static int verdict_on(enum verdict *out, const struct prover *prover,
		      const struct series_entry *entry, struct tree tree, struct error *err)
{
	struct judge_options options = workspace_judge_options(prover->workspace);
	struct series one = { 0 };
	struct judgements judgements;

	ARRAY_PUSH(prover->arena, &one, *entry);
	if (series_judge(&judgements, prover->workspace->context, &one,
			 overlay_new(prover->arena, tree), &options, err))
		return -1;
	*out = judgements.items->verdict;
	return 0;
}

/*
 * A change that the person took out can be made again here. If it can only there, it went into a
 * patch that the variant does not list, or was dropped on the evidence of another source.
 */
static int is_lost(bool *out, const struct prover *prover, const struct series_entry *old,
		   struct tree result, struct error *err)
{
	enum verdict here, there;

	if (verdict_on(&here, prover, old, prover->head, err) ||
	    verdict_on(&there, prover, old, result, err))
		return -1;
	*out = verdict_is_carried(there) && here != there && here != VERDICT_APPLIES &&
	       here != VERDICT_FUZZY;
	return 0;
}

static int find_losses(const struct prover *prover, const struct trial *was, const struct trial *is,
		       const char *platform, struct error *err)
{
	ARRAY_EACH(const struct judgement, old, &was->judgements) {
		const struct judgement *new = judgement_of(is, old->entry->name);
		bool is_rewritten = new &&verdict_is_accepted(new->verdict, false) &&
				    !slice_equal(new->entry->bytes, old->entry->bytes);
		bool lost = false;

		if (verdict_is_carried(old->verdict) && (!new || is_rewritten) &&
		    is_lost(&lost, prover, old->entry, overlay_tree(is->result), err))
			return -1;
		if (lost)
			ARRAY_PUSH(
				prover->arena, prover->casualties,
				(struct casualty){ old->entry->name, platform, .harm = HARM_LOST });
	}
	return 0;
}

static int try_source(const struct prover *prover, const struct source *before,
		      const struct source *after, const char *platform, struct error *err)
{
	const struct workspace *workspace = prover->workspace;
	bool fetch = workspace->record.is_stand_in || !is_in_workspace(workspace, after);
	struct trial was, is;

	if (judge(&is, workspace, after, fetch, &prover->writeback->edits, err) ||
	    judge(&was, workspace, before, fetch, &(struct file_edits){ 0 }, err))
		return -1;
	find_failures(prover, &was, &is, platform);
	return find_losses(prover, &was, &is, platform, err);
}

static bool is_among(const struct sources *sources, const struct source *source)
{
	ARRAY_EACH(const struct source, other, sources)
		if (source_equal(other, source))
			return true;
	return false;
}

static int try_variant(struct prover *prover, const struct recipe *before,
		       const struct recipe *after, struct error *err)
{
	for (size_t i = 0; i < MIN(before->sources.count, after->sources.count); i++) {
		const struct source *was = &before->sources.items[i],
				    *is = &after->sources.items[i];

		if (is_among(&prover->tried, is) || !is_touched(prover, was, is))
			continue;
		ARRAY_PUSH(prover->arena, &prover->tried, *is);
		if (try_source(prover, was, is, after->platform, err))
			return error_wrap(err, "cannot check the save for %s (--force skips this)",
					  after->platform);
	}
	return 0;
}

int proof_of_other_variants(struct casualties *out, const struct workspace *workspace,
			    const struct writeback *writeback, const char *head, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct prover prover = { out, arena, workspace, writeback,
				 tree_of_commit(arena, workspace->repository, head) };
	struct feedstock edited = writeback->feedstock;

	*out = (struct casualties){ 0 };
	edited.keep_repeats = true;
	ARRAY_EACH(const struct recipe, before, &writeback->variants) {
		struct recipes renderings = { 0 };

		if (feedstock_render_like(&renderings, workspace->context, &edited, before, err))
			return -1;
		ARRAY_EACH(const struct recipe, after, &renderings)
			if (try_variant(&prover, before, after, err))
				return -1;
	}
	return 0;
}

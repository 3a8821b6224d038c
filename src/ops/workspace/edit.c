#include "ops/workspace/edit.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "ops/own_source.h"
#include "ops/prepare.h"
#include "ops/source/source.h"
#include "ops/staging.h"

static int choose_source(size_t *out, const struct edit_request *request, struct error *err)
{
	const struct plan *plan = request->plan;

	*out = request->source;
	for (size_t i = 0; *out == EDIT_ANY_SOURCE && i < plan->count; i++)
		if (plan->items[i].series.count)
			*out = i;
	if (*out == EDIT_ANY_SOURCE)
		*out = 0;
	if (*out < plan->count)
		return 0;
	return error_input(err, "%s has %zu source%s on %s; check --platform and --source-index",
			   plan->feedstock->file, plan->count, text_plural(plan->count),
			   plan->recipe->platform);
}

/* Of the old source, the files that the series may touch. */
static int read_old_base(struct file_edits *out, const struct workspace *workspace,
			 const char *argument, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	const struct source *own = &workspace->plan.items[workspace->record.source].source;
	struct strings wanted = series_wanted_paths(arena, workspace->series), paths;
	struct source source;
	struct tree tree;

	if (source_from_argument(&source, arena, argument, err))
		return -1;
	source.format = own->format;
	source.no_hoist = own->no_hoist;
	if (source_open(&tree, workspace->context, &source, workspace->plan.folder, &wanted, err) ||
	    tree_list(&paths, tree, err))
		return error_set(
			err, err->status,
			"%s\nOr leave out --base, and resolve conflicts from the hunks alone",
			err->message);
	for (size_t at = 0; at < paths.count; at++) {
		struct file_edit edit = { paths.items[at] };
		bool is_wanted = false;

		for (size_t i = 0; !is_wanted && i < wanted.count; i++)
			is_wanted = path_ends(edit.path, wanted.items[i]);
		if (is_wanted && tree_read(&edit.after, tree, edit.path, err))
			return -1;
		if (is_wanted)
			ARRAY_PUSH(arena, out, edit);
	}
	return 0;
}

/* The old source is kept in git too, so that `save` needs neither the network nor the cache. */
static int start_history(struct workspace *workspace, const struct file_edits *old_base,
			 struct error *err)
{
	struct signature author = { WORKSPACE_AUTHOR, WORKSPACE_EMAIL, clock_now() };
	const struct recipe *recipe = workspace->plan.recipe;
	struct record *record = &workspace->record;
	const char *message = arena_printf(workspace->context->arena, "The source of %s %s\n",
					   recipe->name ? recipe->name : "the recipe",
					   recipe->version ? recipe->version : "");

	if (workbench_create(&workspace->repository, workspace->context, workspace->folder, &author,
			     message, err) ||
	    repository_resolve(&record->root, workspace->repository, "HEAD", err) ||
	    workbench_name(workspace->repository, "refs/tags/" WORKSPACE_ROOT_TAG, record->root,
			   err))
		return -1;
	if (!old_base->count)
		return 0;
	if (workbench_commit(&record->old_base, workspace->repository, NULL, old_base, &author,
			     "The files that the series was written for\n", err))
		return -1;
	return workbench_name(workspace->repository, "refs/feedpatch/base", record->old_base, err);
}

static int fill(struct replay *out, struct workspace *workspace, const struct file_edits *old_base,
		struct error *err)
{
	const struct plan *plan = &workspace->plan;

	/* A source may bring a repository of its own, of which this is a copy. */
	if (prepare_unpatched(workspace->context, &plan->items[workspace->record.source].source,
			      plan->folder, workspace->folder, err) ||
	    fs_remove_tree(path_join(workspace->context->arena, workspace->folder, ".git"), err) ||
	    start_history(workspace, old_base, err) ||
	    replay_run(out, workspace, workspace->record.root, err) || interrupt_check(err) ||
	    replay_show(workspace, out, workspace->record.root, err))
		return -1;
	return workspace_store(workspace, out->head, err);
}

static bool is_stand_in(const struct context *context, const struct edit_request *request,
			size_t source)
{
	struct error unproved;

	return source == 0 && request->given_source &&
	       source_require_own(context, request->given_source, request->plan->recipe,
				  request->plan->folder, &unproved);
}

int workspace_edit(struct edit_report *out, const struct context *context,
		   const struct edit_request *request, struct error *err)
{
	struct workspace *workspace = ARENA_NEW(context->arena, struct workspace);
	struct file_edits old_base = { 0 };
	struct staging staging;
	size_t source;

	*workspace = (struct workspace){ context, .plan = *request->plan };
	if (staging_check_target(context, request->folder, err) ||
	    choose_source(&source, request, err) ||
	    workspace_describe(workspace, &request->choice, source, err) ||
	    (request->old_base && read_old_base(&old_base, workspace, request->old_base, err)) ||
	    staging_begin(&staging, context, request->folder, err))
		return -1;
	workspace->record.fuzz = request->fuzz;
	workspace->record.is_stand_in = is_stand_in(context, request, source);
	workspace->folder = staging.tree;
	int rc = fill(&out->replay, workspace, &old_base, err) ? -1 : staging_commit(&staging, err);
	staging_end(&staging);
	out->record = workspace->record;
	return rc;
}

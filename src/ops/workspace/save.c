#include "ops/workspace/save.h"

#include <string.h>

#include "base/interrupt.h"
#include "git/branch.h"
#include "git/draft.h"
#include "git/history.h"
#include "ops/workspace/resolution.h"

/* Brings the branch, the work tree and the record to the replay, with no interrupt between. */
static int publish(const struct workspace *workspace, const struct replay *replay,
		   const char *shown, struct error *err)
{
	interrupt_defer();
	int rc = replay_show(workspace, replay, shown, err)
			 ? -1
			 : workspace_store(workspace, replay->head, err);
	interrupt_resume();
	return rc;
}

/* A step of its own, so that the person's work is in a commit before any file is written. */
static int take_resolution(struct save_report *out, struct workspace *workspace,
			   const struct workbench_status *status,
			   const struct save_request *request, struct error *err)
{
	struct resolution resolution;

	if (resolution_take(&resolution, workspace, out->replay.head, status, request->drop, err))
		return -1;
	out->refusal = resolution.refusal;
	out->replay.head = resolution.head;
	return out->refusal || request->dry_run
		       ? 0
		       : publish(workspace, &out->replay, resolution.head, err);
}

static int resume(struct replay *replay, struct workspace *workspace, bool dry_run,
		  struct error *err)
{
	const char *shown = replay->head;

	if (workspace->record.is_stopped ||
	    workspace->record.next == workspace->record.patches.count)
		return 0;
	if (replay_run(replay, workspace, shown, err))
		return -1;
	return dry_run ? 0 : publish(workspace, replay, shown, err);
}

/* For each commit of the file as it is saved, its commit in the workspace. */
static struct strings commits_of(struct arena *arena, const struct series_entry *entry,
				 const struct patch_draft *draft)
{
	struct strings ids = { 0 };

	for (size_t i = 0; i < entry->patch->commits.count; i++)
		ARRAY_PUSH(arena, &ids, "");
	for (size_t i = 0; draft && i < draft->commits.count; i++) {
		const struct descendant *one = &draft->commits.items[i];
		size_t part = draft->is_changed ? i : one->part;

		if (part < ids.count)
			ids.items[part] = one->commit->id;
	}
	return ids;
}

/* Makes the saved series the one that the next save compares with. */
static void record_series(struct record *record, struct arena *arena,
			  const struct judgements *judgements, const struct patch_drafts *drafts)
{
	size_t next = 0;

	record->patches = (struct recorded_patches){ 0 };
	ARRAY_EACH(const struct judgement, judgement, judgements) {
		const struct series_entry *entry = judgement->entry;
		bool has_draft =
			next < drafts->count && strcmp(drafts->items[next].name, entry->name) == 0;
		struct recorded_patch patch = {
			entry->name,
			hash_of(arena, HASH_SHA256, entry->bytes),
			commits_of(arena, entry, has_draft ? &drafts->items[next] : NULL),
			verdict_name(judgement->verdict),
			judgement->builder_problem != NULL,
		};

		ARRAY_PUSH(arena, &record->patches, patch);
		next += has_draft;
	}
	record->next = record->patches.count;
}

static int write_back(struct save_report *out, struct workspace *workspace,
		      const struct save_request *request, struct error *err)
{
	const char *head = out->replay.head;
	struct patch_drafts drafts;

	if (patch_drafts_make(&drafts, workspace, head, err) ||
	    writeback_plan(&out->writeback, workspace, &drafts, err) ||
	    proof_of_own_series(&out->judgements, workspace, &out->writeback, head, err) ||
	    (!request->force &&
	     proof_of_other_variants(&out->casualties, workspace, &out->writeback, head, err)))
		return -1;
	ARRAY_EACH(const struct casualty, casualty, &out->casualties)
		if (casualty->harm != HARM_STILL_FAILS)
			out->result = SAVE_WOULD_BREAK;
	if (out->result != SAVE_DONE || request->dry_run)
		return 0;
	record_series(&workspace->record, workspace->context->arena, &out->judgements, &drafts);
	return workspace_store_with_recipe(workspace, head, &out->writeback.edits, err);
}

/* Looking at an earlier commit is not removing the later ones, whose files would be deleted. */
static int require_whole_series(const struct workspace *workspace, const char *head,
				struct error *err)
{
	struct branch series;
	bool is_behind;

	if (branch_find(&series, workspace->repository, WORKBENCH_BRANCH, err))
		return -1;
	if (!series.exists || strcmp(series.tip, head) == 0)
		return 0;
	if (history_is_ancestor(&is_behind, workspace->repository, head, series.tip, err))
		return -1;
	if (!is_behind)
		return 0;
	return error_input(err,
			   "%s stands at an earlier commit of the branch " WORKBENCH_BRANCH
			   "; switch to that branch, and reset it if the later patches should go",
			   workspace->folder);
}

int workspace_save(struct save_report *out, const struct context *context,
		   const struct save_request *request, struct error *err)
{
	struct workbench_status status;
	struct workspace *workspace;
	struct draft *in_memory;

	*out = (struct save_report){ SAVE_DONE };
	if (workspace_open(&workspace, context, request->folder, !request->dry_run, err) ||
	    workbench_require_rest(workspace->repository, err) ||
	    repository_resolve(&out->replay.head, workspace->repository, "HEAD", err) ||
	    require_whole_series(workspace, out->replay.head, err) ||
	    workbench_status(&status, workspace->repository, err) ||
	    (request->dry_run && draft_begin(&in_memory, workspace->repository, err)))
		return -1;
	if (!workspace->record.is_stopped && request->drop)
		return error_input(err,
				   "%s stands at no conflict, so --drop has nothing to drop;"
				   " remove a commit with git instead",
				   request->folder);
	if (!workspace->record.is_stopped && status.changed.count)
		return error_input(err,
				   "%s has uncommitted changes, such as to %s; commit or stash"
				   " them, and save again",
				   request->folder, status.changed.items[0]);
	if ((workspace->record.is_stopped &&
	     take_resolution(out, workspace, &status, request, err)) ||
	    resume(&out->replay, workspace, request->dry_run, err))
		return -1;
	out->untracked = status.untracked;
	out->record = workspace->record;
	if (!workspace->record.is_stopped)
		return write_back(out, workspace, request, err);
	out->result = out->refusal ? SAVE_UNRESOLVED : SAVE_STOPPED;
	return 0;
}

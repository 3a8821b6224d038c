#include "ops/workspace/drafts.h"

#include <string.h>

#include "ops/refresh.h"
#include "ops/workspace/conflict.h"
#include "patch/mail.h"
#include "tree/commit.h"

struct patch_draft *patch_drafts_find(const struct patch_drafts *drafts, size_t patch)
{
	ARRAY_EACH(struct patch_draft, draft, drafts)
		if (draft->patch == patch)
			return draft;
	return NULL;
}

static bool reads_as_before(struct arena *arena, const struct descendant *one)
{
	const struct commit *now = one->commit, *then = one->recorded;

	return then && strcmp(now->subject, then->subject) == 0 &&
	       strcmp(lineage_plain_body(arena, now), lineage_plain_body(arena, then)) == 0 &&
	       strcmp(now->author.name, then->author.name) == 0 &&
	       strcmp(now->author.email, then->author.email) == 0;
}

/* The file's own header while the message and the author stand, and else a mail's. */
static const struct patch_commit *header_for(const struct workspace *workspace,
					     const struct descendant *one)
{
	struct arena *arena = workspace->context->arena;
	const struct commit *commit = one->commit;
	const struct patch_commit *original =
		one->recorded
			? &workspace->series->items[one->patch].patch->commits.items[one->part]
			: NULL;
	struct buffer header = { arena };

	if (reads_as_before(arena, one))
		return original;
	const struct signature *author = strcmp(commit->author.name, WORKSPACE_AUTHOR)
						 ? &commit->author
						 : &commit->committer;
	struct patch_commit *mail = ARENA_NEW(arena, struct patch_commit);

	*mail = (struct patch_commit){
		.id = original ? original->id : NULL,
		.author_name = author->name,
		.author_email = author->email,
		.date = mail_format_date(arena, author->time, author->offset),
		.subject = commit->subject,
		.body = lineage_plain_body(arena, commit),
	};
	mail_write_header(&header, mail);
	mail->header = buffer_slice(&header);
	return mail;
}

static int add_commit(struct patch_drafts *drafts, const struct workspace *workspace,
		      const struct descendant *one, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct step step = { header_for(workspace, one) };
	size_t patch = one->recorded ? one->patch : NEW_PATCH;

	if (commit_edits(&step.edits, workspace->repository, one->commit->id, NULL, err))
		return -1;
	if (!step.edits.count)
		return 0;
	if (patch == NEW_PATCH || !drafts->count || ARRAY_LAST(drafts)->patch != patch) {
		/* A commit that was moved away from the rest of its file gets a file of its own. */
		struct patch_draft draft = { patch_drafts_find(drafts, patch) ? NEW_PATCH : patch };

		ARRAY_PUSH(arena, drafts, draft);
	}
	ARRAY_PUSH(arena, &ARRAY_LAST(drafts)->commits, *one);
	ARRAY_PUSH(arena, &ARRAY_LAST(drafts)->steps, step);
	return 0;
}

/* Whether they are all of the patch's commits, in order, with their messages and authors. */
static bool has_same_commits(struct arena *arena, const struct patch_draft *draft,
			     const struct recorded_patch *patch)
{
	size_t next = 0;

	for (size_t part = 0; part < patch->commits.count; part++) {
		if (!*patch->commits.items[part])
			continue;
		if (next == draft->commits.count)
			return false;
		const struct descendant *one = &draft->commits.items[next++];

		if (one->part != part || !reads_as_before(arena, one))
			return false;
	}
	return true;
}

static bool edits_equal(const struct file_edits *a, const struct file_edits *b)
{
	size_t matched = 0;

	ARRAY_EACH(const struct file_edit, first, a)
		ARRAY_EACH(const struct file_edit, second, b)
			matched += strcmp(first->path, second->path) == 0 &&
				   file_equal(first->after, second->after);
	return matched == a->count && matched == b->count;
}

static bool has_same_steps(const struct patch_draft *draft, const struct judgement *judgement)
{
	size_t next = 0;

	ARRAY_EACH(const struct step, step, &judgement->steps)
		if (step->edits.count &&
		    (next == draft->steps.count ||
		     !edits_equal(&step->edits, &draft->steps.items[next++].edits)))
			return false;
	return next == draft->steps.count;
}

static struct tree tree_below(const struct workspace *workspace, const struct patch_draft *draft)
{
	return tree_of_commit(workspace->context->arena, workspace->repository,
			      draft->commits.items->commit->parents.items[0]);
}

/* A rebase gives every later commit a new id, so the test is what the file would do there now. */
static int decide_change(struct patch_draft *draft, const struct workspace *workspace,
			 struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct judge_options options = workspace_judge_options(workspace);
	struct judgements judgements;

	draft->is_changed = true;
	if (draft->patch == NEW_PATCH)
		return 0;
	const struct recorded_patch *patch = &workspace->record.patches.items[draft->patch];
	struct series one = { &workspace->series->items[draft->patch], 1 };

	if (!has_same_commits(arena, draft, patch))
		return 0;
	if (series_judge(&judgements, workspace->context, &one,
			 overlay_new(arena, tree_below(workspace, draft)), &options, err))
		return -1;
	const struct judgement *now = judgements.items;
	bool is_no_worse = !patch->is_rebased && verdict_is_accepted(now->verdict, false) &&
			   strcmp(patch->verdict, verdict_name(now->verdict)) == 0 &&
			   (patch->had_builder_problem || !now->builder_problem);

	draft->is_changed =
		!has_same_steps(draft, now) || (patch_needs_refresh(now) && !is_no_worse);
	return 0;
}

static int write_draft(struct patch_draft *draft, const struct workspace *workspace,
		       struct error *err)
{
	struct patch_file file;

	for (size_t i = 0; i < draft->steps.count; i++)
		ARRAY_EACH(const struct file_edit, edit, &draft->steps.items[i].edits)
			if (edit_added_marker(edit))
				return error_input(err,
						   "commit %.*s adds a conflict marker at %s:%zu;"
						   " amend it, and save again",
						   SHORT_ID(draft->commits.items[i].commit->id),
						   edit->path, edit_added_marker(edit));
	if (patch_file_write(&file, workspace->context->arena, &draft->steps,
			     tree_below(workspace, draft), workspace->plan.recipe->format, err))
		return -1;
	draft->bytes = file.bytes;
	draft->problem = file.problem;
	return 0;
}

int patch_drafts_make(struct patch_drafts *out, const struct workspace *workspace, const char *head,
		      struct error *err)
{
	struct lineage lineage;

	*out = (struct patch_drafts){ 0 };
	if (lineage_trace(&lineage, workspace, head, err))
		return -1;
	ARRAY_EACH(const struct descendant, one, &lineage)
		if (add_commit(out, workspace, one, err))
			return -1;
	ARRAY_EACH(struct patch_draft, draft, out) {
		if (decide_change(draft, workspace, err) ||
		    (draft->is_changed && write_draft(draft, workspace, err)))
			return -1;
		if (draft->patch == NEW_PATCH)
			continue;
		draft->name = workspace->series->items[draft->patch].name;
		if (!draft->is_changed)
			draft->bytes = workspace->series->items[draft->patch].bytes;
	}
	return 0;
}

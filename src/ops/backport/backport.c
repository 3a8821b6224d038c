#include "ops/backport/backport.h"

#include <string.h>

#include "base/path.h"
#include "ops/backport/recipe.h"
#include "ops/backport/rule.h"
#include "ops/patch_name.h"
#include "tree/transaction.h"

struct job {
	struct arena *arena;
	const struct backport_request *request;
	struct backport_report *report;
	struct upstream upstream;
	struct fixes fixes;
	struct sites sites; /* with the fixes that fit, so far */
	enum recipe_format builder;
};

/* Trials of earlier commits go by content alone: history would cost a walk for each. */
static int fit(struct backport *out, struct sites *after, const struct job *job,
	       const struct fix *fix, const struct sites *sites, bool is_trial, struct error *err)
{
	struct fitting fitting = { job->upstream.context,
				   { job->request->fuzz, .builder = job->builder } };

	if (!is_trial)
		fitting.all = &job->fixes;
	if (!is_trial && job->upstream.history.commit)
		fitting.options.history = job->upstream.history;
	return fix_fit(out, after, &fitting, fix, sites, err);
}

/* For needs_find. A state is a struct sites. */
static int take(struct taken *out, void *self, void *state, const struct commit *commit,
		struct error *err)
{
	const struct job *job = self;
	struct sites *after = ARENA_NEW(job->arena, struct sites);
	struct backport backport;
	struct fix fix;

	/* A commit that no patch can carry, such as one with a binary file, is just no help. */
	if (fix_of_commit(&fix, &job->upstream, commit, err) ||
	    (fix.entry.patch->commits.count && fit(&backport, after, job, &fix, state, true, err)))
		return err->status == STATUS_INPUT ? 0 : -1;
	if (!fix.entry.patch->commits.count)
		return 0;
	out->files = fix.entry.patch->commits.items[0].changes.count;
	if (backport.result != BACKPORT_CONFLICT)
		out->state = after;
	ARRAY_EACH(const struct hunk_report, hunk, &backport.judgement.hunks)
		if (hunk->state == HUNK_CONFLICT || hunk->state == HUNK_GONE)
			strings_add_once(job->arena, &out->conflicts, hunk->file);
	return 0;
}

static void record(struct job *job, const struct backport *backport, struct sites after)
{
	ARRAY_PUSH(job->arena, &job->report->backports, *backport);
	job->report->has_conflict |= backport->result == BACKPORT_CONFLICT;
	job->sites = after;
}

static int add_with_needs(struct job *job, const struct fix *fix, struct needs needs,
			  struct error *err)
{
	struct backport backport;
	struct sites after;

	for (size_t i = 0; i < needs.commits.count; i++) {
		struct fix *needed = ARENA_NEW(job->arena, struct fix);

		if (fix_of_commit(needed, &job->upstream, needs.commits.items[i], err) ||
		    fit(&backport, &after, job, needed, &job->sites, false, err))
			return -1;
		backport.needed_by = fix->id;
		record(job, &backport, after);
	}
	if (fit(&backport, &after, job, fix, &job->sites, false, err))
		return -1;
	backport.needs = needs;
	record(job, &backport, after);
	return 0;
}

/* A conflict is worth a clone: its history allows a three-way merge, and tells what is needed. */
static int add_fix(struct job *job, struct fix *fix, struct error *err)
{
	struct backport backport;
	struct sites after;

	if (fit(&backport, &after, job, fix, &job->sites, false, err))
		return -1;
	if (backport.result == BACKPORT_CONFLICT && !fix->commit && !job->report->has_conflict &&
	    (fix_find_history(fix, &job->upstream, err) ||
	     (fix->commit && fit(&backport, &after, job, fix, &job->sites, false, err))))
		return -1;
	backport.has_history = fix->commit != NULL;
	if (backport.result == BACKPORT_CONFLICT && fix->commit) {
		const struct upstream_history *history = &job->upstream.history;
		struct needs_question question = {
			history->repository, history->commit, fix->commit, &job->sites, take, job
		};

		if (needs_find(&backport.needs, job->arena, &question, err))
			return -1;
		if (job->request->with_needs && backport.needs.commits.count)
			return add_with_needs(job, fix, backport.needs, err);
	}
	record(job, &backport, after);
	return 0;
}

/* Fits every fix and, unless one conflicts, names the patches and plans their files. */
static int add_fixes(struct job *job, struct strings listed, struct error *err)
{
	struct backport_report *report = job->report;

	ARRAY_EACH(struct fix, fix, &job->fixes)
		if (add_fix(job, fix, err))
			return -1;
	ARRAY_EACH(struct backport, backport, &report->backports) {
		if (report->has_conflict || backport->result != BACKPORT_FITS)
			continue;
		if (patch_name_next(&listed, job->arena, report->feedstock->folder,
				    backport->subject, err))
			return -1;
		struct series_entry *entry = ARENA_NEW(job->arena, struct series_entry);

		*entry = *backport->judgement.entry;
		entry->name = backport->name = *ARRAY_LAST(&listed);
		backport->judgement.entry = entry;
		ARRAY_PUSH(job->arena, &report->edits,
			   (struct file_edit){ path_clean(job->arena, backport->name),
					       .after = { FILE_REGULAR, backport->bytes } });
	}
	return 0;
}

static int add_as_patches(struct job *job, struct error *err)
{
	struct backport_report *report = job->report;
	struct recipe_target *target = ARENA_NEW(job->arena, struct recipe_target);
	struct file_edit edit;

	if (recipe_target_choose(target, job->upstream.context, report->feedstock, job->request,
				 err))
		return -1;
	report->source_index = target->listings.items->source;
	job->upstream.recipe = &target->listings.items->recipe;
	job->upstream.source = &job->upstream.recipe->sources.items[report->source_index];
	if (fixes_gather(&job->fixes, &job->upstream, err) ||
	    recipe_target_open(&job->sites, target, &job->fixes, err) ||
	    add_fixes(job, recipe_target_names(target), err))
		return -1;
	if (!report->edits.count)
		return 0;
	if (recipe_target_list(&edit, target, &report->backports, err))
		return -1;
	ARRAY_PUSH(job->arena, &report->edits, edit);
	return 0;
}

static int add_as_rules(struct job *job, struct error *err)
{
	struct backport_report *report = job->report;
	const char *folder = report->feedstock->folder;
	struct strings listed = { 0 };
	struct rule_target target;
	struct file_edit edit;

	if (fixes_gather(&job->fixes, &job->upstream, err) ||
	    rule_target_open(&target, job->upstream.context, folder, job->request, &job->fixes,
			     err))
		return -1;
	job->sites = target.sites;
	/* Apart from the source's patches, so that neither takes the other's numbers. */
	ARRAY_PUSH(job->arena, &listed, "rules/model.patch");
	ARRAY_EACH(const struct rule, rule, &target.rules)
		if (rule->patch && path_below(rule->patch, folder))
			ARRAY_PUSH(job->arena, &listed, path_below(rule->patch, folder));
	if (add_fixes(job, listed, err))
		return -1;
	if (!report->edits.count)
		return 0;
	if (rule_target_list(&edit, &target, &report->backports, job->request->only, err))
		return -1;
	ARRAY_PUSH(job->arena, &report->edits, edit);
	return 0;
}

int backport_run(struct backport_report *out, const struct context *context,
		 const struct backport_request *request, struct error *err)
{
	struct feedstock *feedstock = ARENA_NEW(context->arena, struct feedstock);

	*out = (struct backport_report){ feedstock };
	if (feedstock_open_to_edit(feedstock, context, request->recipe, !request->dry_run, err))
		return -1;
	struct job job = { context->arena,
			   request,
			   out,
			   { context, request, feedstock },
			   .builder = feedstock->format };

	if ((request->prefix ? add_as_rules : add_as_patches)(&job, err))
		return -1;
	if (request->dry_run || !out->edits.count)
		return 0;
	return transaction_commit(context, feedstock->folder, &out->edits, err);
}

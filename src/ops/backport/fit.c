#include "ops/backport/fit.h"

#include <string.h>

#include "git/text.h"
#include "ops/refresh.h"
#include "ops/undone.h"

static int judge(struct judgement *out, const struct fitting *fitting,
		 const struct series_entry *entry, const struct judge_options *options,
		 struct tree tree, struct error *err)
{
	struct arena *arena = fitting->context->arena;
	struct series series = { 0 };
	struct judgements judgements;

	ARRAY_PUSH(arena, &series, *entry);
	if (series_judge(&judgements, fitting->context, &series, overlay_new(arena, tree), options,
			 err))
		return -1;
	*out = judgements.items[0];
	return 0;
}

static bool is_asked_for(const struct fitting *fitting, const struct patch_commit *commit)
{
	for (size_t i = 0; fitting->all && commit->id && i < fitting->all->count; i++)
		if (slice_is(slice_of(fitting->all->items[i].id), commit->id))
			return true;
	return false;
}

/* The file as the series' last step of those that were asked for leaves it, from `edit` on. */
static struct slice intended_content(const struct fitting *fitting, const struct site *site,
				     const struct file_edit *edit)
{
	struct slice content = { 0 };

	ARRAY_EACH(const struct judgement, listed, &site->series)
		ARRAY_EACH(const struct step, step, &listed->steps)
			ARRAY_EACH(const struct file_edit, other, &step->edits)
				if (other == edit || (strcmp(other->path, edit->path) == 0 &&
						      is_asked_for(fitting, step->commit)))
					content = other->after.content;
	return content;
}

/* Whether no later patch has taken the step back; they may have changed its lines again. */
static int step_stands(bool *out, const struct fitting *fitting, const struct site *site,
		       const struct step *step, struct error *err)
{
	bool is_undone = false;
	struct file now;

	for (size_t i = 0; i < step->edits.count && !is_undone; i++) {
		const struct file_edit *edit = &step->edits.items[i];
		struct slice intended = intended_content(fitting, site, edit);

		if (tree_read(&now, site->tree, edit->path, err) ||
		    edit_is_undone(&is_undone, fitting->context->arena, edit, now.content,
				   &(struct slices){ &intended, 1 }, err))
			return -1;
	}
	*out = !is_undone;
	return 0;
}

typedef int step_test(bool *out, const struct fitting *fitting, const struct fix *fix,
		      const struct site *site, const struct step *step, struct error *err);

/* It has the commit's id, and is the same line for line. */
static int is_that_commit(bool *out, const struct fitting *fitting, const struct fix *fix,
			  const struct site *site, const struct step *step, struct error *err)
{
	(void)site;
	(void)err;
	*out = fix->id && slice_is(slice_of(step->commit->id), fix->id) &&
	       fix_has_lines_of(fitting->context->arena, fix, step->commit);
	return 0;
}

/* Whatever its name, the fix applies to the files before it and is merged in those after it. */
static int makes_that_change(bool *out, const struct fitting *fitting, const struct fix *fix,
			     const struct site *site, const struct step *step, struct error *err)
{
	struct overlay *before = overlay_new(fitting->context->arena, site->tree);
	struct overlay *after = overlay_new(fitting->context->arena, site->tree);
	struct judge_options options = { fitting->options.fuzz };
	struct judgement earlier, later;

	ARRAY_EACH(const struct file_edit, edit, &step->edits) {
		overlay_write(before, edit->path, edit->before);
		overlay_write(after, edit->path, edit->after);
	}
	if (judge(&earlier, fitting, &fix->entry, &options, overlay_tree(before), err) ||
	    judge(&later, fitting, &fix->entry, &options, overlay_tree(after), err))
		return -1;
	*out = verdict_is_carried(earlier.verdict) && later.verdict == VERDICT_MERGED;
	return 0;
}

/* Makes the verdict `merged` if a step of the series passes the test, and still stands. */
static int find_in_series(struct judgement *judgement, const struct fitting *fitting,
			  const struct fix *fix, const struct site *site, step_test *test,
			  struct error *err)
{
	bool found;

	ARRAY_EACH(const struct judgement, listed, &site->series)
		ARRAY_EACH(const struct step, step, &listed->steps) {
			if (test(&found, fitting, fix, site, step, err) ||
			    (found && step_stands(&found, fitting, site, step, err)))
				return -1;
			if (!found || !verdict_is_accepted(listed->verdict, false))
				continue;
			*judgement = (struct judgement){ &fix->entry, VERDICT_MERGED,
							 arena_printf(fitting->context->arena,
								      "the series has it as %s",
								      listed->entry->name) };
			return 0;
		}
	return 0;
}

/* A fix that seems stuck may be in the source under a later one of those that were asked for. */
static int judge_with_later_fixes(struct judgement *judgement, const struct fitting *fitting,
				  const struct fix *fix, struct tree tree, struct error *err)
{
	struct arena *arena = fitting->context->arena;
	struct series series = { 0 };
	struct judgements judgements;

	ARRAY_EACH(const struct fix, other, fitting->all)
		if (series.count || other == fix)
			ARRAY_PUSH(arena, &series, other->entry);
	if (series.count < 2)
		return 0;
	if (series_judge(&judgements, fitting->context, &series, overlay_new(arena, tree),
			 &(struct judge_options){ fitting->options.fuzz }, err))
		return -1;
	if (judgements.items[0].verdict == VERDICT_MERGED)
		*judgement = judgements.items[0];
	return 0;
}

/* Whatever the fix did to such a file would have to be done again once the patch is mended. */
static int check_series(const struct judgement *judgement, const struct site *site,
			struct error *err)
{
	ARRAY_EACH(const struct judgement, listed, &site->series) {
		if (listed->verdict < VERDICT_REWORKED)
			continue;
		ARRAY_EACH(const struct hunk_report, theirs, &listed->hunks)
			ARRAY_EACH(const struct hunk_report, ours, &judgement->hunks)
				if (strcmp(theirs->file, ours->file) == 0)
					return error_input(
						err,
						"%s does not apply, and changes %s too; mend it "
						"first (see 'feedpatch check')",
						listed->entry->name, ours->file);
	}
	return 0;
}

static int judge_at_site(struct judgement *out, const struct fitting *fitting,
			 const struct fix *fix, const struct site *site, struct error *err)
{
	struct judge_options options = fitting->options;

	*out = (struct judgement){ &fix->entry, VERDICT_CONFLICT };
	if (find_in_series(out, fitting, fix, site, is_that_commit, err))
		return -1;
	if (out->verdict == VERDICT_MERGED)
		return 0;
	options.base = fix->base;
	if (judge(out, fitting, &fix->entry, &options, site->tree, err))
		return -1;
	if (!fitting->all)
		return 0;
	if (out->verdict >= VERDICT_REWORKED &&
	    judge_with_later_fixes(out, fitting, fix, site->tree, err))
		return -1;
	if (out->verdict >= VERDICT_REWORKED &&
	    find_in_series(out, fitting, fix, site, makes_that_change, err))
		return -1;
	return check_series(out, site, err);
}

static int leave_the_same(bool *out, const struct judgement *a, const struct judgement *b,
			  struct error *err)
{
	struct file ours, theirs;

	ARRAY_EACH(const struct step, step, &a->steps)
		ARRAY_EACH(const struct file_edit, edit, &step->edits) {
			if (tree_read(&ours, a->tree, edit->path, err) ||
			    tree_read(&theirs, b->tree, edit->path, err))
				return -1;
			*out &= file_equal(ours, theirs);
		}
	return 0;
}

/* Whether the file, as written, does at every site just what the fix should do there. */
static int serves_all(bool *out, const struct fitting *fitting, struct slice bytes,
		      const struct sites *sites, const struct judgement *wanted, struct error *err)
{
	struct judge_options exactly = { .builder = fitting->options.builder };
	struct series written = { 0 };
	struct judgement found;

	*out = true;
	if (series_add_bytes(&written, fitting->context->arena, "the new patch", bytes, STRIP_GUESS,
			     err))
		return -1;
	for (size_t i = 0; i < sites->count && *out; i++) {
		if (judge(&found, fitting, written.items, &exactly, sites->items[i].tree, err))
			return -1;
		*out = found.verdict == VERDICT_APPLIES;
		if (*out && (leave_the_same(out, &found, &wanted[i], err) ||
			     leave_the_same(out, &wanted[i], &found, err)))
			return -1;
	}
	return 0;
}

static void add_platforms(struct backport *backport, struct arena *arena, const struct site *site)
{
	for (size_t i = 0; i < site->platforms.count; i++)
		strings_add_once(arena, &backport->platforms, site->platforms.items[i]);
	strings_sort(&backport->platforms);
}

static void report_disagreement(struct backport *out, struct arena *arena,
				const struct sites *sites, const struct judgement *judgements)
{
	struct strings each = { 0 };

	for (size_t i = 0; i < sites->count; i++)
		ARRAY_PUSH(arena, &each,
			   arena_printf(arena, "%s on %s", verdict_name(judgements[i].verdict),
					strings_join(arena, &sites->items[i].platforms, ", ")));
	out->result = BACKPORT_CONFLICT;
	out->judgement.verdict = VERDICT_CONFLICT;
	out->judgement.evidence = arena_printf(
		arena, "no one patch fits every variant (%s); backport it to each with --only",
		strings_join(arena, &each, "; "));
}

static int refuse_binary(const struct judgement *judgement, struct error *err)
{
	ARRAY_EACH(const struct step, step, &judgement->steps)
		ARRAY_EACH(const struct file_edit, edit, &step->edits)
			if (content_is_binary(edit->before.content) ||
			    content_is_binary(edit->after.content))
				return error_input(
					err,
					"%s is binary, which the builders cannot patch; choose "
					"the other files with --path",
					edit->path);
	return 0;
}

/* Each site's own rendering of the fix is a candidate for all of them. */
static int write_for_all(struct backport *out, const struct fitting *fitting,
			 const struct sites *sites, const struct judgement *judgements,
			 struct error *err)
{
	struct arena *arena = fitting->context->arena;
	bool serves = false;
	struct patch_file file;

	for (size_t i = 0; i < sites->count && !serves; i++) {
		if (!verdict_is_carried(judgements[i].verdict))
			continue;
		serves = sites->count == 1;
		if (refuse_binary(&judgements[i], err) ||
		    patch_refresh(&file, arena, &judgements[i], fitting->options.builder, err) ||
		    (!serves && serves_all(&serves, fitting, file.bytes, sites, judgements, err)))
			return -1;
		out->result = file.bytes.len ? BACKPORT_FITS : BACKPORT_PRESENT;
		out->bytes = file.bytes;
		out->warning = file.problem;
	}
	if (!serves)
		report_disagreement(out, arena, sites, judgements);
	return 0;
}

int fix_fit(struct backport *out, struct sites *after, const struct fitting *fitting,
	    const struct fix *fix, const struct sites *sites, struct error *err)
{
	struct arena *arena = fitting->context->arena;
	struct judgement *judgements = ARENA_ARRAY(arena, struct judgement, sites->count);
	const struct judgement *worst = judgements;

	for (size_t i = 0; i < sites->count; i++) {
		if (judge_at_site(&judgements[i], fitting, fix, &sites->items[i], err))
			return -1;
		if (worst->verdict == VERDICT_MERGED || (judgements[i].verdict > worst->verdict &&
							 judgements[i].verdict != VERDICT_MERGED))
			worst = &judgements[i];
	}
	*out = (struct backport){ fix->id, fix->subject, fix->origin, .judgement = *worst };
	out->result = worst->verdict == VERDICT_MERGED ? BACKPORT_PRESENT : BACKPORT_CONFLICT;
	if (verdict_is_carried(worst->verdict) &&
	    write_for_all(out, fitting, sites, judgements, err))
		return -1;
	*after = (struct sites){ 0 };
	for (size_t i = 0; i < sites->count; i++) {
		ARRAY_PUSH(arena, after, sites->items[i]);
		if (out->result == BACKPORT_FITS)
			ARRAY_LAST(after)->tree = judgements[i].tree;
		if (verdict_is_carried(worst->verdict) || judgements[i].verdict == worst->verdict)
			add_platforms(out, arena, &sites->items[i]);
	}
	return 0;
}

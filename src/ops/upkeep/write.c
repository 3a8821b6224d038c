/* What becomes of a plan: files on disk, a git commit, or a diff. */
#include "base/buffer.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "git/record.h"
#include "git/text.h"
#include "ops/upkeep/upkeep.h"
#include "tree/transaction.h"

static void write_subject(struct buffer *out, const struct upkeep *upkeep)
{
	const struct recipe *now = upkeep->variants.items;
	size_t dropped = 0, rewritten = 0;

	ARRAY_EACH(const struct patch_outcome, outcome, &upkeep->patches) {
		dropped += outcome->action == ACTION_DROPPED;
		rewritten += outcome->action > ACTION_DROPPED || outcome->new_name;
	}
	if (upkeep_changes_version(upkeep))
		buffer_printf(out, "Update %s%sto %s\n", now->name, *now->name ? " " : "",
			      now->version);
	else if (rewritten)
		buffer_printf(out, "Refresh the patches for %s\n", now->version);
	else if (dropped)
		buffer_printf(out, "Drop %zu patch%s that %s has\n", dropped,
			      dropped == 1 ? "" : "es", now->version);
	else
		buffer_printf(out, "Accept the changed checksum of %s\n", now->version);
}

static const char *commit_message(struct arena *arena, const struct upkeep *upkeep)
{
	struct buffer text = { arena };

	write_subject(&text, upkeep);
	if (upkeep->patches.count)
		buffer_add_byte(&text, '\n');
	ARRAY_EACH(const struct patch_outcome, outcome, &upkeep->patches) {
		const struct judgement *judgement = outcome->row->judgement;

		buffer_printf(&text, "- %s: %s (%s)", judgement->entry->name,
			      outcome->needs_person ? "needs a person"
						    : patch_action_name(outcome->action),
			      verdict_name(judgement->verdict));
		if (outcome->new_name)
			buffer_printf(&text, ", now %s", outcome->new_name);
		if (judgement->verdict != VERDICT_APPLIES)
			buffer_printf(&text, "\n  %s", judgement->evidence);
		if (outcome->note)
			buffer_printf(&text, "\n  %s", outcome->note);
		buffer_add_byte(&text, '\n');
	}
	return text_for_terminal(arena, buffer_slice(&text));
}

static int write_and_commit(const char **commit, const struct context *context,
			    const struct upkeep *upkeep, struct commit_record *record,
			    struct error *err)
{
	if (transaction_commit(context, upkeep->before.folder, &upkeep->edits, err))
		return -1;
	if (commit && record_commit(commit, record, commit_message(context->arena, upkeep), err))
		return error_wrap(err, "the files are changed, but you must commit them yourself");
	return 0;
}

int upkeep_write(const char **commit, const struct context *context, const struct upkeep *upkeep,
		 struct error *err)
{
	struct strings paths = { 0 };
	struct commit_record *record = NULL;

	ARRAY_EACH(const struct file_edit, edit, &upkeep->edits)
		ARRAY_PUSH(context->arena, &paths, edit->path);
	if (!paths.count)
		return 0;
	if (commit && record_begin(&record, context, upkeep->before.folder, &paths, err))
		return -1;
	interrupt_defer();
	int rc = write_and_commit(commit, context, upkeep, record, err);

	interrupt_resume();
	return rc;
}

int upkeep_diff(struct slice *out, struct arena *arena, const struct upkeep *upkeep,
		struct error *err)
{
	struct file_edits edits = { 0 };
	const char *folder;

	if (fs_resolve(&folder, arena, upkeep->before.folder, err))
		return -1;
	folder = slice_is(slice_of(path_name(folder)), "recipe") ? "recipe" : "";
	ARRAY_EACH(const struct file_edit, edit, &upkeep->edits) {
		ARRAY_PUSH(arena, &edits, *edit);
		ARRAY_LAST(&edits)->path = path_join(arena, folder, edit->path);
	}
	return diff_edits(out, arena, &edits, &(struct diff_style){ DIFF_CONTEXT, .renames = true },
			  err);
}

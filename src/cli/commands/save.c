#include "ops/workspace/save.h"

#include <string.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/replays.h"
#include "git/text.h"

static const struct option drop_option = {
	.name = "drop",
	.help = "at a conflict, do without that patch",
};

static const struct option force_option = {
	.name = "force",
	.help = "save without checking the other variants",
};

static void print_saved(const struct call *call, const struct saved_patches *patches)
{
	struct table table = { call->context.arena, 2 };

	ARRAY_EACH(const struct saved_patch, patch, patches) {
		table_add(&table, patch->action == SAVE_KEPT ? STYLE_DIM : STYLE_GOOD,
			  save_action_name(patch->action));
		table_add(&table, STYLE_PLAIN, patch->name);
	}
	print_table(call->out, &table);
	(void)fflush(call->out);
	ARRAY_EACH(const struct saved_patch, patch, patches)
		if (patch->warning)
			print_warning("%s: %s", patch->name, patch->warning);
}

static void print_casualties(const struct call *call, const struct save_report *report)
{
	const struct casualty *failing = NULL;

	ARRAY_EACH(const struct casualty, casualty, &report->casualties) {
		if (casualty->harm == HARM_LOST) {
			print_warning(
				"on %s, the change of %s would be lost; to go ahead, save with "
				"--force, then list its old text again wherever it is needed",
				casualty->platform, casualty->patch);
			continue;
		}
		print_warning("on %s, %s %s apply: %s", casualty->platform, casualty->patch,
			      casualty->harm == HARM_NOW_FAILS ? "would no longer"
							       : "still does not",
			      casualty->evidence);
		failing = failing ? failing : casualty;
	}
	if (failing)
		print_problem("%s with: feedpatch edit %s --platform %s --into DIR",
			      report->result == SAVE_DONE
				      ? "mend that"
				      : "to go ahead, save with --force, then mend that",
			      text_for_shell(call->context.arena, report->record.recipe),
			      failing->platform);
}

static int print_report(const struct call *call, const struct save_request *request,
			const struct save_report *report, struct error *err)
{
	struct slice diff;

	if (report->result == SAVE_STOPPED)
		print_replay(call, &report->replay);
	if (report->result == SAVE_STOPPED && !request->dry_run)
		print_stop(call, &report->replay, &report->record, request->folder);
	if (report->result == SAVE_UNRESOLVED)
		print_problem("%s", report->refusal);
	if (report->result == SAVE_DONE && request->dry_run) {
		if (diff_edits(&diff, call->context.arena, &report->writeback.edits, NULL, err))
			return -1;
		print_diff(call->out, diff);
	}
	if (report->result == SAVE_DONE)
		print_saved(call, &report->writeback.patches);
	(void)fflush(call->out);
	if (report->untracked.count)
		print_warning("git does not track %s%s, so no patch has it",
			      report->untracked.items[0],
			      report->untracked.count > 1 ? " and more" : "");
	print_casualties(call, report);
	if (report->result != SAVE_DONE || request->dry_run || !report->writeback.edits.count)
		print_problem("the recipe was not changed%s",
			      report->record.is_stopped
				      ? "; it is written once every patch is through"
				      : "");
	return 0;
}

static json_t *saved_json(const struct save_report *report)
{
	json_t *patches = json_array();

	ARRAY_EACH(const struct saved_patch, patch, &report->writeback.patches) {
		const char *verdict = NULL;

		ARRAY_EACH(const struct judgement, judgement, &report->judgements)
			if (strcmp(judgement->entry->name, patch->name) == 0)
				verdict = verdict_name(judgement->verdict);
		json_array_append_new(patches,
				      json_pack("{sosisossso}", "patch", json_text(patch->name),
						"source", (int)report->record.source, "verdict",
						json_text(verdict), "action",
						save_action_name(patch->action), "warning",
						json_text(patch->warning)));
	}
	return patches;
}

static void print_as_json(const struct save_request *request, const struct save_report *report)
{
	json_t *failing = json_array();

	ARRAY_EACH(const struct casualty, casualty, &report->casualties)
		json_array_append_new(failing,
				      json_pack("{sososb}", "patch", json_text(casualty->patch),
						"platform", json_text(casualty->platform), "new",
						casualty->harm != HARM_STILL_FAILS));
	print_json(json_pack(
		"{sbsososo}", "saved", report->result == SAVE_DONE && !request->dry_run, "patches",
		report->record.is_stopped ? replay_json(&report->replay, &report->record)
					  : saved_json(report),
		"conflict", stop_json(&report->record), "failing_elsewhere", failing));
}

static int run(struct call *call, struct error *err)
{
	struct save_request request = {
		.folder = call->operands.count ? call->operands.items[0] : ".",
		.drop = call_has(call, &drop_option),
		.force = call_has(call, &force_option),
		.dry_run = call_has(call, &option_dry_run),
	};
	struct save_report report;

	if (workspace_save(&report, &call->context, &request, err) ||
	    print_report(call, &request, &report, err))
		return -1;
	if (call->json)
		print_as_json(&request, &report);
	return report.result == SAVE_DONE && !report.casualties.count ? STATUS_DONE : STATUS_NO;
}

const struct command command_save = {
	.name = "save",
	.summary = "write the commits of 'edit' back as patches",
	.usage = "[DIR]",
	.description =
		"Writes changed, new, reordered and removed commits to the recipe, in one step.\n"
		"Other patches keep their bytes, and entries their comments and selectors. At a\n"
		"conflict, it commits your resolution and goes on with the later patches first.\n",
	.examples = "feedpatch save work\n"
		    "feedpatch save work --dry-run\n"
		    "git -C work reset --hard && feedpatch save work --drop\n",
	.options = (const struct option *const[]){ &drop_option, &force_option, &option_dry_run,
						   NULL },
	.max_operands = 1,
	.run = run,
};

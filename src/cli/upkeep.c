#include "cli/upkeep.h"

#include "base/text.h"
#include "cli/judgements.h"
#include "cli/options.h"
#include "cli/selection.h"
#include "git/repository.h"
#include "ops/upkeep/handover.h"
#include "recipe/platform.h"

const struct option option_commit_upkeep = {
	.name = "commit",
	.help = "make one git commit, whose message says what became of each patch",
};

const struct option option_drop_reworked = {
	.name = "drop-reworked",
	.help = "also drop patches that upstream probably has in other words",
};

int call_upkeep_request(struct upkeep_request *out, const struct call *call, struct error *err)
{
	struct judge_options judging;

	if (call_judge_options(&judging, call, err))
		return -1;
	*out = (struct upkeep_request){
		.recipe = call_recipe_path(call),
		.choice = call_variant_choice(call),
		.survey = { .fuzz = judging.fuzz,
			    .overrides = call_overrides(call),
			    .base = call_value(call, &option_base),
			    .upstream = call_value(call, &option_upstream),
			    .at = call_value(call, &option_at) },
		.drop_reworked = call_has(call, &option_drop_reworked),
	};
	if (out->survey.at && !out->survey.upstream)
		return call_usage_error(call, err, "--at needs --upstream");
	return 0;
}

static json_t *upkeep_json(const struct upkeep *upkeep, const char *commit, const char *diff)
{
	json_t *patches = json_array(), *files = json_array();

	ARRAY_EACH(const struct patch_outcome, outcome, &upkeep->patches) {
		const struct survey_row *row = outcome->row;
		json_t *patch = judgement_json(row->judgement, row->source, &row->platforms,
					       patch_action_name(outcome->action));

		json_object_set_new(patch, "needs_person", json_boolean(outcome->needs_person));
		json_object_set_new(patch, "note", json_text(outcome->note));
		json_object_set_new(patch, "new_name", json_text(outcome->new_name));
		json_array_append_new(patches, patch);
	}
	ARRAY_EACH(const struct file_edit, edit, &upkeep->edits)
		json_array_append_new(files, json_text(edit->path));
	return json_pack("{sosososososososo}", "recipe", json_text(upkeep->before.file), "from",
			 json_text(upkeep->old_variants.items[0].version), "version",
			 json_text(upkeep->variants.items[0].version), "patches", patches, "files",
			 files, "warnings", json_texts(&upkeep->warnings), "commit",
			 json_text(commit), "diff", json_text(diff));
}

static void print_outcomes(const struct call *call, const struct upkeep *upkeep)
{
	struct arena *arena = call->context.arena;
	struct table table = { arena, 4 };

	ARRAY_EACH(const struct patch_outcome, outcome, &upkeep->patches) {
		const struct judgement *judgement = outcome->row->judgement;
		const char *name = judgement->entry->name;
		const char *why =
			judgement->verdict == VERDICT_APPLIES && judgement->builder_problem
				? judgement->builder_problem
				: judgement->evidence;

		table_add(&table, outcome->needs_person ? STYLE_BAD : STYLE_BOLD,
			  patch_action_name(outcome->action));
		table_add(&table, verdict_style(judgement->verdict),
			  verdict_name(judgement->verdict));
		table_add(&table, STYLE_PLAIN,
			  outcome->new_name
				  ? arena_printf(arena, "%s -> %s", name, outcome->new_name)
				  : name);
		table_add(&table, STYLE_DIM, why);
	}
	print_table(call->out, &table);
	(void)fflush(call->out);
	ARRAY_EACH(const struct patch_outcome, outcome, &upkeep->patches)
		if (outcome->note)
			print_warning("%s: %s", outcome->row->judgement->entry->name,
				      outcome->note);
	for (size_t i = 0; i < upkeep->warnings.count; i++)
		print_warning("%s", upkeep->warnings.items[i]);
}

static void print_summary(const struct call *call, const struct upkeep *upkeep, const char *commit)
{
	const struct recipe *now = upkeep->variants.items;
	size_t count = upkeep->edits.count;

	print_text(call->out, STYLE_BOLD, "%s%s", now->name, *now->name ? " " : "");
	if (upkeep_changes_version(upkeep))
		print_text(call->out, STYLE_BOLD, "%s -> ", upkeep->old_variants.items[0].version);
	print_text(call->out, STYLE_BOLD, "%s", now->version);
	if (!count)
		print_line(call->out, ": nothing to change");
	else if (call_has(call, &option_dry_run))
		print_line(call->out, ": would change %zu file%s", count, text_plural(count));
	else if (commit)
		print_line(call->out, ": changed %zu file%s in commit %.*s", count,
			   text_plural(count), SHORT_ID(commit));
	else
		print_line(call->out, ": changed %zu file%s", count, text_plural(count));
	(void)fflush(call->out);
}

int call_carry_out(const struct call *call, const struct upkeep *upkeep, struct error *err)
{
	struct arena *arena = call->context.arena;
	bool is_dry = call_has(call, &option_dry_run);
	const char *commit = NULL;
	struct slice diff = { 0 };

	if (is_dry ? upkeep_diff(&diff, arena, upkeep, err)
		   : upkeep_write(call_has(call, &option_commit_upkeep) ? &commit : NULL,
				  &call->context, upkeep, err))
		return -1;
	print_diff(call->out, diff);
	print_outcomes(call, upkeep);
	print_summary(call, upkeep, commit);
	if (call->json)
		print_json(upkeep_json(upkeep, commit, is_dry ? slice_string(arena, diff) : NULL));
	return 0;
}

/* Adds the option unless its value is NULL. */
static void add_option(struct buffer *command, const char *option, const char *value)
{
	if (value)
		buffer_printf(command, " %s %s", option, text_for_shell(command->arena, value));
}

static const char *edit_command(const struct call *call, const struct upkeep_request *request,
				const struct handover *handover)
{
	struct arena *arena = call->context.arena;
	const struct survey_use *use = handover->use;
	struct buffer command = { arena };

	buffer_printf(&command, "feedpatch edit %s", text_for_shell(arena, request->recipe));
	add_option(&command, "--into", arena_printf(arena, "edit-%s", use->recipe->version));
	add_option(&command, "--base", handover->base);
	if (!slice_is(slice_of(use->recipe->platform), platform_native()))
		add_option(&command, "--platform", use->recipe->platform);
	for (size_t i = 0; i < handover->variant_files.count; i++)
		add_option(&command, "-m", handover->variant_files.items[i]);
	if (use->source)
		buffer_printf(&command, " --source-index %zu", use->source);
	add_option(&command, "--source", request->survey.overrides.source);
	add_option(&command, "--fuzz", call_value(call, &option_fuzz));
	if (call->context.offline)
		buffer_add_string(&command, " --offline");
	add_option(&command, "--cache", call_value(call, &option_cache));
	return buffer_string(&command);
}

void print_handover(const struct call *call, const struct upkeep_request *request,
		    const struct upkeep *upkeep)
{
	const struct survey_row *row = NULL;

	ARRAY_EACH(const struct patch_outcome, outcome, &upkeep->patches)
		if (!row && outcome->action == ACTION_KEPT &&
		    outcome->row->judgement->verdict >= VERDICT_REWORKED)
			row = outcome->row;
	if (!row || call_has(call, &option_dry_run))
		return;
	struct handover handover = handover_of(&call->context, request, upkeep, row);

	print_line(stderr, "To resolve it with git, and then finish with 'feedpatch save':\n  %s",
		   edit_command(call, request, &handover));
	if (!handover.needs_values)
		return;
	print_line(stderr, "Add -m FILE to that, for a file that chooses this variant:");
	ARRAY_EACH(const struct variable, variable, &handover.use->recipe->variant)
		print_line(stderr, "  %s: %s", variable->name, variable->value);
}

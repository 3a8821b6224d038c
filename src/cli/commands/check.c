#include "cli/commands.h"
#include "cli/judgements.h"
#include "cli/options.h"
#include "cli/selection.h"
#include "ops/survey.h"

static int run(struct call *call, struct error *err)
{
	struct survey_options options = { .overrides = call_overrides(call),
					  .base = call_value(call, &option_base),
					  .upstream = call_value(call, &option_upstream),
					  .at = call_value(call, &option_at) };
	struct table table = { call->context.arena, 3 };
	struct judge_options judging;
	struct variant_choice choice = call_variant_choice(call);
	struct feedstock feedstock = { 0 };
	struct recipes variants;
	struct survey survey;
	json_t *patches;
	bool fine = true;

	if (call_judge_options(&judging, call, err))
		return -1;
	options.fuzz = judging.fuzz;
	if (call_needs_no_recipe(call)
		    ? survey_series(&survey, &call->context, &options, err)
		    : feedstock_open(&feedstock, &call->context, call_recipe_path(call), err) ||
			      feedstock_render_all(&variants, &call->context, &feedstock, &choice,
						   err) ||
			      survey_recipes(&survey, &call->context, &feedstock, &variants,
					     &options, err))
		return -1;
	patches = json_array();
	ARRAY_EACH(const struct survey_row, row, &survey) {
		enum verdict verdict = row->judgement->verdict;

		fine = fine && verdict <= (call_has(call, &option_strict) ? VERDICT_APPLIES
									  : VERDICT_FUZZY);
		table_add(&table, verdict_style(verdict), verdict_name(verdict));
		table_add(&table, STYLE_PLAIN, row->judgement->entry->name);
		table_add(&table, STYLE_DIM, row->judgement->evidence);
		json_array_append_new(patches, judgement_json(row->judgement, row->source,
							      &row->platforms, NULL));
	}
	print_table(call->out, &table);
	if (call->json)
		print_json(json_pack("{soso}", "recipe", json_text(feedstock.file), "patches",
				     patches));
	else
		json_decref(patches);
	return fine ? STATUS_DONE : STATUS_NO;
}

const struct command command_check = {
	.name = "check",
	.summary = "give a verdict for each patch",
	.usage = "[RECIPE]\n--source SOURCE --series FILE",
	.description = "Judges each patch without unpacking, and writes only to the cache.\n",
	.examples = "feedpatch check --source demo-2.0.tar.gz --series patches/series\n",
	.options = (const struct option *const[]){ &option_source, &option_series, &option_base,
						   &option_upstream, &option_at, &option_fuzz,
						   &option_platform, &option_variant,
						   &option_strict, NULL },
	.max_operands = 1,
	.run = run,
};

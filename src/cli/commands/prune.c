#include "cli/commands.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/upkeep.h"
#include "ops/refresh.h"

static int run(struct call *call, struct error *err)
{
	struct upkeep_request request;
	struct upkeep upkeep;
	int status = STATUS_DONE;

	if (call_upkeep_request(&request, call, err) ||
	    prune_plan(&upkeep, &call->context, &request, !call_has(call, &option_dry_run), err) ||
	    call_carry_out(call, &upkeep, err))
		return -1;
	ARRAY_EACH(const struct patch_outcome, outcome, &upkeep.patches) {
		const struct judgement *judgement = outcome->row->judgement;

		if (outcome->action == ACTION_KEPT && judgement->verdict >= VERDICT_REWORKED) {
			print_problem("%s is kept, but does not apply (%s); it needs a person",
				      judgement->entry->name, verdict_name(judgement->verdict));
			status = STATUS_NO;
		} else if (patch_needs_refresh(judgement) && !outcome->needs_person) {
			print_warning("%s needs rewriting; run: feedpatch bump --to %s",
				      judgement->entry->name, upkeep.variants.items[0].version);
		}
	}
	print_handover(call, &request, &upkeep);
	return status;
}

static const struct option *const options[] = {
	&option_drop_reworked,
	&option_dry_run,
	&option_commit_upkeep,
	&option_platform,
	&option_variant,
	&option_source,
	&option_base,
	&option_upstream,
	&option_at,
	&option_fuzz,
	NULL,
};

const struct command command_prune = {
	.name = "prune",
	.summary = "drop the patches that upstream has merged",
	.usage = "[RECIPE]",
	.description =
		"Removes each merged patch from the recipe and from disk, and changes no other "
		"byte.\n"
		"An entry goes only if it is merged in every variant that selects it, whatever\n"
		"--platform and -m say. Exits 1 if a patch that stays does not apply.\n",
	.examples = "feedpatch prune --dry-run\n"
		    "feedpatch prune onnxruntime-feedstock --upstream ../onnxruntime --commit\n",
	.options = options,
	.max_operands = 1,
	.run = run,
};

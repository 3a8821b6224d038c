#include "ops/prepare.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/judgements.h"
#include "cli/options.h"
#include "cli/selection.h"

static int run(struct call *call, struct error *err)
{
	bool strict = call_has(call, &option_strict);
	struct preparation preparation;
	struct judge_options options;
	struct plan plan;
	const char *into;

	if (call_require(&into, call, &option_into, err) ||
	    call_judge_options(&options, call, err) || call_plan(&plan, call, err) ||
	    prepare_plan(&preparation, &call->context, &plan, into, &options, strict, err))
		return -1;
	const char *platform = plan.recipe ? plan.recipe->platform : NULL;

	print_application(call, &preparation);
	if (preparation.accepted)
		print_line(call->out, "prepared %zu source%s in %s", plan.count,
			   text_plural(plan.count), into);
	else
		print_problem(
			"the series does not apply, so %s is left as it was; 'feedpatch check' "
			"says more, and 'feedpatch bump' mends what it can",
			into);
	if (call->json)
		print_json(json_pack("{sosbso}", "into", json_text(into), "prepared",
				     preparation.accepted, "patches",
				     application_json(&preparation, platform, strict)));
	return preparation.accepted ? STATUS_DONE : STATUS_NO;
}

static const struct option *const options[] = { &option_into,	 &option_platform,
						&option_variant, &option_source,
						&option_series,	 &option_strict,
						&option_fuzz,	 NULL };

const struct command command_prepare = {
	.name = "prepare",
	.summary = "fetch, verify and unpack the sources, and apply their patches",
	.usage = "[RECIPE] --into DIR\n"
		 "--source ARCHIVE|DIR|URL --series FILE --into DIR",
	.description =
		"Leaves in DIR the tree that the recipe's build script would start in. A patch\n"
		"that upstream has merged is skipped with a warning. If anything fails, DIR is\n"
		"left as it was.\n",
	.examples = "feedpatch prepare --into work\n"
		    "feedpatch prepare zlib-feedstock --platform win-64 --into work\n"
		    "feedpatch prepare --source curl.tar.gz --series debian/patches/series --into "
		    "work\n",
	.options = options,
	.max_operands = 1,
	.run = run,
};

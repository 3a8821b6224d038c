#include "ops/build/build.h"

#include <stdlib.h>

#include "base/fs.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/failure.h"
#include "cli/judgements.h"
#include "cli/options.h"
#include "cli/rewrites.h"
#include "cli/selection.h"

static const struct option build_prefix_option = {
	.name = "build-prefix",
	.value = "DIR",
	.help = "the compilers' environment (default: $BUILD_PREFIX, then the prefix)",
};

static const struct option log_option = {
	.name = "log",
	.value = "FILE",
	.help = "keep the script's output here (default: under the cache)",
};

static const struct option no_rules_option = {
	.name = "no-rules",
	.help = "ignore feedpatch.yaml, to see whether it is still needed",
};

/* The option's folder, or else that of the first of these variables that is set; or NULL. */
static int find_folder(const char **out, const struct call *call, const struct option *option,
		       const char *variables, struct error *err)
{
	struct arena *arena = call->context.arena;
	struct slice name = { 0 }, rest = slice_of(variables);
	struct fs_info info;

	*out = call_value(call, option);
	while (!*out && slice_next_word(&name, &rest)) {
		const char *value = getenv(slice_string(arena, name));

		*out = value && *value ? value : NULL;
	}
	if (!*out)
		return 0;
	if (fs_stat(&info, *out, FS_FOLLOW, err))
		return -1;
	if (info.kind == FILE_FOLDER)
		return 0;
	if (!name.len)
		return error_input(err, "%s is not a folder; check --%s", *out, option->name);
	return error_input(err, "$%.*s is %s, which is not a folder; unset it, or give --%s",
			   SLICE_ARGS(name), *out, option->name);
}

static void show_patches(void *data, const struct preparation *preparation)
{
	print_application(data, preparation);
}

static void show_rules(void *data, const struct rewrite_report *report)
{
	const struct call *call = data;

	print_rule_outcomes(call->out, call->context.arena, &report->rules);
}

static int read_request(struct build_request *request, struct plan *plan, struct prefix *prefix,
			struct call *call, struct error *err)
{
	struct arena *arena = call->context.arena;
	const char *folder;

	*request = (struct build_request){
		.plan = plan,
		.choice = call_variant_choice(call),
		.strict = call_has(call, &option_strict),
		.dry_run = call_has(call, &option_dry_run),
		.prefix = prefix,
		.into = call_value(call, &option_into),
		.log = call_value(call, &log_option),
		.on_patches = show_patches,
		.on_rules = show_rules,
		.data = call,
	};
	if (call_judge_options(&request->options, call, err) || call_plan(plan, call, err) ||
	    find_folder(&folder, call, &option_prefix, "PREFIX CONDA_PREFIX", err) ||
	    find_folder(&request->build_prefix, call, &build_prefix_option, "BUILD_PREFIX", err))
		return -1;
	if (!folder)
		return call_usage_error(call, err,
					"there is no prefix: give --prefix, or activate"
					" the environment to build against");
	if (prefix_open(prefix, arena, folder, err) ||
	    (!call_has(call, &no_rules_option) &&
	     rules_of_recipe(&request->rules, arena, plan->folder, err)))
		return -1;
	return call_rules(&request->rules, call, err);
}

/* Whatever goes wrong here, the status must stay the script's. */
static void explain_failure(json_t *object, struct arena *arena, const struct build_report *report,
			    const struct prefix *prefix)
{
	struct failure failure;
	struct error err;

	if (failure_read(&failure, arena, report->log, prefix->folder, &err)) {
		print_warning("%s", err.message);
	} else if (failure.log.errors.count) {
		print_line(stderr, "%s", "");
		print_failure(stderr, arena, &failure);
		json_t *found = json_object();

		failure_add_json(found, arena, &failure);
		json_object_set_new(object, "diagnosis", found);
	}
	print_line(
		stderr,
		"\nTo look for the fix, run this; add --upstream and --at to search commits too:\n"
		"  feedpatch diagnose %s --prefix %s\n",
		text_for_shell(arena, report->log), text_for_shell(arena, prefix->folder));
}

static json_t *report_json(const struct build_report *report, const struct build_request *request)
{
	json_t *patches = application_json(&report->preparation, request->plan->recipe->platform,
					   request->strict);
	json_t *object = json_pack("{sososo}", "patches", patches, "work", json_text(report->work),
				   "log", json_text(report->log));

	rewrite_add_json(object, &report->rewrite);
	return object;
}

static int run(struct call *call, struct error *err)
{
	struct build_request request;
	struct build_report report = { 0 };
	struct prefix prefix;
	struct plan plan;

	if (read_request(&request, &plan, &prefix, call, err) ||
	    build_run(&report, &call->context, &request, err) ||
	    (request.dry_run && print_edits(call, &report.rewrite.edits, err)))
		return -1;
	const struct rewrite_report *result = &report.rewrite;
	json_t *object = report_json(&report, &request);

	if (result->end.status)
		explain_failure(object, call->context.arena, &report, &prefix);
	if (result->ran) {
		print_command_end(result, "the build script");
		print_note("%sthe log is %s%s%s", result->end.status ? "" : "the build passed; ",
			   report.log, report.work ? ", and the tree is " : "",
			   report.work ? report.work : "");
	} else {
		print_note("%sthe build script was not run", request.dry_run ? "dry run: " : "");
	}
	if (call->json)
		print_json(json_incref(object));
	json_decref(object);
	if (request.dry_run && rule_outcomes_hold(&result->rules))
		return STATUS_DONE;
	return result->ran ? result->end.status : STATUS_NO;
}

const struct command command_build = {
	.name = "build",
	.summary = "prepare, rewrite headers, run the build script, restore",
	.usage = "[RECIPE] [--prefix DIR] [--into DIR]",
	.description =
		"Prepares the source, applies the rules in feedpatch.yaml to the prefix, and runs\n"
		"build.sh or build.script with conda's variables. The headers are restored\n"
		"however it ends, and the exit status is the script's. It installs and packages\n"
		"nothing. The prefix defaults to $PREFIX, then $CONDA_PREFIX, and the tree to a\n"
		"temporary one.\n",
	.examples = "feedpatch build --prefix ~/envs/host --into work\n"
		    "feedpatch build -m .ci_support/linux_64_.yaml --log build.log\n"
		    "feedpatch build recipe --rules cutlass-missing-return\n",
	.options = (const struct option *const[]){ &option_prefix, &build_prefix_option,
						   &option_into, &log_option, &option_rules,
						   &no_rules_option, &option_platform,
						   &option_variant, &option_source, &option_fuzz,
						   &option_strict, &option_dry_run, NULL },
	.max_operands = 1,
	.run = run,
};

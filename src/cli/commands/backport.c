#include <string.h>

#include "base/fs.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/judgements.h"
#include "cli/needs.h"
#include "cli/options.h"
#include "git/text.h"
#include "ops/backport/backport.h"

#define SOURCE_INDEX_LIMIT 999

static const struct option option_path = {
	.name = "path",
	.value = "GLOB",
	.help = "take only these files or folders of each commit",
	.repeats = true,
};

static const struct option option_only = {
	.name = "only",
	.value = "SELECTOR",
	.help = "list the patch only where this holds, such as 'win' or 'linux and aarch64'",
};

static const struct option option_source_index = {
	.name = "source-index",
	.value = "N",
	.help = "patch this source, counting from 0 (default: upstream's, or else the first)",
};

static const struct option option_rule = {
	.name = "rule",
	.help = "write a header rule in feedpatch.yaml instead, for an installed dependency",
};

static const struct option prefix_option = {
	.name = "prefix",
	.value = "DIR",
	.help = "with --rule, the environment that the dependency is installed in",
};

/* The first operand is the recipe if something of that name is on disk. */
static int read_operands(struct backport_request *request, const struct call *call,
			 struct error *err)
{
	const char *first = call->operands.items[0];
	struct fs_info info = { 0 };

	if (!strstr(first, "://") && fs_stat(&info, first, FS_FOLLOW, err))
		return -1;
	size_t skipped = info.kind != FILE_ABSENT;

	if (skipped == call->operands.count)
		return call_usage_error(call, err, "a commit or a URL must follow the recipe %s",
					first);
	request->recipe = skipped ? first : ".";
	request->fixes =
		(struct strings){ call->operands.items + skipped, call->operands.count - skipped };
	return 0;
}

static int read_request(struct backport_request *out, const struct call *call, struct error *err)
{
	struct judge_options judging;

	*out = (struct backport_request){
		.paths = call_values(call, &option_path),
		.upstream = call_value(call, &option_upstream),
		.at = call_value(call, &option_at),
		.source = call_value(call, &option_source),
		.source_index = SOURCE_GUESS,
		.only = call_value(call, &option_only),
		.prefix = call_value(call, &prefix_option),
		.with_needs = call_has(call, &option_with_needs),
		.dry_run = call_has(call, &option_dry_run),
	};
	if (call_has(call, &option_rule) != (out->prefix != NULL))
		return call_usage_error(call, err, "--rule and --prefix DIR go together");
	if (out->prefix && (out->source || call_has(call, &option_source_index)))
		return call_usage_error(call, err,
					"a rule edits the prefix, so --rule takes no source");
	if (read_operands(out, call, err) || call_judge_options(&judging, call, err) ||
	    call_number(&out->source_index, call, &option_source_index, 0, SOURCE_INDEX_LIMIT, err))
		return -1;
	out->fuzz = judging.fuzz;
	return 0;
}

static const char *action_of(const struct backport *backport)
{
	if (backport->result == BACKPORT_FITS)
		return backport->name ? "added" : "withheld";
	return backport->result == BACKPORT_PRESENT ? "skipped" : "failed";
}

static void print_report_json(const struct backport_report *report, bool dry_run)
{
	json_t *patches = json_array();

	ARRAY_EACH(const struct backport, backport, &report->backports) {
		json_t *item = judgement_json(&backport->judgement, report->source_index,
					      &backport->platforms, action_of(backport));

		json_object_update_new(
			item, json_pack("{so so so so so}", "commit", json_text(backport->id),
					"subject", json_text(backport->subject), "needs",
					needs_json(&backport->needs), "needed_by",
					json_text(backport->needed_by), "builder_problem",
					json_text(backport->warning)));
		if (backport->result == BACKPORT_CONFLICT)
			json_object_set_new(item, "needs_search",
					    json_text(needs_outcome_name(
						    backport->has_history ? backport->needs.outcome
									  : NEEDS_UNKNOWN)));
		json_array_append_new(patches, item);
	}
	print_json(json_pack("{so so sb}", "recipe", json_text(report->feedstock->file), "patches",
			     patches, "dry_run", dry_run));
}

static void print_conflict(FILE *stream, struct arena *arena, const struct backport *backport)
{
	const struct judgement *judgement = &backport->judgement;
	struct strings files = { 0 };
	bool lacks_files = false;

	print_failed_hunks(stream, judgement);
	ARRAY_EACH(const struct hunk_report, hunk, &judgement->hunks) {
		lacks_files |= hunk->state == HUNK_GONE;
		if (hunk->state == HUNK_GONE || hunk->state == HUNK_CONFLICT)
			strings_add_once(arena, &files, hunk->file);
	}
	if (files.count > 1)
		print_line(stream, "  it fails in %s", strings_join(arena, &files, ", "));
	if (lacks_files)
		print_line(stream, "  files that are not packaged can be left out with --path");
	if (backport->has_history)
		print_needs(stream, &backport->needs);
	else
		print_line(stream, "  with --upstream REPOSITORY, the earlier commits that it "
				   "needs are looked for");
}

static void print_backport(const struct call *call, const struct backport *backport, bool dry_run)
{
	const struct judgement *judgement = &backport->judgement;
	FILE *stream = call->out;

	print_text(stream, verdict_style(judgement->verdict), "%s",
		   verdict_name(judgement->verdict));
	print_line(stream, "  %.*s%s%s", SHORT_ID(backport->id ? backport->id : ""),
		   backport->id ? " " : "", backport->subject);
	if (backport->needed_by)
		print_line(stream, "  needed by %.*s", SHORT_ID(backport->needed_by));
	if (judgement->verdict != VERDICT_APPLIES)
		print_line(stream, "  %s", judgement->evidence);
	if (backport->name)
		print_line(stream, "  %s %s", dry_run ? "would add" : "added", backport->name);
	if (backport->name && backport->warning)
		print_warning("%s: %s", backport->name, backport->warning);
	if (backport->result == BACKPORT_CONFLICT)
		print_conflict(stream, call->context.arena, backport);
}

static int run(struct call *call, struct error *err)
{
	struct backport_request request;
	struct backport_report report;
	struct slice diff;

	if (read_request(&request, call, err) ||
	    backport_run(&report, &call->context, &request, err) ||
	    (request.dry_run && diff_edits(&diff, call->context.arena, &report.edits, NULL, err)))
		return -1;
	ARRAY_EACH(const struct backport, backport, &report.backports)
		print_backport(call, backport, request.dry_run);
	if (!report.edits.count)
		print_line(call->out, "Nothing was changed.");
	else if (request.dry_run)
		print_diff(call->out, diff);
	else
		print_line(call->out,
			   "Edited %s. If this version is published, raise its build number.",
			   path_join(call->context.arena, report.feedstock->folder,
				     ARRAY_LAST(&report.edits)->path));
	if (call->json)
		print_report_json(&report, request.dry_run);
	return report.has_conflict ? STATUS_NO : STATUS_DONE;
}

const struct command command_backport = {
	.name = "backport",
	.summary = "make an upstream fix the recipe's next patch",
	.usage = "[RECIPE] COMMIT|URL... [options]",
	.description =
		"Takes commits, ranges A..B, and URLs of commits or pull requests on GitHub or "
		"GitLab.\n"
		"Each commit is rebased onto the packaged source and its series, and becomes a "
		"patch\n"
		"that keeps its author, date, message and id. One that is there already is left "
		"out.\n"
		"After a conflict nothing has changed, and the earlier commits that it needs are "
		"named.\n"
		"\n"
		"A token is sent only to its own host: GH_TOKEN or GITHUB_TOKEN to github.com,\n"
		"GH_ENTERPRISE_TOKEN to GH_HOST, and GITLAB_TOKEN to GITLAB_HOST or gitlab.com.\n",
	.examples = "feedpatch backport https://github.com/ROCm/aiter/pull/4056\n"
		    "feedpatch backport 8236f3067 --path include/cute/arch/cluster_sm90.hpp --only "
		    "win\n"
		    "feedpatch backport b1d6e2c9b --upstream ../cutlass --path "
		    "'include/**/*stream_k.hpp' \\\n"
		    "    --rule --prefix \"$CONDA_PREFIX\"\n",
	.options = (const struct option *const[]){ &option_path, &option_only, &option_upstream,
						   &option_at, &option_with_needs, &option_rule,
						   &prefix_option, &option_source,
						   &option_source_index, &option_fuzz,
						   &option_dry_run, NULL },
	.min_operands = 1,
	.max_operands = ANY_NUMBER,
	.run = run,
};

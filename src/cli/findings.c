#include "cli/findings.h"

#include <string.h>

#include "base/text.h"
#include "cli/judgements.h"
#include "cli/rewrites.h"
#include "cli/tally.h"
#include "git/repository.h"

static struct strings platforms_with(struct arena *arena, const struct survey_row *row,
				     enum verdict verdict)
{
	struct strings platforms = { 0 };

	ARRAY_EACH(const struct survey_use, use, &row->uses)
		if (use->recipe && use->judgement->verdict == verdict)
			strings_add_once(arena, &platforms, use->recipe->platform);
	strings_sort(&platforms);
	return platforms;
}

/* Where the reported verdict holds, and then any other verdicts; NULL if it holds everywhere. */
static const char *describe_platforms(struct arena *arena, const struct check_report *report,
				      const struct survey_row *row)
{
	enum verdict reported = row->judgement->verdict;
	struct strings own = platforms_with(arena, row, reported), parts = { 0 };

	ARRAY_PUSH(arena, &parts, strings_join(arena, &own, " "));
	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
		struct strings platforms = platforms_with(arena, row, verdict);

		if (verdict != reported && platforms.count)
			ARRAY_PUSH(arena, &parts,
				   arena_printf(arena, "%s on %s", verdict_name(verdict),
						strings_join(arena, &platforms, " ")));
	}
	return parts.count == 1 && own.count == report->platforms.count
		       ? NULL
		       : strings_join(arena, &parts, "; ");
}

/* The source and the platforms have a column only if they tell rows apart. */
static struct table verdict_table(struct arena *arena, const struct check_report *report)
{
	bool has_sources = false, has_platforms = false;

	ARRAY_EACH(const struct survey_row, row, &report->survey) {
		has_sources = has_sources || row->source;
		has_platforms = has_platforms || describe_platforms(arena, report, row);
	}
	struct table table = { arena, 3U + has_sources + has_platforms };

	table_add(&table, STYLE_BOLD, "verdict");
	table_add(&table, STYLE_BOLD, "patch");
	if (has_sources)
		table_add(&table, STYLE_BOLD, "source");
	if (has_platforms)
		table_add(&table, STYLE_BOLD, "platforms");
	table_add(&table, STYLE_BOLD, "evidence");
	ARRAY_EACH(const struct survey_row, row, &report->survey) {
		const struct judgement *judgement = row->judgement;
		const char *platforms = describe_platforms(arena, report, row);

		table_add(&table, verdict_style(judgement->verdict),
			  verdict_name(judgement->verdict));
		table_add(&table, STYLE_PLAIN, judgement->entry->name);
		if (has_sources)
			table_add(&table, STYLE_PLAIN, arena_printf(arena, "%zu", row->source));
		if (has_platforms)
			table_add(&table, STYLE_PLAIN, platforms ? platforms : "all");
		table_add(&table, STYLE_DIM, judgement->evidence);
	}
	return table;
}

static const char *title(struct arena *arena, const struct check_report *report)
{
	if (!report->version)
		return report->file;
	return arena_printf(arena, "%s %s%s%s on %s", report->name ? report->name : report->file,
			    report->present ? report->present : "", report->present ? " to " : "",
			    report->version, strings_join(arena, &report->platforms, ", "));
}

static struct verdict_counts count_verdicts(const struct check_report *report)
{
	struct verdict_counts counts = { 0 };

	ARRAY_EACH(const struct survey_row, row, &report->survey)
		counts.of[row->judgement->verdict]++;
	return counts;
}

static void add_option(struct buffer *line, const char *option, const char *value)
{
	if (value)
		buffer_printf(line, " %s %s", option, text_for_shell(line->arena, value));
}

static void add_location(struct buffer *line, const char *option, const char *location)
{
	if (location)
		add_option(line, option, location_for_display(line->arena, location));
}

/* A command to paste, which judges this very recipe on the same evidence. */
static const char *command(struct arena *arena, const struct check_request *request,
			   const char *name, const char *version)
{
	const struct survey_options *survey = &request->survey;
	struct buffer line = { arena };

	buffer_printf(&line, "feedpatch %s", name);
	if (strcmp(request->recipe, ".") != 0)
		buffer_printf(&line, " %s%s", *request->recipe == '-' ? "./" : "",
			      text_for_shell(arena, request->recipe));
	add_option(&line, "--to", version);
	ARRAY_EACH(const char *, file, &request->choice.files)
		add_option(&line, "-m", *file);
	add_location(&line, "--base", survey->base);
	add_location(&line, "--upstream", survey->upstream);
	add_option(&line, "--at", survey->at);
	if (survey->fuzz != DEFAULT_FUZZ)
		buffer_printf(&line, " --fuzz %zu", survey->fuzz);
	return buffer_string(&line);
}

struct advice {
	const char *words;
	const char *command; /* or NULL */
};

static bool has_warning(const struct check_report *report, const char *kind)
{
	ARRAY_EACH(const struct check_warning, warning, &report->warnings)
		if (strcmp(warning->kind, kind) == 0)
			return true;
	return false;
}

static struct advice advise(struct arena *arena, const struct check_request *request,
			    const struct check_report *report)
{
	struct verdict_counts counts = count_verdicts(report);
	const size_t *of = counts.of;
	bool by_hand = of[VERDICT_REWORKED] || of[VERDICT_GONE] || of[VERDICT_CONFLICT];
	bool to_refresh = of[VERDICT_FUZZY] || of[VERDICT_PARTIAL] || of[VERDICT_REBASES] ||
			  has_warning(report, "builder");
	const struct plan_overrides *overrides = &request->survey.overrides;

	if (!report->present && !by_hand && !to_refresh && !of[VERDICT_MERGED]) {
		if (!report->passes)
			return (struct advice){ "Update or drop the rules named above." };
		return (struct advice){ report->warnings.count ? "See the warnings."
							       : "Nothing to do." };
	}
	/* `prune` and `bump` would be judging something else. */
	if (overrides->series || (overrides->source && !report->present))
		return (struct advice){
			"Drop what is merged, and refresh or mend the others that do not apply."
		};
	const char *bump = command(arena, request, "bump", report->version);

	if (by_hand)
		return (struct advice){ "Some need a person. To do the rest and be shown how, run:",
					bump };
	if (report->present)
		return (struct advice){ "To make the bump, run:", bump };
	if (to_refresh)
		return (struct advice){ "To bring the patches up to date, run:", bump };
	return (struct advice){ "To drop what is merged, run:",
				command(arena, request, "prune", NULL) };
}

static const char *summary(struct arena *arena, const struct check_report *report)
{
	struct verdict_counts counts = count_verdicts(report);

	return describe_patches(arena, &counts);
}

void print_check_warnings(const struct check_report *report)
{
	ARRAY_EACH(const struct check_warning, warning, &report->warnings)
		print_warning("%s", warning->message);
}

void print_findings(FILE *stream, struct arena *arena, const struct check_request *request,
		    const struct check_report *report)
{
	struct table table = verdict_table(arena, report);
	struct advice advice = advise(arena, request, report);

	print_line(stream, "%s", title(arena, report));
	if (report->survey.count)
		print_table(stream, &table);
	ARRAY_EACH(const struct survey_row, row, &report->survey)
		if (row->judgement->verdict == VERDICT_CONFLICT) {
			print_line(stream, "%s", "");
			print_failed_hunks(stream, row->judgement);
		}
	if (report->rules.count) {
		print_line(stream, "%s", "");
		print_rule_outcomes(stream, arena, &report->rules);
	}
	print_check_warnings(report);
	print_text(stream, report->passes ? STYLE_GOOD : STYLE_BAD, "\n%s.",
		   summary(arena, report));
	print_line(stream, " %s%s%s", advice.words, advice.command ? " " : "",
		   advice.command ? advice.command : "");
}

static void print_rules_markdown(FILE *stream, struct arena *arena,
				 const struct rule_outcomes *rules)
{
	struct table table = { arena, 3 };

	table_add(&table, STYLE_BOLD, "result");
	table_add(&table, STYLE_BOLD, "rule");
	table_add(&table, STYLE_BOLD, "evidence");
	ARRAY_EACH(const struct rule_outcome, outcome, rules) {
		table_add(&table, STYLE_PLAIN, rule_result_name(outcome->result));
		table_add(&table, STYLE_PLAIN, outcome->rule->name);
		table_add(&table, STYLE_PLAIN,
			  outcome->reason ? outcome->reason
					  : strings_join(arena, &outcome->files, ", "));
	}
	print_markdown_table(stream, &table);
}

/* Indented, since a fence could be closed by the command's own text. */
static void print_markdown_command(FILE *stream, struct arena *arena, const char *text)
{
	print_line(stream, "%s", "");
	for (struct slice line, rest = slice_of(text_for_terminal(arena, slice_of(text)));
	     slice_next_line(&line, &rest);)
		print_line(stream, "    %.*s", SLICE_ARGS(slice_chomp(line)));
}

void print_findings_markdown(FILE *stream, struct arena *arena, const struct check_request *request,
			     const struct check_report *report)
{
	struct table table = verdict_table(arena, report);
	struct advice advice = advise(arena, request, report);

	print_line(stream, "### Patches of %s\n", text_for_markdown(arena, title(arena, report)));
	if (report->survey.count) {
		print_markdown_table(stream, &table);
		print_line(stream, "%s", "");
	}
	if (report->rules.count) {
		print_rules_markdown(stream, arena, &report->rules);
		print_line(stream, "%s", "");
	}
	ARRAY_EACH(const struct check_warning, warning, &report->warnings)
		print_line(stream, "- **Warning:** %s%s",
			   text_for_markdown(arena, warning->message),
			   warning == ARRAY_LAST(&report->warnings) ? "\n" : "");
	print_line(stream, "%s. %s", summary(arena, report), advice.words);
	if (advice.command)
		print_markdown_command(stream, arena, advice.command);
}

static json_t *row_json(struct arena *arena, const struct survey_row *row)
{
	json_t *object = judgement_json(row->judgement, row->source, &row->platforms, NULL);
	json_t *verdicts = json_object();

	for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
		struct strings platforms = platforms_with(arena, row, verdict);

		if (platforms.count)
			json_object_set_new(verdicts, verdict_name(verdict),
					    json_texts(&platforms));
	}
	json_object_set_new(object, "verdicts", verdicts);
	return object;
}

static json_t *line_json(const struct check_request *request, enum status status)
{
	return json_pack("{sososi}", "recipe", json_text(request->recipe), "to",
			 json_text(request->version), "status", status);
}

json_t *findings_json(struct arena *arena, const struct check_request *request,
		      const struct check_report *report)
{
	json_t *object = line_json(request, report->passes ? STATUS_DONE : STATUS_NO);
	json_t *patches = json_array(), *warnings = json_array();

	ARRAY_EACH(const struct survey_row, row, &report->survey)
		json_array_append_new(patches, row_json(arena, row));
	ARRAY_EACH(const struct check_warning, warning, &report->warnings)
		json_array_append_new(warnings, json_pack("{sssoso}", "kind", warning->kind,
							  "subject", json_text(warning->subject),
							  "message", json_text(warning->message)));
	json_object_set_new(object, "file", json_text(report->file));
	json_object_set_new(object, "name", json_text(report->name));
	json_object_set_new(object, "version", json_text(report->version));
	json_object_set_new(object, "platforms", json_texts(&report->platforms));
	json_object_set_new(object, "patches", patches);
	json_object_set_new(object, "rules", rule_outcomes_json(&report->rules));
	json_object_set_new(object, "warnings", warnings);
	return object;
}

json_t *check_failure_json(const struct check_request *request, const struct error *err)
{
	json_t *object = line_json(request, err->status);

	json_object_set_new(
		object, "error",
		json_pack("{siso}", "status", err->status, "message", json_text(err->message)));
	return object;
}

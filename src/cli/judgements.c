#include "cli/judgements.h"

#include "base/text.h"
#include "cli/options.h"
#include "patch/document.h"

enum {
	FUZZ_LIMIT = 10,
	HUNKS_SHOWN = 3,
	LINES_SHOWN = 24,
	COLUMN_WIDTH = 56,
	TAB_WIDTH = 4
};

int call_judge_options(struct judge_options *out, const struct call *call, struct error *err)
{
	*out = (struct judge_options){ DEFAULT_FUZZ };
	return call_number(&out->fuzz, call, &option_fuzz, 0, FUZZ_LIMIT, err);
}

enum style verdict_style(enum verdict verdict)
{
	if (verdict == VERDICT_APPLIES)
		return STYLE_GOOD;
	if (verdict == VERDICT_MERGED)
		return STYLE_NOTE;
	return verdict_is_carried(verdict) ? STYLE_WARNING : STYLE_BAD;
}

json_t *judgement_json(const struct judgement *judgement, size_t source,
		       const struct strings *platforms, const char *action)
{
	json_t *hunks = json_array();

	ARRAY_EACH(const struct hunk_report, hunk, &judgement->hunks)
		json_array_append_new(hunks, json_pack("{sosIss}", "file", json_text(hunk->file),
						       "line", (json_int_t)hunk->line, "state",
						       hunk_state_name(hunk->state)));
	return json_pack("{sosIsosssososososs*}", "patch", json_text(judgement->entry->name),
			 "source", (json_int_t)source, "platforms", json_texts(platforms),
			 "verdict", verdict_name(judgement->verdict), "evidence",
			 json_text(judgement->evidence), "hunks", hunks, "waits_for",
			 json_text(judgement->waits_for), "builder_problem",
			 json_text(judgement->builder_problem), "action", action);
}

/* What becomes of the patch. None is applied unless `all_accepted`. */
static const char *action_of(const struct judgement *judgement, bool all_accepted, bool strict)
{
	if (!verdict_is_accepted(judgement->verdict, strict))
		return "failed";
	if (!all_accepted)
		return "none";
	return judgement->verdict == VERDICT_MERGED ? "skipped" : "applied";
}

json_t *application_json(const struct preparation *application, const char *platform, bool strict)
{
	const struct strings platforms = { &platform, platform ? 1 : 0 };
	json_t *patches = json_array();

	for (size_t source = 0; source < application->count; source++)
		ARRAY_EACH(const struct judgement, judgement, &application->items[source])
			json_array_append_new(
				patches, judgement_json(judgement, source, &platforms,
							action_of(judgement, application->accepted,
								  strict)));
	return patches;
}

/* A line of source, cut to fit half of the screen. */
static const char *column_text(struct arena *arena, struct slice line)
{
	struct buffer text = { arena };
	size_t width = 0;

	for (line = slice_trim_end(line); line.len && width < COLUMN_WIDTH;) {
		size_t length = MAX(text_character_length(line), 1);
		bool is_tab = *line.ptr == '\t';

		if (is_tab)
			buffer_printf(&text, "%*s", TAB_WIDTH, "");
		else
			buffer_add(&text, slice_take(line, length));
		width += is_tab ? TAB_WIDTH : 1;
		line = slice_skip(line, length);
	}
	buffer_add_string(&text, line.len ? "..." : "");
	return text_for_terminal(arena, buffer_slice(&text));
}

/* A line of the hunk, and the line of the source that stands in its place. */
struct pair {
	const char *own, *found; /* `found` and `number` are empty if there is none */
	const char *number;
	bool is_added, differs;
};

struct pairs {
	ARRAY(struct pair);
};

static struct pairs pair_lines(struct arena *arena, const struct hunk_report *report)
{
	struct slice rest = report->nearest, found;
	struct pairs pairs = { 0 };
	size_t number = report->line;

	for (size_t i = 0; i < MIN(report->hunk->lines.count, LINES_SHOWN); i++) {
		const struct hunk_line *line = &report->hunk->lines.items[i];
		bool is_added = line->role == LINE_ADDED;
		bool has_line = !is_added && slice_next_line(&found, &rest);

		ARRAY_PUSH(arena, &pairs,
			   (struct pair){ arena_printf(arena, "    %c%s", line->role,
						       column_text(arena, line->text)),
					  has_line ? column_text(arena, found) : "",
					  has_line ? arena_printf(arena, "%4zu", number++) : "",
					  is_added,
					  !is_added && !(has_line &&
							 lines_are_alike(found, line->text)) });
	}
	return pairs;
}

static struct table side_by_side(struct arena *arena, const struct pairs *pairs)
{
	struct table table = { arena, 4 };

	table_add(&table, STYLE_BOLD, "    the hunk");
	table_add(&table, STYLE_PLAIN, "");
	table_add(&table, STYLE_BOLD, "line");
	table_add(&table, STYLE_BOLD, "the nearest text in the source");
	ARRAY_EACH(const struct pair, pair, pairs) {
		table_add(&table, pair->is_added ? STYLE_GOOD : STYLE_PLAIN, pair->own);
		table_add(&table, STYLE_BAD, pair->differs ? "!" : "");
		table_add(&table, STYLE_DIM, pair->number);
		table_add(&table, pair->differs ? STYLE_BAD : STYLE_PLAIN, pair->found);
	}
	return table;
}

/* For a narrow terminal. */
static struct table interleaved(struct arena *arena, const struct pairs *pairs)
{
	struct table table = { arena, 2 };

	table_add(&table, STYLE_BOLD, "line");
	table_add(&table, STYLE_BOLD, "    the hunk, and at ! what the source has instead");
	ARRAY_EACH(const struct pair, pair, pairs) {
		table_add(&table, STYLE_DIM, pair->differs ? "" : pair->number);
		table_add(&table, pair->is_added ? STYLE_GOOD : STYLE_PLAIN, pair->own);
		if (!pair->differs)
			continue;
		table_add(&table, STYLE_DIM, pair->number);
		table_add(&table, STYLE_BAD, arena_printf(arena, "    !%s", pair->found));
	}
	return table;
}

static void print_beside(FILE *stream, const struct hunk_report *report)
{
	struct arena scratch = { 0 };
	struct pairs pairs = pair_lines(&scratch, report);
	struct table table = side_by_side(&scratch, &pairs);

	if (!table_fits(stream, &table))
		table = interleaved(&scratch, &pairs);
	print_table(stream, &table);
	arena_free(&scratch);
}

void print_failed_hunks(FILE *stream, const struct judgement *judgement)
{
	size_t failed = 0;

	ARRAY_EACH(const struct hunk_report, report, &judgement->hunks) {
		if ((report->state != HUNK_CONFLICT && report->state != HUNK_GONE) ||
		    ++failed > HUNKS_SHOWN)
			continue;
		const char *why = report->note ? report->note : "it does not match";
		if (!report->hunk) {
			print_line(stream, "  %s: %s", report->file, why);
			continue;
		}
		print_line(stream, "  %s:%zu, for %s: %s", judgement->entry->name,
			   report->hunk->patch_line, report->file, why);
		if (report->nearest.len)
			print_beside(stream, report);
	}
	if (failed > HUNKS_SHOWN)
		print_line(stream, "  and %zu more; --json lists them all", failed - HUNKS_SHOWN);
}

static const char *next_step(enum verdict verdict)
{
	switch (verdict) {
	case VERDICT_MERGED:
		return "'feedpatch prune' drops it from a recipe";
	case VERDICT_FUZZY:
	case VERDICT_PARTIAL:
	case VERDICT_REBASES:
		return "'feedpatch bump' rewrites it in a recipe";
	case VERDICT_GONE:
		return "check the source and the strip level, or drop the patch";
	default:
		return "mend it by hand, or with 'feedpatch edit'";
	}
}

static void warn_of(const struct judgement *judgement)
{
	const struct patch *patch = judgement->entry->patch;
	const char *name = judgement->entry->name;

	if (patch->is_irregular)
		print_warning("%s has wrong counts, an unclear name or no last newline; "
			      "check that it is whole",
			      name);
	if (patch->binary_note.len)
		print_warning("%s says \"%.*s\" but lacks the data; that file stays as it is", name,
			      SLICE_ARGS(patch->binary_note));
	if (judgement->verdict != VERDICT_APPLIES)
		print_warning("%s is %s: %s; %s", name, verdict_name(judgement->verdict),
			      judgement->evidence, next_step(judgement->verdict));
	else if (!judgement->hunks.count)
		print_warning("%s is empty; check that it was saved whole", name);
}

static void print_action(const struct call *call, const struct judgement *judgement,
			 bool all_accepted)
{
	const char *name = judgement->entry->name;
	bool strict = call_has(call, &option_strict);

	if (!verdict_is_accepted(judgement->verdict, strict)) {
		print_problem("%s: %s: %s; %s", name, verdict_name(judgement->verdict),
			      judgement->evidence, next_step(judgement->verdict));
		print_failed_hunks(stderr, judgement);
		return;
	}
	/* A dry run's output is the diff alone. */
	if (all_accepted && !call_has(call, &option_dry_run)) {
		print_text(call->out, verdict_style(judgement->verdict), "%s",
			   action_of(judgement, true, strict));
		print_line(call->out, "  %s", name);
	}
	warn_of(judgement);
}

void print_application(const struct call *call, const struct preparation *application)
{
	ARRAY_EACH(const struct judgements, judgements, application)
		ARRAY_EACH(const struct judgement, judgement, judgements)
			print_action(call, judgement, application->accepted);
}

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

const char *judgement_action(const struct judgement *judgement, bool strict)
{
	if (!verdict_is_accepted(judgement->verdict, strict))
		return "failed";
	return judgement->verdict == VERDICT_MERGED ? "skipped" : "applied";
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

static void print_beside(FILE *stream, const struct hunk_report *report)
{
	struct arena scratch = { 0 };
	struct table table = { &scratch, 4 };
	struct slice rest = report->nearest, found;
	size_t number = report->line, shown = 0;

	table_add(&table, STYLE_BOLD, "    the hunk");
	table_add(&table, STYLE_PLAIN, "");
	table_add(&table, STYLE_BOLD, "line");
	table_add(&table, STYLE_BOLD, "the nearest text in the source");
	ARRAY_EACH(const struct hunk_line, line, &report->hunk->lines) {
		bool is_added = line->role == LINE_ADDED;
		bool has_line = !is_added && slice_next_line(&found, &rest);
		bool differs = !is_added && !(has_line && lines_are_alike(found, line->text));

		if (++shown > LINES_SHOWN)
			break;
		table_add(&table, is_added ? STYLE_GOOD : STYLE_PLAIN,
			  arena_printf(&scratch, "    %c%s", line->role,
				       column_text(&scratch, line->text)));
		table_add(&table, STYLE_BAD, differs ? "!" : "");
		table_add(&table, STYLE_DIM,
			  has_line ? arena_printf(&scratch, "%4zu", number++) : "");
		table_add(&table, differs ? STYLE_BAD : STYLE_PLAIN,
			  has_line ? column_text(&scratch, found) : "");
	}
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

void print_application(const struct call *call, const struct judgements *judgements, bool strict)
{
	bool accepted = judgements_are_accepted(judgements, strict);

	ARRAY_EACH(const struct judgement, judgement, judgements) {
		const char *name = judgement->entry->name,
			   *verdict = verdict_name(judgement->verdict);

		if (!verdict_is_accepted(judgement->verdict, strict)) {
			print_problem("%s: %s: %s; %s", name, verdict, judgement->evidence,
				      next_step(judgement->verdict));
			print_failed_hunks(stderr, judgement);
			continue;
		}
		if (accepted) {
			print_text(call->out, verdict_style(judgement->verdict), "%s",
				   judgement_action(judgement, strict));
			print_line(call->out, "  %s", name);
		}
		if (judgement->entry->patch->is_irregular)
			print_warning("%s has wrong counts, an unclear name or no last newline; "
				      "check that it is whole",
				      name);
		if (judgement->entry->patch->binary_note.len)
			print_warning(
				"%s says \"%.*s\" but lacks the data; that file stays as it is",
				name, SLICE_ARGS(judgement->entry->patch->binary_note));
		if (judgement->verdict != VERDICT_APPLIES)
			print_warning("%s is %s: %s; %s", name, verdict, judgement->evidence,
				      next_step(judgement->verdict));
		else if (!judgement->hunks.count)
			print_warning("%s is empty; check that it was saved whole", name);
	}
}

#include "ops/verdict.h"

#include "base/map.h"
#include "ops/judge/builder.h"
#include "ops/judge/drafts.h"
#include "ops/judge/ladder.h"
#include "ops/judge/presence.h"
#include "ops/judge/squash.h"

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { "applies", "fuzzy",    "merged", "partial",
					     "rebases", "reworked", "gone",   "conflict" };

	return names[verdict];
}

const char *hunk_state_name(enum hunk_state state)
{
	static const char *const names[] = { "applies", "fuzzy", "merged",
					     "rebases", "gone",	 "conflict" };

	return names[state];
}

bool verdict_is_carried(enum verdict verdict)
{
	return verdict <= VERDICT_REBASES && verdict != VERDICT_MERGED;
}

bool verdict_is_accepted(enum verdict verdict, bool strict)
{
	return strict ? verdict == VERDICT_APPLIES : verdict <= VERDICT_PARTIAL;
}

bool judgements_are_accepted(const struct judgements *judgements, bool strict)
{
	ARRAY_EACH(const struct judgement, judgement, judgements)
		if (!verdict_is_accepted(judgement->verdict, strict))
			return false;
	return true;
}

static enum hunk_state state_of(const struct part *part, enum fit fit, enum verdict verdict)
{
	if (verdict == VERDICT_MERGED || part->three_way == THREE_WAY_NOTHING)
		return HUNK_MERGED;
	if (part->is_missing)
		return HUNK_GONE;
	if (part->three_way == THREE_WAY_REBASES)
		return HUNK_REBASES;
	if (fit == FIT_NONE || fit == FIT_MERGED)
		return fit == FIT_NONE ? HUNK_CONFLICT : HUNK_MERGED;
	if (part->moved_from)
		return HUNK_REBASES;
	return fit == FIT_EXACT ? HUNK_APPLIES : HUNK_FUZZY;
}

static void report_hunks(struct judgement *judgement, struct arena *arena,
			 const struct attempt *attempt, enum verdict verdict)
{
	ARRAY_EACH(const struct part, part, &attempt->parts)
		ARRAY_EACH(const struct placement, placement, &part->placements)
			ARRAY_PUSH(arena, &judgement->hunks,
				   (struct hunk_report){ part->path, placement->line,
							 state_of(part, placement->fit, verdict),
							 placement->note, placement->hunk,
							 placement->nearest });
}

/* The verdict on a file of several commits, given that on the earlier ones and on the next. */
static struct finding combine(struct arena *arena, struct finding earlier, struct finding next)
{
	struct finding worse = next.verdict > earlier.verdict ? next : earlier;
	enum verdict better = MIN(next.verdict, earlier.verdict);

	if (worse.verdict == VERDICT_MERGED && better != VERDICT_MERGED)
		return (struct finding){
			VERDICT_PARTIAL,
			arena_printf(arena, "only some of its commits are in the source; %s",
				     worse.evidence)
		};
	/* `reworked` may be dropped and `gone` says that nothing is left, so each must hold of all.
	 */
	if ((worse.verdict == VERDICT_REWORKED && verdict_is_carried(better)) ||
	    (worse.verdict == VERDICT_GONE && better != VERDICT_GONE))
		worse.verdict = VERDICT_CONFLICT;
	if (worse.verdict == VERDICT_APPLIES)
		worse.evidence = "every hunk of every commit matches exactly";
	return worse;
}

static enum purpose purpose_of(const struct unit *first, const struct unit *end)
{
	enum purpose purpose = PURPOSE_RELEASE_NOTES;

	for (; first < end; first++)
		purpose = MIN(purpose, first->attempt.purpose);
	return purpose;
}

/* A commit of notes or tests alone goes with the file's other commits, as it would within one. */
static bool is_mere_aside(const struct unit *unit, enum purpose of_patch)
{
	ARRAY_EACH(const struct part, part, &unit->attempt.parts)
		if (part->purpose == of_patch || !part_may_be_let_go(part))
			return false;
	return true;
}

static struct finding combine_all(struct arena *arena, const struct unit *first,
				  const struct unit *end)
{
	enum purpose purpose = purpose_of(first, end);
	struct finding whole = first->finding, code = whole;
	size_t counted = 0;

	for (const struct unit *unit = first; unit < end; unit++) {
		whole = unit == first ? unit->finding : combine(arena, whole, unit->finding);
		if (!is_mere_aside(unit, purpose))
			code = counted++ ? combine(arena, code, unit->finding) : unit->finding;
	}
	return code.verdict == VERDICT_MERGED || code.verdict == VERDICT_REWORKED ? code : whole;
}

/* Judges one commit on `trial`, and writes it there unless it is merged. */
static int judge_unit(struct judgement *judgement, struct court *court, struct unit *unit,
		      struct overlay *trial, struct error *err)
{
	const struct judge_options *given = court->options;
	struct attempt_options options = { court->context->arena, given->fuzz,
					   judgement->strip,	  true,
					   unit->on_base,	  given->base };
	struct step step = { unit->commit };
	struct finding *out = &unit->finding;

	unit->strip = judgement->strip;
	if (attempt_changes(&unit->attempt, &options, &unit->commit->changes, overlay_tree(trial),
			    err) ||
	    ladder_climb(out, court, unit, overlay_tree(trial), err) ||
	    (out->verdict != VERDICT_MERGED && out->verdict != VERDICT_REWORKED &&
	     overlay_edits(&step.edits, unit->attempt.result, err)))
		return -1;
	overlay_apply(trial, &step.edits);
	ARRAY_PUSH(options.arena, &judgement->steps, step);
	report_hunks(judgement, options.arena, &unit->attempt, out->verdict);
	if (!judgement->builder_problem)
		judgement->builder_problem =
			builder_objection_to_hunks(options.arena, &unit->attempt, given->builder);
	return 0;
}

/* `*next` is the patch's first unit, and is moved past its last. */
static int judge_patch(struct judgement *judgement, struct court *court, size_t *next,
		       struct overlay *tree, struct error *err)
{
	struct arena *arena = court->context->arena;
	const struct series_entry *entry = judgement->entry;
	struct overlay *trial = overlay_new(arena, overlay_tree(tree));
	size_t first = *next;

	if (court_strip(&judgement->strip, court, entry, overlay_tree(tree), err) ||
	    builder_objection_to_file(&judgement->builder_problem, arena, entry, judgement->strip,
				      overlay_tree(tree), court->options->builder, err))
		return -1;
	for (; *next < court->units.count && court->units.items[*next].entry == entry; ++*next)
		if (judge_unit(judgement, court, &court->units.items[*next], trial, err))
			return -1;
	struct finding whole = { VERDICT_APPLIES, "the file is empty" };

	if (*next > first)
		whole = combine_all(arena, &court->units.items[first], &court->units.items[*next]);
	if (*next > first + 1 && whole.verdict > VERDICT_MERGED &&
	    squash_judge(&whole, court, &court->units.items[first], &court->units.items[*next],
			 overlay_tree(tree), err))
		return -1;
	if (whole.verdict == VERDICT_MERGED)
		ARRAY_EACH(struct hunk_report, hunk, &judgement->hunks)
			hunk->state = HUNK_MERGED;
	judgement->verdict = whole.verdict;
	judgement->evidence = whole.evidence;
	if (!verdict_is_carried(whole.verdict)) {
		judgement->steps.count = 0;
		judgement->builder_problem = NULL;
	}
	ARRAY_EACH(const struct step, step, &judgement->steps)
		overlay_apply(tree, &step->edits);
	return 0;
}

/* `left_out` maps each file of a patch that was left out to that patch. */
static void note_waiting(struct judgement *judgement, struct map *left_out,
			 const struct units *units, size_t first, size_t end)
{
	struct strings paths = { 0 };

	for (; first < end; first++)
		ARRAY_EACH(const struct part, part, &units->items[first].attempt.parts) {
			ARRAY_PUSH(left_out->arena, &paths, part->from);
			ARRAY_PUSH(left_out->arena, &paths, part->path);
		}
	for (size_t i = 0; i < paths.count && !judgement->waits_for; i++)
		judgement->waits_for = map_get(left_out, paths.items[i]);
	for (size_t i = 0; i < paths.count && judgement->verdict >= VERDICT_REWORKED; i++)
		if (!map_has(left_out, paths.items[i]))
			map_put(left_out, paths.items[i], (void *)judgement->entry->name);
}

int series_judge(struct judgements *out, const struct context *context, const struct series *series,
		 struct overlay *tree, const struct judge_options *options, struct error *err)
{
	struct court court = { context, options };
	struct map left_out = { context->arena };
	struct drafts drafts = { { context->arena } };
	size_t next = 0;

	*out = (struct judgements){ 0 };
	court_convene(&court, series);
	if (court_try_base(&court, err))
		return -1;
	ARRAY_EACH(const struct series_entry, entry, series) {
		struct judgement judgement = { entry, .tree = overlay_tree(tree) };
		size_t first = next;

		if (judge_patch(&judgement, &court, &next, tree, err))
			return error_wrap(err, "%s", entry->name);
		note_waiting(&judgement, &left_out, &court.units, first, next);
		if (options->omits_steps) {
			bool is_final = judgement.verdict == VERDICT_APPLIES && next == first + 1;

			judgement.steps.count = 0;
			for (; first < next; first++)
				drafts_advance(&drafts, &court.units.items[first].attempt,
					       is_final);
		}
		ARRAY_PUSH(context->arena, out, judgement);
	}
	return 0;
}

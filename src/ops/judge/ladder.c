#include "ops/judge/ladder.h"

#include "base/path.h"
#include "base/text.h"
#include "ops/judge/presence.h"
#include "ops/judge/provenance.h"

/* The first placement with that fit, as "file:line: note". */
static const char *first_with(struct arena *arena, const struct attempt *attempt, enum fit fit,
			      const char *otherwise)
{
	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (fit == FIT_NONE && part_is_settled(part))
			continue;
		ARRAY_EACH(const struct placement, placement, &part->placements)
			if (placement->fit == fit)
				return arena_printf(arena, "%s: %s",
						    part_place(arena, part, placement),
						    placement->note ? placement->note : otherwise);
	}
	return otherwise;
}

static struct finding applies(struct arena *arena, const struct attempt *attempt)
{
	size_t hunks = attempt_count(attempt, FIT_EXACT), files = attempt->parts.count;

	return (struct finding){ VERDICT_APPLIES,
				 arena_printf(arena, "%zu hunk%s in %zu file%s match%s exactly",
					      hunks, text_plural(hunks), files, text_plural(files),
					      hunks == 1 ? "es" : "") };
}

static const char *first_rebased(struct arena *arena, const struct attempt *attempt)
{
	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (part->moved_from && !part_is_all(part, FIT_MERGED))
			return arena_printf(arena, "upstream moved %s to %s%s", part->moved_from,
					    part->path,
					    path_ends(part->moved_from, part->path)
						    ? ", or the strip level is too low"
						    : "");
		if (part->three_way == THREE_WAY_REBASES)
			return arena_printf(arena, "%s: a three-way merge with the base is clean",
					    part->path);
		if (part->three_way == THREE_WAY_NOTHING)
			return arena_printf(
				arena, "%s has its part, by a three-way merge; the rest applies",
				part->path);
	}
	return NULL;
}

/* The verdict by position and merge alone. */
static struct finding by_placement(struct arena *arena, const struct attempt *attempt)
{
	size_t missing = 0, unsettled = 0, merged = attempt_count(attempt, FIT_MERGED);
	const char *rebased = first_rebased(arena, attempt);

	ARRAY_EACH(const struct part, part, &attempt->parts) {
		missing += part->is_missing;
		unsettled += !part_is_settled(part);
	}
	if (missing && missing == attempt->parts.count)
		return (struct finding){
			VERDICT_GONE, arena_printf(arena, "%s is not in the source%s",
						   attempt->parts.items[0].from,
						   missing > 1 ? ", nor are its other files" : "")
		};
	if (unsettled)
		return (struct finding){ VERDICT_CONFLICT, first_with(arena, attempt, FIT_NONE,
								      "the hunk does not match") };
	if (rebased)
		return (struct finding){ VERDICT_REBASES, rebased };
	if (merged)
		return (struct finding){
			VERDICT_PARTIAL,
			arena_printf(arena, "%zu of %zu hunks are in the source; %s", merged,
				     merged + attempt_count(attempt, FIT_EXACT) +
					     attempt_count(attempt, FIT_FUZZY),
				     first_with(arena, attempt, FIT_MERGED, "it has the new lines"))
		};
	if (attempt_count(attempt, FIT_FUZZY))
		return (struct finding){ VERDICT_FUZZY, first_with(arena, attempt, FIT_FUZZY,
								   "the context differs") };
	return applies(arena, attempt);
}

static void overrule(struct placement *placement, enum fit fit, const char *why)
{
	placement->fit = fit;
	placement->note = why;
}

/* Corrects what a file's hunks say, where the base knows better. Says whether it refuted `merged`.
 */
static bool consult_base(struct part *part)
{
	bool only_moved = part_was_only_moved(part), refuted = false;

	ARRAY_EACH(struct placement, placement, &part->placements) {
		const struct hunk *hunk = placement->hunk;
		enum fit fit = hunk ? placement->fit : FIT_EXACT;

		if (fit == FIT_FUZZY && part->three_way == THREE_WAY_CONFLICTS)
			overrule(placement, FIT_NONE,
				 "it matches with fuzz, but a three-way merge conflicts");
		else if (fit == FIT_MERGED && only_moved)
			overrule(placement, FIT_NONE,
				 "upstream has only moved the lines that it removes");
		else if (fit == FIT_MERGED && hunk_rests_on_look_alike(part, hunk))
			overrule(placement, FIT_NONE,
				 "its new lines stand here, but they did in the base too");
		else if (fit == FIT_NONE && !part_is_settled(part) &&
			 hunk_is_reformatted(part, hunk))
			overrule(placement, FIT_MERGED,
				 "it has the hunk's new text, laid out differently, and the base "
				 "has not");
		refuted = refuted || (fit == FIT_MERGED && placement->fit == FIT_NONE);
	}
	return refuted;
}

/* A file that a later commit renames is missing where both are merged, and seems still to be made.
 */
static bool creates_what_is_renamed(const struct court *court, const struct unit *unit)
{
	ARRAY_EACH(const struct part, part, &unit->attempt.parts)
		if (!part->before.kind && map_has(&court->renamed, path_name(part->path)))
			return true;
	return false;
}

static int find_merged(const char **evidence, struct court *court, struct unit *unit,
		       struct tree tree, bool may_peel, struct error *err)
{
	struct arena *arena = court->context->arena;
	const char *later = NULL;

	*evidence = presence_proven(arena, &unit->attempt);
	if (!*evidence && (may_peel || unit->must_be_merged) &&
	    court_peel(&later, court, unit, tree, err))
		return -1;
	if (later)
		*evidence = later == unit->entry->name
				    ? "it reverses exactly, with the later commits reversed first"
				    : arena_printf(arena,
						   "it reverses exactly once %s, which builds on "
						   "it, is reversed",
						   later);
	if (!*evidence)
		*evidence = presence_counted(arena, &court->units, unit);
	return 0;
}

int ladder_climb(struct finding *out, struct court *court, struct unit *unit, struct tree tree,
		 struct error *err)
{
	struct arena *arena = court->context->arena;
	const char *merged, *origin;
	bool may_peel = true;

	ARRAY_EACH(struct part, part, &unit->attempt.parts)
		may_peel = !consult_base(part) && !part->moved_from &&
			   part->three_way != THREE_WAY_REBASES && may_peel;

	*out = by_placement(arena, &unit->attempt);
	if (find_merged(&merged, court, unit, tree,
			may_peel && (out->verdict != VERDICT_APPLIES ||
				     creates_what_is_renamed(court, unit)),
			err))
		return -1;
	const char *twice = !merged && verdict_is_carried(out->verdict)
				    ? presence_elsewhere(arena, &unit->attempt)
				    : NULL;
	if (twice)
		*out = (struct finding){ VERDICT_CONFLICT, twice };
	if (!merged && out->verdict == VERDICT_APPLIES)
		return 0;
	if (provenance_find(&origin, court, unit, merged != NULL, err))
		return -1;
	if (merged && origin)
		merged = arena_printf(arena, "%s; %s", merged, origin);
	const char *reworked =
		merged || origin
			? NULL
			: presence_likely(arena, &unit->attempt, !verdict_is_carried(out->verdict));
	if (merged || origin)
		*out = (struct finding){ VERDICT_MERGED, merged ? merged : origin };
	else if (reworked)
		*out = (struct finding){ VERDICT_REWORKED, reworked };
	return 0;
}

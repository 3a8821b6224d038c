#include "ops/judge/presence.h"

#include <string.h>

#include "base/text.h"
#include "ops/judge/paths.h"
#include "patch/agreement.h"

/* For `reworked`, in per cent of the runs of four tokens. */
enum {
	LIKELY_ADDED = 80,
	LIKELY_REMOVED = 50
};

const char *part_place(struct arena *arena, const struct part *part,
		       const struct placement *placement)
{
	return placement->line ? arena_printf(arena, "%s:%zu", part->path, placement->line)
			       : part->path;
}

bool part_is_settled(const struct part *part)
{
	return part->three_way == THREE_WAY_NOTHING || part->three_way == THREE_WAY_REBASES ||
	       !placements_count(&part->placements, FIT_NONE);
}

static void measure(struct agreement *total, const struct part *part, const struct hunks *hunks,
		    enum grain grain)
{
	agreement_measure(total, hunks, part->base ? &part->base->before.content : NULL,
			  part->before.content, grain);
}

bool part_rests_on_look_alike(const struct part *part)
{
	struct agreement lines = { 0 };

	if (!part->base || part->three_way != THREE_WAY_CONFLICTS ||
	    !placements_count(&part->placements, FIT_MERGED))
		return false;
	measure(&lines, part, &part->change->hunks, GRAIN_LINES);
	return lines.added ? !lines.added_in : lines.removed && !lines.removed_out;
}

bool part_is_code(const struct attempt *attempt, const struct part *part)
{
	if (!path_is_aside(part->path))
		return true;
	ARRAY_EACH(const struct part, other, &attempt->parts)
		if (!path_is_aside(other->path))
			return false;
	return true;
}

static bool is_in(const struct part *part)
{
	return part->three_way == THREE_WAY_NOTHING ||
	       (part->three_way != THREE_WAY_REBASES && part_is_all(part, FIT_MERGED));
}

/* A test that still takes the patch's hunks as they are may still need them. */
static bool may_be_let_go(const struct part *part)
{
	return is_in(part) || !part_is_all(part, FIT_EXACT);
}

static const char *with_asides(struct arena *arena, const struct attempt *attempt,
			       const char *evidence)
{
	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (is_in(part) || part_is_code(attempt, part))
			continue;
		if (!may_be_let_go(part))
			return NULL;
		if (!strstr(evidence, "no longer fit"))
			evidence = arena_printf(
				arena, "%s; only notes or tests, such as %s, no longer fit",
				evidence, part->path);
	}
	return evidence;
}

static const char *evidence_of(struct arena *arena, const struct part *part)
{
	const struct placement *first = part->placements.items;

	if (part->three_way == THREE_WAY_NOTHING || !part->placements.count)
		return arena_printf(arena, "%s: a three-way merge with the base changes nothing",
				    part->path);
	if (first->note)
		return arena_printf(arena, "%s: %s", part->path, first->note);
	return arena_printf(arena, "%s has the new lines%s", part_place(arena, part, first),
			    first->is_drifted ? ", in changed context" : " and not the old ones");
}

const char *presence_proven(struct arena *arena, const struct attempt *attempt)
{
	const struct part *witness = NULL;
	bool all_code_was_deleted = true;

	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (!is_in(part) && part_is_code(attempt, part))
			return NULL;
		if (!part_is_code(attempt, part))
			continue;
		witness = witness ? witness : part;
		all_code_was_deleted = all_code_was_deleted && !part->before.kind;
	}
	if (!witness)
		return NULL;
	const char *evidence = evidence_of(arena, witness);
	if (attempt->parts.count > 1)
		evidence = arena_printf(arena, "%s, and the other code agrees", evidence);
	const char *whole = with_asides(arena, attempt, evidence);
	/* Files that are merely absent do not vouch for others. */
	return all_code_was_deleted && whole != evidence ? NULL : whole;
}

static bool is_complete(const struct agreement *agreement)
{
	return agreement->added_in == agreement->added &&
	       agreement->removed_out == agreement->removed;
}

static bool has_open_hunk(const struct part *part)
{
	return part->three_way != THREE_WAY_NOTHING &&
	       placements_count(&part->placements, FIT_EXACT);
}

static bool can_be_counted(const struct part *part)
{
	return part->base && file_kind_is_plain(part->before.kind) && part->change->hunks.count &&
	       part->change->type != CHANGE_DELETE && !has_open_hunk(part);
}

static bool agrees_fully(struct agreement *total, const struct part *part,
			 const struct hunks *hunks)
{
	struct agreement lines = { 0 }, runs = { 0 };

	measure(&lines, part, hunks, GRAIN_LINES);
	measure(&runs, part, hunks, GRAIN_TOKENS);
	if (!is_complete(&lines) && !is_complete(&runs))
		return false;
	const struct agreement *full = is_complete(&lines) ? &lines : &runs;
	total->added += full->added;
	total->removed += full->removed;
	total->novel += full->novel;
	/* A removed line that upstream only edited is out as a line, but its words are still there.
	 */
	return full->added + full->removed > 0 && (runs.added || is_complete(&runs));
}

/* The same, taken together with the later commits that change the file further. */
static bool agrees_with_later(struct agreement *total, struct arena *arena,
			      const struct units *units, const struct unit *unit,
			      const struct part *part)
{
	struct hunks stacked = { 0 };

	for (; unit < units->items + units->count; unit++)
		ARRAY_EACH(const struct part, later, &unit->on_base->parts) {
			if (strcmp(later->path, part->base->path) != 0)
				continue;
			ARRAY_EACH(const struct hunk, hunk, &later->change->hunks)
				ARRAY_PUSH(arena, &stacked, *hunk);
			struct agreement tried = *total;
			if (agrees_fully(&tried, part, &stacked)) {
				*total = tried;
				return true;
			}
		}
	return false;
}

const char *presence_counted(struct arena *arena, const struct units *units,
			     const struct unit *unit)
{
	const struct attempt *attempt = &unit->attempt;
	const struct part *witness = NULL;
	struct agreement total = { 0 };
	size_t proven = 0;

	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (is_in(part) || !part_is_code(attempt, part)) {
			proven += part_is_code(attempt, part) && part->before.kind;
			continue;
		}
		if (!can_be_counted(part) || !agrees_with_later(&total, arena, units, unit, part))
			return NULL;
		witness = witness ? witness : part;
	}
	if (!witness || !(total.novel || proven))
		return NULL;
	return with_asides(arena, attempt,
			   arena_printf(arena,
					"%s: against the base, all that it adds is in and all that "
					"it removes is out",
					witness->path));
}

static size_t percent(size_t part, size_t whole)
{
	return whole ? 100 * part / whole : 100;
}

const char *presence_likely(struct arena *arena, const struct attempt *attempt)
{
	const struct part *witness = NULL;
	struct agreement runs = { 0 };
	bool open = false;

	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (!part_is_code(attempt, part))
			continue;
		open = open || has_open_hunk(part);
		measure(&runs, part, &part->change->hunks, GRAIN_TOKENS);
		witness = witness || is_in(part) || part->is_missing ? witness : part;
	}
	if (open || !witness || !runs.added_in ||
	    percent(runs.added_in, runs.added) < LIKELY_ADDED ||
	    percent(runs.removed_out, runs.removed) < LIKELY_REMOVED)
		return NULL;
	return arena_printf(
		arena,
		"%s: %zu%% of the text that it adds is in, and %zu%% of what it removes is out; "
		"compare them, and drop it if upstream did the same",
		witness->path, percent(runs.added_in, runs.added),
		percent(runs.removed_out, runs.removed));
}

const char *presence_elsewhere(struct arena *arena, const struct attempt *attempt)
{
	struct agreement lines = { 0 };
	const struct part *witness = NULL;

	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (!part->base || slice_equal(part->base->before.content, part->before.content))
			return NULL;
		witness = witness ? witness : part;
		measure(&lines, part, &part->change->hunks, GRAIN_LINES);
	}
	if (!witness || !lines.novel || lines.added_in < lines.added || lines.removed)
		return NULL;
	return arena_printf(
		arena,
		"%s: it applies, but upstream has added the same lines at another place; "
		"drop it if they do the same",
		witness->path);
}

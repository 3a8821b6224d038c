#include "ops/judge/presence.h"

#include <string.h>

#include "base/buffer.h"
#include "patch/agreement.h"
#include "patch/standing.h"

/*
 * For `reworked`, in per cent of the runs of four tokens. A patch that cannot be carried anyway
 * needs fewer of its additions, if what it removes is as good as gone.
 */
enum {
	LIKELY_ADDED = 80,
	LIKELY_REMOVED = 50,
	STUCK_ADDED = 50,
	STUCK_REMOVED = 90
};

/* More hunks than this in one file are not counted, since each is weighed against the rest. */
enum {
	COUNTED_HUNK_LIMIT = 200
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

/* The part's hunk alone. */
static struct agreement measure_hunk(const struct part *part, const struct hunk *hunk,
				     enum grain grain)
{
	struct agreement own = { 0 };

	measure(&own, part, &(struct hunks){ (struct hunk *)hunk, 1 }, grain);
	return own;
}

/* Asks a question of the part's file, which the attempt has shown to be within the limits. */
static bool file_answers(const struct part *part, const struct hunk *hunk,
			 bool (*question)(struct document *, const struct hunk *))
{
	struct arena scratch = { 0 };
	struct document file;
	struct error err;
	bool answer = !document_open(&file, &scratch, part->path, part->before.content, &err) &&
		      question(&file, hunk);

	arena_free(&scratch);
	return answer;
}

bool hunk_is_reformatted(const struct part *part, const struct hunk *hunk)
{
	return part->base &&
	       hunk_is_in_reflowed(hunk, part->base->before.content, part->before.content) &&
	       !file_answers(part, hunk, additions_are_misplaced);
}

bool part_was_only_moved(const struct part *part)
{
	struct agreement lines = { 0 };

	if (!part->base || !part->before.kind || !part_is_all(part, FIT_MERGED))
		return false;
	measure(&lines, part, &part->change->hunks, GRAIN_LINES);
	return !lines.added && lines.removed && !lines.removed_out;
}

bool hunk_rests_on_look_alike(const struct part *part, const struct hunk *hunk)
{
	if (!part->base || part->three_way != THREE_WAY_CONFLICTS)
		return false;
	struct twins twins = part_count_twins(part, hunk, LINE_ADDED);

	if (!twins.in_base || twins.in_source > twins.in_base)
		return false;
	struct agreement lines = measure_hunk(part, hunk, GRAIN_LINES);
	return lines.added ? lines.added_in < lines.added : lines.removed_out < lines.removed;
}

bool part_is_code(const struct attempt *attempt, const struct part *part)
{
	return part->purpose == attempt->purpose;
}

static bool is_in(const struct part *part)
{
	return part->three_way == THREE_WAY_NOTHING ||
	       (part->three_way != THREE_WAY_REBASES && part_is_all(part, FIT_MERGED));
}

/* A test that still takes a hunk may still need it. A release uses up its fragments of notes. */
bool part_may_be_let_go(const struct part *part)
{
	if (part->purpose == PURPOSE_RELEASE_NOTES)
		return part->change->type == CHANGE_CREATE || !part_is_all(part, FIT_EXACT);
	return !part_has_open_hunk(part, false) && !part_has_old_lines(part);
}

static const char *with_asides(struct arena *arena, const struct attempt *attempt,
			       const char *evidence)
{
	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (is_in(part) || part_is_code(attempt, part))
			continue;
		if (!part_may_be_let_go(part))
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

static size_t percent(size_t part, size_t whole)
{
	return whole ? 100 * part / whole : 100;
}

/* Whether the hunk only adds text, some of it new to the file, and the file has gained nearly all
 * of it. */
static bool is_added_elsewhere(const struct part *part, const struct placement *placement)
{
	if (!part->base || !placement->hunk || placement->fit == FIT_MERGED ||
	    !hunk_only_inserts(placement->hunk) ||
	    slice_equal(part->base->before.content, part->before.content))
		return false;
	struct agreement lines = measure_hunk(part, placement->hunk, GRAIN_LINES);
	if (lines.novel && lines.added_in == lines.added)
		return true;
	if (!lines.novel_in || lines.novel < TELLING_LINES)
		return false;
	struct agreement runs = measure_hunk(part, placement->hunk, GRAIN_TOKENS);
	return runs.novel && percent(runs.novel_in, runs.novel) >= LIKELY_ADDED;
}

bool part_has_open_hunk(const struct part *part, bool strictly)
{
	if (part->three_way == THREE_WAY_NOTHING)
		return false;
	ARRAY_EACH(const struct placement, placement, &part->placements)
		if (placement->fit == FIT_EXACT &&
		    !(is_added_elsewhere(part, placement) &&
		      (!strictly || file_answers(part, placement->hunk, definitions_stand))))
			return true;
	return false;
}

bool part_has_old_lines(const struct part *part)
{
	if (part->three_way == THREE_WAY_NOTHING)
		return false;
	ARRAY_EACH(const struct placement, placement, &part->placements) {
		bool fits = placement->fit == FIT_FUZZY || placement->is_ambiguous ||
			    (placement->fit == FIT_NONE && part->three_way == THREE_WAY_REBASES);

		if (fits && !is_added_elsewhere(part, placement))
			return true;
	}
	return false;
}

/* Whether what each hunk adds stands where the rest of the hunk is most at home. */
static bool stands_in_place(const struct part *part)
{
	enum {
		MARGIN = 4
	};
	struct arena scratch = { 0 };
	struct slices lines = slice_lines(&scratch, part->before.content);
	bool touch = true;
	struct agreement runs = { 0 };

	ARRAY_EACH(const struct placement, placement, &part->placements) {
		if (!placement->hunk || placement->fit == FIT_MERGED)
			continue;
		if (file_answers(part, placement->hunk, definitions_stand))
			continue;
		touch = touch &&
			(!hunk_only_inserts(placement->hunk) ||
			 file_answers(part, placement->hunk, insertions_touch_their_context));
		size_t reach = placement->hunk->lines.count + MARGIN;
		struct buffer window = { &scratch };

		for (size_t i = placement->line - MIN(placement->line, reach);
		     i < MIN(lines.count, placement->line + reach); i++)
			buffer_add(&window, lines.items[i]);
		agreement_measure(&runs, &(struct hunks){ (struct hunk *)placement->hunk, 1 }, NULL,
				  buffer_slice(&window), GRAIN_TOKENS);
	}
	arena_free(&scratch);
	return touch && runs.novel_in == runs.novel;
}

/* Counting is blind to a hunk that only moves lines or respaces them, and to where they stand. */
static bool every_open_hunk_counts(const struct part *part)
{
	const struct hunks *all = &part->change->hunks;
	struct arena scratch = { 0 };
	struct agreement with = { 0 };
	bool counts = all->count <= COUNTED_HUNK_LIMIT;

	agreement_measure(&with, all, NULL, SLICE(""), GRAIN_LINES);
	ARRAY_EACH(const struct placement, placement, &part->placements) {
		struct agreement without = { 0 };
		struct hunks others = { 0 };

		if (!counts || !placement->hunk || placement->fit == FIT_MERGED)
			continue;
		ARRAY_EACH(const struct hunk, hunk, all)
			if (hunk != placement->hunk)
				ARRAY_PUSH(&scratch, &others, *hunk);
		agreement_measure(&without, &others, NULL, SLICE(""), GRAIN_LINES);
		counts = (with.added > without.added || with.removed > without.removed) &&
			 !file_answers(part, placement->hunk, additions_are_misplaced);
	}
	arena_free(&scratch);
	return counts;
}

static bool can_be_counted(const struct part *part)
{
	return part->base && file_kind_is_plain(part->before.kind) && part->change->hunks.count &&
	       part->change->type != CHANGE_DELETE && !part_has_open_hunk(part, true) &&
	       every_open_hunk_counts(part);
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
	total->novel += MIN(lines.novel, full->novel);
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
	bool in_place = true;

	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (is_in(part) || !part_is_code(attempt, part)) {
			proven += part_is_code(attempt, part) && part->before.kind;
			continue;
		}
		if (!can_be_counted(part) || !agrees_with_later(&total, arena, units, unit, part))
			return NULL;
		in_place = in_place && stands_in_place(part);
		proven += placements_count(&part->placements, FIT_MERGED);
		witness = witness ? witness : part;
	}
	/* A line or two could have come to the file for any reason, unless they are in the hunk's
	 * place. */
	if (!witness || !(total.novel >= TELLING_LINES || (in_place && (total.novel || proven))))
		return NULL;
	return with_asides(arena, attempt,
			   arena_printf(arena,
					"%s: against the base, all that it adds is in and all that "
					"it removes is out",
					witness->path));
}

const char *presence_likely(struct arena *arena, const struct attempt *attempt, bool is_stuck)
{
	const struct part *witness = NULL;
	struct agreement runs = { 0 };
	bool open = false;

	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (!part_is_code(attempt, part))
			continue;
		open = open || part_has_open_hunk(part, false);
		measure(&runs, part, &part->change->hunks, GRAIN_TOKENS);
		witness = witness || is_in(part) || part->is_missing ? witness : part;
	}
	size_t in = percent(runs.added_in, runs.added),
	       out = percent(runs.removed_out, runs.removed);
	bool likely =
		(in >= LIKELY_ADDED && out >= (runs.added ? LIKELY_REMOVED : STUCK_REMOVED)) ||
		(is_stuck && witness && witness->base && in >= STUCK_ADDED && out >= STUCK_REMOVED);

	if (open || !witness || !(runs.added_in || (!runs.added && runs.removed_out)) || !likely)
		return NULL;
	return arena_printf(
		arena,
		"%s: %zu%% of the text that it adds is in, and %zu%% of what it removes is out; "
		"compare them, and drop it if upstream did the same",
		witness->path, in, out);
}

const char *presence_elsewhere(struct arena *arena, const struct attempt *attempt)
{
	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (part->three_way == THREE_WAY_NOTHING)
			continue;
		ARRAY_EACH(const struct placement, placement, &part->placements)
			if (is_added_elsewhere(part, placement))
				return arena_printf(
					arena,
					"%s: upstream has added the hunk's lines at another place; "
					"drop the hunk if they do the same",
					part_place(arena, part, placement));
	}
	return NULL;
}

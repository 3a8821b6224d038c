#include "ops/judge/neighbours.h"

#include "base/buffer.h"
#include "patch/match.h"

/* The base's lines `first` to `end` become `added`. */
struct line_edit {
	size_t first, end;
	struct run removed, added;
};

struct line_edits {
	ARRAY(struct line_edit);
};

static int edits_between(struct line_edits *out, struct arena *arena, struct slice before,
			 struct slice after, struct error *err)
{
	struct hunks hunks = { 0 };

	if (diff_hunks(&hunks, arena, before, after, 0, err))
		return -1;
	ARRAY_EACH(const struct hunk, hunk, &hunks) {
		struct run removed = side_of(arena, hunk, LINE_REMOVED).run;

		ARRAY_PUSH(arena, out,
			   (struct line_edit){ hunk->old_start, hunk->old_start + removed.count,
					       removed, side_of(arena, hunk, LINE_ADDED).run });
	}
	return 0;
}

static bool can_coexist(const struct line_edit *own, const struct line_edit *other)
{
	if (own->end < other->first || other->end < own->first)
		return true;
	if ((own->end != other->first && other->end != own->first) ||
	    !run_count_worded(own->removed))
		return false;
	return own->removed.count == own->added.count || !other->added.count;
}

/* Gives the next line of the base that is still to be copied. */
static size_t take_edit(struct buffer *out, const struct slices *base, size_t next,
			const struct line_edit *edit)
{
	for (; next < edit->first; next++)
		buffer_add(out, base->items[next]);
	for (size_t i = 0; i < edit->added.count; i++)
		buffer_add(out, edit->added.lines[i]);
	return edit->end;
}

static bool interleave(struct buffer *out, const struct slices *base, const struct line_edits *own,
		       const struct line_edits *other)
{
	size_t next = 0, i = 0, j = 0;

	while (i < own->count || j < other->count) {
		bool both = i < own->count && j < other->count;

		if (both && !can_coexist(&own->items[i], &other->items[j]))
			return false;
		bool own_first = both ? own->items[i].end <= other->items[j].first : i < own->count;

		next = take_edit(out, base, next,
				 own_first ? &own->items[i++] : &other->items[j++]);
	}
	take_edit(out, base, next, &(struct line_edit){ base->count });
	return true;
}

int merge_past_neighbours(struct merged_text *out, struct arena *arena, struct slice base,
			  struct slice upstream, struct slice patched, struct error *err)
{
	struct arena scratch = { 0 };
	struct line_edits own = { 0 }, other = { 0 };
	struct buffer text = { arena };

	if (merge_text(out, arena, base, upstream, patched, NULL, err))
		return -1;
	/* A last line with no newline could be joined to the other side's. */
	if (out->clean || content_is_binary(base) || !slice_ends(upstream, "\n") ||
	    !slice_ends(patched, "\n"))
		return 0;
	struct slices lines = slice_lines(&scratch, base);
	int rc = edits_between(&own, &scratch, base, patched, err) ||
				 edits_between(&other, &scratch, base, upstream, err)
			 ? -1
			 : 0;

	if (!rc && interleave(&text, &lines, &own, &other))
		*out = (struct merged_text){ true, buffer_slice(&text) };
	arena_free(&scratch);
	return rc;
}

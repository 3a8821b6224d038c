#include "ops/judge/drafts.h"

/* Only then is each `after` a text of its own, which no other path or report borrows. */
static bool only_splices(const struct attempt *attempt)
{
	ARRAY_EACH(const struct part, part, &attempt->parts)
		if (part->change->type != CHANGE_EDIT || !part->change->hunks.count ||
		    part->three_way != THREE_WAY_UNTRIED || !part_is_all(part, FIT_EXACT) ||
		    slice_equal(part->before.content, part->after.content))
			return false;
	return true;
}

void drafts_advance(struct drafts *drafts, const struct attempt *attempt, bool is_final)
{
	is_final = is_final && only_splices(attempt);
	ARRAY_EACH(const struct part, part, &attempt->parts) {
		void *replaced = map_get(&drafts->latest, part->path);
		struct slice after = part->after.content;

		if (is_final && replaced && replaced == part->before.content.ptr)
			arena_release(drafts->latest.arena, replaced, part->before.content.len);
		map_put(&drafts->latest, part->from, NULL);
		map_put(&drafts->latest, part->path,
			is_final && after.len ? (void *)after.ptr : NULL);
	}
}

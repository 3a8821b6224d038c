#include "ops/judge/squash.h"

#include "base/buffer.h"
#include "git/text.h"
#include "ops/judge/ladder.h"

/* Gives the base's files as they are before the units and after; false if one fails there. */
static bool replay_on_base(struct overlay *before, struct overlay *after, const struct unit *first,
			   const struct unit *end)
{
	for (const struct unit *unit = first; unit < end; unit++) {
		if (!unit->on_base || attempt_count(unit->on_base, FIT_NONE))
			return false;
		ARRAY_EACH(const struct part, part, &unit->on_base->parts) {
			if (part->change->type == CHANGE_RENAME ||
			    part->change->type == CHANGE_COPY)
				return false;
			overlay_write(after, part->path, part->after);
		}
	}
	while (end-- > first)
		for (size_t i = end->on_base->parts.count; i-- > 0;)
			overlay_write(before, end->on_base->parts.items[i].path,
				      end->on_base->parts.items[i].before);
	return true;
}

/* The sum as one commit, whose header cites all that the units' do. */
static int sum_up(struct patch_commit *out, struct arena *arena, const struct overlay *after,
		  const struct unit *first, const struct unit *end, struct error *err)
{
	struct buffer headers = { arena };
	struct file_edits edits;
	struct patch *patch;
	struct slice diff;

	*out = (struct patch_commit){ .subject = first->commit->subject };
	if (overlay_edits(&edits, after, err) || diff_edits(&diff, arena, &edits, NULL, err) ||
	    patch_parse(&patch, arena, diff, err))
		return -1;
	for (; first < end; first++)
		buffer_add(&headers, first->commit->header);
	out->header = buffer_slice(&headers);
	if (patch->commits.count)
		out->changes = patch->commits.items[0].changes;
	return 0;
}

int squash_judge(struct finding *finding, const struct court *court, const struct unit *first,
		 const struct unit *end, struct tree tree, struct error *err)
{
	struct arena *arena = court->context->arena;
	struct attempt_options options = { arena, court->options->fuzz, 1 };
	struct overlay *before = overlay_new(arena, court->options->base);
	struct overlay *after = overlay_new(arena, overlay_tree(before));
	struct patch_commit commit;
	struct attempt on_base;
	struct unit sum = { first->entry, &commit, &on_base, .strip = 1 };
	struct court own = { court->context, court->options, { &sum, 1 }, .has_peeled = true };

	if (!replay_on_base(before, after, first, end))
		return 0;
	if (sum_up(&commit, arena, after, first, end, err) ||
	    attempt_changes(&on_base, &options, &commit.changes, overlay_tree(before), err))
		return -1;
	options.follows_moves = true;
	options.base = &on_base;
	options.base_tree = court->options->base;
	if (attempt_changes(&sum.attempt, &options, &commit.changes, tree, err) ||
	    ladder_climb(&sum.finding, &own, &sum, tree, err))
		return -1;
	if (sum.finding.verdict == VERDICT_MERGED || sum.finding.verdict == VERDICT_REWORKED)
		*finding = (struct finding){ sum.finding.verdict,
					     arena_printf(arena, "as one change, %s",
							  sum.finding.evidence) };
	return 0;
}

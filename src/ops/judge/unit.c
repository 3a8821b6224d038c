#include "ops/judge/unit.h"

#include "base/path.h"
#include "ops/judge/paths.h"

void court_convene(struct court *court, const struct series *series)
{
	struct arena *arena = court->renamed.arena = court->context->arena;

	ARRAY_EACH(const struct series_entry, entry, series)
		ARRAY_EACH(const struct patch_commit, commit, &entry->patch->commits) {
			if (commit->changes.count)
				ARRAY_PUSH(arena, &court->units, (struct unit){ entry, commit });
			ARRAY_EACH(const struct change, change, &commit->changes)
				if (change->type == CHANGE_RENAME)
					map_put(&court->renamed, path_name(change->old_name), NULL);
		}
}

int court_strip(int *out, const struct court *court, const struct series_entry *entry,
		struct tree tree, struct error *err)
{
	bool has_evidence = false;

	*out = entry->strip;
	if (entry->strip != STRIP_GUESS)
		return 0;
	/* The base has the files that the patch means; the source may have only their namesakes. */
	if (tree_exists(court->options->base) &&
	    strip_guess(out, &has_evidence, entry->patch, court->options->base, err))
		return -1;
	return has_evidence ? 0 : strip_guess(out, &has_evidence, entry->patch, tree, err);
}

static int keep_result(struct overlay *tree, const struct attempt *attempt, struct error *err)
{
	struct file_edits edits;

	if (overlay_edits(&edits, attempt->result, err))
		return -1;
	overlay_apply(tree, &edits);
	return 0;
}

int court_try_base(struct court *court, struct error *err)
{
	struct attempt_options options = { court->context->arena, court->options->fuzz };

	if (!tree_exists(court->options->base))
		return 0;
	struct overlay *base = overlay_new(options.arena, court->options->base);
	ARRAY_EACH(struct unit, unit, &court->units) {
		struct attempt *attempt = ARENA_NEW(options.arena, struct attempt);

		if (((unit == court->units.items || unit->entry != unit[-1].entry) &&
		     court_strip(&options.strip, court, unit->entry, overlay_tree(base), err)) ||
		    attempt_changes(attempt, &options, &unit->commit->changes, overlay_tree(base),
				    err) ||
		    keep_result(base, attempt, err))
			return error_wrap(err, "%s, on the base", unit->entry->name);
		unit->on_base = attempt;
	}
	return 0;
}

/* Undoes the unit in `tree`, if all of it is there exactly and that is the better reading. */
static int peel_one(struct unit *unit, struct attempt_options *options, struct overlay *tree,
		    struct error *err)
{
	const struct changes *changes = &unit->commit->changes;
	struct changes reversed = { 0 };
	struct attempt forward, backward;

	for (size_t i = changes->count; i-- > 0;)
		ARRAY_PUSH(options->arena, &reversed,
			   change_reversed(options->arena, &changes->items[i]));
	if (attempt_changes(&backward, options, &reversed, overlay_tree(tree), err) ||
	    attempt_changes(&forward, options, changes, overlay_tree(tree), err))
		return -1;
	if (!attempt_is_all(&backward, FIT_EXACT) || attempt_count(&forward, FIT_EXACT))
		return 0;
	/* The forward attempt knows a look-alike from the hunk's own place; a reverse one does not.
	 */
	ARRAY_EACH(const struct part, part, &forward.parts)
		ARRAY_EACH(const struct placement, placement, &part->placements)
			if (placement->hunk && placement->fit != FIT_MERGED)
				return 0;
	ARRAY_EACH(const struct part, part, &backward.parts) {
		ARRAY_PUSH(options->arena, &unit->peeled, part->from);
		ARRAY_PUSH(options->arena, &unit->peeled, part->path);
	}
	return keep_result(tree, &backward, err);
}

static int peel_down_to(struct court *court, const struct unit *first, struct tree tree,
			struct error *err)
{
	struct attempt_options options = { court->context->arena };
	struct overlay *peeled = overlay_new(options.arena, tree);

	for (struct unit *unit = court->units.items + court->units.count; unit > first;) {
		unit--;
		if (court_strip(&options.strip, court, unit->entry, overlay_tree(peeled), err) ||
		    peel_one(unit, &options, peeled, err))
			return error_wrap(err, "%s", unit->entry->name);
	}
	return 0;
}

static bool shares_path(const struct map *paths, const struct strings *others)
{
	for (size_t i = 0; i < others->count; i++)
		if (map_has(paths, others->items[i]))
			return true;
	return false;
}

int court_peel(const char **built_on_by, struct court *court, struct unit *unit, struct tree tree,
	       struct error *err)
{
	struct map paths = { court->context->arena };

	*built_on_by = NULL;
	if (!court->has_peeled && peel_down_to(court, unit, tree, err))
		return -1;
	court->has_peeled = true;
	if (!unit->peeled.count)
		return 0;
	bool was_bound = unit->must_be_merged;
	for (struct unit *later = unit; later < court->units.items + court->units.count; later++) {
		if (later != unit && !shares_path(&paths, &later->peeled))
			continue;
		if (!*built_on_by && later != unit)
			*built_on_by = later->entry->name;
		later->must_be_merged = true;
		for (size_t i = 0; i < later->peeled.count; i++)
			map_put(&paths, later->peeled.items[i], NULL);
	}
	/* With nothing built on it, reversing shows no more than the attempt did. */
	if (!*built_on_by && was_bound)
		*built_on_by = unit->entry->name;
	return 0;
}

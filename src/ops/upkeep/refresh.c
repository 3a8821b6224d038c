/* Which patch files are rewritten, and with what text. */
#include "ops/refresh.h"

#include <string.h>

#include "base/path.h"
#include "ops/upkeep/tending.h"
#include "recipe/entries.h"

/* The listings of one file that stay in the recipe. */
struct sharers {
	ARRAY(const struct patch_listing *);
};

static struct sharers sharers_of(const struct tending *tending, const char *file)
{
	struct sharers sharers = { 0 };

	ARRAY_EACH(const struct patch_listing, listing, tending)
		if (strcmp(listing->file, file) == 0 && tending_still_lists(tending, listing))
			ARRAY_PUSH(tending->arena, &sharers, listing);
	return sharers;
}

static bool is_selected(const struct tending *tending, const struct patch_entry *written)
{
	ARRAY_EACH(const struct patch_listing, listing, tending)
		if (patch_listing_is_at(listing, written))
			return true;
	return false;
}

/* Why no rewriting of the file can be trusted, or NULL. */
static const char *obstacle(const struct tending *tending, const struct sharers *sharers)
{
	const char *name = sharers->items[0]->judgement->entry->name;

	for (size_t i = 0; i < sharers->count; i++) {
		const struct judgement *judgement = sharers->items[i]->judgement;

		if (judgement->waits_for)
			return patch_listing_wait(tending->arena, sharers->items[i]);
		if (!verdict_is_carried(judgement->verdict))
			return arena_printf(
				tending->arena,
				"its verdict is %s for some variant or source; split it",
				verdict_name(judgement->verdict));
	}
	ARRAY_EACH(const struct patch_entry, entry, &tending->written)
		if (!is_selected(tending, entry) && entry_may_name(tending->arena, entry, name))
			return arena_printf(tending->arena,
					    "line %zu lists it too, for a variant that is not "
					    "known; name its file with -m",
					    entry->place.line);
	return NULL;
}

/* The source just before the patch, or just after it, as far as the patch can tell. */
static struct overlay *source_around(struct arena *arena, const struct judgement *judgement,
				     bool after)
{
	struct overlay *overlay = overlay_new(arena, judgement->tree);

	for (size_t i = judgement->steps.count; i-- > 0;)
		ARRAY_EACH(const struct file_edit, edit, &judgement->steps.items[i].edits)
			overlay_write(overlay, edit->path, edit->before);
	for (size_t i = 0; after && i < judgement->steps.count; i++)
		overlay_apply(overlay, &judgement->steps.items[i].edits);
	return overlay;
}

static int trees_agree(bool *out, struct tree a, struct tree b, const struct steps *steps,
		       struct error *err)
{
	ARRAY_EACH(const struct step, step, steps) {
		ARRAY_EACH(const struct file_edit, edit, &step->edits) {
			struct file left, right;

			if (tree_read(&left, a, edit->path, err) ||
			    tree_read(&right, b, edit->path, err))
				return -1;
			*out = *out && file_equal(left, right);
		}
	}
	return 0;
}

/* Why `bytes` would not do, under the builder, what was judged right here; or NULL. */
static int try_text(const char **problem, const struct tending *tending,
		    const struct judgement *judged, struct slice bytes, struct error *err)
{
	struct judge_options options = { .builder = tending->upkeep->after.format };
	struct overlay *tree = source_around(tending->arena, judged, false);
	struct tree wanted = overlay_tree(source_around(tending->arena, judged, true));
	struct judgements again = { 0 };
	struct series series = { 0 };

	if (series_add_bytes(&series, tending->arena, judged->entry->name, bytes, STRIP_GUESS,
			     err) ||
	    series_judge(&again, tending->context, &series, tree, &options, err))
		return -1;
	bool same = again.items[0].verdict == VERDICT_APPLIES;

	if (trees_agree(&same, overlay_tree(tree), wanted, &judged->steps, err) ||
	    trees_agree(&same, overlay_tree(tree), wanted, &again.items[0].steps, err))
		return -1;
	*problem = same ? again.items[0].builder_problem
			: "no one text of it is right for every variant and source; split it";
	return 0;
}

/* Each listing in turn proposes its own rewriting, until one suits them all. */
static int find_text(struct patch_file *out, const char **problem, const struct tending *tending,
		     const struct sharers *sharers, struct error *err)
{
	for (size_t i = 0; i < sharers->count; i++) {
		if (patch_refresh(out, tending->arena, sharers->items[i]->judgement,
				  tending->upkeep->after.format, err))
			return -1;
		*problem = out->bytes.len ? NULL : "it no longer changes anything; remove it";
		for (size_t j = 0; j < sharers->count && !*problem; j++)
			if (try_text(problem, tending, sharers->items[j]->judgement, out->bytes,
				     err))
				return -1;
		if (!*problem)
			break;
	}
	return 0;
}

static enum patch_action action_for(enum verdict verdict)
{
	if (verdict == VERDICT_PARTIAL)
		return ACTION_TRIMMED;
	return verdict == VERDICT_REBASES ? ACTION_REBASED : ACTION_REFRESHED;
}

static int refresh_file(struct tending *tending, const struct patch_listing *listing,
			struct error *err)
{
	const struct series_entry *entry = listing->judgement->entry;
	struct sharers sharers = sharers_of(tending, listing->file);
	const char *problem = sharers.count ? obstacle(tending, &sharers) : NULL;
	struct patch_file rewritten = { 0 };
	struct file file;

	if (tending_read_judged(&file, tending, listing, err))
		return -1;
	if (!problem && !file_kind_is_plain(file.kind))
		problem = "it is a link, or lies outside the recipe's folder; put a copy there";
	if (!problem && find_text(&rewritten, &problem, tending, &sharers, err))
		return -1;
	if (!problem)
		overlay_write(tending->folder, path_clean(tending->arena, entry->name),
			      (struct file){ file.kind, rewritten.bytes });
	for (size_t i = 0; i < sharers.count; i++) {
		struct patch_outcome *outcome = sharers.items[i]->outcome;

		if (!problem) {
			outcome->action = action_for(outcome->row->judgement->verdict);
			outcome->note = rewritten.problem;
		} else if (!outcome->needs_person &&
			   patch_needs_refresh(sharers.items[i]->judgement)) {
			outcome->needs_person = true;
			outcome->note = arena_printf(tending->arena, "not rewritten: %s", problem);
		}
	}
	return 0;
}

int tending_refresh(struct tending *tending, struct error *err)
{
	struct map done = { tending->arena };

	ARRAY_EACH(const struct patch_listing, listing, tending) {
		if (!patch_needs_refresh(listing->judgement) || map_has(&done, listing->file))
			continue;
		map_put(&done, listing->file, NULL);
		if (refresh_file(tending, listing, err))
			return -1;
	}
	return 0;
}

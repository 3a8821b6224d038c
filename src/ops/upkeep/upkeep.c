#include "ops/upkeep/upkeep.h"

#include <string.h>

#include "base/fs.h"
#include "ops/own_source.h"
#include "ops/source/source.h"
#include "ops/upkeep/newest.h"
#include "ops/upkeep/retarget.h"
#include "ops/upkeep/tending.h"
#include "recipe/entries.h"

static int open_recipe(struct upkeep *out, const struct context *context,
		       const struct upkeep_request *request, bool may_write, struct error *err)
{
	*out = (struct upkeep){ 0 };
	if (feedstock_open_to_edit(&out->before, context, request->recipe, may_write, err))
		return -1;
	out->before.also = request->choice;
	out->after = out->before;
	if (feedstock_render_all(&out->old_variants, context, &out->before, NULL, err))
		return -1;
	out->variants = out->old_variants;
	if (!out->variants.count)
		return error_input(err, "%s skips every variant; see its build.skip",
				   out->before.file);
	return 0;
}

/* A verdict on any other source says nothing of what the recipe builds. */
static int require_own_source(const struct context *context, const struct upkeep *upkeep,
			      const char *argument, struct error *err)
{
	const struct source *checked = NULL;

	ARRAY_EACH(const struct recipe, variant, &upkeep->variants) {
		const struct source *own = variant->sources.items;

		if (!variant->sources.count || (checked && source_fetches_same(checked, own)))
			continue;
		if (source_require_own(context, argument, variant, upkeep->after.folder, err))
			return -1;
		checked = own;
	}
	return 0;
}

static int add_listings(struct tending *tending, struct patch_outcome *outcome, struct error *err)
{
	size_t first = tending->count;

	ARRAY_EACH(const struct survey_use, use, &outcome->row->uses) {
		struct patch_listing listing = { use->judgement, outcome };
		size_t i = first;

		while (i < tending->count && tending->items[i].judgement != use->judgement)
			i++;
		if (i < tending->count)
			continue;
		if (fs_resolve(&listing.file, tending->arena, use->judgement->entry->path, err))
			return -1;
		if (!tending_still_lists(tending, &listing))
			ARRAY_PUSH(tending->arena, &tending->written,
				   (struct patch_entry){ use->judgement->entry->name,
							 use->judgement->entry->place });
		ARRAY_PUSH(tending->arena, tending, listing);
	}
	return 0;
}

static int begin_tending(struct tending *out, struct upkeep *upkeep, const struct context *context,
			 const struct upkeep_request *request, struct error *err)
{
	struct arena *arena = context->arena;
	struct survey_options *options = ARENA_NEW(arena, struct survey_options);
	const struct feedstock *feedstock = &upkeep->after;
	struct survey survey;

	*options = request->survey;
	options->previous = &upkeep->old_variants;
	*out = (struct tending){ context, arena, upkeep,
				 .folder = overlay_new(arena,
						       tree_of_folder(arena, feedstock->folder)) };
	out->written = entries_written(arena, feedstock->text, feedstock->format);
	if ((options->overrides.source &&
	     require_own_source(context, upkeep, options->overrides.source, err)) ||
	    survey_recipes(&survey, context, feedstock, &upkeep->variants, options, err) ||
	    recipe_edit_begin(&out->edit, context, feedstock, err))
		return -1;
	ARRAY_EACH(const struct survey_row, row, &survey)
		ARRAY_PUSH(arena, &upkeep->patches, (struct patch_outcome){ row });
	ARRAY_EACH(struct patch_outcome, outcome, &upkeep->patches)
		if (add_listings(out, outcome, err))
			return -1;
	return 0;
}

static int finish_tending(struct tending *tending, struct error *err)
{
	struct upkeep *upkeep = tending->upkeep;
	struct file_edits patches = { 0 };
	struct file_edit recipe;

	if (recipe_edit_finish(&upkeep->after, tending->edit, err) ||
	    overlay_edits(&patches, tending->folder, err))
		return -1;
	if (!slice_equal(upkeep->before.bytes, upkeep->after.bytes)) {
		if (recipe_file_edit(&recipe, tending->arena, &upkeep->before, &upkeep->after, err))
			return -1;
		ARRAY_PUSH(tending->arena, &upkeep->edits, recipe);
	}
	ARRAY_EACH(const struct file_edit, edit, &patches)
		ARRAY_PUSH(tending->arena, &upkeep->edits, *edit);
	return 0;
}

int prune_plan(struct upkeep *out, const struct context *context,
	       const struct upkeep_request *request, bool may_write, struct error *err)
{
	bool is_narrowed = request->choice.platform || request->choice.files.count;
	struct tending tending;
	struct recipes only;

	if (open_recipe(out, context, request, may_write, err) ||
	    (is_narrowed &&
	     feedstock_render_all(&only, context, &out->before, &request->choice, err)) ||
	    begin_tending(&tending, out, context, request, err) ||
	    tending_drop(&tending, is_narrowed ? &only : NULL, request->drop_reworked, err))
		return -1;
	return finish_tending(&tending, err);
}

/* At the present version nothing else would notice a changed source that has no patches. */
static int verify_downloads(const struct context *context, const struct upkeep *upkeep,
			    bool first_is_given, struct error *err)
{
	struct sources downloads = { 0 };

	ARRAY_EACH(const struct recipe, variant, &upkeep->variants) {
		for (size_t i = first_is_given; i < variant->sources.count; i++) {
			const struct source *source = &variant->sources.items[i];
			bool is_new = source->kind == SOURCE_URL && source->checksums.count;

			ARRAY_EACH(const struct source, known, &downloads)
				is_new = is_new && !source_fetches_same(known, source);
			if (is_new)
				ARRAY_PUSH(context->arena, &downloads, *source);
		}
	}
	if (sources_fetch_all(context, &downloads, upkeep->after.folder, err))
		return -1;
	ARRAY_EACH(const struct source, source, &downloads) {
		struct strings none = { 0 };
		struct tree tree;

		if (!source->patches.count &&
		    source_open(&tree, context, source, upkeep->after.folder, &none, err))
			return -1;
	}
	return 0;
}

static int move_to_release(struct upkeep *upkeep, const struct context *context,
			   const struct upkeep_request *request, struct error *err)
{
	const char *given = request->survey.overrides.source;
	/* Online, the URL gives the checksum, and --source must then match it. */
	struct retarget_request target = { request->to, request->accept_checksum,
					   context->offline ? given : NULL };

	if ((!target.version &&
	     newest_release(&target.version, context, &upkeep->before, upkeep->old_variants.items,
			    request->survey.upstream, err)) ||
	    retarget(&upkeep->after, &upkeep->warnings, context, &upkeep->before, &target, err) ||
	    feedstock_render_all(&upkeep->variants, context, &upkeep->after, NULL, err))
		return -1;
	return upkeep_changes_version(upkeep)
		       ? 0
		       : verify_downloads(context, upkeep, given != NULL, err);
}

int bump_plan(struct upkeep *out, const struct context *context,
	      const struct upkeep_request *request, bool may_write, struct error *err)
{
	struct tending tending;

	if (open_recipe(out, context, request, may_write, err))
		return -1;
	if (move_to_release(out, context, request, err) ||
	    begin_tending(&tending, out, context, request, err)) {
		if (err->status != STATUS_CHECKSUM || request->accept_checksum ||
		    request->survey.overrides.source)
			return -1;
		return error_set(err, STATUS_CHECKSUM,
				 "%s\nIf upstream replaced the file and you trust the "
				 "new one, add --accept-checksum",
				 err->message);
	}
	if (tending_drop(&tending, NULL, request->drop_reworked, err) ||
	    tending_refresh(&tending, err) ||
	    (request->renumber && tending_renumber(&tending, err)))
		return -1;
	return finish_tending(&tending, err);
}

bool upkeep_changes_version(const struct upkeep *upkeep)
{
	return strcmp(upkeep->old_variants.items[0].version, upkeep->variants.items[0].version) !=
	       0;
}

const char *patch_action_name(enum patch_action action)
{
	static const char *const names[] = {
		[ACTION_KEPT] = "kept",		  [ACTION_DROPPED] = "dropped",
		[ACTION_REFRESHED] = "refreshed", [ACTION_TRIMMED] = "trimmed",
		[ACTION_REBASED] = "rebased",
	};

	return names[action];
}

#include "ops/backport/recipe.h"

#include <string.h>

#include "base/buffer.h"
#include "base/path.h"
#include "ops/plan.h"
#include "ops/source/source.h"
#include "ops/upstream.h"

/* Only rendering tells where an entry is selected, so one of this name is tried first. */
#define PROBE "feedpatch-probe.patch"

/* A fork, a mirror and a local clone all keep the project's name. */
static struct slice project_name(struct arena *arena, const char *location)
{
	struct slice name = slice_of(path_name(path_clean(arena, location ? location : "")));

	slice_eat_end(&name, ".git");
	return name;
}

static const char *named_upstream(struct arena *arena, const struct backport_request *request)
{
	struct forge_link link;

	if (forge_link_parse(&link, arena, request->fixes.items[0]) && link.repository)
		return link.repository;
	return request->upstream;
}

/* NULL if this variant has no such source. */
static const struct source *choose_source(const struct recipe_target *target,
					  const struct recipe *recipe)
{
	struct arena *arena = target->context->arena;
	const char *wanted =
		slice_string(arena, project_name(arena, named_upstream(arena, target->request)));
	size_t index = target->request->source_index;

	for (size_t i = 0; i < recipe->sources.count && index == SOURCE_GUESS && *wanted; i++)
		if (slice_is_caseless(
			    project_name(arena,
					 upstream_of_source(arena, &recipe->sources.items[i])),
			    wanted))
			index = i;
	index = index == SOURCE_GUESS ? 0 : index;
	return index < recipe->sources.count ? &recipe->sources.items[index] : NULL;
}

/* Takes the probes, which come last, off a source, and counts them. */
static size_t remove_probes(struct patch_entries *patches)
{
	size_t listed = patches->count;

	while (patches->count && strcmp(ARRAY_LAST(patches)->name, PROBE) == 0)
		patches->count--;
	return listed - patches->count;
}

/*
 * Keeps `blocks` if the last adds a listing of its own. It may not: --only can leave out its
 * variants, and sources for different platforms can share one `patches:`.
 */
static int try_blocks(struct recipe_target *target, struct sources blocks, struct error *err)
{
	struct arena *arena = target->context->arena;
	struct feedstock probed = *target->feedstock;
	struct editor *editor = editor_new(arena, probed.file, probed.text, probed.format);
	struct listing_variants listings = { 0 };
	struct recipes variants;
	struct place place;

	for (size_t i = 0; i < blocks.count; i++)
		if (editor_insert(&place, editor, &blocks.items[i],
				  &(struct new_entry){ PROBE, .selector = target->request->only },
				  err))
			return -1;
	probed.text = editor_text(editor);
	if (feedstock_render_all(&variants, target->context, &probed, NULL, err))
		return target->request->only
			       ? error_wrap(err, "with --only '%s'", target->request->only)
			       : -1;
	ARRAY_EACH(const struct recipe, recipe, &variants)
		for (size_t i = 0; i < recipe->sources.count; i++) {
			size_t probes = remove_probes(&recipe->sources.items[i].patches);

			if (probes > 1)
				return 0;
			if (probes)
				ARRAY_PUSH(arena, &listings,
					   (struct listing_variant){ *recipe, i });
		}
	if (listings.count > target->listings.count) {
		target->listings = listings;
		target->blocks = blocks;
	}
	return 0;
}

int recipe_target_choose(struct recipe_target *out, const struct context *context,
			 const struct feedstock *feedstock, const struct backport_request *request,
			 struct error *err)
{
	struct arena *arena = context->arena;
	struct map tried = { arena };
	size_t built;

	*out = (struct recipe_target){ context, feedstock, request };
	if (recipe_edit_begin(&out->edit, context, feedstock, err))
		return -1;
	const struct recipes *variants = recipe_edit_variants(&built, out->edit);
	for (size_t i = 0; i < built; i++) {
		const struct source *source = choose_source(out, &variants->items[i]);
		const char *key = source ? arena_printf(arena, "%zu", source->place.start) : NULL;
		struct sources blocks = { 0 };

		if (!key || map_has(&tried, key))
			continue;
		map_put(&tried, key, NULL);
		ARRAY_EACH(const struct source, block, &out->blocks)
			ARRAY_PUSH(arena, &blocks, *block);
		ARRAY_PUSH(arena, &blocks, *source);
		if (try_blocks(out, blocks, err))
			return -1;
	}
	if (out->listings.count)
		return 0;
	if (tried.count && request->only)
		return error_input(err, "%s has no variant for which '%s' holds; check --only",
				   feedstock->file, request->only);
	return error_input(err, "%s has no such source to patch; see 'feedpatch sources'",
			   feedstock->file);
}

struct site_maker {
	const struct recipe_target *target;
	struct patch_shelf shelf;
	struct strings wanted;
	struct map trees, sites; /* by what tells them apart */
};

static int make_site(struct site **out, struct site_maker *maker, const struct plan_source *planned,
		     struct error *err)
{
	const struct recipe_target *target = maker->target;
	const struct source *source = &planned->source;
	struct arena *arena = target->context->arena;
	struct judge_options options = { target->request->fuzz, .builder = source->format };
	const char *files = source_key(arena, source);
	struct tree *tree = map_get(&maker->trees, files);
	struct buffer key = { arena };

	buffer_add_string(&key, files);
	ARRAY_EACH(const struct series_entry, entry, &planned->series)
		buffer_printf(&key, "\n%s", entry->name);
	*out = map_get(&maker->sites, buffer_string(&key));
	if (*out)
		return 0;
	if (!tree) {
		tree = ARENA_NEW(arena, struct tree);
		if (source_open(tree, target->context, source, target->feedstock->folder,
				&maker->wanted, err))
			return -1;
		map_put(&maker->trees, files, tree);
	}
	struct overlay *overlay = overlay_new(arena, *tree);

	*out = ARENA_NEW(arena, struct site);
	(*out)->tree = overlay_tree(overlay);
	map_put(&maker->sites, buffer_string(&key), *out);
	return series_judge(&(*out)->series, target->context, &planned->series, overlay, &options,
			    err);
}

int recipe_target_open(struct sites *out, const struct recipe_target *target,
		       const struct fixes *fixes, struct error *err)
{
	struct arena *arena = target->context->arena;
	struct site_maker maker = { target, { { arena } }, .trees = { arena }, .sites = { arena } };
	struct plan *plans = ARENA_ARRAY(arena, struct plan, target->listings.count);
	struct plan_overrides overrides = { target->request->source };
	struct series all = { 0 };
	struct site *site;

	ARRAY_EACH(const struct fix, fix, fixes)
		ARRAY_PUSH(arena, &all, fix->entry);
	for (size_t i = 0; i < target->listings.count; i++) {
		const struct listing_variant *listing = &target->listings.items[i];

		if (plan_of_variant(&plans[i], &maker.shelf, target->feedstock, &listing->recipe,
				    &overrides, err))
			return -1;
		ARRAY_EACH(const struct series_entry, entry,
			   &plans[i].items[listing->source].series)
			ARRAY_PUSH(arena, &all, *entry);
	}
	maker.wanted = series_wanted_paths(arena, &all);
	for (size_t i = 0; i < target->listings.count; i++) {
		const struct listing_variant *listing = &target->listings.items[i];

		if (make_site(&site, &maker, &plans[i].items[listing->source], err))
			return -1;
		strings_add_once(arena, &site->platforms, listing->recipe.platform);
	}
	*out = (struct sites){ 0 };
	ARRAY_EACH(const struct map_entry, entry, &maker.sites)
		ARRAY_PUSH(arena, out, *(const struct site *)entry->value);
	return 0;
}

struct strings recipe_target_names(const struct recipe_target *target)
{
	struct arena *arena = target->context->arena;
	const struct patch_entry *last = NULL;
	struct strings names = { 0 };
	size_t built;

	ARRAY_EACH(const struct recipe, recipe, recipe_edit_variants(&built, target->edit))
		ARRAY_EACH(const struct source, source, &recipe->sources)
			ARRAY_EACH(const struct patch_entry, entry, &source->patches) {
				strings_add_once(arena, &names, entry->name);
				if (source->place.start == target->blocks.items->place.start &&
				    (!last || entry->place.start > last->place.start))
					last = entry;
			}
	if (last)
		ARRAY_PUSH(arena, &names, last->name);
	return names;
}

int recipe_target_list(struct file_edit *out, const struct recipe_target *target,
		       const struct backports *backports, struct error *err)
{
	struct arena *arena = target->context->arena;
	struct feedstock edited;

	ARRAY_EACH(const struct backport, backport, backports) {
		struct new_entry entry = { backport->name,
					   arena_printf(arena, "backport of %s", backport->origin),
					   target->request->only };

		for (size_t i = 0; backport->name && i < target->blocks.count; i++)
			if (recipe_edit_insert(NULL, target->edit, &target->blocks.items[i], &entry,
					       err))
				return -1;
	}
	if (recipe_edit_finish(&edited, target->edit, err))
		return -1;
	return recipe_file_edit(out, arena, target->feedstock, &edited, err);
}

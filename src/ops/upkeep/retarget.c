#include "ops/upkeep/retarget.h"

#include <string.h>

#include "archive/reader.h"
#include "base/buffer.h"
#include "base/map.h"
#include "base/path.h"
#include "git/history.h"
#include "net/url.h"
#include "ops/recipe_edit.h"
#include "ops/source/origin.h"
#include "ops/source/source.h"
#include "ops/upkeep/following.h"
#include "recipe/outline.h"

#define SHORTEST_ID 7

struct retargeter {
	const struct context *context;
	struct arena *arena;
	const struct retarget_request *request;
	struct strings *warnings;
	const struct feedstock *feedstock; /* with the new version */
	const struct recipes *old;
	struct recipe_edit *edit;
	struct map measured; /* struct source, with its checksums as they are; by what it fetches */
	struct map settled;  /* the places of the checksums that have been seen to */
	const char *stood_for; /* the URL whose checksum the request's first source gave; or NULL */
	bool same_version;
	bool follows; /* some source changed with the version */
};

const char *git_source_location(struct arena *arena, const struct source *source,
				const char *recipe_folder)
{
	if (url_has_scheme(source->git) || location_is_remote(source->git))
		return source->git;
	return path_join(arena, recipe_folder, url_local_path(arena, source->git));
}

int retarget_version(struct feedstock *out, const struct context *context,
		     const struct feedstock *feedstock, const char *version, struct error *err)
{
	struct recipe_edit *edit;

	if (recipe_edit_begin(&edit, context, feedstock, err) ||
	    recipe_edit_set_version(edit, version, err))
		return -1;
	return recipe_edit_finish(out, edit, err);
}

struct sources sources_following_version(const struct context *context,
					 const struct feedstock *feedstock,
					 const struct recipe *variant)
{
	const char *other = arena_printf(context->arena, "%s1", variant->version);
	struct recipes probed = { 0 };
	struct sources following = { 0 };
	struct feedstock probe;
	struct error ignored;

	/* A bundled library may spell the same version, so change it and see what moves. */
	if (retarget_version(&probe, context, feedstock, other, &ignored) ||
	    feedstock_render_like(&probed, context, &probe, variant, &ignored))
		return variant->sources;
	ARRAY_EACH(const struct source, source, &variant->sources)
		if (!variants_fetch(&probed, source))
			ARRAY_PUSH(context->arena, &following, *source);
	return following.count ? following : variant->sources;
}

static const char *place_key(struct arena *arena, struct place place)
{
	return arena_printf(arena, "%zu", place.start);
}

/* Without the mirrors that stay, which would answer with the old release if the others failed. */
static struct strings urls_to_measure(const struct retargeter *r, const struct source *source)
{
	struct strings changed = { 0 };

	ARRAY_EACH(const char *const, url, &source->urls)
		if (!variants_have_url(r->old, *url))
			ARRAY_PUSH(r->arena, &changed, *url);
	return changed.count ? changed : source->urls;
}

/* Puts the request's archive in the place of a first source. */
static int stand_in(struct source *source, struct retargeter *r, struct error *err)
{
	const char *argument = r->request->first_source;
	const char *url = url_for_display(r->arena, source->urls.items[0]);
	struct source given;

	if (r->stood_for && strcmp(r->stood_for, url) != 0)
		return error_input(err,
				   "%s cannot stand for both %s and %s; leave out --source and "
				   "--offline",
				   argument, r->stood_for, url);
	if (source_from_argument(&given, r->arena, argument, err))
		return -1;
	if (given.kind != SOURCE_URL)
		return error_input(err,
				   "%s is a folder, which has no checksum; give --source the "
				   "release's archive",
				   argument);
	r->stood_for = url;
	source->urls = given.urls;
	source->path = given.path;
	return 0;
}

/* As source_measure; but some hosts answer for a release that they lack with a page, and a 200. */
static int measure_release(struct checksums *out, const struct retargeter *r,
			   const struct source *source, struct error *err)
{
	struct source unverified = *source;
	struct origin origin;
	struct download *download = &origin.download;

	*out = unverified.checksums = (struct checksums){ 0 };
	if (origin_open(&origin, r->context, &unverified, r->feedstock->folder, err) ||
	    checksums_measure(&download->measures, r->arena, &download->file, &source->checksums,
			      err))
		return -1;
	if (origin.kind == ORIGIN_ARCHIVE && !archive_is_recognised(&download->file))
		return error_set(err, STATUS_ENVIRONMENT,
				 "%s is no archive; check that the release is there", origin.name);
	*out = checksums_as_measured(r->arena, &source->checksums, &download->measures);
	return 0;
}

static const char *measure_key(struct arena *arena, const struct source *source)
{
	struct buffer key = { arena };

	buffer_add_string(&key, strings_join(arena, &source->urls, "\n"));
	ARRAY_EACH(const struct checksum, checksum, &source->checksums)
		buffer_printf(&key, "\n%s", hash_name(checksum->kind));
	ARRAY_EACH(const struct checksum, checksum, &source->content_checksums)
		buffer_printf(&key, "\ncontent %s", hash_name(checksum->kind));
	return buffer_string(&key);
}

static int measure(const struct source **out, struct retargeter *r, const struct source *source,
		   bool is_first, struct error *err)
{
	const char *key = measure_key(r->arena, source);
	bool is_given = is_first && r->request->first_source;
	struct source *found, fetched = *source;

	*out = map_get(&r->measured, key);
	if (*out)
		return 0;
	*out = found = ARENA_NEW(r->arena, struct source);
	fetched.urls = urls_to_measure(r, source);
	if (is_given && stand_in(&fetched, r, err))
		return -1;
	if (measure_release(&found->checksums, r, &fetched, err) ||
	    source_measure_content(&found->content_checksums, r->context, &fetched,
				   r->feedstock->folder, err))
		return error_wrap(err, "version %s", r->request->version);
	if (is_given && !r->same_version && source->checksums.count &&
	    slice_is_caseless(slice_of(source->checksums.items->hex), found->checksums.items->hex))
		return error_input(err,
				   "%s is the release that the recipe has already; give --source "
				   "the new one",
				   r->request->first_source);
	map_put(&r->measured, key, found);
	return 0;
}

/* A checksum that stays is set too, so that one which two sources share cannot change for both. */
static int set_checksums(struct retargeter *r, const struct source *source,
			 const struct checksums *written, const struct checksums *found,
			 struct error *err)
{
	ARRAY_EACH(const struct checksum, checksum, written) {
		const char *hex = checksums_find(found, checksum->kind);
		bool stays = !hex || slice_is_caseless(slice_of(checksum->hex), hex);

		map_put(&r->settled, place_key(r->arena, checksum->place), NULL);
		if ((!stays || checksum->place.line) &&
		    recipe_edit_set_checksum(r->edit, source, checksum, stays ? checksum->hex : hex,
					     err))
			return -1;
	}
	return 0;
}

/* Upstream may keep one URL for its latest release, which the recipe saves by version. */
static bool may_have_changed(const struct retargeter *r, const struct source *source)
{
	return r->request->accept_checksum || !variants_fetch_alike(r->old, source);
}

/* Downloads at once what `measure` will ask for, for the variants that are built. */
static int fetch_releases(const struct retargeter *r, const struct recipes *built,
			  struct error *err)
{
	struct sources releases = { 0 };

	ARRAY_EACH(const struct recipe, variant, built)
		for (size_t i = r->request->first_source ? 1 : 0; i < variant->sources.count; i++) {
			struct source release = variant->sources.items[i];

			if (release.kind != SOURCE_URL || !release.checksums.count ||
			    !may_have_changed(r, &release))
				continue;
			release.urls = urls_to_measure(r, &release);
			release.checksums = (struct checksums){ 0 };
			ARRAY_PUSH(r->arena, &releases, release);
		}
	if (sources_fetch_all(r->context, &releases, r->feedstock->folder, err))
		return error_wrap(err, "version %s", r->request->version);
	return 0;
}

static int update_url_source(struct retargeter *r, const struct source *source, bool is_first,
			     struct error *err)
{
	const struct source *found = source;

	if (may_have_changed(r, source) && measure(&found, r, source, is_first, err))
		return -1;
	if (set_checksums(r, source, &source->checksums, &found->checksums, err))
		return -1;
	return set_checksums(r, source, &source->content_checksums, &found->content_checksums, err);
}

static bool looks_like_commit_id(const char *rev)
{
	return strlen(rev) >= SHORTEST_ID && strspn(rev, "0123456789abcdef") == strlen(rev);
}

/* Of a source that names its release outright: only one, since others may be bundled libraries. */
static int update_git_source(struct retargeter *r, const struct recipe *variant,
			     const struct source *source, bool is_main, struct error *err)
{
	const char *version = r->request->version, *rev = NULL, *commit, *tag;
	bool stays = variants_fetch(r->old, source),
	     is_pinned = source->rev && looks_like_commit_id(source->rev);
	struct repository *repository;

	if (stays && is_main && source->rev && !is_pinned)
		rev = with_new_version(r->arena, source->rev, r->old->items[0].version, version);
	if (!source->rev || (stays && !rev && !(is_main && is_pinned && !r->follows)))
		return 0;
	if (repository_open(&repository, r->context,
			    git_source_location(r->arena, source, r->feedstock->folder), err))
		return -1;
	if (stays && is_pinned) {
		if (history_find_version(&tag, &rev, repository, version, variant->name, err))
			return -1;
		if (!tag)
			return error_input(err,
					   "%s has no tag for version %s; set the revision by hand",
					   repository_name(repository), version);
	}
	if (repository_resolve(&commit, repository, rev ? rev : source->rev, err))
		return -1;
	return recipe_edit_set_revision(r->edit, source, rev,
					source->expected_commit ? commit : NULL, err);
}

static bool is_settled(const struct retargeter *r, const struct source *source)
{
	ARRAY_EACH(const struct checksum, checksum, &source->checksums)
		if (!map_has(&r->settled, place_key(r->arena, checksum->place)))
			return false;
	return true;
}

static int update_variant(struct retargeter *r, const struct recipe *variant, bool is_built,
			  bool is_first, struct error *err)
{
	for (size_t i = 0; i < variant->sources.count; i++) {
		const struct source *source = &variant->sources.items[i];

		if (source->kind == SOURCE_GIT && is_built && !r->same_version &&
		    update_git_source(r, variant, source, i == 0, err))
			return -1;
		/* One with no checksum is fetched once, only to see that the release is there. */
		if (source->kind != SOURCE_URL || (!source->checksums.count && !is_first) ||
		    (!is_built && is_settled(r, source)) ||
		    !update_url_source(r, source, i == 0, err))
			continue;
		if (is_built)
			return -1;
		ARRAY_EACH(const struct checksum, checksum, &source->checksums)
			map_put(&r->settled, place_key(r->arena, checksum->place), NULL);
		ARRAY_PUSH(r->arena, r->warnings,
			   arena_printf(r->arena,
					"the checksum for %s, which .ci_support does not build, "
					"is still the old one: %s",
					variant->platform, err->message));
	}
	return 0;
}

/* Where the line's checksum starts, if it spells one out; else NULL. */
static const char *checksum_on(const struct outline_line *line)
{
	struct slice value = line->value;

	if (!slice_eat(&value, "'"))
		slice_eat(&value, "\"");
	for (enum hash_kind kind = 0; kind < HASH_KIND_COUNT; kind++)
		if (slice_is(line->key, hash_name(kind)) && value.len && is_hex_digit(value.ptr[0]))
			return value.ptr;
	return NULL;
}

static void warn_of_unselected_checksums(struct retargeter *r)
{
	const struct feedstock *feedstock = r->feedstock;
	struct outline outline = { 0 };

	outline_read(&outline, r->arena, feedstock->text, feedstock->format);
	for (size_t i = 0; i < outline.count; i++) {
		const char *hex = checksum_on(&outline.items[i]);

		if (!hex)
			continue;
		struct place place = { (size_t)(hex - feedstock->text.ptr) };

		if (!map_has(&r->settled, place_key(r->arena, place)))
			ARRAY_PUSH(r->arena, r->warnings,
				   arena_printf(r->arena,
						"%s:%zu: no known variant uses this checksum, so "
						"it was left as it is",
						feedstock->file, i + 1));
	}
}

static int update_sources(struct feedstock *out, struct retargeter *r, struct error *err)
{
	struct recipes now;
	size_t built;

	if (recipe_edit_begin(&r->edit, r->context, r->feedstock, err))
		return -1;
	const struct recipes *variants = recipe_edit_variants(&built, r->edit);

	ARRAY_EACH(const struct recipe, variant, variants)
		r->follows |= variant_follows(variant, r->old);
	if (fetch_releases(r, &(struct recipes){ variants->items, built }, err))
		return -1;
	for (size_t i = 0; i < variants->count; i++)
		if (update_variant(r, &variants->items[i], i < built, i == 0, err))
			return -1;
	if (!r->same_version && recipe_edit_reset_build_numbers(r->edit, err))
		return -1;
	warn_of_unselected_checksums(r);
	if (recipe_edit_finish(out, r->edit, err) ||
	    feedstock_render_all(&now, r->context, out, NULL, err))
		return -1;
	return r->same_version
		       ? 0
		       : require_following(r->warnings, r->arena, out->file, r->old, &now, err);
}

int retarget(struct feedstock *out, struct strings *warnings, const struct context *context,
	     const struct feedstock *feedstock, const struct retarget_request *request,
	     struct error *err)
{
	struct arena *arena = context->arena;
	struct feedstock versioned = *feedstock;
	struct retargeter r = { context,
				arena,
				request,
				warnings,
				&versioned,
				.measured = { arena },
				.settled = { arena } };
	struct recipe_edit *edit;
	size_t built;

	if (recipe_edit_begin(&edit, context, feedstock, err))
		return -1;
	r.old = recipe_edit_variants(&built, edit);
	const char *present = r.old->items[0].version;

	if (strcmp(request->version, present) != 0 &&
	    (recipe_edit_set_version(edit, request->version, err) ||
	     recipe_edit_finish(&versioned, edit, err)))
		return -1;
	/* 1.2-3 may be how the recipe spells the 1.2_3 that it has already. */
	r.same_version = slice_equal(versioned.text, feedstock->text);
	*out = versioned;
	return r.same_version && !request->accept_checksum ? 0 : update_sources(out, &r, err);
}

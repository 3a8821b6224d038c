#include "ops/upkeep/newest.h"

#include <jansson.h>
#include <string.h>

#include "git/release.h"
#include "git/repository.h"
#include "net/http.h"
#include "net/url.h"
#include "ops/upkeep/retarget.h"
#include "ops/upstream.h"

/* The JSON of the project behind .../packages/source/n/name/file, on PyPI or a mirror; or NULL. */
static const char *pypi_project_url(struct arena *arena, const char *url)
{
	static const char *const own_hosts[] = { "://pypi.io", "://pypi.python.org",
						 "://files.pythonhosted.org" };
	struct slice index = slice_of(url), letter, name;
	size_t at = slice_find(index, SLICE("/packages/"));
	struct slice rest = slice_skip(slice_skip(index, at), strlen("/packages/")), kind;

	if (!url_has_scheme(url) || !slice_next_field(&kind, &rest, '/') ||
	    !slice_next_field(&letter, &rest, '/') || !slice_next_field(&name, &rest, '/') ||
	    letter.len != 1 || !rest.len)
		return NULL;
	index.len = at;
	for (size_t i = 0; i < COUNT_OF(own_hosts); i++)
		if (slice_ends(index, own_hosts[i]))
			index = SLICE("https://pypi.org");
	return arena_printf(arena, "%.*s/pypi/%.*s/json", SLICE_ARGS(index), SLICE_ARGS(name));
}

static bool has_live_file(const json_t *files)
{
	for (size_t i = 0; i < json_array_size(files); i++)
		if (!json_is_true(json_object_get(json_array_get(files, i), "yanked")))
			return true;
	return false;
}

static void consider(const char **newest, struct arena *arena, const char *version)
{
	if (version && version_is_final(version) && version_order(version, *newest) > 0)
		*newest = arena_strdup(arena, version);
}

static int newest_on_pypi(const char **newest, const struct context *context, const char *url,
			  struct error *err)
{
	struct http_response response;

	if (http_get(&response, context, &(struct http_request){ url, "application/json" }, err) ||
	    http_require_success(&response, url, err))
		return -1;
	json_t *project = json_loadb(response.body.ptr, response.body.len, 0, NULL);
	json_t *releases = json_object_get(project, "releases");
	const char *latest =
		json_string_value(json_object_get(json_object_get(project, "info"), "version"));
	bool understood = latest || json_is_object(releases);

	for (void *each = json_object_iter(releases); each;
	     each = json_object_iter_next(releases, each))
		if (has_live_file(json_object_iter_value(each)))
			consider(newest, context->arena, json_object_iter_key(each));
	/* PyPI has deprecated the list, and then gives only its own idea of the latest. */
	if (!json_object_size(releases))
		consider(newest, context->arena, latest);
	json_decref(project);
	if (!understood)
		return error_set(err, STATUS_ENVIRONMENT,
				 "%s is not PyPI's JSON; name the version with --to",
				 url_for_display(context->arena, url));
	return 0;
}

static int newest_tag(const char **newest, const struct context *context, const char *location,
		      const struct recipe *variant, struct error *err)
{
	struct arena *arena = context->arena;
	struct strings tags = { 0 };

	if (remote_tags(&tags, context, location, err))
		return -1;
	struct strings releases = tags_final_releases(arena, &tags);

	if (!releases.count)
		return error_input(err,
				   "%s has no tag of a final release; name the version with --to",
				   location_for_display(arena, location));
	ARRAY_EACH(const char *, tag, &releases)
		consider(newest, arena, tag_version(arena, *tag));
	if (!tags_find_version(arena, &tags, variant->version, variant->name))
		context_notice(context,
			       "%s has no tag for the present version, %s; check that its tags "
			       "count as the recipe does",
			       location_for_display(arena, location), variant->version);
	return 0;
}

int newest_release(const char **out, const struct context *context,
		   const struct feedstock *feedstock, const struct recipe *variant,
		   const char *upstream, struct error *err)
{
	struct arena *arena = context->arena;

	*out = variant->version;
	if (upstream)
		return newest_tag(out, context, upstream, variant, err);
	struct sources sources = sources_following_version(context, feedstock, variant);

	ARRAY_EACH(const struct source, source, &sources) {
		ARRAY_EACH(const char *, url, &source->urls) {
			const char *project = pypi_project_url(arena, *url);

			if (project)
				return newest_on_pypi(out, context, project, err);
		}
		upstream = source->git ? git_source_location(arena, source, feedstock->folder)
				       : upstream_of_source(arena, source);
		if (upstream)
			return newest_tag(out, context, upstream, variant, err);
	}
	return error_input(err,
			   "%s: no source is on PyPI or on a forge, so its releases are not known; "
			   "give --to VERSION, or --upstream REPO",
			   feedstock->file);
}

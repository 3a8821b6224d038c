#include "ops/upstream.h"

#include <string.h>

/* What follows OWNER/NAME in a download's path on GitHub, Gitea, Forgejo and sourcehut. */
static const char *const download_routes[] = { "archive/", "releases/download/", "tarball/",
					       "zipball/" };

static const char *join(struct arena *arena, struct slice origin, struct slice path)
{
	return path.len ? arena_printf(arena, "%.*s/%.*s", SLICE_ARGS(origin), SLICE_ARGS(path))
			: NULL;
}

/* Whether the rest of a URL on this origin is a download of the repository before it. */
static bool is_download(struct slice origin, struct slice route)
{
	/* These hosts have folders called archive, but are no forges. */
	if (slice_ends(origin, "://cran.r-project.org") || slice_ends(origin, "sourceforge.net"))
		return false;
	for (size_t i = 0; i < COUNT_OF(download_routes); i++)
		if (slice_starts(route, download_routes[i]))
			return true;
	return slice_ends(origin, "://bitbucket.org") &&
	       (slice_starts(route, "get/") || slice_starts(route, "downloads/"));
}

const char *upstream_of_url(struct arena *arena, const char *url)
{
	struct slice whole = { url, strcspn(url, "?#") }, path = whole, host, owner, name;

	if ((!slice_eat(&path, "https://") && !slice_eat(&path, "http://")) ||
	    !slice_next_field(&host, &path, '/'))
		return NULL;
	struct slice origin = { url, (size_t)(host.ptr - url) + host.len };
	bool is_codeload = slice_is(host, "codeload.github.com");

	/* GitLab's groups nest, so it marks where the project's path ends. cgit has /snapshot/. */
	size_t end = slice_find(path, SLICE("/-/"));
	if (end != SLICE_NOT_FOUND && !slice_contains(host, "npmjs"))
		return join(arena, origin, slice_take(path, end));
	end = slice_find(path, SLICE(".git/snapshot/"));
	if (end != SLICE_NOT_FOUND)
		return join(arena, origin, slice_take(path, end + strlen(".git")));

	bool is_api = slice_is(host, "api.github.com") && slice_eat(&path, "repos/");
	struct slice route = path;
	if (!slice_next_field(&owner, &route, '/') || !slice_next_field(&name, &route, '/') ||
	    !(is_codeload || is_download(origin, route)))
		return NULL;
	return join(arena, is_codeload || is_api ? SLICE("https://github.com") : origin,
		    slice_take(path, owner.len + 1 + name.len));
}

const char *upstream_of_source(struct arena *arena, const struct source *source)
{
	const char *upstream = source->git;

	for (size_t i = 0; !upstream && i < source->urls.count; i++)
		upstream = upstream_of_url(arena, source->urls.items[i]);
	return upstream;
}

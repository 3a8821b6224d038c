#include "ops/backport/forge.h"

#include <stdlib.h>
#include <string.h>

#include "git/repository.h"
#include "net/http.h"
#include "net/url.h"
#include "patch/mail.h"

#define SHORTEST_ID 7

static bool consists_of(struct slice text, bool (*is_member)(char))
{
	for (size_t i = 0; i < text.len; i++)
		if (!is_member(text.ptr[i]))
			return false;
	return text.len > 0;
}

static bool is_id(struct slice text)
{
	return text.len >= SHORTEST_ID && text.len <= ID_LENGTH && consists_of(text, is_hex_digit);
}

/* A pull request's tabs are the pull request, but one of its commits is that commit alone. */
static struct slice chosen_commit(struct slice tabs, struct slice query)
{
	struct slice field;

	if (slice_eat(&tabs, "commits/") || slice_eat(&tabs, "changes/") ||
	    slice_eat(&tabs, "files/"))
		return tabs;
	while (slice_next_field(&field, &query, '&'))
		if (slice_eat(&field, "commit_id="))
			return field;
	return SLICE("");
}

/* `route` is what follows the project's path. Gives the route's plainest first name, or NULL. */
static const char *read_route(struct forge_link *out, struct arena *arena, struct slice route,
			      struct slice query)
{
	struct slice kind, id;

	if (!slice_next_field(&kind, &route, '/'))
		return NULL;
	if (slice_is(kind, "compare") && slice_contains(route, "..")) {
		out->page = FORGE_COMPARISON;
		out->id = slice_string(arena, route);
		return "compare";
	}
	if (!slice_next_field(&id, &route, '/'))
		return NULL;
	bool is_pull =
		consists_of(id, is_digit) && (slice_is(kind, "pull") || slice_is(kind, "pulls") ||
					      slice_is(kind, "merge_requests"));
	struct slice commit = is_pull ? chosen_commit(route, query) : id;

	out->is_gitlab |= is_pull && slice_is(kind, "merge_requests");
	if (is_pull && !commit.len) {
		out->page = FORGE_PULL_REQUEST;
		out->id = slice_string(arena, id);
		return slice_string(arena, kind);
	}
	if (!is_id(commit) || (!is_pull && (!slice_is(kind, "commit") || route.len)))
		return NULL;
	out->page = FORGE_COMMIT;
	out->id = slice_string(arena, commit);
	return "commit";
}

bool forge_link_parse(struct forge_link *out, struct arena *arena, const char *url)
{
	struct slice whole = { url, strcspn(url, "#") }, rest = whole, address, host, name;

	*out = (struct forge_link){ FORGE_OTHER_PATCH, .url = slice_string(arena, whole) };
	if ((!slice_eat(&rest, "https://") && !slice_eat(&rest, "http://")) ||
	    !slice_next_field(&address, &rest, '?') || !slice_next_field(&host, &address, '/'))
		return false;
	bool is_patch = slice_eat_end(&address, ".patch") || slice_eat_end(&address, ".diff");
	slice_eat_end(&address, "/");

	/* The project's path has two names, or more where groups nest. */
	struct slice route = address;
	for (size_t names = 1; slice_next_field(&name, &route, '/'); names++) {
		struct forge_link link = { 0 };
		struct slice own = route;
		bool has_dash = link.is_gitlab = slice_eat(&own, "-/");
		const char *kind = names >= 2 ? read_route(&link, arena, own, rest) : NULL;
		const char *end = name.ptr + name.len;

		if (!kind)
			continue;
		link.repository = slice_string(arena, (struct slice){ url, (size_t)(end - url) });
		link.project = link.repository + (address.ptr - url);
		link.url = arena_printf(arena, "%s/%s%s/%s", link.repository, has_dash ? "-/" : "",
					kind, link.id);
		*out = link;
		return true;
	}
	return is_patch;
}

const char *forge_pull_ref(struct arena *arena, const struct forge_link *link)
{
	return arena_printf(arena, "refs/%s/%s/head", link->is_gitlab ? "merge-requests" : "pull",
			    link->id);
}

static const char *variable(const char *name, const char *other_name)
{
	const char *value = getenv(name);

	if (value && *value)
		return value;
	return other_name ? variable(other_name, NULL) : NULL;
}

/* `host` is as the forges' own tools take it: a name, which means HTTPS, or a URL. */
static bool is_on_host(struct arena *arena, const struct forge_link *link, const char *host)
{
	if (!host)
		return false;
	const char *url = url_has_scheme(host) ? host : arena_printf(arena, "https://%s", host);
	return strcmp(url_origin(arena, url), url_origin(arena, link->url)) == 0;
}

/* GitHub's pages take no token, but its API gives the same text. */
static struct http_request github_request(struct arena *arena, const struct forge_link *link)
{
	static const char *const collections[] = { "commits", "pulls", "compare" };
	const char *token = NULL, *api = "https://api.github.com";

	if (is_on_host(arena, link, "github.com")) {
		token = variable("GH_TOKEN", "GITHUB_TOKEN");
	} else if (is_on_host(arena, link, variable("GH_HOST", NULL))) {
		token = variable("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN");
		api = arena_printf(arena, "%s/api/v3", url_origin(arena, link->url));
	}
	if (!token)
		return (struct http_request){ 0 };
	return (struct http_request){ arena_printf(arena, "%s/repos/%s/%s/%s", api, link->project,
						   collections[link->page], link->id),
				      "application/vnd.github.patch",
				      arena_printf(arena, "Authorization: Bearer %s", token) };
}

/* Its URL is NULL if the user has no token for this host. */
static struct http_request request_with_token(struct arena *arena, const struct forge_link *link,
					      const char *patch_url)
{
	const char *host = variable("GITLAB_HOST", NULL), *token = variable("GITLAB_TOKEN", NULL);

	if (link->page == FORGE_OTHER_PATCH)
		return (struct http_request){ 0 };
	if (token && is_on_host(arena, link, host ? host : "gitlab.com"))
		return (struct http_request){ patch_url, NULL,
					      arena_printf(arena, "PRIVATE-TOKEN: %s", token) };
	return github_request(arena, link);
}

static bool is_web_page(const struct http_response *response)
{
	return slice_starts(slice_trim_start(response->body), "<");
}

/* A private project is hidden behind a 404, or a redirect to a form. */
static bool is_refusal(const struct http_response *response)
{
	return response->status / 100 == 4 || (response->status == 200 && is_web_page(response));
}

/* GitHub may say so with a 403, and of its secondary limits only in the body. */
static bool is_rate_limited(const struct http_response *response)
{
	return response->status == 429 ||
	       (response->status == 403 &&
		(slice_is(slice_of(http_header(response, "X-RateLimit-Remaining")), "0") ||
		 http_header(response, "Retry-After") ||
		 slice_contains(response->body, "rate limit")));
}

/* What follows "wait". A reset time is sent with every reply, so Retry-After goes first. */
static const char *how_long(struct arena *arena, const struct http_response *response)
{
	struct slice delay = slice_of(http_header(response, "Retry-After"));
	struct slice reset = slice_of(http_header(response, "X-RateLimit-Reset"));
	uint64_t seconds;

	if (slice_eat_number(&seconds, &delay))
		return arena_printf(arena, "%llu s", (unsigned long long)seconds);
	if (slice_is(slice_of(http_header(response, "X-RateLimit-Remaining")), "0") &&
	    slice_eat_number(&seconds, &reset))
		return arena_printf(arena, "until %s",
				    mail_format_date(arena, (int64_t)seconds, 0));
	return "a minute or more";
}

static int check_response(struct arena *arena, const struct http_response *response,
			  const char *url, struct error *err)
{
	static const char *const advice = "set the host's token (see 'feedpatch backport --help'), "
					  "or give a clone with --upstream";
	const char *shown = url_for_display(arena, url);

	if (response->status / 100 == 2 && is_web_page(response))
		return error_input(err,
				   "%s is a web page, not a patch; if it asks you to sign in, %s",
				   shown, advice);
	if (is_rate_limited(response))
		return error_set(err, STATUS_ENVIRONMENT,
				 "cannot fetch %s: HTTP %ld: over the rate limit; wait %s, %s",
				 shown, response->status, how_long(arena, response), advice);
	if (is_refusal(response))
		return error_set(err, STATUS_ENVIRONMENT,
				 "cannot fetch %s: HTTP %ld; check the URL, and if the project is "
				 "private, %s",
				 shown, response->status, advice);
	return http_require_success(response, url, err);
}

int forge_fetch_patch(struct patch **out, const struct context *context,
		      const struct forge_link *link, struct error *err)
{
	struct arena *arena = context->arena;
	struct http_request request = { link->page == FORGE_OTHER_PATCH
						? link->url
						: arena_printf(arena, "%s.patch", link->url) };
	struct http_request with_token = request_with_token(arena, link, request.url);
	const char *shown = url_for_display(arena, request.url);
	struct http_response response;

	if (http_get(&response, context, &request, err))
		return -1;
	if (is_refusal(&response) && with_token.url) {
		request = with_token;
		if (http_get(&response, context, &request, err))
			return -1;
	}
	if (check_response(arena, &response, request.url, err))
		return -1;
	if (patch_parse(out, arena, response.body, err))
		return error_wrap(err, "%s is not a patch", shown);
	if (!(*out)->commits.count)
		return error_input(err, "%s is empty, not a patch; give a clone with --upstream",
				   shown);
	return 0;
}

/* Commits and pull requests on GitHub, GitLab and their like, known by their URL's path. */
#ifndef OPS_BACKPORT_FORGE_H
#define OPS_BACKPORT_FORGE_H

#include "base/context.h"
#include "patch/patch.h"

enum forge_page {
	FORGE_COMMIT,
	FORGE_PULL_REQUEST,
	FORGE_COMPARISON,
	FORGE_OTHER_PATCH, /* any other URL that ends in .patch or .diff */
};

struct forge_link {
	enum forge_page page;
	bool is_gitlab;
	const char *url;	/* the page's plainest form, with any credentials */
	const char *repository; /* its URL; NULL for any other patch */
	const char *project;	/* OWNER/NAME */
	const char *id;		/* of the commit, perhaps abbreviated; a number; or A...B */
};

/* False if the URL is none of those pages. */
bool forge_link_parse(struct forge_link *out, struct arena *arena, const char *url);

/* The ref that holds a pull request's commits. */
const char *forge_pull_ref(struct arena *arena, const struct forge_link *link);

/* Downloads the page's patch. A token is sent only after a refusal, and only to its host. */
int forge_fetch_patch(struct patch **out, const struct context *context,
		      const struct forge_link *link, struct error *err);

#endif

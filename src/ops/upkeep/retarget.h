/* Points a recipe at another release: its version, build number, git tags and checksums. */
#ifndef OPS_UPKEEP_RETARGET_H
#define OPS_UPKEEP_RETARGET_H

#include "ops/feedstock.h"

struct retarget_request {
	const char *version;
	bool accept_checksum; /* measure the sources whose URLs stay the same, too */
	/* An archive to measure in place of the first source's download; or NULL. */
	const char *first_source;
};

/*
 * Gives the feedstock with its edited text, downloading each source that changes. At the present
 * version only checksums can change. Appends to `warnings` what it had to leave to a person.
 */
int retarget(struct feedstock *out, struct strings *warnings, const struct context *context,
	     const struct feedstock *feedstock, const struct retarget_request *request,
	     struct error *err);

/* The sources of a variant that would change with the version, or else all of them. */
struct sources sources_following_version(const struct context *context,
					 const struct feedstock *feedstock,
					 const struct recipe *variant);

/* Where a git source's repository is, from the working folder. */
const char *git_source_location(struct arena *arena, const struct source *source,
				const char *recipe_folder);

/* Sets the version and nothing else; fetches nothing. */
int retarget_version(struct feedstock *out, const struct context *context,
		     const struct feedstock *feedstock, const char *version, struct error *err);

#endif

/* What the names of tags say about releases. Nothing here needs a repository. */
#ifndef GIT_RELEASE_H
#define GIT_RELEASE_H

#include "base/slice.h"

/* The version that a tag spells, as "1.2.3" for v1.2.3 or name-1_2_3; or NULL. */
const char *tag_version(struct arena *arena, const char *tag);

/* Whether a version, or the tag, is a final release: not a candidate, a nightly or a side build. */
bool version_is_final(const char *version);
bool tag_is_final(const char *tag);

/* As strcmp. 1.2 equals 1.2.0; 1.2rc1 comes before it, and 1.2.post1 and 1.2k after. */
int version_order(const char *a, const char *b);

/*
 * The final releases among `tags`, lowest first. Where tags carry several names, only those with
 * the commonest name or with none count: the others are of sub-projects.
 */
struct strings tags_final_releases(struct arena *arena, const struct strings *tags);

/* The tag that spells `version`; NULL if none does, or several do equally. `name` may be NULL. */
const char *tags_find_version(struct arena *arena, const struct strings *tags, const char *version,
			      const char *name);

#endif

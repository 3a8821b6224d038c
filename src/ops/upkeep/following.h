/* Whether sources follow a change of version, so that no old files are built under the new one. */
#ifndef OPS_UPKEEP_FOLLOWING_H
#define OPS_UPKEEP_FOLLOWING_H

#include "base/error.h"
#include "recipe/recipe.h"

/* Whether some variant fetches this very source, whatever folder or file name it gives it. */
bool variants_fetch(const struct recipes *variants, const struct source *source);

/* The same, but with the same folder and file name. */
bool variants_fetch_alike(const struct recipes *variants, const struct source *source);

bool variants_have_url(const struct recipes *variants, const char *url);

/* Whether the variant fetches anything that none of `old` did. */
bool variant_follows(const struct recipe *variant, const struct recipes *old);

/* The text with `new` for the version `old`, as in v1.2 or curl-8_4_0; NULL if it has none. */
const char *with_new_version(struct arena *arena, const char *text, const char *old,
			     const char *new);

/*
 * Compares the variants of the recipe `file` after a change of version with those before. Fails if
 * no source changed, or none of a variant that still names the old version; warns of lesser doubts.
 */
int require_following(struct strings *warnings, struct arena *arena, const char *file,
		      const struct recipes *old, const struct recipes *now, struct error *err);

#endif

/* Where a recipe's source is developed, worked out from its URL. */
#ifndef OPS_UPSTREAM_H
#define OPS_UPSTREAM_H

#include "recipe/recipe.h"

/* The repository behind the URL of a forge's archive or release file, on any host; or NULL. */
const char *upstream_of_url(struct arena *arena, const char *url);

/* A git source's own repository, or that of the first URL that tells; or NULL. */
const char *upstream_of_source(struct arena *arena, const struct source *source);

#endif

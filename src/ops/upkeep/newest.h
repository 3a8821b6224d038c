/* Finds the newest final release of what a recipe packages. */
#ifndef OPS_UPKEEP_NEWEST_H
#define OPS_UPKEEP_NEWEST_H

#include "ops/feedstock.h"

/*
 * From the tags of `upstream`; if that is NULL, from PyPI or the repository that the source's URL
 * points to. Gives the variant's own version if nothing is newer.
 */
int newest_release(const char **out, const struct context *context,
		   const struct feedstock *feedstock, const struct recipe *variant,
		   const char *upstream, struct error *err);

#endif

/* What to prepare: each source of one variant, with its series read. */
#ifndef OPS_PLAN_H
#define OPS_PLAN_H

#include "base/map.h"
#include "ops/feedstock.h"
#include "ops/series.h"

struct plan_source {
	struct source source;
	struct series series;
};

struct plan {
	const char *folder; /* where relative paths start: the recipe's */
	/* Both are NULL for a quilt series with a source of its own. */
	const struct feedstock *feedstock;
	const struct recipe *recipe;
	ARRAY(struct plan_source);
};

/* What stands in for parts of a recipe; each may be NULL. */
struct plan_overrides {
	const char *source; /* an archive, a folder or a URL, for the first source */
	const char *series; /* a quilt series, for the first source's patches */
};

/* Both arguments must outlive the plan. */
int plan_of_recipe(struct plan *out, struct arena *arena, const struct feedstock *feedstock,
		   const struct recipe *recipe, const struct plan_overrides *overrides,
		   struct error *err);

/* The patch files that are read already: `struct patch_shelf shelf = { { arena } };`. */
struct patch_shelf {
	struct map entries;
};

/* As plan_of_recipe, for variants that share their patches. */
int plan_of_variant(struct plan *out, struct patch_shelf *shelf, const struct feedstock *feedstock,
		    const struct recipe *recipe, const struct plan_overrides *overrides,
		    struct error *err);

/* With no recipe: both overrides must be there. */
int plan_of_overrides(struct plan *out, struct arena *arena, const struct plan_overrides *overrides,
		      struct error *err);

#endif

/* What else may need a patch's file, which must then be neither deleted nor renamed. */
#ifndef OPS_PATCH_USERS_H
#define OPS_PATCH_USERS_H

#include "ops/feedstock.h"

/* The recipe, or a script or YAML file near it, that names the file but for an entry; or NULL. */
int patch_find_user(const char **out, struct arena *arena, const struct feedstock *feedstock,
		    const char *name, struct error *err);

/*
 * Why the file of a dropped entry has to stay, in a sentence; or NULL. `others` are the entries
 * that are left, as written or as rendered.
 */
int patch_reason_to_stay(const char **out, struct arena *arena, const struct feedstock *feedstock,
			 const struct patch_entries *others, const char *name, struct error *err);

#endif

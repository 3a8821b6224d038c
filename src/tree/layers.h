/* Several trees as one, as when a recipe's sources land in one work folder. */
#ifndef TREE_LAYERS_H
#define TREE_LAYERS_H

#include "tree/tree.h"

/* What `whole` holds in `folder`; nothing if it has no such folder. */
struct tree tree_below(struct arena *arena, struct tree whole, const char *folder);

/* `stock`, with `graft` in the place of all that it holds in `folder`. */
struct tree tree_with_graft(struct arena *arena, struct tree stock, struct tree graft,
			    const char *folder);

/*
 * `upper`, and `lower` wherever that has nothing. If it `nests`, a name at the top of `upper` that
 * is a folder in `lower` lies inside that folder instead, as `mv` leaves it.
 */
struct tree tree_of_layers(struct arena *arena, struct tree upper, struct tree lower, bool nests);

#endif

/* Several trees as one, as when a recipe's sources land in one work folder. */
#ifndef TREE_LAYERS_H
#define TREE_LAYERS_H

#include "tree/tree.h"

/* `upper`, and wherever it has nothing, `lower` as if that lay in `folder` ("" for the top). */
struct tree tree_of_layers(struct arena *arena, struct tree upper, struct tree lower,
			   const char *folder);

#endif

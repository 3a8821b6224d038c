/* Patch files that lie beside a recipe or a series, and that nothing there speaks of. */
#ifndef OPS_STRAYS_H
#define OPS_STRAYS_H

#include "base/slice.h"

/*
 * The *.patch and *.diff files, from `folder`, that are not `listed` and that no other file there
 * names or matches with a wildcard. It looks in the folder itself, beside each listed patch, and in
 * folders with "patch" in their name. This is only advice, so what cannot be read is passed over.
 */
struct strings strays_find(struct arena *arena, const char *folder, const struct strings *listed);

#endif

/* Names a recipe's next patch as its other patches are named. */
#ifndef OPS_PATCH_NAME_H
#define OPS_PATCH_NAME_H

#include "base/error.h"
#include "base/slice.h"

/*
 * `listed` are the present names, from the recipe's `folder` and in order; the new one, which no
 * file has, is appended. With none, it is patches/0001-SUBJECT.patch.
 */
int patch_name_next(struct strings *listed, struct arena *arena, const char *folder,
		    const char *subject, struct error *err);

#endif

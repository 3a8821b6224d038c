/* Conda's order of versions, and its version specs. */
#ifndef RECIPE_VERSION_H
#define RECIPE_VERSION_H

#include "base/slice.h"

/* Versions rise as 1.0rc1 < 1.0 = 1.0.0 < 1.0.post1 < 1.1. Whether one satisfies a spec such as
 * ">=2,<3|4.*". False if the spec is no spec. */
bool version_matches(bool *out, struct slice version, struct slice spec);

#endif

/* Conda's order of versions, and its version specs. */
#ifndef RECIPE_VERSION_H
#define RECIPE_VERSION_H

#include "base/slice.h"

/* As strcmp. 1.0rc1 < 1.0 = 1.0.0 < 1.0.post1 < 1.1 */
int version_compare(struct slice a, struct slice b);

/* Whether the version satisfies a spec such as ">=2,<3|4.*". False if the spec is no spec. */
bool version_matches(bool *out, struct slice version, struct slice spec);

#endif

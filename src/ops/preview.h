/* A recipe as a bump would leave it, worked out in memory. */
#ifndef OPS_PREVIEW_H
#define OPS_PREVIEW_H

#include "ops/check.h"

/* The chosen variants at the request's version: at least one. `present` are those at its own. */
int preview_variants(struct recipes *out, const struct context *context,
		     const struct feedstock *feedstock, const struct recipes *present,
		     const struct check_request *request, struct error *err);

#endif

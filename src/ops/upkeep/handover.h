/* What `edit` must be told, to open a patch that `prune` or `bump` has left to a person. */
#ifndef OPS_UPKEEP_HANDOVER_H
#define OPS_UPKEEP_HANDOVER_H

#include "ops/upkeep/upkeep.h"

struct handover {
	const struct survey_use *use; /* that fails; on this machine's platform if one does */
	const char *base;	      /* what the series was written for; or NULL */
	struct strings variant_files; /* that choose the use's variant */
	bool needs_values;	      /* no file does; only that variant's values would */
};

struct handover handover_of(const struct context *context, const struct upkeep_request *request,
			    const struct upkeep *upkeep, const struct survey_row *row);

#endif

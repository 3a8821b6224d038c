/*
 * Puts sources on disk. The folder must be absent or empty. The work is done in a staging folder
 * and moved in last, so a failure or a signal leaves the folder as it was; what a killed run leaves
 * is removed by the next.
 */
#ifndef OPS_PREPARE_H
#define OPS_PREPARE_H

#include "ops/verdict.h"

struct plan;

struct preparation {
	/* One for each source, in order, up to the first whose series was not accepted. */
	ARRAY(struct judgements);
	bool accepted; /* every series applied, and the folder holds the tree */
};

/* Fetches, verifies, unpacks and patches each source. A series that fails is a result. */
int prepare_plan(struct preparation *out, const struct context *context, const struct plan *plan,
		 const char *folder, const struct judge_options *options, bool strict,
		 struct error *err);

/* One source, unpatched and without a path's `.git`, at the top whatever its `folder` says. */
int prepare_unpatched(const struct context *context, const struct source *source,
		      const char *recipe_folder, const char *folder, struct error *err);

#endif

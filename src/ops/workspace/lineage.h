/* Tells which recorded commit each present one is, after amends, rebases and squashes. */
#ifndef OPS_WORKSPACE_LINEAGE_H
#define OPS_WORKSPACE_LINEAGE_H

#include "ops/workspace/workspace.h"

struct descendant {
	const struct commit *commit;
	const struct commit *recorded; /* as it was last read or saved; NULL for a new commit */
	size_t patch, part;	       /* of `recorded`: the patch, and the commit of its file */
};

struct lineage {
	ARRAY(struct descendant);
};

/* The commits after the source up to `head`, the oldest first. They must lie in one line. */
int lineage_trace(struct lineage *out, const struct workspace *workspace, const char *head,
		  struct error *err);

/* The value of the commit's first WORKSPACE_TRAILER, or NULL. */
const char *lineage_key(struct arena *arena, const struct commit *commit);

/* The commit's body without those trailers. */
const char *lineage_plain_body(struct arena *arena, const struct commit *commit);

#endif

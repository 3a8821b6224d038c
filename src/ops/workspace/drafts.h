/* The patch files that a workspace's commits stand for. */
#ifndef OPS_WORKSPACE_DRAFTS_H
#define OPS_WORKSPACE_DRAFTS_H

#include "ops/workspace/lineage.h"

#define NEW_PATCH SIZE_MAX

/* Neighbouring commits that make one patch file. */
struct patch_draft {
	size_t patch; /* its index in the recorded series, or NEW_PATCH */
	struct lineage commits;
	struct steps steps; /* one for each of them */
	bool is_changed;    /* false if the file that is there still says just this */
	struct slice bytes;
	const char *problem; /* why the builder would not take it; or NULL */
	const char *name;    /* of a new patch, the caller's to choose */
};

struct patch_drafts {
	ARRAY(struct patch_draft);
};

/* In the order of the commits up to `head`, less those that change nothing. */
int patch_drafts_make(struct patch_drafts *out, const struct workspace *workspace, const char *head,
		      struct error *err);

/* The draft of a recorded patch, or NULL if no commit of it is left. */
struct patch_draft *patch_drafts_find(const struct patch_drafts *drafts, size_t patch);

#endif

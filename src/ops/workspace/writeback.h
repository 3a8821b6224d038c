/* The edits of a recipe's folder, in memory, that make its series say what the drafts do. */
#ifndef OPS_WORKSPACE_WRITEBACK_H
#define OPS_WORKSPACE_WRITEBACK_H

#include "ops/workspace/drafts.h"

enum save_action {
	SAVE_KEPT,
	SAVE_MOVED, /* in the recipe, with its file as it was */
	SAVE_REWRITTEN,
	SAVE_ADDED,
	SAVE_DROPPED,
};

struct saved_patch {
	const char *name;
	enum save_action action;
	const char *warning; /* or NULL */
};

struct saved_patches {
	ARRAY(struct saved_patch);
};

struct writeback {
	struct saved_patches patches; /* those with commits in their order, then the others */
	struct file_edits edits;      /* from the recipe's folder */
	struct feedstock feedstock;   /* with the edits */
	struct recipes variants;      /* that the recipe has now; none if nothing changes */
};

/* Names the new drafts too. */
int writeback_plan(struct writeback *out, const struct workspace *workspace,
		   struct patch_drafts *drafts, struct error *err);

const char *save_action_name(enum save_action action);

#endif

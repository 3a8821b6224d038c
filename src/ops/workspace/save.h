/* Writes a workspace's commits back to its recipe, first finishing a series that had stopped. */
#ifndef OPS_WORKSPACE_SAVE_H
#define OPS_WORKSPACE_SAVE_H

#include "ops/workspace/proof.h"
#include "ops/workspace/replay.h"

struct save_request {
	const char *folder;
	bool drop;  /* the commit that was stopped at is not needed */
	bool force; /* whatever becomes of other variants */
	bool dry_run;
};

/* Only the first of these changes the recipe. */
enum save_result {
	SAVE_DONE,
	SAVE_UNRESOLVED,  /* see `refusal` */
	SAVE_STOPPED,	  /* at the next conflict */
	SAVE_WOULD_BREAK, /* another variant */
};

struct save_report {
	enum save_result result;
	struct record record;
	const char *refusal;
	struct replay replay; /* of the patches after a conflict that was resolved */
	struct writeback writeback;
	struct judgements judgements; /* of the series as it is saved */
	struct casualties casualties;
	struct strings untracked; /* files in the workspace that no patch has */
};

int workspace_save(struct save_report *out, const struct context *context,
		   const struct save_request *request, struct error *err);

#endif

/* Makes a workspace from a recipe. See docs/edit.md. */
#ifndef OPS_WORKSPACE_EDIT_H
#define OPS_WORKSPACE_EDIT_H

#include "ops/workspace/replay.h"

#define EDIT_ANY_SOURCE SIZE_MAX

struct edit_request {
	const struct plan *plan;      /* of a recipe */
	struct variant_choice choice; /* that it was rendered with */
	size_t source;		      /* an index; or any, for the first that has patches */
	const char *folder;	      /* absent or empty, and left so on failure */
	const char *old_base;	      /* what --base said, or NULL */
	const char *given_source;     /* what --source said, or NULL; the plan has it already */
	size_t fuzz;
};

struct edit_report {
	struct record record;
	struct replay replay;
};

/* A conflict is a result: the workspace is made, and stands at it. */
int workspace_edit(struct edit_report *out, const struct context *context,
		   const struct edit_request *request, struct error *err);

#endif

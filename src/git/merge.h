/*
 * Makes one commit's change in another tree, as git cherry-pick would. Trees are given by id. New
 * objects are written, so begin a draft (git/draft.h) first.
 */
#ifndef GIT_MERGE_H
#define GIT_MERGE_H

#include "git/repository.h"

struct merge_conflict {
	const char *path; /* as the commit names it */
	const char *reason;
};

struct merge_conflicts {
	ARRAY(struct merge_conflict);
};

struct merge {
	const char *tree; /* NULL after a conflict */
	struct merge_conflicts conflicts;
	size_t files; /* that the commit changes */
};

enum merge_direction {
	MERGE_PICK,
	MERGE_REVERT
};

int commit_tree(const char **out, struct repository *repository, const char *commit,
		struct error *err);

/* The change is that against the commit's first parent. */
int merge_commit(struct merge *out, struct repository *repository, const char *commit,
		 enum merge_direction direction, const char *onto_tree, struct error *err);

/* Whether the merge was clean and left the tree as it was. */
bool merge_is_empty(const struct merge *merge, const char *onto_tree);

#endif

/*
 * A repository with a work tree, in which a person edits a series. Nothing here writes to the work
 * tree, applies a filter or needs a git identity. A `commit` parameter is a full id.
 */
#ifndef GIT_WORKBENCH_H
#define GIT_WORKBENCH_H

#include "git/repository.h"

#define WORKBENCH_BRANCH "series"

/* Makes `folder` a repository whose one commit holds all that is in it, ignored files too. */
int workbench_create(struct repository **out, const struct context *context, const char *folder,
		     const struct signature *author, const char *message, struct error *err);

/* Fails if a rebase, a merge or the like is under way. */
int workbench_require_rest(struct repository *repository, struct error *err);

/* Makes a commit that no branch has yet. `parent` may be NULL. */
int workbench_commit(const char **out, struct repository *repository, const char *parent,
		     const struct file_edits *edits, const struct signature *author,
		     const char *message, struct error *err);

/* Points a reference, such as refs/tags/x, at the commit. */
int workbench_name(struct repository *repository, const char *reference, const char *commit,
		   struct error *err);

/* Moves HEAD's branch to the commit, and makes the index the same. */
int workbench_move_head(struct repository *repository, const char *commit, struct error *err);

/* A file that did not merge. Any side may be absent. */
struct unmerged_file {
	const char *path;
	struct file base, ours, theirs;
};

struct unmerged_files {
	ARRAY(struct unmerged_file);
};

/* Leaves the index as a merge that stopped would: `clean` staged, and the others unmerged. */
int workbench_stage_conflict(struct repository *repository, const struct file_edits *clean,
			     const struct unmerged_files *unmerged, struct error *err);

struct workbench_status {
	struct strings changed;	 /* from HEAD, staged or not; the unmerged too */
	struct strings unmerged; /* in the index */
	struct strings untracked;
};

int workbench_status(struct workbench_status *out, struct repository *repository,
		     struct error *err);

#endif

/* Makes commits of the patches that a workspace does not have yet, up to the first conflict. */
#ifndef OPS_WORKSPACE_REPLAY_H
#define OPS_WORKSPACE_REPLAY_H

#include "ops/workspace/conflict.h"
#include "ops/workspace/workspace.h"

struct replay {
	const char *head;	      /* the last commit */
	struct judgements judgements; /* of each patch that was reached */
	struct conflict conflict;     /* on top of `head`, if the record says that it stopped */
};

/* Goes on from `head`, and updates the record in memory. No branch and no file changes. */
int replay_run(struct replay *out, struct workspace *workspace, const char *head,
	       struct error *err);

/* Takes the work tree from the files of the commit `shown` to the replay's, then the branch. */
int replay_show(const struct workspace *workspace, const struct replay *replay, const char *shown,
		struct error *err);

/* Commits edits as the commit that comes next in the series, with its message and author. */
int replay_commit_next(const char **out, const struct workspace *workspace, const char *parent,
		       const struct file_edits *edits, struct error *err);

/* Records the commit that came next, or "" for none, and moves on. */
void replay_advance(struct workspace *workspace, const char *commit);

/* The commit of a patch file that comes next in the series. */
const struct patch_commit *replay_next_part(const struct workspace *workspace);

/* The value of WORKSPACE_TRAILER for the commit that comes next. */
const char *replay_next_key(const struct workspace *workspace);

#endif

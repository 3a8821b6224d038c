/* Turns a commit of a patch that does not apply into files with conflict markers. */
#ifndef OPS_WORKSPACE_CONFLICT_H
#define OPS_WORKSPACE_CONFLICT_H

#include "git/workbench.h"
#include "ops/verdict.h"

struct conflict {
	const char *patch;	  /* its name, which labels its side; set by the caller */
	struct file_edits clean;  /* to files that need nobody */
	struct file_edits marked; /* to the others, where markers can show the conflict */
	struct unmerged_files unmerged;
};

/* By three-way merges, from what the commit did to the source that it was written for. */
int conflict_from_edits(struct conflict *conflict, struct arena *arena, struct tree tree,
			const struct file_edits *original, struct error *err);

/* From the diff alone: hunks that fit are applied, and the others go beside the nearest text. */
int conflict_from_hunks(struct conflict *conflict, struct arena *arena, struct tree tree,
			const struct patch_commit *commit, int strip, size_t fuzz,
			struct error *err);

/* The line of a conflict marker that an edit adds, from 1; or 0. */
size_t edit_added_marker(const struct file_edit *edit);

/* As edit_added_marker, for a file that had a conflict: there a lone ======= is one too. */
size_t resolution_leftover_marker(const struct file_edit *edit);

#endif

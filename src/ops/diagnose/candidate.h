/* A ranked commit as a fix: the part of it to take, whether that applies, and its release. */
#ifndef OPS_DIAGNOSE_CANDIDATE_H
#define OPS_DIAGNOSE_CANDIDATE_H

#include "ops/diagnose/rank.h"
#include "ops/verdict.h"

/* A commit that changes no more files of code than this is taken for one change. */
#define SMALL_COMMIT_FILES 6

struct candidate {
	const struct evidence *evidence;
	const struct commit *commit;
	const char *why;
	struct strings changed;	      /* every path that the commit changes */
	struct strings code;	      /* those that are not tests, documents or the like */
	struct strings paths;	      /* those that are worth taking */
	enum verdict verdict;	      /* of `paths`, on the packaged revision */
	const char *first_release;    /* or NULL */
	const struct suspect *anchor; /* a file that the log names, to tell where the fix goes */
	struct owner owner;	      /* of that file */
	bool verified;
};

struct candidates {
	ARRAY(struct candidate);
};

/* Fills all but the release. `prefix` is the failure's `prefix_in_log`. */
int candidate_of(struct candidate *out, const struct context *context, const struct scene *scene,
		 const struct evidence *evidence, const struct search_range *range,
		 const char *prefix, struct error *err);

/* Sets the first release, and adds to `why` an earlier one that has the change, or a revert. */
int candidate_trace(struct candidate *candidate, const struct context *context,
		    const struct search_range *range, struct error *err);

/* What the commit does to exactly these paths. */
int candidate_edits(struct file_edits *out, struct arena *arena, struct repository *repository,
		    const struct commit *commit, const struct strings *paths, struct error *err);

/* Judges the edits as a patch to `tree`, and makes them there if they are carried. */
int edits_judge(enum verdict *out, const struct context *context, const struct file_edits *edits,
		struct overlay *tree, struct error *err);

#endif

/* Cherry-picks commits onto branches, with no work tree. See docs/backport.md. */
#ifndef OPS_PICK_PICK_H
#define OPS_PICK_PICK_H

#include "git/branch.h"
#include "git/merge.h"
#include "ops/pick/needs.h"

struct pick_request {
	const char *folder;	  /* in the repository */
	struct strings revisions; /* commits and ranges; at least one */
	struct strings onto;	  /* branches, or patterns for them */
	const char *new_branch;	  /* or NULL */
	bool signoff, with_needs, dry_run;
};

enum pick_result {
	PICK_PICKED,
	PICK_PRESENT,
	PICK_CONFLICT
};

struct pick {
	const struct commit *commit;
	enum pick_result result;
	const char *new_commit;		/* NULL unless the branch moved */
	const char *evidence;		/* how the branch got the change, or lost it; may be NULL */
	const struct commit *needed_by; /* if it was not asked for; else NULL */
	struct merge_conflicts conflicts;
	struct needs needs;
};

struct picks {
	ARRAY(struct pick);
};

/* What became of one --onto. */
struct pick_target {
	const char *onto;
	struct branch branch; /* the one that takes the commits */
	struct picks picks;
	bool has_conflict, moved;
	const char *tip;       /* after the clean picks */
	const char *work_tree; /* that has the branch checked out; or NULL */
};

struct pick_report {
	ARRAY(struct pick_target);
};

/* No branch moves until all have been worked out and checked. One with a conflict stays. */
int pick_commits(struct pick_report *out, const struct context *context,
		 const struct pick_request *request, struct error *err);

const char *pick_result_name(enum pick_result result);

#endif

/*
 * `prune` and `bump`. Each first works out, in memory, every change to the recipe's folder, so
 * that a failure or a dry run leaves nothing behind; upkeep_write then makes them as one step.
 */
#ifndef OPS_UPKEEP_UPKEEP_H
#define OPS_UPKEEP_UPKEEP_H

#include "ops/survey.h"

enum patch_action {
	ACTION_KEPT,
	ACTION_DROPPED,
	ACTION_REFRESHED,
	ACTION_TRIMMED,
	ACTION_REBASED,
};

struct patch_outcome {
	const struct survey_row *row;
	enum patch_action action;
	bool needs_person;
	const char *note;     /* what the verdict and the action do not tell; or NULL */
	const char *new_name; /* after --renumber; or NULL */
};

struct patch_outcomes {
	ARRAY(struct patch_outcome);
};

struct upkeep_request {
	const char *recipe;
	struct variant_choice choice;
	struct survey_options survey;
	bool drop_reworked;
	/* For `bump` only. */
	const char *to; /* NULL for the newest release */
	bool accept_checksum, renumber;
};

struct upkeep {
	struct feedstock before, after;
	struct recipes old_variants, variants;
	struct patch_outcomes patches;
	struct strings warnings;
	struct file_edits edits; /* with paths from the recipe's folder */
};

/* `may_write` lets each undo what a killed run left; without it, that is refused. */
int prune_plan(struct upkeep *out, const struct context *context,
	       const struct upkeep_request *request, bool may_write, struct error *err);
int bump_plan(struct upkeep *out, const struct context *context,
	      const struct upkeep_request *request, bool may_write, struct error *err);

/* With `commit` not NULL, also makes one git commit if anything changed, and gives its id there. */
int upkeep_write(const char **commit, const struct context *context, const struct upkeep *upkeep,
		 struct error *err);

/* The edits as a diff, with paths from the feedstock's root. */
int upkeep_diff(struct slice *out, struct arena *arena, const struct upkeep *upkeep,
		struct error *err);

bool upkeep_changes_version(const struct upkeep *upkeep);
const char *patch_action_name(enum patch_action action);

#endif

/* Judges each patch of a series on the tree that the earlier ones leave. See docs/verdicts.md. */
#ifndef OPS_VERDICT_H
#define OPS_VERDICT_H

#include "base/context.h"
#include "ops/series.h"
#include "tree/overlay.h"

/* Later is worse: over several variants, the latest that is not `merged` is reported. */
enum verdict {
	VERDICT_APPLIES,
	VERDICT_FUZZY,
	VERDICT_MERGED,
	VERDICT_PARTIAL,
	VERDICT_REBASES,
	VERDICT_REWORKED,
	VERDICT_GONE,
	VERDICT_CONFLICT,
};

enum hunk_state {
	HUNK_APPLIES,
	HUNK_FUZZY,
	HUNK_MERGED,
	HUNK_REBASES,
	HUNK_GONE,
	HUNK_CONFLICT
};

/* A change with no hunks, such as a rename, counts as one hunk at line 0. */
struct hunk_report {
	const char *file;
	size_t line; /* in the source, from 1 */
	enum hunk_state state;
	const char *note;	 /* in words; may be NULL */
	const struct hunk *hunk; /* may be NULL */
	struct slice nearest;	 /* for a conflict, the most similar lines, which start at `line` */
};

struct hunk_reports {
	ARRAY(struct hunk_report);
};

/* What one commit of a patch file does to the tree. A renamed file is a deletion and a creation. */
struct step {
	const struct patch_commit *commit;
	struct file_edits edits;
};

struct steps {
	ARRAY(struct step);
};

struct judgement {
	const struct series_entry *entry;
	enum verdict verdict;
	const char *evidence;
	struct hunk_reports hunks;
	int strip;	    /* the level that was used */
	struct steps steps; /* one for each commit if the patch is carried, else none */
	struct tree tree;   /* as the whole series leaves it */
	/* An earlier patch that was left out and shares a file with this one; or NULL. */
	const char *waits_for;
	/* Why the recipe's builder would need fuzz for it, refuse it or misapply it; or NULL. */
	const char *builder_problem;
};

struct judgements {
	ARRAY(struct judgement);
};

#define DEFAULT_FUZZ 2

/* Upstream's repository, and the commit of the source that is judged. `{ 0 }` if not known. */
struct upstream_history {
	struct repository *repository;
	const char *commit;
};

struct judge_options {
	size_t fuzz;
	struct tree base; /* the source that the series was written for, if known */
	struct upstream_history history;
	enum recipe_format builder;
	bool omits_steps; /* only the final tree is wanted, which saves memory */
};

/* Gives one judgement for each patch, and writes those that are carried to `tree`. */
int series_judge(struct judgements *out, const struct context *context, const struct series *series,
		 struct overlay *tree, const struct judge_options *options, struct error *err);

const char *verdict_name(enum verdict verdict);
const char *hunk_state_name(enum hunk_state state);

/* Whether the patch's change can be made without a person: `applies`, `fuzzy`, `partial`,
 * `rebases`. */
bool verdict_is_carried(enum verdict verdict);

/* Whether `prepare` and `apply` go on after it. */
bool verdict_is_accepted(enum verdict verdict, bool strict);
bool judgements_are_accepted(const struct judgements *judgements, bool strict);

#endif

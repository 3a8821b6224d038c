/* What rules would do to a prefix, worked out in memory. */
#ifndef OPS_RULE_OUTCOME_H
#define OPS_RULE_OUTCOME_H

#include "ops/prefix.h"
#include "ops/rule/rule.h"
#include "ops/verdict.h"

enum rule_result {
	RULE_REWRITTEN,
	RULE_PRESENT,
	RULE_SKIPPED,
	RULE_NO_MATCH,
};

struct rule_outcome {
	const struct rule *rule;
	enum rule_result result;
	struct strings files; /* those that it changes, or that already have its change */
	const char *reason;   /* for `skipped` and `no-match`, why; otherwise a warning, or NULL */
	const struct judgement *judgement; /* of a diff; else NULL */
	bool is_stale; /* `present` with no help from a rewrite: the package ships the fix */
};

struct rule_outcomes {
	ARRAY(struct rule_outcome);
};

/* Rules, and the build that they are for. */
struct rule_job {
	const struct prefix *prefix;
	struct rules rules;
	const char *platform;	  /* for `when`; NULL for this machine's */
	struct variables variant; /* likewise; may be empty */
	const size_t *fuzz;	  /* for diffs; NULL for the usual */
	bool strict;		  /* a diff that is fuzzy or partial is no match */
};

/* Judges each rule on what the earlier ones leave. `tree` lies over the prefix, and is written. */
int rules_apply(struct rule_outcomes *out, const struct context *context,
		const struct rule_job *job, struct overlay *tree, struct error *err);

/* Whether none is `no-match`. */
bool rule_outcomes_hold(const struct rule_outcomes *outcomes);

const char *rule_result_name(enum rule_result result);

#endif

/* Proves a fix: the user's command fails without it and passes with it. Nothing stays changed. */
#ifndef OPS_DIAGNOSE_VERIFY_H
#define OPS_DIAGNOSE_VERIFY_H

#include "ops/diagnose/candidate.h"

enum attempt_result {
	ATTEMPT_PASSES,
	ATTEMPT_FAILS,
	ATTEMPT_NOT_TRIED,
};

struct fix_attempt {
	const struct commit *commit; /* or NULL, for a rule */
	const char *rule;
	struct strings paths;
	enum attempt_result result;
	const char *detail; /* the first error that is left, or why it was not tried; or NULL */
};

struct fix_attempts {
	ARRAY(struct fix_attempt);
};

struct verifier {
	const struct context *context;
	const char *command; /* for the shell */
	const char *folder;  /* where it runs; resolved */
	const char *prefix;  /* resolved; or NULL. Only files in these two are ever edited. */
	struct fix_attempts attempts;
};

/* Runs the command as things are. It is bad input if it passes, or cannot run. */
int verify_failure(struct verifier *verifier, struct error *err);

/* Tries parts of the commit. With one that passes, sets `verified` and `paths`. */
int verify_candidate(struct candidate *candidate, struct verifier *verifier,
		     struct repository *repository, struct error *err);

/* Tries a rule on the prefix. */
int verify_rule(bool *passes, struct verifier *verifier, const struct rule *rule,
		struct error *err);

/* "passes", "fails" or "not-tried". */
const char *attempt_result_name(enum attempt_result result);

#endif

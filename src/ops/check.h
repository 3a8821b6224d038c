/* All that `check` finds out about one feedstock. Nothing is written but the cache. */
#ifndef OPS_CHECK_H
#define OPS_CHECK_H

#include "ops/rule/outcome.h"
#include "ops/survey.h"

struct check_request {
	const char *recipe;  /* NULL for the quilt series and source of `survey.overrides` */
	const char *version; /* to preview; or NULL */
	struct variant_choice choice;
	struct survey_options survey;
	const char *prefix; /* to try the recipe's header rules on; or NULL */
	bool strict;
};

struct check_warning {
	const char *kind;    /* one word, for programs: see docs/check.md */
	const char *subject; /* a patch, a rule or a recipe */
	const char *message; /* a sentence that names the subject */
};

struct check_warnings {
	ARRAY(struct check_warning);
};

struct check_report {
	const char *file;	    /* the recipe's, or the series' */
	const char *name, *version; /* as judged; NULL if there is no recipe or no variant */
	const char *present;	    /* the recipe's own version if another was previewed; or NULL */
	struct strings platforms;   /* that were judged */
	struct survey survey;
	struct rule_outcomes rules;
	struct check_warnings warnings;
	bool passes;
};

/* The request must outlive the report. */
int check_run(struct check_report *out, const struct context *context,
	      const struct check_request *request, struct error *err);

/* Whether a patch with this verdict may stay as it is. */
bool check_accepts(enum verdict verdict, bool strict);

#endif

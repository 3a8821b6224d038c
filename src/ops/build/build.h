/* A whole build: prepare the source, rewrite the headers, run the script, restore. */
#ifndef OPS_BUILD_BUILD_H
#define OPS_BUILD_BUILD_H

#include "ops/plan.h"
#include "ops/prepare.h"
#include "ops/rewrite.h"

struct build_report {
	struct preparation preparation; /* empty if a rule did not hold */
	struct rewrite_report rewrite;
	const char *work; /* NULL if there is no tree, or it was temporary and the build passed */
	const char *log;  /* NULL if the script did not run */
};

struct build_request {
	const struct plan *plan;      /* of a recipe */
	struct variant_choice choice; /* that it was rendered with */
	struct judge_options options;
	bool strict;
	bool dry_run; /* only try the rules, in memory */
	const struct prefix *prefix;
	struct rules rules;
	/* Each may be NULL: for the prefix itself, a temporary folder, and a file in the cache. */
	const char *build_prefix, *into, *log;
	/* Each is called as its part of the report is filled, since the script may take hours. */
	void (*on_patches)(void *data, const struct preparation *preparation);
	void (*on_rules)(void *data, const struct rewrite_report *report);
	void *data;
};

/* The script's output goes to the observer and the log. Its failure is a result. */
int build_run(struct build_report *out, const struct context *context,
	      const struct build_request *request, struct error *err);

#endif

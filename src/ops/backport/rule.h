/* Backports as header rules: the prefix that they must fit, and their place in feedpatch.yaml. */
#ifndef OPS_BACKPORT_RULE_H
#define OPS_BACKPORT_RULE_H

#include "ops/backport/fit.h"
#include "ops/rule/outcome.h"

struct rule_target {
	const struct context *context;
	const char *folder; /* the recipe's */
	struct prefix prefix;
	struct rules rules; /* those that the recipe has */
	struct tree tree;   /* the prefix as they leave it */
	const char *root;   /* where upstream's paths start in the prefix */
	struct sites sites; /* one */
};

int rule_target_open(struct rule_target *out, const struct context *context, const char *folder,
		     const struct backport_request *request, const struct fixes *fixes,
		     struct error *err);

/* The edit of the rule file that adds a rule for each named backport. `when` may be NULL. */
int rule_target_list(struct file_edit *out, const struct rule_target *target,
		     const struct backports *backports, const char *when, struct error *err);

#endif

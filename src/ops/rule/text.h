/* A rule's `find` and `replace`, at work on one file's text. */
#ifndef OPS_RULE_TEXT_H
#define OPS_RULE_TEXT_H

#include "ops/rule/rule.h"

struct replacer;

struct replaced {
	struct slice text;
	size_t changed; /* matches that were replaced */
	size_t inside;	/* matches that lie in a replacement that is already there */
	size_t done;	/* replacements that are already there, with such a match or not */
	/* A line that could as well be the rule's result as its input, or 0. Nothing is then done.
	 */
	size_t unclear_line;
};

/* Fails on a bad regex, or on a replacement that names a group which it lacks. */
int replacer_new(struct replacer **out, struct arena *arena, const struct rule *rule,
		 struct error *err);

/* Rules see every line end as LF. The text keeps its own, and new lines take after it. */
int replacer_run(struct replaced *out, struct arena *arena, const struct replacer *replacer,
		 struct slice text, struct error *err);

#endif

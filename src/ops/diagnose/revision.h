/* What changed between two versions of a source file, as seen from one of its lines. */
#ifndef OPS_DIAGNOSE_REVISION_H
#define OPS_DIAGNOSE_REVISION_H

#include "base/error.h"
#include "ops/diagnose/outline.h"

struct version {
	struct slice text;
	struct code_outline outline;
};

/* Lines of one version that were replaced by lines of the next. They count from 1. */
struct changed_run {
	size_t old_start, old_count, new_start, new_count;
	bool is_cosmetic; /* only comments, white space and line breaks differ */
};

struct revision {
	const struct code_outline *before, *after;
	ARRAY(struct changed_run);
	size_t size; /* places where the code changed: each line removed, and each insertion */
};

/* How near a change comes to a line. Later is nearer. */
enum reach {
	REACH_NONE,
	REACH_NEARBY,
	REACH_ADJACENT,
	REACH_FUNCTION,
	REACH_OPERAND,	 /* its function sets a variable of it differently */
	REACH_SIGNATURE, /* its function has other parameters or constraints */
	REACH_STATEMENT,
	REACH_OVERLOAD,	 /* its function has a new overload, which may now be called instead */
	REACH_CONDITION, /* an #if around it tests something else */
	REACH_GUARD,	 /* it is under one #if more, or one less */
	REACH_LINE,	 /* it is reworded or gone; one that only moved is not */
	REACH_COUNT,
};

struct fate {
	enum reach reach;
	size_t line; /* in the later version: its own text, or the most like it; 0 if it is gone */
};

/* The versions must outlive the result. */
int revision_between(struct revision *out, struct arena *arena, const struct version *before,
		     const struct version *after, struct error *err);

struct fate revision_fate(const struct revision *revision, size_t line);

/* How many lines of code that were removed, and that were added, have the identifier. */
struct mentions {
	size_t removed, added;
};

struct mentions revision_mentions(const struct revision *revision, struct slice identifier);

/* What the later version includes and the earlier one did not, or did under another #if. */
struct slices revision_new_includes(const struct revision *revision, struct arena *arena);

#endif

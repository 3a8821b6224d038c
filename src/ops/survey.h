/* Every variant of a recipe judged without unpacking, and folded to one row for a patch and source.
 */
#ifndef OPS_SURVEY_H
#define OPS_SURVEY_H

#include "ops/plan.h"
#include "ops/verdict.h"

/* One listing of the patch in one variant. `judgement->entry->place` is that listing's. */
struct survey_use {
	const struct recipe *recipe; /* NULL for a quilt series */
	size_t source;		     /* its index in that variant */
	const struct judgement *judgement;
};

struct survey_uses {
	ARRAY(struct survey_use);
};

struct survey_row {
	size_t source;
	/* `merged` only if every use is; otherwise the worst of the others. */
	const struct judgement *judgement;
	struct strings platforms;
	struct survey_uses uses;
	size_t rank; /* in which it was first met; rows are in the order of the recipe's text */
};

struct survey {
	ARRAY(struct survey_row);
};

struct survey_options {
	size_t fuzz;
	bool omits_steps; /* as in judge_options */
	struct plan_overrides overrides;
	/* These three are about the first source, as --base, --upstream and --at; each may be NULL.
	 */
	const char *base, *upstream, *at;
	/* The variants before a change of version, whose sources are then the bases; or NULL. */
	const struct recipes *previous;
};

/* Equal sources are read once, and equal series judged once. The arguments must outlive the result.
 */
int survey_recipes(struct survey *out, const struct context *context,
		   const struct feedstock *feedstock, const struct recipes *variants,
		   const struct survey_options *options, struct error *err);

/* The quilt series and source of `options->overrides`, with no recipe. */
int survey_series(struct survey *out, const struct context *context,
		  const struct survey_options *options, struct error *err);

#endif

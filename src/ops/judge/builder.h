/* Where conda-build's GNU patch, or rattler-build, would not do what we do with a patch. */
#ifndef OPS_JUDGE_BUILDER_H
#define OPS_JUDGE_BUILDER_H

#include "ops/judge/attempt.h"
#include "ops/series.h"

/* Each gives the reason in words, or NULL. `tree` is the one that the patch is applied to. */
int builder_objection_to_file(const char **out, struct arena *arena,
			      const struct series_entry *entry, int strip, struct tree tree,
			      enum recipe_format builder, struct error *err);
const char *builder_objection_to_hunks(struct arena *arena, const struct attempt *attempt,
				       enum recipe_format builder);

#endif

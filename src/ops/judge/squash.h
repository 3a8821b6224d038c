/*
 * Judges a file of several commits as one change. A pull request is often squashed when it is
 * merged, and then upstream has its sum and none of its steps.
 */
#ifndef OPS_JUDGE_SQUASH_H
#define OPS_JUDGE_SQUASH_H

#include "ops/judge/unit.h"

/* Replaces `*finding` if the sum of the units is `merged` or `reworked` on `tree`. Needs a base. */
int squash_judge(struct finding *finding, const struct court *court, const struct unit *first,
		 const struct unit *end, struct tree tree, struct error *err);

#endif

/*
 * Frees the versions of a file that later patches have replaced, so that a long series costs the
 * memory of its files and not of its steps.
 */
#ifndef OPS_JUDGE_DRAFTS_H
#define OPS_JUDGE_DRAFTS_H

#include "base/map.h"
#include "ops/judge/attempt.h"

/* `struct drafts drafts = { { arena } };`, with the arena of the attempts. */
struct drafts {
	struct map latest; /* by path: text that only the tree still points to */
};

/* Call it for every attempt, in order. The `before` of one that `is_final` is dead afterwards. */
void drafts_advance(struct drafts *drafts, const struct attempt *attempt, bool is_final);

#endif

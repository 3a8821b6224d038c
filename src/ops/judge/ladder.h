/* From an attempt to a verdict, by the best evidence there is. docs/verdicts.md lists the rungs. */
#ifndef OPS_JUDGE_LADDER_H
#define OPS_JUDGE_LADDER_H

#include "ops/judge/unit.h"

/* `tree` is the one on which the unit was attempted. */
int ladder_climb(struct finding *out, struct court *court, struct unit *unit, struct tree tree,
		 struct error *err);

#endif

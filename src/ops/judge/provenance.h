/* Finds the upstream commit that made a unit's change. */
#ifndef OPS_JUDGE_PROVENANCE_H
#define OPS_JUDGE_PROVENANCE_H

#include "ops/judge/unit.h"

/*
 * Names the commit and its first release; or gives NULL, as it does without a history. Unless the
 * unit `is_merged` by its content, the answer is proof: the commit makes the whole change, the
 * packaged revision descends from it, and nothing has undone it.
 */
int provenance_find(const char **out, const struct court *court, const struct unit *unit,
		    bool is_merged, struct error *err);

#endif

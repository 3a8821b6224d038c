/*
 * Whether the source has a commit's change already. Each test gives its evidence in words, or NULL.
 * None is true of nothing: each needs a change positively found.
 */
#ifndef OPS_JUDGE_PRESENCE_H
#define OPS_JUDGE_PRESENCE_H

#include "ops/judge/unit.h"

/* Its code reverses in place, or a three-way merge changes nothing. */
const char *presence_proven(struct arena *arena, const struct attempt *attempt);

/* Counted against the base, all that it adds is in and all that it removes is out. */
const char *presence_counted(struct arena *arena, const struct units *units,
			     const struct unit *unit);

/* Most of it is in, and none of its code still applies exactly: `reworked`. */
const char *presence_likely(struct arena *arena, const struct attempt *attempt, bool is_stuck);

/* A hunk would add lines that upstream has added at another place. */
const char *presence_elsewhere(struct arena *arena, const struct attempt *attempt);

/* Whether it is no changelog, document or test. A patch to those alone is all code. */
bool part_is_code(const struct attempt *attempt, const struct part *part);

/* Whether a part that is no code can go with a patch whose code is merged. */
bool part_may_be_let_go(const struct part *part);

/* Whether a hunk applies exactly. One that would add its lines again does not count; if `strictly`,
 * only where they are whole functions. */
bool part_has_open_hunk(const struct part *part, bool strictly);

/* Whether some hunk's change is still to be made, though perhaps only by fuzz or a merge. */
bool part_has_old_lines(const struct part *part);

/* Whether each of the part's hunks applies or is merged, or a merge has done without them. */
bool part_is_settled(const struct part *part);

/* Whether the source has the hunk's change in another layout, which the base shows to be new. */
bool hunk_is_reformatted(const struct part *part, const struct hunk *hunk);

/* Whether lines that seem deleted are all still in the file, as often as in the base. */
bool part_was_only_moved(const struct part *part);

/* Whether the new side of a hunk that seems merged stood in the base as well, as a twin. */
bool hunk_rests_on_look_alike(const struct part *part, const struct hunk *hunk);

/* "file:line", or the file alone. */
const char *part_place(struct arena *arena, const struct part *part,
		       const struct placement *placement);

#endif

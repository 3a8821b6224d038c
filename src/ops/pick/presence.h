/* Whether a branch's history brought in a commit's change, and has left it there. */
#ifndef OPS_PICK_PRESENCE_H
#define OPS_PICK_PRESENCE_H

#include "git/merge.h"

struct presence {
	bool is_present;
	const char *evidence; /* how it came, or how it left again; NULL if it never came */
};

/*
 * `tip` is the branch's commit, and `pick` is what picking `commit` onto it gave. `asked` are
 * all the commits to pick, in order: what the later ones take back is not missed.
 */
int presence_find(struct presence *out, struct arena *arena, struct repository *repository,
		  const struct commit *commit, const struct commits *asked, const char *tip,
		  const struct merge *pick, struct error *err);

#endif

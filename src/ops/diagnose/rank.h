/* Follows a scene's places through upstream's history, and ranks the commits that come near. */
#ifndef OPS_DIAGNOSE_RANK_H
#define OPS_DIAGNOSE_RANK_H

#include "ops/diagnose/evidence.h"

/* The commits after `at`, the packaged one, up to `until`. Both are full ids. */
struct search_range {
	struct repository *repository;
	const char *at, *until;
};

struct ranking {
	ARRAY(struct evidence); /* those of SCORE_PLAUSIBLE or more, the best first */
	size_t searched;	/* commits in the range, less merges */
};

int rank_commits(struct ranking *out, struct arena *arena, const struct scene *scene,
		 const struct search_range *range, struct error *err);

#endif

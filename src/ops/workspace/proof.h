/* Tries a recipe as a save would leave it, before anything is written. */
#ifndef OPS_WORKSPACE_PROOF_H
#define OPS_WORKSPACE_PROOF_H

#include "ops/workspace/writeback.h"

/* A patch that does not apply in another variant. */
struct casualty {
	const char *patch, *platform;
	const char *evidence;
	bool is_new; /* it did apply before the save */
};

struct casualties {
	ARRAY(struct casualty);
};

/* Judges the workspace's own series. Fails unless that gives exactly the files of `head`. */
int proof_of_own_series(struct judgements *out, const struct workspace *workspace,
			const struct writeback *writeback, const char *head, struct error *err);

/* Judges the other variants that the save touches. Their sources may have to be fetched. */
int proof_of_other_variants(struct casualties *out, const struct workspace *workspace,
			    const struct writeback *writeback, struct error *err);

#endif

/* Tries a recipe as a save would leave it, before anything is written. */
#ifndef OPS_WORKSPACE_PROOF_H
#define OPS_WORKSPACE_PROOF_H

#include "ops/workspace/writeback.h"

enum harm {
	HARM_STILL_FAILS, /* as it did before the save */
	HARM_NOW_FAILS,
	HARM_LOST, /* its change would be missing there, though it was not taken out here */
};

/* A patch that fares badly in another variant. */
struct casualty {
	const char *patch, *platform;
	const char *evidence; /* of a failure */
	enum harm harm;
};

struct casualties {
	ARRAY(struct casualty);
};

/* Judges the workspace's own series. Fails unless that gives exactly the files of `head`. */
int proof_of_own_series(struct judgements *out, const struct workspace *workspace,
			const struct writeback *writeback, const char *head, struct error *err);

/*
 * Judges the other variants that the save touches, and the workspace's own if it was made from a
 * stand-in. Their sources may have to be fetched.
 */
int proof_of_other_variants(struct casualties *out, const struct workspace *workspace,
			    const struct writeback *writeback, const char *head, struct error *err);

#endif

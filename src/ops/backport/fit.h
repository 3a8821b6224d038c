/* Rebases one fix onto every tree that it is for, as a single patch file. */
#ifndef OPS_BACKPORT_FIT_H
#define OPS_BACKPORT_FIT_H

#include "ops/backport/fixes.h"

/* What some variants have when the new patch's turn comes: a patched source, or a prefix. */
struct site {
	struct strings platforms;
	struct tree tree;
	struct judgements series; /* those that come before */
};

struct sites {
	ARRAY(struct site);
};

struct fitting {
	const struct context *context;
	struct judge_options options; /* all but the base, which is each fix's own */
	const struct fixes *all;      /* that were asked for; may be NULL */
};

/* Fills all of `out` but its name and needs. `after` is `sites` with the patch, if it fits. */
int fix_fit(struct backport *out, struct sites *after, const struct fitting *fitting,
	    const struct fix *fix, const struct sites *sites, struct error *err);

#endif

/* From what a user names to upstream's commits, each as a patch. */
#ifndef OPS_BACKPORT_FIXES_H
#define OPS_BACKPORT_FIXES_H

#include "ops/backport/backport.h"
#include "ops/backport/forge.h"

/* Upstream's repository, which is opened, or cloned, only if a fix needs it. */
struct upstream {
	const struct context *context;
	const struct backport_request *request;
	const struct feedstock *feedstock;
	const struct recipe *recipe;
	const struct source *source;	 /* NULL for rules, whose upstream is not the recipe's */
	struct upstream_history history; /* its commit is NULL where the packaged one is unknown */
};

struct fix {
	const char *id, *subject, *origin; /* as in struct backport */
	struct series_entry entry;	   /* the selected paths' diff, with a mail's header */
	/* From a repository... */
	const struct commit *commit;
	struct tree base;
	/* ...or else from here. */
	const struct forge_link *link;
};

struct fixes {
	ARRAY(struct fix);
};

/* Those of the request, in order. A commit that changes no selected path is left out. */
int fixes_gather(struct fixes *out, struct upstream *upstream, struct error *err);

/* The entry's patch has no commits if no selected path changes. */
int fix_of_commit(struct fix *out, const struct upstream *upstream, const struct commit *commit,
		  struct error *err);

/* Whether the two add and remove the same lines, whatever their context. */
bool fix_has_lines_of(struct arena *arena, const struct fix *fix,
		      const struct patch_commit *commit);

/* Replaces a downloaded fix by its commit in a clone; or says why not, and leaves it. */
int fix_find_history(struct fix *fix, struct upstream *upstream, struct error *err);

#endif

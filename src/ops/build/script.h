/* The command that runs a recipe's build script as its builder would. See docs/build.md. */
#ifndef OPS_BUILD_SCRIPT_H
#define OPS_BUILD_SCRIPT_H

#include "base/process.h"
#include "ops/plan.h"
#include "ops/prefix.h"

/* Where a build happens. Paths are absolute. */
struct build_site {
	const struct plan *plan;      /* of a recipe */
	struct variant_choice choice; /* that it was rendered with */
	const struct prefix *host;
	const char *build_prefix; /* of the compilers; it may be the host's */
	const char *work;
};

/* Fills the arguments, the folder and the environment. A recipe with no script is bad input. */
int build_script_command(struct process *out, const struct context *context,
			 const struct build_site *site, struct error *err);

#endif

/* What `prune` and `bump` share: their options, the step that writes, and their report. */
#ifndef CLI_UPKEEP_H
#define CLI_UPKEEP_H

#include "cli/command.h"
#include "ops/upkeep/upkeep.h"

extern const struct option option_commit_upkeep;
extern const struct option option_drop_reworked;

int call_upkeep_request(struct upkeep_request *out, const struct call *call, struct error *err);

/* Writes the plan, or under --dry-run shows it, and reports on each patch. */
int call_carry_out(const struct call *call, const struct upkeep *upkeep, struct error *err);

/* Prints the `edit` command that opens the first patch that does not apply, if there is one. */
void print_handover(const struct call *call, const struct upkeep_request *request,
		    const struct upkeep *upkeep);

#endif

#include "cli/commands.h"

/* Weak, so that the program links with whichever commands are built. */
#pragma weak command_sources
#pragma weak command_prepare
#pragma weak command_apply
#pragma weak command_rewrite
#pragma weak command_build
#pragma weak command_check
#pragma weak command_prune
#pragma weak command_bump
#pragma weak command_edit
#pragma weak command_save
#pragma weak command_backport
#pragma weak command_pick
#pragma weak command_diagnose
#pragma weak command_cache
#pragma weak command_report
#pragma weak command_completions

const struct command *const commands[COMMAND_COUNT + 1] = {
	&command_sources,
	&command_prepare,
	&command_apply,
	&command_rewrite,
	&command_build,
	&command_check,
	&command_prune,
	&command_bump,
	&command_edit,
	&command_save,
	&command_backport,
	&command_pick,
	&command_diagnose,
	&command_cache,
	&command_report,
	&command_completions,
	NULL,
};

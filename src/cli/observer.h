/* Shows notices, progress and scripts' output while a command runs. */
#ifndef CLI_OBSERVER_H
#define CLI_OBSERVER_H

#include "base/context.h"

/* Under --json, scripts' output goes to standard error too. */
struct observer observer_for_user(bool json);

/* A bar on standard error if that is a terminal, for `done` of `total` things. NULL erases it. */
void observer_show_count(const char *label, uint64_t done, uint64_t total);

#endif

/* The earlier commits that a conflicting one needs, for `pick` and `backport`. */
#ifndef CLI_NEEDS_H
#define CLI_NEEDS_H

#include "cli/command.h"
#include "cli/print.h"
#include "ops/pick/needs.h"

extern const struct option option_with_needs;

/* Their ids. */
json_t *needs_json(const struct needs *needs);

/* The commits and how to take them, or why there are none. */
void print_needs(FILE *stream, const struct needs *needs);

#endif

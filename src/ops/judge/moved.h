/* Follows a file that upstream moved. */
#ifndef OPS_JUDGE_MOVED_H
#define OPS_JUDGE_MOVED_H

#include "ops/judge/attempt.h"

/*
 * The new path of the part's missing file, or NULL. With a base it is the new file most like the
 * old one; without, the only file of that name that the hunks fit.
 */
int find_moved(const char **out, const struct attempt_options *options, const struct part *part,
	       struct tree tree, struct error *err);

#endif

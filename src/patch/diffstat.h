/* The summary of changed files that git format-patch puts after a mail's "---" line. */
#ifndef PATCH_DIFFSTAT_H
#define PATCH_DIFFSTAT_H

#include "base/buffer.h"
#include "patch/patch.h"

/* The header up to its diffstat; all of it if it has none. */
struct slice header_without_diffstat(struct slice header);

/* Ends with a blank line. Names lose their first folder. */
void diffstat_write(struct buffer *out, const struct changes *changes);

#endif

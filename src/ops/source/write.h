/* Puts one source's files on disk, and joins them to those of the sources before it. */
#ifndef OPS_SOURCE_WRITE_H
#define OPS_SOURCE_WRITE_H

#include "ops/source/origin.h"

/* Makes and fills `folder`. `top` is where the source's files start: it, or the folder to lift. */
int origin_write(const char **top, const struct context *context, const struct origin *origin,
		 const char *folder, bool with_git_data, struct error *err);

/* Whether a name at its top lands inside an earlier source's folder of that name. */
bool source_nests(const struct source *source);

/*
 * Moves `top` to the source's place `below` the folder `work`, and gives that place's path. Where
 * an earlier source has left files, the builder's rule decides. No symlink is followed.
 */
int origin_join(const char **place, const struct context *context, const struct origin *origin,
		const char *top, const char *work, const char *below, struct error *err);

#endif

/*
 * git's merge refuses edits to neighbouring lines. Two such pairs are safe all the same, since the
 * lines that the patch replaces are untouched: it replaces them one for one, or upstream only
 * deleted what stood next to them.
 */
#ifndef OPS_JUDGE_NEIGHBOURS_H
#define OPS_JUDGE_NEIGHBOURS_H

#include "git/text.h"

/* As merge_text with no markers, but for those two cases. */
int merge_past_neighbours(struct merged_text *out, struct arena *arena, struct slice base,
			  struct slice upstream, struct slice patched, struct error *err);

#endif

/*
 * How much of a change a file has, by counting instead of by position: a line, or a run of four
 * tokens, is in if the file has it as many more times than the base as the change adds it. White
 * space, order and lines of mere punctuation do not count, so a change of only those agrees with
 * nothing.
 */
#ifndef PATCH_AGREEMENT_H
#define PATCH_AGREEMENT_H

#include "patch/patch.h"

/* So many new lines do not turn up in a file by chance. */
#define TELLING_LINES 3

enum grain {
	GRAIN_LINES,
	GRAIN_TOKENS,
	GRAIN_WORDS
};

struct agreement {
	size_t added, added_in;
	size_t removed, removed_out;
	size_t novel, novel_in; /* the added pieces that the base has nowhere */
};

/* Adds to `total`. With no `base`, the hunks' old sides stand in for it. */
void agreement_measure(struct agreement *total, const struct hunks *hunks, const struct slice *base,
		       struct slice file, enum grain grain);

/*
 * Whether the file has gained the hunk's new text and lost its old, whatever the line breaks and
 * spaces. The text is the changed part with a line of context on each side, or without if it is
 * long.
 */
bool hunk_is_in_reflowed(const struct hunk *hunk, struct slice base, struct slice file);

/* The share of their lines with words that two texts have in common, in per cent. */
unsigned texts_similarity(struct slice a, struct slice b);

#endif

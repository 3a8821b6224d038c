/*
 * Whether a hunk's added lines, which a file is known to have, stand where they do the same.
 * Counting cannot see that.
 */
#ifndef PATCH_STANDING_H
#define PATCH_STANDING_H

#include "patch/document.h"
#include "patch/patch.h"

/* Whether they stand in another function than the hunk's, or at another depth where that is syntax.
 */
bool additions_are_misplaced(struct document *document, const struct hunk *hunk);

/* Whether each block that the hunk inserts follows its own line above, or precedes that below. */
bool insertions_touch_their_context(struct document *document, const struct hunk *hunk);

/* Whether the hunk removes no line with words. */
bool hunk_only_inserts(const struct hunk *hunk);

/* Whether it inserts whole functions, which the file has word for word. Their place is no matter.
 */
bool definitions_stand(struct document *document, const struct hunk *hunk);

#endif

/* Looking for words in compilers' messages, commit messages and source. */
#ifndef OPS_DIAGNOSE_WORDS_H
#define OPS_DIAGNOSE_WORDS_H

#include "base/slice.h"

/* A list of words is ended by NULL. */
bool contains_any(struct slice text, const char *const *needles);
bool is_any(struct slice word, const char *const *words);

/* Moves the next run of letters, digits and underscores out of `rest`. */
bool next_identifier(struct slice *identifier, struct slice *rest);

/* Whether the text has it, and not just as a part of a longer one. */
bool has_identifier(struct slice text, struct slice identifier);

/* A copy that ends in a NUL. */
struct slice in_lower_case(struct arena *arena, struct slice text);

#endif

/* Users' text: decoded from the forms that editors save, and quoted so that it stays text. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/buffer.h"
#include "base/error.h"

/* Drops a byte order mark, and turns UTF-16 that has one into UTF-8. May borrow from `bytes`. */
int text_decode(struct slice *out, struct arena *arena, struct slice bytes, struct error *err);

/* The reverse: encodes `text` as `original` was encoded, byte order mark included. */
int text_encode_like(struct slice *out, struct arena *arena, struct slice text,
		     struct slice original, struct error *err);

/* The length of the valid UTF-8 character that starts `text`, or 0. */
size_t text_character_length(struct slice text);

/* The number of characters, for aligning columns. */
size_t text_width(struct slice text);

/* Valid UTF-8: each other byte becomes \xNN. */
struct slice text_as_utf8(struct arena *arena, struct slice text);

/* Safe for a terminal: as text_as_utf8, and so do control characters other than tab and LF. */
char *text_for_terminal(struct arena *arena, struct slice text);

/* One word of a POSIX shell command, quoted only if it must be. */
char *text_for_shell(struct arena *arena, const char *word);

/* One line of Markdown, or a table cell, that shows as `text`. */
char *text_for_markdown(struct arena *arena, const char *text);

/* The choice that `word` is a likely misspelling of, or NULL. */
const char *text_closest(const char *word, const struct strings *choices);

/* "" for one and "s" otherwise. */
const char *text_plural(size_t count);

#endif

/* The words of a log's errors that a fix, or its message, is likely to use too. */
#ifndef OPS_DIAGNOSE_CLUES_H
#define OPS_DIAGNOSE_CLUES_H

#include "ops/diagnose/log.h"

#define CLUE_NAME_LIMIT 32

struct name {
	struct slice text;
	bool is_distinctive; /* spelled as no English word is: snake_case, camelCase, int32 */
	bool is_missing;     /* the compiler found no declaration of it */
};

struct clues {
	struct {
		ARRAY(struct name);
	} names;		/* the identifiers that the errors cite, the first error's first */
	struct strings faults;	/* in lower case, stems for what is wrong: "shadow", "unused" */
	bool lacks_declaration; /* the first error is of a kind that an #include can end */
};

struct clues clues_of_errors(struct arena *arena, const struct diagnostics *errors);

/* Drops the faults that so many of these messages have that they are just the project's own. */
void clues_drop_common(struct clues *clues, struct arena *arena, const struct slices *messages);

/* What a commit's message has in common with the errors, borrowed from them. May be empty. */
struct message_match {
	const struct name *name; /* or NULL */
	struct slice fault;
	bool tells_of_build; /* it speaks of compiling, warnings or a compiler */
};

struct message_match clues_match_message(struct arena *scratch, const struct clues *clues,
					 struct slice message);

#endif

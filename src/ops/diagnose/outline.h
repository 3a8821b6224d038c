/*
 * The shape of a C or C++ file, line by line: enough to say whether two lines are in one statement,
 * one function, or under the same #if. It reads braces and directives, not the grammar.
 */
#ifndef OPS_DIAGNOSE_OUTLINE_H
#define OPS_DIAGNOSE_OUTLINE_H

#include "base/slice.h"

struct code_line {
	struct slice code;    /* trimmed, without comments; empty if the line has no code */
	uint64_t guard;	      /* the same for lines under the same conditions; 0 under none */
	size_t conditions;    /* how many #if are open */
	size_t statement;     /* the first line of its statement, declaration or #define */
	size_t function;      /* the first line of its function, or 0 */
	struct slice defines; /* on that first line, the function's name if it can be told */
};

struct code_outline {
	ARRAY(struct code_line);
};

struct code_outline outline_of(struct arena *arena, struct slice text);

/* Lines count from 1. One that the file lacks is empty. */
const struct code_line *outline_line(const struct code_outline *outline, size_t line) NEVER_NULL;

/* Whether the code is this directive, such as "define". If so, gives what follows its name. */
bool code_is_directive(struct slice *rest, struct slice code, const char *name);

/* What an #include names, without its brackets or quotes; empty for other code. */
struct slice code_included(struct slice code);

#endif

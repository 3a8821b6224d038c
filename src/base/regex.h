/*
 * Perl-style regular expressions on bytes, with a limit on the work of each search. `^` and `$`
 * match at every line, whether it ends in LF or CRLF. A regex is for one thread at a time.
 */
#ifndef BASE_REGEX_H
#define BASE_REGEX_H

#include "base/error.h"
#include "base/slice.h"

/* For one search: steps at one starting point, and memory for backtracking. */
#define REGEX_STEP_LIMIT 10000000
#define REGEX_MEMORY_LIMIT (64 * MIB)

/* For all searches with one regex: steps at the starting points that need more than a few. */
#define REGEX_TOTAL_STEP_LIMIT 100000000

struct regex;

struct regex_match {
	bool found;
	size_t start, end;
};

/* The regex belongs to `arena`. */
int regex_compile(struct regex **out, struct arena *arena, struct slice pattern, struct error *err);

/* The first match that starts at or after `from`. Going over a limit is bad input. */
int regex_find(struct regex_match *out, struct regex *regex, struct slice text, size_t from,
	       struct error *err);

/* What a group held in the latest match, of `text`: empty if it took no part. Group 0 is all. */
struct slice regex_group(const struct regex *regex, struct slice text, size_t number);

/* Finds a group by its name or its digits, and says whether there is one. */
bool regex_group_number(size_t *out, const struct regex *regex, const char *name);

/* A pattern that matches exactly `text`. */
char *regex_quote(struct arena *arena, struct slice text) NEVER_NULL;

#endif

/*
 * Sums up the JSON lines of `check`. A run over a channel and `report` both count through here,
 * so that their figures agree.
 */
#ifndef CLI_TALLY_H
#define CLI_TALLY_H

#include "base/map.h"
#include "cli/command.h"
#include "cli/print.h"
#include "ops/verdict.h"

#define VERDICT_COUNT (VERDICT_CONFLICT + 1)

extern const struct option option_format;

/* Reads --format. */
int call_wants_markdown(bool *out, const struct call *call, struct error *err);

struct verdict_counts {
	size_t of[VERDICT_COUNT];
};

/* Such as "3 patches: 2 applies, 1 merged". */
const char *describe_patches(struct arena *arena, const struct verdict_counts *counts);

/* What one line says of one feedstock. */
struct result {
	const char *recipe;
	const char *to;	   /* the version that was previewed; or NULL */
	const char *error; /* why it was not checked; or NULL */
	enum status status;
	struct verdict_counts verdicts;
	size_t warnings;
};

/* The result borrows nothing from its input. */
int result_of_json(struct result *out, struct arena *arena, const json_t *object,
		   struct error *err);
int result_of_line(struct result *out, struct arena *arena, struct slice line, struct error *err);

/* What a line calls the feedstock. `to` may be NULL. */
const char *result_name(struct arena *arena, const char *recipe, const char *to);

/* One line, as soon as it is known. The name is padded to `width`. */
void print_result(FILE *stream, struct arena *arena, const struct result *result, size_t width);

/* Starts as `{ 0 }`. */
struct tally {
	size_t passed, stale, broken, warnings;
	struct verdict_counts verdicts;
	enum status status; /* the highest */
};

void tally_add(struct tally *tally, const struct result *result);
void print_tally(FILE *stream, struct arena *arena, const struct tally *tally);

/* The latest result of each feedstock and version: `struct ledger ledger = { { arena } };`. */
struct ledger {
	struct map results;
	size_t replaced; /* earlier results that a later one stands for */
};

/* The result's text must be in the ledger's arena. */
void ledger_add(struct ledger *ledger, const struct result *result);
struct tally ledger_tally(const struct ledger *ledger);

/* The feedstocks that do not pass, or `all`, by name; and then the sums. */
void print_ledger(FILE *stream, const struct ledger *ledger, bool all, bool markdown);
json_t *ledger_json(const struct ledger *ledger, bool all);

#endif

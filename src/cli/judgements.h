/* Judgements of patches, as text and as JSON, for every command that has them. */
#ifndef CLI_JUDGEMENTS_H
#define CLI_JUDGEMENTS_H

#include "cli/command.h"
#include "cli/print.h"
#include "ops/prepare.h"

/* Reads --fuzz. */
int call_judge_options(struct judge_options *out, const struct call *call, struct error *err);

enum style verdict_style(enum verdict verdict);

/* One item of a "patches" list. `platforms` may be empty; `action` is left out if NULL. */
json_t *judgement_json(const struct judgement *judgement, size_t source,
		       const struct strings *platforms, const char *action);

/* The "patches" list of `prepare`, `apply` and `build`. `platform` may be NULL. */
json_t *application_json(const struct preparation *application, const char *platform, bool strict);

/* Each hunk that fails, beside the nearest text in the source. */
void print_failed_hunks(FILE *stream, const struct judgement *judgement);

/* The same as text: a line a patch, with warnings and failures on stderr. */
void print_application(const struct call *call, const struct preparation *application);

#endif

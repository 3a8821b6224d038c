/* What `check` found in one feedstock, as text, Markdown and JSON. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "cli/print.h"
#include "ops/check.h"

/* The table, the hunks that fail, and what to do next. Warnings go to standard error. */
void print_findings(FILE *stream, struct arena *arena, const struct check_request *request,
		    const struct check_report *report);

/* For a pull request's description. */
void print_findings_markdown(FILE *stream, struct arena *arena, const struct check_request *request,
			     const struct check_report *report);

void print_check_warnings(const struct check_report *report);

json_t *findings_json(struct arena *arena, const struct check_request *request,
		      const struct check_report *report);

/* The line of a feedstock that could not be checked. */
json_t *check_failure_json(const struct check_request *request, const struct error *err);

#endif

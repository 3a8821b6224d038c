/* What one line of a build's log says, in the dialects of gcc, clang, nvcc and MSVC. */
#ifndef OPS_DIAGNOSE_LOG_LINE_H
#define OPS_DIAGNOSE_LOG_LINE_H

#include "base/buffer.h"

enum log_line_kind {
	LOG_OTHER,
	LOG_ERROR,
	LOG_WARNING,
	LOG_NOTE,	   /* follows its diagnostic */
	LOG_MACRO,	   /* likewise: a macro that was being expanded */
	LOG_INSTANTIATION, /* likewise: a template that was being instantiated */
	LOG_INCLUDED_FROM, /* precedes its diagnostic */
	LOG_SCOPE,	   /* likewise: gcc's "FILE: In function" */
	LOG_REQUIRED_FROM, /* likewise: gcc's instantiations */
	LOG_SOURCE,	   /* quoted source, after a gutter that gives `line` */
	LOG_CARET,	   /* the marks under quoted source */
	LOG_FAILURE,	   /* of a linker or a build tool */
};

/* A part that the line lacks is empty or 0. */
struct log_line {
	enum log_line_kind kind;
	size_t job;	   /* the number that MSBuild or Docker gives one of its parallel jobs */
	struct slice text; /* all that follows the time stamps and other prefixes */
	struct slice file;
	size_t line;
	struct slice code; /* such as "C3856" or "#940-D" */
	struct slice message;
};

/* Appends `raw` without colour codes and control characters, and with plain quotes and spaces. */
void log_line_clean(struct buffer *out, struct slice raw);

/* Reads a cleaned line, from which the result borrows. */
struct log_line log_line_parse(struct slice text);

#endif

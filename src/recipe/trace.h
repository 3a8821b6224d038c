/*
 * Text that remembers where each part of it came from. Selectors and templates turn one trace into
 * another, so that a scalar of the final YAML still knows its bytes in the file.
 */
#ifndef RECIPE_TRACE_H
#define RECIPE_TRACE_H

#include "base/buffer.h"
#include "base/error.h"
#include "recipe/recipe.h"

/* A recipe or a variant file, decoded. */
struct document {
	const char *path;
	struct slice text;
	ARRAY(size_t); /* where each line starts */
};

/* Why something cannot be known. It is an error only once it reaches a part that is needed. */
struct unknown {
	const char *why;
	size_t offset;	       /* in the document */
	const char *open_key;  /* the variant key whose value would settle it; or NULL */
	const char *undefined; /* the name that nothing defines; or NULL */
};

/* What stands in the text for a value that is unknown. */
#define UNKNOWN_WORD "unknown"

struct span {
	size_t at, len;	   /* in the trace */
	size_t start, end; /* in the document */
	bool verbatim;	   /* byte for byte; otherwise all of it stands for all of the place */
	const struct literals *origins;
	const struct unknown *unknown;
};

/* `struct trace trace = { { arena } };` */
struct trace {
	struct buffer text;
	ARRAY(struct span);
	bool has_unknown; /* in any span */
};

struct document document_of(struct arena *arena, const char *path, struct slice text);
struct place document_place(const struct document *document, size_t start, size_t end);

/* Records "PATH:LINE: ..." as bad input, and gives -1. */
#define document_error(document, offset, err, ...)                                                 \
	(error_record((err), STATUS_INPUT, __VA_ARGS__),                                           \
	 error_wrap((err), "%s:%zu", (document)->path,                                             \
		    document_place((document), (offset), (offset)).line))

struct trace trace_of_document(struct arena *arena, const struct document *document);

/* Appends `text`; the span's `at` and `len` are filled in. */
void trace_add(struct trace *trace, struct slice text, struct span span);

/* Appends bytes of another trace. `doubt`, if not NULL, says why they may not belong. */
void trace_copy(struct trace *trace, const struct trace *from, size_t start, size_t end,
		const struct unknown *doubt);

/* The offsets in the document of the byte at `at`, and of the end of the byte before it. */
size_t trace_start(const struct trace *trace, size_t at);
size_t trace_end(const struct trace *trace, size_t at);

/* Whether these bytes stand just so in the document; if so, from which offset. */
bool trace_is_verbatim(size_t *offset, const struct trace *trace, size_t start, size_t end);

/* The first reason that some of these bytes are unknown, or NULL. */
const struct unknown *trace_unknown(const struct trace *trace, size_t start, size_t end);

/* The literals behind these bytes, or NULL. */
const struct literals *trace_origins(const struct trace *trace, size_t start, size_t end);

/* Those of both, once each. Any of the three may be NULL. */
const struct literals *origins_merge(struct arena *arena, const struct literals *a,
				     const struct literals *b);

/* A copy that owes nothing to another arena, with its lines filled in. */
struct literals origins_export(struct arena *arena, const struct literals *origins,
			       const struct document *document);

#endif

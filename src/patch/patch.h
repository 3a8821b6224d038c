/* A patch file as data: commits, which hold changes to files, which hold hunks. */
#ifndef PATCH_PATCH_H
#define PATCH_PATCH_H

#include "base/error.h"
#include "base/file.h"

#define PATCH_SIZE_LIMIT (64 * MIB)
#define PATCH_LINE_LIMIT 4000000
#define PATCH_CHANGE_LIMIT 100000

enum line_role {
	LINE_CONTEXT = ' ',
	LINE_REMOVED = '-',
	LINE_ADDED = '+'
};

struct hunk_line {
	enum line_role role;
	struct slice text; /* with its ending, unless it is a last line that has none */
};

struct hunk_lines {
	ARRAY(struct hunk_line);
};

struct hunk {
	size_t old_start, new_start; /* the lines before it, on each side */
	struct slice heading;	     /* the function that the diff named; may be empty */
	struct hunk_lines lines;
	size_t patch_line; /* where it starts in the patch file, from 1 */
};

struct hunks {
	ARRAY(struct hunk);
};

enum binary_form {
	BINARY_NONE,
	BINARY_LITERAL,
	BINARY_DELTA
};

struct binary_hunk {
	enum binary_form form;
	struct slice data; /* inflated */
};

enum change_type {
	CHANGE_EDIT,
	CHANGE_CREATE,
	CHANGE_DELETE,
	CHANGE_RENAME,
	CHANGE_COPY
};

/* What a patch does to one file. */
struct change {
	enum change_type type;
	/* As spelled, `a/` and `b/` included. Neither is NULL: /dev/null takes the other's name. */
	const char *old_name, *new_name;
	enum file_kind old_kind, new_kind; /* absent where the patch does not say */
	struct hunks hunks;
	bool is_git;
	bool is_crlf; /* the patch itself was saved with CRLF; its hunks have lost that CR */
	bool is_binary;
	struct binary_hunk forward, reverse; /* none in a bare "Binary files differ" */
	struct slice old_id, new_id;	     /* blob ids, perhaps abbreviated; may be empty */
	struct slice text;		     /* its part of the patch file */
	size_t patch_line;
};

struct changes {
	ARRAY(struct change);
};

/* One mail of the file, or all of a file that is no mail. */
struct patch_commit {
	struct slice header, footer; /* the text before the first change, and after the last */
	struct changes changes;
	/* From a mail's header, decoded; each is NULL where there is none. */
	const char *id, *author_name, *author_email, *date;
	const char *subject; /* without "[PATCH]" */
	const char *body;    /* the message after the subject, without the diffstat */
};

struct patch_commits {
	ARRAY(struct patch_commit);
};

struct patch {
	struct slice text;
	struct patch_commits commits; /* none for a file of no bytes */
	bool is_irregular;	      /* read leniently, in a way that GNU patch would not */
	struct slice binary_note;     /* diff's "Binary files differ", which holds no change */
};

/* Parses `text`, which must outlive the result. An error starts "line N: " where it has a line. */
int patch_parse(struct patch **out, struct arena *arena, struct slice text, struct error *err);

/* The change that undoes this one. A copy is undone by a rename onto its source. */
struct change change_reversed(struct arena *arena, const struct change *change);

/* A hunk's lines before the change (LINE_REMOVED) or after it (LINE_ADDED), context included. */
struct slices hunk_side(struct arena *arena, const struct hunk *hunk, enum line_role role);

#endif

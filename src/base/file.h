/* A file as a patch, an archive or a commit sees it: a kind and bytes. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/slice.h"

enum file_kind {
	FILE_ABSENT,
	FILE_REGULAR,
	FILE_EXECUTABLE,
	FILE_SYMLINK,
	FILE_FOLDER,
	FILE_SPECIAL, /* a device, a pipe, a submodule */
};

struct file {
	enum file_kind kind;
	struct slice content; /* of a symlink, its target */
};

/* One path's change. An absent `before` creates the file, and an absent `after` deletes it. */
struct file_edit {
	const char *path;
	struct file before, after;
};

struct file_edits {
	ARRAY(struct file_edit);
};

/* The largest file that is read whole into memory. */
#define FILE_SIZE_LIMIT (256 * MIB)

static inline bool file_kind_is_plain(enum file_kind kind)
{
	return kind == FILE_REGULAR || kind == FILE_EXECUTABLE;
}

static inline bool file_kind_has_content(enum file_kind kind)
{
	return file_kind_is_plain(kind) || kind == FILE_SYMLINK;
}

static inline bool file_equal(struct file a, struct file b)
{
	return a.kind == b.kind && slice_equal(a.content, b.content);
}

#endif

/*
 * Fills a folder that this run has just made, in as few calls to the OS as can be. Paths are clean
 * and from that folder. Nothing is overwritten, and the caller makes symlinks last, so no write can
 * go through one. Several threads may write at once.
 */
#ifndef BASE_FRESH_H
#define BASE_FRESH_H

#include "base/stream.h"

struct fresh_folder {
	int fd;
};

struct fresh_file {
	const char *path;
	unsigned permissions; /* the umask applies, and the owner can always read and write */
	int64_t modified;
	bool exists; /* as a hard link, whose content comes only now */
};

/* Makes the folder, which is closed with the arena. */
int fresh_begin(struct fresh_folder *out, struct arena *arena, const char *path, struct error *err);

int fresh_add_folder(const struct fresh_folder *root, const char *path, struct error *err);
int fresh_add_file(const struct fresh_folder *root, const struct fresh_file *file,
		   struct slice content, struct error *err);

/* For a file that comes in pieces: `fill` appends them. */
int fresh_add_stream(const struct fresh_folder *root, const struct fresh_file *file,
		     int (*fill)(struct stream *file, void *data, struct error *err), void *data,
		     struct error *err);

int fresh_add_symlink(const struct fresh_folder *root, const char *path, const char *target,
		      struct error *err);
int fresh_add_hard_link(const struct fresh_folder *root, const char *path, const char *target,
			struct error *err);

/* Succeeds if there is no such file. */
int fresh_remove(const struct fresh_folder *root, const char *path, struct error *err);

#endif

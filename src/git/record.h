/* Commits a few files of a user's work tree, and nothing else that is changed or staged there. */
#ifndef GIT_RECORD_H
#define GIT_RECORD_H

#include "git/repository.h"

struct commit_record;

/*
 * Call it before the files, whose paths are from `folder`, are changed. Fails unless a commit can
 * then be made, and would hold that change alone.
 */
int record_begin(struct commit_record **out, const struct context *context, const char *folder,
		 const struct strings *paths, struct error *err);

/* Commits the files as they now are on top of HEAD, and gives the commit's id. */
int record_commit(const char **out, struct commit_record *record, const char *message,
		  struct error *err);

#endif

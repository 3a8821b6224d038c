/* The commits that a user names on a command line. */
#ifndef OPS_REVISIONS_H
#define OPS_REVISIONS_H

#include "git/repository.h"

/* Appends a revision's commit, or the first parents in A..B from the oldest; none twice. */
int revisions_add(struct commits *commits, struct arena *arena, struct repository *repository,
		  const char *revision, struct error *err);

#endif

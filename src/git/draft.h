/*
 * New objects, held in memory until they are known to be wanted. Trial merges and dry runs then
 * leave nothing in the repository, which may even be read-only.
 */
#ifndef GIT_DRAFT_H
#define GIT_DRAFT_H

#include "git/repository.h"

struct draft;

/* From here on, writes to the repository go to the draft, and its index is unseen. Call it once. */
int draft_begin(struct draft **out, struct repository *repository, struct error *err);

struct commit_copy {
	const char *original; /* gives the author, byte for byte, and the encoding */
	const char *tree, *parent, *message;
	struct signature committer;
};

/* Makes a commit, and gives its id. */
int draft_commit(const char **out, struct draft *draft, const struct commit_copy *copy,
		 struct error *err);

/* Stores a commit of the draft, with all that it needs, in the repository. */
int draft_keep(struct draft *draft, const char *commit, struct error *err);

#endif

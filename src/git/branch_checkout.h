/* Brings a work tree along when its branch moves, without losing what is not committed there. */
#ifndef GIT_BRANCH_CHECKOUT_H
#define GIT_BRANCH_CHECKOUT_H

#include "git/internal.h"

struct checkout {
	struct repository *repository;
	const char *folder; /* NULL if no work tree has the branch */
	git_repository *handle;
	bool is_rebasing;
	/* Set by checkout_prepare. */
	git_oid old_tree, new_tree;
	struct strings paths;
};

/* Looks through the repository's work trees for the one on this ref. */
int checkout_find(struct checkout *out, struct repository *repository, const char *reference,
		  struct error *err);

/* Fails unless every path that differs between the commits is untouched there. Writes nothing. */
int checkout_prepare(struct checkout *checkout, const char *from, const char *to,
		     struct error *err);

/* Updates those paths and the index, or else puts them back. */
int checkout_advance(const struct checkout *checkout, struct error *err);

/* Puts them back after the failure in `err`, and adds to its message if it cannot. */
void checkout_undo(const struct checkout *checkout, struct error *err);

#endif

/* Who is making a commit, by git's own variables and settings. */
#ifndef GIT_IDENTITY_H
#define GIT_IDENTITY_H

#include "git/repository.h"

enum identity_role {
	IDENTITY_AUTHOR,
	IDENTITY_COMMITTER
};

/* The name and the email are NULL where nothing sets them. The time is now, unless one is set. */
int identity_find(struct signature *out, struct repository *repository, enum identity_role role,
		  struct error *err);

/* As identity_find, but a missing name or email is an error that says how to set it. */
int identity_require(struct signature *out, struct repository *repository, enum identity_role role,
		     struct error *err);

#endif

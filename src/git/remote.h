/* Clones in the cache, for git/repository.c. */
#ifndef GIT_REMOTE_H
#define GIT_REMOTE_H

#include "git/repository.h"

/* Opens the cache's clone of `url`, making or updating it first unless the context is offline. */
int clone_open(struct repository **out, const struct context *context, const char *url,
	       struct error *err);

/*
 * Asks a clone's server for a full id that the clone lacks, or for a ref that is no branch or tag,
 * such as a pull request's. It does nothing for any other revision or repository. That the server
 * lacks it is no failure.
 */
int clone_fetch_revision(struct repository *repository, const char *revision, struct error *err);

#endif

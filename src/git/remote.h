/* Clones in the cache, for git/repository.c. */
#ifndef GIT_REMOTE_H
#define GIT_REMOTE_H

#include "git/repository.h"

/* Opens the cache's clone of `url`, making or updating it first unless the context is offline. */
int clone_open(struct repository **out, const struct context *context, const char *url,
	       struct error *err);

/* Asks a clone's server for a full id or a full ref name, and says whether anything came. */
bool clone_fetch_revision(struct repository *repository, const char *revision);

#endif

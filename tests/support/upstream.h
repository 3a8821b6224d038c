/* A real repository, `up` in the scratch folder, made with the git program. */
#ifndef SUPPORT_UPSTREAM_H
#define SUPPORT_UPSTREAM_H

#include "git/repository.h"
#include "support/unit.h"

/* Runs shell commands in it, making it first if need be, and returns their output. */
const char *upstream_shell(const char *script);

/* Runs them, commits all that they changed, and returns the commit's id. */
const char *upstream_commit(const char *subject, const char *script);

/* Opens a repository in the scratch folder. */
struct repository *scratch_repository(const char *name);

#endif

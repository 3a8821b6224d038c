/* A commit of a git repository as a tree. */
#ifndef TREE_COMMIT_H
#define TREE_COMMIT_H

#include "git/repository.h"
#include "tree/tree.h"

/* `commit` is a full id. Files are read on demand, and each once. */
struct tree tree_of_commit(struct arena *arena, struct repository *repository, const char *commit);

#endif

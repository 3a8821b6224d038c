/* From the names in a patch to paths in a tree. */
#ifndef OPS_JUDGE_PATHS_H
#define OPS_JUDGE_PATHS_H

#include "ops/series.h"
#include "tree/tree.h"

/* The level at which most of the patch's files exist. `*has_evidence` says whether any does. */
int strip_guess(int *out, bool *has_evidence, const struct patch *patch, struct tree tree,
		struct error *err);

/*
 * The path that a change reads and the one that it writes, through links that stay in the tree.
 * They differ only for a rename or a copy. A path that leaves the tree is an error.
 */
int change_paths(const char **from, const char **to, struct arena *arena,
		 const struct change *change, int strip, struct tree tree, struct error *err);

/* Upstream rewrites all but code freely, and a release uses up its notes. */
enum purpose {
	PURPOSE_CODE,
	PURPOSE_TESTS_OR_DOCS,
	PURPOSE_RELEASE_NOTES
};

enum purpose path_purpose(const char *path);

#endif

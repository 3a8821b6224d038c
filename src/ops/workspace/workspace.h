/* A source as a git repository with a commit for each patch, and the recipe that it came from. */
#ifndef OPS_WORKSPACE_WORKSPACE_H
#define OPS_WORKSPACE_WORKSPACE_H

#include "base/lock.h"
#include "git/workbench.h"
#include "ops/plan.h"
#include "ops/verdict.h"
#include "ops/workspace/record.h"

/* The tag on the unpatched source, for `git rebase -i` and `git diff`. */
#define WORKSPACE_ROOT_TAG "source"

/* Ends the message of a patch's commit, which is then known after any amend or rebase. */
#define WORKSPACE_TRAILER "Feedpatch-Patch: "

/* The author of what has none. */
#define WORKSPACE_AUTHOR "feedpatch"
#define WORKSPACE_EMAIL "feedpatch@example.invalid"

struct workspace {
	const struct context *context;
	const char *folder;
	struct repository *repository;
	struct record record;
	struct plan plan;
	const struct series *series; /* of the recorded source, in the plan */
	struct lock lock;
};

/* Starts the record from the plan. The repository and its commits are the caller's to add. */
int workspace_describe(struct workspace *workspace, const struct variant_choice *choice,
		       size_t source, struct error *err);

/*
 * Opens the workspace and its recipe, which must be as they were last read or saved. The
 * workspace is locked until the context's arena is freed.
 */
int workspace_open(struct workspace **out, const struct context *context, const char *folder,
		   bool will_write, struct error *err);

/* Renders the workspace's variant of a recipe. */
int workspace_render(struct recipe *out, const struct workspace *workspace,
		     const struct feedstock *feedstock, struct error *err);

/* Stores the record, and keeps the commits that it names from git's garbage collection. */
int workspace_store(const struct workspace *workspace, const char *head, struct error *err);

/* Changes the recipe's files and the record together. Paths are from the recipe's folder. */
int workspace_store_with_recipe(const struct workspace *workspace, const char *head,
				const struct file_edits *edits, struct error *err);

struct judge_options workspace_judge_options(const struct workspace *workspace);

#endif

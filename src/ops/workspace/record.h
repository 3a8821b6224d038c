/* What a workspace remembers between `edit` and `save`: the recipe, and each patch's commits. */
#ifndef OPS_WORKSPACE_RECORD_H
#define OPS_WORKSPACE_RECORD_H

#include "base/error.h"
#include "base/slice.h"

#define RECORD_FORMAT_VERSION 1

struct recorded_patch {
	const char *name, *sha256; /* as in the recipe when it was last read or saved */
	/* For each commit of the file that has been reached, its commit here; "" if it has none. */
	struct strings commits;
	const char *verdict; /* when it was read; "" if it has not been reached */
	bool had_builder_problem;
	/* Carried to a new source or past a conflict, and so saved as `bump` would leave it. */
	bool is_rebased;
};

struct recorded_patches {
	ARRAY(struct recorded_patch);
};

struct record {
	const char *recipe; /* the absolute path of its file */
	const char *platform;
	struct strings variant_files;
	size_t source;	      /* its index in the recipe */
	const char *identity; /* a hash of where that source comes from */
	bool is_stand_in;     /* made from a --source that no checksum shows to be that one */
	size_t fuzz;
	const char *root;     /* the commit of the unpatched source */
	const char *old_base; /* a commit of the files that the series was written for; or "" */
	struct recorded_patches patches;

	/* The first patch that is not all in git yet; the number of patches if there is none. */
	size_t next;
	/* Whether the commit after its recorded ones lies in the work tree, for a person. */
	bool is_stopped;
	struct strings conflicts; /* the files that did not merge */
	struct strings unmarked;  /* those of them in which markers cannot show it */
};

int record_format(struct slice *out, struct arena *arena, const struct record *record,
		  struct error *err);
int record_parse(struct record *out, struct arena *arena, struct slice text, struct error *err);

#endif

/* Finds the fewest earlier commits that let a conflicting one be taken cleanly. */
#ifndef OPS_PICK_NEEDS_H
#define OPS_PICK_NEEDS_H

#include "git/repository.h"

/* What trying a commit gave: a new state, or else NULL and the paths that conflict. */
struct taken {
	void *state;
	struct strings conflicts; /* as upstream names them */
	size_t files;		  /* how many were tried, as a measure of the work */
};

struct needs_question {
	struct repository *repository;
	const char *since; /* the commit that is there already, or NULL if unknown */
	const struct commit *commit;
	/* A state is what commits are taken into, such as a tree. `take` never changes one. */
	void *start;
	int (*take)(struct taken *out, void *self, void *state, const struct commit *commit,
		    struct error *err);
	void *self;
};

enum needs_outcome {
	NEEDS_NONE_HELP,
	NEEDS_SMALLEST,
	NEEDS_SUFFICIENT, /* none can be left out, but a smaller set may exist */
	NEEDS_UNKNOWN,	  /* the search reached its limit, or the clone lacks history */
};

struct needs {
	enum needs_outcome outcome;
	struct commits commits; /* oldest first; each of them is clean too */
};

int needs_find(struct needs *out, struct arena *arena, const struct needs_question *question,
	       struct error *err);

/* As in JSON. */
const char *needs_outcome_name(enum needs_outcome outcome);

/* What to tell a person when there are no commits to name. */
const char *needs_explain(enum needs_outcome outcome);

#endif

/*
 * Tries the changes of one commit on a tree, by position and, given the same attempt on the base,
 * by a three-way merge. It records what happened to each file; the verdict is made from that.
 */
#ifndef OPS_JUDGE_ATTEMPT_H
#define OPS_JUDGE_ATTEMPT_H

#include "ops/judge/paths.h"
#include "patch/apply.h"
#include "tree/overlay.h"

enum three_way {
	THREE_WAY_UNTRIED,
	THREE_WAY_AGREES,  /* with what the hunks give */
	THREE_WAY_NOTHING, /* changes nothing, though the hunks do not show that */
	THREE_WAY_REBASES, /* is clean, and gives `after` */
	THREE_WAY_CONFLICTS,
};

/* One change of the commit, and its fate. */
struct part {
	const struct change *change;
	const char *from, *path; /* what it read, and what it wrote */
	const char *moved_from;	 /* the path that the patch names, if upstream moved the file */
	bool is_missing;
	enum purpose purpose;
	struct file before, after;
	struct placements placements;
	const struct part *base; /* the same change on the base, if it applies there */
	enum three_way three_way;
};

struct parts {
	ARRAY(struct part);
};

struct attempt {
	struct parts parts;
	enum purpose purpose;	/* the foremost of its parts' */
	struct overlay *result; /* over the tree, with whatever fits */
};

struct attempt_options {
	struct arena *arena;
	size_t fuzz;
	int strip;
	bool follows_moves;
	const struct attempt *base; /* may be NULL */
	struct tree base_tree;
};

int attempt_changes(struct attempt *out, const struct attempt_options *options,
		    const struct changes *changes, struct tree tree, struct error *err);

/* Whether all of the part's placements, or the attempt's, have that fit. */
bool part_is_all(const struct part *part, enum fit fit);
bool attempt_is_all(const struct attempt *attempt, enum fit fit);

size_t attempt_count(const struct attempt *attempt, enum fit fit);

/* How often one side of a hunk stands in the part's file, and in its base's. */
struct twins {
	size_t in_base, in_source;
};

struct twins part_count_twins(const struct part *part, const struct hunk *hunk,
			      enum line_role role);

#endif

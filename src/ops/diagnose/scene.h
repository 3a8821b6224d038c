/* The places that a log's errors involve, found in upstream's files at the packaged revision. */
#ifndef OPS_DIAGNOSE_SCENE_H
#define OPS_DIAGNOSE_SCENE_H

#include "base/map.h"
#include "ops/diagnose/clues.h"
#include "ops/diagnose/failure.h"
#include "ops/diagnose/revision.h"
#include "tree/tree.h"

/* Headers that are searched for what a failing line uses, nearest first. */
#define SCENE_HEADER_LIMIT 40

struct failure_site {
	enum role role;
	size_t line;
	double weight; /* how much a change here says, from 0 to 1 */
};

struct suspect {
	const char *path;   /* in upstream's tree */
	const char *logged; /* as the log has it; NULL if the log does not name it */
	struct version version;
	struct {
		ARRAY(struct failure_site);
	} sites;
};

struct scene {
	struct clues clues;
	struct {
		ARRAY(struct suspect);
	} suspects;	    /* none if the log names no file of upstream's */
	struct map by_name; /* upstream's paths, as `struct strings`, by their last name */
};

int scene_build(struct scene *out, struct arena *arena, const struct failure *failure,
		struct tree upstream, struct error *err);

/* Upstream's file for `#include "included"` in `includer`; NULL if it has none. */
const char *scene_find_header(const struct scene *scene, const char *includer,
			      struct slice included, struct arena *arena);

#endif

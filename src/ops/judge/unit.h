/* What is judged at a time: one commit of one patch file. */
#ifndef OPS_JUDGE_UNIT_H
#define OPS_JUDGE_UNIT_H

#include "base/map.h"
#include "ops/judge/attempt.h"
#include "ops/verdict.h"

struct finding {
	enum verdict verdict;
	const char *evidence;
};

struct unit {
	const struct series_entry *entry;
	const struct patch_commit *commit;
	const struct attempt *on_base; /* NULL without a base */
	struct attempt attempt;	       /* on the source, once its turn has come */
	struct finding finding;	       /* likewise */
	int strip;
	struct strings peeled; /* its files, if it reverses once the later units are reversed */
	bool must_be_merged;   /* an earlier unit is merged only if this one is */
};

struct units {
	ARRAY(struct unit);
};

/* One run over a series. */
struct court {
	const struct context *context;
	const struct judge_options *options;
	struct units units;
	bool has_peeled;
	struct map renamed; /* the last names of the files that the series renames */
};

/* Fills the units, one for each commit that changes anything. */
void court_convene(struct court *court, const struct series *series);

/* The unit's strip level on a tree: the series' own, or a guess. */
int court_strip(int *out, const struct court *court, const struct series_entry *entry,
		struct tree tree, struct error *err);

/* Applies the series to the base, if there is one, and keeps each unit's attempt. */
int court_try_base(struct court *court, struct error *err);

/*
 * Reverses the units from the last down to `unit` on the tree that `unit` meets. If that shows it
 * merged, gives the patch that built on it, and binds the later units to the same verdict.
 */
int court_peel(const char **built_on_by, struct court *court, struct unit *unit, struct tree tree,
	       struct error *err);

#endif

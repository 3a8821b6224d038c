/* What ties one commit to a failure, and how much that is worth. See docs/diagnose.md. */
#ifndef OPS_DIAGNOSE_EVIDENCE_H
#define OPS_DIAGNOSE_EVIDENCE_H

#include "git/repository.h"
#include "ops/diagnose/revision.h"
#include "ops/diagnose/scene.h"

/* From the commit's change to one suspect. Each strength is from 0 to 1. */
struct file_evidence {
	const struct suspect *suspect;

	double place; /* of the change at `site`, the one that says most */
	const struct failure_site *site;
	enum reach reach;
	double errors_reached; /* the sum of the same over the failing lines */

	double naming; /* of changed code that has `name` */
	struct slice name;

	double supplying;     /* of a new #include or declaration, where one was missing */
	const char *supplied; /* which, in words */
};

struct evidence {
	const struct commit *commit;
	ARRAY(struct file_evidence); /* the strongest first, once evidence_weigh has run */
	struct message_match subject, message;
	size_t order; /* 1 for the first commit after the packaged one to change a suspect */
	bool is_late; /* earlier commits have reworded or guarded a suspect's failing lines */
	double score;
};

/* Once a line has been reworded or put under a new #if, its error has probably ended. */
#define REWORDED_SHARE 0.5

/* A commit under this is not offered unless a build proves it. */
#define SCORE_CONVINCING 3.0

/* A commit under this is not worth a build. */
#define SCORE_PLAUSIBLE 1.0

/* How much a change of this size (see struct revision) says by coming this near to a line. */
double reach_strength(enum reach reach, size_t size);

/* How much it says to use the name; less for a plain word, and nothing for NULL. */
double name_strength(const struct name *name);

double file_evidence_score(const struct file_evidence *file);

/* Sorts the files and sets the score. `failing_lines` is how many the scene has. */
void evidence_weigh(struct evidence *evidence, size_t failing_lines);

/* The reasons, as one sentence. */
const char *evidence_explain(struct arena *arena, const struct evidence *evidence);

#endif

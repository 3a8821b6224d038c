/* Whether a rule is meant for this build. Each gives why it is not, or NULL if it is. */
#ifndef OPS_RULE_GATE_H
#define OPS_RULE_GATE_H

#include "ops/prefix.h"
#include "ops/rule/rule.h"
#include "recipe/recipe.h"

struct rule_job;

/* Gives the job the keys of these variant files, and their platform, or else checks its own. */
int rule_job_read_variant(struct rule_job *job, struct arena *arena, const struct strings *files,
			  struct error *err);

/* A NULL platform is that of the conda build that runs us, or else this machine's. */
int rule_gate_when(const char **why_not, struct arena *arena, const struct rule *rule,
		   const char *platform, const struct variables *variant, struct error *err);

/* A prefix with no conda-meta passes. */
const char *rule_gate_package(struct arena *arena, const struct rule *rule,
			      const struct prefix *prefix);

/* Whether it is a name, then perhaps a version spec, then perhaps a build pattern. */
bool rule_package_is_valid(const char *package);

#endif

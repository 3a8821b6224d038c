/* The parts of a recipe that feedpatch needs, as YAML with its templates evaluated. */
#ifndef RECIPE_PARTS_H
#define RECIPE_PARTS_H

#include "recipe/yaml.h"

/* A part that the recipe lacks is NULL. One that cannot be known is marked so, and is no error. */
struct parts {
	struct node *name, *version;
	struct node sources; /* a list */
	struct node numbers; /* a list: `build.number`, then that of each output */
	struct node *script, *script_env, *build_string;
	bool skipped;
	const struct unknown *skip_doubt; /* why it might be skipped after all; or NULL */
};

/* The outputs are most of a large recipe, so their numbers are read only if they are asked for. */
int parts_of_meta_yaml(struct parts *out, struct evaluator *ev, bool every_number,
		       struct error *err);
int parts_of_recipe_yaml(struct parts *out, struct evaluator *ev, struct error *err);

/* Notes an output that is built. Its number counts only if it has the recipe's version. */
static inline void parts_add_output(struct parts *parts, struct arena *arena, struct node *version,
				    struct node *number)
{
	if (node_is_null(parts->version))
		parts->version = version;
	if (!node_is_null(number) &&
	    (node_is_null(version) || slice_equal(version->text, parts->version->text)))
		ARRAY_PUSH(arena, &parts->numbers, number);
}

/* Reads one item of `sources`, in which nothing is unknown, into `arena`. */
int source_of_node(struct source *out, struct arena *arena, struct evaluator *ev,
		   const struct node *node, struct error *err);

#endif

/*
 * What renderings of one text have in common, and so is read only once: its lines, its expressions,
 * and the YAML of a recipe.yaml. A large feedstock has dozens of variants. What is remembered
 * counts as the same steps of work each time, so that no result depends on an earlier rendering.
 */
#ifndef RECIPE_MEMO_H
#define RECIPE_MEMO_H

#include "recipe/expression.h"
#include "recipe/yaml.h"

struct memo {
	struct arena *arena;
	struct document document;
	struct trace text;	/* all of the document */
	struct map expressions; /* by their place in it */
	struct node *root;	/* once it has been parsed */
};

/* It borrows `path` and `text`, and grows in `arena` as it is used. */
struct memo *memo_new(struct arena *arena, const char *path, struct slice text) NEVER_NULL;

/* As reader_rest; the evaluator need not have a memo. */
const struct expression *memo_expression(struct reader *reader) NEVER_NULL;

/* The whole of the evaluator's document as YAML, which the caller must not change. */
int memo_yaml(struct node **out, struct evaluator *ev, struct error *err);

#endif

/* The templates and conditions of recipe.yaml, which are evaluated after the YAML is parsed. */
#ifndef RECIPE_V1_H
#define RECIPE_V1_H

#include "recipe/yaml.h"

/* A copy with every `${{ }}` evaluated and every `if` replaced by its branch. NULL gives NULL. */
struct node *v1_expand(struct evaluator *ev, struct node *node);

#endif

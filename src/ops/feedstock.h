/* A recipe on disk with its variant files, and its renderings. */
#ifndef OPS_FEEDSTOCK_H
#define OPS_FEEDSTOCK_H

#include "base/context.h"
#include "base/error.h"
#include "recipe/recipe.h"

struct feedstock {
	const char *root;   /* the folder that holds .ci_support, or else the recipe's */
	const char *folder; /* the recipe's */
	const char *file;   /* the path of meta.yaml or recipe.yaml */
	enum recipe_format format;
	struct slice bytes; /* as on disk */
	struct slice text;  /* decoded; a copy with other text renders an edit before it is made */
};

/* What --platform and -m said. */
struct variant_choice {
	const char *platform; /* or NULL */
	struct strings files;
};

struct recipes {
	ARRAY(struct recipe);
};

/* `path` is a feedstock, a recipe folder or a recipe file. */
int feedstock_open(struct feedstock *out, const struct context *context, const char *path,
		   struct error *err);

/* One variant. The platform defaults to the variant files', then to this machine's. */
int feedstock_render(struct recipe *out, const struct context *context,
		     const struct feedstock *feedstock, const struct variant_choice *choice,
		     struct error *err);

/*
 * Every variant in .ci_support, or else every platform and variant value that the recipe tells
 * apart, less those that it skips. `choice` narrows that; NULL does not.
 */
int feedstock_render_all(struct recipes *out, const struct context *context,
			 const struct feedstock *feedstock, const struct variant_choice *choice,
			 struct error *err);

#endif

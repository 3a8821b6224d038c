/* A recipe on disk with its variant files, and its renderings. */
#ifndef OPS_FEEDSTOCK_H
#define OPS_FEEDSTOCK_H

#include "base/context.h"
#include "base/error.h"
#include "recipe/recipe.h"

/* What --platform and -m said. */
struct variant_choice {
	const char *platform; /* or NULL */
	struct strings files;
};

struct feedstock {
	const char *root;   /* the folder that holds .ci_support, or else the recipe's */
	const char *folder; /* the recipe's */
	const char *file;   /* the path of meta.yaml or recipe.yaml */
	enum recipe_format format;
	struct slice bytes; /* as on disk */
	struct slice text;  /* decoded; a copy with other text renders an edit before it is made */
	bool keep_repeats;  /* render for an edit: see `in_full` in recipe/render.h */
	struct variant_choice also; /* variants that count among "every variant", beside its own */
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

/* Every platform that the recipe tells apart and can be read for, whatever .ci_support holds. */
int feedstock_render_platforms(struct recipes *out, const struct context *context,
			       const struct feedstock *feedstock, struct error *err);

/*
 * For the very variant of `like`, a rendering of the recipe before an edit. That gives none if it
 * is now skipped, and several if it now tells more of the variant's values apart.
 */
int feedstock_render_like(struct recipes *out, const struct context *context,
			  const struct feedstock *feedstock, const struct recipe *like,
			  struct error *err);

/*
 * The build script of the variant that feedstock_render gives. `known` holds what only the build
 * knows, such as PREFIX and PYTHON. Fails only if the script itself cannot be known.
 */
int feedstock_script(struct build_script *out, const struct context *context,
		     const struct feedstock *feedstock, const struct variant_choice *choice,
		     const struct variables *known, struct error *err);

#endif

/* Conda's platforms, such as linux-64, and the selector names that each makes true. */
#ifndef RECIPE_PLATFORM_H
#define RECIPE_PLATFORM_H

#include "base/error.h"
#include "recipe/recipe.h"

struct platform {
	const char *name;
	/* NULL for one that conda-forge builds by default; else a word that recipes tell it by. */
	const char *sign;
};

/* The usual ones first. Ended by a NULL name. */
extern const struct platform platforms[];

const char *platform_native(void);

/* Fails, with the nearest name, for a platform that is not in the table. */
int platform_check(struct arena *arena, const char *name, struct error *err);

/* The platform that a .ci_support file is named for, such as osx_arm64_.yaml; or NULL. */
const char *platform_of_file_name(const char *name);

/* Whether `name` is a selector name of this format, such as `unix`; if so, whether it holds. */
bool platform_flag(bool *out, const char *platform, enum recipe_format format, struct slice name);

#endif

/* The patch entries that are written in a recipe, whether or not any variant selects them. */
#ifndef RECIPE_ENTRIES_H
#define RECIPE_ENTRIES_H

#include "recipe/recipe.h"

/* Each `name` is as written, less its quotes, and so may hold a template. */
struct patch_entries entries_written(struct arena *arena, struct slice text,
				     enum recipe_format format);

/* Whether a written entry can stand for this file, its templates standing for any text. */
bool entry_may_name(struct arena *arena, const struct patch_entry *written, const char *name);

/* Whether `word` stands in the text with no letter or digit beside it, nor a dash before. */
bool text_has_word(struct slice text, struct slice word);

/* Whether any text, such as a build script, has the file's last name as a whole word. */
bool text_mentions_file(struct slice text, const char *name);

/* The same for a recipe, apart from its patch entries and its comment lines. */
bool recipe_mentions_file(struct arena *arena, struct slice text, enum recipe_format format,
			  const char *name);

#endif

/* Which files of a folder a `path` source takes. */
#ifndef OPS_SOURCE_FOLDER_H
#define OPS_SOURCE_FOLDER_H

#include "base/error.h"
#include "base/file.h"
#include "recipe/recipe.h"

/* The ending of every staging folder's name. One may lie inside a source, and is no part of it. */
#define STAGING_SUFFIX ".feedpatch-staging"

struct listed_file {
	const char *path;
	enum file_kind kind;
};

struct listed_files {
	ARRAY(struct listed_file);
};

/* Whether the source takes less than all of its folder. */
bool source_filters(const struct source *source);

/* With folders too, and by the source's .gitignore files and filter. */
int source_list_folder(struct listed_files *out, struct arena *arena, const struct source *source,
		       const char *folder, bool with_git_data, struct error *err);

#endif

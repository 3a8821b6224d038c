#include "ops/source.h"

#include <string.h>

#include "base/fs.h"
#include "base/path.h"
#include "tree/archive.h"

int source_from_argument(struct source *out, struct arena *arena, const char *argument,
			 struct error *err)
{
	const char *location = argument;
	struct fs_info info = { FILE_REGULAR };

	if (!strstr(argument, "://") && (fs_stat(&info, argument, FS_FOLLOW, err) ||
					 fs_absolute(&location, arena, argument, err)))
		return -1;
	if (info.kind == FILE_ABSENT)
		return error_input(err, "%s does not exist; give an archive, a folder or a URL",
				   argument);
	*out = (struct source){ .kind = SOURCE_URL, .folder = "" };
	if (info.kind == FILE_FOLDER) {
		out->kind = SOURCE_PATH;
		out->path = location;
	} else {
		ARRAY_PUSH(arena, &out->urls, location);
	}
	return 0;
}

int source_open(struct tree *out, const struct context *context, const struct source *source,
		const char *recipe_folder, const struct strings *wanted, struct error *err)
{
	struct archive_options options = { wanted, source->no_hoist };
	struct arena *arena = context->arena;
	struct stream file;

	if (source->kind == SOURCE_PATH) {
		*out = tree_of_folder(arena, path_join(arena, recipe_folder, source->path));
		return 0;
	}
	if (source->kind != SOURCE_URL || source->checksums.count ||
	    strstr(source->urls.items[0], "://"))
		return error_input(err, "only local archives and folders can be read so far");
	if (stream_open(&file, arena, path_join(arena, recipe_folder, source->urls.items[0]), err))
		return -1;
	return tree_of_archive(out, arena, &file, &options, err);
}

#include "ops/source/folder.h"

#include <fnmatch.h>
#include <string.h>

#include "base/fs.h"
#include "base/path.h"
#include "ops/source/ignore.h"

#define IGNORE_FILE_LIMIT MIB
#define ALTERNATIVES_LIMIT 1000

struct walk {
	struct arena *arena;
	const struct source *source;
	const char *root;
	bool with_git_data;
	struct strings include, exclude;
	struct ignore_rules rules;
	struct listed_files *files;
};

bool source_filters(const struct source *source)
{
	return source->use_gitignore || source->include.count || source->exclude.count;
}

/*
 * Adds a filter's glob as patterns for fnmatch, where `*` crosses slashes as it does for
 * rattler-build. That leaves braces, and the `**` that stands for no folder at all.
 */
static void add_glob(struct strings *patterns, struct arena *arena, const char *glob)
{
	const char *close = strchr(glob, '}'), *stars = strstr(glob, "**/");
	struct slice before = { glob, close ? (size_t)(close - glob) : 0 };
	size_t open = slice_find_last_byte(before, '{');

	if (patterns->count > ALTERNATIVES_LIMIT)
		return;
	if (open != SLICE_NOT_FOUND) {
		for (struct slice choice, rest = slice_skip(before, open + 1);
		     slice_next_field(&choice, &rest, ',');)
			add_glob(patterns, arena,
				 arena_printf(arena, "%.*s%.*s%s", (int)open, glob,
					      SLICE_ARGS(choice), close + 1));
	} else if (stars) {
		int length = (int)(stars - glob);

		add_glob(patterns, arena, arena_printf(arena, "%.*s%s", length, glob, stars + 3));
		add_glob(patterns, arena, arena_printf(arena, "%.*s*%s", length, glob, stars + 2));
	} else {
		ARRAY_PUSH(arena, patterns, path_clean(arena, glob));
	}
}

static int read_globs(struct strings *out, struct arena *arena, const struct strings *globs,
		      struct error *err)
{
	for (size_t i = 0; i < globs->count; i++)
		add_glob(out, arena, globs->items[i]);
	if (out->count > ALTERNATIVES_LIMIT)
		return error_input(err, "the source's filter has over %d patterns; simplify it",
				   ALTERNATIVES_LIMIT);
	return 0;
}

/* A pattern that matches a folder matches all that it holds. */
static bool any_matches(const struct strings *patterns, const char *path)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (fnmatch(patterns->items[i], path, FNM_LEADING_DIR) == 0)
			return true;
	return false;
}

static int add_rules(struct walk *walk, const char *folder, const char *name, struct error *err)
{
	const char *path = path_join(walk->arena, path_join(walk->arena, walk->root, folder), name);
	struct fs_info info;
	struct slice text;

	if (fs_stat(&info, path, FS_FOLLOW, err))
		return -1;
	if (!file_kind_is_plain(info.kind))
		return 0;
	if (fs_read(&text, walk->arena, path, IGNORE_FILE_LIMIT, err))
		return -1;
	ignore_rules_add(&walk->rules, walk->arena, folder, text);
	return 0;
}

static bool is_left_out(const struct walk *walk, const char *path, enum file_kind kind)
{
	return kind == FILE_ABSENT || kind == FILE_SPECIAL ||
	       slice_ends(slice_of(path), STAGING_SUFFIX) ||
	       (!walk->with_git_data && path_ends(path, ".git")) ||
	       any_matches(&walk->exclude, path) ||
	       ignore_rules_match(&walk->rules, path, kind == FILE_FOLDER);
}

/* rattler-build heeds .gitignore files only in a repository, and none above the source. */
static int walk_folder(struct walk *walk, const char *folder, bool in_repository, struct error *err)
{
	const char *on_disk = path_join(walk->arena, walk->root, folder);
	size_t outer_rules = walk->rules.count;
	struct strings names;

	if (fs_list(&names, walk->arena, on_disk, err))
		return -1;
	in_repository = in_repository || strings_contain(&names, ".git");
	if (in_repository && walk->source->use_gitignore &&
	    (add_rules(walk, folder, ".git/info/exclude", err) ||
	     add_rules(walk, folder, ".gitignore", err)))
		return -1;
	for (size_t i = 0; i < names.count; i++) {
		const char *path = path_join(walk->arena, folder, names.items[i]);
		struct fs_info info;

		if (fs_stat(&info, path_join(walk->arena, on_disk, names.items[i]), FS_NO_FOLLOW,
			    err))
			return -1;
		if (is_left_out(walk, path, info.kind))
			continue;
		if (!walk->include.count || any_matches(&walk->include, path))
			ARRAY_PUSH(walk->arena, walk->files,
				   (struct listed_file){ path, info.kind });
		if (info.kind == FILE_FOLDER && walk_folder(walk, path, in_repository, err))
			return -1;
	}
	walk->rules.count = outer_rules;
	return 0;
}

static int lies_in_repository(bool *out, struct arena *arena, const char *folder, struct error *err)
{
	struct fs_info info = { FILE_ABSENT };

	if (fs_resolve(&folder, arena, folder, err))
		return -1;
	while (info.kind == FILE_ABSENT && strcmp(folder, "/") != 0) {
		folder = path_parent(arena, folder);
		if (fs_stat(&info, path_join(arena, folder, ".git"), FS_NO_FOLLOW, err))
			return -1;
	}
	*out = info.kind != FILE_ABSENT;
	return 0;
}

int source_list_folder(struct listed_files *out, struct arena *arena, const struct source *source,
		       const char *folder, bool with_git_data, struct error *err)
{
	struct walk walk = { arena, source, folder, with_git_data, .files = out };
	bool in_repository = false;

	*out = (struct listed_files){ 0 };
	if (read_globs(&walk.include, arena, &source->include, err) ||
	    read_globs(&walk.exclude, arena, &source->exclude, err) ||
	    (source->use_gitignore && lies_in_repository(&in_repository, arena, folder, err)))
		return -1;
	return walk_folder(&walk, "", in_repository, err);
}

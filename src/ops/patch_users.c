#include "ops/patch_users.h"

#include <string.h>

#include "base/fs.h"
#include "base/path.h"
#include "recipe/entries.h"
#include "tree/tree.h"

/* Scripts, rule files and a recipe of the other format. A patch or a README only speaks of one. */
static bool may_use_patches(const char *name)
{
	static const char *const endings[] = { ".sh", ".bat",	".ps1", ".py",
					       ".nu", ".cmake", ".yaml" };

	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (slice_ends(slice_of(name), endings[i]))
			return true;
	return false;
}

/* The names in the folder and in its subfolders; no deeper, since it may be a whole project's. */
static int list_nearby(struct strings *out, struct arena *arena, const char *folder,
		       struct error *err)
{
	if (fs_list(out, arena, folder, err))
		return -1;
	for (size_t i = 0, count = out->count; i < count; i++) {
		const char *name = out->items[i];
		const char *path = path_join(arena, folder, name);
		struct strings inner = { 0 };
		struct fs_info info = { FILE_ABSENT };

		/* The builder could run nothing from a folder that is unfit to be read. */
		if (*name != '.' &&
		    (fs_stat(&info, path, FS_FOLLOW, err) ||
		     (info.kind == FILE_FOLDER && fs_list(&inner, arena, path, err))) &&
		    err->status != STATUS_INPUT)
			return -1;
		for (size_t j = 0; j < inner.count; j++)
			ARRAY_PUSH(arena, out, path_join(arena, name, inner.items[j]));
	}
	return 0;
}

static int file_mentions(bool *out, const char *path, const char *name, struct error *err)
{
	struct arena scratch = { 0 };
	struct slice text = { 0 };
	struct fs_info info;
	int rc = fs_stat(&info, path, FS_FOLLOW, err);

	if (!rc && file_kind_is_plain(info.kind))
		rc = fs_read(&text, &scratch, path, FILE_SIZE_LIMIT, err);
	*out = !rc && text_mentions_file(text, name);
	arena_free(&scratch);
	return rc;
}

int patch_find_user(const char **out, struct arena *arena, const struct feedstock *feedstock,
		    const char *name, struct error *err)
{
	const char *recipe = path_name(feedstock->file);
	struct strings files = { 0 };
	struct arena scratch = { 0 };
	bool mentions = recipe_mentions_file(&scratch, feedstock->text, feedstock->format, name);

	arena_free(&scratch);
	*out = mentions ? recipe : NULL;
	if (!mentions && list_nearby(&files, arena, feedstock->folder, err))
		return -1;
	for (size_t i = 0; i < files.count && !mentions; i++) {
		const char *file = files.items[i];

		if (!may_use_patches(file) || strcmp(file, recipe) == 0)
			continue;
		if (file_mentions(&mentions, path_join(arena, feedstock->folder, file), name, err))
			return -1;
		*out = mentions ? file : NULL;
	}
	return 0;
}

/* NULL if there is no such file, as for a template. */
static const char *resolved(struct arena *arena, const char *folder, const char *name)
{
	struct error absent;
	const char *path;

	return fs_resolve(&path, arena, path_join(arena, folder, name), &absent) ? NULL : path;
}

static bool is_listed(struct arena *arena, const char *folder, const struct patch_entries *entries,
		      const char *name)
{
	const char *file = resolved(arena, folder, name);

	ARRAY_EACH(const struct patch_entry, entry, entries)
		if (entry_may_name(arena, entry, name) ||
		    (file && slice_is(slice_of(resolved(arena, folder, entry->name)), file)))
			return true;
	return false;
}

int patch_reason_to_stay(const char **out, struct arena *arena, const struct feedstock *feedstock,
			 const struct patch_entries *others, const char *name, struct error *err)
{
	const char *path = path_clean(arena, name), *user;
	enum file_kind kind = FILE_ABSENT;

	/* The tree follows no link, so a file behind a linked folder is absent from it. */
	if ((!path_escapes(path) &&
	     tree_kind(&kind, tree_of_folder(arena, feedstock->folder), path, err)) ||
	    patch_find_user(&user, arena, feedstock, name, err))
		return -1;
	if (is_listed(arena, feedstock->folder, others, name))
		*out = "the file stays, since another entry lists it";
	else if (user)
		*out = arena_printf(arena, "the file stays, since %s names it", user);
	else if (!file_kind_has_content(kind))
		*out = "the file stays, since it lies outside the recipe's folder";
	else
		*out = NULL;
	return 0;
}

/*
 * A run is the files of one folder and one source whose names start with numbers of one width.
 * Its numbers keep their order, and files that shared a number, as twins for two platforms do,
 * still share one.
 */
#include <string.h>

#include "base/path.h"
#include "ops/patch_users.h"
#include "ops/upkeep/tending.h"
#include "recipe/entries.h"

struct numbered {
	const char *path, *run;
	uint64_t number;
	size_t width;
	const char *new_name; /* its last name, or NULL while it stays */
	struct file file;
};

struct numbered_files {
	ARRAY(struct numbered);
};

static struct numbered *find_file(const struct numbered_files *files, const char *path)
{
	ARRAY_EACH(struct numbered, file, files)
		if (strcmp(file->path, path) == 0)
			return file;
	return NULL;
}

static void add_file(struct numbered_files *files, struct arena *arena, const char *name,
		     size_t source)
{
	struct numbered file = { path_clean(arena, name) };
	struct slice rest = slice_of(path_name(file.path));

	if (find_file(files, file.path) || !slice_eat_number(&file.number, &rest) ||
	    !(slice_starts(rest, "-") || slice_starts(rest, "_") || slice_starts(rest, ".")))
		return;
	file.width = strlen(path_name(file.path)) - rest.len;
	file.run = arena_printf(arena, "%zu %zu %s", source, file.width,
				path_parent(arena, file.path));
	ARRAY_PUSH(arena, files, file);
}

static struct numbered_files list_files(const struct tending *tending)
{
	struct numbered_files files = { 0 };
	size_t source = 0;

	ARRAY_EACH(const struct patch_entry, entry, &tending->written) {
		ARRAY_EACH(const struct patch_listing, listing, tending) {
			if (patch_listing_is_at(listing, entry)) {
				source = listing->outcome->row->source;
				add_file(&files, tending->arena, listing->judgement->entry->name,
					 source);
			}
		}
		if (!strchr(entry->name, '{'))
			add_file(&files, tending->arena, entry->name, source);
	}
	return files;
}

/* NULL if it stays. With no leading zero, the numbers are likelier those of pull requests. */
static const char *closed_up_name(struct arena *arena, const struct numbered_files *files,
				  const struct numbered *file)
{
	size_t lower = 0, first = 1;
	bool is_padded = false;

	ARRAY_EACH(const struct numbered, other, files) {
		bool repeats = false;

		if (strcmp(other->run, file->run) != 0)
			continue;
		for (const struct numbered *earlier = files->items; earlier < other; earlier++)
			repeats |= earlier->number == other->number &&
				   strcmp(earlier->run, file->run) == 0;
		lower += other->number < file->number && !repeats;
		first = other->number ? first : 0;
		is_padded |= path_name(other->path)[0] == '0';
	}
	if (!is_padded || first + lower == file->number)
		return NULL;
	return arena_printf(arena, "%0*zu%s", (int)file->width, first + lower,
			    path_name(file->path) + file->width);
}

/* Why the file has to keep its name, or NULL. */
static int find_tie(const char **out, struct tending *tending, struct numbered *file,
		    struct error *err)
{
	const char *user;

	if (tending_read(&file->file, tending, file->path, err) ||
	    patch_find_user(&user, tending->arena, &tending->upkeep->after, file->path, err))
		return -1;
	*out = user ? arena_printf(tending->arena, "%s names it", user) : NULL;
	if (!file_kind_is_plain(file->file.kind))
		*out = "it is no plain file of the recipe's folder";
	ARRAY_EACH(const struct patch_entry, entry, &tending->written)
		if (strchr(entry->name, '{') && entry_may_name(tending->arena, entry, file->path))
			*out = "a template lists it";
	ARRAY_EACH(const struct patch_listing, listing, tending) {
		bool by_its_name =
			strcmp(path_clean(tending->arena, listing->judgement->entry->name),
			       file->path) == 0;

		if (by_its_name && listing->outcome->needs_person)
			*out = "it needs a person first";
		if (!by_its_name && path_ends(listing->file, file->path) &&
		    !path_ends(listing->file,
			       path_clean(tending->arena, listing->judgement->entry->name)))
			*out = "a link leads to it";
	}
	return 0;
}

static const char *with_last_name(struct arena *arena, const char *path, const char *last)
{
	return arena_printf(arena, "%.*s%s", (int)(path_name(path) - path), path, last);
}

static int move_files(struct tending *tending, const struct numbered_files *files,
		      struct error *err)
{
	ARRAY_EACH(const struct numbered, file, files)
		if (file->new_name)
			overlay_write(tending->folder, file->path, (struct file){ FILE_ABSENT });
	ARRAY_EACH(const struct numbered, file, files) {
		if (!file->new_name)
			continue;
		const char *target = with_last_name(tending->arena, file->path, file->new_name);
		struct file there;

		if (tending_read(&there, tending, target, err))
			return -1;
		if (there.kind != FILE_ABSENT)
			return error_input(
				err,
				"cannot renumber %s, since %s exists; move that away, or "
				"leave out --renumber",
				file->path, target);
		overlay_write(tending->folder, target, file->file);
	}
	return 0;
}

int tending_renumber(struct tending *tending, struct error *err)
{
	struct arena *arena = tending->arena;
	struct numbered_files files = list_files(tending);

	ARRAY_EACH(struct numbered, file, &files) {
		const char *name = closed_up_name(arena, &files, file), *tie = NULL;

		if (name && find_tie(&tie, tending, file, err))
			return -1;
		if (tie)
			ARRAY_PUSH(arena, &tending->upkeep->warnings,
				   arena_printf(arena, "%s keeps its number, since %s", file->path,
						tie));
		file->new_name = tie ? NULL : name;
	}
	ARRAY_EACH(const struct patch_entry, entry, &tending->written) {
		const struct numbered *file = find_file(&files, path_clean(arena, entry->name));

		if (!file || !file->new_name)
			continue;
		const char *name = with_last_name(arena, entry->name, file->new_name);

		if (recipe_edit_rename(tending->edit, entry, name, err))
			return -1;
		ARRAY_EACH(const struct patch_listing, listing, tending)
			if (patch_listing_is_at(listing, entry))
				listing->outcome->new_name = name;
	}
	return move_files(tending, &files, err);
}

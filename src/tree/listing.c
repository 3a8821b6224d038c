#include "tree/listing.h"

#include "base/map.h"

struct listed {
	struct file file;
	const void *handle;
	bool is_read;
};

struct listing {
	struct arena *arena;
	listing_reader *read;
	struct map files; /* a folder's value is NULL */
	struct strings paths;
};

struct listing *listing_new(struct arena *arena, listing_reader *read)
{
	struct listing *listing = ARENA_NEW(arena, struct listing);

	*listing = (struct listing){ arena, read, { arena } };
	map_put(&listing->files, "", NULL);
	return listing;
}

void listing_add(struct listing *listing, const char *path, enum file_kind kind, const void *handle)
{
	struct listed *listed = NULL;

	for (size_t at = 0; path[at]; at++)
		if (path[at] == '/')
			map_insert(&listing->files, (struct slice){ path, at });
	if (kind != FILE_FOLDER) {
		listed = ARENA_NEW(listing->arena, struct listed);
		*listed = (struct listed){ { kind }, handle };
		ARRAY_PUSH(listing->arena, &listing->paths, path);
	}
	map_put(&listing->files, path, listed);
}

static int listing_kind(enum file_kind *out, void *self, const char *path, struct error *err)
{
	const struct map_entry *entry = map_find(&((struct listing *)self)->files, slice_of(path));
	const struct listed *listed = entry ? entry->value : NULL;

	(void)err;
	*out = listed ? listed->file.kind : entry ? FILE_FOLDER : FILE_ABSENT;
	return 0;
}

static int listing_read(struct file *out, void *self, const char *path, struct error *err)
{
	struct listing *listing = self;
	struct listed *listed = map_get(&listing->files, path);

	if (!listed) {
		out->content = SLICE("");
		return listing_kind(&out->kind, self, path, err);
	}
	if (!listed->is_read &&
	    listing->read(&listed->file.content, listing->arena, listed->handle, err))
		return -1;
	listed->is_read = true;
	*out = listed->file;
	return 0;
}

static int listing_list(struct strings *out, void *self, struct error *err)
{
	(void)err;
	*out = ((struct listing *)self)->paths;
	return 0;
}

struct tree listing_tree(struct listing *listing)
{
	static const struct tree_methods methods = { listing_read, listing_list, NULL,
						     listing_kind };

	return (struct tree){ &methods, listing };
}

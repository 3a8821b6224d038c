#include "tree/layers.h"

#include <string.h>

#include "base/path.h"

struct layers {
	struct arena *arena;
	struct tree upper, lower;
	const char *folder;
};

/* The layer that has the path, and the path within it. */
static int locate(struct tree *tree, const char **path, const struct layers *layers,
		  struct error *err)
{
	const char *below = path_below(*path, layers->folder);
	enum file_kind kind;

	*tree = layers->upper;
	if (tree_kind(&kind, layers->upper, *path, err))
		return -1;
	if (kind == FILE_ABSENT && below) {
		*tree = layers->lower;
		*path = below;
	}
	return 0;
}

/* Whether the path is the lower layer's folder or one above it, which neither layer need have. */
static bool leads_to_lower(const struct layers *layers, const char *path)
{
	return strcmp(path, layers->folder) == 0 || path_below(layers->folder, path);
}

static int layers_read(struct file *out, void *self, const char *path, struct error *err)
{
	struct tree tree;

	*out = (struct file){ FILE_FOLDER, SLICE("") };
	if (leads_to_lower(self, path))
		return 0;
	return locate(&tree, &path, self, err) ? -1 : tree_read(out, tree, path, err);
}

static int layers_kind(enum file_kind *out, void *self, const char *path, struct error *err)
{
	struct tree tree;

	*out = FILE_FOLDER;
	if (leads_to_lower(self, path))
		return 0;
	return locate(&tree, &path, self, err) ? -1 : tree_kind(out, tree, path, err);
}

static int layers_list(struct strings *out, void *self, struct error *err)
{
	const struct layers *layers = self;
	struct strings upper, lower;

	*out = (struct strings){ 0 };
	if (tree_list(&upper, layers->upper, err) || tree_list(&lower, layers->lower, err))
		return -1;
	for (size_t i = 0; i < upper.count; i++)
		ARRAY_PUSH(layers->arena, out, upper.items[i]);
	for (size_t i = 0; i < lower.count; i++) {
		const char *path = path_join(layers->arena, layers->folder, lower.items[i]);
		enum file_kind kind;

		if (tree_kind(&kind, layers->upper, path, err))
			return -1;
		if (kind == FILE_ABSENT)
			ARRAY_PUSH(layers->arena, out, path);
	}
	return 0;
}

static int layers_prefetch(void *self, const struct strings *paths, struct error *err)
{
	const struct layers *layers = self;
	struct strings below = { 0 };

	for (size_t i = 0; i < paths->count; i++)
		if (path_below(paths->items[i], layers->folder))
			ARRAY_PUSH(layers->arena, &below,
				   path_below(paths->items[i], layers->folder));
	return tree_prefetch(layers->upper, paths, err) ? -1
							: tree_prefetch(layers->lower, &below, err);
}

struct tree tree_of_layers(struct arena *arena, struct tree upper, struct tree lower,
			   const char *folder)
{
	static const struct tree_methods methods = { layers_read, layers_list, layers_prefetch,
						     layers_kind };
	struct layers *layers = ARENA_NEW(arena, struct layers);

	*layers = (struct layers){ arena, upper, lower, folder };
	return (struct tree){ &methods, layers };
}

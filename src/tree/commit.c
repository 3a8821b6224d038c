#include "tree/commit.h"

#include "base/map.h"

struct commit_tree {
	struct repository *repository;
	const char *commit;
	struct map files;
	struct strings paths;
	bool listed;
};

static int read_file(struct file *out, void *self, const char *path, struct error *err)
{
	struct commit_tree *tree = self;
	struct file *file = map_get(&tree->files, path);

	if (!file) {
		file = ARENA_NEW(tree->files.arena, struct file);
		if (commit_read_file(file, tree->repository, tree->commit, path, err))
			return -1;
		map_put(&tree->files, arena_strdup(tree->files.arena, path), file);
	}
	*out = *file;
	return 0;
}

static int list_files(struct strings *out, void *self, struct error *err)
{
	struct commit_tree *tree = self;

	if (!tree->listed && commit_list_files(&tree->paths, tree->repository, tree->commit, err))
		return -1;
	tree->listed = true;
	*out = tree->paths;
	return 0;
}

static int read_kind(enum file_kind *out, void *self, const char *path, struct error *err)
{
	const struct commit_tree *tree = self;

	return commit_file_kind(out, tree->repository, tree->commit, path, err);
}

struct tree tree_of_commit(struct arena *arena, struct repository *repository, const char *commit)
{
	static const struct tree_methods methods = { read_file, list_files, NULL, read_kind };
	struct commit_tree *self = ARENA_NEW(arena, struct commit_tree);

	*self = (struct commit_tree){ repository, arena_strdup(arena, commit), { arena } };
	return (struct tree){ &methods, self };
}

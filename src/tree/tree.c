#include "tree/tree.h"

int tree_read(struct file *out, struct tree tree, const char *path, struct error *err)
{
	return tree.methods->read(out, tree.self, path, err);
}

int tree_kind(enum file_kind *out, struct tree tree, const char *path, struct error *err)
{
	struct file file;

	if (tree.methods->kind)
		return tree.methods->kind(out, tree.self, path, err);
	if (tree_read(&file, tree, path, err))
		return -1;
	*out = file.kind;
	return 0;
}

int tree_list(struct strings *out, struct tree tree, struct error *err)
{
	return tree.methods->list(out, tree.self, err);
}

int tree_prefetch(struct tree tree, const struct strings *paths, struct error *err)
{
	return tree.methods->prefetch ? tree.methods->prefetch(tree.self, paths, err) : 0;
}

static int read_nothing(struct file *out, void *self, const char *path, struct error *err)
{
	(void)self, (void)path, (void)err;
	*out = (struct file){ FILE_ABSENT, SLICE("") };
	return 0;
}

static int list_nothing(struct strings *out, void *self, struct error *err)
{
	(void)self, (void)err;
	*out = (struct strings){ 0 };
	return 0;
}

struct tree tree_empty(void)
{
	static const struct tree_methods methods = { read_nothing, list_nothing };

	return (struct tree){ &methods };
}

#include "git/blob.h"

#include "git/internal.h"

int blob_find(const char **out, struct arena *arena, struct repository *repository,
	      const char *commit, const char *path, struct error *err)
{
	struct entry entry;
	git_oid tree;

	if (commit_tree_id(&tree, repository, commit, err) ||
	    entry_find(&entry, repository, &tree, path, err))
		return -1;
	*out = file_kind_is_plain(entry_kind(entry)) ? id_text(arena, &entry.id) : NULL;
	return 0;
}

int blob_read(struct slice *out, struct arena *arena, struct repository *repository, const char *id,
	      const char *path, struct error *err)
{
	struct repository lent = *repository;
	struct entry entry = { .mode = GIT_FILEMODE_BLOB };
	struct file file = { 0 };

	lent.arena = arena;
	int rc = id_parse(&entry.id, id, err) ? -1 : entry_read(&file, &lent, entry, path, err);
	repository->lacks_object = lent.lacks_object;
	*out = file.content;
	return rc;
}

#include "git/record.h"

#include "base/fs.h"
#include "base/path.h"
#include "git/identity.h"
#include "git/internal.h"

struct commit_record {
	struct repository *repository;
	const char *top;
	struct strings paths; /* from the top */
	struct signature author, committer;
	git_oid head;
};

static int require_unchanged(const struct commit_record *record, const char *path,
			     struct error *err)
{
	unsigned status = GIT_STATUS_CURRENT;
	int code = git_status_file(&status, record->repository->handle, path);

	if (code && code != GIT_ENOTFOUND)
		return libgit2_error(err, STATUS_INPUT, "cannot tell the git status of %s", path);
	if (status != GIT_STATUS_CURRENT)
		return error_input(err,
				   "%s has changes that are not committed; commit or stash them, "
				   "or leave out --commit",
				   path);
	return 0;
}

int record_begin(struct commit_record **out, const struct context *context, const char *folder,
		 const struct strings *paths, struct error *err)
{
	struct arena *arena = context->arena;
	struct commit_record *record = *out = ARENA_NEW(arena, struct commit_record);

	if (fs_resolve(&folder, arena, folder, err) ||
	    repository_discover(&record->repository, context, folder, err) ||
	    identity_require(&record->author, record->repository, IDENTITY_AUTHOR, err) ||
	    identity_require(&record->committer, record->repository, IDENTITY_COMMITTER, err))
		return -1;
	git_repository *handle = record->repository->handle;

	if (git_repository_is_bare(handle) ||
	    git_repository_state(handle) != GIT_REPOSITORY_STATE_NONE ||
	    git_reference_name_to_id(&record->head, handle, "HEAD"))
		return error_input(err,
				   "%s has no commit yet, or a merge or a rebase is under way; "
				   "see to that, or leave out --commit",
				   record->repository->name);
	if (fs_resolve(&record->top, arena, git_repository_workdir(handle), err))
		return -1;
	for (size_t i = 0; i < paths->count; i++) {
		const char *path =
			path_below(path_join(arena, folder, paths->items[i]), record->top);

		if (!path)
			return error_input(err,
					   "%s is not in the work tree at %s; leave out --commit",
					   folder, record->top);
		if (require_unchanged(record, path, err))
			return -1;
		ARRAY_PUSH(arena, &record->paths, path);
	}
	return 0;
}

/* By way of the index, so that git's filters for line endings apply as in `git add`. */
static int stage(git_tree_update *update, const struct commit_record *record, git_index *index,
		 const char *path, struct error *err)
{
	struct fs_info info;

	if (fs_stat(&info, path_join(record->repository->arena, record->top, path), FS_NO_FOLLOW,
		    err))
		return -1;
	if (info.kind == FILE_ABSENT ? git_index_remove_bypath(index, path)
				     : git_index_add_bypath(index, path))
		return libgit2_error(err, STATUS_ENVIRONMENT, "cannot stage %s", path);
	const git_index_entry *entry = git_index_get_bypath(index, path, 0);

	*update = (git_tree_update){ .action = GIT_TREE_UPDATE_REMOVE, .path = path };
	if (entry)
		*update = (git_tree_update){ GIT_TREE_UPDATE_UPSERT, entry->id,
					     (git_filemode_t)entry->mode, path };
	return 0;
}

static int make_signature(git_signature **out, const struct signature *who)
{
	return git_signature_new(out, who->name, who->email, who->time, who->offset);
}

int record_commit(const char **out, struct commit_record *record, const char *message,
		  struct error *err)
{
	git_repository *handle = record->repository->handle;
	git_tree_update *updates =
		ARENA_ARRAY(record->repository->arena, git_tree_update, record->paths.count);
	git_signature *author = NULL, *committer = NULL;
	git_tree *old_tree = NULL, *tree = NULL;
	git_commit *parent = NULL;
	git_index *index = NULL;
	git_oid id;
	int rc = -1;

	if (git_repository_index(&index, handle) || git_index_read(index, false))
		goto failed;
	for (size_t i = 0; i < record->paths.count; i++)
		if (stage(&updates[i], record, index, record->paths.items[i], err))
			goto done;
	if (git_commit_lookup(&parent, handle, &record->head) ||
	    git_commit_tree(&old_tree, parent) ||
	    git_tree_create_updated(&id, handle, old_tree, record->paths.count, updates) ||
	    git_tree_lookup(&tree, handle, &id) || make_signature(&author, &record->author) ||
	    make_signature(&committer, &record->committer) || git_index_write(index) ||
	    git_commit_create_v(&id, handle, "HEAD", author, committer, NULL, message, tree, 1,
				parent))
		goto failed;
	*out = id_text(record->repository->arena, &id);
	rc = commit_check_written(record->repository, &id, err);
	goto done;
failed:
	libgit2_record_error(err, STATUS_ENVIRONMENT, "cannot commit in %s", record->top);
done:
	git_signature_free(author);
	git_signature_free(committer);
	git_tree_free(tree);
	git_tree_free(old_tree);
	git_commit_free(parent);
	git_index_free(index);
	return rc;
}

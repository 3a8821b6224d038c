#include "git/work_tree.h"

#include <string.h>

#include "base/fs.h"
#include "base/path.h"

/* Whether a small file of git's, if it is there, holds this one line. */
static bool file_says(struct arena *arena, const char *folder, const char *name, const char *line)
{
	struct error absent;
	struct slice text;

	return !fs_read(&text, arena, path_join(arena, folder, name), 4 * KIB, &absent) &&
	       slice_is(slice_trim(text), line);
}

static void release_handle(void *handle)
{
	git_repository_free(handle);
}

/* Our own handle may have read the index already, which is most of the cost of a pick. */
static int open_work_tree(struct work_tree *out, const char *folder, const char *reference,
			  struct error *err)
{
	struct arena *arena = out->repository->arena;

	out->handle = out->repository->handle;
	if (!strcmp(path_clean(arena, git_repository_path(out->handle)), path_clean(arena, folder)))
		return 0;
	if (git_repository_open_ext(&out->handle, folder, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL))
		return libgit2_error(
			err, STATUS_INPUT,
			"cannot open the work tree of %s (if it is gone, run 'git worktree prune')",
			reference);
	arena_on_free(arena, release_handle, out->handle);
	return 0;
}

/* `folder` holds one work tree's HEAD. During a rebase HEAD is detached, but the branch is in use.
 */
static int inspect(struct work_tree *out, const char *folder, const char *reference,
		   struct error *err)
{
	struct arena *arena = out->repository->arena;

	out->is_rebasing = file_says(arena, folder, "rebase-merge/head-name", reference) ||
			   file_says(arena, folder, "rebase-apply/head-name", reference);
	if (!out->is_rebasing &&
	    !file_says(arena, folder, "HEAD", arena_printf(arena, "ref: %s", reference)))
		return 0;
	if (open_work_tree(out, folder, reference, err))
		return -1;
	const char *work_tree = git_repository_workdir(out->handle);
	out->folder = work_tree ? path_clean(arena, work_tree) : NULL;
	return 0;
}

int work_tree_find(struct work_tree *out, struct repository *repository, const char *reference,
		   struct error *err)
{
	struct arena *arena = repository->arena;
	const char *common = git_repository_commondir(repository->handle);
	const char *linked = path_join(arena, common, "worktrees");
	struct strings names = { 0 };
	struct fs_info info;

	*out = (struct work_tree){ repository };
	if (inspect(out, common, reference, err) || fs_stat(&info, linked, FS_FOLLOW, err) ||
	    (info.kind == FILE_FOLDER && fs_list(&names, arena, linked, err)))
		return -1;
	for (size_t i = 0; i < names.count && !out->folder; i++)
		if (inspect(out, path_join(arena, linked, names.items[i]), reference, err))
			return -1;
	return 0;
}

static git_strarray path_list(const struct work_tree *checkout)
{
	return (git_strarray){ (char **)checkout->paths.items, checkout->paths.count };
}

static int in_the_way(const struct work_tree *checkout, const char *path, struct error *err)
{
	return error_input(err,
			   "%s has uncommitted work that the pick would overwrite; commit it or "
			   "move it away, or use --new-branch",
			   path_join(checkout->repository->arena, checkout->folder, path));
}

/* Git does not look at a file with these flags, so its status would hide an edit. */
static int check_index(const struct work_tree *checkout, struct error *err)
{
	const char *lock = path_join(checkout->repository->arena,
				     git_repository_path(checkout->handle), "index.lock");
	struct fs_info info;
	git_index *index = NULL;
	int rc = 0;

	if (fs_stat(&info, lock, FS_NO_FOLLOW, err))
		return -1;
	if (info.kind != FILE_ABSENT)
		return error_set(err, STATUS_ENVIRONMENT,
				 "%s exists; wait for the git command that made it, or remove it",
				 lock);
	if (git_repository_index(&index, checkout->handle) || git_index_read(index, false))
		rc = libgit2_error(err, STATUS_INPUT,
				   "%s: cannot read the index (try --new-branch)",
				   checkout->folder);
	for (size_t i = 0; i < checkout->paths.count && !rc; i++) {
		const git_index_entry *entry =
			git_index_get_bypath(index, checkout->paths.items[i], 0);

		if (entry && ((entry->flags & GIT_INDEX_ENTRY_VALID) ||
			      (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE)))
			rc = error_input(
				err,
				"%s: git is set to overlook %s there (a sparse checkout, or "
				"assume-unchanged); undo that, or use --new-branch",
				checkout->folder, entry->path);
	}
	git_index_free(index);
	return rc;
}

static int check_status(const struct work_tree *checkout, struct error *err)
{
	git_status_options options = GIT_STATUS_OPTIONS_INIT;
	git_status_list *list;
	int rc = 0;

	options.flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS |
			GIT_STATUS_OPT_INCLUDE_IGNORED | GIT_STATUS_OPT_RECURSE_IGNORED_DIRS |
			GIT_STATUS_OPT_EXCLUDE_SUBMODULES | GIT_STATUS_OPT_DISABLE_PATHSPEC_MATCH;
	options.pathspec = path_list(checkout);
	if (git_status_list_new(&list, checkout->handle, &options))
		return libgit2_error(err, STATUS_INPUT, "%s: cannot tell what is uncommitted",
				     checkout->folder);
	const git_status_entry *entry = git_status_byindex(list, 0);
	if (entry)
		rc = in_the_way(
			checkout,
			(entry->head_to_index ? entry->head_to_index : entry->index_to_workdir)
				->new_file.path,
			err);
	git_status_list_free(list);
	return rc;
}

/* A file or link that is not the branch's may stand where a new file needs a folder. */
static int check_folders(const struct work_tree *checkout, const char *path, struct error *err)
{
	struct arena *arena = checkout->repository->arena;
	struct fs_info info;

	for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
		const char *folder =
			slice_string(arena, (struct slice){ path, (size_t)(slash - path) });

		if (fs_stat(&info, path_join(arena, checkout->folder, folder), FS_NO_FOLLOW, err))
			return -1;
		if (info.kind == FILE_FOLDER)
			continue;
		if (info.kind == FILE_ABSENT || strings_contain(&checkout->paths, folder))
			break;
		return in_the_way(checkout, folder, err);
	}
	return 0;
}

int work_tree_prepare(struct work_tree *checkout, const char *from, const char *to,
		      struct error *err)
{
	struct repository *repository = checkout->repository;
	struct entry_changes changes;
	struct file unread;

	if (checkout->is_rebasing ||
	    git_repository_state(checkout->handle) != GIT_REPOSITORY_STATE_NONE)
		return error_input(err,
				   "%s is in the middle of a merge, rebase, cherry-pick or bisect; "
				   "finish or abort that first",
				   checkout->folder);
	if (commit_tree_id(&checkout->old_tree, repository, from, err) ||
	    commit_tree_id(&checkout->new_tree, repository, to, err) ||
	    entries_compare(&changes, repository, &checkout->old_tree, &checkout->new_tree, err))
		return -1;
	ARRAY_EACH(const struct entry_change, change, &changes) {
		ARRAY_PUSH(repository->arena, &checkout->paths, change->path);
		if (!git_odb_exists(repository->objects, &change->after.id) &&
		    entry_read(&unread, repository, change->after, change->path, err))
			return -1;
	}
	if (!changes.count)
		return 0;
	ARRAY_EACH(const struct entry_change, change, &changes)
		if (!change->before.mode && check_folders(checkout, change->path, err))
			return -1;
	return check_index(checkout, err) ? -1 : check_status(checkout, err);
}

/*
 * Git tells times apart only by the second, so it reads a file that is as new as the index. Once
 * the index is written again it would trust that entry, and miss an edit of the same size.
 */
static int distrust_recent_entries(const struct work_tree *checkout, struct error *err)
{
	struct fs_info written;
	git_index *index;

	if (git_repository_index(&index, checkout->handle))
		return libgit2_error(err, STATUS_INPUT, "%s: cannot read the index",
				     checkout->folder);
	int rc = fs_stat(&written, git_index_path(index), FS_FOLLOW, err);
	for (size_t i = 0; !rc && i < git_index_entrycount(index); i++) {
		git_index_entry entry = *git_index_get_byindex(index, i);

		if (!entry.file_size || entry.mtime.seconds < written.modified)
			continue;
		entry.file_size = 0;
		entry.path = arena_strdup(checkout->repository->arena, entry.path);
		if (git_index_add(index, &entry))
			rc = libgit2_error(err, STATUS_INPUT, "%s: cannot update the index",
					   checkout->folder);
	}
	git_index_free(index);
	return rc;
}

/* Gives libgit2's code. */
static int switch_trees(const struct work_tree *checkout, const git_oid *from, const git_oid *to,
			unsigned strategy)
{
	git_checkout_options options = GIT_CHECKOUT_OPTIONS_INIT;
	git_tree *target = NULL;

	/* To libgit2 no paths means all of them. */
	if (!checkout->paths.count)
		return 0;
	options.checkout_strategy = strategy | GIT_CHECKOUT_DISABLE_PATHSPEC_MATCH;
	options.paths = path_list(checkout);
	int code = git_oid_is_zero(from)
			   ? 0
			   : git_tree_lookup(&options.baseline, checkout->handle, from);
	if (!code)
		code = git_tree_lookup(&target, checkout->handle, to);
	if (!code)
		code = git_checkout_tree(checkout->handle, (const git_object *)target, &options);
	git_tree_free(options.baseline);
	git_tree_free(target);
	return code;
}

int work_tree_advance(const struct work_tree *checkout, struct error *err)
{
	if (distrust_recent_entries(checkout, err))
		return -1;
	int code = switch_trees(checkout, &checkout->old_tree, &checkout->new_tree,
				GIT_CHECKOUT_SAFE | GIT_CHECKOUT_DONT_OVERWRITE_IGNORED);

	if (!code)
		return 0;
	libgit2_record_error(err, STATUS_ENVIRONMENT, "%s: cannot update the files",
			     checkout->folder);
	/* A conflict is found before anything is written, and is someone's new work. */
	if (code != GIT_ECONFLICT)
		work_tree_undo(checkout, err);
	return -1;
}

/* Force is safe: work_tree_prepare found nothing uncommitted at these paths. */
void work_tree_undo(const struct work_tree *checkout, struct error *err)
{
	if (switch_trees(checkout, &checkout->new_tree, &checkout->old_tree, GIT_CHECKOUT_FORCE))
		error_record(
			err, err->status,
			"%s; the branch has not moved, but see 'git status' for files to restore",
			err->message);
}

#include "git/workbench.h"

#include "base/fs.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "git/internal.h"

/* Outranks the source's own .gitattributes: a patch must see the bytes that were released. */
#define NO_FILTERS "* -text -eol -filter -ident -working-tree-encoding\n"

enum stage {
	STAGE_BASE = 1,
	STAGE_OURS,
	STAGE_THEIRS
};

static int write_failed(const struct repository *repository, struct error *err)
{
	return libgit2_error(err, STATUS_ENVIRONMENT, "cannot write to the repository %s",
			     repository->name);
}

static void free_index(void *index)
{
	git_index_free(index);
}

static void free_tree(void *tree)
{
	git_tree_free(tree);
}

static void free_commit(void *commit)
{
	git_commit_free(commit);
}

static int open_index(git_index **out, struct repository *repository, struct error *err)
{
	if (git_repository_index(out, repository->handle))
		return write_failed(repository, err);
	arena_on_free(repository->arena, free_index, *out);
	return git_index_read(*out, true) ? write_failed(repository, err) : 0;
}

static int find_tree(git_tree **out, struct repository *repository, const git_oid *id,
		     struct error *err)
{
	int code = git_tree_lookup(out, repository->handle, id);

	if (code)
		return object_error(repository, code, "a tree", err);
	arena_on_free(repository->arena, free_tree, *out);
	return 0;
}

static int read_into_index(git_index *index, struct repository *repository, const char *commit,
			   struct error *err)
{
	git_tree *tree;
	git_oid id;

	if (commit_tree_id(&id, repository, commit, err) || find_tree(&tree, repository, &id, err))
		return -1;
	return git_index_read_tree(index, tree) ? write_failed(repository, err) : 0;
}

static int stage_file(git_index *index, struct repository *repository, const char *path,
		      struct file file, int stage, struct error *err)
{
	git_index_entry entry = { .path = path, .mode = GIT_FILEMODE_BLOB };

	if (!file_kind_has_content(file.kind))
		return 0;
	if (file.kind != FILE_REGULAR)
		entry.mode = file.kind == FILE_SYMLINK ? GIT_FILEMODE_LINK
						       : GIT_FILEMODE_BLOB_EXECUTABLE;
	entry.flags = (uint16_t)(stage << GIT_INDEX_ENTRY_STAGESHIFT);
	if (git_blob_create_from_buffer(&entry.id, repository->handle,
					file.content.ptr ? file.content.ptr : "",
					file.content.len) ||
	    git_index_add(index, &entry))
		return write_failed(repository, err);
	return 0;
}

static int stage_edits(git_index *index, struct repository *repository,
		       const struct file_edits *edits, struct error *err)
{
	/* Removals first, since a file may take the place of a folder. Some were never there. */
	ARRAY_EACH(const struct file_edit, edit, edits)
		(void)git_index_remove(index, edit->path, 0);
	ARRAY_EACH(const struct file_edit, edit, edits)
		if (stage_file(index, repository, edit->path, edit->after, 0, err))
			return -1;
	return 0;
}

static int commit_index(const char **out, git_index *index, struct repository *repository,
			const char *parent, const struct signature *author, const char *message,
			struct error *err)
{
	git_commit *above = NULL;
	git_signature *signature;
	git_tree *tree;
	git_oid id;

	if (git_index_write_tree_to(&id, index, repository->handle))
		return write_failed(repository, err);
	if (find_tree(&tree, repository, &id, err) || (parent && id_parse(&id, parent, err)))
		return -1;
	if (parent && git_commit_lookup(&above, repository->handle, &id))
		return write_failed(repository, err);
	arena_on_free(repository->arena, free_commit, above);
	if (git_signature_new(&signature, author->name, author->email, author->time,
			      author->offset))
		return libgit2_error(err, STATUS_INPUT, "git cannot record the author %s <%s>",
				     author->name, author->email);
	int code = git_commit_create_v(&id, repository->handle, NULL, signature, signature, NULL,
				       message, tree, parent ? 1 : 0, above);
	git_signature_free(signature);
	*out = id_text(repository->arena, &id);
	return code ? write_failed(repository, err) : commit_check_written(repository, &id, err);
}

int workbench_commit(const char **out, struct repository *repository, const char *parent,
		     const struct file_edits *edits, const struct signature *author,
		     const char *message, struct error *err)
{
	git_index *index;
	int rc = -1;

	if (git_index_new(&index))
		return write_failed(repository, err);
	if (!(parent && read_into_index(index, repository, parent, err)) &&
	    !stage_edits(index, repository, edits, err))
		rc = commit_index(out, index, repository, parent, author, message, err);
	git_index_free(index);
	return rc;
}

int workbench_name(struct repository *repository, const char *reference, const char *commit,
		   struct error *err)
{
	git_reference *made;
	git_oid id;

	if (id_parse(&id, commit, err))
		return -1;
	if (git_reference_create(&made, repository->handle, reference, &id, true, "feedpatch"))
		return write_failed(repository, err);
	git_reference_free(made);
	return 0;
}

int workbench_move_head(struct repository *repository, const char *commit, struct error *err)
{
	git_reference *head;
	git_index *index;

	if (open_index(&index, repository, err) || read_into_index(index, repository, commit, err))
		return -1;
	if (git_index_write(index) || git_reference_lookup(&head, repository->handle, "HEAD"))
		return write_failed(repository, err);
	const char *branch = git_reference_symbolic_target(head);
	int rc = workbench_name(repository, branch ? branch : "HEAD", commit, err);

	git_reference_free(head);
	return rc;
}

static int start_repository(struct repository **out, const struct context *context,
			    const char *folder, struct error *err)
{
	git_repository_init_options options;
	git_repository *handle;

	libgit2_start();
	git_repository_init_options_init(&options, GIT_REPOSITORY_INIT_OPTIONS_VERSION);
	options.flags = GIT_REPOSITORY_INIT_NO_REINIT | GIT_REPOSITORY_INIT_MKPATH;
	options.initial_head = WORKBENCH_BRANCH;
	if (git_repository_init_ext(&handle, folder, &options))
		return libgit2_error(err, STATUS_ENVIRONMENT, "cannot make a repository in %s",
				     folder);
	if (repository_adopt(out, context, handle, folder, err))
		return -1;
	return fs_replace(path_join(context->arena, folder, ".git/info/attributes"),
			  (struct file){ FILE_REGULAR, SLICE(NO_FILTERS) }, FS_FAST, err);
}

int workbench_create(struct repository **out, const struct context *context, const char *folder,
		     const struct signature *author, const char *message, struct error *err)
{
	struct strings paths;
	const char *commit;
	git_index *index;

	if (start_repository(out, context, folder, err) || open_index(&index, *out, err) ||
	    fs_walk(&paths, context->arena, folder, err))
		return -1;
	for (size_t i = 0; i < paths.count; i++) {
		if (interrupt_check(err))
			return -1;
		if (git_index_add_bypath(index, paths.items[i]))
			return libgit2_error(err, STATUS_ENVIRONMENT, "cannot add %s to git",
					     paths.items[i]);
	}
	if (git_index_write(index))
		return write_failed(*out, err);
	if (commit_index(&commit, index, *out, NULL, author, message, err))
		return -1;
	return workbench_move_head(*out, commit, err);
}

int workbench_require_rest(struct repository *repository, struct error *err)
{
	if (git_repository_state(repository->handle) == GIT_REPOSITORY_STATE_NONE)
		return 0;
	return error_input(err,
			   "git is in the middle of a rebase, merge or pick in %s;"
			   " finish or abort that first",
			   repository->name);
}

int workbench_stage_conflict(struct repository *repository, const struct file_edits *clean,
			     const struct unmerged_files *unmerged, struct error *err)
{
	git_index *index;

	if (open_index(&index, repository, err) || stage_edits(index, repository, clean, err))
		return -1;
	ARRAY_EACH(const struct unmerged_file, file, unmerged) {
		(void)git_index_remove(index, file->path, 0);
		if (stage_file(index, repository, file->path, file->base, STAGE_BASE, err) ||
		    stage_file(index, repository, file->path, file->ours, STAGE_OURS, err) ||
		    stage_file(index, repository, file->path, file->theirs, STAGE_THEIRS, err))
			return -1;
	}
	return git_index_write(index) ? write_failed(repository, err) : 0;
}

int workbench_status(struct workbench_status *out, struct repository *repository, struct error *err)
{
	struct arena *arena = repository->arena;
	git_status_options options;
	git_status_list *list;

	*out = (struct workbench_status){ 0 };
	git_status_options_init(&options, GIT_STATUS_OPTIONS_VERSION);
	options.flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED;
	if (git_status_list_new(&list, repository->handle, &options))
		return libgit2_error(err, STATUS_ENVIRONMENT, "cannot read the status of %s",
				     repository->name);
	for (size_t i = 0; i < git_status_list_entrycount(list); i++) {
		const git_status_entry *entry = git_status_byindex(list, i);
		const git_diff_delta *delta =
			entry->head_to_index ? entry->head_to_index : entry->index_to_workdir;
		const char *path = arena_strdup(arena, delta->new_file.path);
		struct strings *kind =
			entry->status == GIT_STATUS_WT_NEW ? &out->untracked : &out->changed;

		ARRAY_PUSH(arena, kind, path);
		if (entry->status & GIT_STATUS_CONFLICTED)
			ARRAY_PUSH(arena, &out->unmerged, path);
	}
	git_status_list_free(list);
	return 0;
}

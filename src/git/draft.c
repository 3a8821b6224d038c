#include "git/draft.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/path.h"
#include "git/internal.h"

#include <git2/sys/mempack.h>
#include <git2/sys/odb_backend.h>
#include <git2/sys/repository.h>

/* Above that of the backends on disk, so that it gets every write. */
#define MEMORY_PRIORITY 1000

struct draft {
	struct repository *repository;
	git_odb_backend *memory; /* the repository's to free */
};

/* A merge would read the real one for attributes: that is slow, and fails on a split index. */
static void detach_index(struct repository *repository)
{
	git_index *empty;

	if (git_index_new(&empty) || git_repository_set_index(repository->handle, empty))
		out_of_memory();
	git_index_free(empty);
}

int draft_begin(struct draft **out, struct repository *repository, struct error *err)
{
	struct draft *draft = ARENA_NEW(repository->arena, struct draft);

	draft->repository = repository;
	if (git_mempack_new(&draft->memory))
		out_of_memory();
	if (git_odb_add_backend(repository->objects, draft->memory, MEMORY_PRIORITY)) {
		draft->memory->free(draft->memory);
		return libgit2_error(err, STATUS_ENVIRONMENT, "%s", repository->name);
	}
	detach_index(repository);
	*out = draft;
	return 0;
}

static void copy_field(struct buffer *text, const git_commit *original, const char *field)
{
	git_buf value = { 0 };

	if (!git_commit_header_field(&value, original, field))
		buffer_printf(text, "%s %s\n", field, value.ptr);
	git_buf_dispose(&value);
}

/* The text is ours because libgit2 trims the dot from an author such as "Example Inc.". */
int draft_commit(const char **out, struct draft *draft, const struct commit_copy *copy,
		 struct error *err)
{
	struct repository *repository = draft->repository;
	const struct signature *committer = &copy->committer;
	struct buffer text = { repository->arena };
	git_commit *original;
	git_oid id;

	if (id_parse(&id, copy->original, err))
		return -1;
	int code = git_commit_lookup(&original, repository->handle, &id);
	if (code)
		return object_error(repository, code, copy->original, err);
	buffer_printf(&text, "tree %s\nparent %s\n", copy->tree, copy->parent);
	copy_field(&text, original, "author");
	buffer_printf(&text, "committer %s <%s> %lld %c%02d%02d\n", committer->name,
		      committer->email, (long long)committer->time,
		      committer->offset < 0 ? '-' : '+', abs(committer->offset) / 60,
		      abs(committer->offset) % 60);
	copy_field(&text, original, "encoding");
	buffer_printf(&text, "\n%s", copy->message);
	git_commit_free(original);
	if (git_odb_write(&id, repository->objects, text.ptr, text.len, GIT_OBJECT_COMMIT))
		return libgit2_error(err, STATUS_ENVIRONMENT, "%s: cannot make a commit",
				     repository->name);
	*out = id_text(repository->arena, &id);
	return 0;
}

/* These give libgit2's code. An object is stored after those that it names. */
static int store(const struct draft *draft, git_odb *disk, const git_oid *id);

static int store_named(const struct draft *draft, git_odb *disk, const git_oid *id)
{
	git_object *object;
	int code = git_object_lookup(&object, draft->repository->handle, id, GIT_OBJECT_ANY);

	if (code)
		return code;
	if (git_object_type(object) == GIT_OBJECT_COMMIT) {
		const git_commit *commit = (const git_commit *)object;

		code = store(draft, disk, git_commit_parent_id(commit, 0)) ||
		       store(draft, disk, git_commit_tree_id(commit));
	} else if (git_object_type(object) == GIT_OBJECT_TREE) {
		const git_tree *tree = (const git_tree *)object;

		for (size_t i = 0; !code && i < git_tree_entrycount(tree); i++)
			code = store(draft, disk,
				     git_tree_entry_id(git_tree_entry_byindex(tree, i)));
	}
	git_object_free(object);
	return code;
}

static int store(const struct draft *draft, git_odb *disk, const git_oid *id)
{
	git_odb_object *object;
	git_oid stored;

	if (!draft->memory->exists(draft->memory, id) || git_odb_exists(disk, id))
		return 0;
	if (store_named(draft, disk, id) || git_odb_read(&object, draft->repository->objects, id))
		return -1;
	int code = git_odb_write(&stored, disk, git_odb_object_data(object),
				 git_odb_object_size(object), git_odb_object_type(object));
	git_odb_object_free(object);
	return code;
}

int draft_keep(struct draft *draft, const char *commit, struct error *err)
{
	struct repository *repository = draft->repository;
	const char *folder = path_join(repository->arena,
				       git_repository_commondir(repository->handle), "objects");
	git_odb *disk = NULL;
	git_oid id;
	int rc = id_parse(&id, commit, err);

	if (!rc && (git_odb_open(&disk, folder) || store(draft, disk, &id)))
		rc = libgit2_error(err, STATUS_ENVIRONMENT, "%s: cannot store the new commits",
				   repository->name);
	git_odb_free(disk);
	return rc;
}

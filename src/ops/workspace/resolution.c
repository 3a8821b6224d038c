#include "ops/workspace/resolution.h"

#include <string.h>

#include "base/path.h"
#include "ops/workspace/lineage.h"
#include "ops/workspace/replay.h"
#include "tree/commit.h"

static int read_uncommitted(struct file_edits *out, const struct workspace *workspace,
			    const char *head, const struct strings *paths, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct overlay *edited =
		overlay_new(arena, tree_of_commit(arena, workspace->repository, head));
	struct tree on_disk = tree_of_folder(arena, workspace->folder);

	for (size_t i = 0; i < paths->count; i++) {
		struct file file;

		if (tree_read(&file, on_disk, paths->items[i], err))
			return -1;
		overlay_write(edited, paths->items[i],
			      file_kind_has_content(file.kind) ? file
							       : (struct file){ FILE_ABSENT });
	}
	return overlay_edits(out, edited, err);
}

/* The commit with the stopped one's trailer, or else the first new one after all that are known. */
static const struct commit *find_committed(const struct workspace *workspace,
					   const struct lineage *lineage)
{
	const struct commit *first_new = NULL;

	ARRAY_EACH(const struct descendant, one, lineage) {
		const char *key = lineage_key(workspace->context->arena, one->commit);

		if (!one->recorded && key && strcmp(key, replay_next_key(workspace)) == 0)
			return one->commit;
		if (one->recorded || !first_new)
			first_new = one->recorded ? NULL : one->commit;
	}
	return first_new;
}

static const char *find_leftover(const struct workspace *workspace, const struct file_edits *edits)
{
	ARRAY_EACH(const struct file_edit, edit, edits) {
		size_t line = strings_contain(&workspace->record.conflicts, edit->path)
				      ? resolution_leftover_marker(edit)
				      : edit_added_marker(edit);

		if (line)
			return arena_printf(
				workspace->context->arena,
				"%s:%zu still has a conflict marker; resolve it, and save again",
				path_join(workspace->context->arena, workspace->folder, edit->path),
				line);
	}
	return NULL;
}

/* Where there were no markers to remove, only `git add` or `git rm` shows that someone chose. */
static const char *find_undecided(const struct workspace *workspace,
				  const struct workbench_status *status)
{
	for (size_t i = 0; i < status->unmerged.count; i++)
		if (strings_contain(&workspace->record.unmarked, status->unmerged.items[i]))
			return arena_printf(
				workspace->context->arena,
				"%s is unmerged; make it as it should be, then 'git add' or"
				" 'git rm' it",
				status->unmerged.items[i]);
	return NULL;
}

/* `git reset` leaves a file that the patch makes in place, but out of any commit. */
static const char *find_unstaged(const struct workspace *workspace,
				 const struct workbench_status *status)
{
	ARRAY_EACH(const struct change, change, &replay_next_part(workspace)->changes)
		ARRAY_EACH(const char *const, path, &status->untracked)
			if (path_ends(change->new_name, *path))
				return arena_printf(workspace->context->arena,
						    "the patch has %s, which git does not track;"
						    " 'git add' or delete it",
						    *path);
	return NULL;
}

int resolution_take(struct resolution *out, struct workspace *workspace, const char *head,
		    const struct workbench_status *status, bool drop, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	const char *name = replay_next_key(workspace);
	struct file_edits edits;
	struct lineage lineage;

	*out = (struct resolution){ head };
	if (lineage_trace(&lineage, workspace, head, err) ||
	    read_uncommitted(&edits, workspace, head, &status->changed, err))
		return -1;
	const struct commit *committed = find_committed(workspace, &lineage);

	if (committed && edits.count)
		return error_input(err,
				   "%s has changes beyond commit %.*s, which resolves %s;"
				   " amend it, commit them or stash them",
				   workspace->folder, SHORT_ID(committed->id), name);
	if (committed && commit_edits(&edits, workspace->repository, committed->id, NULL, err))
		return -1;
	if (drop && edits.count)
		return error_input(err,
				   "--drop would lose the changes made for %s; to be rid of them,"
				   " run 'git reset --hard%s' in %s first",
				   name, committed ? " HEAD~" : "", workspace->folder);
	out->refusal = find_leftover(workspace, &edits);
	if (!out->refusal && !drop)
		out->refusal = find_undecided(workspace, status);
	if (!out->refusal && !drop)
		out->refusal = find_unstaged(workspace, status);
	if (!out->refusal && !drop && !edits.count)
		out->refusal = arena_printf(arena,
					    "nothing of %s is left; if the source no longer"
					    " needs it, save with --drop",
					    name);
	if (out->refusal)
		return 0;
	if (committed || drop) {
		replay_advance(workspace, committed ? committed->id : "");
		return 0;
	}
	if (replay_commit_next(&out->head, workspace, head, &edits, err))
		return -1;
	replay_advance(workspace, out->head);
	return 0;
}

/*
 * The journal folder holds each edit's two files, N.old and N.new, and then `plan`, which lists the
 * edits. While `plan` exists the step is undone by whoever finds it; removing it commits the step.
 * Undoing only renames and removes, so it works on a full disk.
 */
#include "tree/transaction.h"

#include <string.h>

#include "base/buffer.h"
#include "base/fs.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/lock.h"
#include "base/path.h"

#define PLAN_HEADING "feedpatch transaction 1"

struct transaction {
	const struct context *context;
	struct arena *arena;
	const char *folder, *journal, *plan;
};

static struct transaction transaction_in(const struct context *context, struct arena *arena,
					 const char *folder)
{
	const char *journal = path_join(arena, folder, TRANSACTION_FOLDER);

	return (struct transaction){ context, arena, folder, journal,
				     path_join(arena, journal, "plan") };
}

static const char *saved_path(const struct transaction *t, size_t index, const char *side)
{
	return arena_printf(t->arena, "%s/%zu.%s", t->journal, index, side);
}

/* Tells files apart well enough to know whether one is still what the step left. */
static const char *fingerprint(struct arena *arena, struct file file)
{
	return file.kind == FILE_ABSENT ? "absent" : hash_of(arena, HASH_SHA256, file.content);
}

/* A journal may have come with a checkout, so its paths are trusted no more than a patch's. */
static int check_inside(const struct transaction *t, const char *path, struct error *err)
{
	struct fs_info info = { FILE_ABSENT };

	for (const char *above = path;
	     strchr(above, '/') && !path_escapes(path) && info.kind != FILE_SYMLINK;) {
		above = path_parent(t->arena, above);
		if (fs_stat(&info, path_join(t->arena, t->folder, above), FS_NO_FOLLOW, err))
			return -1;
	}
	if (!*path || path_escapes(path) || info.kind == FILE_SYMLINK)
		return error_input(err,
				   "%s lies outside %s or behind a symbolic link; edit it by hand",
				   path, t->folder);
	return 0;
}

static int remove_with_folders(struct arena *arena, const char *folder, const char *path,
			       struct error *err)
{
	if (fs_remove(path_join(arena, folder, path), err))
		return -1;
	while (strchr(path, '/')) {
		path = path_parent(arena, path);
		if (!fs_remove_folder_if_empty(path_join(arena, folder, path)))
			break;
	}
	return 0;
}

static int move_into_place(const struct transaction *t, const char *saved, const char *path,
			   struct error *err)
{
	const char *target = path_join(t->arena, t->folder, path);
	const char *parent = path_parent(t->arena, target);

	return fs_make_folders(parent, err) || fs_rename(saved, target, err) ||
			       fs_sync_folder(parent, err)
		       ? -1
		       : 0;
}

/* A record is "edit|create FINGERPRINT PATH". */
static int undo_record(const struct transaction *t, size_t index, struct slice record,
		       struct error *err)
{
	struct slice action, expected;
	struct file now, old;

	slice_next_field(&action, &record, ' ');
	slice_next_field(&expected, &record, ' ');
	const char *path = slice_string(t->arena, record), *saved = saved_path(t, index, "old");
	bool was_created = slice_is(action, "create");

	if (check_inside(t, path, err) || fs_read_file(&old, t->arena, saved, err) ||
	    fs_read_file(&now, t->arena, path_join(t->arena, t->folder, path), err))
		return -1;
	if (was_created ? now.kind == FILE_FOLDER : old.kind == FILE_ABSENT || file_equal(now, old))
		return 0;
	if (!slice_is(expected, fingerprint(t->arena, now)) && !(was_created && !now.kind)) {
		context_notice(t->context,
			       "%s was changed after a run was killed; it stays as it is",
			       path_join(t->arena, t->folder, path));
		return 0;
	}
	return was_created ? remove_with_folders(t->arena, t->folder, path, err)
			   : move_into_place(t, saved, path, err);
}

static int undo(const struct transaction *t, struct error *err)
{
	struct slices records = { 0 };
	struct slice record;
	struct file plan;

	if (fs_read_file(&plan, t->arena, t->plan, err))
		return -1;
	if (slice_next_field(&record, &plan.content, '\0') && !slice_is(record, PLAN_HEADING))
		return error_input(err,
				   "%s is from another version of feedpatch; finish it with that "
				   "one, or restore its *.old files by hand and remove it",
				   t->journal);
	while (slice_next_field(&record, &plan.content, '\0'))
		ARRAY_PUSH(t->arena, &records, record);
	for (size_t i = records.count; i-- > 0;)
		if (undo_record(t, i, records.items[i], err))
			return -1;
	return fs_remove(t->plan, err) ? -1 : fs_remove_tree(t->journal, err);
}

static int recover(const struct transaction *t, struct error *err)
{
	struct fs_info journal;
	bool pending;

	if (fs_stat(&journal, t->journal, FS_NO_FOLLOW, err) ||
	    transaction_is_pending(&pending, t->folder, err))
		return -1;
	if (journal.kind != FILE_FOLDER)
		return 0;
	if (pending)
		context_notice(t->context, "undoing what an interrupted run left in %s", t->folder);
	return undo(t, err);
}

static int save_files(const struct transaction *t, size_t index, const struct file_edit *edit,
		      struct error *err)
{
	const char *target = path_join(t->arena, t->folder, edit->path);
	struct fs_info info;
	struct file now;

	if (check_inside(t, edit->path, err) || fs_stat(&info, target, FS_NO_FOLLOW, err) ||
	    fs_read_file(&now, t->arena, target, err))
		return -1;
	if (now.kind == FILE_SYMLINK && edit->before.kind != FILE_SYMLINK)
		return error_input(err, "%s is a symbolic link; put the file itself there", target);
	if (!slice_equal(now.content, edit->before.content) || !now.kind != !edit->before.kind)
		return error_set(err, STATUS_ENVIRONMENT,
				 "%s changed while feedpatch ran; run the command again", target);
	if ((now.kind && fs_create(saved_path(t, index, "old"), now,
				   fs_inherited_permissions(&info, now.kind), FS_DURABLE, err)) ||
	    (edit->after.kind &&
	     fs_create(saved_path(t, index, "new"), edit->after,
		       fs_inherited_permissions(&info, edit->after.kind == edit->before.kind
							       ? now.kind
							       : edit->after.kind),
		       FS_DURABLE, err)))
		return error_wrap(err, "%s", target);
	return interrupt_check(err);
}

static int write_journal(const struct transaction *t, const struct file_edits *edits,
			 struct error *err)
{
	struct buffer plan = { t->arena };

	buffer_printf(&plan, "%s%c", PLAN_HEADING, '\0');
	if (fs_make_folders(t->journal, err))
		return -1;
	for (size_t i = 0; i < edits->count; i++) {
		const struct file_edit *edit = &edits->items[i];

		if (save_files(t, i, edit, err))
			return -1;
		buffer_printf(&plan, "%s %s %s%c", edit->before.kind ? "edit" : "create",
			      fingerprint(t->arena, edit->after), edit->path, '\0');
	}
	if (fs_replace(t->plan, (struct file){ FILE_REGULAR, buffer_slice(&plan) }, FS_DURABLE,
		       err))
		return -1;
	return fs_sync_folder(t->folder, err);
}

/* Deletions first, since a folder may take the place of a file. */
static struct file_edits in_order(struct arena *arena, const struct file_edits *edits)
{
	struct file_edits ordered = { 0 };

	for (int deleting = 1; deleting >= 0; deleting--)
		ARRAY_EACH(const struct file_edit, edit, edits)
			if ((edit->after.kind == FILE_ABSENT) == deleting)
				ARRAY_PUSH(arena, &ordered, *edit);
	return ordered;
}

static int carry_out(const struct transaction *t, const struct file_edits *edits, struct error *err)
{
	if (write_journal(t, edits, err))
		return -1;
	for (size_t i = 0; i < edits->count; i++) {
		const struct file_edit *edit = &edits->items[i];

		if (edit->after.kind ? move_into_place(t, saved_path(t, i, "new"), edit->path, err)
				     : remove_with_folders(t->arena, t->folder, edit->path, err))
			return -1;
	}
	return fs_remove(t->plan, err);
}

int transaction_commit(const struct context *context, const char *folder,
		       const struct file_edits *edits, struct error *err)
{
	struct arena scratch = { 0 };
	struct transaction t = transaction_in(context, &scratch, folder);
	struct file_edits ordered = in_order(&scratch, edits);
	struct lock lock = { 0 };
	struct error cleanup;
	int rc = 0;

	if (!edits->count)
		goto done;
	rc = lock_take(&lock, folder, LOCK_WAIT, err) || recover(&t, err) ? -1 : 0;
	if (rc)
		goto done;
	interrupt_defer();
	rc = carry_out(&t, &ordered, err);
	/* After a success there is no plan, and this only clears the journal away. */
	if (undo(&t, &cleanup))
		context_notice(context, "%s; the next run cleans up %s", cleanup.message,
			       t.journal);
	interrupt_resume();
done:
	lock_release(&lock);
	arena_free(&scratch);
	return rc;
}

int transaction_recover(const struct context *context, const char *folder, struct error *err)
{
	struct arena scratch = { 0 };
	struct transaction t = transaction_in(context, &scratch, folder);
	struct lock lock = { 0 };
	struct fs_info journal;
	int rc = fs_stat(&journal, t.journal, FS_NO_FOLLOW, err);

	if (!rc && journal.kind == FILE_FOLDER)
		rc = lock_take(&lock, folder, LOCK_WAIT, err) || recover(&t, err) ? -1 : 0;
	lock_release(&lock);
	arena_free(&scratch);
	return rc;
}

int transaction_is_pending(bool *out, const char *folder, struct error *err)
{
	struct arena scratch = { 0 };
	struct fs_info plan;
	int rc = fs_stat(&plan, transaction_in(NULL, &scratch, folder).plan, FS_NO_FOLLOW, err);

	*out = plan.kind != FILE_ABSENT;
	arena_free(&scratch);
	return rc;
}

int transaction_ready(const struct context *context, const char *folder, bool may_write,
		      struct error *err)
{
	bool pending;

	if (may_write)
		return transaction_recover(context, folder, err);
	if (transaction_is_pending(&pending, folder, err))
		return -1;
	if (pending)
		return error_input(err,
				   "another run is changing %s, or was killed while it did; "
				   "run that command again first",
				   folder);
	return 0;
}

static int write_edit(struct arena *arena, const char *folder, const struct file_edit *edit,
		      struct error *err)
{
	const char *target = path_join(arena, folder, edit->path);

	if (!edit->after.kind)
		return remove_with_folders(arena, folder, edit->path, err);
	if (!edit->before.kind && fs_make_folders(path_parent(arena, target), err))
		return -1;
	return fs_replace(target, edit->after, FS_FAST, err);
}

int edits_write_unjournalled(const char *folder, const struct file_edits *edits, struct error *err)
{
	struct arena scratch = { 0 };
	struct file_edits ordered = in_order(&scratch, edits);
	int rc = 0;

	for (size_t i = 0; !rc && i < ordered.count; i++)
		rc = write_edit(&scratch, folder, &ordered.items[i], err);
	arena_free(&scratch);
	return rc;
}

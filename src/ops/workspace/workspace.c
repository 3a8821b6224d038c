#include "ops/workspace/workspace.h"

#include <string.h>

#include "base/buffer.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "tree/transaction.h"

#define RECORD_NAME ".git/feedpatch.json"
/* Written before the recipe is, so that a save that was killed between the two can be finished. */
#define NEXT_RECORD_NAME ".git/feedpatch-next.json"

static const char *path_in(const struct workspace *workspace, const char *name)
{
	return path_join(workspace->context->arena, workspace->folder, name);
}

/* A hash, since a URL may hold a password. */
static const char *identity_of(struct arena *arena, const struct recipe *recipe, size_t index)
{
	const struct source *source = &recipe->sources.items[index];
	const char *fields[] = { recipe->version, source->git, source->rev, source->path };
	struct buffer text = { arena };

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		buffer_printf(&text, "%s\n", fields[i] ? fields[i] : "");
	ARRAY_EACH(const struct checksum, checksum, &source->checksums)
		buffer_printf(&text, "%s\n", checksum->hex);
	if (!source->checksums.count)
		buffer_add_string(&text, strings_join(arena, &source->urls, "\n"));
	return hash_of(arena, HASH_SHA256, buffer_slice(&text));
}

int workspace_describe(struct workspace *workspace, const struct variant_choice *choice,
		       size_t source, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	const struct plan *plan = &workspace->plan;
	struct record *record = &workspace->record;
	const char *path;

	if (fs_resolve(&path, arena, plan->feedstock->folder, err))
		return -1;
	*record = (struct record){ path_join(arena, path, path_name(plan->feedstock->file)),
				   plan->recipe->platform, .source = source,
				   .identity = identity_of(arena, plan->recipe, source),
				   .old_base = "" };
	for (size_t i = 0; i < choice->files.count; i++) {
		if (fs_absolute(&path, arena, choice->files.items[i], err))
			return -1;
		ARRAY_PUSH(arena, &record->variant_files, path);
	}
	workspace->series = &plan->items[source].series;
	ARRAY_EACH(const struct series_entry, entry, workspace->series)
		ARRAY_PUSH(arena, &record->patches,
			   (struct recorded_patch){ entry->name,
						    hash_of(arena, HASH_SHA256, entry->bytes),
						    .verdict = "" });
	return 0;
}

int workspace_render(struct recipe *out, const struct workspace *workspace,
		     const struct feedstock *feedstock, struct error *err)
{
	struct variant_choice choice = { workspace->record.platform,
					 workspace->record.variant_files };

	return feedstock_render(out, workspace->context, feedstock, &choice, err);
}

static int read_record(struct record *out, const struct workspace *workspace, const char *name,
		       struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct slice text;

	if (fs_read(&text, arena, path_in(workspace, name), FILE_SIZE_LIMIT, err))
		return -1;
	return record_parse(out, arena, text, err) ? error_wrap(err, "%s", workspace->folder) : 0;
}

static int read_recipe(struct workspace *workspace, bool will_write, struct error *err)
{
	const struct context *context = workspace->context;
	struct feedstock *feedstock = ARENA_NEW(context->arena, struct feedstock);
	struct recipe *recipe = ARENA_NEW(context->arena, struct recipe);
	const char *file = workspace->record.recipe;

	if (transaction_ready(context, path_parent(context->arena, file), will_write, err) ||
	    feedstock_open(feedstock, context, file, err) ||
	    workspace_render(recipe, workspace, feedstock, err))
		return -1;
	return plan_of_recipe(&workspace->plan, context->arena, feedstock, recipe, NULL, err);
}

/* What in the recipe is no longer as recorded, or NULL. */
static const char *find_drift(struct arena *arena, const struct record *record,
			      const struct plan *plan)
{
	if (record->source >= plan->count ||
	    strcmp(record->identity, identity_of(arena, plan->recipe, record->source)) != 0)
		return "the version or the source";
	const struct series *series = &plan->items[record->source].series;

	if (series->count != record->patches.count)
		return "the list of patches";
	for (size_t i = 0; i < series->count; i++) {
		const struct recorded_patch *patch = &record->patches.items[i];
		const struct series_entry *entry = &series->items[i];

		if (strcmp(patch->name, entry->name) != 0)
			return "the list of patches";
		if (strcmp(patch->sha256, hash_of(arena, HASH_SHA256, entry->bytes)) != 0 ||
		    patch->commits.count + (i == record->next && record->is_stopped) >
			    entry->patch->commits.count)
			return entry->name;
	}
	return NULL;
}

static int settle_record(struct workspace *workspace, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	const char *drift = find_drift(arena, &workspace->record, &workspace->plan);
	struct error ignored;
	struct record next;

	if (drift && !read_record(&next, workspace, NEXT_RECORD_NAME, &ignored) &&
	    !find_drift(arena, &next, &workspace->plan)) {
		workspace->record = next;
		drift = NULL;
	}
	if (drift)
		return error_input(err,
				   "%s of %s has changed since %s was made or saved; undo that, or"
				   " run 'feedpatch edit' into another folder and cherry-pick your"
				   " commits there",
				   drift, workspace->record.recipe, workspace->folder);
	workspace->series = &workspace->plan.items[workspace->record.source].series;
	return 0;
}

static void unlock(void *lock)
{
	lock_release(lock);
}

int workspace_open(struct workspace **out, const struct context *context, const char *folder,
		   bool will_write, struct error *err)
{
	struct workspace *workspace = ARENA_NEW(context->arena, struct workspace);
	struct fs_info info;

	*workspace = (struct workspace){ context, folder };
	*out = workspace;
	if (fs_stat(&info, path_in(workspace, RECORD_NAME), FS_FOLLOW, err))
		return -1;
	if (info.kind == FILE_ABSENT)
		return error_input(err,
				   "%s is not a workspace; give the folder that"
				   " 'feedpatch edit' made",
				   folder);
	if (lock_take(&workspace->lock, path_in(workspace, ".git"), LOCK_WAIT, err))
		return -1;
	arena_on_free(context->arena, unlock, &workspace->lock);
	if (read_record(&workspace->record, workspace, RECORD_NAME, err) ||
	    transaction_ready(context, folder, will_write, err) ||
	    repository_open(&workspace->repository, context, folder, err) ||
	    read_recipe(workspace, will_write, err))
		return -1;
	return settle_record(workspace, err);
}

static int write_record(const struct workspace *workspace, const char *name, struct error *err)
{
	struct file file = { FILE_REGULAR };

	if (record_format(&file.content, workspace->context->arena, &workspace->record, err))
		return -1;
	return fs_replace(path_in(workspace, name), file, FS_DURABLE, err);
}

int workspace_store(const struct workspace *workspace, const char *head, struct error *err)
{
	if (write_record(workspace, RECORD_NAME, err) ||
	    fs_remove(path_in(workspace, NEXT_RECORD_NAME), err))
		return -1;
	return workbench_name(workspace->repository, "refs/feedpatch/saved", head, err);
}

int workspace_store_with_recipe(const struct workspace *workspace, const char *head,
				const struct file_edits *edits, struct error *err)
{
	int rc = 0;

	interrupt_defer();
	if (edits->count &&
	    (write_record(workspace, NEXT_RECORD_NAME, err) ||
	     transaction_commit(workspace->context, workspace->plan.folder, edits, err)))
		rc = -1;
	else if (workspace_store(workspace, head, err))
		rc = error_wrap(err, "the recipe is saved, but save again to finish");
	interrupt_resume();
	return rc;
}

struct judge_options workspace_judge_options(const struct workspace *workspace)
{
	return (struct judge_options){ workspace->record.fuzz,
				       .builder = workspace->plan.recipe->format };
}

#include "ops/workspace/writeback.h"

#include <string.h>

#include "base/fs.h"
#include "base/path.h"
#include "ops/patch_name.h"
#include "ops/patch_users.h"
#include "ops/recipe_edit.h"
#include "recipe/entries.h"

struct writer {
	struct writeback *out;
	struct arena *arena;
	const struct workspace *workspace;
	const struct source *source;
	struct patch_drafts *drafts;
	/* For each recorded patch: */
	bool *is_dropped;
	const char **why_file_stays;
};

const char *save_action_name(enum save_action action)
{
	static const char *const names[] = {
		[SAVE_KEPT] = "kept",	[SAVE_MOVED] = "moved",	    [SAVE_REWRITTEN] = "rewritten",
		[SAVE_ADDED] = "added", [SAVE_DROPPED] = "dropped",
	};

	return names[action];
}

static bool had_commits(const struct recorded_patch *patch)
{
	for (size_t i = 0; i < patch->commits.count; i++)
		if (*patch->commits.items[i])
			return true;
	return false;
}

/* One with no commit stays if the source had it all along, or it is empty: that is for `prune`. */
static bool may_be_dropped(const struct writer *writer, size_t index)
{
	const struct recorded_patch *patch = &writer->workspace->record.patches.items[index];

	if (patch_drafts_find(writer->drafts, index) ||
	    !writer->workspace->series->items[index].patch->commits.count)
		return false;
	return had_commits(patch) || patch->is_rebased ||
	       strcmp(patch->verdict, verdict_name(VERDICT_MERGED)) != 0;
}

/* Whether the entry is also selected for a source that is not `like` the workspace's. */
static bool is_listed_elsewhere(const struct writer *writer, size_t index,
				bool (*like)(const struct source *, const struct source *))
{
	struct place place = writer->workspace->series->items[index].place;

	ARRAY_EACH(const struct recipe, variant, &writer->out->variants)
		ARRAY_EACH(const struct source, source, &variant->sources)
			ARRAY_EACH(const struct patch_entry, entry, &source->patches)
				if (entry->place.start == place.start &&
				    !like(source, writer->source))
					return true;
	return false;
}

static void choose_drops(struct writer *writer)
{
	const struct recorded_patches *patches = &writer->workspace->record.patches;

	for (size_t i = 0; i < patches->count; i++) {
		bool is_merged =
			!had_commits(&patches->items[i]) &&
			strcmp(patches->items[i].verdict, verdict_name(VERDICT_MERGED)) == 0;

		/* That it is merged here says nothing of a variant with another source or series.
		 */
		writer->is_dropped[i] =
			may_be_dropped(writer, i) &&
			!(is_merged && is_listed_elsewhere(writer, i, source_equal));
	}
}

static bool is_moved(const struct patch_drafts *drafts, const struct patch_draft *draft)
{
	size_t earlier_now = 0, earlier_before = 0;

	ARRAY_EACH(const struct patch_draft, other, drafts) {
		earlier_now += other->patch != NEW_PATCH && other < draft;
		earlier_before += other->patch < draft->patch;
	}
	return draft->patch != NEW_PATCH && earlier_now != earlier_before;
}

static bool changes_anything(const struct writer *writer)
{
	ARRAY_EACH(const struct patch_draft, draft, writer->drafts)
		if (draft->is_changed || is_moved(writer->drafts, draft))
			return true;
	for (size_t i = 0; i < writer->workspace->series->count; i++)
		if (may_be_dropped(writer, i))
			return true;
	return false;
}

static int name_new_drafts(const struct writer *writer, struct error *err)
{
	struct strings listed = { 0 };

	/* Other platforms' patches take part in the numbering too. */
	ARRAY_EACH(const struct patch_entry, entry, &writer->source->patches)
		strings_add_once(writer->arena, &listed, entry->name);
	ARRAY_EACH(const struct recipe, variant, &writer->out->variants)
		ARRAY_EACH(const struct source, source, &variant->sources)
			if (source->place.start == writer->source->place.start)
				ARRAY_EACH(const struct patch_entry, entry, &source->patches)
					strings_add_once(writer->arena, &listed, entry->name);
	ARRAY_EACH(struct patch_draft, draft, writer->drafts) {
		if (draft->patch != NEW_PATCH)
			continue;
		if (patch_name_next(&listed, writer->arena, writer->workspace->plan.folder,
				    draft->commits.items->commit->subject, err))
			return -1;
		draft->name = *ARRAY_LAST(&listed);
	}
	return 0;
}

static int reorder_entries(struct recipe_edit *edit, const struct writer *writer, struct error *err)
{
	struct places order = { 0 };
	bool any_moved = false;

	ARRAY_EACH(const struct patch_draft, draft, writer->drafts) {
		any_moved = any_moved || is_moved(writer->drafts, draft);
		if (draft->patch != NEW_PATCH)
			ARRAY_PUSH(writer->arena, &order,
				   writer->workspace->series->items[draft->patch].place);
	}
	return any_moved ? recipe_edit_reorder(edit, &order, err) : 0;
}

static int insert_entries(struct recipe_edit *edit, const struct writer *writer, struct error *err)
{
	const struct patch_drafts *drafts = writer->drafts;
	struct new_entry entry = { .position = ENTRY_FIRST };
	size_t tail = drafts->count;

	while (tail && drafts->items[tail - 1].patch == NEW_PATCH)
		tail--;
	for (size_t i = 0; i < drafts->count; i++) {
		const struct patch_draft *draft = &drafts->items[i];
		struct place place;

		entry.name = draft->name;
		if (i >= tail)
			entry.position = ENTRY_LAST;
		if (draft->patch != NEW_PATCH)
			place = writer->workspace->series->items[draft->patch].place;
		else if (recipe_edit_insert(&place, edit, writer->source, &entry, err))
			return -1;
		entry = (struct new_entry){ .position = ENTRY_AFTER, .after = place };
	}
	return 0;
}

static int edit_recipe(struct recipe_edit *edit, const struct writer *writer, struct error *err)
{
	const struct workspace *workspace = writer->workspace;
	struct file_edit change;

	if (reorder_entries(edit, writer, err) || insert_entries(edit, writer, err))
		return -1;
	for (size_t i = 0; i < workspace->series->count; i++)
		if (writer->is_dropped[i] &&
		    recipe_edit_drop(edit, workspace->series->items[i].place, err))
			return -1;
	if (recipe_edit_finish(&writer->out->feedstock, edit, err) ||
	    recipe_file_edit(&change, writer->arena, workspace->plan.feedstock,
			     &writer->out->feedstock, err))
		return -1;
	if (!file_equal(change.before, change.after))
		ARRAY_PUSH(writer->arena, &writer->out->edits, change);
	return 0;
}

/* `bytes` is NULL to delete the file. */
static int edit_file(const struct writer *writer, const char *name, const struct slice *bytes,
		     struct error *err)
{
	const char *folder = writer->workspace->plan.folder;
	struct file_edit edit = { path_clean(writer->arena, name) };

	if (fs_read_file(&edit.before, writer->arena, path_join(writer->arena, folder, name), err))
		return -1;
	if (path_escapes(edit.path) || (bytes && edit.before.kind == FILE_SYMLINK))
		return error_input(err,
				   "%s is a link or lies outside %s, so others may use it; put a"
				   " copy in its place",
				   name, folder);
	if (bytes)
		edit.after = (struct file){ edit.before.kind == FILE_ABSENT ? FILE_REGULAR
									    : edit.before.kind,
					    *bytes };
	if (!file_equal(edit.before, edit.after))
		ARRAY_PUSH(writer->arena, &writer->out->edits, edit);
	return 0;
}

static bool is_dropped_at(const struct writer *writer, struct place place)
{
	const struct series *series = writer->workspace->series;

	for (size_t i = 0; i < series->count; i++)
		if (writer->is_dropped[i] && series->items[i].place.start == place.start)
			return true;
	return false;
}

/* As written, since no variant may select one; and as rendered, since one may be a template. */
static struct patch_entries entries_left(const struct writer *writer)
{
	const struct feedstock *edited = &writer->out->feedstock;
	struct patch_entries left = entries_written(writer->arena, edited->text, edited->format);
	struct strings names = { 0 };

	ARRAY_EACH(const struct recipe, variant, &writer->out->variants)
		ARRAY_EACH(const struct source, source, &variant->sources)
			ARRAY_EACH(const struct patch_entry, entry, &source->patches)
				if (!is_dropped_at(writer, entry->place))
					strings_add_once(writer->arena, &names, entry->name);
	for (size_t i = 0; i < names.count; i++)
		ARRAY_PUSH(writer->arena, &left, (struct patch_entry){ names.items[i] });
	return left;
}

static int edit_files(const struct writer *writer, struct error *err)
{
	const struct series *series = writer->workspace->series;
	struct patch_entries left = entries_left(writer);

	ARRAY_EACH(const struct patch_draft, draft, writer->drafts)
		if (draft->is_changed && edit_file(writer, draft->name, &draft->bytes, err))
			return -1;
	for (size_t i = 0; i < series->count; i++) {
		const char *name = series->items[i].name, **reason = &writer->why_file_stays[i];

		if (!writer->is_dropped[i])
			continue;
		if (patch_reason_to_stay(reason, writer->arena, &writer->out->feedstock, &left,
					 name, err) ||
		    (!*reason && edit_file(writer, name, NULL, err)))
			return -1;
	}
	return 0;
}

static void list_patches(const struct writer *writer)
{
	const struct series *series = writer->workspace->series;

	ARRAY_EACH(const struct patch_draft, draft, writer->drafts) {
		struct saved_patch saved = { draft->name, SAVE_KEPT, draft->problem };

		if (draft->is_changed)
			saved.action = draft->patch == NEW_PATCH ? SAVE_ADDED : SAVE_REWRITTEN;
		else if (is_moved(writer->drafts, draft))
			saved.action = SAVE_MOVED;
		ARRAY_PUSH(writer->arena, &writer->out->patches, saved);
	}
	for (size_t i = 0; i < series->count; i++) {
		struct saved_patch saved = { series->items[i].name, SAVE_DROPPED,
					     writer->why_file_stays[i] };

		if (!writer->is_dropped[i])
			saved = (struct saved_patch){
				saved.name, SAVE_KEPT,
				"it changes nothing in this source; see 'feedpatch prune'"
			};
		else if (is_listed_elsewhere(writer, i, source_fetches_same))
			saved.warning = "variants with another source lose it too; list it again "
					"for any that need it";
		if (!patch_drafts_find(writer->drafts, i))
			ARRAY_PUSH(writer->arena, &writer->out->patches, saved);
	}
}

int writeback_plan(struct writeback *out, const struct workspace *workspace,
		   struct patch_drafts *drafts, struct error *err)
{
	struct arena *arena = workspace->context->arena;
	size_t count = workspace->series->count;
	struct writer writer = {
		.out = out,
		.arena = arena,
		.workspace = workspace,
		.source = &workspace->plan.items[workspace->record.source].source,
		.drafts = drafts,
		.is_dropped = ARENA_ARRAY(arena, bool, count),
		.why_file_stays = ARENA_ARRAY(arena, const char *, count),
	};
	struct recipe_edit *edit;
	size_t built;

	*out = (struct writeback){ .feedstock = *workspace->plan.feedstock };
	if (changes_anything(&writer)) {
		if (recipe_edit_begin(&edit, workspace->context, workspace->plan.feedstock, err))
			return -1;
		out->variants = *recipe_edit_variants(&built, edit);
		choose_drops(&writer);
		if (name_new_drafts(&writer, err) || edit_recipe(edit, &writer, err) ||
		    edit_files(&writer, err))
			return -1;
		out->variants.count = built;
	}
	list_patches(&writer);
	return 0;
}

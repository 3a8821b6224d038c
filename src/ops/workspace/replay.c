#include "ops/workspace/replay.h"

#include <string.h>

#include "base/buffer.h"
#include "base/path.h"
#include "patch/mail.h"
#include "tree/commit.h"
#include "tree/transaction.h"

static struct recorded_patch *next_patch(const struct workspace *workspace)
{
	return &workspace->record.patches.items[workspace->record.next];
}

static const struct series_entry *next_entry(const struct workspace *workspace)
{
	return &workspace->series->items[workspace->record.next];
}

const struct patch_commit *replay_next_part(const struct workspace *workspace)
{
	return &next_entry(workspace)->patch->commits.items[next_patch(workspace)->commits.count];
}

const char *replay_next_key(const struct workspace *workspace)
{
	const struct series_entry *entry = next_entry(workspace);

	if (entry->patch->commits.count == 1)
		return entry->name;
	return arena_printf(workspace->context->arena, "%s (%zu)", entry->name,
			    next_patch(workspace)->commits.count + 1);
}

static const char *fit_for_git(const char *field, const char *otherwise)
{
	bool has_word = false;

	for (const char *c = field; c && *c; c++)
		has_word = has_word || is_word_byte(*c) || *c & 0x80;
	return has_word && !strpbrk(field, "<>\n") ? field : otherwise;
}

int replay_commit_next(const char **out, const struct workspace *workspace, const char *parent,
		       const struct file_edits *edits, struct error *err)
{
	const struct patch_commit *part = replay_next_part(workspace);
	struct signature author = { fit_for_git(part->author_name, WORKSPACE_AUTHOR),
				    fit_for_git(part->author_email, WORKSPACE_EMAIL) };
	struct buffer message = { workspace->context->arena };
	const struct commit *root;

	if (commit_read(&root, workspace->repository, workspace->record.root, err))
		return -1;
	/* A time of its own still tells the commit if its whole message is replaced. */
	if (!part->date || !mail_parse_date(&author.time, &author.offset, part->date))
		author.time = root->author.time - (int64_t)workspace->record.next - 1;
	buffer_printf(&message, "%s\n\n",
		      part->subject && *part->subject ? part->subject
						      : path_name(next_entry(workspace)->name));
	if (part->body)
		buffer_printf(&message, "%s\n\n", part->body);
	buffer_printf(&message, WORKSPACE_TRAILER "%s\n", replay_next_key(workspace));
	return workbench_commit(out, workspace->repository, parent, edits, &author,
				buffer_string(&message), err);
}

void replay_advance(struct workspace *workspace, const char *commit)
{
	struct recorded_patch *patch = next_patch(workspace);

	ARRAY_PUSH(workspace->context->arena, &patch->commits, commit);
	if (patch->commits.count == next_entry(workspace)->patch->commits.count)
		workspace->record.next++;
	workspace->record.is_stopped = false;
	workspace->record.conflicts = workspace->record.unmarked = (struct strings){ 0 };
}

/* The entry, with only `count` of its commits. */
static struct series_entry narrow(struct arena *arena, struct series_entry entry, size_t first,
				  size_t count)
{
	struct patch *patch = ARENA_NEW(arena, struct patch);

	*patch = *entry.patch;
	patch->commits =
		(struct patch_commits){ count ? patch->commits.items + first : NULL, count };
	entry.patch = patch;
	return entry;
}

/* The old source with all that comes before the next commit; or no tree, if it is not known. */
static int find_base(struct tree *out, const struct workspace *workspace, struct error *err)
{
	const struct record *record = &workspace->record;
	struct judge_options options = workspace_judge_options(workspace);
	struct arena *arena = workspace->context->arena;
	struct judgements judgements;
	struct series earlier = { 0 };

	*out = (struct tree){ 0 };
	if (!*record->old_base)
		return 0;
	struct overlay *base =
		overlay_new(arena, tree_of_commit(arena, workspace->repository, record->old_base));

	for (size_t i = 0; i < record->next; i++)
		ARRAY_PUSH(arena, &earlier, workspace->series->items[i]);
	ARRAY_PUSH(arena, &earlier,
		   narrow(arena, *next_entry(workspace), 0, next_patch(workspace)->commits.count));
	*out = overlay_tree(base);
	return series_judge(&judgements, workspace->context, &earlier, base, &options, err);
}

struct player {
	struct workspace *workspace;
	struct arena *arena;
	struct replay *replay;
	struct judge_options options; /* with the base for the next commit */
	bool is_rebasing;
};

static struct tree head_tree(const struct player *player)
{
	return tree_of_commit(player->arena, player->workspace->repository, player->replay->head);
}

static int judge(struct judgements *out, struct player *player, const struct series *series,
		 struct error *err)
{
	if (find_base(&player->options.base, player->workspace, err))
		return -1;
	return series_judge(out, player->workspace->context, series,
			    overlay_new(player->arena, head_tree(player)), &player->options, err);
}

/* Commits what the judgement does for the next commit of the series, which may be nothing. */
static int take_step(struct player *player, const struct judgement *judgement, struct error *err)
{
	const char *commit = "";

	ARRAY_EACH(const struct step, step, &judgement->steps) {
		if (step->commit != replay_next_part(player->workspace) || !step->edits.count)
			continue;
		if (replay_commit_next(&commit, player->workspace, player->replay->head,
				       &step->edits, err))
			return -1;
		player->replay->head = commit;
	}
	replay_advance(player->workspace, commit);
	return 0;
}

static bool needs_person(const struct judgement *judgement)
{
	return !verdict_is_carried(judgement->verdict) && judgement->verdict != VERDICT_MERGED;
}

/* As edits, these are a new file with the old source's text, which would undo upstream's changes.
 */
static bool renames_or_copies(const struct patch_commit *commit)
{
	ARRAY_EACH(const struct change, change, &commit->changes)
		if (change->type == CHANGE_RENAME || change->type == CHANGE_COPY)
			return true;
	return false;
}

static int find_conflict(struct player *player, const struct series *one, int strip,
			 struct error *err)
{
	struct judge_options plain = workspace_judge_options(player->workspace);
	struct conflict *conflict = &player->replay->conflict;
	const struct patch_commit *commit = one->items->patch->commits.items;
	struct judgements on_base = { 0 };

	conflict->patch = one->items->name;
	if (tree_exists(player->options.base) && !renames_or_copies(commit) &&
	    series_judge(&on_base, player->workspace->context, one,
			 overlay_new(player->arena, player->options.base), &plain, err))
		return -1;
	if (on_base.count && on_base.items->steps.count)
		return conflict_from_edits(conflict, player->arena, head_tree(player),
					   &on_base.items->steps.items->edits, err);
	return conflict_from_hunks(conflict, player->arena, head_tree(player), commit, strip,
				   plain.fuzz, err);
}

static void record_stop(struct record *record, struct arena *arena, const struct conflict *conflict)
{
	struct strings marked = { 0 };

	record->is_stopped = true;
	ARRAY_EACH(const struct file_edit, edit, &conflict->marked)
		if (edit_added_marker(edit))
			ARRAY_PUSH(arena, &marked, edit->path);
	ARRAY_EACH(const struct unmerged_file, file, &conflict->unmerged) {
		strings_add_once(arena, &record->conflicts, file->path);
		if (!strings_contain(&marked, file->path))
			strings_add_once(arena, &record->unmarked, file->path);
	}
}

/* For a patch that fails as a whole: its next commit alone, which may be fine. */
static int play_part(struct player *player, struct error *err)
{
	struct workspace *workspace = player->workspace;
	struct series one = { 0 };
	struct judgements judgements;

	ARRAY_PUSH(player->arena, &one,
		   narrow(player->arena, *next_entry(workspace),
			  next_patch(workspace)->commits.count, 1));
	if (judge(&judgements, player, &one, err))
		return -1;
	if (!needs_person(judgements.items))
		return take_step(player, judgements.items, err);
	if (find_conflict(player, &one, judgements.items->strip, err))
		return -1;
	record_stop(&workspace->record, player->arena, &player->replay->conflict);
	const struct judgements *reached = &player->replay->judgements;

	/* If it was stopped at before, it has not been listed in this run. */
	if (!reached->count || strcmp(ARRAY_LAST(reached)->entry->name, one.items->name) != 0)
		ARRAY_PUSH(player->arena, &player->replay->judgements, *judgements.items);
	return 0;
}

/* All that are left are judged together, since a later patch can show an earlier one merged. */
static int play_patches(struct player *player, struct error *err)
{
	struct workspace *workspace = player->workspace;
	struct record *record = &workspace->record;
	struct series *rest = ARENA_NEW(player->arena, struct series);
	struct judgements judgements;

	*rest = (struct series){ workspace->series->items + record->next,
				 workspace->series->count - record->next };
	if (judge(&judgements, player, rest, err))
		return -1;
	ARRAY_EACH(const struct judgement, judgement, &judgements) {
		ARRAY_PUSH(player->arena, &player->replay->judgements, *judgement);
		next_patch(workspace)->verdict = verdict_name(judgement->verdict);
		next_patch(workspace)->had_builder_problem = judgement->builder_problem != NULL;
		next_patch(workspace)->is_rebased = player->is_rebasing;
		if (needs_person(judgement))
			return play_part(player, err);
		record->next += !judgement->entry->patch->commits.count;
		for (size_t i = 0; i < judgement->entry->patch->commits.count; i++)
			if (take_step(player, judgement, err))
				return -1;
	}
	return 0;
}

int replay_run(struct replay *out, struct workspace *workspace, const char *head, struct error *err)
{
	struct player player = { workspace, workspace->context->arena, out,
				 workspace_judge_options(workspace) };
	const struct record *record = &workspace->record;

	*out = (struct replay){ head };
	player.is_rebasing = *record->old_base || record->next ||
			     (record->patches.count && next_patch(workspace)->commits.count);
	while (!record->is_stopped && record->next < record->patches.count)
		if ((next_patch(workspace)->commits.count ? play_part : play_patches)(&player, err))
			return -1;
	return 0;
}

int replay_show(const struct workspace *workspace, const struct replay *replay, const char *shown,
		struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct repository *repository = workspace->repository;
	struct overlay *tree = overlay_new(arena, tree_of_commit(arena, repository, shown));
	const struct conflict *conflict = &replay->conflict;
	struct file_edits edits;

	if (commit_edits_between(&edits, repository, shown, replay->head, NULL, err))
		return -1;
	overlay_apply(tree, &edits);
	overlay_apply(tree, &conflict->clean);
	overlay_apply(tree, &conflict->marked);
	/* The transaction refuses to write over a file that git does not track. */
	if (overlay_edits(&edits, tree, err) ||
	    transaction_commit(workspace->context, workspace->folder, &edits, err) ||
	    workbench_move_head(repository, replay->head, err))
		return -1;
	if (!workspace->record.is_stopped)
		return 0;
	return workbench_stage_conflict(repository, &conflict->clean, &conflict->unmerged, err);
}

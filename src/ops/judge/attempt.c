#include "ops/judge/attempt.h"

#include <string.h>

#include "base/path.h"
#include "ops/judge/moved.h"
#include "ops/judge/neighbours.h"

bool part_is_all(const struct part *part, enum fit fit)
{
	return placements_count(&part->placements, fit) == part->placements.count;
}

size_t attempt_count(const struct attempt *attempt, enum fit fit)
{
	size_t count = 0;

	ARRAY_EACH(const struct part, part, &attempt->parts)
		count += placements_count(&part->placements, fit);
	return count;
}

bool attempt_is_all(const struct attempt *attempt, enum fit fit)
{
	ARRAY_EACH(const struct part, part, &attempt->parts)
		if (!part_is_all(part, fit))
			return false;
	return true;
}

static void note(struct part *part, struct arena *arena, enum fit fit, const char *text)
{
	ARRAY_PUSH(arena, &part->placements, (struct placement){ .fit = fit, .note = text });
}

static int apply_content(struct part *part, const struct attempt_options *options,
			 struct error *err)
{
	struct outcome outcome;

	if (change_apply(&outcome, options->arena, part->change, part->path, part->before,
			 options->fuzz, err))
		return -1;
	part->placements = outcome.placements;
	part->after = outcome.result;
	return 0;
}

static size_t count_side(const char *path, struct slice text, const struct hunk *hunk,
			 enum line_role role)
{
	struct arena scratch = { 0 };
	struct document document;
	struct error err;
	size_t count = 0;

	/* The attempt has opened it before, so it is within the limits. */
	if (!document_open(&document, &scratch, path, text, &err))
		count = document_find(&document, side_of(&scratch, hunk, role).run, LIKE_EXACTLY)
				->count;
	arena_free(&scratch);
	return count;
}

struct twins part_count_twins(const struct part *part, const struct hunk *hunk, enum line_role role)
{
	size_t in_base = count_side(part->path, part->base->before.content, hunk, role);

	return (struct twins){ in_base, count_side(part->path, part->before.content, hunk, role) };
}

/* Whether a hunk had a twin in the base, and one of the two is gone: it may have found the other.
 */
static bool has_lost_twin(const struct part *part)
{
	ARRAY_EACH(const struct hunk, hunk, &part->change->hunks) {
		struct twins twins = part_count_twins(part, hunk, LINE_REMOVED);

		if (twins.in_base > 1 && twins.in_source < twins.in_base)
			return true;
	}
	return false;
}

static void refuse_all(struct part *part, enum fit fit, const char *why)
{
	ARRAY_EACH(struct placement, placement, &part->placements)
		if (placement->fit == fit) {
			placement->fit = FIT_NONE;
			placement->note = why;
		}
}

static bool can_merge(const struct part *part)
{
	const struct part *base = part->base;

	return base && file_kind_is_plain(part->before.kind) &&
	       file_kind_is_plain(part->after.kind) && file_kind_is_plain(base->before.kind) &&
	       file_kind_is_plain(base->after.kind) && !part->change->is_binary &&
	       !slice_equal(base->before.content, base->after.content) &&
	       !slice_equal(base->before.content, part->before.content);
}

static int try_three_way(struct part *part, struct arena *arena, struct error *err)
{
	bool is_exact = part_is_all(part, FIT_EXACT);
	struct merged_text merged;

	if (!can_merge(part))
		return 0;
	bool doubtful = is_exact && has_lost_twin(part);
	if (is_exact && !doubtful)
		return 0;
	if (merge_past_neighbours(&merged, arena, part->base->before.content, part->before.content,
				  part->base->after.content, err))
		return -1;
	if (!merged.clean) {
		part->three_way = THREE_WAY_CONFLICTS;
		if (doubtful)
			refuse_all(part, FIT_EXACT,
				   "the base has this text twice, and upstream changed one of the "
				   "two");
		return 0;
	}
	if (slice_equal(merged.text, part->after.content) &&
	    !placements_count(&part->placements, FIT_NONE))
		part->three_way = THREE_WAY_AGREES;
	else if (slice_equal(merged.text, part->before.content) &&
		 part->after.kind == part->before.kind)
		part->three_way = THREE_WAY_NOTHING;
	else
		part->three_way = THREE_WAY_REBASES;
	part->after.content = merged.text;
	return 0;
}

/* `*out` is whether a file stands where one of the path's folders should be. */
static int is_blocked(bool *out, struct arena *arena, const char *path, struct tree tree,
		      struct error *err)
{
	enum file_kind kind = FILE_ABSENT;

	while (kind == FILE_ABSENT && strchr(path, '/')) {
		path = path_parent(arena, path);
		if (tree_kind(&kind, tree, path, err))
			return -1;
	}
	*out = kind != FILE_ABSENT && kind != FILE_FOLDER;
	return 0;
}

/* git turns a file into a link, or back, by a deletion and then a creation. */
static bool has_changed_type(const struct part *part, const struct changes *commit)
{
	const struct change *change = part->change, *next = change + 1;

	return change->type == CHANGE_DELETE && next < commit->items + commit->count &&
	       next->type == CHANGE_CREATE && part->before.kind &&
	       strcmp(path_name(next->new_name), path_name(change->old_name)) == 0 &&
	       (next->new_kind == FILE_SYMLINK) != (change->old_kind == FILE_SYMLINK) &&
	       (next->new_kind == FILE_SYMLINK) == (part->before.kind == FILE_SYMLINK);
}

static int apply_in_place(struct part *part, const struct attempt_options *options,
			  const struct changes *commit, struct tree tree, struct error *err)
{
	bool creates = change_can_create(part->change);
	const char *moved = NULL;

	if (tree_read(&part->before, tree, part->path, err))
		return -1;
	if (has_changed_type(part, commit)) {
		part->after = part->before;
		note(part, options->arena, FIT_MERGED, "it has its new type");
		return 0;
	}
	if (part->before.kind == FILE_ABSENT && !creates && options->follows_moves &&
	    find_moved(&moved, options, part, tree, err))
		return -1;
	if (moved) {
		part->moved_from = part->path;
		part->from = part->path = moved;
		if (tree_read(&part->before, tree, moved, err))
			return -1;
	}
	part->is_missing = !part->before.kind && !creates && part->change->type != CHANGE_DELETE;
	if (apply_content(part, options, err))
		return -1;
	return try_three_way(part, options->arena, err);
}

/* Takes out of a copy's source what the same commit has done to it. */
static int restore_source(struct part *part, const struct attempt_options *options,
			  const struct changes *commit, struct error *err)
{
	ARRAY_EACH(const struct change, change, commit) {
		struct outcome undone;

		if (change->type != CHANGE_EDIT ||
		    strcmp(change->old_name, part->change->old_name) != 0)
			continue;
		struct change reversed = change_reversed(options->arena, change);

		if (change_apply(&undone, options->arena, &reversed, part->from, part->before, 0,
				 err))
			return -1;
		part->before = undone.result;
	}
	return 0;
}

/* Both names exist: a copy that is done, or else a clash. */
static int judge_existing_copy(struct part *part, const struct attempt_options *options,
			       const struct changes *commit, struct file target, struct error *err)
{
	bool is_copy = part->change->type == CHANGE_COPY;

	if (restore_source(part, options, commit, err) || apply_content(part, options, err))
		return -1;
	bool is_done = is_copy && !placements_count(&part->placements, FIT_NONE) &&
		       file_equal(part->after, target);

	part->from = part->path;
	part->before = part->after = target;
	part->placements.count = 0;
	note(part, options->arena, is_done ? FIT_MERGED : FIT_NONE,
	     is_done ? "the copy is there" : "another file has the new name already");
	return 0;
}

/* git takes the source of a copy from before the commit, whatever else the commit does to it. */
static int apply_rename(struct part *part, const struct attempt_options *options,
			const struct changes *commit, struct tree tree, struct tree original,
			struct error *err)
{
	bool is_copy = part->change->type == CHANGE_COPY;
	const char *named = part->from;
	struct file target;

	if (tree_read(&part->before, is_copy ? original : tree, part->from, err) ||
	    tree_read(&target, tree, part->path, err))
		return -1;
	if (part->before.kind && target.kind)
		return judge_existing_copy(part, options, commit, target, err);
	if (target.kind) {
		part->from = part->path;
		part->before = target;
	}
	part->is_missing = part->before.kind == FILE_ABSENT;
	if (apply_content(part, options, err) || try_three_way(part, options->arena, err))
		return -1;
	if (!part->is_missing)
		note(part, options->arena, target.kind ? FIT_MERGED : FIT_EXACT,
		     arena_printf(options->arena, "%s from %s", is_copy ? "copied" : "renamed",
				  named));
	return 0;
}

static int attempt_change(struct part *part, const struct attempt_options *options,
			  const struct changes *commit, struct overlay *result,
			  struct tree original, struct error *err)
{
	struct tree tree = overlay_tree(result);
	bool blocked;

	if (change_paths(&part->from, &part->path, options->arena, part->change, options->strip,
			 tree, err) ||
	    (strcmp(part->from, part->path)
		     ? apply_rename(part, options, commit, tree, original, err)
		     : apply_in_place(part, options, commit, tree, err)) ||
	    is_blocked(&blocked, options->arena, part->path, tree, err))
		return -1;
	bool is_elsewhere = strcmp(part->from, part->path) != 0;
	if (part->is_missing || (!is_elsewhere && file_equal(part->before, part->after)) ||
	    (part->before.kind && !file_kind_has_content(part->before.kind)))
		return 0;
	if (blocked) {
		refuse_all(part, FIT_EXACT, "a file stands where its folder should be");
		return 0;
	}
	if (is_elsewhere && part->change->type == CHANGE_RENAME)
		overlay_write(result, part->from, (struct file){ FILE_ABSENT });
	overlay_write(result, part->path, part->after);
	return 0;
}

/* Asks for every file at once, since an archive costs a pass for each request. */
static int prefetch(const struct attempt_options *options, const struct changes *changes,
		    struct tree tree, struct error *err)
{
	struct strings paths = { 0 };

	ARRAY_EACH(const struct change, change, changes) {
		const char *from, *to;

		if (change_paths(&from, &to, options->arena, change, options->strip, tree, err))
			return error_wrap(err, "line %zu", change->patch_line);
		ARRAY_PUSH(options->arena, &paths, from);
		ARRAY_PUSH(options->arena, &paths, to);
	}
	return tree_prefetch(tree, &paths, err);
}

int attempt_changes(struct attempt *out, const struct attempt_options *options,
		    const struct changes *changes, struct tree tree, struct error *err)
{
	*out = (struct attempt){ .purpose = PURPOSE_RELEASE_NOTES,
				 .result = overlay_new(options->arena, tree) };
	if (prefetch(options, changes, tree, err))
		return -1;
	for (size_t i = 0; i < changes->count; i++) {
		struct part part = { &changes->items[i] };
		const struct part *base = options->base ? &options->base->parts.items[i] : NULL;

		if (base && !placements_count(&base->placements, FIT_NONE) &&
		    !part_is_all(base, FIT_MERGED))
			part.base = base;
		if (attempt_change(&part, options, changes, out->result, tree, err))
			return -1;
		part.purpose = path_purpose(part.path);
		out->purpose = MIN(out->purpose, part.purpose);
		ARRAY_PUSH(options->arena, &out->parts, part);
	}
	return 0;
}

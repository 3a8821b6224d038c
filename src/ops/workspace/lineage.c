#include "ops/workspace/lineage.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"

const char *lineage_key(struct arena *arena, const struct commit *commit)
{
	for (struct slice line, rest = slice_of(commit->body); slice_next_line(&line, &rest);)
		if (slice_eat(&line, WORKSPACE_TRAILER))
			return slice_string(arena, slice_trim(line));
	return NULL;
}

const char *lineage_plain_body(struct arena *arena, const struct commit *commit)
{
	struct buffer body = { arena };
	bool after_trailer = false;

	for (struct slice line, rest = slice_of(commit->body); slice_next_line(&line, &rest);) {
		bool is_gap = after_trailer && !slice_trim(line).len;

		after_trailer = slice_starts(line, WORKSPACE_TRAILER);
		if (!after_trailer && !is_gap)
			buffer_add(&body, line);
	}
	return slice_string(arena, slice_trim_end(buffer_slice(&body)));
}

static const char *id_of(struct arena *arena, const struct commit *commit)
{
	(void)arena;
	return commit->id;
}

static const char *subject_of(struct arena *arena, const struct commit *commit)
{
	(void)arena;
	return commit->subject;
}

/* An amend and a rebase keep this. */
static const char *authorship_of(struct arena *arena, const struct commit *commit)
{
	return arena_printf(arena, "%s %" PRId64, commit->author.email, commit->author.time);
}

static const char *authorship_and_subject_of(struct arena *arena, const struct commit *commit)
{
	return arena_printf(arena, "%s %s", authorship_of(arena, commit), commit->subject);
}

typedef const char *mark_reader(struct arena *arena, const struct commit *commit);

/* The surest first. */
static const struct mark {
	mark_reader *read;
	bool needs_shared_file; /* since a new commit could have it by chance */
} marks[] = {
	{ id_of, false },     { lineage_key, false },  { authorship_and_subject_of, false },
	{ subject_of, true }, { authorship_of, true },
};

static int share_a_file(bool *out, struct repository *repository, const struct commit *a,
			const struct commit *b, struct error *err)
{
	struct strings first, second;

	if (commit_changed_paths(&first, repository, a->id, NULL, err) ||
	    commit_changed_paths(&second, repository, b->id, NULL, err))
		return -1;
	*out = false;
	for (size_t i = 0; !*out && i < first.count; i++)
		*out = strings_contain(&second, first.items[i]);
	return 0;
}

/* Those that are still without a partner, by their mark. A mark that two share maps to NULL. */
static struct map index_by_mark(struct arena *arena, const struct lineage *commits,
				mark_reader *mark)
{
	struct map index = { arena };

	ARRAY_EACH(struct descendant, one, commits) {
		const char *key = one->recorded ? NULL : mark(arena, one->commit);

		if (key)
			map_put(&index, key, map_has(&index, key) ? NULL : one);
	}
	return index;
}

static int pair_by_mark(const struct workspace *workspace, struct lineage *present,
			struct lineage *recorded, const struct mark *mark, struct error *err)
{
	struct map now = index_by_mark(workspace->context->arena, present, mark->read);
	struct map before = index_by_mark(workspace->context->arena, recorded, mark->read);

	ARRAY_EACH(const struct map_entry, entry, &now) {
		const struct map_entry *match = map_find(&before, entry->key);
		struct descendant *child = entry->value, *parent = match ? match->value : NULL;
		bool are_kin = child && parent;

		if (are_kin && mark->needs_shared_file &&
		    share_a_file(&are_kin, workspace->repository, child->commit, parent->commit,
				 err))
			return -1;
		if (!are_kin)
			continue;
		parent->recorded = parent->commit;
		*child = (struct descendant){ child->commit, parent->commit, parent->patch,
					      parent->part };
	}
	return 0;
}

static int read_recorded(struct lineage *out, const struct workspace *workspace, struct error *err)
{
	const struct recorded_patches *patches = &workspace->record.patches;

	for (size_t patch = 0; patch < patches->count; patch++) {
		const struct strings *ids = &patches->items[patch].commits;

		for (size_t part = 0; part < ids->count; part++) {
			struct descendant one = { .patch = patch, .part = part };

			if (!*ids->items[part])
				continue;
			if (commit_read(&one.commit, workspace->repository, ids->items[part], err))
				return -1;
			ARRAY_PUSH(workspace->context->arena, out, one);
		}
	}
	return 0;
}

static int read_present(struct lineage *out, const struct workspace *workspace, const char *head,
			struct error *err)
{
	struct arena *arena = workspace->context->arena;
	struct commits newest_first = { 0 };

	for (const char *id = head; strcmp(id, workspace->record.root) != 0;) {
		const struct commit *commit;

		if (commit_read(&commit, workspace->repository, id, err))
			return -1;
		if (commit->parents.count != 1)
			return error_input(
				err,
				"%s: commit %.*s %s; make the history one line from the source,"
				" as with 'git rebase " WORKSPACE_ROOT_TAG "'",
				workspace->folder, SHORT_ID(id),
				commit->parents.count ? "is a merge"
						      : "has taken the source's place");
		ARRAY_PUSH(arena, &newest_first, commit);
		id = commit->parents.items[0];
	}
	for (size_t i = newest_first.count; i-- > 0;)
		ARRAY_PUSH(arena, out, (struct descendant){ newest_first.items[i] });
	return 0;
}

int lineage_trace(struct lineage *out, const struct workspace *workspace, const char *head,
		  struct error *err)
{
	struct lineage recorded = { 0 };

	*out = (struct lineage){ 0 };
	if (read_recorded(&recorded, workspace, err) || read_present(out, workspace, head, err))
		return -1;
	for (size_t i = 0; i < COUNT_OF(marks); i++)
		if (pair_by_mark(workspace, out, &recorded, &marks[i], err))
			return -1;
	return 0;
}

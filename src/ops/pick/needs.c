/*
 * A set that fails at one commit can only be mended by an earlier commit that changed lines at or
 * near that commit's own. Sets are grown that way breadth first, so the first clean one is the
 * smallest. When there are too many to try, one set is grown in big steps and then thinned.
 */
#include "ops/pick/needs.h"

#include <string.h>

#include "base/interrupt.h"
#include "base/map.h"
#include "git/history.h"
#include "git/text.h"

#define EXACT_SEARCH_TRIALS 200
#define TRIAL_LIMIT 600
#define NEEDS_LIMIT 30

/* A release commit costs as much as many small ones. */
#define FILES_PER_TRIAL 5

/* Edits conflict when they touch, but two diffs of one file need not align alike. */
#define NEARBY_LINES 3

/* Positions in the line of candidates, rising. */
struct set {
	ARRAY(size_t);
};

struct sets {
	ARRAY(struct set);
};

/* The result of taking a run of commits; runs that start alike share their steps. */
struct trial {
	struct taken taken;
	size_t position;
	struct map next; /* struct trial, by commit id */
};

struct search {
	const struct needs_question *question;
	struct arena *arena;
	struct commits line; /* the first parents, ending with the commit itself */
	struct commits own;  /* what is there already, apart from that line */
	size_t reverted; /* how many at the start of the line are shared ones that `own` reverted */
	struct map positions, touchers, suspects;
	struct trial root;
	size_t trials;
	bool is_incomplete;
};

/* A shallow or partial clone makes the answer less sure, but is no reason to give none. */
static int tolerate_gap(struct search *search, int rc)
{
	if (!rc || !repository_lacked_object(search->question->repository))
		return rc;
	search->is_incomplete = true;
	return 0;
}

static int list_line(struct commits *out, const struct search *search, const char *path,
		     struct error *err)
{
	struct commit_range range = { search->question->since,
				      search->question->commit->id,
				      { &path, path != NULL },
				      MERGES_ONLY_FIRST_PARENTS,
				      true };

	return history_range(out, search->question->repository, &range, err);
}

/* The commit that `id` names, if both histories hold it and the branch has reverted it. */
static int find_shared_revert(const struct commit **out, const struct search *search,
			      const char *id, struct error *err)
{
	const struct needs_question *question = search->question;
	bool is_on_branch, is_before_commit;
	const struct commit *commit;
	struct error unknown;

	*out = NULL;
	if (repository_resolve(&id, question->repository, id, &unknown))
		return 0;
	if (commit_read(&commit, question->repository, id, err) ||
	    history_is_ancestor(&is_on_branch, question->repository, id, question->since, err) ||
	    history_is_ancestor(&is_before_commit, question->repository, id, question->commit->id,
				err))
		return -1;
	if (is_on_branch && is_before_commit &&
	    commits_standing(search->arena, &search->own, commit, true).reverter)
		*out = commit;
	return 0;
}

/* The branch lacks those too, though they lie before the fork. The last one reverted is oldest. */
static int prepend_reverted(struct search *search, struct error *err)
{
	struct commits line = { 0 };
	struct strings seen = { 0 };
	const struct commit *commit;

	for (size_t i = search->own.count; i--;) {
		struct strings ids = commit_reverted_ids(search->arena, search->own.items[i]);

		ARRAY_EACH(const char *const, id, &ids) {
			if (tolerate_gap(search, find_shared_revert(&commit, search, *id, err)))
				return -1;
			if (!commit || strings_contain(&seen, commit->id))
				continue;
			ARRAY_PUSH(search->arena, &seen, commit->id);
			ARRAY_PUSH(search->arena, &line, commit);
		}
	}
	search->reverted = line.count;
	for (size_t i = 0; i < search->line.count; i++)
		ARRAY_PUSH(search->arena, &line, search->line.items[i]);
	search->line = line;
	return 0;
}

static struct set set_with(struct arena *arena, const struct set *set, size_t position)
{
	struct set grown = { 0 };

	for (size_t i = 0; i < set->count && set->items[i] < position; i++)
		ARRAY_PUSH(arena, &grown, set->items[i]);
	ARRAY_PUSH(arena, &grown, position);
	ARRAY_EACH(const size_t, member, set)
		if (*member > position)
			ARRAY_PUSH(arena, &grown, *member);
	return grown;
}

/* Gives the first step that conflicts, or NULL. */
static int try_set(const struct trial **out, struct search *search, const struct set *set,
		   struct error *err)
{
	const struct needs_question *question = search->question;
	struct trial *trial = &search->root;

	for (size_t i = 0; i < set->count && trial->taken.state; i++) {
		const struct commit *commit = search->line.items[set->items[i]];
		struct trial *next = map_get(&trial->next, commit->id);

		if (!next) {
			next = ARENA_NEW(search->arena, struct trial);
			*next = (struct trial){ .position = set->items[i],
						.next = { search->arena } };
			if (interrupt_check(err) ||
			    tolerate_gap(search, question->take(&next->taken, question->self,
								trial->taken.state, commit, err)))
				return -1;
			search->trials += 1 + next->taken.files / FILES_PER_TRIAL;
			map_put(&trial->next, commit->id, next);
		}
		trial = next;
	}
	*out = trial->taken.state ? NULL : trial;
	return 0;
}

/* Lines of a file, from 0; `end` is past the last. */
struct span {
	size_t start, end;
};

struct spans {
	ARRAY(struct span);
};

static struct span hunk_span(const struct hunk *hunk, enum line_role side)
{
	size_t start = side == LINE_ADDED ? hunk->new_start : hunk->old_start;
	struct span span = { start, start };

	ARRAY_EACH(const struct hunk_line, line, &hunk->lines)
		span.end += line->role == side;
	return span;
}

/* A file that is new, gone or binary changes as a whole, and has no hunks. */
static int read_hunks(struct hunks *out, const struct search *search, const struct commit *commit,
		      const char *path, struct error *err)
{
	struct repository *repository = search->question->repository;
	struct file before = { 0 }, after;

	*out = (struct hunks){ 0 };
	if (commit_read_file(&after, repository, commit->id, path, err) ||
	    (commit->parents.count &&
	     commit_read_file(&before, repository, commit->parents.items[0], path, err)))
		return -1;
	if (!file_kind_is_plain(before.kind) || !file_kind_is_plain(after.kind) ||
	    content_is_binary(before.content) || content_is_binary(after.content))
		return 0;
	return diff_hunks(out, search->arena, before.content, after.content, 0, err);
}

/* Moves a span to where it was before the hunks, and says whether any of them is near it. */
static bool trace_back(struct span *span, const struct hunks *hunks)
{
	struct span traced = *span;
	bool is_near = false;

	ARRAY_EACH(const struct hunk, hunk, hunks) {
		struct span old = hunk_span(hunk, LINE_REMOVED), new = hunk_span(hunk, LINE_ADDED);

		is_near |= new.start <= span->end + NEARBY_LINES &&
			   span->start <= new.end + NEARBY_LINES;
		if (span->start >= new.start)
			traced.start = span->start >= new.end ? old.end + span->start - new.end
							      : old.start;
		if (span->end >= new.start)
			traced.end = old.end + (span->end > new.end ? span->end - new.end : 0);
	}
	*span = traced;
	return is_near;
}

static int find_touchers(const struct commits **out, struct search *search, const char *path,
			 struct error *err)
{
	struct commits *touchers = map_get(&search->touchers, path);

	if (!touchers) {
		touchers = ARENA_NEW(search->arena, struct commits);
		if (list_line(touchers, search, path, err))
			return -1;
		map_put(&search->touchers, path, touchers);
	}
	*out = touchers;
	return 0;
}

static bool was_taken(const struct search *search, const struct commit *commit)
{
	struct standing standing = commits_standing(search->arena, &search->own, commit, false);

	return standing.carrier && !standing.reverter;
}

/* The commits before `position` that changed the lines that it changes in `path`, newest first. */
static int trace_suspects(struct set *out, struct search *search, size_t position, const char *path,
			  struct error *err)
{
	const struct commits *touchers;
	struct spans spans = { 0 };
	struct hunks hunks;

	if (find_touchers(&touchers, search, path, err) ||
	    read_hunks(&hunks, search, search->line.items[position], path, err))
		return -1;
	ARRAY_EACH(const struct hunk, hunk, &hunks)
		ARRAY_PUSH(search->arena, &spans, hunk_span(hunk, LINE_REMOVED));
	for (size_t i = touchers->count; i--;) {
		const struct commit *const *slot =
			map_get(&search->positions, touchers->items[i]->id);
		size_t earlier = (size_t)(slot - search->line.items);

		if (earlier >= position)
			continue;
		if (spans.count && read_hunks(&hunks, search, *slot, path, err))
			return -1;
		bool is_near = !spans.count || !hunks.count;
		ARRAY_EACH(struct span, span, &spans)
			is_near |= trace_back(span, &hunks);
		if (is_near && !was_taken(search, *slot))
			ARRAY_PUSH(search->arena, out, earlier);
	}
	for (size_t i = MIN(search->reverted, position); i--;) {
		struct strings paths;

		if (commit_changed_paths(&paths, search->question->repository,
					 search->line.items[i]->id, NULL, err))
			return -1;
		if (strings_contain(&paths, path))
			ARRAY_PUSH(search->arena, out, i);
	}
	return 0;
}

/* Those for each conflicting path that the set lacks; at most `limit` a path. */
static int find_suspects(struct set *out, struct search *search, const struct trial *failure,
			 const struct set *set, size_t limit, struct error *err)
{
	*out = (struct set){ 0 };
	ARRAY_EACH(const char *const, path, &failure->taken.conflicts) {
		const char *key = arena_printf(search->arena, "%zu %s", failure->position, *path);
		struct set *suspects = map_get(&search->suspects, key);
		size_t before = out->count;

		if (!suspects) {
			suspects = ARENA_NEW(search->arena, struct set);
			map_put(&search->suspects, key, suspects);
			if (tolerate_gap(search, trace_suspects(suspects, search, failure->position,
								*path, err)))
				return -1;
		}
		for (size_t i = 0; i < suspects->count && out->count - before < limit; i++) {
			bool is_member = false;

			ARRAY_EACH(const size_t, member, set)
				is_member |= *member == suspects->items[i];
			if (!is_member)
				ARRAY_PUSH(search->arena, out, suspects->items[i]);
		}
	}
	return 0;
}

/* Each search starts with the commit alone in `set`, and leaves its answer there. */
static int search_exactly(enum needs_outcome *out, struct set *set, struct search *search,
			  struct error *err)
{
	struct map seen = { search->arena };
	struct sets queue = { 0 };
	const struct trial *failure;
	struct set suspects;

	*out = NEEDS_UNKNOWN;
	ARRAY_PUSH(search->arena, &queue, *set);
	for (size_t i = 0; i < queue.count; i++) {
		struct set tried = queue.items[i];

		if (MAX(search->trials, i) > EXACT_SEARCH_TRIALS)
			return 0;
		if (try_set(&failure, search, &tried, err))
			return -1;
		if (!failure) {
			*set = tried;
			*out = NEEDS_SMALLEST;
			return 0;
		}
		if (find_suspects(&suspects, search, failure, &tried, SIZE_MAX, err))
			return -1;
		ARRAY_EACH(const size_t, suspect, &suspects) {
			struct set grown = set_with(search->arena, &tried, *suspect);
			struct map_entry *entry =
				map_insert(&seen, (struct slice){ (const char *)grown.items,
								  grown.count * sizeof(size_t) });

			if (!entry->value)
				ARRAY_PUSH(search->arena, &queue, grown);
			entry->value = grown.items;
		}
	}
	*out = NEEDS_NONE_HELP;
	return 0;
}

/* Newest first, since a commit is needed only by later ones. */
static int thin(struct set *set, struct search *search, struct error *err)
{
	const struct trial *failure;

	for (size_t left_out = set->count - 1; left_out--;) {
		struct set smaller = { 0 };

		for (size_t i = 0; i < set->count; i++)
			if (i != left_out)
				ARRAY_PUSH(search->arena, &smaller, set->items[i]);
		if (try_set(&failure, search, &smaller, err))
			return -1;
		if (!failure)
			*set = smaller;
	}
	return 0;
}

static int search_greedily(enum needs_outcome *out, struct set *set, struct search *search,
			   struct error *err)
{
	const struct trial *failure;
	struct set suspects;

	while (search->trials < TRIAL_LIMIT && set->count <= NEEDS_LIMIT) {
		if (try_set(&failure, search, set, err))
			return -1;
		if (!failure) {
			*out = NEEDS_SUFFICIENT;
			return thin(set, search, err);
		}
		if (find_suspects(&suspects, search, failure, set, 1, err))
			return -1;
		if (!suspects.count)
			break;
		ARRAY_EACH(const size_t, suspect, &suspects)
			*set = set_with(search->arena, set, *suspect);
	}
	return 0;
}

int needs_find(struct needs *out, struct arena *arena, const struct needs_question *question,
	       struct error *err)
{
	struct search search = { question,
				 arena,
				 .positions = { arena },
				 .touchers = { arena },
				 .suspects = { arena },
				 .root = { { question->start }, .next = { arena } } };
	struct set set = { 0 };

	*out = (struct needs){ NEEDS_NONE_HELP };
	if (list_line(&search.line, &search, NULL, err) ||
	    (question->since &&
	     history_range(&search.own, question->repository,
			   &(struct commit_range){ question->commit->id, question->since,
						   .merges = MERGES_INCLUDED,
						   .may_be_cut_off = true },
			   err)))
		return -1;
	if (!search.line.count)
		return 0;
	if (prepend_reverted(&search, err))
		return -1;
	ARRAY_EACH(const struct commit *, slot, &search.line)
		map_put(&search.positions, (*slot)->id, slot);
	ARRAY_PUSH(arena, &set, search.line.count - 1);
	if (search_exactly(&out->outcome, &set, &search, err) ||
	    (out->outcome == NEEDS_UNKNOWN && search_greedily(&out->outcome, &set, &search, err)))
		return -1;
	if (out->outcome == NEEDS_NONE_HELP && search.is_incomplete)
		out->outcome = NEEDS_UNKNOWN;
	if (out->outcome == NEEDS_SMALLEST || out->outcome == NEEDS_SUFFICIENT)
		for (size_t i = 0; i + 1 < set.count; i++)
			ARRAY_PUSH(arena, &out->commits, search.line.items[set.items[i]]);
	return 0;
}

const char *needs_outcome_name(enum needs_outcome outcome)
{
	static const char *const names[] = { "none", "smallest", "sufficient", "unknown" };

	return names[outcome];
}

const char *needs_explain(enum needs_outcome outcome)
{
	if (outcome == NEEDS_UNKNOWN)
		return "no earlier commits that make it clean were found within the search's "
		       "limits";
	return "no earlier commits that changed those lines make it clean";
}

#include "ops/pick/presence.h"

#include <string.h>

#include "base/buffer.h"
#include "git/history.h"
#include "git/text.h"
#include "ops/undone.h"

struct inquiry {
	struct arena *arena;
	struct repository *repository;
	const struct commit *commit;
	const struct commits *asked;
	const char *tip;
	struct strings paths; /* that the commit changes */
	struct commits own;   /* what the branch has and the commit's history lacks */
};

/* A commit's diff without line numbers or index lines, like a patch id before it is hashed. */
static int fingerprint(struct slice *out, const struct inquiry *inquiry,
		       const struct commit *commit, size_t context, struct error *err)
{
	struct buffer text = { inquiry->arena };
	struct file_edits edits;
	struct hunks hunks = { 0 };

	if (commit_edits(&edits, inquiry->repository, commit->id, NULL, err))
		return -1;
	ARRAY_EACH(const struct file_edit, edit, &edits) {
		if (diff_hunks(&hunks, inquiry->arena, edit->before.content, edit->after.content,
			       context, err))
			return -1;
		buffer_printf(&text, "%s %d %d\n", edit->path, edit->before.kind, edit->after.kind);
		ARRAY_EACH(const struct hunk, hunk, &hunks)
			ARRAY_EACH(const struct hunk_line, line, &hunk->lines) {
				buffer_add_byte(&text, (char)line->role);
				buffer_add(&text, line->text);
			}
	}
	*out = buffer_slice(&text);
	return 0;
}

/* The same lines in other surroundings may be another change, unless the subjects agree too. */
static int has_same_diff(bool *out, const struct inquiry *inquiry, const struct commit *other,
			 struct error *err)
{
	size_t context = strcmp(other->subject, inquiry->commit->subject) ? DIFF_CONTEXT : 0;
	struct slice wanted, found;
	struct strings paths;

	*out = false;
	if (commit_changed_paths(&paths, inquiry->repository, other->id, NULL, err))
		return -1;
	if (paths.count != inquiry->paths.count)
		return 0;
	if (fingerprint(&wanted, inquiry, inquiry->commit, context, err) ||
	    fingerprint(&found, inquiry, other, context, err))
		return -1;
	*out = slice_equal(wanted, found);
	return 0;
}

/* Whether picking or reverting `commit` on the commit `onto` would change nothing. */
static int changes_nothing(bool *out, const struct inquiry *inquiry, const struct commit *commit,
			   enum merge_direction direction, const char *onto, struct error *err)
{
	struct merge merge;
	const char *tree;

	if (commit_tree(&tree, inquiry->repository, onto, err) ||
	    merge_commit(&merge, inquiry->repository, commit->id, direction, tree, err))
		return -1;
	*out = merge_is_empty(&merge, tree);
	return 0;
}

/* Whether the change of its ancestor still stood when `later` was made. */
static int stand_together(bool *out, const struct inquiry *inquiry, const struct commit *ancestor,
			  const struct commit *later, struct error *err)
{
	bool was_undone = true;

	if (later->parents.count && changes_nothing(&was_undone, inquiry, ancestor, MERGE_REVERT,
						    later->parents.items[0], err))
		return -1;
	*out = !was_undone;
	return 0;
}

/* The commits from `since` to `until` that change the first path: a twin changes them all. */
static int list_touchers(struct commits *out, const struct inquiry *inquiry, const char *since,
			 const char *until, struct error *err)
{
	struct commit_range range = {
		since, until, { inquiry->paths.items, 1 }, .may_be_cut_off = true
	};

	return history_range(out, inquiry->repository, &range, err);
}

/* Whether an ancestor of the commit, not in the branch's history, made such a change too. */
static int has_earlier_likeness(bool *out, const struct inquiry *inquiry, struct error *err)
{
	struct commits earlier;

	*out = false;
	if (list_touchers(&earlier, inquiry, inquiry->tip, inquiry->commit->id, err))
		return -1;
	for (size_t i = 0; i < earlier.count && !*out; i++) {
		const struct commit *other = earlier.items[i];

		if (other != inquiry->commit &&
		    (has_same_diff(out, inquiry, other, err) ||
		     (*out && stand_together(out, inquiry, other, inquiry->commit, err))) &&
		    !repository_lacked_object(inquiry->repository))
			return -1;
	}
	return 0;
}

/* Whether `other` says that it is the pick of a descendant that made such a change too. */
static int copies_later_likeness(bool *out, const struct inquiry *inquiry,
				 const struct commit *other, struct error *err)
{
	struct strings ids = commit_picked_ids(inquiry->arena, other);
	struct repository *repository = inquiry->repository;
	const struct commit *original;
	struct error unknown;
	const char *id;

	*out = false;
	for (size_t i = 0; i < ids.count && !*out; i++) {
		if (repository_resolve(&id, repository, ids.items[i], &unknown))
			continue;
		if (commit_read(&original, repository, id, err) ||
		    history_is_ancestor(out, repository, inquiry->commit->id, id, err) ||
		    (*out && stand_together(out, inquiry, inquiry->commit, original, err)))
			return -1;
	}
	return 0;
}

/* Upstream may make one edit in two places, by two commits. A copy of one is not the other. */
static int is_copy(bool *out, const struct inquiry *inquiry, const struct commit *other,
		   struct error *err)
{
	bool is_alike = false, is_anothers = false;

	if (has_same_diff(&is_alike, inquiry, other, err) ||
	    (is_alike && copies_later_likeness(&is_anothers, inquiry, other, err)) ||
	    (is_alike && !is_anothers && has_earlier_likeness(&is_anothers, inquiry, err)))
		return -1;
	*out = is_alike && !is_anothers;
	return 0;
}

/* A conflict may also mean that a larger commit brought the change, and later ones built on it. */
static int is_twin(bool *out, const struct inquiry *inquiry, const struct commit *other,
		   bool conflicts, struct error *err)
{
	struct strings paths;

	*out = false;
	if (commit_changed_paths(&paths, inquiry->repository, other->id, NULL, err))
		return -1;
	for (size_t i = 0; i < inquiry->paths.count; i++)
		if (!strings_contain(&paths, inquiry->paths.items[i]))
			return 0;
	if (is_copy(out, inquiry, other, err))
		return -1;
	if (*out || !conflicts)
		return 0;
	return changes_nothing(out, inquiry, inquiry->commit, MERGE_PICK, other->id, err);
}

/* The newest commit of the branch that makes the same change without saying so. */
static int find_twin(const struct commit **out, const struct inquiry *inquiry, bool conflicts,
		     struct error *err)
{
	struct commits touchers;

	*out = NULL;
	if (list_touchers(&touchers, inquiry, inquiry->commit->id, inquiry->tip, err))
		return -1;
	for (size_t i = touchers.count; i-- && !*out;) {
		bool found = false;

		if (is_twin(&found, inquiry, touchers.items[i], conflicts, err) &&
		    !repository_lacked_object(inquiry->repository))
			return -1;
		*out = found ? touchers.items[i] : NULL;
	}
	return 0;
}

static bool is_ancestor(const struct inquiry *inquiry)
{
	for (size_t i = 0; i < inquiry->own.count; i++)
		if (strings_contain(&inquiry->own.items[i]->parents, inquiry->commit->id))
			return true;
	return strcmp(inquiry->tip, inquiry->commit->id) == 0;
}

/* The last commit that was asked for, if it descends from this one; else NULL. */
static int find_sequel(const struct commit **out, const struct inquiry *inquiry, struct error *err)
{
	const struct commit *last = *ARRAY_LAST(inquiry->asked);
	bool descends = false;

	if (last != inquiry->commit &&
	    history_is_ancestor(&descends, inquiry->repository, inquiry->commit->id, last->id,
				err) &&
	    !repository_lacked_object(inquiry->repository))
		return -1;
	*out = descends ? last : NULL;
	return 0;
}

/* Whether a commit that was asked for after this one takes its change back. */
static int is_withdrawn(bool *out, const struct inquiry *inquiry, struct error *err)
{
	const struct commit *commit = inquiry->commit;
	const struct commits *asked = inquiry->asked;

	*out = false;
	for (size_t i = asked->count; !*out && i-- && asked->items[i] != commit;) {
		const struct commit *later = asked->items[i];

		if (changes_nothing(out, inquiry, commit, MERGE_REVERT, later->id, err) ||
		    (*out && stand_together(out, inquiry, commit, later, err)))
			return -1;
	}
	return 0;
}

/* A hunk that `carrier` left out, or that `last` has taken back, is not missed. */
static int is_partly_undone(bool *out, const struct inquiry *inquiry, const struct commit *change,
			    const struct commit *carrier, const struct commit *last,
			    struct error *err)
{
	struct repository *repository = inquiry->repository;
	struct file now, carried, wanted;
	struct file_edits edits;

	*out = false;
	if (commit_edits(&edits, repository, change->id, &inquiry->paths, err))
		return -1;
	for (size_t i = 0; i < edits.count && !*out; i++) {
		const struct file_edit *edit = &edits.items[i];

		if (commit_read_file(&now, repository, inquiry->tip, edit->path, err) ||
		    commit_read_file(&carried, repository, carrier->id, edit->path, err) ||
		    commit_read_file(&wanted, repository, last->id, edit->path, err))
			return -1;
		struct slice intended[] = { carried.content, wanted.content };

		if (edit_is_undone(out, inquiry->arena, edit, now.content,
				   &(struct slices){ intended, COUNT_OF(intended) }, err))
			return -1;
	}
	return 0;
}

/* What has become of a change since it came to the branch. */
enum fate {
	FATE_STANDS,
	FATE_PARTLY_UNDONE,
	FATE_UNDONE,
	FATE_WITHDRAWN, /* undone, as it is by the commits that were asked for */
};

/* A revert need not say that it is one: then undoing the change once more changes nothing. */
static int find_fate(enum fate *out, const struct inquiry *inquiry, struct standing standing,
		     const struct commit *change, struct error *err)
{
	const struct commit *commit = inquiry->commit, *carrier = standing.carrier, *sequel = NULL;
	bool is_undone = standing.reverter != NULL, withdrawn = false, lacks_part = false;

	if (find_sequel(&sequel, inquiry, err) ||
	    (!is_undone &&
	     changes_nothing(&is_undone, inquiry, change, MERGE_REVERT, inquiry->tip, err)))
		return -1;
	if (is_undone) {
		if (sequel && commit_is_pick_of(carrier, commit->id) &&
		    is_withdrawn(&withdrawn, inquiry, err))
			return -1;
		*out = withdrawn ? FATE_WITHDRAWN : FATE_UNDONE;
		return 0;
	}
	const struct commit *last = sequel ? sequel : carrier;
	int rc = is_partly_undone(&lacks_part, inquiry, change, carrier, last, err);

	if (!rc && !lacks_part && change != commit)
		rc = is_partly_undone(&lacks_part, inquiry, commit, carrier, last, err);
	*out = lacks_part ? FATE_PARTLY_UNDONE : FATE_STANDS;
	return rc && !repository_lacked_object(inquiry->repository) ? -1 : 0;
}

static int weigh(struct presence *out, const struct inquiry *inquiry, struct standing standing,
		 const struct commit *change, const char *how, struct error *err)
{
	static const char *const remarks[] = {
		[FATE_STANDS] = "",
		[FATE_PARTLY_UNDONE] = ", but lines that it changed are as before",
		[FATE_UNDONE] = ", but the branch lacks its change",
		[FATE_WITHDRAWN] = ", and a later commit takes it back",
	};
	struct arena *arena = inquiry->arena;
	enum fate fate = FATE_UNDONE;

	if (find_fate(&fate, inquiry, standing, change, err))
		return -1;
	const char *remark = remarks[fate];

	if (fate == FATE_UNDONE && standing.reverter)
		remark = arena_printf(arena, ", but %.*s reverted it",
				      SHORT_ID(standing.reverter->id));
	*out = (struct presence){ fate == FATE_STANDS || fate == FATE_WITHDRAWN,
				  arena_printf(arena, "%.*s %s%s", SHORT_ID(standing.carrier->id),
					       how, remark) };
	return 0;
}

int presence_find(struct presence *out, struct arena *arena, struct repository *repository,
		  const struct commit *commit, const struct commits *asked, const char *tip,
		  const struct merge *pick, struct error *err)
{
	struct commit_range range = { commit->id, tip, .merges = MERGES_INCLUDED,
				      .may_be_cut_off = true };
	struct inquiry inquiry = { arena, repository, commit, asked, tip };
	const struct commit *twin = NULL;
	bool is_alike = false;

	*out = (struct presence){ 0 };
	if (history_range(&inquiry.own, repository, &range, err) ||
	    commit_changed_paths(&inquiry.paths, repository, commit->id, NULL, err))
		return -1;
	struct standing standing =
		commits_standing(arena, &inquiry.own, commit, is_ancestor(&inquiry));
	if (standing.carrier &&
	    weigh(out, &inquiry, standing, standing.carrier,
		  standing.carrier == commit ? "is in the branch's history" : "brought it in", err))
		return -1;
	if (out->is_present || !inquiry.paths.count)
		return 0;
	if (find_twin(&twin, &inquiry, !pick->tree, err))
		return -1;
	if (!twin || twin == standing.carrier)
		return 0;
	/* Only what follows the twin can have reverted it. */
	struct commits later = inquiry.own;
	for (; *later.items != twin; later.count--)
		later.items++;
	standing = commits_standing(arena, &later, twin, true);
	if (!standing.reverter)
		standing.reverter = commits_standing(arena, &later, commit, true).reverter;
	/* A larger commit may stand though this part of it has been undone. */
	if (has_same_diff(&is_alike, &inquiry, twin, err) && !repository_lacked_object(repository))
		return -1;
	return weigh(out, &inquiry, standing, is_alike ? twin : commit, "made the same change",
		     err);
}

#include "ops/judge/provenance.h"

#include <string.h>

#include "git/history.h"
#include "ops/judge/presence.h"
#include "patch/agreement.h"
#include "tree/commit.h"

/* How many of the latest commits to the patch's files are looked at. */
enum {
	COMMIT_LIMIT = 400
};

/* In per cent of the runs of four tokens, for a commit that the patch names. */
enum {
	NAMED_ADDED = 60,
	NAMED_REMOVED = 50
};

struct inquiry {
	struct arena *arena;
	const struct court *court;
	const struct unit *unit;
	struct repository *repository;
	struct strings
		*unfixed; /* the commits looked at so far, in which the patch applies whole */
	bool is_merged;	  /* by its content, so that the commit is wanted only as evidence */
};

static bool cites_id(struct slice header, const char *id)
{
	enum {
		SHORTEST_ID = 7
	};

	for (size_t start = 0, end = 0; start < header.len; start = ++end) {
		while (end < header.len && is_word_byte(header.ptr[end]))
			end++;
		struct slice word = { header.ptr + start, end - start };

		if (word.len >= SHORTEST_ID &&
		    slice_equal(word, slice_take(slice_of(id), word.len)))
			return true;
	}
	return false;
}

/* A forge that squashes a pull request puts " (#123)" after its title. */
static bool has_subject(const struct commit *commit, const char *subject)
{
	struct slice rest = slice_of(commit->subject);

	return subject && *subject && slice_eat(&rest, subject) &&
	       (!rest.len || slice_starts(rest, " (#"));
}

static bool cites_pull_request(struct arena *arena, const struct unit *unit,
			       const struct commit *commit)
{
	struct slice subject = slice_of(commit->subject);
	size_t mark = slice_find_last_byte(subject, '#');
	struct slice digits = slice_skip(subject, mark == SLICE_NOT_FOUND ? mark : mark + 1);
	uint64_t number;

	if (!slice_eat_number(&number, &digits))
		return false;
	const char *text =
		arena_printf(arena, "%s %.*s", unit->entry->name, SLICE_ARGS(unit->commit->header));
	const char *wanted = arena_printf(arena, "%llu", (unsigned long long)number);
	for (const char *at = text; (at = strstr(at, wanted)); at++)
		if (number >= 100 && (at == text || !is_digit(at[-1])) &&
		    !is_word_byte(at[strlen(wanted)]))
			return true;
	return false;
}

/* How the patch names the commit, or NULL. */
static const char *naming(const struct inquiry *inquiry, const struct commit *commit)
{
	const struct patch_commit *own = inquiry->unit->commit;

	if (cites_id(own->header, commit->id) || (own->id && commit_is_pick_of(commit, own->id)))
		return "which it names";
	if (has_subject(commit, own->subject))
		return "of the same subject";
	return cites_pull_request(inquiry->arena, inquiry->unit, commit)
		       ? "of the same pull request"
		       : NULL;
}

static int attempt_at(struct attempt *out, const struct inquiry *inquiry, const char *commit,
		      struct error *err)
{
	struct attempt_options options = { inquiry->arena, DEFAULT_FUZZ, inquiry->unit->strip };

	return attempt_changes(out, &options, &inquiry->unit->commit->changes,
			       tree_of_commit(inquiry->arena, inquiry->repository, commit), err);
}

static bool at_least(size_t part, size_t whole, size_t percent)
{
	return 100 * part >= percent * whole;
}

/* What the commit did to the patch's code, measured as the patch's own change is. */
static bool makes_change(const struct attempt *before, const struct attempt *after, bool is_named)
{
	/* Lines that it added at another place count only if something else ties it to the patch.
	 */
	bool is_anchored =
		is_named || attempt_count(after, FIT_MERGED) > attempt_count(before, FIT_MERGED);
	struct agreement total = { 0 }, words = { 0 };

	for (size_t i = 0; i < after->parts.count; i++) {
		const struct part *part = &after->parts.items[i];
		const struct slice *old = &before->parts.items[i].before.content;
		struct agreement own = { 0 };

		if (!part_is_code(after, part) || part_is_all(&before->parts.items[i], FIT_MERGED))
			continue;
		struct part on_parent = *part;

		on_parent.base = &before->parts.items[i];
		if (part->is_missing || part_has_open_hunk(&on_parent, !is_anchored))
			return false;
		agreement_measure(&own, &part->change->hunks, old, part->before.content,
				  GRAIN_TOKENS);
		if (!own.added_in && !own.removed_out && !part_is_all(part, FIT_MERGED))
			return false;
		agreement_measure(&total, &part->change->hunks, old, part->before.content,
				  GRAIN_TOKENS);
		agreement_measure(&words, &part->change->hunks, old, part->before.content,
				  GRAIN_WORDS);
	}
	/* A packager may have added a line to upstream's commit; it would bring a name of its own.
	 */
	if (is_named)
		return words.novel_in == words.novel && (total.added_in || total.removed_out) &&
		       at_least(total.added_in, total.added, NAMED_ADDED) &&
		       at_least(total.removed_out, total.removed, NAMED_REMOVED);
	return total.novel && total.added_in == total.added && total.removed_out == total.removed;
}

/* Why the commit counts as the patch's, or NULL. */
static int weigh_commit(const char **out, const struct inquiry *inquiry,
			const struct commit *commit, struct error *err)
{
	const char *parent, *named = naming(inquiry, commit);
	struct attempt before, after;

	*out = NULL;
	if (commit_first_parent(&parent, inquiry->repository, commit->id, err))
		return -1;
	if (!parent)
		return 0;
	if (attempt_at(&after, inquiry, commit->id, err))
		return -1;
	if (attempt_is_all(&after, FIT_EXACT)) {
		ARRAY_PUSH(inquiry->arena, inquiry->unfixed, commit->id);
		return 0;
	}
	bool is_in = presence_proven(inquiry->arena, &after) != NULL;
	if (attempt_at(&before, inquiry, parent, err))
		return -1;
	if (presence_proven(inquiry->arena, &before))
		return 0;
	if (is_in)
		*out = named ? named : "where it first reverses";
	else if (makes_change(&before, &after, named != NULL))
		*out = named ? named : "which adds and removes the same text";
	return 0;
}

/* Whether the commit left the patch's files as the base has them: nothing older can matter. */
static int reaches_base(bool *out, const struct inquiry *inquiry, const struct commit *commit,
			const struct strings *paths, struct error *err)
{
	struct tree base = inquiry->court->options->base;

	*out = tree_exists(base);
	for (size_t i = 0; *out && i < paths->count; i++) {
		struct file then, in_base;

		if (commit_read_file(&then, inquiry->repository, commit->id, paths->items[i],
				     err) ||
		    tree_read(&in_base, base, paths->items[i], err))
			return -1;
		*out = slice_equal(then.content, in_base.content);
	}
	return 0;
}

/* Looks back from the latest, at merges or at the other commits. */
static int search_among(const struct commit **found, const char **how,
			const struct inquiry *inquiry, const struct commit_range *range,
			const struct commits *commits, bool merges, struct error *err)
{
	bool is_old = false;

	for (size_t i = commits->count, seen = 0; i-- > 0 && seen < COMMIT_LIMIT && !*how;) {
		*found = commits->items[i];
		if (((*found)->parents.count > 1) != merges)
			continue;
		seen++;
		if (!inquiry->is_merged &&
		    reaches_base(&is_old, inquiry, *found, &range->paths, err))
			return -1;
		if (is_old)
			break;
		if (weigh_commit(how, inquiry, *found, err))
			return -1;
	}
	return 0;
}

static int search(const struct commit **found, const char **how, const struct inquiry *inquiry,
		  struct error *err)
{
	const struct attempt *attempt = &inquiry->unit->attempt;
	struct commit_range range = { .until = inquiry->court->options->history.commit,
				      .merges = MERGES_INCLUDED,
				      .may_be_cut_off = true };
	struct commits commits;

	ARRAY_EACH(const struct part, part, &attempt->parts)
		if (part_is_code(attempt, part))
			strings_add_once(inquiry->arena, &range.paths,
					 part->moved_from ? part->moved_from : part->path);
	if (!range.paths.count)
		return 0;
	if (history_range(&commits, inquiry->repository, &range, err) ||
	    search_among(found, how, inquiry, &range, &commits, false, err))
		return -1;
	/* A pull request saved as one diff is whole only in the commit that merged it. */
	if (!*how && search_among(found, how, inquiry, &range, &commits, true, err))
		return -1;
	/* If it applied again at some time after the commit, it was taken out, whatever came since.
	 */
	for (size_t i = 0; *how && !inquiry->is_merged && i < inquiry->unfixed->count; i++) {
		bool is_later;

		if (history_is_ancestor(&is_later, inquiry->repository, (*found)->id,
					inquiry->unfixed->items[i], err))
			return -1;
		*how = is_later ? NULL : *how;
	}
	return 0;
}

/*
 * A revert need not say so: the old lines being back shows it too. A file that is missing again
 * shows less, since upstream may have renamed it, so it counts only if there is nothing else.
 */
static bool is_undone(const struct attempt *attempt)
{
	bool only_files_differ = true;

	ARRAY_EACH(const struct part, part, &attempt->parts) {
		if (!part_is_code(attempt, part))
			continue;
		if (part->change->type == CHANGE_CREATE && !part->before.kind)
			continue;
		if (part_has_open_hunk(part, false) || part_has_old_lines(part))
			return true;
		only_files_differ = only_files_differ && part_is_all(part, FIT_MERGED);
	}
	return only_files_differ;
}

int provenance_find(const char **out, const struct court *court, const struct unit *unit,
		    bool is_merged, struct error *err)
{
	const struct upstream_history *history = &court->options->history;
	struct arena scratch = { 0 };
	struct inquiry inquiry = {
		&scratch, court, unit, history->repository, &(struct strings){ 0 }, is_merged
	};
	const struct commit *commit = NULL, *revert = NULL;
	const char *how = NULL, *release = NULL;

	*out = NULL;
	if (!history->repository || (!is_merged && is_undone(&unit->attempt)))
		return 0;
	int rc = search(&commit, &how, &inquiry, err);
	arena_free(&scratch);
	if (!rc && how &&
	    (history_find_revert(&revert, history->repository, commit->id, history->commit, err) ||
	     history_first_release(&release, history->repository, commit->id, err)))
		rc = -1;
	/* History only adds evidence, so a clone that lacks some of it gives none. */
	if (rc && repository_lacked_object(history->repository)) {
		context_notice(court->context, "%s is judged without history: %s",
			       unit->entry->name, err->message);
		return 0;
	}
	if (!rc && how && !revert)
		*out = arena_printf(court->context->arena,
				    "upstream has it in commit %.*s (\"%s\"), %s, %s%s",
				    SHORT_ID(commit->id), commit->subject, how,
				    release ? "first released in " : "in no release yet",
				    release ? release : "");
	return rc;
}

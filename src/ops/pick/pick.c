#include "ops/pick/pick.h"

#include <string.h>

#include "base/buffer.h"
#include "base/path.h"
#include "base/text.h"
#include "git/draft.h"
#include "git/history.h"
#include "git/identity.h"
#include "ops/pick/presence.h"
#include "ops/revisions.h"

#define PICK_TRAILER "(cherry picked from commit "

struct picker {
	const struct pick_request *request;
	const struct context *context;
	struct arena *arena;
	struct repository *repository;
	struct draft *draft;
	struct commits commits; /* that were asked for */
	struct signature committer;
};

static bool is_trailer(struct slice line)
{
	size_t key = 0;

	while (key < line.len && (is_word_byte(line.ptr[key]) || line.ptr[key] == '-'))
		key++;
	return slice_starts(line, PICK_TRAILER) ||
	       (key && slice_starts(slice_skip(line, key), ": "));
}

/* Whether the last paragraph is all trailers, so that more can follow without a blank line. */
static bool ends_in_trailers(const struct commit *commit)
{
	bool all_trailers = *commit->body;

	for (struct slice line, rest = slice_of(commit->body); slice_next_line(&line, &rest);)
		all_trailers = !slice_trim(line).len || (all_trailers && is_trailer(line));
	return all_trailers;
}

static const char *message_for(const struct picker *picker, const struct commit *commit)
{
	struct slice original = slice_trim_end(slice_of(commit->message));
	struct buffer message = { picker->arena };

	buffer_add(&message, original);
	if (original.len)
		buffer_add_string(&message, ends_in_trailers(commit) ? "\n" : "\n\n");
	buffer_printf(&message, PICK_TRAILER "%s)\n", commit->id);
	if (picker->request->signoff)
		buffer_printf(&message, "Signed-off-by: %s <%s>\n", picker->committer.name,
			      picker->committer.email);
	return buffer_string(&message);
}

static int append(struct pick_target *target, const struct picker *picker, struct pick pick,
		  const char *tree, struct error *err)
{
	struct commit_copy copy = { pick.commit->id, tree, target->tip,
				    message_for(picker, pick.commit), picker->committer };

	if (draft_commit(&pick.new_commit, picker->draft, &copy, err))
		return -1;
	target->tip = pick.new_commit;
	ARRAY_PUSH(picker->arena, &target->picks, pick);
	return 0;
}

/* For needs_find. A state is the id of a tree. */
static int take(struct taken *out, void *self, void *state, const struct commit *commit,
		struct error *err)
{
	const struct picker *picker = self;
	struct merge merge;

	if (merge_commit(&merge, picker->repository, commit->id, MERGE_PICK, state, err))
		return -1;
	*out = (struct taken){ (void *)merge.tree, .files = merge.files };
	ARRAY_EACH(const struct merge_conflict, conflict, &merge.conflicts)
		strings_add_once(picker->arena, &out->conflicts, conflict->path);
	return 0;
}

static int append_with_needs(struct pick_target *target, struct picker *picker, struct pick pick,
			     const char *tree, struct error *err)
{
	const struct commits *needed = &pick.needs.commits;
	struct merge merge = { tree };

	pick.conflicts = (struct merge_conflicts){ 0 };
	for (size_t i = 0; i <= needed->count; i++) {
		struct pick next = i < needed->count ? (struct pick){ needed->items[i],
								      .needed_by = pick.commit }
						     : pick;

		if (merge_commit(&merge, picker->repository, next.commit->id, MERGE_PICK,
				 merge.tree, err) ||
		    append(target, picker, next, merge.tree, err))
			return -1;
	}
	return 0;
}

static int handle_conflict(struct pick_target *target, struct picker *picker, struct pick pick,
			   const char *tree, struct error *err)
{
	struct needs_question question = { picker->repository, target->tip, pick.commit,
					   (void *)tree,       take,	    picker };

	if (needs_find(&pick.needs, picker->arena, &question, err))
		return -1;
	if (picker->request->with_needs && pick.needs.commits.count)
		return append_with_needs(target, picker, pick, tree, err);
	pick.result = PICK_CONFLICT;
	target->has_conflict = true;
	ARRAY_PUSH(picker->arena, &target->picks, pick);
	return 0;
}

static int pick_one(struct pick_target *target, struct picker *picker, const struct commit *commit,
		    struct error *err)
{
	struct presence presence = { true, "the files have the change" };
	struct merge merge;
	const char *tree;

	if (commit_tree(&tree, picker->repository, target->tip, err) ||
	    merge_commit(&merge, picker->repository, commit->id, MERGE_PICK, tree, err) ||
	    (!merge_is_empty(&merge, tree) &&
	     presence_find(&presence, picker->arena, picker->repository, commit, &picker->commits,
			   target->tip, &merge, err)))
		return -1;
	struct pick pick = { commit, presence.is_present ? PICK_PRESENT : PICK_PICKED,
			     .evidence = presence.evidence };
	if (presence.is_present) {
		ARRAY_PUSH(picker->arena, &target->picks, pick);
		return 0;
	}
	pick.conflicts = merge.conflicts;
	return merge.tree ? append(target, picker, pick, merge.tree, err)
			  : handle_conflict(target, picker, pick, tree, err);
}

/* A fix and its own revert, both there already, would otherwise be picked again at each run. */
static int forget_idle_repeats(struct pick_target *target, const struct picker *picker,
			       struct error *err)
{
	const char *before, *after;

	ARRAY_EACH(const struct pick, pick, &target->picks)
		if (pick->result == PICK_CONFLICT || !pick->evidence)
			return 0;
	if (commit_tree(&before, picker->repository, target->branch.tip, err) ||
	    commit_tree(&after, picker->repository, target->tip, err))
		return -1;
	if (strcmp(before, after) != 0)
		return 0;
	target->tip = target->branch.tip;
	ARRAY_EACH(struct pick, pick, &target->picks)
		pick->result = PICK_PRESENT;
	return 0;
}

static int expand_patterns(struct strings *out, const struct picker *picker, struct error *err)
{
	ARRAY_EACH(const char *, onto, &picker->request->onto) {
		struct strings names = { onto, 1 };

		if (strpbrk(*onto, "*?[") && branch_list(&names, picker->repository, *onto, err))
			return -1;
		if (!names.count)
			return error_input(
				err, "%s has no branch that matches '%s'; see 'git branch --all'",
				repository_name(picker->repository), *onto);
		for (size_t i = 0; i < names.count; i++)
			strings_add_once(picker->arena, out, names.items[i]);
	}
	return 0;
}

/* Whether `tip` is `start` and some picks, and so no branch with a life of its own. */
static int holds_only_picks(bool *out, const struct picker *picker, const char *start,
			    const char *tip, struct error *err)
{
	struct commit_range range = { start, tip, .merges = MERGES_INCLUDED };
	struct commits added = { 0 };

	if (history_is_ancestor(out, picker->repository, start, tip, err) ||
	    (*out && history_range(&added, picker->repository, &range, err)))
		return -1;
	for (size_t i = 0; i < added.count; i++)
		*out &= strstr(added.items[i]->message, PICK_TRAILER) != NULL;
	return 0;
}

/* One that is there already goes on from where it stands, as after a conflict resolved by hand. */
static int use_new_branch(struct pick_target *target, const struct picker *picker,
			  bool is_one_of_many, struct error *err)
{
	const char *name = picker->request->new_branch, *start = target->branch.tip;
	bool continues = true;

	if (is_one_of_many)
		name = arena_printf(picker->arena, "%s-%s", name, target->onto);
	if (!branch_name_is_valid(name))
		return error_input(err, "'%s' cannot be a branch's name; give --new-branch another",
				   name);
	if (branch_find(&target->branch, picker->repository, name, err))
		return -1;
	if (!target->branch.exists)
		target->branch = (struct branch){ target->branch.name, start };
	if (holds_only_picks(&continues, picker, start, target->branch.tip, err))
		return -1;
	if (!continues)
		return error_input(
			err,
			"the branch %s exists, and does not start from %s with picks alone; "
			"give --new-branch another name, or add to it with --onto",
			name, target->onto);
	return 0;
}

/* The branch that a name which is none was probably meant for, or NULL. */
static const char *likely_branch(const struct picker *picker, const char *name)
{
	struct strings names;
	struct error unlisted;

	if (branch_list(&names, picker->repository, "**", &unlisted))
		return NULL;
	const char *slash = strchr(name, '/');

	return slash && strings_contain(&names, slash + 1) ? slash + 1 : text_closest(name, &names);
}

/* A revision that is no branch will do as long as no commit is to go onto it. */
static int start_at_revision(struct pick_target *target, const struct picker *picker,
			     struct error *err)
{
	const char *onto = target->onto, *likely = likely_branch(picker, onto);
	const char *where = repository_name(picker->repository);
	bool will_do = picker->request->dry_run || picker->request->new_branch;
	bool is_revision = !repository_resolve(&target->branch.tip, picker->repository, onto, err);

	if (is_revision && will_do)
		return 0;
	if (likely && (!is_revision || path_ends(onto, likely)))
		return error_input(err, "%s has no branch '%s'; did you mean %s?", where, onto,
				   likely);
	if (is_revision)
		return error_input(
			err, "%s is not a local branch; use --new-branch NAME to start one there",
			onto);
	if (will_do)
		return -1;
	return error_input(err, "%s has no branch '%s'; see 'git branch --all', or fetch it", where,
			   onto);
}

static int find_target(struct pick_target *target, const struct picker *picker, bool is_one_of_many,
		       struct error *err)
{
	const struct pick_request *request = picker->request;

	if (branch_find(&target->branch, picker->repository, target->onto, err) ||
	    (!target->branch.tip && start_at_revision(target, picker, err)))
		return -1;
	if (request->new_branch && use_new_branch(target, picker, is_one_of_many, err))
		return -1;
	if (!target->branch.exists && (request->new_branch || target->branch.tracks) &&
	    branch_require_room(picker->repository, target->branch.name, err))
		return -1;
	target->tip = target->branch.tip;
	return branch_work_tree(&target->work_tree, picker->repository, &target->branch, err);
}

static bool names_a_branch_again(const struct pick_report *report, const struct pick_target *target)
{
	ARRAY_EACH(const struct pick_target, earlier, report)
		if (strcmp(earlier->branch.name, target->branch.name) == 0)
			return true;
	return false;
}

/* In `pick FIX --onto A B`, B is a commit, which is seldom what was meant. */
static void warn_of_stray_branch(const struct picker *picker)
{
	const struct strings *revisions = &picker->request->revisions;
	const char *last = *ARRAY_LAST(revisions);
	struct branch branch;
	struct error unknown;

	if (revisions->count > 1 && !branch_find(&branch, picker->repository, last, &unknown) &&
	    branch.tip && strcmp(last, "HEAD") != 0)
		context_notice(picker->context,
			       "warning: %s is taken as a commit to pick; to pick onto it, write "
			       "--onto %s",
			       last, last);
}

static int work_out(struct pick_report *out, struct picker *picker, struct error *err)
{
	struct commits *commits = &picker->commits;
	struct strings names = { 0 };

	warn_of_stray_branch(picker);
	ARRAY_EACH(const char *const, revision, &picker->request->revisions)
		if (revisions_add(commits, picker->arena, picker->repository, *revision, err))
			return -1;
	if (expand_patterns(&names, picker, err))
		return -1;
	ARRAY_EACH(const char *const, name, &names) {
		struct pick_target target = { *name };

		if (find_target(&target, picker, names.count > 1, err))
			return -1;
		if (names_a_branch_again(out, &target))
			continue;
		for (size_t i = 0; i < commits->count; i++)
			if (pick_one(&target, picker, commits->items[i], err))
				return -1;
		if (forget_idle_repeats(&target, picker, err))
			return -1;
		ARRAY_PUSH(picker->arena, out, target);
	}
	return 0;
}

static bool should_move(const struct pick_target *target)
{
	return !target->has_conflict && target->tip != target->branch.tip;
}

/* A dry run says what the branches can take, so an obstacle in a checkout is only a warning. */
static void warn_of_obstacles(const struct pick_report *report, const struct picker *picker)
{
	struct error obstacle;

	ARRAY_EACH(const struct pick_target, target, report)
		if (should_move(target) &&
		    branch_check_move(picker->repository, &target->branch, target->tip, &obstacle))
			context_notice(picker->context, "warning: %s", obstacle.message);
}

static int move_branches(struct pick_report *report, struct picker *picker, struct error *err)
{
	struct strings moved = { 0 };
	struct signature who;

	/* branch_move checks too; doing it first matters only if another branch goes before. */
	ARRAY_EACH(const struct pick_target, target, report)
		if (should_move(target) && target != report->items &&
		    branch_check_move(picker->repository, &target->branch, target->tip, err))
			return -1;
	ARRAY_EACH(struct pick_target, target, report) {
		if (!should_move(target))
			continue;
		if (identity_require(&who, picker->repository, IDENTITY_COMMITTER, err) ||
		    draft_keep(picker->draft, target->tip, err) ||
		    branch_move(picker->repository, &target->branch, target->tip, &who,
				"feedpatch pick", err))
			return moved.count ? error_wrap(err, "after moving %s",
							strings_join(picker->arena, &moved, ", "))
					   : -1;
		target->moved = true;
		ARRAY_PUSH(picker->arena, &moved, target->branch.name);
	}
	return 0;
}

int pick_commits(struct pick_report *out, const struct context *context,
		 const struct pick_request *request, struct error *err)
{
	struct picker picker = { request, context, context->arena };

	*out = (struct pick_report){ 0 };
	if (repository_discover(&picker.repository, context, request->folder, err) ||
	    identity_find(&picker.committer, picker.repository, IDENTITY_COMMITTER, err) ||
	    draft_begin(&picker.draft, picker.repository, err))
		return -1;
	/* Commits that are never kept need no identity, so move_branches asks for it. */
	if (!picker.committer.name || !picker.committer.email)
		picker.committer.name = picker.committer.email = "unknown";
	if (work_out(out, &picker, err) || (!request->dry_run && move_branches(out, &picker, err)))
		return -1;
	if (request->dry_run)
		warn_of_obstacles(out, &picker);
	ARRAY_EACH(struct pick_target, target, out)
		ARRAY_EACH(struct pick, pick, &target->picks)
			pick->new_commit = target->moved ? pick->new_commit : NULL;
	return 0;
}

const char *pick_result_name(enum pick_result result)
{
	static const char *const names[] = { "picked", "present", "conflict" };

	return names[result];
}

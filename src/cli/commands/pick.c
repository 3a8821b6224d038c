#include <string.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/needs.h"
#include "cli/options.h"
#include "ops/pick/pick.h"

static const struct option option_onto = {
	.name = "onto",
	.value = "BRANCH",
	.help = "a branch to take the commits, or a pattern such as 'release/*'",
	.repeats = true,
};

static const struct option option_repository = {
	.name = "repository",
	.letter = 'C',
	.value = "DIR",
	.help = "the repository, which may be bare (default: the one around this folder)",
};

static const struct option option_new_branch = {
	.name = "new-branch",
	.value = "NAME",
	.help = "commit to a new branch instead, and print a pull request's title and body",
};

static const struct option option_signoff = {
	.name = "signoff",
	.letter = 's',
	.help = "add your Signed-off-by line to each message",
};

struct pull_request {
	const char *title, *body;
};

/* Made of what was picked; the title is NULL if nothing was. */
static struct pull_request describe_pull_request(struct arena *arena,
						 const struct pick_target *target)
{
	struct buffer body = { arena };
	const char *subject = NULL;
	size_t asked_for = 0;

	buffer_printf(&body, "Backport to %s of:\n\n", text_for_markdown(arena, target->onto));
	ARRAY_EACH(const struct pick, pick, &target->picks) {
		if (pick->result != PICK_PICKED)
			continue;
		buffer_printf(&body, "- %s %s", pick->commit->id,
			      text_for_markdown(arena, pick->commit->subject));
		if (pick->needed_by)
			buffer_printf(&body, " (needed by %.*s)", SHORT_ID(pick->needed_by->id));
		else if (!asked_for++)
			subject = pick->commit->subject;
		buffer_add_byte(&body, '\n');
	}
	if (!subject || target->has_conflict)
		return (struct pull_request){ 0 };
	const char *more =
		asked_for > 1 ? arena_printf(arena, " (and %zu more)", asked_for - 1) : "";
	return (struct pull_request){ arena_printf(arena, "[%s] %s%s", target->onto, subject, more),
				      buffer_string(&body) };
}

/* The git command that picks up to the first conflict, and stops there with markers. */
static const char *cherry_pick_command(struct arena *arena, const struct pick_request *request,
				       const struct pick_target *target, const char *folder)
{
	struct buffer ids = { arena };
	bool has_merge = false;

	ARRAY_EACH(const struct pick, pick, &target->picks) {
		if (pick->result == PICK_PRESENT)
			continue;
		buffer_printf(&ids, " %s", pick->commit->id);
		has_merge |= pick->commit->parents.count > 1;
		if (pick->result == PICK_CONFLICT)
			break;
	}
	return arena_printf(arena, "git -C %s cherry-pick -x%s%s%s", folder,
			    request->signoff ? " --signoff" : "", has_merge ? " -m 1" : "",
			    buffer_string(&ids));
}

/* Shell lines. Git keeps the state of a pick by hand, and its trailer tells our next run. */
static int resolution_steps(struct strings *out, struct arena *arena,
			    const struct pick_request *request, const struct pick_target *target,
			    struct error *err)
{
	const struct branch *branch = &target->branch;
	const char *name = text_for_shell(arena, branch->name), *folder = target->work_tree;
	const char *git =
		strcmp(request->folder, ".") == 0
			? "git"
			: arena_printf(arena, "git -C %s", text_for_shell(arena, request->folder));

	*out = (struct strings){ 0 };
	if (!target->has_conflict || (!branch->exists && !branch->tracks && !request->new_branch))
		return 0;
	if (!folder && fs_absolute(&folder, arena,
				   arena_printf(arena, "resolve-%s", path_name(branch->name)), err))
		return -1;
	folder = text_for_shell(arena, folder);
	if (!branch->exists)
		ARRAY_PUSH(arena, out,
			   arena_printf(arena, "%s branch %s %s", git, name,
					text_for_shell(arena, branch->tracks ? branch->tracks
									     : branch->tip)));
	if (!target->work_tree)
		ARRAY_PUSH(arena, out,
			   arena_printf(arena, "%s worktree add %s %s", git, folder, name));
	ARRAY_PUSH(arena, out, cherry_pick_command(arena, request, target, folder));
	ARRAY_PUSH(arena, out, "# mend the files, and 'git add' them");
	ARRAY_PUSH(arena, out, arena_printf(arena, "git -C %s cherry-pick --continue", folder));
	if (!target->work_tree)
		ARRAY_PUSH(arena, out, arena_printf(arena, "%s worktree remove %s", git, folder));
	return 0;
}

static json_t *pick_json(const struct pick *pick, const struct pick_target *target)
{
	json_t *conflicts = json_array();

	ARRAY_EACH(const struct merge_conflict, conflict, &pick->conflicts)
		json_array_append_new(conflicts,
				      json_pack("{soso}", "file", json_text(conflict->path),
						"reason", json_text(conflict->reason)));
	return json_pack(
		"{ss so so ss so so ss* so so so}", "commit", pick->commit->id, "subject",
		json_text(pick->commit->subject), "onto", json_text(target->onto), "result",
		pick_result_name(pick->result), "new_commit", json_text(pick->new_commit), "needs",
		needs_json(&pick->needs), "needs_search",
		pick->result == PICK_CONFLICT ? needs_outcome_name(pick->needs.outcome) : NULL,
		"needed_by", json_text(pick->needed_by ? pick->needed_by->id : NULL), "conflicts",
		conflicts, "evidence", json_text(pick->evidence));
}

static int print_report_json(struct arena *arena, const struct pick_request *request,
			     const struct pick_report *report, struct error *err)
{
	json_t *picks = json_array(), *branches = json_array();
	json_t *object = json_pack("{soso}", "picks", picks, "branches", branches);
	struct strings steps;

	ARRAY_EACH(const struct pick_target, target, report) {
		struct pull_request pull = request->new_branch
						   ? describe_pull_request(arena, target)
						   : (struct pull_request){ 0 };

		if (resolution_steps(&steps, arena, request, target, err)) {
			json_decref(object);
			return -1;
		}
		ARRAY_EACH(const struct pick, pick, &target->picks)
			json_array_append_new(picks, pick_json(pick, target));
		json_array_append_new(
			branches, json_pack("{so so sb so so so}", "onto", json_text(target->onto),
					    "branch", json_text(target->branch.name), "moved",
					    target->moved, "title", json_text(pull.title), "body",
					    json_text(pull.body), "resolve", json_texts(&steps)));
	}
	print_json(object);
	return 0;
}

static void print_picks(const struct call *call, const struct pick_report *report)
{
	static const enum style styles[] = { STYLE_GOOD, STYLE_DIM, STYLE_BAD };
	struct arena *arena = call->context.arena;
	struct table table = { arena, 4 };

	ARRAY_EACH(const struct pick_target, target, report)
		ARRAY_EACH(const struct pick, pick, &target->picks) {
			struct buffer about = { arena };

			buffer_printf(&about, "%s", pick->commit->subject);
			if (pick->new_commit)
				buffer_printf(&about, " (as %.*s)", SHORT_ID(pick->new_commit));
			if (pick->needed_by)
				buffer_printf(&about, " (needed by %.*s)",
					      SHORT_ID(pick->needed_by->id));
			if (pick->evidence)
				buffer_printf(&about, " (%s)", pick->evidence);
			table_add(&table, STYLE_BOLD, target->branch.name);
			table_add(&table, styles[pick->result],
				  pick->result == PICK_PICKED && !target->moved
					  ? "can take"
					  : pick_result_name(pick->result));
			table_add(&table, STYLE_PLAIN,
				  arena_printf(arena, "%.*s", SHORT_ID(pick->commit->id)));
			table_add(&table, STYLE_PLAIN, buffer_string(&about));
		}
	print_table(call->out, &table);
}

static int print_conflicts(const struct call *call, const struct pick_request *request,
			   const struct pick_target *target, struct error *err)
{
	struct strings steps;

	ARRAY_EACH(const struct pick, pick, &target->picks) {
		if (pick->result != PICK_CONFLICT)
			continue;
		print_line(call->out, "\n%.*s conflicts on %s:", SHORT_ID(pick->commit->id),
			   target->onto);
		ARRAY_EACH(const struct merge_conflict, conflict, &pick->conflicts)
			print_line(call->out, "  %s: %s", conflict->path, conflict->reason);
		print_needs(call->out, &pick->needs);
	}
	if (resolution_steps(&steps, call->context.arena, request, target, err))
		return -1;
	if (!steps.count || request->dry_run)
		return 0;
	print_line(call->out, "\n%s is as it was. To resolve this by hand:", target->branch.name);
	for (size_t i = 0; i < steps.count; i++)
		print_line(call->out, "  %s", steps.items[i]);
	print_line(call->out, "Then run this command again, to go on with the rest.");
	return 0;
}

/* What the table leaves unsaid about a branch that had no conflict. */
static void print_outcome(const struct call *call, const struct pick_request *request,
			  const struct pick_target *target)
{
	struct pull_request pull = describe_pull_request(call->context.arena, target);

	if (target->moved && target->work_tree)
		print_line(call->out, "Updated the checkout in %s.", target->work_tree);
	if (request->new_branch && pull.title)
		print_text(call->out, STYLE_PLAIN, "\nA pull request from %s into %s:\n\n%s\n\n%s",
			   target->branch.name, target->onto, pull.title, pull.body);
	else if (request->new_branch && !target->branch.exists)
		print_line(call->out, "%s lacks nothing, so %s is not made.", target->onto,
			   target->branch.name);
}

static int run(struct call *call, struct error *err)
{
	struct arena *arena = call->context.arena;
	struct pick_request request = {
		.folder = call_has(call, &option_repository) ? call_value(call, &option_repository)
							     : ".",
		.revisions = call->operands,
		.onto = call_values(call, &option_onto),
		.new_branch = call_value(call, &option_new_branch),
		.signoff = call_has(call, &option_signoff),
		.with_needs = call_has(call, &option_with_needs),
		.dry_run = call_has(call, &option_dry_run),
	};
	struct pick_report report;
	const char *first_onto;
	int status = STATUS_DONE;

	if (call_require(&first_onto, call, &option_onto, err) ||
	    pick_commits(&report, &call->context, &request, err))
		return -1;
	print_picks(call, &report);
	ARRAY_EACH(const struct pick_target, target, &report) {
		if (!target->has_conflict)
			print_outcome(call, &request, target);
		else if (print_conflicts(call, &request, target, err))
			return -1;
		status = target->has_conflict ? STATUS_NO : status;
	}
	return call->json && print_report_json(arena, &request, &report, err) ? -1 : status;
}

const struct command command_pick = {
	.name = "pick",
	.summary = "cherry-pick commits onto release branches",
	.usage = "COMMIT... --onto BRANCH [--onto BRANCH]... [options]",
	.description =
		"Makes one new commit on each branch for each COMMIT, or each in a range A..B.\n"
		"A change that a branch has already is left out. A branch with a conflict stays\n"
		"as it was; the earlier commits that it needs are named, with the git commands\n"
		"to resolve it by hand. Only a work tree that has the branch checked out is\n"
		"touched, and uncommitted work there is kept. Nothing is fetched or pushed.\n",
	.examples = "feedpatch pick e2ff4b3 --onto release/1.x --onto release/2.x\n"
		    "feedpatch pick e2ff4b3 --onto 'release/*' --dry-run\n"
		    "feedpatch pick e2ff4b3 --onto v1.4.0 --new-branch fix-guard --with-needs "
		    "--signoff\n",
	.options = (const struct option *const[]){ &option_onto, &option_repository,
						   &option_new_branch, &option_signoff,
						   &option_with_needs, &option_dry_run, NULL },
	.min_operands = 1,
	.max_operands = ANY_NUMBER,
	.run = run,
};

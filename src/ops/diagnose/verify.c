#include "ops/diagnose/verify.h"

#include <string.h>

#include "base/clock.h"
#include "base/path.h"
#include "base/stream.h"
#include "base/text.h"
#include "ops/rewrite.h"

enum {
	OUTPUT_LIMIT = 16 * MIB,
	DETAIL_LIMIT = 200,
	WIDEST_ATTEMPT_FILES = 50,
	FILE_TIME_STEP_MS = 20, /* files are dated by a clock that moves in steps of up to 10 ms */
	SHELL_CANNOT_RUN = 126,
	SHELL_NOT_FOUND = 127,
};

/* Where upstream's files are on this machine: `upstream` there is `local` under `root`. */
struct layout {
	const char *root, *local, *upstream;
};

const char *attempt_result_name(enum attempt_result result)
{
	static const char *const names[] = { "passes", "fails", "not-tried" };

	return names[result];
}

static void keep_output(void *data, struct slice bytes)
{
	struct buffer *output = data;

	buffer_add(output, slice_take(bytes, OUTPUT_LIMIT - output->len));
}

/* The first compiler error in a command's output, or else its last line. */
static const char *complaint(struct arena *arena, struct slice output)
{
	struct build_log log = build_log_parse(arena, output);
	const struct diagnostic *error = log.errors.items;
	struct slice last = slice_trim(output);

	if (error)
		return arena_printf(arena, "%s:%zu: %.*s", path_name(error->at.path),
				    error->at.line, DETAIL_LIMIT, error->message);
	last = slice_skip(last, slice_find_last_byte(last, '\n') + 1);
	return arena_printf(arena, "%.*s", DETAIL_LIMIT,
			    log.failure ? log.failure : slice_string(arena, last));
}

struct outcome {
	int status;
	const char *complaint;
};

/* make rebuilds only for a file that is newer than what it built, not for one of the same instant.
 */
static int run_with_edits(struct process_end *out, const struct context *context, const char *root,
			  const struct file_edits *edits, const struct process *command,
			  struct error *err)
{
	struct arena scratch = { 0 };
	struct stream restored;
	struct error absent;

	if (clock_sleep(FILE_TIME_STEP_MS, err) ||
	    rewrite_run_with_edits(out, context, root, edits, command, err) ||
	    clock_sleep(FILE_TIME_STEP_MS, err))
		return -1;
	ARRAY_EACH(const struct file_edit, edit, edits) {
		if (file_kind_is_plain(edit->before.kind) &&
		    !stream_open(&restored, &scratch, path_join(&scratch, root, edit->path),
				 &absent))
			stream_touch(&restored);
		arena_free(&scratch);
	}
	return 0;
}

/* Runs the command while the edits, if there are any, stand in `root`. */
static int run(struct outcome *out, const struct verifier *verifier, const char *root,
	       const struct file_edits *edits, struct error *err)
{
	struct arena *arena = verifier->context->arena, scratch = { 0 };
	struct buffer output = { &scratch };
	struct process command = { process_shell(arena, verifier->command), verifier->folder,
				   .on_output = keep_output, .data = &output, .no_input = true };
	struct process_end end = { 0 };
	int rc = edits ? run_with_edits(&end, verifier->context, root, edits, &command, err)
		       : process_run(&end, &command, err);

	*out = (struct outcome){ end.status, complaint(arena, buffer_slice(&output)) };
	arena_free(&scratch);
	return rc;
}

int verify_failure(struct verifier *verifier, struct error *err)
{
	struct outcome outcome;

	context_notice(verifier->context, "running the command as things are");
	if (run(&outcome, verifier, NULL, NULL, err))
		return -1;
	if (outcome.status == SHELL_CANNOT_RUN || outcome.status == SHELL_NOT_FOUND)
		return error_input(err, "the command of --verify cannot run in %s: %s",
				   verifier->folder, outcome.complaint);
	if (!outcome.status)
		return error_input(err,
				   "the command of --verify passes in %s with no fix, so it proves "
				   "nothing; give one that fails as the log does",
				   verifier->folder);
	return 0;
}

/* Fills the attempt's result from a run with the edits. */
static int try_edits(struct fix_attempt *attempt, struct verifier *verifier, const char *root,
		     const struct file_edits *edits, struct error *err)
{
	struct outcome with, without;

	if (run(&with, verifier, root, edits, err))
		return -1;
	attempt->result = with.status ? ATTEMPT_FAILS : ATTEMPT_PASSES;
	attempt->detail = with.status ? with.complaint : NULL;
	if (with.status)
		return 0;
	/* A flaky command, or one that keeps what an earlier run built, would prove any commit. */
	context_notice(verifier->context,
		       "it passes; checking that it fails again without the fix");
	if (run(&without, verifier, NULL, NULL, err))
		return -1;
	if (!without.status)
		return error_input(
			err, "the command of --verify now passes with no fix, so it "
			     "proves nothing; give one that rebuilds the failing file each time");
	return 0;
}

static int is_file(bool *out, struct arena *arena, const char *root, const char *path,
		   struct error *err)
{
	enum file_kind kind = FILE_ABSENT;
	int rc = path_escapes(path) ? 0 : tree_kind(&kind, tree_of_folder(arena, root), path, err);

	*out = file_kind_is_plain(kind);
	return rc;
}

/* Drops the last names of both for as long as they agree. */
static struct layout layout_from(struct arena *arena, const char *root, const char *local,
				 const char *upstream)
{
	while (strcmp(local, ".") != 0 && strcmp(upstream, ".") != 0 &&
	       strcmp(path_name(local), path_name(upstream)) == 0) {
		local = path_parent(arena, local);
		upstream = path_parent(arena, upstream);
	}
	return (struct layout){ root, path_clean(arena, local), path_clean(arena, upstream) };
}

/*
 * Looks under `root` for the file that the log names: by its whole path, and then, since the log
 * may be another machine's, by ever shorter ends of it. `out->root` stays NULL if it is not there.
 */
static int search_root(struct layout *out, struct arena *arena, const char *root,
		       const struct suspect *anchor, struct error *err)
{
	struct layout unshared = layout_from(arena, root, anchor->logged, anchor->path);
	const char *shortest = path_below(anchor->path, unshared.upstream);
	const char *tail = path_below(anchor->logged, root);
	bool found;

	for (tail = tail ? tail : anchor->logged; tail && path_ends(tail, shortest);) {
		if (is_file(&found, arena, root, tail, err))
			return -1;
		if (found) {
			*out = layout_from(arena, root, tail, anchor->path);
			return 0;
		}
		tail = strchr(tail, '/');
		tail = tail ? tail + 1 : NULL;
	}
	if (is_file(&found, arena, root, anchor->path, err))
		return -1;
	if (found)
		*out = (struct layout){ root, "", "" };
	return 0;
}

static int find_layout(struct layout *out, const struct verifier *verifier,
		       const struct candidate *candidate, struct error *err)
{
	bool installed =
		candidate->owner.kind == OWNER_INSTALLED || candidate->owner.kind == OWNER_SYSTEM;
	const char *roots[] = { installed ? verifier->prefix : verifier->folder,
				installed ? verifier->folder : verifier->prefix };

	*out = (struct layout){ 0 };
	for (size_t i = 0; i < COUNT_OF(roots) && !out->root; i++)
		if (roots[i] &&
		    search_root(out, verifier->context->arena, roots[i], candidate->anchor, err))
			return -1;
	if (!out->root)
		return error_input(
			err,
			"--verify cannot find %s in %s%s%s; give the source's folder with "
			"-C, or the environment with --prefix",
			candidate->anchor->path, verifier->folder, verifier->prefix ? " or " : "",
			verifier->prefix ? verifier->prefix : "");
	return 0;
}

/* Moves the edits to their local paths, and drops those of files that were not installed. */
static int localise(struct file_edits *edits, struct strings *kept, struct arena *arena,
		    const struct layout *layout, struct error *err)
{
	ARRAY_EACH(const struct file_edit, edit, edits) {
		const char *below = path_below(edit->path, layout->upstream);
		const char *local = path_join(arena, layout->local, below ? below : "");
		bool wanted = below && edit->before.kind == FILE_ABSENT;

		if (below && !wanted && is_file(&wanted, arena, layout->root, local, err))
			return -1;
		if (!wanted)
			continue;
		ARRAY_PUSH(arena, kept, edit->path);
		edits->items[kept->count - 1] =
			(struct file_edit){ local, edit->before, edit->after };
	}
	edits->count = kept->count;
	return 0;
}

static bool was_attempted(const struct verifier *verifier, const struct fix_attempt *attempt)
{
	ARRAY_EACH(const struct fix_attempt, earlier, &verifier->attempts) {
		bool same = earlier->commit == attempt->commit &&
			    earlier->paths.count == attempt->paths.count;

		for (size_t i = 0; same && i < attempt->paths.count; i++)
			same = strings_contain(&earlier->paths, attempt->paths.items[i]);
		if (same)
			return true;
	}
	return false;
}

static int try_paths(struct candidate *candidate, struct verifier *verifier,
		     struct repository *repository, const struct layout *layout,
		     const struct strings *paths, struct error *err)
{
	const struct context *context = verifier->context;
	struct arena *arena = context->arena;
	struct overlay *tree = overlay_new(arena, tree_of_folder(arena, layout->root));
	struct fix_attempt attempt = { candidate->commit, .result = ATTEMPT_NOT_TRIED };
	struct file_edits edits;
	enum verdict verdict;

	if (candidate_edits(&edits, arena, repository, candidate->commit, paths, err) ||
	    localise(&edits, &attempt.paths, arena, layout, err))
		return -1;
	if (!edits.count || was_attempted(verifier, &attempt))
		return 0;
	if (edits_judge(&verdict, context, &edits, tree, err) || overlay_edits(&edits, tree, err))
		return -1;
	attempt.detail = arena_printf(arena, "as a patch here: %s", verdict_name(verdict));
	if (verdict_is_carried(verdict)) {
		context_notice(context, "running it with %.*s (%zu of %zu file%s)",
			       SHORT_ID(candidate->commit->id), attempt.paths.count,
			       candidate->changed.count, text_plural(candidate->changed.count));
		if (try_edits(&attempt, verifier, layout->root, &edits, err))
			return -1;
	}
	ARRAY_PUSH(arena, &verifier->attempts, attempt);
	if (attempt.result == ATTEMPT_PASSES) {
		candidate->verified = true;
		candidate->paths = attempt.paths;
		candidate->verdict = verdict;
		if (candidate->owner.kind == OWNER_VENDORED && !*layout->upstream)
			candidate->owner.root =
				path_clean(arena, path_join(arena, layout->root, layout->local));
	}
	return 0;
}

int verify_candidate(struct candidate *candidate, struct verifier *verifier,
		     struct repository *repository, struct error *err)
{
	struct arena *arena = verifier->context->arena;
	/* The likely part; then less, as the rest may need more; then more. */
	struct strings parts[4] = { candidate->paths };
	struct layout layout;

	ARRAY_EACH(const struct file_evidence, file, candidate->evidence) {
		if (!parts[1].count)
			ARRAY_PUSH(arena, &parts[1], file->suspect->path);
		ARRAY_PUSH(arena, &parts[2], file->suspect->path);
	}
	if (candidate->code.count <= WIDEST_ATTEMPT_FILES)
		parts[3] = candidate->code;
	if (find_layout(&layout, verifier, candidate, err))
		return -1;
	for (size_t i = 0; i < COUNT_OF(parts) && !candidate->verified; i++)
		if (try_paths(candidate, verifier, repository, &layout, &parts[i], err))
			return -1;
	return 0;
}

int verify_rule(bool *passes, struct verifier *verifier, const struct rule *rule, struct error *err)
{
	const struct context *context = verifier->context;
	struct fix_attempt attempt = { .rule = rule->name,
				       .result = ATTEMPT_NOT_TRIED,
				       .detail = "it needs --prefix" };
	struct rewrite_report report = { 0 };
	struct prefix prefix;
	struct rule_job job = { &prefix };

	ARRAY_PUSH(context->arena, &job.rules, *rule);
	if (verifier->prefix) {
		if (prefix_open(&prefix, context->arena, verifier->prefix, err) ||
		    rewrite_evaluate(&report, context, &job, err))
			return -1;
		attempt.paths = report.rules.items[0].files;
		attempt.detail = arena_printf(context->arena, "as a rule here: %s",
					      rule_result_name(report.rules.items[0].result));
	}
	if (report.edits.count) {
		context_notice(context, "running it with the rule %s", rule->name);
		if (try_edits(&attempt, verifier, verifier->prefix, &report.edits, err))
			return -1;
	}
	ARRAY_PUSH(context->arena, &verifier->attempts, attempt);
	*passes = attempt.result == ATTEMPT_PASSES;
	return 0;
}

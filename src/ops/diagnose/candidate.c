#include "ops/diagnose/candidate.h"

#include <string.h>

#include "base/path.h"
#include "git/history.h"
#include "git/text.h"
#include "ops/diagnose/words.h"
#include "ops/judge/paths.h"
#include "tree/commit.h"

/* Of a large commit, the files that say at least this share of what its best one does. */
#define RELEVANT_SHARE 0.75

/* Releases of other branches that are searched for a copy of the change. */
#define EARLIER_RELEASE_LIMIT 8

int candidate_edits(struct file_edits *out, struct arena *arena, struct repository *repository,
		    const struct commit *commit, const struct strings *paths, struct error *err)
{
	*out = (struct file_edits){ 0 };
	for (size_t i = 0; i < paths->count; i++) {
		struct file_edit edit = { paths->items[i] };

		if (commit_read_file(&edit.before, repository, commit->parents.items[0], edit.path,
				     err) ||
		    commit_read_file(&edit.after, repository, commit->id, edit.path, err))
			return -1;
		if (file_kind_is_plain(edit.before.kind) || file_kind_is_plain(edit.after.kind))
			ARRAY_PUSH(arena, out, edit);
	}
	return 0;
}

int edits_judge(enum verdict *out, const struct context *context, const struct file_edits *edits,
		struct overlay *tree, struct error *err)
{
	struct arena *arena = context->arena;
	struct overlay *base = overlay_new(arena, tree_empty());
	struct judge_options options = { DEFAULT_FUZZ, overlay_tree(base) };
	struct judgements judgements;
	struct series series = { 0 };
	struct slice diff;

	*out = VERDICT_GONE;
	if (!edits->count)
		return 0;
	ARRAY_EACH(const struct file_edit, edit, edits)
		overlay_write(base, edit->path, edit->before);
	if (diff_edits(&diff, arena, edits, NULL, err) ||
	    series_add_bytes(&series, arena, "the candidate", diff, 1, err) ||
	    series_judge(&judgements, context, &series, tree, &options, err))
		return -1;
	*out = judgements.items[0].verdict;
	return 0;
}

static int judge_at(enum verdict *out, const struct context *context,
		    const struct candidate *candidate, struct repository *repository,
		    const char *revision, struct error *err)
{
	struct arena *arena = context->arena;
	struct file_edits edits;

	if (candidate_edits(&edits, arena, repository, candidate->commit, &candidate->paths, err))
		return -1;
	return edits_judge(out, context, &edits,
			   overlay_new(arena, tree_of_commit(arena, repository, revision)), err);
}

/* Whether a change to it can end a compiler's error in the product itself. */
static bool is_code(struct arena *arena, const char *path)
{
	static const char *const asides[] = {
		"**/example/*/**",
		"**/examples/*/**",
		"**/bench/*/**",
		"**/benchmark/*/**",
		"**/benchmarks/*/**",
		"**/*_benchmark.*",
		"**/testing/*/**",
		"**/unittest/*/**",
		"**/*_tests/*/**",
		"**/test_*",
		"**/*-test.*",
		".github/**",
		".ci/**",
		"ci/**",
		"**/*.png",
		"**/*.html",
	};
	const char *lower = in_lower_case(arena, slice_of(path)).ptr;

	for (size_t i = 0; i < COUNT_OF(asides); i++)
		if (path_matches(lower, asides[i]))
			return false;
	return path_purpose(path) == PURPOSE_CODE;
}

/* A package installs no other code. */
static bool is_header(const char *path)
{
	static const char *const endings[] = { ".h",   ".hh",  ".hpp", ".hxx", ".cuh",
					       ".inl", ".inc", ".ipp", ".tcc", NULL };
	struct slice name = slice_of(path_name(path));

	return is_any(slice_skip(name, slice_find_last_byte(name, '.')), endings);
}

static void choose_code(struct candidate *candidate, struct arena *arena)
{
	for (size_t i = 0; i < candidate->changed.count; i++) {
		const char *path = candidate->changed.items[i];
		bool is_suspect = false;

		ARRAY_EACH(const struct file_evidence, file, candidate->evidence)
			is_suspect = is_suspect || strcmp(file->suspect->path, path) == 0;
		bool is_there = candidate->owner.kind != OWNER_INSTALLED || is_header(path);

		if (is_suspect || (is_there && is_code(arena, path)))
			ARRAY_PUSH(arena, &candidate->code, path);
	}
}

/* All of a small commit's code if that applies; else the files that matter; else the one. */
static int choose_paths(struct candidate *candidate, const struct context *context,
			const struct search_range *range, struct error *err)
{
	const struct evidence *evidence = candidate->evidence;
	struct strings choices[3] = { 0 };

	if (candidate->code.count <= SMALL_COMMIT_FILES)
		choices[0] = candidate->code;
	ARRAY_EACH(const struct file_evidence, file, evidence)
		if (file_evidence_score(file) >=
		    RELEVANT_SHARE * file_evidence_score(evidence->items))
			ARRAY_PUSH(context->arena, &choices[1], file->suspect->path);
	if (evidence->count)
		ARRAY_PUSH(context->arena, &choices[2], evidence->items[0].suspect->path);
	candidate->verdict = VERDICT_CONFLICT;
	for (size_t i = 0; i < COUNT_OF(choices); i++) {
		if (!choices[i].count || choices[i].count == candidate->paths.count)
			continue;
		candidate->paths = choices[i];
		if (judge_at(&candidate->verdict, context, candidate, range->repository, range->at,
			     err)) {
			/* A partial clone may lack a file that the next choice does without. */
			if (!repository_lacked_object(range->repository))
				return -1;
			candidate->verdict = VERDICT_CONFLICT;
		}
		if (verdict_is_carried(candidate->verdict) || candidate->verdict == VERDICT_MERGED)
			break;
	}
	return 0;
}

static void choose_anchor(struct candidate *candidate, struct arena *arena,
			  const struct scene *scene, const char *prefix)
{
	candidate->anchor = scene->suspects.items;
	if (candidate->evidence->count && candidate->evidence->items[0].suspect->logged)
		candidate->anchor = candidate->evidence->items[0].suspect;
	candidate->owner = owner_of_path(arena, candidate->anchor->logged, prefix);
	/* If upstream's own tree holds the vendored folder, upstream is the packaged source. */
	if (candidate->owner.kind == OWNER_VENDORED &&
	    strlen(candidate->anchor->path) > strlen(candidate->owner.file) &&
	    path_ends(candidate->anchor->logged, candidate->anchor->path))
		candidate->owner =
			(struct owner){ OWNER_SOURCE, .root = "", .file = candidate->anchor->path };
}

int candidate_of(struct candidate *out, const struct context *context, const struct scene *scene,
		 const struct evidence *evidence, const struct search_range *range,
		 const char *prefix, struct error *err)
{
	struct arena *arena = context->arena;

	*out = (struct candidate){ evidence, evidence->commit, evidence_explain(arena, evidence) };
	if (commit_changed_paths(&out->changed, range->repository, out->commit->id, NULL, err))
		return -1;
	choose_anchor(out, arena, scene, prefix);
	choose_code(out, arena);
	return choose_paths(out, context, range, err);
}

/* A release branch takes a fix as a commit of its own, which only the content shows. */
static int find_earlier_release(const char **out, const struct context *context,
				const struct candidate *candidate, struct repository *repository,
				struct error *err)
{
	struct strings tags;
	size_t searched = 0;

	*out = NULL;
	if (repository_tags(&tags, repository, err))
		return -1;
	tags = tags_final_releases(context->arena, &tags);
	for (size_t i = 0; i < tags.count && !*out && searched < EARLIER_RELEASE_LIMIT; i++) {
		const char *tag = tags.items[i], *id;
		const struct commit *release;
		enum verdict verdict;

		if (candidate->first_release && strcmp(tag, candidate->first_release) == 0)
			break;
		/* This is an extra: a tag or a file that a partial clone lacks is passed over. */
		if (repository_resolve(&id, repository, tag, err) ||
		    commit_read(&release, repository, id, err) ||
		    release->committer.time < candidate->commit->author.time)
			continue;
		searched++;
		if (!judge_at(&verdict, context, candidate, repository, id, err) &&
		    verdict == VERDICT_MERGED)
			*out = tag;
	}
	return 0;
}

int candidate_trace(struct candidate *candidate, const struct context *context,
		    const struct search_range *range, struct error *err)
{
	const char *id = candidate->commit->id, *earlier;
	const struct commit *revert;

	if (history_first_release(&candidate->first_release, range->repository, id, err) ||
	    find_earlier_release(&earlier, context, candidate, range->repository, err) ||
	    history_find_revert(&revert, range->repository, id, range->until, err))
		return -1;
	if (earlier)
		candidate->why = arena_printf(context->arena, "%s; %s already has the change",
					      candidate->why, earlier);
	if (revert)
		candidate->why =
			arena_printf(context->arena, "%s; but upstream reverted it in %.*s",
				     candidate->why, SHORT_ID(revert->id));
	return 0;
}

#include "ops/diagnose/diagnose.h"

#include "base/fs.h"
#include "git/history.h"
#include "ops/feedstock.h"
#include "tree/commit.h"

/* Commits that the packaged revision turns out to have are passed over, but not without end. */
#define EXAMINED_LIMIT 30

/* After a convincing commit, others are shown down to this share of its score. */
#define RUNNER_UP_SHARE 0.5

/* The first error that is not the system's says which package upstream is. */
static const struct owner *owner_at_fault(const struct failure *failure)
{
	for (size_t i = 0; i < failure->log.errors.count; i++)
		if (failure->owners[i].kind != OWNER_SYSTEM)
			return &failure->owners[i];
	return failure->owners;
}

static int packaged_version(struct owner *package, const struct context *context,
			    const char *recipe_path, struct error *err)
{
	struct feedstock feedstock;
	struct recipe recipe;

	if (package->version)
		return 0;
	if (package->kind == OWNER_INSTALLED || package->kind == OWNER_VENDORED)
		return error_input(err,
				   "the version of the dependency with %s is not known; give "
				   "its revision with --at%s",
				   package->file,
				   package->kind == OWNER_INSTALLED
					   ? ", or its environment with --prefix"
					   : "");
	if (feedstock_open(&feedstock, context, recipe_path ? recipe_path : ".", err) ||
	    feedstock_render(&recipe, context, &feedstock, &(struct variant_choice){ 0 }, err))
		return error_wrap(err, "without --at, the packaged revision comes from the recipe");
	package->name = recipe.name;
	package->version = recipe.version;
	return 0;
}

static int open_range(struct search_range *out, struct diagnosis *diagnosis,
		      const struct context *context, const struct diagnose_request *request,
		      struct error *err)
{
	struct owner package = *owner_at_fault(&diagnosis->failure);

	diagnosis->at = request->at;
	diagnosis->until = request->until ? request->until : "HEAD";
	if (!request->at && packaged_version(&package, context, request->recipe, err))
		return -1;
	if (repository_open(&out->repository, context, request->upstream, err) ||
	    repository_resolve(&out->until, out->repository, diagnosis->until, err))
		return -1;
	if (request->at)
		return repository_resolve(&out->at, out->repository, request->at, err);
	if (history_find_version(&diagnosis->at, &out->at, out->repository, package.version,
				 package.name, err))
		return -1;
	if (!out->at)
		return error_input(err,
				   "%s has no tag for %s %s; give the packaged revision with --at",
				   repository_name(out->repository), package.name, package.version);
	return 0;
}

/* A build can prove a commit that the evidence alone would not let us offer. */
static int find_candidates(struct diagnosis *diagnosis, const struct context *context,
			   const struct search_range *range, bool to_verify, struct error *err)
{
	struct arena *arena = context->arena;
	struct scene *scene = ARENA_NEW(arena, struct scene);
	size_t limit = to_verify ? VERIFIED_CANDIDATE_LIMIT : CANDIDATE_LIMIT;
	double needed = to_verify ? SCORE_PLAUSIBLE : SCORE_CONVINCING;
	struct ranking ranking;

	if (scene_build(scene, arena, &diagnosis->failure,
			tree_of_commit(arena, range->repository, range->at), err) ||
	    rank_commits(&ranking, arena, scene, range, err))
		return -1;
	diagnosis->names_upstream = scene->suspects.count > 0;
	diagnosis->searched = ranking.searched;
	for (size_t i = 0; i < MIN(ranking.count, EXAMINED_LIMIT); i++) {
		const struct evidence *evidence = &ranking.items[i];
		struct candidate candidate;

		if (diagnosis->candidates.count == limit || evidence->score < needed)
			break;
		if (candidate_of(&candidate, context, scene, evidence, range,
				 diagnosis->failure.prefix_in_log, err))
			return -1;
		if (!candidate.paths.count || candidate.verdict == VERDICT_MERGED)
			continue;
		if (!to_verify && !diagnosis->candidates.count)
			needed = evidence->score * RUNNER_UP_SHARE;
		ARRAY_PUSH(arena, &diagnosis->candidates, candidate);
	}
	return 0;
}

static int verify(struct diagnosis *diagnosis, struct verifier *verifier,
		  struct repository *repository, struct error *err)
{
	const struct rules *rules = &diagnosis->failure.rules;
	struct candidates untried = diagnosis->candidates;
	bool passes = false;

	if (!untried.count && !rules->count)
		return 0;
	if (verify_failure(verifier, err))
		return -1;
	diagnosis->candidates = (struct candidates){ 0 };
	for (size_t i = 0; i < untried.count && !passes; i++) {
		if (verify_candidate(&untried.items[i], verifier, repository, err))
			return -1;
		passes = untried.items[i].verified;
		if (passes)
			ARRAY_PUSH(verifier->context->arena, &diagnosis->candidates,
				   untried.items[i]);
	}
	for (size_t i = 0; i < rules->count && !passes; i++) {
		if (verify_rule(&passes, verifier, &rules->items[i], err))
			return -1;
		diagnosis->verified_rule = passes ? rules->items[i].name : NULL;
	}
	diagnosis->attempts = verifier->attempts;
	return 0;
}

int diagnose(struct diagnosis *out, const struct context *context,
	     const struct diagnose_request *request, struct error *err)
{
	struct verifier verifier = { context, request->command };
	struct search_range range = { 0 };

	*out = (struct diagnosis){ 0 };
	if (fs_resolve(&verifier.folder, context->arena, request->folder ? request->folder : ".",
		       err) ||
	    failure_read(&out->failure, context->arena, request->log, request->prefix, err))
		return -1;
	verifier.prefix = out->failure.prefix;
	if (!out->failure.log.errors.count)
		return 0;
	if (request->upstream &&
	    (open_range(&range, out, context, request, err) ||
	     find_candidates(out, context, &range, request->command != NULL, err)))
		return -1;
	if (request->command && verify(out, &verifier, range.repository, err))
		return -1;
	ARRAY_EACH(struct candidate, candidate, &out->candidates)
		if (candidate_trace(candidate, context, &range, err))
			return -1;
	return 0;
}

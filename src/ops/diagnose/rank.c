#include "ops/diagnose/rank.h"

#include <string.h>

#include "git/blob.h"
#include "git/history.h"
#include "ops/diagnose/words.h"

/* A name that a file has on this many lines says half as much as one that is new to it. */
#define COMMON_NAME_LINES 8.0

struct loaded {
	struct arena arena;
	const char *id;
	struct version version;
};

/* One suspect through history. A commit's `after` is the next one's `before`: two are held. */
struct trail {
	const struct suspect *suspect;
	struct loaded before, after;
	size_t *lines;	  /* of each site, as far as the trail has come; 0 for one that is gone */
	bool is_unbroken; /* `lines` came here step by step; a merge, for one, breaks that */
};

struct ranker {
	struct arena *arena, scratch;
	const struct scene *scene;
	struct repository *repository;
	struct clues clues; /* the scene's, less what is common in this history */
	const struct commit *packaged;
	struct trail *trails; /* one for each suspect */
	struct map touching;  /* the ids of the commits that change any */
};

static int load(struct loaded *out, const struct ranker *ranker, const char *id, const char *path,
		struct error *err)
{
	if (out->id && strcmp(out->id, id) == 0)
		return 0;
	arena_free(&out->arena);
	out->id = NULL;
	if (blob_read(&out->version.text, &out->arena, ranker->repository, id, path, err))
		return -1;
	out->version.outline = outline_of(&out->arena, out->version.text);
	out->id = arena_strdup(&out->arena, id);
	return 0;
}

/* Whether a site, now at `line`, has other text or another #if than in the packaged version. */
static bool is_reworded(const struct trail *trail, const struct failure_site *site, size_t line)
{
	const struct code_line *then = outline_line(&trail->suspect->version.outline, site->line);
	const struct code_line *now = outline_line(&trail->before.version.outline, line);

	return !slice_equal(then->code, now->code) ||
	       (then->guard != now->guard && then->conditions != now->conditions);
}

/* Says whether earlier commits have reworded all the failing lines, if the suspect has any. */
static bool weigh_places(struct file_evidence *file, struct trail *trail,
			 const struct revision *revision)
{
	size_t failing = 0, mended = 0;

	for (size_t i = 0; i < file->suspect->sites.count; i++) {
		const struct failure_site *site = &file->suspect->sites.items[i];
		struct fate fate = revision_fate(revision, trail->lines[i]);
		bool reworded = is_reworded(trail, site, trail->lines[i]);
		double strength = reach_strength(fate.reach, revision->size) *
				  (reworded ? REWORDED_SHARE : 1);

		trail->lines[i] = fate.line;
		if (site->role == ROLE_ERROR) {
			file->errors_reached += strength;
			failing++;
			mended += reworded;
		}
		if (strength * site->weight > file->place) {
			file->place = strength * site->weight;
			file->site = site;
			file->reach = fate.reach;
		}
	}
	return failing && mended == failing;
}

static size_t lines_with(const struct code_outline *outline, struct slice name)
{
	size_t count = 0;

	ARRAY_EACH(const struct code_line, line, outline)
		count += has_identifier(line->code, name);
	return count;
}

static void weigh_names(struct file_evidence *file, struct arena *arena, const struct clues *clues,
			const struct revision *revision)
{
	ARRAY_EACH(const struct name, name, &clues->names) {
		struct mentions mentions = revision_mentions(revision, name->text);

		if (!mentions.removed && !mentions.added)
			continue;
		double others =
			(double)(lines_with(revision->before, name->text) - mentions.removed);
		double strength = reach_strength(REACH_LINE, revision->size) * name_strength(name) /
				  (1 + others / COMMON_NAME_LINES);

		if (strength > file->naming) {
			file->naming = strength;
			file->name = name->text;
		}
		if (name->is_missing && !mentions.removed && others == 0 &&
		    strength > file->supplying) {
			file->supplying = strength;
			file->supplied = arena_printf(arena, "adds the missing `%.*s`",
						      SLICE_ARGS(name->text));
		}
	}
}

/* How likely it is that including the header declares what was missing. */
static int header_strength(double *out, struct ranker *ranker, const struct commit *commit,
			   const char *includer, struct slice header, struct error *err)
{
	const char *path = scene_find_header(ranker->scene, includer, header, &ranker->scratch);
	const char *id = NULL;
	struct slice text = { 0 };

	if (path && blob_find(&id, &ranker->scratch, ranker->repository, commit->id, path, err))
		return -1;
	if (id && blob_read(&text, &ranker->scratch, ranker->repository, id, path, err))
		return -1;
	/* One of the system's cannot be read, so it is an even chance. */
	*out = id ? 0.25 : 0.5;
	ARRAY_EACH(const struct name, name, &ranker->clues.names)
		if (name->is_missing && has_identifier(text, name->text))
			*out = 1;
	return 0;
}

static int weigh_includes(struct file_evidence *file, struct ranker *ranker,
			  const struct commit *commit, const struct revision *revision,
			  struct error *err)
{
	struct slices headers = revision_new_includes(revision, &ranker->scratch);
	double nearness = 0, strength;

	ARRAY_EACH(const struct failure_site, site, &file->suspect->sites)
		nearness = MAX(nearness, site->weight);
	ARRAY_EACH(const struct slice, header, &headers) {
		if (header_strength(&strength, ranker, commit, file->suspect->path, *header, err))
			return -1;
		strength *= nearness * reach_strength(REACH_LINE, revision->size);
		if (strength > file->supplying) {
			file->supplying = strength;
			file->supplied =
				arena_printf(ranker->arena, "includes %.*s", SLICE_ARGS(*header));
		}
	}
	return 0;
}

/* Loads the suspect as it was before and after the commit, if that edits it. */
static int load_versions(bool *edited, struct ranker *ranker, struct trail *trail,
			 const char *parent, const char *commit, struct error *err)
{
	const char *path = trail->suspect->path, *old_id, *new_id;

	if (blob_find(&old_id, &ranker->scratch, ranker->repository, parent, path, err) ||
	    blob_find(&new_id, &ranker->scratch, ranker->repository, commit, path, err))
		return -1;
	*edited = old_id && new_id && strcmp(old_id, new_id) != 0;
	if (!*edited)
		return 0;
	trail->is_unbroken = trail->is_unbroken && strcmp(trail->after.id, old_id) == 0;
	struct loaded spare = trail->before;
	trail->before = trail->after;
	trail->after = spare;
	if (load(&trail->before, ranker, old_id, path, err))
		return -1;
	return load(&trail->after, ranker, new_id, path, err);
}

static bool predates_package(const struct ranker *ranker, const struct commit *commit)
{
	return commit->committer.time < ranker->packaged->committer.time;
}

/* Finds the sites in `before` by comparing it with the packaged version, and gives the distance. */
static int find_sites(size_t *distance, struct trail *trail, struct arena *scratch,
		      struct error *err)
{
	const struct suspect *suspect = trail->suspect;
	struct revision since;

	if (revision_between(&since, scratch, &suspect->version, &trail->before.version, err))
		return -1;
	for (size_t i = 0; i < suspect->sites.count; i++)
		trail->lines[i] = revision_fate(&since, suspect->sites.items[i].line).line;
	*distance = since.size;
	return 0;
}

/* Adds what the commit does to a suspect whose two versions are loaded. */
static int examine(struct evidence *evidence, struct ranker *ranker, struct trail *trail,
		   struct error *err)
{
	const struct clues *clues = &ranker->clues;
	const struct version *after = &trail->after.version;
	bool is_old = predates_package(ranker, evidence->commit);
	struct file_evidence file = { trail->suspect };
	struct revision revision;
	size_t distance = 0;

	if ((is_old || !trail->is_unbroken) && find_sites(&distance, trail, &ranker->scratch, err))
		return -1;
	trail->is_unbroken = !is_old;
	/* A release that was squashed leaves in the range the very commits that led up to it. */
	if (is_old) {
		if (revision_between(&revision, &ranker->scratch, &trail->suspect->version, after,
				     err))
			return -1;
		if (revision.size <= distance)
			return 0;
	}
	if (revision_between(&revision, &ranker->scratch, &trail->before.version, after, err))
		return -1;
	bool is_late = weigh_places(&file, trail, &revision);
	if (!revision.size)
		return 0;
	weigh_names(&file, ranker->arena, clues, &revision);
	if (clues->lacks_declaration &&
	    weigh_includes(&file, ranker, evidence->commit, &revision, err))
		return -1;
	evidence->is_late = evidence->is_late || is_late;
	ARRAY_PUSH(ranker->arena, evidence, file);
	return 0;
}

static int gather(struct evidence *evidence, struct ranker *ranker, struct error *err)
{
	const struct clues *clues = &ranker->clues;
	const struct commit *commit = evidence->commit;
	const char *parent = NULL;

	if (map_has(&ranker->touching, commit->id) &&
	    commit_first_parent(&parent, ranker->repository, commit->id, err))
		return -1;
	for (size_t i = 0; parent && i < ranker->scene->suspects.count; i++) {
		struct trail *trail = &ranker->trails[i];
		bool edited;

		if (load_versions(&edited, ranker, trail, parent, commit->id, err) ||
		    (edited && examine(evidence, ranker, trail, err)))
			return -1;
	}
	evidence->subject = clues_match_message(&ranker->scratch, clues, slice_of(commit->subject));
	evidence->message = clues_match_message(&ranker->scratch, clues, slice_of(commit->message));
	return 0;
}

static int best_first(const void *a, const void *b)
{
	const struct evidence *first = a, *second = b;

	if (first->score == second->score)
		return strcmp(first->commit->id, second->commit->id);
	return first->score > second->score ? -1 : 1;
}

static int rank(struct ranking *ranking, struct ranker *ranker, const struct commits *commits,
		struct error *err)
{
	size_t failing_lines = 0, order = 1;
	struct slices messages = { 0 };

	for (size_t i = 0; i < commits->count; i++)
		ARRAY_PUSH(ranker->arena, &messages, slice_of(commits->items[i]->message));
	ranker->clues = ranker->scene->clues;
	clues_drop_common(&ranker->clues, ranker->arena, &messages);
	ARRAY_EACH(const struct suspect, suspect, &ranker->scene->suspects)
		ARRAY_EACH(const struct failure_site, site, &suspect->sites)
			failing_lines += site->role == ROLE_ERROR;
	for (size_t i = 0; i < commits->count; i++) {
		struct evidence evidence = { commits->items[i], .order = order };

		if (gather(&evidence, ranker, err))
			return -1;
		order += evidence.count && !predates_package(ranker, evidence.commit);
		evidence_weigh(&evidence, failing_lines);
		if (evidence.score >= SCORE_PLAUSIBLE && evidence.commit->parents.count)
			ARRAY_PUSH(ranker->arena, ranking, evidence);
		arena_free(&ranker->scratch);
	}
	ARRAY_SORT(ranking, best_first);
	return 0;
}

int rank_commits(struct ranking *out, struct arena *arena, const struct scene *scene,
		 const struct search_range *range, struct error *err)
{
	size_t count = scene->suspects.count;
	struct ranker ranker = { arena, .scene = scene, .repository = range->repository,
				 .trails = ARENA_ARRAY(arena, struct trail, count),
				 .touching = { arena } };
	struct commit_range selection = { range->at, range->until, .merges = MERGES_SKIPPED };
	struct commits all, touching;

	*out = (struct ranking){ 0 };
	/* A log that names none of upstream's files is not about upstream. */
	if (!count)
		return 0;
	if (commit_read(&ranker.packaged, range->repository, range->at, err) ||
	    history_range(&all, range->repository, &selection, err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		const struct suspect *suspect = &scene->suspects.items[i];

		ranker.trails[i] =
			(struct trail){ suspect,
					.lines = ARENA_ARRAY(arena, size_t, suspect->sites.count) };
		ARRAY_PUSH(arena, &selection.paths, suspect->path);
	}
	if (history_range(&touching, range->repository, &selection, err))
		return -1;
	for (size_t i = 0; i < touching.count; i++)
		map_put(&ranker.touching, touching.items[i]->id, NULL);
	out->searched = all.count;
	int rc = rank(out, &ranker, &all, err);

	for (size_t i = 0; i < count; i++) {
		arena_free(&ranker.trails[i].before.arena);
		arena_free(&ranker.trails[i].after.arena);
	}
	arena_free(&ranker.scratch);
	return rc;
}

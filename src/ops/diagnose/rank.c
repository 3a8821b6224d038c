#include "ops/diagnose/rank.h"

#include <string.h>

#include "git/blob.h"
#include "git/history.h"
#include "ops/diagnose/words.h"

/* A name that a file has on this many lines says half as much as one that is new to it. */
#define COMMON_NAME_LINES 8.0

/* Where a site stands in some version of its file. */
struct position {
	size_t line; /* 0 once it is gone */
	bool reworded;
};

struct loaded {
	struct arena arena;
	const char *id;
	struct version version;
};

/* One suspect through history. Only two versions are held: a commit's `after` is the next's
 * `before`. */
struct trail {
	const struct suspect *suspect;

	struct loaded before, after;
};

struct ranker {
	struct arena *arena, scratch;
	const struct scene *scene;
	struct repository *repository;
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

/*
 * Each version is compared with the packaged one, not with the one before it: a release branch, a
 * merge or a revert would break that chain.
 */
static struct position *positions_after(struct arena *arena, const struct suspect *suspect,
					const struct revision *since)
{
	struct position *positions = ARENA_ARRAY(arena, struct position, suspect->sites.count);

	for (size_t i = 0; i < suspect->sites.count; i++) {
		struct fate fate = revision_fate(since, suspect->sites.items[i].line);

		positions[i] = (struct position){ fate.line, fate.reach >= REACH_GUARD };
	}
	return positions;
}

static void weigh_places(struct file_evidence *file, const struct position *positions,
			 const struct revision *revision)
{
	for (size_t i = 0; i < file->suspect->sites.count; i++) {
		const struct site *site = &file->suspect->sites.items[i];
		enum reach reach = revision_fate(revision, positions[i].line).reach;
		double strength = reach_strength(reach, revision->size) *
				  (positions[i].reworded ? REWORDED_SHARE : 1);

		if (site->role == ROLE_ERROR)
			file->errors_reached += strength;
		if (strength * site->weight > file->place) {
			file->place = strength * site->weight;
			file->site = site;
			file->reach = reach;
		}
	}
}

static size_t lines_with(const struct outline *outline, struct slice name)
{
	size_t count = 0;

	ARRAY_EACH(const struct outline_line, line, outline)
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
	ARRAY_EACH(const struct name, name, &ranker->scene->clues.names)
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

	ARRAY_EACH(const struct site, site, &file->suspect->sites)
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

/* Whether the file has failing lines, and earlier commits have dealt with every one. */
static bool is_mended(const struct suspect *suspect, const struct position *positions)
{
	bool any = false;

	for (size_t i = 0; i < suspect->sites.count; i++) {
		if (suspect->sites.items[i].role != ROLE_ERROR)
			continue;
		if (!positions[i].reworded)
			return false;
		any = true;
	}
	return any;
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

/* Adds what the commit does to a suspect whose two versions are loaded. */
static int examine(struct evidence *evidence, struct ranker *ranker, const struct trail *trail,
		   struct error *err)
{
	const struct clues *clues = &ranker->scene->clues;
	const struct suspect *suspect = trail->suspect;
	const struct version *before = &trail->before.version, *after = &trail->after.version;
	struct arena *scratch = &ranker->scratch;
	struct revision revision, to_before, to_after;
	struct file_evidence file = { suspect };

	if (revision_between(&revision, scratch, before, after, err) ||
	    revision_between(&to_before, scratch, &suspect->version, before, err))
		return -1;
	if (!revision.size)
		return 0;
	/* A release that was squashed leaves in the range the very commits that led up to it. */
	if (predates_package(ranker, evidence->commit)) {
		if (revision_between(&to_after, scratch, &suspect->version, after, err))
			return -1;
		if (to_after.size <= to_before.size)
			return 0;
	}
	const struct position *positions = positions_after(scratch, suspect, &to_before);

	weigh_places(&file, positions, &revision);
	weigh_names(&file, ranker->arena, clues, &revision);
	if (clues->lacks_declaration &&
	    weigh_includes(&file, ranker, evidence->commit, &revision, err))
		return -1;
	evidence->is_late = evidence->is_late || is_mended(suspect, positions);
	ARRAY_PUSH(ranker->arena, evidence, file);
	return 0;
}

static int gather(struct evidence *evidence, struct ranker *ranker, struct error *err)
{
	const struct clues *clues = &ranker->scene->clues;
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

	ARRAY_EACH(const struct suspect, suspect, &ranker->scene->suspects)
		ARRAY_EACH(const struct site, site, &suspect->sites)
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
		ranker.trails[i].suspect = &scene->suspects.items[i];
		ARRAY_PUSH(arena, &selection.paths, scene->suspects.items[i].path);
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

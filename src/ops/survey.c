#include "ops/survey.h"

#include <string.h>

#include "base/buffer.h"
#include "base/map.h"
#include "base/path.h"
#include "git/history.h"
#include "ops/source/source.h"
#include "ops/source/write.h"
#include "tree/layers.h"

struct plans {
	ARRAY(struct plan);
};

struct rows {
	ARRAY(struct survey_row *);
};

struct indexes {
	ARRAY(size_t);
};

/* A source's folder as its series leaves it. */
struct judged {
	struct judgements judgements;
	struct tree tree;
};

/* One of a plan's sources, in the work folder. */
struct site {
	const char *folder; /* clean */
	bool is_needed;	    /* a series is judged on its files */
	const struct judged *judged;
};

struct surveyor {
	const struct context *context;
	struct arena *arena;
	const struct survey_options *options;
	struct strings wanted; /* by any variant's series */
	struct map trees, lost_bases, judged, row_keys;
	struct rows rows;
	struct repository *upstream;
};

static int open_tree(struct tree *out, struct surveyor *s, const struct source *source,
		     const char *folder, struct error *err)
{
	const char *key = source_key(s->arena, source);
	struct tree *tree = map_get(&s->trees, key);

	if (!tree) {
		tree = ARENA_NEW(s->arena, struct tree);
		if (source_open(tree, s->context, source, folder, &s->wanted, err))
			return -1;
		map_put(&s->trees, key, tree);
	}
	*out = *tree;
	return 0;
}

static bool same_variant(const struct recipe *a, const struct recipe *b)
{
	if (strcmp(a->platform, b->platform) != 0 || a->variant.count != b->variant.count)
		return false;
	for (size_t i = 0; i < a->variant.count; i++)
		if (!slice_equal(slice_of(a->variant.items[i].value),
				 slice_of(b->variant.items[i].value)))
			return false;
	return true;
}

/* What the source was before the change of version, or NULL. */
static const struct source *previous_source(const struct surveyor *s, const struct plan *plan,
					    size_t index)
{
	if (!s->options->previous)
		return NULL;
	ARRAY_EACH(const struct recipe, old, s->options->previous)
		if (same_variant(old, plan->recipe) && old->sources.count == plan->count &&
		    strcmp(source_key(s->arena, &old->sources.items[index]),
			   source_key(s->arena, &plan->items[index].source)) != 0)
			return &old->sources.items[index];
	return NULL;
}

static int open_base(struct tree *out, struct surveyor *s, const struct plan *plan, size_t index,
		     struct error *err)
{
	const struct source *previous = previous_source(s, plan, index);
	struct source given;

	*out = (struct tree){ 0 };
	if (index == 0 && s->options->base)
		return source_from_argument(&given, s->arena, s->options->base, err)
			       ? -1
			       : open_tree(out, s, &given, plan->folder, err);
	if (!previous || map_has(&s->lost_bases, source_key(s->arena, previous)) ||
	    !open_tree(out, s, previous, plan->folder, err))
		return 0;
	if (err->status != STATUS_ENVIRONMENT && err->status != STATUS_CHECKSUM)
		return -1;
	/* An old tarball that is gone is a reason to bump. Without it there is only less evidence.
	 */
	context_notice(s->context, "judging without the old source: %s", err->message);
	map_put(&s->lost_bases, source_key(s->arena, previous), NULL);
	return 0;
}

static int find_history(struct upstream_history *out, struct surveyor *s, const struct plan *plan,
			struct error *err)
{
	const char *tag;

	if (!s->upstream && repository_open(&s->upstream, s->context, s->options->upstream, err))
		return -1;
	out->repository = s->upstream;
	if (s->options->at)
		return repository_resolve(&out->commit, s->upstream, s->options->at, err);
	if (!plan->recipe)
		return error_input(err,
				   "with no recipe there is no version; say which revision of %s "
				   "the source is with --at",
				   repository_name(s->upstream));
	if (plan->items[0].source.rev)
		return repository_resolve(&out->commit, s->upstream, plan->items[0].source.rev,
					  err);
	if (history_find_version(&tag, &out->commit, s->upstream, plan->recipe->version,
				 plan->recipe->name, err))
		return -1;
	if (!tag)
		return error_input(err, "%s has no tag for version %s; name the revision with --at",
				   repository_name(s->upstream), plan->recipe->version);
	return 0;
}

/* The way from one folder to another; NULL unless that is the same or lies within it. */
static const char *way_down(const struct site *from, const struct site *to)
{
	return strcmp(from->folder, to->folder) == 0 ? "" : path_below(to->folder, from->folder);
}

/*
 * The earlier sources that have left files in this one's folder, the latest first. They end at one
 * whose folder holds this one's, since its tree has all that came before.
 */
static struct indexes find_ground(struct arena *arena, const struct site *sites, size_t index)
{
	struct indexes ground = { 0 };

	for (size_t i = index; i-- > 0;) {
		bool encloses = way_down(&sites[i], &sites[index]) != NULL;

		if (encloses || way_down(&sites[index], &sites[i]))
			ARRAY_PUSH(arena, &ground, i);
		if (encloses)
			break;
	}
	return ground;
}

static struct site *find_sites(struct arena *arena, const struct plan *plan)
{
	struct site *sites = ARENA_ARRAY(arena, struct site, plan->count);

	for (size_t i = 0; i < plan->count; i++)
		sites[i] = (struct site){ path_clean(arena, plan->items[i].source.folder),
					  plan->items[i].series.count > 0 };
	for (size_t i = plan->count; i-- > 0;) {
		if (!sites[i].is_needed)
			continue;
		struct indexes ground = find_ground(arena, sites, i);

		ARRAY_EACH(const size_t, earlier, &ground)
			sites[*earlier].is_needed = true;
	}
	return sites;
}

/* What the source's folder holds just before the source lands there. */
static struct tree tree_of_ground(struct arena *arena, const struct site *sites, size_t index,
				  const struct indexes *ground)
{
	struct tree tree = tree_empty();

	for (size_t i = ground->count; i-- > 0;) {
		const struct site *own = &sites[index], *earlier = &sites[ground->items[i]];
		const char *inward = way_down(earlier, own);

		tree = inward ? tree_below(arena, earlier->judged->tree, inward)
			      : tree_with_graft(arena, tree, earlier->judged->tree,
						way_down(own, earlier));
	}
	return tree;
}

/* Equal for series that are judged alike. Those of the ground share their result if they are. */
static const char *series_key(struct surveyor *s, const struct plan *plan, const struct site *sites,
			      size_t index, const struct indexes *ground)
{
	const struct source *previous = previous_source(s, plan, index);
	const struct plan_source *own = &plan->items[index];
	struct buffer key = { s->arena };

	buffer_printf(&key, "%d %s\n%s\n%s\n%s\n", index == 0,
		      plan->recipe ? plan->recipe->version : "",
		      previous ? source_key(s->arena, previous) : "",
		      source_key(s->arena, &own->source), sites[index].folder);
	ARRAY_EACH(const struct series_entry, entry, &own->series)
		buffer_printf(&key, "%zu %s\n", entry->place.start, entry->name);
	ARRAY_EACH(const size_t, earlier, ground)
		buffer_printf(&key, "on %p\n", (const void *)sites[*earlier].judged);
	return buffer_string(&key);
}

/* The sources of its ground are judged already. */
static int judge_source(struct surveyor *s, const struct plan *plan, struct site *sites,
			size_t index, struct error *err)
{
	const struct plan_source *own = &plan->items[index];
	const struct indexes ground = find_ground(s->arena, sites, index);
	const char *key = series_key(s, plan, sites, index, &ground);
	struct judge_options options = { s->options->fuzz, .builder = own->source.format,
					 .omits_steps = s->options->omits_steps };
	struct tree tree;

	sites[index].judged = map_get(&s->judged, key);
	if (sites[index].judged)
		return 0;
	if (open_tree(&tree, s, &own->source, plan->folder, err))
		return -1;
	if (ground.count)
		tree = tree_of_layers(s->arena, tree,
				      tree_of_ground(s->arena, sites, index, &ground),
				      source_nests(&own->source));
	if (own->series.count &&
	    (open_base(&options.base, s, plan, index, err) ||
	     (index == 0 && s->options->upstream && find_history(&options.history, s, plan, err))))
		return -1;
	struct judged *judged = ARENA_NEW(s->arena, struct judged);
	struct overlay *overlay = overlay_new(s->arena, tree);

	judged->tree = overlay_tree(overlay);
	map_put(&s->judged, key, judged);
	sites[index].judged = judged;
	return series_judge(&judged->judgements, s->context, &own->series, overlay, &options, err);
}

static int fetch_ahead(const struct surveyor *s, const struct plans *plans, struct error *err)
{
	struct sources sources = { 0 }, bases = { 0 };
	struct error met_again_later;

	ARRAY_EACH(const struct plan, plan, plans) {
		const struct site *sites = find_sites(s->arena, plan);

		for (size_t i = 0; i < plan->count; i++) {
			const struct source *previous = previous_source(s, plan, i);

			if (sites[i].is_needed)
				ARRAY_PUSH(s->arena, &sources, plan->items[i].source);
			if (previous && plan->items[i].series.count && (i || !s->options->base))
				ARRAY_PUSH(s->arena, &bases, *previous);
		}
	}
	if (!sources.count)
		return 0;
	if (sources_fetch_all(s->context, &sources, plans->items[0].folder, err))
		return -1;
	/* The series can be judged without its base. */
	(void)sources_fetch_all(s->context, &bases, plans->items[0].folder, &met_again_later);
	return 0;
}

static struct strings wanted_paths(struct arena *arena, const struct plans *plans)
{
	struct map seen = { arena };
	struct series all = { 0 };

	ARRAY_EACH(const struct plan, plan, plans)
		ARRAY_EACH(const struct plan_source, source, plan)
			ARRAY_EACH(const struct series_entry, entry, &source->series) {
				const char *key =
					arena_printf(arena, "%d %s", entry->strip, entry->path);

				if (!map_has(&seen, key))
					ARRAY_PUSH(arena, &all, *entry);
				map_put(&seen, key, NULL);
			}
	return series_wanted_paths(arena, &all);
}

static bool outweighs(const struct judgement *next, const struct judgement *reported)
{
	if (next->verdict == VERDICT_MERGED || reported->verdict == VERDICT_MERGED)
		return next->verdict != VERDICT_MERGED ||
		       (reported->verdict == VERDICT_MERGED && next->waits_for);
	return next->verdict > reported->verdict ||
	       (next->verdict == reported->verdict && next->builder_problem &&
		!reported->builder_problem);
}

/*
 * A source is known by its first line, which a selector may choose; so the entry's own place finds
 * the row too.
 */
static struct survey_row *row_for(struct surveyor *s, const struct source *source,
				  struct survey_use use)
{
	const struct series_entry *entry = use.judgement->entry;
	const char *by_source =
		arena_printf(s->arena, "source %zu %s", source->place.start, entry->name);
	const char *by_entry = arena_printf(s->arena, "entry %zu %s\n%s", entry->place.start,
					    entry->name, source->folder);
	struct survey_row *row = map_get(&s->row_keys, by_entry);

	if (!row)
		row = map_get(&s->row_keys, by_source);
	if (!row) {
		row = ARENA_NEW(s->arena, struct survey_row);
		*row = (struct survey_row){ use.source, use.judgement, .rank = s->rows.count };
		ARRAY_PUSH(s->arena, &s->rows, row);
	}
	map_put(&s->row_keys, by_source, row);
	map_put(&s->row_keys, by_entry, row);
	return row;
}

static void record_use(struct surveyor *s, const struct plan *plan, struct survey_use use)
{
	struct survey_row *row = row_for(s, &plan->items[use.source].source, use);

	if (outweighs(use.judgement, row->judgement))
		row->judgement = use.judgement;
	if (use.recipe)
		strings_add_once(s->arena, &row->platforms, use.recipe->platform);
	ARRAY_PUSH(s->arena, &row->uses, use);
}

static int survey_plan(struct surveyor *s, const struct plan *plan, struct error *err)
{
	struct site *sites = find_sites(s->arena, plan);

	for (size_t i = 0; i < plan->count; i++) {
		if (!sites[i].is_needed)
			continue;
		if (judge_source(s, plan, sites, i, err))
			return -1;
		ARRAY_EACH(const struct judgement, judgement, &sites[i].judged->judgements)
			record_use(s, plan, (struct survey_use){ plan->recipe, i, judgement });
	}
	return 0;
}

static int in_recipe_order(const void *a, const void *b)
{
	const struct survey_row *left = a, *right = b;
	const struct series_entry *first = left->uses.items[0].judgement->entry;
	const struct series_entry *second = right->uses.items[0].judgement->entry;

	if (first->place.start != second->place.start)
		return first->place.start < second->place.start ? -1 : 1;
	return (left->rank > right->rank) - (left->rank < right->rank);
}

static int survey_plans(struct survey *out, const struct context *context,
			const struct plans *plans, const struct survey_options *options,
			struct error *err)
{
	struct arena *arena = context->arena;
	struct surveyor s = { context,
			      arena,
			      options,
			      .trees = { arena },
			      .lost_bases = { arena },
			      .judged = { arena },
			      .row_keys = { arena } };

	s.wanted = wanted_paths(arena, plans);
	if (fetch_ahead(&s, plans, err))
		return -1;
	ARRAY_EACH(const struct plan, plan, plans)
		if (survey_plan(&s, plan, err))
			return -1;
	*out = (struct survey){ 0 };
	for (size_t i = 0; i < s.rows.count; i++) {
		struct survey_row *row = s.rows.items[i];

		strings_sort(&row->platforms);
		ARRAY_PUSH(arena, out, *row);
	}
	ARRAY_SORT(out, in_recipe_order);
	return 0;
}

int survey_recipes(struct survey *out, const struct context *context,
		   const struct feedstock *feedstock, const struct recipes *variants,
		   const struct survey_options *options, struct error *err)
{
	struct patch_shelf shelf = { { context->arena } };
	struct plans plans = { 0 };

	ARRAY_EACH(const struct recipe, recipe, variants) {
		struct plan plan;

		if (plan_of_variant(&plan, &shelf, feedstock, recipe, &options->overrides, err))
			return -1;
		ARRAY_PUSH(context->arena, &plans, plan);
	}
	return survey_plans(out, context, &plans, options, err);
}

int survey_series(struct survey *out, const struct context *context,
		  const struct survey_options *options, struct error *err)
{
	struct plan *plan = ARENA_NEW(context->arena, struct plan);

	if (plan_of_overrides(plan, context->arena, &options->overrides, err))
		return -1;
	return survey_plans(out, context, &(struct plans){ plan, 1 }, options, err);
}

#include "ops/plan.h"

#include "ops/source/source.h"

/* The source takes the place of `own`: the same folder and patches, and no checksum. */
static int replace_source(struct source *own, struct arena *arena, const char *argument,
			  struct error *err)
{
	struct source other;

	if (source_from_argument(&other, arena, argument, err))
		return -1;
	other.format = own->format;
	other.place = own->place;
	other.folder = own->folder;
	other.patches = own->patches;
	other.no_hoist = own->no_hoist;
	*own = other;
	return 0;
}

static int read_series(struct series *out, struct patch_shelf *shelf, const struct source *source,
		       const char *folder, struct error *err)
{
	struct arena *arena = shelf->entries.arena;

	ARRAY_EACH(const struct patch_entry, listed, &source->patches) {
		struct series *read = map_get(&shelf->entries, listed->name);

		if (!read) {
			read = ARENA_NEW(arena, struct series);
			if (series_add_file(read, arena, folder, listed->name, STRIP_GUESS, err))
				return -1;
			map_put(&shelf->entries, listed->name, read);
		}
		ARRAY_PUSH(arena, out, read->items[0]);
		ARRAY_LAST(out)->place = listed->place;
	}
	return 0;
}

static int add_source(struct plan *plan, struct patch_shelf *shelf, struct source source,
		      const struct plan_overrides *overrides, struct error *err)
{
	struct arena *arena = shelf->entries.arena;
	struct plan_source added = { source };
	bool is_overridden = overrides && !plan->count;

	if (is_overridden && overrides->source &&
	    replace_source(&added.source, arena, overrides->source, err))
		return -1;
	source_expect(arena, &added.source);
	if (is_overridden && overrides->series
		    ? series_of_quilt_file(&added.series, arena, overrides->series, err)
		    : read_series(&added.series, shelf, &source, plan->folder, err))
		return -1;
	ARRAY_PUSH(arena, plan, added);
	return 0;
}

int plan_of_variant(struct plan *out, struct patch_shelf *shelf, const struct feedstock *feedstock,
		    const struct recipe *recipe, const struct plan_overrides *overrides,
		    struct error *err)
{
	*out = (struct plan){ feedstock->folder, feedstock, recipe };
	ARRAY_EACH(const struct source, source, &recipe->sources)
		if (add_source(out, shelf, *source, overrides, err))
			return -1;
	if (!out->count && overrides && (overrides->source || overrides->series))
		return error_input(err,
				   "%s has no source on %s; leave out --source and --series, "
				   "or choose another --platform",
				   feedstock->file, recipe->platform);
	return 0;
}

int plan_of_recipe(struct plan *out, struct arena *arena, const struct feedstock *feedstock,
		   const struct recipe *recipe, const struct plan_overrides *overrides,
		   struct error *err)
{
	return plan_of_variant(out, &(struct patch_shelf){ { arena } }, feedstock, recipe,
			       overrides, err);
}

int plan_of_overrides(struct plan *out, struct arena *arena, const struct plan_overrides *overrides,
		      struct error *err)
{
	*out = (struct plan){ "." };
	return add_source(out, &(struct patch_shelf){ { arena } }, (struct source){ .folder = "" },
			  overrides, err);
}

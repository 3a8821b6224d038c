#include "ops/plan.h"

#include "ops/source.h"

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

static int add_source(struct plan *plan, struct arena *arena, struct source source,
		      const struct plan_overrides *overrides, struct error *err)
{
	struct plan_source added = { source };
	bool is_overridden = overrides && !plan->count;

	if (is_overridden && overrides->source &&
	    replace_source(&added.source, arena, overrides->source, err))
		return -1;
	if (is_overridden && overrides->series
		    ? series_of_quilt_file(&added.series, arena, overrides->series, err)
		    : series_of_source(&added.series, arena, &source, plan->folder, err))
		return -1;
	ARRAY_PUSH(arena, plan, added);
	return 0;
}

int plan_of_recipe(struct plan *out, struct arena *arena, const struct feedstock *feedstock,
		   const struct recipe *recipe, const struct plan_overrides *overrides,
		   struct error *err)
{
	*out = (struct plan){ feedstock->folder, feedstock, recipe };
	ARRAY_EACH(const struct source, source, &recipe->sources)
		if (add_source(out, arena, *source, overrides, err))
			return -1;
	if (!out->count && overrides && (overrides->source || overrides->series))
		return error_input(err,
				   "%s has no source on %s; leave out --source and --series, "
				   "or choose another --platform",
				   feedstock->file, recipe->platform);
	return 0;
}

int plan_of_overrides(struct plan *out, struct arena *arena, const struct plan_overrides *overrides,
		      struct error *err)
{
	*out = (struct plan){ "." };
	return add_source(out, arena, (struct source){ .folder = "" }, overrides, err);
}

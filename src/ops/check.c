#include "ops/check.h"

#include <string.h>

#include "base/path.h"
#include "ops/preview.h"
#include "ops/rewrite.h"
#include "ops/strays.h"
#include "recipe/entries.h"
#include "recipe/platform.h"
#include "tree/transaction.h"

struct checker {
	const struct context *context;
	struct arena *arena;
	const struct check_request *request;
	struct check_report *report;
};

bool check_accepts(enum verdict verdict, bool strict)
{
	return verdict == VERDICT_APPLIES || (verdict == VERDICT_FUZZY && !strict);
}

PRINTF_LIKE(4, 5)
static void warn(const struct checker *c, const char *kind, const char *subject, const char *format,
		 ...)
{
	va_list args;

	va_start(args, format);
	const char *rest = arena_vprintf(c->arena, format, args);
	va_end(args);
	ARRAY_PUSH(c->arena, &c->report->warnings,
		   (struct check_warning){ kind, subject,
					   arena_printf(c->arena, "%s%s", subject, rest) });
}

/* A variant's uses are recorded together, so a repeat is next to the first. */
static bool is_listed_twice(const struct survey_row *row)
{
	for (size_t i = 1; i < row->uses.count; i++)
		if (row->uses.items[i].recipe == row->uses.items[i - 1].recipe &&
		    row->uses.items[i].source == row->uses.items[i - 1].source)
			return true;
	return false;
}

/* It counts on any platform, and not only on the one whose verdict is reported. */
static const char *builder_problem(const struct survey_row *row)
{
	ARRAY_EACH(const struct survey_use, use, &row->uses)
		if (use->recipe && use->judgement->builder_problem &&
		    check_accepts(use->judgement->verdict, false))
			return use->judgement->builder_problem;
	return NULL;
}

static void warn_of_row(const struct checker *c, const struct survey_row *row)
{
	const struct judgement *judgement = row->judgement;
	const char *name = judgement->entry->name, *problem = builder_problem(row);

	if (!judgement->entry->patch->text.len)
		warn(c, "empty", name, " is empty; check that it was saved whole");
	if (is_listed_twice(row))
		warn(c, "repeated", name, " is listed twice for one source; remove one entry");
	if (problem)
		warn(c, "builder", name, ": %s", problem);
	if (judgement->waits_for)
		warn(c, "waits", name,
		     " was judged without %s, which shares a file; mend that first",
		     judgement->waits_for);
}

/* A computed name may be listed for a variant that was not judged. */
static bool may_be_listed(struct arena *arena, const struct feedstock *feedstock, const char *name)
{
	struct patch_entries written = entries_written(arena, feedstock->text, feedstock->format);

	ARRAY_EACH(const struct patch_entry, entry, &written)
		if (entry_may_name(arena, entry, name))
			return true;
	return false;
}

/* `feedstock` is NULL for a quilt series. */
static void warn_of_strays(const struct checker *c, const struct feedstock *feedstock)
{
	const char *folder = path_parent(c->arena, c->report->file);
	struct strings listed = { 0 };

	ARRAY_EACH(const struct survey_row, row, &c->report->survey)
		ARRAY_PUSH(c->arena, &listed, row->judgement->entry->name);
	struct strings strays = strays_find(c->arena, folder, &listed);

	ARRAY_EACH(const char *, stray, &strays)
		if (!feedstock || !may_be_listed(c->arena, feedstock, *stray))
			warn(c, "unlisted", *stray,
			     " is neither listed nor mentioned, so it is never applied; list or "
			     "delete it");
}

/* A prefix is for one platform: the chosen one, or else this machine's if the recipe builds here.
 */
static const struct recipe *variant_for_prefix(const struct recipes *variants)
{
	ARRAY_EACH(const struct recipe, recipe, variants)
		if (strcmp(recipe->platform, platform_native()) == 0)
			return recipe;
	return variants->items;
}

static int check_rules(const struct checker *c, const struct feedstock *feedstock,
		       const struct recipe *recipe, struct error *err)
{
	struct prefix *prefix = ARENA_NEW(c->arena, struct prefix);
	struct rule_job job = { prefix, .platform = recipe->platform, .variant = recipe->variant };
	struct rewrite_report result;

	if (prefix_open(prefix, c->arena, c->request->prefix, err) ||
	    rules_of_recipe(&job.rules, c->arena, feedstock->folder, err) ||
	    rewrite_evaluate(&result, c->context, &job, err))
		return -1;
	c->report->rules = result.rules;
	ARRAY_EACH(const struct rule_outcome, outcome, &result.rules)
		if (outcome->is_stale)
			warn(c, "stale", outcome->rule->name,
			     " is stale: the installed package has the fix; drop the rule from %s",
			     RECIPE_RULES_NAME);
	return 0;
}

static int check_recipe(const struct checker *c, struct error *err)
{
	const struct check_request *request = c->request;
	struct check_report *report = c->report;
	struct feedstock *feedstock = ARENA_NEW(c->arena, struct feedstock);
	struct recipes *present = ARENA_NEW(c->arena, struct recipes), *variants = present;
	struct survey_options options = request->survey;

	if (feedstock_open(feedstock, c->context, request->recipe, err) ||
	    transaction_ready(c->context, feedstock->folder, false, err) ||
	    feedstock_render_all(present, c->context, feedstock, &request->choice, err))
		return -1;
	report->file = feedstock->file;
	if (!present->count) {
		warn(c, "skipped", report->file, " skips every variant, so nothing was judged");
		return 0;
	}
	if (request->version && strcmp(request->version, present->items[0].version) != 0) {
		report->present = present->items[0].version;
		options.previous = present;
		variants = ARENA_NEW(c->arena, struct recipes);
		if (preview_variants(variants, c->context, feedstock, present, request, err))
			return -1;
	}
	report->name = variants->items[0].name;
	report->version = variants->items[0].version;
	ARRAY_EACH(const struct recipe, recipe, variants)
		strings_add_once(c->arena, &report->platforms, recipe->platform);
	strings_sort(&report->platforms);
	if ((request->prefix && check_rules(c, feedstock, variant_for_prefix(variants), err)) ||
	    survey_recipes(&report->survey, c->context, feedstock, variants, &options, err))
		return -1;
	if (!options.overrides.series)
		warn_of_strays(c, feedstock);
	return 0;
}

static int check_series(const struct checker *c, struct error *err)
{
	c->report->file = c->request->survey.overrides.series;
	if (survey_series(&c->report->survey, c->context, &c->request->survey, err))
		return -1;
	warn_of_strays(c, NULL);
	return 0;
}

int check_run(struct check_report *out, const struct context *context,
	      const struct check_request *request, struct error *err)
{
	*out = (struct check_report){ 0 };
	const struct checker checker = { context, context->arena, request, out };

	if (request->recipe ? check_recipe(&checker, err) : check_series(&checker, err))
		return -1;
	out->passes = rule_outcomes_hold(&out->rules);
	ARRAY_EACH(const struct rule_outcome, outcome, &out->rules)
		out->passes = out->passes && !(outcome->is_stale && request->strict);
	ARRAY_EACH(const struct survey_row, row, &out->survey) {
		warn_of_row(&checker, row);
		out->passes =
			out->passes && check_accepts(row->judgement->verdict, request->strict);
	}
	return 0;
}

#include "ops/prepare.h"

#include "base/fs.h"
#include "base/path.h"
#include "ops/plan.h"
#include "ops/source/content.h"
#include "ops/source/source.h"
#include "ops/source/write.h"
#include "ops/staging.h"
#include "tree/transaction.h"

/* Puts a source at `below` in the staged tree, and gives that place. */
static int stage_source(const char **place, const struct staging *staging,
			const struct origin *origin, const char *below, bool with_git_data,
			struct error *err)
{
	const struct context *context = staging->context;
	const char *incoming = path_join(context->arena, staging->folder, "incoming"), *top;

	if (origin_write(&top, context, origin, incoming, with_git_data, err) ||
	    origin_join(place, context, origin, top, staging->tree, below, err) ||
	    fs_remove_tree(incoming, err))
		return -1;
	return content_verify(context->arena, origin->source, *place, origin->name, err);
}

static int apply_series(struct preparation *out, const struct context *context,
			const struct series *series, const char *place,
			const struct judge_options *options, bool strict, struct error *err)
{
	struct overlay *overlay =
		overlay_new(context->arena, tree_of_folder(context->arena, place));
	struct judgements judgements;
	struct file_edits edits;
	struct judge_options lean = *options;

	lean.omits_steps = true;
	if (series_judge(&judgements, context, series, overlay, &lean, err))
		return -1;
	ARRAY_PUSH(context->arena, out, judgements);
	out->accepted = judgements_are_accepted(&judgements, strict);
	if (!out->accepted)
		return 0;
	return overlay_edits(&edits, overlay, err) ? -1
						   : edits_write_unjournalled(place, &edits, err);
}

static int open_origins(struct origin **out, const struct context *context, const struct plan *plan,
			struct error *err)
{
	struct sources sources = { 0 };

	ARRAY_EACH(const struct plan_source, each, plan)
		ARRAY_PUSH(context->arena, &sources, each->source);
	if (sources_fetch_all(context, &sources, plan->folder, err))
		return -1;
	*out = ARENA_ARRAY(context->arena, struct origin, plan->count);
	for (size_t i = 0; i < plan->count; i++)
		if (origin_open(&(*out)[i], context, &plan->items[i].source, plan->folder, err))
			return -1;
	return 0;
}

int prepare_plan(struct preparation *out, const struct context *context, const struct plan *plan,
		 const char *folder, const struct judge_options *options, bool strict,
		 struct error *err)
{
	struct staging staging;
	struct origin *origins;

	*out = (struct preparation){ .accepted = true };
	if (staging_check_target(context, folder, err) ||
	    open_origins(&origins, context, plan, err) ||
	    staging_begin(&staging, context, folder, err))
		return -1;
	int rc = plan->count ? 0 : fs_make_folders(staging.tree, err);

	/* As in both builders, a series sees the sources before its own, and none after. */
	for (size_t i = 0; !rc && out->accepted && i < plan->count; i++) {
		const struct plan_source *each = &plan->items[i];
		struct judge_options own = *options;
		const char *place;

		own.builder = each->source.format;
		if (stage_source(&place, &staging, &origins[i], each->source.folder, true, err) ||
		    apply_series(out, context, &each->series, place, &own, strict, err))
			rc = -1;
	}
	if (!rc && out->accepted)
		rc = staging_commit(&staging, err);
	staging_end(&staging);
	return rc;
}

int prepare_unpatched(const struct context *context, const struct source *source,
		      const char *recipe_folder, const char *folder, struct error *err)
{
	struct staging staging;
	struct origin origin;
	const char *place;

	if (staging_check_target(context, folder, err) ||
	    origin_open(&origin, context, source, recipe_folder, err) ||
	    staging_begin(&staging, context, folder, err))
		return -1;
	int rc = stage_source(&place, &staging, &origin, "", false, err);
	if (!rc)
		rc = staging_commit(&staging, err);
	staging_end(&staging);
	return rc;
}

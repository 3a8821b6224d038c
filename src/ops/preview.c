#include "ops/preview.h"

#include "ops/upkeep/retarget.h"

static void forget_old_checksums(struct source *source, const struct recipes *present)
{
	ARRAY_EACH(const struct recipe, recipe, present)
		ARRAY_EACH(const struct source, old, &recipe->sources)
			if (source_fetches_same(old, source))
				return;
	source->checksums = source->content_checksums = (struct checksums){ 0 };
	source->expected_commit = NULL;
}

int preview_variants(struct recipes *out, const struct context *context,
		     const struct feedstock *feedstock, const struct recipes *present,
		     const struct check_request *request, struct error *err)
{
	bool is_given = request->survey.overrides.source != NULL;
	struct retarget_request target = { request->version };
	struct feedstock before = *feedstock, after;
	struct strings for_bump = { 0 }; /* about checksums that no judged variant uses */

	before.also = request->choice;
	/* --source is the new release, and may be a folder; so nothing is fetched to be measured.
	 */
	if ((is_given ? retarget_version(&after, context, &before, request->version, err)
		      : retarget(&after, &for_bump, context, &before, &target, err)) ||
	    feedstock_render_all(out, context, &after, &request->choice, err))
		return -1;
	if (!out->count)
		return error_input(err, "%s skips every variant at version %s; see its build.skip",
				   feedstock->file, request->version);
	if (is_given)
		ARRAY_EACH(struct recipe, recipe, out)
			ARRAY_EACH(struct source, source, &recipe->sources)
				forget_old_checksums(source, present);
	return 0;
}

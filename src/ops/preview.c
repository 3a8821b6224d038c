#include "ops/preview.h"

#include "ops/recipe_edit.h"

static bool is_present(const struct source *source, const struct recipes *present)
{
	ARRAY_EACH(const struct recipe, recipe, present)
		ARRAY_EACH(const struct source, old, &recipe->sources)
			if (source_fetches_same(old, source))
				return true;
	return false;
}

int preview_variants(struct recipes *out, const struct context *context,
		     const struct feedstock *feedstock, const struct recipes *present,
		     const struct check_request *request, struct error *err)
{
	bool moved = request->survey.overrides.source != NULL;
	struct recipe_edit *edit;
	struct feedstock edited;

	if (recipe_edit_begin(&edit, context, feedstock, err) ||
	    recipe_edit_set_version(edit, request->version, err) ||
	    recipe_edit_finish(&edited, edit, err) ||
	    feedstock_render_all(out, context, &edited, &request->choice, err))
		return -1;
	ARRAY_EACH(struct recipe, recipe, out)
		ARRAY_EACH(struct source, source, &recipe->sources) {
			if (is_present(source, present))
				continue;
			moved = true;
			source->checksums = source->content_checksums = (struct checksums){ 0 };
			source->expected_commit = NULL;
		}
	if (!moved || !out->count)
		return error_input(err,
				   "no source of %s follows its version; give release %s with "
				   "--source",
				   feedstock->file, request->version);
	return 0;
}

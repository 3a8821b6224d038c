#include "ops/judge/builder.h"

#include <string.h>

#include "base/path.h"
#include "patch/names.h"

static const char *program_of(enum recipe_format builder)
{
	return builder == RECIPE_V1 ? "rattler-build" : "conda-build's GNU patch";
}

/* The names that the builder goes by: those after --- and +++, less /dev/null. */
static struct strings labelled_names(struct arena *arena, const struct patch *patch)
{
	struct strings names = { 0 };

	ARRAY_EACH(const struct patch_commit, commit, &patch->commits)
		ARRAY_EACH(const struct change, change, &commit->changes) {
			if (change->hunks.count && change->type != CHANGE_CREATE)
				ARRAY_PUSH(arena, &names, change->old_name);
			if (change->hunks.count && change->type != CHANGE_DELETE)
				ARRAY_PUSH(arena, &names, change->new_name);
		}
	return names;
}

/* Gives -1 in `*out` if some name has too few folders for the level. */
static int count_existing(long *out, struct arena *arena, const struct strings *names, int level,
			  struct tree tree, struct error *err)
{
	*out = 0;
	for (size_t i = 0; i < names->count; i++) {
		const char *path = name_strip(names->items[i], level);
		enum file_kind kind = FILE_ABSENT;

		if (!path) {
			*out = -1;
			return 0;
		}
		if (!path_escapes(path) && tree_kind(&kind, tree, path_clean(arena, path), err))
			return -1;
		*out += kind != FILE_ABSENT;
	}
	return 0;
}

/* conda-build takes the level at which most names exist; rattler-build the first at which any does.
 */
static int guess_as_builder(int *out, struct arena *arena, const struct strings *names,
			    struct tree tree, enum recipe_format builder, struct error *err)
{
	struct slice first = slice_of(names->items[0]);
	long most = 0, count = 0;

	*out = builder == RECIPE_V1 && (slice_starts(first, "a/") || slice_starts(first, "b/"));
	for (int level = *out; count >= 0 && !(builder == RECIPE_V1 && most); level++) {
		if (count_existing(&count, arena, names, level, tree, err))
			return -1;
		if (count > most) {
			most = count;
			*out = level;
		}
	}
	return 0;
}

static bool levels_agree(struct arena *arena, const char *name, int a, int b)
{
	const char *at_a = name_strip(name, a), *at_b = name_strip(name, b);

	return at_a && at_b && strcmp(path_clean(arena, at_a), path_clean(arena, at_b)) == 0;
}

/* The level that the builder would use, if that names other files than `strip`; else `strip`. */
static int builder_level(int *out, const struct series_entry *entry, int strip, struct tree tree,
			 enum recipe_format builder, struct error *err)
{
	struct arena scratch = { 0 };
	struct strings names = labelled_names(&scratch, entry->patch);
	int rc = 0;

	*out = strip;
	if (entry->strip == STRIP_GUESS && names.count) {
		rc = guess_as_builder(out, &scratch, &names, tree, builder, err);
		if (levels_agree(&scratch, names.items[0], *out, strip))
			*out = strip;
	}
	arena_free(&scratch);
	return rc;
}

int builder_objection_to_file(const char **out, struct arena *arena,
			      const struct series_entry *entry, int strip, struct tree tree,
			      enum recipe_format builder, struct error *err)
{
	const char *program = program_of(builder);
	int level;

	*out = NULL;
	if (builder_level(&level, entry, strip, tree, builder, err))
		return -1;
	if (level != strip)
		*out = arena_printf(arena, "%s would use strip level %d, not %d", program, level,
				    strip);
	else if (entry->patch->text.len && !slice_equal(entry->bytes, entry->patch->text) &&
		 (*entry->bytes.ptr != '\xef' || !entry->patch->commits.items[0].header.len))
		*out = arena_printf(arena, "%s cannot read past its byte order mark", program);
	else if (entry->patch->is_irregular && builder != RECIPE_V1)
		*out = arena_printf(
			arena, "%s would misread its counts, its names or its last line", program);
	return 0;
}

static const char *objection_to_hunk(const struct part *part, const struct placement *placement,
				     size_t previous_line, enum recipe_format builder)
{
	if (placement->fit != FIT_EXACT && placement->fit != FIT_FUZZY)
		return NULL;
	if (placement->match.passed_nearer)
		return "would change a look-alike in another function";
	if (builder == RECIPE_V1)
		return NULL;
	if (placement->fit == FIT_FUZZY)
		return placement->match.ignores_space ? "would refuse the changed white space"
						      : "would need fuzz";
	if (placement->line < previous_line)
		return "would refuse hunks that are out of order";
	/* With --binary it compares the endings as they were saved. */
	bool file_is_crlf = slice_contains(slice_take(part->before.content, 4 * KIB), "\r\n");
	if (part->change->is_crlf ? !file_is_crlf : !placement->match.has_same_endings)
		return "would refuse the other line endings";
	return NULL;
}

const char *builder_objection_to_hunks(struct arena *arena, const struct attempt *attempt,
				       enum recipe_format builder)
{
	ARRAY_EACH(const struct part, part, &attempt->parts) {
		size_t previous_line = 0;

		if (part->change->is_binary)
			return arena_printf(arena, "%s cannot patch the binary file %s",
					    program_of(builder), part->path);
		ARRAY_EACH(const struct placement, placement, &part->placements) {
			if (!placement->hunk)
				continue;
			const char *why =
				objection_to_hunk(part, placement, previous_line, builder);

			if (why)
				return arena_printf(arena, "%s %s at %s:%zu", program_of(builder),
						    why, part->path, placement->line);
			previous_line = placement->line;
		}
	}
	return NULL;
}

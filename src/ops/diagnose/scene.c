#include "ops/diagnose/scene.h"

#include <math.h>
#include <string.h>

#include "base/path.h"
#include "ops/diagnose/words.h"

/*
 * What a change at a place says. The failing line says most, and the macro that wrote it nearly as
 * much. A caller or a declaration is one of several, and an #include only led there.
 */
static const double role_weights[ROLE_COUNT] = {
	[ROLE_ERROR] = 1.0, [ROLE_MACRO] = 0.9,	  [ROLE_INSTANTIATION] = 0.7,
	[ROLE_NOTE] = 0.7,  [ROLE_INCLUDE] = 0.3,
};

/* Errors after the first are often its consequences. */
#define LATER_ERROR_WEIGHT 0.8

/* A definition that we looked up, where the log does not lead to it. */
#define DEFINITION_WEIGHT 0.6

struct builder {
	struct arena *arena;
	struct scene *scene;
	const char *prefix;
	struct tree tree;
};

static size_t shared_names(const char *a, const char *b)
{
	const char *end_a = a + strlen(a), *end_b = b + strlen(b);
	size_t count = 0;

	while (end_a > a && end_b > b && end_a[-1] == end_b[-1]) {
		count += end_a[-1] == '/';
		end_a--;
		end_b--;
	}
	bool whole = (end_a == a || end_a[-1] == '/') && (end_b == b || end_b[-1] == '/');
	return count + whole;
}

/* The path that ends with `tail` or ends `path`, and has most in common with `path`. */
static const char *best_path(const struct scene *scene, const char *path, const char *tail)
{
	const struct strings *namesakes = map_get(&scene->by_name, path_name(path));
	const char *best = NULL;
	size_t most = 0;

	for (size_t i = 0; namesakes && i < namesakes->count; i++) {
		const char *each = namesakes->items[i];
		size_t shared = shared_names(each, path);

		if (!path_ends(path, each) && !path_ends(each, tail))
			continue;
		/* Of two copies, the one nearer the root is the less likely to be a test's. */
		if (!best || shared > most || (shared == most && strlen(each) < strlen(best))) {
			best = each;
			most = shared;
		}
	}
	return best;
}

const char *scene_find_header(const struct scene *scene, const char *includer,
			      struct slice included, struct arena *arena)
{
	while (slice_eat(&included, "../") || slice_eat(&included, "./"))
		continue;
	const char *tail = slice_string(arena, included);
	const char *found =
		best_path(scene, path_join(arena, path_parent(arena, includer), tail), tail);

	return found && path_ends(found, tail) ? found : NULL;
}

/* Installing a header keeps only the part of its path that an #include spells. */
static const char *upstream_path(const struct builder *builder, const char *logged)
{
	struct owner owner = owner_of_path(builder->arena, logged, builder->prefix);
	const char *tail = owner.file;

	for (const char *found = logged; (found = strstr(found, "include/")); found++)
		if (found == logged || found[-1] == '/')
			tail = found + strlen("include/");
	if (owner.kind == OWNER_SYSTEM && strstr(logged, "/c++/"))
		return NULL;
	return best_path(builder->scene, logged, tail);
}

/* The suspect moves at the next call. */
static int find_suspect(struct suspect **out, const struct builder *builder, const char *path,
			struct error *err)
{
	struct scene *scene = builder->scene;
	struct file file;

	ARRAY_EACH(struct suspect, suspect, &scene->suspects)
		if (strcmp(suspect->path, path) == 0) {
			*out = suspect;
			return 0;
		}
	if (tree_read(&file, builder->tree, path, err))
		return -1;
	ARRAY_PUSH(builder->arena, &scene->suspects,
		   (struct suspect){ path, .version = { file.content, outline_of(builder->arena,
										 file.content) } });
	*out = ARRAY_LAST(&scene->suspects);
	return 0;
}

static void add_site(struct suspect *suspect, struct arena *arena, struct failure_site site)
{
	if (!site.line || site.line > suspect->version.outline.count)
		return;
	ARRAY_EACH(struct failure_site, known, &suspect->sites)
		if (known->line == site.line) {
			known->role = MIN(known->role, site.role);
			known->weight = MAX(known->weight, site.weight);
			return;
		}
	ARRAY_PUSH(arena, &suspect->sites, site);
}

/* A recipe's patches shift lines, so the line that the log quotes outranks its number. */
static size_t true_line(const struct suspect *suspect, size_t line, const char *source,
			struct arena *arena)
{
	struct code_outline quoted = outline_of(arena, slice_of(source));
	struct slice code = outline_line(&quoted, 1)->code;
	const struct code_outline *outline = &suspect->version.outline;
	size_t start = MIN(line, outline->count);

	for (size_t away = 0; code.len && away <= outline->count; away++) {
		if (slice_equal(outline_line(outline, start + away)->code, code))
			return start + away;
		if (away < start && slice_equal(outline_line(outline, start - away)->code, code))
			return start - away;
	}
	return line;
}

static int add_location(const struct builder *builder, const struct location *at,
			const char *source, double weight, struct error *err)
{
	const char *path = upstream_path(builder, at->path);
	struct suspect *suspect;

	if (!path)
		return 0;
	if (find_suspect(&suspect, builder, path, err))
		return -1;
	suspect->logged = suspect->logged ? suspect->logged : at->path;
	add_site(suspect, builder->arena,
		 (struct failure_site){ at->role,
					true_line(suspect, at->line, source, builder->arena),
					weight * role_weights[at->role] });
	return 0;
}

static int add_error(const struct builder *builder, const struct diagnostic *error, double weight,
		     struct error *err)
{
	size_t notes = 0;

	if (add_location(builder, &error->at, error->source, weight, err))
		return -1;
	ARRAY_EACH(const struct location, at, &error->chain)
		notes += at->role == ROLE_NOTE && upstream_path(builder, at->path);
	ARRAY_EACH(const struct location, at, &error->chain) {
		/* One of many overloads that did not fit is seldom the one at fault. */
		double share = at->role == ROLE_NOTE ? 1 / sqrt((double)MAX(notes, 1)) : 1;

		if (add_location(builder, at, NULL, weight * share, err))
			return -1;
	}
	return 0;
}

/* Whether the code defines a macro that the failing line uses, or has a name that was missing. */
static bool is_definition(const struct clues *clues, struct slice code, struct slice failing)
{
	struct slice rest, macro;

	if (code_is_directive(&rest, code, "define") && next_identifier(&macro, &rest) &&
	    has_identifier(failing, macro))
		return true;
	ARRAY_EACH(const struct name, name, &clues->names)
		if (name->is_missing && name->is_distinctive && has_identifier(code, name->text))
			return true;
	return false;
}

static void search_header(const struct builder *builder, struct strings *headers, size_t index,
			  struct slice failing)
{
	enum {
		DEFINITIONS_A_FILE = 4
	};
	const char *path = headers->items[index];
	struct suspect *suspect;
	struct error unreadable;
	size_t found = 0;

	/* The log does not name this header, so a partial clone may go without it. */
	if (find_suspect(&suspect, builder, path, &unreadable))
		return;
	for (size_t line = 1; line <= suspect->version.outline.count; line++) {
		const struct code_line *each = outline_line(&suspect->version.outline, line);
		struct slice included = code_included(each->code);
		const char *header = included.len ? scene_find_header(builder->scene, path,
								      included, builder->arena)
						  : NULL;

		if (header && headers->count < SCENE_HEADER_LIMIT)
			strings_add_once(builder->arena, headers, header);
		if (found < DEFINITIONS_A_FILE && !each->function &&
		    is_definition(&builder->scene->clues, each->code, failing)) {
			add_site(suspect, builder->arena,
				 (struct failure_site){ ROLE_NOTE, line, DEFINITION_WEIGHT });
			found++;
		}
	}
}

/*
 * nvcc and MSVC never say which macro wrote a line, and no compiler points at a declaration that
 * an #if left out. So look for those in the first failing file and in what it includes.
 */
static void add_definitions(const struct builder *builder)
{
	const struct suspect *first = builder->scene->suspects.items;
	struct strings headers = { 0 };

	if (!first || !first->sites.count || first->sites.items[0].role != ROLE_ERROR)
		return;
	struct slice failing =
		outline_line(&first->version.outline, first->sites.items[0].line)->code;
	ARRAY_PUSH(builder->arena, &headers, first->path);
	for (size_t i = 0; i < headers.count; i++)
		search_header(builder, &headers, i, failing);
}

static int index_paths(const struct builder *builder, struct error *err)
{
	struct strings paths;

	if (tree_list(&paths, builder->tree, err))
		return -1;
	for (size_t i = 0; i < paths.count; i++) {
		struct map_entry *entry =
			map_insert(&builder->scene->by_name, slice_of(path_name(paths.items[i])));

		if (!entry->value)
			entry->value = ARENA_NEW(builder->arena, struct strings);
		ARRAY_PUSH(builder->arena, (struct strings *)entry->value, paths.items[i]);
	}
	return 0;
}

int scene_build(struct scene *out, struct arena *arena, const struct failure *failure,
		struct tree upstream, struct error *err)
{
	const struct diagnostics *errors = &failure->log.errors;
	struct builder builder = { arena, out, failure->prefix_in_log, upstream };
	size_t kept = 0;

	*out = (struct scene){ clues_of_errors(arena, errors), .by_name = { arena } };
	if (index_paths(&builder, err))
		return -1;
	for (size_t i = 0; i < errors->count; i++)
		if (add_error(&builder, &errors->items[i], i ? LATER_ERROR_WEIGHT : 1, err))
			return -1;
	add_definitions(&builder);
	ARRAY_EACH(const struct suspect, suspect, &out->suspects)
		if (suspect->sites.count)
			out->suspects.items[kept++] = *suspect;
	out->suspects.count = kept;
	return 0;
}

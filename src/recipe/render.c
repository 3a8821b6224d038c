#include "recipe/render.h"

#include <string.h>

#include "recipe/memo.h"
#include "recipe/parts.h"

#define SOURCE_LIMIT 5000

/* One evaluation of the recipe. All of it lives in `scratch`. */
struct attempt {
	struct arena scratch;
	struct scope scope;
	struct evaluator ev;
	struct parts parts;
	const char *open_key; /* whose value would tell more */
	bool is_unbuildable;  /* the failure is one that the builder would have too */
};

static void give_build_variable(struct evaluator *ev, const char *name, struct value value)
{
	struct value *slot = ARENA_NEW(ev->arena, struct value);

	*slot = value;
	map_put(&ev->build_variables, name, slot);
}

static void give_from_node(struct evaluator *ev, const char *name, const struct node *node)
{
	if (node_is_null(node) || map_has(&ev->build_variables, name))
		return;
	give_build_variable(ev, name,
			    node->unknown ? value_of_unknown(node->unknown)
					  : (struct value){ VALUE_STRING, .text = node->text,
							    .origins = node->origins });
}

static int evaluate(struct attempt *attempt, const struct render_request *request,
		    const struct variant *variant, const struct variables *known, struct error *err)
{
	struct arena *scratch = &attempt->scratch;
	struct evaluator *ev = &attempt->ev;
	struct parts *parts = &attempt->parts;
	struct memo *memo =
		request->memo ? request->memo : memo_new(scratch, request->path, request->text);

	attempt->scope = (struct scope){ { scratch } };
	*ev = (struct evaluator){
		.arena = scratch,
		.document = &memo->document,
		.variant = variant,
		.dialect = variant->format == RECIPE_V1 ? DIALECT_MINIJINJA : DIALECT_JINJA,
		.scope = &attempt->scope,
		.build_variables = { scratch },
		.memo = memo,
	};
	for (size_t i = 0; known && i < known->count; i++)
		give_build_variable(ev, known->items[i].name,
				    value_string(slice_of(known->items[i].value)));
	if (variant->format == RECIPE_V1)
		return parts_of_recipe_yaml(parts, ev, err);
	if (parts_of_meta_yaml(parts, ev, request->in_full, err))
		return -1;
	if ((!known && !node_unknown(&parts->sources)) || !slice_contains(request->text, "PKG_"))
		return 0;
	/* conda-build renders more than once, and so lets a recipe use its own name and version. */
	give_from_node(ev, "PKG_NAME", parts->name);
	give_from_node(ev, "PKG_VERSION", parts->version);
	give_from_node(ev, "PKG_BUILDNUM", parts->numbers.items[0]);
	attempt->scope = (struct scope){ { scratch } };
	return parts_of_meta_yaml(parts, ev, request->in_full, err);
}

/* Whether the recipe sets the name itself, and so only failed to for this variant. */
static bool is_own_name(struct attempt *attempt, const char *name)
{
	return name && slice_contains(attempt->ev.document->text,
				      arena_printf(&attempt->scratch, " set %s ", name));
}

static int require_known(struct attempt *attempt, const struct node *node, const char *what,
			 struct error *err)
{
	const struct unknown *unknown = node_unknown(node);

	if (!unknown)
		return 0;
	attempt->open_key = unknown->open_key;
	attempt->is_unbuildable = is_own_name(attempt, unknown->undefined);
	return document_error(attempt->ev.document, unknown->offset, err,
			      "cannot tell %s for %s: %s", what, attempt->ev.variant->platform,
			      unknown->why);
}

static struct field field_of(struct arena *arena, const struct attempt *attempt,
			     const struct node *node)
{
	if (node_is_null(node))
		return (struct field){ 0 };
	struct field field = { .line = document_place(attempt->ev.document, node->start, 0).line };

	if (node->kind == NODE_SCALAR && !node->unknown) {
		field.text = slice_string(arena, node->text);
		field.origins = origins_export(arena, node->origins, attempt->ev.document);
	}
	return field;
}

static bool is_listed(const struct sources *sources, const struct source *source)
{
	ARRAY_EACH(const struct source, listed, sources)
		if (source_equal(listed, source))
			return true;
	return false;
}

static int export_sources(struct sources *out, struct arena *arena, struct attempt *attempt,
			  bool keep_repeats, struct error *err)
{
	if (attempt->parts.sources.count > SOURCE_LIMIT)
		evaluator_refuse(&attempt->ev, "sources", SOURCE_LIMIT);
	ARRAY_EACH(struct node *, node, &attempt->parts.sources) {
		struct source source;

		if (source_of_node(&source, arena, &attempt->ev, *node, err))
			return -1;
		if (source.is_empty &&
		    (source.format == RECIPE_V1 || (source.patches.count && !out->count))) {
			attempt->is_unbuildable = true;
			return document_error(attempt->ev.document, (*node)->start, err,
					      "this source has no url, git or path for %s; add one",
					      attempt->ev.variant->platform);
		}
		if (source.format == RECIPE_V1 ? keep_repeats || !is_listed(out, &source)
					       : (*node)->count > 0)
			ARRAY_PUSH(arena, out, source);
	}
	return 0;
}

/* A key that the recipe's files leave open is worth trying; the assumed Pythons are not. */
static void note_open_key(struct attempt *attempt, const struct unknown *unknown)
{
	const char *key = unknown ? unknown->open_key : NULL;

	if (key && !attempt->open_key &&
	    !variant_find(attempt->ev.variant, slice_of(key))->is_assumed)
		attempt->open_key = key;
}

static int export_recipe(struct recipe *out, struct arena *arena, struct attempt *attempt,
			 bool keep_repeats, struct error *err)
{
	const struct parts *parts = &attempt->parts;
	const struct variant *variant = attempt->ev.variant;

	if (require_known(attempt, parts->version, "the version", err) ||
	    require_known(attempt, &parts->sources, "the source", err))
		return -1;
	note_open_key(attempt, parts->skip_doubt);
	ARRAY_EACH(struct node *, number, &parts->numbers)
		note_open_key(attempt, node_unknown(*number));
	*out = (struct recipe){
		.format = variant->format,
		.platform = variant->platform,
		.name = field_of(arena, attempt, parts->name).text,
		.skipped = parts->skipped,
		.variant = variant_variables(arena, variant),
		.version_field = field_of(arena, attempt, parts->version),
		.settings = variant,
	};
	out->name = out->name ? out->name : "";
	out->version = out->version_field.text;
	if (!out->version || !*out->version) {
		attempt->is_unbuildable = true;
		return error_input(err, "%s: the recipe has no package.version for %s; add one",
				   attempt->ev.document->path, variant->platform);
	}
	ARRAY_EACH(struct node *, number, &parts->numbers)
		if (!node_is_null(*number))
			ARRAY_PUSH(arena, &out->build_numbers, field_of(arena, attempt, *number));
	out->build_number = out->build_numbers.count ? out->build_numbers.items[0].text : "0";
	return export_sources(&out->sources, arena, attempt, keep_repeats, err);
}

struct search {
	struct arena *arena;
	const struct render_request *request;
	struct recipes *found;
	bool keep_skipped;
	size_t attempts, steps;
	struct error *first_doubt; /* receives why a key had to be tried, if not NULL */
};

/* Renders for `variant`; or gives the key to choose a value for first. */
static int try_variant(const char **open_key, struct search *search, const struct variant *variant,
		       struct error *err)
{
	struct attempt attempt = { 0 };
	struct recipe recipe;
	int rc = evaluate(&attempt, search->request, variant, NULL, err);
	bool left_out = attempt.parts.skipped && !search->keep_skipped;

	/* With two branches printed, what is wrong with the text may be right for either. */
	if (rc && !attempt.ev.over_limit)
		attempt.open_key = attempt.ev.first_open_key;
	attempt.is_unbuildable =
		rc && !attempt.ev.over_limit && variant->format == RECIPE_META_YAML;
	if (!rc && !left_out)
		rc = export_recipe(&recipe, search->arena, &attempt, search->request->in_full, err);
	if (rc && !attempt.open_key && !attempt.ev.over_limit && attempt.parts.skip_doubt)
		attempt.open_key = attempt.parts.skip_doubt->open_key;
	left_out |= rc && attempt.is_unbuildable && variant->is_tentative && !attempt.open_key &&
		    !attempt.ev.may_be_buildable;
	*open_key = left_out ? NULL : attempt.open_key;
	if (rc && *open_key && search->first_doubt && !search->attempts)
		*search->first_doubt = *err;
	if (!rc && !left_out && !*open_key)
		ARRAY_PUSH(search->arena, search->found, recipe);
	search->attempts++;
	search->steps += attempt.ev.steps + search->request->text.len / BYTES_PER_STEP +
			 2 * variant->settings.count;
	arena_free(&attempt.scratch);
	return left_out || *open_key ? 0 : rc;
}

static int explore(struct search *search, const struct variant *variant, struct error *err)
{
	const char *key;

	if (search->attempts >= VARIANT_LIMIT || search->steps > 4 * (size_t)STEP_LIMIT)
		return error_input(err,
				   "%s: its sources depend on too many variant values (the limit "
				   "is %d renderings); narrow them with -m",
				   search->request->path, VARIANT_LIMIT);
	if (try_variant(&key, search, variant, err))
		return -1;
	for (size_t i = 0; key && i < variant_find(variant, slice_of(key))->count; i++)
		if (explore(search, variant_choose(search->arena, variant, key, i), err))
			return -1;
	return 0;
}

int recipe_render_each(struct recipes *out, struct arena *arena,
		       const struct render_request *request, struct error *err)
{
	return explore(&(struct search){ arena, request, out }, request->variant, err);
}

int recipe_render(struct recipe *out, struct arena *arena, const struct render_request *request,
		  struct error *err)
{
	struct recipes found = { 0 };
	struct error doubt = { STATUS_INPUT };
	struct search search = { arena, request, &found, true, .first_doubt = &doubt };

	if (explore(&search, variant_choose_first(arena, request->variant), err))
		return -1;
	if (!found.count)
		return error_input(err, "%s cannot be built for %s", request->path,
				   request->variant->platform);
	*out = found.items[0];
	ARRAY_EACH(const struct recipe, other, &found) {
		out->skipped &= other->skipped;
		if (!recipe_builds_same(out, other)) {
			*err = doubt;
			return -1;
		}
	}
	return 0;
}

static const char *script_text(struct arena *arena, struct node *node)
{
	struct node list = node_as_list(arena, node);
	struct strings lines = { 0 };

	ARRAY_EACH(struct node *, line, &list)
		if (!node_is_null(*line))
			ARRAY_PUSH(arena, &lines, slice_string(arena, (*line)->text));
	return lines.count ? strings_join(arena, &lines, "\n") : NULL;
}

static void export_passed(struct build_script *out, struct arena *arena, struct node *node)
{
	struct node list = node_as_list(arena, node);

	ARRAY_EACH(struct node *, item, &list) {
		struct slice name, value = (*item)->text;

		slice_next_field(&name, &value, '=');
		if (name.len < (*item)->text.len)
			ARRAY_PUSH(arena, &out->env,
				   (struct variable){ slice_string(arena, name),
						      slice_string(arena, value) });
		else if (name.len)
			ARRAY_PUSH(arena, &out->passed, slice_string(arena, name));
	}
}

/* rattler-build takes one line that ends like a script's name for that file. */
static bool names_a_file(const char *content)
{
	struct slice text = slice_of(content);

	return content && !strpbrk(content, " \n") &&
	       (slice_ends(text, ".sh") || slice_ends(text, ".bat") || slice_ends(text, ".py"));
}

static void export_script(struct build_script *out, struct arena *arena, struct attempt *attempt)
{
	struct node *script = attempt->parts.script;
	const struct node *env = node_get(arena, script, "env");

	out->string = field_of(arena, attempt, attempt->parts.build_string).text;
	export_passed(out, arena, attempt->parts.script_env);
	if (script && script->kind == NODE_MAP) {
		out->file = script_text(arena, node_get(arena, script, "file"));
		out->interpreter = script_text(arena, node_get(arena, script, "interpreter"));
		export_passed(out, arena, node_get(arena, script, "secrets"));
		script = node_get(arena, script, "content");
	}
	out->content = script_text(arena, script);
	if (attempt->ev.variant->format == RECIPE_V1 && names_a_file(out->content)) {
		out->file = out->content;
		out->content = NULL;
	}
	for (size_t i = 0; env && env->kind == NODE_MAP && i + 1 < env->count; i += 2)
		ARRAY_PUSH(arena, &out->env,
			   (struct variable){ slice_string(arena, env->items[i]->text),
					      slice_string(arena, env->items[i + 1]->text) });
}

int recipe_script(struct build_script *out, struct arena *arena,
		  const struct render_request *request, const struct variables *known,
		  struct error *err)
{
	struct attempt attempt = { 0 };
	struct variables none = { 0 };
	int rc = -1;

	*out = (struct build_script){ 0 };
	if (!evaluate(&attempt, request, variant_choose_first(&attempt.scratch, request->variant),
		      known ? known : &none, err) &&
	    !require_known(&attempt, attempt.parts.script, "the build script", err) &&
	    !require_known(&attempt, attempt.parts.script_env, "build.script_env", err)) {
		export_script(out, arena, &attempt);
		rc = 0;
	}
	arena_free(&attempt.scratch);
	return rc;
}

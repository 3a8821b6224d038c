#include "cli/commands.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/selection.h"
#include "net/url.h"

/* rattler-build reads a checksum in either case, and conda-build only as it is written. */
static const char *checksum_text(struct arena *arena, const struct source *source,
				 enum hash_kind kind)
{
	const char *hex = checksums_find(&source->checksums, kind);
	char *lower = hex && *hex ? arena_strdup(arena, hex) : NULL;

	for (char *c = lower; c && *c && source->format == RECIPE_V1; c++)
		*c = to_lower(*c);
	return lower;
}

static json_t *source_json(struct arena *arena, const struct source *source)
{
	json_t *object = json_object(), *urls = json_array(), *patches = json_array();

	for (size_t i = 0; i < source->urls.count; i++)
		json_array_append_new(urls,
				      json_text(url_without_secrets(arena, source->urls.items[i])));
	json_object_set_new(object, "urls", urls);
	for (enum hash_kind kind = 0; kind < HASH_KIND_COUNT; kind++) {
		const char *hex = checksum_text(arena, source, kind);

		if (hex || kind == HASH_SHA256)
			json_object_set_new(object, hash_name(kind), json_text(hex));
	}
	json_object_set_new(
		object, "git",
		json_text(source->git ? url_without_secrets(arena, source->git) : NULL));
	json_object_set_new(object, "rev", json_text(source->rev));
	json_object_set_new(object, "path", json_text(source->is_empty ? NULL : source->path));
	json_object_set_new(object, "folder", json_text(source->folder));
	json_object_set_new(object, "file_name", json_text(source->file_name));
	ARRAY_EACH(const struct patch_entry, entry, &source->patches)
		json_array_append_new(patches, json_text(entry->name));
	json_object_set_new(object, "patches", patches);
	return object;
}

static json_t *recipe_json(struct arena *arena, const struct recipe *recipe)
{
	json_t *object = json_object(), *sources = json_array();

	json_object_set_new(object, "name", json_text(*recipe->name ? recipe->name : NULL));
	json_object_set_new(object, "version", json_text(recipe->version));
	json_object_set_new(object, "platform", json_text(recipe->platform));
	json_object_set_new(object, "skipped", json_boolean(recipe->skipped));
	ARRAY_EACH(const struct source, source, &recipe->sources)
		json_array_append_new(sources, source_json(arena, source));
	json_object_set_new(object, "sources", sources);
	return object;
}

static void add_row(struct table *table, const char *label, const char *text)
{
	if (!text || !*text)
		return;
	table_add(table, STYLE_DIM, arena_printf(table->arena, "  %s", label));
	table_add(table, STYLE_PLAIN, text);
}

static void print_source(FILE *stream, struct arena *arena, const struct source *source)
{
	struct table table = { arena, 2 };

	for (size_t i = 0; i < source->urls.count; i++)
		add_row(&table, i ? "mirror" : "url",
			url_for_display(arena, source->urls.items[i]));
	add_row(&table, "git", source->git ? url_for_display(arena, source->git) : NULL);
	add_row(&table, "rev", source->rev);
	add_row(&table, "path", source->is_empty ? NULL : source->path);
	ARRAY_EACH(const struct checksum, checksum, &source->checksums)
		add_row(&table, hash_name(checksum->kind), checksum->hex);
	add_row(&table, "file name", source->file_name);
	add_row(&table, "folder", source->folder);
	ARRAY_EACH(const struct patch_entry, entry, &source->patches)
		add_row(&table, "patch", entry->name);
	print_table(stream, &table);
}

static void print_recipe(FILE *stream, struct arena *arena, const struct recipe *recipe)
{
	print_text(stream, STYLE_BOLD, "%s%s%s", recipe->name, *recipe->name ? " " : "",
		   recipe->version);
	print_line(stream, " for %s%s", recipe->platform,
		   recipe->sources.count ? "" : " has no source");
	for (size_t i = 0; i < recipe->sources.count; i++) {
		print_line(stream, "source %zu", i);
		print_source(stream, arena, &recipe->sources.items[i]);
	}
}

static int run(struct call *call, struct error *err)
{
	struct variant_choice choice = call_variant_choice(call);
	struct feedstock feedstock;
	struct recipe recipe;

	if (feedstock_open(&feedstock, &call->context, call_recipe_path(call), err) ||
	    feedstock_render(&recipe, &call->context, &feedstock, &choice, err))
		return -1;
	if (recipe.skipped)
		print_warning("%s skips this variant of %s", feedstock.file, recipe.platform);
	if (call->json)
		print_json(recipe_json(call->context.arena, &recipe));
	else
		print_recipe(call->out, call->context.arena, &recipe);
	return STATUS_DONE;
}

static const struct option *const options[] = { &option_platform, &option_variant, NULL };

const struct command command_sources = {
	.name = "sources",
	.summary = "print a recipe's sources and their patches",
	.usage = "[RECIPE]",
	.description = "Renders the recipe for one variant, as its builder would, and prints its "
		       "version,\n"
		       "its sources and the patches of each. Nothing is fetched. RECIPE is a "
		       "feedstock, a\n"
		       "recipe folder, a meta.yaml or a recipe.yaml; the default is this folder.\n",
	.examples = "feedpatch sources\n"
		    "feedpatch sources abseil-cpp-feedstock --platform win-64\n"
		    "feedpatch sources -m .ci_support/osx_arm64_.yaml --json\n",
	.options = options,
	.max_operands = 1,
	.run = run,
};

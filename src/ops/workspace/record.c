#include "ops/workspace/record.h"

#include <jansson.h>

#include "base/buffer.h"

/* One shape for writing and reading. */
#define RECORD_SHAPE "{si ss ss so si ss si ss ss so si sb so so}"
#define PATCH_SHAPE "{ss ss so ss sb sb}"

/* Beside that shape, and only if it is true. */
#define STAND_IN_KEY "stand_in"

static json_t *list_json(const struct strings *strings)
{
	json_t *list = json_array();

	for (size_t i = 0; i < strings->count; i++) {
		if (json_array_append_new(list, json_string(strings->items[i]))) {
			json_decref(list);
			return NULL;
		}
	}
	return list;
}

static int add_dumped(const char *bytes, size_t size, void *buffer)
{
	buffer_add(buffer, (struct slice){ bytes, size });
	return 0;
}

int record_format(struct slice *out, struct arena *arena, const struct record *record,
		  struct error *err)
{
	struct buffer text = { arena };
	json_t *patches = json_array();
	int failed = 0;

	ARRAY_EACH(const struct recorded_patch, patch, &record->patches)
		failed |= json_array_append_new(
			patches,
			json_pack(PATCH_SHAPE, "name", patch->name, "sha256", patch->sha256,
				  "commits", list_json(&patch->commits), "verdict", patch->verdict,
				  "builder_problem", patch->had_builder_problem, "rebased",
				  patch->is_rebased));
	json_t *object = json_pack(
		RECORD_SHAPE, "format", RECORD_FORMAT_VERSION, "recipe", record->recipe, "platform",
		record->platform, "variant_files", list_json(&record->variant_files), "source",
		(int)record->source, "identity", record->identity, "fuzz", (int)record->fuzz,
		"root", record->root, "old_base", record->old_base, "patches", patches, "next",
		(int)record->next, "stopped", record->is_stopped, "conflicts",
		list_json(&record->conflicts), "unmarked", list_json(&record->unmarked));

	if (record->is_stand_in)
		failed |= json_object_set_new(object, STAND_IN_KEY, json_true());
	failed |= json_dump_callback(object, add_dumped, &text, JSON_INDENT(1));
	json_decref(object);
	buffer_add_byte(&text, '\n');
	*out = buffer_slice(&text);
	return failed ? error_input(err, "a path of the recipe is not UTF-8; rename it") : 0;
}

static bool read_list(struct strings *out, struct arena *arena, const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *text = json_string_value(json_array_get(list, i));

		if (!text)
			return false;
		ARRAY_PUSH(arena, out, text);
	}
	return json_is_array(list);
}

static bool read_patches(struct recorded_patches *out, struct arena *arena, const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		struct recorded_patch patch = { 0 };
		json_t *commits;
		int problem, rebased;

		if (json_unpack(json_array_get(list, i), PATCH_SHAPE, "name", &patch.name, "sha256",
				&patch.sha256, "commits", &commits, "verdict", &patch.verdict,
				"builder_problem", &problem, "rebased", &rebased) ||
		    !read_list(&patch.commits, arena, commits))
			return false;
		patch.had_builder_problem = problem;
		patch.is_rebased = rebased;
		ARRAY_PUSH(arena, out, patch);
	}
	return json_is_array(list);
}

static bool read_record(struct record *out, struct arena *arena, json_t *object)
{
	json_t *variant_files, *patches, *conflicts, *unmarked;
	int format, source, fuzz, next, stopped;

	if (json_unpack(object, RECORD_SHAPE, "format", &format, "recipe", &out->recipe, "platform",
			&out->platform, "variant_files", &variant_files, "source", &source,
			"identity", &out->identity, "fuzz", &fuzz, "root", &out->root, "old_base",
			&out->old_base, "patches", &patches, "next", &next, "stopped", &stopped,
			"conflicts", &conflicts, "unmarked", &unmarked))
		return false;
	out->source = (size_t)source;
	out->fuzz = (size_t)fuzz;
	out->next = (size_t)next;
	out->is_stopped = stopped;
	out->is_stand_in = json_is_true(json_object_get(object, STAND_IN_KEY));
	return read_list(&out->variant_files, arena, variant_files) &&
	       read_list(&out->conflicts, arena, conflicts) &&
	       read_list(&out->unmarked, arena, unmarked) &&
	       read_patches(&out->patches, arena, patches) && source >= 0 && fuzz >= 0 &&
	       next >= 0 && out->next + out->is_stopped <= out->patches.count;
}

static void release_json(void *object)
{
	json_decref(object);
}

int record_parse(struct record *out, struct arena *arena, struct slice text, struct error *err)
{
	json_t *object = json_loadb(text.ptr ? text.ptr : "", text.len, 0, NULL);
	json_int_t format = json_integer_value(json_object_get(object, "format"));

	*out = (struct record){ 0 };
	arena_on_free(arena, release_json, object);
	if (format > RECORD_FORMAT_VERSION)
		return error_input(err,
				   "the workspace has format %lld, and this feedpatch reads %d;"
				   " save it with the newer one that made it",
				   (long long)format, RECORD_FORMAT_VERSION);
	if (!read_record(out, arena, object))
		return error_input(err,
				   "the workspace's record is damaged; run 'feedpatch edit' into"
				   " another folder, and cherry-pick your commits there");
	return 0;
}

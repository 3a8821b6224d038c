#include "ops/strays.h"

#include <string.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "recipe/entries.h"

/* A larger file is no script or recipe. */
#define MENTIONING_FILE_LIMIT (1 * MIB)

struct search {
	struct arena *arena;
	const char *folder;
	struct map listed;
	struct map folders; /* to look in; it grows as they are read */
	struct strings candidates, others;
};

static bool is_patch_name(struct slice name)
{
	return slice_ends(name, ".patch") || slice_ends(name, ".diff");
}

static void look_in(struct search *s, const char *folder)
{
	struct strings names;
	struct error ignored;

	if (fs_list(&names, s->arena, path_join(s->arena, s->folder, *folder ? folder : "."),
		    &ignored))
		return;
	ARRAY_EACH(const char *, name, &names) {
		const char *path = path_join(s->arena, folder, *name);
		struct fs_info info;

		if (**name == '.' || map_has(&s->listed, path) ||
		    fs_stat(&info, path_join(s->arena, s->folder, path), FS_NO_FOLLOW, &ignored))
			continue;
		if (info.kind == FILE_FOLDER && strcasestr(path, "patch"))
			map_put(&s->folders, path, NULL);
		else if (file_kind_is_plain(info.kind) && is_patch_name(slice_of(path)))
			ARRAY_PUSH(s->arena, &s->candidates, path);
		else if (file_kind_is_plain(info.kind) && info.size <= MENTIONING_FILE_LIMIT)
			ARRAY_PUSH(s->arena, &s->others, path);
	}
}

static bool is_path_byte(char c)
{
	return is_word_byte(c) || (c && strchr("-+./\\*", c));
}

/*
 * The paths with a `*` in a script, such as "$RECIPE_DIR"/patches/cuda-*.patch. Where one starts
 * is not known, so only its last name is kept, or its last two if that one would match any file.
 */
static void add_wildcards(struct strings *patterns, struct arena *arena, struct slice text)
{
	for (size_t star; (star = slice_find_byte(text, '*')) != SLICE_NOT_FOUND;) {
		size_t start = star, end = star;

		while (start && is_path_byte(text.ptr[start - 1]))
			start--;
		while (end < text.len && is_path_byte(text.ptr[end]))
			end++;
		char *word = slice_string(arena, slice_skip(slice_take(text, end), start));

		for (char *slash = word; (slash = strchr(slash, '\\'));)
			*slash = '/';
		const char *name = path_name(word), *parent = path_name(path_parent(arena, word));

		if (is_patch_name(slice_of(name)))
			ARRAY_PUSH(arena, patterns, arena_printf(arena, "**/%s", name));
		else if (strcmp(name, "*") == 0 && strcasestr(parent, "patch"))
			ARRAY_PUSH(arena, patterns, arena_printf(arena, "**/%s/*", parent));
		text = slice_skip(text, end);
	}
}

static void drop_mentioned(struct strings *candidates, struct arena *scratch, struct slice text)
{
	struct strings patterns = { 0 };
	size_t kept = 0;

	add_wildcards(&patterns, scratch, text);
	ARRAY_EACH(const char *, path, candidates) {
		bool mentioned = text_mentions_file(text, *path);

		for (size_t i = 0; i < patterns.count && !mentioned; i++)
			mentioned = path_matches(*path, patterns.items[i]);
		if (!mentioned)
			candidates->items[kept++] = *path;
	}
	candidates->count = kept;
}

static void read_mentions(struct search *s, const char *file)
{
	struct arena scratch = { 0 };
	struct error ignored;
	struct slice text;

	if (!fs_read_text(&text, &scratch, path_join(&scratch, s->folder, file),
			  MENTIONING_FILE_LIMIT, &ignored))
		drop_mentioned(&s->candidates, &scratch, text);
	arena_free(&scratch);
}

struct strings strays_find(struct arena *arena, const char *folder, const struct strings *listed)
{
	struct search s = { arena, folder, { arena }, { arena } };

	map_put(&s.folders, "", NULL);
	for (size_t i = 0; i < listed->count; i++) {
		const char *path = path_clean(arena, listed->items[i]);

		map_put(&s.listed, path, NULL);
		/* A folder outside the recipe's may serve other recipes too. */
		if (!path_escapes(path))
			map_put(&s.folders, path_clean(arena, path_parent(arena, path)), NULL);
	}
	for (size_t i = 0; i < s.folders.count; i++)
		look_in(&s, slice_string(arena, s.folders.items[i].key));
	for (size_t i = 0; i < s.others.count && s.candidates.count; i++)
		read_mentions(&s, s.others.items[i]);
	strings_sort(&s.candidates);
	return s.candidates;
}

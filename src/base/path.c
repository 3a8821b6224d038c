#include "base/path.h"

#include <fnmatch.h>
#include <string.h>

char *path_join(struct arena *arena, const char *folder, const char *name)
{
	if (!*name)
		return arena_strdup(arena, folder);
	if (*name == '/' || !*folder || strcmp(folder, ".") == 0)
		return arena_strdup(arena, name);
	return arena_printf(arena, "%s%s%s", folder, slice_ends(slice_of(folder), "/") ? "" : "/",
			    name);
}

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path_parent(struct arena *arena, const char *path)
{
	struct slice text = slice_of(path);

	while (text.len > 1 && slice_ends(text, "/"))
		text.len--;
	size_t slash = slice_find_last_byte(text, '/');
	if (slash == SLICE_NOT_FOUND)
		return arena_strdup(arena, ".");
	return slice_string(arena, slice_take(text, MAX(slash, 1)));
}

char *path_clean(struct arena *arena, const char *path)
{
	struct slice rest = slice_of(path);
	char *clean = slice_string(arena, rest);
	size_t root = *path == '/', length = root;

	for (struct slice name; slice_next_field(&name, &rest, '/');) {
		if (!name.len || slice_is(name, "."))
			continue;
		if (length > root)
			clean[length++] = '/';
		memcpy(clean + length, name.ptr, name.len);
		length += name.len;
	}
	clean[length] = '\0';
	return clean;
}

bool path_escapes(const char *path)
{
	struct slice rest = slice_of(path);

	for (struct slice name; slice_next_field(&name, &rest, '/');)
		if (slice_is(name, ".."))
			return true;
	return *path == '/';
}

const char *path_below(const char *path, const char *folder)
{
	size_t length = strlen(folder);

	if (!length)
		return path;
	return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

bool path_ends(const char *path, const char *suffix)
{
	struct slice rest = slice_of(path);

	return slice_eat_end(&rest, suffix) && (!rest.len || slice_ends(rest, "/"));
}

static bool has_only_stars(struct slice pattern)
{
	for (size_t i = 0; i < pattern.len; i++)
		if (pattern.ptr[i] == '?' || pattern.ptr[i] == '[' || pattern.ptr[i] == '\\')
			return false;
	return true;
}

/* Nearly every pattern is of this kind, and fnmatch would first widen both texts. */
static bool stars_match(struct slice name, struct slice pattern)
{
	size_t star = slice_find_byte(pattern, '*');

	if (star == SLICE_NOT_FOUND)
		return slice_equal(name, pattern);
	if (!slice_equal(slice_take(name, star), slice_take(pattern, star)))
		return false;
	name = slice_skip(name, star);
	for (pattern = slice_skip(pattern, star + 1);
	     (star = slice_find_byte(pattern, '*')) != SLICE_NOT_FOUND;
	     pattern = slice_skip(pattern, star + 1)) {
		size_t at = slice_find(name, slice_take(pattern, star));

		if (at == SLICE_NOT_FOUND)
			return false;
		name = slice_skip(name, at + star);
	}
	return name.len >= pattern.len &&
	       slice_equal(slice_skip(name, name.len - pattern.len), pattern);
}

static bool wildcards_match(struct slice name, struct slice pattern)
{
	enum {
		LONGEST_NAME = 1023
	};
	char name_text[LONGEST_NAME + 1] = "", pattern_text[LONGEST_NAME + 1] = "";

	if (name.len > LONGEST_NAME || pattern.len > LONGEST_NAME)
		return false;
	memcpy(name_text, name.ptr, name.len);
	memcpy(pattern_text, pattern.ptr, pattern.len);
	return fnmatch(pattern_text, name_text, 0) == 0;
}

static bool name_matches(struct slice name, struct slice pattern)
{
	return has_only_stars(pattern) ? stars_match(name, pattern)
				       : wildcards_match(name, pattern);
}

bool path_matches(const char *path, const char *pattern)
{
	struct slice names = slice_of(path), parts = slice_of(pattern);
	struct slice retry_names = { 0 }, retry_parts = { 0 }, name, part;

	/* Most paths are told from a pattern by their last name alone. */
	part = slice_of(path_name(pattern));
	name = slice_of(path_name(path));
	if (part.len && name.len && !slice_is(part, "**") && !name_matches(name, part))
		return false;
	/* On a mismatch the latest `**` takes one more name. Earlier ones need no second try. */
	while (names.len || parts.len) {
		bool has_part = slice_next_field(&part, &parts, '/');

		if (has_part && slice_is(part, "**")) {
			retry_names = names;
			retry_parts = parts;
		} else if (!has_part || !slice_next_field(&name, &names, '/') ||
			   !name_matches(name, part)) {
			if (!slice_next_field(&name, &retry_names, '/'))
				return false;
			names = retry_names;
			parts = retry_parts;
		}
	}
	return true;
}

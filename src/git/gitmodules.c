#include "git/gitmodules.h"

#include "base/buffer.h"
#include "base/path.h"

/* Without its quotes, its escapes and any comment. */
static const char *value_of(struct arena *arena, struct slice text)
{
	struct buffer value = { arena };
	bool quoted = false;
	size_t length = 0;

	for (size_t i = 0; i < text.len; i++) {
		char byte = text.ptr[i];

		if (!quoted && (byte == '#' || byte == ';'))
			break;
		if (byte == '"')
			quoted = !quoted;
		else
			buffer_add_byte(&value,
					text.ptr[byte == '\\' && i + 1 < text.len ? ++i : i]);
		if (quoted || !is_space(byte))
			length = value.len;
	}
	value.len = length;
	return buffer_string(&value);
}

static void read_setting(struct submodule *submodule, struct arena *arena, struct slice line)
{
	struct slice key;

	if (!slice_next_field(&key, &line, '='))
		return;
	key = slice_trim(key);
	const char *value = value_of(arena, slice_trim(line));
	if (slice_is_caseless(key, "path"))
		submodule->path = path_clean(arena, value);
	else if (slice_is_caseless(key, "url"))
		submodule->url = value;
	else if (slice_is_caseless(key, "update"))
		submodule->is_left_alone = slice_is(slice_of(value), "none");
}

struct submodules gitmodules_parse(struct arena *arena, struct slice text)
{
	struct submodules submodules = { 0 };
	bool inside = false;

	slice_eat(&text, "\xef\xbb\xbf");
	for (struct slice line; slice_next_line(&line, &text);) {
		line = slice_trim(line);
		if (slice_eat(&line, "[")) {
			inside = slice_is_caseless(slice_take(line, SLICE("submodule").len),
						   "submodule");
			if (inside)
				ARRAY_PUSH(arena, &submodules, (struct submodule){ 0 });
		} else if (inside) {
			read_setting(ARRAY_LAST(&submodules), arena, line);
		}
	}
	return submodules;
}

const char *submodule_location(struct arena *arena, const char *parent, const char *url)
{
	struct slice base = slice_of(parent), rest = slice_of(url);
	const char *separator = "/";

	if (!slice_starts(rest, "./") && !slice_starts(rest, "../"))
		return url;
	slice_eat_end(&base, "/");
	for (;;) {
		if (slice_eat(&rest, "./"))
			continue;
		if (!slice_eat(&rest, "../"))
			break;
		size_t slash = slice_find_last_byte(base, '/');
		size_t colon = slice_find_byte(base, ':');

		/* The host stays, so that the parent's credentials cannot be led to another. */
		if (slash != SLICE_NOT_FOUND && !slice_ends(slice_take(base, slash), ":/")) {
			base.len = slash;
		} else if (slash == SLICE_NOT_FOUND && colon != SLICE_NOT_FOUND) {
			base.len = colon + 1;
			separator = "";
		}
	}
	return arena_printf(arena, "%.*s%s%.*s", SLICE_ARGS(base), separator, SLICE_ARGS(rest));
}

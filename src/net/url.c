#include "net/url.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/path.h"

#define HIDDEN "***"

/* Shorter names after `/t/` are folders, as in PyPI's `/source/t/tqdm/`. */
#define SHORTEST_CONDA_TOKEN 36

struct url {
	struct slice scheme; /* with its `://` */
	struct slice credentials, host, path;
	struct slice query; /* from its `?` or `#` */
};

static size_t scheme_length(const char *url)
{
	size_t length = 0;

	while (is_letter(url[length]) || is_digit(url[length]) || url[length] == '+')
		length++;
	return length && strncmp(url + length, "://", 3) == 0 ? length + 3 : 0;
}

static struct slice take_until(const char **rest, const char *stops)
{
	struct slice taken = { *rest, strcspn(*rest, stops) };

	*rest += taken.len;
	return taken;
}

static struct url split(const char *text)
{
	struct url url = { { text, scheme_length(text) } };
	const char *rest = text + url.scheme.len;

	/* Only a slash ends it: people leave a `#` or `?` in a password unencoded. */
	struct slice authority = { rest, url.scheme.len ? strcspn(rest, "/") : 0 };
	size_t at = slice_find_last_byte(authority, '@');
	if (at != SLICE_NOT_FOUND) {
		url.credentials = slice_take(authority, at);
		rest += at + 1;
	}
	if (url.scheme.len)
		url.host = take_until(&rest, "/?#");
	url.path = take_until(&rest, url.scheme.len ? "?#" : "");
	url.query = slice_of(rest);
	return url;
}

bool url_has_scheme(const char *url)
{
	return scheme_length(url) != 0;
}

const char *url_local_path(struct arena *arena, const char *url)
{
	struct url parts = split(url);
	const char *home = getenv("HOME");

	if (parts.scheme.len && !slice_is_caseless(parts.scheme, "file://"))
		return NULL;
	if (parts.scheme.len) {
		const char *path = url + parts.scheme.len;

		url = url_decode(
			arena, slice_of(slice_is(parts.host, "localhost") ? parts.path.ptr : path));
		url += slice_starts(slice_of(url), "/~/");
	}
	return home && slice_starts(slice_of(url), "~/") ? path_join(arena, home, url + 2) : url;
}

char *url_origin(struct arena *arena, const char *url)
{
	struct url parts = split(url);
	char *origin =
		arena_printf(arena, "%.*s%.*s", SLICE_ARGS(parts.scheme), SLICE_ARGS(parts.host));

	for (char *letter = origin; *letter; letter++)
		*letter = to_lower(*letter);
	return origin;
}

struct slice url_credentials(const char *url)
{
	return split(url).credentials;
}

char *url_last_name(struct arena *arena, const char *url)
{
	return arena_strdup(arena, path_name(slice_string(arena, split(url).path)));
}

static int hex_value(char digit)
{
	return is_digit(digit) ? digit - '0' : to_lower(digit) - 'a' + 10;
}

char *url_decode(struct arena *arena, struct slice text)
{
	struct buffer decoded = { arena };

	for (size_t i = 0; i < text.len; i++) {
		const char *at = text.ptr + i;
		bool escape = *at == '%' && i + 2 < text.len && is_hex_digit(at[1]) &&
			      is_hex_digit(at[2]);
		int byte = escape ? hex_value(at[1]) * 16 + hex_value(at[2]) : 0;

		buffer_add_byte(&decoded, (char)(byte ? byte : *at));
		i += byte ? 2 : 0;
	}
	return buffer_string(&decoded);
}

static void add_path_for_display(struct buffer *shown, struct slice path)
{
	size_t at = slice_find(path, SLICE("/t/"));

	if (at != SLICE_NOT_FOUND) {
		struct slice rest = slice_skip(path, at + 3);
		size_t length = slice_find_byte(rest, '/');

		if (length != SLICE_NOT_FOUND && length >= SHORTEST_CONDA_TOKEN) {
			buffer_add(shown, slice_take(path, at + 3));
			buffer_add_string(shown, HIDDEN);
			path = slice_skip(rest, length);
		}
	}
	buffer_add(shown, path);
}

static bool names_secret(struct arena *arena, struct slice name)
{
	struct slice words = SLICE("auth credential key pass secret sig token"), word;
	char *lower = slice_string(arena, name);

	for (char *letter = lower; *letter; letter++)
		*letter = to_lower(*letter);
	while (slice_next_word(&word, &words))
		if (slice_find(slice_of(lower), word) != SLICE_NOT_FOUND)
			return true;
	return false;
}

static char *hide(struct arena *arena, const char *url, bool every_value)
{
	struct url parts = split(url);
	struct buffer shown = { arena };
	struct slice fields = slice_skip(parts.query, 1), field;
	/* Over HTTP a lone name may be a token; over SSH it is an account, such as `git`. */
	bool is_account =
		slice_ends(parts.scheme, "ssh://") && !slice_contains(parts.credentials, ":");

	buffer_add(&shown, parts.scheme);
	if (parts.credentials.len) {
		buffer_add(&shown, is_account ? parts.credentials : SLICE(HIDDEN));
		buffer_add_byte(&shown, '@');
	}
	buffer_add(&shown, parts.host);
	add_path_for_display(&shown, parts.path);
	for (struct slice before = slice_take(parts.query, 1);
	     slice_next_field(&field, &fields, '&'); before = SLICE("&")) {
		size_t equals = slice_find_byte(field, '=');
		struct slice name = slice_take(field, equals == SLICE_NOT_FOUND ? 0 : equals + 1);
		bool hidden = every_value || names_secret(arena, name);

		buffer_add(&shown, before);
		buffer_add(&shown, hidden ? name : field);
		buffer_add_string(&shown, hidden ? HIDDEN : "");
	}
	return buffer_string(&shown);
}

char *url_for_display(struct arena *arena, const char *url)
{
	return hide(arena, url, true);
}

char *url_without_secrets(struct arena *arena, const char *url)
{
	return hide(arena, url, false);
}

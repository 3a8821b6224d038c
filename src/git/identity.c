#include "git/identity.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/path.h"
#include "git/internal.h"
#include "patch/mail.h"

struct settings {
	struct arena *arena;
	git_config *files;
};

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* The file that a variable names, or else the one that `find` does; NULL for none. */
static const char *locate(struct arena *arena, const char *name, int (*find)(git_buf *))
{
	git_buf found = { 0 };

	if (name && getenv(name))
		return variable(name);
	const char *path = find(&found) ? NULL : arena_strdup(arena, found.ptr);
	git_buf_dispose(&found);
	return path;
}

/*
 * libgit2 1.5 ignores the variables that say which files git reads. The set is our own: added to
 * the repository's, a file could become the one that libgit2 1.9 writes new settings to.
 */
static int open_files(git_config **out, struct repository *repository)
{
	struct arena *arena = repository->arena;
	git_repository *handle = repository->handle;
	int without_system = 0;

	if (variable("GIT_CONFIG_NOSYSTEM"))
		git_config_parse_bool(&without_system, variable("GIT_CONFIG_NOSYSTEM"));
	const struct {
		const char *path;
		git_config_level_t level;
	} files[] = {
		{ without_system ? NULL
				 : locate(arena, "GIT_CONFIG_SYSTEM", git_config_find_system),
		  GIT_CONFIG_LEVEL_SYSTEM },
		{ getenv("GIT_CONFIG_GLOBAL") ? NULL : locate(arena, NULL, git_config_find_xdg),
		  GIT_CONFIG_LEVEL_XDG },
		{ locate(arena, "GIT_CONFIG_GLOBAL", git_config_find_global),
		  GIT_CONFIG_LEVEL_GLOBAL },
		{ path_join(arena, git_repository_commondir(handle), "config"),
		  GIT_CONFIG_LEVEL_LOCAL },
		{ path_join(arena, git_repository_path(handle), "config.worktree"),
		  GIT_CONFIG_LEVEL_APP },
	};

	if (git_config_new(out))
		return -1;
	for (size_t i = 0; i < COUNT_OF(files); i++)
		if (files[i].path &&
		    git_config_add_file_ondisk(*out, files[i].path, files[i].level, handle, false))
			return -1;
	return 0;
}

static const char *setting(const struct settings *settings, const char *section, const char *name)
{
	struct arena *arena = settings->arena;
	const char *key = arena_printf(arena, "%s.%s", section, name), *value = NULL;
	struct slice count_text = slice_of(getenv("GIT_CONFIG_COUNT"));
	git_buf stored = { 0 };
	uint64_t count = 0;

	if (!git_config_get_string_buf(&stored, settings->files, key) && stored.size)
		value = arena_strdup(arena, stored.ptr);
	git_buf_dispose(&stored);
	slice_eat_number(&count, &count_text);
	for (size_t i = 0; i < count; i++) {
		const char *given = getenv(arena_printf(arena, "GIT_CONFIG_KEY_%zu", i));

		if (!given)
			break;
		if (slice_is_caseless(slice_of(given), key))
			value = variable(arena_printf(arena, "GIT_CONFIG_VALUE_%zu", i));
	}
	return value;
}

/* The value, without the characters that would break a commit's header; NULL if nothing is left. */
static const char *find_part(const struct settings *settings, const char *given,
			     const char *section, const char *name, const char *fallback)
{
	const char *candidates[] = { variable(given), setting(settings, section, name),
				     setting(settings, "user", name), fallback };
	struct buffer part = { settings->arena };

	for (size_t i = 0; i < COUNT_OF(candidates) && !part.len; i++)
		for (const char *c = candidates[i]; c && *c; c++)
			if (!strchr("<>\n", *c))
				buffer_add_byte(&part, *c);
	struct slice trimmed = slice_trim(buffer_slice(&part));
	return trimmed.len ? slice_string(settings->arena, trimmed) : NULL;
}

/* Takes git's three forms: its own, ISO 8601 and a mail's. With no zone the time is local. */
static bool parse_date(struct signature *out, const char *text)
{
	struct slice rest = slice_of(text);
	struct tm fields = { .tm_isdst = -1 };
	uint64_t seconds = 0;

	if (is_letter(*text))
		return mail_parse_date(&out->time, &out->offset, text);
	const char *zone = strptime(text, "%Y-%m-%dT%T", &fields);
	zone = zone ? zone : strptime(text, "%Y-%m-%d %T", &fields);
	bool is_iso = zone != NULL;
	if (is_iso && *zone == '.')
		zone += 1 + strspn(zone + 1, "0123456789");
	if (!is_iso) {
		slice_eat(&rest, "@");
		if (!slice_eat_number(&seconds, &rest))
			return false;
		zone = rest.ptr;
	}
	const char *end = *zone ? strptime(zone, " %z", &fields) : zone;
	if (!end || *end)
		return mail_parse_date(&out->time, &out->offset, text);
	if (is_iso && !*zone && mktime(&fields) == -1)
		return false;
	long offset = fields.tm_gmtoff;
	out->offset = (int)(offset / 60);
	out->time = is_iso ? timegm(&fields) - offset : (int64_t)seconds;
	return true;
}

static int find_time(struct signature *out, const char *name, struct error *err)
{
	time_t now = (time_t)clock_now();
	struct tm local;

	out->time = now;
	out->offset = localtime_r(&now, &local) ? (int)(local.tm_gmtoff / 60) : 0;
	if (variable(name) && !parse_date(out, variable(name)))
		return error_input(
			err, "%s cannot be '%s'; use a form such as 2024-01-31T12:00:00+01:00",
			name, variable(name));
	return 0;
}

int identity_find(struct signature *out, struct repository *repository, enum identity_role role,
		  struct error *err)
{
	static const struct {
		const char *section, *name, *email, *date;
	} roles[] = {
		{ "author", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE" },
		{ "committer", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "GIT_COMMITTER_DATE" },
	};
	struct settings settings = { repository->arena };
	const char *section = roles[role].section;

	if (open_files(&settings.files, repository)) {
		git_config_free(settings.files);
		return libgit2_error(err, STATUS_INPUT, "%s: cannot read git's settings",
				     repository->name);
	}
	out->name = find_part(&settings, roles[role].name, section, "name", NULL);
	out->email = find_part(&settings, roles[role].email, section, "email", variable("EMAIL"));
	git_config_free(settings.files);
	return find_time(out, roles[role].date, err);
}

int identity_require(struct signature *out, struct repository *repository, enum identity_role role,
		     struct error *err)
{
	if (identity_find(out, repository, role, err))
		return -1;
	if (!out->name || !out->email)
		return error_input(
			err,
			"%s: git does not know who you are; run 'git config user.name NAME' "
			"and 'git config user.email ADDRESS' there",
			repository->name);
	return 0;
}

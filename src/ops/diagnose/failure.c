#include "ops/diagnose/failure.h"

#include <string.h>

#include "ops/prefix.h"

/* How a prefix would list the file: the log may name a prefix that no rule of thumb knows. */
static const char *path_in_prefix(const struct owner *owner)
{
	const char *include = strstr(owner->file, "/include/");

	if (owner->kind == OWNER_INSTALLED)
		return owner->file;
	return owner->kind == OWNER_SOURCE && !*owner->root && include ? include + 1 : "";
}

static int name_packages(struct failure *failure, struct arena *arena, const struct prefix *prefix,
			 struct error *err)
{
	size_t count = failure->log.errors.count;
	const struct installed_package **packages =
		ARENA_ARRAY(arena, const struct installed_package *, count);
	struct strings paths = { 0 };

	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(arena, &paths, path_in_prefix(&failure->owners[i]));
	if (prefix_owners(packages, prefix, &paths, err))
		return -1;
	for (size_t i = 0; i < count; i++)
		if (packages[i])
			failure->owners[i] = (struct owner){ OWNER_INSTALLED, packages[i]->name,
							     packages[i]->version, prefix->folder,
							     paths.items[i] };
	return 0;
}

static int find_owners(struct failure *failure, struct arena *arena, const char *prefix_folder,
		       struct error *err)
{
	const struct diagnostics *errors = &failure->log.errors;
	struct prefix prefix = { 0 };

	if (prefix_folder && prefix_open(&prefix, arena, prefix_folder, err))
		return -1;
	failure->prefix = prefix.folder;
	failure->owners = ARENA_ARRAY(arena, struct owner, errors->count);
	for (size_t i = 0; i < errors->count; i++)
		failure->owners[i] = owner_of_path(arena, errors->items[i].at.path, prefix.folder);
	return prefix.has_records ? name_packages(failure, arena, &prefix, err) : 0;
}

/* A symptom may be written for the compiler's own words, or for the one form of them all. */
static int shows_symptom(bool *out, struct arena *arena, const struct diagnostics *errors,
			 const struct rule *rule, struct error *err)
{
	*out = false;
	for (size_t i = 0; i < errors->count && !*out; i++) {
		const struct diagnostic *error = &errors->items[i];
		const char *forms = arena_printf(
			arena, "%s:%zu: error: %s%s%s\n%s", error->at.path, error->at.line,
			error->code, *error->code ? ": " : "", error->message, error->text);

		if (rule_has_symptom(out, rule, slice_of(forms), err))
			return -1;
	}
	return 0;
}

int failure_read(struct failure *out, struct arena *arena, const char *log_path, const char *prefix,
		 struct error *err)
{
	struct rules shipped;

	*out = (struct failure){ 0 };
	if (build_log_read(&out->log, arena, log_path, err) ||
	    find_owners(out, arena, prefix, err) || rules_shipped(&shipped, arena, err))
		return -1;
	ARRAY_EACH(const struct rule, rule, &shipped) {
		bool fits;

		if (shows_symptom(&fits, arena, &out->log.errors, rule, err))
			return -1;
		if (fits)
			ARRAY_PUSH(arena, &out->rules, *rule);
	}
	return 0;
}

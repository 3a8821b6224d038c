#include "ops/judge/paths.h"

#include <string.h>

#include "base/path.h"
#include "patch/apply.h"
#include "patch/names.h"
#include "tree/transaction.h"

enum {
	LINK_LIMIT = 16,
	PATH_LENGTH_LIMIT = 4095,
	DEEPEST_GUESS = 16
};

/* The name at that level, if it is a path inside a tree; else NULL. */
static const char *path_at_level(struct arena *arena, const char *name, int level)
{
	const char *stripped = *name == '/' ? NULL : name_strip(name, level);

	if (!stripped || strlen(stripped) > PATH_LENGTH_LIMIT || path_escapes(stripped))
		return NULL;
	const char *path = path_clean(arena, stripped);
	return *path ? path : NULL;
}

static int kind_at(enum file_kind *out, struct tree tree, const char *path, struct error *err)
{
	*out = FILE_ABSENT;
	return path ? tree_kind(out, tree, path, err) : 0;
}

struct votes {
	size_t files;	/* that the patch changes, and that exist */
	size_t folders; /* that would hold a file that it creates */
};

static int vote(struct votes *votes, struct arena *arena, const struct change *change, int level,
		struct tree tree, struct error *err)
{
	const char *old_path = path_at_level(arena, change->old_name, level);
	const char *new_path = path_at_level(arena, change->new_name, level);
	enum file_kind old_kind, new_kind;

	/* A namesake elsewhere in the tree must not attract a new file. */
	if (change_can_create(change)) {
		if (kind_at(&new_kind, tree,
			    new_path && strchr(new_path, '/') ? path_parent(arena, new_path) : NULL,
			    err))
			return -1;
		votes->folders += new_kind == FILE_FOLDER;
		return 0;
	}
	if (kind_at(&old_kind, tree, old_path, err) || kind_at(&new_kind, tree, new_path, err))
		return -1;
	/* Nor may a deletion that is done move on to a namesake higher up. */
	if (change->type == CHANGE_DELETE && change->is_git && level > 1)
		return 0;
	votes->files += file_kind_has_content(old_kind) || file_kind_has_content(new_kind);
	return 0;
}

/* git's diff.mnemonicPrefix puts other letters for a and b. */
static bool has_git_prefix(const struct change *change)
{
	const char *name = change->new_name;

	return *name && name[1] == '/' && strchr(change->is_git ? "abciow" : "ab", *name);
}

/* Whether the names start with a folder that is no part of the tree: a/ and b/, or old/ and new/.
 */
static bool has_prefixes(const struct patch *patch)
{
	ARRAY_EACH(const struct patch_commit, commit, &patch->commits)
		ARRAY_EACH(const struct change, change, &commit->changes) {
			const char *old_path = name_strip(change->old_name, 1);
			const char *new_path = name_strip(change->new_name, 1);

			if (has_git_prefix(change) ||
			    (old_path && new_path && strcmp(old_path, new_path) == 0 &&
			     strcmp(change->old_name, change->new_name) != 0))
				return true;
		}
	return false;
}

static int count_votes(struct votes *out, size_t *changes, const struct patch *patch, int level,
		       struct tree tree, struct error *err)
{
	struct arena scratch = { 0 };
	int rc = 0;

	*out = (struct votes){ 0 };
	*changes = 0;
	ARRAY_EACH(const struct patch_commit, commit, &patch->commits)
		ARRAY_EACH(const struct change, change, &commit->changes) {
			*changes += !change_can_create(change);
			rc = rc ? rc : vote(out, &scratch, change, level, tree, err);
		}
	arena_free(&scratch);
	return rc;
}

int strip_guess(int *out, bool *has_evidence, const struct patch *patch, struct tree tree,
		struct error *err)
{
	bool prefixed = has_prefixes(patch);
	struct votes best, votes;
	size_t changes;

	*out = prefixed;
	if (count_votes(&best, &changes, patch, *out, tree, err))
		return -1;
	bool is_settled = changes ? best.files == changes : prefixed;
	for (int level = 0; !is_settled && level <= DEEPEST_GUESS; level++) {
		if (count_votes(&votes, &changes, patch, level, tree, err))
			return -1;
		if (votes.files > best.files || (!changes && votes.folders > best.folders)) {
			best = votes;
			*out = level;
		}
	}
	*has_evidence = best.files > 0;
	return 0;
}

/* Where a link in `folder` points, or NULL if that is outside the tree. */
static const char *link_target(struct arena *arena, const char *folder, struct slice target)
{
	for (struct slice name, rest = target; slice_next_field(&name, &rest, '/');) {
		if (slice_starts(target, "/") || (slice_is(name, "..") && !*folder))
			return NULL;
		if (slice_is(name, ".."))
			folder = path_clean(arena, path_parent(arena, folder));
		else
			folder = path_clean(arena,
					    path_join(arena, folder, slice_string(arena, name)));
	}
	return folder;
}

static int follow_links(const char **path, struct arena *arena, struct tree tree, struct error *err)
{
	size_t links = 0;

	for (const char *slash = *path; (slash = strchr(slash + 1, '/'));) {
		const char *above =
			slice_string(arena, (struct slice){ *path, (size_t)(slash - *path) });
		struct file link;

		if (tree_kind(&link.kind, tree, above, err))
			return -1;
		if (link.kind == FILE_ABSENT)
			break;
		if (link.kind != FILE_SYMLINK)
			continue;
		if (tree_read(&link, tree, above, err))
			return -1;
		const char *target = link_target(
			arena, path_clean(arena, path_parent(arena, above)), link.content);
		if (!target || ++links > LINK_LIMIT)
			return error_input(err,
					   "%s leaves the tree through the symbolic link %s; "
					   "patch only the source's own files",
					   *path, above);
		slash = *path = path_join(arena, target, slash + 1);
	}
	return 0;
}

static bool is_reserved(const char *path)
{
	for (struct slice name, rest = slice_of(path); slice_next_field(&name, &rest, '/');)
		if (slice_is_caseless(name, ".git") || slice_is(name, TRANSACTION_FOLDER))
			return true;
	return false;
}

static int resolve(const char **out, struct arena *arena, const char *name, int strip,
		   struct tree tree, struct error *err)
{
	*out = path_at_level(arena, name, strip);
	if (!*out && path_escapes(name))
		return error_input(err,
				   "the path %s leaves the tree; make it relative to the "
				   "source's top folder",
				   name);
	if (!*out)
		return error_input(err,
				   "%s names no file at strip level %d; correct the level or "
				   "the name",
				   name, strip);
	if (follow_links(out, arena, tree, err))
		return -1;
	if (is_reserved(*out))
		return error_input(err, "%s is not a source file; remove that part of the patch",
				   *out);
	return 0;
}

/* diff names two files where only one is meant: x.c.orig and x.c, or /tmp/x.c and src/x.c. */
static int choose_name(const char **out, struct arena *arena, const struct change *change,
		       int strip, struct tree tree, struct error *err)
{
	const char *old_path = path_at_level(arena, change->old_name, strip);
	const char *new_path = path_at_level(arena, change->new_name, strip);
	enum file_kind old_kind, new_kind;

	*out = old_path && !new_path ? change->old_name : change->new_name;
	if (!old_path || !new_path || strcmp(old_path, new_path) == 0)
		return 0;
	if (kind_at(&old_kind, tree, old_path, err) || kind_at(&new_kind, tree, new_path, err))
		return -1;
	if (!old_kind == !new_kind
		    ? strlen(old_path) < strlen(new_path) &&
			      (old_kind || slice_starts(slice_of(new_path), old_path))
		    : old_kind != FILE_ABSENT)
		*out = change->old_name;
	return 0;
}

int change_paths(const char **from, const char **to, struct arena *arena,
		 const struct change *change, int strip, struct tree tree, struct error *err)
{
	const char *name;

	if (change->type == CHANGE_RENAME || change->type == CHANGE_COPY) {
		if (resolve(from, arena, change->old_name, strip, tree, err))
			return -1;
		return resolve(to, arena, change->new_name, strip, tree, err);
	}
	if (choose_name(&name, arena, change, strip, tree, err) ||
	    resolve(to, arena, name, strip, tree, err))
		return -1;
	*from = *to;
	return 0;
}

static bool matches_any(const char *path, const char *const *patterns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (path_matches(path, patterns[i]))
			return true;
	return false;
}

enum purpose path_purpose(const char *path)
{
	static const char *const notes[] = {
		"**/changelog",	    "**/changelog.md",	    "**/changelog.rst",
		"**/changelog.txt", "**/changes",	    "**/changes.md",
		"**/changes.rst",   "**/changes.txt",	    "**/news",
		"**/news.md",	    "**/news.rst",	    "**/news.txt",
		"news/*",	    "**/changelog.d/*",	    "**/newsfragments/*",
		"**/news.d/*/**",   "**/releasenotes/*/**",
	};
	static const char *const tests_or_docs[] = {
		"**/doc/*/**",	   "**/docs/*/**",	"**/documentation/*/**",
		"**/man/*/**",	   "**/readme*",	"**/authors",
		"**/thanks",	   "**/*.md",		"**/*.rst",
		"**/*.texi",	   "**/*.pod",		"**/test/*/**",
		"**/tests/*/**",   "**/testsuite/*/**", "**/unittests/*/**",
		"**/regress/*/**", "**/test_*.py",	"**/*_test.*",
		"**/*_tests.*",	   "**/*_unittest.*",
	};
	static const char *const sources[] = { "**/*.[ch]", "**/*.cpp", "**/*.py",
					       "**/*.rs",   "**/*.ts",	"**/*.rb" };
	struct arena scratch = { 0 };
	char *lower = arena_strdup(&scratch, path);
	enum purpose purpose = PURPOSE_CODE;

	for (char *c = lower; *c; c++)
		*c = to_lower(*c);
	if (path_ends(lower, "cmakelists.txt") || path_ends(lower, "meson.build"))
		purpose = PURPOSE_CODE;
	else if (matches_any(lower, notes, COUNT_OF(notes)) &&
		 !matches_any(lower, sources, COUNT_OF(sources)))
		purpose = PURPOSE_RELEASE_NOTES;
	else if (matches_any(lower, tests_or_docs, COUNT_OF(tests_or_docs)))
		purpose = PURPOSE_TESTS_OR_DOCS;
	arena_free(&scratch);
	return purpose;
}

#include "ops/revisions.h"

#include <string.h>

#include "git/history.h"

static void add_once(struct commits *commits, struct arena *arena, const struct commit *commit)
{
	for (size_t i = 0; i < commits->count; i++)
		if (commits->items[i] == commit)
			return;
	ARRAY_PUSH(arena, commits, commit);
}

static int resolve_end(const char **out, struct arena *arena, struct repository *repository,
		       struct slice end, struct error *err)
{
	return repository_resolve(out, repository, end.len ? slice_string(arena, end) : "HEAD",
				  err);
}

int revisions_add(struct commits *commits, struct arena *arena, struct repository *repository,
		  const char *revision, struct error *err)
{
	struct commit_range range = { .merges = MERGES_ONLY_FIRST_PARENTS };
	struct slice text = slice_of(revision);
	size_t dots = slice_find(text, SLICE(".."));
	const struct commit *commit;
	struct commits found;

	if (strstr(revision, "..."))
		return error_input(err, "'%s' has three dots; write a range as A..B", revision);
	if (dots == SLICE_NOT_FOUND) {
		if (repository_resolve(&range.until, repository, revision, err) ||
		    commit_read(&commit, repository, range.until, err))
			return -1;
		add_once(commits, arena, commit);
		return 0;
	}
	if (resolve_end(&range.since, arena, repository, slice_take(text, dots), err) ||
	    resolve_end(&range.until, arena, repository, slice_skip(text, dots + 2), err) ||
	    history_range(&found, repository, &range, err))
		return -1;
	if (!found.count)
		return error_input(err, "the range %s holds no commit; the older end comes first",
				   revision);
	for (size_t i = 0; i < found.count; i++)
		add_once(commits, arena, found.items[i]);
	return 0;
}

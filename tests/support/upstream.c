#include "support/upstream.h"

#include "base/text.h"

const char *upstream_shell(const char *script)
{
	return scratch_shell("export GIT_CONFIG_GLOBAL=\"$PWD/gitconfig\" GIT_CONFIG_NOSYSTEM=1\n"
			     "[ -d up ] || { git init -q -b main up && "
			     "git -C up config user.name Upstream && "
			     "git -C up config user.email upstream@example.invalid; }\n"
			     "cd up && %s",
			     script);
}

const char *upstream_commit(const char *subject, const char *script)
{
	return upstream_shell(arena_printf(
		test_arena,
		"%s && git add -A && git commit -q --allow-empty -m %s && git rev-parse HEAD",
		script, text_for_shell(test_arena, subject)));
}

struct repository *scratch_repository(const char *name)
{
	struct repository *repository = NULL;

	assert_ok(repository_open(&repository, test_context(), scratch_path(name), &test_error));
	return repository;
}

#include "ops/backport/forge.h"
#include "support/unit.h"

#define HOST "https://forge.invalid/"

TEST(a_page_is_known_by_its_path)
{
	static const struct {
		const char *given, *plain, *project;
		enum forge_page page;
	} cases[] = {
		{ "a/b/commit/0123abc", "a/b/commit/0123abc", "a/b", FORGE_COMMIT },
		{ "a/b/commit/0123abc.diff?w=1#diff-1", "a/b/commit/0123abc", "a/b", FORGE_COMMIT },
		{ "a/b/pull/7/", "a/b/pull/7", "a/b", FORGE_PULL_REQUEST },
		{ "a/b/pull/7/files#r12", "a/b/pull/7", "a/b", FORGE_PULL_REQUEST },
		{ "a/b/pull/7/commits", "a/b/pull/7", "a/b", FORGE_PULL_REQUEST },
		{ "a/b/pull/7/commits/0123abc", "a/b/commit/0123abc", "a/b", FORGE_COMMIT },
		{ "pull/commit/pulls/7.patch", "pull/commit/pulls/7", "pull/commit",
		  FORGE_PULL_REQUEST },
		{ "a/g/b/-/commit/0123abc", "a/g/b/-/commit/0123abc", "a/g/b", FORGE_COMMIT },
		{ "a/b/-/merge_requests/7/diffs", "a/b/-/merge_requests/7", "a/b",
		  FORGE_PULL_REQUEST },
		{ "a/b/-/merge_requests/7/diffs?commit_id=0123abc", "a/b/-/commit/0123abc", "a/b",
		  FORGE_COMMIT },
		{ "a/b/compare/v1...fix/x", "a/b/compare/v1...fix/x", "a/b", FORGE_COMPARISON },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct forge_link link;

		assert_true(forge_link_parse(&link, test_arena,
					     arena_printf(test_arena, HOST "%s", cases[i].given)));
		assert_string_equal(link.url, arena_printf(test_arena, HOST "%s", cases[i].plain));
		assert_string_equal(link.project, cases[i].project);
		assert_int_equal(link.page, cases[i].page);
	}
}

TEST(other_pages_are_refused_unless_they_are_patches)
{
	static const char *const others[] = { HOST "a/b", HOST "a/b/issues/7",
					      HOST "a/b/commit/main",
					      HOST "a/b/pull/7/files/0123abc..4567def",
					      "ftp://forge.invalid/a/b/pull/7" };
	struct forge_link link;

	for (size_t i = 0; i < COUNT_OF(others); i++)
		assert_false(forge_link_parse(&link, test_arena, others[i]));
	assert_true(forge_link_parse(&link, test_arena, HOST "fix.patch?raw=1"));
	assert_string_equal(link.url, HOST "fix.patch?raw=1");
	assert_null(link.repository);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(a_page_is_known_by_its_path),
		UNIT_TEST(other_pages_are_refused_unless_they_are_patches),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

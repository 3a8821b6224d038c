#include "ops/upstream.h"
#include "support/unit.h"

TEST(a_download_names_its_repository)
{
	static const char *const cases[][2] = {
		{ "https://github.com/a/b/archive/refs/tags/v1.tar.gz", "https://github.com/a/b" },
		{ "https://github.com/a/b/releases/download/v1/b.tgz", "https://github.com/a/b" },
		{ "https://codeload.github.com/a/b/tar.gz/v1", "https://github.com/a/b" },
		{ "https://api.github.com/repos/a/b/tarball/v1", "https://github.com/a/b" },
		{ "http://forge.invalid:81/a/g/b/-/archive/1/b.zip",
		  "http://forge.invalid:81/a/g/b" },
		{ "https://forge.invalid/pub/b.git/snapshot/b-1.tar.gz",
		  "https://forge.invalid/pub/b.git" },
		{ "https://bitbucket.org/a/b/get/v1.tar.gz", "https://bitbucket.org/a/b" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(upstream_of_url(test_arena, cases[i][0]), cases[i][1]);
}

TEST(a_package_index_names_none)
{
	assert_null(upstream_of_url(test_arena, "https://pypi.org/packages/source/b/b/b-1.tar.gz"));
	assert_null(upstream_of_url(test_arena, "https://registry.npmjs.org/b/-/b-1.tgz"));
	assert_null(upstream_of_url(test_arena, "../b-1.tar.gz"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(a_download_names_its_repository),
		UNIT_TEST(a_package_index_names_none),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

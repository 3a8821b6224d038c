#include "support/unit.h"
#include "tree/layers.h"

static struct tree two_layers(const char *folder)
{
	scratch_write("upper/sub/both", "upper");
	scratch_write("lower/both", "lower");
	scratch_write("lower/only", "lower");
	return tree_of_layers(test_arena, tree_of_folder(test_arena, scratch_path("upper")),
			      tree_of_folder(test_arena, scratch_path("lower")), folder);
}

TEST(the_lower_tree_shows_in_its_folder_where_the_upper_has_nothing)
{
	struct tree tree = two_layers("sub");
	struct file file;

	assert_ok(tree_read(&file, tree, "sub/both", &test_error));
	assert_slice(file.content, "upper");
	assert_ok(tree_read(&file, tree, "sub/only", &test_error));
	assert_slice(file.content, "lower");
	assert_ok(tree_read(&file, tree, "only", &test_error));
	assert_int_equal(file.kind, FILE_ABSENT);
}

TEST(a_path_in_both_is_listed_once)
{
	struct strings paths;

	assert_ok(tree_list(&paths, two_layers("sub"), &test_error));
	assert_int_equal(paths.count, 2);
	assert_true(strings_contain(&paths, "sub/both") && strings_contain(&paths, "sub/only"));
}

TEST(the_way_to_the_lower_tree_is_folders_though_the_upper_lacks_them)
{
	struct tree tree = two_layers("vendor/lib");
	const char *const folders[] = { "vendor", "vendor/lib", "sub" };
	enum file_kind kind;
	struct file file;

	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		assert_ok(tree_kind(&kind, tree, folders[i], &test_error));
		assert_ok(tree_read(&file, tree, folders[i], &test_error));
		assert_int_equal(kind, FILE_FOLDER);
		assert_int_equal(file.kind, FILE_FOLDER);
	}
	assert_ok(tree_kind(&kind, tree, "vendor/lib/only", &test_error));
	assert_int_equal(kind, FILE_REGULAR);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(the_lower_tree_shows_in_its_folder_where_the_upper_has_nothing),
		UNIT_TEST(a_path_in_both_is_listed_once),
		UNIT_TEST(the_way_to_the_lower_tree_is_folders_though_the_upper_lacks_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

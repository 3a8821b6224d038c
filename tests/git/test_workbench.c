#include "git/workbench.h"
#include "support/unit.h"

static const struct signature packager = { "Packager", "packager@example.invalid", 1700000000 };

static struct repository *create(const char **head)
{
	struct repository *repository = NULL;

	scratch_write("bench/a.c", "one\r\n");
	scratch_write("bench/.gitignore", "*.c\n");
	scratch_write("bench/.gitattributes", "* text\n");
	assert_ok(workbench_create(&repository, test_context(), scratch_path("bench"), &packager,
				   "Start\n", &test_error));
	assert_ok(repository_resolve(head, repository, WORKBENCH_BRANCH, &test_error));
	return repository;
}

TEST(ignored_files_are_committed_with_their_own_bytes)
{
	const char *head;
	struct repository *repository = create(&head);
	struct file file;

	assert_ok(commit_read_file(&file, repository, head, "a.c", &test_error));
	assert_slice(file.content, "one\r\n");
}

TEST(a_commit_keeps_each_kind_of_file)
{
	struct file_edit edits[] = {
		{ "a.c" },
		{ "link", .after = { FILE_SYMLINK, SLICE("run") } },
		{ "run", .after = { FILE_EXECUTABLE, SLICE("true\n") } },
	};
	const char *head, *commit;
	struct repository *repository = create(&head);

	assert_ok(workbench_commit(&commit, repository, head,
				   &(struct file_edits){ edits, COUNT_OF(edits) }, &packager,
				   "Change\n", &test_error));
	assert_string_equal(
		scratch_shell("git -C bench diff --summary --no-renames %s %s", head, commit),
		" delete mode 100644 a.c\n create mode 120000 link\n create mode 100755 run");
}

TEST(what_git_cannot_record_is_named)
{
	const char *head, *commit;
	struct repository *repository = create(&head), *again;

	assert_fails(workbench_commit(&commit, repository, head, &(struct file_edits){ 0 },
				      &(struct signature){ "<Packager>", "" }, "Change\n",
				      &test_error),
		     STATUS_INPUT, "cannot record the author <Packager>");
	assert_fails(workbench_create(&again, test_context(), scratch_path("bench"), &packager,
				      "Start\n", &test_error),
		     STATUS_ENVIRONMENT, "cannot make a repository in");
}

TEST(a_lock_of_gits_stops_a_write)
{
	const char *head;
	struct repository *repository = create(&head);

	scratch_write("bench/.git/index.lock", "");
	scratch_write("bench/.git/refs/tags/root.lock", "");
	assert_fails(workbench_move_head(repository, head, &test_error), STATUS_ENVIRONMENT,
		     "index is locked");
	assert_fails(workbench_name(repository, "refs/tags/root", head, &test_error),
		     STATUS_ENVIRONMENT, "root.lock");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(ignored_files_are_committed_with_their_own_bytes),
		UNIT_TEST(a_commit_keeps_each_kind_of_file),
		UNIT_TEST(what_git_cannot_record_is_named),
		UNIT_TEST(a_lock_of_gits_stops_a_write),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

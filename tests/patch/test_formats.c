/* Patches as people save them: each either gives the right file or is refused. */
#include "patch/mail.h"
#include "patch/names.h"
#include "support/judging.h"

#define HEADER "--- a/f\n+++ b/f\n"
#define CONTEXT "*** a/f\n--- b/f\n***************\n"
#define BINARY "diff --git a/f b/f\nindex 1..2 100644\nGIT binary patch\n"
#define OLD "ant\nbee\ncat\ndog\n"
#define NEW "ant\nbat\ncat\ndog\n"
#define BODY " ant\n-bee\n+bat\n cat\n"

static const struct {
	const char *name, *patch, *old, *new;
} accepted[] = {
	{ "plain", HEADER "@@ -1,3 +1,3 @@\n" BODY, OLD, NEW },
	{ "no last newline in the patch", HEADER "@@ -1,3 +1,3 @@\n ant\n-bee\n+bat\n cat", OLD,
	  NEW },
	{ "dates after spaces",
	  "--- f.orig  2024-01-01 10:00:00\n+++ f  2024-01-02 10:00:00\n@@ -1,3 +1,3 @@\n" BODY,
	  OLD, NEW },
	{ "an absolute name beside the right one", "--- /tmp/saved\n+++ f\n@@ -1,3 +1,3 @@\n" BODY,
	  OLD, NEW },
	{ "a real file dated at the epoch",
	  "--- a/f\t1970-01-01 00:00:00\n+++ b/f\t1970-01-01 00:00:00\n@@ -1,3 +1,3 @@\n" BODY, OLD,
	  NEW },
	{ "a list after the hunk", HEADER "@@ -1,3 +1,3 @@\n" BODY "\n- tested\n- twice\n", OLD,
	  NEW },
	{ "deleted by Mercurial",
	  "--- a/f\tMon Jan 01 00:00:00 2024 +0000\n+++ b/f\tThu Jan 01 00:00:00 1970 +0000\n@@ -1 "
	  "+0,0 @@\n-ant\n",
	  "ant\n", NULL },
	{ "a removed rule beyond the counts", HEADER "@@ -1 +1 @@\n-t\n+T\n---\n\n b\n",
	  "t\n--\n\nb\n", "T\n\nb\n" },
	{ "counts too low", HEADER "@@ -1,2 +1,1 @@\n" BODY, OLD, NEW },
	{ "counts too high before a signature", HEADER "@@ -1,4 +1,3 @@\n" BODY "-- \n2.43.0\n",
	  OLD, NEW },
	{ "prose after the hunk", HEADER "@@ -1,3 +1,3 @@\n" BODY "\nThanks.\n", OLD, NEW },
	{ "a hunk quoted in the message",
	  "See:\n@@ -9,1 +9,1 @@\n-x\n+y\n\n" HEADER "@@ -1,3 +1,3 @@\n" BODY, OLD, NEW },
	{ "blank context trimmed from the end", HEADER "@@ -1,3 +1,3 @@\n ant\n-bee\n+bat\n",
	  "ant\nbee\n\n", "ant\nbat\n\n" },
	{ "context that starts with a tab", HEADER "@@ -1,3 +1,3 @@\n\tant\n-bee\n+bat\n cat\n",
	  "\tant\nbee\ncat\n", "\tant\nbat\ncat\n" },
	{ "a removed rule of dashes", HEADER "@@ -1,3 +1,2 @@\n ant\n---\n cat\n", "ant\n--\ncat\n",
	  "ant\ncat\n" },
	{ "no context", HEADER "@@ -2 +2 @@\n-bee\n+bat\n@@ -3,0 +4 @@\n+cow\n", OLD,
	  "ant\nbat\ncat\ncow\ndog\n" },
	{ "CRLF patch on LF",
	  "--- a/f\r\n+++ b/f\r\n@@ -1,3 +1,3 @@\r\n ant\r\n-bee\r\n+bat\r\n cat\r\n", OLD, NEW },
	{ "CRLF patch on CRLF", "--- a/f\r\n+++ b/f\r\n@@ -1,2 +1,2 @@\r\n-ant\r\n+ape\r\n bee\r\n",
	  "ant\r\nbee\r\n", "ape\r\nbee\r\n" },
	{ "LF patch on CRLF", HEADER "@@ -1,3 +1,3 @@\n" BODY, "ant\r\nbee\r\ncat\r\n",
	  "ant\r\nbat\r\ncat\r\n" },
	{ "a change of endings", HEADER "@@ -1 +1 @@\n-ant\r\n+ant\n", "ant\r\n", "ant\n" },
	{ "gains a last newline",
	  HEADER "@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\n+b\n", "a", "a\nb\n" },
	{ "emptied, not deleted", HEADER "@@ -1 +0,0 @@\n-ant\n", "ant\n", "" },
	{ "deleted by its date",
	  "--- a/f\t2024-01-01\n+++ b/f\t1969-12-31 16:00:00 -0800\n@@ -1 +0,0 @@\n-ant\n", "ant\n",
	  NULL },
	{ "context diff with no last newline",
	  CONTEXT "*** 1 ****\n! ant\n\\ No newline at end of file\n--- 1 ----\n! bee\n", "ant",
	  "bee\n" },
	{ "Subversion's labels", "--- f (revision 7)\n+++ f (working copy)\n@@ -1,3 +1,3 @@\n" BODY,
	  OLD, NEW },
	{ "a backup's name beside the right one", "--- f\n+++ f.new\n@@ -1,3 +1,3 @@\n" BODY, OLD,
	  NEW },
	{ "a git header whose hunks were deleted",
	  "diff --git a/g b/g\nindex 1..2 100644\ndiff --git a/f b/f\n" HEADER
	  "@@ -1,3 +1,3 @@\n" BODY,
	  OLD, NEW },
	{ "a header that outlived its decoding",
	  "Content-Transfer-Encoding: quoted-printable\n\n" HEADER "@@ -1,3 +1,3 @@\n" BODY, OLD,
	  NEW },
	{ "a signature of indented lines", HEADER "@@ -1,3 +1,3 @@\n" BODY "-- \n The Packager\n",
	  OLD, NEW },
	{ "counts too low before blank lines", HEADER "@@ -1,2 +1,1 @@\n" BODY "\n\n", OLD, NEW },
	{ "context diff that only adds",
	  CONTEXT "*** 1,2 ****\n--- 1,3 ----\n  ant\n+ ape\n  bee\n", OLD,
	  "ant\nape\nbee\ncat\ndog\n" },
	{ "context diff that only removes",
	  CONTEXT "*** 1,3 ****\n  ant\n- bee\n  cat\n--- 1,2 ----\n", OLD, "ant\ncat\ndog\n" },
};

static const struct {
	const char *patch, *words;
} refused[] = {
	{ "<!DOCTYPE html>\n", "web page" },
	{ "\n", "no diff" },
	{ HEADER "@@ -1,9 +1,7 @@\n ant\n-bee\n", "line 6: the hunk of line 3 is cut short" },
	{ HEADER "@@ -1,3 +1,3 @@\n ant\nwrapped by a mailer\n-bee\n+bat\n cat\n",
	  "cut short or damaged" },
	{ HEADER "@@ -1,3 +1,3 @@\n" BODY "prose\n@@ -9 +9 @@\n-x\n+y\n",
	  "line 9: this hunk is cut off" },
	{ "+++ b/f\n@@ -1,3 +1,3 @@\n" BODY, "cut off" },
	{ HEADER "@@ -x +1 @@\n", "line 3: a hunk starts" },
	{ "diff --git a/f b/f\nnew file mode 100644\nindex 0000000..1234567\n",
	  "a hunk is missing" },
	{ "diff --git a/f b/f\nindex 1..2 100644\nGIT binary patch\nliteral 9\nAzzzzz\n\n",
	  "damaged" },
	{ "diff --git a/f b/f\nGIT binary patch\nliteral 999999999999\n", "over the limit" },
	{ HEADER "@@ -1,3 +1,3 @@\n" BODY "  --- a/g\n  +++ b/g\n  @@ -1 +1 @@\n", "cut off" },
	{ HEADER "@@ -1,3 +1,3 @@\n" BODY "diff a/g b/g\n1c1\n< x\n---\n> y\n", "cut off" },
	{ HEADER "@@ -1,3 +1,3 @@\n" BODY "diff --git a/g b/g\n", "a hunk is missing" },
	{ "Content-Transfer-Encoding: quoted-printable\n\n" HEADER "@@ -1 +1 @@\n-a\n+a=3D1\n",
	  "quoted-printable" },
	{ "--- a/f\r+++ b/f\r", "CR alone" },
	{ "diff --cc f\n", "combined diff" },
	{ "--- /dev/null\n+++ /dev/null\n@@ -0,0 +1 @@\n+a\n", "both names above are /dev/null" },
	{ HEADER "@@ -0,0 +0,0 @@\n@@ -1 +1 @@\n-a\n+b\n", "the hunk above is empty" },
	{ "diff --git a/f b/f\n" HEADER, "a hunk is missing" },
	{ "diff --git a/f b/g\nrename from f\nrename to g\nindex 1..2\n", "a hunk is missing" },
	{ "diff --git a/f b/g\nold mode 100644\nnew mode 100755\n",
	  "cannot tell the two names apart" },
	{ BINARY "\n", "the binary hunk is missing" },
	{ BINARY "literal 1\n1zzzzz\n\n", "damaged" },
	{ BINARY "literal 1\nAzzz\n\n", "damaged" },
	{ BINARY "literal 1\nAzz\"zz\n\n", "damaged" },
	{ CONTEXT "*** x ****\n", "damaged" },
	{ CONTEXT "*** 2,1 ****\n", "damaged" },
	{ CONTEXT "*** 1,3 ****\n  ant\n- bee\n--- 1 ----\n", "damaged" },
	{ CONTEXT "*** 1,3 ****\n  ant\n! bee\n  cat\n--- 1,2 ----\n  ant\n! bat\n", "damaged" },
	{ CONTEXT "*** 1,2 ****\n  ant\n! bee\n--- 1,2 ----\n", "damaged" },
};

static const char *outcome(const char *name, const char *text)
{
	return arena_printf(test_arena, "%s: %s", name, text ? text : "(no file)");
}

TEST(odd_forms_give_the_right_file_once)
{
	for (size_t i = 0; i < COUNT_OF(accepted); i++) {
		const char *const *patch = LIST(accepted[i].patch), *name = accepted[i].name;
		struct judged_series first =
			judge_patches(patch, tree_of_texts(LIST("f", accepted[i].old)), NULL);
		struct judged_series again = judge_patches(patch, first.result, NULL);

		assert_string_equal(outcome(name, first.verdicts), outcome(name, "applies"));
		assert_string_equal(outcome(name, again.verdicts), outcome(name, "merged"));
		assert_string_equal(outcome(name, text_in(again.result, "f")),
				    outcome(name, accepted[i].new));
	}
}

TEST(damaged_patches_are_refused)
{
	struct patch *patch;

	for (size_t i = 0; i < COUNT_OF(refused); i++)
		assert_fails(
			patch_parse(&patch, test_arena, slice_of(refused[i].patch), &test_error),
			STATUS_INPUT, refused[i].words);
}

TEST(a_git_name_is_not_cut_at_what_looks_like_a_date)
{
	struct tree tree = judge_patches(LIST(patch_between("My Sun (1).txt", NULL, "a\n")),
					 tree_empty(), NULL)
				   .result;

	assert_string_equal(text_in(tree, "My Sun (1).txt"), "a\n");
}

TEST(names_survive_quoting)
{
	const char *name = "caf\xc3\xa9 \"x\"\t\\";
	struct slice quoted = slice_of(name_quote(test_arena, name));

	assert_slice(quoted, "\"caf\\303\\251 \\\"x\\\"\\t\\\\\"");
	assert_string_equal(name_unquote(test_arena, &quoted), name);
	assert_null(name_unquote(test_arena, &SLICE("\"a\\000\"")));
}

TEST(git_reads_the_mail_header_that_we_write)
{
	struct patch_commit written = {
		.author_name = "Upstr\xc3\xa9"
			       "am, Team",
		.author_email = "upstream@example.invalid",
		.subject = "Caf\xc3\xa9 in a subject that is too long for just one encoded word",
		.date = mail_format_date(test_arena, 1704067200, -90),
		.body = "Why\n--- a/x\n",
	};
	struct buffer mail = { test_arena };
	int64_t seconds;
	int offset;

	mail_write_header(&mail, &written);
	scratch_write("mail", buffer_string(&mail));
	const char *read = scratch_shell("git mailinfo message patch <mail; cat message");
	assert_contains(read, written.subject);
	assert_contains(read, written.author_name);
	assert_contains(read, "Date: Sun, 31 Dec 2023 22:30:00 -0130\n\nWhy\n> --- a/x");

	struct patch_commit again = { buffer_slice(&mail) };
	mail_read_header(&again, test_arena);
	assert_string_equal(again.subject, written.subject);
	assert_string_equal(again.author_name, written.author_name);
	assert_true(mail_parse_date(&seconds, &offset, again.date));
	assert_int_equal(seconds, 1704067200);
	assert_int_equal(offset, -90);
}

TEST(a_subject_becomes_a_harmless_file_name)
{
	assert_string_equal(mail_file_stem(test_arena, "../Fix: $(rm) {{ x }} # [win]"),
			    "Fix-rm-x-win");
	assert_string_equal(mail_file_stem(test_arena, "..."), "change");
}

TEST(a_compressed_patch_is_told_from_text)
{
	struct patch *patch;

	assert_fails(patch_parse(&patch, test_arena, SLICE("\x1f\x8b\x08\0\0\n"), &test_error),
		     STATUS_INPUT, "decompress it");
}

TEST(quoted_names_are_read_from_a_header_with_no_hunk)
{
	struct tree tree =
		judge_patches(LIST("diff --git \"a/\\303\\251\" \"b/\\303\\251 2\"\n"
				   "rename from \"\\303\\251\"\nrename to \"\\303\\251 2\"\n"),
			      tree_of_texts(LIST("\303\251", OLD)), NULL)
			.result;

	assert_null(text_in(tree, "\303\251"));
	assert_string_equal(text_in(tree, "\303\251 2"), OLD);
}

TEST(git_reads_a_name_with_punctuation_and_a_body_that_is_not_ascii)
{
	const char *from = "From 0123456789012345678901234567890123456789 on";
	struct patch_commit written = { .author_name = "Team, \"Upstream\"",
					.author_email = "upstream@example.invalid",
					.subject = "Fix",
					.body = arena_printf(test_arena, "Caf\303\251\n%s", from) };
	struct buffer mail = { test_arena };

	mail_write_header(&mail, &written);
	scratch_write("mail", buffer_string(&mail));
	const char *read = scratch_shell("git mailinfo message patch <mail; cat message");
	assert_contains(read, "Author: Team, \"Upstream\"\n");
	assert_contains(read, arena_printf(test_arena, "Caf\303\251\n> %s", from));
	assert_contains(buffer_string(&mail), "charset=UTF-8");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(odd_forms_give_the_right_file_once),
		UNIT_TEST(damaged_patches_are_refused),
		UNIT_TEST(a_git_name_is_not_cut_at_what_looks_like_a_date),
		UNIT_TEST(names_survive_quoting),
		UNIT_TEST(git_reads_the_mail_header_that_we_write),
		UNIT_TEST(a_subject_becomes_a_harmless_file_name),
		UNIT_TEST(a_compressed_patch_is_told_from_text),
		UNIT_TEST(quoted_names_are_read_from_a_header_with_no_hunk),
		UNIT_TEST(git_reads_a_name_with_punctuation_and_a_body_that_is_not_ascii),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

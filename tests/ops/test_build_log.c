#include "ops/diagnose/log.h"
#include "ops/diagnose/owner.h"
#include "support/unit.h"

/* Each error as "path:line message", then its chain, its quoted source and its count. */
static const char *errors_of(const char *text)
{
	struct build_log log = build_log_parse(test_arena, slice_of(text));
	struct buffer out = { test_arena };

	ARRAY_EACH(const struct diagnostic, error, &log.errors) {
		buffer_printf(&out, "%s%s:%zu %s", out.len ? "\n" : "", error->at.path,
			      error->at.line, error->message);
		ARRAY_EACH(const struct location, at, &error->chain)
			buffer_printf(&out, " <%s %s:%zu", role_name(at->role), at->path, at->line);
		if (error->source)
			buffer_printf(&out, " {%s}", error->source);
		if (error->count > 1)
			buffer_printf(&out, " x%zu", error->count);
	}
	return buffer_string(&out);
}

TEST(every_dialect_and_prefix_gives_the_same_error)
{
	static const char *const forms[] = {
		"src/a.h:12:5: error: no 'x'",
		"src/a.h:12:\u00a0fatal error: no \u2018x\u2019",
		"./src/b/../a.h(12): error: no 'x'",
		"src/a.h(12): error #20-D: no 'x'",
		"src/a.h(12): catastrophic error: no 'x'",
		"src\\a.h(12,5): error C2065: no 'x' [C:\\my work\\a.vcxproj]\r",
		"src\\a.h(12) : fatal error C1083: no 'x'",
		"src\\a.h(12): error : no 'x'",
		"\033[01m\033[Ksrc/a.h:12:5:\033[m \033[1;31merror: \033[mno 'x'",
		"src/a.h:12:5: error: no \033]8;;url\a'x'\033]8;;\033\\",
	};
	static const char *const prefixes[] = {
		"",
		"2026-01-02T03:04:05.6789012Z ",
		"2026-01-02T03:04:05.6789012Z ##[error]",
		"2026-01-02 03:04:05,678 ",
		"[03:04:05] ",
		"    12>",
		"  12:3>  ",
		"[12/930] ",
		"[ 45%] ",
		"[11/930] Building a.o\r",
		"#7 12.34 ",
		" \u2502 \u2502 ",
		"linux_64\tRun the build\t2026-01-02T03:04:05.6Z ",
		"cargo:warning=",
		"some-wrapper | ",
		"warning: crate@1.0: ",
	};

	for (size_t i = 0; i < COUNT_OF(forms); i++)
		for (size_t j = 0; j < COUNT_OF(prefixes); j++)
			assert_string_equal(errors_of(arena_printf(test_arena, "%s%s\n",
								   prefixes[j], forms[i])),
					    "src/a.h:12 no 'x'");
}

TEST(rooted_paths_keep_their_spaces)
{
	assert_string_equal(errors_of("3>C:\\Program Files (x86)\\k\\a.h(7): error C1: m"),
			    "C:/Program Files (x86)/k/a.h:7 m");
	assert_string_equal(errors_of("out: /my work/a.c:7:1: error: m"), "/my work/a.c:7 m");
}

TEST(gcc_puts_its_chain_first)
{
	assert_string_equal(errors_of("In file included from b.h:2,\n"
				      "                 from m.cc:1:\n"
				      "a.h: In instantiation of 'void f(T) [with T = int]':\n"
				      "b.h:8:3:   required from 'void g()'\n"
				      "m.cc:4:6:   required from here\n"
				      "a.h:5:9: error: bad\n"
				      "    5 |   t.x = \"c.h:1: error: quoted\";\n"
				      "      |   ~~^~\n"
				      "In file included from z.h:1:\n"
				      "d.h:3:1: note: in expansion of macro 'M'\n"
				      "e.h:9:1: note: declared here\n"
				      "a.h:6:1: error: worse\n"),
			    "a.h:5 bad <include b.h:2 <include m.cc:1 <instantiation b.h:8"
			    " <instantiation m.cc:4 <macro d.h:3 <note e.h:9"
			    " {t.x = \"c.h:1: error: quoted\";}\n"
			    "a.h:6 worse");
}

TEST(the_others_put_it_last)
{
	assert_string_equal(
		errors_of("a.h:5:9: error: bad\n"
			  "  t.x; // c.h:1: error: quoted\n"
			  "  ~ ^\n"
			  "m.cc:4:6: note: in instantiation of 'f<int>' requested here\n"),
		"a.h:5 bad <instantiation m.cc:4 {t.x; // c.h:1: error: quoted}");
	assert_string_equal(errors_of("a.h(5): error: bad\n"
				      "      argument types are: (int)\n"
				      "  f(t);\n"
				      "  ^\n"
				      "    detected during:\n"
				      "      instantiation of \"void f(T)\" at line 8\n"
				      "      instantiation of \"void g()\" at line 4 of m.cu\n"
				      "old.cu(3): here\n"),
			    "a.h:5 bad <instantiation a.h:8 <instantiation m.cu:4"
			    " <instantiation old.cu:3 {f(t);}");
	assert_string_equal(errors_of("a.h(5): error C2039: bad\n"
				      "m.cc(4): message : see reference to function template\n"),
			    "a.h:5 bad <instantiation m.cc:4");
}

TEST(a_warnings_chain_is_not_an_errors)
{
	assert_string_equal(errors_of("a.c:1:1: error: one\n"
				      "In file included from w.c:1:\n"
				      "w.h:2:1: warning: hm\n"
				      "w.h:9:1: note: declared here\n"
				      "a.c:2:1: error: two\n"),
			    "a.c:1 one\na.c:2 two");
}

TEST(parallel_jobs_keep_their_own_chains)
{
	assert_string_equal(errors_of("1>a.h(1): error C1: one\n"
				      "2>b.h(2): error C2: two\n"
				      "1>x.h(3): note: see declaration\n"
				      "2>y.h(4): note: see declaration\n"),
			    "a.h:1 one <note x.h:3\nb.h:2 two <note y.h:4");
	assert_string_equal(errors_of("a.h: In instantiation of 'f':\n"
				      "a.cc:4:6:   required from here\n"
				      "[3/9] Building c.o\n"
				      "b.c: In function 'g':\n"
				      "b.c:7:1: warning: hm\n"
				      "a.h:5:9: error: bad\n"),
			    "a.h:5 bad <instantiation a.cc:4");
}

TEST(repeats_fold_and_the_rest_is_counted)
{
	struct buffer text = { test_arena };

	assert_string_equal(errors_of("In file included from a.c:1:\nx.h:1:1: error: m\n"
				      "In file included from b.c:2:\nx.h:1:1: error: m\n"),
			    "x.h:1 m <include a.c:1 <include b.c:2 x2");
	for (int line = 1; line <= LOG_ERROR_LIMIT + 7; line++)
		buffer_printf(&text, "a.c:%d:1: error: m\n", line);
	struct build_log log = build_log_parse(test_arena, buffer_slice(&text));
	assert_int_equal(log.errors.count, LOG_ERROR_LIMIT);
	assert_int_equal(log.not_kept, 7);
}

TEST(other_failures_are_no_compiler_errors)
{
	struct build_log log = build_log_parse(
		test_arena, SLICE("conftest.c:11:10: fatal error: none.h: No such file\n"
				  "+ echo \"a.c:1: error: in a script\"\n"
				  "gcc -Werror -c error.c\n"
				  "12:30:45: error: a service is down\n"
				  "a.c:(.text+0x5): undefined reference to `f'\n"
				  "collect2: error: ld returned 1 exit status\n"
				  "C:\\cuda.targets(799,9): error MSB3721: exited with code 1\n"
				  "make: *** [Makefile:12: all] Error 1\n"));

	assert_int_equal(log.errors.count, 0);
	assert_int_equal(log.probes, 1);
	assert_contains(log.failure, "error");
}

TEST(a_path_tells_its_owner)
{
	static const char *const cases[][2] = {
		{ "/b/conda-bld/p_1/work/src/a.c", "source - src/a.c" },
		{ "$SRC_DIR/src/a.c", "source - src/a.c" },
		{ "../../src/a.c", "source - src/a.c" },
		{ "/c/envs/e/conda-bld/p_1/work/a.c", "source - a.c" },
		{ "C:/b/work/Release/_deps/cutlass-src/include/a.h",
		  "vendored cutlass include/a.h" },
		{ "../third_party/a/external/b/b.h", "vendored b b.h" },
		{ "/vendor/me/work/a.c", "source - a.c" },
		{ "/work/p_1/_h_env_placehold_pl/include/a.h", "installed - include/a.h" },
		{ "%PREFIX%/Library/include/a.h", "installed - Library/include/a.h" },
		{ "$PREFIX/include/x/third_party/y/a.h",
		  "installed - include/x/third_party/y/a.h" },
		{ "/usr/local/mine/include/a.h", "installed - include/a.h" },
		{ "/usr/local/miniconda/conda-bld/p_1/work/a.c", "source - a.c" },
		{ "/usr/local/miniconda/envs/e/include/a.h", "installed - include/a.h" },
		{ "/usr/local/miniconda/conda-bld/p_1/_build_env/a.h", "system - a.h" },
		{ "$SRC_DIR/src/envs/atari/a.cc", "source - src/envs/atari/a.cc" },
		{ "/usr/include/c++/12/tuple", "system - 12/tuple" },
		{ "$BUILD_PREFIX/x86_64/sysroot/usr/include/stdio.h", "system - stdio.h" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct owner owner = owner_of_path(test_arena, cases[i][0], "/usr/local/mine");

		assert_string_equal(arena_printf(test_arena, "%s %s %s",
						 owner_kind_name(owner.kind),
						 owner.name ? owner.name : "-", owner.file),
				    cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(every_dialect_and_prefix_gives_the_same_error),
		UNIT_TEST(rooted_paths_keep_their_spaces),
		UNIT_TEST(gcc_puts_its_chain_first),
		UNIT_TEST(the_others_put_it_last),
		UNIT_TEST(a_warnings_chain_is_not_an_errors),
		UNIT_TEST(parallel_jobs_keep_their_own_chains),
		UNIT_TEST(repeats_fold_and_the_rest_is_counted),
		UNIT_TEST(other_failures_are_no_compiler_errors),
		UNIT_TEST(a_path_tells_its_owner),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

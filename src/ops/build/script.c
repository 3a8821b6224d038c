#include "ops/build/script.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/thread.h"
#include "recipe/platform.h"

/* The hash depends on solving the requirements, which is the builder's job. */
#define STAND_IN_HASH "0000000"

/* Compilers' packages set CC and the like from these scripts. The build prefix comes last. */
#define ACTIVATE_AND_RUN                                                                           \
	"activate() {\n"                                                                           \
	"  export CONDA_PREFIX=$1\n"                                                               \
	"  shift\n"                                                                                \
	"  for script in \"$CONDA_PREFIX\"/etc/conda/activate.d/*.sh; do\n"                        \
	"    if [ -f \"$script\" ]; then . \"$script\"; fi\n"                                      \
	"  done\n"                                                                                 \
	"}\n"                                                                                      \
	"activate \"$PREFIX\"\n"                                                                   \
	"[ \"$BUILD_PREFIX\" = \"$PREFIX\" ] || activate \"$BUILD_PREFIX\"\n"                      \
	"exec \"$@\"\n"

static const struct interpreter {
	const char *name, *ending, *program;
	const char *inline_option; /* that runs the next argument as the script */
} interpreters[] = {
	{ "bash", ".sh", "bash", "-c" },      { "python", ".py", "python", "-c" },
	{ "nushell", ".nu", "nu", "-c" },     { "nu", ".nu", "nu", "-c" },
	{ "perl", ".pl", "perl", "-e" },      { "ruby", ".rb", "ruby", "-e" },
	{ "rscript", ".r", "Rscript", "-e" }, { "node", ".js", "node", "-e" },
	{ "nodejs", ".js", "node", "-e" },
};

static const struct variable constants[] = {
	{ "CONDA_BUILD", "1" },
	{ "CONDA_BUILD_STATE", "BUILD" },
	{ "PYTHONNOUSERSITE", "1" },
	{ "PIP_NO_BUILD_ISOLATION", "False" },
	{ "PIP_NO_DEPENDENCIES", "True" },
	{ "PIP_IGNORE_INSTALLED", "True" },
	{ "PIP_NO_INDEX", "True" },
	{ "PKG_HASH", STAND_IN_HASH },
};

struct settings_list {
	struct arena *arena;
	struct variables variables;
};

static void set(struct settings_list *list, const char *name, const char *value)
{
	if (value)
		ARRAY_PUSH(list->arena, &list->variables, (struct variable){ name, value });
}

static void set_variant(struct settings_list *list, const struct variables *variant)
{
	/* The builders give these other names, such as PY_VER. */
	static const char *languages[] = { "python", "numpy", "perl", "lua", "r_base" };

	ARRAY_EACH(const struct variable, key, variant)
		if (!strings_contain(&(struct strings){ languages, COUNT_OF(languages) },
				     key->name))
			set(list, key->name, key->value);
}

/* "3.12" for the installed package, or else for the variant's "3.12.* *_cpython"; or NULL. */
static const char *release_of(struct arena *arena, const struct build_site *site,
			      const char *package, const char *key)
{
	const struct installed_package *installed = prefix_package(site->host, package);
	const char *version = installed ? installed->version : NULL;
	uint64_t major, minor;

	ARRAY_EACH(const struct variable, variable, &site->plan->recipe->variant)
		if (!version && strcmp(variable->name, key) == 0)
			version = variable->value;
	struct slice rest = slice_of(version);

	if (!slice_eat_number(&major, &rest) || !slice_eat(&rest, ".") ||
	    !slice_eat_number(&minor, &rest))
		return NULL;
	return arena_printf(arena, "%zu.%zu", (size_t)major, (size_t)minor);
}

static void set_languages(struct settings_list *list, const struct build_site *site)
{
	struct arena *arena = list->arena;
	const char *prefix = site->host->folder;
	const char *python = release_of(arena, site, "python", "python");

	set(list, "PYTHON", path_join(arena, prefix, "bin/python"));
	set(list, "R", path_join(arena, prefix, "bin/R"));
	set(list, "NPY_VER", release_of(arena, site, "numpy", "numpy"));
	set(list, "R_VER", release_of(arena, site, "r-base", "r_base"));
	if (!python)
		return;
	const char *minor = strchr(python, '.') + 1;

	set(list, "PY_VER", python);
	set(list, "CONDA_PY",
	    arena_printf(arena, "%.*s%s", (int)(minor - python - 1), python, minor));
	set(list, "PY3K", *python == '2' ? "0" : "1");
	set(list, "STDLIB_DIR", arena_printf(arena, "%s/lib/python%s", prefix, python));
	set(list, "SP_DIR", arena_printf(arena, "%s/lib/python%s/site-packages", prefix, python));
}

static void set_platforms(struct settings_list *list, const struct recipe *recipe)
{
	const char *platform = recipe->platform, *dash = strchr(platform, '-');

	set(list, "target_platform", platform);
	set(list, "build_platform", platform_native());
	set(list, "SUBDIR", platform);
	set(list, "ARCH", dash ? dash + 1 : NULL);
	set(list, "SHLIB_EXT", slice_starts(slice_of(platform), "osx") ? ".dylib" : ".so");
	if (recipe->format != RECIPE_V1)
		return;
	set(list, "host_platform", platform);
	set(list, "CONDA_BUILD_CROSS_COMPILATION", strcmp(platform, platform_native()) ? "1" : "0");
}

static void set_places(struct settings_list *list, const struct build_site *site,
		       const char *recipe_folder)
{
	struct arena *arena = list->arena;
	const char *prefix = site->host->folder, *path = getenv("PATH");

	set(list, "PREFIX", prefix);
	set(list, "BUILD_PREFIX", site->build_prefix);
	set(list, "CONDA_DEFAULT_ENV", prefix);
	set(list, "SRC_DIR", site->work);
	set(list, "PWD", site->work);
	set(list, "RECIPE_DIR", recipe_folder);
	set(list, "PATH",
	    arena_printf(arena, "%s/bin:%s/bin:%s", site->build_prefix, prefix,
			 path && *path ? path : "/usr/bin:/bin"));
	if (site->plan->recipe->format == RECIPE_V1) {
		set(list, "BUILD_DIR", path_parent(arena, site->work));
		return;
	}
	set(list, "PKG_CONFIG_PATH", path_join(arena, prefix, "lib/pkgconfig"));
	set(list, "LD_RUN_PATH", path_join(arena, prefix, "lib"));
}

static void set_all(struct settings_list *list, const struct build_site *site,
		    const char *recipe_folder)
{
	const struct recipe *recipe = site->plan->recipe;
	const char *number = recipe->build_number ? recipe->build_number : "0";

	set_variant(list, &recipe->variant);
	for (size_t i = 0; i < COUNT_OF(constants); i++)
		set(list, constants[i].name, constants[i].value);
	set(list, "PKG_NAME", recipe->name);
	set(list, "PKG_VERSION", recipe->version);
	set(list, "PKG_BUILDNUM", number);
	set(list, "PKG_BUILD_STRING", arena_printf(list->arena, "h" STAND_IN_HASH "_%s", number));
	set(list, "CPU_COUNT",
	    getenv("CPU_COUNT") ? getenv("CPU_COUNT")
				: arena_printf(list->arena, "%zu", cores_at_hand()));
	set_platforms(list, recipe);
	set_places(list, site, recipe_folder);
	set_languages(list, site);
}

static const struct interpreter *find_interpreter(const struct build_script *script)
{
	struct slice file = slice_of(script->file);
	struct slice ending = slice_skip(file, slice_find_last_byte(file, '.'));

	for (size_t i = 0; i < COUNT_OF(interpreters); i++)
		if (script->interpreter
			    ? slice_is_caseless(slice_of(script->interpreter), interpreters[i].name)
			    : slice_is_caseless(ending, interpreters[i].ending))
			return &interpreters[i];
	return script->interpreter ? NULL : interpreters;
}

/* bash's own complaints about what editors on Windows save do not name the cause. */
static int check_shell_text(const char *path, struct slice text, struct error *err)
{
	struct slice line;

	if (slice_starts(text, "\xef\xbb\xbf") || slice_starts(text, "\xff\xfe") ||
	    slice_starts(text, "\xfe\xff"))
		return error_input(err,
				   "%s starts with a byte order mark, which bash cannot run; save "
				   "it as UTF-8 without one",
				   path);
	if (slice_next_line(&line, &text) && slice_ends(line, "\r\n"))
		return error_input(
			err, "%s has CRLF line ends, which bash cannot run; save it with LF", path);
	return 0;
}

static int find_script_file(const char **out, struct arena *arena, const char *recipe_folder,
			    const char *named, const char *ending, struct error *err)
{
	const char *name = named ? named : "build.sh";
	const char *endings[] = { "", ending };
	struct slice text;

	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		struct fs_info info;

		*out = arena_printf(arena, "%s%s", path_join(arena, recipe_folder, name),
				    endings[i]);
		if (fs_stat(&info, *out, FS_FOLLOW, err))
			return -1;
		if (!file_kind_is_plain(info.kind))
			continue;
		if (fs_read(&text, arena, *out, FILE_SIZE_LIMIT, err))
			return -1;
		return strcmp(ending, ".sh") == 0 ? check_shell_text(*out, text, err) : 0;
	}
	if (named)
		return error_input(err, "%s has no %s; add it, or correct build.script",
				   recipe_folder, name);
	return error_input(err,
			   "%s has no %s and no build.script (scripts of outputs are not run);"
			   " add one, or use 'feedpatch prepare' and run the build yourself",
			   recipe_folder, name);
}

static int add_script(struct strings *arguments, struct arena *arena,
		      const struct build_script *script, const char *recipe_folder,
		      struct error *err)
{
	const struct interpreter *interpreter = find_interpreter(script);
	const char *last = script->content;

	if (!interpreter)
		return error_input(err,
				   "cannot run a build script with %s; use 'feedpatch prepare'"
				   " and run it yourself",
				   script->interpreter);
	if (!last &&
	    find_script_file(&last, arena, recipe_folder, script->file, interpreter->ending, err))
		return -1;
	ARRAY_PUSH(arena, arguments, interpreter->program);
	if (interpreter == interpreters)
		ARRAY_PUSH(arena, arguments, "-e");
	if (script->content)
		ARRAY_PUSH(arena, arguments, interpreter->inline_option);
	ARRAY_PUSH(arena, arguments, last);
	return 0;
}

int build_script_command(struct process *out, const struct context *context,
			 const struct build_site *site, struct error *err)
{
	static const char *const wrapper[] = { "bash", "-c", ACTIVATE_AND_RUN, "feedpatch build" };
	struct arena *arena = context->arena;
	const struct plan *plan = site->plan;
	struct settings_list list = { arena };
	struct build_script script;
	const char *recipe_folder;

	*out = (struct process){ .folder = site->work };
	if (slice_starts(slice_of(plan->recipe->platform), "win"))
		return error_input(err,
				   "cannot run a build script for %s here; use 'feedpatch"
				   " prepare' to get its tree",
				   plan->recipe->platform);
	if (fs_resolve(&recipe_folder, arena, plan->folder, err))
		return -1;
	set_all(&list, site, recipe_folder);
	for (size_t i = 0; i < COUNT_OF(wrapper); i++)
		ARRAY_PUSH(arena, &out->arguments, wrapper[i]);
	if (feedstock_script(&script, context, plan->feedstock, &site->choice, &list.variables,
			     err) ||
	    add_script(&out->arguments, arena, &script, recipe_folder, err))
		return -1;
	set(&list, "PKG_BUILD_STRING", script.string);
	ARRAY_EACH(const struct variable, variable, &script.env)
		set(&list, variable->name, variable->value);
	ARRAY_EACH(const struct variable, variable, &list.variables)
		ARRAY_PUSH(arena, &out->environment,
			   arena_printf(arena, "%s=%s", variable->name, variable->value));
	return 0;
}

/* A recipe as rendered for one variant, whichever format it was written in. */
#ifndef RECIPE_RECIPE_H
#define RECIPE_RECIPE_H

#include "base/hash.h"

/* The format also says whose rules hold: conda-build's or rattler-build's. */
enum recipe_format {
	RECIPE_META_YAML,
	RECIPE_V1
};

/* Bytes of the recipe's decoded text. `line` counts from 1, and is 0 if there is no such place. */
struct place {
	size_t start, end, line;
};

/* A literal of the recipe that a value was computed from. */
struct literal {
	struct place place;   /* inside its quotes */
	const char *variable; /* the first name that was set to just this literal; or NULL */
	bool is_number;	      /* a Jinja number, which other text can replace only in quotes */
};

struct literals {
	ARRAY(struct literal);
};

/* A rendered value, and the literals behind it. */
struct field {
	const char *text;
	size_t line;
	struct literals origins;
};

struct fields {
	ARRAY(struct field);
};

struct checksum {
	enum hash_kind kind;
	const char *hex;    /* as written */
	struct place place; /* of the literal behind the value */
};

struct checksums {
	ARRAY(struct checksum);
};

struct patch_entry {
	const char *name;   /* as rendered; from the recipe's folder */
	struct place place; /* of the entry, which identifies it across variants */
};

struct patch_entries {
	ARRAY(struct patch_entry);
};

enum source_kind {
	SOURCE_URL,
	SOURCE_GIT,
	SOURCE_PATH
};

/* A string that the recipe does not give is NULL, except `folder`. */
struct source {
	enum source_kind kind;
	enum recipe_format format;
	struct place place;
	const char *folder; /* under the work folder; "" for none */
	struct patch_entries patches;

	struct strings urls; /* mirrors, in order */
	struct checksums checksums;
	struct checksums content_checksums; /* content_sha256 and the like */
	struct strings content_skip;
	const char *file_name; /* `fn` or `file_name` */
	bool no_hoist;

	const char *git, *rev, *expected_commit;
	struct literals rev_origins, commit_origins; /* of `rev` and `expected_commit` */
	bool no_submodules;

	/* It names nothing to fetch, and only makes a folder or patches what earlier sources left.
	 */
	bool is_empty; /* if so, it is a path source that excludes every file */
	const char *path;
	bool use_gitignore;
	struct strings include, exclude; /* `filter` */
};

struct sources {
	ARRAY(struct source);
};

struct variable {
	const char *name, *value;
};

struct variables {
	ARRAY(struct variable);
};

struct recipe {
	enum recipe_format format;
	const char *platform;
	const char *name, *version;
	const char *build_number; /* NULL if it cannot be known */
	bool skipped;		  /* `build.skip` holds for this variant */
	struct sources sources;
	struct variables variant; /* each key's first value, or the one that was rendered */

	struct field version_field;
	struct fields build_numbers;	/* the recipe's, then those of its outputs */
	const struct variant *settings; /* to render another text alike: see recipe/variant.h */
};

struct recipes {
	ARRAY(struct recipe);
};

/* What the recipe says of its build script. With no `content` and no `file`, the default runs. */
struct build_script {
	const char *content; /* the lines of `build.script` */
	const char *file;    /* from the recipe's folder; in recipe.yaml it may lack an ending */
	const char *interpreter; /* or NULL */
	struct variables env;	 /* `script.env`, and NAME=VALUE of `script_env` */
	struct strings passed;	 /* names to pass on from the caller's environment */
	const char *string;	 /* `build.string`; NULL if it is absent or cannot be known */
};

/* Whether the two fetch the same files to the same place, whatever their patches. */
bool source_fetches_same(const struct source *a, const struct source *b);

/* Whether they also list the same patch files. */
bool source_equal(const struct source *a, const struct source *b);

/* Whether the two have the same version, and equal sources. */
bool recipe_builds_same(const struct recipe *a, const struct recipe *b);

/* The value of one kind of checksum, or NULL. */
const char *checksums_find(const struct checksums *checksums, enum hash_kind kind);

/* "meta.yaml" or "recipe.yaml". */
const char *recipe_format_name(enum recipe_format format);

#endif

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
	bool no_submodules;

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
	struct variables variant; /* each key's first value */
};

#endif

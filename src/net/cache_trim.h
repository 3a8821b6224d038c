/*
 * What the cache holds, and making it smaller. Only names that feedpatch gives are listed, so a
 * --cache that points at a folder of the user's loses nothing of theirs.
 */
#ifndef NET_CACHE_TRIM_H
#define NET_CACHE_TRIM_H

#include "net/cache.h"

enum cache_kind {
	CACHE_DOWNLOAD,
	CACHE_UNFINISHED,
	CACHE_CLONE,
	CACHE_DIGEST,
	CACHE_URL,
	CACHE_LOG,
	CACHE_KIND_COUNT
};

struct cache_item {
	enum cache_kind kind;
	const char *path;
	uint64_t size;
	int64_t used; /* seconds since the epoch */
	bool removed;
};

struct cache_items {
	ARRAY(struct cache_item);
};

struct cache_limits {
	uint64_t size;
	int64_t used_since;
};

const char *cache_kind_name(enum cache_kind kind);

/* The least recently used comes first. */
int cache_list(struct cache_items *out, const struct context *context, struct error *err);

/* Removes items in that order until both limits hold, but none that another run is fetching. */
int cache_trim(struct cache_items *items, const struct context *context, struct cache_limits limits,
	       bool dry_run, struct error *err);

#endif

/* The cache's folder: its format, and its shelves. docs/sources.md describes the layout. */
#ifndef NET_CACHE_H
#define NET_CACHE_H

#include "base/context.h"
#include "base/error.h"

#define CACHE_FORMAT 1

#define SHELF_DOWNLOADS "downloads"
#define SHELF_URLS "urls"
#define SHELF_DIGESTS "digests"
#define SHELF_LOGS "logs"
#define SHELF_CLONES "git"

/* A log's name ends in a hash that is too long to be a date in a name of the user's. */
#define LOG_HASH_DIGITS 16
#define LOG_SUFFIX ".log"

/* Added to the name of a download that is under way, which is also its lock. */
#define PARTIAL_SUFFIX ".part"

/* Added to the name of a clone: for its lock, and while it is made or removed. */
#define CLONE_LOCK_SUFFIX ".lock"
#define CLONE_PARTIAL_SUFFIX ".partial"

/* Refuses a cache that a newer feedpatch wrote. One that is not there yet is fine. */
int cache_check_format(const struct context *context, struct error *err);

/* The same check; then makes the cache and the shelf, unless they exist. */
int cache_make_shelf(const struct context *context, const char *shelf, struct error *err);

char *cache_path(const struct context *context, const char *shelf, const char *name) NEVER_NULL;

#endif

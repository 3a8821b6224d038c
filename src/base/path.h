/* Paths as text, with `/` between names. Nothing here looks at the disk. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/slice.h"

/* `name` under `folder`; just `name` if it is absolute, or the folder is "" or ".". */
char *path_join(struct arena *arena, const char *folder, const char *name) NEVER_NULL;

/* The last name, and what comes before it ("." if nothing does). */
const char *path_name(const char *path) NEVER_NULL;
char *path_parent(struct arena *arena, const char *path) NEVER_NULL;

/* Without empty names, `.` and a final slash; "" if nothing is left. `..` stays. */
char *path_clean(struct arena *arena, const char *path) NEVER_NULL;

/* Whether the path is absolute or has a `..`, and so may leave the folder that it starts in. */
bool path_escapes(const char *path);

/* What follows `folder/` in a clean path, or NULL if it lies elsewhere. "" holds every path. */
const char *path_below(const char *path, const char *folder);

/* Whether the last names of `path` are those of `suffix`. */
bool path_ends(const char *path, const char *suffix);

/* Shell wildcards within a name; `**` as a whole name stands for any number of them. */
bool path_matches(const char *path, const char *pattern);

#endif

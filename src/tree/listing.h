/* A tree of files that are known by name, and read only when they are asked for. */
#ifndef TREE_LISTING_H
#define TREE_LISTING_H

#include "tree/tree.h"

/* Gives the content of the file that was added with `handle`. */
typedef int listing_reader(struct slice *out, struct arena *arena, const void *handle,
			   struct error *err);

struct listing;

struct listing *listing_new(struct arena *arena, listing_reader *read) NEVER_NULL;

/* Adds the folders above it too. The path is borrowed. */
void listing_add(struct listing *listing, const char *path, enum file_kind kind,
		 const void *handle);

struct tree listing_tree(struct listing *listing);

#endif

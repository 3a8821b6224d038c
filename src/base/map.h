/* A hash table from text to pointers: `struct map names = { arena };`. Keys are borrowed. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/slice.h"

struct map_entry {
	struct slice key;
	void *value;
};

struct map {
	struct arena *arena;
	ARRAY(struct map_entry); /* in the order of first insertion, for ARRAY_EACH */
	uint32_t *slots;	 /* an index into the items, plus one */
	size_t slot_count;
};

/* Returns NULL if the key is absent. The entry moves at the next insertion. */
struct map_entry *map_find(const struct map *map, struct slice key);

/* As map_find, but adds an absent key with a NULL value. */
struct map_entry *map_insert(struct map *map, struct slice key) NEVER_NULL;

/* The same, for keys that are C strings. An absent key's value is NULL. */
void *map_get(const struct map *map, const char *key);
bool map_has(const struct map *map, const char *key);
void map_put(struct map *map, const char *key, void *value);

#endif

#include "base/map.h"

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *probe(const struct map *map, struct slice key)
{
	size_t mask = map->slot_count - 1, at = slice_hash(key) & mask;

	while (map->slots[at] && !slice_equal(map->items[map->slots[at] - 1].key, key))
		at = (at + 1) & mask;
	return &map->slots[at];
}

static void grow(struct map *map)
{
	if (map->count >= UINT32_MAX / 2)
		out_of_memory();
	map->slot_count = MAX(16, map->slot_count * 2);
	map->slots = ARENA_ARRAY(map->arena, uint32_t, map->slot_count);
	for (uint32_t i = 0; i < map->count; i++)
		*probe(map, map->items[i].key) = i + 1;
}

struct map_entry *map_find(const struct map *map, struct slice key)
{
	uint32_t slot = map->count ? *probe(map, key) : 0;

	return slot ? &map->items[slot - 1] : NULL;
}

struct map_entry *map_insert(struct map *map, struct slice key)
{
	if (map->count * 2 >= map->slot_count)
		grow(map);
	uint32_t *slot = probe(map, key);

	if (!*slot) {
		ARRAY_PUSH(map->arena, map, (struct map_entry){ key, NULL });
		*slot = (uint32_t)map->count;
	}
	return &map->items[*slot - 1];
}

void *map_get(const struct map *map, const char *key)
{
	const struct map_entry *entry = map_find(map, slice_of(key));

	return entry ? entry->value : NULL;
}

bool map_has(const struct map *map, const char *key)
{
	return map_find(map, slice_of(key)) != NULL;
}

void map_put(struct map *map, const char *key, void *value)
{
	map_insert(map, slice_of(key))->value = value;
}

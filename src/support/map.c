#include "support/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct chb_map_entry {
    const void *key, *value;
    uint32_t hash, key_size;
} entry;

/* The entry that holds the key, or the free one where it belongs. */
static entry *find(const chb_map *map, const void *key, size_t key_size, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        entry *found = &map->entries[at & (map->capacity - 1)];
        if (!found->key) return found;
        if (found->hash == hash && found->key_size == key_size && memcmp(found->key, key, key_size) == 0) return found;
    }
}

static void grow(chb_arena *arena, chb_map *map) {
    chb_map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = NEW_ARRAY(arena, entry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        const entry *moved = &old.entries[i];
        if (moved->key) *find(map, moved->key, moved->key_size, moved->hash) = *moved;
    }
}

void *chb_map_get(const chb_map *map, const void *key, size_t key_size) {
    return map->count ? (void *)find(map, key, key_size, (uint32_t)XXH3_64bits(key, key_size))->value : NULL;
}

void chb_map_set(chb_arena *arena, chb_map *map, const void *key, size_t key_size, const void *value) {
    if (map->count * 2 >= map->capacity) grow(arena, map);
    uint32_t hash = (uint32_t)XXH3_64bits(key, key_size);
    entry *found = find(map, key, key_size, hash);
    if (!found->key) {
        *found = (entry){.key = chb_arena_copy(arena, key, key_size), .hash = hash, .key_size = (uint32_t)key_size};
        map->count++;
    }
    found->value = value;
}

void *chb_map_get_text(const chb_map *map, const char *key) { return chb_map_get(map, key, strlen(key)); }

void chb_map_set_text(chb_arena *arena, chb_map *map, const char *key, const void *value) {
    chb_map_set(arena, map, key, strlen(key), value);
}

void *chb_map_get_pointer(const chb_map *map, const void *key) { return chb_map_get(map, &key, sizeof key); }

void chb_map_set_pointer(chb_arena *arena, chb_map *map, const void *key, const void *value) {
    chb_map_set(arena, map, &key, sizeof key, value);
}

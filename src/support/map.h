/* A hash table in an arena, from bytes to a pointer. It has no iteration, so that no output can depend on its order. */
#ifndef CHERUB_SUPPORT_MAP_H
#define CHERUB_SUPPORT_MAP_H

#include "support/arena.h"

/* Zero is an empty map. */
typedef struct chb_map {
    struct chb_map_entry *entries;
    uint32_t count, capacity;
} chb_map;

/* Null if the key is absent. */
void *chb_map_get(const chb_map *map, const void *key, size_t key_size);
/* Copies the key, and replaces an earlier value. */
void chb_map_set(chb_arena *arena, chb_map *map, const void *key, size_t key_size, const void *value);

void *chb_map_get_text(const chb_map *map, const char *key);
void chb_map_set_text(chb_arena *arena, chb_map *map, const char *key, const void *value);
void *chb_map_get_pointer(const chb_map *map, const void *key);
void chb_map_set_pointer(chb_arena *arena, chb_map *map, const void *key, const void *value);

#endif

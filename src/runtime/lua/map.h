/* The entries of a table whose keys are of one kind. */
#ifndef CHERUB_RUNTIME_LUA_MAP_H
#define CHERUB_RUNTIME_LUA_MAP_H

#include "../array_internal.h"
#include "../standard/short_string.h"

#include <cherub/typed_lua.h>

/* A new entry goes last. A removed one keeps its key until room is needed. */
typedef struct chb_lua_map {
    chb_object object;
    /* The index; the keys; a byte that is 1 for each entry that is present; and the columns. The index lies in the
     * spare room of an empty array, so that a save or a reload, which may move what the keys point to, leaves it
     * behind. It has the slots of a hash table, and then a map_order. */
    chb_array *arrays[];
} chb_lua_map;

/* The entries, sorted by their keys. It starts as zeros, and only `pairs` brings it up to date. */
typedef struct map_order {
    uint32_t known;        /* the entries from this one on have not been placed yet */
    uint32_t first, end;   /* the places in use; a removed entry may have lost its own */
    uint32_t latest;       /* the place that a traversal was last given */
    uint32_t returned;     /* how many removed entries have come back since then */
    uint32_t was_gathered; /* chb_lua_list_gather has looked at this index */
    uint32_t found;        /* one more than the entry that the latest search came to */
    uint32_t entries[];
} map_order;

/* A map has at most one entry for this many words of its index. */
enum { WORDS_PER_ENTRY = 4, ORDER_WORDS = sizeof(map_order) / sizeof(uint32_t) + 1 };

static inline size_t order_start(const chb_array *index) {
    return index->capacity - index->capacity / WORDS_PER_ENTRY - ORDER_WORDS;
}

static inline map_order *order_of(const chb_lua_map *map) {
    const chb_array *index = map->arrays[CHB_LUA_MAP_INDEX];
    return (map_order *)((uint32_t *)index->items + order_start(index));
}

static inline uint8_t *present_of(const chb_lua_map *map) { return map->arrays[CHB_LUA_MAP_PRESENT]->items; }
static inline bool has_text_keys(const chb_array *keys) { return keys->object.type->element == &chb_string_type; }

/* A key that is no string has eight bytes, or is a pointer. */
static inline uint64_t bits_of(const chb_array *keys, const void *key) {
    if (keys->object.type->element_size == sizeof(uint64_t)) return load_bytes(key, sizeof(uint64_t));
    return load_bytes(key, sizeof(uint32_t));
}

bool chb_lua_map_build_index(chb_context *cx, chb_lua_map *map);
/* The entry with the key, present or not, or -1. The index is built. */
int32_t chb_lua_map_entry(const chb_lua_map *map, const void *key);

static inline bool is_built(const chb_array *index) { return index && index->capacity && !index->length; }

static inline bool has_index(chb_context *cx, chb_lua_map *map) {
    return CHB_LIKELY(is_built(map->arrays[CHB_LUA_MAP_INDEX])) || chb_lua_map_build_index(cx, map);
}

/* For an entry that was removed and is present again. */
void chb_lua_order_restore(const chb_lua_map *map, uint32_t entry);

#endif

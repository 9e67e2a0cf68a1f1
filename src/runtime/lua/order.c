/* The order of `pairs`. A traversal knows only its last key, so nothing that happens between two steps can make it
 * repeat or skip an entry. */
#include "map.h"

/* Moving numbers is so much quicker than comparing keys that this many are best placed one by one. */
enum { MOST_PLACED_SINGLY = 1024 };

typedef struct position {
    const void *key;
    uint32_t entry; /* it decides between objects that have no serial number */
} position;

static bool is_serial(const char *name) {
    return *name == '[' && strlen(name) == strlen(CHB_LUA_SERIAL) && !memcmp(name, CHB_LUA_SERIAL, strlen(name));
}

/* A reload may have made the key null. */
static int64_t serial_of(const chb_object *key) {
    for (const chb_type *type = key ? key->type : NULL; type; type = type->parent)
        for (uint32_t i = type->field_count; i-- > 0;)
            if (is_serial(type->fields[i].name))
                return (int64_t)load_bytes((const char *)key + type->fields[i].offset, sizeof(int64_t));
    return 0;
}

/* The bits of floats are in the order of their values, once those of the negative ones are turned round. */
static int64_t rank_of(const chb_array *keys, const void *key) {
    if (chb_type_is_object(keys->object.type->element)) return serial_of(*(chb_object *const *)key);
    const int64_t bits = (int64_t)bits_of(keys, key);
    return keys->object.type->element_kind == CHB_KIND_DOUBLE && bits < 0 ? bits ^ INT64_MAX : bits;
}

static position position_of(const chb_array *keys, uint32_t entry) {
    return (position){chb_element_at(keys, entry), entry};
}

static bool precedes(const chb_array *keys, position a, uint32_t entry) {
    const void *key = chb_element_at(keys, entry);
    if (has_text_keys(keys)) return chb_string_compare(a.key, key) < 0;
    const int64_t first = rank_of(keys, a.key), second = rank_of(keys, key);
    return first != second ? first < second : a.entry < entry;
}

static uint32_t place_after(const chb_array *keys, const map_order *order, position sought) {
    uint32_t low = order->first, high = order->end;
    if (low == high || !precedes(keys, sought, order->entries[high - 1])) return high;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (precedes(keys, sought, order->entries[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The places in use never reach past the number of entries that are known. */
static void insert(map_order *order, uint32_t place, uint32_t entry) {
    uint32_t *at = order->entries + place;
    if (order->first && (order->end == order->known || place - order->first < order->end - place)) {
        memmove(order->entries + order->first - 1, order->entries + order->first, (place - order->first) * sizeof *at);
        order->first--;
        at[-1] = entry;
    } else {
        memmove(at + 1, at, (order->end++ - place) * sizeof *at);
        *at = entry;
    }
}

void chb_lua_order_restore(const chb_lua_map *map, uint32_t entry) {
    const chb_array *keys = map->arrays[CHB_LUA_MAP_KEYS];
    map_order *order = order_of(map);
    if (entry >= order->known || order->end - order->first == order->known) return;
    if (++order->returned > MOST_PLACED_SINGLY) {
        *order = (map_order){0};
        return;
    }
    const uint32_t place = place_after(keys, order, position_of(keys, entry));
    if (place == order->first || order->entries[place - 1] != entry) insert(order, place, entry);
}

static void sift_down(const chb_array *keys, uint32_t *entries, size_t at, size_t end) {
    const uint32_t moved = entries[at];
    for (size_t child; (child = 2 * at + 1) < end; at = child) {
        child += child + 1 < end && precedes(keys, position_of(keys, entries[child]), entries[child + 1]);
        if (!precedes(keys, position_of(keys, moved), entries[child])) break;
        entries[at] = entries[child];
    }
    entries[at] = moved;
}

static void sort_all(const chb_array *keys, map_order *order) {
    const uint32_t count = (uint32_t)keys->length;
    uint32_t *entries = order->entries;
    *order = (map_order){.known = count, .end = count};
    for (uint32_t i = 0; i < count; i++) entries[i] = i;
    for (size_t at = count / 2; at-- > 0;) sift_down(keys, entries, at, count);
    for (size_t end = count; end-- > 1; sift_down(keys, entries, 0, end))
        chb_swap_bytes(entries, entries + end, sizeof *entries);
}

static void place_new_entries(chb_context *cx, const chb_array *keys, map_order *order) {
    chb_charge(cx, keys->length - order->known);
    while (order->known < keys->length) {
        const uint32_t place = place_after(keys, order, position_of(keys, order->known));
        if (place < order->end && keys->length - order->known > MOST_PLACED_SINGLY)
            sort_all(keys, order);
        else
            insert(order, place, order->known++);
    }
}

static bool is_at_latest(const chb_array *keys, const map_order *order, const void *key) {
    if (order->latest < order->first || order->latest >= order->end) return false;
    const void *latest = chb_element_at(keys, order->entries[order->latest]);
    return has_text_keys(keys) ? chb_string_equals(latest, key) : bits_of(keys, latest) == bits_of(keys, key);
}

/* Takes null for the start. */
static uint32_t find_place(chb_context *cx, const chb_lua_map *map, const void *key) {
    const chb_array *keys = map->arrays[CHB_LUA_MAP_KEYS];
    map_order *order = order_of(map);
    place_new_entries(cx, keys, order);
    order->returned = 0;
    while (order->first < order->end && !present_of(map)[order->entries[order->first]]) order->first++;
    return key ? place_after(keys, order, (position){key, (uint32_t)chb_lua_map_entry(map, key)}) : order->first;
}

int32_t chb_lua_map_next(chb_context *cx, chb_object *object, const void *key, bool is_started) {
    chb_lua_map *map = (chb_lua_map *)object;
    if (!map || !has_index(cx, map)) return -1;
    map_order *order = order_of(map);
    uint32_t place = is_started && is_at_latest(map->arrays[CHB_LUA_MAP_KEYS], order, key)
                         ? order->latest + 1
                         : find_place(cx, map, is_started ? key : NULL);
    while (place < order->end && !present_of(map)[order->entries[place]]) place++;
    return place < order->end ? (int32_t)order->entries[order->latest = place] : -1;
}

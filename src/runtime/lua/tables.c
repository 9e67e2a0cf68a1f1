/* The parts of Lua's tables that do not depend on the types of their values. */
#include "map.h"

enum { FEWEST_WORDS = 32, MOST_ENTRIES = 1 << 25 };

/* Integers that differ only in their low bits get neighbouring slots, so a run of them stays in the cache. */
enum { RUN = 16 };

/* The columns hold the values from 1 to a border, and `sparse`, which may be null, those of all other integers. */
typedef struct chb_lua_list {
    chb_object object;
    chb_lua_map *sparse;
    chb_array *columns[];
} chb_lua_list;

static uint32_t array_count(const chb_lua_map *map) { return map->object.type->field_count; }
static const chb_type *sparse_type(const chb_lua_list *list) { return list->object.type->fields[0].type; }
static uint32_t column_count(const chb_lua_list *list) { return sparse_type(list)->field_count - CHB_LUA_MAP_COLUMNS; }

/* A reload that changes the type of a table's values may bring only some of its arrays. */
static bool are_alike(chb_array *const *arrays, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!arrays[i] || arrays[i]->length != arrays[0]->length) return false;
    return true;
}

static bool is_whole(const chb_lua_map *map) {
    const chb_array *index = map->arrays[CHB_LUA_MAP_INDEX];
    return index && !index->length && are_alike(map->arrays + 1, array_count(map) - 1);
}

chb_object *chb_lua_map_create(chb_context *cx, const chb_type *type) {
    chb_lua_map *map = (chb_lua_map *)chb_object_take_memory(cx, type);
    if (!map) return NULL;
    memset(map->arrays, 0, type->field_count * sizeof(chb_array *));
    for (uint32_t i = 0; i < type->field_count && !cx->failed; i++) {
        chb_array *array = (chb_array *)chb_object_take_memory(cx, type->fields[i].type);
        if (array) *array = (chb_array){.object = array->object};
        map->arrays[i] = array;
    }
    return &map->object;
}

/* It is odd, so that steps of RUN come to every slot. */
static inline size_t slot_count(const chb_array *index) { return (order_start(index) - 1) | 1; }

static inline size_t first_slot(const chb_array *index, uint64_t hash) {
    return (size_t)((hash >> 32) * slot_count(index) >> 32);
}

typedef enum key_form { TEXTS, NUMBERS, OTHER_BITS } key_form;

static key_form form_of(const chb_lua_map *map) {
    return has_text_keys(map->arrays[CHB_LUA_MAP_KEYS]) ? TEXTS : OTHER_BITS;
}

static CHB_INLINE uint64_t bits_at(const chb_array *keys, size_t entry, key_form form) {
    return form == NUMBERS ? ((const uint64_t *)keys->items)[entry] : bits_of(keys, chb_element_at(keys, entry));
}

/* The slot that has the key's entry, present or not, or else the empty one for it. */
static CHB_INLINE uint32_t *probe(const chb_lua_map *map, const void *key, key_form form) {
    const bool is_text = form == TEXTS;
    const chb_array *index = map->arrays[CHB_LUA_MAP_INDEX], *keys = map->arrays[CHB_LUA_MAP_KEYS];
    uint32_t *slots = index->items;
    const uint64_t bits = is_text ? 0 : form == NUMBERS ? *(const uint64_t *)key : bits_of(keys, key);
    const size_t count = slot_count(index);
    size_t at = first_slot(index, is_text ? string_hash(key) : mix_words(bits / RUN, 0)) + (size_t)(bits % RUN);
    for (;; at += is_text ? 1 : RUN) {
        if (at >= count) at -= count;
        if (!slots[at]) return &slots[at];
        if (is_text ? chb_string_equals((const chb_string *)keys->items + slots[at] - 1, key)
                    : bits_at(keys, slots[at] - 1, form) == bits)
            return &slots[at];
    }
}

static inline uint32_t *slot_of(const chb_lua_map *map, const void *key) {
    return form_of(map) == TEXTS ? probe(map, key, TEXTS) : probe(map, key, OTHER_BITS);
}

int32_t chb_lua_map_entry(const chb_lua_map *map, const void *key) { return (int32_t)*slot_of(map, key) - 1; }

bool chb_lua_map_build_index(chb_context *cx, chb_lua_map *map) {
    if (!is_whole(map)) return chb_fail(cx, CHB_FAULT_NULL);
    chb_array *index = map->arrays[CHB_LUA_MAP_INDEX], *keys = map->arrays[CHB_LUA_MAP_KEYS];
    if (keys->length >= MOST_ENTRIES) return chb_fail(cx, CHB_FAULT_MEMORY);
    chb_array_reserve(cx, &index->object, NULL, (uint32_t)(FEWEST_WORDS + 2 * keys->length * WORDS_PER_ENTRY));
    if (!index->capacity) return false;
    memset(index->items, 0, order_start(index) * sizeof(uint32_t) + sizeof(map_order));
    for (uint32_t i = 0; i < keys->length; i++) *slot_of(map, chb_element_at(keys, i)) = i + 1;
    return !cx->failed;
}

static int32_t present_entry(const chb_lua_map *map, uint32_t slot) {
    order_of(map)->found = slot;
    return slot && present_of(map)[slot - 1] ? (int32_t)slot - 1 : -1;
}

static CHB_NOINLINE int32_t search(chb_context *cx, chb_lua_map *map, const void *key) {
    return has_index(cx, map) ? present_entry(map, *slot_of(map, key)) : -1;
}

static inline bool has_same_words(const chb_array *keys, uint32_t entry, const chb_string *name) {
    const chb_string *held = (const chb_string *)keys->items + entry;
    return held->as.words[0] == name->as.words[0] && held->as.words[1] == name->as.words[1];
}

/* Most keys are names, which the first slot settles with no call and no register to save. */
int32_t chb_lua_map_find(chb_context *cx, chb_object *object, const void *key) {
    chb_lua_map *map = (chb_lua_map *)object;
    const chb_array *index = map->arrays[CHB_LUA_MAP_INDEX], *keys = map->arrays[CHB_LUA_MAP_KEYS];
    const chb_string *name = key;
    if (!is_built(index) || !has_text_keys(keys) || !chb_string_is_short(name)) return search(cx, map, key);
    const uint32_t slot = ((const uint32_t *)index->items)[first_slot(index, string_hash(name))];
    if (!slot) return -1;
    return has_same_words(keys, slot - 1, name) ? present_entry(map, slot) : search(cx, map, key);
}

static void swap_entries(const chb_lua_map *map, size_t a, size_t b) {
    for (uint32_t i = CHB_LUA_MAP_KEYS; i < array_count(map); i++)
        chb_swap_bytes(chb_element_at(map->arrays[i], a), chb_element_at(map->arrays[i], b),
                       map->arrays[i]->object.type->element_size);
}

/* Moves the entries that are present to the front, and drops the others. */
static void compact(chb_context *cx, chb_lua_map *map) {
    const size_t length = map->arrays[CHB_LUA_MAP_KEYS]->length;
    size_t kept = 0;
    for (uint32_t i = CHB_LUA_MAP_KEYS; i < array_count(map); i++) chb_note_rearranging(cx, &map->arrays[i]->object);
    for (size_t entry = 0; entry < length; entry++)
        if (present_of(map)[entry] && kept++ != entry) swap_entries(map, kept - 1, entry);
    const chb_array *keys = map->arrays[CHB_LUA_MAP_KEYS];
    for (size_t entry = kept; entry < length; entry++) {
        /* A destructor must not find the map half changed. */
        if (chb_type_is_object(keys->object.type->element))
            chb_release_later(cx, *(chb_object **)chb_element_at(keys, entry));
        else
            chb_value_release(cx, keys->object.type->element, chb_element_at(keys, entry));
    }
    for (uint32_t i = CHB_LUA_MAP_KEYS; i < array_count(map); i++) map->arrays[i]->length = kept;
}

static CHB_INLINE void copy_or_clear(void *to, const void *from, size_t size) {
    if (from) chb_copy_bytes(to, from, size);
    if (!from) memset(to, 0, size);
}

/* Null stands for zeros. The usual sizes need no call. */
static CHB_INLINE void copy_element(void *to, const void *from, size_t size) {
    switch (size) {
    case sizeof(uint8_t): copy_or_clear(to, from, sizeof(uint8_t)); break;
    case sizeof(uint32_t): copy_or_clear(to, from, sizeof(uint32_t)); break;
    case sizeof(uint64_t): copy_or_clear(to, from, sizeof(uint64_t)); break;
    case sizeof(chb_string): copy_or_clear(to, from, sizeof(chb_string)); break;
    default: copy_or_clear(to, from, size);
    }
}

/* Adds a zeroed element to each array, or to none. */
static bool extend(chb_context *cx, chb_array *const *arrays, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const size_t length = arrays[i]->length;
        if (length == arrays[i]->capacity)
            chb_array_reserve(cx, &arrays[i]->object, NULL, length < 4 ? 4 : (uint32_t)length * 2);
        if (cx->failed) return false;
    }
    for (uint32_t i = 0; i < count; i++)
        copy_element(chb_element_at(arrays[i], arrays[i]->length++), NULL, arrays[i]->object.type->element_size);
    return true;
}

static int32_t add_entry(chb_context *cx, chb_lua_map *map, const void *key, uint32_t *slot) {
    chb_array *keys = map->arrays[CHB_LUA_MAP_KEYS];
    if (!*slot) {
        if (keys->length * WORDS_PER_ENTRY >= map->arrays[CHB_LUA_MAP_INDEX]->capacity) {
            compact(cx, map);
            if (!chb_lua_map_build_index(cx, map)) return 0;
            slot = slot_of(map, key);
        }
        if (!extend(cx, map->arrays + 1, array_count(map) - 1)) return 0;
        *slot = (uint32_t)keys->length;
        copy_element(chb_element_at(keys, *slot - 1), key, keys->object.type->element_size);
        chb_value_retain(keys->object.type->element, key);
    } else if (!present_of(map)[*slot - 1]) {
        chb_lua_order_restore(map, *slot - 1);
    }
    present_of(map)[*slot - 1] = 1;
    return (int32_t)*slot - 1;
}

static CHB_NOINLINE int32_t search_or_add(chb_context *cx, chb_lua_map *map, const void *key) {
    return has_index(cx, map) ? add_entry(cx, map, key, slot_of(map, key)) : 0;
}

/* A name that is set has most often just been read, as in `counts[name] = (counts[name] or 0) + 1`. */
int32_t chb_lua_map_add(chb_context *cx, chb_object *object, const void *key) {
    chb_lua_map *map = (chb_lua_map *)object;
    const chb_array *keys = map->arrays[CHB_LUA_MAP_KEYS];
    if (!is_built(map->arrays[CHB_LUA_MAP_INDEX]) || !has_text_keys(keys)) return search_or_add(cx, map, key);
    const uint32_t entry = order_of(map)->found - 1;
    const bool is_found = entry < keys->length && has_same_words(keys, entry, key) && present_of(map)[entry];
    return is_found ? (int32_t)entry : search_or_add(cx, map, key);
}

/* Keys that were added in a row, as those of a list that starts at 2 are, need no hashing. */
static inline int32_t guess_entry(const chb_lua_map *map, int64_t key) {
    const chb_array *keys = map->arrays[CHB_LUA_MAP_KEYS];
    const int64_t *numbers = keys->items;
    const uint64_t entry = keys->length ? (uint64_t)key - (uint64_t)numbers[0] : 0;
    return entry < keys->length && numbers[entry] == key && present_of(map)[entry] ? (int32_t)entry : -1;
}

static int32_t sparse_entry(const chb_lua_map *map, uint32_t slot) {
    return !slot ? -1 : present_of(map)[slot - 1] ? (int32_t)slot - 1 : CHB_LUA_REMOVED;
}

/* For a map whose index a load or a reload had no memory for. */
static CHB_NOINLINE int32_t scan(const chb_lua_map *map, int64_t key) {
    if (!is_whole(map)) return -1;
    const chb_array *keys = map->arrays[CHB_LUA_MAP_KEYS];
    uint32_t slot = (uint32_t)keys->length;
    while (slot && ((const int64_t *)keys->items)[slot - 1] != key) slot--;
    return sparse_entry(map, slot);
}

int32_t chb_lua_list_find(const chb_object *object, int64_t key) {
    const chb_lua_map *map = ((const chb_lua_list *)object)->sparse;
    if (!map) return -1;
    if (!is_built(map->arrays[CHB_LUA_MAP_INDEX])) return scan(map, key);
    const int32_t guessed = guess_entry(map, key);
    return guessed >= 0 ? guessed : sparse_entry(map, *probe(map, &key, NUMBERS));
}

static void swap_with_columns(const chb_lua_list *list, size_t entry, size_t place) {
    for (uint32_t i = 0; i < column_count(list); i++) {
        const chb_array *column = list->columns[i];
        void *moved = chb_element_at(column, place);
        chb_swap_bytes(moved, chb_element_at(list->sparse->arrays[CHB_LUA_MAP_COLUMNS + i], entry),
                       column->object.type->element_size);
        if (chb_type_is_object(column->object.type->element)) chb_note_move(*(chb_object **)moved);
    }
}

/* The place in the columns is empty. */
static void move_to_columns(const chb_lua_list *list, size_t entry, size_t place) {
    swap_with_columns(list, entry, place);
    present_of(list->sparse)[entry] = 0;
}

void chb_lua_list_absorb(chb_context *cx, chb_object *object) {
    const chb_lua_list *list = (const chb_lua_list *)object;
    const uint32_t count = column_count(list);
    while (list->sparse && are_alike(list->columns, count) && has_index(cx, list->sparse)) {
        const size_t last = list->columns[0]->length;
        const int32_t entry = (int32_t)*probe(list->sparse, &(int64_t){(int64_t)last + 1}, NUMBERS) - 1;
        if (entry < 0 || !present_of(list->sparse)[entry] || !extend(cx, list->columns, count)) return;
        move_to_columns(list, (size_t)entry, last);
    }
}

void chb_lua_list_cut(chb_context *cx, chb_object *object, int64_t key) {
    chb_lua_list *list = (chb_lua_list *)object;
    const uint32_t count = column_count(list);
    if (!are_alike(list->columns, count)) return;
    chb_charge(cx, list->columns[0]->length - (size_t)key);
    for (size_t last = list->columns[0]->length; last >= (uint64_t)key; last--) {
        const int32_t entry = last > (uint64_t)key ? chb_lua_list_add(cx, object, (int64_t)last) : -1;
        if (cx->failed) return;
        if (entry >= 0) swap_with_columns(list, (size_t)entry, last - 1);
        for (uint32_t i = 0; i < count; i++) list->columns[i]->length--;
    }
}

void chb_lua_list_gather(chb_context *cx, chb_object *object, int32_t entry) {
    enum { FEWEST = 64 };
    chb_lua_list *list = (chb_lua_list *)object;
    const chb_array *keys = list->sparse->arrays[CHB_LUA_MAP_KEYS];
    /* Once for each size of the index. */
    if (entry < FEWEST || order_of(list->sparse)->was_gathered || (size_t)entry + 1 != keys->length) return;
    order_of(list->sparse)->was_gathered = true;
    const int64_t *numbers = keys->items;
    const uint32_t count = column_count(list);
    if (!are_alike(list->columns, count)) return;
    const size_t length = list->columns[0]->length;
    uint64_t present_count = 0, last = length;
    for (size_t i = 0; i < keys->length; i++) {
        if (!present_of(list->sparse)[i]) continue;
        if (numbers[i] <= (int64_t)length) return;
        if ((uint64_t)numbers[i] > last) last = (uint64_t)numbers[i];
        present_count++;
    }
    if (last - length > 2 * present_count) return;
    for (uint32_t i = 0; i < count; i++) chb_array_reserve(cx, &list->columns[i]->object, NULL, (uint32_t)last);
    while (list->columns[0]->length < last)
        if (cx->failed || !extend(cx, list->columns, count)) return;
    for (size_t i = 0; i < keys->length; i++)
        if (present_of(list->sparse)[i]) move_to_columns(list, i, (size_t)numbers[i] - 1);
    chb_object *emptied = &list->sparse->object;
    list->sparse = NULL;
    chb_release(cx, emptied);
}

int32_t chb_lua_list_add(chb_context *cx, chb_object *object, int64_t key) {
    chb_lua_list *list = (chb_lua_list *)object;
    if (!list->sparse) list->sparse = (chb_lua_map *)chb_lua_map_create(cx, sparse_type(list));
    if (cx->failed || !has_index(cx, list->sparse)) return 0;
    const int32_t guessed = guess_entry(list->sparse, key);
    return guessed >= 0 ? guessed : add_entry(cx, list->sparse, &key, probe(list->sparse, &key, NUMBERS));
}

void chb_lua_list_trim(chb_object *object) {
    chb_lua_list *list = (chb_lua_list *)object;
    const uint32_t count = column_count(list);
    if (!are_alike(list->columns, count)) return;
    size_t length = list->columns[0]->length;
    while (length && !bits_of(list->columns[0], chb_element_at(list->columns[0], length - 1))) length--;
    for (uint32_t i = 0; i < count; i++) list->columns[i]->length = length;
}

int32_t chb_lua_dictionary_kind(chb_context *cx, const chb_object *dictionary, const chb_string *key) {
    const chb_dictionary_value *value = chb_dictionary_find(dictionary, key);
    if (!value || !value->type) return CHB_KIND_VOID;
    if (value->type->kind == CHB_KIND_VALUE && value->type != &chb_string_type)
        chb_raise_joined(cx, (const char *const[]){"to read a ", value->type->name,
                                                   " from this dictionary, annotate it as a table<string, T>", NULL});
    return (int32_t)value->type->kind;
}

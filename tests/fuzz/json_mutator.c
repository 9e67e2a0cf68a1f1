/* Changing bytes seldom leaves JSON whole, so most mutations of a target that links this change values. */
#include "fuzz.h"

#include <json-c/json.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

#define ODD_VALUES                                                                                                     \
    "[null, true, false, 0, 1, 2, 3, 5, -1, 0.5, 65536, 2147483648, 4294967296, -9223372036854775808, 1e30, -1e300,"   \
    " 18446744073709551615, \"\", \"1\", \"NaN\", \"Infinity\", \"a\\u0000b\", \"a/b\", \"%s%n\", \"\\\"*/\\n\", [], " \
    "{},"                                                                                                              \
    " [null], [[]], [0, 0, 0], [{}], {\"$ref\": 1}, {\"$id\": 1}, {\"name\": \"Door\"}]"

/* Where a value is. */
typedef struct place {
    json_object *holder, *value;
    const char *key; /* null in a list */
    size_t index;
} place;
typedef LIST(place) places;

static void list_places(chb_arena *arena, json_object *holder, places *all) {
    if (json_object_is_type(holder, json_type_object)) {
        json_object_object_foreach(holder, key, value) {
            APPEND(arena, *all, (place){holder, value, key, 0});
            list_places(arena, value, all);
        }
    }
    for (size_t i = 0; json_object_is_type(holder, json_type_array) && i < json_object_array_length(holder); i++) {
        APPEND(arena, *all, (place){holder, json_object_array_get_idx(holder, i), NULL, i});
        list_places(arena, json_object_array_get_idx(holder, i), all);
    }
}

static json_object *copy_of(json_object *value) { return json_tokener_parse(json_object_to_json_string(value)); }

static void replace(place at, json_object *value) {
    if (at.key)
        json_object_object_add(at.holder, at.key, value);
    else
        json_object_array_put_idx(at.holder, at.index, value);
}

static json_object *odd_value(unsigned *seed) {
    json_object *all = json_tokener_parse(ODD_VALUES);
    json_object *one =
        json_object_get(json_object_array_get_idx(all, (size_t)rand_r(seed) % json_object_array_length(all)));
    json_object_put(all);
    return one;
}

static place pick(const places *all, unsigned *seed) { return all->items[(uint32_t)rand_r(seed) % all->count]; }

static void change(const places *all, unsigned *seed) {
    const place at = pick(all, seed);
    place other = pick(all, seed);
    for (int tries = rand_r(seed) % 2 * 200; tries-- && at.key && (!other.key || strcmp(at.key, other.key) != 0);)
        other = pick(all, seed);
    const int choice = rand_r(seed) % 5;
    if (choice == 0)
        replace(at, odd_value(seed));
    else if (choice == 1 && at.key)
        json_object_object_del(at.holder, at.key);
    else if (choice == 1)
        json_object_array_del_idx(at.holder, at.index, 1);
    else if (choice == 2 && !at.key)
        json_object_array_add(at.holder, copy_of(at.value));
    else if (choice == 2 && (other = pick(all, seed)).key)
        json_object_object_add(at.holder, other.key, copy_of(other.value));
    else
        replace(at, copy_of(other.value));
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    chb_arena arena = {0};
    json_object *root = rand_r(&seed) % 4 ? json_tokener_parse(chb_arena_text(&arena, (char *)bytes, size)) : NULL;
    places all = {0};
    list_places(&arena, root, &all);
    if (all.count) change(&all, &seed);
    size_t length;
    const char *text = json_object_to_json_string_length(root, JSON_C_TO_STRING_PLAIN, &length);
    if (all.count && length <= capacity)
        memcpy(bytes, text, size = length);
    else
        size = LLVMFuzzerMutate(bytes, size, capacity);
    json_object_put(root);
    chb_arena_free(&arena);
    return size;
}

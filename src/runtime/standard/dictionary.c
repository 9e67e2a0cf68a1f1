/* The dictionary's table. Entries lie in the order of their insertion; after them, in the same block, open-addressed
 * slots hold each entry's index plus one. A value leaves the table before it is released, so a destructor always finds
 * the table whole. */
#include "dictionary_value.h"
#include "short_string.h"

#include <cherub/array.h>
#include <cherub/primitives.h>

enum {
    SLOTS_PER_ENTRY = 4, /* slots are small, and a second probe costs a mispredicted branch */
    MIN_CAPACITY = 4,
    MAX_CAPACITY = 1 << 25,
    ENTRY_BYTES = sizeof(chb_dictionary_entry) + SLOTS_PER_ENTRY * sizeof(uint32_t)
};

/* The key of a deleted entry. No string is so long, so none equals it. */
static const chb_string hole = {.as.remote = {.length = UINT32_MAX, .form = CHB_STRING_CONSTANT}};

static bool is_hole(const chb_dictionary_entry *entry) { return chb_string_length(&entry->key) == UINT32_MAX; }

static inline uint32_t first_slot(const chb_dictionary *table, const chb_string *key) {
    return (uint32_t)((string_hash(key) >> 32) * (table->capacity * SLOTS_PER_ENTRY) >> 32);
}

static inline uint32_t next_slot(const chb_dictionary *table, uint32_t slot) {
    return (slot + 1) & (table->capacity * SLOTS_PER_ENTRY - 1);
}

static inline chb_dictionary_entry *find_entry(const chb_dictionary *table, const chb_string *key) {
    if (table->size == 0) return NULL;
    for (uint32_t slot = first_slot(table, key); table->slots[slot]; slot = next_slot(table, slot)) {
        chb_dictionary_entry *entry = &table->entries[table->slots[slot] - 1];
        if (chb_string_equals(&entry->key, key)) return entry;
    }
    return NULL;
}

/* There is room, and the key is new. Taking over a hole's slot keeps a key that comes and goes from leaving a trail. */
static chb_dictionary_entry *append_entry(chb_dictionary *table, const chb_string *key) {
    uint32_t slot = first_slot(table, key);
    while (table->slots[slot] && !is_hole(&table->entries[table->slots[slot] - 1])) slot = next_slot(table, slot);
    table->slots[slot] = ++table->used;
    table->size++;
    return &table->entries[table->used - 1];
}

static void free_block(chb_context *cx, const chb_dictionary *table) {
    if (table->entries) chb_free(cx, table->entries, (size_t)table->capacity * ENTRY_BYTES);
}

/* Moves the entries, without the holes, to a block that is at most half full. */
static bool rebuild(chb_context *cx, chb_dictionary *table) {
    uint32_t capacity = MIN_CAPACITY;
    while (capacity < 2 * table->size) capacity *= 2;
    if (capacity > MAX_CAPACITY) {
        chb_raise_fault(cx, CHB_FAULT_MEMORY);
        return false;
    }
    chb_dictionary_entry *entries = chb_allocate(cx, (size_t)capacity * ENTRY_BYTES), *entry;
    if (!entries) return false;
    chb_note_rearranging(cx, &table->object);
    const chb_dictionary old = *table;
    *table = (chb_dictionary){old.object, entries, (uint32_t *)(entries + capacity), 0, 0, capacity};
    memset(table->slots, 0, (size_t)capacity * SLOTS_PER_ENTRY * sizeof *table->slots);
    for (uint32_t position = 0; (entry = chb_dictionary_next(&old.object, &position));)
        *append_entry(table, &entry->key) = *entry;
    free_block(cx, &old);
    return true;
}

static chb_dictionary_value *add_key(chb_context *cx, chb_dictionary *table, chb_string key) {
    /* Each walk passes the holes too, which a dictionary that was once large is full of. */
    const bool is_mostly_holes = table->used / 8 > table->size + MIN_CAPACITY;
    if ((table->used == table->capacity || is_mostly_holes) && !rebuild(cx, table)) return NULL;
    chb_dictionary_entry *entry = append_entry(table, &key);
    *entry = (chb_dictionary_entry){.key = chb_string_copy(&key)};
    return &entry->value;
}

chb_object *chb_dictionary_create(chb_context *cx) { return chb_object_new(cx, &chb_dictionary_type); }

chb_dictionary_entry *chb_dictionary_next(const chb_object *self, uint32_t *position) {
    const chb_dictionary *table = (const chb_dictionary *)self;
    while (*position < table->used) {
        chb_dictionary_entry *entry = &table->entries[(*position)++];
        if (!is_hole(entry)) return entry;
    }
    return NULL;
}

chb_dictionary_value *chb_dictionary_find(const chb_object *self, const chb_string *key) {
    chb_dictionary_entry *entry = find_entry((const chb_dictionary *)self, key);
    return entry ? &entry->value : NULL;
}

const chb_dictionary_value *chb_dictionary_at(chb_context *cx, const chb_object *self, const chb_string *key) {
    const chb_dictionary_value *value = chb_dictionary_find(self, key);
    if (!value) chb_raise(cx, "Invalid access to non-existing value");
    return value;
}

chb_dictionary_value *chb_dictionary_place(chb_context *cx, chb_object *self, const chb_string *key) {
    chb_dictionary_entry *entry = find_entry((chb_dictionary *)self, key);
    return entry ? &entry->value : add_key(cx, (chb_dictionary *)self, *key);
}

void chb_dictionary_set(chb_context *cx, chb_object *self, const chb_string *key, const void *value,
                        const chb_type *type, uint32_t flags) {
    chb_dictionary_value own; /* the argument may be one of this dictionary's values, which a new key can move */
    if (type == &chb_dictionary_value_type) {
        own = *(const chb_dictionary_value *)value;
        value = &own;
    }
    chb_dictionary_value *place = chb_dictionary_place(cx, self, key);
    if (place) chb_dictionary_value_set(cx, place, value, type, flags);
}

static int64_t widened(const void *value, chb_kind kind) {
    switch (kind) {
    case CHB_KIND_INT8: return *(const int8_t *)value;
    case CHB_KIND_INT16: return *(const int16_t *)value;
    case CHB_KIND_INT32: return *(const int32_t *)value;
    case CHB_KIND_UINT8: return *(const uint8_t *)value;
    case CHB_KIND_UINT16: return *(const uint16_t *)value;
    case CHB_KIND_UINT32: return *(const uint32_t *)value;
    default: return *(const int64_t *)value;
    }
}

void chb_dictionary_add_listed(chb_context *cx, chb_object *self, const chb_string *key, const void *value,
                               const chb_type *type, uint32_t flags) {
    if (CHB_HAS_FLOAT && type->kind == CHB_KIND_FLOAT)
        chb_dictionary_set_double(cx, self, key, &(double){*(const float *)value});
    else if (type->kind >= CHB_KIND_INT8 && type->kind <= CHB_KIND_UINT64)
        chb_dictionary_set_int64(cx, self, key, &(int64_t){widened(value, type->kind)});
    else
        chb_dictionary_set(cx, self, key, value, type, flags);
}

static void release_entry(chb_context *cx, chb_dictionary_entry *entry) {
    chb_string_release(cx, &entry->key);
    chb_dictionary_value_release(cx, &entry->value);
}

bool chb_dictionary_delete(chb_context *cx, chb_object *self, const chb_string *key) {
    chb_dictionary *table = (chb_dictionary *)self;
    chb_dictionary_entry *entry = find_entry(table, key);
    if (!entry) return false;
    chb_dictionary_entry old = *entry;
    *entry = (chb_dictionary_entry){.key = hole};
    table->size--;
    release_entry(cx, &old);
    return true;
}

void chb_dictionary_clear(chb_context *cx, chb_object *self) {
    chb_note_rearranging(cx, self);
    const chb_dictionary old = *(chb_dictionary *)self;
    *(chb_dictionary *)self = (chb_dictionary){.object = old.object};
    for (uint32_t i = 0; i < old.used; i++) chb_dictionary_value_note_move(&old.entries[i].value);
    for (uint32_t i = 0; i < old.used; i++) release_entry(cx, &old.entries[i]);
    free_block(cx, &old);
}

void chb_dictionary_destroy(chb_context *cx, void *self) { chb_dictionary_clear(cx, self); }

bool chb_dictionary_visit(chb_context *cx, void *self, size_t part, chb_visitor *visitor) {
    chb_dictionary *table = self;
    return part < table->used && chb_dictionary_value_visit(cx, &table->entries[part].value, 0, visitor);
}

void chb_dictionary_assign(chb_context *cx, chb_object *self, chb_object *other) {
    if (!other) {
        chb_raise_fault(cx, CHB_FAULT_NULL);
        return;
    }
    chb_retain(self);
    chb_retain(other);
    chb_dictionary_clear(cx, self);
    /* The count is fixed first, since a constructor may keep adding to `other`. */
    uint32_t position = 0, count = chb_dictionary_size(other);
    for (chb_dictionary_entry *entry; count-- > 0 && !cx->failed && (entry = chb_dictionary_next(other, &position));) {
        chb_dictionary_value value = entry->value, *place = chb_dictionary_place(cx, self, &entry->key);
        if (place) chb_dictionary_value_assign(cx, place, &value);
    }
    chb_release(cx, other);
    chb_release(cx, self);
}

chb_object *chb_dictionary_keys(chb_context *cx, const chb_object *self) {
    chb_object *keys = chb_array_unfilled(cx, &chb_string_array_type, chb_dictionary_size(self));
    if (!keys) return NULL;
    chb_string *item = ((chb_array *)keys)->items;
    const chb_dictionary_entry *entry;
    for (uint32_t position = 0; (entry = chb_dictionary_next(self, &position));) *item++ = chb_string_copy(&entry->key);
    return keys;
}

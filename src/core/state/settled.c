/* Lets an edit reach the tables that the files make, even those that the game holds. Each table of the image that
 * settled globals and fields lead to is replaced by the one that the initialisers put in the same place. */
#include "core/state/image.h"

#include <cherub/array.h>
#include <cherub/registry.h>
#include <cherub/typed_lua.h>

typedef struct pair {
    chb_object *old, *fresh;
    struct pair *next; /* in its bucket */
} pair;

typedef struct image_renewal {
    chb_context *cx;
    pair *pairs, **buckets;
    uint32_t count, capacity;
} renewal;

static bool is_settled(const chb_field *field) {
    return chb_metadata_find_attribute(field->metadata, CHB_SETTLED_ATTRIBUTE) != NULL;
}

static chb_object **place_of(void *holder, const chb_field *field) {
    return (chb_object **)(void *)((char *)holder + field->offset);
}

static pair **bucket_of(const renewal *self, const chb_object *old) {
    return &self->buckets[chb_image_hash_address(old) % self->capacity];
}

static chb_object *replacement_for(const renewal *self, const chb_object *old) {
    const pair *found = *bucket_of(self, old);
    while (found && found->old != old) found = found->next;
    return found ? found->fresh : NULL;
}

static void add_pair(renewal *self, chb_object *old, chb_object *fresh) {
    if (!old || !fresh || old == fresh || old->type != fresh->type) return;
    if (self->count == self->capacity || replacement_for(self, old)) return;
    self->pairs[self->count] = (pair){old, fresh, *bucket_of(self, old)};
    *bucket_of(self, old) = &self->pairs[self->count++];
}

static void pair_elements(renewal *self, const chb_array *old, size_t from, const chb_array *fresh, size_t to) {
    if (old && fresh && from < old->length && to < fresh->length && chb_type_is_object(old->object.type->element))
        add_pair(self, ((chb_object **)old->items)[from], ((chb_object **)fresh->items)[to]);
}

static const chb_array *array_of(chb_object *map, uint32_t index) {
    return (const chb_array *)*place_of(map, &map->type->fields[index]);
}

static void pair_entries(renewal *self, chb_object *old, chb_object *fresh) {
    const chb_array *keys = array_of(old, CHB_LUA_MAP_KEYS);
    for (size_t entry = 0; keys && entry < keys->length; entry++) {
        const void *key = (const char *)keys->items + entry * keys->object.type->element_size;
        const int32_t found = chb_lua_map_find(self->cx, fresh, key);
        for (uint32_t i = CHB_LUA_MAP_COLUMNS; found >= 0 && i < old->type->field_count; i++)
            pair_elements(self, array_of(old, i), entry, array_of(fresh, i), (size_t)found);
    }
}

static void pair_contents(renewal *self, chb_object *old, chb_object *fresh) {
    const chb_type *type = old->type;
    if (type->kind == CHB_KIND_ARRAY) {
        for (size_t i = 0; i < chb_array_length(old); i++)
            pair_elements(self, (const chb_array *)old, i, (const chb_array *)fresh, i);
    } else if (chb_lua_is_map(type)) {
        pair_entries(self, old, fresh);
    } else {
        for (const chb_field *field = type->fields; field && field < type->fields + type->field_count; field++)
            if (chb_type_is_object(field->type) && is_settled(field))
                add_pair(self, *place_of(old, field), *place_of(fresh, field));
    }
}

/* The reader still holds the old one. */
static void redirect(const renewal *self, chb_object **place) {
    chb_object *old = *place, *fresh = old ? replacement_for(self, old) : NULL;
    if (!fresh) return;
    chb_retain(*place = fresh);
    chb_release(self->cx, old);
}

static void redirect_fields(const renewal *self, image_fields fields, void *holder) {
    for (uint32_t i = 0; i < fields.count; i++)
        if (chb_type_is_object(fields.items[i]->type)) redirect(self, place_of(holder, fields.items[i]));
}

static void redirect_contents(const renewal *self, const chb_arrival *arrival) {
    const chb_array *array = (const chb_array *)arrival->object;
    if (arrival->kind->form == IMAGE_CLASS && !arrival->kind->is_gone)
        redirect_fields(self, arrival->kind->fields, arrival->object);
    else if (arrival->kind->form == IMAGE_ARRAY && chb_type_is_object(arrival->type->element))
        for (size_t i = 0; i < array->length; i++) redirect(self, (chb_object **)array->items + i);
}

static void carry_changes(const pair *both) {
    const chb_type *type = both->old->type;
    for (uint32_t i = 0; type->kind == CHB_KIND_CLASS && !chb_lua_is_map(type) && i < type->field_count; i++)
        if (!is_settled(&type->fields[i]))
            chb_image_swap(place_of(both->old, &type->fields[i]), place_of(both->fresh, &type->fields[i]),
                           chb_type_stored_size(type->fields[i].type));
}

void chb_image_prepare_renewal(chb_image_reader *reader) {
    bool is_needed = false;
    for (const image_globals *each = reader->globals; each; each = each->next)
        for (uint32_t i = 0; i < each->fields.count; i++) is_needed |= is_settled(each->fields.items[i]);
    const uint32_t capacity = reader->arrival_count + 1;
    if (!is_needed || !(reader->renewal = IMAGE_NEW(reader, renewal, 1))) return;
    *reader->renewal = (renewal){reader->cx, IMAGE_NEW(reader, pair, capacity), NULL, 0, capacity};
    reader->renewal->buckets = IMAGE_NEW(reader, pair *, capacity);
}

/* The staged values are by now those that the game had before. */
static void take_settled_globals(renewal *self, const image_globals *staged) {
    char *real = (char *)chb_module_globals(self->cx, staged->module);
    for (uint32_t i = 0; i < staged->fields.count; i++) {
        const chb_field *field = staged->fields.items[i];
        if (!is_settled(field)) continue;
        if (chb_type_is_object(field->type)) add_pair(self, *place_of(real, field), *place_of(staged->values, field));
        chb_image_swap(real + field->offset, staged->values + field->offset, chb_type_stored_size(field->type));
    }
}

void chb_image_renew(chb_image_reader *reader) {
    renewal *self = reader->renewal;
    if (!self) return;
    for (const image_globals *each = reader->globals; each; each = each->next) take_settled_globals(self, each);
    for (uint32_t i = 0; i < self->count; i++) pair_contents(self, self->pairs[i].old, self->pairs[i].fresh);
    for (uint32_t i = 0; i < reader->arrival_count; i++)
        if (reader->arrivals[i].object) redirect_contents(self, &reader->arrivals[i]);
    for (const image_globals *each = reader->globals; each; each = each->next)
        redirect_fields(self, each->fields, chb_module_globals(self->cx, each->module));
    for (uint32_t i = 0; i < self->count; i++) carry_changes(&self->pairs[i]);
    /* If there was no memory to search a map, the game keeps the tables that it had from there. */
    self->cx->failed = false;
}

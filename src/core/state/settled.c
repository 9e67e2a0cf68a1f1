/* Lets an edit reach the tables that the files make, even those that the game holds. Each table of the image that
 * settled globals and fields lead to is replaced by the one that the initialisers put in the same place. */
#include "core/state/lua.h"

#include <cherub/array.h>
#include <cherub/registry.h>
#include <cherub/typed_lua.h>

typedef struct pair {
    chb_object *old, *fresh;
    struct pair *next, *next_fresh; /* in the bucket of each */
} pair;

typedef struct image_renewal {
    chb_context *cx;
    uint32_t count, capacity;
    pair *pairs, **buckets, **fresh_buckets;
} renewal;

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

static pair **fresh_bucket_of(const renewal *self, const chb_object *fresh) {
    return &self->fresh_buckets[chb_image_hash_address(fresh) % self->capacity];
}

static bool is_taken(const renewal *self, const chb_object *fresh) {
    const pair *found = *fresh_bucket_of(self, fresh);
    while (found && found->fresh != fresh) found = found->next_fresh;
    return found;
}

static void add_pair(renewal *self, chb_object *old, chb_object *fresh) {
    if (!old || !fresh || old == fresh || old->type != fresh->type) return;
    if (self->count == self->capacity || replacement_for(self, old)) return;
    self->pairs[self->count] = (pair){old, fresh, *bucket_of(self, old), *fresh_bucket_of(self, fresh)};
    *bucket_of(self, old) = *fresh_bucket_of(self, fresh) = &self->pairs[self->count++];
}

static void pair_elements(renewal *self, const chb_array *old, size_t from, const chb_array *fresh, size_t to) {
    if (old && fresh && from < old->length && to < fresh->length && chb_type_is_object(old->object.type->element))
        add_pair(self, ((chb_object **)old->items)[from], ((chb_object **)fresh->items)[to]);
}

/* Numbers are tuned, and strings name. */
static bool has_same_strings(chb_object *old, chb_object *fresh) {
    const chb_type *type = old->type;
    if (type != fresh->type) return false;
    for (const chb_field *field = type->fields; field && field < type->fields + type->field_count; field++)
        if (field->type == &chb_string_type && chb_image_is_settled(field) &&
            !chb_string_equals((const void *)place_of(old, field), (const void *)place_of(fresh, field)))
            return false;
    return true;
}

static chb_object *item_at(const chb_array *list, size_t place) {
    return place < list->length ? ((chb_object **)list->items)[place] : NULL;
}

/* Each is sought ever farther from where the move of the one before would put it. A move back wraps round. */
static void seek_items(renewal *self, const chb_array *old, const chb_array *fresh, size_t reach) {
    for (size_t i = 0, moved = 0; i < old->length; i++) {
        chb_object *item = item_at(old, i);
        for (size_t step = 0; item && step <= 2 * reach && !replacement_for(self, item); step++) {
            const size_t distance = step % 2 ? moved + step / 2 + 1 : moved - step / 2;
            chb_object *other = item_at(fresh, i + distance);
            if (!other || is_taken(self, other) || !has_same_strings(item, other)) continue;
            add_pair(self, item, other);
            moved = distance;
            break;
        }
    }
}

/* An edit that inserts in a list must not make an item its neighbour. */
static void pair_items(renewal *self, const chb_array *old, const chb_array *fresh) {
    if (!old || !fresh || !chb_type_is_object(old->object.type->element)) return;
    seek_items(self, old, fresh, 0);
    seek_items(self, old, fresh, LUA_FARTHEST_MOVE);
    for (size_t i = 0; i < old->length; i++)
        if (!is_taken(self, item_at(fresh, i))) add_pair(self, item_at(old, i), item_at(fresh, i));
}

static const chb_array *array_of(chb_object *map, uint32_t index) {
    return (const chb_array *)*place_of(map, &map->type->fields[index]);
}

static void pair_entries(renewal *self, chb_object *old, chb_object *fresh) {
    const chb_array *keys = array_of(old, CHB_LUA_MAP_KEYS);
    pair_items(self, keys, array_of(fresh, CHB_LUA_MAP_KEYS));
    for (size_t entry = 0; keys && entry < keys->length; entry++) {
        const void *key = (const char *)keys->items + entry * keys->object.type->element_size;
        const chb_object *table =
            chb_type_is_object(keys->object.type->element) ? replacement_for(self, item_at(keys, entry)) : NULL;
        const int32_t found = chb_lua_map_find(self->cx, fresh, table ? (const void *)&table : key);
        for (uint32_t i = CHB_LUA_MAP_COLUMNS; found >= 0 && i < old->type->field_count; i++)
            pair_elements(self, array_of(old, i), entry, array_of(fresh, i), (size_t)found);
    }
}

static void pair_contents(renewal *self, chb_object *old, chb_object *fresh) {
    const chb_type *type = old->type;
    if (type->kind == CHB_KIND_ARRAY) {
        pair_items(self, (const chb_array *)old, (const chb_array *)fresh);
    } else if (chb_lua_is_map(type)) {
        pair_entries(self, old, fresh);
    } else {
        for (const chb_field *field = type->fields; field && field < type->fields + type->field_count; field++)
            if (chb_type_is_object(field->type) && chb_image_is_settled(field))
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
        if (!chb_image_is_settled(&type->fields[i]))
            chb_image_swap(place_of(both->old, &type->fields[i]), place_of(both->fresh, &type->fields[i]),
                           chb_type_stored_size(type->fields[i].type));
}

void chb_image_prepare_renewal(chb_image_reader *reader) {
    bool is_needed = false;
    for (const image_globals *each = reader->globals; each; each = each->next)
        for (uint32_t i = 0; i < each->fields.count; i++) is_needed |= chb_image_is_settled(each->fields.items[i]);
    const uint32_t capacity = reader->arrival_count + 1;
    if (!is_needed || !(reader->renewal = IMAGE_NEW(reader, renewal, 1))) return;
    *reader->renewal = (renewal){reader->cx, .capacity = capacity, .pairs = IMAGE_NEW(reader, pair, capacity)};
    reader->renewal->buckets = IMAGE_NEW(reader, pair *, capacity);
    reader->renewal->fresh_buckets = IMAGE_NEW(reader, pair *, capacity);
}

/* The staged values are by now those that the game had before. */
static void take_settled_globals(renewal *self, const image_globals *staged) {
    char *real = (char *)chb_module_globals(self->cx, staged->module);
    for (uint32_t i = 0; i < staged->fields.count; i++) {
        const chb_field *field = staged->fields.items[i];
        if (!chb_image_is_settled(field)) continue;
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

/* A compiler that infers types may spread one value over several fields, with a tag that says which of them holds it.
 * An edit can add the tag, or change one kind of number for the other. <cherub/state_part.h> has the attributes. */
#include "core/state/image.h"

#include <cherub/array.h>
#include <cherub/registry.h>
#include <cherub/typed_lua.h>

enum { TAG_ID, OWN_TAG, CONVERTED_TAG, ARGUMENT_COUNT };

static const chb_argument *variant_of(const chb_field *field) {
    const chb_attribute *found = field ? chb_metadata_find_attribute(field->metadata, CHB_VARIANT_ATTRIBUTE) : NULL;
    return found && found->argument_count == ARGUMENT_COUNT ? found->arguments : NULL;
}

static bool is_column(const chb_field *field) {
    return field->type->kind == CHB_KIND_ARRAY && chb_metadata_find_attribute(field->metadata, CHB_COLUMN_ATTRIBUTE);
}

static const chb_field *find_tag(image_fields fields, const chb_argument *variant) {
    for (uint32_t i = 0; i < fields.count; i++) {
        const chb_field *field = fields.items[i];
        const chb_type *type = is_column(field) ? field->type->element : field->type;
        if (type->kind == CHB_KIND_INT32 && field->metadata && field->metadata->id &&
            chb_same_text(field->metadata->id, variant[TAG_ID].text))
            return field;
    }
    return NULL;
}

void chb_image_match_tags(image_kind *kind) {
    for (image_member *member = kind->members; member < kind->members + kind->member_count; member++) {
        const chb_argument *variant = variant_of(member->field);
        if (!variant) continue;
        member->tag = find_tag(kind->fresh, variant);
        member->has_new_tag = member->tag != NULL;
        if (!member->tag && *member->id && !chb_same_text(member->id, member->field->metadata->id))
            member->tag = find_tag(kind->fields, variant);
    }
}

/* Where there was no tag, null stood for the tag zero. */
static void set_tag(const image_member *member, const chb_type *type, const void *value, int32_t *tag) {
    const chb_argument *variant = variant_of(member->field);
    const bool is_null = chb_type_is_object(type) && !*(chb_object *const *)value;
    if (member->has_new_tag || *tag == variant[CONVERTED_TAG].integer)
        *tag = is_null ? 0 : (int32_t)variant[OWN_TAG].integer;
}

void chb_image_set_tags(const image_kind *kind, char *fields) {
    for (const image_member *member = kind->members; member < kind->members + kind->member_count; member++)
        if (member->tag && !is_column(member->tag))
            set_tag(member, member->field->type, fields + member->field->offset,
                    (int32_t *)(void *)(fields + member->tag->offset));
}

static chb_array **column_in(chb_object *holder, const chb_field *field) {
    return (chb_array **)(void *)((char *)holder + field->offset);
}

static void add_columns(chb_context *cx, const image_kind *kind, chb_object *holder) {
    uint32_t length = 0;
    for (uint32_t i = 0; i < kind->fields.count; i++) {
        const chb_array *column = is_column(kind->fields.items[i]) ? *column_in(holder, kind->fields.items[i]) : NULL;
        if (column) length = (uint32_t)column->length;
    }
    for (uint32_t i = 0; i < kind->fields.count && !cx->failed; i++) {
        const chb_field *field = kind->fields.items[i];
        if (is_column(field) && !*column_in(holder, field))
            *column_in(holder, field) = (chb_array *)chb_array_create_sized(cx, field->type, length);
    }
}

static void tag_column(const image_member *member, chb_object *holder) {
    const chb_array *values = *column_in(holder, member->field), *tags = *column_in(holder, member->tag);
    for (size_t i = 0; values && tags && i < values->length && i < tags->length; i++)
        set_tag(member, member->field->type->element,
                (const char *)values->items + i * member->field->type->element_size, (int32_t *)tags->items + i);
}

/* The ".part" of the field's id, if that is "name.part". */
static const char *part_of(const chb_field *field, const char *name, size_t length) {
    const char *id = field->metadata && field->metadata->id ? field->metadata->id : "";
    if (strlen(id) <= length || memcmp(id, name, length) != 0 || id[length] != '.') return NULL;
    for (const char *at = id + length + 1; *at; at++)
        if (*at == '.') return NULL;
    return id + length;
}

static void take_part(chb_object *map, size_t entry, const char *part, const chb_field *field, char *place) {
    const chb_type *type = map->type;
    const chb_argument *variant = variant_of(&type->fields[CHB_LUA_MAP_COLUMNS]);
    if (variant && chb_same_text(part, ".tag")) *(int32_t *)(void *)place = (int32_t)variant[OWN_TAG].integer;
    for (const chb_field *column = type->fields + CHB_LUA_MAP_COLUMNS; column < type->fields + type->field_count;
         column++) {
        const chb_array *values = *column_in(map, column);
        if (values && entry < values->length && column->type->element == field->type &&
            chb_same_text(part, part_of(column, "[items]", strlen("[items]"))))
            chb_image_swap(place, (char *)values->items + entry * column->type->element_size,
                           column->type->element_size);
    }
}

/* A name that was only ever computed becomes a field once an edit writes it out. */
static void move_entries_to_fields(const image_kind *kind, chb_object *holder, chb_object *map) {
    const chb_array *keys = *column_in(map, &map->type->fields[CHB_LUA_MAP_KEYS]);
    const chb_array *present = *column_in(map, &map->type->fields[CHB_LUA_MAP_PRESENT]);
    if (!keys || !present || keys->object.type->element != &chb_string_type) return;
    for (size_t entry = 0; entry < keys->length && entry < present->length; entry++) {
        const chb_string *key = (const chb_string *)keys->items + entry;
        const bool is_present = ((uint8_t *)present->items)[entry];
        for (uint32_t i = 0; is_present && i < kind->fresh.count; i++) {
            const chb_field *field = kind->fresh.items[i];
            const char *part = part_of(field, chb_string_text(key), chb_string_length(key));
            if (!part) continue;
            take_part(map, entry, part, field, (char *)holder + field->offset);
            ((uint8_t *)present->items)[entry] = 0;
        }
    }
}

static void fill_new_fields(const image_kind *kind, chb_object *holder) {
    for (uint32_t i = 0; i < kind->fields.count; i++) {
        const chb_field *field = kind->fields.items[i];
        chb_object *map =
            chb_lua_is_map(field->type) && variant_of(field) ? (chb_object *)*column_in(holder, field) : NULL;
        if (map) move_entries_to_fields(kind, holder, map);
    }
}

/* chb_lua_list_find builds none, but a search by chb_lua_map_find does. */
static void build_index(chb_context *cx, chb_object *map) {
    if (!chb_lua_is_map(map->type) || map->type->fields[CHB_LUA_MAP_KEYS].type->element != &chb_int64_type) return;
    cx->failed = false;
    if (*column_in(map, &map->type->fields[CHB_LUA_MAP_KEYS])) chb_lua_map_find(cx, map, &(int64_t){0});
}

void chb_image_complete_columns(chb_image_reader *reader) {
    chb_context *cx = reader->cx;
    for (const chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++) {
        const image_kind *kind = each->kind;
        if (!each->object || kind->form != IMAGE_CLASS || kind->is_gone) continue;
        if (kind->fresh.count) add_columns(cx, kind, each->object);
        for (const image_member *member = kind->members; member < kind->members + kind->member_count; member++)
            if (member->tag && is_column(member->tag) && is_column(member->field)) tag_column(member, each->object);
    }
    for (const chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++)
        if (each->object && each->kind->form == IMAGE_CLASS && !each->kind->is_gone && each->kind->fresh.count)
            fill_new_fields(each->kind, each->object);
    for (const chb_arrival *each = reader->arrivals; each < reader->arrivals + reader->arrival_count; each++)
        if (each->object && each->kind->form == IMAGE_CLASS && !each->kind->is_gone) build_index(cx, each->object);
    /* The game has moved in. A column that there was no memory for is null, which each use checks. */
    cx->failed = false;
}

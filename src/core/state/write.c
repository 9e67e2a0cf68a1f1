/* The walk that writes a game. Objects are numbered as they are met and written in that order, so nothing recurses on
 * the graph. */
#include "core/state/image.h"

#include <cherub/array.h>
#include <cherub/delegate.h>

static image_departure *departure(const chb_image_writer *writer, uint32_t number) {
    return (image_departure *)(void *)writer->departures.data + number;
}

bool chb_image_is_live(const chb_image_writer *writer) { return writer->is_live; }

void chb_image_put_number(chb_image_writer *writer, uint64_t number) {
    image_bytes *body = &writer->body;
    if (number < 0x80 && body->size < body->capacity)
        body->data[body->size++] = (uint8_t)number;
    else
        chb_image_add_number(writer->cx, body, number);
}

void chb_image_put_object(chb_image_writer *writer, const void *address) {
    chb_object *object = (chb_object *)address;
    if (!object || (object->state < writer->object_count && departure(writer, object->state)->object == object)) {
        chb_image_put_number(writer, object ? 2 * (uint64_t)object->state + 2 : 0);
        return;
    }
    const image_written *kind = chb_image_object_kind(writer, object, object->state);
    if (!kind || !chb_image_grow(writer->cx, &writer->departures, sizeof(image_departure))) return;
    *departure(writer, writer->object_count) = (image_departure){object, kind, object->state};
    writer->departures.size += sizeof(image_departure);
    object->state = writer->object_count++;
    chb_image_put_number(writer, 2 * (uint64_t)object->state + 1);
    chb_image_put_number(writer, kind->number);
}

void chb_image_put_type(chb_image_writer *writer, const chb_type *type) {
    const image_written *kind = chb_image_value_kind(writer, type);
    if (kind) chb_image_put_number(writer, kind->number);
}

static void put_signed(chb_image_writer *writer, int64_t number) {
    chb_image_put_number(writer, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

void chb_image_order_words(const chb_type *type, uint8_t *bytes) {
    if (chb_is_little_endian() || type->field_count) return;
    for (uint8_t *word = bytes; word < bytes + type->size; word += type->alignment)
        for (uint8_t *low = word, *high = word + type->alignment - 1; low < high; low++, high--) {
            const uint8_t byte = *low;
            *low = *high;
            *high = byte;
        }
}

static void put_words(chb_image_writer *writer, const chb_type *type, const void *value) {
    if (!chb_image_grow(writer->cx, &writer->body, type->size)) return;
    chb_image_order_words(type, memcpy(writer->body.data + writer->body.size, value, type->size));
    writer->body.size += type->size;
}

static void put_string(chb_image_writer *writer, const chb_string *string) {
    chb_image_put_number(writer, chb_string_length(string));
    chb_image_add(writer->cx, &writer->body, chb_string_text(string), chb_string_length(string));
}

static void put_struct(chb_image_writer *writer, const chb_type *type, const void *value) {
    const image_written *kind = chb_image_value_kind(writer, type);
    if (!kind) return;
    chb_image_put_number(writer, kind->has_raw_bytes ? type->size : 0);
    if (kind->has_raw_bytes) put_words(writer, type, value);
    chb_image_put_fields(writer, kind, value);
}

static void put_stored(chb_image_writer *writer, const chb_type *type, const void *value) {
    switch (type->kind) {
    case CHB_KIND_BOOL: chb_image_put_number(writer, *(const uint8_t *)value != 0); return;
    case CHB_KIND_INT8: put_signed(writer, *(const int8_t *)value); return;
    case CHB_KIND_INT16: put_signed(writer, *(const int16_t *)value); return;
    case CHB_KIND_ENUM:
    case CHB_KIND_INT32: put_signed(writer, *(const int32_t *)value); return;
    case CHB_KIND_INT64: put_signed(writer, *(const int64_t *)value); return;
    case CHB_KIND_UINT8: chb_image_put_number(writer, *(const uint8_t *)value); return;
    case CHB_KIND_UINT16: chb_image_put_number(writer, *(const uint16_t *)value); return;
    case CHB_KIND_UINT32: chb_image_put_number(writer, *(const uint32_t *)value); return;
    case CHB_KIND_UINT64: chb_image_put_number(writer, *(const uint64_t *)value); return;
    case CHB_KIND_FLOAT:
    case CHB_KIND_DOUBLE: put_words(writer, type, value); return;
    default: break;
    }
    switch (chb_image_form(type)) {
    case IMAGE_REFERENCE: chb_image_put_object(writer, *(chb_object *const *)value); return;
    case IMAGE_STRING: put_string(writer, value); return;
    case IMAGE_ANY: chb_image_put_any(writer, value); return;
    case IMAGE_STRUCT: put_struct(writer, type, value); return;
    default: {
        const chb_weak_cell *cell = ((const chb_weakref *)value)->cell;
        chb_image_put_object(writer, cell ? cell->target : NULL);
    }
    }
}

void chb_image_put_value(chb_image_writer *writer, const chb_type *type, const void *value) {
    chb_image_put_type(writer, type);
    put_stored(writer, type, value);
}

void chb_image_put_any(chb_image_writer *writer, const chb_dictionary_value *value) {
    const uint32_t flags =
        (value->flags & CHB_HANDLE ? IMAGE_HANDLE : 0u) | (value->flags & CHB_CONST ? IMAGE_CONST : 0u);
    chb_image_put_number(writer, value->type ? flags + 1 : 0);
    if (value->type) chb_image_put_value(writer, value->type, chb_dictionary_value_storage(value));
}

void chb_image_put_fields(chb_image_writer *writer, const image_written *kind, const void *holder) {
    for (uint32_t i = 0; i < kind->fields.count; i++) {
        const chb_field *field = kind->fields.items[i];
        const char *value = (const char *)holder + field->offset;
        if (chb_image_tracks_default(kind->form, field))
            chb_image_put_number(writer, chb_image_is_at_default(field, value));
        put_stored(writer, field->type, value);
    }
}

static void put_elements(chb_image_writer *writer, const chb_array *array) {
    const chb_type *type = array->object.type;
    chb_image_put_number(writer, array->length);
    for (size_t i = 0; i < array->length; i++)
        put_stored(writer, type->element, (const char *)array->items + i * type->element_size);
}

static void put_entries(chb_image_writer *writer, const chb_object *dictionary) {
    chb_image_put_number(writer, chb_dictionary_size(dictionary));
    uint32_t position = 0;
    for (const chb_dictionary_entry *entry; (entry = chb_dictionary_next(dictionary, &position));) {
        put_string(writer, &entry->key);
        chb_image_put_any(writer, &entry->value);
    }
}

static void put_content(chb_image_writer *writer, image_departure what) {
    switch (what.kind->form) {
    case IMAGE_ARRAY: put_elements(writer, (const chb_array *)what.object); return;
    case IMAGE_DICTIONARY: put_entries(writer, what.object); return;
    case IMAGE_DELEGATE: chb_image_put_object(writer, ((const chb_delegate *)what.object)->target); return;
    default:
        chb_image_put_number(writer, (what.state & CHB_STATE_DESTRUCTED ? IMAGE_DESTRUCTED : 0u) |
                                         (what.state & CHB_STATE_OWNER ? IMAGE_OWNER : 0u) |
                                         (what.state & CHB_STATE_RETIRED ? IMAGE_RETIRED : 0u));
        chb_image_put_fields(writer, what.kind, what.object);
    }
}

/* Their count is the body's first byte. */
static void put_parts(chb_image_writer *writer) {
    const image_program *program = &writer->program;
    chb_image_put_number(writer, program->part_count);
    for (uint32_t i = 0; i < program->part_count; i++) {
        const size_t start = writer->body.size;
        writer->drops_part = false;
        chb_image_add_text(writer->cx, &writer->body, program->parts[i]->name);
        program->parts[i]->write(writer->cx, writer);
        if (!writer->drops_part || writer->cx->failed) continue;
        writer->body.size = start;
        writer->body.data[0]--;
    }
}

bool chb_image_write(chb_image_writer *writer, image_bytes *image) {
    chb_context *cx = writer->cx;
    writer->program.is_live = writer->is_live;
    chb_image_list_parts(cx, &writer->program);
    if (!chb_image_survey(cx, &writer->arena, &writer->program, NULL) ||
        !chb_image_make_table(cx, &writer->arena, &writer->written, writer->program.types.mask))
        return false;
    put_parts(writer);
    for (uint32_t i = 0; i < writer->object_count && !cx->failed; i++) put_content(writer, *departure(writer, i));
    for (uint32_t i = 0; i < writer->object_count; i++)
        departure(writer, i)->object->state = departure(writer, i)->state;

    chb_image_add_number(cx, image, writer->object_count);
    chb_image_add_number(cx, image, writer->kind_count);
    chb_image_add(cx, image, writer->kinds.data, writer->kinds.size);
    chb_image_add(cx, image, writer->body.data, writer->body.size);
    chb_image_free_bytes(cx, &writer->body);
    return !cx->failed;
}

void chb_image_free_writer(chb_image_writer *writer) {
    chb_image_free_bytes(writer->cx, &writer->kinds);
    chb_image_free_bytes(writer->cx, &writer->departures);
    chb_image_free_arena(writer->cx, &writer->arena);
}

/* The first values of fields that an image does not fill. */
#include "core/state/image.h"

#include <cherub/array.h>
#include <cherub/primitives.h>

static bool is_zero(const chb_type *type, const void *value) {
    for (uint32_t i = 0; i < chb_type_stored_size(type); i++)
        if (((const char *)value)[i]) return false;
    return true;
}

/* An array that anything else refers to has a life of its own. */
static bool is_same(const chb_type *type, const void *value, const void *constant) {
    if (type == &chb_string_type) return chb_string_equals(value, constant);
    if (type->kind != CHB_KIND_ARRAY) return !memcmp(value, constant, chb_type_stored_size(type));
    const chb_array *array = *(const chb_array *const *)value, *listed = *(const chb_array *const *)constant;
    if (!array || !listed) return array == listed;
    if (array->object.references != 1 || array->length != listed->length) return false;
    for (size_t at = 0; at < array->length * type->element_size; at += type->element_size)
        if (!is_same(type->element, (const char *)array->items + at, (const char *)listed->items + at)) return false;
    return true;
}

bool chb_image_is_at_default(const chb_field *field, const void *value) {
    if (field->default_value) return is_same(field->type, value, field->default_value);
    return is_zero(field->type, value);
}

void chb_image_store(chb_context *cx, const chb_type *type, void *place, const void *value) {
    chb_value_release(cx, type, place);
    memcpy(place, value, chb_type_stored_size(type));
}

static void copy_constant(chb_context *cx, const chb_type *type, void *place, const void *constant) {
    if (type->kind != CHB_KIND_ARRAY) {
        chb_image_store(cx, type, place, constant);
        return;
    }
    const chb_array *listed = *(const chb_array *const *)constant;
    chb_array *array = listed ? (chb_array *)chb_array_unfilled(cx, type, (uint32_t)listed->length) : NULL;
    for (size_t at = 0; array && at < array->length * type->element_size; at += type->element_size)
        copy_constant(cx, type->element, (char *)array->items + at, (const char *)listed->items + at);
    chb_image_store(cx, type, place, &array);
}

void chb_image_give_default(chb_context *cx, const chb_field *field, void *value) {
    if (field->default_value) copy_constant(cx, field->type, value, field->default_value);
}

void chb_image_add_blank(chb_image_reader *reader, image_blank blank) {
    const chb_field *field = blank.field;
    if (field && !(field->flags & CHB_COMPUTED) && !chb_is_embedded(field->type, field->flags)) return;
    image_blank *added = IMAGE_NEW(reader, image_blank, 1);
    if (!added) return;
    *added = blank;
    *reader->last_blank = added;
    reader->last_blank = &added->next;
}

static void create_at(chb_context *cx, const chb_type *type, chb_object **place) {
    if (!*place) *place = chb_object_create(cx, type);
}

/* Only a constructor runs a field's initialiser, so each holder takes such values from a new object of its class. */
static void fill_field(chb_image_reader *reader, const image_blank *blank, chb_object **model) {
    const chb_field *field = blank->field;
    const chb_type *class = blank->holder->type;
    char *place = (char *)blank->holder->content + field->offset;
    if (!is_zero(field->type, place)) return;
    if (field->flags & CHB_COMPUTED && class->create) {
        create_at(reader->cx, class, model);
        if (!*model) return;
        memcpy(place, (char *)*model + field->offset, chb_type_stored_size(field->type));
        chb_value_retain(field->type, place);
        return;
    }
    if (chb_is_embedded(field->type, field->flags)) create_at(reader->cx, field->type, (chb_object **)(void *)place);
    if (!(field->flags & CHB_COMPUTED)) return;
    chb_image_note_once(reader, blank->holder,
                        (const char *const[]){"the initialiser of '", class->name, "::", field->name,
                                              "' was not run, since the class has no default constructor", NULL});
}

void chb_image_fill_blanks(chb_image_reader *reader) {
    chb_context *cx = reader->cx;
    chb_object *model = NULL;
    for (const image_blank *blank = reader->blanks; blank && !cx->failed; blank = blank->next) {
        if (blank->field)
            fill_field(reader, blank, &model);
        else
            create_at(cx, blank->holder->type->element, blank->element);
        if (blank->next && blank->next->holder == blank->holder && !cx->failed) continue;
        chb_release(cx, model);
        model = NULL;
    }
}

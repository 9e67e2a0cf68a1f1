/* The walk over an object's references, driven by its descriptor. */
#include "internal.h"

#include <cherub/array.h>
#include <cherub/delegate.h>

typedef struct walk {
    chb_context *cx;
    chb_visitor *visitor;
    bool handles_only;
} walk;

static inline void visit_value(const walk *how, const chb_type *type, uint32_t flags, void *value);

static void visit_fields(const walk *how, const chb_type *type, void *holder) {
    for (; type; type = type->parent)
        for (uint32_t i = 0; i < type->field_count; i++) {
            const chb_field *field = &type->fields[i];
            if (chb_type_is_counted(field->type))
                visit_value(how, field->type, field->flags, (char *)holder + field->offset);
        }
}

static inline void visit_value(const walk *how, const chb_type *type, uint32_t flags, void *value) {
    if (chb_type_is_object(type)) {
        if (*(chb_object **)value && !(how->handles_only && chb_is_embedded(type, flags))) how->visitor(how->cx, value);
    } else if (type->visit) {
        type->visit(how->cx, value, 0, how->visitor);
    } else {
        visit_fields(how, type, value);
    }
}

static bool visit_part(const walk *how, chb_object *object, size_t part) {
    const chb_type *type = object->type;
    if (type->visit) return type->visit(how->cx, object, part, how->visitor);
    if (type->kind == CHB_KIND_ARRAY) {
        chb_array *array = (chb_array *)object;
        if (part >= array->length || !chb_type_is_counted(type->element)) return false;
        visit_value(how, type->element, type->element_flags, (char *)array->items + part * type->element_size);
        return true;
    }
    if (part) return false;
    if (type->kind == CHB_KIND_DELEGATE)
        visit_value(how, &chb_object_type, 0, &((chb_delegate *)object)->target);
    else
        visit_fields(how, type, object);
    return true;
}

bool chb_object_visit(chb_context *cx, chb_object *object, size_t part, chb_visitor *visitor) {
    return visit_part(&(walk){cx, visitor, false}, object, part);
}

bool chb_object_visit_handles(chb_context *cx, chb_object *object, size_t part, chb_visitor *visitor) {
    return visit_part(&(walk){cx, visitor, true}, object, part);
}

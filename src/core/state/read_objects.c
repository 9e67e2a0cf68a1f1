/* An object is made when the image first refers to it, and filled when its turn comes. */
#include "core/state/image.h"

#include <cherub/array.h>
#include <cherub/delegate.h>
#include <cherub/primitives.h>

const char *chb_arrival_name(const chb_arrival *arrival) {
    const image_kind *kind = arrival->kind;
    return kind->form == IMAGE_DELEGATE && *kind->id && !chb_image_is_lambda(kind->id) ? kind->id : kind->name;
}

chb_arrival *chb_image_arrivals(chb_image_reader *reader, uint32_t *count) {
    *count = reader->arrival_count;
    return reader->arrivals;
}

static chb_object *old_object(const chb_image_reader *reader, const chb_arrival *arrival) {
    return reader->is_live ? reader->departures[arrival - reader->arrivals].object : NULL;
}

static void zero_counted_fields(chb_context *releasing, const chb_type *type, void *holder) {
    for (; type; type = type->parent)
        for (uint32_t i = 0; i < type->field_count; i++) {
            const chb_field *field = &type->fields[i];
            if (!chb_type_is_counted(field->type)) continue;
            if (releasing) chb_value_release(releasing, field->type, (char *)holder + field->offset);
            memset((char *)holder + field->offset, 0, chb_type_stored_size(field->type));
        }
}

void chb_image_clear_fields(chb_context *cx, const chb_type *type, void *holder) {
    zero_counted_fields(cx, type, holder);
}

static const chb_type *native_part(const chb_type *type) {
    while (type && chb_type_is_scripted(type)) type = type->parent;
    return type;
}

static bool has_layout(const chb_transfer_desc *desc, const chb_type *old, const chb_type *part) {
    for (; old; old = old->parent) {
        if (old == part) return true;
        if (chb_same_text(old->name, part->name) && chb_image_fingerprint(old) == chb_image_fingerprint(part))
            return !desc->is_rearranged || !desc->is_rearranged(desc->user, old, part);
    }
    return false;
}

static const chb_function *find_event(const chb_type *type, const char *name) {
    for (const chb_type *owner = name ? type : NULL; owner; owner = owner->parent)
        for (uint32_t i = 0; i < owner->function_count; i++) {
            const chb_function *method = owner->functions[i];
            if (method->flags & CHB_FUNCTION_METHOD && method->parameter_count == 1 &&
                chb_type_tag(method->result.type) == CHB_TAG_NONE && chb_same_text(method->name, name))
                return chb_type_resolve(type, method);
        }
    return NULL;
}

static void survey_class(chb_image_reader *reader, image_kind *kind, const chb_type *old) {
    kind->is_surveyed = true;
    if (kind->is_gone && !(kind->flags & IMAGE_FRAME) && !(old && old->flags & CHB_TYPE_STAND_IN))
        IMAGE_NOTE(reader, "the class '", kind->name,
                   kind->flags & IMAGE_BOUND ? "' belongs to the host, so references to it are null"
                                             : "' no longer exists, so references to its objects are null");
    if (kind->is_gone) return;
    kind->native = native_part(kind->type);
    kind->function = find_event(kind->type, reader->desc->event);
    if (!old) return;
    kind->unchanged = kind->native;
    while (kind->unchanged && !has_layout(reader->desc, old, kind->unchanged))
        kind->unchanged = kind->unchanged->parent;
    const chb_type *old_native = native_part(old);
    const bool is_same_part = old_native && kind->native ? old_native->size == kind->native->size : !kind->native;
    kind->keeps_address = kind->unchanged == kind->native && is_same_part && old->size == kind->type->size &&
                          !((old->flags ^ kind->type->flags) & CHB_TYPE_CYCLIC);
    /* What the host's object owns cannot be had twice. */
    if (kind->keeps_address || !(kind->flags & IMAGE_BOUND)) return;
    kind->type = NULL;
    kind->is_gone = true;
    IMAGE_NOTE(reader, "the class '", kind->name, "' has a new layout, so references to its objects are null");
}

static void start_native_part(chb_context *cx, const image_kind *kind, chb_object *content, const chb_object *old) {
    const chb_type *initialised = kind->unchanged == kind->native ? NULL : kind->native;
    while (initialised && !initialised->initialise) initialised = initialised->parent;
    chb_slot nothing;
    if (initialised) chb_call(cx, initialised->initialise, &(chb_slot){.object = content}, &nothing);
    if (!kind->unchanged) return;
    if (initialised) chb_image_clear_fields(cx, kind->unchanged, content);
    memcpy(content + 1, old + 1, kind->unchanged->size - sizeof *old);
    zero_counted_fields(NULL, kind->unchanged, content);
}

static void make_instance(chb_image_reader *reader, chb_arrival *arrival) {
    image_kind *kind = arrival->kind;
    chb_object *old = old_object(reader, arrival);
    if (!kind->is_surveyed) survey_class(reader, kind, old ? old->type : NULL);
    chb_object *content = kind->type ? chb_object_take_memory(reader->cx, kind->type) : NULL;
    if (!content) return;
    content->state = CHB_STATE_DESTRUCTED;
    arrival->type = kind->type;
    arrival->content = arrival->object = content;
    if (old && kind->keeps_address) chb_retain(arrival->object = old);
    if (kind->native) start_native_part(reader->cx, kind, content, old);
    for (uint32_t i = 0; i < kind->fresh.count && !(kind->flags & IMAGE_FRAME); i++) {
        const chb_field *field = kind->fresh.items[i];
        chb_image_give_default(reader->cx, field, (char *)content + field->offset);
        chb_image_add_blank(reader, (image_blank){.holder = arrival, .field = field});
    }
}

/* `is` must still find a plain function equal to itself. */
static chb_object *find_function_handle(chb_context *cx, const chb_function *function, const chb_type *funcdef,
                                        const chb_module *module) {
    const char *globals = module->globals_size ? (const char *)chb_module_globals(cx, module) : NULL;
    for (uint32_t i = module->global_count; globals && i-- && chb_image_is_function_handle(&module->globals[i]);) {
        chb_delegate *handle = *(chb_delegate *const *)(const void *)(globals + module->globals[i].offset);
        if (handle && handle->function == function && handle->object.type == funcdef) return &handle->object;
    }
    return NULL;
}

static void survey_delegate(chb_image_reader *reader, const chb_arrival *arrival, const chb_type *wanted) {
    image_kind *kind = arrival->kind;
    const chb_object *old = old_object(reader, arrival);
    kind->is_surveyed = true;
    kind->type = kind->funcdef->is_gone ? wanted : kind->funcdef->type;
    if (kind->type && kind->type->kind == CHB_KIND_DELEGATE)
        kind->function = chb_image_find_function(reader, kind, kind->type);
    kind->is_gone = !kind->function;
    if (kind->is_gone && !(old && old->type->flags & CHB_TYPE_STAND_IN))
        IMAGE_NOTE(reader, "the function '", chb_arrival_name(arrival),
                   "' is gone or has new parameters, so handles to it are null");
    if (kind->is_gone && old) chb_image_stand_in_function(reader, kind);
}

static void make_delegate(chb_image_reader *reader, chb_arrival *arrival, const chb_type *wanted) {
    const image_kind *kind = arrival->kind;
    if (!kind->is_surveyed) survey_delegate(reader, arrival, wanted);
    if (!kind->function) return;
    for (uint32_t i = 0; !kind->element && !arrival->object && i < reader->program.module_count; i++)
        arrival->object = find_function_handle(reader->cx, kind->function, kind->type, reader->program.modules[i]);
    chb_retain(arrival->object);
    if (!arrival->object && (arrival->object = chb_object_take_memory(reader->cx, kind->type)))
        ((chb_delegate *)arrival->object)->function = kind->function;
}

static void make_object(chb_image_reader *reader, chb_arrival *arrival, const chb_type *wanted) {
    const image_kind *kind = arrival->kind;
    if (kind->form == IMAGE_CLASS) {
        make_instance(reader, arrival);
        return;
    }
    if (kind->form == IMAGE_DELEGATE) {
        make_delegate(reader, arrival, wanted);
    } else {
        const bool converts =
            kind->form == IMAGE_ARRAY && wanted && wanted->kind == CHB_KIND_ARRAY && chb_image_suits(kind, wanted);
        const chb_type *type = converts ? wanted : kind->type;
        if (type && (type->kind == CHB_KIND_ARRAY) == (kind->form == IMAGE_ARRAY))
            arrival->object = chb_object_take_memory(reader->cx, type);
    }
    arrival->content = arrival->object;
    arrival->type = arrival->object ? arrival->object->type : NULL;
}

/* A value that does not fit is read a second time, so a first mention may come again. */
chb_arrival *chb_image_read_reference(chb_image_reader *reader, const chb_type *wanted) {
    const uint64_t tag = chb_image_get_number(reader, 2 * (uint64_t)reader->object_count);
    if (!tag) return NULL;
    const uint32_t number = (uint32_t)((tag - 1) / 2);
    image_kind *kind = tag & 1 ? chb_image_get_kind(reader, IMAGE_CLASS, IMAGE_DELEGATE) : NULL;
    chb_arrival *arrival = &reader->arrivals[number];
    if (number < reader->arrival_count) return arrival;
    if (!chb_image_require(reader, kind && number == reader->arrival_count)) return NULL;
    reader->arrival_count++;
    arrival->kind = kind;
    make_object(reader, arrival, wanted);
    return arrival;
}

chb_arrival *chb_image_get_object(chb_image_reader *reader) { return chb_image_read_reference(reader, NULL); }

static void note_contents(chb_image_reader *reader, const chb_arrival *arrival) {
    chb_image_note_once(reader, arrival,
                        (const char *const[]){"some values in a '", arrival->type->name,
                                              "' no longer fit it, so they start from zero", NULL});
}

static void read_elements(chb_image_reader *reader, const chb_arrival *arrival) {
    const uint32_t length = chb_image_get_count(reader);
    chb_array *array = (chb_array *)arrival->object;
    const chb_type *type = arrival->type, *element = array ? type->element : NULL;
    if (element && !chb_image_suits(arrival->kind->element, element)) element = NULL;
    if (element && length) {
        if (!chb_image_require(reader, length <= SIZE_MAX / 2 / type->element_size)) return;
        if (!(array->items = chb_allocate(reader->cx, (size_t)length * type->element_size))) return;
        memset(array->items, 0, (size_t)length * type->element_size);
        array->length = array->capacity = length;
    }
    for (size_t i = 0; i < length && !reader->cx->failed; i++) {
        void *place = element ? (char *)array->items + i * type->element_size : NULL;
        const uint8_t *start = reader->at;
        if (chb_image_read_value(reader, arrival->kind->element, element, element ? type->element_flags : 0, place) ||
            !element)
            continue;
        note_contents(reader, arrival);
        if (type->element_flags & CHB_HANDLE && element->kind != CHB_KIND_ARRAY) {
            reader->at = start;
            chb_image_set_aside(reader, &(image_kind){.form = IMAGE_REFERENCE}, arrival,
                                (image_leftover){.index = (uint32_t)i, .length = length});
        }
        if (chb_is_embedded(element, type->element_flags) && !(element->flags & CHB_TYPE_STAND_IN))
            chb_image_add_blank(reader, (image_blank){.holder = arrival, .element = place});
    }
}

static void read_entries(chb_image_reader *reader, const chb_arrival *arrival) {
    chb_context *cx = reader->cx;
    chb_string key = {0};
    for (uint32_t count = chb_image_get_count(reader); count && chb_image_read_string(reader, &key); count--) {
        chb_dictionary_value *place = arrival->object ? chb_dictionary_place(cx, arrival->object, &key) : NULL;
        if (!chb_image_read_dictionary_value(reader, place) && place) note_contents(reader, arrival);
    }
    chb_string_release(cx, &key);
}

static void read_target(chb_image_reader *reader, const chb_arrival *arrival) {
    const chb_arrival *target = chb_image_get_object(reader);
    chb_delegate *delegate = (chb_delegate *)arrival->object;
    if (!delegate || !arrival->kind->element) return;
    const bool fits = target && (arrival->kind->is_gone || target->type == arrival->kind->element->type);
    if (chb_image_require(reader, fits)) chb_retain(delegate->target = target->object);
}

static void read_instance(chb_image_reader *reader, chb_arrival *arrival) {
    const uint64_t flags = chb_image_get_number(reader, IMAGE_DESTRUCTED | IMAGE_OWNER | IMAGE_RETIRED);
    arrival->state |= (flags & IMAGE_DESTRUCTED ? CHB_STATE_DESTRUCTED : 0u) |
                      (flags & IMAGE_OWNER ? CHB_STATE_OWNER : 0u) | (flags & IMAGE_RETIRED ? CHB_STATE_RETIRED : 0u);
    chb_image_read_members(reader, arrival->kind, arrival, (char *)arrival->content);
}

static void return_elements(const chb_image_reader *reader) {
    for (const image_returning *each = reader->returning; each; each = each->next) {
        const chb_array *array = (const chb_array *)each->array->object;
        chb_object **items = array->items;
        if (array->length == each->length && !items[each->index])
            chb_retain(items[each->index] = each->element->object);
    }
}

void chb_image_read_objects(chb_image_reader *reader) {
    for (uint32_t i = 0; i < reader->arrival_count && !reader->cx->failed; i++) {
        chb_arrival *arrival = &reader->arrivals[i];
        arrival->stored = reader->at;
        switch (arrival->kind->form) {
        case IMAGE_ARRAY: read_elements(reader, arrival); break;
        case IMAGE_DICTIONARY: read_entries(reader, arrival); break;
        case IMAGE_DELEGATE: read_target(reader, arrival); break;
        default: read_instance(reader, arrival);
        }
    }
    if (!reader->cx->failed) return_elements(reader);
    chb_image_require(reader, reader->arrival_count == reader->object_count && reader->at == reader->end);
}

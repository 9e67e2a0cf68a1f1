/* The table with which an image describes its own types. Each entry comes after those that it names. */
#include "core/state/image.h"

#include <cherub/delegate.h>
#include <cherub/frame.h>

typedef struct description {
    image_form form;
    uint32_t flags, fingerprint;
    const char *name;
    const chb_metadata *metadata;
    const chb_module *module;
    const chb_type *element, *funcdef;
    const chb_type *enumeration;
    image_fields fields;
} description;

static const image_written *find(const chb_image_writer *writer, const void *key, const void *second_key,
                                 const void *third_key) {
    for (const image_link *link = writer->written.buckets[chb_image_hash_address(key) & writer->written.mask]; link;
         link = link->next) {
        const image_written *kind = link->item;
        if (link->key == key && kind->second_key == second_key && kind->third_key == third_key) return kind;
    }
    return NULL;
}

/* One more than its number, or zero. */
static uint32_t mention(chb_image_writer *writer, const chb_type *type) {
    const image_written *kind = type ? chb_image_value_kind(writer, type) : NULL;
    return kind ? kind->number + 1 : 0;
}

static void add_member(chb_image_writer *writer, const char *name, const char *id, uint32_t kind, uint32_t detail) {
    chb_image_add_text(writer->cx, &writer->kinds, name);
    chb_image_add_text(writer->cx, &writer->kinds, id);
    chb_image_add_number(writer->cx, &writer->kinds, kind);
    chb_image_add_number(writer->cx, &writer->kinds, detail);
}

static void add_entry(chb_image_writer *writer, const description *what) {
    const uint32_t enumerator_count = what->enumeration ? what->enumeration->enumerator_count : 0;
    for (uint32_t i = 0; i < what->fields.count; i++) mention(writer, what->fields.items[i]->type);
    const uint32_t element = mention(writer, what->element), funcdef = mention(writer, what->funcdef);
    const uint32_t numbers[] = {what->form, what->flags, what->fingerprint,
                                element,    funcdef,     what->fields.count + enumerator_count};
    const char *const texts[] = {what->name, chb_metadata_id(what->metadata), what->module ? what->module->name : NULL};
    for (size_t i = 0; i < CHB_COUNT(numbers); i++) chb_image_add_number(writer->cx, &writer->kinds, numbers[i]);
    for (size_t i = 0; i < CHB_COUNT(texts); i++) chb_image_add_text(writer->cx, &writer->kinds, texts[i]);
    for (uint32_t i = 0; i < what->fields.count; i++) {
        const chb_field *field = what->fields.items[i];
        add_member(writer, field->name, chb_metadata_id(field->metadata), mention(writer, field->type),
                   chb_image_tracks_default(what->form, field));
    }
    for (uint32_t i = 0; i < enumerator_count; i++) {
        const chb_enumerator *enumerator = &what->enumeration->enumerators[i];
        add_member(writer, enumerator->name, NULL, 0, (uint32_t)enumerator->value);
    }
}

static image_written *add(chb_image_writer *writer, const void *key, image_written keys, const description *what) {
    add_entry(writer, what);
    image_written *kind = chb_image_take(writer->cx, &writer->arena, 1, sizeof *kind);
    if (!kind) return NULL;
    *kind = keys;
    kind->number = writer->kind_count++;
    kind->form = what->form;
    kind->fields = what->fields;
    chb_image_link(writer->cx, &writer->arena, &writer->written,
                   (image_link){NULL, key, kind, NULL, chb_image_hash_address(key)});
    return writer->cx->failed ? NULL : kind;
}

static description describe(const chb_image_writer *writer, image_form form, const chb_type *type) {
    return (description){.form = form,
                         .flags = (type->element_flags & CHB_HANDLE ? IMAGE_HANDLE : 0u) |
                                  (type->element_flags & CHB_CONST ? IMAGE_CONST : 0u),
                         .name = type->instance_of ? type->instance_of->name : type->name,
                         .metadata = type->metadata,
                         .module = chb_image_module_of(&writer->program, type),
                         .element = type->element};
}

/* Bytes that no field accounts for may hold addresses, so a file gets them only if they are all that there is. */
static bool has_raw_bytes(const chb_image_writer *writer, const chb_type *type) {
    uint32_t described = 0;
    for (uint32_t i = 0; i < type->field_count; i++) described += chb_type_stored_size(type->fields[i].type);
    if (!type->field_count) return writer->is_live || !type->release;
    return writer->is_live && !type->release && described < type->size;
}

const image_written *chb_image_value_kind(chb_image_writer *writer, const chb_type *type) {
    const image_written *known = find(writer, type, NULL, NULL);
    if (known || writer->cx->failed) return known;
    description what = describe(writer, chb_image_form(type), type);
    if (what.form == IMAGE_ENUM) what.enumeration = type;
    if (what.form == IMAGE_STRUCT) {
        what.fields = chb_image_fields(writer->cx, &writer->arena, &writer->program, type);
        what.fingerprint = chb_image_fingerprint(type);
    }
    return add(writer, type, (image_written){.has_raw_bytes = has_raw_bytes(writer, type)}, &what);
}

static const image_written *delegate_kind(chb_image_writer *writer, const chb_delegate *delegate) {
    const chb_function *function = delegate->function;
    const chb_type *funcdef = delegate->object.type, *class = delegate->target ? delegate->target->type : NULL;
    const image_written *known = find(writer, function, funcdef, class);
    if (known) return known;
    const description what = {.form = IMAGE_DELEGATE,
                              .fingerprint = funcdef->flags & CHB_TYPE_STAND_IN
                                                 ? ((const image_lost_function *)function)->signature
                                                 : chb_image_signature(function),
                              .name = function->name,
                              .metadata = function->metadata,
                              .module = function->module,
                              .element = class,
                              .funcdef = funcdef};
    return add(writer, function, (image_written){.second_key = funcdef, .third_key = class}, &what);
}

const image_written *chb_image_object_kind(chb_image_writer *writer, const chb_object *object, uint32_t state) {
    const chb_type *type = object->type;
    if (type->kind == CHB_KIND_DELEGATE) return delegate_kind(writer, (const chb_delegate *)object);
    const image_written *known = find(writer, type, type, NULL);
    if (known) return known;
    description what = describe(writer, type->kind == CHB_KIND_ARRAY ? IMAGE_ARRAY : IMAGE_DICTIONARY, type);
    if (type->kind == CHB_KIND_CLASS) {
        what.form = IMAGE_CLASS;
        what.fields = chb_image_fields(writer->cx, &writer->arena, &writer->program, type);
        if (state & CHB_STATE_PROXY || chb_image_is_bound(type)) what.flags |= IMAGE_BOUND;
        if (type->parent == &chb_frame_type) what.flags |= IMAGE_FRAME;
        if (type->parent == &chb_frame_type) what.fingerprint = chb_image_fingerprint(type);
    }
    return add(writer, type, (image_written){.second_key = type}, &what);
}

const image_written *chb_image_globals_kind(chb_image_writer *writer, const chb_module *module) {
    const description what = {
        .form = IMAGE_GLOBALS, .module = module, .fields = chb_image_globals(writer->cx, &writer->arena, module)};
    return add(writer, module, (image_written){0}, &what);
}

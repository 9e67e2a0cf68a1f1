/* Questions that a descriptor can answer by itself. */
#include "core/engine_state.h"

uint32_t chb_type_total_field_count(const chb_type *type) {
    uint32_t count = 0;
    for (; type; type = type->parent) count += type->field_count;
    return count;
}

const chb_field *chb_type_field_at(const chb_type *type, uint32_t index) {
    uint32_t inherited = chb_type_total_field_count(type);
    if (index >= inherited) return NULL;
    while ((inherited -= type->field_count) > index) type = type->parent;
    return &type->fields[index - inherited];
}

const char *chb_metadata_id(const chb_metadata *metadata) { return metadata ? metadata->id : NULL; }

const chb_attribute *chb_metadata_find_attribute(const chb_metadata *metadata, const char *name) {
    for (uint32_t i = 0; metadata && i < metadata->attribute_count; i++)
        if (chb_same_text(metadata->attributes[i].name, name)) return &metadata->attributes[i];
    return NULL;
}

const chb_argument *chb_attribute_find_argument(const chb_attribute *attribute, const char *name) {
    for (uint32_t i = 0; attribute && i < attribute->argument_count; i++)
        if (attribute->arguments[i].name && chb_same_text(attribute->arguments[i].name, name))
            return &attribute->arguments[i];
    return NULL;
}

bool chb_field_is_saved(const chb_field *field) {
    return chb_metadata_find_attribute(field->metadata, "Serialize") ||
           chb_metadata_find_attribute(field->metadata, "EditAnywhere");
}

bool chb_field_is_shown(const chb_field *field) {
    return chb_metadata_find_attribute(field->metadata, "ShowInInspector") ||
           chb_metadata_find_attribute(field->metadata, "EditAnywhere");
}

const chb_function *chb_class_missing_event(const chb_type *type) {
    for (uint32_t slot = 0; slot < type->vtable_count; slot++)
        if (type->vtable[slot] && type->vtable[slot]->flags & CHB_FUNCTION_ABSTRACT) return type->vtable[slot];
    return NULL;
}

bool chb_class_is_abstract(const chb_type *type) {
    return type->flags & CHB_TYPE_ABSTRACT || chb_class_missing_event(type);
}

const char *chb_class_obstacle(const chb_type *type) {
    if (type->kind != CHB_KIND_CLASS) return "is not a class";
    if (chb_class_is_abstract(type)) return "is abstract";
    if (!type->create) return "has no constructor without parameters";
    return NULL;
}

chb_object *chb_class_create(chb_context *cx, const chb_type *type) {
    const char *obstacle = chb_class_obstacle(type);
    chb_slot created = {.object = NULL};
    /* Unlike chb_object_create, which follows the stock containers, this keeps an exception's message and stack. */
    if (obstacle)
        chb_raise_joined(cx, (const char *const[]){"The class '", type->name, "' ", obstacle, NULL});
    else if (chb_call(cx, type->create, NULL, &created))
        return created.object;
    chb_release(cx, created.object);
    return NULL;
}

bool chb_metadata_was_named(const chb_metadata *metadata, const char *former_name) {
    for (uint32_t i = 0; metadata && i < metadata->attribute_count; i++) {
        const chb_attribute *attribute = &metadata->attributes[i];
        if (!chb_same_text(attribute->name, "FormerName")) continue;
        for (uint32_t j = 0; j < attribute->argument_count; j++)
            if (chb_same_text(attribute->arguments[j].text, former_name)) return true;
    }
    return false;
}

const chb_type *chb_registry_find_renamed_type(const chb_registry *registry, const char *name) {
    for (uint32_t i = 0; i < chb_registry_type_count(registry); i++)
        if (chb_metadata_was_named(chb_registry_type_at(registry, i)->metadata, name))
            return chb_registry_type_at(registry, i);
    return NULL;
}

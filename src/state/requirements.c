#include "state/requirements.h"

#include "support/attributes.h"

#include <string.h>

bool chb_type_is_class_reference(const chb_type *type) {
    return type->c_name && !strcmp(type->c_name, "chb_class_ref");
}

static const chb_type *innermost(const chb_type *type) {
    while (type->kind == CHB_KIND_ARRAY && type->element) type = type->element;
    return type;
}

static const char *attribute_for(const chb_field *field) {
    return chb_type_is_class_reference(innermost(field->type)) ? "Extends" : "Has";
}

const chb_type *chb_field_requirement(const chb_registry *registry, const chb_field *field) {
    const char *name = registry && field ? chb_attribute_text(field->metadata, attribute_for(field)) : NULL;
    return name ? chb_find_saved_type(registry, name) : NULL;
}

static bool is_class(const chb_type *type) { return type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE; }

const char *chb_class_misfit(chb_arena *arena, const chb_type *type, const chb_type *requirement) {
    if (!is_class(type)) return chb_arena_format(arena, "%s is not a class", type->name);
    if (!requirement) return NULL;
    if (!chb_type_is_a(type, requirement))
        return chb_arena_format(arena, "%s does not extend %s", type->name, requirement->name);
    const char *obstacle = chb_class_obstacle(type);
    return obstacle ? chb_arena_format(arena, "%s %s", type->name, obstacle) : NULL;
}

static bool check_field(const chb_registry *registry, const chb_field *field, chb_diagnostics *diagnostics) {
    const chb_type *held = innermost(field->type);
    const bool holds_classes = chb_type_is_class_reference(held);
    if (chb_metadata_find_attribute(field->metadata, holds_classes ? "Has" : "Extends"))
        return chb_diagnose_error(diagnostics, field->metadata->location,
                                  "field %s: Extends is for a ClassRef, and Has for a reference to an entity",
                                  field->name);
    const char *name = chb_attribute_text(field->metadata, attribute_for(field));
    const chb_type *required = chb_field_requirement(registry, field);
    return !name || (required && is_class(required)) ||
           chb_diagnose_error(diagnostics, field->metadata->location, "field %s: %s names '%s', which is not a class",
                              field->name, attribute_for(field), name);
}

bool chb_check_requirements(const chb_registry *registry, const chb_type *type, chb_diagnostics *diagnostics) {
    bool ok = true;
    for (uint32_t i = 0; i < type->field_count; i++) ok &= check_field(registry, &type->fields[i], diagnostics);
    return ok;
}

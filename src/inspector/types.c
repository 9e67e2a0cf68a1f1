/* From descriptors to what the page needs in order to choose a control. */
#include "inspector/sheet.h"
#include "state/catalogue.h"
#include "state/json_build.h"
#include "state/numbers.h"
#include "support/attributes.h"

#include <cherub/string.h>

#include <inttypes.h>

static void add_range(json_object *member, const chb_attribute *range) {
    if (!range || range->argument_count < 2 || range->arguments[0].kind > CHB_ARGUMENT_NUMBER ||
        range->arguments[1].kind > CHB_ARGUMENT_NUMBER)
        return;
    json_object *ends = chb_json_add_list(member, "range");
    for (int i = 0; i < 2; i++)
        json_object_array_add(ends, chb_number_to_json(&chb_double_type, &range->arguments[i].number));
}

/* What its references, perhaps in arrays, may name. */
static void add_choices(chb_sheet *self, const chb_field *field, json_object *member) {
    const chb_type *requirement = chb_field_requirement(self->registry, field), *type = field->type;
    while (type->kind == CHB_KIND_ARRAY) type = type->element;
    if (!chb_type_is_class_reference(type)) {
        if (requirement) chb_json_add_text(member, "accepts", requirement->name);
        return;
    }
    json_object *classes = chb_json_add_list(member, "classes");
    for (uint32_t i = 0; i < chb_registry_type_count(self->registry); i++) {
        const chb_type *each = chb_registry_type_at(self->registry, i);
        if (!chb_class_misfit(&self->arena, each, requirement)) chb_json_append_text(classes, each->name);
    }
}

json_object *chb_sheet_add_member(chb_sheet *self, json_object *list, const chb_field *field) {
    static const char *const labels[][2] = {{"Group", "group"}, {"Header", "header"}, {"Tooltip", "tooltip"}};
    const chb_metadata *metadata = field->metadata;
    json_object *member = chb_json_append_named(list, field->name);
    chb_json_add_text(member, "type", chb_sheet_add_type(self, field->type, field->flags));
    chb_json_add_flag(member, "isReadOnly", false);
    add_range(member, chb_metadata_find_attribute(metadata, "Range"));
    if (self->registry) add_choices(self, field, member);
    if (metadata && metadata->documentation) chb_json_add_text(member, "tooltip", metadata->documentation);
    for (size_t i = 0; i < CHB_COUNT(labels); i++) {
        const char *text = chb_attribute_text(metadata, labels[i][0]);
        if (text) chb_json_add_text(member, labels[i][1], text);
    }
    return member;
}

static const char *describe_integer(chb_sheet *self, const chb_type *type, json_object *info) {
    const bool is_signed = type->kind < CHB_KIND_UINT8;
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->size + is_signed);
    chb_json_add_text(info, "min", is_signed ? chb_arena_format(&self->arena, "-%" PRIu64, most + 1) : "0");
    chb_json_add_text(info, "max", chb_arena_format(&self->arena, "%" PRIu64, most));
    chb_json_add_flag(info, "isWide", type->size == sizeof(uint64_t));
    return "integer";
}

static void add_classes(chb_sheet *self, const chb_type *base, json_object *classes) {
    for (uint32_t i = 0; i < chb_registry_type_count(self->registry); i++) {
        const chb_type *type = chb_registry_type_at(self->registry, i);
        if (type->kind == CHB_KIND_CLASS && chb_type_is_a(type, base) && !chb_class_obstacle(type) &&
            !chb_sheet_is_reference(self, type))
            chb_json_append_text(classes, chb_sheet_add_type(self, type, 0));
    }
}

static const char *describe_object(chb_sheet *self, const chb_type *type, bool is_handle, json_object *info) {
    json_object *members = chb_json_add_list(info, "members"), *classes = chb_json_add_list(info, "classes");
    const chb_field *field;
    for (uint32_t i = 0; (field = chb_type_field_at(type, i)); i++)
        if (chb_member_is_saved(type, field)) chb_sheet_add_member(self, members, field);
    chb_json_add_flag(info, "isNullable", is_handle);
    chb_json_add(info, "fresh", chb_sheet_blank(self, type, 0));
    if (is_handle) add_classes(self, type, classes);
    return "object";
}

/* Gives its kind. */
static const char *describe(chb_sheet *self, const chb_type *type, uint32_t flags, json_object *info) {
    if (chb_type_is_class_reference(type)) return "class";
    if (type->from_key) return describe(self, type->from_key->parameters[0].type, 0, info);
    if (type->kind == CHB_KIND_BOOL) return "bool";
    if (type->kind == CHB_KIND_ENUM) {
        json_object *values = chb_json_add_list(info, "values");
        for (uint32_t i = 0; i < type->enumerator_count; i++) chb_json_append_text(values, type->enumerators[i].name);
        return "enum";
    }
    if (chb_type_is_integer(type)) return describe_integer(self, type, info);
    if (chb_type_is_numeric(type)) return "real";
    if (type == &chb_string_type) return "string";
    if (chb_type_is_color(type)) return "color";
    if (chb_type_is_vector(type)) {
        json_object *axes = chb_json_add_list(info, "axes");
        for (uint32_t i = 0; i < type->field_count; i++) chb_json_append_text(axes, type->fields[i].name);
        return "vector";
    }
    if (chb_sheet_is_reference(self, type)) return "entity";
    if (type->kind == CHB_KIND_ARRAY) {
        chb_json_add_text(info, "element", chb_sheet_add_type(self, type->element, type->element_flags));
        return "array";
    }
    if (type->kind == CHB_KIND_DICTIONARY) return "dictionary";
    const bool has_members = type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE ||
                             (type->kind == CHB_KIND_VALUE && type->field_count);
    return has_members && !type->resolve ? describe_object(self, type, flags & CHB_HANDLE, info) : "opaque";
}

const char *chb_sheet_add_type(chb_sheet *self, const chb_type *type, uint32_t flags) {
    flags &= CHB_HANDLE;
    const char *name = chb_spell_type(&self->arena, type, flags);
    if (json_object_object_get(self->types, name)) return name;
    json_object *info = chb_json_add(self->types, name, json_object_new_object());
    chb_json_add(info, "zero", chb_sheet_blank(self, type, flags));
    chb_json_add_text(info, "kind", describe(self, type, flags, info));
    return name;
}

#include "inspector/sheet.h"

#include "inspector/outline.h"
#include "state/json_build.h"
#include "support/attributes.h"

#include <string.h>

void chb_sheet_begin(chb_sheet *self, uint64_t id, const char *name) {
    self->json = json_object_new_object();
    chb_json_add(self->json, "id", chb_id_to_json(id));
    chb_json_add_text(self->json, "name", name);
    self->fields = chb_json_add_list(self->json, "fields");
    self->parts = chb_json_add_list(self->json, "parts");
    self->types = chb_json_add(self->json, "types", json_object_new_object());
    self->names = chb_json_add(self->json, "names", json_object_new_object());
}

json_object *chb_sheet_end(chb_sheet *self) {
    chb_arena_free(&self->arena);
    return self->json;
}

const char *chb_path_within(const char *folder, const char *path) {
    const size_t length = folder ? strlen(folder) : 0;
    return length && !strncmp(path, folder, length) && path[length] == '/' ? path + length + 1 : path;
}

void chb_sheet_add_source(json_object *object, const chb_metadata *metadata, const char *folder) {
    const char *file = metadata ? metadata->location.file : NULL;
    if (!file || chb_path_within(folder, file) == file) return;
    json_object *source = chb_json_add(object, "source", json_object_new_object());
    chb_json_add_text(source, "file", chb_path_within(folder, file));
    chb_json_add_integer(source, "line", metadata->location.line);
}

static bool is_button(const chb_function *function) {
    return function->flags & CHB_FUNCTION_METHOD && function->parameter_count == 1 &&
           chb_metadata_find_attribute(function->metadata, "Button");
}

/* Of those that a class and its parents mark, the one that is nearest to it. */
static const chb_function *find_marked(const chb_type *type, const char *name) {
    for (; type; type = type->parent)
        for (uint32_t i = 0; i < type->function_count; i++)
            if (is_button(type->functions[i]) && !strcmp(type->functions[i]->name, name)) return type->functions[i];
    return NULL;
}

const chb_function *chb_find_button(const chb_type *type, const char *name) {
    const chb_function *marked = find_marked(type, name);
    return marked ? chb_type_resolve(type, marked) : NULL;
}

static void add_buttons(json_object *buttons, const chb_type *type, const chb_type *owner) {
    if (!owner) return;
    add_buttons(buttons, type, owner->parent);
    for (uint32_t i = 0; i < owner->function_count; i++) {
        const chb_function *function = owner->functions[i];
        if (!is_button(function) || find_marked(type, function->name) != function) continue;
        const char *label = chb_attribute_text(function->metadata, "Button");
        const char *tooltip = chb_attribute_text(function->metadata, "Tooltip");
        json_object *button = chb_json_append_named(buttons, function->name);
        chb_json_add_text(button, "label", label ? label : function->name);
        if (tooltip) chb_json_add_text(button, "tooltip", tooltip);
    }
}

json_object *chb_sheet_add_part(chb_sheet *self, const char *key, const char *name, const chb_type *type,
                                bool is_component) {
    json_object *part = chb_json_append_named(self->parts, name);
    chb_json_add_text(part, "key", key);
    chb_json_add_text(part, "kind", is_component ? "component" : "behaviour");
    chb_json_add_text(part, "provider", type ? type->provider : NULL);
    chb_sheet_add_source(part, type ? type->metadata : NULL, self->folder);
    chb_json_add_list(part, "fields");
    chb_json_add_list(part, "orphans");
    chb_json_add_list(part, "heirs");
    add_buttons(chb_json_add_list(part, "buttons"), type, type);
    return part;
}

void chb_sheet_put_default(chb_sheet *self, json_object *json, const chb_field *field) {
    const bool is_known = !(field->flags & CHB_COMPUTED);
    json_object *inherited = is_known ? chb_json_add(json, "inherited", chb_sheet_default(self, field)) : NULL;
    if (!is_known) json_object_object_del(json, "inherited");
    chb_json_add_flag(json, "isOverridden", is_known && !json_object_equal(chb_json_get(json, "value"), inherited));
}

json_object *chb_sheet_add_field(chb_sheet *self, json_object *fields, const chb_field *field, json_object *value,
                                 bool has_value) {
    json_object *json = chb_sheet_add_member(self, fields, field);
    chb_json_add(json, "value",
                 has_value ? chb_sheet_present(self, field->type, value) : chb_sheet_default(self, field));
    chb_sheet_put_default(self, json, field);
    if (!has_value && field->flags & CHB_COMPUTED) chb_json_add_flag(json, "isComputed", true);
    return json;
}

void chb_sheet_lock_field(json_object *field, const char *note) {
    chb_json_add_flag(field, "isReadOnly", true);
    chb_json_add_text(field, "note", note);
}

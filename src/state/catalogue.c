#include "state/catalogue.h"

#include "state/json_build.h"
#include "state/numbers.h"
#include "state/values.h"

#include <cherub/object.h>

typedef struct catalogue {
    const chb_registry *registry;
    chb_arena arena;
} catalogue;

static json_object *argument_value(const chb_argument *argument) {
    switch (argument->kind) {
    case CHB_ARGUMENT_INTEGER: return json_object_new_int64(argument->integer);
    case CHB_ARGUMENT_NUMBER: return chb_number_to_json(&chb_double_type, &argument->number);
    case CHB_ARGUMENT_BOOL: return json_object_new_boolean(argument->integer != 0);
    default: return json_object_new_string(argument->text);
    }
}

static void add_attribute(json_object *list, const chb_attribute *attribute) {
    json_object *json = chb_json_append_named(list, attribute->name), *arguments = chb_json_add_list(json, "arguments");
    json_object *named = NULL;
    for (uint32_t i = 0; i < attribute->argument_count; i++) {
        const chb_argument *argument = &attribute->arguments[i];
        if (argument->name && !named) json_object_object_add(json, "named", named = json_object_new_object());
        if (argument->name)
            json_object_object_add(named, argument->name, argument_value(argument));
        else
            json_object_array_add(arguments, argument_value(argument));
    }
}

static void add_metadata(json_object *json, const chb_metadata *metadata) {
    chb_json_add_text(json, "id", chb_metadata_id(metadata));
    if (metadata && metadata->documentation) chb_json_add_text(json, "documentation", metadata->documentation);
    if (metadata && metadata->location.file) {
        chb_json_add_text(json, "file", metadata->location.file);
        chb_json_add_integer(json, "line", metadata->location.line);
    }
    json_object *attributes = chb_json_add_list(json, "attributes");
    for (uint32_t i = 0; metadata && i < metadata->attribute_count; i++)
        add_attribute(attributes, &metadata->attributes[i]);
}

static const char *access_of(bool is_private, bool is_protected) {
    return is_private ? "private" : is_protected ? "protected" : "public";
}

bool chb_field_default(const chb_registry *registry, const chb_field *field, json_object **json) {
    *json = NULL;
    if (!field->default_value) return false;
    chb_codec codec = {.registry = registry};
    const bool ok = chb_value_write(&codec, field->type, field->flags, field->default_value, json);
    chb_codec_close(&codec);
    return ok;
}

static void add_fields(catalogue *self, json_object *list, const chb_field *fields, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const chb_field *field = &fields[i];
        json_object *json = chb_json_append_named(list, field->name), *value;
        chb_json_add_text(json, "type", chb_spell_type(&self->arena, field->type, field->flags));
        if (chb_field_default(self->registry, field, &value)) json_object_object_add(json, "default", value);
        chb_json_add_text(json, "access", access_of(field->flags & CHB_PRIVATE, field->flags & CHB_PROTECTED));
        chb_json_add_flag(json, "readOnly", field->flags & CHB_READ_ONLY);
        chb_json_add_flag(json, "computed", field->flags & CHB_COMPUTED);
        chb_json_add_flag(json, "saved", chb_field_is_saved(field));
        chb_json_add_flag(json, "shown", chb_field_is_shown(field));
        add_metadata(json, field->metadata);
    }
}

static void add_signature(catalogue *self, json_object *json, const chb_function *function) {
    chb_json_add_text(json, "declaration", chb_spell_function(&self->arena, function));
    chb_json_add_text(json, "returns", chb_spell_type(&self->arena, function->result.type, function->result.flags));
    json_object *parameters = chb_json_add_list(json, "parameters");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (!chb_parameter_is_written(function, i)) continue;
        const chb_parameter *parameter = &function->parameters[i];
        json_object *item = chb_json_append_named(parameters, parameter->name);
        chb_json_add_text(item, "type", chb_spell_type(&self->arena, parameter->type, parameter->flags));
        chb_json_add_text(item, "direction",
                          parameter->flags & CHB_OUT      ? "out"
                          : parameter->flags & CHB_IN_OUT ? "inout"
                                                          : "in");
        chb_json_add_optional_text(item, "default", parameter->default_text);
    }
}

static void add_functions(catalogue *self, json_object *list, const chb_function *const *functions, uint32_t count) {
    static const struct {
        const char *key;
        uint32_t flag;
    } flags[] = {{"constructor", CHB_FUNCTION_CONSTRUCTOR},
                 {"accessor", CHB_FUNCTION_ACCESSOR},
                 {"operator", CHB_FUNCTION_OPERATOR},
                 {"variable", CHB_FUNCTION_VARIABLE},
                 {"event", CHB_FUNCTION_EVENT},
                 {"override", CHB_FUNCTION_OVERRIDE},
                 {"abstract", CHB_FUNCTION_ABSTRACT},
                 {"final", CHB_FUNCTION_FINAL},
                 {"pure", CHB_FUNCTION_PURE}};
    for (uint32_t i = 0; i < count; i++) {
        const chb_function *function = functions[i];
        json_object *json = chb_json_append_named(list, function->name);
        add_signature(self, json, function);
        chb_json_add_text(json, "access",
                          access_of(function->flags & CHB_FUNCTION_PRIVATE, function->flags & CHB_FUNCTION_PROTECTED));
        for (size_t j = 0; j < CHB_COUNT(flags); j++)
            chb_json_add_flag(json, flags[j].key, function->flags & flags[j].flag);
        if (function->flags & CHB_FUNCTION_OVERRIDE)
            chb_json_add_text(json, "overrides",
                              chb_metadata_id(function->owner->parent->vtable[function->slot]->metadata));
        add_metadata(json, function->metadata);
    }
}

static void add_lineage(json_object *json, const chb_type *type) {
    chb_json_add_text(json, "parent", type->parent && type->parent != &chb_base_type ? type->parent->name : NULL);
    json_object *interfaces = chb_json_add_list(json, "interfaces");
    for (uint32_t i = 0; i < type->interface_count; i++)
        json_object_array_add(interfaces, json_object_new_string(type->interfaces[i].interface_type->name));
    chb_json_add_flag(json, "abstract", chb_class_is_abstract(type));
    chb_json_add_flag(json, "final", type->flags & CHB_TYPE_FINAL);
}

static void add_enumerators(json_object *list, const chb_type *type) {
    for (uint32_t i = 0; i < type->enumerator_count; i++)
        json_object_object_add(chb_json_append_named(list, type->enumerators[i].name), "value",
                               json_object_new_int(type->enumerators[i].value));
}

static void add_type(catalogue *self, json_object *list, const chb_module *module, const chb_type *type) {
    json_object *json = chb_json_append_named(list, type->name);
    chb_json_add_text(json, "kind", chb_spell_kind(type));
    chb_json_add_text(json, "module", module->name);
    chb_json_add_text(json, "provider", type->provider);
    add_metadata(json, type->metadata);
    if (type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE) add_lineage(json, type);
    if (type->kind == CHB_KIND_ENUM) {
        add_enumerators(chb_json_add_list(json, "values"), type);
    } else if (type->signature) {
        add_signature(self, json, type->signature);
    } else {
        const chb_type *holder = chb_type_field_holder(type);
        add_fields(self, chb_json_add_list(json, "fields"), holder->fields, holder->field_count);
        add_functions(self, chb_json_add_list(json, "functions"), type->functions, type->function_count);
    }
}

json_object *chb_catalogue_json(const chb_registry *registry, const chb_module *const *modules, uint32_t module_count) {
    catalogue self = {.registry = registry};
    json_object *json = json_object_new_object();
    chb_json_add_integer(json, "version", 1);
    json_object *classes = chb_json_add_list(json, "classes"), *types = chb_json_add_list(json, "types");
    json_object *functions = chb_json_add_list(json, "functions"), *globals = chb_json_add_list(json, "globals");
    for (uint32_t i = 0; i < module_count; i++) {
        const chb_module *module = modules[i];
        for (uint32_t j = 0; j < module->type_count; j++) {
            const chb_type *type = module->types[j];
            if (!type->instance_of) add_type(&self, type->kind == CHB_KIND_CLASS ? classes : types, module, type);
        }
        add_functions(&self, functions, module->functions, module->function_count);
        add_fields(&self, globals, module->globals, module->global_count);
    }
    chb_arena_free(&self.arena);
    return json;
}

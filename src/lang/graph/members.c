/* The functions and properties of each type, and the global ones, as the registry describes them. */
#include "lang/angelscript/imports.h"
#include "lang/graph/library.h"
#include "support/attributes.h"
#include "support/characters.h"

typedef struct collector {
    graph_library *library;
    graph_scope *scope;
    const chb_type *type; /* null for the globals */
} collector;

static graph_member *member_named(const collector *self, const char *name, const chb_metadata *metadata) {
    chb_arena *arena = self->library->arena;
    graph_member *member = chb_map_get_text(&self->scope->by_name, name);
    if (!member) {
        member = NEW(arena, graph_member);
        member->name = name;
        chb_map_set_text(arena, &self->scope->by_name, name, member);
        APPEND(arena, self->scope->members, member);
    }
    const char *former = chb_attribute_text(metadata, "FormerName");
    if (former) chb_map_set_text(arena, &self->scope->by_former_name, former, member);
    return member;
}

static void note_name(const collector *self, const char *name) {
    chb_map_set_text(self->library->arena, &self->scope->names, name, name);
}

static graph_property *add_property(const collector *self, const char *name, const chb_parameter *value,
                                    const chb_type *owner, const chb_metadata *metadata) {
    graph_library *library = self->library;
    graph_member *member = member_named(self, name, metadata);
    const chb_type *type = graph_settle_type(library, value->type, self->type);
    note_name(self, name);
    if (!member->property || !graph_same_type(library, member->property->type, type)) {
        member->property = NEW(library->arena, graph_property);
        *member->property =
            (graph_property){.name = name,
                             .type = type,
                             .metadata = metadata,
                             .owner = owner && !self->type->instance_of && !self->type->resolve ? owner : self->type,
                             .is_handle = value->flags & (CHB_HANDLE | CHB_OWNED),
                             .is_const = chb_type_is_object(type) && (value->flags & CHB_CONST)};
    }
    if (graph_id_of(metadata))
        chb_map_set_text(library->arena, &self->scope->properties_by_id, metadata->id, member->property);
    return member->property;
}

static void add_field(const collector *self, const chb_field *field) {
    note_name(self, field->name);
    if (field->flags & (CHB_PRIVATE | CHB_HIDDEN)) return;
    graph_property *property = add_property(
        self, field->name, &(chb_parameter){.type = field->type, .flags = field->flags}, field->owner, field->metadata);
    property->is_readable = property->never_fails = property->is_field = true;
    property->is_writable = property->is_place =
        !(field->flags & CHB_READ_ONLY) && (field->flags & (CHB_CONST | CHB_HANDLE)) != CHB_CONST;
    property->is_protected = field->flags & CHB_PROTECTED;
    property->changes_owner = self->type && self->type->kind == CHB_KIND_VALUE && !self->type->resolve;
}

static void add_accessor(const collector *self, const chb_function *function) {
    chb_arena *arena = self->library->arena;
    const char *bare = as_bare_name(function->name);
    const bool gets = bare[0] == 'g';
    if (graph_parameters_of(self->library, function, self->type).count != !gets || (gets && !function->result.type))
        return;
    const char *name = as_qualify(arena, as_space_of(arena, function->name), bare + strlen("get_"));
    const chb_parameter *value = gets ? &function->result : &function->parameters[function->parameter_count - 1];
    graph_property *property = add_property(self, name, value, function->owner, function->metadata);
    property->is_protected = function->flags & CHB_FUNCTION_PROTECTED;
    if (gets) {
        property->is_readable = true;
        property->is_place = chb_is_writable_address(value->flags);
        property->never_fails = function->flags & CHB_FUNCTION_NEVER_FAILS;
    } else {
        property->is_writable = true;
        property->changes_owner = self->type && self->type->kind == CHB_KIND_VALUE && !as_method_is_const(function);
    }
}

/* Operators have nodes of their own, and the rest are no script's to call. */
static bool is_callable(const chb_function *function) {
    const char *name = function->name;
    if ((function->flags & CHB_FUNCTION_OPERATOR) || (function->owner && function == function->owner->guard))
        return false;
    if (function->owner && !strncmp(name, "op", 2) && chb_is_capital(name[2])) return false;
    if (function->owner && !(function->flags & (CHB_FUNCTION_METHOD | CHB_FUNCTION_CONSTRUCTOR))) return false;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_type *type = function->parameters[i].type;
        if (as_parameter_is_written(function, i) && (type->kind == CHB_KIND_DESCRIPTOR || as_is_template_funcdef(type)))
            return false;
    }
    return true;
}

/* An override takes the place of what it overrides, and a user's function that of all the additions of its name. */
static void add_overload(const collector *self, graph_overloads *overloads, const chb_function *function) {
    graph_library *library = self->library;
    if (overloads->count && (overloads->items[0]->flags & ~function->flags & CHB_FUNCTION_ADDITION))
        overloads->count = 0;
    FOR_EACH (i, *overloads) {
        const chb_function *other = overloads->items[i];
        if (other->owner == function->owner || !graph_same_text(graph_signature_of(library, other, self->type),
                                                                graph_signature_of(library, function, self->type)))
            continue;
        /* The first declaration has the Id, the parameters' names and the defaults. */
        if (function->flags & CHB_FUNCTION_FINAL) overloads->items[i] = function;
        return;
    }
    APPEND(library->arena, *overloads, function);
}

static void add_function(const collector *self, const chb_function *function) {
    const bool constructs = function->flags & CHB_FUNCTION_CONSTRUCTOR;
    const char *name = constructs ? as_bare_name(function->owner->name) : function->name;
    note_name(self, name);
    if ((function->flags & CHB_FUNCTION_PRIVATE) ||
        (constructs && (function->owner != self->type || (self->type->flags & CHB_TYPE_TEMPLATE))))
        return;
    if (function->flags & CHB_FUNCTION_VARIABLE) {
        add_field(self, &(chb_field){.name = name,
                                     .type = function->result.type,
                                     .flags = function->result.flags & CHB_CONST,
                                     .metadata = function->metadata});
    } else if (function->flags & CHB_FUNCTION_ACCESSOR) {
        add_accessor(self, function);
    } else if (is_callable(function)) {
        add_overload(self, &member_named(self, name, function->metadata)->functions, function);
        if (graph_id_of(function->metadata))
            chb_map_set_text(self->library->arena, &self->scope->functions_by_id, function->metadata->id, function);
    }
}

static void add_members(const collector *self, const chb_type *type) {
    const chb_type *holder = chb_type_field_holder(type), *parent = graph_parent_of(self->library, type);
    if (parent) add_members(self, parent);
    if (type->instance_of) type = type->instance_of;
    for (uint32_t i = 0; type->kind == CHB_KIND_INTERFACE && i < type->interface_count; i++)
        if (type->interfaces[i].interface_type != type) add_members(self, type->interfaces[i].interface_type);
    for (uint32_t i = 0; i < holder->field_count; i++) add_field(self, &holder->fields[i]);
    for (uint32_t i = 0; i < type->function_count; i++) add_function(self, type->functions[i]);
}

static void add_globals(const collector *self, const chb_module *module) {
    for (uint32_t i = 0; i < module->function_count; i++) add_function(self, module->functions[i]);
    for (uint32_t i = 0; i < module->global_count; i++) {
        const chb_field *global = &module->globals[i];
        const bool is_a_scripts = module->initialise || !global->c_name;
        if (is_a_scripts || chb_field_is_constant(global)) add_field(self, global);
    }
}

const graph_scope *graph_scope_of(graph_library *library, const chb_type *type) {
    /* Instances of a template are made freely, so they go by their names. */
    const bool goes_by_name = type && type->instance_of;
    const void *key = goes_by_name ? (const void *)type->name : (const void *)&type;
    const size_t key_size = goes_by_name ? strlen(type->name) : sizeof(const void *);
    graph_scope *scope = chb_map_get(&library->scopes, key, key_size);
    if (scope) return scope;
    const collector self = {library, NEW(library->arena, graph_scope), type};
    chb_map_set(library->arena, &library->scopes, key, key_size, self.scope);
    if (type) add_members(&self, type);
    for (uint32_t i = 0; !type && i < library->module_count; i++) add_globals(&self, library->modules[i]);
    return self.scope;
}

const graph_member *graph_find_member(const graph_scope *scope, const char *name) {
    if (!name) return NULL;
    const graph_member *member = chb_map_get_text(&scope->by_name, name);
    return member ? member : chb_map_get_text(&scope->by_former_name, name);
}

graph_companions graph_companions_of(graph_library *library, const chb_type *type) {
    graph_companions companions = {0};
    APPEND(library->arena, companions, (graph_companion){type, NULL});
    while (type && !graph_same_text(type->provider, "c")) type = graph_parent_of(library, type);
    const graph_scope *scope = type ? graph_scope_of(library, type) : &(graph_scope){0};
    FOR_EACH (i, scope->members) {
        const graph_property *property = scope->members.items[i]->property;
        if (property && property->never_fails && !property->is_writable &&
            graph_same_text(property->type->provider, "c") && property->type->kind != CHB_KIND_ENUM)
            APPEND(library->arena, companions, (graph_companion){property->type, property});
    }
    return companions;
}

#include "lang/angelscript/imports.h"
#include "support/attributes.h"
#include "support/reserved_words.h"

#include <cherub/vector.h>

static bool is_stand_in(const chb_type *type) { return type->kind == CHB_KIND_GENERIC || type->kind == CHB_KIND_VOID; }

bool as_type_is_visible(const as_imports *imports, const chb_type *type) {
    while (type->instance_of) type = type->element;
    if (is_stand_in(type) || (chb_type_is_number(type) && type->kind != CHB_KIND_ENUM)) return true;
    return as_import_of(imports, type);
}

bool as_field_is_visible(const as_imports *imports, const chb_field *field) {
    return !(field->flags & (CHB_PRIVATE | CHB_HIDDEN)) && as_type_is_visible(imports, field->type);
}

typedef bool type_test(const as_imports *imports, const chb_type *type);

static bool signature_has(const as_imports *imports, const chb_function *function, type_test *test) {
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (as_parameter_is_written(function, i) && test(imports, function->parameters[i].type)) return true;
    return function->result.type && test(imports, function->result.type);
}

static bool is_invisible(const as_imports *imports, const chb_type *type) { return !as_type_is_visible(imports, type); }

/* An exact declaration may give a narrower type where the descriptor has any object. */
static bool is_hidden(const as_imports *imports, const chb_type *type) {
    return type != &chb_object_type && is_invisible(imports, type);
}

static bool is_mentioned(const as_imports *imports, const char *word) {
    return imports->takes_all || chb_map_get_text(&imports->words, word);
}

/* A bound library adds thousands of functions, and the compiler's time grows with each that it is told of. */
static bool is_unused_addition(const as_imports *imports, const chb_function *function) {
    if (!(function->flags & CHB_FUNCTION_ADDITION)) return false;
    const char *name = as_bare_name(function->name);
    if (is_mentioned(imports, name) || chb_is_reserved_word(name, strlen(name))) return false;
    return !(function->flags & CHB_FUNCTION_ACCESSOR) || !chb_map_get_text(&imports->words, name + strlen("get_"));
}

bool as_function_is_visible(const as_imports *imports, const chb_function *function) {
    if (is_unused_addition(imports, function)) return false;
    if ((function->flags & CHB_FUNCTION_PRIVATE) || (function->owner && function == function->owner->guard))
        return false;
    return !signature_has(imports, function, function->declaration ? is_hidden : is_invisible);
}

static bool is_only_a_stub(const as_imports *imports, const chb_type *type) {
    while (type->instance_of) type = type->element;
    const as_import *import = as_import_of(imports, type);
    return import && import->form == AS_FORM_STUB;
}

bool as_function_needs_stub(const as_imports *imports, const chb_function *function) {
    return signature_has(imports, function, is_only_a_stub);
}

static bool could_end_a_type(const as_token *token) {
    static const char *const operators[] = {"return", "else", "case", "do", "and", "or", "xor", "not", "is", "const"};
    for (size_t i = 0; i < CHB_COUNT(operators); i++)
        if (as_token_is(token, operators[i])) return false;
    return token->kind == AS_TOKEN_WORD || token->kind == '@' || token->kind == '>' || token->kind == '&';
}

/* As in `string name("a");`, which an interface's method resembles. */
static bool is_constructed_variable(const as_unit *unit, const as_token *name) {
    const as_token *after = name + 2 + name[1].partner, *type = name - 1;
    if (name[1].kind != '(' || !name[1].partner || (after->kind != ';' && after->kind != ',')) return false;
    if (type->kind == '>' ? !as_template_opening(type) : type->kind != AS_TOKEN_WORD || !could_end_a_type(type))
        return type->kind == ']' && type->partner == -1;
    FOR_EACH (i, unit->declarations)
        if (unit->declarations.items[i]->name_token == name) return false;
    return true;
}

/* The compiler lets no variable or parameter have the name of a registered type. */
static bool names_a_variable(const as_unit *unit, const char *name) {
    if (!chb_map_get_text(&unit->imports->words, name)) return false;
    FOR_EACH (i, unit->files) {
        if (!strstr(unit->files.items[i]->text, name)) continue;
        for (const as_token *token = unit->files.items[i]->tokens; token->kind; token++) {
            if (!as_token_is(token, name)) continue;
            bool ends_name = token[1].kind && strchr("=;,)", token[1].kind);
            if (ends_name && (token[1].kind == '=' || could_end_a_type(token - 1))) return true;
            if (is_constructed_variable(unit, token)) return true;
        }
    }
    return false;
}

static bool report_clash(as_unit *unit, const as_declaration *own, const chb_module *module, const chb_type *type) {
    const chb_location *other = type->metadata ? &type->metadata->location : NULL;
    const char *place = other && other->file ? chb_arena_format(unit->arena, "at %s:%u", other->file, other->line)
                                             : chb_arena_format(unit->arena, "in the module '%s'", module->name);
    return chb_diagnose_error(unit->diagnostics, own->metadata.location, "the name '%s' is taken by the type %s",
                              own->name, place);
}

/* Scripts that call `Wait(1)` mean the addition, even if they also have `State::Wait`. */
static bool means_enumerator(const as_unit *unit, const char *name) {
    if (!chb_map_get_text(&unit->enumerators, name) && !chb_map_get_text(&unit->imports->annotated_enumerators, name))
        return false;
    FOR_EACH (i, unit->declarations)
        if (as_token_is(unit->declarations.items[i]->name_token, name)) return true;
    FOR_EACH (i, unit->files)
        for (const as_token *token = unit->files.items[i]->tokens; token->kind; token++)
            if (token[1].kind == '(' && token[-1].kind != '.' && as_token_is(token, name)) return false;
    return true;
}

/* What a script or annotated C declares hides an addition of the same name. */
static bool is_users_name(const as_unit *unit, const char *name) {
    static const char *const prefixes[] = {"", "get_", "set_"};
    for (size_t i = 0; i < CHB_COUNT(prefixes); i++)
        if (chb_map_get_text(&unit->declared, chb_arena_format(unit->arena, "%s%s", prefixes[i], name))) return true;
    return means_enumerator(unit, name) || chb_map_get_text(&unit->imports->annotated_names, name);
}

static void note_annotated_names(as_unit *unit, const chb_module *module) {
    chb_map *names = &unit->imports->annotated_names;
    for (uint32_t i = 0; i < module->type_count; i++)
        if (module->types[i]->flags & CHB_TYPE_ADDITION)
            chb_map_set_text(unit->arena, &unit->imports->last_additions, module->types[i]->name, module->types[i]);
    for (uint32_t i = 0; i < module->type_count; i++) {
        const chb_type *type = module->types[i];
        if (!type->metadata || (type->flags & CHB_TYPE_ADDITION)) continue;
        chb_map_set_text(unit->arena, names, type->name, module);
        for (uint32_t j = 0; j < type->enumerator_count; j++)
            chb_map_set_text(unit->arena, &unit->imports->annotated_enumerators, type->enumerators[j].name, type);
    }
    for (uint32_t i = 0; i < module->function_count; i++)
        if (module->functions[i]->metadata && !(module->functions[i]->flags & CHB_FUNCTION_ADDITION))
            chb_map_set_text(unit->arena, names, module->functions[i]->name, module);
}

static bool is_builtin_vector(const as_imports *imports, const chb_type *type) {
    (void)imports;
    return type == &chb_vec2_type || type == &chb_vec3_type;
}

/* A host's own vector takes the place of the standard one, unless a C class has the standard one in a method. */
static bool is_replaced(const as_unit *unit, const chb_type *standard) {
    bool has_rival = false;
    for (uint32_t i = 0; is_builtin_vector(NULL, standard) && i < unit->options.import_count; i++) {
        const chb_module *module = unit->options.imports[i];
        for (uint32_t j = 0; j < module->type_count; j++) {
            const chb_type *type = module->types[j];
            has_rival |= type != standard && as_same_text(type->name, standard->name);
            for (uint32_t k = 0; type->provider && k < type->function_count; k++)
                if (signature_has(NULL, type->functions[k], is_builtin_vector)) return false;
        }
    }
    return has_rival;
}

static bool has_lost_its_name(const as_unit *unit, const chb_type *type, const char *name) {
    if (!(type->flags & CHB_TYPE_ADDITION)) return false;
    const chb_type *last = chb_map_get_text(&unit->imports->last_additions, type->name);
    return (last && last != type) || is_users_name(unit, name) || names_a_variable(unit, name);
}

static bool import_type(as_unit *unit, const chb_module *module, const chb_type *type) {
    as_imports *imports = unit->imports;
    if (type->instance_of || as_import_of(imports, type) || is_replaced(unit, type)) return true;
    size_t size = type->flags & CHB_TYPE_TEMPLATE ? strcspn(type->name, "<") : strlen(type->name);
    const char *name = chb_arena_text(unit->arena, type->name, size);
    if (as_is_template_funcdef(type))
        name = as_qualify(unit->arena, as_import_of(imports, type->signature->owner)->name, name);
    if (has_lost_its_name(unit, type, name)) {
        if (type->signature || !as_is_cherubs(type->c_name)) return true;
        /* Functions and members that have this type must go on working. */
        chb_map_set_text(unit->arena, &imports->moved, name, type);
        name = as_qualify(unit->arena, AS_MOVED_SPACE, name);
    }
    const as_declaration *own = chb_map_get_text(&unit->declared, name);
    if (type->provider && chb_map_get_text(&imports->by_name, name))
        return chb_diagnose_error(unit->diagnostics, type->metadata ? type->metadata->location : (chb_location){0},
                                  "the name '%s' is taken by a built-in type; choose another with Name = \"...\"",
                                  name);
    if (own && type->provider && own->kind <= AS_DECLARES_MIXIN) return report_clash(unit, own, module, type);

    as_import *import = NEW(unit->arena, as_import);
    const bool needs_stub = type->kind == CHB_KIND_CLASS && !(type->flags & CHB_TYPE_OPAQUE) && !type->resolve;
    *import = (as_import){.type = type, .name = name, .form = needs_stub ? AS_FORM_STUB : AS_FORM_REGISTERED};
    APPEND(unit->arena, imports->types, import);
    chb_map_set_text(unit->arena, &imports->by_name, name, import);
    chb_map_set_pointer(unit->arena, &imports->by_type, type, import);
    return true;
}

/* A template's own funcdef, such as array<T>::less, is found through the methods that take it. */
static void import_funcdefs_of(as_unit *unit, const chb_module *module, const chb_type *template) {
    for (uint32_t i = 0; i < template->function_count; i++) {
        const chb_function *method = template->functions[i];
        for (uint32_t j = 0; j < method->parameter_count; j++)
            if (method->parameters[j].type->signature) import_type(unit, module, method->parameters[j].type);
    }
}

static void note_if_generic(as_unit *unit, const chb_function *function) {
    const chb_metadata *metadata = function->metadata;
    if (metadata && chb_attributes_find(metadata->attributes, metadata->attribute_count, "Generic"))
        chb_map_set_text(unit->arena, &unit->imports->generic_names, as_bare_name(function->name), function);
    const char *bare = as_bare_name(function->name), *bracket = strchr(bare, '<');
    if (!bracket || (function->flags & CHB_FUNCTION_OPERATOR)) return;
    chb_map_set_text(unit->arena, &unit->imports->specialisations, bare, function);
    chb_map_set(unit->arena, &unit->imports->specialisations, bare, (size_t)(bracket - bare), function);
}

/* A library may have thousands, so only those that a script could mean are declared. */
static void import_variable(as_unit *unit, chb_field field, const chb_function *locate) {
    as_imports *imports = unit->imports;
    const bool is_hidden_by_script =
        !locate && (chb_map_get_text(&unit->declared, field.name) || chb_map_get_text(&unit->enumerators, field.name));
    field.name = as_spell_name(unit->arena, field.name);
    if (is_hidden_by_script || !is_mentioned(imports, as_bare_name(field.name)) ||
        !as_field_is_visible(imports, &field) || chb_map_get_text(&imports->variables_by_name, field.name))
        return;
    as_variable_import *import = NEW(unit->arena, as_variable_import);
    *import = (as_variable_import){field, locate};
    APPEND(unit->arena, imports->variables, import);
    chb_map_set_text(unit->arena, &imports->variables_by_name, field.name, import);
}

static chb_field variable_behind(const chb_function *function) {
    return (chb_field){.name = function->name,
                       .type = function->result.type,
                       .flags = function->result.flags & CHB_CONST ? CHB_READ_ONLY : 0,
                       .metadata = function->metadata};
}

static bool import_members(as_unit *unit, as_import *import) {
    const chb_type *type = import->type;
    as_overloads operators = {0};
    bool succeeded = true;
    for (uint32_t i = 0; i < type->function_count; i++) {
        const chb_function *function = type->functions[i];
        if (!as_function_is_visible(unit->imports, function)) continue;
        if (function->flags & CHB_FUNCTION_OPERATOR)
            APPEND(unit->arena, operators, function);
        else
            APPEND(unit->arena, import->functions, function);
    }
    FOR_EACH (i, operators) succeeded &= as_add_operator(unit, import, operators.items[i]);
    FOR_EACH (i, operators) as_derive_operators(unit, import, operators.items[i]);
    return succeeded;
}

static bool has_member(const as_unit *unit, const as_declaration *class, const char *name) {
    FOR_EACH (i, class->bases) { /* one may be a mixin */
        const char *base = as_resolve_name(unit->arena, &unit->declared, class->space, class->bases.items[i].name);
        if (base && chb_map_get_text(&unit->declared, as_qualify(unit->arena, base, name))) return true;
    }
    return chb_map_get_text(&unit->declared, as_qualify(unit->arena, class->name, name));
}

/* The compiler takes a method of a class `Random` to clash with a function of that name in a namespace `Random`. */
static bool is_users_method(as_unit *unit, const char *name) {
    const char *space = as_space_of(unit->arena, name);
    const as_declaration *own = chb_map_get_text(&unit->declared, space);
    if (own && own->kind <= AS_DECLARES_MIXIN) return has_member(unit, own, as_bare_name(name));
    const as_import *import = chb_map_get_text(&unit->imports->by_name, space);
    for (uint32_t i = 0; import && i < import->type->function_count; i++) {
        const chb_function *function = import->type->functions[i];
        if ((function->flags & CHB_FUNCTION_METHOD) && as_same_text(function->name, as_bare_name(name))) return true;
    }
    return false;
}

/* An accessor's is that of its property. */
static const char *used_name(const as_unit *unit, const chb_function *function) {
    if (!(function->flags & CHB_FUNCTION_ACCESSOR)) return function->name;
    return as_qualify(unit->arena, as_space_of(unit->arena, function->name),
                      as_bare_name(function->name) + strlen("get_"));
}

static void import_function(as_unit *unit, const chb_function *function) {
    as_imports *imports = unit->imports;
    if (!as_function_is_visible(imports, function)) return;
    if ((function->flags & CHB_FUNCTION_ADDITION) && is_users_name(unit, used_name(unit, function))) return;
    if (is_users_method(unit, function->name)) return;
    if (function->flags & CHB_FUNCTION_VARIABLE) {
        import_variable(unit, variable_behind(function), function);
        return;
    }
    const char *name = as_spell_name(unit->arena, function->name);
    as_overloads *overloads = chb_map_get_text(&imports->overloads, name);
    if (!overloads) {
        overloads = NEW(unit->arena, as_overloads);
        chb_map_set_text(unit->arena, &imports->overloads, name, overloads);
    }
    APPEND(unit->arena, *overloads, function);
    APPEND(unit->arena, imports->functions, function);
    note_if_generic(unit, function);
}

static void register_class(const as_imports *imports, const chb_type *type);

static bool register_each_class(const as_imports *imports, const chb_type *type) {
    register_class(imports, type);
    return false;
}

static void register_classes_named_by(const as_imports *imports, const chb_type *type) {
    const chb_type *holder = chb_type_field_holder(type);
    for (uint32_t i = 0; i < holder->field_count; i++)
        if (as_field_is_visible(imports, &holder->fields[i])) register_class(imports, holder->fields[i].type);
    for (uint32_t i = 0; i < type->function_count; i++)
        if (as_function_is_visible(imports, type->functions[i]))
            signature_has(imports, type->functions[i], register_each_class);
    if (type->signature) signature_has(imports, type->signature, register_each_class);
}

static void register_class(const as_imports *imports, const chb_type *type) {
    while (type->instance_of) type = type->element;
    as_import *import = chb_map_get_pointer(&imports->by_type, type);
    if (!import || import->form != AS_FORM_STUB) return;
    bool has_parent = type->parent && as_import_of(imports, type->parent);
    bool stands_alone = (type->flags & CHB_TYPE_FINAL) && !has_parent && !import->has_children;
    import->form = stands_alone ? AS_FORM_REGISTERED : AS_FORM_INTERFACE_AND_STUB;
    if (has_parent) register_class(imports, type->parent);
    register_classes_named_by(imports, type);
}

static void choose_forms(const as_imports *imports) {
    FOR_EACH (i, imports->types) {
        as_import *parent = chb_map_get_pointer(&imports->by_type, imports->types.items[i]->type->parent);
        if (parent) parent->has_children = true;
    }
    FOR_EACH (i, imports->types) {
        const chb_type *type = imports->types.items[i]->type;
        /* The library's functions cannot be stubs, since some take arguments of any type. */
        if ((type->flags & CHB_TYPE_ADDITION) && !type->provider) register_class(imports, type);
        if (imports->types.items[i]->form == AS_FORM_REGISTERED) register_classes_named_by(imports, type);
    }
}

static void note_accessed_numbers(as_unit *unit, const as_import *import) {
    const chb_type *type = import->type;
    for (uint32_t i = 0; import->form == AS_FORM_INTERFACE_AND_STUB && i < type->field_count; i++)
        if (chb_type_is_number(type->fields[i].type))
            chb_map_set_text(unit->arena, &unit->imports->accessed_numbers, type->fields[i].name, type);
}

static void note_words(as_unit *unit, const as_file *file) {
    for (const as_token *token = file->tokens; token->kind; token++)
        if (token->kind == AS_TOKEN_WORD)
            chb_map_set(unit->arena, &unit->imports->words, token->text, token->size, token);
}

static void import_alias(as_unit *unit, const chb_alias *alias) {
    as_imports *imports = unit->imports;
    const char *name = alias->name, *bare = as_bare_name(name);
    if (!is_mentioned(imports, bare) || is_users_name(unit, name) || names_a_variable(unit, bare)) return;
    if (alias->type->kind != CHB_KIND_ENUM && chb_type_is_number(alias->type)) {
        APPEND(unit->arena, imports->number_aliases, alias);
    } else if (as_import_of(imports, alias->type)) {
        APPEND(unit->arena, imports->type_aliases, alias);
        chb_map_set_text(unit->arena, &imports->aliases, name, alias);
    }
}

bool as_plan_imports(as_unit *unit) {
    as_imports *imports = unit->imports = NEW(unit->arena, as_imports);
    imports->takes_all = unit->options.imports_all;
    bool succeeded = true;
    FOR_EACH (i, unit->files) note_words(unit, unit->files.items[i]);
    for (uint32_t i = 0; i < unit->options.import_count; i++) note_annotated_names(unit, unit->options.imports[i]);
    for (uint32_t i = 0; i < unit->options.import_count; i++) {
        const chb_module *module = unit->options.imports[i];
        for (uint32_t j = 0; j < module->type_count; j++) {
            const chb_type *type = module->types[j];
            succeeded &= import_type(unit, module, type);
            if (type->flags & CHB_TYPE_TEMPLATE) import_funcdefs_of(unit, module, type);
            for (uint32_t k = 0; k < type->function_count; k++) note_if_generic(unit, type->functions[k]);
        }
    }
    for (uint32_t i = 0; i < unit->options.import_count; i++) {
        const chb_module *module = unit->options.imports[i];
        for (uint32_t j = 0; j < module->function_count; j++) import_function(unit, module->functions[j]);
        for (uint32_t j = 0; j < module->alias_count; j++) import_alias(unit, &module->aliases[j]);
        for (uint32_t j = 0; j < module->global_count; j++)
            if (chb_field_is_constant(&module->globals[j])) import_variable(unit, module->globals[j], NULL);
    }
    FOR_EACH (i, imports->types) succeeded &= import_members(unit, imports->types.items[i]);
    choose_forms(imports);
    FOR_EACH (i, imports->types) note_accessed_numbers(unit, imports->types.items[i]);
    return succeeded;
}

/* Writes the request: everything that is registered with the compiler, then the stubs, and then the scripts. */
#include "lang/angelscript/imports.h"
#include "lang/angelscript/protocol.h"

#include <cherub/dictionary.h>
#include <cherub/string.h>

/* Sizes and offsets are made up, so that the request is the same for every machine. The saved stream turns offsets back
 * into names, and confuses a field at offset zero with its neighbours. */
enum { FIELD_SIZE = 4, FIRST_OFFSET = 4, SMALLEST_SIZE = 12 };

typedef struct writer {
    as_unit *unit;
    as_imports *imports;
    chb_text request;
    as_speller speller;       /* holds the text of the next record */
    const char *space, *type; /* what the next record belongs to */
} writer;

static void add_record(writer *w, as_request_tag tag, const char *text, int32_t number, const chb_metadata *origin) {
    chb_text_format(&w->request, "%c%s%c%s%c", tag, w->space, 0, w->type, 0);
    chb_text_add_bytes(&w->request, text, strlen(text) + 1);
    chb_text_format(&w->request, "%d%c", number, 0);
    APPEND(w->unit->arena, w->imports->records, origin);
}

static void add_spelled(writer *w, as_request_tag tag, int32_t number, const chb_metadata *origin) {
    chb_text_add(&w->speller.text, "");
    add_record(w, tag, w->speller.text.data, number, origin);
    w->speller.text.size = 0;
}

static bool is_template(const chb_type *type) { return type->flags & CHB_TYPE_TEMPLATE; }

static void enter(writer *w, const as_import *import) {
    const char *bare = as_bare_name(import->name);
    w->space = as_space_of(w->unit->arena, import->name);
    w->type = is_template(import->type) ? chb_arena_format(w->unit->arena, "%s<T>", bare) : bare;
    w->speller.owner = import->type;
}

static bool has_method(const chb_type *type, const char *name) {
    for (uint32_t i = 0; i < type->function_count; i++)
        if (as_same_text(type->functions[i]->name, name)) return true;
    return false;
}

static bool is_used_as_handle(const chb_type *type) { return has_method(type, "opHndlAssign"); }

static void declare_value_type(writer *w, const chb_type *type) {
    char traits[5] = {0}, *next = traits;
    if (!type->release) *next++ = AS_TRAIT_PLAIN;
    if (is_used_as_handle(type)) *next++ = AS_TRAIT_HANDLE;
    if (type == &chb_string_type) *next++ = AS_TRAIT_STRING;
    if (is_template(type)) *next++ = AS_TRAIT_WEAK;
    add_record(w, AS_REQUEST_VALUE_TYPE, traits,
               (int32_t)(SMALLEST_SIZE + FIELD_SIZE * chb_type_field_holder(type)->field_count), type->metadata);
}

static void declare_type(writer *w, const as_import *import) {
    const chb_type *type = import->type;
    if (import->form == AS_FORM_STUB || type->kind == CHB_KIND_DELEGATE) return;
    if (import->form == AS_FORM_INTERFACE_AND_STUB || type->kind == CHB_KIND_INTERFACE) {
        add_record(w, AS_REQUEST_INTERFACE, "", 0, type->metadata);
    } else if (type->kind == CHB_KIND_VALUE) {
        declare_value_type(w, type);
    } else if (type->kind == CHB_KIND_ENUM) {
        add_record(w, AS_REQUEST_ENUM, "", 0, type->metadata);
        for (uint32_t i = 0; i < type->enumerator_count; i++)
            add_record(w, AS_REQUEST_ENUMERATOR, as_spell_name(w->unit->arena, type->enumerators[i].name),
                       type->enumerators[i].value, type->metadata);
    } else {
        char traits[2] = {is_template(type) ? AS_TRAIT_ARRAY : type->kind == CHB_KIND_CLASS ? AS_TRAIT_WATCHED : 0};
        add_record(w, AS_REQUEST_OBJECT_TYPE, traits, 0, type->metadata);
    }
}

static void declare_funcdef(writer *w, const as_import *import) {
    const chb_type *type = import->type;
    as_spell_function(&w->speller, type->signature, w->type);
    add_spelled(w, AS_REQUEST_FUNCDEF, 0, type->metadata);
}

/* `parameters` starts at the opening bracket. A template's constructors first take their instance. */
static void declare_constructor(writer *w, const char *parameters, const chb_metadata *origin) {
    const chb_type *type = w->speller.owner;
    bool is_value = type->kind == CHB_KIND_VALUE;
    bool has_instance = strncmp(parameters, "(int&in", 7) == 0 || strncmp(parameters, "(int &in", 8) == 0;
    const char *instance = !is_template(type) || has_instance ? "" : parameters[1] == ')' ? "int&in" : "int&in, ";
    chb_text_format(&w->speller.text, "%s%s f(%s%s", is_value ? "void" : w->type, is_value ? "" : "@", instance,
                    parameters + 1);
    add_spelled(w, is_value ? AS_REQUEST_CONSTRUCTOR : AS_REQUEST_FACTORY, 0, origin);
}

static const char *parameters_of(const writer *w, const chb_function *constructor) {
    as_speller speller = {{.arena = w->unit->arena}, w->speller.owner, w->imports, false};
    if (constructor->declaration)
        as_spell_source(&speller, strchr(constructor->declaration, '('));
    else
        as_spell_parameters(&speller, constructor);
    return speller.text.data;
}

bool as_has_own(const chb_type *type, const char *method, bool takes_own_type) {
    for (uint32_t i = 0; i < type->function_count; i++) {
        const chb_function *function = type->functions[i];
        if (method ? !as_same_text(function->name, method) : !(function->flags & CHB_FUNCTION_CONSTRUCTOR)) continue;
        uint32_t written = 0, own = 0;
        for (uint32_t j = 0; j < function->parameter_count; j++) {
            if (!as_parameter_is_written(function, j)) continue;
            written++;
            own += function->parameters[j].type == type || function->parameters[j].type == &chb_instance_type;
        }
        if (written == takes_own_type && own == written) return true;
    }
    return false;
}

/* The same set as the stock add-ons have, because the compiler's code depends on it. */
static void declare_derived_members(writer *w, const chb_type *type) {
    chb_arena *arena = w->unit->arena;
    if (type->kind == CHB_KIND_ARRAY)
        add_record(w, AS_REQUEST_LIST_FACTORY, chb_arena_format(arena, "%s@ f(int&in, int&in) {repeat T}", w->type), 0,
                   NULL);
    if (type == &chb_dictionary_type)
        add_record(w, AS_REQUEST_LIST_FACTORY, "dictionary@ f(int&in) {repeat {string, ?}}", 0, NULL);
    if (type->kind == CHB_KIND_CLASS && type->create && !as_has_own(type, NULL, false))
        declare_constructor(w, "()", type->metadata);
    if (type->kind != CHB_KIND_VALUE) return;
    if (!as_has_own(type, NULL, false)) declare_constructor(w, "()", type->metadata);
    if (!type->release) return;
    const char *copied = chb_arena_format(arena, "(const %s &in)", w->type);
    if (!is_used_as_handle(type) && !as_has_own(type, NULL, true)) declare_constructor(w, copied, type->metadata);
    if (!as_has_own(type, "opAssign", true))
        add_record(w, AS_REQUEST_METHOD, chb_arena_format(arena, "%s &opAssign%s", w->type, copied), 0, type->metadata);
}

static void declare_field(writer *w, const chb_field *field, uint32_t index) {
    bool is_handle = field->flags & CHB_HANDLE, is_read_only = field->flags & CHB_READ_ONLY;
    as_type type = {.type = field->type, .is_handle = is_handle};
    type.is_const = is_handle ? field->flags & CHB_CONST : is_read_only;
    type.is_reference = chb_type_is_object(field->type) && !is_handle;
    as_spell_type(&w->speller, type);
    chb_text_format(&w->speller.text, "%s %s", is_handle && is_read_only ? " const" : "",
                    as_spell_name(w->unit->arena, field->name));
    add_spelled(w, AS_REQUEST_FIELD, (int32_t)(FIRST_OFFSET + FIELD_SIZE * index), field->metadata);
}

static void declare_members(writer *w, const as_import *import) {
    const chb_type *type = import->type, *holder = chb_type_field_holder(type);
    declare_derived_members(w, type);
    for (uint32_t i = 0; i < holder->field_count; i++)
        if (as_field_is_visible(w->imports, &holder->fields[i])) declare_field(w, &holder->fields[i], i);
    FOR_EACH (i, import->functions) {
        const chb_function *function = import->functions.items[i];
        if (function->flags & CHB_FUNCTION_CONSTRUCTOR) {
            declare_constructor(w, parameters_of(w, function), function->metadata);
        } else if (function->flags & CHB_FUNCTION_METHOD) {
            as_spell_function(&w->speller, function, function->name);
            add_spelled(w, type->kind == CHB_KIND_INTERFACE ? AS_REQUEST_INTERFACE_METHOD : AS_REQUEST_METHOD, 0,
                        function->metadata);
        }
    }
}

static void declare_accessor(writer *w, const chb_field *field, void (*spell)(as_speller *, const chb_field *)) {
    spell(&w->speller, field);
    chb_text_add(&w->speller.text, " property");
    add_spelled(w, AS_REQUEST_INTERFACE_METHOD, 0, field->metadata);
}

/* A registered interface cannot inherit, so it repeats the members of its ancestors, and converts to each of them. */
static void declare_interface_members(writer *w, const chb_type *class) {
    for (const chb_type *type = class; as_import_of(w->imports, type); type = type->parent) {
        if (type != class)
            add_record(w, AS_REQUEST_INTERFACE_METHOD,
                       chb_arena_format(w->unit->arena, "%s@ opImplCast()", as_import_of(w->imports, type)->name), 0,
                       class->metadata);
        for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
            if (!as_field_is_visible(w->imports, field) || (field->flags & CHB_PROTECTED)) continue;
            declare_accessor(w, field, as_spell_getter);
            if (!(field->flags & CHB_READ_ONLY)) declare_accessor(w, field, as_spell_setter);
        }
        const as_overloads methods = as_import_of(w->imports, type)->functions;
        FOR_EACH (i, methods) {
            const chb_function *method = methods.items[i];
            uint32_t flags = method->flags & (CHB_FUNCTION_METHOD | CHB_FUNCTION_OVERRIDE | CHB_FUNCTION_PROTECTED);
            if (flags != CHB_FUNCTION_METHOD) continue;
            as_spell_function(&w->speller, method, method->name);
            add_spelled(w, AS_REQUEST_INTERFACE_METHOD, 0, method->metadata);
        }
    }
}

static void declare_template_members(writer *w, const as_import *import) {
    if (is_template(import->type)) declare_members(w, import);
}

static void declare_other_members(writer *w, const as_import *import) {
    if (import->form == AS_FORM_INTERFACE_AND_STUB) declare_interface_members(w, import->type);
    if (import->form == AS_FORM_REGISTERED && !is_template(import->type)) declare_members(w, import);
}

static void declare_template_funcdef(writer *w, const as_import *import) {
    if (!as_is_template_funcdef(import->type)) return;
    w->space = as_space_of(w->unit->arena, w->space);
    declare_funcdef(w, import);
}

static void declare_other_funcdef(writer *w, const as_import *import) {
    if (import->type->signature && !as_is_template_funcdef(import->type)) declare_funcdef(w, import);
}

static void declare_functions(writer *w) {
    w->type = "";
    w->speller.owner = NULL;
    FOR_EACH (i, w->imports->functions) {
        const chb_function *function = w->imports->functions.items[i];
        if (as_function_needs_stub(w->imports, function)) continue;
        w->space = as_space_of(w->unit->arena, function->name);
        as_spell_function(&w->speller, function, as_bare_name(function->name));
        add_spelled(w, AS_REQUEST_FUNCTION, 0, function->metadata);
    }
}

chb_bytes as_write_request(as_unit *unit) {
    /* An instance copies its template when it is first named, so templates must be complete before that. */
    static void (*const steps[])(writer *, const as_import *) = {
        declare_type, declare_template_funcdef, declare_template_members, declare_other_funcdef, declare_other_members};
    writer w = {unit, unit->imports, {.arena = unit->arena}, {{.arena = unit->arena}, NULL, unit->imports, false}, "",
                ""};
    for (size_t step = 0; step < CHB_COUNT(steps); step++) {
        FOR_EACH (i, w.imports->types) {
            enter(&w, w.imports->types.items[i]);
            steps[step](&w, w.imports->types.items[i]);
        }
    }
    declare_functions(&w);

    w.space = "";
    w.type = AS_STUB_SECTION;
    add_record(&w, AS_REQUEST_SECTION_TEXT, as_write_stubs(unit), 0, NULL);
    FOR_EACH (i, unit->files) {
        if (!unit->files.items[i]->size) continue;
        w.type = chb_arena_format(unit->arena, "%u", i);
        add_record(&w, AS_REQUEST_SECTION_TEXT, as_rewritten_text(unit->arena, unit->files.items[i]), 0, NULL);
    }
    return (chb_bytes){w.request.data, w.request.size};
}

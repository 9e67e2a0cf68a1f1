/* Writes AngelScript that stands for C classes, and for the functions that name them. Each declaration has a line of
 * its own, by which binding finds what it stands for. */
#include "lang/angelscript/imports.h"

#include "emit/spelling.h"

#include <inttypes.h>
#include <math.h>

typedef struct writer {
    as_unit *unit;
    as_imports *imports;
    as_speller speller;
    chb_text *text;
    as_speller dummies; /* globals, for stubs that must return something */
    chb_map dummy_names;
} writer;

static void end_line(writer *w, const chb_function *function, const chb_metadata *metadata) {
    chb_text_add(w->text, "\n");
    APPEND(w->unit->arena, w->imports->stub_lines, (as_origin){function, metadata});
}

static const char *dummy_of(writer *w, const chb_type *type) {
    const char *name = chb_map_get_pointer(&w->dummy_names, type);
    if (name) return name;
    name = chb_arena_format(w->unit->arena, "dummy%u" AS_STUB_SUFFIX, w->dummy_names.count);
    chb_map_set_pointer(w->unit->arena, &w->dummy_names, type, name);
    as_spell_type(&w->dummies, (as_type){.type = type, .is_handle = chb_type_is_object(type)});
    chb_text_format(&w->dummies.text, " %s; ", name);
    return name;
}

static void write_function(writer *w, const chb_function *function) {
    if (function->flags & CHB_FUNCTION_PROTECTED) chb_text_add(w->text, "protected ");
    as_spell_function(&w->speller, function, as_bare_name(function->name));
    const chb_type *result = as_result_seen(function).type;
    if (result->kind == CHB_KIND_VOID)
        chb_text_add(w->text, " {}");
    else
        chb_text_format(w->text, " { return %s; }", dummy_of(w, result));
    end_line(w, function, function->metadata);
}

/* Gives the number of braces that it opened. */
static uint32_t open_namespace(writer *w, const char *name) {
    uint32_t depth = 0;
    for (const char *end; (end = strstr(name, "::")); name = end + 2, depth++)
        chb_text_format(w->text, "namespace %.*s { ", (int)(end - name), name);
    return depth;
}

static void close_braces(writer *w, uint32_t depth) {
    while (depth--) chb_text_add(w->text, "} ");
}

/* A script class cannot have a constant field, so a read-only one is private, behind a getter. */
static void write_field(writer *w, const chb_field *field, bool has_interface) {
    bool is_read_only = field->flags & CHB_READ_ONLY;
    const char *name = as_spell_name(w->unit->arena, field->name), *suffix = is_read_only ? AS_STUB_SUFFIX : "";
    const char *access = field->flags & CHB_PROTECTED ? "protected " : "";
    chb_text_add(w->text, is_read_only ? "private " : access);
    as_spell_field(&w->speller, field, suffix);
    chb_text_add(w->text, "; ");
    if (is_read_only || has_interface) {
        chb_text_add(w->text, access);
        as_spell_getter(&w->speller, field);
        chb_text_format(w->text, "%s { return %s%s; } ", is_read_only ? " property" : "", name, suffix);
    }
    if (!is_read_only && has_interface) {
        as_spell_setter(&w->speller, field);
        chb_text_format(w->text, " { %sthis.%s = value; }", field->flags & CHB_HANDLE ? "@" : "", name);
    }
    end_line(w, NULL, field->metadata);
}

static const char *stub_name(const writer *w, const as_import *import) {
    if (import->form == AS_FORM_STUB) return import->name;
    return chb_arena_format(w->unit->arena, "%s" AS_STUB_SUFFIX, import->name);
}

static bool has_arguments(const chb_function *function) {
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (as_parameter_is_written(function, i)) return true;
    return false;
}

static bool can_be_created(const chb_type *type) {
    bool has_constructor = type->create;
    for (uint32_t i = 0; i < type->function_count; i++)
        has_constructor |= (type->functions[i]->flags & CHB_FUNCTION_CONSTRUCTOR) != 0;
    return has_constructor && !(type->flags & CHB_TYPE_ABSTRACT);
}

static void write_heading(writer *w, const as_import *import, const char *name) {
    const chb_type *type = import->type;
    const as_import *parent = as_import_of(w->imports, type->parent);
    chb_text_format(w->text, "%sclass %s", can_be_created(type) ? "" : "abstract ", name);
    if (parent) chb_text_format(w->text, " : %s", stub_name(w, parent));
    if (import->form == AS_FORM_INTERFACE_AND_STUB)
        chb_text_format(w->text, "%s %s", parent ? "," : " :", import->name);
    chb_text_format(w->text, " { %s() {}", name);
    end_line(w, NULL, type->metadata);
    if (import->form == AS_FORM_INTERFACE_AND_STUB && parent) {
        chb_text_format(w->text, "%s@ opImplCast() { return this; }", parent->name);
        end_line(w, NULL, type->metadata);
    }
}

static void write_class(writer *w, const as_import *import) {
    const chb_type *type = w->speller.owner = import->type;
    const char *name = as_bare_name(stub_name(w, import));
    uint32_t depth = open_namespace(w, import->name);
    write_heading(w, import, name);
    for (uint32_t i = 0; i < type->field_count; i++)
        if (as_field_is_visible(w->imports, &type->fields[i]))
            write_field(w, &type->fields[i], import->form == AS_FORM_INTERFACE_AND_STUB);
    FOR_EACH (i, import->functions) {
        const chb_function *function = import->functions.items[i];
        if (function->flags & CHB_FUNCTION_METHOD) write_function(w, function);
        if ((function->flags & CHB_FUNCTION_CONSTRUCTOR) && has_arguments(function)) {
            chb_text_add(w->text, name);
            as_spell_parameters(&w->speller, function);
            chb_text_add(w->text, " {}");
            end_line(w, function, function->metadata);
        }
    }
    close_braces(w, depth + 1);
}

static void write_typedef(writer *w, const chb_alias *alias) {
    uint32_t depth = open_namespace(w, alias->name);
    chb_text_format(w->text, "typedef %s %s; ", alias->type->name, as_bare_name(alias->name));
    close_braces(w, depth);
}

static void write_lambda_types(writer *w) {
    chb_map written = {0};
    FOR_EACH (i, w->imports->lambda_types) {
        const as_lambda_type *type = &w->imports->lambda_types.items[i];
        if (chb_map_get_text(&written, type->name)) continue;
        chb_map_set_text(w->unit->arena, &written, type->name, type);
        uint32_t depth = open_namespace(w, type->name);
        chb_text_format(w->text, "funcdef void %s(%s); ", as_bare_name(type->name), type->parameter);
        close_braces(w, depth);
        end_line(w, NULL, &type->origin);
    }
}

/* The compiler refuses to divide by zero, but folds an overflow. */
static const char *spell_real(chb_arena *arena, const chb_type *type, chb_slot slot) {
    const double real = type->kind == CHB_KIND_FLOAT ? slot.f32 : slot.f64;
    if (isfinite(real)) return emit_stored_number(arena, type, &slot);
    return isnan(real) ? "1e300 * 1e300 * 0" : real > 0 ? "1e300 * 1e300" : "-1e300 * 1e300";
}

/* By way of the widest type, so that no literal is out of range. */
static void write_constant_value(writer *w, const chb_type *type, const void *value) {
    chb_slot slot = {.u64 = 0};
    memcpy(&slot, value, type->size);
    const uint64_t bits = type->size == 1   ? slot.u8
                          : type->size == 2 ? slot.u16
                          : type->size == 4 ? slot.u32
                                            : slot.u64;
    if (type->kind == CHB_KIND_BOOL)
        chb_text_add(w->text, bits ? " = true" : " = false");
    else if (chb_type_is_real(type))
        chb_text_format(w->text, " = %s", spell_real(w->unit->arena, type, slot));
    else
        chb_text_format(w->text, " = %s(%s(0x%" PRIX64 "))", type->name, type->size == 8 ? "uint64" : "uint", bits);
}

static void write_variable(writer *w, const as_variable_import *import) {
    const chb_field *field = &import->field;
    uint32_t depth = open_namespace(w, field->name);
    as_spell_type(&w->speller, (as_type){.type = field->type, .is_const = field->flags & CHB_READ_ONLY});
    chb_text_format(w->text, " %s", as_bare_name(field->name));
    if (!import->locate) write_constant_value(w, field->type, field->default_value);
    chb_text_add(w->text, "; ");
    close_braces(w, depth);
    end_line(w, NULL, field->metadata);
}

const char *as_write_stubs(as_unit *unit) {
    writer w = {.unit = unit, .imports = unit->imports, .text = &w.speller.text};
    w.speller.text.arena = w.dummies.text.arena = unit->arena;
    w.speller.imports = w.dummies.imports = w.imports;
    /* With this one, the module is never empty, which the compiler would call an error. */
    dummy_of(&w, &chb_int32_type);
    FOR_EACH (i, w.imports->types)
        if (w.imports->types.items[i]->form != AS_FORM_REGISTERED) write_class(&w, w.imports->types.items[i]);
    w.speller.owner = NULL;
    FOR_EACH (i, w.imports->variables) write_variable(&w, w.imports->variables.items[i]);
    FOR_EACH (i, w.imports->functions) {
        const chb_function *function = w.imports->functions.items[i];
        if (!as_function_needs_stub(w.imports, function)) continue;
        uint32_t depth = open_namespace(&w, function->name);
        write_function(&w, function);
        close_braces(&w, depth);
    }
    write_lambda_types(&w);
    FOR_EACH (i, w.imports->number_aliases) write_typedef(&w, w.imports->number_aliases.items[i]);
    chb_text_add(w.text, w.dummies.text.data);
    return w.text->data;
}

/* Writes as.predefined, from which the language server learns what scripts may use. */
#include "lang/angelscript/imports.h"
#include "support/attributes.h"

#include <inttypes.h>

typedef struct writer {
    chb_arena *arena;
    const as_imports *imports;
    as_speller speller;
    chb_text *text;
    const char *space; /* the namespace that is open */
    uint32_t depth, space_depth;
    chb_map generic_forms; /* those that the present type has been given */
} writer;

static void indent(writer *w) { chb_text_format(w->text, "%*s", (int)(4 * w->depth), ""); }

/* Its C comment comes first, where the server looks for the text of a hover. */
static void begin_line(writer *w, const chb_metadata *metadata) {
    for (const char *line = metadata ? metadata->documentation : NULL; line && *line;) {
        const size_t size = strcspn(line, "\r\n");
        indent(w);
        chb_text_format(w->text, "//%s%.*s\n", size ? " " : "", (int)size, line);
        line += size + (line[size] == '\r');
        line += *line == '\n';
    }
    indent(w);
}

static void open_block(writer *w) {
    chb_text_add(w->text, " {\n");
    w->depth++;
}

static void close_block(writer *w) {
    w->depth--;
    indent(w);
    chb_text_add(w->text, "}\n");
}

static void enter_space_of(writer *w, const char *name) {
    const char *space = as_space_of(w->arena, name);
    if (as_same_text(space, w->space)) return;
    for (; w->space_depth; w->space_depth--) close_block(w);
    for (w->space = space; *space; space += strspn(space, ":"), w->space_depth++) {
        const size_t size = strcspn(space, ":");
        indent(w);
        chb_text_format(w->text, "namespace %.*s", (int)size, space);
        open_block(w);
        space += size;
    }
}

/* The form f<T>(), without the `omitted` last parameters. */
static void write_generic_form(writer *w, const chb_function *function, uint32_t omitted) {
    const char *name = as_bare_name(function->name);
    chb_function form = *function;
    form.parameter_count -= omitted;
    as_speller speller = {{.arena = w->arena}, w->speller.owner, w->imports, true};
    const as_type result = as_result_seen(function);
    const char *argument = strchr(name, '<');
    const bool gives_argument = !argument || result.type->kind >= CHB_KIND_VALUE;
    chb_text_format(&speller.text, "%s%s %.*s<T>", gives_argument ? "T" : result.type->name,
                    chb_type_is_object(result.type) ? "@" : "", (int)strcspn(name, "<"), name);
    as_spell_parameters(&speller, &form);
    if (as_method_is_const(function)) chb_text_add(&speller.text, " const");
    const char *key =
        chb_arena_format(w->arena, "%s %s %s", w->space, speller.owner ? speller.owner->name : "", speller.text.data);
    if (chb_map_get_text(&w->generic_forms, key)) return;
    chb_map_set_text(w->arena, &w->generic_forms, key, function);
    begin_line(w, function->metadata);
    chb_text_format(w->text, "%s;\n", speller.text.data);
}

static void write_function(writer *w, const chb_function *function) {
    const chb_metadata *metadata = function->metadata;
    if (strchr(as_bare_name(function->name), '<')) {
        write_generic_form(w, function, 0);
        return;
    }
    /* First, since the server takes a name's type parameters from its first overload. */
    if (metadata && function->parameter_count &&
        chb_attributes_find(metadata->attributes, metadata->attribute_count, "Generic"))
        write_generic_form(w, function, 1);
    begin_line(w, metadata);
    if (function->flags & CHB_FUNCTION_PROTECTED) chb_text_add(w->text, "protected ");
    as_spell_function(&w->speller, function, as_bare_name(function->name));
    chb_text_add(w->text, ";\n");
}

/* A template's constructor is declared with a first parameter that scripts do not write. */
static void write_constructor(writer *w, const char *name, const chb_function *function) {
    begin_line(w, function->metadata);
    chb_text_add(w->text, name);
    if (function->declaration) {
        const char *parameters = strchr(function->declaration, '(') + 1;
        const bool has_instance = !strncmp(parameters, "int&in", 6) || !strncmp(parameters, "int &in", 7);
        if (has_instance && (w->speller.owner->flags & CHB_TYPE_TEMPLATE)) parameters += strcspn(parameters, ",)");
        chb_text_add(w->text, "(");
        as_spell_source(&w->speller, parameters + strspn(parameters, ", "));
    } else {
        as_spell_parameters(&w->speller, function);
    }
    chb_text_add(w->text, ";\n");
}

static void write_variable(writer *w, const chb_field *field) {
    begin_line(w, field->metadata);
    if (field->flags & CHB_PROTECTED) chb_text_add(w->text, "protected ");
    const bool is_handle = field->flags & CHB_HANDLE;
    const bool is_const = field->flags & (is_handle ? CHB_CONST : CHB_READ_ONLY);
    as_spell_type(&w->speller, (as_type){.type = field->type, .is_handle = is_handle, .is_const = is_const});
    chb_text_format(w->text, " %s;\n", as_spell_name(w->arena, as_bare_name(field->name)));
}

static void remove_all(char *text, const char *unwanted) {
    const size_t size = strlen(unwanted);
    for (char *at = text; (at = strstr(at, unwanted));) memmove(at, at + size, strlen(at + size) + 1);
}

static void write_funcdef(writer *w, const as_import *import) {
    begin_line(w, import->type->metadata);
    as_speller speller = {{.arena = w->arena}, w->speller.owner, w->imports, true};
    as_spell_function(&speller, import->type->signature, as_bare_name(import->name));
    if (as_is_template_funcdef(import->type))
        remove_all(speller.text.data, chb_arena_format(w->arena, "%s<T>::", as_space_of(w->arena, import->name)));
    chb_text_format(w->text, "funcdef %s;\n", speller.text.data);
}

static void write_enum(writer *w, const chb_type *type) {
    begin_line(w, type->metadata);
    chb_text_format(w->text, "enum %s", as_bare_name(type->name));
    open_block(w);
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        indent(w);
        chb_text_format(w->text, "%s = %" PRId32 "%s\n", as_spell_name(w->arena, type->enumerators[i].name),
                        type->enumerators[i].value, i + 1 < type->enumerator_count ? "," : "");
    }
    close_block(w);
}

static void write_members(writer *w, const as_import *import) {
    const chb_type *type = import->type, *holder = chb_type_field_holder(type);
    const char *name = as_bare_name(import->name);
    for (uint32_t i = 0; (type->flags & CHB_TYPE_TEMPLATE) && i < w->imports->types.count; i++) {
        const as_import *inner = w->imports->types.items[i];
        if (as_is_template_funcdef(inner->type) && inner->type->signature->owner == type) write_funcdef(w, inner);
    }
    if ((type->kind == CHB_KIND_VALUE || type->create) && !as_has_own(type, NULL, false)) {
        indent(w);
        chb_text_format(w->text, "%s();\n", name);
    }
    for (uint32_t i = 0; i < holder->field_count; i++)
        if (as_field_is_visible(w->imports, &holder->fields[i])) write_variable(w, &holder->fields[i]);
    FOR_EACH (i, import->functions) {
        const chb_function *function = import->functions.items[i];
        if (function->flags & CHB_FUNCTION_CONSTRUCTOR) write_constructor(w, name, function);
        if (function->flags & CHB_FUNCTION_METHOD) write_function(w, function);
    }
}

static void write_class(writer *w, const as_import *import) {
    const chb_type *type = import->type;
    const as_import *parent = as_import_of(w->imports, type->parent);
    begin_line(w, type->metadata);
    chb_text_format(w->text, "%s %s%s%s%s", type->kind == CHB_KIND_INTERFACE ? "interface" : "class",
                    as_bare_name(import->name), type->flags & CHB_TYPE_TEMPLATE ? "<T>" : "", parent ? " : " : "",
                    parent ? parent->name : "");
    open_block(w);
    write_members(w, import);
    close_block(w);
}

static void write_type(writer *w, const as_import *import) {
    if (as_is_template_funcdef(import->type)) return;
    enter_space_of(w, import->name);
    w->speller.owner = import->type;
    if (import->type->signature)
        write_funcdef(w, import);
    else if (import->type->kind == CHB_KIND_ENUM)
        write_enum(w, import->type);
    else
        write_class(w, import);
    w->speller.owner = NULL;
}

/* A typedef can name only a number. The nearest thing for the rest is a child that its parent converts to. */
static void write_alias(writer *w, const chb_alias *alias) {
    const char *name = as_bare_name(alias->name), *real = alias->type->name;
    enter_space_of(w, alias->name);
    indent(w);
    if (chb_type_is_number(alias->type))
        chb_text_format(w->text, "typedef %s %s;\n", alias->type->kind == CHB_KIND_ENUM ? "int" : real, name);
    else
        chb_text_format(w->text, "class %s : %s { %s(); %s(const %s &in other); }\n", name, real, name, name, real);
}

const char *as_write_definitions(chb_arena *arena, const as_options *options, chb_diagnostics *diagnostics) {
    as_options wanted = *options;
    wanted.imports_all = true;
    /* Scripts are read for what they hide. One that cannot be read must not take completion away from its author. */
    const as_unit *unit = as_plan(arena, &wanted, &(chb_diagnostics){.callback = chb_ignore_diagnostic});
    wanted.file_count = wanted.generated_count = 0;
    wanted.generate = NULL;
    if (!unit && !(unit = as_plan(arena, &wanted, diagnostics))) return NULL;

    writer w = {arena, unit->imports, {{.arena = arena}, NULL, unit->imports, true}, &w.speller.text, .space = ""};
    chb_text_add(w.text, "// Written by `cherub defs` for the AngelScript language server. Changes will be lost.\n\n");
    FOR_EACH (i, w.imports->types) write_type(&w, w.imports->types.items[i]);
    FOR_EACH (i, w.imports->number_aliases) write_alias(&w, w.imports->number_aliases.items[i]);
    FOR_EACH (i, w.imports->type_aliases) write_alias(&w, w.imports->type_aliases.items[i]);
    FOR_EACH (i, w.imports->variables) {
        enter_space_of(&w, w.imports->variables.items[i]->field.name);
        write_variable(&w, &w.imports->variables.items[i]->field);
    }
    FOR_EACH (i, w.imports->functions) {
        enter_space_of(&w, w.imports->functions.items[i]->name);
        write_function(&w, w.imports->functions.items[i]);
    }
    enter_space_of(&w, "");
    remove_all(w.text->data, " if_handle_then_const"); /* a word for the compiler alone */
    /* The server reads scripts, but not the files that these come from. */
    chb_text all = {.arena = arena};
    chb_text_add(&all, w.text->data);
    for (uint32_t i = 0; i < options->generated_count; i++)
        chb_text_format(&all, "\n%s", options->generated[i].text.data);
    return all.data;
}

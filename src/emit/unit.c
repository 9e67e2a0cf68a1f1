#include "emit/unit.h"

#include "emit/spelling.h"
#include "emit/thunks.h"

#include <string.h>

emit_unit *emit_unit_create(emit_program *program, const char *name, const char *subject) {
    emit_unit *unit = NEW(program->arena, emit_unit);
    chb_text empty = {.arena = &unit->arena};
    *unit = (emit_unit){.program = program, .name = name, .subject = subject};
    unit->structs = unit->declarations = unit->literals = unit->thunks = unit->data = empty;
    unit->scope = (emit_scope){.arena = &unit->arena, .reserved = &program->reserved_names};
    return unit;
}

static bool is_first_use(emit_unit *unit, const char *name) {
    if (chb_map_get_text(&unit->declared, name)) return false;
    chb_map_set_text(&unit->arena, &unit->declared, name, name);
    return true;
}

static const char *address_of(emit_unit *unit, const char *name) {
    return chb_arena_format(&unit->program->scratch, "&%s", name);
}

/* True if the unit must now define it too. */
static bool declare_descriptor(emit_unit *unit, const char *c_type, const emit_symbol *symbol) {
    if (!is_first_use(unit, symbol->descriptor)) return false;
    chb_text_format(&unit->declarations, "%s const %s %s;\n", symbol->data_home ? "extern" : "static", c_type,
                    symbol->descriptor);
    return !symbol->data_home || symbol->data_home == unit;
}

const char *emit_use_type(emit_unit *unit, const chb_type *type) {
    if (type->symbol) return address_of(unit, type->symbol);
    const emit_symbol *symbol = emit_type_symbol(unit->program, type);
    if (declare_descriptor(unit, "chb_type", symbol)) APPEND(&unit->arena, unit->pending_types, type);
    return address_of(unit, symbol->descriptor);
}

const char *emit_use_function(emit_unit *unit, const chb_function *function) {
    if (function->symbol) {
        /* A module's headers need not declare the descriptor of each of its functions. */
        if (!strpbrk(function->symbol, "[.") && is_first_use(unit, function->symbol))
            chb_text_format(&unit->declarations, "extern const chb_function %s;\n", function->symbol);
        return address_of(unit, function->symbol);
    }
    const emit_symbol *symbol = emit_function_symbol(unit->program, function);
    if (declare_descriptor(unit, "chb_function", symbol)) APPEND(&unit->arena, unit->pending_functions, function);
    return address_of(unit, symbol->descriptor);
}

static void add_members(emit_program *program, chb_text *out, const chb_field *fields, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const chb_type *type = fields[i].type;
        const char *name = emit_member_name(program, &fields[i]);
        chb_text_format(out, "    %s;", emit_declaration(&program->scratch, emit_c_type(type), name));
        if (chb_type_is_object(type) || type->kind == CHB_KIND_ENUM)
            chb_text_format(out, " /* %s%s */", emit_comment_text(&program->scratch, type->name),
                            fields[i].flags & CHB_HANDLE ? "@" : "");
        chb_text_add(out, "\n");
    }
}

static void add_globals(emit_program *program, chb_text *out) {
    const chb_module *module = program->module->descriptor;
    chb_text_add(out, "struct chb_globals {\n");
    add_members(program, out, module->globals, module->global_count);
    chb_text_add(out, "};\n\n");
}

const char *emit_use_struct(emit_unit *unit, const chb_type *type) {
    if (!type) {
        unit->uses_globals = true;
        return "struct chb_globals";
    }
    if (type->c_name) return type->c_name;
    const char *name = emit_type_symbol(unit->program, type)->name;
    if (!is_first_use(unit, name)) return name;
    const char *base = type->parent ? emit_use_struct(unit, type->parent) : "chb_object";
    chb_text_format(&unit->structs, "typedef struct %s {\n    %s base;\n", name, base);
    add_members(unit->program, &unit->structs, type->fields, type->field_count);
    chb_text_format(&unit->structs, "} %s;\n\n", name);
    return name;
}

static const char *signature(chb_arena *arena, const chb_function *function, const char *name,
                             const char *const *parameter_names, bool adds_receiver) {
    chb_text text = {.arena = arena};
    chb_text_format(&text, "%s(chb_context *%s%s",
                    emit_declaration(arena, emit_c_parameter_type(arena, &function->result), name),
                    parameter_names ? "cx" : "", adds_receiver ? ", chb_object *" : "");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const char *c_type = emit_c_parameter_type(arena, &function->parameters[i]);
        chb_text_format(&text, ", %s", parameter_names ? emit_declaration(arena, c_type, parameter_names[i]) : c_type);
    }
    chb_text_add(&text, ")");
    return text.data;
}

const char *emit_signature(chb_arena *arena, const chb_function *function, const char *name,
                           const char *const *parameter_names) {
    return signature(arena, function, name, parameter_names, false);
}

const char *emit_entry_cast(chb_arena *arena, const chb_function *function, bool adds_receiver) {
    return chb_arena_format(arena, "(%s)", signature(arena, function, "(*)", NULL, adds_receiver));
}

const char *emit_use_body(emit_unit *unit, const ir_function *function) {
    emit_program *program = unit->program;
    const emit_symbol *symbol = emit_function_symbol(program, function->descriptor);
    if (!is_first_use(unit, symbol->name)) return symbol->name;
    /* Without `inline`, gcc does not unroll recursion. */
    chb_text_format(&unit->declarations, "%s%s;\n", symbol->code_home ? "" : "static inline ",
                    emit_signature(&program->scratch, function->descriptor, symbol->name, NULL));
    if (!symbol->code_home || symbol->code_home == unit) APPEND(&unit->arena, unit->bodies, function);
    return symbol->name;
}

const char *emit_use_literal(emit_unit *unit, const chb_bytes *text) {
    emit_program *program = unit->program;
    const char *initialiser = emit_string_initialiser(&program->scratch, *text);
    const char *name = chb_map_get_text(&unit->literal_names, initialiser);
    if (name) return name;
    const char *start = chb_arena_format(&program->scratch, "literal %.*s", text->size < 24 ? (int)text->size : 24,
                                         text->size ? text->data : "");
    name = emit_claim_name(&unit->scope, emit_words(&unit->arena, start));
    chb_map_set_text(&unit->arena, &unit->literal_names, initialiser, name);
    chb_text_format(&unit->literals, "static const chb_string %s = %s;\n", name, initialiser);
    return name;
}

/* All the functions of one C type share a thunk. */
static const char *use_thunk(emit_unit *unit, const chb_function *function) {
    emit_program *program = unit->program;
    chb_text call = {.arena = &program->scratch};
    const char *entry =
        chb_arena_format(call.arena, "(%sfunction_->entry)", emit_entry_cast(call.arena, function, false));
    emit_thunk_call(&call, function, entry, true);
    const char *name = chb_map_get_text(&unit->thunk_names, call.data);
    if (name) return name;
    name = chb_arena_format(&unit->arena, "chb_thunk_%u", unit->thunk_names.count + 1);
    chb_map_set_text(&unit->arena, &unit->thunk_names, call.data, name);
    emit_thunk_head(&unit->thunks, name);
    chb_text_format(&unit->thunks,
                    "    if (chb_invoke_from_outside(cx, function_, arguments_, result_)) return;\n%s}\n\n", call.data);
    return name;
}

static const char *print_type(void *unit, const chb_type *type) { return emit_use_type(unit, type); }
static const char *print_function(void *unit, const chb_function *function) {
    return emit_use_function(unit, function);
}
static const char *print_struct(void *unit, const chb_type *type) { return emit_use_struct(unit, type); }
static const char *print_member(void *unit, const chb_field *field) {
    return emit_member_name(((emit_unit *)unit)->program, field);
}

static emit_printer printer_for(emit_unit *unit, chb_text *out, bool is_static) {
    return (emit_printer){out, is_static, unit, print_type, print_function, print_struct, print_member, NULL};
}

static void keep_definition(emit_unit *unit, const chb_text *definition) {
    chb_text_add_bytes(&unit->data, definition->data, definition->size);
    chb_arena_reset(definition->arena);
}

static void define_type(emit_unit *unit, const chb_type *type) {
    const emit_symbol *symbol = emit_type_symbol(unit->program, type);
    chb_text definition = {.arena = &unit->program->scratch};
    emit_printer printer = printer_for(unit, &definition, !symbol->data_home);
    emit_type_descriptor(&printer, symbol->descriptor, type);
    keep_definition(unit, &definition);
}

static void define_function(emit_unit *unit, const chb_function *function) {
    const emit_symbol *symbol = emit_function_symbol(unit->program, function);
    const ir_function *body = ir_body_of(unit->program->module, function);
    chb_text definition = {.arena = &unit->program->scratch};
    emit_function_links links = {.module = function->module || body ? "&" EMIT_MODULE_SYMBOL : NULL};
    if (body) {
        links.invoke = use_thunk(unit, function);
        links.entry = chb_arena_format(definition.arena, "(void (*)(void))%s", emit_use_body(unit, body));
    }
    if (body && emit_is_batched(function)) {
        links.invoke_each = emit_batch_name(definition.arena, symbol->name);
        emit_batch_head(&unit->declarations, symbol->name, symbol->code_home != NULL);
        chb_text_add(&unit->declarations, ";\n");
    }
    emit_printer printer = printer_for(unit, &definition, !symbol->data_home);
    emit_function_descriptor(&printer, symbol->descriptor, function, links);
    keep_definition(unit, &definition);
}

void emit_define_module(emit_unit *unit) {
    chb_text definition = {.arena = &unit->program->scratch};
    emit_printer printer = printer_for(unit, &definition, false);
    emit_module_descriptor(&printer, EMIT_MODULE_SYMBOL, unit->program->module->descriptor);
    keep_definition(unit, &definition);
}

void emit_define_data(emit_unit *unit, const emit_options *options) {
    chb_text definition = {.arena = &unit->program->scratch};
    const emit_printer printer = printer_for(unit, &definition, true);
    options->add_data(options->user, &printer);
    keep_definition(unit, &definition);
}

void emit_define_pending(emit_unit *unit) {
    while (unit->pending_types.count || unit->pending_functions.count) {
        FOR_EACH (i, unit->pending_types) define_type(unit, unit->pending_types.items[i]);
        unit->pending_types.count = 0;
        FOR_EACH (i, unit->pending_functions) define_function(unit, unit->pending_functions.items[i]);
        unit->pending_functions.count = 0;
    }
}

static chb_text begin_file(emit_program *program, const char *subject) {
    chb_text text = {.arena = &program->scratch};
    chb_text_format(&text, EMIT_BANNER " It holds %s. */\n", emit_comment_text(&program->scratch, subject));
    return text;
}

static emit_file end_file(emit_program *program, const char *name, const chb_text *text) {
    emit_file file = {name, {chb_arena_text(program->arena, text->data, text->size), text->size}};
    chb_arena_reset(&program->scratch);
    return file;
}

static void add_section(chb_text *text, const chb_text *section, const char *ending) {
    if (!section->size) return;
    chb_text_add_bytes(text, section->data, section->size);
    chb_text_add(text, ending);
}

static void add_includes(emit_program *program, chb_text *text) {
    chb_text_add(text, "#include <cherub/translated.h>\n");
    for (uint32_t i = 0; i < program->module->import_count; i++) {
        const chb_module *import = program->module->imports[i];
        for (uint32_t j = 0; j < import->header_count; j++) chb_text_format(text, "#include %s\n", import->headers[j]);
    }
    chb_text_add(text, "\n");
}

emit_file emit_unit_file(emit_unit *unit) {
    emit_program *program = unit->program;
    chb_text text = begin_file(program, unit->subject);
    add_includes(program, &text);
    if (unit->uses_globals && program->is_split) chb_text_add(&text, "#include \"" EMIT_GLOBALS_HEADER "\"\n\n");
    if (unit->uses_globals && !program->is_split) add_globals(program, &text);
    add_section(&text, &unit->structs, "");
    chb_text_add(&text, "extern const chb_module " EMIT_MODULE_SYMBOL ";\n");
    add_section(&text, &unit->declarations, "\n");
    add_section(&text, &unit->literals, "\n");
    add_section(&text, &unit->thunks, "");
    add_section(&text, &unit->data, "");
    FOR_EACH (i, unit->bodies)
        chb_text_add(&text, emit_function_symbol(program, unit->bodies.items[i]->descriptor)->code);
    chb_arena_free(&unit->arena);
    return end_file(program, unit->name, &text);
}

emit_file emit_globals_header(emit_program *program) {
    chb_text text = begin_file(program, "the scripts' global variables");
    add_globals(program, &text);
    return end_file(program, EMIT_GLOBALS_HEADER, &text);
}

/* Chooses the C names of a module's types, functions and fields. */
#include "emit/unit.h"

static const char *claim(emit_program *program, const char *words, const char *suffix) {
    return emit_claim_name(&program->file_scope, chb_arena_format(program->arena, "%s%s", words, suffix));
}

static emit_symbol *add_symbol(emit_program *program, const void *descriptor, const char *script_name) {
    emit_symbol *symbol = NEW(program->arena, emit_symbol);
    const char *prefixed = chb_arena_format(&program->scratch, "script_%s", script_name);
    symbol->name = claim(program, emit_words(&program->scratch, prefixed), "");
    chb_map_set_pointer(program->arena, &program->symbols, descriptor, symbol);
    return symbol;
}

static void name_fields(emit_program *program, const chb_field *fields, uint32_t count, const char *first_member) {
    emit_scope scope = {.arena = program->arena, .reserved = &program->reserved_names};
    if (first_member) emit_claim_name(&scope, first_member);
    for (uint32_t i = 0; i < count; i++)
        chb_map_set_pointer(program->arena, &program->members, &fields[i],
                            emit_claim_plain_name(&scope, fields[i].name));
}

/* Keeps array<Enemy@> apart from array<Enemy>. */
static const char *spell_handles(chb_arena *arena, const char *name) {
    chb_text text = {.arena = arena};
    chb_text_add(&text, "");
    for (; *name; name++) {
        if (*name == '@')
            chb_text_add(&text, " handle ");
        else
            chb_text_add_bytes(&text, name, 1);
    }
    return text.data;
}

emit_symbol *emit_type_symbol(emit_program *program, const chb_type *type) {
    emit_symbol *symbol = chb_map_get_pointer(&program->symbols, type);
    if (symbol) return symbol;
    symbol = add_symbol(program, type, spell_handles(&program->scratch, type->name));
    symbol->descriptor = claim(program, symbol->name, "_type");
    name_fields(program, type->fields, type->field_count, "base");
    return symbol;
}

static const char *qualified_name(chb_arena *arena, const chb_function *function) {
    const char *name = function->name ? function->name : "function";
    if (*name == '~') name = "destructor";
    return function->owner ? chb_arena_format(arena, "%s %s", function->owner->name, name) : name;
}

emit_symbol *emit_function_symbol(emit_program *program, const chb_function *function) {
    emit_symbol *symbol = chb_map_get_pointer(&program->symbols, function);
    if (symbol) return symbol;
    symbol = add_symbol(program, function, qualified_name(&program->scratch, function));
    symbol->descriptor = claim(program, symbol->name, "_function");
    symbol->sites = claim(program, symbol->name, "_sites");
    return symbol;
}

const char *emit_member_name(emit_program *program, const chb_field *field) {
    const char *name = chb_map_get_pointer(&program->members, field);
    return name ? name : field->c_name ? field->c_name : field->name;
}

void emit_name_module(emit_program *program) {
    const ir_module *module = program->module;
    emit_reserve_names(program->arena, &program->reserved_names, module->imports, module->import_count);
    program->file_scope = (emit_scope){.arena = program->arena, .reserved = &program->reserved_names};
    emit_claim_name(&program->file_scope, EMIT_MODULE_SYMBOL);
    emit_claim_name(&program->file_scope, "script");
    name_fields(program, module->descriptor->globals, module->descriptor->global_count, NULL);
    FOR_EACH (i, module->types) emit_type_symbol(program, module->types.items[i]);
    FOR_EACH (i, module->functions) emit_function_symbol(program, module->functions.items[i]->descriptor);
}

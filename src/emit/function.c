/* A function's definitions and its table of sites. */
#include "emit/body.h"
#include "emit/thunks.h"

/* With its inner levels inlined, a function has at most this many instructions. */
enum { LONGEST_UNROLLED = 320, MOST_LEVELS = 3 };

uint32_t emit_site_number(chb_arena *arena, emit_sites *sites, const chb_site *site) {
    uint32_t caller = site->caller ? emit_site_number(arena, sites, site->caller) + 1 : 0;
    const char *key = chb_arena_format(arena, "%u %u %s\n%s", site->line, caller, site->function ? site->function : "",
                                       site->file ? site->file : "");
    uintptr_t number = (uintptr_t)chb_map_get_text(&sites->numbers, key);
    if (!number) {
        APPEND(arena, sites->list, site);
        number = sites->list.count;
        chb_map_set_text(arena, &sites->numbers, key, (void *)number);
    }
    return (uint32_t)number - 1;
}

static const char *quoted_or_null(chb_arena *arena, const char *text) {
    return text ? emit_quoted(arena, text) : "NULL";
}

static void add_sites(emit_unit *unit, emit_unit *home, emit_sites *sites) {
    chb_arena *arena = &unit->program->scratch;
    chb_text *out = &(home ? home : unit)->data;
    if (home) chb_text_format(&unit->declarations, "extern const chb_site %s[];\n", sites->name);
    chb_text_format(out, "%sconst chb_site %s[] = {\n", home ? "" : "static ", sites->name);
    FOR_EACH (i, sites->list) {
        const chb_site *site = sites->list.items[i];
        chb_text_format(out, "    {%s, %s, %u, ", quoted_or_null(arena, site->function),
                        quoted_or_null(arena, site->file), site->line);
        if (site->caller)
            chb_text_format(out, "&%s[%u]},\n", sites->name, emit_site_number(arena, sites, site->caller));
        else
            chb_text_add(out, "NULL},\n");
    }
    chb_text_add(out, "};\n\n");
}

/* The checks of the stack and the clock can cost a small recursive function as much as its work. */
static uint32_t count_levels(const ir_function *function) {
    uint64_t size = 0, own_calls = 0;
    IR_EACH_BLOCK (block, function) {
        size += block->instructions.count;
        IR_EACH_INSTRUCTION (instruction, block)
            own_calls += instruction->op == IR_CALL && instruction->callee == function->descriptor;
    }
    uint32_t levels = 1;
    for (uint64_t copies = 1 + own_calls; own_calls && levels < MOST_LEVELS && copies * size <= LONGEST_UNROLLED;
         levels++)
        copies = 1 + own_calls * copies;
    return levels;
}

void emit_function(emit_unit *unit, const ir_function *function) {
    emit_program *program = unit->program;
    emit_symbol *symbol = emit_function_symbol(program, function->descriptor);
    emit_sites sites = {.name = symbol->sites};
    chb_text code = {.arena = &program->scratch};
    const char *callee = symbol->name;
    for (uint32_t level = count_levels(function); level--;) {
        const char *name =
            level ? chb_arena_format(code.arena, "chb_level_%u_of_%s", level, symbol->name) : symbol->name;
        const char *storage = level ? "CHB_INNER_LEVEL " : symbol->code_home ? "" : "static inline ";
        emit_body body = {.unit = unit, .function = function, .sites = &sites, .own_callee = callee, .level = level};
        chb_text_add(&code, emit_definition(&body, storage, name));
        callee = name;
    }
    if (emit_is_batched(function->descriptor))
        emit_batch(&code, function->descriptor, symbol->name, symbol->code_home != NULL);
    if (sites.list.count) add_sites(unit, symbol->data_home, &sites);
    symbol->code = chb_arena_text(&unit->arena, code.data, code.size);
    chb_arena_reset(&program->scratch);
}

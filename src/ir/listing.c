/* Lists what a running game may hold though no script names it, so that a save or a reload can find it again. */
#include "ir/passes.h"

typedef struct listing {
    ir_module *module;
    chb_arena *scratch;
    chb_map seen, namesakes;
    LIST(const chb_function *) functions;
} listing;

/* Those that would share an id are numbered in the order of their source. */
static void give_id(listing *l, const ir_function *function) {
    chb_arena *arena = l->module->arena;
    chb_function *descriptor = function->descriptor;
    chb_text id = {.arena = arena};
    chb_text_format(&id, "%s(", function->site->function);
    for (uint32_t i = 0; i < descriptor->parameter_count; i++)
        chb_text_format(&id, "%s%s", i ? ", " : "", descriptor->parameters[i].type->name);
    chb_text_add(&id, ")");
    uint32_t *count = chb_map_get_text(&l->namesakes, id.data);
    if (!count)
        chb_map_set_text(l->scratch, &l->namesakes, chb_arena_format(l->scratch, "%s", id.data),
                         count = NEW(l->scratch, uint32_t));
    if (++*count > 1) chb_text_format(&id, " %u", *count);
    const chb_metadata metadata = {.id = id.data, .location = {function->site->file, function->site->line, 1}};
    descriptor->metadata = chb_arena_copy(arena, &metadata, sizeof metadata);
}

static void list_functions(listing *l) {
    ir_module *module = l->module;
    FOR_EACH (id, module->functions)
        IR_EACH_BLOCK (block, module->functions.items[id])
            IR_EACH_INSTRUCTION (call, block)
                for (uint32_t i = 0; call->op == IR_CALL && i < call->operand_count; i++)
                    if (call->operands[i].kind == IR_FUNCTION)
                        chb_map_set_pointer(l->scratch, &l->seen, call->operands[i].function, l);
    for (uint32_t i = 0; i < module->descriptor->function_count; i++)
        chb_map_set_pointer(l->scratch, &l->seen, module->descriptor->functions[i], NULL);
    FOR_EACH (id, module->functions) {
        const ir_function *function = module->functions.items[id];
        if (function->descriptor->owner || !chb_map_get_pointer(&l->seen, function->descriptor)) continue;
        if (!function->descriptor->metadata) give_id(l, function);
        APPEND(module->arena, l->functions, function->descriptor);
    }
    module->descriptor->unlisted_functions = l->functions.items;
    module->descriptor->unlisted_function_count = l->functions.count;
}

void ir_list_the_unnamed(ir_module *module, chb_arena *scratch) {
    listing l = {.module = module, .scratch = scratch};
    chb_module *descriptor = module->descriptor;
    LIST(const chb_type *) types = {0};
    for (uint32_t i = 0; i < descriptor->type_count; i++)
        chb_map_set_pointer(scratch, &l.seen, descriptor->types[i], &l);
    FOR_EACH (i, module->types)
        if (!chb_map_get_pointer(&l.seen, module->types.items[i])) APPEND(module->arena, types, module->types.items[i]);
    descriptor->unlisted_types = types.items;
    descriptor->unlisted_type_count = types.count;
    list_functions(&l);
}

/* Removes the variables and the functions that nothing names any more. */
#include "ir/passes.h"

void ir_forget_unused_variables(const ir_pass *pass) {
    ir_function *function = pass->function;
    const ir_usage *usage = ir_count_usage(pass);
    ir_id *renamed = NEW_ARRAY(pass->scratch, ir_id, function->variables.count), count = 0;
    FOR_EACH (id, function->variables) {
        if (!usage[id].reads && !usage[id].writes) continue;
        function->variables.items[count] = function->variables.items[id];
        renamed[id] = count++;
    }
    function->variables.count = count;
    ir_mentions mentions;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            ir_find_mentions(instruction, &mentions);
            FOR_EACH (i, mentions) *mentions.items[i].variable = renamed[*mentions.items[i].variable];
        }
    }
}

typedef struct search {
    ir_module *module;
    chb_arena *arena;
    bool *is_used;
    LIST(const ir_function *) pending;
} search;

static void use(search *s, const chb_function *descriptor) {
    ir_function *function = descriptor ? ir_body_of(s->module, descriptor) : NULL;
    if (!function) return;
    if (!s->is_used[function->id]) APPEND(s->arena, s->pending, function);
    s->is_used[function->id] = true;
}

static void use_all(search *s, const chb_function *const *descriptors, size_t count) {
    for (size_t i = 0; i < count; i++) use(s, descriptors[i]);
}

static void use_listed(search *s) {
    const chb_module *listed = s->module->descriptor;
    use(s, listed->initialise);
    use_all(s, listed->functions, listed->function_count);
    use_all(s, listed->unlisted_functions, listed->unlisted_function_count);
    FOR_EACH (i, s->module->types) {
        const chb_type *type = s->module->types.items[i];
        const chb_function *const hooks[] = {type->create, type->initialise, type->destructor,
                                             type->assign, type->compare,    type->equals};
        use_all(s, hooks, CHB_COUNT(hooks));
        use_all(s, type->functions, type->function_count);
        use_all(s, type->vtable, type->vtable_count);
    }
}

void ir_remove_unused_functions(ir_module *module, chb_arena *arena) {
    search s = {.module = module, .arena = arena, .is_used = NEW_ARRAY(arena, bool, module->functions.count)};
    use_listed(&s);
    while (s.pending.count) {
        const ir_function *function = s.pending.items[--s.pending.count];
        IR_EACH_BLOCK (block, function) {
            IR_EACH_INSTRUCTION (call, block) {
                if (call->op != IR_CALL) continue;
                use(&s, call->callee);
                for (uint32_t i = 0; i < call->operand_count; i++)
                    if (call->operands[i].kind == IR_FUNCTION) use(&s, call->operands[i].function);
            }
        }
    }
    uint32_t count = 0;
    FOR_EACH (id, module->functions) {
        ir_function *function = module->functions.items[id];
        if (!s.is_used[id]) chb_map_set_pointer(module->arena, &module->bodies, function->descriptor, NULL);
        if (s.is_used[id]) module->functions.items[function->id = count++] = function;
    }
    module->functions.count = count;
}

/* The call graph. */
#include "ir/calls.h"

typedef LIST(const chb_type *) type_list;

static void add_descendant(ir_calls *calls, const chb_type *base, const chb_type *type) {
    type_list *list = chb_map_get_pointer(&calls->descendants, base);
    if (!list) chb_map_set_pointer(calls->arena, &calls->descendants, base, list = NEW(calls->arena, type_list));
    APPEND(calls->arena, *list, type);
}

static void find_descendants(ir_calls *calls) {
    FOR_EACH (i, calls->module->types) {
        const chb_type *type = calls->module->types.items[i];
        if (type->kind != CHB_KIND_CLASS || (type->flags & CHB_TYPE_ABSTRACT)) continue;
        for (const chb_type *base = type; base; base = base->parent) add_descendant(calls, base, type);
        for (uint32_t n = 0; n < type->interface_count; n++)
            add_descendant(calls, type->interfaces[n].interface_type, type);
    }
}

bool ir_has_no_child(const ir_calls *calls, const chb_type *type) {
    const type_list *classes = chb_map_get_pointer(&calls->descendants, type);
    return classes && classes->count == 1 && classes->items[0] == type;
}

static ir_node *node_of(const ir_calls *calls, const chb_function *function) {
    const ir_function *body = function->symbol ? NULL : ir_body_of(calls->module, function);
    return body ? &calls->functions[body->id] : NULL;
}

static void add_target(ir_calls *calls, ir_node *choice, const chb_function *target) {
    ir_node *node = node_of(calls, target);
    if (node)
        APPEND(calls->arena, choice->callees, node);
    else
        choice->effects.overwritten = IR_ALL_LOCATIONS;
    choice->may_wait |= (target->flags & CHB_FUNCTION_WAITS) != 0;
}

static ir_node *virtual_choice(ir_calls *calls, const chb_type *type, const chb_function *method) {
    const void *key[] = {type, method};
    ir_node *choice = chb_map_get(&calls->choices, key, sizeof key);
    if (choice) return choice;
    choice = NEW(calls->arena, ir_node);
    chb_map_set(calls->arena, &calls->choices, key, sizeof key, choice);
    const type_list *classes = chb_map_get_pointer(&calls->descendants, type);
    const chb_function *previous = NULL;
    uint32_t distinct = 0;
    for (uint32_t i = 0; classes && i < classes->count; i++) {
        const chb_function *target = chb_type_resolve(classes->items[i], method);
        if (target == previous) continue;
        add_target(calls, choice, previous = target);
        distinct++;
    }
    /* Another module may extend a class that is written in C. */
    choice->is_open = type->symbol != NULL;
    if (choice->is_open)
        choice->effects.overwritten = IR_ALL_LOCATIONS;
    else if (distinct == 1 && !(previous->flags & CHB_FUNCTION_ABSTRACT))
        choice->only_target = previous;
    return choice;
}

static ir_node *delegate_choice(ir_calls *calls, const chb_function *function) {
    uint8_t kinds[IR_MAX_OPERANDS + 1] = {(uint8_t)function->result.type->kind};
    size_t count = 1;
    for (uint32_t i = function->flags & CHB_FUNCTION_METHOD ? 1 : 0; i < function->parameter_count; i++)
        kinds[count++] = (uint8_t)function->parameters[i].type->kind;
    ir_node *choice = chb_map_get(&calls->delegate_targets, kinds, count);
    if (!choice) chb_map_set(calls->arena, &calls->delegate_targets, kinds, count, choice = NEW(calls->arena, ir_node));
    return choice;
}

static ir_node *open_delegate_choice(ir_calls *calls, const ir_instruction *call) {
    ir_node *choice = chb_map_get_pointer(&calls->choices, call->type);
    if (choice) return choice;
    choice = NEW(calls->arena, ir_node);
    *choice = (ir_node){.effects.overwritten = IR_ALL_LOCATIONS, .is_open = true};
    APPEND(calls->arena, choice->callees, delegate_choice(calls, call->callee));
    chb_map_set_pointer(calls->arena, &calls->choices, call->type, choice);
    return choice;
}

ir_node *ir_callee_of(ir_calls *calls, const ir_instruction *call) {
    if (call->op == IR_CALL) return node_of(calls, call->callee);
    if (call->op == IR_CALL_DELEGATE)
        return call->type->symbol ? open_delegate_choice(calls, call) : delegate_choice(calls, call->callee);
    return virtual_choice(calls, call->type, call->callee);
}

void ir_devirtualise(ir_calls *calls, const ir_function *function) {
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (call, block) {
            if (call->op != IR_CALL_VIRTUAL) continue;
            const chb_type *receiver = call->operands[0].type;
            if (!chb_type_is_a(receiver, call->type)) receiver = call->type;
            const chb_function *target = virtual_choice(calls, receiver, call->callee)->only_target;
            if (!target) continue;
            call->op = IR_CALL;
            call->callee = target;
            call->type = NULL;
        }
    }
}

static void add_delegate_target(ir_calls *calls, const chb_function *target) {
    ir_node *choice = delegate_choice(calls, target);
    if (target->flags & CHB_FUNCTION_EVENT)
        APPEND(calls->arena, choice->callees, virtual_choice(calls, target->owner, target));
    else
        add_target(calls, choice, target);
}

static void add_edges(ir_calls *calls, ir_node *node) {
    IR_EACH_BLOCK (block, node->function) {
        IR_EACH_INSTRUCTION (call, block) {
            if (!ir_is_call(call)) continue;
            ir_node *callee = ir_callee_of(calls, call);
            if (callee) APPEND(calls->arena, node->callees, callee);
            for (uint32_t i = 0; i < call->operand_count; i++)
                if (call->operands[i].kind == IR_FUNCTION) add_delegate_target(calls, call->operands[i].function);
        }
    }
}

typedef struct visit {
    ir_node *node;
    uint32_t next_callee;
} visit;

typedef struct grouping {
    LIST(visit) path;
    LIST(ir_node *) ungrouped;
    uint32_t visits, groups;
} grouping;

static void begin_visit(ir_calls *calls, grouping *g, ir_node *node) {
    node->visit = node->lowest_visit = ++g->visits;
    APPEND(calls->arena, g->path, (visit){node, 0});
    APPEND(calls->arena, g->ungrouped, node);
}

static void close_group(ir_calls *calls, grouping *g, const ir_node *root) {
    bool has_several = g->ungrouped.items[g->ungrouped.count - 1] != root;
    g->groups++;
    for (ir_node *member = NULL; member != root;) {
        member = g->ungrouped.items[--g->ungrouped.count];
        member->group = g->groups;
        member->is_recursive |= has_several;
        APPEND(calls->arena, calls->order, member);
    }
}

/* Tarjan's strongly connected components, with no recursion, since a chain of calls may be of any length. */
static void group_from(ir_calls *calls, grouping *g, ir_node *start) {
    begin_visit(calls, g, start);
    while (g->path.count) {
        visit *top = &g->path.items[g->path.count - 1];
        ir_node *node = top->node;
        if (top->next_callee == node->callees.count) {
            if (node->lowest_visit == node->visit) close_group(calls, g, node);
            g->path.count--;
            continue;
        }
        ir_node *callee = node->callees.items[top->next_callee];
        if (!callee->visit) {
            begin_visit(calls, g, callee);
            continue;
        }
        top->next_callee++;
        node->is_recursive |= callee == node;
        if (!callee->group && callee->lowest_visit < node->lowest_visit) node->lowest_visit = callee->lowest_visit;
    }
}

ir_calls *ir_find_calls(ir_module *module, chb_arena *arena) {
    ir_calls *calls = NEW(arena, ir_calls);
    *calls =
        (ir_calls){.module = module, .arena = arena, .functions = NEW_ARRAY(arena, ir_node, module->functions.count)};
    find_descendants(calls);
    FOR_EACH (id, module->functions) {
        calls->functions[id].function = module->functions.items[id];
        ir_devirtualise(calls, module->functions.items[id]);
        add_edges(calls, &calls->functions[id]);
    }
    grouping g = {0};
    FOR_EACH (id, module->functions)
        if (!calls->functions[id].visit) group_from(calls, &g, &calls->functions[id]);
    return calls;
}

/* What surrounds a function's code: its parameters, its slots and its exception handlers. */
#include "lang/angelscript/lower/lower.h"

#include <stdlib.h>

static void add_object_slots(lowering *l) {
    FOR_EACH (i, l->source->object_slots) {
        const as_object_slot *added = &l->source->object_slots.items[i];
        const chb_type *type = added->type.type == &chb_void_type ? &chb_object_type : added->type.type;
        const ir_variable variable = {.type = type, .is_owner = chb_type_is_counted(type), .rank = (int32_t)i + 1};
        as_slot(l, added->slot)->variable = ir_add_variable(l->arena, l->function, variable);
    }
}

static bool may_change(const lowering *l, int32_t number) {
    FOR_EACH (at, l->source->instructions) {
        const as_instruction *in = &l->source->instructions.items[at];
        const as_opcode op = in->op;
        if (in->a == number && (op == AS_PSF || op == AS_VAR || op == AS_LDV || op == AS_RefCpyV || op == AS_LOADOBJ ||
                                op == AS_STOREOBJ || op == AS_ClrVPtr))
            return true;
    }
    return false;
}

/* A script may change a parameter that it takes by value, so one that is only lent is copied. The passes remove a
 * needless copy, unless a mark names it. What a coroutine saves must not depend on whether one does. */
static void add_parameter(lowering *l, int32_t number, ir_id id, const as_parameter *declared) {
    slot *holder = as_slot(l, number);
    const bool stays_lent = declared->type.is_handle && !may_change(l, number);
    ir_variable *parameter = &l->function->variables.items[id];
    parameter->rank = (int32_t)(l->source->object_slots.count + 1 + id);
    if (declared->direction != AS_BY_VALUE || parameter->is_owner || stays_lent) {
        holder->variable = id;
    } else if (chb_type_is_number(parameter->type)) {
        const char *name = parameter->name;
        const as_variable whole = {name, 0, declared->type, 0, l->source->instructions.count, 0};
        APPEND(l->arena, holder->names, chb_arena_copy(l->arena, &whole, sizeof whole));
        as_bind_parameter(l, holder, id);
    } else {
        ir_variable copy = *parameter;
        copy.is_owner = chb_type_is_counted(copy.type);
        holder->variable = ir_add_variable(l->arena, l->function, copy);
        as_store(l, ir_local(l->function, holder->variable), ir_local(l->function, id), true);
    }
}

static void add_parameters(lowering *l) {
    const as_callee *signature = &l->source->signature;
    const chb_type *result = signature->result.type;
    int32_t next_slot = 0;
    ir_id next_id = 0;
    if (signature->owner) as_slot(l, next_slot--)->variable = next_id++;
    if (result->kind == CHB_KIND_VALUE || chb_type_is_object(result))
        l->result = as_temporary(l, result, true).variable;
    if (as_returns_on_stack(signature)) as_slot(l, next_slot--)->variable = l->result;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        add_parameter(l, next_slot, next_id++, &signature->parameters[i]);
        next_slot -= as_is_wide(&signature->parameters[i].type) ? 2 : 1;
    }
}

static int compare_starts(const void *a, const void *b) {
    const as_variable *first = *(const as_variable *const *)a, *second = *(const as_variable *const *)b;
    if (first->first != second->first) return first->first < second->first ? -1 : 1;
    return first < second ? -1 : first > second;
}

static void add_names(lowering *l) {
    FOR_EACH (i, l->source->variables) {
        const as_variable *variable = &l->source->variables.items[i];
        APPEND(l->arena, as_slot(l, variable->slot)->names, variable);
        if (chb_type_is_number(variable->type.type) && variable->first < l->source->instructions.count)
            APPEND(l->arena, l->landmarks[variable->first].declared, variable);
    }
    /* The increment of a `for` is compiled before the body that it follows. */
    FOR_EACH (i, l->locals) {
        slot *named = l->locals.items[i];
        if (named->names.count > 1) qsort(named->names.items, named->names.count, sizeof(void *), compare_starts);
    }
}

static ir_block *make_handler(lowering *l, ir_op op, const chb_site *site) {
    ir_block *handler = NEW(l->arena, ir_block);
    ir_instruction terminator = ir_make(l->arena, op, NULL, 0, NULL);
    terminator.site = site;
    handler->is_cold = true;
    APPEND(l->arena, handler->instructions, terminator);
    return handler;
}

static void keep_outer_owners(lowering *l, ir_block *handler, const as_try *range) {
    FOR_EACH (i, l->parameters)
        if (l->parameters.items[i]->variable != IR_NO_ID && l->parameters.items[i]->variable != l->result)
            APPEND(l->arena, handler->kept, l->parameters.items[i]->variable);
    FOR_EACH (i, l->source->variables) {
        const as_variable *variable = &l->source->variables.items[i];
        if (variable->first > range->first || variable->end <= range->handler) continue;
        ir_id owner = as_slot(l, variable->slot)->variable;
        if (owner != IR_NO_ID) APPEND(l->arena, handler->kept, owner);
    }
}

/* Returns the handler that leaves the function. */
static ir_block *add_handlers(lowering *l) {
    ir_block *unwind = make_handler(l, IR_UNWIND, l->source->site);
    FOR_EACH (at, l->source->instructions) l->landmarks[at].handler = unwind;
    l->catches = NEW_ARRAY(l->arena, ir_block *, l->source->tries.count);
    FOR_EACH (i, l->source->tries) {
        const as_try *range = &l->source->tries.items[i];
        ir_block *handler = l->catches[i] =
            make_handler(l, IR_CATCH, l->source->instructions.items[range->handler].site);
        ir_instruction *decision = ir_terminator(handler);
        decision->target_count = 2;
        decision->targets = NEW_ARRAY(l->arena, ir_block *, 2);
        /* What no `catch` may stop, no outer one can either. */
        decision->targets[1] = unwind;
        keep_outer_owners(l, handler, range);
        for (uint32_t at = range->first; at < range->handler; at++) l->landmarks[at].handler = handler;
    }
    return unwind;
}

bool as_lower_function(program_lowering *whole, const as_function *source, chb_arena *scratch) {
    ir_module *module = whole->program->module;
    lowering l = {.whole = whole,
                  .source = source,
                  .function = ir_add_function(module, source->descriptor, source->site),
                  .arena = scratch,
                  .result = IR_NO_ID,
                  .landmarks = NEW_ARRAY(scratch, landmark, source->instructions.count + 1),
                  .machine.object = IR_NO_ID};
    l.function->shape = source->shape;
    as_open_block(&l, NEW(scratch, ir_block));
    add_object_slots(&l);
    add_parameters(&l);
    add_names(&l);
    ir_block *unwind = add_handlers(&l);
    as_lower_body(&l);
    if (l.failed) return false;
    FOR_EACH (i, source->tries) as_open_block(&l, l.catches[i]);
    as_open_block(&l, unwind);
    as_fold_defaults(&l);
    ir_accept(module, l.function, &whole->observed, scratch);
    return true;
}

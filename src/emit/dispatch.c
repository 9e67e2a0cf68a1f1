#include "emit/dispatch.h"

/* Past this many comparisons, a call through the vtable is as fast and much shorter. */
enum { MOST_GUARDS = 5 };

static emit_classes *receivers_of(emit_program *program, const chb_type *type) {
    emit_classes *classes = chb_map_get_pointer(&program->receivers, type);
    if (classes) return classes;
    classes = NEW(program->arena, emit_classes);
    chb_map_set_pointer(program->arena, &program->receivers, type, classes);
    return classes;
}

const emit_classes *emit_receivers_of(emit_program *program, const chb_type *type) {
    return receivers_of(program, type);
}

static void add_receiver(emit_program *program, const chb_type *base, const chb_type *receiver) {
    emit_classes *classes = receivers_of(program, base);
    APPEND(program->arena, *classes, receiver);
}

void emit_find_receivers(emit_program *program) {
    FOR_EACH (i, program->module->types) {
        const chb_type *type = program->module->types.items[i];
        if (type->kind != CHB_KIND_CLASS || type->flags & CHB_TYPE_ABSTRACT) continue;
        for (const chb_type *base = type; base && !base->symbol; base = base->parent) add_receiver(program, base, type);
        for (uint32_t j = 0; j < type->interface_count; j++)
            add_receiver(program, type->interfaces[j].interface_type, type);
    }
}

static uint32_t slot_in(const chb_type *receiver, const chb_function *method) {
    for (uint32_t i = 0; i < receiver->interface_count; i++)
        if (receiver->interfaces[i].interface_type == method->owner)
            return receiver->interfaces[i].first_slot + method->slot;
    return method->slot;
}

static const chb_function *commonest_target(chb_arena *arena, const emit_classes *receivers,
                                            const chb_function *method) {
    chb_map counts = {0};
    const chb_function *commonest = NULL;
    uintptr_t most = 0;
    FOR_EACH (i, *receivers) {
        const chb_function *target = chb_type_resolve(receivers->items[i], method);
        uintptr_t count = (uintptr_t)chb_map_get_pointer(&counts, target) + 1;
        chb_map_set_pointer(arena, &counts, target, (void *)count);
        if (count >= most) {
            most = count;
            commonest = target;
        }
    }
    return commonest;
}

static void plan_guards(emit_program *program, emit_dispatch *dispatch, const emit_classes *receivers,
                        const chb_function *method) {
    const chb_function *usual = commonest_target(&program->scratch, receivers, method);
    FOR_EACH (i, *receivers) {
        if (chb_type_resolve(receivers->items[i], method) == usual) continue;
        if (dispatch->exceptions.count == MOST_GUARDS) return;
        APPEND(program->arena, dispatch->exceptions, receivers->items[i]);
    }
    dispatch->usual_target = ir_body_of(program->module, usual);
}

const emit_dispatch *emit_dispatch_of(emit_program *program, const chb_function *method) {
    emit_dispatch *dispatch = chb_map_get_pointer(&program->dispatches, method);
    if (dispatch) return dispatch;
    dispatch = NEW(program->arena, emit_dispatch);
    chb_map_set_pointer(program->arena, &program->dispatches, method, dispatch);
    dispatch->has_fixed_slot = method->owner->kind != CHB_KIND_INTERFACE;
    dispatch->slot = method->slot;
    const emit_classes *receivers = emit_receivers_of(program, method->owner);
    if (method->owner->symbol || !receivers->count) return dispatch;

    dispatch->stays_in_module = dispatch->has_fixed_slot = true;
    dispatch->slot = slot_in(receivers->items[0], method);
    FOR_EACH (i, *receivers) {
        if (!ir_body_of(program->module, chb_type_resolve(receivers->items[i], method)))
            dispatch->stays_in_module = false;
        if (slot_in(receivers->items[i], method) != dispatch->slot) dispatch->has_fixed_slot = false;
    }
    if (dispatch->stays_in_module) plan_guards(program, dispatch, receivers, method);
    return dispatch;
}

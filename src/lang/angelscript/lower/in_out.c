/* Arguments that a C function changes in place. The compiler is told that such a parameter takes any type, since it
 * allows `&inout` only for objects, so the checks that it would make are made here. */
#include "lang/angelscript/lower/lower.h"

static ir_operand copy_as(lowering *l, ir_operand original, const chb_type *type) {
    const ir_operand copy = as_temporary(l, type, true);
    ir_instruction made = ir_make_store(l->arena, IR_MOVE, copy, original);
    if (chb_type_is_real(type) && type != original.type) {
        made.op = IR_CONVERT;
        made.type = original.type;
    }
    as_emit(l, made);
    return copy;
}

static bool is_whole_number(const chb_type *type) { return type->kind > CHB_KIND_BOOL && type->kind < CHB_KIND_ENUM; }

static bool converts(const chb_type *a, const chb_type *b) {
    return chb_type_same(a, b) || (is_whole_number(a) && is_whole_number(b)) ||
           (chb_type_is_real(a) && chb_type_is_real(b));
}

static bool is_read_only(const lowering *l, const ir_operand *place) {
    for (const ir_path *path = place->path; path; path = path->outer)
        if (path->field->flags & (CHB_READ_ONLY | CHB_CONST)) return true;
    const chb_function *own = l->function->descriptor;
    if (place->kind != IR_POINTED) return false;
    return place->variable < own->parameter_count
               ? (own->parameters[place->variable].flags & CHB_CONST) != 0
               : chb_map_get(&l->constant_pointers, &place->variable, sizeof place->variable) != NULL;
}

static const char *obstacle_to_change(const lowering *l, const entry *argument) {
    if (argument->kind == ENTRY_NUMBER_ADDRESS)
        return argument->slot->names.count ? NULL : "is changed by the call, so it must be a variable";
    if (argument->kind != ENTRY_PLACE) return "is changed by the call, so it must be a variable";
    if (argument->is_copy)
        return "is changed in place, so an argument before it must not call a function; use a variable";
    return is_read_only(l, &argument->operand) ? "is changed by the call, but is constant here; pass a copy" : NULL;
}

ir_operand as_pass_in_out(lowering *l, as_changes *changes, const chb_function *callee, uint32_t index,
                          const entry *argument, const chb_type *actual, bool is_exposed) {
    const chb_parameter *parameter = &callee->parameters[index];
    const bool fits = converts(actual, parameter->type);
    const char *obstacle = fits ? obstacle_to_change(l, argument)
                                : chb_arena_format(l->arena, "must be a variable of the type '%s', not '%s'",
                                                   parameter->type->name, actual->name);
    if (!fits || (obstacle && !(parameter->flags & CHB_MAY_BE_INPUT))) {
        as_report(l, chb_arena_format(l->arena, "the argument %u of %s %s", index + 1, callee->name, obstacle));
        return ir_zero(parameter->type);
    }
    const bool is_direct = argument->kind == ENTRY_PLACE && chb_type_same(actual, parameter->type) &&
                           (!is_exposed || as_holds_returned_address(l, argument));
    if (is_direct && !obstacle) return argument->operand;
    const ir_operand value = chb_type_is_number(actual) ? as_number_of(l, argument, actual) : argument->operand;
    const ir_operand copy = copy_as(l, value, parameter->type);
    if (!obstacle) APPEND(l->arena, *changes, (as_change){*argument, actual, copy});
    return copy;
}

static bool waits(const lowering *l, const as_change *change) {
    return change->argument.kind == ENTRY_PLACE && !as_holds_returned_address(l, &change->argument);
}

/* The places wait on the stack during the call, so that an element is checked again after it. */
void as_before_changes(lowering *l, as_changes changes) {
    for (uint32_t i = changes.count; i--;)
        if (waits(l, &changes.items[i])) as_push(l, changes.items[i].argument);
}

void as_after_changes(lowering *l, as_changes changes) {
    FOR_EACH (i, changes) {
        const as_change *change = &changes.items[i];
        const entry target = waits(l, change) ? as_pop(l) : change->argument;
        const ir_operand value =
            change->type == change->copy.type ? change->copy : copy_as(l, change->copy, change->type);
        if (target.kind == ENTRY_PLACE)
            as_store(l, target.operand, value, false);
        else
            as_store_number(l, target.slot, value);
    }
}

/* A getter that returns an address lets `transform.scale.x = 0` go around the setter. Where it is Validated, each write
 * through the address is taken back at once, and the whole new value is given to the setter, which may refuse it. */
#include "lang/angelscript/lower/lower.h"

#include <cherub/registry.h>

#include <string.h>

static const chb_function *setter_of(const chb_function *getter) {
    const chb_type *owner = getter->owner;
    for (uint32_t i = 0; i < owner->function_count; i++) {
        const chb_function *setter = owner->functions[i];
        if (setter->name[0] == 's' && getter->name[0] == 'g' && !strcmp(setter->name + 1, getter->name + 1) &&
            setter->parameter_count == 2 && setter->parameters[1].type == getter->result.type)
            return setter;
    }
    return NULL;
}

static ir_operand copy_of(lowering *l, ir_operand original) {
    ir_operand copy = as_temporary(l, original.type, false);
    as_emit(l, ir_make_store(l->arena, IR_MOVE, copy, original));
    return copy;
}

void as_watch_address(lowering *l, const chb_function *getter, ir_operand receiver, ir_operand pointer) {
    if (!chb_metadata_find_attribute(getter->metadata, "Validated")) return;
    validated_address *watched = NEW(l->arena, validated_address);
    watched->setter = setter_of(getter);
    if (!watched->setter || !chb_type_is_object(getter->owner) || chb_type_is_counted(pointer.type)) {
        as_refuse(l, "a Validated getter must be of a class, give a plain value, and have a setter");
        return;
    }
    watched->receiver = copy_of(l, receiver);
    watched->place = ir_place(IR_POINTED, pointer.variable, pointer.type);
    watched->before = copy_of(l, watched->place);
    chb_map_set(l->arena, &l->validated, &watched->place.variable, sizeof(ir_id), watched);
}

static void note_write(lowering *l, const ir_operand *place) {
    if (place->kind != IR_POINTED) return;
    const validated_address *watched = chb_map_get(&l->validated, &place->variable, sizeof place->variable);
    if (watched) l->written = watched;
}

void as_note_writes(lowering *l, const ir_instruction *instruction) {
    note_write(l, &instruction->result);
    for (uint32_t i = 0; instruction->op == IR_CALL && i < instruction->callee->parameter_count; i++)
        if (chb_is_writable_address(instruction->callee->parameters[i].flags)) note_write(l, &instruction->operands[i]);
}

void as_validate_write(lowering *l) {
    const validated_address *watched = l->written;
    if (!watched) return;
    const ir_operand arguments[] = {watched->receiver, copy_of(l, watched->place)};
    as_emit(l, ir_make_store(l->arena, IR_MOVE, watched->place, watched->before));
    as_call_primitive(l, watched->setter, &chb_void_type, arguments);
    as_emit(l, ir_make_store(l->arena, IR_MOVE, watched->before, watched->place));
    l->written = NULL;
}

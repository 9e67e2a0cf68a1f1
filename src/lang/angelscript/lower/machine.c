/* The symbolic stack, and what keeps its entries true while the program changes what they refer to. */
#include "lang/angelscript/lower/lower.h"

void as_report(lowering *l, const char *message) {
    if (l->failed) return;
    const chb_site *site = l->at < l->source->instructions.count ? as_current(l)->site : l->source->site;
    chb_diagnose_error(l->whole->diagnostics, (chb_location){site->file, site->line, 1}, "%s", message);
    l->failed = true;
}

void as_refuse(lowering *l, const char *reason) {
    as_report(l, chb_arena_format(l->arena, "Cherub cannot translate this: %s", reason));
}

slot *as_new_slot(lowering *l) {
    slot *made = NEW(l->arena, slot);
    made->variable = IR_NO_ID;
    for (int i = 0; i < CLASS_COUNT; i++) made->numbers[i] = IR_NO_ID;
    return made;
}

slot *as_slot(lowering *l, int32_t number) {
    while (number > 0 && l->locals.count < (uint32_t)number) APPEND(l->arena, l->locals, as_new_slot(l));
    while (number <= 0 && l->parameters.count <= (uint32_t)-number) APPEND(l->arena, l->parameters, as_new_slot(l));
    return number > 0 ? l->locals.items[number - 1] : l->parameters.items[-number];
}

ir_operand as_temporary(lowering *l, const chb_type *type, bool is_owner) {
    const ir_variable variable = {.type = type, .is_owner = is_owner && chb_type_is_counted(type)};
    if (!l->is_versioned) return ir_local(l->function, ir_add_variable(l->arena, l->function, variable));

    const uintptr_t key[] = {l->at, l->temporaries_here++, (uintptr_t)type, variable.is_owner};
    ir_id *shared = chb_map_get(&l->shared_temporaries, key, sizeof key);
    if (!shared) {
        shared = NEW(l->arena, ir_id);
        *shared = ir_add_variable(l->arena, l->function, variable);
        chb_map_set(l->arena, &l->shared_temporaries, key, sizeof key, shared);
    }
    return ir_local(l->function, *shared);
}

ir_instruction *as_emit(lowering *l, ir_instruction instruction) {
    instruction.site = as_current(l)->site;
    as_note_writes(l, &instruction);
    APPEND(l->arena, l->block->instructions, instruction);
    return ir_terminator(l->block);
}

ir_instruction *as_emit_failing(lowering *l, ir_instruction instruction) {
    instruction.handler = l->landmarks[l->at].handler;
    if (ir_terminator(instruction.handler)->op == IR_CATCH) as_flush_constants(l);
    return as_emit(l, instruction);
}

const as_variable *as_variable_in(const lowering *l, const slot *named) {
    /* The names are in the order of their declarations, and the last that has begun hides the others. */
    uint32_t low = 0, high = named->names.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (named->names.items[middle]->first <= l->at)
            low = middle + 1;
        else
            high = middle;
    }
    return low && l->at < named->names.items[low - 1]->end ? named->names.items[low - 1] : NULL;
}

void as_push(lowering *l, entry pushed) { APPEND(l->arena, l->machine.stack, pushed); }

entry as_pop(lowering *l) {
    entry top = *as_peek(l, 0);
    l->machine.stack.count--;
    return top;
}

entry *as_peek(lowering *l, int32_t offset) {
    for (uint32_t at = l->machine.stack.count; at-- > 0 && offset >= 0;) {
        if (offset == 0) return &l->machine.stack.items[at];
        offset -= l->machine.stack.items[at].is_wide ? 2 : 1;
    }
    as_refuse(l, "the compiler's code reads outside its stack");
    as_push(l, as_entry(ENTRY_VALUE, ir_zero(&chb_object_type)));
    return &l->machine.stack.items[l->machine.stack.count - 1];
}

/* The stack, and then the value register. */
static entry *held_entry(lowering *l, uint32_t index) {
    return index < l->machine.stack.count ? &l->machine.stack.items[index] : &l->machine.value;
}

static void copy_out(lowering *l, ir_id *variable) {
    ir_operand original = ir_local(l->function, *variable), copy = as_temporary(l, original.type, false);
    as_emit(l, ir_make_store(l->arena, IR_MOVE, copy, original));
    *variable = copy.variable;
}

/* The compiler counts a given argument's slot as free, and may put the receiver there. */
static void move_out(lowering *l, entry *given) {
    if (!l->function->variables.items[given->operand.variable].is_owner) return;
    ir_operand moved = as_temporary(l, given->operand.type, true);
    as_emit(l, ir_make_store(l->arena, IR_INIT, moved, ir_taken(given->operand)));
    given->operand = moved;
}

static bool reads_root(const entry *held) {
    ir_operand_kind kind = held->operand.kind;
    return held->kind == ENTRY_VALUE ? kind == IR_LOCAL
                                     : held->kind == ENTRY_PLACE && (kind == IR_MEMBER || kind == IR_ELEMENT);
}

static bool is_element(const entry *held) { return held->kind == ENTRY_PLACE && held->operand.kind == IR_ELEMENT; }

void as_before_write(lowering *l, ir_id variable) {
    for (uint32_t i = 0; i <= l->machine.stack.count; i++) {
        entry *held = held_entry(l, i);
        if (reads_root(held) && held->operand.variable == variable) copy_out(l, &held->operand.variable);
        if (held->kind == ENTRY_GIVEN && held->operand.variable == variable) move_out(l, held);
        if (is_element(held) && held->operand.index == variable) copy_out(l, &held->operand.index);
    }
}

bool as_holds_returned_address(const lowering *l, const entry *held) {
    return held->kind == ENTRY_PLACE && held->operand.kind == IR_POINTED &&
           held->operand.variable >= l->function->descriptor->parameter_count;
}

/* Nothing says what such an address points into. One that waits on the stack to be read is copied. */
void as_before_barrier(lowering *l) {
    FOR_EACH (i, l->machine.stack) {
        entry *held = &l->machine.stack.items[i];
        if (!as_holds_returned_address(l, held)) continue;
        ir_operand copy = as_temporary(l, held->operand.type, true);
        as_emit(l, ir_make_store(l->arena, IR_INIT, copy, held->operand));
        held->operand = copy;
        held->is_copy = true;
    }
}

/* An element is found anew at each use, so an array that moved is harmless, but one that shrank is not. */
void as_after_barrier(lowering *l) {
    for (uint32_t i = 0; i <= l->machine.stack.count; i++) {
        const entry *held = held_entry(l, i);
        if (!is_element(held)) continue;
        const ir_operand *element = &held->operand;
        const ir_operand operands[] = {ir_local(l->function, element->variable),
                                       element->index == IR_NO_ID ? ir_number(&chb_uint32_type, element->bits)
                                                                  : ir_local(l->function, element->index)};
        as_emit_failing(l, ir_make(l->arena, IR_CHECK_INDEX, operands[0].type, 2, operands));
    }
}

/* Before a branch, so that what happens on one side cannot make the two sides' stacks differ. */
void as_stabilise(lowering *l) {
    as_before_barrier(l);
    as_release_postponed(l, false);
    FOR_EACH (i, l->machine.stack) {
        entry *held = &l->machine.stack.items[i];
        if (held->is_stable) continue;
        if (held->kind == ENTRY_NUMBER) as_detach_number(l, held);
        if (held->kind == ENTRY_GIVEN) move_out(l, held);
        if (reads_root(held)) copy_out(l, &held->operand.variable);
        if (is_element(held) && held->operand.index != IR_NO_ID) copy_out(l, &held->operand.index);
        held->is_stable = held->kind != ENTRY_SLOT;
    }
}

void as_postpone(lowering *l, ir_id variable, bool only_keeps) {
    const postponed_drop drop = {variable, only_keeps, l->machine.postponed};
    l->machine.postponed = chb_arena_copy(l->arena, &drop, sizeof drop);
}

static void drop_in_order(lowering *l, const postponed_drop *drop) {
    if (!drop) return;
    drop_in_order(l, drop->earlier);
    const ir_operand variable = ir_local(l->function, drop->variable);
    as_emit(l, drop->only_keeps ? ir_make(l->arena, IR_KEEP, NULL, 1, &variable) : ir_make_drop(variable));
}

void as_release_postponed(lowering *l, bool at_once) {
    if (!l->machine.postponed) return;
    for (uint32_t i = 0; !at_once && i <= l->machine.stack.count; i++)
        if (as_holds_returned_address(l, held_entry(l, i))) return;
    drop_in_order(l, l->machine.postponed);
    l->machine.postponed = NULL;
    if (!at_once) as_after_barrier(l);
}

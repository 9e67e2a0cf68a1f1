/* Chooses what to read in front of each loop. */
#include "emit/loops.h"

#include "ir/passes.h"

/* More would not fit in registers, and would slow a loop that ends early. */
enum { MOST_HOISTS = 32 };

typedef struct hoisting {
    chb_arena *arena;
    const ir_function *function;
    emit_loops *loops;
    const ir_usage *usage;
} hoisting;

bool emit_stays(const ir_function *function, const emit_loops *loops, const emit_loop *loop, ir_id variable) {
    const emit_loop *set_before = loops->set_before[variable];
    if (set_before) return emit_loop_holds(set_before, loop) || !emit_loop_holds(loop, set_before);
    return !chb_map_get_pointer(&loop->written, &function->variables.items[variable]);
}

static bool stays(const hoisting *self, const emit_loop *loop, ir_id variable) {
    return emit_stays(self->function, self->loops, loop, variable);
}

const emit_hoist *emit_view_in(const emit_loop *loop, ir_id array) {
    for (; loop; loop = loop->outer)
        FOR_EACH (i, loop->hoists) {
            const emit_hoist *hoist = loop->hoists.items[i];
            if (!hoist->place && !hoist->sum && hoist->variable == array) return hoist;
        }
    return NULL;
}

static bool has_room(const emit_loop *loop) { return loop && loop->hoists.count < MOST_HOISTS; }

static emit_hoist *add_hoist(const hoisting *self, emit_loop *loop, const ir_operand *place, ir_id variable) {
    emit_hoist *hoist = NEW(self->arena, emit_hoist);
    *hoist = (emit_hoist){.place = place, .variable = variable};
    APPEND(self->arena, loop->hoists, hoist);
    return hoist;
}

static void consider_view(const hoisting *self, emit_loop *loop, ir_id array) {
    if (self->function->variables.items[array].type->kind != CHB_KIND_ARRAY || emit_view_in(loop, array)) return;
    emit_loop *outermost = NULL;
    for (; has_room(loop) && stays(self, loop, array); loop = loop->outer) outermost = loop;
    if (outermost) add_hoist(self, outermost, NULL, array);
}

/* Whether the place is the same one in every turn, and can be read in front of the loop. */
static bool keeps_its_address(const hoisting *self, const emit_loop *loop, const ir_operand *place) {
    if (loop->writes_through_pointers) return false;
    if (place->kind == IR_ELEMENT)
        return emit_view_in(loop, place->variable) && (place->index == IR_NO_ID || stays(self, loop, place->index));
    /* A child's field exists only behind a test of the class, which an early read would skip. */
    return place->kind == IR_GLOBAL ||
           (place->kind == IR_MEMBER && stays(self, loop, place->variable) &&
            chb_type_is_a(self->function->variables.items[place->variable].type, ir_root_field(place)->owner));
}

static bool keeps_its_value(const hoisting *self, const emit_loop *loop, const ir_operand *place) {
    if (!keeps_its_address(self, loop, place)) return false;
    if (place->kind == IR_ELEMENT)
        return chb_type_is_object(place->type) && !place->path && !loop->writes_object_elements;
    return !chb_map_get_pointer(&loop->written, ir_root_field(place));
}

/* The variable that can itself be set early: the instruction is a copy to it, and its only assignment. */
static ir_id sole_receiver(const hoisting *self, const ir_instruction *instruction) {
    if (instruction->op != IR_MOVE || !ir_is_variable(&instruction->result)) return IR_NO_ID;
    ir_id id = instruction->result.variable;
    const ir_variable *variable = &self->function->variables.items[id];
    if (variable->is_owner || self->usage[id].writes != 1) return IR_NO_ID;
    return chb_type_is_a(instruction->operands[0].type, variable->type) ? id : IR_NO_ID;
}

static void consider_read(const hoisting *self, emit_loop *loop, const ir_instruction *instruction, uint32_t index) {
    const ir_operand *place = &instruction->operands[index];
    const chb_parameter *parameter = ir_parameter_of(instruction, index);
    if (!ir_is_in_memory(place) || place->take || (parameter && parameter->flags & CHB_BY_ADDRESS)) return;
    if (!chb_type_is_number(place->type) && !chb_type_is_object(place->type)) return;
    emit_loop *outermost = NULL;
    for (; has_room(loop) && keeps_its_value(self, loop, place); loop = loop->outer) outermost = loop;
    if (!outermost) return;
    ir_id receiver = sole_receiver(self, instruction);
    emit_hoist *hoist = NULL;
    for (uint32_t i = 0; i < outermost->hoists.count && receiver == IR_NO_ID; i++)
        if (outermost->hoists.items[i]->place && ir_same_operand(outermost->hoists.items[i]->place, place))
            hoist = outermost->hoists.items[i];
    if (!hoist) hoist = add_hoist(self, outermost, place, receiver);
    if (receiver != IR_NO_ID) self->loops->set_before[receiver] = outermost;
    chb_map_set_pointer(self->arena, &self->loops->hoisted, place, hoist);
}

static bool keeps_its_text(const hoisting *self, const emit_loop *loop, const ir_operand *string) {
    if (loop->writes_through_pointers) return false;
    if (string->kind != IR_LOCAL && string->kind != IR_POINTED)
        return !loop->writes_strings && keeps_its_value(self, loop, string);
    if (!self->function->variables.items[string->variable].is_pointer) return stays(self, loop, string->variable);
    /* Only a parameter is sure to point at something in front of the loop. */
    return !loop->writes_strings && string->variable < self->function->descriptor->parameter_count &&
           self->usage[string->variable].writes == 1;
}

static void consider_text(const hoisting *self, emit_loop *loop, const ir_instruction *call) {
    const ir_operand *string = call->operands;
    emit_loop *outermost = NULL;
    for (; has_room(loop) && keeps_its_text(self, loop, string); loop = loop->outer) outermost = loop;
    if (!outermost) return;
    emit_hoist *view = NULL;
    FOR_EACH (i, outermost->hoists)
        if (outermost->hoists.items[i]->is_text && ir_same_operand(outermost->hoists.items[i]->place, string))
            view = outermost->hoists.items[i];
    if (!view) view = add_hoist(self, outermost, string, IR_NO_ID);
    view->is_text = true;
    chb_map_set_pointer(self->arena, &self->loops->texts, call, view);
}

/* The C compiler would move it too, but only this lets the read of `rows[y - 1]` follow. An index is read twice. */
static void consider_sum(const hoisting *self, emit_loop *loop, const ir_instruction *sum) {
    const ir_operand *operands = sum->operands;
    if (!ir_is_variable(&sum->result) || !ir_is_variable(&operands[0]) || operands[1].kind != IR_NUMBER) return;
    ir_id id = sum->result.variable;
    if (!chb_type_is_integer(sum->type) || self->usage[id].writes != 1 || self->usage[id].reads < 2) return;
    emit_loop *outermost = NULL;
    for (; has_room(loop) && stays(self, loop, operands[0].variable); loop = loop->outer) outermost = loop;
    if (!outermost) return;
    add_hoist(self, outermost, NULL, id)->sum = sum;
    self->loops->set_before[id] = outermost;
}

/* `total[j] += x` would wait in each turn for its own store to come back from memory. It still stores, since other
 * reads may be of the same place, but also keeps a copy. */
static void consider_total(const hoisting *self, emit_loop *loop, const ir_instruction *sum) {
    const ir_operand *place = &sum->result;
    if (!chb_type_is_real(sum->type) || loop->real_store_count != 1 || !has_room(loop) ||
        !keeps_its_address(self, loop, place) || !ir_same_operand(place, sum->operands))
        return;
    emit_hoist *copy = add_hoist(self, loop, place, IR_NO_ID);
    chb_map_set_pointer(self->arena, &self->loops->hoisted, sum->operands, copy);
    chb_map_set_pointer(self->arena, &self->loops->totals, sum, copy);
}

void emit_choose_hoists(chb_arena *arena, const ir_function *function, emit_loops *loops) {
    hoisting self = {arena, function, loops, NULL};
    IR_EACH_BLOCK (block, function) {
        emit_loop *loop = loops->innermost[block->id];
        if (!loop) continue;
        if (!self.usage) self.usage = ir_count_usage(&(ir_pass){.function = (ir_function *)function, .scratch = arena});
        IR_EACH_INSTRUCTION (instruction, block) {
            const ir_operand *operands = instruction->operands;
            if ((instruction->op == IR_CHECK_INDEX || instruction->op == IR_LENGTH) && ir_is_variable(operands))
                consider_view(&self, loop, operands->variable);
            if (emit_text_read_of(instruction)) consider_text(&self, loop, instruction);
            if (instruction->op == IR_ADD || instruction->op == IR_SUBTRACT) {
                consider_sum(&self, loop, instruction);
                consider_total(&self, loop, instruction);
            }
            for (uint32_t i = 0; i < instruction->operand_count; i++) consider_read(&self, loop, instruction, i);
        }
    }
}

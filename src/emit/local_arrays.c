/* A short array of plain values lives on C's stack, if nothing else gets hold of it. Should it outgrow its place there,
 * only its elements move to the heap. */
#include "emit/body.h"

#include "ir/arrays.h"

/* In one function. A larger frame would limit how deep a recursive one can go. */
enum { MOST_BYTES = 512, MOST_BYTES_IF_RECURSIVE = 256, ROOM_TO_GROW = 64 };

static bool is_plain_array(const chb_type *type) {
    return type->kind == CHB_KIND_ARRAY && !chb_type_is_counted(type->element) && ir_has_simple_elements(type);
}

static bool makes_short_array(const ir_instruction *call) {
    return ir_makes_array(call) && ir_is_variable(&call->result) && is_plain_array(call->operands->described_type) &&
           (call->operand_count == 1 || call->operands[1].kind == IR_NUMBER);
}

static uint32_t first_length(const ir_instruction *call) {
    return call->operand_count > 1 ? (uint32_t)call->operands[1].bits : 0;
}

static uint32_t capacity_of(const emit_variable *variable) {
    const uint32_t length = first_length(variable->local_array);
    const uint32_t room = ROOM_TO_GROW / variable->local_array->operands->described_type->element->size;
    return variable->may_grow && room > length ? room : length;
}

static void note_uses(emit_body *body, const ir_instruction *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (instruction->operands[i].kind != IR_LOCAL) continue;
        emit_variable *used = &body->variables[instruction->operands[i].variable];
        if (!ir_keeps_array_private(instruction, i)) used->local_array = NULL;
        used->may_grow |= instruction->op == IR_CALL && !(instruction->callee->parameters[i].flags & CHB_CONST);
    }
    if (instruction->result.kind != IR_LOCAL || instruction->op == IR_DROP) return;
    emit_variable *written = &body->variables[instruction->result.variable];
    const bool clears = instruction->op == IR_INIT && instruction->operands->kind == IR_ZERO;
    if (!clears && written->local_array != instruction) written->local_array = NULL;
}

static bool can_lead_to_objects(const chb_type *type) {
    return type && (chb_type_is_object(type) ? !is_plain_array(type) : type->visit != NULL);
}

static bool may_run_collector(const emit_body *body, const ir_instruction *instruction) {
    if (instruction->op == IR_NEW) return instruction->type->flags & CHB_TYPE_CYCLIC;
    if (instruction->op == IR_ASSIGN || instruction->op == IR_DROP)
        return ir_is_observed(&body->unit->program->observed, instruction->result.type);
    if (!ir_is_call(instruction)) return false;
    bool may = instruction->op != IR_CALL || !instruction->callee->symbol ||
               !(instruction->callee->flags & (CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED));
    for (uint32_t i = 0; i < instruction->operand_count; i++) may |= can_lead_to_objects(instruction->operands[i].type);
    return may || can_lead_to_objects(instruction->result.type);
}

/* The collector steps by the bytes that are in use, and destructors and weak references show when it did. So it must
 * find what it would in the interpreter. */
static void refuse_those_the_collector_would_miss(emit_body *body) {
    ir_liveness liveness = ir_find_liveness(body->function, body->arena);
    ir_mentions mentions;
    IR_EACH_BLOCK (block, body->function) {
        ir_start_walk(&liveness, block);
        for (uint32_t at = block->instructions.count; at-- > 0;) {
            ir_instruction *instruction = &block->instructions.items[at];
            ir_find_mentions(instruction, &mentions);
            ir_step_back(&liveness, instruction, &mentions);
            if (!may_run_collector(body, instruction)) continue;
            IR_EACH_BIT (bit, liveness.now, liveness.all_words)
                body->variables[liveness.variable_of[bit]].local_array = NULL;
        }
    }
}

static void refuse_those_beyond(emit_body *body, uint64_t bytes_left) {
    FOR_EACH (id, body->function->variables) {
        emit_variable *variable = &body->variables[id];
        if (!variable->local_array) continue;
        const uint64_t bytes =
            (uint64_t)capacity_of(variable) * variable->local_array->operands->described_type->element->size;
        if (bytes && bytes + sizeof(chb_array) <= bytes_left)
            bytes_left -= bytes + sizeof(chb_array);
        else
            variable->local_array = NULL;
    }
}

void emit_find_local_arrays(emit_body *body) {
    const chb_function *descriptor = body->function->descriptor;
    if (descriptor->result.flags & CHB_BY_ADDRESS) return;
    bool found = false, is_recursive = false;
    IR_EACH_BLOCK (block, body->function) {
        IR_EACH_INSTRUCTION (call, block) {
            is_recursive |= call->op == IR_CHECK_STACK;
            if (!makes_short_array(call) || call->result.variable < descriptor->parameter_count) continue;
            body->variables[call->result.variable].local_array = call;
            found = true;
        }
    }
    if (!found) return;
    IR_EACH_BLOCK (block, body->function)
        IR_EACH_INSTRUCTION (instruction, block) note_uses(body, instruction);
    if (ir_is_observed(&body->unit->program->observed, &chb_object_type)) refuse_those_the_collector_would_miss(body);
    refuse_those_beyond(body, is_recursive ? MOST_BYTES_IF_RECURSIVE : MOST_BYTES);
}

bool emit_is_local_array(const emit_body *body, const ir_operand *place) {
    return ir_is_variable(place) && body->variables[place->variable].local_array;
}

void emit_local_array(emit_body *body, const ir_instruction *call) {
    const chb_type *type = call->operands->described_type;
    const char *element = emit_c_type(type->element);
    emit_statement(body, "%sCHB_LOCAL_ARRAY(%s, %s, %u, %u);", emit_assignment(body, &call->result),
                   emit_use_type(body->unit, type), element, first_length(call),
                   capacity_of(&body->variables[call->result.variable]));
    if (call->operand_count > 2)
        emit_statement(body, "CHB_FILL(%s, %s, %s);", element, emit_value(body, &call->result, NULL),
                       emit_bare(body, emit_value(body, &call->operands[2], type->element)));
}

void emit_end_of_local_array(emit_body *body, const ir_operand *place) {
    if (body->variables[place->variable].may_grow)
        emit_statement(body, "chb_end_local_array(cx, %s);", emit_place(body, place));
    emit_clear(body, place);
}

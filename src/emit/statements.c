/* Instructions as C statements. */
#include "emit/body.h"

#include <string.h>

static void compute(emit_body *body, const ir_instruction *instruction) {
    const ir_operand *result = &instruction->result;
    const char *expression = emit_expression(body, instruction);
    if (ir_is_variable(result) && body->variables[result->variable].is_folded) {
        const chb_type *declared = body->function->variables.items[result->variable].type;
        bool differs = strcmp(emit_c_type(declared), emit_c_type(result->type)) != 0;
        body->variables[result->variable].expression =
            differs ? TEXT(body, "(%s)%s", emit_c_type(declared), expression) : expression;
        return;
    }
    const char *assignment = emit_assignment(body, result), *value = emit_bare(body, expression);
    const emit_hoist *copy = chb_map_get_pointer(&body->loops.totals, instruction);
    if (copy) value = TEXT(body, "%s = %s", copy->name, value);
    bool is_idle = strcmp(assignment, TEXT(body, "%s = ", value)) == 0;
    emit_statement(body, "%s%s;", is_idle ? "(void)" : assignment, is_idle ? expression : value);
}

static void retain(emit_body *body, const ir_operand *operand) {
    if (!ir_is_place(operand)) return;
    if (chb_type_is_object(operand->type))
        emit_statement(body, "chb_retain(%s);", emit_bare(body, emit_value(body, operand, NULL)));
    else if (operand->type->release)
        emit_statement(body, "%s_retain(%s);", operand->type->c_name, emit_address(body, operand, operand->type));
}

static void replace(emit_body *body, const ir_operand *result, const char *value) {
    const char *place = emit_place(body, result);
    if (chb_type_is_object(result->type))
        emit_statement(body, "CHB_REPLACE(%s, %s);", place, value);
    else
        emit_statement(body, "CHB_REPLACE_VALUE(%s, %s, %s);", result->type->c_name, place, value);
}

/* MOVE with a take, INIT and ASSIGN. A taken local is cleared last, since the result's place may be reached through it.
 */
static void store(emit_body *body, const ir_instruction *instruction) {
    const ir_operand *result = &instruction->result, *source = instruction->operands;
    bool is_taken = source->take && ir_is_place(source);
    bool is_same_local =
        is_taken && source->kind == IR_LOCAL && result->kind == IR_LOCAL && source->variable == result->variable;
    bool clears_last = is_taken && ir_is_variable(source) && !is_same_local;
    if (!source->take) retain(body, source);
    const char *value = is_taken && !clears_last ? emit_take(body, source) : emit_value(body, source, result->type);
    value = emit_bare(body, value);
    if (instruction->op == IR_ASSIGN && chb_type_is_counted(result->type))
        replace(body, result, value);
    else if (strcmp(emit_assignment(body, result), TEXT(body, "%s = ", value)) != 0)
        emit_statement(body, "%s%s;", emit_assignment(body, result), value);
    if (clears_last) emit_clear(body, source);
}

static void drop(emit_body *body, const ir_operand *place) {
    if (emit_is_local_array(body, place))
        emit_end_of_local_array(body, place);
    else if ((place->type->flags & CHB_TYPE_PLAIN) && !place->type->symbol && !body->block->is_cold)
        emit_statement(body, "CHB_DROP_AS(%s, %s);", emit_use_type(body->unit, place->type), emit_place(body, place));
    else if (chb_type_is_object(place->type))
        emit_statement(body, "CHB_DROP(%s);", emit_place(body, place));
    else if (place->type->release)
        emit_statement(body, "CHB_DROP_VALUE(%s, %s);", place->type->c_name, emit_place(body, place));
    else
        emit_clear(body, place);
}

static void create(emit_body *body, const ir_instruction *instruction) {
    emit_statement(body, "%schb_object_new(cx, %s);", emit_assignment(body, &instruction->result),
                   emit_use_type(body->unit, instruction->type));
    emit_unwind_if(body, instruction, TEXT(body, "!%s", emit_value(body, &instruction->result, NULL)));
}

static void jump(emit_body *body, const ir_block *target, const ir_block *next) {
    if (target != next) emit_plain_line(body, TEXT(body, "    goto %s;", emit_label(body, target)));
}

/* To target 0 if the instruction's condition holds, and otherwise to target 1. */
static void branch(emit_body *body, const ir_instruction *instruction, const ir_block *next) {
    bool is_reversed = instruction->targets[0] == next;
    const ir_block *taken = instruction->targets[is_reversed], *other = instruction->targets[!is_reversed];
    const char *condition = is_reversed ? "!chb_catch(cx)" : "chb_catch(cx)";
    if (instruction->op == IR_BRANCH)
        condition =
            emit_bare(body, emit_condition(body, instruction, (ir_condition)(instruction->condition ^ is_reversed)));
    if (taken->is_cold != other->is_cold)
        condition = TEXT(body, "CHB_%sLIKELY(%s)", taken->is_cold ? "UN" : "", condition);
    emit_statement(body, "if (%s) goto %s;", condition, emit_label(body, taken));
    if (body->loop && body->loop->sweep.branch == instruction) emit_end_of_sweep(body);
    jump(body, other, next);
}

static void jump_table(emit_body *body, const ir_instruction *instruction) {
    const ir_block *otherwise = instruction->targets[instruction->target_count - 1];
    emit_statement(body, "switch (%s) {", emit_bare(body, emit_value(body, instruction->operands, &chb_uint32_type)));
    for (uint32_t i = 0; i + 1 < instruction->target_count; i++)
        if (instruction->targets[i] != otherwise)
            emit_plain_line(body, TEXT(body, "    case %u: goto %s;", i, emit_label(body, instruction->targets[i])));
    emit_plain_line(body, TEXT(body, "    default: goto %s;", emit_label(body, otherwise)));
    emit_plain_line(body, "    }");
}

static void leave(emit_body *body, const ir_operand *operand) {
    const chb_parameter *result = &body->function->descriptor->result;
    const char *value;
    if (!result->type || result->type->kind == CHB_KIND_VOID)
        value = NULL;
    else if (result->flags & CHB_BY_ADDRESS)
        value = operand ? emit_address(body, operand, result->type) : "NULL";
    else if (!operand)
        value = emit_zero(body, result->type);
    else if (operand->take && ir_is_place(operand) && operand->kind != IR_LOCAL)
        value = emit_take(body, operand);
    else
        value = emit_bare(body, emit_value(body, operand, result->type));
    emit_statement(body, "return%s%s;", value ? " " : "", value ? value : "");
}

void emit_instruction(emit_body *body, const ir_instruction *instruction, const ir_block *next) {
    if (emit_is_expression(instruction)) {
        compute(body, instruction);
        return;
    }
    switch (instruction->op) {
    case IR_MOVE:
    case IR_INIT:
    case IR_ASSIGN: store(body, instruction); break;
    case IR_DROP: drop(body, &instruction->result); break;
    case IR_NEW: create(body, instruction); break;
    case IR_CHECK_NULL:
    case IR_CHECK_INDEX: emit_check(body, instruction); break;
    case IR_CHECK_STACK: emit_unwind_if(body, instruction, "!chb_check_stack(cx)"); break;
    case IR_POLL: emit_poll(body, instruction); break;
    case IR_CALL:
    case IR_CALL_VIRTUAL:
    case IR_CALL_DELEGATE: emit_call(body, instruction); break;
    case IR_JUMP: jump(body, instruction->targets[0], next); break;
    case IR_BRANCH:
    case IR_CATCH: branch(body, instruction, next); break;
    case IR_SWITCH: jump_table(body, instruction); break;
    case IR_RETURN: leave(body, instruction->operand_count ? instruction->operands : NULL); break;
    case IR_UNWIND: leave(body, NULL); break;
    default: emit_checked_arithmetic(body, instruction); break;
    }
}

/* Finds the temporaries that can be written as part of the expression that uses them. It is for the reader alone. */
#include "emit/body.h"

enum { DEEPEST_EXPRESSION = 4 };

typedef struct usage {
    uint32_t writes, reads;
    /* Of the expression that defines it. Within an era nothing is overwritten, so an expression keeps its value. */
    const ir_instruction *definition;
    uint32_t era, depth;
} usage;

static bool is_by_address(const emit_body *body, const ir_instruction *instruction, uint32_t operand) {
    if (instruction->op == IR_RETURN) return body->function->descriptor->result.flags & CHB_BY_ADDRESS;
    return ir_is_call(instruction) && operand < instruction->callee->parameter_count &&
           instruction->callee->parameters[operand].flags & CHB_BY_ADDRESS;
}

/* Whatever is not a plain read or write of a whole variable counts as several, which rules the variable out. */
static void count_place(usage *usages, const ir_operand *operand, uint32_t writes, uint32_t reads) {
    if (!ir_is_place(operand) || operand->kind == IR_GLOBAL) return;
    usage *variable = &usages[operand->variable];
    if (operand->kind == IR_LOCAL) variable->writes += operand->path ? 2 * writes : writes;
    variable->reads += ir_is_variable(operand) ? reads : 2;
    if (operand->kind == IR_ELEMENT && operand->index != IR_NO_ID) usages[operand->index].reads += 2;
}

static usage *count_usages(const emit_body *body) {
    const ir_function *function = body->function;
    usage *usages = NEW_ARRAY(body->arena, usage, function->variables.count);
    for (ir_id id = 0; id < function->descriptor->parameter_count; id++) usages[id].writes = 2;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            count_place(usages, &instruction->result, 1, 0);
            for (uint32_t i = 0; i < instruction->operand_count; i++) {
                bool may_change = instruction->operands[i].take || is_by_address(body, instruction, i);
                count_place(usages, &instruction->operands[i], may_change ? 2 : 0, 1);
            }
        }
    }
    return usages;
}

/* Whether it evaluates each operand once, before it changes anything. */
static bool accepts_expressions(const ir_instruction *user) {
    for (uint32_t i = 0; i < user->operand_count; i++)
        if (user->operands[i].take) return false;
    return user->op == IR_MOVE || (user->op >= IR_ADD && user->op <= IR_COMPARE) || user->op == IR_CALL ||
           user->op == IR_BRANCH || user->op == IR_SWITCH || user->op == IR_RETURN;
}

/* A C compiler that sees a narrow value or a truth value being compared, or a product used as one, may warn. */
static bool could_warn(const ir_instruction *definition, const ir_instruction *user) {
    if (!chb_type_is_integer(definition->result.type)) return false;
    bool is_narrow = definition->op == IR_MOVE || definition->op == IR_CONVERT || definition->op == IR_COMPARE;
    bool is_arithmetic = user->op >= IR_ADD && user->op <= IR_COMPLEMENT;
    if (is_narrow) return !is_arithmetic && user->op != IR_CALL && user->op != IR_RETURN;
    return definition->op == IR_MULTIPLY && !is_arithmetic;
}

/* Gives the depth of the deepest expression that it folded. */
static uint32_t fold_operands(emit_body *body, const usage *usages, const ir_instruction *user, uint32_t era) {
    uint32_t depth = 0;
    for (uint32_t i = 0; i < user->operand_count && accepts_expressions(user); i++) {
        if (!ir_is_variable(&user->operands[i])) continue;
        ir_id id = user->operands[i].variable;
        const usage *temporary = &usages[id];
        const ir_variable *variable = &body->function->variables.items[id];
        if (!temporary->definition || temporary->era != era || temporary->reads != 1) continue;
        if (variable->name || variable->is_pointer || chb_type_is_counted(variable->type)) continue;
        if (temporary->depth >= DEEPEST_EXPRESSION || could_warn(temporary->definition, user)) continue;
        body->variables[id].is_folded = true;
        if (temporary->depth > depth) depth = temporary->depth;
    }
    return depth;
}

void emit_choose_folds(emit_body *body) {
    usage *usages = count_usages(body);
    uint32_t era = 0;
    IR_EACH_BLOCK (block, body->function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            uint32_t depth = fold_operands(body, usages, instruction, era);
            usage *result = ir_is_variable(&instruction->result) ? &usages[instruction->result.variable] : NULL;
            if (result && body->loops.set_before[instruction->result.variable]) continue;
            if (result && result->writes == 1 && emit_is_expression(instruction))
                *result = (usage){result->writes, result->reads, instruction, era, depth + 1};
            else if (instruction->op != IR_CHECK_NULL && instruction->op != IR_CHECK_INDEX)
                era++;
        }
    }
}

/* Removes the temporaries that only carry a value from one instruction to the next: `t = a.x; u = t + 1; a.x = u`
 * becomes `a.x = a.x + 1`. */
#include "ir/passes.h"

enum { FARTHEST_LOAD = 12 };

static bool is_carrier(const ir_pass *pass, const ir_usage *usage, ir_id id) {
    const ir_variable *variable = ir_variable_of(pass, id);
    return usage[id].writes == 1 && usage[id].reads == 1 && !variable->is_owner && !variable->is_pointer &&
           !ir_is_kept(pass, id);
}

static bool can_write_directly(const ir_instruction *producer, const ir_operand *place) {
    if (!ir_is_same_storage(producer->result.type, place->type)) return false;
    if (ir_is_call(producer)) return ir_is_variable(place) && !ir_may_be_caught(producer);
    if (chb_type_is_object(place->type) || producer->op == IR_LENGTH) return ir_is_variable(place);
    return producer->op != IR_MOVE || !ir_is_in_memory(place) || !ir_is_in_memory(producer->operands) ||
           ir_is_same_storage(producer->operands->type, place->type);
}

static void forward_results(const ir_pass *pass, const ir_usage *usage, bool into_memory) {
    IR_EACH_BLOCK (block, pass->function) {
        ir_instruction *producer = NULL;
        IR_EACH_INSTRUCTION (move, block) {
            bool forwards =
                producer && move->op == IR_MOVE && ir_is_variable(move->operands) &&
                ir_is_variable(&producer->result) && producer->result.variable == move->operands->variable &&
                is_carrier(pass, usage, producer->result.variable) && (into_memory || ir_is_variable(&move->result)) &&
                can_write_directly(producer, &move->result);
            if (!forwards) {
                producer = move;
                continue;
            }
            producer->result = move->result;
            if (producer->op == IR_MOVE) producer->type = move->type;
            ir_remove(move);
        }
        ir_sweep(block);
    }
}

void ir_forward_results(const ir_pass *pass) { forward_results(pass, ir_count_usage(pass), false); }

static bool disturbs(const ir_pass *pass, ir_instruction *instruction, const ir_operand *place) {
    /* A release may free the object that the place is in. */
    if (instruction->op == IR_ASSIGN || instruction->op == IR_DROP) return true;
    if (ir_is_in_memory(place) && ir_may_change(pass, instruction, place)) return true;
    ir_mentions mentions;
    ir_find_mentions(instruction, &mentions);
    FOR_EACH (i, mentions) {
        ir_id variable = *mentions.items[i].variable;
        if (mentions.items[i].access != IR_READ && (variable == place->variable || variable == place->index))
            return true;
    }
    return false;
}

static bool accepts(const ir_instruction *user, uint32_t index, const ir_operand *source) {
    const ir_operand *operand = &user->operands[index];
    const chb_parameter *parameter = ir_parameter_of(user, index);
    if (parameter && (parameter->flags & CHB_BY_ADDRESS))
        return user->op == IR_CALL && (user->callee->flags & CHB_FUNCTION_PURE) &&
               (operand->path || source->type == operand->type);
    /* A value type is passed by its address to `invoke`, and the callee may change the place. */
    if (parameter && !operand->path && operand->type->kind == CHB_KIND_VALUE)
        return user->op == IR_CALL && (user->callee->flags & (CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED)) &&
               !chb_type_is_counted(operand->type);
    if (chb_type_is_object(operand->type)) return ir_is_store(user) || user->op == IR_COMPARE || user->op == IR_BRANCH;
    if (operand->path || ir_is_same_storage(source->type, operand->type)) return user->op != IR_CHECK_INDEX;
    return user->op == IR_CONVERT && ir_is_same_storage(source->type, user->type);
}

static void fold_operand(const ir_pass *pass, const ir_block *block, ir_instruction *user, uint32_t index) {
    ir_operand *operand = &user->operands[index];
    ir_instruction *load = user;
    do {
        if (load == block->instructions.items || user - load == FARTHEST_LOAD) return;
        load--;
    } while (!ir_is_variable(&load->result) || load->result.variable != operand->variable);
    if (load->op != IR_MOVE || !ir_is_place(load->operands) || !accepts(user, index, load->operands)) return;
    for (ir_instruction *between = load + 1; between < user; between++)
        if (disturbs(pass, between, load->operands)) return;
    for (uint32_t i = 0; i < user->operand_count; i++)
        if (user->operands[i].take) return;
    *operand = ir_follow(pass->arena, *load->operands, operand->path);
    ir_remove(load);
}

void ir_fold_operands(const ir_pass *pass) {
    IR_EACH_BLOCK (block, pass->function) {
        IR_EACH_INSTRUCTION (instruction, block)
            if (instruction->op == IR_KEEP) ir_remove(instruction);
        ir_sweep(block);
    }
    const ir_usage *usage = ir_count_usage(pass);
    forward_results(pass, usage, true);
    IR_EACH_BLOCK (block, pass->function) {
        IR_EACH_INSTRUCTION (user, block) {
            if (user->op == IR_MARK) continue;

            for (uint32_t i = user->operand_count; i-- > 0;)
                if (user->operands[i].kind == IR_LOCAL && is_carrier(pass, usage, user->operands[i].variable))
                    fold_operand(pass, block, user, i);
        }
        ir_sweep(block);
    }
}

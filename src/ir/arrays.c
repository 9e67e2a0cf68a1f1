/* Finds the variables whose arrays nothing else refers to. Such an array, at its end, can stand in for its own copy. */
#include "ir/arrays.h"

#include <cherub/string.h>

bool ir_keeps_array_private(const ir_instruction *user, uint32_t operand) {
    if (ir_calls_array_method(user)) return user->callee->parameters[operand].type == &chb_instance_type;
    if (user->op == IR_CALL) return user->callee == &chb_array_adopt_function && operand == 0;
    return user->op == IR_CHECK_NULL || user->op == IR_CHECK_INDEX || user->op == IR_LENGTH;
}

bool ir_has_simple_elements(const chb_type *array) {
    const chb_type *element = array->element;
    if (chb_type_is_object(element)) return array->element_flags & CHB_HANDLE;
    return element == &chb_string_type || !(element->release || element->assign);
}

static bool is_claim(const ir_instruction *call) {
    return call->op == IR_CALL && call->callee == &chb_array_claim_function;
}

static bool gives_private_array(const ir_instruction *definition, const bool *is_shared) {
    if (!ir_is_store(definition))
        return definition->op == IR_DROP || ir_makes_array(definition) || is_claim(definition);
    const ir_operand *source = definition->operands;
    return source->kind == IR_ZERO || (ir_is_variable(source) && source->take && !is_shared[source->variable]);
}

static const bool *find_shared(const ir_pass *pass) {
    bool *is_shared = NEW_ARRAY(pass->scratch, bool, pass->function->variables.count);
    FOR_EACH (id, pass->function->variables) {
        const ir_variable *variable = ir_variable_of(pass, id);
        is_shared[id] = !variable->is_owner || variable->type->kind != CHB_KIND_ARRAY || ir_is_parameter(pass, id);
    }
    for (bool again = true; again;) {
        again = false;
        IR_EACH_BLOCK (block, pass->function) {
            IR_EACH_INSTRUCTION (step, block) {
                for (uint32_t i = 0; i < step->operand_count; i++) {
                    const ir_operand *used = &step->operands[i];
                    if (used->kind == IR_LOCAL && !is_shared[used->variable] && !used->take &&
                        !ir_keeps_array_private(step, i))
                        again = is_shared[used->variable] = true;
                }
                const ir_operand *result = &step->result;
                if (result->kind == IR_LOCAL && !is_shared[result->variable] && !gives_private_array(step, is_shared))
                    again = is_shared[result->variable] = true;
            }
        }
    }
    return is_shared;
}

void ir_hand_over_arrays(const ir_pass *pass) {
    const bool *is_shared = NULL;
    IR_EACH_BLOCK (block, pass->function) {
        FOR_EACH (at, block->instructions) {
            ir_instruction *claim = &block->instructions.items[at];
            if (!is_claim(claim) || !ir_has_simple_elements(claim->operands->described_type)) continue;
            if (!is_shared) is_shared = find_shared(pass);
            ir_operand source = claim->operands[1];
            if (!ir_is_variable(&source) || is_shared[source.variable]) continue;
            ir_instruction move = ir_make_store(pass->arena, IR_INIT, claim->result, source);
            source.take = false;
            ir_instruction check = ir_make(pass->arena, IR_CHECK_NULL, &chb_object_type, 1, &source);
            check.handler = claim->handler;
            check.site = move.site = claim->site;
            *claim = move;
            ir_insert(pass->arena, block, at, check);
        }
    }
}

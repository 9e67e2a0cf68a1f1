/* Calls and returns. */
#include "vm/compiler.h"

#include <cherub/string.h>
#include <cherub/vector.h>

static vm_operand argument_slot(uint32_t from_last) {
    return (vm_operand){.mode = VM_MODE_R, .base = VM_FRAME, .offset = -(int32_t)(from_last * sizeof(chb_slot))};
}

static void pass(vm_compiler *compiler, const chb_parameter *parameter, const ir_operand *operand, vm_operand slot) {
    const chb_type *type = parameter->type->kind == CHB_KIND_GENERIC ? operand->type : parameter->type;
    if (parameter->flags & CHB_BY_ADDRESS || type->kind == CHB_KIND_VALUE)
        vm_move_address(compiler, slot, vm_operand_of(compiler, operand));
    else
        vm_transfer(compiler, type, slot, operand);
}

/* Whether another operand could see that this one has been taken. */
static bool may_be_shared(const ir_instruction *call, const ir_operand *taken) {
    if (taken->kind != IR_LOCAL) return true;
    for (const ir_operand *other = call->operands; other < call->operands + call->operand_count; other++)
        if (other != taken && ir_is_place(other) && other->variable == taken->variable) return true;
    return false;
}

/* Taken arguments go first if they can, since the call absorbs only the moves that come just before it. */
static void pass_arguments(vm_compiler *compiler, const ir_instruction *call) {
    enum { TAKEN_FIRST, LENT, TAKEN_LAST };
    uint32_t count = call->callee->parameter_count;
    for (int round = TAKEN_FIRST; round <= TAKEN_LAST; round++) {
        if (round == LENT && call->op == IR_CALL_DELEGATE)
            vm_move_pointer(compiler, argument_slot(count + 1), vm_operand_of(compiler, &call->operands[count]));
        for (uint32_t i = 0; i < count; i++) {
            const ir_operand *operand = &call->operands[i];
            if (round == (!operand->take ? LENT : may_be_shared(call, operand) ? TAKEN_LAST : TAKEN_FIRST))
                pass(compiler, &call->callee->parameters[i], operand, argument_slot(count - i));
        }
    }
}

static vm_operand result_of(vm_compiler *compiler, const ir_instruction *call) {
    const chb_parameter *result = &call->callee->result;
    if (call->result.kind != IR_NOTHING) return vm_operand_of(compiler, &call->result);
    if (!result->type || result->type->kind == CHB_KIND_VOID) return vm_in_register(VM_FRAME);
    if (result->flags & CHB_BY_ADDRESS || result->type == &chb_instance_type) return vm_pointer_temporary(compiler);
    return vm_temporary(compiler, result->type == &chb_element_type ? call->type->element : result->type);
}

static void choose_target(vm_compiler *compiler, const ir_instruction *source, vm_instruction *call) {
    const chb_function *callee = source->callee;
    bool is_virtual = source->op == IR_CALL_VIRTUAL;
    if (source->op == IR_CALL_DELEGATE) {
        call->operation = VM_CALL_DELEGATE;
    } else if (is_virtual && callee->owner->kind == CHB_KIND_INTERFACE) {
        call->operation = VM_CALL_INTERFACE;
        call->words[call->word_count++].type = callee->owner;
        call->words[call->word_count++].bits = callee->slot;
    } else if (is_virtual && callee->flags & CHB_FUNCTION_EVENT) {
        call->operation = VM_CALL_VIRTUAL;
        call->words[call->word_count++].bits = callee->slot;
    } else {
        call->operation = ir_body_of(compiler->loader->module, callee) ? VM_CALL : VM_CALL_C;
        call->words[call->word_count++].function = callee;
    }
}

void vm_translate_call(vm_compiler *compiler, const ir_instruction *source) {
    if (source->op == IR_CALL && vm_translate_intrinsic(compiler, source)) return;
    pass_arguments(compiler, source);
    vm_instruction call = {.effect = VM_IMPURE, .first_value = VM_OPERAND_COUNT, .source = source};
    call.size = source->operand_count * (uint32_t)sizeof(chb_slot);
    call.operands[VM_CALL_RESULT] = result_of(compiler, source);
    choose_target(compiler, source, &call);
    if (compiler->passed_size < call.size) compiler->passed_size = call.size;
    vm_add(compiler, call);
}

static vm_opcode return_for(const chb_type *type, uint32_t size) {
    if (size == 1 || size == 4 || size == 8) return size == 1 ? VM_RETURN_1 : size == 4 ? VM_RETURN_4 : VM_RETURN_8;
    return type == &chb_vec3_type ? VM_RETURN_VEC3 : type == &chb_string_type ? VM_RETURN_STRING : VM_RETURN_BYTES;
}

static vm_operand returned_value(vm_compiler *compiler, const chb_parameter *result, const ir_operand *operand) {
    if (result->flags & CHB_BY_ADDRESS) {
        vm_operand address = vm_pointer_temporary(compiler);
        vm_move_address(compiler, address, vm_operand_of(compiler, operand));
        return address;
    }
    if (!operand->take || operand->kind == IR_LOCAL) return vm_value_of(compiler, operand, result->type);
    vm_operand taken = vm_temporary(compiler, result->type);
    vm_transfer(compiler, result->type, taken, operand);
    return taken;
}

void vm_translate_return(vm_compiler *compiler, const ir_instruction *source) {
    const chb_function *function = compiler->function->descriptor;
    uint32_t size = vm_result_size(function);
    vm_instruction leave = {.operation = source->op == IR_UNWIND ? VM_UNWIND : VM_RETURN, .effect = VM_CONTROL};
    if (source->op == IR_RETURN && size) {
        leave.operation = return_for(function->result.type, size);
        leave.operands[0] = returned_value(compiler, &function->result, source->operands);
    }
    if (leave.operation == VM_UNWIND || leave.operation == VM_RETURN_BYTES) leave.words[leave.word_count++].bits = size;
    vm_add(compiler, leave);
}

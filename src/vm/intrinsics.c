/* Library functions that have an operation of their own, which calls the same inline function with no thunk. */
#include "vm/compiler.h"

typedef enum intrinsic_form {
    COMPUTES, /* a pure function of its arguments' values */
    UPDATES   /* `a += b` for the operation that computes `a + b` */
} intrinsic_form;

typedef struct intrinsic {
    const char *c_name;
    vm_opcode operation;
    intrinsic_form form;
} intrinsic;

/* clang-format off */
#define VECTOR_INTRINSICS(name, NAME) \
    {"chb_" name "_make", VM_MAKE_##NAME, COMPUTES}, \
    {"chb_" name "_add", VM_ADD_##NAME, COMPUTES}, \
    {"chb_" name "_subtract", VM_SUBTRACT_##NAME, COMPUTES}, \
    {"chb_" name "_multiply", VM_MULTIPLY_##NAME, COMPUTES}, \
    {"chb_" name "_divide", VM_DIVIDE_##NAME, COMPUTES}, \
    {"chb_" name "_negate", VM_NEGATE_##NAME, COMPUTES}, \
    {"chb_" name "_dot", VM_DOT_##NAME, COMPUTES}, \
    {"chb_" name "_length", VM_LENGTH_##NAME, COMPUTES}, \
    {"chb_" name "_normalized", VM_NORMALIZED_##NAME, COMPUTES}, \
    {"chb_" name "_add_assign", VM_ADD_##NAME, UPDATES}, \
    {"chb_" name "_subtract_assign", VM_SUBTRACT_##NAME, UPDATES}, \
    {"chb_" name "_multiply_assign", VM_MULTIPLY_##NAME, UPDATES}, \
    {"chb_" name "_divide_assign", VM_DIVIDE_##NAME, UPDATES}
/* clang-format on */

static const intrinsic intrinsics[] = {
    VECTOR_INTRINSICS("vec2", VEC2),
    VECTOR_INTRINSICS("vec3", VEC3),
    {"chb_vec3_cross", VM_CROSS_VEC3, COMPUTES},
    {"chb_sqrt", VM_SQRT, COMPUTES},
    {"chb_abs", VM_ABS, COMPUTES},
    {"chb_floor", VM_FLOOR, COMPUTES},
    {"chb_sin", VM_SIN, COMPUTES},
    {"chb_cos", VM_COS, COMPUTES},
    {"chb_string_length", VM_STRING_LENGTH, COMPUTES},
    {"chb_string_equals", VM_STRING_EQUALS, COMPUTES},
};

void vm_index_intrinsics(vm_loader *loader) {
    for (size_t i = 0; i < CHB_COUNT(intrinsics); i++)
        chb_map_set_text(&loader->arena, &loader->intrinsics, intrinsics[i].c_name, &intrinsics[i]);
}

bool vm_translate_intrinsic(vm_compiler *compiler, const ir_instruction *call) {
    const chb_function *callee = call->callee;
    const intrinsic *found =
        callee->symbol && callee->c_name ? chb_map_get_text(&compiler->loader->intrinsics, callee->c_name) : NULL;
    if (!found) return false;
    if (found->form == COMPUTES && call->result.kind == IR_NOTHING) return true;

    vm_instruction instruction = {found->operation, VM_PURE, .first_value = 1};
    instruction.commutes = found->operation == VM_ADD_VEC2 || found->operation == VM_ADD_VEC3;
    for (uint32_t i = 0; i < call->operand_count; i++)
        instruction.operands[i + 1] = vm_value_of(compiler, &call->operands[i], callee->parameters[i].type);
    instruction.operands[0] = found->form == UPDATES ? instruction.operands[1] : vm_operand_of(compiler, &call->result);
    instruction.size = vm_size_of(found->form == UPDATES ? call->operands[0].type : call->result.type);
    vm_add(compiler, instruction);
    return true;
}

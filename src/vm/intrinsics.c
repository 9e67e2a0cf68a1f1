/* Library functions that have an operation of their own, which calls the same inline function with no thunk. */
#include "vm/compiler.h"

typedef enum intrinsic_form {
    COMPUTES, /* a pure function of its arguments' values */
    CHOOSES,  /* the same, of arguments that have the type of the result; other overloads convert theirs */
    UPDATES,  /* `a += b` for the operation that computes `a + b` */
    ACTS      /* may fail, or change its arguments */
} intrinsic_form;

typedef struct intrinsic {
    const char *c_name;
    vm_opcode operation;
    intrinsic_form form;
} intrinsic;

/* clang-format off */
#define OPERATOR(name, NAME) {"chb_" name, VM_##NAME, COMPUTES}, {"chb_" name "_assign", VM_##NAME, UPDATES}
#define OPERATORS(name, NAME) \
    OPERATOR(name "_add", ADD_##NAME), OPERATOR(name "_subtract", SUBTRACT_##NAME), \
    OPERATOR(name "_multiply", MULTIPLY_##NAME), OPERATOR(name "_divide", DIVIDE_##NAME)
#define VECTOR_INTRINSICS(name, NAME) \
    OPERATORS(name, NAME), \
    {"chb_" name "_make", VM_MAKE_##NAME, COMPUTES}, \
    {"chb_" name "_negate", VM_NEGATE_##NAME, COMPUTES}, \
    {"chb_" name "_dot", VM_DOT_##NAME, COMPUTES}, \
    {"chb_" name "_distance", VM_DISTANCE_##NAME, COMPUTES}, \
    {"chb_" name "_length", VM_LENGTH_##NAME, COMPUTES}, \
    {"chb_" name "_normalized", VM_NORMALIZED_##NAME, COMPUTES}
#define ORDERING(name, NAME) \
    {"chb_min_" name, VM_MIN_##NAME, CHOOSES}, {"chb_max_" name, VM_MAX_##NAME, CHOOSES}, \
    {"chb_clamp_" name, VM_CLAMP_##NAME, CHOOSES}
/* clang-format on */

static const intrinsic intrinsics[] = {
    VECTOR_INTRINSICS("vec2", VEC2),
    VECTOR_INTRINSICS("vec3", VEC3),
    OPERATORS("fixed", FIXED),
    {"chb_fixed_compare", VM_COMPARE_FIXED, COMPUTES},
    {"chb_vec3_cross", VM_CROSS_VEC3, COMPUTES},
    ORDERING("int", I32),
    ORDERING("float", F32),
    {"chb_lerp", VM_LERP, COMPUTES},
    {"chb_sqrt", VM_SQRT, COMPUTES},
    {"chb_abs", VM_ABS, COMPUTES},
    {"chb_floor", VM_FLOOR, COMPUTES},
    {"chb_sin", VM_SIN, COMPUTES},
    {"chb_cos", VM_COS, COMPUTES},
    {"chb_string_length", VM_STRING_LENGTH, COMPUTES},
    {"chb_string_equals", VM_STRING_EQUALS, COMPUTES},
    {"chb_string_add", VM_STRING_ADD, ACTS},
    {"chb_string_append", VM_STRING_APPEND, ACTS},
    {"chb_string_at", VM_STRING_AT, ACTS},
    {"chb_string_writable_at", VM_STRING_WRITABLE_AT, ACTS},
    {"chb_array_is_empty", VM_ARRAY_IS_EMPTY, COMPUTES},
    {"chb_array_insert_last", VM_ARRAY_INSERT_LAST, ACTS},
    {"chb_array_remove_at", VM_ARRAY_REMOVE_AT, ACTS},
    {"chb_array_remove_last", VM_ARRAY_REMOVE_LAST, ACTS},
};

void vm_index_intrinsics(vm_loader *loader) {
    for (size_t i = 0; i < CHB_COUNT(intrinsics); i++)
        chb_map_set_text(&loader->arena, &loader->intrinsics, intrinsics[i].c_name, &intrinsics[i]);
}

/* An array is named by the place at which it starts, so that the operand does the work of its null check. */
static vm_operand argument_of(vm_compiler *compiler, const intrinsic *found, const chb_parameter *parameter,
                              const ir_operand *operand) {
    if (parameter->type == &chb_instance_type)
        return vm_in_memory(vm_register_with(compiler, operand, &chb_object_type).base, 0);
    vm_operand place = vm_value_of(compiler, operand, parameter->type);
    /* An address that is returned may point into the argument. */
    if (found->form == ACTS && parameter->flags & CHB_BY_ADDRESS && place.mode == VM_MODE_R)
        compiler->registers.items[place.base].is_addressed = true;
    return place;
}

bool vm_translate_intrinsic(vm_compiler *compiler, const ir_instruction *call) {
    const chb_function *callee = call->callee;
    const intrinsic *found =
        callee->symbol && callee->c_name ? chb_map_get_text(&compiler->loader->intrinsics, callee->c_name) : NULL;
    bool has_result = vm_result_size(callee) != 0;
    if (!found || (has_result && call->result.kind == IR_NOTHING)) return false;
    for (uint32_t i = 0; found->form == CHOOSES && i < callee->parameter_count; i++)
        if (callee->parameters[i].type != callee->result.type) return false;

    vm_instruction instruction = {found->operation, found->form == ACTS ? VM_IMPURE : VM_PURE, .first_value = 1,
                                  .size = vm_result_size(callee), .source = call};
    instruction.commutes = found->operation == VM_ADD_VEC2 || found->operation == VM_ADD_VEC3;
    vm_operand *operand = instruction.operands + (has_result || found->form == UPDATES);
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (!(callee->parameters[i].flags & CHB_HIDDEN))
            *operand++ = argument_of(compiler, found, &callee->parameters[i], &call->operands[i]);
    if (found->form == UPDATES) {
        instruction.operands[0] = instruction.operands[1];
        instruction.size = call->operands[0].type->size;
    } else if (has_result) {
        instruction.operands[0] = vm_operand_of(compiler, &call->result);
    }
    vm_add(compiler, instruction);
    return true;
}

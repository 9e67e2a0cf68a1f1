/* The operations for arithmetic, conversions and comparisons. */
#include "vm/compiler.h"

typedef enum number_class { I32, U32, I64, U64, F32, F64, CLASS_COUNT } number_class;

static number_class class_of(const chb_type *type) {
    switch (type->kind) {
    case CHB_KIND_UINT32: return U32;
    case CHB_KIND_INT64: return I64;
    case CHB_KIND_UINT64: return U64;
    case CHB_KIND_FLOAT: return F32;
    case CHB_KIND_DOUBLE: return F64;
    default: return vm_size_of(type) == 8 ? U64 : I32;
    }
}

#define INTEGERS(name) VM_##name##_I32, VM_##name##_I32, VM_##name##_I64, VM_##name##_I64
#define BY_SIGN(name) VM_##name##_I32, VM_##name##_U32, VM_##name##_I64, VM_##name##_U64
#define REALS(name) VM_##name##_F32, VM_##name##_F64

static const vm_opcode arithmetic[][CLASS_COUNT] = {
    [IR_ADD] = {INTEGERS(ADD), REALS(ADD)},
    [IR_SUBTRACT] = {INTEGERS(SUBTRACT), REALS(SUBTRACT)},
    [IR_MULTIPLY] = {INTEGERS(MULTIPLY), REALS(MULTIPLY)},
    [IR_DIVIDE] = {BY_SIGN(DIVIDE), REALS(DIVIDE)},
    [IR_MODULO] = {BY_SIGN(MODULO), REALS(MODULO)},
    [IR_POWER] = {BY_SIGN(POWER), REALS(POWER)},
    [IR_AND] = {INTEGERS(AND)},
    [IR_OR] = {INTEGERS(OR)},
    [IR_XOR] = {INTEGERS(XOR)},
    [IR_SHIFT_LEFT] = {INTEGERS(SHIFT_LEFT)},
    [IR_SHIFT_RIGHT] = {BY_SIGN(SHIFT_RIGHT)},
    [IR_NEGATE] = {INTEGERS(NEGATE), REALS(NEGATE)},
    [IR_COMPLEMENT] = {INTEGERS(COMPLEMENT)},
};

static const vm_opcode tests[][CLASS_COUNT] = {
    [IR_EQUAL] = {INTEGERS(IF_EQUAL), REALS(IF_EQUAL)},
    [IR_NOT_EQUAL] = {INTEGERS(IF_NOT_EQUAL), REALS(IF_NOT_EQUAL)},
    [IR_LESS] = {BY_SIGN(IF_LESS), REALS(IF_LESS)},
    [IR_NOT_LESS] = {BY_SIGN(IF_NOT_LESS), REALS(IF_NOT_LESS)},
    [IR_AT_MOST] = {BY_SIGN(IF_AT_MOST), REALS(IF_AT_MOST)},
    [IR_NOT_AT_MOST] = {BY_SIGN(IF_NOT_AT_MOST), REALS(IF_NOT_AT_MOST)},
};

static const vm_opcode comparisons[][CLASS_COUNT] = {
    [IR_EQUAL / 2] = {INTEGERS(COMPARE_EQUAL), REALS(COMPARE_EQUAL)},
    [IR_LESS / 2] = {BY_SIGN(COMPARE_LESS), REALS(COMPARE_LESS)},
    [IR_AT_MOST / 2] = {BY_SIGN(COMPARE_AT_MOST), REALS(COMPARE_AT_MOST)},
};

static uint32_t ceiling_log2(uint32_t number) {
    uint32_t exponent = 0;
    while (((uint64_t)1 << exponent) < number) exponent++;
    return exponent;
}

/* Rounded up, with 31 bits more than the divisor has: exact for every 32-bit signed dividend. */
static vm_word reciprocal_of(uint32_t divisor) {
    uint32_t shift = 31 + ceiling_log2(divisor);
    return (vm_word){.at = {(int32_t)shift, (int32_t)(((uint64_t)1 << shift) / divisor + 1)}};
}

static void avoid_division(vm_instruction *division) {
    vm_operand *right = &division->operands[2];
    vm_opcode operation = division->operation;
    uint32_t divisor = (uint32_t)right->bits;
    if (right->mode != VM_MODE_K || (int32_t)divisor < 2) return;
    if (operation == VM_DIVIDE_I32 || operation == VM_MODULO_I32) {
        division->operation = operation == VM_DIVIDE_I32 ? VM_DIVIDE_BY_CONSTANT : VM_MODULO_BY_CONSTANT;
        division->words[division->word_count++] = reciprocal_of(divisor);
        if (operation == VM_MODULO_I32) division->words[division->word_count++].bits = divisor;
        *right = (vm_operand){0};
    } else if ((operation == VM_DIVIDE_U32 || operation == VM_MODULO_U32) && (divisor & (divisor - 1)) == 0) {
        division->operation = operation == VM_DIVIDE_U32 ? VM_SHIFT_RIGHT_U32 : VM_AND_I32;
        right->bits = operation == VM_DIVIDE_U32 ? ceiling_log2(divisor) : divisor - 1;
    }
}

void vm_translate_arithmetic(vm_compiler *compiler, const ir_instruction *source) {
    ir_op op = source->op;
    vm_instruction instruction = {arithmetic[op][class_of(source->type)], source->handler ? VM_IMPURE : VM_PURE,
                                  .first_value = 1, .size = source->type->size, .source = source};
    instruction.commutes = op == IR_ADD || op == IR_MULTIPLY || op == IR_AND || op == IR_OR || op == IR_XOR;
    instruction.operands[0] = vm_operand_of(compiler, &source->result);
    for (uint32_t i = 0; i < source->operand_count; i++)
        instruction.operands[i + 1] = vm_operand_of(compiler, &source->operands[i]);

    vm_operand *right = &instruction.operands[2];
    if (instruction.operation == VM_SUBTRACT_I32 && right->mode == VM_MODE_K) {
        instruction.operation = VM_ADD_I32;
        right->bits = 0 - right->bits;
    }
    avoid_division(&instruction);
    vm_add(compiler, instruction);
}

static void convert_integer(vm_compiler *compiler, const chb_type *to_type, vm_operand to, const chb_type *from_type,
                            vm_operand from) {
    static const vm_opcode to_float[CLASS_COUNT] = {VM_I32_TO_F32, VM_U32_TO_F32, VM_I64_TO_F32, VM_U64_TO_F32};
    static const vm_opcode to_double[CLASS_COUNT] = {VM_I32_TO_F64, VM_U32_TO_F64, VM_I64_TO_F64, VM_U64_TO_F64};
    if (chb_type_is_integer(to_type)) {
        vm_move_integer(compiler, to_type, to, from_type, from);
    } else if (from_type->size < 4) {
        vm_operand extended = vm_temporary(compiler, &chb_int32_type);
        vm_move_integer(compiler, &chb_int32_type, extended, from_type, from);
        convert_integer(compiler, to_type, to, &chb_int32_type, extended);
    } else {
        const vm_opcode *conversions = to_type->kind == CHB_KIND_FLOAT ? to_float : to_double;
        vm_add_unary(compiler, conversions[class_of(from_type)], to_type->size, to, from);
    }
}

static void convert_real(vm_compiler *compiler, const chb_type *to_type, vm_operand to, bool is_float,
                         vm_operand from) {
    if (to_type->kind == (is_float ? CHB_KIND_FLOAT : CHB_KIND_DOUBLE)) {
        vm_move(compiler, to_type, to, from);
    } else if (chb_type_is_real(to_type)) {
        vm_add_unary(compiler, is_float ? VM_F32_TO_F64 : VM_F64_TO_F32, to_type->size, to, from);
    } else if (to_type->size == 8) {
        vm_add_unary(compiler, is_float ? VM_F32_TO_I64 : VM_F64_TO_I64, 8, to, from);
    } else {
        vm_operand whole = to_type->size == 4 ? to : vm_temporary(compiler, &chb_int32_type);
        vm_add_unary(compiler, is_float ? VM_F32_TO_I32 : VM_F64_TO_I32, 4, whole, from);
        vm_move(compiler, to_type, to, whole);
    }
}

void vm_translate_conversion(vm_compiler *compiler, const ir_instruction *source) {
    vm_operand from = vm_value_of(compiler, &source->operands[0], source->type);
    vm_operand to = vm_operand_of(compiler, &source->result);
    if (chb_type_is_real(source->type))
        convert_real(compiler, source->result.type, to, source->type->kind == CHB_KIND_FLOAT, from);
    else
        convert_integer(compiler, source->result.type, to, source->type, from);
}

void vm_translate_comparison(vm_compiler *compiler, const ir_instruction *source) {
    vm_instruction comparison = {comparisons[source->condition / 2][class_of(source->type)],
                                 VM_PURE,
                                 .first_value = 1,
                                 .size = 4,
                                 .word_count = 1,
                                 .words = {{.bits = source->condition % 2}}};
    comparison.operands[0] = vm_operand_of(compiler, &source->result);
    for (int i = 0; i < 2; i++) comparison.operands[i + 1] = vm_operand_of(compiler, &source->operands[i]);
    vm_add(compiler, comparison);
}

/* The shapes of tests want an element on the left and a constant on the right. */
static int preference_for_left(const vm_operand *operand) {
    return vm_is_element(operand) ? 2 : operand->mode != VM_MODE_K;
}

void vm_translate_test(vm_compiler *compiler, const ir_instruction *source, bool opposite, ir_block **target) {
    static const ir_condition mirrored[] = {IR_EQUAL, IR_NOT_EQUAL, IR_NOT_AT_MOST, IR_AT_MOST, IR_NOT_LESS, IR_LESS};
    ir_condition condition = source->condition ^ opposite;
    vm_operand left = vm_operand_of(compiler, &source->operands[0]);
    vm_operand right = vm_operand_of(compiler, &source->operands[1]);
    bool swaps = !chb_type_is_real(source->type) && preference_for_left(&right) > preference_for_left(&left);
    vm_add(compiler, (vm_instruction){tests[swaps ? mirrored[condition] : condition][class_of(source->type)],
                                      VM_CONTROL, .operands = {swaps ? right : left, swaps ? left : right},
                                      .targets = target, .target_count = 1});
}

/* Works out an instruction whose operands are constants. Arithmetic on real numbers is left to the compiler of the
 * language, which has folded most of it already. */
#include "ir/passes.h"
#include "support/integers.h"

#include <string.h>

static bool is_integer(const ir_operand *operand) {
    return operand->kind == IR_NUMBER && chb_type_is_integer(operand->type);
}

static void become_move(ir_instruction *instruction, ir_operand source) {
    instruction->op = IR_MOVE;
    instruction->type = instruction->result.type;
    instruction->operands[0] = source;
    instruction->operand_count = 1;
}

static void become_jump(const ir_pass *pass, ir_instruction *instruction, uint32_t target) {
    const chb_site *site = instruction->site;
    *instruction = ir_make_jump(pass->arena, instruction->targets[target]);
    instruction->site = site;
}

bool ir_holds(ir_condition condition, int order) {
    bool plain = condition <= IR_NOT_EQUAL ? order == 0 : condition <= IR_NOT_LESS ? order < 0 : order <= 0;
    return plain != (condition % 2 == 1);
}

static bool decide(const ir_instruction *test, bool *holds) {
    const ir_operand *a = &test->operands[0], *b = &test->operands[1];
    int order = 0;
    if (is_integer(a) && is_integer(b)) {
        uint64_t sign = ir_is_signed(test->type) ? (uint64_t)1 << 63 : 0;
        uint64_t left = ir_number(test->type, a->bits).bits ^ sign, right = ir_number(test->type, b->bits).bits ^ sign;
        order = left < right ? -1 : left > right;
    } else if (a->kind != IR_ZERO || b->kind != IR_ZERO) {
        return false;
    }
    *holds = ir_holds(test->condition, order);
    return true;
}

static bool is_harmless_divisor(const chb_type *type, const ir_operand *divisor) {
    if (divisor->kind != IR_NUMBER) return false;
    uint64_t bits = ir_number(type, divisor->bits).bits;
    if (chb_type_is_real(type)) return (bits & ~((uint64_t)1 << (type->size * 8 - 1))) != 0;
    return bits != 0 && !(ir_is_signed(type) && bits == UINT64_MAX);
}

static void convert_integer(ir_instruction *conversion) {
    const chb_type *to = conversion->result.type;
    uint64_t bits = ir_number(conversion->type, conversion->operands[0].bits).bits;
    if (to->kind == CHB_KIND_DOUBLE) {
        double real = ir_is_signed(conversion->type) ? (double)(int64_t)bits : (double)bits;
        memcpy(&bits, &real, sizeof real);
    } else if (to->kind == CHB_KIND_FLOAT) {
        float real = ir_is_signed(conversion->type) ? (float)(int64_t)bits : (float)bits;
        uint32_t narrow;
        memcpy(&narrow, &real, sizeof real);
        bits = narrow;
    }
    become_move(conversion, ir_number(to, bits));
}

static void compute(ir_instruction *instruction) {
    uint64_t a = instruction->operands[0].bits, b = instruction->operands[1].bits;
    uint64_t result = instruction->op == IR_ADD ? a + b : instruction->op == IR_SUBTRACT ? a - b : a * b;
    become_move(instruction, ir_number(instruction->result.type, result));
}

static void store_constant(chb_slot *slot, const chb_type *type, uint64_t bits) {
    switch (type->size) {
    case 1: slot->u8 = (uint8_t)bits; break;
    case 2: slot->u16 = (uint16_t)bits; break;
    case 4: slot->u32 = (uint32_t)bits; break;
    default: slot->u64 = bits;
    }
}

static ir_operand load_constant(const chb_slot *slot, const chb_type *type) {
    return ir_number(type, chb_stored_bits(slot, type->size));
}

static void widen_float(ir_instruction *conversion) {
    chb_slot value;
    store_constant(&value, &chb_float_type, conversion->operands->bits);
    become_move(conversion, load_constant(&(chb_slot){.f64 = value.f32}, &chb_double_type));
}

/* Whether an IR_NUMBER can hold any value of the type. */
static bool has_constants(const chb_type *type) {
    if (type->kind != CHB_KIND_VALUE) return chb_type_is_number(type);
    return type->field_count == 1 && chb_type_is_number(type->fields->type) && type->fields->type->size == type->size;
}

static void fold_call(ir_instruction *call) {
    enum { MOST_ARGUMENTS = 4 };
    const chb_function *callee = call->callee;
    if (!(callee->flags & CHB_FUNCTION_FOLDS) || call->result.kind == IR_NOTHING) return;
    if (!call->operand_count || call->operand_count > MOST_ARGUMENTS || !has_constants(call->result.type)) return;
    chb_slot values[MOST_ARGUMENTS], arguments[MOST_ARGUMENTS], result;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const ir_operand *operand = &call->operands[i];
        const chb_type *type = callee->parameters[i].type;
        if (!has_constants(type) || (operand->kind != IR_NUMBER && operand->kind != IR_ZERO)) return;
        store_constant(&values[i], type, operand->kind == IR_NUMBER ? operand->bits : 0);
        arguments[i] = type->kind == CHB_KIND_VALUE ? (chb_slot){.address = &values[i]} : values[i];
    }
    callee->invoke(NULL, callee, arguments, &result);
    become_move(call, load_constant(&result, call->result.type));
    call->callee = NULL;
    call->handler = NULL;
}

bool ir_evaluate(const ir_pass *pass, ir_instruction *instruction) {
    ir_operand *a = instruction->operands;
    bool holds = false;
    switch (instruction->op) {
    case IR_MOVE:
        if (is_integer(a))
            *a = ir_number(instruction->result.type,
                           instruction->result.type == &chb_bool_type ? a->bits != 0 : a->bits);
        return false;
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
        if (is_integer(a) && is_integer(a + 1))
            compute(instruction);
        else if (is_integer(a + 1) && a[1].bits == (instruction->op == IR_MULTIPLY))
            become_move(instruction, *a);
        return false;
    case IR_DIVIDE:
    case IR_MODULO:
        if (is_harmless_divisor(instruction->type, a + 1)) instruction->handler = NULL;
        return false;
    case IR_CONVERT:
        if (is_integer(a))
            convert_integer(instruction);
        else if (a->kind == IR_NUMBER && a->type == &chb_float_type && instruction->result.type == &chb_double_type)
            widen_float(instruction);
        return false;
    case IR_CALL: fold_call(instruction); return false;
    case IR_CAST:
        if (a->kind == IR_ZERO || chb_type_is_a(a->type, instruction->type)) become_move(instruction, *a);
        return false;
    case IR_COMPARE:
        if (decide(instruction, &holds)) become_move(instruction, ir_number(instruction->result.type, holds));
        return false;
    case IR_BRANCH:
        if (!decide(instruction, &holds)) return false;
        become_jump(pass, instruction, !holds);
        return true;
    case IR_SWITCH:
        if (!is_integer(a)) return false;
        become_jump(pass, instruction,
                    (uint32_t)a->bits < instruction->target_count ? (uint32_t)a->bits : instruction->target_count - 1);
        return true;
    default: return false;
    }
}

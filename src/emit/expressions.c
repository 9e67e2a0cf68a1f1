/* The instructions that only compute a value. */
#include "emit/body.h"
#include "emit/dispatch.h"
#include "support/integers.h"

#include <string.h>

/* Past this many classes, a cast asks the runtime. */
enum { MOST_CAST_GUARDS = 4 };

/* The names in <cherub/arithmetic.h>, and the operators that mean the same for real and for unsigned numbers. */
static const struct {
    const char *name, *operator_text;
} operations[] = {
    [IR_ADD] = {"add", "+"},
    [IR_SUBTRACT] = {"subtract", "-"},
    [IR_MULTIPLY] = {"multiply", "*"},
    [IR_DIVIDE] = {"divide", NULL},
    [IR_MODULO] = {"modulo", NULL},
    [IR_POWER] = {"power", NULL},
    [IR_AND] = {"and", NULL},
    [IR_OR] = {"or", NULL},
    [IR_XOR] = {"xor", NULL},
    [IR_SHIFT_LEFT] = {"shift_left", NULL},
    [IR_SHIFT_RIGHT] = {"shift_right", NULL},
    [IR_NEGATE] = {"negate", NULL},
    [IR_COMPLEMENT] = {"complement", NULL},
};

static const char *suffix_of(const chb_type *type) {
    switch (type->kind) {
    case CHB_KIND_FLOAT: return "f32";
    case CHB_KIND_DOUBLE: return "f64";
    case CHB_KIND_INT64: return "i64";
    case CHB_KIND_UINT64: return "u64";
    case CHB_KIND_UINT32: return "u32";
    default: return "i32";
    }
}

static const char *operand_list(emit_body *body, const ir_instruction *instruction) {
    const char *a = emit_bare(body, emit_value(body, &instruction->operands[0], instruction->type));
    if (instruction->operand_count == 1) return a;
    bool is_shift = instruction->op == IR_SHIFT_LEFT || instruction->op == IR_SHIFT_RIGHT;
    const chb_type *type = is_shift ? &chb_uint32_type : instruction->type;
    return TEXT(body, "%s, %s", a, emit_bare(body, emit_value(body, &instruction->operands[1], type)));
}

static const char *arithmetic(emit_body *body, const ir_instruction *instruction) {
    const chb_type *type = instruction->type;
    const char *operator_text = operations[instruction->op].operator_text;
    if (!operator_text || !(chb_type_is_real(type) || chb_type_is_unsigned(type)))
        return TEXT(body, "chb_%s_%s(%s)", operations[instruction->op].name, suffix_of(type),
                    operand_list(body, instruction));
    const char *a = emit_value(body, &instruction->operands[0], type);
    return TEXT(body, "(%s %s %s)", a, operator_text, emit_value(body, &instruction->operands[1], type));
}

void emit_checked_arithmetic(emit_body *body, const ir_instruction *instruction) {
    const char *result = emit_temporary(body, emit_c_type(instruction->type), "checked");
    emit_unwind_if(body, instruction,
                   TEXT(body, "!chb_checked_%s_%s(cx, %s, &%s)", operations[instruction->op].name,
                        suffix_of(instruction->type), operand_list(body, instruction), result));
    if (instruction->result.kind != IR_NOTHING)
        emit_statement(body, "%s%s;", emit_assignment(body, &instruction->result), result);
}

static bool is_zero(const ir_operand *operand) {
    return operand->kind == IR_ZERO || (operand->kind == IR_NUMBER && operand->bits == 0);
}

/* Whether C compilers would say that it is always true or always false. */
static bool is_foregone(const ir_instruction *instruction, ir_condition condition, const char *a, const char *b) {
    if (chb_type_is_real(instruction->type)) return false;
    if (strcmp(a, b) == 0) return true;
    if (!chb_type_is_unsigned(instruction->type) || condition < IR_LESS) return false;
    return is_zero(&instruction->operands[condition < IR_AT_MOST]);
}

const char *emit_condition(emit_body *body, const ir_instruction *instruction, ir_condition condition) {
    static const char *const operators[] = {"==", "!=", "<", ">=", "<=", ">"};
    const chb_type *type = instruction->type;
    const char *a = emit_value(body, &instruction->operands[0], type);
    const char *b = emit_value(body, &instruction->operands[1], type);
    if (is_foregone(instruction, condition, a, b)) {
        const char *cast = chb_type_is_number(type) ? "" : "(uintptr_t)";
        return TEXT(body, "(chb_order(%s%s, %s%s) %s 0)", cast, a, cast, b, operators[condition]);
    }
    if (chb_type_is_real(type) && (condition == IR_NOT_LESS || condition == IR_NOT_AT_MOST))
        return TEXT(body, "!(%s %s %s)", a, operators[condition ^ 1], b);
    return TEXT(body, "(%s %s %s)", a, operators[condition], b);
}

static const char *conversion(emit_body *body, const ir_instruction *instruction) {
    const chb_type *from = instruction->type, *to = instruction->result.type;
    const ir_operand *operand = &instruction->operands[0];
    const char *a = emit_value(body, operand, from);
    if (!chb_type_is_real(from) || chb_type_is_real(to)) return TEXT(body, "(%s)%s", emit_c_type(to), a);
    a = TEXT(body, "chb_%s_to_%s(%s)", suffix_of(from), suffix_of(to), emit_bare(body, a));
    return to->kind == CHB_KIND_ENUM || to->size >= sizeof(int32_t) ? a : TEXT(body, "(%s)%s", emit_c_type(to), a);
}

static const char *object_cast(emit_body *body, const ir_instruction *instruction) {
    const chb_type *type = instruction->type;
    const char *a = emit_value(body, &instruction->operands[0], NULL);
    const emit_classes *classes = emit_receivers_of(body->unit->program, type);
    if (type->symbol || !classes->count || classes->count > MOST_CAST_GUARDS || !ir_is_variable(instruction->operands))
        return TEXT(body, "chb_object_cast(%s, %s)", a, emit_use_type(body->unit, type));
    chb_text test = {.arena = body->arena};
    FOR_EACH (i, *classes)
        chb_text_format(&test, "%s%s->type == %s", i ? " || " : "", a, emit_use_type(body->unit, classes->items[i]));
    return TEXT(body, "(%s && (%s) ? %s : NULL)", a, test.data, a);
}

static const char *length_of(emit_body *body, const ir_operand *array) {
    const char *view = emit_view(body, array);
    return view ? TEXT(body, "%s.length", view) : TEXT(body, "CHB_LENGTH(%s)", emit_value(body, array, NULL));
}

static bool is_pure_call(const ir_instruction *call) {
    const chb_function *callee = call->callee;
    if (!(callee->flags & CHB_FUNCTION_PURE) || !callee->c_name || !callee->symbol) return false;
    if (call->result.kind == IR_NOTHING || callee->result.flags & CHB_BY_ADDRESS) return false;
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        if (callee->parameters[i].flags & (CHB_OUT | CHB_OWNED)) return false;
    return !chb_type_is_counted(call->result.type);
}

bool emit_is_expression(const ir_instruction *instruction) {
    if (instruction->handler) return false;
    if (instruction->op == IR_CALL) return is_pure_call(instruction);
    if (instruction->op == IR_MOVE) return !instruction->operands[0].take;
    return (instruction->op >= IR_ADD && instruction->op <= IR_LENGTH) || instruction->op == IR_CAST;
}

/* Gives an expression of the type `actual` the result's type, as a store would. */
static const char *as_result(emit_body *body, const ir_instruction *instruction, const char *text,
                             const chb_type *actual) {
    const chb_type *wanted = instruction->result.type;
    if (!chb_type_is_integer(wanted) || strcmp(emit_c_type(actual), emit_c_type(wanted)) == 0) return text;
    return TEXT(body, "(%s)%s", emit_c_type(wanted), text);
}

const char *emit_expression(emit_body *body, const ir_instruction *instruction) {
    const ir_operand *a = instruction->operands;
    switch (instruction->op) {
    case IR_MOVE:
        if (emit_is_pointer(body, &instruction->result) && a->kind == IR_ZERO) return "NULL";
        return emit_value(body, a, instruction->result.type);
    case IR_CONVERT: return conversion(body, instruction);
    case IR_COMPARE:
        return as_result(body, instruction, emit_condition(body, instruction, instruction->condition), &chb_int32_type);
    case IR_LENGTH: return as_result(body, instruction, length_of(body, a), &chb_uint32_type);
    case IR_CAST: return object_cast(body, instruction);
    case IR_CALL:
        return as_result(body, instruction, emit_pure_call(body, instruction), instruction->callee->result.type);
    default: return as_result(body, instruction, arithmetic(body, instruction), instruction->type);
    }
}

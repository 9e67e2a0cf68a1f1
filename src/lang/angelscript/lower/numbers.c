/* The opcodes that compute, convert and move numbers. */
#include "lang/angelscript/lower/lower.h"

static const chb_type *const class_types[] = {&chb_int32_type, &chb_float_type, &chb_int64_type, &chb_double_type};

static number_class class_of(const chb_type *type) {
    return (type->size == 8 ? CLASS_INT64 : CLASS_INT32) + chb_type_is_real(type);
}

static ir_operand variable_of(lowering *l, slot *holder, number_class which) {
    if (holder->numbers[which] == IR_NO_ID)
        holder->numbers[which] = ir_add_variable(l->arena, l->function, (ir_variable){.type = class_types[which]});
    return ir_local(l->function, holder->numbers[which]);
}

static const char *name_of(const lowering *l, const slot *holder, number_class which) {
    const as_variable *variable = as_variable_in(l, holder);
    return variable && class_of(variable->type.type) == which ? variable->name : NULL;
}

static bool holds_constant(const lowering *l, const slot *holder) {
    return holder->known_in == l->block && holder->is_constant;
}

static void write_constant(lowering *l, slot *to) {
    for (number_class each = to->known; each <= to->known + 1; each++) {
        ir_operand constant = ir_number(class_types[each], to->bits);
        as_emit(l, ir_make_store(l->arena, IR_MOVE, variable_of(l, to, each), constant))->name = name_of(l, to, each);
    }
    to->is_unwritten = false;
}

/* Most constants are used as immediates and then overwritten, so they are written only if they outlast their block. */
void as_flush_constants(lowering *l) {
    FOR_EACH (i, l->unwritten)
        if (l->unwritten.items[i]->is_unwritten) write_constant(l, l->unwritten.items[i]);
    l->unwritten.count = 0;
}

ir_operand as_read_number(lowering *l, slot *from, const chb_type *type) {
    const chb_type *wide = type->size < 4 ? &chb_int32_type : type;
    return holds_constant(l, from) ? ir_number(wide, from->bits) : variable_of(l, from, class_of(type));
}

ir_operand as_expose_number(lowering *l, slot *holder, const chb_type *type) {
    if (holder->is_unwritten) write_constant(l, holder);
    holder->known_in = l->block;
    holder->known = class_of(type);
    holder->is_constant = false;
    return variable_of(l, holder, holder->known);
}

static void copy_number(lowering *l, slot *to, slot *from, bool is_wide);

void as_detach_number(lowering *l, entry *number) {
    if (holds_constant(l, number->slot)) {
        number->kind = ENTRY_BITS;
        number->operand.bits = number->slot->bits;
        number->slot = NULL;
        return;
    }
    slot *copy = as_new_slot(l);
    copy_number(l, copy, number->slot, number->is_wide);
    number->slot = copy;
}

static void before_number_write(lowering *l, slot *to) {
    FOR_EACH (i, l->machine.stack) {
        entry *held = &l->machine.stack.items[i];
        if (held->kind == ENTRY_NUMBER && held->slot == to) as_detach_number(l, held);
    }
    if (l->machine.value.kind == ENTRY_NUMBER && l->machine.value.slot == to) as_detach_number(l, &l->machine.value);
    if (to->numbers[CLASS_INT32] != IR_NO_ID) as_before_write(l, to->numbers[CLASS_INT32]);
}

/* Makes `instruction` leave its result in the slot. */
static void write_result(lowering *l, slot *to, const chb_type *type, ir_instruction instruction, bool can_fail) {
    before_number_write(l, to);
    instruction.result = variable_of(l, to, class_of(type));
    instruction.name = name_of(l, to, class_of(type));
    (can_fail ? as_emit_failing : as_emit)(l, instruction);
    to->known_in = l->block;
    to->known = class_of(type);
    to->is_constant = to->is_unwritten = false;
}

void as_store_number(lowering *l, slot *to, ir_operand number) {
    const chb_type *type = class_types[class_of(number.type)];
    write_result(l, to, type, ir_make(l->arena, IR_MOVE, type, 1, &number), false);
}

void as_bind_parameter(lowering *l, slot *holder, ir_id parameter) {
    ir_operand number = ir_local(l->function, parameter);
    if (number.type->size < 4)
        as_store_number(l, holder, number);
    else
        holder->numbers[class_of(number.type)] = parameter;
}

static void store_bits(lowering *l, slot *to, uint64_t bits, bool is_wide) {
    before_number_write(l, to);
    if (!to->is_unwritten) APPEND(l->arena, l->unwritten, to);
    to->known_in = l->block;
    to->known = is_wide ? CLASS_INT64 : CLASS_INT32;
    to->is_constant = to->is_unwritten = true;
    to->bits = bits;
    if (!as_variable_in(l, to)) return;
    /* A variable is read as one, so that a coroutine saves it whether or not a debugger could change it. */
    write_constant(l, to);
    to->known_in = NULL;
}

static void copy_number(lowering *l, slot *to, slot *from, bool is_wide) {
    if (holds_constant(l, from)) {
        store_bits(l, to, from->bits, is_wide);
    } else if (from->known_in == l->block) {
        as_store_number(l, to, variable_of(l, from, from->known));
    } else {
        number_class integer = is_wide ? CLASS_INT64 : CLASS_INT32;
        as_store_number(l, to, variable_of(l, from, integer));
        as_store_number(l, to, variable_of(l, from, integer + 1));
        to->known_in = NULL;
    }
}

ir_operand as_number_of(lowering *l, const entry *number, const chb_type *type) {
    ir_operand found = number->operand;
    if (number->kind == ENTRY_NUMBER || number->kind == ENTRY_NUMBER_ADDRESS)
        found = as_read_number(l, number->slot, type);
    else if (number->kind == ENTRY_BITS)
        found.kind = IR_NUMBER;
    else if ((number->kind != ENTRY_VALUE && number->kind != ENTRY_PLACE) || !chb_type_is_number(found.type))
        return as_refuse(l, "a number is expected"), ir_zero(type);
    if (found.kind == IR_NUMBER) return ir_number(type, found.bits);
    if (found.type->size == type->size && (found.type == &chb_bool_type) == (type == &chb_bool_type)) return found;
    ir_operand resized = as_temporary(l, type, false);
    as_emit(l, ir_make_store(l->arena, IR_MOVE, resized, found));
    return resized;
}

/* Copies what an entry holds, or points to, into a slot. */
static void receive(lowering *l, slot *to, entry from, bool is_wide) {
    if (from.kind == ENTRY_BITS)
        store_bits(l, to, from.operand.bits, is_wide);
    else if (from.kind == ENTRY_NUMBER || from.kind == ENTRY_NUMBER_ADDRESS)
        copy_number(l, to, from.slot, is_wide);
    else if ((from.kind == ENTRY_VALUE || from.kind == ENTRY_PLACE) && chb_type_is_number(from.operand.type))
        as_store_number(l, to, from.operand);
    else
        as_refuse(l, "a number is expected");
}

static void write_through(lowering *l, entry address, entry from) {
    if (address.kind == ENTRY_NUMBER_ADDRESS) {
        receive(l, address.slot, from, from.is_wide);
    } else if (address.kind == ENTRY_PLACE && chb_type_is_number(address.operand.type)) {
        const chb_type *type = address.operand.type;
        ir_operand number = as_number_of(l, &from, class_types[class_of(type)]);
        if (number.kind == IR_NUMBER) number = ir_number(type, number.bits);
        as_emit(l, ir_make_store(l->arena, IR_MOVE, address.operand, number));
    } else {
        as_refuse(l, "the address of a number is expected");
    }
}

static void step_through(lowering *l, entry address, ir_op op, const chb_type *type) {
    static const uint64_t ones[] = {1, 0x3f800000, 1, 0x3ff0000000000000};
    const ir_operand operands[] = {as_number_of(l, &address, type), ir_number(type, ones[class_of(type)])};
    ir_instruction step = ir_make(l->arena, op, type, 2, operands);
    if (address.kind == ENTRY_NUMBER_ADDRESS) {
        write_result(l, address.slot, type, step, false);
        return;
    }
    step.result = as_temporary(l, type, false);
    as_emit(l, step);
    write_through(l, address, as_entry(ENTRY_VALUE, step.result));
}

typedef enum shape {
    NO_SHAPE,
    BINARY,    /* a = b op c */
    IMMEDIATE, /* a = b op value */
    UNARY,     /* a = op a */
    STEP,      /* by one, through the register */
    STEP_SLOT,
    CONVERSION, /* from slot b to slot a */
    CONVERSION_IN_PLACE,
    COMPARISON,
    COMPARISON_IMMEDIATE
} shape;

typedef struct meaning {
    shape shape;
    ir_op op;
    const chb_type *type, *converted;
} meaning;

#define T(name) &chb_##name##_type
#define OPERATION(opcode, shape, op, type) [AS_##opcode] = {shape, IR_##op, T(type), NULL}
#define CONVERT(opcode, shape, from, to) [AS_##opcode] = {shape, IR_CONVERT, T(from), T(to)}
#define SIGNED_TYPES(prefix, shape, op)                                               \
    OPERATION(prefix##i, shape, op, int32), OPERATION(prefix##i64, shape, op, int64), \
        OPERATION(prefix##f, shape, op, float), OPERATION(prefix##d, shape, op, double)
#define ALL_TYPES(prefix, shape, op) \
    SIGNED_TYPES(prefix, shape, op), OPERATION(prefix##u, shape, op, uint32), OPERATION(prefix##u64, shape, op, uint64)
#define BITWISE(opcode, shape, op, sign) \
    OPERATION(opcode, shape, op, sign##32), OPERATION(opcode##64, shape, op, sign##64)
#define WITH_IMMEDIATE(prefix, op) \
    OPERATION(prefix##Ii, IMMEDIATE, op, int32), OPERATION(prefix##If, IMMEDIATE, op, float)

static const meaning meanings[AS_OPCODE_COUNT] = {
    SIGNED_TYPES(ADD, BINARY, ADD),
    SIGNED_TYPES(SUB, BINARY, SUBTRACT),
    SIGNED_TYPES(MUL, BINARY, MULTIPLY),
    ALL_TYPES(DIV, BINARY, DIVIDE),
    ALL_TYPES(MOD, BINARY, MODULO),
    ALL_TYPES(POW, BINARY, POWER),
    OPERATION(POWdi, BINARY, POWER, double),
    WITH_IMMEDIATE(ADD, ADD),
    WITH_IMMEDIATE(SUB, SUBTRACT),
    WITH_IMMEDIATE(MUL, MULTIPLY),
    BITWISE(BAND, BINARY, AND, int),
    BITWISE(BOR, BINARY, OR, int),
    BITWISE(BXOR, BINARY, XOR, int),
    BITWISE(BSLL, BINARY, SHIFT_LEFT, int),
    BITWISE(BSRL, BINARY, SHIFT_RIGHT, uint),
    BITWISE(BSRA, BINARY, SHIFT_RIGHT, int),
    BITWISE(BNOT, UNARY, COMPLEMENT, int),
    SIGNED_TYPES(NEG, UNARY, NEGATE),
    SIGNED_TYPES(INC, STEP, ADD),
    SIGNED_TYPES(DEC, STEP, SUBTRACT),
    OPERATION(INCi8, STEP, ADD, int32),
    OPERATION(INCi16, STEP, ADD, int32),
    OPERATION(DECi8, STEP, SUBTRACT, int32),
    OPERATION(DECi16, STEP, SUBTRACT, int32),
    OPERATION(IncVi, STEP_SLOT, ADD, int32),
    OPERATION(DecVi, STEP_SLOT, SUBTRACT, int32),
    ALL_TYPES(CMP, COMPARISON, COMPARE),
    OPERATION(CMPIi, COMPARISON_IMMEDIATE, COMPARE, int32),
    OPERATION(CMPIu, COMPARISON_IMMEDIATE, COMPARE, uint32),
    OPERATION(CMPIf, COMPARISON_IMMEDIATE, COMPARE, float),
    CONVERT(iTOf, CONVERSION_IN_PLACE, int32, float),
    CONVERT(uTOf, CONVERSION_IN_PLACE, uint32, float),
    CONVERT(fTOi, CONVERSION_IN_PLACE, float, int32),
    CONVERT(fTOu, CONVERSION_IN_PLACE, float, int32),
    CONVERT(sbTOi, CONVERSION_IN_PLACE, int8, int32),
    CONVERT(swTOi, CONVERSION_IN_PLACE, int16, int32),
    CONVERT(ubTOi, CONVERSION_IN_PLACE, uint8, int32),
    CONVERT(uwTOi, CONVERSION_IN_PLACE, uint16, int32),
    CONVERT(iTOb, CONVERSION_IN_PLACE, uint8, int32),
    CONVERT(iTOw, CONVERSION_IN_PLACE, uint16, int32),
    CONVERT(dTOi64, CONVERSION_IN_PLACE, double, int64),
    CONVERT(dTOu64, CONVERSION_IN_PLACE, double, int64),
    CONVERT(i64TOd, CONVERSION_IN_PLACE, int64, double),
    CONVERT(u64TOd, CONVERSION_IN_PLACE, uint64, double),
    CONVERT(dTOi, CONVERSION, double, int32),
    CONVERT(dTOu, CONVERSION, double, int32),
    CONVERT(dTOf, CONVERSION, double, float),
    CONVERT(iTOd, CONVERSION, int32, double),
    CONVERT(uTOd, CONVERSION, uint32, double),
    CONVERT(fTOd, CONVERSION, float, double),
    CONVERT(i64TOi, CONVERSION, int64, int32),
    CONVERT(uTOi64, CONVERSION, uint32, int64),
    CONVERT(iTOi64, CONVERSION, int32, int64),
    CONVERT(fTOi64, CONVERSION, float, int64),
    CONVERT(fTOu64, CONVERSION, float, int64),
    CONVERT(i64TOf, CONVERSION, int64, float),
    CONVERT(u64TOf, CONVERSION, uint64, float),
};

static ir_operand read_slot(lowering *l, int32_t number, const chb_type *type) {
    return as_read_number(l, as_slot(l, number), type);
}

static ir_operand second_operand(lowering *l, const as_instruction *in, const meaning *m) {
    if (m->shape == IMMEDIATE) return ir_number(m->type, (uint64_t)in->value);
    if (m->op == IR_SHIFT_LEFT || m->op == IR_SHIFT_RIGHT) return read_slot(l, in->c, &chb_uint32_type);
    if (in->op != AS_POWdi) return read_slot(l, in->c, m->type);
    ir_operand exponent = read_slot(l, in->c, &chb_int32_type);
    ir_instruction conversion = ir_make(l->arena, IR_CONVERT, &chb_int32_type, 1, &exponent);
    conversion.result = as_temporary(l, &chb_double_type, false);
    return as_emit(l, conversion)->result;
}

static void compute(lowering *l, const as_instruction *in, const meaning *m) {
    bool is_binary = m->shape == BINARY || m->shape == IMMEDIATE;
    ir_operand operands[2] = {read_slot(l, is_binary || m->shape == CONVERSION ? in->b : in->a, m->type)};
    if (is_binary) operands[1] = second_operand(l, in, m);
    write_result(l, as_slot(l, in->a), m->converted ? m->converted : m->type,
                 ir_make(l->arena, m->op, m->type, is_binary ? 2 : 1, operands),
                 m->op >= IR_DIVIDE && m->op <= IR_POWER);
}

static entry in_slot(lowering *l, entry_kind kind, bool is_wide) {
    return (entry){.kind = kind, .is_wide = is_wide, .slot = as_slot(l, as_current(l)->a)};
}

static entry constant_bits(const as_instruction *in, bool is_wide) {
    return (entry){.kind = ENTRY_BITS, .is_wide = is_wide, .operand.bits = (uint64_t)in->value};
}

static void push_global(lowering *l) {
    slot *copy = as_new_slot(l);
    receive(l, copy, as_global(l), false);
    as_push(l, (entry){.kind = ENTRY_NUMBER, .slot = copy});
}

static void negate_bool(lowering *l, slot *holder) {
    const ir_operand operands[] = {as_read_number(l, holder, &chb_int32_type), ir_zero(&chb_int32_type)};
    write_result(l, holder, &chb_int32_type, ir_make(l->arena, IR_COMPARE, &chb_int32_type, 2, operands), false);
}

static bool lower_move(lowering *l, const as_instruction *in) {
    entry *value = &l->machine.value;
    switch (in->op) {
    case AS_SetV1: store_bits(l, as_slot(l, in->a), (uint8_t)in->value, false); break;
    case AS_SetV2: store_bits(l, as_slot(l, in->a), (uint16_t)in->value, false); break;
    case AS_SetV4:
    case AS_SetV8: store_bits(l, as_slot(l, in->a), (uint64_t)in->value, in->op == AS_SetV8); break;
    case AS_CpyVtoV4:
    case AS_CpyVtoV8: copy_number(l, as_slot(l, in->a), as_slot(l, in->b), in->op == AS_CpyVtoV8); break;
    case AS_CpyVtoR4:
    case AS_CpyVtoR8: *value = in_slot(l, ENTRY_NUMBER, in->op == AS_CpyVtoR8); break;
    case AS_CpyRtoV4:
    case AS_RDR1:
    case AS_RDR2:
    case AS_RDR4: receive(l, as_slot(l, in->a), *value, false); break;
    case AS_CpyRtoV8:
    case AS_RDR8: receive(l, as_slot(l, in->a), *value, true); break;
    case AS_WRTV1:
    case AS_WRTV2:
    case AS_WRTV4:
    case AS_WRTV8: write_through(l, *value, in_slot(l, ENTRY_NUMBER, in->op == AS_WRTV8)); break;
    /* The compiler makes these of an LDG, even where a jump takes the register to an instruction that reads it. */
    case AS_LdGRdR4:
    case AS_CpyGtoV4: receive(l, as_slot(l, in->a), *value = as_global(l), false); break;
    case AS_CpyVtoG4: write_through(l, *value = as_global(l), in_slot(l, ENTRY_NUMBER, false)); break;
    case AS_SetG4: write_through(l, *value = as_global(l), constant_bits(in, false)); break;
    case AS_PshC4:
    case AS_PshC8: as_push(l, constant_bits(in, in->op == AS_PshC8)); break;
    case AS_PshV4:
    case AS_PshV8: as_push(l, in_slot(l, ENTRY_NUMBER, in->op == AS_PshV8)); break;
    case AS_PshG4: push_global(l); break;
    case AS_NOT: negate_bool(l, as_slot(l, in->a)); break;
    case AS_ClrHi: break;
    default: return false;
    }
    return true;
}

bool as_lower_number(lowering *l) {
    const as_instruction *in = as_current(l);
    const meaning *m = &meanings[in->op];
    switch (m->shape) {
    case NO_SHAPE: return lower_move(l, in);
    case STEP: step_through(l, l->machine.value, m->op, m->type); break;
    case STEP_SLOT: step_through(l, l->machine.value = in_slot(l, ENTRY_NUMBER_ADDRESS, false), m->op, m->type); break;
    case COMPARISON:
    case COMPARISON_IMMEDIATE: {
        ir_operand left = read_slot(l, in->a, m->type);
        as_lower_comparison(l, m->type, left,
                            m->shape == COMPARISON ? read_slot(l, in->b, m->type)
                                                   : ir_number(m->type, (uint64_t)in->value));
        break;
    }
    default: compute(l, in, m); break;
    }
    return true;
}

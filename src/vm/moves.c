/* Copies, with and without counting. */
#include "vm/compiler.h"

#include <cherub/string.h>
#include <cherub/vector.h>

static vm_opcode move_for(const chb_type *type) {
    if (type == &chb_vec2_type) return VM_MOVE_VEC2;
    if (type == &chb_vec3_type) return VM_MOVE_VEC3;
    if (type == &chb_string_type) return VM_MOVE_STRING;
    switch (vm_size_of(type)) {
    case 1: return VM_MOVE_1;
    case 2: return VM_MOVE_2;
    case 4: return VM_MOVE_4;
    case 8: return VM_MOVE_8;
    default: return VM_MOVE_BYTES;
    }
}

void vm_move(vm_compiler *compiler, const chb_type *type, vm_operand to, vm_operand from) {
    if (vm_same_place(&to, &from)) return;
    vm_instruction move = {move_for(type), VM_PURE, .first_value = 1, .is_move = true, .operands = {to, from}};
    move.size = vm_size_of(type);
    if (move.operation == VM_MOVE_BYTES) move.words[move.word_count++].bits = move.size;
    vm_add(compiler, move);
}

void vm_move_pointer(vm_compiler *compiler, vm_operand to, vm_operand from) {
    vm_move(compiler, &chb_object_type, to, from);
}

void vm_move_address(vm_compiler *compiler, vm_operand to, vm_operand place) {
    if (place.mode == VM_MODE_M && place.offset == 0) {
        vm_move_pointer(compiler, to, vm_in_register(place.base));
        return;
    }
    if (place.mode == VM_MODE_K) place = vm_pool(compiler->loader, &place.bits, sizeof place.bits);
    if (place.mode == VM_MODE_R) compiler->registers.items[place.base].is_addressed = true;
    vm_add(compiler, (vm_instruction){VM_ADDRESS, VM_PURE, .first_value = VM_OPERAND_COUNT, .size = VM_POINTER_SIZE,
                                      .operands = {to, place}});
}

static vm_opcode extension_of(const chb_type *type) {
    switch (type->kind) {
    case CHB_KIND_INT8: return VM_I8_TO_I32;
    case CHB_KIND_INT16: return VM_I16_TO_I32;
    case CHB_KIND_UINT16: return VM_U16_TO_I32;
    case CHB_KIND_INT32:
    case CHB_KIND_ENUM: return VM_I32_TO_I64;
    case CHB_KIND_UINT32: return VM_U32_TO_I64;
    default: return VM_U8_TO_I32;
    }
}

void vm_move_integer(vm_compiler *compiler, const chb_type *to_type, vm_operand to, const chb_type *from_type,
                     vm_operand from) {
    if (to_type->size <= from_type->size) {
        vm_move(compiler, to_type, to, from);
    } else if (to_type->size == 4 || from_type->size == 4) {
        vm_add_unary(compiler, extension_of(from_type), to_type->size, to, from);
    } else {
        vm_operand extended = vm_temporary(compiler, &chb_int32_type);
        vm_move_integer(compiler, &chb_int32_type, extended, from_type, from);
        vm_move_integer(compiler, to_type, to, &chb_int32_type, extended);
    }
}

/* Objects and strings have operations of their own. Other counted types go through their hooks. */
static bool has_own_operations(const chb_type *type) { return chb_type_is_object(type) || type == &chb_string_type; }

static void add_counting(vm_compiler *compiler, vm_opcode operation, bool takes, vm_operand to, vm_operand from) {
    vm_add(compiler,
           (vm_instruction){operation, VM_IMPURE, .first_value = takes ? VM_OPERAND_COUNT : 1, .operands = {to, from}});
}

static void call_hook(vm_compiler *compiler, vm_opcode operation, const chb_type *type, vm_operand place) {
    vm_add(compiler, (vm_instruction){operation, VM_IMPURE, .first_value = VM_OPERAND_COUNT, .operands = {place},
                                      .word_count = 1, .words = {{.type = type}}});
}

static void take(vm_compiler *compiler, const chb_type *type, vm_operand to, vm_operand from) {
    if (has_own_operations(type)) {
        add_counting(compiler, chb_type_is_object(type) ? VM_TAKE_OBJECT : VM_TAKE_STRING, true, to, from);
        return;
    }
    vm_operand taken = vm_temporary(compiler, type);
    vm_move(compiler, type, taken, from);
    vm_move(compiler, type, from, vm_zero(compiler, type));
    vm_move(compiler, type, to, taken);
}

void vm_transfer(vm_compiler *compiler, const chb_type *type, vm_operand to, const ir_operand *from) {
    vm_operand source = from->kind == IR_ZERO ? vm_zero(compiler, type) : vm_operand_of(compiler, from);
    if (from->take && ir_is_place(from))
        take(compiler, type, to, source);
    else if (ir_is_place(from) && chb_type_is_integer(type) && chb_type_is_integer(from->type))
        vm_move_integer(compiler, type, to, from->type, source);
    else
        vm_move(compiler, type, to, source);
}

static void initialise(vm_compiler *compiler, const chb_type *type, vm_operand to, const ir_operand *from) {
    if (from->take || !ir_is_place(from) || !chb_type_is_counted(type)) {
        vm_transfer(compiler, type, to, from);
    } else if (has_own_operations(type)) {
        vm_opcode operation = chb_type_is_object(type) ? VM_INIT_OBJECT : VM_INIT_STRING;
        add_counting(compiler, operation, false, to, vm_operand_of(compiler, from));
    } else {
        vm_transfer(compiler, type, to, from);
        call_hook(compiler, VM_RETAIN_VALUE, type, to);
    }
}

static void assign(vm_compiler *compiler, const chb_type *type, vm_operand to, const ir_operand *from) {
    bool is_object = chb_type_is_object(type), takes = from->take && ir_is_place(from);
    if (!chb_type_is_counted(type)) {
        vm_transfer(compiler, type, to, from);
    } else if (!has_own_operations(type)) {
        vm_operand value = vm_temporary(compiler, type), old = vm_temporary(compiler, type);
        initialise(compiler, type, value, from);
        vm_move(compiler, type, old, to);
        vm_move(compiler, type, to, value);
        call_hook(compiler, VM_RELEASE_VALUE, type, old);
    } else if (from->kind == IR_ZERO) {
        add_counting(compiler, is_object ? VM_DROP_OBJECT : VM_DROP_STRING, true, to, (vm_operand){0});
    } else {
        vm_opcode operation = takes ? (is_object ? VM_REPLACE_OBJECT : VM_REPLACE_STRING)
                                    : (is_object ? VM_ASSIGN_OBJECT : VM_ASSIGN_STRING);
        add_counting(compiler, operation, takes, to, vm_operand_of(compiler, from));
    }
}

void vm_translate_move(vm_compiler *compiler, const ir_instruction *instruction) {
    const ir_operand *result = &instruction->result, *from = instruction->operands;
    vm_operand to = vm_operand_of(compiler, result);
    if (ir_is_variable(result) && compiler->function->variables.items[result->variable].is_pointer)
        vm_move_pointer(compiler, to, ir_is_place(from) ? vm_operand_of(compiler, from) : vm_constant(0));
    else if (instruction->op == IR_MOVE)
        vm_transfer(compiler, result->type, to, from);
    else if (instruction->op == IR_INIT)
        initialise(compiler, result->type, to, from);
    else if (instruction->op == IR_ASSIGN)
        assign(compiler, result->type, to, from);
    else
        assign(compiler, result->type, to, &(ir_operand){.kind = IR_ZERO, .type = result->type});
}

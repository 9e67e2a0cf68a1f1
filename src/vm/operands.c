/* Registers, constants and places. */
#include "vm/compiler.h"

#include <cherub/string.h>
#include <string.h>

uint32_t vm_size_of(const chb_type *type) {
    return type->kind == CHB_KIND_DESCRIPTOR ? VM_POINTER_SIZE : chb_type_stored_size(type);
}

uint32_t vm_result_size(const chb_function *function) {
    const chb_parameter *result = &function->result;
    if (!result->type || result->type->kind == CHB_KIND_VOID) return 0;
    return result->flags & CHB_BY_ADDRESS ? VM_POINTER_SIZE : vm_size_of(result->type);
}

uint32_t vm_add_register(vm_compiler *compiler, uint32_t size, uint32_t alignment) {
    APPEND(compiler->arena, compiler->registers, (vm_register){.size = size, .alignment = alignment});
    return compiler->registers.count - 1;
}

vm_operand vm_temporary(vm_compiler *compiler, const chb_type *type) {
    return vm_in_register(vm_add_register(compiler, vm_size_of(type), chb_type_stored_alignment(type)));
}

vm_operand vm_pointer_temporary(vm_compiler *compiler) { return vm_temporary(compiler, &chb_object_type); }

/* Null bytes are zeros. */
vm_operand vm_pool(vm_loader *loader, const void *bytes, size_t size) {
    if (size > sizeof(uint64_t) && loader->constants.count % 2) APPEND(&loader->arena, loader->constants, 0);
    uint32_t first = loader->constants.count;
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) APPEND(&loader->arena, loader->constants, 0);
    if (bytes) memcpy(&loader->constants.items[first], bytes, size);
    return vm_in_memory(VM_CONSTANTS, (int32_t)(first * sizeof(uint64_t)));
}

vm_operand vm_zero(vm_compiler *compiler, const chb_type *type) {
    vm_loader *loader = compiler->loader;
    if (type->kind != CHB_KIND_VALUE) return vm_constant(0);
    if (loader->zeros_size < type->size) {
        loader->zeros = vm_pool(loader, NULL, type->size).offset;
        loader->zeros_size = type->size;
    }
    return vm_in_memory(VM_CONSTANTS, loader->zeros);
}

static vm_operand text_constant(vm_loader *loader, const chb_bytes *text) {
    chb_string string = chb_string_constant(chb_arena_text(loader->module->arena, text->data, text->size), text->size);
    return vm_pool(loader, &string, sizeof string);
}

vm_operand vm_element(vm_operand array, const vm_operand *index, uint32_t stride) {
    bool is_constant = index->mode == VM_MODE_K;
    array.mode = is_constant ? VM_MODE_C : array.is_indirect ? VM_MODE_F : VM_MODE_E;
    array.index = is_constant ? (uint32_t)index->bits : index->base;
    array.stride = stride;
    return array;
}

static vm_operand through_address(vm_compiler *compiler, vm_operand element, int32_t offset) {
    vm_operand address = vm_pointer_temporary(compiler);
    vm_move_address(compiler, address, element);
    return vm_in_memory(address.base, offset);
}

static vm_operand place_of(vm_compiler *compiler, const ir_operand *place) {
    int32_t offset = 0;
    const chb_type *root_type = place->type;
    for (const ir_path *path = place->path; path; path = path->outer) {
        offset += (int32_t)path->field->offset;
        root_type = path->field->owner;
    }
    uint32_t root = VM_FIRST_VARIABLE + place->variable;
    if (place->kind == IR_LOCAL) return (vm_operand){.mode = VM_MODE_R, .base = root, .offset = offset};
    if (place->kind != IR_ELEMENT) return vm_in_memory(place->kind == IR_GLOBAL ? VM_GLOBALS : root, offset);

    vm_operand index =
        place->index == IR_NO_ID ? vm_constant(place->bits) : vm_in_register(VM_FIRST_VARIABLE + place->index);
    vm_operand element = vm_element(vm_in_register(root), &index, vm_size_of(root_type));
    return offset ? through_address(compiler, element, offset) : element;
}

vm_operand vm_operand_of(vm_compiler *compiler, const ir_operand *operand) {
    switch (operand->kind) {
    case IR_NOTHING: return (vm_operand){0};
    case IR_NUMBER: return vm_constant(operand->bits);
    case IR_ZERO: return vm_zero(compiler, operand->type);
    case IR_TEXT: return text_constant(compiler->loader, operand->text);
    case IR_TYPE: return vm_constant((uintptr_t)operand->described_type);
    case IR_FUNCTION: return vm_constant((uintptr_t)operand->function);
    default: return place_of(compiler, operand);
    }
}

vm_operand vm_value_of(vm_compiler *compiler, const ir_operand *operand, const chb_type *type) {
    bool is_narrower = ir_is_place(operand) && chb_type_is_integer(type) && operand->type->size < type->size;
    if (!is_narrower) return vm_operand_of(compiler, operand);
    vm_operand extended = vm_temporary(compiler, type);
    vm_transfer(compiler, type, extended, operand);
    return extended;
}

vm_operand vm_register_with(vm_compiler *compiler, const ir_operand *operand, const chb_type *type) {
    if (ir_is_variable(operand)) return vm_operand_of(compiler, operand);
    vm_operand copy = vm_temporary(compiler, type);
    vm_move(compiler, type, copy, vm_operand_of(compiler, operand));
    return copy;
}

void vm_add(vm_compiler *compiler, vm_instruction instruction) {
    for (int i = VM_SHAPE_SIZE - 1; i >= 0; i--) {
        vm_operand element = instruction.operands[i];
        if (!vm_is_element(&element)) continue;
        vm_instruction trial = instruction;
        if (vm_select(&trial) != VM_OPCODE_COUNT) break;
        vm_operand addressed = through_address(compiler, element, 0);
        for (int j = 0; j <= i; j++)
            if (vm_same_place(&instruction.operands[j], &element)) instruction.operands[j] = addressed;
    }
    instruction.site = compiler->site;
    APPEND(compiler->arena, compiler->instructions, instruction);
}

void vm_add_unary(vm_compiler *compiler, vm_opcode operation, uint32_t size, vm_operand result, vm_operand operand) {
    vm_add(compiler,
           (vm_instruction){operation, VM_PURE, .first_value = 1, .size = size, .operands = {result, operand}});
}

#include "ir/build.h"

#include <string.h>

ir_function *ir_add_function(ir_module *module, chb_function *descriptor, const chb_site *site) {
    ir_function *function = NEW(module->arena, ir_function);
    *function = (ir_function){.descriptor = descriptor, .site = site, .id = module->functions.count};
    for (uint32_t i = 0; i < descriptor->parameter_count; i++) {
        const chb_parameter *parameter = &descriptor->parameters[i];
        const ir_variable variable = {.name = parameter->name,
                                      .type = parameter->type,
                                      .is_pointer = parameter->flags & CHB_BY_ADDRESS,
                                      .is_owner = parameter->flags & CHB_OWNED};
        ir_add_variable(module->arena, function, variable);
    }
    APPEND(module->arena, module->functions, function);
    chb_map_set_pointer(module->arena, &module->bodies, descriptor, function);
    return function;
}

ir_id ir_add_variable(chb_arena *arena, ir_function *function, ir_variable variable) {
    APPEND(arena, function->variables, variable);
    return function->variables.count - 1;
}

ir_block *ir_add_block(chb_arena *arena, ir_function *function) {
    ir_block *block = NEW(arena, ir_block);
    block->id = function->blocks.count;
    APPEND(arena, function->blocks, block);
    return block;
}

void ir_insert(chb_arena *arena, ir_block *block, uint32_t at, ir_instruction instruction) {
    APPEND(arena, block->instructions, instruction);
    ir_instruction *place = &block->instructions.items[at];
    memmove(place + 1, place, (block->instructions.count - 1 - at) * sizeof *place);
    *place = instruction;
}

#define RELOCATE_LIST(arena, list)                                                            \
    ((list).items = chb_arena_copy(arena, (list).items, (list).count * sizeof *(list).items), \
     (list).capacity = (list).count)

static const ir_path *copy_path(chb_arena *arena, const ir_path *path) {
    return path ? chb_arena_copy(arena, &(ir_path){copy_path(arena, path->outer), path->field}, sizeof *path) : NULL;
}

static void relocate_instruction(ir_instruction *instruction, ir_block *blocks, chb_arena *arena) {
    instruction->result.path = copy_path(arena, instruction->result.path);
    instruction->operands =
        chb_arena_copy(arena, instruction->operands, instruction->operand_count * sizeof(ir_operand));
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        instruction->operands[i].path = copy_path(arena, instruction->operands[i].path);
    if (instruction->handler) instruction->handler = &blocks[instruction->handler->id];
    if (!instruction->target_count) return;
    ir_block **targets = NEW_ARRAY(arena, ir_block *, instruction->target_count);
    for (uint32_t i = 0; i < instruction->target_count; i++) targets[i] = &blocks[instruction->targets[i]->id];
    instruction->targets = targets;
}

void ir_relocate(ir_function *function, chb_arena *arena) {
    RELOCATE_LIST(arena, function->variables);
    RELOCATE_LIST(arena, function->blocks);
    ir_block *blocks = NEW_ARRAY(arena, ir_block, function->blocks.count);
    FOR_EACH (i, function->blocks) {
        ir_block *block = &blocks[i];
        *block = *function->blocks.items[i];
        function->blocks.items[i] = block;
        RELOCATE_LIST(arena, block->kept);
        RELOCATE_LIST(arena, block->instructions);
        IR_EACH_INSTRUCTION (instruction, block) relocate_instruction(instruction, blocks, arena);
    }
}

ir_operand ir_number(const chb_type *type, uint64_t bits) {
    if (type->size < sizeof bits) {
        uint64_t sign = (uint64_t)1 << (type->size * 8 - 1);
        bits &= sign * 2 - 1;
        if (ir_is_signed(type)) bits = (bits ^ sign) - sign;
    }
    ir_operand number = ir_constant(IR_NUMBER, type);
    number.bits = type->kind == CHB_KIND_BOOL ? bits != 0 : bits;
    return number;
}

ir_operand ir_zero(const chb_type *type) { return ir_constant(chb_type_is_number(type) ? IR_NUMBER : IR_ZERO, type); }

ir_operand ir_type_operand(const chb_type *type) {
    ir_operand operand = ir_constant(IR_TYPE, &chb_type_type);
    operand.described_type = type;
    return operand;
}

ir_operand ir_field_of(chb_arena *arena, ir_operand place, const chb_field *field) {
    place.path = chb_arena_copy(arena, &(ir_path){place.path, field}, sizeof(ir_path));
    place.type = field->type;
    return place;
}

ir_operand ir_follow(chb_arena *arena, ir_operand place, const ir_path *path) {
    return path ? ir_field_of(arena, ir_follow(arena, place, path->outer), path->field) : place;
}

bool ir_same_operand(const ir_operand *a, const ir_operand *b) {
    if (a->kind != b->kind || a->variable != b->variable || a->index != b->index) return false;
    const ir_path *in_a = a->path, *in_b = b->path;
    for (; in_a && in_b; in_a = in_a->outer, in_b = in_b->outer)
        if (in_a->field != in_b->field) return false;
    if (in_a || in_b) return false;
    switch (a->kind) {
    case IR_NUMBER: return a->bits == b->bits && a->type == b->type;
    case IR_TEXT: return a->text == b->text;
    case IR_TYPE: return a->described_type == b->described_type;
    case IR_FUNCTION: return a->function == b->function;
    case IR_ELEMENT: return a->index != IR_NO_ID || a->bits == b->bits;
    default: return true;
    }
}

ir_instruction ir_make(chb_arena *arena, ir_op op, const chb_type *type, uint32_t operand_count,
                       const ir_operand *operands) {
    return (ir_instruction){.op = op,
                            .type = type,
                            .result = ir_constant(IR_NOTHING, NULL),
                            .operand_count = operand_count,
                            .operands = chb_arena_copy(arena, operands, operand_count * sizeof *operands)};
}

ir_instruction ir_make_store(chb_arena *arena, ir_op op, ir_operand result, ir_operand source) {
    ir_instruction store = ir_make(arena, chb_type_is_counted(result.type) ? op : IR_MOVE, result.type, 1, &source);
    store.result = result;
    return store;
}

ir_instruction ir_make_drop(ir_operand place) {
    return (ir_instruction){.op = IR_DROP, .type = place.type, .result = place};
}

ir_instruction ir_make_jump(chb_arena *arena, ir_block *target) {
    return (ir_instruction){.op = IR_JUMP,
                            .result = ir_constant(IR_NOTHING, NULL),
                            .target_count = 1,
                            .targets = chb_arena_copy(arena, &target, sizeof(ir_block *))};
}

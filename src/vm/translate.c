/* The first step: one or a few instructions for each of the IR's. */
#include "vm/compiler.h"

static void translate_new(vm_compiler *compiler, const ir_instruction *source) {
    /* The collector may run destructors, so a place outside the frame is found afterwards. */
    bool is_local = source->result.kind == IR_LOCAL;
    vm_operand made = is_local ? vm_operand_of(compiler, &source->result) : vm_pointer_temporary(compiler);
    vm_add(compiler, (vm_instruction){VM_NEW, VM_IMPURE, .first_value = 1, .operands = {made}, .word_count = 1,
                                      .words = {{.type = source->type}}, .source = source});
    if (!is_local) vm_move_pointer(compiler, vm_operand_of(compiler, &source->result), made);
}

static void translate_cast(vm_compiler *compiler, const ir_instruction *source) {
    vm_instruction cast = {VM_CAST, VM_PURE, .first_value = 1, .size = VM_POINTER_SIZE, .word_count = 1};
    cast.words[0].type = source->type;
    cast.operands[0] = vm_operand_of(compiler, &source->result);
    cast.operands[1] = vm_operand_of(compiler, source->operands);
    vm_add(compiler, cast);
}

static void translate_length(vm_compiler *compiler, const ir_instruction *source) {
    vm_operand array = vm_register_with(compiler, source->operands, &chb_object_type);
    vm_move(compiler, &chb_uint32_type, vm_operand_of(compiler, &source->result),
            vm_in_memory(array.base, offsetof(chb_array, length)));
}

static void translate_check(vm_compiler *compiler, const ir_instruction *source) {
    vm_operand checked = vm_register_with(compiler, source->operands, &chb_object_type);
    if (source->op == IR_CHECK_INDEX) {
        const ir_operand *position = &source->operands[1];
        vm_operand index = ir_is_place(position) ? vm_register_with(compiler, position, &chb_uint32_type)
                                                 : vm_operand_of(compiler, position);
        checked = vm_element(checked, &index, 0);
    }
    vm_add(compiler, (vm_instruction){source->op == IR_CHECK_NULL ? VM_CHECK_NULL : VM_CHECK_INDEX, VM_CHECK,
                                      .operands = {checked}, .source = source});
}

/* Every call checks the stack, and a call of a function with a CHECK_STACK polls: that stands for its first few. */
static void translate_poll(vm_compiler *compiler, const ir_instruction *source) {
    enum { POLLS_ON_ENTRY = 4 };
    if (source->op == IR_CHECK_STACK && compiler->stack_checks++ < POLLS_ON_ENTRY) return;
    vm_add(compiler, (vm_instruction){VM_POLL, VM_IMPURE, .source = source});
}

static void jump(vm_compiler *compiler, ir_block **target, ir_id next_block) {
    if ((*target)->id != next_block)
        vm_add(compiler, (vm_instruction){VM_JUMP, VM_CONTROL, .targets = target, .target_count = 1});
}

static void translate_branch(vm_compiler *compiler, const ir_instruction *source, ir_id next_block) {
    ir_id yes = source->targets[0]->id, no = source->targets[1]->id;
    /* Fall through if possible, and otherwise make the edge of a loop the direct one. */
    bool opposite = yes == next_block || (no < next_block && yes > next_block);
    vm_translate_test(compiler, source, opposite, &source->targets[opposite]);
    jump(compiler, &source->targets[!opposite], next_block);
}

static void translate_switch(vm_compiler *compiler, const ir_instruction *source) {
    vm_add(compiler, (vm_instruction){VM_SWITCH, VM_CONTROL, .operands = {vm_operand_of(compiler, source->operands)},
                                      .word_count = 1, .words = {{.bits = source->target_count - 1}},
                                      .targets = source->targets, .target_count = source->target_count});
}

static void translate_catch(vm_compiler *compiler, const ir_instruction *source, ir_id next_block) {
    vm_add(compiler, (vm_instruction){VM_IF_CAUGHT, VM_CONTROL, .targets = source->targets, .target_count = 1});
    jump(compiler, &source->targets[1], next_block);
}

static void translate_instruction(vm_compiler *compiler, const ir_instruction *source, ir_id next_block) {
    if (source->site) compiler->site = source->site;
    vm_note_position(compiler, source);
    switch (source->op) {
    case IR_MARK: vm_translate_mark(compiler, source); break;
    case IR_MOVE:
    case IR_INIT:
    case IR_ASSIGN:
    case IR_DROP: vm_translate_move(compiler, source); break;
    case IR_CONVERT: vm_translate_conversion(compiler, source); break;
    case IR_COMPARE: vm_translate_comparison(compiler, source); break;
    case IR_LENGTH: translate_length(compiler, source); break;
    case IR_NEW: translate_new(compiler, source); break;
    case IR_CAST: translate_cast(compiler, source); break;
    case IR_CHECK_NULL:
    case IR_CHECK_INDEX: translate_check(compiler, source); break;
    case IR_CHECK_STACK:
    case IR_POLL: translate_poll(compiler, source); break;
    case IR_CALL:
    case IR_CALL_VIRTUAL:
    case IR_CALL_DELEGATE: vm_translate_call(compiler, source); break;
    case IR_JUMP: jump(compiler, source->targets, next_block); break;
    case IR_BRANCH: translate_branch(compiler, source, next_block); break;
    case IR_SWITCH: translate_switch(compiler, source); break;
    case IR_CATCH: translate_catch(compiler, source, next_block); break;
    case IR_RETURN:
    case IR_UNWIND: vm_translate_return(compiler, source); break;
    default: vm_translate_arithmetic(compiler, source); break;
    }
}

static void add_registers(vm_compiler *compiler) {
    static const int32_t fixed_slots[] = {
        [VM_GLOBALS] = offsetof(vm_frame, globals), [VM_CONSTANTS] = offsetof(vm_frame, constants)};
    for (uint32_t i = 0; i < VM_FIRST_VARIABLE; i++)
        APPEND(compiler->arena, compiler->registers, (vm_register){.slot = fixed_slots[i], .has_slot = true});
    FOR_EACH (i, compiler->function->variables) {
        const ir_variable *variable = &compiler->function->variables.items[i];
        uint32_t id = vm_temporary(compiler, variable->is_pointer ? &chb_object_type : variable->type).base;
        compiler->registers.items[id].is_owner = variable->is_owner;
    }
}

/* A value type arrives as an address, and is copied at once: the function might change what that points to. */
static void receive_parameters(vm_compiler *compiler) {
    uint32_t count = compiler->function->descriptor->parameter_count;
    compiler->parameters = NEW_ARRAY(compiler->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const ir_variable *variable = &compiler->function->variables.items[i];
        uint32_t own = VM_FIRST_VARIABLE + i, passed = own;
        if (!variable->is_pointer && variable->type->kind == CHB_KIND_VALUE) {
            passed = vm_pointer_temporary(compiler).base;
            vm_move(compiler, variable->type, vm_in_register(own), vm_in_memory(passed, 0));
        }
        compiler->parameters[i] = passed;
        compiler->registers.items[passed].has_slot = true;
    }
}

void vm_translate(vm_compiler *compiler) {
    const ir_function *function = compiler->function;
    compiler->block_starts = NEW_ARRAY(compiler->arena, uint32_t, function->blocks.count + 1);
    add_registers(compiler);
    receive_parameters(compiler);
    IR_EACH_BLOCK (block, function) {
        compiler->block_starts[block->id] = compiler->instructions.count;
        IR_EACH_INSTRUCTION (instruction, block) translate_instruction(compiler, instruction, block->id + 1);
    }
    compiler->block_starts[function->blocks.count] = compiler->instructions.count;
}

/* Small things that several passes need. */
#include "ir/passes.h"

void ir_sweep(ir_block *block) {
    ir_instruction *kept = block->instructions.items;
    IR_EACH_INSTRUCTION (instruction, block) {
        if (instruction->op == IR_REMOVED) continue;
        if (kept != instruction) *kept = *instruction;
        kept++;
    }
    block->instructions.count = (uint32_t)(kept - block->instructions.items);
}

ir_rewrite ir_set_aside(const ir_pass *pass, ir_block *block) {
    uint32_t count = block->instructions.count;
    block->instructions.count = 0;
    return (ir_rewrite){block, chb_arena_copy(pass->scratch, block->instructions.items, count * sizeof(ir_instruction)),
                        count};
}

void ir_add(const ir_pass *pass, ir_block *block, ir_instruction instruction, const chb_site *site) {
    if (!instruction.site) instruction.site = site;
    if (instruction.op != IR_REMOVED) APPEND(pass->arena, block->instructions, instruction);
}

ir_instruction ir_copy_instruction(chb_arena *arena, ir_instruction instruction) {
    instruction.operands = chb_arena_copy(arena, instruction.operands, instruction.operand_count * sizeof(ir_operand));
    instruction.targets = chb_arena_copy(arena, instruction.targets, instruction.target_count * sizeof(ir_block *));
    return instruction;
}

ir_usage *ir_count_usage(const ir_pass *pass) {
    ir_usage *usage = NEW_ARRAY(pass->scratch, ir_usage, pass->function->variables.count);
    for (ir_id id = 0; ir_is_parameter(pass, id); id++) usage[id].writes = 1;
    ir_mentions mentions;
    IR_EACH_BLOCK (block, pass->function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            ir_find_mentions(instruction, &mentions);
            FOR_EACH (i, mentions) {
                usage[*mentions.items[i].variable].reads += mentions.items[i].access != IR_WRITE;
                usage[*mentions.items[i].variable].writes += mentions.items[i].access != IR_READ;
            }
        }
    }
    return usage;
}

uint32_t *ir_count_predecessors(const ir_pass *pass) {
    uint32_t *counts = NEW_ARRAY(pass->scratch, uint32_t, pass->function->blocks.count);
    IR_EACH_BLOCK (block, pass->function) {
        if (block->is_cold) counts[block->id] += 2;
        const ir_instruction *last = ir_terminator(block);
        for (uint32_t i = 0; i < last->target_count; i++) counts[last->targets[i]->id]++;
    }
    return counts;
}

uint32_t ir_size_of_block(const ir_block *block) {
    uint32_t size = 0;
    IR_EACH_INSTRUCTION (instruction, block) size += instruction->op != IR_MARK;
    return size;
}

const chb_field *ir_root_field(const ir_operand *place) {
    const ir_path *path = place->path;
    while (path && path->outer) path = path->outer;
    return path ? path->field : NULL;
}

static bool may_overlap(const ir_pass *pass, const ir_operand *a, const ir_operand *b) {
    if (!ir_is_in_memory(a) || !ir_is_in_memory(b)) return false;
    if (a->kind == IR_POINTED || b->kind == IR_POINTED) return true;
    if (a->kind != b->kind) return false;
    if (a->kind != IR_ELEMENT) return ir_root_field(a) == ir_root_field(b);
    return chb_type_same(ir_variable_of(pass, a->variable)->type, ir_variable_of(pass, b->variable)->type);
}

bool ir_may_change(const ir_pass *pass, const ir_instruction *instruction, const ir_operand *place) {
    if (instruction->op == IR_MARK) return instruction->mark->flags & (IR_MARK_LINE | IR_MARK_ENTRY);
    if (ir_is_call(instruction)) {
        if (instruction->op != IR_CALL || !(instruction->callee->flags & CHB_FUNCTION_PURE)) return true;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (ir_changes_operand(instruction, i) && may_overlap(pass, &instruction->operands[i], place)) return true;
    }
    /* Either may run a destructor. */
    if (instruction->op == IR_NEW)
        return (instruction->type->flags & CHB_TYPE_CYCLIC) && !ir_is_quiet(pass, &chb_object_type);
    if ((instruction->op == IR_ASSIGN || instruction->op == IR_DROP) && !ir_is_quiet(pass, instruction->result.type))
        return true;
    return may_overlap(pass, &instruction->result, place);
}

void ir_rename(const ir_pass *pass, ir_instruction *instruction, ir_id *mention, ir_id variable) {
    *mention = variable;
    for (uint32_t i = 0; i <= instruction->operand_count; i++) {
        ir_operand *operand = i < instruction->operand_count ? &instruction->operands[i] : &instruction->result;
        if (&operand->variable == mention && ir_is_variable(operand))
            operand->type = ir_variable_of(pass, variable)->type;
    }
}

bool ir_continues_run(const ir_pass *pass, const ir_block *block, const uint32_t *predecessors) {
    if (predecessors[block->id] != 1) return false;
    const ir_instruction *last = ir_terminator(pass->function->blocks.items[block->id - 1]);
    for (uint32_t i = 0; i < last->target_count; i++)
        if (last->targets[i] == block) return true;
    return false;
}

/* Finds out how each register is used, and gives it a slot. Temporaries share slots, which keeps frames small. */
#include "vm/compiler.h"

#define SLOT_SIZE ((uint32_t)sizeof(chb_slot))

enum { SHARED_SLOTS_MAX = 4, MENTIONS_MAX = 2 * VM_OPERAND_COUNT };

static int list_registers(const vm_operand *operand, uint32_t *ids) {
    int count = 0;
    if (vm_has_base(operand)) ids[count++] = operand->base;
    if (vm_has_index(operand)) ids[count++] = operand->index;
    return count;
}

static int list_mentions(const vm_instruction *instruction, uint32_t *ids) {
    int count = 0;
    for (int i = 0; i < VM_OPERAND_COUNT; i++) count += list_registers(&instruction->operands[i], ids + count);
    return count;
}

/* The IR writes a variable before it reads it, so one that only one block mentions holds nothing between visits. */
void vm_find_temporaries(vm_compiler *compiler) {
    uint32_t block = 0, block_start = 0;
    FOR_EACH (at, compiler->instructions) {
        while (compiler->block_starts[block] <= at) block_start = compiler->block_starts[block++];
        uint32_t ids[MENTIONS_MAX];
        for (int i = list_mentions(&compiler->instructions.items[at], ids); i-- > 0;) {
            vm_register *mentioned = &compiler->registers.items[ids[i]];
            if (mentioned->mentions++ == 0)
                mentioned->is_temporary = !mentioned->has_slot && !mentioned->is_addressed && !mentioned->is_pinned;
            else if (mentioned->last < block_start)
                mentioned->is_temporary = false;
            mentioned->last = at;
        }
    }
}

typedef struct block_queue {
    bool *has_seen;
    ir_id *blocks;
    uint32_t count;
} block_queue;

static void enqueue(block_queue *queue, const ir_block *block) {
    if (!block || queue->has_seen[block->id]) return;
    queue->has_seen[block->id] = true;
    queue->blocks[queue->count++] = block->id;
}

void vm_find_what_handlers_see(vm_compiler *compiler) {
    const ir_function *function = compiler->function;
    block_queue queue = {NEW_ARRAY(compiler->arena, bool, function->blocks.count),
                         NEW_ARRAY(compiler->arena, ir_id, function->blocks.count), 0};
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block) enqueue(&queue, instruction->handler);
    for (uint32_t done = 0; done < queue.count; done++) {
        ir_id block = queue.blocks[done];
        const ir_instruction *end = ir_terminator(function->blocks.items[block]);
        for (uint32_t i = 0; i < end->target_count; i++) enqueue(&queue, end->targets[i]);
        for (uint32_t at = compiler->block_starts[block]; at < compiler->block_starts[block + 1]; at++) {
            uint32_t ids[MENTIONS_MAX];
            for (int i = list_mentions(&compiler->instructions.items[at], ids); i-- > 0;)
                compiler->registers.items[ids[i]].is_seen_by_handler = true;
        }
    }
}

typedef struct layout {
    vm_compiler *compiler;
    uint32_t size;
    LIST(int32_t) free_slots[SHARED_SLOTS_MAX + 1]; /* by their length */
} layout;

static uint32_t round_up(uint32_t size, uint32_t step) { return (size + step - 1) / step * step; }

/* Zero if its slot is not to be shared. */
static uint32_t shared_length(const vm_register *candidate) {
    uint32_t length = round_up(candidate->size, SLOT_SIZE) / SLOT_SIZE;
    return candidate->is_temporary && length <= SHARED_SLOTS_MAX && candidate->alignment <= SLOT_SIZE ? length : 0;
}

static void give_slot(layout *frame, vm_register *needy) {
    if (needy->has_slot) return;
    needy->has_slot = true;
    uint32_t length = shared_length(needy);
    if (frame->free_slots[length].count) {
        needy->slot = frame->free_slots[length].items[--frame->free_slots[length].count];
        return;
    }
    frame->size = round_up(frame->size, needy->alignment > SLOT_SIZE ? VM_ALIGNMENT : SLOT_SIZE);
    needy->slot = (int32_t)frame->size;
    frame->size += needy->size;
}

static void free_slot(layout *frame, vm_register *finished) {
    uint32_t length = shared_length(finished);
    if (length) APPEND(frame->compiler->arena, frame->free_slots[length], finished->slot);
    finished->is_temporary = false;
}

typedef void visit_register(layout *frame, vm_register *mentioned, uint32_t at);

/* The checks that are merged into an instruction read their registers when it fails. */
static void visit_mentions(layout *frame, uint32_t at, visit_register *visit) {
    vm_compiler *compiler = frame->compiler;
    const vm_instruction *instruction = &compiler->instructions.items[at];
    if (instruction->effect == VM_REMOVED) return;
    uint32_t ids[MENTIONS_MAX];
    for (int i = list_mentions(instruction, ids); i-- > 0;) visit(frame, &compiler->registers.items[ids[i]], at);
    for (uint32_t check = 0; check < instruction->check_count; check++)
        for (int i = list_registers(&compiler->checks.items[instruction->first_check + check].operand, ids); i-- > 0;)
            visit(frame, &compiler->registers.items[ids[i]], at);
}

static void note_mention(layout *frame, vm_register *mentioned, uint32_t at) {
    (void)frame;
    mentioned->last = at;
}

static void start_life(layout *frame, vm_register *mentioned, uint32_t at) {
    (void)at;
    give_slot(frame, mentioned);
}

static void end_life(layout *frame, vm_register *mentioned, uint32_t at) {
    if (mentioned->last == at) free_slot(frame, mentioned);
}

void vm_lay_out_frame(vm_compiler *compiler) {
    layout frame = {.compiler = compiler, .size = sizeof(vm_frame)};
    FOR_EACH (at, compiler->instructions) visit_mentions(&frame, at, note_mention);
    FOR_EACH (at, compiler->instructions) {
        visit_mentions(&frame, at, start_life);
        visit_mentions(&frame, at, end_life);
    }
    FOR_EACH (id, compiler->registers)
        if (compiler->registers.items[id].is_pinned) give_slot(&frame, &compiler->registers.items[id]);
    uint32_t count = compiler->function->descriptor->parameter_count;
    compiler->frame_size = round_up(frame.size + count * SLOT_SIZE, VM_ALIGNMENT);
    for (uint32_t i = 0; i < count; i++)
        compiler->registers.items[compiler->parameters[i]].slot =
            (int32_t)(compiler->frame_size - (count - i) * SLOT_SIZE);
}

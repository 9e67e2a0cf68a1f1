/* Carries the IR's marks through the compiler. They become a table, and no instructions. */
#include "vm/compiler.h"
#include "vm/inspect.h"

void vm_translate_mark(vm_compiler *compiler, const ir_instruction *source) {
    if (source->mark->flags & IR_MARK_ONLY_HOLDS) return;
    vm_operand *places = NEW_ARRAY(compiler->arena, vm_operand, source->operand_count);
    for (uint32_t i = 0; i < source->operand_count; i++) {
        places[i] = vm_operand_of(compiler, &source->operands[i]);
        if (places[i].mode == VM_MODE_K) places[i] = vm_pool(compiler->loader, &places[i].bits, sizeof(uint64_t));
        compiler->registers.items[places[i].base].is_pinned = true;
    }
    /* Nothing is moved across a place where the program can stop. */
    vm_add(compiler,
           (vm_instruction){VM_TRAP, source->mark->flags ? VM_IMPURE : VM_REMOVED, .source = source, .places = places});
}

static bool may_run_script(const vm_loader *loader, const ir_instruction *source) {
    if (source->op == IR_ASSIGN || source->op == IR_DROP)
        return loader->has_destructors && source->result.type != &chb_string_type;
    if (source->op != IR_CALL) return source->op == IR_NEW && loader->has_destructors;
    const chb_type *array = source->type;
    return (loader->has_destructors && (source->callee->flags & CHB_FUNCTION_DROPS)) ||
           ((source->callee->flags & CHB_FUNCTION_USES_HOOKS) && array && array->element &&
            chb_type_is_object(array->element) && !(array->element_flags & CHB_HANDLE));
}

void vm_note_position(vm_compiler *compiler, const ir_instruction *source) {
    if (compiler->loader->module->is_marked && may_run_script(compiler->loader, source))
        vm_add(compiler, (vm_instruction){.operation = VM_NOTE_POSITION, .effect = VM_IMPURE});
}

vm_mark vm_encode_mark(const vm_compiler *compiler, const vm_instruction *instruction, uint32_t position) {
    const ir_instruction *source = instruction->source;
    vm_variable *variables = NEW_ARRAY(compiler->loader->module->arena, vm_variable, source->operand_count);
    for (uint32_t i = 0; i < source->operand_count; i++) {
        const vm_operand *place = &instruction->places[i];
        const int32_t slot = compiler->registers.items[place->base].slot;
        variables[i] =
            (vm_variable){&source->mark->variables[i], place->is_indirect ? slot : (int32_t)offsetof(vm_frame, self),
                          place->offset + (place->is_indirect ? 0 : slot), place->base == VM_CONSTANTS,
                          compiler->registers.items[place->base].is_owner};
    }
    return (vm_mark){.position = position,
                     .flags = source->mark->flags,
                     .site = source->site,
                     .variables = variables,
                     .variable_count = source->operand_count};
}

typedef struct arrival {
    const ir_block *block;
    const vm_mark *latest;
} arrival;

/* The blocks are not laid out in the order in which they run, so this follows the jumps, depth first. A coroutine's
 * own start is its first target, and so wins over the path that resumes it. */
static const vm_mark **follow_paths(const vm_compiler *compiler, vm_code *code, const uint32_t *first_marks) {
    const ir_function *function = compiler->function;
    const vm_mark **at_entries = NEW_ARRAY(compiler->arena, const vm_mark *, function->blocks.count);
    bool *is_reached = NEW_ARRAY(compiler->arena, bool, function->blocks.count);
    LIST(arrival) pending = {0};
    IR_EACH_BLOCK (root, function) {
        APPEND(compiler->arena, pending, (arrival){root, NULL});
        while (pending.count) {
            arrival next = pending.items[--pending.count];
            const ir_id id = next.block->id;
            if (is_reached[id]) continue;
            is_reached[id] = true;
            at_entries[id] = next.latest;
            for (uint32_t i = first_marks[id]; i < first_marks[id + 1]; next.latest = &code->marks[i++])
                code->marks[i].previous = next.latest;
            const ir_instruction *last = ir_terminator(next.block);
            for (uint32_t i = last->target_count; i-- > 0;)
                APPEND(compiler->arena, pending, (arrival){last->targets[i], next.latest});
        }
    }
    return at_entries;
}

void vm_link_marks(const vm_compiler *compiler, vm_code *code, const uint32_t *positions, const uint32_t *first_marks) {
    const vm_mark **at_entries = follow_paths(compiler, code, first_marks);
    vm_passage *passages =
        NEW_ARRAY(compiler->loader->module->arena, vm_passage, compiler->function->blocks.count + code->mark_count);
    FOR_EACH (id, compiler->function->blocks) {
        passages[code->passage_count++] = (vm_passage){positions[id], at_entries[id]};
        for (uint32_t i = first_marks[id]; i < first_marks[id + 1]; i++)
            passages[code->passage_count++] = (vm_passage){code->marks[i].position, &code->marks[i]};
    }
    code->passages = passages;
}

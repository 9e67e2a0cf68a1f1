#include "emit/loops.h"

#include "ir/liveness.h"
#include "ir/passes.h"

#include <string.h>

/* Keeps the search linear. A longer loop gains little. */
enum { LONGEST_LOOP = 1000 };

typedef struct search {
    chb_arena *arena;
    const ir_function *function;
    const ir_observed *observed;
    emit_blocks *predecessors;
    const ir_block **seen_for; /* by block: the latest header whose search reached it */
} search;

static emit_blocks *find_predecessors(chb_arena *arena, const ir_function *function) {
    emit_blocks *lists = NEW_ARRAY(arena, emit_blocks, function->blocks.count);
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->handler) APPEND(arena, lists[instruction->handler->id], block);
            for (uint32_t i = 0; i < instruction->target_count; i++)
                APPEND(arena, lists[instruction->targets[i]->id], block);
        }
    }
    return lists;
}

/* Such as `+=` on a vector: note_effects sees all that it changes. */
static bool changes_only_plain_values(const ir_instruction *call) {
    if (!(call->callee->flags & CHB_FUNCTION_CONTAINED) || !(call->callee->flags & CHB_FUNCTION_RETURNS_SELF))
        return false;
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (chb_type_is_counted(call->operands[i].type)) return false;
    return true;
}

static bool is_quiet(const search *self, const ir_instruction *instruction) {
    switch (instruction->op) {
    case IR_CALL:
        return instruction->callee->symbol &&
               (instruction->callee->flags & CHB_FUNCTION_PURE || changes_only_plain_values(instruction));
    case IR_ASSIGN:
    case IR_DROP: return !ir_is_observed(self->observed, instruction->result.type);
    case IR_NEW: return !(instruction->type->flags & CHB_TYPE_CYCLIC);
    default: return !ir_is_call(instruction) && instruction->op != IR_CATCH;
    }
}

static void reach_predecessors(search *self, const ir_block *header, const ir_block *block, emit_blocks *members) {
    const emit_blocks *predecessors = &self->predecessors[block->id];
    FOR_EACH (i, *predecessors) {
        const ir_block *before = predecessors->items[i];
        if (self->seen_for[before->id] == header || (block == header && before->id < header->id)) continue;
        self->seen_for[before->id] = header;
        APPEND(self->arena, *members, before);
    }
}

/* The blocks that lead back to `header`. None if there is another way into them, or if one is not quiet. */
static emit_blocks find_members(search *self, const ir_block *header) {
    emit_blocks members = {0}, none = {0};
    reach_predecessors(self, header, header, &members);
    uint32_t size = 0;
    FOR_EACH (i, members) {
        const ir_block *block = members.items[i];
        size += block->instructions.count;
        if (block->id < header->id || size > LONGEST_LOOP) return none;
        IR_EACH_INSTRUCTION (instruction, block)
            if (!is_quiet(self, instruction)) return none;
        if (block != header) reach_predecessors(self, header, block, &members);
    }
    return members;
}

emit_text_read emit_text_read_of(const ir_instruction *instruction) {
    const char *name = instruction->op == IR_CALL && instruction->callee->symbol ? instruction->callee->c_name : NULL;
    if (name && !strcmp(name, "chb_string_length")) return EMIT_TEXT_LENGTH;
    return name && !strcmp(name, "chb_string_at") ? EMIT_TEXT_BYTE : EMIT_NO_TEXT_READ;
}

static void note_write(const search *self, emit_loop *loop, const ir_operand *place) {
    const void *written = NULL;
    if (place->kind == IR_LOCAL) written = &self->function->variables.items[place->variable];
    if (place->kind == IR_GLOBAL || place->kind == IR_MEMBER) written = ir_root_field(place);
    if (written) chb_map_set_pointer(self->arena, &loop->written, written, written);
    if (place->kind == IR_ELEMENT && chb_type_is_object(place->type)) loop->writes_object_elements = true;
    if (ir_is_in_memory(place) && (chb_type_is_real(place->type) || place->type->kind == CHB_KIND_VALUE))
        loop->real_store_count++;
    if (place->kind == IR_POINTED) loop->writes_through_pointers = true;
    if (ir_is_place(place) && place->type->kind == CHB_KIND_VALUE && chb_type_is_counted(place->type))
        loop->writes_strings = true;
}

static void note_effects(const search *self, emit_loop *loop, const ir_instruction *instruction) {
    note_write(self, loop, &instruction->result);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (ir_changes_operand(instruction, i)) note_write(self, loop, &instruction->operands[i]);
        /* It may take as long as a string or container is. */
        if (instruction->op == IR_CALL && chb_type_is_counted(instruction->operands[i].type) &&
            !emit_text_read_of(instruction))
            loop->is_light = false;
    }
}

emit_loops emit_find_loops(chb_arena *arena, const ir_function *function, const ir_observed *observed) {
    search self = {arena, function, observed, find_predecessors(arena, function),
                   NEW_ARRAY(arena, const ir_block *, function->blocks.count)};
    emit_loops loops = {.innermost = NEW_ARRAY(arena, emit_loop *, function->blocks.count),
                        .set_before = NEW_ARRAY(arena, emit_loop *, function->variables.count)};
    IR_EACH_BLOCK (header, function) {
        emit_blocks members = find_members(&self, header);
        if (!members.count || self.seen_for[header->id] != header) continue;
        emit_loop *loop = NEW(arena, emit_loop);
        *loop = (emit_loop){
            .outer = loops.innermost[header->id], .header = header->id, .blocks = members, .is_light = true};
        FOR_EACH (i, members) {
            loops.innermost[members.items[i]->id] = loop;
            IR_EACH_INSTRUCTION (instruction, members.items[i]) note_effects(&self, loop, instruction);
        }
    }
    return loops;
}

bool emit_loop_holds(const emit_loop *loop, const emit_loop *inner) {
    while (inner && inner != loop) inner = inner->outer;
    return inner != NULL;
}

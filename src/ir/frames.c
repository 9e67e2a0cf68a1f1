/* A variable is spare at a wait if the code would go on just as well with zero in it. A debugger's marks keep many such
 * alive. They come last in a frame and have no part in its shape, so a save loads with or without a debugger. */
#include "ir/frames.h"

#include <cherub/frame.h>
#include <inttypes.h>
#include <stdlib.h>

static bool may_wait(ir_calls *calls, const ir_instruction *instruction) {
    if (!ir_is_call(instruction)) return false;
    const ir_node *callee = ir_callee_of(calls, instruction);
    return (instruction->callee->flags & CHB_FUNCTION_WAITS) || (callee && callee->may_wait);
}

/* Waits are numbered among these, so that no edit of another function renumbers them. */
static bool could_wait(const ir_module *module, const ir_instruction *instruction) {
    return ir_is_call(instruction) && (instruction->op != IR_CALL || instruction->callee->flags & CHB_FUNCTION_WAITS ||
                                       chb_map_get_pointer(&module->bodies, instruction->callee));
}

/* Repeats the statement's mark after each wait, so that the frame has every variable that is in scope. */
static void mark_waits(const ir_pass *pass) {
    ir_instruction statement = {0};
    IR_EACH_BLOCK (block, pass->function) {
        FOR_EACH (at, block->instructions) {
            const ir_instruction *instruction = &block->instructions.items[at];
            if (instruction->op == IR_MARK && !(instruction->mark->flags & IR_MARK_ONLY_HOLDS))
                statement = *instruction;
            if (!statement.mark || !may_wait(pass->calls, instruction)) continue;
            ir_instruction again = ir_copy_instruction(pass->arena, statement);
            again.mark = chb_arena_copy(pass->arena, &(ir_mark){0, statement.mark->variables}, sizeof(ir_mark));
            ir_insert(pass->arena, block, ++at, again);
        }
    }
}

/* A mark does not need its variables, nor does a release that no script can notice. */
static void keep_only_needs(const ir_pass *pass, ir_instruction *instruction) {
    if (instruction->op == IR_MARK) instruction->operand_count = 0;
    if (!ir_is_variable(&instruction->result) || !ir_is_quiet(pass, instruction->result.type)) return;
    if (instruction->op == IR_ASSIGN) instruction->op = IR_INIT;
    if (instruction->op == IR_DROP) instruction->op = IR_KEEP, instruction->result = ir_constant(IR_NOTHING, NULL);
}

/* It is only to be analysed. */
static ir_function *copy_needs(const ir_pass *pass) {
    chb_arena *arena = pass->scratch;
    ir_function *copy = chb_arena_copy(arena, pass->function, sizeof *copy);
    copy->blocks.items = NEW_ARRAY(arena, ir_block *, copy->blocks.count);
    IR_EACH_BLOCK (original, pass->function) {
        ir_block *block = copy->blocks.items[original->id] = chb_arena_copy(arena, original, sizeof *block);
        block->instructions.items =
            chb_arena_copy(arena, block->instructions.items, block->instructions.count * sizeof(ir_instruction));
        IR_EACH_INSTRUCTION (instruction, block) keep_only_needs(pass, instruction);
    }
    return copy;
}

static void step_back(ir_liveness *liveness, const ir_block *block, uint32_t at) {
    if (at + 1 == block->instructions.count) ir_start_walk(liveness, block);
    ir_mentions mentions;
    ir_find_mentions(&block->instructions.items[at], &mentions);
    ir_step_back(liveness, &block->instructions.items[at], &mentions);
}

/* What the function's own code does with its variables. */
typedef struct needs {
    const ir_usage *usage;
    ir_liveness liveness;
    ir_fullness *fullness;
} needs;

static int compare_saved(const void *a, const void *b) {
    const ir_saved *first = a, *second = b;
    if (first->is_spare != second->is_spare) return first->is_spare ? 1 : -1;
    if (first->rank != second->rank) return first->rank < second->rank ? -1 : 1;
    return first->variable < second->variable ? -1 : 1;
}

static void list_variables(const ir_pass *pass, ir_wait *wait, const ir_liveness *all, const needs *code) {
    IR_EACH_BIT (bit, all->now, all->all_words) {
        const ir_id id = all->variable_of[bit];
        const ir_variable *variable = ir_variable_of(pass, id);
        /* The caller passes its arguments again. */
        const bool is_passed_again = ir_is_parameter(pass, id) && code->usage[id].writes == 1 && !variable->is_owner;
        if (is_passed_again && (variable->is_pointer || !pass->calls->module->is_marked)) continue;
        const bool is_spare =
            is_passed_again || !ir_is_live(&code->liveness, id) || ir_is_empty_owner(code->fullness, id);
        APPEND(pass->scratch, wait->variables, (ir_saved){is_spare, is_passed_again, variable->rank, id});
    }
    if (wait->variables.count) qsort(wait->variables.items, wait->variables.count, sizeof(ir_saved), compare_saved);
}

ir_waits ir_find_waits(const ir_pass *pass) {
    const ir_module *module = pass->calls->module;
    mark_waits(pass);
    ir_pass plain = *pass;
    plain.function = copy_needs(pass);
    ir_liveness all = ir_find_liveness(pass->function, pass->scratch);
    needs code = {ir_count_usage(&plain), ir_find_liveness(plain.function, pass->scratch), NULL};
    code.fullness = ir_find_fullness(&plain, &code.liveness);
    ir_waits waits = {0};
    uint32_t number = 0;
    IR_EACH_BLOCK (block, pass->function)
        IR_EACH_INSTRUCTION (instruction, block) number += could_wait(module, instruction);
    for (ir_id id = pass->function->blocks.count; id-- > 0;) {
        ir_block *block = pass->function->blocks.items[id];
        for (uint32_t at = block->instructions.count; at-- > 0;) {
            step_back(&all, block, at);
            step_back(&code.liveness, plain.function->blocks.items[id], at);
            number -= could_wait(module, &block->instructions.items[at]);
            if (!may_wait(pass->calls, &block->instructions.items[at])) continue;
            APPEND(pass->scratch, waits, (ir_wait){.block = block, .at = at, .number = number});
            /* The callee may have filled an argument before it waits. */
            ir_seek_fullness(code.fullness, plain.function->blocks.items[id], at + 1);
            list_variables(pass, &waits.items[waits.count - 1], &all, &code);
        }
    }
    return waits;
}

static uint32_t round_up(uint32_t size, uint32_t alignment) { return (size + alignment - 1) / alignment * alignment; }

static const chb_field *add_field(chb_type *frame, chb_field *fields, const char *name, const chb_type *type) {
    const uint32_t alignment = chb_type_stored_alignment(type);
    chb_field *field = &fields[frame->field_count++];
    *field = (chb_field){.name = name,
                         .owner = frame,
                         .type = type,
                         .flags = chb_type_is_object(type) ? CHB_HANDLE : 0,
                         .offset = round_up(frame->size, alignment)};
    frame->size = field->offset + chb_type_stored_size(type);
    if (alignment > frame->alignment) frame->alignment = alignment;
    return field;
}

static void lay_out_frame(const ir_pass *pass, ir_wait *wait) {
    chb_arena *arena = pass->calls->module->arena;
    chb_type *frame = wait->frame;
    chb_field *fields = NEW_ARRAY(arena, chb_field, wait->variables.count + 1);
    const bool is_marked = pass->calls->module->is_marked;
    FOR_EACH (i, wait->variables) {
        const ir_variable *variable = ir_variable_of(pass, wait->variables.items[i].variable);
        /* The spare ones of one kind of build must not be loaded into those of the other. */
        const char *ending = is_marked && wait->variables.items[i].is_spare ? " marked" : "";
        add_field(frame, fields, chb_arena_format(arena, "%s_%u%s", variable->name ? variable->name : "t", i, ending),
                  variable->type);
    }
    if (is_marked) wait->has_spare = add_field(frame, fields, "has spare", &chb_uint32_type);
    frame->size = round_up(frame->size, frame->alignment);
    frame->fields = fields;
}

/* For a debugger, the frame's `signature` has the function's name, and the variable, if any, that each field holds. */
static void describe_frame(const ir_pass *pass, const ir_wait *wait) {
    const ir_module *module = pass->calls->module;
    const ir_instruction *after = &wait->block->instructions.items[wait->at + 1];
    if (after->op != IR_MARK || after->mark->flags) return;
    chb_parameter *variables = NEW_ARRAY(module->arena, chb_parameter, wait->variables.count);
    FOR_EACH (i, wait->variables) {
        const ir_saved *saved = &wait->variables.items[i];
        for (uint32_t j = 0; j < after->operand_count; j++)
            if (ir_is_variable(&after->operands[j]) && after->operands[j].variable == saved->variable)
                variables[i] = after->mark->variables[j];
        if (saved->is_spare) variables[i].flags |= IR_SPARE;
    }
    const chb_function signature = {.name = pass->function->site->function,
                                    .module = module->descriptor,
                                    .parameters = variables,
                                    .parameter_count = wait->variables.count};
    wait->frame->signature = chb_arena_copy(module->arena, &signature, sizeof signature);
}

/* A saved frame suits any class that has its name and this attribute. */
static const chb_attribute *shape_of_frame(chb_arena *arena, const ir_wait *wait, uint64_t shape) {
    FOR_EACH (i, wait->variables) {
        const chb_field *field = &wait->frame->fields[i];
        if (!wait->variables.items[i].is_spare)
            shape = ir_add_name_to_shape(ir_add_name_to_shape(shape, field->name), field->type->name);
    }
    const chb_argument text = {.kind = CHB_ARGUMENT_STRING, .text = chb_arena_format(arena, "%016" PRIx64, shape)};
    const chb_attribute attribute = {"Shape", chb_arena_copy(arena, &text, sizeof text), 1};
    return chb_arena_copy(arena, &attribute, sizeof attribute);
}

/* Its name and id start with its function's, so that both are found again by the same rule. */
void ir_define_frame(const ir_pass *pass, ir_wait *wait, uint64_t shape) {
    ir_module *module = pass->calls->module;
    chb_arena *arena = module->arena;
    const chb_function *descriptor = pass->function->descriptor;
    const chb_site *site = wait->block->instructions.items[wait->at].site;
    chb_text name = {.arena = arena};
    chb_text_format(&name, "%s(", descriptor->owner ? pass->function->site->function : descriptor->name);
    for (uint32_t i = 0; i < descriptor->parameter_count; i++)
        chb_text_format(&name, "%s%s", i ? ", " : "", descriptor->parameters[i].type->name);
    chb_text_format(&name, ") wait %u", wait->number);
    const char *id = descriptor->owner || !descriptor->metadata ? NULL : descriptor->metadata->id;
    chb_metadata *metadata = NEW(arena, chb_metadata);
    *metadata = (chb_metadata){.id = id ? chb_arena_format(arena, "%s wait %u", id, wait->number) : name.data,
                               .location = {site->file, site->line, 1},
                               .attribute_count = 1};
    wait->frame = NEW(arena, chb_type);
    *wait->frame = (chb_type){.kind = CHB_KIND_CLASS,
                              .flags = CHB_TYPE_FINAL,
                              .size = chb_frame_type.size,
                              .alignment = chb_frame_type.alignment,
                              .name = name.data,
                              .parent = &chb_frame_type,
                              .metadata = metadata};
    lay_out_frame(pass, wait);
    metadata->attributes = shape_of_frame(arena, wait, shape);
    describe_frame(pass, wait);
    APPEND(arena, module->types, wait->frame);
}

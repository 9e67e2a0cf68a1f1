/* Lets the functions that can reach a wait save their variables in a frame and go on later, as <cherub/frame.h>
 * describes. It runs before the optimisations that differ between the back ends, so that both have the same frames. */
#include "ir/calls.h"

#include <cherub/frame.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct saved {
    int32_t rank;
    ir_id variable;
} saved;

typedef struct point {
    ir_block *block;
    uint32_t at;
    uint32_t number; /* of the calls before it that could wait, whether or not they do */
    LIST(saved) variables;
    chb_type *frame;
} point;

typedef struct transformation {
    const ir_pass *pass;
    ir_module *module;
    LIST(point) points; /* last first */
    uint64_t shape;
    ir_block *unwinding; /* for frames that do not fit */
} transformation;

static bool may_wait(ir_calls *calls, const ir_instruction *instruction) {
    if (!ir_is_call(instruction)) return false;
    const ir_node *callee = ir_callee_of(calls, instruction);
    return (instruction->callee->flags & CHB_FUNCTION_WAITS) || (callee && callee->may_wait);
}

/* Points are numbered among these, so that no edit of another function renumbers them. */
static bool could_wait(const ir_module *module, const ir_instruction *instruction) {
    return ir_is_call(instruction) && (instruction->op != IR_CALL || instruction->callee->flags & CHB_FUNCTION_WAITS ||
                                       chb_map_get_pointer(&module->bodies, instruction->callee));
}

static int compare_saved(const void *a, const void *b) {
    const saved *first = a, *second = b;
    if (first->rank != second->rank) return first->rank < second->rank ? -1 : 1;
    return first->variable < second->variable ? -1 : 1;
}

static void add_point(transformation *t, point added, const ir_liveness *liveness, const ir_usage *usage) {
    const ir_pass *pass = t->pass;
    IR_EACH_BIT (bit, liveness->now, liveness->all_words) {
        ir_id id = liveness->variable_of[bit];
        /* The caller passes its arguments again. */
        bool is_passed_again =
            ir_is_parameter(pass, id) && usage[id].writes == 1 && !ir_variable_of(pass, id)->is_owner;
        if (t->module->is_marked && !ir_variable_of(pass, id)->is_pointer) is_passed_again = false;
        if (!is_passed_again) APPEND(pass->scratch, added.variables, (saved){ir_variable_of(pass, id)->rank, id});
    }
    if (added.variables.count) qsort(added.variables.items, added.variables.count, sizeof(saved), compare_saved);
    APPEND(pass->scratch, t->points, added);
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

static void find_points(transformation *t) {
    const ir_function *function = t->pass->function;
    const ir_usage *usage = ir_count_usage(t->pass);
    ir_liveness liveness = ir_find_liveness(function, t->pass->scratch);
    ir_mentions mentions;
    uint32_t number = 0;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block) number += could_wait(t->module, instruction);
    for (ir_id id = function->blocks.count; id-- > 0;) {
        ir_block *block = function->blocks.items[id];
        ir_start_walk(&liveness, block);
        for (uint32_t at = block->instructions.count; at-- > 0;) {
            ir_instruction *instruction = &block->instructions.items[at];
            ir_find_mentions(instruction, &mentions);
            ir_step_back(&liveness, instruction, &mentions);
            number -= could_wait(t->module, instruction);
            if (may_wait(t->pass->calls, instruction))
                add_point(t, (point){.block = block, .at = at, .number = number}, &liveness, usage);
        }
    }
}

static uint32_t round_up(uint32_t size, uint32_t alignment) { return (size + alignment - 1) / alignment * alignment; }

static void lay_out_frame(const transformation *t, const point *p) {
    chb_arena *arena = t->module->arena;
    chb_type *frame = p->frame;
    chb_field *fields = NEW_ARRAY(arena, chb_field, p->variables.count);
    FOR_EACH (i, p->variables) {
        const ir_variable *variable = ir_variable_of(t->pass, p->variables.items[i].variable);
        uint32_t alignment = chb_type_stored_alignment(variable->type);
        fields[i] = (chb_field){.name = chb_arena_format(arena, "%s_%u", variable->name ? variable->name : "t", i),
                                .owner = frame,
                                .type = variable->type,
                                .flags = chb_type_is_object(variable->type) ? CHB_HANDLE : 0,
                                .offset = round_up(frame->size, alignment)};
        frame->size = fields[i].offset + chb_type_stored_size(variable->type);
        if (alignment > frame->alignment) frame->alignment = alignment;
    }
    frame->size = round_up(frame->size, frame->alignment);
    frame->fields = fields;
    frame->field_count = p->variables.count;
}

/* For a debugger, the frame's `signature` has the function's name, and the variable, if any, that each field holds. */
static void describe_frame(const transformation *t, const point *p) {
    const ir_instruction *after = &p->block->instructions.items[p->at + 1];
    if (after->op != IR_MARK || after->mark->flags) return;
    chb_parameter *variables = NEW_ARRAY(t->module->arena, chb_parameter, p->variables.count);
    FOR_EACH (i, p->variables)
        for (uint32_t j = 0; j < after->operand_count; j++)
            if (ir_is_variable(&after->operands[j]) && after->operands[j].variable == p->variables.items[i].variable)
                variables[i] = after->mark->variables[j];
    const chb_function signature = {.name = t->pass->function->site->function,
                                    .module = t->module->descriptor,
                                    .parameters = variables,
                                    .parameter_count = p->variables.count};
    p->frame->signature = chb_arena_copy(t->module->arena, &signature, sizeof signature);
}

static uint64_t add_name(uint64_t shape, const char *name) {
    return ir_add_to_shape(shape, (chb_bytes){name, strlen(name)});
}

/* A saved frame suits any class that has its name and this attribute. */
static const chb_attribute *shape_of_frame(const transformation *t, const point *p) {
    chb_arena *arena = t->module->arena;
    uint64_t shape = t->shape;
    for (const chb_field *field = p->frame->fields; field < p->frame->fields + p->frame->field_count; field++)
        shape = add_name(add_name(shape, field->name), field->type->name);
    const chb_argument text = {.kind = CHB_ARGUMENT_STRING, .text = chb_arena_format(arena, "%016" PRIx64, shape)};
    const chb_attribute attribute = {"Shape", chb_arena_copy(arena, &text, sizeof text), 1};
    return chb_arena_copy(arena, &attribute, sizeof attribute);
}

/* Its name and id start with its function's, so that both are found again by the same rule. */
static void define_frame(const transformation *t, point *p) {
    chb_arena *arena = t->module->arena;
    const chb_function *descriptor = t->pass->function->descriptor;
    const chb_site *site = p->block->instructions.items[p->at].site;
    chb_text name = {.arena = arena};
    chb_text_format(&name, "%s(", descriptor->owner ? t->pass->function->site->function : descriptor->name);
    for (uint32_t i = 0; i < descriptor->parameter_count; i++)
        chb_text_format(&name, "%s%s", i ? ", " : "", descriptor->parameters[i].type->name);
    chb_text_format(&name, ") wait %u", p->number);
    const char *id = descriptor->owner || !descriptor->metadata ? NULL : descriptor->metadata->id;
    chb_metadata *metadata = NEW(arena, chb_metadata);
    *metadata = (chb_metadata){.id = id ? chb_arena_format(arena, "%s wait %u", id, p->number) : name.data,
                               .location = {site->file, site->line, 1},
                               .attribute_count = 1};
    p->frame = NEW(arena, chb_type);
    *p->frame = (chb_type){.kind = CHB_KIND_CLASS,
                           .flags = CHB_TYPE_FINAL,
                           .size = chb_frame_type.size,
                           .alignment = chb_frame_type.alignment,
                           .name = name.data,
                           .parent = &chb_frame_type,
                           .metadata = metadata};
    lay_out_frame(t, p);
    metadata->attributes = shape_of_frame(t, p);
    describe_frame(t, p);
    APPEND(arena, t->module->types, p->frame);
}

static ir_operand new_variable(const ir_pass *pass, const chb_type *type) {
    return ir_new_local(pass->arena, pass->function, type);
}

static ir_operand member(const ir_pass *pass, ir_operand object, const chb_field *field) {
    return ir_field_of(pass->arena, ir_place(IR_MEMBER, object.variable, object.type), field);
}

static ir_instruction call_of(const ir_pass *pass, const chb_function *callee, ir_operand argument) {
    ir_instruction call = ir_make(pass->arena, IR_CALL, NULL, callee->parameter_count, &argument);
    call.callee = callee;
    if (callee->result.type != &chb_void_type) call.result = new_variable(pass, callee->result.type);
    return call;
}

static void add_test(const ir_pass *pass, ir_block *block, ir_operand value, ir_block *if_zero, ir_block *otherwise,
                     const chb_site *site) {
    const ir_operand operands[] = {value, ir_zero(value.type)};
    ir_block *const targets[] = {if_zero, otherwise};
    ir_instruction test = ir_make(pass->arena, IR_BRANCH, value.type, 2, operands);
    test.targets = chb_arena_copy(pass->arena, targets, sizeof targets);
    test.target_count = 2;
    ir_add(pass, block, test, site);
}

static void add_question(const ir_pass *pass, ir_block *block, const chb_function *question, ir_block *if_not,
                         ir_block *if_so, const chb_site *site) {
    const ir_instruction call = call_of(pass, question, ir_zero(&chb_int32_type));
    const ir_operand answer = new_variable(pass, &chb_int32_type);
    ir_add(pass, block, call, site);
    ir_add(pass, block, ir_make_store(pass->arena, IR_MOVE, answer, call.result), site);
    add_test(pass, block, answer, if_not, if_so, site);
}

static const chb_field *point_field(void) { return &chb_frame_type.fields[1]; }

static void add_saving(const ir_pass *pass, ir_block *block, const point *p, const ir_instruction *call) {
    ir_instruction made = ir_make(pass->arena, IR_NEW, p->frame, 0, NULL);
    made.result = new_variable(pass, p->frame);
    made.handler = call->handler;
    ir_add(pass, block, made, call->site);
    ir_add(pass, block,
           ir_make_store(pass->arena, IR_MOVE, member(pass, made.result, point_field()),
                         ir_number(&chb_uint32_type, p->number)),
           call->site);
    FOR_EACH (i, p->variables) {
        ir_operand variable = ir_local(pass->function, p->variables.items[i].variable);
        ir_add(pass, block,
               ir_make_store(pass->arena, IR_INIT, member(pass, made.result, &p->frame->fields[i]), variable),
               call->site);
    }
    ir_add(pass, block, call_of(pass, &chb_frame_push_function, ir_taken(made.result)), call->site);
    const chb_type *result = pass->function->descriptor->result.type;
    const ir_operand zero = ir_zero(result);
    ir_add(pass, block, ir_make(pass->arena, IR_RETURN, result, result != &chb_void_type, &zero), call->site);
}

/* Whether the call counts on a null check of this operand's variable, which came before it. */
static bool must_hold_object(const ir_instruction *call, uint32_t index) {
    const ir_operand *operand = &call->operands[index];
    if (operand->kind == IR_MEMBER || operand->kind == IR_ELEMENT) return true;
    if (!ir_is_variable(operand) || !chb_type_is_object(operand->type)) return false;
    const chb_parameter *parameter = ir_parameter_of(call, index);
    if (!parameter || (index == 0 && call->callee->flags & CHB_FUNCTION_METHOD)) return true;
    return call->callee->symbol && !(parameter->flags & (CHB_HANDLE | CHB_BY_ADDRESS));
}

/* A reload or a load makes a reference null if its object's class is gone. */
static void check_operands_again(const transformation *t, ir_block *block, const ir_instruction *call) {
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (!must_hold_object(call, i) || ir_variable_of(t->pass, call->operands[i].variable)->is_pointer) continue;
        const ir_operand object = ir_local(t->pass->function, call->operands[i].variable);
        ir_instruction check = ir_make(t->pass->arena, IR_CHECK_NULL, object.type, 1, &object);
        check.handler = t->unwinding;
        ir_add(t->pass, block, check, call->site);
    }
}

static ir_block *add_restoring(const transformation *t, const point *p, ir_operand frame, ir_block *calling) {
    const ir_pass *pass = t->pass;
    const chb_site *site = pass->function->site;
    ir_block *block = ir_add_block(pass->arena, pass->function);
    const ir_operand expected[] = {frame, ir_type_operand(p->frame)};
    ir_instruction expectation = ir_make(pass->arena, IR_CALL, NULL, CHB_COUNT(expected), expected);
    expectation.callee = &chb_frame_expect_function;
    expectation.handler = t->unwinding;
    ir_add(pass, block, expectation, site);
    FOR_EACH (i, p->variables) {
        ir_id id = p->variables.items[i].variable;
        ir_op op = ir_variable_of(pass, id)->is_owner ? IR_INIT : IR_MOVE;
        ir_add(pass, block,
               ir_make_store(pass->arena, op, ir_local(pass->function, id), member(pass, frame, &p->frame->fields[i])),
               site);
    }
    ir_add(pass, block, ir_make_drop(frame), site);
    check_operands_again(t, block, calling->instructions.items);
    ir_add(pass, block, ir_make_jump(pass->arena, calling), site);
    return block;
}

/* Gives the call a block of its own, which it returns, and a way out of the function after it. */
static ir_block *isolate_call(const ir_pass *pass, const point *p) {
    const ir_instruction call = p->block->instructions.items[p->at];
    ir_block *calling = ir_add_block(pass->arena, pass->function), *leaving = ir_add_block(pass->arena, pass->function);
    ir_block *rest = ir_add_block(pass->arena, pass->function);
    for (uint32_t at = p->at + 1; at < p->block->instructions.count; at++)
        ir_add(pass, rest, p->block->instructions.items[at], NULL);
    p->block->instructions.count = p->at;
    ir_add(pass, p->block, ir_make_jump(pass->arena, calling), call.site);

    ir_add(pass, calling, call, NULL);
    add_question(pass, calling, &chb_is_suspending_function, rest, leaving, call.site);
    if (p->frame) {
        add_saving(pass, leaving, p, &call);
    } else {
        ir_instruction refusal = call_of(pass, &chb_frame_refuse_function, call.result);
        refusal.handler = call.handler;
        ir_add(pass, leaving, refusal, call.site);
        ir_add(pass, leaving, ir_make_jump(pass->arena, rest), call.site);
    }
    return calling;
}

static void add_entry(transformation *t, ir_block **calls) {
    const ir_pass *pass = t->pass;
    const chb_site *site = pass->function->site;
    ir_block *entry = pass->function->blocks.items[0], *start = ir_add_block(pass->arena, pass->function);
    ir_block *choosing = ir_add_block(pass->arena, pass->function);
    start->instructions = entry->instructions;
    *entry = (ir_block){0};
    add_question(pass, entry, &chb_is_resuming_function, start, choosing, site);
    t->unwinding = ir_add_block(pass->arena, pass->function);
    t->unwinding->is_cold = true;
    ir_add(pass, t->unwinding, ir_make(pass->arena, IR_UNWIND, NULL, 0, NULL), site);
    ir_instruction pop = call_of(pass, &chb_frame_pop_function, ir_zero(&chb_int32_type));
    pop.handler = t->unwinding;
    ir_add(pass, choosing, pop, site);
    const ir_operand number = member(pass, pop.result, point_field());
    ir_instruction choice = ir_make(pass->arena, IR_SWITCH, &chb_uint32_type, 1, &number);
    choice.target_count = t->points.items[0].number + 1;
    choice.targets = NEW_ARRAY(pass->arena, ir_block *, choice.target_count);
    FOR_EACH (i, t->points)
        choice.targets[t->points.items[i].number] = add_restoring(t, &t->points.items[i], pop.result, calls[i]);
    /* Any point refuses a frame that is not its own. */
    for (uint32_t i = 0; i < choice.target_count; i++)
        if (!choice.targets[i]) choice.targets[i] = choice.targets[choice.target_count - 1];
    ir_add(pass, choosing, choice, site);
}

/* The passes find loops by the order of the blocks, so each new one goes back to where its code came from. */
static void restore_order(const transformation *t, uint32_t original_count) {
    enum { BLOCKS_PER_POINT = 3 };
    ir_function *function = t->pass->function;
    uint32_t count = function->blocks.count, next = t->points.count,
             for_entry = original_count + next * BLOCKS_PER_POINT;
    ir_block **blocks = chb_arena_copy(t->pass->scratch, function->blocks.items, count * sizeof(ir_block *));
    function->blocks.count = 0;
    for (uint32_t id = 0; id < original_count; id++) {
        APPEND(t->pass->arena, function->blocks, blocks[id]);
        /* The entry's own code comes last among the blocks that were made for it. */
        for (uint32_t i = for_entry + 1; id == 0 && i < count; i++)
            if (blocks[i] != t->unwinding) APPEND(t->pass->arena, function->blocks, blocks[i]);
        if (id == 0 && for_entry < count) APPEND(t->pass->arena, function->blocks, blocks[for_entry]);
        for (; next > 0 && t->points.items[next - 1].block == blocks[id]; next--)
            for (uint32_t i = 0; i < BLOCKS_PER_POINT; i++)
                APPEND(t->pass->arena, function->blocks, blocks[original_count + (next - 1) * BLOCKS_PER_POINT + i]);
    }
    if (t->unwinding) APPEND(t->pass->arena, function->blocks, t->unwinding);
    FOR_EACH (id, function->blocks) function->blocks.items[id]->id = id;
}

typedef LIST(const chb_type *) type_list;

/* From each class to the type_list of those that extend it, however indirectly. */
static chb_map find_descendants(const ir_module *module, chb_arena *arena) {
    chb_map descendants = {0};
    FOR_EACH (i, module->types) {
        for (const chb_type *ancestor = module->types.items[i]->parent; ancestor; ancestor = ancestor->parent) {
            type_list *list = chb_map_get_pointer(&descendants, ancestor);
            if (!list) chb_map_set_pointer(arena, &descendants, ancestor, list = NEW(arena, type_list));
            APPEND(arena, *list, module->types.items[i]);
        }
    }
    return descendants;
}

/* A repeated call must reach the function that left the frame, so a method's shape also names the classes that
 * override it. */
static uint64_t full_shape(const ir_function *function, const chb_map *descendants) {
    const chb_function *method = function->descriptor;
    uint64_t shape = function->shape;
    if (!(method->flags & CHB_FUNCTION_EVENT) || !method->owner) return shape;
    const type_list *classes = chb_map_get_pointer(descendants, method->owner);
    for (uint32_t i = 0; classes && i < classes->count; i++) {
        const chb_type *class = classes->items[i];
        if (class->vtable_count > method->slot && class->vtable[method->slot] != method)
            shape = add_name(shape, class->name);
    }
    return shape;
}

static void transform(const ir_pass *pass, ir_module *module, const chb_map *descendants) {
    transformation t = {.pass = pass, .module = module, .shape = full_shape(pass->function, descendants)};
    uint32_t original_count = pass->function->blocks.count;
    mark_waits(pass);
    find_points(&t);
    /* There is no reference to return while it waits. */
    bool can_wait = !(pass->function->descriptor->result.flags & CHB_BY_ADDRESS);
    ir_block **calls = NEW_ARRAY(pass->scratch, ir_block *, t.points.count);
    FOR_EACH (i, t.points) {
        if (can_wait) define_frame(&t, &t.points.items[i]);
        calls[i] = isolate_call(pass, &t.points.items[i]);
    }
    if (can_wait && t.points.count) add_entry(&t, calls);
    restore_order(&t, original_count);
    ir_simplify_flow(pass);
}

static bool has_waiting_call(const ir_node *node) {
    FOR_EACH (i, node->callees)
        if (node->callees.items[i]->may_wait) return true;
    if (!node->function) return node->may_wait;
    IR_EACH_BLOCK (block, node->function)
        IR_EACH_INSTRUCTION (instruction, block)
            if (ir_is_call(instruction) && (instruction->callee->flags & CHB_FUNCTION_WAITS)) return true;

    return false;
}

void ir_make_coroutines(const ir_pass *all) {
    ir_calls *calls = all->calls;
    for (uint32_t first = 0, end = 0; first < calls->order.count; first = end) {
        bool waits = false;
        for (; end < calls->order.count && calls->order.items[end]->group == calls->order.items[first]->group; end++)
            waits |= has_waiting_call(calls->order.items[end]);
        for (uint32_t i = first; i < end; i++) calls->order.items[i]->may_wait = waits;
    }
    ir_pass pass = *all;
    const chb_map descendants = find_descendants(calls->module, all->arena);
    FOR_EACH (id, calls->module->functions) {
        pass.function = calls->functions[id].function;
        if (calls->functions[id].may_wait) transform(&pass, calls->module, &descendants);
        chb_arena_reset(pass.scratch);
    }
}

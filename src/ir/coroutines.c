/* Lets the functions that can reach a wait save their variables in a frame and go on later, as <cherub/frame.h>
 * describes. It runs before the optimisations that differ between the back ends, so that both have the same frames. */
#include "ir/frames.h"

#include <cherub/frame.h>

typedef struct transformation {
    const ir_pass *pass;
    ir_waits points;
    ir_block *unwinding; /* for frames that do not fit */
} transformation;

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

static void add_saving(const ir_pass *pass, ir_block *block, const ir_wait *p, const ir_instruction *call) {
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
    if (p->has_spare)
        ir_add(pass, block,
               ir_make_store(pass->arena, IR_MOVE, member(pass, made.result, p->has_spare),
                             ir_number(&chb_uint32_type, true)),
               call->site);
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

static void restore_variables(const ir_pass *pass, ir_block *block, const ir_wait *p, ir_operand frame,
                              bool of_arguments) {
    FOR_EACH (i, p->variables) {
        const ir_saved *saved = &p->variables.items[i];
        if (saved->is_passed_again != of_arguments) continue;
        const ir_op op = ir_variable_of(pass, saved->variable)->is_owner ? IR_INIT : IR_MOVE;
        ir_add(pass, block,
               ir_make_store(pass->arena, op, ir_local(pass->function, saved->variable),
                             member(pass, frame, &p->frame->fields[i])),
               pass->function->site);
    }
}

/* A debugger may have changed them, but a frame that was saved without one lacks them. Gives the next block. */
static ir_block *restore_arguments(const ir_pass *pass, ir_block *block, const ir_wait *p, ir_operand frame) {
    ir_block *restoring = ir_add_block(pass->arena, pass->function), *rest = ir_add_block(pass->arena, pass->function);
    add_test(pass, block, member(pass, frame, p->has_spare), rest, restoring, pass->function->site);
    restore_variables(pass, restoring, p, frame, true);
    ir_add(pass, restoring, ir_make_jump(pass->arena, rest), pass->function->site);
    return rest;
}

static ir_block *add_restoring(const transformation *t, const ir_wait *p, ir_operand frame, ir_block *calling) {
    const ir_pass *pass = t->pass;
    const chb_site *site = pass->function->site;
    ir_block *block = ir_add_block(pass->arena, pass->function);
    const ir_operand expected[] = {frame, ir_type_operand(p->frame)};
    ir_instruction expectation = ir_make(pass->arena, IR_CALL, NULL, CHB_COUNT(expected), expected);
    expectation.callee = &chb_frame_expect_function;
    expectation.handler = t->unwinding;
    ir_add(pass, block, expectation, site);
    restore_variables(pass, block, p, frame, false);
    ir_block *rest = p->has_spare ? restore_arguments(pass, block, p, frame) : block;
    ir_add(pass, rest, ir_make_drop(frame), site);
    check_operands_again(t, rest, calling->instructions.items);
    ir_add(pass, rest, ir_make_jump(pass->arena, calling), site);
    return block;
}

/* Gives the call a block of its own, which it returns, and a way out of the function after it. */
static ir_block *isolate_call(const ir_pass *pass, const ir_wait *p) {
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
            shape = ir_add_name_to_shape(shape, class->name);
    }
    return shape;
}

static void transform(const ir_pass *pass, const chb_map *descendants) {
    const uint64_t shape = full_shape(pass->function, descendants);
    const uint32_t original_count = pass->function->blocks.count;
    transformation t = {.pass = pass, .points = ir_find_waits(pass)};
    /* There is no reference to return while it waits. */
    bool can_wait = !(pass->function->descriptor->result.flags & CHB_BY_ADDRESS);
    ir_block **calls = NEW_ARRAY(pass->scratch, ir_block *, t.points.count);
    FOR_EACH (i, t.points) {
        if (can_wait) ir_define_frame(pass, &t.points.items[i], shape);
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
        if (calls->functions[id].may_wait) transform(&pass, &descendants);
        chb_arena_reset(pass.scratch);
    }
}

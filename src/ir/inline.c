/* Replaces a call of a small function by its body. That saves the interpreter the call, and shows the other passes
 * which objects never leave the caller. */
#include "ir/calls.h"

enum { LARGEST_CALLEE = 32, LARGEST_CALLEE_IN_LOOP = 72, LARGEST_CALLER = 2000 };
/* How much larger a callee may be if the call keeps an object on the heap. */
enum { ALLOWANCE_FOR_OBJECTS = 4 };

static uint32_t size_of(const ir_function *function) {
    uint32_t size = 0;
    IR_EACH_BLOCK (block, function) size += function->has_tags && block->is_cold ? 1 : ir_size_of_block(block);
    return function->has_tags ? size / 2 : size;
}

/* The place that a function returns, if there is just one and it is not itself behind an address. */
static const ir_operand *only_returned_place(const ir_function *body) {
    const ir_operand *place = NULL;
    IR_EACH_BLOCK (block, body) {
        if (ir_terminator(block)->op != IR_RETURN) continue;
        if (place) return NULL;
        place = ir_terminator(block)->operands;
    }
    return place && place->kind != IR_POINTED ? place : NULL;
}

/* Whether the address that a call returns is used at once, so that the place itself can stand in for it. */
static bool is_used_at_once(ir_instruction *call, const ir_usage *usage) {
    uint32_t uses = usage[call->result.variable].reads;
    ir_mentions mentions;
    for (ir_instruction *next = call + 1; uses > 0; next++) {
        ir_find_mentions(next, &mentions);
        FOR_EACH (i, mentions) uses -= *mentions.items[i].variable == call->result.variable;
        if (uses > 0 && (next->op >= IR_CALL || next->op == IR_NEW || next->op == IR_ASSIGN || next->op == IR_DROP))
            return false;
    }
    return usage[call->result.variable].writes == 1;
}

static bool is_value_object(const ir_pass *pass, const chb_parameter *parameter) {
    return parameter->type && !(parameter->flags & CHB_HANDLE) && ir_can_be_replaced(pass, parameter->type);
}

static bool makes_value_object(const ir_pass *pass, const ir_instruction *instruction) {
    if (instruction->op == IR_NEW) return ir_can_be_replaced(pass, instruction->type);
    if (instruction->op != IR_CALL) return false;
    const chb_function *callee = instruction->callee;
    if (callee->flags & CHB_FUNCTION_CONSTRUCTOR) return ir_can_be_replaced(pass, callee->result.type);
    return is_value_object(pass, &callee->result);
}

/* The variables whose objects may never need the heap, here or in a caller. */
static const bool *find_values(const ir_pass *pass) {
    const chb_function *descriptor = pass->function->descriptor;
    bool *is_value = NEW_ARRAY(pass->scratch, bool, pass->function->variables.count);
    for (uint32_t i = descriptor->flags & CHB_FUNCTION_METHOD ? 1 : 0; i < descriptor->parameter_count; i++)
        is_value[i] = is_value_object(pass, &descriptor->parameters[i]);
    IR_EACH_BLOCK (block, pass->function) {
        IR_EACH_INSTRUCTION (step, block) {
            if (!ir_is_variable(&step->result) || !chb_type_is_object(step->result.type)) continue;
            is_value[step->result.variable] |=
                ir_is_store(step) ? ir_is_variable(step->operands) && is_value[step->operands->variable]
                                  : makes_value_object(pass, step);
        }
    }
    return is_value;
}

typedef struct caller {
    const ir_pass *pass;
    const bool *is_in_loop; /* by block */
    const bool *is_value;   /* by variable */
    const ir_usage *usage;  /* none while only looking */
} caller;

static bool passes_value_object(const caller *self, const ir_instruction *call) {
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (ir_is_variable(&call->operands[i]) && self->is_value[call->operands[i].variable]) return true;
    return makes_value_object(self->pass, call);
}

static const ir_function *inlinable_body(const caller *self, ir_instruction *call, ir_id block_id) {
    const ir_pass *pass = self->pass;
    const ir_node *callee = call->op == IR_CALL ? ir_callee_of(pass->calls, call) : NULL;
    if (!callee || callee->is_recursive) return NULL;
    const ir_function *body = callee->function;
    uint32_t largest = self->is_in_loop[block_id] ? LARGEST_CALLEE_IN_LOOP : LARGEST_CALLEE;
    if (passes_value_object(self, call)) largest *= ALLOWANCE_FOR_OBJECTS;
    if (body->blocks.count > largest || size_of(body) > largest) return NULL;
    if ((call->callee->result.flags & CHB_BY_ADDRESS) &&
        (!only_returned_place(body) || (self->usage && !is_used_at_once(call, self->usage))))
        return NULL;
    /* A mark cannot name an element. */
    for (uint32_t i = 0; pass->calls->module->is_marked && i < call->operand_count; i++)
        if (body->variables.items[i].is_pointer && call->operands[i].kind == IR_ELEMENT) return NULL;
    /* A loop would not know of the caller's owners, which it must keep alive if they are observed. */
    IR_EACH_BLOCK (block, body)
        IR_EACH_INSTRUCTION (instruction, block)
            if (instruction->op == IR_CATCH || (instruction->op == IR_POLL && !ir_is_quiet(pass, &chb_object_type)))
                return NULL;
    return body;
}

typedef struct expansion {
    const ir_pass *pass;
    ir_instruction *call;
    const ir_function *body;
    ir_id first_variable;
    const bool *is_shared; /* of each parameter: the caller's own variable stands for it */
    ir_block **blocks, *after;
    const chb_site *last_site, *last_copy;
} expansion;

static const chb_site *chain_site(const expansion *e, const chb_site *site) {
    if (!site) return e->call->site;
    chb_site copy = *site;
    copy.caller = chain_site(e, site->caller);
    return chb_arena_copy(e->pass->calls->module->arena, &copy, sizeof copy);
}

static void adopt_operand(const expansion *e, ir_operand *operand) {
    if (!ir_is_place(operand) || operand->kind == IR_GLOBAL) return;
    if (operand->kind == IR_POINTED && operand->variable < e->call->operand_count) {
        *operand = ir_follow(e->pass->arena, e->call->operands[operand->variable], operand->path);
        return;
    }
    const bool is_shared = operand->variable < e->call->operand_count && e->is_shared[operand->variable];
    operand->variable =
        is_shared ? e->call->operands[operand->variable].variable : operand->variable + e->first_variable;
    if (operand->index != IR_NO_ID) operand->index += e->first_variable;
}

static void use_returned_place(const expansion *e, const ir_operand *place) {
    for (ir_instruction *user = e->call + 1; user[-1].op < IR_JUMP; user++) {
        for (uint32_t i = 0; i <= user->operand_count; i++) {
            ir_operand *operand = i < user->operand_count ? &user->operands[i] : &user->result;
            if (operand->kind == IR_POINTED && operand->variable == e->call->result.variable)
                *operand = ir_follow(e->pass->arena, *place, operand->path);
        }
    }
}

static void add_return(const expansion *e, ir_block *block, const ir_instruction *leave) {
    const ir_pass *pass = e->pass;
    if (e->call->callee->result.flags & CHB_BY_ADDRESS)
        use_returned_place(e, leave->operands);
    else if (e->call->result.kind != IR_NOTHING)
        ir_add(pass, block, ir_make_store(pass->arena, IR_INIT, e->call->result, leave->operands[0]), leave->site);
    ir_add(pass, block, ir_make_jump(pass->arena, e->after), leave->site);
}

static void copy_block(expansion *e, const ir_block *original) {
    ir_block *block = e->blocks[original->id];
    block->is_cold = original->is_cold && e->body->has_tags;
    IR_EACH_INSTRUCTION (instruction, original) {
        ir_instruction copy = ir_copy_instruction(e->pass->arena, *instruction);
        if (copy.site != e->last_site) e->last_copy = chain_site(e, e->last_site = copy.site);
        copy.site = e->last_copy;
        adopt_operand(e, &copy.result);
        for (uint32_t i = 0; i < copy.operand_count; i++) adopt_operand(e, &copy.operands[i]);
        for (uint32_t i = 0; i < copy.target_count; i++) {
            ir_block *target = e->blocks[copy.targets[i]->id];
            copy.targets[i] = target ? target : e->call->handler; /* after a call that always fails */
        }
        if (copy.handler) copy.handler = e->call->handler;
        if (copy.op == IR_RETURN)
            add_return(e, block, &copy);
        else
            ir_add(e->pass, block, copy, NULL);
    }
}

/* The callee's owners are released before the caller's. Ranks count up from zero in a function, so each level of
 * inlining takes the range below. */
static void adopt_variables(expansion *e) {
    enum { RANKS_PER_LEVEL = 1 << 16 };
    const ir_pass *pass = e->pass;
    e->first_variable = pass->function->variables.count;
    FOR_EACH (id, e->body->variables) {
        ir_variable variable = e->body->variables.items[id];
        variable.is_inlined = true;
        variable.rank -= RANKS_PER_LEVEL;
        ir_add_variable(pass->arena, pass->function, variable);
    }
}

/* A copy of an object that is lent would live through the body's many blocks, and keep the object on the heap. */
static const bool *find_shared(const ir_pass *pass, const ir_instruction *call, const ir_function *body) {
    bool *is_shared = NEW_ARRAY(pass->scratch, bool, call->operand_count + 1);
    if (!body->has_tags || pass->calls->module->is_marked) return is_shared;
    const ir_usage *usage = ir_count_usage(&(ir_pass){.function = (ir_function *)body, .scratch = pass->scratch});
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const ir_variable *parameter = &body->variables.items[i];
        const ir_operand *given = &call->operands[i];
        is_shared[i] = ir_is_variable(given) && given->type == parameter->type && chb_type_is_object(given->type) &&
                       !parameter->is_pointer && !parameter->is_owner && usage[i].writes == 1;
        for (uint32_t other = 0; other < call->operand_count; other++)
            is_shared[i] &=
                !body->variables.items[other].is_pointer || call->operands[other].variable != given->variable;
    }
    return is_shared;
}

/* Returns the block in which the caller goes on. */
static ir_block *expand(const ir_pass *pass, ir_block *before, ir_instruction *call, const ir_function *body) {
    expansion e = {
        .pass = pass, .call = call, .body = body, .blocks = NEW_ARRAY(pass->scratch, ir_block *, body->blocks.count)};
    adopt_variables(&e);
    e.is_shared = find_shared(pass, call, body);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const ir_variable *parameter = &body->variables.items[i];
        if (parameter->is_pointer || e.is_shared[i]) continue;
        ir_operand variable = ir_local(pass->function, e.first_variable + i);
        ir_add(pass, before,
               ir_make_store(pass->arena, parameter->is_owner ? IR_INIT : IR_MOVE, variable, call->operands[i]),
               call->site);
    }
    IR_EACH_BLOCK (block, body)
        if (ir_terminator(block)->op != IR_UNWIND) e.blocks[block->id] = ir_add_block(pass->arena, pass->function);
    e.after = ir_add_block(pass->arena, pass->function);
    ir_add(pass, before, ir_make_jump(pass->arena, e.blocks[0]), call->site);
    IR_EACH_BLOCK (block, body)
        if (e.blocks[block->id]) copy_block(&e, block);
    return e.after;
}

/* A loop is a run of blocks, from the target of a backward jump to that jump. */
static const bool *find_loops(const ir_pass *pass) {
    bool *is_in_loop = NEW_ARRAY(pass->scratch, bool, pass->function->blocks.count);
    ir_id first = IR_NO_ID;
    for (ir_id id = pass->function->blocks.count; id-- > 0;) {
        const ir_block *block = pass->function->blocks.items[id];
        const ir_instruction *last = ir_terminator(block);
        for (uint32_t i = 0; !block->is_cold && i < last->target_count; i++)
            if (last->targets[i]->id < first) first = last->targets[i]->id;
        is_in_loop[id] = first <= id;
    }
    return is_in_loop;
}

static bool calls_small_function(const caller *self, const ir_block *block, ir_id id) {
    IR_EACH_INSTRUCTION (instruction, block)
        if (inlinable_body(self, instruction, id)) return true;
    return false;
}

bool ir_has_inlinable_call(const ir_pass *pass) {
    const caller self = {pass, find_loops(pass), find_values(pass), NULL};
    IR_EACH_BLOCK (block, pass->function)
        if (calls_small_function(&self, block, block->id)) return true;
    return false;
}

void ir_inline_calls(const ir_pass *pass) {
    ir_function *function = pass->function;
    uint32_t size = size_of(function), count = function->blocks.count;
    const caller self = {pass, find_loops(pass), find_values(pass), ir_count_usage(pass)};
    ir_block **originals = chb_arena_copy(pass->scratch, function->blocks.items, count * sizeof(ir_block *));
    function->blocks.count = 0;
    for (uint32_t id = 0; id < count; id++) {
        ir_block *block = originals[id];
        block->id = function->blocks.count;
        APPEND(pass->arena, function->blocks, block);
        if (!calls_small_function(&self, block, id)) continue;
        ir_rewrite old = ir_set_aside(pass, block);
        FOR_EACH (at, old) {
            const ir_function *body = size < LARGEST_CALLER ? inlinable_body(&self, &old.items[at], id) : NULL;
            if (body) {
                block = expand(pass, block, &old.items[at], body);
                size += size_of(body);
            } else {
                ir_add(pass, block, old.items[at], NULL);
            }
        }
    }
}

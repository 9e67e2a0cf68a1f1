/* Keeps an object off the heap if it never leaves its function: its fields become variables.
 *
 * The variables that are copied to one another make a group. Its fields are enough for all the group's objects if no
 * older one is needed where a new one is made. */
#include "ir/calls.h"

#include <string.h>

enum { MOST_FIELDS = 16 };

typedef struct candidate {
    ir_id joined; /* another variable of the group, or itself for the one that speaks for it */
    const chb_type *type;
    bool escapes;
    ir_id first_field;
} candidate;

typedef struct search {
    const ir_pass *pass;
    candidate *candidates;
    bool has_pointers; /* which may point into what a field holds, until its object is released */
} search;

static candidate *object_in(const search *s, ir_id variable) {
    candidate *all = s->candidates;
    while (all[variable].joined != variable) variable = all[variable].joined = all[all[variable].joined].joined;
    return &all[variable];
}

static uint32_t count_fields(const chb_type *type) { return type ? type->field_count + count_fields(type->parent) : 0; }

static const chb_field *field_at(const chb_type *type, uint32_t index) {
    uint32_t inherited = count_fields(type->parent);
    return index < inherited ? field_at(type->parent, index) : &type->fields[index - inherited];
}

bool ir_can_be_replaced(const ir_pass *pass, const chb_type *type) {
    if (type->kind != CHB_KIND_CLASS) return false;
    for (const chb_type *base = type; base; base = base->parent)
        if (base->symbol) return false;
    /* The collector steps by the count of such allocations, which must be the same in both back ends. */
    return !(type->flags & CHB_TYPE_CYCLIC) && ir_is_quiet(pass, type) && count_fields(type) <= MOST_FIELDS;
}

static bool can_dissolve(const ir_instruction *user, uint32_t operand) {
    return user->op == IR_MARK && !ir_changes_operand(user, operand) &&
           user->operand_count * (1 + MOST_FIELDS) <= IR_MAX_OPERANDS;
}

static bool copies_object(const ir_instruction *instruction) {
    return ir_is_store(instruction) && ir_is_variable(&instruction->result) && ir_is_variable(instruction->operands) &&
           chb_type_is_object(instruction->result.type);
}

bool ir_may_replace_objects(const ir_pass *pass) {
    if (pass->function->descriptor->result.flags & CHB_BY_ADDRESS) return false;
    IR_EACH_BLOCK (block, pass->function)
        IR_EACH_INSTRUCTION (instruction, block)
            if (instruction->op == IR_NEW && ir_can_be_replaced(pass, instruction->type)) return true;
    return false;
}

static void make_groups(const search *s) {
    FOR_EACH (id, s->pass->function->variables) s->candidates[id].joined = id;
    IR_EACH_BLOCK (block, s->pass->function)
        IR_EACH_INSTRUCTION (copy, block)
            if (copies_object(copy))
                object_in(s, copy->result.variable)->joined = object_in(s, copy->operands->variable)->joined;
}

static void inspect(search *s, const ir_instruction *instruction) {
    if (copies_object(instruction) || instruction->op == IR_DROP) return;
    for (uint32_t i = 0; instruction->op != IR_KEEP && i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == IR_LOCAL && !can_dissolve(instruction, i))
            object_in(s, instruction->operands[i].variable)->escapes = true;
    if (instruction->result.kind != IR_LOCAL) return;
    s->has_pointers |= ir_variable_of(s->pass, instruction->result.variable)->is_pointer;
    /* Null has no fields to read, but a debugger would show it. */
    if (ir_is_store(instruction) && instruction->operands->kind == IR_ZERO && !s->pass->keep_named_variables) return;
    candidate *written = object_in(s, instruction->result.variable);
    if (instruction->op == IR_NEW && ir_can_be_replaced(s->pass, instruction->type) &&
        (!written->type || written->type == instruction->type))
        written->type = instruction->type;
    else
        written->escapes = true;
}

static bool is_replaced(const search *s, const ir_operand *place) {
    const candidate *object =
        place->kind == IR_LOCAL || place->kind == IR_MEMBER ? object_in(s, place->variable) : NULL;
    return object && object->type && !object->escapes;
}

/* The function, without the counting of the objects that would be replaced. */
static ir_function without_releases(const search *s) {
    chb_arena *scratch = s->pass->scratch;
    ir_function copy = *s->pass->function;
    copy.blocks.items = NEW_ARRAY(scratch, ir_block *, copy.blocks.count);
    IR_EACH_BLOCK (original, s->pass->function) {
        ir_block *block = copy.blocks.items[original->id] = chb_arena_copy(scratch, original, sizeof *original);
        block->instructions.items =
            chb_arena_copy(scratch, block->instructions.items, block->instructions.count * sizeof(ir_instruction));
        IR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->result.kind != IR_LOCAL || !is_replaced(s, &instruction->result)) continue;
            if (instruction->op == IR_ASSIGN) instruction->op = IR_INIT;
            if (instruction->op == IR_DROP && !s->has_pointers) ir_remove(instruction);
        }
    }
    return copy;
}

static void refuse_overlapping_lives(const search *s) {
    const ir_function function = without_releases(s);
    ir_liveness liveness = ir_find_liveness(&function, s->pass->scratch);
    ir_mentions mentions;
    IR_EACH_BLOCK (block, &function) {
        ir_start_walk(&liveness, block);
        for (uint32_t at = block->instructions.count; at-- > 0;) {
            ir_instruction *instruction = &block->instructions.items[at];
            ir_find_mentions(instruction, &mentions);
            ir_step_back(&liveness, instruction, &mentions);
            if (instruction->op != IR_NEW || !is_replaced(s, &instruction->result)) continue;
            candidate *made = object_in(s, instruction->result.variable);
            IR_EACH_BIT (bit, liveness.now, liveness.all_words)
                made->escapes |= object_in(s, liveness.variable_of[bit]) == made;
        }
    }
}

/* False if no group is left. */
static bool forget_escaping(const search *s) {
    bool found = false;
    FOR_EACH (id, s->pass->function->variables) {
        candidate *object = &s->candidates[id];
        if (object->escapes) object->type = NULL;
        found |= object->type != NULL;
    }
    return found;
}

static ir_operand as_variable(const ir_pass *pass, const candidate *object, const ir_path *path) {
    if (path->outer) return ir_field_of(pass->arena, as_variable(pass, object, path->outer), path->field);
    const chb_type *owner = path->field->owner;
    return ir_local(pass->function,
                    object->first_field + count_fields(owner->parent) + (ir_id)(path->field - owner->fields));
}

static void rewrite_mark(const search *s, ir_instruction *mark) {
    const ir_pass *pass = s->pass;
    LIST(ir_operand) operands = {0};
    LIST(chb_parameter) variables = {0};
    for (uint32_t i = 0; i < mark->operand_count; i++) {
        const ir_operand *operand = &mark->operands[i];
        const candidate *object = operand->kind == IR_LOCAL ? object_in(s, operand->variable) : &(candidate){0};
        const chb_parameter *variable = &mark->mark->variables[i];
        APPEND(pass->scratch, operands, object->type ? ir_zero(operand->type) : *operand);
        APPEND(pass->scratch, variables,
               object->type ? (chb_parameter){variable->name, object->type, CHB_READ_ONLY | IR_DISSOLVED, NULL}
                            : *variable);
        for (uint32_t j = 0; object->type && variable->name && j < count_fields(object->type); j++) {
            const chb_field *field = field_at(object->type, j);
            const bool is_fixed = chb_type_is_object(field->type) && !(field->flags & CHB_HANDLE);
            APPEND(pass->scratch, operands, ir_local(pass->function, object->first_field + j));
            APPEND(
                pass->scratch, variables,
                (chb_parameter){field->name, field->type, is_fixed ? CHB_READ_ONLY : field->flags & CHB_HANDLE, NULL});
        }
    }
    chb_arena *lasting = pass->calls->module->arena;
    const ir_mark grown = {mark->mark->flags,
                           chb_arena_copy(lasting, variables.items, variables.count * sizeof(chb_parameter))};
    mark->mark = chb_arena_copy(lasting, &grown, sizeof grown);
    mark->operands = chb_arena_copy(pass->arena, operands.items, operands.count * sizeof(ir_operand));
    mark->operand_count = operands.count;
}

static void make_fields(const search *s, ir_block *block, const ir_instruction *new) {
    const candidate *object = object_in(s, new->result.variable);
    for (uint32_t i = 0; i < count_fields(object->type); i++) {
        const ir_operand field = ir_local(s->pass->function, object->first_field + i);
        ir_add(s->pass, block, ir_make_store(s->pass->arena, IR_INIT, field, ir_zero(field.type)), new->site);
    }
}

static void keep_fields(const search *s, ir_block *block, const ir_operand *variable, const chb_site *site) {
    const candidate *object = object_in(s, variable->variable);
    for (uint32_t i = 0; i < count_fields(object->type); i++) {
        const ir_operand field = ir_local(s->pass->function, object->first_field + i);
        if (chb_type_is_counted(field.type))
            ir_add(s->pass, block, ir_make(s->pass->arena, IR_KEEP, NULL, 1, &field), site);
    }
}

static void rewrite(const search *s, ir_block *block, ir_instruction instruction) {
    if (instruction.result.kind == IR_LOCAL && is_replaced(s, &instruction.result)) {
        if (instruction.op == IR_NEW) make_fields(s, block, &instruction);
        if (instruction.op == IR_DROP && s->has_pointers) keep_fields(s, block, &instruction.result, instruction.site);
        return;
    }
    if (instruction.op == IR_MARK) rewrite_mark(s, &instruction);
    for (uint32_t i = 0; i <= instruction.operand_count; i++) {
        ir_operand *place = i < instruction.operand_count ? &instruction.operands[i] : &instruction.result;
        if (!is_replaced(s, place)) continue;
        if (place->kind == IR_MEMBER) {
            const bool is_taken = place->take;
            *place = as_variable(s->pass, object_in(s, place->variable), place->path);
            place->take = is_taken;
        } else {
            keep_fields(s, block, place, instruction.site);
            *place = ir_zero(place->type);
        }
    }
    ir_add(s->pass, block, instruction, NULL);
}

static void add_field_variables(const search *s) {
    ir_function *function = s->pass->function;
    for (ir_id id = 0, count = function->variables.count; id < count; id++) {
        candidate *object = &s->candidates[id];
        object->first_field = function->variables.count;
        for (uint32_t i = 0; i < count_fields(object->type); i++) {
            const chb_field *field = field_at(object->type, i);
            const ir_variable variable = {.name = field->name,
                                          .type = field->type,
                                          .is_owner = chb_type_is_counted(field->type),
                                          .is_inlined = true};
            ir_add_variable(s->pass->arena, function, variable);
        }
    }
}

bool ir_replace_objects(const ir_pass *pass) {
    const ir_function *function = pass->function;
    search s = {.pass = pass, .candidates = NEW_ARRAY(pass->scratch, candidate, function->variables.count)};
    make_groups(&s);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block) inspect(&s, instruction);
    FOR_EACH (id, function->variables) object_in(&s, id)->escapes |= ir_is_parameter(pass, id) || ir_is_kept(pass, id);
    if (!forget_escaping(&s)) return false;
    refuse_overlapping_lives(&s);
    if (!forget_escaping(&s)) return false;
    /* The new variables are in no group. */
    const uint32_t old_count = function->variables.count;
    add_field_variables(&s);
    s.candidates = memcpy(NEW_ARRAY(pass->scratch, candidate, function->variables.count), s.candidates,
                          old_count * sizeof(candidate));
    for (ir_id id = old_count; id < function->variables.count; id++) s.candidates[id].joined = id;
    IR_EACH_BLOCK (block, function) {
        ir_rewrite old = ir_set_aside(pass, block);
        FOR_EACH (at, old) rewrite(&s, block, old.items[at]);
    }
    ir_zero_unwritten(pass);
    return true;
}

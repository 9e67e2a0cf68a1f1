/* Keeps an object off the heap if it never leaves the variable that it was made in: its fields become variables. */
#include "ir/passes.h"

enum { MOST_FIELDS = 16 };

typedef struct candidate {
    const chb_type *type;
    bool escapes;
    ir_id first_field;
} candidate;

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

static void inspect(const ir_pass *pass, candidate *candidates, const ir_instruction *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == IR_LOCAL && !can_dissolve(instruction, i))
            candidates[instruction->operands[i].variable].escapes = true;
    if (instruction->result.kind != IR_LOCAL || instruction->op == IR_DROP) return;
    candidate *written = &candidates[instruction->result.variable];
    if (instruction->op == IR_NEW && ir_can_be_replaced(pass, instruction->type) &&
        (!written->type || written->type == instruction->type))
        written->type = instruction->type;
    else
        written->escapes = true;
}

static ir_operand as_variable(const ir_pass *pass, const candidate *object, const ir_path *path) {
    if (path->outer) return ir_field_of(pass->arena, as_variable(pass, object, path->outer), path->field);
    const chb_type *owner = path->field->owner;
    return ir_local(pass->function,
                    object->first_field + count_fields(owner->parent) + (ir_id)(path->field - owner->fields));
}

static void rewrite_mark(const ir_pass *pass, const candidate *candidates, ir_instruction *mark) {
    LIST(ir_operand) operands = {0};
    LIST(chb_parameter) variables = {0};
    for (uint32_t i = 0; i < mark->operand_count; i++) {
        const ir_operand *operand = &mark->operands[i];
        const candidate *object = operand->kind == IR_LOCAL ? &candidates[operand->variable] : &(candidate){0};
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
    const ir_mark grown = {mark->mark->flags,
                           chb_arena_copy(pass->arena, variables.items, variables.count * sizeof(chb_parameter))};
    mark->mark = chb_arena_copy(pass->arena, &grown, sizeof grown);
    mark->operands = chb_arena_copy(pass->arena, operands.items, operands.count * sizeof(ir_operand));
    mark->operand_count = operands.count;
}

static void rewrite(const ir_pass *pass, const candidate *candidates, ir_block *block, ir_instruction instruction) {
    if (instruction.op == IR_MARK) rewrite_mark(pass, candidates, &instruction);
    for (uint32_t i = 0; i <= instruction.operand_count; i++) {
        ir_operand *place = i < instruction.operand_count ? &instruction.operands[i] : &instruction.result;
        if (place->kind == IR_MEMBER && candidates[place->variable].type)
            *place = as_variable(pass, &candidates[place->variable], place->path);
    }
    ir_add(pass, block, instruction, NULL);
}

static void rewrite_whole(const ir_pass *pass, const candidate *object, ir_block *block,
                          const ir_instruction *instruction) {
    for (uint32_t i = count_fields(object->type); i-- > 0;) {
        ir_operand field = ir_local(pass->function, object->first_field + i);
        if (instruction->op == IR_NEW)
            ir_add(pass, block, ir_make_store(pass->arena, IR_INIT, field, ir_zero(field.type)), instruction->site);
        else if (chb_type_is_counted(field.type))
            ir_add(pass, block, ir_make_drop(field), instruction->site);
    }
}

static bool add_field_variables(const ir_pass *pass, candidate *candidates) {
    bool found = false;
    for (ir_id id = 0, count = pass->function->variables.count; id < count; id++) {
        candidate *object = &candidates[id];
        if (object->escapes || ir_is_parameter(pass, id) || ir_is_kept(pass, id)) object->type = NULL;
        if (!object->type) continue;
        object->first_field = pass->function->variables.count;
        for (uint32_t i = 0; i < count_fields(object->type); i++) {
            const chb_field *field = field_at(object->type, i);
            const ir_variable variable = {.name = field->name,
                                          .type = field->type,
                                          .is_owner = chb_type_is_counted(field->type),
                                          .is_inlined = true};
            ir_add_variable(pass->arena, pass->function, variable);
        }
        found = true;
    }
    return found;
}

bool ir_replace_objects(const ir_pass *pass) {
    candidate *candidates = NEW_ARRAY(pass->scratch, candidate, pass->function->variables.count);
    IR_EACH_BLOCK (block, pass->function)
        IR_EACH_INSTRUCTION (instruction, block) inspect(pass, candidates, instruction);
    if (!add_field_variables(pass, candidates)) return false;
    IR_EACH_BLOCK (block, pass->function) {
        ir_rewrite old = ir_set_aside(pass, block);
        FOR_EACH (at, old) {
            const ir_operand *result = &old.items[at].result;
            if (result->kind == IR_LOCAL && candidates[result->variable].type)
                rewrite_whole(pass, &candidates[result->variable], block, &old.items[at]);
            else
                rewrite(pass, candidates, block, old.items[at]);
        }
    }
    return true;
}

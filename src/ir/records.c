/* Finds the script classes that are used as C uses structs: see CHB_TYPE_RECORD. */
#include "ir/records.h"

#include "ir/arrays.h"

enum { MOST_FIELDS = 48, LONGEST_CONSTRUCTOR = 400, LONGEST_FIRST_ARRAY = 1 << 16 };

typedef struct inspection {
    const ir_pass *pass;
    uint32_t allowance; /* of fields or instructions that it may still look at */
} inspection;

static bool spend(inspection *self) { return self->allowance && self->allowance--; }

/* Whether an opAssign does what the class would do without it, as those that C++ programmers write. */
static bool only_copies_fields(const ir_pass *pass, const chb_type *type) {
    const ir_function *hook = ir_body_of(pass->calls->module, type->assign);
    if (!hook || type->parent || !ir_has_no_child(pass->calls, type) || type->assign->parameter_count != 2 ||
        type->assign->parameters[1].type != type ||
        (type->assign->parameters[1].flags & (CHB_HANDLE | CHB_CONST)) != CHB_CONST || type->field_count > MOST_FIELDS)
        return false;
    const ir_operand **loaded = NEW_ARRAY(pass->scratch, const ir_operand *, hook->variables.count);
    uint64_t copied = 0;
    IR_EACH_INSTRUCTION (step, hook->blocks.items[0]) {
        const ir_operand *result = &step->result, *source = step->operands;
        if (step->op == IR_RETURN) return copied == ((uint64_t)1 << type->field_count) - 1;
        if (step->op == IR_CHECK_NULL && source->variable < 2) continue;
        if (!ir_is_store(step)) return false;
        if (ir_is_variable(source) && loaded[source->variable]) source = loaded[source->variable];
        if (ir_is_variable(result) && result->variable >= 2) {
            loaded[result->variable] = source;
            continue;
        }
        if (result->kind != IR_MEMBER || source->kind != IR_MEMBER || result->variable != 0 || source->variable != 1 ||
            result->path->outer || result->path->field != source->path->field)
            return false;
        copied |= (uint64_t)1 << (result->path->field - type->fields);
    }
    return false;
}

static bool has_simple_fields(inspection *self, const chb_type *type) {
    if (type->kind != CHB_KIND_CLASS || type->symbol || (type->assign && !only_copies_fields(self->pass, type)))
        return false;
    for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
        const chb_type *held = field->type;
        const bool is_simple = ir_is_embedded(field) ? held->kind == CHB_KIND_ARRAY || has_simple_fields(self, held)
                                                     : chb_type_is_object(held) || !(held->visit || held->assign);
        if (!is_simple || (field->flags & CHB_READ_ONLY) || !spend(self)) return false;
    }
    return !type->parent || has_simple_fields(self, type->parent);
}

bool ir_is_assigned_simply(const ir_pass *pass, const chb_type *type) {
    return ir_is_quiet(pass, type) && has_simple_fields(&(inspection){pass, MOST_FIELDS}, type);
}

static bool makes_simple_array(const ir_instruction *call) {
    if (!ir_makes_array(call)) return false;
    const ir_operand *length = &call->operands[1];
    return call->operand_count == 1 || (!chb_type_is_object(call->operands->described_type->element) &&
                                        length->kind == IR_NUMBER && length->bits <= LONGEST_FIRST_ARRAY);
}

static bool has_no_effect(inspection *self, const ir_function *function);

/* With no global in sight, a constructor can reach only the objects that it makes. It may run out of memory. */
static bool is_harmless(inspection *self, const ir_instruction *instruction) {
    if (instruction->op == IR_MARK || instruction->result.kind == IR_GLOBAL) return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == IR_GLOBAL) return false;
    if (instruction->op == IR_NEW) return ir_is_quiet(self->pass, instruction->type);
    if (instruction->op != IR_CALL) return !instruction->handler && !ir_is_call(instruction);
    const ir_function *callee = ir_body_of(self->pass->calls->module, instruction->callee);
    if (callee) return has_no_effect(self, callee);
    return makes_simple_array(instruction) ||
           (!instruction->handler && (instruction->callee->flags & CHB_FUNCTION_PURE));
}

/* Whether the variable that it sets cannot be null. */
static bool gives_object(const ir_instruction *instruction, const bool *may_be_null) {
    const ir_operand *source = instruction->operands;
    if (instruction->op == IR_CALL)
        return (instruction->callee->flags & CHB_FUNCTION_CONSTRUCTOR) ||
               !(instruction->callee->result.flags & CHB_HANDLE);
    if (!ir_is_store(instruction)) return instruction->op == IR_NEW || instruction->op == IR_DROP;
    if (source->kind == IR_MEMBER) return ir_is_embedded(source->path->field);
    return ir_is_variable(source) && !may_be_null[source->variable];
}

/* A loop polls, and so is not harmless: the instructions come in their order. */
static bool has_no_effect(inspection *self, const ir_function *function) {
    const chb_function *descriptor = function->descriptor;
    bool *may_be_null = NEW_ARRAY(self->pass->scratch, bool, function->variables.count);
    for (uint32_t i = descriptor->flags & CHB_FUNCTION_METHOD ? 1 : 0; i < descriptor->parameter_count; i++)
        may_be_null[i] = descriptor->parameters[i].flags & CHB_HANDLE;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            const ir_operand *checked = instruction->op == IR_CHECK_NULL ? instruction->operands : NULL;
            if (checked && ir_is_variable(checked) && !may_be_null[checked->variable]) continue;
            if (!spend(self) || !is_harmless(self, instruction)) return false;
            if (ir_is_variable(&instruction->result))
                may_be_null[instruction->result.variable] |= !gives_object(instruction, may_be_null);
        }
    }
    return true;
}

void ir_find_records(const ir_pass *all) {
    const ir_module *module = all->calls->module;
    FOR_EACH (i, module->types) {
        chb_type *type = module->types.items[i];
        const ir_function *create = type->create ? ir_body_of(module, type->create) : NULL;
        if (create && ir_is_assigned_simply(all, type) &&
            has_no_effect(&(inspection){all, LONGEST_CONSTRUCTOR}, create))
            type->flags |= CHB_TYPE_RECORD;
        chb_arena_reset(all->scratch);
    }
}

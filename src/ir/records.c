/* Records are the script classes that scripts use as C uses structs: see CHB_TYPE_RECORD. An array copies one with no
 * call, so the original need not be on the heap. */
#include "ir/calls.h"

#include <cherub/primitives.h>
#include <string.h>

enum { LONGEST_CONSTRUCTOR = 256 };

static bool is_assigned_simply(const chb_type *type) {
    for (const chb_type *base = type; base; base = base->parent) {
        if (base->symbol || base->assign) return false;
        for (const chb_field *field = base->fields; field < base->fields + base->field_count; field++) {
            const bool is_simple = chb_type_is_object(field->type) ? field->flags & CHB_HANDLE
                                                                   : !field->type->visit && !field->type->assign;
            if (!is_simple || (field->flags & CHB_READ_ONLY)) return false;
        }
    }
    return true;
}

typedef struct inspection {
    const ir_module *module;
    const chb_type *type;
    uint32_t length; /* of the code seen so far */
} inspection;

static bool only_fills_new_object(inspection *self, const ir_function *function);

/* With no global in sight, the new object is the only one that it can reach. */
static bool is_harmless(inspection *self, const ir_instruction *instruction) {
    if (instruction->op == IR_MARK || instruction->result.kind == IR_GLOBAL) return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == IR_GLOBAL) return false;
    if (instruction->op == IR_NEW) return instruction->type == self->type && self->length == 1;
    if (instruction->op != IR_CALL) return !instruction->handler && !ir_is_call(instruction);
    const ir_function *callee = ir_body_of(self->module, instruction->callee);
    if (callee) return only_fills_new_object(self, callee);
    return !instruction->handler && (instruction->callee->flags & CHB_FUNCTION_PURE);
}

static bool only_fills_new_object(inspection *self, const ir_function *function) {
    ir_id object = function->descriptor->flags & CHB_FUNCTION_METHOD ? 0 : IR_NO_ID;
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->op == IR_CHECK_NULL && ir_is_variable(instruction->operands) &&
                instruction->operands->variable == object)
                continue;
            if (++self->length > LONGEST_CONSTRUCTOR || !is_harmless(self, instruction)) return false;
            if (instruction->op == IR_NEW) object = instruction->result.variable;
        }
    }
    return true;
}

void ir_find_records(const ir_module *module, const ir_observed *observed) {
    FOR_EACH (i, module->types) {
        chb_type *type = module->types.items[i];
        const ir_function *create = type->create ? ir_body_of(module, type->create) : NULL;
        if (create && !ir_is_observed(observed, type) && is_assigned_simply(type) &&
            only_fills_new_object(&(inspection){module, type, 0}, create))
            type->flags |= CHB_TYPE_RECORD;
    }
}

static bool appends_record(const ir_instruction *call) {
    const chb_type *array = call->op == IR_CALL && call->callee->owner == &chb_array_type ? call->type : NULL;
    return array && (array->element->flags & CHB_TYPE_RECORD) && !(array->element_flags & CHB_HANDLE) &&
           strcmp(call->callee->name, "insertLast") == 0 && ir_is_variable(&call->operands[2]);
}

static void copy_fields(const ir_pass *pass, ir_block *block, const chb_type *type, const ir_operand *to,
                        const ir_operand *from, const chb_site *site) {
    if (type->parent) copy_fields(pass, block, type->parent, to, from, site);
    for (const chb_field *field = type->fields; field < type->fields + type->field_count; field++) {
        const ir_operand target = ir_field_of(pass->arena, ir_place(IR_MEMBER, to->variable, type), field);
        const ir_operand source = ir_field_of(pass->arena, ir_place(IR_MEMBER, from->variable, type), field);
        ir_add(pass, block, ir_make_store(pass->arena, IR_INIT, target, source), site);
    }
}

static void add_failing(const ir_pass *pass, ir_block *block, ir_instruction instruction, const ir_instruction *call) {
    instruction.handler = call->handler;
    ir_add(pass, block, instruction, call->site);
}

static void append_copy(const ir_pass *pass, ir_block *block, const ir_instruction *call) {
    const chb_type *type = call->type->element;
    const ir_operand *original = &call->operands[2];
    add_failing(pass, block, ir_make(pass->arena, IR_CHECK_NULL, &chb_object_type, 1, original), call);
    ir_instruction create = ir_make(pass->arena, IR_NEW, type, 0, NULL);
    create.result = ir_new_local(pass->arena, pass->function, type);
    add_failing(pass, block, create, call);
    copy_fields(pass, block, type, &create.result, original, call->site);
    const ir_operand operands[] = {call->operands[0], ir_taken(create.result)};
    ir_instruction append = ir_make(pass->arena, IR_CALL, NULL, CHB_COUNT(operands), operands);
    append.callee = &chb_array_adopt_function;
    add_failing(pass, block, append, call);
}

void ir_copy_records(const ir_pass *pass) {
    IR_EACH_BLOCK (block, pass->function) {
        bool is_needed = false;
        IR_EACH_INSTRUCTION (instruction, block) is_needed |= appends_record(instruction);
        if (!is_needed) continue;
        ir_rewrite old = ir_set_aside(pass, block);
        FOR_EACH (at, old) {
            if (appends_record(&old.items[at]))
                append_copy(pass, block, &old.items[at]);
            else
                ir_add(pass, block, old.items[at], NULL);
        }
    }
}

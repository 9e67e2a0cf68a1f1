#include "ir/build.h"

#include <inttypes.h>
#include <string.h>

static const char *const op_names[] = {
    "move",        "init",    "assign",  "drop",   "add",   "subtract",     "multiply",      "divide",
    "modulo",      "power",   "and",     "or",     "xor",   "shift_left",   "shift_right",   "negate",
    "complement",  "convert", "compare", "length", "new",   "cast",         "check_null",    "check_index",
    "check_stack", "poll",    "keep",    "mark",   "call",  "call_virtual", "call_delegate", "jump",
    "branch",      "switch",  "catch",   "return", "unwind"};
_Static_assert(CHB_COUNT(op_names) == IR_UNWIND + 1, "each operation has a name");

static void print_variable(const ir_function *function, ir_id id, chb_text *text) {
    const char *name = function->variables.items[id].name;
    chb_text_format(text, "%s%%%u", name ? name : "", id);
}

static void print_path(const ir_path *path, chb_text *text) {
    if (!path) return;
    print_path(path->outer, text);
    chb_text_format(text, ".%s", path->field->name);
}

static void print_number(const ir_operand *number, chb_text *text) {
    union {
        uint64_t bits;
        double value;
    } wide = {number->bits};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)number->bits};
    if (chb_type_is_real(number->type))
        chb_text_format(text, "%#g", number->type->kind == CHB_KIND_FLOAT ? narrow.value : wide.value);
    else
        chb_text_format(text, "%" PRId64, (int64_t)number->bits);
}

static void print_operand(const ir_function *function, const ir_operand *operand, chb_text *text) {
    if (operand->take) chb_text_add(text, "take ");
    switch (operand->kind) {
    case IR_NOTHING: break;
    case IR_NUMBER: print_number(operand, text); break;
    case IR_ZERO: chb_text_add(text, "zero"); break;
    case IR_TEXT: chb_text_format(text, "\"%.*s\"", (int)operand->text->size, operand->text->data); break;
    case IR_TYPE: chb_text_format(text, "type %s", operand->described_type->name); break;
    case IR_FUNCTION: chb_text_format(text, "function %s", operand->function->name); break;
    case IR_GLOBAL: chb_text_add(text, "globals"); break;
    case IR_LOCAL: print_variable(function, operand->variable, text); break;
    case IR_MEMBER:
    case IR_POINTED:
        chb_text_add(text, "*");
        print_variable(function, operand->variable, text);
        break;
    case IR_ELEMENT:
        print_variable(function, operand->variable, text);
        chb_text_add(text, "[");
        if (operand->index == IR_NO_ID)
            chb_text_format(text, "%" PRIu64, operand->bits);
        else
            print_variable(function, operand->index, text);
        chb_text_add(text, "]");
        break;
    }
    print_path(operand->path, text);
}

static void print_instruction(const ir_function *function, const ir_instruction *instruction, chb_text *text) {
    static const char *const conditions[] = {" ==", " !=", " <", " !<", " <=", " !<="};
    bool compares = instruction->op == IR_COMPARE || instruction->op == IR_BRANCH;
    chb_text_add(text, "    ");
    print_operand(function, &instruction->result, text);
    chb_text_format(text, "%s%s", instruction->result.kind ? " = " : "", op_names[instruction->op]);
    if (instruction->callee)
        chb_text_format(text, " %s", instruction->callee->name);
    else if (instruction->type && instruction->op > IR_DROP)
        chb_text_format(text, ".%s", instruction->type->name);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        chb_text_format(text, "%s ", !i ? "" : compares ? conditions[instruction->condition] : ",");
        print_operand(function, &instruction->operands[i], text);
    }
    for (uint32_t i = 0; i < instruction->target_count; i++)
        chb_text_format(text, "%s b%u", i ? "," : " ->", instruction->targets[i]->id);
    if (instruction->handler) chb_text_format(text, " else b%u", instruction->handler->id);
    chb_text_add(text, "\n");
}

void ir_print(const ir_function *function, chb_text *text) {
    const chb_function *descriptor = function->descriptor;
    chb_text_format(text, "function %s%s%s\n", descriptor->owner ? descriptor->owner->name : "",
                    descriptor->owner ? "::" : "", descriptor->name);
    FOR_EACH (id, function->variables) {
        const ir_variable *variable = &function->variables.items[id];
        chb_text_add(text, id ? ", " : "    ");
        print_variable(function, id, text);
        chb_text_format(text, " %s%s%s", variable->is_owner ? "own " : "", variable->is_pointer ? "*" : "",
                        variable->type->name);
    }
    chb_text_add(text, "\n");
    IR_EACH_BLOCK (block, function) {
        chb_text_format(text, "  b%u:\n", block->id);
        IR_EACH_INSTRUCTION (instruction, block) print_instruction(function, instruction, text);
    }
}

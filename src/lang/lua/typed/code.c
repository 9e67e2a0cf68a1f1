/* Instructions and blocks. Until the last round, instructions are not kept. */
#include "lang/lua/typed/lowering.h"

void typed_move_to(lowering *l, const lua_node *node) {
    l->node = node;
    if (!l->whole->is_final || l->closure->is_library || l->site->line == node->line) return;
    chb_site *site = chb_arena_copy(l->whole->module->arena, l->site, sizeof *site);
    site->line = node->line;
    l->site = site;
}

#define FORMAT_MESSAGE(message)                          \
    chb_text message = {.arena = l->arena};              \
    va_list arguments;                                   \
    va_start(arguments, format);                         \
    chb_text_format_list(&(message), format, arguments); \
    va_end(arguments)

const value *typed_refuse(lowering *l, const char *format, ...) {
    inference *whole = l->whole;
    if (!whole->is_final) return typed_never(l);
    const char *line = chb_arena_format(l->arena, "%u %s", l->site->line, l->site->file);
    if (chb_map_get_text(&whole->reported, line)) return typed_never(l);
    chb_map_set_text(whole->arena, &whole->reported, line, whole);
    FORMAT_MESSAGE(message);
    const uint32_t column = l->node && !l->closure->is_library ? l->node->column : 1;
    chb_diagnose_error(whole->diagnostics, (chb_location){l->site->file, l->site->line, column}, "%s", message.data);
    whole->has_failed = true;
    return typed_never(l);
}

const value *typed_refuse_case(lowering *l, bool has_others, const char *format, ...) {
    FORMAT_MESSAGE(message);
    return has_others ? typed_raise(l, "%s", message.data) : typed_refuse(l, "%s", message.data);
}

ir_operand typed_temporary(lowering *l, const chb_type *type) { return ir_new_local(l->arena, l->function, type); }

ir_instruction *typed_emit(lowering *l, ir_instruction instruction) {
    instruction.site = l->site;
    if (!l->block || !l->whole->is_final) return chb_arena_copy(l->arena, &instruction, sizeof instruction);
    APPEND(l->arena, l->block->instructions, instruction);
    return ir_terminator(l->block);
}

static ir_operand emit_for(lowering *l, const chb_type *result, ir_instruction instruction) {
    instruction.result = typed_temporary(l, result);
    return typed_emit(l, instruction)->result;
}

static void emit_check(lowering *l, ir_op op, const chb_type *type, uint32_t count, const ir_operand *operands) {
    typed_emit(l, ir_make(l->arena, op, type, count, operands))->handler = l->handler;
}

void typed_set(lowering *l, ir_operand place, ir_operand source) {
    if (source.kind == IR_ZERO) source.type = place.type;
    typed_emit(l, ir_make_store(l->arena, IR_ASSIGN, place, source));
}

ir_operand typed_copy(lowering *l, const chb_type *type, ir_operand source) {
    if (type != source.type && (chb_type_is_real(type) || chb_type_is_real(source.type))) {
        if (source.kind == IR_NUMBER && source.type == &chb_int64_type && type == &chb_double_type)
            return typed_real((double)(int64_t)source.bits);
        return emit_for(l, type, ir_make(l->arena, IR_CONVERT, source.type, 1, &source));
    }
    const ir_operand copy = typed_temporary(l, type);
    typed_set(l, copy, source);
    return copy;
}

ir_operand typed_in_variable(lowering *l, ir_operand operand) {
    return ir_is_variable(&operand) ? operand : typed_copy(l, operand.type, operand);
}

ir_operand typed_compute(lowering *l, ir_op op, ir_operand a, ir_operand b) {
    const ir_operand operands[] = {a, b};
    return emit_for(l, a.type, ir_make(l->arena, op, a.type, op == IR_NEGATE || op == IR_COMPLEMENT ? 1 : 2, operands));
}

static ir_instruction make_test(lowering *l, ir_op op, ir_operand a, ir_condition condition, ir_operand b) {
    if (a.type == &chb_bool_type) a = typed_copy(l, &chb_int32_type, a), b = typed_small((int64_t)b.bits);
    ir_instruction test = ir_make(l->arena, op, a.type, 2, (const ir_operand[]){a, b});
    test.condition = condition;
    return test;
}

ir_operand typed_compare(lowering *l, ir_operand a, ir_condition condition, ir_operand b) {
    return emit_for(l, &chb_int32_type, make_test(l, IR_COMPARE, a, condition, b));
}

ir_operand typed_length(lowering *l, ir_operand array) {
    return emit_for(l, &chb_uint32_type, ir_make(l->arena, IR_LENGTH, &chb_uint32_type, 1, &array));
}

ir_operand typed_element(lowering *l, ir_operand array, ir_operand index) {
    ir_operand element = ir_place(IR_ELEMENT, array.variable, array.type->element);
    element.index = typed_in_variable(l, index).variable;
    return element;
}

ir_operand typed_member(lowering *l, ir_operand object, const chb_field *field) {
    return ir_field_of(l->arena, ir_place(IR_MEMBER, object.variable, object.type), field);
}

ir_operand typed_new(lowering *l, const chb_type *class) {
    ir_instruction made = ir_make(l->arena, IR_NEW, class, 0, NULL);
    made.handler = l->handler;
    return emit_for(l, class, made);
}

static ir_operand borrower(lowering *l, const chb_type *type, bool is_pointer) {
    const ir_variable variable = {.type = type, .is_pointer = is_pointer};
    return ir_local(l->function, ir_add_variable(l->arena, l->function, variable));
}

ir_operand typed_cast(lowering *l, ir_operand object, const chb_type *class) {
    ir_instruction cast = ir_make(l->arena, IR_CAST, class, 1, &object);
    cast.result = borrower(l, class, false);
    return typed_copy(l, class, typed_emit(l, cast)->result);
}

ir_operand typed_checked(lowering *l, ir_operand object) {
    object = typed_in_variable(l, object);
    emit_check(l, IR_CHECK_NULL, &chb_object_type, 1, &object);
    return object;
}

void typed_check_index(lowering *l, ir_operand array, ir_operand index) {
    emit_check(l, IR_CHECK_INDEX, array.type, 2, (const ir_operand[]){array, index});
}

void typed_poll(lowering *l) {
    l->long_steps++;
    emit_check(l, IR_POLL, NULL, 0, NULL);
}

/* Adding an entry can run only a destructor, whose moment Lua leaves open. */
static bool may_run_scripts(const chb_function *callee) {
    if (callee == &chb_lua_map_add_function) return false;
    return !(callee->flags & (CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED)) || !callee->symbol;
}

ir_operand typed_emit_call(lowering *l, ir_op op, const chb_function *callee, const chb_type *type,
                           const ir_operand *operands) {
    ir_instruction call = ir_make(l->arena, op, type, callee->parameter_count + (op == IR_CALL_DELEGATE), operands);
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        ir_operand *operand = &call.operands[i];
        const uint32_t flags = callee->parameters[i].flags;
        if (flags & CHB_OWNED) *operand = ir_taken(typed_copy(l, operand->type, *operand));
        if ((flags & CHB_BY_ADDRESS) && !ir_is_place(operand) && (operand->kind != IR_TEXT || !(flags & CHB_CONST)))
            *operand = typed_in_variable(l, *operand);
    }
    call.callee = callee;
    if (may_run_scripts(callee)) l->changes = ANY_CHANGE, l->long_steps++;
    call.handler = callee->flags & CHB_FUNCTION_NEVER_FAILS ? NULL : l->handler;
    const chb_type *result = callee->result.type;
    if (!result || result == &chb_void_type) return typed_emit(l, call)->result;
    if (result->kind == CHB_KIND_GENERIC) result = result == &chb_element_type ? type->element : type;
    const bool is_address = callee->result.flags & CHB_BY_ADDRESS;
    if (!is_address && (!chb_type_is_object(result) || (callee->result.flags & CHB_OWNED)))
        return emit_for(l, result, call);
    call.result = borrower(l, result, is_address);
    typed_emit(l, call);
    return is_address ? ir_place(IR_POINTED, call.result.variable, result) : typed_copy(l, result, call.result);
}

/* Until it is opened, a block's id says whether anything leads to it. */
enum { UNREACHED = IR_NO_ID, REACHED = IR_NO_ID - 1 };

ir_block *typed_block(lowering *l) {
    ir_block *block = NEW(l->arena, ir_block);
    block->id = UNREACHED;
    return block;
}

void typed_jump(lowering *l, ir_block *target) {
    if (!l->block) return;
    typed_emit(l, ir_make_jump(l->arena, target));
    if (target->id == UNREACHED) target->id = REACHED;
    l->block = NULL;
}

void typed_open(lowering *l, ir_block *block) {
    typed_jump(l, block);
    if (block->id == UNREACHED) return;
    block->id = l->function->blocks.count;
    block->is_cold |= l->is_cold;
    APPEND(l->arena, l->function->blocks, block);
    l->block = block;
}

void typed_open_anyway(lowering *l, ir_block *block) {
    block->id = REACHED;
    typed_open(l, block);
}

bool typed_is_open(const ir_block *block) { return block->id < REACHED; }

ir_block *typed_if(lowering *l, ir_operand a, ir_condition condition, ir_operand b) {
    ir_block *targets[] = {typed_block(l), typed_block(l)};
    if (!l->block) return targets[1];
    ir_instruction *test = typed_emit(l, make_test(l, IR_BRANCH, a, condition, b));
    test->targets = chb_arena_copy(l->arena, targets, sizeof targets);
    test->target_count = 2;
    targets[0]->id = targets[1]->id = REACHED;
    l->block = NULL;
    typed_open(l, targets[0]);
    return targets[1];
}

void typed_jump_if(lowering *l, ir_operand a, ir_condition condition, ir_operand b, ir_block *target) {
    ir_block *stays = typed_if(l, a, condition, b);
    typed_jump(l, target);
    typed_open(l, stays);
}

ir_block *typed_if_set(lowering *l, ir_operand operand) {
    return typed_if(l, operand, IR_NOT_EQUAL, ir_zero(operand.type));
}

void typed_switch(lowering *l, ir_operand number, ir_block **targets, uint32_t count) {
    if (!l->block) return;
    ir_instruction *choice = typed_emit(l, ir_make(l->arena, IR_SWITCH, &chb_uint32_type, 1, &number));
    choice->targets = chb_arena_copy(l->arena, targets, count * sizeof(ir_block *));
    choice->target_count = count;
    for (uint32_t i = 0; i < count; i++) targets[i]->id = REACHED;
    l->block = NULL;
}

void typed_raise_text(lowering *l, ir_operand message) {
    typed_raise_at_level(l, message, typed_whole(!l->names_no_place));
}

void typed_raise_at_level(lowering *l, ir_operand message, ir_operand level) {
    if (l->whole->catches) typed_store(l, NULL, &l->whole->thrown_level, typed_scalar(l, level));
    CALL(l, lua_raise_text, message);
    if (l->block && l->block->id) l->block->is_cold = true;
    typed_jump(l, l->handler);
}

const value *typed_raise(lowering *l, const char *format, ...) {
    FORMAT_MESSAGE(message);
    typed_raise_text(l, typed_text(l, message.data, message.size));
    return typed_never(l);
}

void typed_raise_if(lowering *l, ir_operand a, ir_condition condition, ir_operand b, const char *message) {
    ir_block *fine = typed_if(l, a, condition, b);
    typed_raise_text(l, typed_c_text(l, message));
    typed_open(l, fine);
}

ir_operand typed_text(lowering *l, const char *text, size_t size) {
    inference *whole = l->whole;
    chb_bytes *kept = chb_map_get(&whole->texts, text, size);
    if (!kept) {
        kept = NEW(whole->module->arena, chb_bytes);
        *kept = (chb_bytes){chb_arena_text(whole->module->arena, text, size), size};
        chb_map_set(whole->arena, &whole->texts, text, size, kept);
    }
    ir_operand operand = ir_constant(IR_TEXT, &chb_string_type);
    operand.text = kept;
    return operand;
}

ir_operand typed_real(double number) { return ir_number(&chb_double_type, chb_double_to_ieee(number)); }
double typed_real_of(ir_operand constant) { return chb_double_from_ieee(constant.bits); }

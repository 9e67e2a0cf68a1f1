/* The walk through a function's instructions, and the opcodes that decide where it goes. */
#include "lang/angelscript/lower/lower.h"

/* Far more versions than this, for each instruction, would take exponential time to make. */
enum { VERSIONS_PER_INSTRUCTION = 16 };

static bool same_entry(const entry *a, const entry *b) {
    if (a->kind != b->kind) return false;
    switch (a->kind) {
    case ENTRY_NOTHING: return true;
    case ENTRY_BITS: return a->operand.bits == b->operand.bits;
    case ENTRY_NUMBER:
    case ENTRY_NUMBER_ADDRESS:
    case ENTRY_SLOT: return a->slot == b->slot;
    case ENTRY_CONSTANT: return a->source == b->source;
    default: return ir_same_operand(&a->operand, &b->operand);
    }
}

static bool same_machine(const machine *a, const machine *b) {
    if (a->stack.count != b->stack.count || a->object != b->object || a->postponed != b->postponed) return false;
    FOR_EACH (i, a->stack)
        if (!same_entry(&a->stack.items[i], &b->stack.items[i])) return false;
    return same_entry(&a->value, &b->value);
}

static machine copy_machine(lowering *l, machine state) {
    state.stack.items = chb_arena_copy(l->arena, state.stack.items, state.stack.count * sizeof(entry));
    state.stack.capacity = state.stack.count;
    return state;
}

static ir_block *version_of(lowering *l, uint32_t at, machine state) {
    landmark *target = &l->landmarks[at];
    if (target->is_loop) state = (machine){.object = IR_NO_ID};
    if (!target->reads_register) state.value = (entry){0};
    target->is_label = true;
    version **link = &target->versions;
    for (; *link; link = &(*link)->next)
        if (same_machine(&(*link)->machine, &state)) return (*link)->block;
    if (++l->version_count > VERSIONS_PER_INSTRUCTION * l->source->instructions.count)
        as_refuse(l, "the expression has too many conditional references; split it into several statements");
    *link = NEW(l->arena, version);
    **link = (version){copy_machine(l, state), NEW(l->arena, ir_block), NULL};
    return (*link)->block;
}

void as_open_block(lowering *l, ir_block *block) {
    block->id = l->function->blocks.count;
    APPEND(l->arena, l->function->blocks, block);
    l->block = block;
}

/* A number that is declared with no value starts at zero, and not at what its slot held before. */
static void clear_declared(lowering *l, const landmark *at) {
    FOR_EACH (i, at->declared) {
        const as_variable *variable = at->declared.items[i];
        slot *cleared = as_slot(l, variable->slot);
        as_store_number(l, cleared, ir_zero(variable->type.type));
        ir_terminator(l->block)->name = NULL;
    }
}

static void poll_holding(lowering *l, const slot *holder, ir_operand *held, uint32_t *count) {
    const ir_variable *variable = holder->variable == IR_NO_ID ? NULL : &l->function->variables.items[holder->variable];
    if (variable && variable->is_owner && ir_is_observed(&l->whole->observed, variable->type) &&
        *count < IR_MAX_OPERANDS)
        held[(*count)++] = ir_local(l->function, holder->variable);
}

/* A loop may have no way out but an exception. Naming the owners in scope keeps them alive until then. */
static void poll(lowering *l) {
    ir_operand held[IR_MAX_OPERANDS];
    uint32_t count = 0;
    FOR_EACH (i, l->parameters) poll_holding(l, l->parameters.items[i], held, &count);
    FOR_EACH (i, l->locals)
        if (as_variable_in(l, l->locals.items[i])) poll_holding(l, l->locals.items[i], held, &count);
    if (count) as_emit(l, ir_make(l->arena, IR_KEEP, NULL, count, held));
    as_emit_failing(l, ir_make(l->arena, IR_POLL, NULL, 0, NULL));
}

static void end_block(lowering *l, ir_instruction terminator, const uint32_t *targets, uint32_t count) {
    bool goes_back = false;
    for (uint32_t i = 0; i < count; i++) goes_back |= targets[i] <= l->at;
    as_flush_constants(l);
    if (goes_back) poll(l);
    terminator.target_count = count;
    terminator.targets = NEW_ARRAY(l->arena, ir_block *, count);
    for (uint32_t i = 0; i < count; i++) terminator.targets[i] = version_of(l, targets[i], l->machine);
    as_emit(l, terminator);
    l->block = NULL;
}

static void jump(lowering *l, uint32_t target) {
    if (target > l->at && l->landmarks[target].is_loop) clear_declared(l, &l->landmarks[target]);
    end_block(l, ir_make(l->arena, IR_JUMP, NULL, 0, NULL), &target, 1);
}

ir_block *as_branch_around(lowering *l, ir_operand object) {
    return as_branch_unless_same(l, object, ir_zero(object.type));
}

ir_block *as_branch_unless_same(lowering *l, ir_operand object, ir_operand other) {
    const ir_operand operands[] = {object, other};
    ir_instruction branch = ir_make(l->arena, IR_BRANCH, &chb_object_type, 2, operands);
    branch.target_count = 2;
    branch.targets = NEW_ARRAY(l->arena, ir_block *, 2);
    for (int i = 0; i < 2; i++) branch.targets[i] = NEW(l->arena, ir_block);
    as_flush_constants(l);
    as_emit(l, branch);
    as_open_block(l, branch.targets[1]);
    return branch.targets[0];
}

/* The machine's comparisons give -1, 0 or 1, and 1 for NaN; the next instruction tests that. */
static bool condition_of(as_opcode op, ir_condition *condition) {
    static const struct {
        as_opcode jump, test;
    } tests[] = {
        [IR_EQUAL] = {AS_JZ, AS_TZ},      [IR_NOT_EQUAL] = {AS_JNZ, AS_TNZ}, [IR_LESS] = {AS_JS, AS_TS},
        [IR_NOT_LESS] = {AS_JNS, AS_TNS}, [IR_AT_MOST] = {AS_JNP, AS_TNP},   [IR_NOT_AT_MOST] = {AS_JP, AS_TP}};
    if (op == AS_JLowZ || op == AS_JLowNZ) op = op == AS_JLowZ ? AS_JZ : AS_JNZ;
    for (ir_condition each = IR_EQUAL; each <= IR_NOT_AT_MOST; each++) {
        *condition = each;
        if (tests[each].jump == op || tests[each].test == op) return true;
    }
    return false;
}

static bool is_conditional_jump(as_opcode op) {
    return (op >= AS_JZ && op <= AS_JNP) || op == AS_JLowZ || op == AS_JLowNZ;
}

static void decide(lowering *l, const chb_type *type, ir_operand a, ir_operand b) {
    const as_instruction *in = as_current(l);
    const ir_operand operands[] = {a, b};
    ir_instruction test = ir_make(l->arena, is_conditional_jump(in->op) ? IR_BRANCH : IR_COMPARE, type, 2, operands);
    l->machine.value = (entry){0};
    if (!condition_of(in->op, &test.condition)) {
        as_refuse(l, "the compiler's code does not test a comparison");
    } else if (test.op == IR_COMPARE) {
        test.result = as_temporary(l, &chb_int32_type, false);
        l->machine.value = as_entry(ENTRY_VALUE, as_emit(l, test)->result);
    } else {
        const uint32_t targets[] = {(uint32_t)in->value, l->at + 1};
        as_stabilise(l);
        end_block(l, test, targets, 2);
    }
}

void as_lower_comparison(lowering *l, const chb_type *type, ir_operand a, ir_operand b) {
    l->at++;
    decide(l, type, a, b);
}

/* The table is the run of jumps that follows, less a last one that would go to the very next instruction. The compiler
 * has checked the range already. */
static void jump_by_table(lowering *l) {
    const as_instruction *table = as_current(l) + 1;
    LIST(uint32_t) targets = {0};
    while (table[targets.count].op == AS_JMP && !l->landmarks[l->at + 1 + targets.count].is_label)
        APPEND(l->arena, targets, (uint32_t)table[targets.count].value);
    APPEND(l->arena, targets, l->at + 1 + targets.count);
    ir_operand index = as_read_number(l, as_slot(l, as_current(l)->a), &chb_uint32_type);
    end_block(l, ir_make(l->arena, IR_SWITCH, &chb_uint32_type, 1, &index), targets.items, targets.count);
}

static ir_operand returned_operand(lowering *l) {
    const chb_parameter *result = &l->function->descriptor->result;
    const entry *value = &l->machine.value;
    if (result->flags & CHB_BY_ADDRESS) {
        if (value->kind != ENTRY_PLACE || !ir_is_place(&value->operand)) as_refuse(l, "a reference is expected");
        return value->operand;
    }
    if (chb_type_is_number(result->type)) return as_number_of(l, value, result->type);
    ir_operand variable = ir_local(l->function, l->result);
    if (l->source->signature.result.is_reference)
        as_emit(l, ir_make_store(l->arena, IR_INIT, variable, as_object_of(l, value, result->type)));
    else if (chb_type_is_object(result->type))
        return l->machine.object == IR_NO_ID ? ir_zero(result->type)
                                             : ir_taken(ir_local(l->function, l->machine.object));
    return ir_taken(variable);
}

static void return_from_function(lowering *l) {
    bool has_result = l->function->descriptor->result.type != &chb_void_type;
    ir_operand result = has_result ? returned_operand(l) : ir_constant(IR_NOTHING, NULL);
    as_release_postponed(l, true);
    FOR_EACH (i, l->unwritten) l->unwritten.items[i]->is_unwritten = false;
    end_block(l, ir_make(l->arena, IR_RETURN, result.type, has_result, &result), NULL, 0);
}

bool as_lower_control(lowering *l) {
    const as_instruction *in = as_current(l);
    ir_condition condition;
    if (in->op == AS_JMP)
        jump(l, (uint32_t)in->value);
    else if (in->op == AS_JMPP)
        jump_by_table(l);
    else if (in->op == AS_RET)
        return_from_function(l);
    else if (condition_of(in->op, &condition))
        decide(l, &chb_int32_type, as_number_of(l, &l->machine.value, &chb_int32_type), ir_zero(&chb_int32_type));
    else
        return in->op == AS_SUSPEND || in->op == AS_JitEntry;
    return true;
}

static bool sets_register(as_opcode op) {
    switch (op) {
    case AS_CMPd:
    case AS_CMPu:
    case AS_CMPf:
    case AS_CMPi:
    case AS_CMPIi:
    case AS_CMPIf:
    case AS_CMPIu:
    case AS_CMPi64:
    case AS_CMPu64:
    case AS_CmpPtr:
    case AS_CpyVtoR4:
    case AS_CpyVtoR8:
    case AS_LDG:
    case AS_LDV:
    case AS_LdGRdR4:
    case AS_PopRPtr:
    case AS_LoadThisR:
    case AS_LoadRObjR:
    case AS_LoadVObjR:
    case AS_CALL:
    case AS_CALLINTF:
    case AS_CALLBND:
    case AS_CallPtr:
    case AS_Thiscall1:
    case AS_JMPP: return true;
    default: return false;
    }
}

static bool returns_in_register(const as_callee *callee) {
    return callee->result.is_reference || chb_type_is_number(callee->result.type);
}

static bool reads_register(const lowering *l, uint32_t at) {
    const as_instruction *in = &l->source->instructions.items[at];
    as_opcode op = in->op;
    if (op == AS_RET) return returns_in_register(&l->source->signature);
    if (op == AS_JMP) return in->value > at && l->landmarks[in->value].reads_register;
    if (sets_register(op) || (op == AS_CALLSYS && returns_in_register(in->callee))) return false;
    return is_conditional_jump(op) || (op >= AS_TZ && op <= AS_TNP) || (op >= AS_INCi16 && op <= AS_DECd) ||
           (op >= AS_WRTV1 && op <= AS_RDR8) || op == AS_INCi64 || op == AS_DECi64 || op == AS_CpyRtoV4 ||
           op == AS_CpyRtoV8 || op == AS_PshRPtr || l->landmarks[at + 1].reads_register;
}

/* Loops and handlers begin between statements, where the machine is empty, so they need no path to lead to them. */
static void find_labels(lowering *l) {
    const machine empty = {.object = IR_NO_ID};
    for (uint32_t at = l->source->instructions.count; at-- > 0;) {
        const as_instruction *in = &l->source->instructions.items[at];
        l->landmarks[at].reads_register = reads_register(l, at);
        if (in->op != AS_JMP && !is_conditional_jump(in->op)) continue;
        l->landmarks[in->value].is_label = true;
        l->landmarks[in->value].follows_other_line |= in->site != l->source->instructions.items[in->value].site;
        if (in->value > at) continue;
        l->landmarks[in->value].is_loop = true;
        version_of(l, (uint32_t)in->value, empty);
    }
    FOR_EACH (i, l->source->tries) {
        const as_try *range = &l->source->tries.items[i];
        ir_terminator(l->catches[i])->targets[0] = version_of(l, range->handler, empty);
    }
}

static void lower_instruction(lowering *l) {
    l->temporaries_here = 0;
    as_mark_statement(l);
    if (!as_lower_number(l) && !as_lower_object(l) && !as_lower_call(l) && !as_lower_control(l) && !as_lower_list(l))
        as_refuse(l, "the compiler's code has an unknown instruction");
    if (!l->block || l->failed) return;
    as_validate_write(l);
    const landmark *next = &l->landmarks[l->at + 1];
    if (!next->reads_register) l->machine.value = (entry){0};
    as_release_postponed(l, false);
    if (l->at + 1 == l->source->instructions.count) {
        as_refuse(l, "the compiler's code runs off its end");
    } else if (next->is_label || l->is_versioned) {
        jump(l, l->at + 1);
    } else {
        l->at++;
        clear_declared(l, next);
    }
}

void as_lower_body(lowering *l) {
    find_labels(l);
    clear_declared(l, &l->landmarks[0]);
    as_flush_constants(l);
    as_mark_entry(l);
    as_emit(l, ir_make_jump(l->arena, version_of(l, 0, l->machine)));
    for (uint32_t start = 0; start < l->source->instructions.count && !l->failed; start++) {
        const landmark *here = &l->landmarks[start];
        for (const version *each = here->versions; each; each = each->next) {
            l->at = start;
            l->is_versioned = here->versions->next != NULL;
            l->machine = copy_machine(l, each->machine);
            as_open_block(l, each->block);
            if (start > 0 && !here->is_loop) clear_declared(l, here);
            while (l->block && !l->failed) lower_instruction(l);
        }
    }
}

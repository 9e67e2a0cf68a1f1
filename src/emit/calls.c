/* Calls: direct, through guards or a vtable, through a delegate, and through `invoke` where they may leave the module.
 */
#include "emit/body.h"
#include "emit/dispatch.h"

typedef struct call {
    emit_body *body;
    const ir_instruction *instruction;
    const chb_function *callee;
    const char **arguments;
    bool *clears; /* by operand: a taken local, which is made zero after the call */
} call;

static bool is_passed_by_address(const ir_instruction *instruction, ir_id variable) {
    for (uint32_t i = 0; i < instruction->callee->parameter_count; i++) {
        const ir_operand *operand = &instruction->operands[i];
        if (instruction->callee->parameters[i].flags & CHB_BY_ADDRESS && operand->kind == IR_LOCAL &&
            operand->variable == variable)
            return true;
    }
    return false;
}

static const char *argument(call *self, uint32_t index) {
    const ir_operand *operand = &self->instruction->operands[index];
    const chb_parameter *parameter = &self->callee->parameters[index];
    if (parameter->flags & CHB_BY_ADDRESS) {
        bool is_loose = self->callee->symbol && parameter->type->kind != CHB_KIND_GENERIC &&
                        parameter->type->kind != CHB_KIND_VALUE;
        return emit_address(self->body, operand, is_loose ? NULL : parameter->type);
    }
    if (operand->take && ir_is_place(operand)) {
        if (!ir_is_variable(operand) || is_passed_by_address(self->instruction, operand->variable))
            return emit_take(self->body, operand);
        const ir_operand *result = &self->instruction->result;
        self->clears[index] = !ir_is_variable(result) || result->variable != operand->variable;
    }
    return emit_value(self->body, operand, parameter->type);
}

static call prepare(emit_body *body, const ir_instruction *instruction) {
    uint32_t count = instruction->callee->parameter_count;
    call self = {body, instruction, instruction->callee, NEW_ARRAY(body->arena, const char *, count),
                 NEW_ARRAY(body->arena, bool, count)};
    for (uint32_t i = 0; i < count; i++) self.arguments[i] = argument(&self, i);
    return self;
}

/* `first` is what comes before the arguments. C may declare an object as a pointer to its own struct. */
static const char *call_text(const call *self, const char *function, const char *first, bool is_c) {
    chb_text text = {.arena = self->body->arena};
    chb_text_format(&text, "%s(%s", function, first);
    for (uint32_t i = 0; i < self->callee->parameter_count; i++) {
        bool is_object = chb_type_is_object(self->instruction->operands[i].type) &&
                         !(self->callee->parameters[i].flags & CHB_BY_ADDRESS);
        chb_text_format(&text, "%s%s%s", i || *first ? ", " : "", is_c && is_object ? "(void *)" : "",
                        is_object ? self->arguments[i] : emit_bare(self->body, self->arguments[i]));
    }
    chb_text_add(&text, ")");
    return text.data;
}

static const char *c_call_text(const call *self) {
    return call_text(self, self->callee->c_name, self->callee->flags & CHB_FUNCTION_TAKES_CONTEXT ? "cx" : "", true);
}

const char *emit_pure_call(emit_body *body, const ir_instruction *instruction) {
    const emit_hoist *text = chb_map_get_pointer(&body->loops.texts, instruction);
    if (text) return TEXT(body, "%s.length", text->name);
    call self = prepare(body, instruction);
    return c_call_text(&self);
}

static void call_c(const call *self) {
    const ir_operand *result = &self->instruction->result;
    const char *cast = "";
    if (result->kind == IR_NOTHING)
        cast = self->callee->result.type && self->callee->result.type->kind != CHB_KIND_VOID ? "(void)" : "";
    else if (chb_type_is_object(result->type) && !emit_is_pointer(self->body, result))
        cast = "(chb_object *)";
    emit_statement(self->body, "%s%s%s;", emit_assignment(self->body, result), cast, c_call_text(self));
}

static const char *script_call_text(const call *self, const char *function, const char *first) {
    const char *assignment = emit_assignment(self->body, &self->instruction->result);
    return TEXT(self->body, "%s%s", assignment, call_text(self, function, first, false));
}

static const char *direct_call_text(const call *self, const ir_function *target) {
    const emit_body *body = self->body;
    return script_call_text(self, target == body->function ? body->own_callee : emit_use_body(body->unit, target),
                            "cx");
}

static const char *entry_of(const call *self, const char *descriptor, bool adds_receiver) {
    return TEXT(self->body, "(%s%s->entry)", emit_entry_cast(self->body->arena, self->callee, adds_receiver),
                descriptor);
}

/* A value type is lent as a copy, since the callee could change the original. */
static const char *slots_of(const call *self, const char *first) {
    chb_text slots = {.arena = self->body->arena};
    chb_text_format(&slots, "(const chb_slot[]){%s", first ? TEXT(self->body, "{.object = %s}, ", first) : "");
    for (uint32_t i = 0; i < self->callee->parameter_count; i++) {
        const chb_parameter *parameter = &self->callee->parameters[i];
        const char *value = self->arguments[i];
        if (parameter->type->kind == CHB_KIND_VALUE && !(parameter->flags & CHB_BY_ADDRESS))
            value = TEXT(self->body, "(%s[]){%s}", parameter->type->c_name, value);
        chb_text_format(&slots, "%s{.%s = %s}", i ? ", " : "", emit_slot_member(parameter), value);
    }
    chb_text_add(&slots, first || self->callee->parameter_count ? "}" : "{0}}");
    return slots.data;
}

static void call_through_invoke(const call *self, const char *descriptor, const char *delegate_target) {
    emit_body *body = self->body;
    const chb_parameter *returned = &self->callee->result;
    const char *c_type = returned->flags & CHB_BY_ADDRESS ? "void *" : emit_c_type(returned->type);
    bool has_result = returned->type && returned->type->kind != CHB_KIND_VOID;
    const char *result = emit_temporary(body, has_result ? c_type : "chb_slot", "result");
    emit_statement(body, "chb_invoke_%s(cx, %s, %s, &%s);", delegate_target ? "delegate" : "function", descriptor,
                   slots_of(self, delegate_target), result);
    if (self->instruction->result.kind != IR_NOTHING)
        emit_statement(body, "%s%s;", emit_assignment(body, &self->instruction->result), result);
}

static void call_direct(const call *self) {
    const ir_function *target = ir_body_of(self->body->unit->program->module, self->callee);
    if (target)
        emit_statement(self->body, "%s;", direct_call_text(self, target));
    else if (self->callee->c_name)
        call_c(self);
    else
        call_through_invoke(self, emit_use_function(self->body->unit, self->callee), NULL);
}

/* Comparisons of the receiver's class let the C compiler inline each target. */
static void call_guarded(const call *self, const emit_dispatch *dispatch, const char *receiver) {
    emit_body *body = self->body;
    FOR_EACH (i, dispatch->exceptions) {
        const chb_type *type = dispatch->exceptions.items[i];
        const ir_function *target = ir_body_of(body->unit->program->module, chb_type_resolve(type, self->callee));
        const char *address = emit_use_type(body->unit, type);
        emit_statement(body, i ? "else if (%s->type == %s) %s;" : "if (%s->type == %s) %s;", receiver, address,
                       direct_call_text(self, target));
    }
    emit_statement(body, dispatch->exceptions.count ? "else %s;" : "%s;",
                   direct_call_text(self, dispatch->usual_target));
}

static void call_virtual(const call *self) {
    emit_body *body = self->body;
    const emit_dispatch *dispatch = emit_dispatch_of(body->unit->program, self->callee);
    const char *receiver = self->arguments[0];
    if (!ir_is_variable(self->instruction->operands)) receiver = TEXT(body, "((chb_object *)%s)", receiver);
    if (dispatch->usual_target) {
        call_guarded(self, dispatch, receiver);
        return;
    }
    const char *method = dispatch->has_fixed_slot
                             ? TEXT(body, "%s->type->vtable[%u]", receiver, dispatch->slot)
                             : TEXT(body, "chb_interface_method(%s, %s, %u)", receiver,
                                    emit_use_type(body->unit, self->callee->owner), self->callee->slot);
    if (dispatch->stays_in_module)
        emit_statement(body, "%s;", script_call_text(self, entry_of(self, method, false), "cx"));
    else
        call_through_invoke(self, method, NULL);
}

static void call_delegate(const call *self) {
    emit_body *body = self->body;
    const ir_operand *operand = &self->instruction->operands[self->instruction->operand_count - 1];
    const char *delegate = emit_value(body, operand, NULL);
    const char *function = TEXT(body, "CHB_DELEGATE(%s)->function", delegate);
    const char *target = TEXT(body, "CHB_DELEGATE(%s)->target", delegate);
    if (self->callee->symbol || operand->type->symbol) {
        call_through_invoke(self, function, target);
        return;
    }
    emit_statement(body, "if (%s) %s;", target,
                   script_call_text(self, entry_of(self, function, true), TEXT(body, "cx, %s", target)));
    emit_statement(body, "else %s;", script_call_text(self, entry_of(self, function, false), "cx"));
}

static void read_viewed_text(emit_body *body, const ir_instruction *read, const char *view) {
    const char *value = TEXT(body, "%s.length", view);
    if (emit_text_read_of(read) == EMIT_TEXT_BYTE) {
        const char *index = emit_bare(body, emit_value(body, &read->operands[1], &chb_uint32_type));
        emit_statement(body, "CHB_FAIL_IF(!chb_view_has(%s, %s), CHB_FAULT_RANGE, %s);", view, index,
                       emit_failure_exit(body, read));
        value = TEXT(body, "&CHB_VIEWED(uint8_t, %s, %s)", view, index);
    }
    if (read->result.kind != IR_NOTHING) emit_statement(body, "%s%s;", emit_assignment(body, &read->result), value);
}

void emit_call(emit_body *body, const ir_instruction *instruction) {
    const emit_hoist *text = chb_map_get_pointer(&body->loops.texts, instruction);
    if (text) {
        read_viewed_text(body, instruction, text->name);
        return;
    }
    if (emit_is_local_array(body, &instruction->result)) {
        emit_local_array(body, instruction);
        return;
    }
    call self = prepare(body, instruction);
    if (instruction->op == IR_CALL_DELEGATE)
        call_delegate(&self);
    else if (instruction->op == IR_CALL_VIRTUAL)
        call_virtual(&self);
    else
        call_direct(&self);
    for (uint32_t i = 0; i < self.callee->parameter_count; i++)
        if (self.clears[i]) emit_clear(body, &instruction->operands[i]);
    emit_unwind_if(body, instruction, "cx->failed");
}

/* Writes what hoisting.c has moved in front of a loop. */
#include "emit/body.h"

#include "ir/build.h"

static void add_view(emit_body *body, emit_hoist *view) {
    ir_operand array = ir_local(body->function, view->variable);
    const char *name = emit_value(body, &array, NULL);
    view->name = emit_temporary(body, "chb_view", TEXT(body, "%s_view", name));
    emit_statement(body, "%s = chb_view_of(%s);", view->name, name);
}

/* What must hold for the place to exist, or null. */
static const char *existence_of(emit_body *body, const ir_operand *place) {
    if (place->kind == IR_GLOBAL || place->kind == IR_LOCAL || place->kind == IR_POINTED) return NULL;
    if (place->kind == IR_MEMBER) {
        bool is_receiver = place->variable == 0 && body->function->descriptor->flags & CHB_FUNCTION_METHOD;
        return is_receiver ? NULL : emit_variable_name(body, place->variable);
    }
    return TEXT(body, "chb_view_has(%s, %s)", emit_view_in(body->loop, place->variable)->name, emit_index(body, place));
}

static void add_text_view(emit_body *body, emit_hoist *view) {
    const ir_operand *place = view->place;
    const char *address = emit_address(body, place, place->type), *condition = existence_of(body, place);
    const char *name = place->path ? place->path->field->name : emit_variable_name(body, place->variable);
    view->name = emit_temporary(body, "chb_view", TEXT(body, "%s_text", name));
    if (condition) address = TEXT(body, "%s ? %s : NULL", condition, address);
    emit_statement(body, "%s = chb_view_of_string(%s);", view->name, address);
}

static void add_read(emit_body *body, emit_hoist *read) {
    ir_operand place = *read->place; /* a copy is not replaced by its hoist */
    const char *value = emit_value(body, &place, NULL), *condition = existence_of(body, &place);
    if (read->variable == IR_NO_ID)
        read->name = emit_temporary(body, emit_c_type(place.type), place.path ? place.path->field->name : "element");
    else
        read->name = emit_variable_name(body, read->variable);
    if (condition) value = TEXT(body, "%s ? %s : %s", condition, value, emit_zero(body, place.type));
    emit_statement(body, "%s = %s;", read->name, value);
}

void emit_preheader(emit_body *body) {
    FOR_EACH (i, body->loop->hoists) {
        emit_hoist *hoist = body->loop->hoists.items[i];
        if (hoist->sum)
            emit_instruction(body, hoist->sum, NULL);
        else if (hoist->is_text)
            add_text_view(body, hoist);
        else
            (hoist->place ? add_read : add_view)(body, hoist);
    }
    emit_find_sweep(body->function, &body->loops, body->loop);
    emit_sweep *sweep = &body->loop->sweep;
    if (!sweep->poll) return;
    sweep->start = emit_temporary(body, "uint32_t", "sweep_start");
    emit_statement(body, "%s = (uint32_t)%s;", sweep->start, emit_variable_name(body, sweep->counter));
}

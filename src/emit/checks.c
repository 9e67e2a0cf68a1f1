/* The checks for null, of an index and of the time. */
#include "emit/body.h"

#include "ir/build.h"

static const char *operand_text(emit_body *body, const ir_instruction *check, uint32_t index) {
    return emit_bare(body, emit_value(body, &check->operands[index], NULL));
}

/* Whether `check` is for null, and the next instruction checks an index in a view of the same array. */
static bool precedes_viewed_index(const emit_body *body, const ir_instruction *check) {
    const ir_instruction *next = check + 1;
    return check->op == IR_CHECK_NULL && next->op == IR_CHECK_INDEX && emit_view(body, next->operands) &&
           ir_same_operand(check->operands, next->operands);
}

/* The view of a null array is empty, so the check of an index in it can stand for both. */
static bool is_covered(const emit_body *body, const ir_instruction *check) {
    const ir_instruction *next = check + 1;
    return precedes_viewed_index(body, check) && check->handler == next->handler &&
           emit_site_number(body->arena, body->sites, check->site) ==
               emit_site_number(body->arena, body->sites, next->site);
}

/* In `rows[y][x]`, given the check of y: that of x, if the row was read in front of the loop. A row that does not exist
 * was read as null, so y can be wrong only if x is. */
static const ir_instruction *check_within_row(const emit_body *body, const ir_instruction *check) {
    const ir_instruction *read = check + 1;
    const ir_operand *row = read->operands, *y = &check->operands[1];
    if (read->op != IR_MOVE || row->kind != IR_ELEMENT || !ir_is_variable(&read->result)) return NULL;
    bool is_same_index = row->index == IR_NO_ID ? y->kind == IR_NUMBER && y->bits == row->bits
                                                : ir_is_variable(y) && y->variable == row->index;
    bool is_hoisted_row = body->loops.set_before[read->result.variable] && row->variable == check->operands->variable;
    if (!is_same_index || !is_hoisted_row || !precedes_viewed_index(body, read + 1)) return NULL;
    return ir_same_operand(&read->result, read[1].operands) ? read + 2 : NULL;
}

static void check_viewed(emit_body *body, const ir_instruction *check, const char *view) {
    const char *array = operand_text(body, check, 0), *index = operand_text(body, check, 1);
    const char *text =
        TEXT(body, "CHB_CHECK_VIEWED(%s, %s, %s, %s);", array, view, index, emit_failure_exit(body, check));
    const ir_instruction *inner = check_within_row(body, check);
    if (inner)
        emit_statement(body, "if (CHB_UNLIKELY(!chb_view_has(%s, %s))) %s", emit_view(body, inner->operands),
                       operand_text(body, inner, 1), text);
    else
        emit_statement(body, "%s", text);
}

void emit_check(emit_body *body, const ir_instruction *check) {
    if (is_covered(body, check)) return;
    const char *view = emit_view(body, check->operands);
    if (check->op == IR_CHECK_INDEX && view) {
        check_viewed(body, check, view);
        return;
    }
    const char *object = operand_text(body, check, 0), *exit = emit_failure_exit(body, check);
    if (check->op == IR_CHECK_INDEX)
        emit_statement(body, "CHB_CHECK_INDEX(%s, %s, %s);", object, operand_text(body, check, 1), exit);
    else if (check->type && check->type->kind == CHB_KIND_DELEGATE)
        emit_statement(body, "CHB_FAIL_IF(!%s, CHB_FAULT_UNBOUND, %s);", object, exit);
    else
        emit_statement(body, "CHB_CHECK_NULL(%s, %s);", object, exit);
}

void emit_poll(emit_body *body, const ir_instruction *poll) {
    if (body->loop && body->loop->sweep.poll == poll) return;
    bool is_light = body->loop && body->loop->is_light;
    body->counts_turns |= is_light;
    emit_unwind_if(body, poll, is_light ? "!chb_take_turn(cx, &turns)" : "!chb_poll(cx)");
}

void emit_end_of_sweep(emit_body *body) {
    const emit_sweep *sweep = &body->loop->sweep;
    const char *counter = emit_variable_name(body, sweep->counter);
    body->counts_turns = true;
    emit_unwind_if(body, sweep->poll,
                   TEXT(body, "!chb_end_sweep(cx, &turns, %s, (uint32_t)%s)", sweep->start, counter));
}

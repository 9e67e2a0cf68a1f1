/* For a debugger: where each statement starts, and which variables it can see. */
#include "lang/lua/typed/lowering.h"

enum { MOST_SHOWN = 200 };

static ir_operand shown_of(lowering *l, const value *v) {
    if (v->type.kinds == MAY(VALUE) && v->type.family) return typed_contents(l, v);
    if (!v->type.symbols.count)
        EACH_PART (part, &v->type) return typed_in_variable(l, v->parts[part]);
    /* A value that the compiler has done away with is shown as text. */
    const value *text = typed_first_kind(v->type.kinds) <= KIND_STRING ? typed_scalar(l, typed_to_text(l, v))
                                                                       : typed_name(l, typed_kind_name(v));
    return typed_in_variable(l, typed_part_as(l, text, &text->type, PART_STRING));
}

/* A value that is not always of one kind is put together by the debugger. Gives the number of its parts. */
static uint32_t show_parts(lowering *l, const char *name, const value *v, ir_operand *operands,
                           chb_parameter *variables) {
    uint32_t count = 0;
    EACH_PART (part, &v->type) {
        const ir_operand shown = operands[count] = typed_in_variable(l, v->parts[part]);
        variables[count++] =
            (chb_parameter){chb_arena_format(l->whole->module->arena, "%s.%s", name, typed_part_name(part)), shown.type,
                            CHB_PRIVATE | CHB_READ_ONLY | (chb_type_is_object(shown.type) ? CHB_HANDLE : 0), NULL};
    }
    variables[count - 1].name = name;
    return count;
}

void typed_mark(lowering *l, uint32_t flags) {
    if (!l->whole->module->is_marked || !l->whole->is_final || l->closure->is_library || !l->block) return;
    chb_arena *arena = l->whole->module->arena;
    const uint32_t first = l->scope.count > MOST_SHOWN ? l->scope.count - MOST_SHOWN : 0;
    ir_operand *operands = NEW_ARRAY(l->arena, ir_operand, (l->scope.count - first + 1) * PART_COUNT);
    chb_parameter *variables = NEW_ARRAY(l->arena, chb_parameter, (l->scope.count - first + 1) * PART_COUNT);
    uint32_t count = 0;
    for (uint32_t i = first; i < l->scope.count; i++) {
        const local *seen = l->scope.items[i];
        const bool is_at_home = !seen->is_global && !seen->box && !seen->constant;
        if (!(seen->slot.type.kinds & ~MAY(SYMBOL)) || (seen->is_global && !seen->constant)) continue;
        const value *v = is_at_home ? seen->home : typed_read_variable(l, seen->variable);
        if (typed_has_part(&v->type, PART_TAG)) {
            count += show_parts(l, seen->variable->name, v, operands + count, variables + count);
            continue;
        }
        const ir_operand shown = operands[count] = shown_of(l, v);
        const bool can_change =
            is_at_home && l->function->variables.items[shown.variable].name && !chb_type_is_object(shown.type);
        variables[count++] =
            (chb_parameter){seen->variable->name, shown.type,
                            (chb_type_is_object(shown.type) ? CHB_HANDLE : 0) | (can_change ? 0 : CHB_READ_ONLY), NULL};
    }
    ir_instruction mark = ir_make(l->arena, IR_MARK, NULL, count, operands);
    mark.mark = chb_arena_copy(
        arena, &(ir_mark){flags, chb_arena_copy(arena, variables, (count + 1) * sizeof *variables)}, sizeof(ir_mark));
    typed_emit(l, mark);
}

/* Making IR: for the providers, and for the passes. */
#ifndef CHERUB_IR_BUILD_H
#define CHERUB_IR_BUILD_H

#include "ir/observed.h"

/* An empty body with the descriptor's parameters, added to the module. */
ir_function *ir_add_function(ir_module *module, chb_function *descriptor, const chb_site *site);
ir_id ir_add_variable(chb_arena *arena, ir_function *function, ir_variable variable);
ir_block *ir_add_block(chb_arena *arena, ir_function *function);
void ir_insert(chb_arena *arena, ir_block *block, uint32_t at, ir_instruction instruction);

/* Ends a provider's work on a function: tidies the body, which it has built in `scratch`, and moves it to the module.
 */
void ir_accept(ir_module *module, ir_function *function, const ir_observed *observed, chb_arena *scratch);

/* For a function's `shape`, which starts as zero. */
uint64_t ir_add_to_shape(uint64_t shape, chb_bytes word);
uint64_t ir_add_name_to_shape(uint64_t shape, const char *name);

/* Gives a class of the module's its size, and each of its fields an offset. */
void ir_lay_out_class(chb_type *class);

/* Adds copies of fields, which code may already name, to their owners, or to the globals if they have none. That moves
 * the other fields of those: the IR follows, but any other pointer to one is out of date. */
typedef LIST(const chb_field *) ir_field_list;
void ir_add_fields(ir_module *module, ir_field_list fields, chb_arena *scratch);

/* Moves the body into another arena, with no spare room. */
void ir_relocate(ir_function *function, chb_arena *arena);

static inline ir_operand ir_local(const ir_function *function, ir_id variable) {
    return (ir_operand){IR_LOCAL, false, variable, IR_NO_ID, function->variables.items[variable].type, NULL, {0}};
}
/* A new variable, which owns what it holds. */
static inline ir_operand ir_new_local(chb_arena *arena, ir_function *function, const chb_type *type) {
    const ir_variable variable = {.type = type, .is_owner = chb_type_is_counted(type)};
    return ir_local(function, ir_add_variable(arena, function, variable));
}
static inline ir_operand ir_place(ir_operand_kind kind, ir_id variable, const chb_type *type) {
    return (ir_operand){kind, false, variable, IR_NO_ID, type, NULL, {0}};
}
static inline ir_operand ir_constant(ir_operand_kind kind, const chb_type *type) {
    return ir_place(kind, IR_NO_ID, type);
}
static inline ir_operand ir_taken(ir_operand operand) {
    operand.take = ir_is_place(&operand) && chb_type_is_counted(operand.type);
    return operand;
}

/* Cuts or extends an integer's bits to its type. */
ir_operand ir_number(const chb_type *type, uint64_t bits);
ir_operand ir_zero(const chb_type *type);
ir_operand ir_type_operand(const chb_type *type);
ir_operand ir_field_of(chb_arena *arena, ir_operand place, const chb_field *field);
/* The place that `path` names inside `place`. */
ir_operand ir_follow(chb_arena *arena, ir_operand place, const ir_path *path);
bool ir_same_operand(const ir_operand *a, const ir_operand *b);

static inline bool ir_is_signed(const chb_type *type) {
    return (type->kind >= CHB_KIND_INT8 && type->kind <= CHB_KIND_INT64) || type->kind == CHB_KIND_ENUM;
}

/* These return an instruction whose site, handler and targets are still to be set. */
ir_instruction ir_make(chb_arena *arena, ir_op op, const chb_type *type, uint32_t operand_count,
                       const ir_operand *operands);
/* MOVE, INIT or ASSIGN; a type that is not counted always gets a MOVE. */
ir_instruction ir_make_store(chb_arena *arena, ir_op op, ir_operand result, ir_operand source);
ir_instruction ir_make_drop(ir_operand place);
ir_instruction ir_make_jump(chb_arena *arena, ir_block *target);

#endif

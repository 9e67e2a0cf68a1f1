/* The passes, and what they share. finish.c gives their order. */
#ifndef CHERUB_IR_PASSES_H
#define CHERUB_IR_PASSES_H

#include "ir/build.h"
#include "ir/liveness.h"
#include "ir/observed.h"

typedef struct ir_calls ir_calls;

typedef struct ir_pass {
    ir_function *function;
    chb_arena *arena;   /* for the IR */
    chb_arena *scratch; /* for everything else; it may be emptied between passes */
    bool saves_jumps;   /* for the interpreter, at the cost of more code */
    bool is_interpreted;
    bool keep_named_variables; /* they hold their values between statements, so that a debugger can read and set them */
    bool has_borrowers;        /* they are settled, so no release may pass an instruction that could use one */
    const ir_observed *observed;
    ir_calls *calls; /* none while a provider is still making functions */
} ir_pass;

static inline ir_variable *ir_variable_of(const ir_pass *pass, ir_id id) {
    return &pass->function->variables.items[id];
}
static inline bool ir_is_parameter(const ir_pass *pass, ir_id id) {
    return id < pass->function->descriptor->parameter_count;
}
static inline bool ir_is_kept(const ir_pass *pass, ir_id id) {
    return pass->keep_named_variables && ir_variable_of(pass, id)->name && !ir_variable_of(pass, id)->is_inlined;
}
/* Whether the moment of a release of this type is free to choose. */
static inline bool ir_is_quiet(const ir_pass *pass, const chb_type *type) {
    return !ir_is_observed(pass->observed, type);
}
static inline bool ir_is_in_memory(const ir_operand *operand) { return operand->kind > IR_LOCAL; }
static inline bool ir_is_same_storage(const chb_type *a, const chb_type *b) {
    if (chb_type_is_object(a)) return chb_type_is_object(b);
    return a->size == b->size && (a == &chb_bool_type) == (b == &chb_bool_type);
}
static inline bool ir_is_store(const ir_instruction *instruction) { return instruction->op <= IR_ASSIGN; }
static inline bool ir_may_be_caught(const ir_instruction *instruction) {
    return instruction->handler && ir_terminator(instruction->handler)->op == IR_CATCH;
}

/* A removed instruction does nothing and names nothing, until its block is swept. */
#define IR_REMOVED ((ir_op)(IR_UNWIND + 1))
static inline void ir_remove(ir_instruction *instruction) { *instruction = (ir_instruction){.op = IR_REMOVED}; }
void ir_sweep(ir_block *block);

/* Rebuilds a block: set it aside, and then add each instruction that is to stay, and any others. */
typedef struct ir_rewrite {
    ir_block *block;
    ir_instruction *items;
    uint32_t count;
} ir_rewrite;
ir_rewrite ir_set_aside(const ir_pass *pass, ir_block *block);
/* An instruction with no site gets `site`. */
void ir_add(const ir_pass *pass, ir_block *block, ir_instruction instruction, const chb_site *site);
ir_instruction ir_copy_instruction(chb_arena *arena, ir_instruction instruction);

/* Points one mention at another variable. */
void ir_rename(const ir_pass *pass, ir_instruction *instruction, ir_id *mention, ir_id variable);

typedef struct ir_usage {
    uint32_t reads, writes; /* an update is both, and a parameter is written once on entry */
} ir_usage;
ir_usage *ir_count_usage(const ir_pass *pass);
/* For each block, the number of edges that lead to it. A handler counts as having several. */
uint32_t *ir_count_predecessors(const ir_pass *pass);
/* Whether the only way into a block is from the end of the one before it. */
bool ir_continues_run(const ir_pass *pass, const ir_block *block, const uint32_t *predecessors);

/* Its instructions, without the marks. */
uint32_t ir_size_of_block(const ir_block *block);

/* The field that a place starts with, if any. */
const chb_field *ir_root_field(const ir_operand *place);
/* Whether the instruction may change a place in memory, or free what holds it. */
bool ir_may_change(const ir_pass *pass, const ir_instruction *instruction, const ir_operand *place);

/* Each returns whether it changed the function's control flow. */
bool ir_simplify_flow(const ir_pass *pass);
bool ir_propagate(const ir_pass *pass);
bool ir_make_tables(const ir_pass *pass);

/* `order` is negative, zero or positive, as the first operand is below, at or above the second. */
bool ir_holds(ir_condition condition, int order);
bool ir_evaluate(const ir_pass *pass, ir_instruction *instruction);
void ir_split_variables(const ir_pass *pass);
void ir_zero_unwritten(const ir_pass *pass);
void ir_remove_dead_code(const ir_pass *pass);
void ir_forward_results(const ir_pass *pass);
void ir_fold_operands(const ir_pass *pass);
bool ir_remove_null_checks(const ir_pass *pass);

void ir_resolve_owners(const ir_pass *pass);
/* Which owners surely hold nothing, just before the instruction that was last sought. */
typedef struct ir_fullness ir_fullness;
ir_fullness *ir_find_fullness(const ir_pass *pass, const ir_liveness *liveness);
void ir_seek_fullness(ir_fullness *f, const ir_block *block, uint32_t at);
bool ir_is_empty_owner(const ir_fullness *f, ir_id variable);
/* The handlers' releases are written only at the very end: before that they would keep every owner alive. False if
 * there are no owners. */
bool ir_place_releases(const ir_pass *pass, bool in_handlers);
/* Returns whether a sum of strings became an append. */
bool ir_move_last_uses(const ir_pass *pass);
/* Needs folded operands and placed releases. */
void ir_append_sums(const ir_pass *pass);
void ir_merge_owners(const ir_pass *pass);
bool ir_lend_copies(const ir_pass *pass);
void ir_protect_borrowers(const ir_pass *pass);
void ir_protect_returned_address(const ir_pass *pass);
/* Whether an object of exactly this type can do without the heap, if it stays in its function. */
bool ir_can_be_replaced(const ir_pass *pass, const chb_type *type);
bool ir_may_replace_objects(const ir_pass *pass);
bool ir_replace_objects(const ir_pass *pass);
bool ir_has_inlinable_call(const ir_pass *pass);
void ir_inline_calls(const ir_pass *pass);
/* Works on the whole program. */
void ir_make_coroutines(const ir_pass *all);
void ir_check_stack(const ir_pass *pass);
void ir_remove_needless_polls(const ir_pass *pass);
void ir_note_whether_it_fails(const ir_pass *pass);
void ir_forget_unused_variables(const ir_pass *pass);
void ir_list_the_unnamed(ir_module *module, chb_arena *scratch);
void ir_remove_unused_functions(ir_module *module, chb_arena *arena);

#endif

/* The order of the passes. */
#include "ir/records.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_TIDYING_ROUNDS = 6, DEEPEST_DISSOLVED = 4 };

/* In a build with assertions, a pass that breaks a rule of the IR is caught before a back end trips over it. */
static void verify(const ir_pass *pass, const char *stage) {
#ifdef NDEBUG
    (void)pass, (void)stage;
#else
    const char *fault = ir_verify(pass->function, pass->scratch);
    if (!fault) return;
    chb_text text = {.arena = pass->scratch};
    ir_print(pass->function, &text);
    fprintf(stderr, "%sinvalid IR after %s: %s\n", text.data, stage, fault);
    abort();
#endif
}

/* Returns whether it changed the control flow. */
static bool tidy(const ir_pass *pass, bool has_new_writes) {
    int round = 0;
    for (bool changed_flow = true; changed_flow && round < MOST_TIDYING_ROUNDS; round++) {
        if (has_new_writes || round > 0) ir_split_variables(pass);
        changed_flow = ir_propagate(pass);
        ir_remove_dead_code(pass);
        ir_forward_results(pass);
        changed_flow |= ir_simplify_flow(pass);
        chb_arena_reset(pass->scratch);
    }
    return round > 1;
}

void ir_accept(ir_module *module, ir_function *function, const ir_observed *observed, chb_arena *scratch) {
    chb_arena analyses = {0};
    const ir_pass pass = {.function = function,
                          .arena = scratch,
                          .scratch = &analyses,
                          .keep_named_variables = true,
                          .observed = observed};
    ir_simplify_flow(&pass);
    ir_resolve_owners(&pass);
    ir_zero_unwritten(&pass);
    verify(&pass, "lowering");
    tidy(&pass, true);
    if (ir_make_tables(&pass)) ir_simplify_flow(&pass);
    ir_move_last_uses(&pass);
    ir_merge_owners(&pass);
    verify(&pass, "tidying");
    ir_relocate(function, module->arena);
    chb_arena_free(&analyses);
}

/* Each round frees the objects that those of the round before held. A debugger is shown only one such level. */
static void dissolve_objects(const ir_pass *pass) {
    const int rounds = pass->keep_named_variables ? 1 : DEEPEST_DISSOLVED;
    int round = 0;
    for (; round < rounds && ir_may_replace_objects(pass); round++) {
        if (ir_remove_null_checks(pass)) ir_simplify_flow(pass);
        if (!ir_replace_objects(pass)) break;
        tidy(pass, true);
    }
    if (round) ir_place_releases(pass, false);
}

static void take_in_callees(const ir_pass *lasting) {
    if (!ir_has_inlinable_call(lasting)) return;
    ir_pass passing = *lasting;
    const ir_pass *pass = &passing;
    chb_arena growth = {0};
    passing.arena = &growth;
    ir_inline_calls(pass);
    ir_simplify_flow(pass);
    ir_merge_owners(pass);
    tidy(pass, true);
    dissolve_objects(pass);
    ir_move_last_uses(pass);
    ir_merge_owners(pass);
    ir_devirtualise(pass->calls, pass->function);
    verify(pass, "inlining");
    ir_relocate(pass->function, lasting->arena);
    chb_arena_free(&growth);
}

static void optimise(const ir_pass *pass) {
    ir_check_stack(pass);
    if (!pass->keep_named_variables) {
        ir_move_last_uses(pass);
        ir_merge_owners(pass);
    }
    bool has_lent = ir_lend_copies(pass);
    if (has_lent || !pass->keep_named_variables) tidy(pass, has_lent);
    ir_remove_needless_polls(pass);
    if (ir_remove_null_checks(pass)) ir_simplify_flow(pass);
    ir_protect_borrowers(pass);
    ir_protect_returned_address(pass);
    verify(pass, "borrowing");
    /* An owner whose release has become unreachable would end at its last use, before its borrowers do. */
    if (tidy(pass, false)) ir_protect_borrowers(pass);
    /* Typed Lua writes no releases of its own, so most of its moves show only now. */
    ir_pass last = *pass;
    last.has_borrowers = true;
    if (ir_move_last_uses(&last)) ir_merge_owners(&last);
    if (ir_place_releases(pass, true)) ir_zero_unwritten(pass);
    ir_fold_operands(pass);
    ir_append_sums(pass);
    last.saves_jumps = pass->is_interpreted;
    ir_simplify_flow(&last);
    ir_forget_unused_variables(pass);
    ir_note_whether_it_fails(pass);
    verify(pass, "all passes");
}

void ir_finish(ir_module *module, const ir_options *options) {
    chb_arena lasting = {0}, scratch = {0};
    const ir_observed observed = ir_find_observed(module, &lasting);
    ir_pass pass = {.arena = module->arena,
                    .scratch = &scratch,
                    .is_interpreted = options->is_interpreted,
                    .keep_named_variables = options->is_interpreted && module->is_marked,
                    .observed = &observed,
                    .calls = ir_find_calls(module, &lasting)};
    ir_make_coroutines(&pass);
    ir_list_the_unnamed(module, &lasting);
    ir_find_records(&pass);
    FOR_EACH (id, module->functions) {
        pass.function = module->functions.items[id];
        ir_expand_copies(&pass);
        chb_arena_reset(&scratch);
    }
    ir_find_effects(pass.calls, &observed);
    /* A body is inlined before its own counting is settled, so that the caller can settle it with more in view. */
    void (*const stages[])(const ir_pass *) = {take_in_callees, optimise};
    for (size_t stage = 0; stage < CHB_COUNT(stages); stage++) {
        FOR_EACH (i, pass.calls->order) {
            pass.function = pass.calls->order.items[i]->function;
            if (pass.function) stages[stage](&pass);
            chb_arena_reset(&scratch);
        }
    }
    ir_remove_unused_functions(module, &lasting);
    chb_arena_free(&scratch);
    chb_arena_free(&lasting);
}

/* Writes IR by hand and runs it, so that a test decides exactly what the interpreter sees. */
#ifndef CHERUB_TESTS_VM_WORKBENCH_H
#define CHERUB_TESTS_VM_WORKBENCH_H

#include "ir/build.h"
#include "vm/vm.h"

#include <cherub/runtime.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct workbench {
    chb_arena arena;
    chb_module descriptor;
    ir_module module;
    chb_context *cx;
    size_t host_bytes;
    uint64_t now;
    ir_function *function; /* the one being written, at the end of `block` */
    ir_block *block, *unwind;
} workbench;

static inline void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    ((workbench *)user)->host_bytes += new_size - old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

/* A millisecond passes at each reading. */
static inline uint64_t read_clock(void *user) { return ((workbench *)user)->now += 1000; }

static inline int set_up(void **state) {
    workbench *bench = *state = calloc(1, sizeof *bench);
    bench->descriptor = (chb_module){.name = "test", .globals_size = 64};
    bench->module = (ir_module){.arena = &bench->arena, .descriptor = &bench->descriptor};
    return 0;
}

static inline int tear_down(void **state) {
    workbench *bench = *state;
    chb_context_destroy(bench->cx);
    assert_int_equal(bench->host_bytes, 0);
    chb_arena_free(&bench->arena);
    free(bench);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static inline const chb_site *line(workbench *bench, uint32_t number) {
    return chb_arena_copy(&bench->arena, &(chb_site){"f", "test.as", number, NULL}, sizeof(chb_site));
}

static inline ir_block *new_block(workbench *bench) { return ir_add_block(&bench->arena, bench->function); }

static inline ir_instruction *add_instruction(workbench *bench, ir_op op, const chb_type *type, ir_operand result,
                                              uint32_t count, const ir_operand *operands) {
    ir_instruction instruction = ir_make(&bench->arena, op, type, count, operands);
    instruction.result = result;
    APPEND(&bench->arena, bench->block->instructions, instruction);
    return ir_terminator(bench->block);
}

#define NOTHING ((ir_operand){0})
#define LIST_OF(type, ...) sizeof((type[]){__VA_ARGS__}) / sizeof(type), ((type[]){__VA_ARGS__})
#define ADD(op, type, result, ...) add_instruction(bench, op, type, result, LIST_OF(ir_operand, __VA_ARGS__))
#define ADD_BARE(op, type, result) add_instruction(bench, op, type, result, 0, NULL)

static inline chb_function *begin_function(workbench *bench, const chb_type *result, uint32_t count,
                                           const chb_parameter *parameters) {
    chb_function *function = NEW(&bench->arena, chb_function);
    *function = (chb_function){.module = &bench->descriptor, .name = "f", .result.type = result};
    function->parameters = chb_arena_copy(&bench->arena, parameters, count * sizeof *parameters);
    function->parameter_count = count;
    bench->function = ir_add_function(&bench->module, function, line(bench, 1));
    ir_block *entry = new_block(bench);
    bench->block = bench->unwind = new_block(bench);
    ADD_BARE(IR_UNWIND, NULL, NOTHING);
    bench->block = entry;
    return function;
}

#define BEGIN(result, ...) begin_function(bench, result, LIST_OF(chb_parameter, __VA_ARGS__))

static inline ir_operand parameter(workbench *bench, ir_id index) { return ir_local(bench->function, index); }

static inline ir_operand variable(workbench *bench, const chb_type *type) {
    return ir_local(bench->function, ir_add_variable(&bench->arena, bench->function, (ir_variable){.type = type}));
}

static inline ir_operand field_at(workbench *bench, ir_operand root, const chb_type *type, uint32_t offset) {
    chb_field *field = NEW(&bench->arena, chb_field);
    *field = (chb_field){.name = "field", .type = type, .offset = offset};
    return ir_field_of(&bench->arena, root, field);
}

static inline ir_operand global_at(workbench *bench, const chb_type *type, uint32_t offset) {
    return field_at(bench, ir_place(IR_GLOBAL, IR_NO_ID, NULL), type, offset);
}

static inline ir_operand number(int32_t value) { return ir_number(&chb_int32_type, (uint64_t)value); }

static inline ir_instruction *fails_at(workbench *bench, uint32_t line_number, ir_instruction *instruction) {
    instruction->site = line(bench, line_number);
    instruction->handler = bench->unwind;
    return instruction;
}

static inline void branch(workbench *bench, ir_operand a, ir_condition condition, ir_operand b, ir_block *yes,
                          ir_block *no) {
    ir_instruction *instruction = ADD(IR_BRANCH, a.type, NOTHING, a, b);
    instruction->condition = condition;
    instruction->targets = chb_arena_copy(&bench->arena, (ir_block *[]){yes, no}, 2 * sizeof yes);
    instruction->target_count = 2;
}

static inline void load(workbench *bench, size_t memory_limit) {
    FOR_EACH (i, bench->module.functions) {
        const char *fault = ir_verify(bench->module.functions.items[i], &bench->arena);
        if (fault) fail_msg("%s", fault);
    }
    vm_load(&bench->module);
    bench->cx = chb_context_create(&(chb_context_desc){
        .user = bench, .reallocate = reallocate, .clock = read_clock, .timeout_ms = 500, .memory_limit = memory_limit});
    assert_true(chb_module_attach(bench->cx, &bench->descriptor));
}

static inline int32_t call_with(workbench *bench, const chb_function *function, int32_t argument) {
    int32_t result = -1;
    assert_true(chb_call(bench->cx, function, &(chb_slot){.i32 = argument}, &result));
    return result;
}

static inline void assert_fails(workbench *bench, const chb_function *function, const chb_slot *arguments,
                                const char *message, uint32_t line_number) {
    int32_t result = -1;
    assert_false(chb_call(bench->cx, function, arguments, &result));
    assert_int_equal(result, 0);
    assert_string_equal(bench->cx->exception.message, message);
    assert_int_equal(bench->cx->exception.trace[0]->line, line_number);
    chb_report_exception(bench->cx);
}

#endif

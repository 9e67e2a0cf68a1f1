/* From source, through the real compiler, to descriptors and resolved bytecode. */
#include "compile.h"

#include <cherub/object.h>
#include <cherub/standard.h>

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct fixture {
    chb_arena arena;
    const char *folder;
    const char *files[2];
    as_options options;
    chb_diagnostics diagnostics;
    chb_diagnostic first; /* of those that were reported */
} fixture;

static void remember(void *user, const chb_diagnostic *diagnostic) {
    fixture *f = user;
    if (f->first.message) return;
    f->first = *diagnostic;
    f->first.message = chb_arena_format(&f->arena, "%s", diagnostic->message);
}

static int set_up(void **state) {
    static const chb_module *const imports[] = {&chb_standard_module};
    fixture *f = *state = calloc(1, sizeof *f);
    f->folder = chb_folder_create_unique(&f->arena, "binding-test-");
    f->options = (as_options){.folder = f->folder, .files = f->files, .imports = imports, .import_count = 1};
    f->diagnostics = (chb_diagnostics){.callback = remember, .user = f};
    return !f->folder;
}

static int tear_down(void **state) {
    fixture *f = *state;
    chb_path_remove(f->folder);
    chb_arena_free(&f->arena);
    free(f);
    return 0;
}

static void add_file(fixture *f, const char *name, const char *source) {
    assert_int_equal(chb_file_write(chb_path_join(&f->arena, f->folder, name), (chb_bytes){source, strlen(source)}), 0);
    f->files[f->options.file_count++] = name;
}

static as_program *compile(void **state, const char *source) {
    fixture *f = *state;
    add_file(f, "main.as", source);
    as_program *program = compile_program(&f->arena, &f->options, 60, &f->diagnostics);
    if (!program) fail_msg("%u: %s", f->first.location.line, f->first.message);
    return program;
}

static const chb_type *type_named(const as_program *program, const char *name) {
    const chb_module *module = program->module->descriptor;
    for (uint32_t i = 0; i < module->type_count; i++)
        if (strcmp(module->types[i]->name, name) == 0) return module->types[i];
    fail_msg("no type %s", name);
    return NULL;
}

static const as_function *function_titled(const as_program *program, const char *title) {
    FOR_EACH (i, program->functions)
        if (strcmp(program->functions.items[i]->site->function, title) == 0) return program->functions.items[i];
    fail_msg("no function %s", title);
    return NULL;
}

static void fields_follow_the_parent_at_their_own_alignment(void **state) {
    as_program *program =
        compile(state, "class A { bool flag; } class B : A { int8 small; double wide; string text; }");
    const chb_type *a = type_named(program, "A"), *b = type_named(program, "B");
    assert_int_equal(a->fields[0].offset, sizeof(chb_object));
    assert_int_equal(b->fields[0].offset, a->size);
    assert_int_equal(b->fields[1].offset, a->size + _Alignof(double));
    assert_true(b->size >= b->fields[2].offset + sizeof(chb_string));
}

static void an_override_reaches_every_slot_of_its_method(void **state) {
    as_program *program =
        compile(state, "interface I { void f(); } interface J : I { void g(); }"
                       "class B : A { void h() {} void f() {} } class A : J { void g() {} void f() {} }");
    const chb_type *a = type_named(program, "A"), *b = type_named(program, "B");
    const chb_function *own = function_titled(program, "B::f")->descriptor;
    assert_ptr_equal(chb_type_resolve(b, type_named(program, "I")->functions[0]), own);
    assert_ptr_equal(chb_type_resolve(b, function_titled(program, "A::f")->descriptor), own);
    assert_ptr_equal(chb_type_resolve(b, type_named(program, "J")->functions[0])->owner, a);
    assert_ptr_equal(chb_type_resolve(a, type_named(program, "I")->functions[0])->owner, a);
}

static void a_comparison_hook_needs_one_method_of_exactly_its_class(void **state) {
    as_program *program = compile(
        state, "class One { int opCmp(const One &in o) { return 0; } int opCmp(int) { return 0; } }"
               "class Child : One {}"
               "class Two { bool opEquals(Two@ o) { return true; } bool opEquals(const Two &in o) { return true; } }");
    assert_ptr_equal(type_named(program, "One")->compare->parameters[1].type, type_named(program, "One"));
    assert_null(type_named(program, "Child")->compare);
    assert_null(type_named(program, "Two")->equals);
}

static void a_variable_before_a_try_outlives_it_and_one_inside_does_not(void **state) {
    as_program *program =
        compile(state, "class A {} void f() { A@ before; try { A@ inside; f(); } catch { A@ late; f(); } }");
    const as_function *f = function_titled(program, "f");
    const as_variable *variables = f->variables.items;
    as_try range = f->tries.items[0];
    assert_int_equal(variables[0].first, variables[1].first);
    assert_true(variables[0].end > range.handler);
    assert_true(variables[1].end <= range.handler);
    assert_int_equal(variables[2].first, range.handler);
}

static void the_most_negative_constant_survives_the_stream(void **state) {
    const as_function *f = function_titled(compile(state, "int64 f() { return -9223372036854775807 - 1; }"), "f");
    assert_int_equal(f->instructions.items[0].op, AS_SetV8);
    assert_true(f->instructions.items[0].value == INT64_MIN);
}

static void attributes_and_comments_reach_their_own_declaration(void **state) {
    as_program *program = compile(state, "mixin class M { [FromMixin] int m; }\n"
                                         "namespace game {\n"
                                         "// A door.\n"
                                         "[Id(\"d\")] final class Door : M {\n"
                                         "  [Serialize] [Range(0, /* top */ 20)] array<int> a = {1, 2}, b; int plain;\n"
                                         "  void f() {} [Second] void f(int) {}\n"
                                         "} }\n"
                                         "[Global] vec3 v(1, 2, 3);");
    const chb_type *door = type_named(program, "game::Door");
    assert_string_equal(door->metadata->id, "d");
    assert_string_equal(door->metadata->documentation, "A door.");
    assert_int_equal(door->metadata->location.line, 4);
    assert_int_equal(door->fields[1].metadata->attributes[1].arguments[1].integer, 20);
    assert_int_equal(door->fields[2].metadata->attribute_count, 0);
    assert_string_equal(door->fields[2].metadata->id, "game::Door::plain");
    assert_string_equal(door->fields[3].metadata->attributes[0].name, "FromMixin");
    assert_int_equal(door->functions[1]->metadata->attribute_count, 0);
    assert_string_equal(door->functions[2]->metadata->attributes[0].name, "Second");
    assert_string_equal(program->globals[0].metadata->attributes[0].name, "Global");
}

static void a_defined_word_keeps_its_code(void **state) {
    fixture *f = *state;
    f->options.defines = (const char *const[]){"DEBUG"};
    f->options.define_count = 1;
    as_program *program = compile(state, "#if DEBUG\nvoid kept() {}\n#if OTHER\nvoid dropped() {}\n#endif\n#endif");
    assert_int_equal(program->module->descriptor->function_count, 1);
    assert_int_equal(function_titled(program, "kept")->site->line, 2);
}

static void a_reply_must_end_exactly(void **state) {
    fixture *f = *state;
    add_file(f, "main.as", "enum E { A } class C { array<int> a = {1}; void f() { try { print('x'); } catch {} } }");
    const as_job *job = as_prepare(&f->arena, &f->options, &f->diagnostics);
    chb_bytes reply = run_compiler(&f->arena, job, 60).output;
    for (size_t size = 0; size <= reply.size + 1; size++)
        assert_int_equal(as_read_reply(job, (chb_bytes){reply.data, size}, &f->arena, &f->diagnostics) != NULL,
                         size == reply.size);
}

static void expect_failure_in_second_file(fixture *f, const char *term, uint32_t count, int seconds, const char *word) {
    chb_text source = {.arena = &f->arena};
    chb_text_add(&source, "\n\nvoid f(int a, bool b) { ");
    while (count--) chb_text_add(&source, term);
    chb_text_add(&source, "a; }");
    add_file(f, "innocent.as", "void main() {}");
    add_file(f, "guilty.as", source.data);
    assert_null(compile_program(&f->arena, &f->options, seconds, &f->diagnostics));
    assert_string_equal(f->first.location.file, "guilty.as");
    assert_int_equal(f->first.location.line, 3);
    assert_non_null(strstr(f->first.message, word));
}

static void a_crash_of_the_compiler_names_the_function(void **state) {
    expect_failure_in_second_file(*state, "a=", 1000000, 60, "crashed");
}

static void a_hang_of_the_compiler_names_the_function(void **state) {
    expect_failure_in_second_file(*state, "a+", 200000, 1, "did not finish");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(fields_follow_the_parent_at_their_own_alignment),
        TEST(an_override_reaches_every_slot_of_its_method),
        TEST(a_comparison_hook_needs_one_method_of_exactly_its_class),
        TEST(a_variable_before_a_try_outlives_it_and_one_inside_does_not),
        TEST(the_most_negative_constant_survives_the_stream),
        TEST(attributes_and_comments_reach_their_own_declaration),
        TEST(a_defined_word_keeps_its_code),
        TEST(a_reply_must_end_exactly),
        TEST(a_crash_of_the_compiler_names_the_function),
        TEST(a_hang_of_the_compiler_names_the_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

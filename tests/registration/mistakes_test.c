/* What is refused: scripts that misuse the registered API, and descriptors that disagree with themselves. */
#include "game_api.h"

#include <cherub/source.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum { SAID_SIZE = 1024 };

static void report(void *user, const char *text, size_t size) {
    const size_t used = strlen(user);
    snprintf((char *)user + used, SAID_SIZE - used, "%.*s", (int)size, text);
}

/* An empty `message` expects success. */
static void expect(const chb_module *module, const char *script, const char *message) {
    char said[SAID_SIZE] = "";
    chb_engine *engine = chb_engine_create(&(chb_engine_desc){.user = said, .report = report});
    const chb_source_buffer buffer = {"mod.as", script, 0};
    chb_status status = chb_engine_add_module(engine, module);
    if (status == CHB_OK)
        status = chb_engine_load_source(
            engine, &(chb_source_desc){.buffers = &buffer, .buffer_count = 1, .tools_folder = TOOLS});
    chb_engine_destroy(engine);
    if (!strstr(said, message) || (status == CHB_OK) != !*message) fail_msg("expected '%s', not: %s", message, said);
}

static void a_class_that_lacks_a_method_of_the_interface_does_not_compile(void **state) {
    (void)state;
    expect(&game_module, "class Dull : Brain { vec3 Steer(vec3 to) { return to; } }",
           "Missing implementation of 'int Brain::Think(");
}

static void what_is_constant_cannot_be_assigned(void **state) {
    (void)state;
    expect(&game_module, "void f() { CreateBody().number = 1; }", "read-only");
    expect(&game_module, "void f() { MOST_PLAYERS = 1; }", "mod.as:1:");
}

static void a_constant_can_be_a_case_and_gives_way_to_a_scripts_name(void **state) {
    (void)state;
    expect(&game_module, "int f(int n) { switch (n) { case MOST_PLAYERS: return 1; } return 0; }", "");
    expect(&game_module, "string MOST_PLAYERS = 'all';", "");
}

static void only_the_forms_that_mean_the_same_are_derived(void **state) {
    (void)state;
    expect(&game_module, "vec3 f(vec3 a) { return a / 2; }", "No conversion");
}

static void a_generic_function_names_the_type_that_it_lacks(void **state) {
    (void)state;
    expect(&game_module, "void f() { Spawn(1).Get<Label>(); }", "'Get<Label>'");
}

static void scripts_cannot_create_what_the_host_owns(void **state) {
    (void)state;
    expect(&game_module, "void f() { Body body; }", "mod.as:1:");
}

static void expect_of_type(const chb_type *type, const char *message) {
    expect(&(chb_module){.name = "wrong", .types = &type, .type_count = 1}, "", message);
}

static void descriptors_are_checked_at_registration(void **state) {
    (void)state;
    chb_type type = {.kind = CHB_KIND_VALUE, .name = "Small", .size = 4, .alignment = 4};
    type.fields = &(chb_field){.name = "wide", .owner = &type, .type = &chb_double_type};
    type.field_count = 1;
    expect_of_type(&type, "'wide' lies outside its struct");

    chb_function method = chb_function_of_vec_flatten;
    method.owner = &type;
    type.field_count = 0;
    type.functions = (const chb_function *const[]){&method};
    type.function_count = 1;
    expect_of_type(&type, "'Flatten' is a method, so its first parameter must be of its own type");

    method.name = "@";
    method.flags = CHB_FUNCTION_OPERATOR;
    method.parameters = &(chb_parameter){.type = &type};
    expect_of_type(&type, "Small cannot have the operator '@'");

    type = (chb_type){
        .kind = CHB_KIND_CLASS, .name = "Child", .size = sizeof(Tank), .parent = &chb_type_of_Unit, .vtable_count = 2};
    type.vtable = (const chb_function *const[]){&chb_function_of_Unit_Power, NULL};
    expect_of_type(&type, "'Child' must override or inherit each event");
    type.vtable = (const chb_function *const[]){&chb_function_of_Unit_Power, &chb_function_of_Unit_Power};
    expect_of_type(&type, "signature differs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_class_that_lacks_a_method_of_the_interface_does_not_compile),
        cmocka_unit_test(what_is_constant_cannot_be_assigned),
        cmocka_unit_test(a_constant_can_be_a_case_and_gives_way_to_a_scripts_name),
        cmocka_unit_test(only_the_forms_that_mean_the_same_are_derived),
        cmocka_unit_test(a_generic_function_names_the_type_that_it_lacks),
        cmocka_unit_test(scripts_cannot_create_what_the_host_owns),
        cmocka_unit_test(descriptors_are_checked_at_registration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

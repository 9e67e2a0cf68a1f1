/* Translated scripts against a host that is no longer the one that wrote the registry dump. */
#include "host_fixture.h"

static void assert_refused(const chb_module *changed, const char *reason) {
    const chb_module *const modules[] = {&by_hand_module, changed};
    host self;
    chb_engine_desc desc = host_describe(&self);
    desc.modules = modules;
    desc.module_count = changed ? 2 : 1;
    assert_int_equal(host_start(&self, desc), CHB_ERROR_LOAD);
    assert_says(&self, reason);
    assert_null(chb_engine_find_type(self.engine, NULL, "Door"));
    chb_engine_destroy(self.engine);
    assert_int_equal(self.bytes, 0);
}

static void missing_module_is_named(void **state) {
    (void)state;
    assert_refused(NULL, "need the module 'hidden_module'");
}

static void changed_or_removed_function_is_named(void **state) {
    (void)state;
    chb_module module = hidden_module;
    chb_function thrice = *module.functions[2];
    thrice.result.type = &chb_int64_type;
    module.functions = (const chb_function *[]){module.functions[0], module.functions[1], &thrice};
    assert_refused(&module, "'Thrice' has changed");
    module.function_count--;
    assert_refused(&module, "'Thrice' has been removed");
}

static void changed_layout_or_constant_is_named(void **state) {
    (void)state;
    chb_module module = hidden_module;
    chb_field dozen = module.globals[0];
    dozen.default_value = &(int){13};
    module.globals = &dozen;
    assert_refused(&module, "'Dozen' has changed");

    module = hidden_module;
    chb_type span = *module.types[0];
    span.size += 8;
    span.function_count = span.field_count = 0;
    module.types = (const chb_type *[]){&span};
    module.type_count = 1;
    module.function_count = 0;
    assert_refused(&module, "'Span' has changed");
}

static void order_of_registration_does_not_matter(void **state) {
    (void)state;
    chb_module module = hidden_module;
    module.functions = (const chb_function *[]){module.functions[2], module.functions[1], module.functions[0]};
    host self;
    chb_engine_desc desc = host_describe(&self);
    desc.modules = (const chb_module *[]){&module, &by_hand_module};
    assert_ok(host_start(&self, desc));
    assert_true(call(&self, "UseHost", NULL, 0).as.real == 33264.5);
    chb_engine_destroy(self.engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_module_is_named),
        cmocka_unit_test(changed_or_removed_function_is_named),
        cmocka_unit_test(changed_layout_or_constant_is_named),
        cmocka_unit_test(order_of_registration_does_not_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

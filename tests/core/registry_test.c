#include "../runtime/core_fixture.h"

#include <cherub/registry.h>

#define WITH_ID(text) (&(const chb_metadata){.id = text})
#define CLASS(text) .kind = CHB_KIND_CLASS, .name = text

static const chb_type turret, laser;

static const chb_argument bounds[] = {{.text = "0"}, {.name = "max", .integer = 20}};
static const chb_attribute editable[] = {{"EditAnywhere", NULL, 0}, {"Range", bounds, 2}};
static const chb_attribute shown[] = {{"ShowInInspector", NULL, 0}};
static const chb_field turret_fields[] = {
    {.name = "range", .metadata = &(const chb_metadata){.id = "f1", .attributes = editable, .attribute_count = 2}},
    {.name = "shots", .metadata = &(const chb_metadata){.attributes = shown, .attribute_count = 1}}};
static const chb_field laser_fields[] = {{.name = "heat"}};

static const chb_function fire = {.name = "Fire", .flags = CHB_FUNCTION_ABSTRACT, .metadata = WITH_ID("m1")};
static const chb_function laser_fire = {.name = "Fire"}, laser_fire_at = {.name = "Fire"},
                          clamp = {.name = "ai::clamp"};

static const chb_type turret = {CLASS("Turret"),     .fields = turret_fields,
                                .field_count = 2,    .functions = (const chb_function *const[]){&fire},
                                .function_count = 1, .vtable = (const chb_function *const[]){&fire},
                                .vtable_count = 1,   .metadata = WITH_ID("t1")};
static const chb_type laser = {CLASS("guns::hot::Laser"),
                               .parent = &turret,
                               .fields = laser_fields,
                               .field_count = 1,
                               .functions = (const chb_function *const[]){&laser_fire, &laser_fire_at},
                               .function_count = 2,
                               .vtable = (const chb_function *const[]){&laser_fire},
                               .vtable_count = 1};
static const chb_type left_dud = {CLASS("left::Dud"), .parent = &turret, .vtable = (const chb_function *const[]){&fire},
                                  .vtable_count = 1};
static const chb_type right_dud = {CLASS("right::Dud")};

static const chb_module engine = {.types = (const chb_type *const[]){&turret, &node_type}, .type_count = 2};
static const chb_module scripts = {.types = (const chb_type *const[]){&laser, &left_dud, &right_dud},
                                   .type_count = 3,
                                   .functions = (const chb_function *const[]){&clamp},
                                   .function_count = 1};

static chb_registry *open_registry(void **state) {
    return chb_registry_create(((host *)*state)->cx, (const chb_module *[]){&engine, &scripts}, 2);
}

static void types_are_found_by_name_id_and_unique_ending(void **state) {
    chb_registry *registry = open_registry(state);
    assert_ptr_equal(chb_registry_find_type(registry, "guns::hot::Laser"), &laser);
    assert_null(chb_registry_find_type(registry, "Laser"));
    assert_null(chb_registry_find_type(registry, "t1"));
    assert_ptr_equal(chb_registry_find_type_by_id(registry, "t1"), &turret);
    assert_ptr_equal(chb_registry_resolve_type(registry, "Laser", 5), &laser);
    assert_ptr_equal(chb_registry_resolve_type(registry, "hot::Laser", 10), &laser);
    assert_null(chb_registry_resolve_type(registry, "Dud", 3));
    chb_registry_destroy(registry);
}

static void members_are_found_through_parents(void **state) {
    chb_registry *registry = open_registry(state);
    assert_ptr_equal(chb_registry_find_field(registry, &laser, "range"), &turret_fields[0]);
    assert_ptr_equal(chb_registry_find_field_by_id(registry, &laser, "f1"), &turret_fields[0]);
    assert_null(chb_registry_find_field(registry, &turret, "heat"));
    assert_ptr_equal(chb_registry_find_function(registry, &laser, "Fire"), &laser_fire);
    assert_ptr_equal(chb_registry_find_function_by_id(registry, &laser, "m1"), &fire);
    assert_ptr_equal(chb_registry_find_function(registry, NULL, "ai::clamp"), &clamp);
    assert_null(chb_registry_find_function(registry, &laser, "ai::clamp"));
    assert_ptr_equal(chb_type_field_at(&laser, 1), &turret_fields[1]);
    assert_ptr_equal(chb_type_field_at(&laser, 2), &laser_fields[0]);
    assert_null(chb_type_field_at(&laser, 3));
    chb_registry_destroy(registry);
}

static void children_come_in_order(void **state) {
    chb_registry *registry = open_registry(state);
    assert_ptr_equal(chb_registry_first_child(registry, &turret), &laser);
    assert_ptr_equal(chb_registry_next_sibling(registry, &laser), &left_dud);
    assert_null(chb_registry_next_sibling(registry, &left_dud));
    chb_registry_destroy(registry);
}

static void attributes_say_what_is_saved_and_shown(void **state) {
    (void)state;
    assert_true(chb_field_is_saved(&turret_fields[0]) && chb_field_is_shown(&turret_fields[0]));
    assert_true(!chb_field_is_saved(&turret_fields[1]) && chb_field_is_shown(&turret_fields[1]));
    assert_false(chb_field_is_saved(&laser_fields[0]) || chb_field_is_shown(&laser_fields[0]));
    const chb_attribute *range = chb_metadata_find_attribute(turret_fields[0].metadata, "Range");
    assert_int_equal(chb_attribute_find_argument(range, "max")->integer, 20);
}

static void only_a_complete_class_is_created(void **state) {
    host *h = *state;
    assert_ptr_equal(chb_class_missing_event(&left_dud), &fire);
    assert_null(chb_class_create(h->cx, &left_dud));
    expect_exception(h->cx, "The class 'left::Dud' is abstract");
    assert_string_equal(chb_class_obstacle(&laser), "has no constructor without parameters");
    h->kept = chb_class_create(h->cx, &node_type);
    assert_ptr_equal(h->kept->type, &node_type);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(types_are_found_by_name_id_and_unique_ending),
        TEST(members_are_found_through_parents),
        TEST(children_come_in_order),
        TEST(attributes_say_what_is_saved_and_shown),
        TEST(only_a_complete_class_is_created),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

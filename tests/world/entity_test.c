#include "world_fixture.h"

static void stale_handle_never_reaches_a_newer_entity(void **state) {
    game *self = *state;
    const chb_entity stale = create(self, "first");
    chb_entity_destroy(self->cx, &stale);
    const chb_entity fresh = create(self, "second");
    assert_int_equal(fresh.index, stale.index);
    chb_entity_destroy(self->cx, &stale);
    expect_exception(self, "The entity was destroyed");
    assert_false(is_valid(self, stale) || is_valid(self, nobody));
    assert_true(is_valid(self, fresh));
}

static void kept_transform_fails_after_destruction(void **state) {
    game *self = *state;
    const chb_entity entity = create(self, "first");
    chb_transform *kept = chb_entity_get_transform(self->cx, &entity);
    chb_retain(&kept->base.object);
    chb_entity_destroy(self->cx, &entity);
    const chb_entity fresh = create(self, "second");
    chb_transform_get_position(self->cx, kept)->x = 5;
    expect_exception(self, "The transform's entity was destroyed");
    assert_true(chb_entity_get_transform(self->cx, &fresh)->position.x == 0);
    chb_release(self->cx, &kept->base.object);
}

static void find_gives_the_longest_holder_of_a_name(void **state) {
    game *self = *state;
    assert_true(same(find(self, "twin"), nobody));
    const chb_entity first = create(self, "twin"), other = create(self, "other"), second = create(self, "twin");
    chb_entity_set_name(self->cx, &other, &(chb_string)CHB_STRING_LITERAL("twin"));
    assert_true(same(find(self, "other"), nobody));
    assert_true(same(find(self, "twin"), first));
    chb_entity_destroy(self->cx, &first);
    assert_true(same(find(self, "twin"), second));
    chb_entity_destroy(self->cx, &second);
    assert_true(same(find(self, "twin"), other));
}

static void find_survives_growth_and_removals(void **state) {
    game *self = *state;
    enum { COUNT = 6000, NAMES = COUNT / 2 };
    static chb_entity entities[COUNT];
    char name[40];
    for (int i = 0; i < COUNT; i++)
        entities[i] = create(self, (sprintf(name, "a rather long name %d", i % NAMES), name));
    for (int i = 0; i < COUNT; i++)
        if (i % 3 == 0 || (i % 3 == 1 && i < NAMES)) chb_entity_destroy(self->cx, &entities[i]);
    for (int i = 0; i < NAMES; i++) {
        sprintf(name, "a rather long name %d", i);
        assert_true(same(find(self, name), i % 3 == 0 ? nobody : entities[i % 3 == 1 ? i + NAMES : i]));
    }
}

static void a_parent_cycle_is_refused(void **state) {
    game *self = *state;
    const chb_entity root = place(self, "root", nobody), leaf = place(self, "leaf", place(self, "middle", root));
    chb_entity_set_parent(self->cx, &root, leaf);
    expect_exception(self, "An entity cannot be its own ancestor");
    chb_entity_set_parent(self->cx, &leaf, leaf);
    expect_exception(self, "An entity cannot be its own ancestor");
    assert_true(same(chb_entity_get_parent(self->cx, &root), nobody));
}

static void a_very_deep_hierarchy_needs_no_stack(void **state) {
    game *self = *state;
    enum { DEPTH = 300000 };
    self->is_quiet = true;
    const chb_entity root = place(self, "link", nobody);
    chb_entity leaf = root;
    for (int i = 1; i < DEPTH; i++) leaf = place(self, "link", leaf);
    chb_world_start(self->world);
    self->event_count = 0;
    chb_entity_set_active(self->cx, &root, false);
    assert_false(chb_entity_get_active(self->cx, &leaf));
    chb_entity_destroy(self->cx, &root);
    assert_false(is_valid(self, leaf));
    assert_int_equal(self->event_count, 2 * DEPTH);
}

static void add_script_says_why_a_class_will_not_do(void **state) {
    game *self = *state;
    const chb_entity entity = create(self, "a");
    add_script(self, entity, "Ghost");
    expect_exception(self, "There is no class named 'Ghost'");
    add_script(self, entity, "Behaviour");
    expect_exception(self, "The class 'Behaviour' is abstract");
    add_script(self, entity, "Entity");
    expect_exception(self, "The class 'Entity' does not extend Behaviour");
}

static void a_steady_frame_allocates_nothing(void **state) {
    game *self = *state;
    self->is_quiet = true;
    for (int i = 0; i < 100; i++) add_script(self, place(self, "a", nobody), "Idle");
    chb_world_start(self->world);
    const size_t before = self->allocations;
    self->event_count = 0;
    chb_world_step(self->world);
    assert_int_equal(self->event_count, 200);
    assert_int_equal(self->allocations, before);
}

static void no_failed_allocation_leaks(void **state) {
    (void)state;
    for (size_t failing = 1, used = 1; failing <= used; failing++) {
        game *self;
        set_up((void **)&self);
        self->is_quiet = true;
        self->allocations = 0;
        self->failing_allocation = failing;
        const chb_entity root = create(self, "root");
        for (int i = 0; i < 40; i++, chb_catch(self->cx)) place(self, "child", root);
        chb_world_start(self->world);
        chb_entity_set_active(self->cx, &root, false);
        chb_catch(self->cx);
        chb_world_step(self->world);
        used = self->allocations > used ? self->allocations : used;
        assert_int_equal(tear_down((void **)&self), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(stale_handle_never_reaches_a_newer_entity),
        TEST(kept_transform_fails_after_destruction),
        TEST(find_gives_the_longest_holder_of_a_name),
        TEST(find_survives_growth_and_removals),
        TEST(a_parent_cycle_is_refused),
        TEST(a_very_deep_hierarchy_needs_no_stack),
        TEST(add_script_says_why_a_class_will_not_do),
        TEST(a_steady_frame_allocates_nothing),
        cmocka_unit_test(no_failed_allocation_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Scenes and templates as plain data, with no JSON. */
#include "world_fixture.h"

typedef struct squad {
    chb_part_data probe;
    chb_entity_data entities[2];
    chb_scene_data data;
} squad;

/* A child, listed before its parent, and both with a Probe. */
static const chb_scene_data *describe_squad(game *self, squad *out) {
    static const char name[] = "a name that is too long for a string to hold in place";
    out->probe = (chb_part_data){.type = &self->probe};
    const chb_entity_data entity = {.scale = {1, 1, 1}, .parts = &out->probe, .part_count = 1};
    out->entities[0] = out->entities[1] = entity;
    out->entities[0].name = name, out->entities[0].name_length = self->is_quiet ? sizeof name - 1 : 1;
    out->entities[0].parent = 2;
    out->entities[1].name = "root", out->entities[1].name_length = 4;
    out->entities[1].id = 7, out->entities[1].has_id = true;
    out->data = (chb_scene_data){.name = "squad", .entities = out->entities, .entity_count = 2};
    return &out->data;
}

static void a_scene_keeps_its_ids_and_a_spawn_gets_new_ones(void **state) {
    game *self = *state;
    const chb_scene_data *data = describe_squad(self, &(squad){0});
    chb_world_load(self->world, data);
    expect_log(self, "a.Start root.Start a.OnEnable root.OnEnable ");
    const chb_entity loaded = find(self, "root"), spawned = chb_scene_spawn_data(self->cx, data, NULL, loaded);
    expect_log(self, "a.Start root.Start a.OnEnable root.OnEnable ");
    assert_int_equal(chb_entity_get_id(self->cx, &loaded), 7);
    assert_int_equal(chb_entity_get_id(self->cx, &spawned), 10);
    assert_int_equal(chb_entity_get_parent_id(self->cx, &spawned), 7);

    chb_world_load(self->world, data);
    assert_false(is_valid(self, loaded) || is_valid(self, spawned));
}

/* Under AddressSanitizer the runtime asks the host for each object, whatever the context's description says. */
static bool has_pools(game *self) {
    const size_t before = self->bytes;
    void *block = chb_allocate(self->cx, CHB_POOL_LARGEST);
    chb_free(self->cx, block, CHB_POOL_LARGEST);
    return self->bytes > before;
}

static void a_frame_that_spawns_as_much_as_it_destroys_allocates_nothing(void **state) {
    enum { LIVING = 50, SETTLING_FRAMES = 200 };
    game *self = *state;
    self->is_quiet = true;
    const chb_scene_data *data = describe_squad(self, &(squad){0});
    chb_entity living[LIVING] = {{0}};
    const bool is_pooled = has_pools(self);
    size_t settled = 0, settled_bytes = 0;
    for (int frame = 0; frame < 5 * SETTLING_FRAMES; frame++) {
        if (frame == SETTLING_FRAMES) settled = self->allocations, settled_bytes = self->bytes;
        chb_entity *oldest = &living[frame % LIVING];
        if (oldest->index) chb_entity_destroy(self->cx, oldest);
        *oldest = chb_scene_spawn_data(self->cx, data, NULL, nobody);
        assert_true(chb_input_set_action(self->world, "fire", frame % 2));
        chb_world_advance(self->world, 20000);
    }
    assert_true(is_valid(self, living[0]));
    assert_int_equal(self->bytes, settled_bytes);
    if (is_pooled) assert_int_equal(self->allocations, settled);
}

static void no_failed_allocation_in_a_spawn_leaks(void **state) {
    for (size_t failing = 1, used = 1; failing <= used; failing++) {
        assert_int_equal(set_up(state), 0);
        game *self = *state;
        self->is_quiet = true;
        self->allocations = 0;
        self->failing_allocation = failing;
        const chb_scene_data *data = describe_squad(self, &(squad){0});
        chb_world_load(self->world, data);
        chb_scene_spawn_data(self->cx, data, NULL, nobody);
        chb_catch(self->cx);
        chb_input_set_action(self->world, "an action whose name is too long to be held in place", true);
        chb_world_step(self->world);
        used = self->allocations > used ? self->allocations : used;
        assert_int_equal(tear_down(state), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_scene_keeps_its_ids_and_a_spawn_gets_new_ones),
        cmocka_unit_test_setup_teardown(a_frame_that_spawns_as_much_as_it_destroys_allocates_nothing, set_up_pooled,
                                        tear_down),
        cmocka_unit_test(no_failed_allocation_in_a_spawn_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

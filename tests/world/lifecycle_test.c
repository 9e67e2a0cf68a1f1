#include "world_fixture.h"

static void start_quietly(game *self) {
    chb_world_start(self->world);
    self->log[0] = '\0';
}

static void every_start_comes_before_any_enable(void **state) {
    game *self = *state;
    place(self, "a", nobody);
    const chb_entity off = place(self, "off", nobody);
    place(self, "under", off);
    place(self, "b", nobody);
    chb_entity_set_active(self->cx, &off, false);
    chb_world_start(self->world);
    expect_log(self, "a.Start off.Start under.Start b.Start a.OnEnable b.OnEnable ");
    chb_world_step(self->world);
    expect_log(self, "a.Update b.Update a.FrameUpdate b.FrameUpdate ");
    chb_entity_set_active(self->cx, &off, true);
    chb_world_step(self->world);
    expect_log(self, "off.OnEnable under.OnEnable a.Update off.Update under.Update b.Update "
                     "a.FrameUpdate off.FrameUpdate under.FrameUpdate b.FrameUpdate ");
}

static void a_new_parent_passes_on_its_activation(void **state) {
    game *self = *state;
    const chb_entity off = create(self, "off"), child = place(self, "child", nobody);
    chb_entity_set_active(self->cx, &off, false);
    start_quietly(self);
    chb_entity_set_parent(self->cx, &child, off);
    expect_log(self, "child.OnDisable ");
    assert_false(chb_entity_get_active(self->cx, &child));
    assert_true(chb_entity_get_active_self(self->cx, &child));
    chb_entity_set_parent(self->cx, &child, nobody);
    expect_log(self, "child.OnEnable ");
}

static void destruction_takes_children_first(void **state) {
    game *self = *state;
    const chb_entity root = place(self, "root", nobody), left = place(self, "left", root);
    const chb_entity leaf = place(self, "leaf", left), off = place(self, "off", root);
    chb_entity_set_active(self->cx, &off, false);
    start_quietly(self);
    chb_entity_destroy(self->cx, &root);
    expect_log(self, "leaf.OnDisable leaf.OnDestroy left.OnDisable left.OnDestroy off.OnDestroy "
                     "root.OnDisable root.OnDestroy ");
    assert_false(is_valid(self, root) || is_valid(self, leaf));
}

static void destroy_parent(game *self, chb_behaviour *behaviour, const char *event) {
    const chb_entity parent = chb_entity_get_parent(self->cx, &behaviour->entity);
    if (!strcmp(event, "OnDestroy") && parent.index) chb_entity_destroy(self->cx, &parent);
    assert_true(is_valid(self, behaviour->entity));
}

static void a_dying_child_may_destroy_its_parent(void **state) {
    game *self = *state;
    const chb_entity root = place(self, "root", nobody), child = place(self, "child", root);
    place(self, "sister", root);
    start_quietly(self);
    self->react = destroy_parent;
    chb_entity_destroy(self->cx, &child);
    expect_log(self,
               "child.OnDisable child.OnDestroy sister.OnDisable sister.OnDestroy root.OnDisable root.OnDestroy ");
    assert_false(chb_world_next_entity(self->world, nobody).index);
}

static void replace_self(game *self, chb_behaviour *behaviour, const char *event) {
    if (strcmp(event, "Update")) return;
    add_script(self, create(self, "new"), "Probe");
    chb_entity_destroy(self->cx, &behaviour->entity);
}

static void a_behaviour_added_in_a_step_updates_from_the_next(void **state) {
    game *self = *state;
    place(self, "old", nobody);
    start_quietly(self);
    self->react = replace_self;
    chb_world_step(self->world);
    expect_log(self, "old.Update new.Start new.OnEnable old.OnDisable old.OnDestroy new.FrameUpdate ");
}

static void leave_debris(game *self, chb_behaviour *behaviour, const char *event) {
    (void)behaviour;
    if (!strcmp(event, "OnDestroy")) add_script(self, create(self, "debris"), "Probe");
}

static void clearing_ends_even_if_each_destruction_leaves_debris(void **state) {
    game *self = *state;
    place(self, "a", nobody);
    start_quietly(self);
    self->react = leave_debris;
    chb_world_clear(self->world);
    expect_log(self, "a.OnDisable a.OnDestroy debris.Start debris.OnEnable ");
    assert_false(chb_world_next_entity(self->world, nobody).index);
}

static void fail_always(game *self, chb_behaviour *behaviour, const char *event) {
    (void)behaviour;
    chb_raise(self->cx, event);
}

static void an_exception_stops_only_its_own_event(void **state) {
    game *self = *state;
    const chb_entity a = place(self, "a", nobody);
    place(self, "b", nobody);
    self->react = fail_always;
    start_quietly(self);
    chb_world_step(self->world);
    chb_entity_destroy(self->cx, &a);
    expect_log(self, "a.Update b.Update a.FrameUpdate b.FrameUpdate a.OnDisable a.OnDestroy ");
    assert_false(self->cx->failed);
    assert_int_equal(self->cx->report_count, 10);
}

static size_t steps_in(game *self, uint64_t microseconds) {
    self->event_count = 0;
    chb_world_advance(self->world, microseconds);
    return self->event_count - 1;
}

static void measured_time_drives_at_most_eight_steps(void **state) {
    game *self = *state;
    self->is_quiet = true;
    place(self, "a", nobody);
    chb_world_start(self->world);
    size_t steps = 0;
    for (int frame = 0; frame < 1000; frame++) steps += steps_in(self, 7000);
    assert_int_equal(steps, 7 * 60);
    assert_int_equal(steps_in(self, UINT64_MAX), 8);
    assert_int_equal(steps_in(self, 0), 0);
    chb_time_set_paused(self->cx, true);
    assert_int_equal(steps_in(self, 110000), 0);
    chb_time_set_paused(self->cx, false);
    assert_int_equal(steps_in(self, 17000), 1);
}

static uint32_t roll(game *self, uint32_t sides) {
    return ((self->random = self->random * 1664525 + 1013904223) >> 16) % sides;
}

static chb_entity anyone(game *self) { return find(self, (char[]){(char)('a' + roll(self, 12)), 0}); }

/* A Probe with room to remember its events. */
typedef struct watched {
    chb_behaviour base;
    bool has_started, is_enabled, has_ended;
} watched;

static void check_order(watched *probe, const char *event) {
    assert_false(probe->has_ended);
    if (!strcmp(event, "Start")) {
        assert_false(probe->has_started);
        probe->has_started = true;
    } else if (!strcmp(event, "OnDestroy")) {
        assert_false(probe->is_enabled);
        probe->has_ended = true;
    } else {
        assert_int_equal(probe->is_enabled, strcmp(event, "OnEnable") != 0);
        probe->is_enabled = strcmp(event, "OnDisable") != 0;
    }
}

static void do_anything(game *self) {
    const chb_entity entity = anyone(self);
    switch (roll(self, 8)) {
    case 0: chb_entity_destroy(self->cx, &entity); break;
    case 1: chb_entity_set_active(self->cx, &entity, roll(self, 3)); break;
    case 2: chb_entity_set_parent(self->cx, &entity, anyone(self)); break;
    case 3: add_script(self, entity, "Probe"); break;
    case 4: add_script(self, create(self, (char[]){(char)('a' + roll(self, 12)), 0}), "Probe"); break;
    }
    chb_catch(self->cx);
}

static void meddle(game *self, chb_behaviour *behaviour, const char *event) {
    assert_true(is_valid(self, behaviour->entity));
    check_order((watched *)behaviour, event);
    if (self->cx->call_depth < 6) do_anything(self);
}

static void events_keep_their_order_whatever_they_do(void **state) {
    game *self = *state;
    self->is_quiet = true;
    self->react = meddle;
    self->probe.size = sizeof(watched);
    for (int frame = 0; self->event_count < 300000; frame++) {
        do_anything(self);
        chb_world_step(self->world);
        CHB_EACH_ENTITY (entity, self->world) {
            const chb_entity parent = chb_entity_get_parent(self->cx, &entity);
            const bool is_active = chb_entity_get_active_self(self->cx, &entity) &&
                                   (!parent.index || chb_entity_get_active(self->cx, &parent));
            assert_int_equal(chb_entity_get_active(self->cx, &entity), is_active);
            const chb_behaviour *behaviour = chb_entity_find_behaviour(self->cx, &entity, &self->probe);
            for (; behaviour; behaviour = behaviour->next)
                assert_int_equal(((const watched *)behaviour)->is_enabled, is_active);
        }
        if (frame % 40 == 0) chb_world_clear(self->world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_start_comes_before_any_enable),
        TEST(a_new_parent_passes_on_its_activation),
        TEST(destruction_takes_children_first),
        TEST(a_dying_child_may_destroy_its_parent),
        TEST(a_behaviour_added_in_a_step_updates_from_the_next),
        TEST(clearing_ends_even_if_each_destruction_leaves_debris),
        TEST(an_exception_stops_only_its_own_event),
        TEST(measured_time_drives_at_most_eight_steps),
        TEST(events_keep_their_order_whatever_they_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

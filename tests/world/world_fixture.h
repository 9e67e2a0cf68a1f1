/* A world with two classes written by hand: Probe, which logs its events, and Idle, which has none. */
#ifndef CHERUB_TESTS_WORLD_FIXTURE_H
#define CHERUB_TESTS_WORLD_FIXTURE_H

#include <cherub/cherub.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct game game;
typedef void reaction(game *self, chb_behaviour *behaviour, const char *event);

enum { EVENT_COUNT = 6 };

struct game {
    chb_context *cx;
    chb_registry *registry;
    chb_world *world;
    size_t bytes, allocations, failing_allocation;
    char log[2048];
    bool is_quiet;
    size_t event_count;
    reaction *react;
    uint32_t random;

    chb_type probe, idle;
    chb_function events[EVENT_COUNT], create[2];
    const chb_function *vtable[EVENT_COUNT];
    const chb_type *types[2];
    chb_module module;
};

static inline void *count_memory(void *user, void *block, size_t old_size, size_t new_size) {
    game *self = user;
    if (new_size && ++self->allocations == self->failing_allocation) return NULL;
    self->bytes += new_size - old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static inline void invoke_event(chb_context *cx, const chb_function *event, const chb_slot *arguments, void *result) {
    (void)result;
    game *self = cx->host.user;
    chb_behaviour *behaviour = (chb_behaviour *)arguments[0].object;
    self->event_count++;
    if (!self->is_quiet) {
        chb_string name = chb_entity_get_name(cx, &behaviour->entity);
        const size_t used = strlen(self->log);
        snprintf(self->log + used, sizeof self->log - used, "%s.%s ", chb_string_text(&name), event->name);
        chb_string_release(cx, &name);
    }
    if (self->react) self->react(self, behaviour, event->name);
}

static inline void invoke_create(chb_context *cx, const chb_function *create, const chb_slot *arguments, void *result) {
    (void)arguments;
    *(chb_object **)result = chb_object_new(cx, create->owner);
}

static inline void declare_classes(game *self) {
    self->probe = (chb_type){.kind = CHB_KIND_CLASS,
                             .size = sizeof(chb_behaviour),
                             .parent = &chb_behaviour_type,
                             .vtable_count = EVENT_COUNT};
    self->idle = self->probe;
    self->probe.name = "Probe", self->probe.vtable = self->vtable, self->probe.create = &self->create[0];
    self->idle.name = "Idle", self->idle.vtable = chb_behaviour_type.vtable, self->idle.create = &self->create[1];
    self->types[0] = &self->probe, self->types[1] = &self->idle;
    for (int i = 0; i < 2; i++)
        self->create[i] = (chb_function){
            .invoke = invoke_create, .owner = self->types[i], .result = {.type = self->types[i], .flags = CHB_HANDLE}};
    for (int slot = 0; slot < EVENT_COUNT; slot++) {
        self->events[slot] = *chb_behaviour_type.vtable[slot];
        self->events[slot].invoke = invoke_event;
        self->vtable[slot] = &self->events[slot];
    }
    self->module = (chb_module){.name = "probes", .types = self->types, .type_count = 2};
}

static inline int set_up_with(void **state, bool is_pooled) {
    game *self = *state = calloc(1, sizeof *self);
    declare_classes(self);
    self->cx =
        chb_context_create(&(chb_context_desc){.user = self, .reallocate = count_memory, .unpooled = !is_pooled});
    self->registry = chb_registry_create(self->cx, (const chb_module *[]){&chb_world_module, &self->module}, 2);
    self->world = chb_world_create(self->cx, &(chb_world_desc){.registry = self->registry});
    return !self->world;
}

static inline int set_up(void **state) { return set_up_with(state, false); }
static inline int set_up_pooled(void **state) { return set_up_with(state, true); }

static inline int tear_down(void **state) {
    game *self = *state;
    chb_world_destroy(self->world);
    chb_registry_destroy(self->registry);
    chb_context_destroy(self->cx);
    const bool has_leaked = self->bytes != 0;
    free(self);
    return has_leaked;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static inline chb_entity create(game *self, const char *name) {
    chb_string text = chb_string_from_text(self->cx, name);
    const chb_entity entity = chb_scene_create_entity(self->cx, &text);
    chb_string_release(self->cx, &text);
    return entity;
}

static inline chb_entity find(game *self, const char *name) {
    const chb_string text = chb_string_constant(name, strlen(name));
    return chb_scene_find(self->cx, &text);
}

static inline void add_script(game *self, chb_entity entity, const char *name) {
    const chb_string text = chb_string_constant(name, strlen(name));
    chb_release(self->cx, (chb_object *)chb_entity_add_script(self->cx, &entity, &text));
}

/* An entity with a Probe that waits for chb_world_start. */
static inline chb_entity place(game *self, const char *name, chb_entity parent) {
    const chb_entity entity = create(self, name);
    chb_entity_set_parent(self->cx, &entity, parent);
    chb_entity_attach(self->cx, &entity, &self->probe);
    return entity;
}

static inline bool is_valid(game *self, chb_entity entity) { return chb_entity_get_valid(self->cx, &entity); }
static inline bool same(chb_entity a, chb_entity b) { return chb_entity_equals(&a, &b); }

#define expect_log(self, expected) (assert_string_equal((self)->log, expected), (self)->log[0] = '\0')
#define expect_exception(self, expected)                                                            \
    (assert_true((self)->cx->failed), assert_string_equal((self)->cx->exception.message, expected), \
     chb_catch((self)->cx))

static const chb_entity nobody = {0, 0};

#endif

/* A host that counts its memory and can be made to fail, and a class as a script would declare it. */
#ifndef CHERUB_TESTS_CORE_FIXTURE_H
#define CHERUB_TESTS_CORE_FIXTURE_H

#include "runtime/describe.h"

#include <cherub/runtime.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct node {
    chb_object object;
    chb_object *next, *other, *children;
    int32_t id;
} node;

typedef struct host {
    chb_context *cx;
    size_t bytes, peak_bytes;
    size_t allocations, failing_allocation;
    uint64_t time, clock_readings;
    char reports[4096];
    size_t destructor_count;
    int32_t destructed[16]; /* the first ids */
    void (*on_destruct)(chb_context *cx, node *self);
    void (*on_assign)(chb_context *cx, node *self);
    chb_object *kept;
} host;

static inline host *host_of(chb_context *cx) { return cx->host.user; }

static inline void *host_reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    host *h = user;
    if (new_size && ++h->allocations >= h->failing_allocation && h->failing_allocation) return NULL;
    h->bytes += new_size - old_size;
    if (h->bytes > h->peak_bytes) h->peak_bytes = h->bytes;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static inline void host_report(void *user, const char *text, size_t size) {
    host *h = user;
    if (strlen(h->reports) + size < sizeof h->reports) strncat(h->reports, text, size);
}

/* A millisecond passes at each reading. */
static inline uint64_t host_clock(void *user) {
    host *h = user;
    h->clock_readings++;
    return h->time += 1000;
}

static inline chb_context *start(host *h, chb_context_desc desc) {
    *h = (host){0};
    desc.user = h;
    desc.reallocate = host_reallocate;
    desc.report = host_report;
    desc.clock = host_clock;
    return h->cx = chb_context_create(&desc);
}

static inline void stop(host *h) {
    chb_release(h->cx, h->kept);
    chb_context_destroy(h->cx);
    assert_int_equal(h->bytes, 0);
}

static inline int set_up(void **state) { return !start(*state = malloc(sizeof(host)), (chb_context_desc){0}); }

static inline int tear_down(void **state) {
    stop(*state);
    free(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static inline void expect_exception(chb_context *cx, const char *message) {
    assert_true(cx->failed);
    assert_string_equal(cx->exception.message, message);
    assert_true(chb_catch(cx));
}

static const chb_type node_type;

#define ARRAY_OF(type, kind_of_element, how, size_of_element, type_flags)                                        \
    {                                                                                                            \
        .kind = CHB_KIND_ARRAY, .flags = type_flags, .size = sizeof(chb_array), .name = "array",                 \
        .instance_of = &chb_array_type, .element = &type, .element_flags = how, .element_size = size_of_element, \
        .element_kind = kind_of_element                                                                          \
    }

static const chb_type handles_type = ARRAY_OF(node_type, CHB_KIND_CLASS, CHB_HANDLE, sizeof(void *), CHB_TYPE_CYCLIC);

static inline void destruct_node(chb_context *cx, node *self) {
    host *h = host_of(cx);
    if (h->destructor_count < CHB_COUNT(h->destructed)) h->destructed[h->destructor_count] = self->id;
    h->destructor_count++;
    if (h->on_destruct) h->on_destruct(cx, self);
}

static inline void assign_node(chb_context *cx, node *self, chb_object *other) {
    if (host_of(cx)->on_assign) host_of(cx)->on_assign(cx, self);
    self->id = ((node *)other)->id;
}

CHB_THUNK(invoke_create, *(chb_object **)result = chb_object_new(cx, &node_type))
CHB_THUNK(invoke_destruct, destruct_node(cx, a[0].address))
CHB_THUNK(invoke_assign, assign_node(cx, a[0].address, a[1].object))
/* By tens, so that nodes with different ids can be equal. */
CHB_THUNK(invoke_compare, *(int32_t *)result = ((node *)a[0].object)->id / 10 - ((node *)a[1].object)->id / 10)

#define NODE(name) \
    { name, &node_type, 0, NULL }
static const chb_function node_create = {invoke_create,
                                         .result = {.type = &node_type, .flags = CHB_HANDLE | CHB_OWNED}};
static const chb_function node_destructor = {invoke_destruct, .flags = CHB_FUNCTION_METHOD,
                                             CHB_PARAMETERS(NODE("self"))};
static const chb_function node_assign = {invoke_assign, .flags = CHB_FUNCTION_METHOD,
                                         CHB_PARAMETERS(NODE("self"), NODE("other"))};
static const chb_function node_compare = {invoke_compare, .flags = CHB_FUNCTION_METHOD,
                                          .result = {.type = &chb_int32_type},
                                          CHB_PARAMETERS(NODE("self"), NODE("other"))};

static const chb_field node_fields[] = {
    {.name = "next", .type = &node_type, .flags = CHB_HANDLE, .offset = offsetof(node, next)},
    {.name = "other", .type = &chb_object_type, .flags = CHB_HANDLE, .offset = offsetof(node, other)},
    {.name = "children", .type = &handles_type, .flags = CHB_HANDLE, .offset = offsetof(node, children)},
    {.name = "id", .type = &chb_int32_type, .offset = offsetof(node, id)},
};

static const chb_type node_type = {.kind = CHB_KIND_CLASS,
                                   .flags = CHB_TYPE_CYCLIC,
                                   .size = sizeof(node),
                                   .name = "Node",
                                   .fields = node_fields,
                                   .field_count = CHB_COUNT(node_fields),
                                   .create = &node_create,
                                   .destructor = &node_destructor,
                                   .assign = &node_assign,
                                   .compare = &node_compare};

static inline node *new_node(chb_context *cx, int32_t id) {
    node *created = (node *)chb_object_new(cx, &node_type);
    if (created) created->id = id;
    return created;
}

static inline void drop(chb_context *cx, void *object) { chb_release(cx, object); }

static inline chb_object *shared(void *object) {
    chb_retain(object);
    return object;
}

/* Gives the node's reference to the array. */
static inline void append(chb_context *cx, chb_object *array, node *element) {
    chb_object *handle = (chb_object *)element;
    chb_array_insert_last(cx, array, array->type, &handle);
    chb_release(cx, handle);
}

static inline node *node_at(chb_object *array, size_t index) {
    return (node *)((chb_object **)((chb_array *)array)->items)[index];
}

static inline uint32_t roll(uint32_t *seed, uint32_t bound) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) % bound;
}

#endif

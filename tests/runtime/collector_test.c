#include "core_fixture.h"

#include "runtime/internal.h"

static uint64_t work_done(chb_context *cx) { return chb_runtime_of(cx)->collector.work; }

static void make_garbage(chb_context *cx, size_t payload) {
    static const chb_type bytes_type = ARRAY_OF(chb_uint8_type, CHB_KIND_UINT8, 0, 1, 0);
    node *loop = new_node(cx, 0);
    loop->next = &loop->object;
    if (payload) loop->other = chb_array_unfilled(cx, &bytes_type, (uint32_t)payload);
}

static void memory_stays_bounded_while_cycles_are_made(void **state) {
    host *h = *state;
    for (int i = 0; i < 200000; i++) make_garbage(h->cx, 0);
    for (int i = 0; i < 1000; i++) make_garbage(h->cx, 50000);
    assert_in_range(h->peak_bytes, 0, 2 << 20);
}

static void cycles_are_collected_in_time_under_a_tight_memory_limit(void **state) {
    (void)state;
    host h;
    chb_context *cx = start(&h, (chb_context_desc){.memory_limit = 64 * 1024});
    for (int i = 0; i < 50000; i++) make_garbage(cx, 0);
    assert_false(cx->failed);
    stop(&h);
}

static void short_lived_objects_cost_the_collector_nothing(void **state) {
    chb_context *cx = ((host *)*state)->cx;
    for (int i = 0; i < 100000; i++) drop(cx, new_node(cx, i));
    assert_int_equal(work_done(cx), 0);
}

/* The same objects are first all alive, in one array, and then one garbage cycle. */
static void no_step_is_long_among_a_million_objects(void **state) {
    host *h = *state;
    chb_context *cx = h->cx;
    enum { COUNT = 1000000 };
    node *root = new_node(cx, 0);
    root->children = chb_array_create(cx, &handles_type);
    for (int i = 1; i < COUNT || h->destructor_count < (size_t)i - COUNT / 2; i++) {
        uint64_t work = work_done(cx);
        size_t destructor_count = h->destructor_count;
        if (i < COUNT) {
            append(cx, root->children, new_node(cx, i));
            node_at(root->children, i - 1)->next = shared(root);
        } else {
            if (i == COUNT) drop(cx, root);
            make_garbage(cx, 0);
        }
        assert_true(work_done(cx) - work < CHB_COLLECTOR_LONGEST_STEP + 256);
        assert_true(h->destructor_count - destructor_count < CHB_COLLECTOR_LONGEST_STEP);
        assert_true(i < 5 * COUNT);
    }
}

static void keep_neighbour(chb_context *cx, node *self) {
    assert_ptr_equal(((node *)self->next)->next, self);
    if (self->id == 1) host_of(cx)->kept = shared(self->next);
}

static void destructors_find_their_cycle_whole_and_may_bring_it_back(void **state) {
    host *h = *state;
    node *first = new_node(h->cx, 1), *second = new_node(h->cx, 2);
    first->next = &second->object;
    second->next = &first->object;
    chb_weakref weak = chb_weakref_create(h->cx, &first->object);
    h->on_destruct = keep_neighbour;
    chb_collect(h->cx);
    assert_ptr_equal(h->kept, second);
    assert_ptr_equal(first->next, second);
    assert_null(chb_weakref_get(h->cx, &weak));
    chb_weakref_release(h->cx, &weak);
    drop(h->cx, h->kept);
    h->kept = NULL;
    chb_collect(h->cx);
    assert_int_equal(h->destructor_count, 2);
}

/* A weak reference revives garbage, which hands over what it holds and dies, at every pair of moments in a round. */
static void what_a_revived_object_hands_over_survives_it(void **state) {
    (void)state;
    for (size_t moments = 0; moments < 32 * 16; moments++) {
        host h;
        chb_context *cx = start(&h, (chb_context_desc){.unpooled = true});
        node *treasure = new_node(cx, 1), *holder = new_node(cx, 2);
        treasure->next = shared(treasure);
        holder->other = &treasure->object;
        holder->next = &holder->object;
        chb_weakref weak = chb_weakref_create(cx, holder->next);
        chb_collect_step(cx, moments / 16);
        if (chb_weakref_get(cx, &weak)) {
            chb_collect_step(cx, moments % 16);
            h.kept = shared(treasure);
            holder->next = NULL;
            drop(cx, holder);
            drop(cx, holder);
            chb_collect(cx);
            assert_int_equal(h.destructor_count, 1);
            assert_ptr_equal(treasure->next, treasure);
        }
        chb_weakref_release(cx, &weak);
        stop(&h);
    }
}

/* Random changes between tiny steps. Each node's `next` is never null, so a node that was wrongly collected shows. */
enum { ROOT_COUNT = 4 };

typedef struct mutator {
    chb_context *cx;
    uint32_t seed;
    node *roots[ROOT_COUNT];
    chb_weakref weak;
} mutator;

static node *new_linked_node(chb_context *cx, chb_object *next) {
    node *created = new_node(cx, 0);
    created->next = shared(next ? next : &created->object);
    created->children = chb_array_create(cx, &handles_type);
    return created;
}

static void replace(chb_context *cx, chb_object **place, chb_object *owned) {
    chb_object *replaced = *place;
    *place = owned;
    drop(cx, replaced);
}

static void mutate(mutator *m) {
    chb_context *cx = m->cx;
    uint32_t index = roll(&m->seed, ROOT_COUNT);
    node *a = m->roots[index], *b = m->roots[roll(&m->seed, ROOT_COUNT)];
    uint32_t length = chb_array_length(a->children), position = roll(&m->seed, length + 1);
    chb_object *root = NULL, *handle = &b->object;
    switch (roll(&m->seed, 13)) {
    case 0: root = &new_linked_node(cx, position % 2 ? handle : NULL)->object; break;
    case 1: root = shared(a->next); break;
    case 2: replace(cx, &a->next, shared(b)); break;
    case 3:
    case 4: chb_array_insert_at(cx, a->children, &handles_type, position, &handle); break;
    case 5: chb_array_remove_range(cx, a->children, &handles_type, position, 2); break;
    case 6:
        if (position < length) chb_array_remove_at(cx, a->children, &handles_type, position);
        break;
    case 7:
        if (position < length) root = shared(node_at(a->children, position));
        break;
    case 8: chb_array_reverse(cx, a->children, &handles_type); break;
    case 9: chb_weakref_set(cx, &m->weak, a->next); break;
    case 10: root = chb_weakref_get(cx, &m->weak); break;
    case 11: chb_array_sort_ascending(cx, a->children, &handles_type); break;
    default: /* a root and a field change places, with no counting */
        m->roots[index] = (node *)a->next;
        chb_note_move(a->next);
        a->next = &a->object;
    }
    if (!root) return;
    m->roots[index] = (node *)root;
    drop(cx, a);
}

static void nothing_reachable_is_collected_whatever_happens_between_steps(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 8; seed++) {
        host h;
        mutator m = {.cx = start(&h, (chb_context_desc){.unpooled = seed % 4}), .seed = seed};
        for (int i = 0; i < ROOT_COUNT; i++) m.roots[i] = new_linked_node(m.cx, NULL);
        size_t rounds = 0;
        for (int i = 0; i < 100000; i++) {
            mutate(&m);
            rounds += chb_collect_step(m.cx, roll(&m.seed, 8 << seed));
            for (int j = 0; j < ROOT_COUNT; j++)
                assert_true(m.roots[j]->next && !(m.roots[j]->object.state & CHB_STATE_DESTRUCTED));
        }
        assert_true(rounds > 5 && h.destructor_count > 1000);
        for (int i = 0; i < ROOT_COUNT; i++) drop(m.cx, m.roots[i]);
        chb_weakref_release(m.cx, &m.weak);
        stop(&h);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(memory_stays_bounded_while_cycles_are_made),
        TEST(cycles_are_collected_in_time_under_a_tight_memory_limit),
        TEST(short_lived_objects_cost_the_collector_nothing),
        TEST(no_step_is_long_among_a_million_objects),
        TEST(destructors_find_their_cycle_whole_and_may_bring_it_back),
        TEST(what_a_revived_object_hands_over_survives_it),
        TEST(nothing_reachable_is_collected_whatever_happens_between_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

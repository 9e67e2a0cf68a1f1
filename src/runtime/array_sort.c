/* Sorting arrays in O(n log n), leaving equal elements where stock AngelScript does.
 *
 * Stock uses three algorithms: an insertion sort for numbers, the introsort of GNU's C++ library for opCmp, and a
 * selection sort for a callback. Whatever runs script code sorts a snapshot, so a comparison that changes the array, or
 * contradicts itself, can spoil nothing but the order. */
#include "array_internal.h"

#include <cherub/string.h>

enum { SHORT_RUN = 16 };

typedef struct sorter {
    chb_comparer comparer;
    char *items;
    size_t size;
    chb_kind kind;
    bool is_descending;
    chb_object *callback;
    /* What compares objects, if it only borrows them. As the snapshot holds those, it needs none of chb_call's care. */
    const chb_function *direct;
} sorter;

static void *at(const sorter *s, size_t index) { return s->items + index * s->size; }

static inline void swap(const sorter *s, size_t i, size_t j) {
    if (s->size == sizeof(uint32_t))
        chb_swap_bytes(at(s, i), at(s, j), sizeof(uint32_t));
    else if (s->size == sizeof(uint64_t))
        chb_swap_bytes(at(s, i), at(s, j), sizeof(uint64_t));
    else
        chb_swap_bytes(at(s, i), at(s, j), s->size);
}

static const chb_function *if_direct(const chb_function *function) {
    if (!function->invoke || function->parameter_count != 2) return NULL;
    return (function->parameters[0].flags | function->parameters[1].flags) & (CHB_OWNED | CHB_HIDDEN) ? NULL : function;
}

static inline chb_slot object_argument(const chb_parameter *parameter, const void *place) {
    return parameter->flags & CHB_BY_ADDRESS ? (chb_slot){.address = (void *)place}
                                             : (chb_slot){.object = *(chb_object *const *)place};
}

static inline bool call_directly(sorter *s, const void *a, const void *b, chb_slot *result) {
    chb_context *cx = s->comparer.cx;
    const chb_function *function = s->direct;
    const chb_slot arguments[] = {object_argument(&function->parameters[0], a),
                                  object_argument(&function->parameters[1], b)};
    if (CHB_LIKELY(!cx->failed && chb_poll(cx))) {
        function->invoke(cx, function, arguments, result);
        if (CHB_LIKELY(!cx->failed)) return true;
    }
    chb_comparer_absorb(&s->comparer);
    return false;
}

static bool callback_says_less(sorter *s, const void *a, const void *b) {
    const chb_function *function = ((chb_delegate *)s->callback)->function;
    const chb_parameter *parameters = function->parameters + function->parameter_count - 2;
    chb_slot result, arguments[] = {{.object = NULL},
                                    chb_argument_of(&parameters[0], s->comparer.element, a),
                                    chb_argument_of(&parameters[1], s->comparer.element, b)};
    if (chb_delegate_call(s->comparer.cx, s->callback, arguments, &result)) return result.boolean;
    chb_comparer_absorb(&s->comparer);
    return false;
}

static bool value_is_less(sorter *s, const void *a, const void *b) {
    if (s->comparer.element == &chb_string_type) return chb_string_compare(a, b) < 0;
    chb_slot result = {.boolean = false};
    if (s->kind == CHB_KIND_VALUE)
        return chb_comparer_call(&s->comparer, s->comparer.compare, a, b, &result) && result.i32 < 0;
    CHB_WITH_NUMBER_TYPE(s->kind, result.boolean = *(const T *)a < *(const T *)b)
    return result.boolean;
}

static inline bool object_is_less(sorter *s, chb_object *const *a, chb_object *const *b) {
    if (!*a || !*b) return !*a;
    chb_slot result;
    const chb_type *type = (*a)->type;
    const bool has_answer =
        s->direct && (type == s->comparer.element || chb_type_resolve(type, s->comparer.compare) == s->direct)
            ? call_directly(s, a, b, &result)
            : chb_comparer_call(&s->comparer, s->comparer.compare, a, b, &result);
    return has_answer && result.i32 < 0;
}

static inline bool precedes(sorter *s, size_t i, size_t j) {
    const void *a = at(s, s->is_descending ? j : i), *b = at(s, s->is_descending ? i : j);
    if (s->kind == CHB_KIND_INT32) return *(const int32_t *)a < *(const int32_t *)b;
    return s->kind > CHB_KIND_VALUE ? object_is_less(s, a, b) : value_is_less(s, a, b);
}

static void sift_down(sorter *s, size_t base, size_t root, size_t count) {
    for (size_t child; (child = 2 * root + 1) < count; root = child) {
        if (child + 1 < count && precedes(s, base + child, base + child + 1)) child++;
        if (!precedes(s, base + root, base + child)) return;
        swap(s, base + root, base + child);
    }
}

static void heap_sort(sorter *s, size_t start, size_t end) {
    size_t count = end - start;
    for (size_t root = count / 2; root--;) sift_down(s, start, root, count);
    while (--count) {
        swap(s, start, start + count);
        sift_down(s, start, 0, count);
    }
}

static size_t median(sorter *s, size_t a, size_t b, size_t c) {
    if (precedes(s, a, b)) return precedes(s, b, c) ? b : precedes(s, a, c) ? c : a;
    return precedes(s, a, c) ? a : precedes(s, b, c) ? c : b;
}

/* Gives the start of the upper part. */
static size_t partition(sorter *s, size_t start, size_t end) {
    swap(s, start, median(s, start + 1, start + (end - start) / 2, end - 1));
    for (size_t low = start + 1, high = end;; low++) {
        while (low < end && precedes(s, low, start)) low++;
        do high--;
        while (high > start && precedes(s, start, high));
        if (low >= high) return low;
        swap(s, low, high);
    }
}

static void insertion_sort(sorter *s, size_t start, size_t end) {
    for (size_t i = start + 1; i < end; i++)
        for (size_t j = i; j > start && precedes(s, j, j - 1); j--) swap(s, j, j - 1);
}

/* The same for the commonest type, with no branch to mispredict. Inverting the bits reverses the order. */
static void insert_integers(sorter *s, size_t start, size_t end) {
    int32_t *items = (int32_t *)(void *)s->items;
    const int32_t flip = s->is_descending ? -1 : 0;
    for (size_t i = start + 1; i < end; i++) {
        int32_t held = items[i] ^ flip;
        for (size_t j = start; j < i; j++) {
            const int32_t other = items[j] ^ flip;
            items[j] = (other < held ? other : held) ^ flip;
            held = other < held ? held : other;
        }
        items[i] = held ^ flip;
    }
}

static void sort_within(sorter *s, size_t start, size_t end, unsigned depth) {
    for (; end - start > SHORT_RUN && depth; depth--) {
        size_t cut = partition(s, start, end);
        sort_within(s, cut, end, depth - 1);
        end = cut;
    }
    if (end - start > SHORT_RUN)
        heap_sort(s, start, end);
    else
        (s->kind == CHB_KIND_INT32 ? insert_integers : insertion_sort)(s, start, end);
}

static void introsort(sorter *s, size_t start, size_t end) {
    unsigned depth = 0;
    for (size_t count = end - start; count > 1; count /= 2) depth += 2;
    sort_within(s, start, end, depth);
}

static double real_at(const sorter *s, size_t index) {
    return s->kind == CHB_KIND_FLOAT ? *(float *)at(s, index) : *(double *)at(s, index);
}

/* The two zeroes are equal but can be told apart, so they keep their order. */
static void sort_ordered_reals(sorter *s, chb_array *array, size_t start, size_t end) {
    size_t zeroes = end, place = start;
    for (size_t i = end; i-- > start;)
        if (real_at(s, i) == 0) swap(s, i, --zeroes);
    introsort(s, start, zeroes);
    if (zeroes == end) return;
    while (place < zeroes && precedes(s, place, zeroes)) place++;
    chb_array_rotate(array, place, zeroes, end);
}

/* No number passes a NaN. */
static void sort_reals(sorter *s, chb_array *array, size_t start, size_t end) {
    for (size_t i = start; i <= end; i++)
        if (i == end || real_at(s, i) != real_at(s, i)) {
            sort_ordered_reals(s, array, start, i);
            start = i + 1;
        }
}

#define NO_PLAYER UINT32_MAX

/* Of two places. */
static inline uint32_t winner(sorter *s, uint32_t a, uint32_t b) {
    uint32_t earlier = a < b ? a : b, later = a < b ? b : a;
    chb_slot result;
    const bool is_less = s->direct ? call_directly(s, at(s, later), at(s, earlier), &result) && result.boolean
                                   : callback_says_less(s, at(s, later), at(s, earlier));
    return is_less ? later : earlier;
}

/* A player is an element, known by the place at which it started. */
typedef struct tournament {
    sorter *sorter;
    uint32_t *tree, *place_of, *player_at;
} tournament;

static uint32_t play(const tournament *t, size_t node) {
    const uint32_t a = t->tree[2 * node], b = t->tree[2 * node + 1];
    if (a == NO_PLAYER || b == NO_PLAYER) return a == NO_PLAYER ? b : a;
    return t->player_at[winner(t->sorter, t->place_of[a], t->place_of[b])];
}

/* Plays again the matches that a player which has left or moved was in, and those that a new winner comes to. */
static void replay(const tournament *t, size_t count, uint32_t player) {
    for (size_t node = (count + player) / 2; node; node /= 2) {
        const uint32_t before = t->tree[node];
        t->tree[node] = play(t, node);
        if (t->tree[node] == before && before != player) return;
    }
}

/* A selection sort, in which a tournament finds the first of the least elements that remain. */
static void tournament_sort(sorter *s, uint32_t count) {
    chb_context *cx = s->comparer.cx;
    const uint64_t size = (uint64_t)count * 4 * sizeof(uint32_t);
    uint32_t *tree = chb_allocate(cx, size < PTRDIFF_MAX ? (size_t)size : PTRDIFF_MAX);
    if (!tree) return;
    uint32_t *leaves = tree + count;
    const tournament t = {s, tree, leaves + count, leaves + count + count};
    for (uint32_t i = 0; i < count; i++) leaves[i] = t.place_of[i] = t.player_at[i] = i;
    for (size_t node = count - 1; node; node--) tree[node] = play(&t, node);
    for (uint32_t i = 0; i + 1 < count && !cx->failed; i++) {
        const uint32_t least = tree[1], displaced = t.player_at[i], vacated = t.place_of[least];
        leaves[least] = NO_PLAYER;
        replay(&t, count, least);
        if (vacated == i) continue;
        swap(s, i, vacated);
        t.place_of[displaced] = vacated;
        t.player_at[vacated] = displaced;
        replay(&t, count, displaced);
    }
    chb_free(cx, tree, (size_t)size);
}

/* Call for call what stock does, down to ending a search at an exception. */
static void selection_sort(sorter *s, uint32_t count) {
    for (uint32_t i = 0; i + 1 < count; i++) {
        uint32_t least = i;
        size_t failure_count = s->comparer.failure_count;
        for (uint32_t j = i + 1; j < count && s->comparer.failure_count == failure_count; j++)
            least = winner(s, least, j);
        swap(s, i, least);
    }
}

static sorter sorter_of(chb_context *cx, const chb_array *array) {
    const chb_type *instance = array->object.type;
    return (sorter){.comparer = chb_comparer_of(cx, instance),
                    .items = array->items,
                    .size = instance->element_size,
                    .kind = instance->element_kind};
}

static void sort_snapshot(sorter *s, chb_array *array, size_t start, size_t count) {
    chb_context *cx = s->comparer.cx;
    chb_array *snapshot = chb_array_snapshot(cx, array, start, count);
    if (!snapshot) return;
    chb_retain(&array->object);
    chb_retain(s->callback);
    /* With its length at zero the collector does not look inside, where elements are about to move. */
    snapshot->length = 0;
    s->items = snapshot->items;
    if (s->kind > CHB_KIND_VALUE && cx->call_depth && chb_stack_position() >= cx->stack_limit)
        s->direct = if_direct(s->callback ? ((chb_delegate *)s->callback)->function
                                          : chb_type_resolve(s->comparer.element, s->comparer.compare));
    if (!s->callback)
        introsort(s, 0, count);
    else
        (count > SHORT_RUN ? tournament_sort : selection_sort)(s, (uint32_t)count);
    snapshot->length = count;
    if (!cx->failed && start + count <= array->length) {
        chb_note_rearranging(cx, &array->object);
        chb_note_rearranging(cx, &snapshot->object);
        chb_swap_bytes(chb_element_at(array, start), snapshot->items, count * s->size);
    }
    chb_release(cx, &snapshot->object);
    chb_release(cx, s->callback);
    chb_release(cx, &array->object);
}

static void sort_by_order(chb_context *cx, chb_array *array, const chb_type *element, size_t start, size_t count,
                          bool is_descending) {
    sorter s = sorter_of(cx, array);
    s.is_descending = is_descending;
    if (!chb_type_is_number(element) && !s.comparer.compare)
        chb_raise_no_hook(cx, element, "opCmp", CHB_TYPE_MANY_COMPARES);
    if (count < 2 || cx->failed) return;
    if (start >= array->length || count > array->length - start) {
        chb_raise_fault(cx, CHB_FAULT_INDEX);
        return;
    }
    chb_charge(cx, 8 * count);
    if (CHB_HAS_FLOAT && chb_type_is_real(element))
        sort_reals(&s, array, start, start + count);
    else if (chb_type_is_number(element))
        introsort(&s, start, start + count);
    else
        sort_snapshot(&s, array, start, count);
}

void chb_array_sort_ascending_range(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t start,
                                    uint32_t count) {
    sort_by_order(cx, (chb_array *)self, instance->element, start, count, false);
}

void chb_array_sort_descending_range(chb_context *cx, chb_object *self, const chb_type *instance, uint32_t start,
                                     uint32_t count) {
    sort_by_order(cx, (chb_array *)self, instance->element, start, count, true);
}

void chb_array_sort(chb_context *cx, chb_object *self, const chb_type *instance, chb_object *less, uint32_t start,
                    uint32_t count) {
    (void)instance;
    chb_array *array = (chb_array *)self;
    if (count < 2) return;
    if (start >= array->length || !less) {
        chb_raise_fault(cx, less ? CHB_FAULT_INDEX : CHB_FAULT_NULL);
        return;
    }
    sorter s = sorter_of(cx, array);
    s.callback = less;
    sort_snapshot(&s, array, start, count < array->length - start ? count : array->length - start);
}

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
} sorter;

static void *at(const sorter *s, size_t index) { return s->items + index * s->size; }
static void swap(const sorter *s, size_t i, size_t j) { chb_swap_bytes(at(s, i), at(s, j), s->size); }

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

static bool hook_says_less(sorter *s, const void *a, const void *b) {
    if (s->comparer.element == &chb_string_type) return chb_string_compare(a, b) < 0;
    if (chb_type_is_object(s->comparer.element) && !*(chb_object *const *)a) return true;
    if (chb_type_is_object(s->comparer.element) && !*(chb_object *const *)b) return false;
    chb_slot result;
    return chb_comparer_call(&s->comparer, s->comparer.compare, a, b, &result) && result.i32 < 0;
}

static inline bool precedes(sorter *s, size_t i, size_t j) {
    const void *a = at(s, s->is_descending ? j : i), *b = at(s, s->is_descending ? i : j);
    if (s->kind > CHB_KIND_DOUBLE) return hook_says_less(s, a, b);
    bool is_less = false;
    CHB_WITH_NUMBER_TYPE(s->kind, is_less = *(const T *)a < *(const T *)b)
    return is_less;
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

static void sort_within(sorter *s, size_t start, size_t end, unsigned depth) {
    for (; end - start > SHORT_RUN && depth; depth--) {
        size_t cut = partition(s, start, end);
        sort_within(s, cut, end, depth - 1);
        end = cut;
    }
    (end - start > SHORT_RUN ? heap_sort : insertion_sort)(s, start, end);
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

static uint32_t winner(sorter *s, uint32_t a, uint32_t b) {
    uint32_t earlier = a < b ? a : b, later = a < b ? b : a;
    return later != NO_PLAYER && callback_says_less(s, at(s, later), at(s, earlier)) ? later : earlier;
}

static void replay(sorter *s, uint32_t *tree, size_t node) {
    while (node /= 2) tree[node] = winner(s, tree[2 * node], tree[2 * node + 1]);
}

/* A selection sort, in which a tournament among the places finds the first of the least elements that remain. */
static void tournament_sort(sorter *s, size_t count) {
    chb_context *cx = s->comparer.cx;
    uint32_t *tree = chb_allocate(cx, 2 * count * sizeof *tree);
    if (!tree) return;
    for (size_t i = 0; i < count; i++) tree[count + i] = (uint32_t)i;
    for (size_t node = count - 1; node; node--) tree[node] = winner(s, tree[2 * node], tree[2 * node + 1]);
    for (size_t i = 0; i + 1 < count && !cx->failed; i++) {
        size_t least = tree[1];
        swap(s, i, least);
        tree[count + i] = NO_PLAYER;
        replay(s, tree, count + i);
        if (least != i) replay(s, tree, count + least);
    }
    chb_free(cx, tree, 2 * count * sizeof *tree);
}

/* Call for call what stock does, down to ending a search at an exception. */
static void selection_sort(sorter *s, size_t count) {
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
    return (sorter){chb_comparer_of(cx, instance), array->items, instance->element_size,
                    instance->element_kind,        false,        NULL};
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
    if (!s->callback)
        introsort(s, 0, count);
    else
        (count > SHORT_RUN ? tournament_sort : selection_sort)(s, count);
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

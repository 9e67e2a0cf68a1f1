/* The vocabulary of translated scripts. Hosts have no need of it. */
#ifndef CHERUB_TRANSLATED_H
#define CHERUB_TRANSLATED_H

#include <cherub/batch.h>
#include <cherub/lua_calls.h>
#include <cherub/runtime.h>
#include <cherub/typed_lua.h>

/* A check that fails notes its fault and site in the function's variable `failure`, and goes to a label that all the
 * checks of one handler share. There chb_record_failure raises the fault, if no exception is pending, and traces it. */
enum { CHB_FAULT_LIMIT = 32 };

#define CHB_FAIL_IF(condition, fault, site, label)                  \
    do {                                                            \
        if (CHB_UNLIKELY(condition)) {                              \
            failure = (site) * (uint32_t)CHB_FAULT_LIMIT + (fault); \
            goto label;                                             \
        }                                                           \
    } while (0)

/* For a condition that says that an exception is pending already. */
#define CHB_UNWIND_IF(condition, site, label) CHB_FAIL_IF(condition, 0, site, label)

#define CHB_CHECK_NULL(object, site, label) CHB_FAIL_IF(!(object), CHB_FAULT_NULL, site, label)
#define CHB_CHECK_INDEX(array, index, site, label) \
    CHB_FAIL_IF((uint32_t)(index) >= CHB_LENGTH(array), CHB_FAULT_INDEX, site, label)

CHB_API CHB_COLD void chb_record_failure(chb_context *cx, const chb_site *sites, uint32_t failure);

#define CHB_LENGTH(array) ((uint32_t)((chb_array *)(array))->length)
#define CHB_ELEMENT(T, array, index) ((T *)((chb_array *)(array))->items)[(uint32_t)(index)]

/* A zeroed array of plain values that lasts until the function returns. If it may have grown, it must be ended. */
#define CHB_LOCAL_ARRAY(type, T, length, capacity) \
    chb_with_items(&(chb_array){{type, 1, 0}, length, NULL, capacity, CHB_ARRAY_ON_STACK}, (T[capacity]){0})
static inline chb_object *chb_with_items(chb_array *array, void *items) {
    array->items = items;
    return &array->object;
}
static inline void chb_end_local_array(chb_context *cx, chb_object *self) {
    if (self && CHB_UNLIKELY(((chb_array *)self)->skipped != CHB_ARRAY_ON_STACK))
        chb_array_free_items(cx, (chb_array *)self);
}
#define CHB_FILL(T, array, value) \
    for (uint32_t chb_at = 0; chb_at < CHB_LENGTH(array); chb_at++) CHB_ELEMENT(T, array, chb_at) = (value)

/* An array as a loop that cannot resize it sees it. Null is empty. */
typedef struct chb_view {
    void *items;
    uint32_t length;
} chb_view;

static inline chb_view chb_view_of(const chb_object *array) {
    chb_view view = {array ? ((const chb_array *)array)->items : NULL, array ? CHB_LENGTH(array) : 0};
    return view;
}
static inline chb_view chb_view_of_string(const chb_string *string) {
    chb_view view = {string ? (void *)(uintptr_t)chb_string_text(string) : NULL,
                     string ? chb_string_length(string) : 0};
    return view;
}
static inline bool chb_view_has(chb_view view, uint32_t index) { return index < view.length; }

#define CHB_VIEWED(T, view, index) ((T *)(view).items)[(uint32_t)(index)]
#define CHB_CHECK_VIEWED(array, view, index, site, label) \
    CHB_FAIL_IF((uint32_t)(index) >= (view).length, (array) ? CHB_FAULT_INDEX : CHB_FAULT_NULL, site, label)

/* chb_poll for a loop whose turns are short. It counts in a register, and tells the context of many turns at once. */
enum { CHB_TURNS = 512 };

static inline uint32_t chb_first_turns(const chb_context *cx) { return cx->timed_out ? 1 : CHB_TURNS; }

static inline bool chb_take_turn(chb_context *cx, uint32_t *turns) {
    if (CHB_LIKELY(--*turns)) return true;
    *turns = CHB_TURNS;
    cx->fuel -= CHB_TURNS - 1;
    return chb_poll(cx);
}

/* Counts all the turns of a loop that went along an array, from the index `start` to `end`. */
static inline bool chb_end_sweep(chb_context *cx, uint32_t *turns, uint32_t start, uint32_t end) {
    uint32_t distance = (int32_t)(end - start) < 0 ? start - end : end - start;
    if (CHB_LIKELY(distance < *turns)) {
        *turns -= distance;
        return true;
    }
    *turns = CHB_TURNS;
    chb_charge(cx, (size_t)distance + CHB_TURNS);
    return chb_poll(cx);
}

/* The two numbers are for static initialisers, where GCC folds no arithmetic that would raise a flag. */
#ifdef __GNUC__
#define CHB_INNER_LEVEL static inline __attribute__((always_inline))
#define CHB_INFINITY __builtin_inff()
#define CHB_NAN __builtin_nanf("")
#else
#define CHB_INNER_LEVEL static inline
#define CHB_INFINITY ((float)(1e300 * 1e300))
#define CHB_NAN (CHB_INFINITY * 0.0f)
#endif

/* Each stores a value whose reference the place takes over, and then releases what the place held. */
#define CHB_REPLACE(place, object)                   \
    do {                                             \
        chb_object *chb_old = (chb_object *)(place); \
        (place) = (void *)(object);                  \
        chb_release(cx, chb_old);                    \
    } while (0)

#define CHB_REPLACE_VALUE(T, place, value) \
    do {                                   \
        T chb_old = (place);               \
        (place) = (value);                 \
        T##_release(cx, &chb_old);         \
    } while (0)

#define CHB_DROP(place) CHB_REPLACE(place, NULL)
#define CHB_DROP_AS(type, place)                     \
    do {                                             \
        chb_object *chb_old = (chb_object *)(place); \
        (place) = NULL;                              \
        chb_release_as(cx, chb_old, type);           \
    } while (0)
#define CHB_DROP_VALUE(T, place) CHB_REPLACE_VALUE(T, place, (T){0})

#define CHB_DELEGATE(object) ((const chb_delegate *)(object))

/* The object's class must implement the interface. */
static inline const chb_function *chb_interface_method(const chb_object *object, const chb_type *interface_type,
                                                       uint32_t slot) {
    const chb_implementation *implementation = object->type->interfaces;
    while (implementation->interface_type != interface_type) implementation++;
    return object->type->vtable[implementation->first_slot + slot];
}

/* Calls a function that may be of another module, and so through its `invoke`. */
static inline void chb_invoke_function(chb_context *cx, const chb_function *function, const chb_slot *arguments,
                                       void *result) {
    function->invoke(cx, function, arguments, result);
}

/* `arguments[0]` is the delegate's target, and the signature's own follow it. */
static inline void chb_invoke_delegate(chb_context *cx, const chb_function *function, const chb_slot *arguments,
                                       void *result) {
    function->invoke(cx, function, arguments + !arguments[0].object, result);
}

CHB_API void chb_invoke_in_module(chb_context *cx, const chb_function *function, const chb_slot *arguments,
                                  void *result);

/* If the function's module is not the running one, invokes it again with that running, and gives true. */
static inline bool chb_invoke_from_outside(chb_context *cx, const chb_function *function, const chb_slot *arguments,
                                           void *result) {
    if (CHB_LIKELY(cx->module == function->module)) return false;
    chb_invoke_in_module(cx, function, arguments, result);
    return true;
}

/* For infinities and NaNs, which have no literals. */
static inline float chb_f32_of_bits(uint32_t bits) {
    float value;
    chb_copy_bytes(&value, &bits, sizeof value);
    return value;
}
static inline double chb_f64_of_bits(uint64_t bits) {
    double value;
    chb_copy_bytes(&value, &bits, sizeof value);
    return value;
}

/* -1, 0 or 1. A script may make a comparison whose result is plain, such as `size >= 0`, at which C compilers warn. */
static inline int chb_order(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

#endif

/* What the files of array<T> share. */
#ifndef CHERUB_RUNTIME_ARRAY_INTERNAL_H
#define CHERUB_RUNTIME_ARRAY_INTERNAL_H

#include "internal.h"

#include <cherub/runtime.h>

static inline void *chb_element_at(const chb_array *array, size_t index) {
    return (char *)array->items + index * array->object.type->element_size;
}

static inline void chb_swap_bytes(void *a, void *b, size_t size) {
#define SWAP_AS(T)                                                                                                     \
    for (T held; size >= sizeof held; size -= sizeof held, a = (char *)a + sizeof held, b = (char *)b + sizeof held) { \
        chb_copy_bytes(&held, a, sizeof held);                                                                         \
        chb_copy_bytes(a, b, sizeof held);                                                                             \
        chb_copy_bytes(b, &held, sizeof held);                                                                         \
    }
    if (a == b) return;
    SWAP_AS(uint64_t)
    SWAP_AS(uint32_t)
    SWAP_AS(char)
#undef SWAP_AS
}

/* Runs `statement` with `T` as the C type of a number of that kind. */
#define CHB_WITH_NUMBER_TYPE(kind, statement) \
    switch (kind) {                           \
    case CHB_KIND_BOOL:                       \
    case CHB_KIND_UINT8: {                    \
        typedef uint8_t T;                    \
        statement;                            \
    } break;                                  \
    case CHB_KIND_INT8: {                     \
        typedef int8_t T;                     \
        statement;                            \
    } break;                                  \
    case CHB_KIND_INT16: {                    \
        typedef int16_t T;                    \
        statement;                            \
    } break;                                  \
    case CHB_KIND_UINT16: {                   \
        typedef uint16_t T;                   \
        statement;                            \
    } break;                                  \
    case CHB_KIND_UINT32: {                   \
        typedef uint32_t T;                   \
        statement;                            \
    } break;                                  \
    case CHB_KIND_INT64: {                    \
        typedef int64_t T;                    \
        statement;                            \
    } break;                                  \
    case CHB_KIND_UINT64: {                   \
        typedef uint64_t T;                   \
        statement;                            \
    } break;                                  \
    case CHB_KIND_FLOAT: {                    \
        typedef float T;                      \
        if (!CHB_HAS_FLOAT) break;            \
        statement;                            \
    } break;                                  \
    case CHB_KIND_DOUBLE: {                   \
        typedef double T;                     \
        if (!CHB_HAS_FLOAT) break;            \
        statement;                            \
    } break;                                  \
    default: {                                \
        typedef int32_t T;                    \
        statement;                            \
    }                                         \
    }

void chb_array_reverse_range(chb_array *array, size_t start, size_t end);

/* Swaps the elements from `start` to `middle` with those from `middle` to `end`, keeping the order of each run. */
void chb_array_rotate(chb_array *array, size_t start, size_t middle, size_t end);

/* A new array that shares the elements of a range, objects included. No script can reach it, so it cannot change. */
chb_array *chb_array_snapshot(chb_context *cx, const chb_array *array, size_t start, size_t count);

/* Comparisons that may run script code. The first exception in them is reported, and all count as "no". */
typedef struct chb_comparer {
    chb_context *cx;
    const chb_type *element;
    const chb_function *compare, *equals;
    size_t failure_count;
} chb_comparer;

chb_comparer chb_comparer_of(chb_context *cx, const chb_type *instance);

/* Calls a hook for two stored values. False if it failed, or if an object that it needs is null. */
bool chb_comparer_call(chb_comparer *comparer, const chb_function *hook, const void *a, const void *b,
                       chb_slot *result);

/* Deals with the exception of a comparison. It stays pending only if the call has timed out. */
void chb_comparer_absorb(chb_comparer *comparer);

void chb_raise_no_hook(chb_context *cx, const chb_type *element, const char *hooks, uint32_t ambiguity);

#endif

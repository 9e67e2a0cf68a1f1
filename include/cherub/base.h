/* What every Cherub header needs. Like the runtime, it includes only the headers of a freestanding compiler. */
#ifndef CHERUB_BASE_H
#define CHERUB_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHB_VERSION "0.1.0"

#ifdef __cplusplus
#define CHB_API extern "C"
#else
#define CHB_API extern
#endif

/* Hints only: the code means the same without them. */
#ifdef __GNUC__
#define CHB_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CHB_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define CHB_PREFETCH(address) __builtin_prefetch(address)
#define CHB_COLD __attribute__((cold, noinline))
#define CHB_INLINE inline __attribute__((always_inline))
#define CHB_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define CHB_LIKELY(condition) (condition)
#define CHB_UNLIKELY(condition) (condition)
#define CHB_PREFETCH(address) (void)(address)
#define CHB_COLD
#define CHB_INLINE inline
#define CHB_PRINTF(format_at, first_at)
#endif

#define CHB_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct chb_context chb_context;
typedef struct chb_type chb_type;
typedef struct chb_field chb_field;
typedef struct chb_function chb_function;
typedef struct chb_module chb_module;

/* The start of every counted object. */
typedef struct chb_object {
    const chb_type *type;
    uint32_t references;
    uint32_t state; /* private to the runtime */
} chb_object;

#endif

/* What each arithmetic operation means: the results of stock AngelScript on x86-64, on every target, with no undefined
 * behaviour. A function is chb_OPERATION_TYPE, for the types i32, u32, i64, u64, f32 and f64.
 *
 * Division, modulo and power come in two forms. chb_divide_i32(a, b) needs a harmless b.
 * chb_checked_divide_i32(cx, a, b, &result) returns false, with an exception pending and the result untouched. */
#ifndef CHERUB_ARITHMETIC_H
#define CHERUB_ARITHMETIC_H

#include <cherub/context.h>

static inline bool chb_fail(chb_context *cx, chb_fault fault) {
    chb_raise_fault(cx, fault);
    return false;
}

/* `U` is the unsigned type of the same width, in which overflow wraps. */
#define CHB_INTEGER_OPERATIONS(name, T, U)                                                              \
    static inline T chb_add_##name(T a, T b) { return (T)((U)a + (U)b); }                               \
    static inline T chb_subtract_##name(T a, T b) { return (T)((U)a - (U)b); }                          \
    static inline T chb_multiply_##name(T a, T b) { return (T)((U)a * (U)b); }                          \
    static inline T chb_divide_##name(T a, T b) { return a / b; }                                       \
    static inline T chb_modulo_##name(T a, T b) { return a % b; }                                       \
    static inline T chb_and_##name(T a, T b) { return a & b; }                                          \
    static inline T chb_or_##name(T a, T b) { return a | b; }                                           \
    static inline T chb_xor_##name(T a, T b) { return a ^ b; }                                          \
    static inline T chb_shift_left_##name(T a, uint32_t b) { return (T)((U)a << b % (8 * sizeof(T))); } \
    static inline T chb_shift_right_##name(T a, uint32_t b) { return a >> b % (8 * sizeof(T)); }        \
    static inline T chb_negate_##name(T a) { return (T)(0 - (U)a); }                                    \
    static inline T chb_complement_##name(T a) { return ~a; }

#define CHB_REAL_OPERATIONS(name, T)                                \
    static inline T chb_add_##name(T a, T b) { return a + b; }      \
    static inline T chb_subtract_##name(T a, T b) { return a - b; } \
    static inline T chb_multiply_##name(T a, T b) { return a * b; } \
    static inline T chb_divide_##name(T a, T b) { return a / b; }   \
    static inline T chb_negate_##name(T a) { return -a; }           \
    CHB_API T chb_modulo_##name(T a, T b);

#define CHB_CHECKED_DIVISION(operation, name, T, overflows)                                     \
    static inline bool chb_checked_##operation##_##name(chb_context *cx, T a, T b, T *result) { \
        if (CHB_UNLIKELY(b == 0)) return chb_fail(cx, CHB_FAULT_DIVIDE_BY_ZERO);                \
        if (CHB_UNLIKELY(overflows)) return chb_fail(cx, CHB_FAULT_DIVIDE_OVERFLOW);            \
        *result = chb_##operation##_##name(a, b);                                               \
        return true;                                                                            \
    }

#define CHB_CHECKED_OPERATIONS(name, T, overflows)   \
    CHB_CHECKED_DIVISION(divide, name, T, overflows) \
    CHB_CHECKED_DIVISION(modulo, name, T, overflows) \
    CHB_API T chb_power_##name(T a, T b);            \
    CHB_API bool chb_checked_power_##name(chb_context *cx, T a, T b, T *result);

CHB_INTEGER_OPERATIONS(i32, int32_t, uint32_t)
CHB_INTEGER_OPERATIONS(u32, uint32_t, uint32_t)
CHB_INTEGER_OPERATIONS(i64, int64_t, uint64_t)
CHB_INTEGER_OPERATIONS(u64, uint64_t, uint64_t)
CHB_REAL_OPERATIONS(f32, float)
CHB_REAL_OPERATIONS(f64, double)

CHB_CHECKED_OPERATIONS(i32, int32_t, b == -1 && a == INT32_MIN)
CHB_CHECKED_OPERATIONS(u32, uint32_t, false)
CHB_CHECKED_OPERATIONS(i64, int64_t, b == -1 && a == INT64_MIN)
CHB_CHECKED_OPERATIONS(u64, uint64_t, false)
CHB_CHECKED_OPERATIONS(f32, float, false)
CHB_CHECKED_OPERATIONS(f64, double, false)

/* A real number that does not fit, or NaN, becomes the lowest signed integer. An unsigned result goes through the
 * signed one, and a narrower one through 32 bits. Every other conversion is C's cast. */
#define CHB_TRUNCATIONS(name, T, bits, limit)                                       \
    static inline int##bits##_t chb_##name##_to_i##bits(T a) {                      \
        return a >= -(T)limit && a < (T)limit ? (int##bits##_t)a : INT##bits##_MIN; \
    }                                                                               \
    static inline uint##bits##_t chb_##name##_to_u##bits(T a) { return (uint##bits##_t)chb_##name##_to_i##bits(a); }

CHB_TRUNCATIONS(f32, float, 32, 2147483648.0)
CHB_TRUNCATIONS(f64, double, 32, 2147483648.0)
CHB_TRUNCATIONS(f32, float, 64, 9223372036854775808.0)
CHB_TRUNCATIONS(f64, double, 64, 9223372036854775808.0)

#endif

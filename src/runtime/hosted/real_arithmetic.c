/* The floating-point operators that need the C library. */
#include <cherub/arithmetic.h>

#include <math.h>

/* As in stock AngelScript, only a positive infinity counts as an overflow. */
#define REAL_OPERATIONS(name, T, remainder, power)                                \
    T chb_modulo_##name(T a, T b) { return remainder(a, b); }                     \
    T chb_power_##name(T a, T b) { return power(a, b); }                          \
    bool chb_checked_power_##name(chb_context *cx, T a, T b, T *result) {         \
        T raised = power(a, b);                                                   \
        if (raised == (T)HUGE_VAL) return chb_fail(cx, CHB_FAULT_POWER_OVERFLOW); \
        *result = raised;                                                         \
        return true;                                                              \
    }

REAL_OPERATIONS(f32, float, fmodf, powf)
REAL_OPERATIONS(f64, double, fmod, pow)

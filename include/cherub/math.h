/* The scripts' maths. None of it fails: an argument outside a function's domain gives NaN or an infinity. */
#ifndef CHERUB_MATH_H
#define CHERUB_MATH_H

#include <cherub/base.h>

/* A freestanding compiler has no <math.h>. Its built-ins need none, and become one instruction where there is one. */
#ifdef __GNUC__
#define CHB_LIBM(name) __builtin_##name
#else
#include <math.h>
#define CHB_LIBM(name) name
#endif

/* The C library's results for these may differ in the last bit from what a compiler works out for a constant argument.
 * They are not inline, so that translated code gets what the interpreter gets. */
CHB_API float chb_cos(float x);
CHB_API float chb_sin(float x);
CHB_API float chb_tan(float x);
CHB_API float chb_acos(float x);
CHB_API float chb_asin(float x);
CHB_API float chb_atan(float x);
CHB_API float chb_cosh(float x);
CHB_API float chb_sinh(float x);
CHB_API float chb_tanh(float x);
CHB_API float chb_log(float x);
CHB_API float chb_log10(float x);
CHB_API float chb_exp(float x);
CHB_API float chb_atan2(float y, float x);
CHB_API float chb_pow(float base, float exponent);

static inline float chb_sqrt(float x) { return CHB_LIBM(sqrtf)(x); }
static inline float chb_ceil(float x) { return CHB_LIBM(ceilf)(x); }
static inline float chb_floor(float x) { return CHB_LIBM(floorf)(x); }
static inline float chb_round(float x) { return CHB_LIBM(roundf)(x); }
static inline float chb_abs(float x) { return CHB_LIBM(fabsf)(x); }
static inline float chb_fraction(float x) {
    float whole;
    return CHB_LIBM(modff)(x, &whole);
}

/* Whether the difference is below `epsilon`: relative to the two, or absolute if one of them is zero. */
CHB_API bool chb_close_to_float(float a, float b, float epsilon);
CHB_API bool chb_close_to_double(double a, double b, double epsilon);

#define CHB_DEFINE_BIT_CAST(name, To, From) \
    static inline To name(From value) {     \
        union {                             \
            From from;                      \
            To to;                          \
        } bits = {value};                   \
        return bits.to;                     \
    }
CHB_DEFINE_BIT_CAST(chb_float_from_ieee, float, uint32_t)
CHB_DEFINE_BIT_CAST(chb_float_to_ieee, uint32_t, float)
CHB_DEFINE_BIT_CAST(chb_double_from_ieee, double, uint64_t)
CHB_DEFINE_BIT_CAST(chb_double_to_ieee, uint64_t, double)
#undef CHB_DEFINE_BIT_CAST

/* chb_min_int, chb_max_float, chb_clamp_double and so on. */
#define CHB_DEFINE_ORDERING(name, T)                                   \
    static inline T chb_min_##name(T a, T b) { return b < a ? b : a; } \
    static inline T chb_max_##name(T a, T b) { return b > a ? b : a; } \
    static inline T chb_clamp_##name(T x, T low, T high) { return chb_min_##name(chb_max_##name(x, low), high); }
CHB_DEFINE_ORDERING(int, int32_t)
CHB_DEFINE_ORDERING(uint, uint32_t)
CHB_DEFINE_ORDERING(int64, int64_t)
CHB_DEFINE_ORDERING(uint64, uint64_t)
CHB_DEFINE_ORDERING(float, float)
CHB_DEFINE_ORDERING(double, double)
#undef CHB_DEFINE_ORDERING

static inline float chb_lerp(float a, float b, float t) { return a + (b - a) * t; }
static inline float chb_sign(float x) { return (float)((x > 0) - (x < 0)); }
static inline float chb_radians(float degrees) { return degrees * 0.017453292519943295f; }
static inline float chb_degrees(float radians) { return radians * 57.29577951308232f; }

/* Moves by at most `step`, and never past the target. */
static inline float chb_move_towards(float from, float to, float step) {
    return chb_abs(to - from) <= step ? to : from + chb_sign(to - from) * step;
}

#endif

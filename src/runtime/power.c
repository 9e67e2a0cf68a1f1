/* `**` for integers. Stock AngelScript refuses results beyond 2^62 and 2^63 in the 64-bit types, and so does this. */
#include <cherub/arithmetic.h>

/* False if the power exceeds `limit`, or is zero to the power of zero. */
static bool raise_to(uint64_t base, uint64_t exponent, uint64_t limit, uint64_t *power) {
    *power = exponent ? base : 1;
    if (base <= 1) return base || exponent;
    for (uint64_t largest = limit / base; exponent > 1; exponent--) {
        if (*power > largest) return false;
        *power *= base;
    }
    return true;
}

static bool unsigned_power(uint64_t base, uint64_t exponent, uint64_t limit, uint64_t *power) {
    /* Stock's table of largest bases is one short here, and for 2^31 squared below. */
    return !(base == 512 && exponent == 7) && raise_to(base, exponent, limit, power);
}

static bool signed_power(int64_t base, int64_t exponent, uint64_t limit, uint64_t *power) {
    uint64_t magnitude = base < 0 ? 0 - (uint64_t)base : (uint64_t)base;
    *power = 0;
    if (exponent < 0) return base != 0;
    if (magnitude == UINT64_C(1) << 31 && exponent == 2) return false;
    if (!raise_to(magnitude, (uint64_t)exponent, limit, power)) return false;
    if (base < 0 && exponent & 1) *power = 0 - *power;
    return true;
}

#define POWER(name, T, compute, limit)                                                    \
    T chb_power_##name(T a, T b) {                                                        \
        uint64_t power;                                                                   \
        return compute(a, b, limit, &power) ? (T)power : 0;                               \
    }                                                                                     \
    bool chb_checked_power_##name(chb_context *cx, T a, T b, T *result) {                 \
        uint64_t power;                                                                   \
        if (!compute(a, b, limit, &power)) return chb_fail(cx, CHB_FAULT_POWER_OVERFLOW); \
        *result = (T)power;                                                               \
        return true;                                                                      \
    }

POWER(i32, int32_t, signed_power, INT32_MAX)
POWER(u32, uint32_t, unsigned_power, UINT32_MAX)
POWER(i64, int64_t, signed_power, UINT64_C(1) << 62)
POWER(u64, uint64_t, unsigned_power, UINT64_C(1) << 63)

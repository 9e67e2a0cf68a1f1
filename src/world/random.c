/* Random numbers, from Chris Doty-Humphrey's small fast counting generator (sfc32): 32-bit additions and shifts alone.
 */
#include "world/state.h"

enum { WARM_UP_ROUNDS = 15 };

uint32_t chb_random_next(chb_context *cx) {
    if (!chb_world_require(cx)) return 0;
    uint32_t *state = cx->world->clock.random;
    const uint32_t result = state[0] + state[1] + state[3]++;
    state[0] = state[1] ^ state[1] >> 9;
    state[1] = state[2] + (state[2] << 3);
    state[2] = (state[2] << 21 | state[2] >> 11) + result;
    return result;
}

void chb_random_seed(chb_context *cx, uint32_t seed) {
    if (!chb_world_require(cx)) return;
    const uint32_t state[4] = {0, seed, 0, 1};
    chb_copy_bytes(cx->world->clock.random, state, sizeof state);
    for (int round = 0; round < WARM_UP_ROUNDS; round++) chb_random_next(cx);
}

int32_t chb_random_int(chb_context *cx, int32_t low, int32_t high) {
    if (low > high) {
        chb_raise(cx, "Random::Int needs its lower bound first");
        return 0;
    }
    /* Zero stands for all 2^32 numbers. The draws that would favour some results are thrown away. */
    const uint32_t count = (uint32_t)high - (uint32_t)low + 1, unfair = count ? (0 - count) % count : 0;
    uint32_t draw;
    do draw = chb_random_next(cx);
    while (draw < unfair && !cx->failed);
    return (int32_t)((int64_t)low + (count ? draw % count : draw));
}

chb_scalar chb_random_value(chb_context *cx) {
#ifdef CHB_FIXED_NUMBERS
    return chb_fixed_from_raw((int32_t)(chb_random_next(cx) >> (32 - CHB_FIXED_BITS)));
#else
    return (float)(chb_random_next(cx) >> 8) / (1 << 24);
#endif
}

chb_scalar chb_random_range(chb_context *cx, chb_scalar low, chb_scalar high) {
    return chb_scalar_add(low, chb_scalar_multiply(chb_scalar_subtract(high, low), chb_random_value(cx)));
}

/* math.random: xoshiro256**, seeded and cut to a range as Lua 5.4 does. */
#include <cherub/typed_lua.h>

enum { STATE_WORDS = 4, DISCARDED = 16 };

static uint64_t rotate(uint64_t bits, int count) { return bits << count | bits >> (64 - count); }

static uint64_t advance(uint64_t *state) {
    const uint64_t result = rotate(state[1] * 5, 7) * 9, shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate(state[3], 45);
    return result;
}

void chb_lua_random_seed(chb_context *cx, chb_object *state, int64_t first, int64_t second) {
    chb_array_reserve(cx, state, NULL, STATE_WORDS);
    if (cx->failed) return;
    const uint64_t words[STATE_WORDS] = {(uint64_t)first, 0xff, (uint64_t)second, 0};
    chb_array *array = (chb_array *)state;
    array->length = STATE_WORDS;
    chb_copy_bytes(array->items, words, sizeof words);
    for (int i = 0; i < DISCARDED; i++) advance(array->items);
}

int64_t chb_lua_random_bits(chb_context *cx, chb_object *state) {
    if (chb_array_length(state) != STATE_WORDS) chb_lua_random_seed(cx, state, cx->random_seed, 0);
    return cx->failed ? 0 : (int64_t)advance(((chb_array *)state)->items);
}

int64_t chb_lua_random_between(chb_context *cx, chb_object *state, int64_t low, int64_t high) {
    const uint64_t span = (uint64_t)high - (uint64_t)low;
    uint64_t mask = span, drawn;
    for (int shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
    do drawn = (uint64_t)chb_lua_random_bits(cx, state) & mask;
    while (drawn > span);
    return (int64_t)(drawn + (uint64_t)low);
}

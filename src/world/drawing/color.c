#include <cherub/draw.h>

static uint8_t clamped(int32_t part) { return (uint8_t)(part < 0 ? 0 : part > UINT8_MAX ? UINT8_MAX : part); }

static int32_t between(int32_t from, int32_t to, chb_scalar t) {
    const int32_t share = chb_fixed_clamp(chb_scalar_to_fixed(t), chb_fixed_from_int(0), chb_fixed_from_int(1)).raw;
    return (from * (CHB_FIXED_ONE - share) + to * share + CHB_FIXED_ONE / 2) / CHB_FIXED_ONE;
}

chb_color chb_color_make(int32_t r, int32_t g, int32_t b, int32_t a) {
    return (chb_color){clamped(r), clamped(g), clamped(b), clamped(a)};
}

chb_color chb_color_from_hex(uint32_t hex) {
    return (chb_color){(uint8_t)(hex >> 16), (uint8_t)(hex >> 8), (uint8_t)hex, UINT8_MAX};
}

chb_color chb_color_faded(const chb_color *self, chb_scalar opacity) {
    return chb_color_make(self->r, self->g, self->b, between(0, self->a, opacity));
}

chb_color chb_color_lerp(const chb_color *self, chb_color other, chb_scalar t) {
    return chb_color_make(between(self->r, other.r, t), between(self->g, other.g, t), between(self->b, other.b, t),
                          between(self->a, other.a, t));
}

bool chb_color_equals(const chb_color *self, const chb_color *other) {
    return self->r == other->r && self->g == other->g && self->b == other->b && self->a == other->a;
}

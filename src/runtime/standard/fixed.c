/* The fixed-point functions that are too long to be inline. They multiply into 64 bits, but divide only 32. */
#include <cherub/fixed.h>

/* Polynomials work in Q30. An angle within a turn counts 2^32ths of it, and so wraps by itself. */
enum { FINE_BITS = 30, EXTRA_BITS = FINE_BITS - CHB_FIXED_BITS, QUARTER_TURN = 1 << FINE_BITS };
#define FINE(constant) ((int32_t)((constant) * (1 << FINE_BITS)))
#define PI 3.14159265358979323846

static uint32_t magnitude_of(chb_fixed a) { return a.raw < 0 ? 0 - (uint32_t)a.raw : (uint32_t)a.raw; }

static chb_fixed with_sign(uint32_t magnitude, bool is_negative) {
    return chb_fixed_saturate(is_negative ? -(int64_t)magnitude : (int64_t)magnitude);
}

/* The first twelve binary places of `rest / divisor`, which is below one. */
static uint32_t places_of(uint32_t rest, uint32_t divisor) {
    if (rest <= UINT32_MAX >> CHB_FIXED_BITS) return (rest << CHB_FIXED_BITS) / divisor;
    uint32_t places = 0;
    for (int i = 0; i < CHB_FIXED_BITS; i++) {
        bool fits = (rest *= 2) >= divisor;
        if (fits) rest -= divisor;
        places = places * 2 + fits;
    }
    return places;
}

chb_fixed chb_fixed_divide_narrow(chb_fixed a, chb_fixed b) {
    uint32_t dividend = magnitude_of(a), divisor = magnitude_of(b);
    bool is_negative = (a.raw < 0) != (b.raw < 0);
    if (!divisor) return b;
    if (dividend <= UINT32_MAX >> CHB_FIXED_BITS) return with_sign((dividend << CHB_FIXED_BITS) / divisor, is_negative);
    uint32_t whole = dividend / divisor;
    if (whole > UINT32_MAX >> CHB_FIXED_BITS) return with_sign(UINT32_MAX, is_negative);
    return with_sign((whole << CHB_FIXED_BITS) + places_of(dividend % divisor, divisor), is_negative);
}

/* Rounded down. Each round settles one bit of the root. */
static uint32_t root_of(uint64_t square) {
    uint64_t root = 0, bit = square >> 32 ? (uint64_t)1 << 62 : (uint64_t)1 << 30;
    while (bit > square) bit >>= 2;
    for (; bit; bit >>= 2) {
        uint64_t trial = root + bit, fits = 0 - (uint64_t)(square >= trial);
        square -= trial & fits;
        root = (root >> 1) + (bit & fits);
    }
    return (uint32_t)root;
}

chb_fixed chb_fixed_sqrt(chb_fixed a) {
    return chb_fixed_from_raw(a.raw > 0 ? (int32_t)root_of((uint64_t)a.raw << CHB_FIXED_BITS) : 0);
}

static uint64_t square_of(chb_fixed a) { return (uint64_t)((int64_t)a.raw * a.raw); }

chb_fixed chb_fixed3_length(chb_fixed3 a) {
    return chb_fixed_saturate(root_of(square_of(a.x) + square_of(a.y) + square_of(a.z)));
}

/* The vector is first scaled to where its length is precise, and each division is a short one. */
chb_fixed3 chb_fixed3_normalized(chb_fixed3 a) {
    enum { LEAST = 1 << 19 };
    uint32_t bits = magnitude_of(a.x) | magnitude_of(a.y) | magnitude_of(a.z);
    if (!bits) return a;
    for (; bits < LEAST; bits *= 2) a.x.raw *= 2, a.y.raw *= 2, a.z.raw *= 2;
    for (; bits >= 2 * LEAST; bits /= 2) a.x.raw /= 2, a.y.raw /= 2, a.z.raw /= 2;
    return chb_fixed3_divide(a, chb_fixed3_length(a));
}

static int32_t fine_product(int32_t a, int32_t b) { return (int32_t)((int64_t)a * b / FINE(1)); }

/* The sum of the odd powers of x, each times its coefficient, the highest first. */
static uint32_t odd_polynomial(int32_t x, const int32_t *coefficients, size_t count) {
    int32_t square = fine_product(x, x), sum = 0;
    for (size_t i = 0; i < count; i++) sum = coefficients[i] + fine_product(sum, square);
    return (uint32_t)fine_product(sum, x);
}

static chb_fixed nearest(uint32_t fine, bool is_negative) {
    return with_sign((fine + (1 << (EXTRA_BITS - 1))) >> EXTRA_BITS, is_negative);
}

static chb_fixed sine_of(uint32_t turn) {
    static const int32_t quarter_wave[] = {FINE(-0.0043331), FINE(0.0794343), FINE(-0.6458928), FINE(1.5707910)};
    uint32_t quarter = turn / QUARTER_TURN, within = turn % QUARTER_TURN;
    int32_t x = (int32_t)(quarter % 2 ? QUARTER_TURN - within : within);
    return nearest(odd_polynomial(x, quarter_wave, CHB_COUNT(quarter_wave)), quarter >= 2);
}

static uint32_t turn_of_radians(chb_fixed angle) {
    static const int32_t scale = FINE(4 / PI);
    return (uint32_t)((int64_t)angle.raw * scale / (2 * CHB_FIXED_ONE));
}

static uint32_t turn_of_degrees(chb_fixed angle) {
    static const int32_t scale = FINE(1.0 / 360 * 512);
    return (uint32_t)((int64_t)(angle.raw % (360 * CHB_FIXED_ONE)) * scale / (128 * CHB_FIXED_ONE));
}

chb_fixed chb_fixed_sin(chb_fixed angle) { return sine_of(turn_of_radians(angle)); }
chb_fixed chb_fixed_cos(chb_fixed angle) { return sine_of(turn_of_radians(angle) + QUARTER_TURN); }
chb_fixed chb_fixed_sin_degrees(chb_fixed degrees) { return sine_of(turn_of_degrees(degrees)); }
chb_fixed chb_fixed_cos_degrees(chb_fixed degrees) { return sine_of(turn_of_degrees(degrees) + QUARTER_TURN); }

chb_fixed chb_fixed_atan2(chb_fixed y, chb_fixed x) {
    enum { RATIO_BITS = 16 };
    static const int32_t arctangent[] = {FINE(0.0208351), FINE(-0.0851330), FINE(0.1801410), FINE(-0.3302995),
                                         FINE(0.9998660)};
    static const uint32_t right_angle = FINE(PI / 2);
    bool is_steep = magnitude_of(y) > magnitude_of(x);
    uint32_t shorter = magnitude_of(is_steep ? x : y), longer = magnitude_of(is_steep ? y : x);
    if (!longer) return x;
    for (; longer >> RATIO_BITS; longer /= 2) shorter /= 2;
    int32_t ratio = (int32_t)((shorter << RATIO_BITS) / longer << (FINE_BITS - RATIO_BITS));
    uint32_t angle = odd_polynomial(ratio, arctangent, CHB_COUNT(arctangent));
    if (is_steep) angle = right_angle - angle;
    if (x.raw < 0) angle = 2 * right_angle - angle;
    return nearest(angle, y.raw < 0);
}

/* `a` times a factor that has `bits` binary places, to the nearest raw unit. */
static chb_fixed scaled(chb_fixed a, uint32_t factor, int bits) {
    int64_t product = (int64_t)(((uint64_t)magnitude_of(a) * factor + ((uint64_t)1 << (bits - 1))) >> bits);
    return chb_fixed_saturate(a.raw < 0 ? -product : product);
}

chb_fixed chb_fixed_radians(chb_fixed degrees) { return scaled(degrees, FINE(PI / 180 * 64), FINE_BITS + 6); }
chb_fixed chb_fixed_degrees(chb_fixed radians) { return scaled(radians, (uint32_t)(180 / PI * (1 << 26) + 0.5), 26); }

/* The digits of `number`, which is below `limit`, a power of ten. */
static char *write_digits(char *text, uint32_t number, uint32_t limit) {
    while (limit /= 10) *text++ = (char)('0' + number / limit % 10);
    return text;
}

uint32_t chb_fixed_write(chb_fixed value, char text[CHB_FIXED_TEXT_SIZE]) {
    uint32_t whole = magnitude_of(value) / CHB_FIXED_ONE, fraction = magnitude_of(value) % CHB_FIXED_ONE, limit = 10;
    char *end = text;
    if (value.raw < 0) *end++ = '-';
    while (limit <= whole) limit *= 10;
    end = write_digits(end, whole, limit);
    for (limit = 10; fraction; limit *= 10) {
        uint32_t digits = (fraction * limit + CHB_FIXED_ONE - 1) / CHB_FIXED_ONE;
        if (digits * CHB_FIXED_ONE / limit != fraction) continue;
        *end++ = '.';
        end = write_digits(end, digits, limit);
        break;
    }
    *end = 0;
    return (uint32_t)(end - text);
}

chb_string chb_string_from_fixed(chb_context *cx, chb_fixed value) {
    char text[CHB_FIXED_TEXT_SIZE];
    return chb_string_from_bytes(cx, text, chb_fixed_write(value, text));
}

/* Searching, splitting and joining strings. */
#include "short_string.h"

#include <cherub/array.h>
#include <cherub/primitives.h>

/* The first `sought`, which is not empty, that lies wholly between `from` and `end`; or null. */
static inline const char *search(const char *from, const char *end, const char *sought, uint32_t length) {
    while ((size_t)(end - from) >= length) {
        from = memchr(from, sought[0], (size_t)(end - from) - length + 1);
        if (!from || length == 1 || (from[length - 1] == sought[length - 1] && memcmp(from, sought, length) == 0))
            return from;
        from++;
    }
    return NULL;
}

int32_t chb_string_find_first(const chb_string *self, const chb_string *sought, uint32_t start) {
    uint32_t length = chb_string_length(self);
    if (start > length) return -1;
    if (chb_string_is_empty(sought)) return (int32_t)start;
    const char *text = chb_string_text(self);
    const char *found = search(text + start, text + length, chb_string_text(sought), chb_string_length(sought));
    return found ? (int32_t)(found - text) : -1;
}

/* Where a backward search for `width` bytes starts; negative if they do not fit. */
static int32_t last_position(const chb_string *self, uint32_t width, int32_t start) {
    int32_t last = (int32_t)chb_string_length(self) - (int32_t)width;
    return start >= 0 && start < last ? start : last;
}

int32_t chb_string_find_last(const chb_string *self, const chb_string *sought, int32_t start) {
    const char *text = chb_string_text(self), *bytes = chb_string_text(sought);
    uint32_t length = chb_string_length(sought);
    for (int32_t i = last_position(self, length, start); i >= 0; i--)
        if (length == 0 || (text[i] == bytes[0] && memcmp(text + i, bytes, length) == 0)) return i;
    return -1;
}

/* Steps from `position` to the first byte that is, or is not, in `set`. */
static int32_t scan(const chb_string *self, const chb_string *set, bool member, uint32_t position, int32_t step) {
    uint32_t bits[256 / 32] = {0}, length = chb_string_length(self);
    const uint8_t *text = (const uint8_t *)chb_string_text(self), *members = (const uint8_t *)chb_string_text(set);
    for (uint32_t i = chb_string_length(set); i-- > 0;) bits[members[i] / 32] |= 1u << members[i] % 32;
    for (; position < length; position += (uint32_t)step)
        if ((bits[text[position] / 32] >> text[position] % 32 & 1) == member) return (int32_t)position;
    return -1;
}

int32_t chb_string_find_first_of(const chb_string *self, const chb_string *set, uint32_t start) {
    return scan(self, set, true, start, 1);
}

int32_t chb_string_find_first_not_of(const chb_string *self, const chb_string *set, uint32_t start) {
    return scan(self, set, false, start, 1);
}

int32_t chb_string_find_last_of(const chb_string *self, const chb_string *set, int32_t start) {
    return scan(self, set, true, (uint32_t)last_position(self, 1, start), -1);
}

int32_t chb_string_find_last_not_of(const chb_string *self, const chb_string *set, int32_t start) {
    return scan(self, set, false, (uint32_t)last_position(self, 1, start), -1);
}

/* One bit for each of the eight bytes at `text` that is `byte`. */
static inline uint64_t matches_in_word(const char *text, uint8_t byte) {
    const uint64_t ones = 0x0101010101010101u, low_bits = 0x7f * ones;
    uint64_t difference = load_bytes(text, 8) ^ byte * ones;
    uint64_t high_bit_of_each_zero = ~(((difference & low_bits) + low_bits) | difference | low_bits);
    return high_bit_of_each_zero * 0x0002040810204081u >> 56;
}

static inline uint32_t lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t index = 0;
    while (!(bits >> index & 1)) index++;
    return index;
#endif
}

/* For the words on a line, this beats a call of memchr for each. The text has at least eight bytes. */
static uint32_t find_each_byte(const char *text, uint32_t length, uint8_t byte, uint32_t *positions) {
    uint32_t count = 0;
    for (uint32_t start = 0; start < length; start += 64) {
        uint32_t end = length - start < 64 ? length : start + 64, at = start;
        uint64_t matches = 0;
        for (; at + 8 <= end; at += 8) matches |= matches_in_word(text + at, byte) << (at - start);
        if (at < end) matches |= matches_in_word(text + end - 8, byte) >> (at + 8 - end) << (at - start);
        for (; matches; matches &= matches - 1) positions[count++] = start + lowest_bit(matches);
    }
    return count;
}

/* The delimiters are counted first, so that the array is made once. The first ones are remembered from that pass. */
enum { REMEMBERED_DELIMITERS = 256 };

static uint32_t count_delimiters(const char *text, uint32_t length, const char *sought, uint32_t width,
                                 uint32_t *positions) {
    uint32_t count = 0;
    if (width == 1 && length >= 8 && length <= REMEMBERED_DELIMITERS)
        return find_each_byte(text, length, (uint8_t)sought[0], positions);
    for (const char *at = text; (at = search(at, text + length, sought, width)); at += width, count++)
        if (count < REMEMBERED_DELIMITERS) positions[count] = (uint32_t)(at - text);
    return count;
}

chb_object *chb_string_split(chb_context *cx, const chb_string *self, const chb_string *delimiter) {
    const chb_string whole = *self; /* which the compiler then knows to be none of the parts */
    const char *text = chb_string_text(&whole), *sought = chb_string_text(delimiter);
    uint32_t width = chb_string_length(delimiter), positions[REMEMBERED_DELIMITERS], from = 0;
    if (width == 0) {
        chb_raise(cx, "Cannot split at an empty delimiter");
        return NULL;
    }
    uint32_t count = count_delimiters(text, chb_string_length(&whole), sought, width, positions);
    chb_array *array = (chb_array *)chb_array_unfilled(cx, &chb_string_array_type, count + 1);
    if (!array) return NULL;
    chb_string *parts = array->items;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t to = i < REMEMBERED_DELIMITERS ? positions[i] : (uint32_t)chb_string_find_first(self, delimiter, from);
        parts[i] = string_part(cx, &whole, from, to - from);
        from = to + width;
    }
    /* As in stock AngelScript, the last part ends at its first NUL. */
    parts[count] = string_part(cx, &whole, from, (uint32_t)strlen(text + from));
    return &array->object;
}

static char *put(char *target, const chb_string *source) {
    uint32_t length = chb_string_length(source);
    memcpy(target, chb_string_text(source), length);
    return target + length;
}

chb_string chb_string_join(chb_context *cx, chb_object *parts, const chb_string *delimiter) {
    chb_string result = {0};
    const chb_array *array = (const chb_array *)parts;
    if (!array) chb_raise_fault(cx, CHB_FAULT_NULL);
    if (!array || array->length == 0) return result;
    const chb_string *items = array->items;
    uint64_t length = (uint64_t)chb_string_length(delimiter) * (array->length - 1);
    for (size_t i = 0; i < array->length; i++) length += chb_string_length(&items[i]);

    char *text = chb_string_grow(cx, &result, length);
    for (size_t i = 0; text && i < array->length; i++) text = put(i ? put(text, delimiter) : text, &items[i]);
    return result;
}

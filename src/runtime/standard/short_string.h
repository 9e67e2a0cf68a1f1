/* Short strings, built in registers. Storing their bytes one by one would stall the next load of the whole value. */
#ifndef CHERUB_RUNTIME_SHORT_STRING_H
#define CHERUB_RUNTIME_SHORT_STRING_H

#include "../freestanding.h"

#include <cherub/string.h>

/* Converts between a word as memory holds it, and a number whose low byte is the first in memory. */
static inline uint64_t little_endian(uint64_t word) {
    if (chb_is_little_endian()) return word;
    uint64_t swapped = 0;
    for (int i = 0; i < 8; i++, word >>= 8) swapped = swapped << 8 | (word & 0xff);
    return swapped;
}

/* At most eight bytes, as a number whose low byte is the first. */
static inline uint64_t load_bytes(const char *bytes, size_t count) {
    uint64_t word = 0;
    chb_copy_bytes(&word, bytes, count);
    return little_endian(word);
}

static inline chb_string short_string_of_words(uint64_t low, uint64_t high, uint32_t length) {
    return (chb_string){.as.words = {little_endian(low), little_endian(high | (uint64_t)length << 56)}};
}

/* Reads exactly `length` bytes. */
static inline chb_string short_string(const char *bytes, uint32_t length) {
    uint64_t low = 0, high = 0;
    if (length >= 8) {
        low = load_bytes(bytes, 8);
        high = load_bytes(bytes + length - 8, 8) >> 8 >> 8 * (15 - length);
    } else if (length >= 4) {
        low = load_bytes(bytes, 4) | load_bytes(bytes + length - 4, 4) << 8 * (length - 4);
    } else if (length > 0) {
        low = load_bytes(bytes, 1) | load_bytes(bytes + length / 2, 1) << 8 * (length / 2) |
              load_bytes(bytes + length - 1, 1) << 8 * (length - 1);
    }
    return short_string_of_words(low, high, length);
}

/* The first `length` bytes of two words, without a branch. */
static inline chb_string short_string_of_start(uint64_t low, uint64_t high, uint32_t length) {
    static const char ones[2 * sizeof(chb_string)] = "\377\377\377\377\377\377\377\377\377\377\377\377\377\377\377\377";
    const char *mask = ones + sizeof(chb_string) - length;
    return short_string_of_words(low & load_bytes(mask, 8), high & load_bytes(mask + 8, 8), length);
}

/* Two short strings that together are short too. Adding the words also adds the lengths in their last bytes. */
static inline chb_string short_string_sum(chb_string left, chb_string right) {
    uint64_t low = little_endian(left.as.words[0]), high = little_endian(left.as.words[1]);
    uint64_t right_low = little_endian(right.as.words[0]), right_high = little_endian(right.as.words[1]);
    uint32_t shift = 8 * (uint32_t)(high >> 56), right_length = (uint32_t)(right_high >> 56);
    if (shift < 64) {
        low |= right_low << shift;
        high |= (right_high << 8 >> 8) << shift | right_low >> 1 >> (63 - shift);
    } else {
        high |= right_low << (shift - 64);
    }
    return short_string_of_words(low, high + ((uint64_t)right_length << 56), 0);
}

static inline chb_string short_string_part(chb_string whole, uint32_t start, uint32_t length) {
    const uint64_t low = little_endian(whole.as.words[0]), high = little_endian(whole.as.words[1]);
    const uint32_t shift = 8 * start % 64;
    const uint64_t first = start < 8 ? low >> shift | high << 1 << (63 - shift) : high >> shift;
    return short_string_of_start(first, high >> shift, length);
}

/* `length` bytes of `self` from `start`, all of which exist. */
static inline chb_string string_part(chb_context *cx, const chb_string *self, uint32_t start, uint32_t length) {
    if (chb_string_is_short(self)) return short_string_part(*self, start, length);
    const char *bytes = self->as.remote.start.text + start;
    bool has_window = chb_string_is_counted(self) || start + sizeof(chb_string) <= chb_string_length(self);
    if (length <= CHB_STRING_SHORT_MAX && has_window)
        return short_string_of_start(load_bytes(bytes, 8), load_bytes(bytes + 8, 8), length);
    return chb_string_from_bytes(cx, bytes, length);
}

static inline uint64_t mix_words(uint64_t first, uint64_t second) {
    uint64_t product = first * 0x9e3779b97f4a7c15u;
    return (product ^ product >> 32 ^ second) * 0xd6e8feb86659fd93u;
}

/* Only the high bits are well mixed. */
static inline uint64_t string_hash(const chb_string *key) {
    if (chb_string_is_short(key)) return mix_words(key->as.words[0], key->as.words[1]);
    const char *text = key->as.remote.start.text;
    uint32_t length = key->as.remote.length;
    if (CHB_UNLIKELY(length <= CHB_STRING_SHORT_MAX)) {
        chb_string usual = short_string(text, length);
        return mix_words(usual.as.words[0], usual.as.words[1]);
    }
    uint64_t hash = mix_words(load_bytes(text, 8) + length, load_bytes(text + length - 8, 8));
    /* The middle, in overlapping pairs of words from both ends. */
    for (uint32_t front = 7, back = length - 15; front <= back + 7; front += 8, back -= 8) {
        hash = mix_words(load_bytes(text + front, 8) ^ hash >> 29, load_bytes(text + back, 8) + hash);
        if (back < 8) break;
    }
    return hash;
}

#endif

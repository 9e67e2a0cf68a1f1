/* What a compiler expects of its libraries, for a target that has none. Each is weak, so an SDK's own takes its place.
 */
#include "freestanding.h"

#include <stdbool.h>
#include <stdint.h>

#if !__STDC_HOSTED__ && defined(__GNUC__)

#define BUILTIN __attribute__((weak))
typedef uint32_t __attribute__((may_alias)) word;

BUILTIN void *memcpy(void *restrict target, const void *restrict source, size_t size) {
    unsigned char *to = target;
    const unsigned char *from = source;
    if (!(((uintptr_t)to | (uintptr_t)from) % sizeof(word)))
        for (; size >= sizeof(word); size -= sizeof(word), to += sizeof(word), from += sizeof(word))
            *(word *)(void *)to = *(const word *)(const void *)from;
    while (size--) *to++ = *from++;
    return target;
}

BUILTIN void *memmove(void *target, const void *source, size_t size) {
    unsigned char *to = target;
    const unsigned char *from = source;
    if ((uintptr_t)to < (uintptr_t)from)
        while (size--) *to++ = *from++;
    else
        while (size--) to[size] = from[size];
    return target;
}

BUILTIN void *memset(void *target, int byte, size_t size) {
    unsigned char *to = target;
    if (!byte && !((uintptr_t)to % sizeof(word))) {
        word *at = target;
        for (; size >= 4 * sizeof(word); size -= 4 * sizeof(word), at += 4) at[0] = at[1] = at[2] = at[3] = 0;
        for (; size >= sizeof(word); size -= sizeof(word)) *at++ = 0;
        to = (unsigned char *)at;
    }
    while (size--) *to++ = (unsigned char)byte;
    return target;
}

BUILTIN int memcmp(const void *a, const void *b, size_t size) {
    for (const unsigned char *first = a, *second = b; size--; first++, second++)
        if (*first != *second) return *first - *second;
    return 0;
}

BUILTIN void *memchr(const void *bytes, int byte, size_t size) {
    for (const unsigned char *at = bytes; size--; at++)
        if (*at == (unsigned char)byte) return (void *)(uintptr_t)at;
    return NULL;
}

BUILTIN size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

#if UINTPTR_MAX == UINT32_MAX

/* These use only 32-bit operations and shifts by constants, which need no helper themselves. */

static uint64_t join(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

BUILTIN uint64_t __ashldi3(uint64_t value, int count) {
    const uint32_t high = (uint32_t)(value >> 32), low = (uint32_t)value;
    return count >= 32 ? join(low << (count - 32), 0) : join(high << count | low >> 1 >> (31 - count), low << count);
}

BUILTIN uint64_t __lshrdi3(uint64_t value, int count) {
    const uint32_t high = (uint32_t)(value >> 32), low = (uint32_t)value;
    return count >= 32 ? high >> (count - 32) : join(high >> count, low >> count | high << 1 << (31 - count));
}

BUILTIN int64_t __ashrdi3(int64_t value, int count) {
    return (int64_t)(value < 0 ? ~__lshrdi3(~(uint64_t)value, count) : __lshrdi3((uint64_t)value, count));
}

BUILTIN int __clzsi2(uint32_t value) {
    int count = 0;
    for (int step = 16; step; step /= 2)
        if (!(value >> (32 - step))) count += step, value <<= step;
    return count;
}

BUILTIN int __clzdi2(uint64_t value) {
    return value >> 32 ? __clzsi2((uint32_t)(value >> 32)) : 32 + __clzsi2((uint32_t)value);
}
BUILTIN int __ctzsi2(uint32_t value) { return 31 - __clzsi2(value & (0 - value)); }
BUILTIN int __ctzdi2(uint64_t value) { return 63 - __clzdi2(value & (0 - value)); }

BUILTIN uint64_t __udivdi3(uint64_t dividend, uint64_t divisor) {
    if (!((dividend | divisor) >> 32)) return (uint32_t)dividend / (uint32_t)divisor;
    uint64_t quotient = 0, bit = 1;
    for (; divisor < dividend && !(divisor >> 63); bit += bit) divisor += divisor;
    for (; bit; bit >>= 1, divisor >>= 1)
        if (dividend >= divisor) dividend -= divisor, quotient |= bit;
    return quotient;
}

BUILTIN uint64_t __umoddi3(uint64_t dividend, uint64_t divisor) {
    return dividend - __udivdi3(dividend, divisor) * divisor;
}

static uint64_t negated_if(bool condition, uint64_t value) { return condition ? 0 - value : value; }

BUILTIN int64_t __divdi3(int64_t a, int64_t b) {
    return (int64_t)negated_if((a < 0) != (b < 0),
                               __udivdi3(negated_if(a < 0, (uint64_t)a), negated_if(b < 0, (uint64_t)b)));
}

BUILTIN int64_t __moddi3(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a - (uint64_t)__divdi3(a, b) * (uint64_t)b);
}

#endif
#endif

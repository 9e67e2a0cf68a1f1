/* The scripts' `string`: bytes in no particular encoding, which may include NUL.
 *
 * A string is a value of 16 bytes, and zero is the empty one. A short one holds its text itself; a longer one points
 * at constant text, or shares a counted buffer until one of its copies changes. To copy a string, assign it and call
 * chb_string_retain. A function that takes the context can run out of memory: it then raises that exception, and
 * returns the empty string or leaves its receiver as it was. Any argument may be the receiver, or a copy of it. */
#ifndef CHERUB_STRING_H
#define CHERUB_STRING_H

#include <cherub/object.h>

#define CHB_STRING_SHORT_MAX 14
#define CHB_STRING_MAX 0x7ff00000u

/* The last byte of a string is one of these, or else the length of a short one. */
enum { CHB_STRING_CONSTANT = 0x40, CHB_STRING_COUNTED = 0x80 };

typedef struct chb_string {
    union {
        uint64_t words[2];
        struct {
            char text[CHB_STRING_SHORT_MAX + 1]; /* padded with zeros, so that equal texts have equal words */
            uint8_t form;
        } local;
        struct {
            union {
                const char *text;
                uint64_t padding;
            } start;
            uint32_t length;
            uint8_t unused[3], form;
        } remote;
    } as;
} chb_string;

/* What lies just before a counted string's text. */
typedef struct chb_string_buffer {
    uint32_t references;
    uint32_t capacity; /* the longest text that fits; a whole chb_string may be read or written just past it */
} chb_string_buffer;

/* The static initialiser of a constant, from a string literal. It needs no retain or release. */
#define CHB_STRING_LITERAL(literal)                                                  \
    {                                                                                \
        .as.remote = { {"" literal}, sizeof(literal) - 1, {0}, CHB_STRING_CONSTANT } \
    }

/* The same for at most CHB_STRING_SHORT_MAX bytes. This form is faster to compare, append and look up. */
#define CHB_STRING_SHORT_LITERAL(literal)               \
    {                                                   \
        .as.local = { "" literal, sizeof(literal) - 1 } \
    }

CHB_API const chb_type chb_string_type;

/* A constant over `text`, which must outlive it and have a NUL at `text[length]`. */
CHB_API chb_string chb_string_constant(const char *text, size_t length);

/* New strings, which the caller releases. A null `text` gives the empty string. */
CHB_API chb_string chb_string_from_bytes(chb_context *cx, const char *bytes, size_t length);
CHB_API chb_string chb_string_from_text(chb_context *cx, const char *text);

static inline bool chb_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one;
}

/* Code reads and writes a string's second word whole. A store to a part of it would stall the next copy. */
#define CHB_STRING_FORM_SHIFT (chb_is_little_endian() ? 56 : 0)
#define CHB_STRING_LENGTH_SHIFT (chb_is_little_endian() ? 0 : 32)

static inline uint32_t chb_string_form(const chb_string *self) {
    return (uint8_t)(self->as.words[1] >> CHB_STRING_FORM_SHIFT);
}
static inline uint32_t chb_string_remote_length(const chb_string *self) {
    return (uint32_t)(self->as.words[1] >> CHB_STRING_LENGTH_SHIFT);
}

static inline bool chb_string_is_short(const chb_string *self) { return chb_string_form(self) <= CHB_STRING_SHORT_MAX; }
static inline bool chb_string_is_counted(const chb_string *self) { return chb_string_form(self) >= CHB_STRING_COUNTED; }

static inline uint32_t chb_string_length(const chb_string *self) {
    return chb_string_is_short(self) ? chb_string_form(self) : chb_string_remote_length(self);
}

/* The bytes, followed by a NUL. They last until `*self` is changed, moved or released. */
static inline const char *chb_string_text(const chb_string *self) {
    const char *remote = self->as.remote.start.text;
    return chb_string_is_short(self) ? self->as.local.text : remote;
}

static inline chb_string_buffer *chb_string_buffer_of(const chb_string *self) {
    return (chb_string_buffer *)(uintptr_t)self->as.remote.start.text - 1;
}

CHB_API void chb_string_free_buffer(chb_context *cx, chb_string_buffer *buffer);

static inline void chb_string_retain(const chb_string *self) {
    if (chb_string_is_counted(self)) chb_string_buffer_of(self)->references++;
}

static inline void chb_string_release(chb_context *cx, chb_string *self) {
    if (chb_string_is_counted(self) && --chb_string_buffer_of(self)->references == 0)
        chb_string_free_buffer(cx, chb_string_buffer_of(self));
}

static inline chb_string chb_string_copy(const chb_string *self) {
    chb_string_retain(self);
    return *self;
}

/* Gives `*self` the string `value`, with the caller's reference to it. */
static inline void chb_string_replace(chb_context *cx, chb_string *self, chb_string value) {
    chb_string_release(cx, self);
    *self = value;
}

static inline void chb_string_assign(chb_context *cx, chb_string *self, const chb_string *other) {
    chb_string_replace(cx, self, chb_string_copy(other));
}

CHB_API bool chb_string_same_text(const chb_string *self, const chb_string *other);

static inline bool chb_string_equals(const chb_string *self, const chb_string *other) {
    if (self->as.words[0] == other->as.words[0] && self->as.words[1] == other->as.words[1]) return true;
    if (chb_string_is_short(self) && chb_string_is_short(other)) return false;
    return chb_string_length(self) == chb_string_length(other) && chb_string_same_text(self, other);
}

/* -1, 0 or 1, by unsigned bytes. */
CHB_API int32_t chb_string_compare(const chb_string *self, const chb_string *other);

static inline bool chb_string_is_empty(const chb_string *self) { return chb_string_length(self) == 0; }

/* Whether the text is in a buffer that no other string shares. */
static inline bool chb_string_owns_buffer(const chb_string *self) {
    return chb_string_is_counted(self) && chb_string_buffer_of(self)->references == 1;
}

/* The slow halves of the inline functions below. They take strings by value, which lets a caller keep its own in
 * registers. chb_string_extended takes over the reference to `self`. */
CHB_API chb_string chb_string_extended(chb_context *cx, chb_string self, chb_string other);
CHB_API chb_string chb_string_joined(chb_context *cx, chb_string left, chb_string right);
CHB_API bool chb_string_unshare(chb_context *cx, chb_string *self);

/* The address of one byte, or null with an exception. It is valid for as long as chb_string_text is. */
static inline const uint8_t *chb_string_at(chb_context *cx, const chb_string *self, uint32_t index) {
    if (CHB_LIKELY(index < chb_string_length(self))) return (const uint8_t *)chb_string_text(self) + index;
    chb_raise_fault(cx, CHB_FAULT_RANGE);
    return NULL;
}

/* The same, to write through before the string is next copied. */
static inline uint8_t *chb_string_writable_at(chb_context *cx, chb_string *self, uint32_t index) {
    bool writable = chb_string_is_short(self) || chb_string_owns_buffer(self);
    if (CHB_UNLIKELY(!writable) && !chb_string_unshare(cx, self)) return NULL;
    return (uint8_t *)(uintptr_t)chb_string_at(cx, self, index);
}

/* Writes a short string into a buffer. A copy of fixed size needs no branch, and brings the NUL with it. */
static inline void chb_string_put_short(char *target, const chb_string *source) {
    uint64_t first = source->as.words[0], second = source->as.words[1];
    chb_copy_bytes(target, &first, sizeof first);
    chb_copy_bytes(target + sizeof first, &second, sizeof second);
}

static inline void chb_string_append(chb_context *cx, chb_string *self, const chb_string *other) {
    if (chb_string_owns_buffer(self) && chb_string_is_short(other)) {
        uint32_t length = chb_string_remote_length(self), added = chb_string_form(other);
        if (CHB_LIKELY(length + added <= chb_string_buffer_of(self)->capacity)) {
            chb_string_put_short((char *)(uintptr_t)self->as.remote.start.text + length, other);
            self->as.words[1] += (uint64_t)added << CHB_STRING_LENGTH_SHIFT;
            return;
        }
    }
    *self = chb_string_extended(cx, *self, *other);
}

static inline chb_string chb_string_add(chb_context *cx, const chb_string *self, const chb_string *other) {
    return chb_string_joined(cx, *self, *other);
}

CHB_API void chb_string_append_bytes(chb_context *cx, chb_string *self, const char *bytes, size_t length);

/* Makes the string `count` bytes longer, and returns those bytes for the caller to fill; null if it cannot. */
CHB_API char *chb_string_grow(chb_context *cx, chb_string *self, uint64_t count);

CHB_API void chb_string_resize(chb_context *cx, chb_string *self, uint32_t length);
CHB_API void chb_string_insert(chb_context *cx, chb_string *self, uint32_t position, const chb_string *other);

/* A negative `count` reaches to the end. */
CHB_API void chb_string_erase(chb_context *cx, chb_string *self, uint32_t position, int32_t count);
CHB_API chb_string chb_string_substr(chb_context *cx, const chb_string *self, uint32_t start, int32_t count);

/* Each gives a position, or -1. A backward search from a negative `start` starts at the end. */
CHB_API int32_t chb_string_find_first(const chb_string *self, const chb_string *sought, uint32_t start);
CHB_API int32_t chb_string_find_first_of(const chb_string *self, const chb_string *set, uint32_t start);
CHB_API int32_t chb_string_find_first_not_of(const chb_string *self, const chb_string *set, uint32_t start);
CHB_API int32_t chb_string_find_last(const chb_string *self, const chb_string *sought, int32_t start);
CHB_API int32_t chb_string_find_last_of(const chb_string *self, const chb_string *set, int32_t start);
CHB_API int32_t chb_string_find_last_not_of(const chb_string *self, const chb_string *set, int32_t start);

/* `array<string>`, which chb_string_split makes and chb_string_join takes. */
CHB_API const chb_type chb_string_array_type;

CHB_API chb_object *chb_string_split(chb_context *cx, const chb_string *self, const chb_string *delimiter);
CHB_API chb_string chb_string_join(chb_context *cx, chb_object *parts, const chb_string *delimiter);

#endif

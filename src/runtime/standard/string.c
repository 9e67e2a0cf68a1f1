/* Making and changing strings. */
#include "short_string.h"

enum {
    BUFFER_OVERHEAD = sizeof(chb_string_buffer) + sizeof(chb_string),
    BUFFER_STEP = 16,
    FIRST_GROWN_CAPACITY = 96 /* a string that is appended to once usually is again, and most lines of text fit this */
};

static const chb_string empty;

static chb_string remote_string(const char *text, uint32_t length, uint8_t form) {
    chb_string start = {0};
    start.as.remote.start.text = text;
    uint64_t second = (uint64_t)length << CHB_STRING_LENGTH_SHIFT | (uint64_t)form << CHB_STRING_FORM_SHIFT;
    return (chb_string){.as.words = {start.as.words[0], second}};
}

static char *writable_text(chb_string *self) { return (char *)(uintptr_t)chb_string_text(self); }

/* The text of a new buffer with one reference, or null. */
static inline char *allocate_text(chb_context *cx, uint64_t length, uint64_t capacity) {
    if (CHB_UNLIKELY(length > CHB_STRING_MAX)) {
        chb_raise_fault(cx, CHB_FAULT_MEMORY);
        return NULL;
    }
    if (capacity > CHB_STRING_MAX) capacity = CHB_STRING_MAX;
    size_t size = ((size_t)capacity + BUFFER_OVERHEAD + BUFFER_STEP - 1) / BUFFER_STEP * BUFFER_STEP;
    chb_string_buffer *buffer = chb_allocate(cx, size);
    if (!buffer) return NULL;
    *buffer = (chb_string_buffer){1, (uint32_t)(size - BUFFER_OVERHEAD)};
    return (char *)(buffer + 1);
}

void chb_string_free_buffer(chb_context *cx, chb_string_buffer *buffer) {
    chb_free(cx, buffer, (size_t)buffer->capacity + BUFFER_OVERHEAD);
}

/* Copies a string's text into a buffer, and may write past its end into the buffer's spare bytes. */
static inline void put_text(char *target, const chb_string *source) {
    if (chb_string_is_short(source))
        chb_string_put_short(target, source);
    else
        memcpy(target, source->as.remote.start.text, chb_string_remote_length(source));
}

static inline chb_string finish_text(char *text, uint32_t length) {
    text[length] = 0;
    return remote_string(text, length, CHB_STRING_COUNTED);
}

static uint64_t grown_capacity(uint64_t length) {
    return length < FIRST_GROWN_CAPACITY ? FIRST_GROWN_CAPACITY : 2 * length;
}

static bool has_room(const chb_string *self, uint64_t length) {
    return chb_string_owns_buffer(self) && length <= chb_string_buffer_of(self)->capacity;
}

chb_string chb_string_constant(const char *text, size_t length) {
    if (length <= CHB_STRING_SHORT_MAX) return short_string(text, (uint32_t)length);
    return remote_string(text, (uint32_t)length, CHB_STRING_CONSTANT);
}

chb_string chb_string_from_bytes(chb_context *cx, const char *bytes, size_t length) {
    if (length <= CHB_STRING_SHORT_MAX) return short_string(bytes, (uint32_t)length);
    char *text = allocate_text(cx, length, length);
    if (!text) return empty;
    memcpy(text, bytes, length);
    return finish_text(text, (uint32_t)length);
}

chb_string chb_string_from_text(chb_context *cx, const char *text) {
    return text ? chb_string_from_bytes(cx, text, strlen(text)) : empty;
}

bool chb_string_same_text(const chb_string *self, const chb_string *other) {
    return memcmp(chb_string_text(self), chb_string_text(other), chb_string_length(self)) == 0;
}

int32_t chb_string_compare(const chb_string *self, const chb_string *other) {
    uint32_t length = chb_string_length(self), other_length = chb_string_length(other);
    int order = memcmp(chb_string_text(self), chb_string_text(other), length < other_length ? length : other_length);
    if (order) return order < 0 ? -1 : 1;
    return (length > other_length) - (length < other_length);
}

bool chb_string_unshare(chb_context *cx, chb_string *self) {
    uint32_t length = chb_string_length(self);
    chb_string copy = chb_string_from_bytes(cx, chb_string_text(self), length);
    if (chb_string_length(&copy) != length) return false;
    chb_string_replace(cx, self, copy);
    return true;
}

static inline bool sum_is_short(const chb_string *left, const chb_string *right) {
    return chb_string_form(left) + chb_string_form(right) <= CHB_STRING_SHORT_MAX;
}

chb_string chb_string_joined(chb_context *cx, chb_string left, chb_string right) {
    if (sum_is_short(&left, &right)) return short_string_sum(left, right);
    uint32_t start = chb_string_length(&left), length = start + chb_string_length(&right);
    char *text = allocate_text(cx, length, length);
    if (!text) return empty;
    put_text(text, &left);
    put_text(text + start, &right);
    return finish_text(text, length);
}

chb_string chb_string_extended(chb_context *cx, chb_string self, chb_string other) {
    if (sum_is_short(&self, &other)) return short_string_sum(self, other);
    uint32_t start = chb_string_length(&self), length = start + chb_string_length(&other);
    if (has_room(&self, length)) {
        char *text = writable_text(&self);
        put_text(text + start, &other);
        return finish_text(text, length);
    }
    char *text = allocate_text(cx, length, grown_capacity(length));
    if (!text) return self;
    put_text(text, &self);
    put_text(text + start, &other);
    chb_string_release(cx, &self); /* last, since `other` may be the same text */
    return finish_text(text, length);
}

void chb_string_append_bytes(chb_context *cx, chb_string *self, const char *bytes, size_t length) {
    chb_string view = chb_string_constant(bytes, length < CHB_STRING_MAX ? length : CHB_STRING_MAX + 1);
    chb_string_append(cx, self, &view);
}

char *chb_string_grow(chb_context *cx, chb_string *self, uint64_t count) {
    uint32_t start = chb_string_length(self);
    uint64_t length = start + count;
    if (chb_string_is_short(self) && length <= CHB_STRING_SHORT_MAX) {
        self->as.local.form = (uint8_t)length;
        return self->as.local.text + start;
    }
    char *text = writable_text(self);
    if (!has_room(self, length)) {
        /* Room to spare pays only for a string that grows by small steps. */
        text = allocate_text(cx, length, count > start ? length : grown_capacity(length));
        if (!text) return NULL;
        put_text(text, self);
        chb_string_release(cx, self);
    }
    *self = finish_text(text, (uint32_t)length);
    return text + start;
}

/* Removes `count` bytes at `position`, all of which exist. */
static void remove_bytes(chb_context *cx, chb_string *self, uint32_t position, uint32_t count) {
    if (!chb_string_is_short(self) && !chb_string_owns_buffer(self) && !chb_string_unshare(cx, self)) return;
    char *text = writable_text(self);
    uint32_t length = chb_string_length(self) - count;
    memmove(text + position, text + position + count, length - position);
    if (length <= CHB_STRING_SHORT_MAX)
        chb_string_replace(cx, self, short_string(text, length));
    else
        *self = finish_text(text, length);
}

void chb_string_resize(chb_context *cx, chb_string *self, uint32_t length) {
    uint32_t old_length = chb_string_length(self);
    if (length < old_length) {
        remove_bytes(cx, self, length, old_length - length);
    } else if (length > old_length) {
        char *added = chb_string_grow(cx, self, length - old_length);
        if (added) memset(added, 0, length - old_length);
    }
}

static bool check_position(chb_context *cx, const chb_string *self, uint32_t position) {
    if (position <= chb_string_length(self)) return true;
    /* Stock AngelScript's words for it, which scripts can see through getExceptionInfo. */
    chb_raise(cx, "Caught an exception from the application");
    return false;
}

static uint32_t count_within(const chb_string *self, uint32_t start, int32_t count) {
    uint32_t rest = chb_string_length(self) - start;
    return (uint32_t)count < rest ? (uint32_t)count : rest;
}

void chb_string_insert(chb_context *cx, chb_string *self, uint32_t position, const chb_string *other) {
    if (!check_position(cx, self, position)) return;
    /* If this is the receiver's own text, the extra reference makes the receiver move out. */
    chb_string inserted = chb_string_copy(other);
    uint32_t count = chb_string_length(&inserted), moved = chb_string_length(self) - position;
    if (chb_string_grow(cx, self, count)) {
        char *gap = writable_text(self) + position;
        memmove(gap + count, gap, moved);
        memcpy(gap, chb_string_text(&inserted), count);
    }
    chb_string_release(cx, &inserted);
}

void chb_string_erase(chb_context *cx, chb_string *self, uint32_t position, int32_t count) {
    if (check_position(cx, self, position)) remove_bytes(cx, self, position, count_within(self, position, count));
}

chb_string chb_string_substr(chb_context *cx, const chb_string *self, uint32_t start, int32_t count) {
    if (start >= chb_string_length(self)) return empty;
    return string_part(cx, self, start, count_within(self, start, count));
}

/* Text and arrays on their way to and from a library. */
#include "table.h"

static char *bytes_of(chb_foreign_link *link) { return (char *)link + CHB_BLOCK_HEADER; }

static char *add_block(chb_context *cx, const void *bytes, size_t size, uint32_t kind, uintptr_t hash) {
    chb_foreign_block *block = chb_allocate(cx, CHB_BLOCK_HEADER + size + 1);
    if (!block) return NULL;
    if (!chb_foreign_table_add(cx, &block->link, kind, kind == CHB_LINK_TEXT ? hash : (uintptr_t)block)) {
        chb_free(cx, block, CHB_BLOCK_HEADER + size + 1);
        return NULL;
    }
    block->cx = cx;
    block->size = size;
    char *copy = bytes_of(&block->link);
    memcpy(copy, bytes, size);
    copy[size] = 0;
    return copy;
}

const char *chb_foreign_keep_text(chb_context *cx, const void *bytes, size_t size) {
    uintptr_t hash = size;
    for (size_t i = 0; i < size; i++) hash = hash * 257 + ((const unsigned char *)bytes)[i];
    for (chb_foreign_link *link = NULL; (link = chb_foreign_table_find(cx, link, CHB_LINK_TEXT, hash));)
        if (((chb_foreign_block *)link)->size == size && !memcmp(bytes_of(link), bytes, size)) return bytes_of(link);
    return add_block(cx, bytes, size, CHB_LINK_TEXT, hash);
}

void *chb_foreign_keep_bytes(chb_context *cx, const void *bytes, size_t size) {
    return add_block(cx, bytes, size, CHB_LINK_BLOCK, 0);
}

void chb_foreign_take_back(void *bytes) {
    if (!bytes) return;
    chb_foreign_block *block = (chb_foreign_block *)(void *)((char *)bytes - CHB_BLOCK_HEADER);
    chb_foreign_table_remove(block->cx, &block->link);
    chb_free(block->cx, block, CHB_BLOCK_HEADER + block->size + 1);
}

void chb_foreign_refuse_count(chb_context *cx, const char *what, double count, size_t length) {
    char digits[24], *first = digits + sizeof digits - 1;
    *first = 0;
    do *--first = (char)('0' + length % 10);
    while (length /= 10);
    if (count < 0)
        chb_foreign_refuse(cx, what, " is given a negative count");
    else
        chb_raise_joined(cx, (const char *const[]){what, " is given a count beyond its length, ", first, NULL});
}

void chb_foreign_attach(chb_context *cx, chb_object *array, const chb_array *detached) {
    chb_array *self = (chb_array *)array;
    chb_array_free_items(cx, self);
    self->items = detached->items;
    self->length = detached->length;
    self->capacity = detached->capacity;
    self->skipped = detached->skipped;
}

static uint32_t length_of(const void *items, double count) {
    return !items || !(count > 0) ? 0 : count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

chb_object *chb_foreign_array(chb_context *cx, const chb_type *instance, const void *items, double count) {
    const uint32_t length = length_of(items, count);
    chb_object *array = chb_array_unfilled(cx, instance, length);
    if (array && length) memcpy(((chb_array *)array)->items, items, (size_t)length * instance->element_size);
    return array;
}

chb_object *chb_foreign_texts(chb_context *cx, const chb_type *instance, const char *const *texts, double count) {
    const uint32_t length = length_of(texts, count);
    chb_object *array = chb_array_unfilled(cx, instance, length);
    for (uint32_t i = 0; array && i < length; i++)
        ((chb_string *)((chb_array *)array)->items)[i] = chb_string_from_text(cx, texts[i]);
    return array;
}

void chb_foreign_copy_back(void *items, double count, const chb_object *array) {
    const chb_array *self = (const chb_array *)array;
    const size_t room = length_of(items, count), length = !self ? 0 : self->length < room ? self->length : room;
    if (length) memcpy(items, self->items, length * array->type->element_size);
}

chb_string chb_foreign_text(chb_context *cx, const char *text, double count) {
    return text && count >= 0 ? chb_string_from_bytes(cx, text, length_of(text, count))
                              : chb_string_from_text(cx, text);
}

chb_string chb_foreign_read_text(chb_context *cx, const char *buffer, size_t size) {
    size_t length = 0;
    while (length < size && buffer[length]) length++;
    return chb_string_from_bytes(cx, buffer, length);
}

void chb_foreign_write_text(chb_context *cx, char *buffer, size_t size, const chb_string *text, const char *what) {
    const size_t length = chb_string_length(text);
    if (length >= size) {
        chb_foreign_refuse(cx, what, " has no room for this text");
        return;
    }
    memcpy(buffer, chb_string_text(text), length);
    memset(buffer + length, 0, size - length);
}

char *chb_foreign_open_room(chb_context *cx, double size, const char *what) {
    chb_foreign_check_count(cx, size, CHB_STRING_MAX, what);
    char *buffer = cx->failed ? NULL : chb_allocate(cx, (size_t)size + 1);
    if (buffer) memset(buffer, 0, (size_t)size + 1);
    return buffer;
}

void chb_foreign_close_room(chb_context *cx, chb_string *text, char *buffer, double size) {
    if (!buffer) return;
    if (text) {
        chb_string_release(cx, text);
        *text = chb_foreign_read_text(cx, buffer, (size_t)size);
    }
    chb_free(cx, buffer, (size_t)size + 1);
}

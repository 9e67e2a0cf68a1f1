/* Growing bytes, arenas and tables on the host's allocator, and what a context keeps between images. */
#include "core/state/image.h"

enum { BLOCK_SIZE = 16 * 1024, LONGEST_NUMBER = 10 };

typedef struct image_block {
    struct image_block *previous;
    size_t size;
    max_align_t content[];
} image_block;

static void *resize(chb_context *cx, void *block, size_t old_size, size_t count, size_t size) {
    const bool is_possible = !cx->failed && count <= SIZE_MAX / 4 / size;
    void *resized = is_possible ? chb_host_reallocate(cx, block, old_size, count * size) : NULL;
    if (!resized) chb_raise_fault(cx, CHB_FAULT_MEMORY);
    return resized;
}

bool chb_image_grow(chb_context *cx, image_bytes *bytes, size_t more) {
    if (more <= bytes->capacity - bytes->size) return true;
    const size_t half = (more > bytes->capacity ? more : bytes->capacity) + 256;
    uint8_t *data = resize(cx, bytes->data, bytes->capacity, half, 2);
    if (data) *bytes = (image_bytes){data, bytes->size, 2 * half};
    return data;
}

void chb_image_add(chb_context *cx, image_bytes *bytes, const void *data, size_t size) {
    if (!size || !chb_image_grow(cx, bytes, size)) return;
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void chb_image_add_number(chb_context *cx, image_bytes *bytes, uint64_t number) {
    if (!chb_image_grow(cx, bytes, LONGEST_NUMBER)) return;
    uint8_t *at = bytes->data + bytes->size;
    for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    bytes->size = (size_t)(at - bytes->data);
}

void chb_image_add_text(chb_context *cx, image_bytes *bytes, const char *text) {
    chb_image_add(cx, bytes, text ? text : "", text ? strlen(text) + 1 : 1);
}

void chb_image_free_bytes(chb_context *cx, image_bytes *bytes) {
    chb_host_reallocate(cx, bytes->data, bytes->capacity, 0);
    *bytes = (image_bytes){0};
}

void *chb_image_take(chb_context *cx, image_arena *arena, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 4 / size) chb_raise_fault(cx, CHB_FAULT_MEMORY);
    if (cx->failed) return NULL;
    const size_t step = _Alignof(max_align_t), needed = (count * size + step - 1) / step * step;
    if (!arena->last || needed > arena->room) {
        const size_t room = needed > BLOCK_SIZE ? needed : BLOCK_SIZE;
        image_block *block = resize(cx, NULL, 0, sizeof *block + room, 1);
        if (!block) return NULL;
        block->previous = arena->last;
        block->size = sizeof *block + room;
        *arena = (image_arena){block, room};
    }
    arena->room -= needed;
    return memset((char *)arena->last->content + arena->room, 0, needed);
}

const char *chb_image_copy_text(chb_context *cx, image_arena *arena, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = chb_image_take(cx, arena, size, 1);
    return copy ? memcpy(copy, text, size) : "";
}

void chb_image_join_arenas(image_arena *arena, image_arena *other) {
    image_block **end = &arena->last;
    while (*end) end = &(*end)->previous;
    *end = other->last;
    *other = (image_arena){0};
}

void chb_image_free_arena(chb_context *cx, image_arena *arena) {
    for (image_block *block; (block = arena->last); chb_host_reallocate(cx, block, block->size, 0))
        arena->last = block->previous;
}

bool chb_image_make_table(chb_context *cx, image_arena *arena, image_table *table, size_t count) {
    for (table->mask = 63; table->mask < count && table->mask < UINT32_MAX / 4;) table->mask = 2 * table->mask + 1;
    return (table->buckets = chb_image_take(cx, arena, (size_t)table->mask + 1, sizeof(image_link *))) != NULL;
}

void chb_image_link(chb_context *cx, image_arena *arena, image_table *table, image_link link) {
    image_link *added = chb_image_take(cx, arena, 1, sizeof link);
    if (!added) return;
    image_link **bucket = &table->buckets[link.hash & table->mask];
    link.next = *bucket;
    *added = link;
    *bucket = added;
}

void chb_image_empty_attic(chb_context *cx, image_attic *attic) {
    for (image_leftover *leftover; (leftover = attic->leftovers);) {
        attic->leftovers = leftover->next;
        chb_weakref_release(cx, &leftover->holder);
        chb_dictionary_value_release(cx, &leftover->value);
    }
}

static void end_keeping(chb_context *cx, bool is_last) {
    chb_keeping *keeping = chb_runtime_of(cx)->keeping;
    chb_image_empty_attic(cx, &keeping->attic);
    if (!is_last) return;
    chb_image_free_arena(cx, &keeping->attic.arena);
    chb_image_free_arena(cx, &keeping->retired);
    chb_host_reallocate(cx, keeping, sizeof *keeping, 0);
}

chb_keeping *chb_image_keeping(chb_context *cx) {
    chb_runtime *runtime = chb_runtime_of(cx);
    if (!runtime->keeping && (runtime->keeping = chb_host_reallocate(cx, NULL, 0, sizeof(chb_keeping)))) {
        memset(runtime->keeping, 0, sizeof(chb_keeping));
        runtime->end_keeping = end_keeping;
    }
    return runtime->keeping;
}

bool chb_state_add_part(chb_context *cx, const chb_state_part *part) {
    chb_keeping *keeping = chb_image_keeping(cx);
    if (!keeping || keeping->part_count == IMAGE_MOST_PARTS) return false;
    keeping->parts[keeping->part_count++] = part;
    return true;
}

void chb_state_remove_part(chb_context *cx, const chb_state_part *part) {
    chb_keeping *keeping = chb_runtime_of(cx)->keeping;
    if (!keeping) return;
    const uint32_t count = keeping->part_count;
    keeping->part_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (keeping->parts[i] != part) keeping->parts[keeping->part_count++] = keeping->parts[i];
}

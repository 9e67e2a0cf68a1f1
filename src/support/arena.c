#include "support/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With chunks of no size each allocation is a block of its own, whose end AddressSanitizer guards. */
#ifdef CHERUB_FUZZ
enum { CHUNK_SIZE = 0, ALIGNMENT = 1 };
#else
/* Below the size that malloc maps apart, so that what one arena frees serves the next with no page faults. */
enum { CHUNK_SIZE = 120 * 1024, ALIGNMENT = alignof(max_align_t) };
#endif

struct chb_arena_chunk {
    struct chb_arena_chunk *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static void add_chunk(chb_arena *arena, size_t size) {
    struct chb_arena_chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk) {
        fputs("cherub: out of memory\n", stderr);
        abort();
    }
    chunk->previous = arena->chunks;
    chunk->size = size;
    *arena = (chb_arena){chunk, chunk->bytes, chunk->bytes + size};
}

static void *take(chb_arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->chunks || CHUNK_SIZE == 0 || size > (size_t)(arena->end - arena->next))
        add_chunk(arena, size > CHUNK_SIZE ? size : CHUNK_SIZE);
    void *bytes = arena->next;
    arena->next += size;
    return bytes;
}

void *chb_arena_allocate(chb_arena *arena, size_t size) { return memset(take(arena, size), 0, size); }

void *chb_arena_copy(chb_arena *arena, const void *bytes, size_t size) {
    void *copy = take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *chb_arena_text(chb_arena *arena, const char *text, size_t length) {
    char *copy = chb_arena_allocate(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *chb_arena_format(chb_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = chb_arena_allocate(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static void free_chunks(struct chb_arena_chunk *chunk) {
    while (chunk) {
        struct chb_arena_chunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

void chb_arena_reset(chb_arena *arena) {
    struct chb_arena_chunk *kept = arena->chunks;
    if (!kept) return;
    free_chunks(kept->previous);
    kept->previous = NULL;
    arena->next = kept->bytes;
}

void chb_arena_free(chb_arena *arena) {
    free_chunks(arena->chunks);
    *arena = (chb_arena){0};
}

void *chb_list_grow(chb_arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    uint32_t count = *capacity;
    *capacity = count ? count * 2 : 4;
    void *grown = chb_arena_allocate(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

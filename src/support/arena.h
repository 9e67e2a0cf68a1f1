/* Memory for the tools: everything that one job allocates is freed together. Running out of it aborts. */
#ifndef CHERUB_SUPPORT_ARENA_H
#define CHERUB_SUPPORT_ARENA_H

#include <cherub/base.h>

/* Zero is an empty arena. */
typedef struct chb_arena {
    struct chb_arena_chunk *chunks;
    char *next, *end;
} chb_arena;

/* Zeroed, and aligned for any type. */
void *chb_arena_allocate(chb_arena *arena, size_t size);
void *chb_arena_copy(chb_arena *arena, const void *bytes, size_t size);
/* Both results end with a NUL. */
char *chb_arena_text(chb_arena *arena, const char *text, size_t length);
char *chb_arena_format(chb_arena *arena, const char *format, ...) CHB_PRINTF(2, 3);
/* Frees everything but one chunk, which the next job reuses. */
void chb_arena_reset(chb_arena *arena);
void chb_arena_free(chb_arena *arena);

#define NEW(arena, type) ((type *)chb_arena_allocate(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)chb_arena_allocate(arena, sizeof(type) * (size_t)(count)))

/* A growing array in an arena. Zero is an empty list; adding may move the items. */
#define LIST(type)                \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

void *chb_list_grow(chb_arena *arena, const void *items, uint32_t *capacity, size_t item_size);

#define APPEND(arena, list, ...)                                                                        \
    do {                                                                                                \
        if ((list).count == (list).capacity)                                                            \
            (list).items = chb_list_grow(arena, (list).items, &(list).capacity, sizeof(*(list).items)); \
        (list).items[(list).count] = (__VA_ARGS__);                                                     \
        (list).count++;                                                                                 \
    } while (0)

#define FOR_EACH(index, list) for (uint32_t index = 0; index < (list).count; index++)

#endif

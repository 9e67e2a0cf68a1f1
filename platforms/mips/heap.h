/* A heap in one piece of memory. Blocks have no headers, since the runtime knows their sizes. */
#ifndef CHERUB_PLATFORM_HEAP_H
#define CHERUB_PLATFORM_HEAP_H

#include <stddef.h>

typedef struct chb_heap {
    struct chb_gap *gaps; /* in the order of their addresses */
} chb_heap;

chb_heap chb_heap_over(void *start, size_t size);
/* As a context's `reallocate`. */
void *chb_heap_reallocate(void *heap, void *block, size_t old_size, size_t new_size);

#endif

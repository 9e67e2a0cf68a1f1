#include "heap.h"

#include <stdint.h>

typedef struct chb_gap {
    struct chb_gap *next;
    size_t size;
} gap;

enum { GRAIN = sizeof(gap) };

static size_t rounded(size_t size) { return (size + GRAIN - 1) / GRAIN * GRAIN; }
static gap *past(void *start, size_t size) { return (gap *)(void *)((char *)start + size); }

static void *take(chb_heap *heap, size_t size) {
    gap **link = &heap->gaps;
    while (*link && (*link)->size < size) link = &(*link)->next;
    gap *found = *link;
    if (!found) return NULL;
    if (found->size > size) *past(found, size) = (gap){found->next, found->size - size};
    *link = found->size > size ? past(found, size) : found->next;
    return found;
}

static void join_next(gap *first) {
    if (past(first, first->size) == first->next) *first = (gap){first->next->next, first->size + first->next->size};
}

static void give_back(chb_heap *heap, gap *block, size_t size) {
    gap **link = &heap->gaps, *before = NULL;
    while (*link && *link < block) before = *link, link = &before->next;
    *block = (gap){*link, size};
    *link = block;
    join_next(block);
    if (before) join_next(before);
}

chb_heap chb_heap_over(void *start, size_t size) {
    const size_t skipped = rounded((uintptr_t)start) - (uintptr_t)start;
    chb_heap heap = {NULL};
    if (size >= skipped + GRAIN) give_back(&heap, past(start, skipped), (size - skipped) / GRAIN * GRAIN);
    return heap;
}

void *chb_heap_reallocate(void *heap, void *block, size_t old_size, size_t new_size) {
    if (new_size > SIZE_MAX - GRAIN) return NULL;
    const size_t had = block ? rounded(old_size) : 0, wanted = rounded(new_size);
    if (wanted <= had) {
        if (wanted < had) give_back(heap, past(block, wanted), had - wanted);
        return wanted ? block : NULL;
    }
    void *moved = take(heap, wanted);
    if (moved && had) {
        __builtin_memcpy(moved, block, had);
        give_back(heap, block, had);
    }
    return moved;
}

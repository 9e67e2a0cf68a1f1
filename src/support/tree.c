#include "support/tree.h"

#include <string.h>

int chb_branch_compare(const void *left, const void *right) {
    const chb_branch *a, *b;
    memcpy(&a, left, sizeof(chb_branch *));
    memcpy(&b, right, sizeof(chb_branch *));
    return a->rank < b->rank ? -1 : a->rank > b->rank ? 1 : (a->id > b->id) - (a->id < b->id);
}

uint32_t chb_branch_index(const chb_branch *branch) {
    const chb_branches *siblings = &branch->parent->children;
    uint32_t low = 0, high = siblings->count;
    if (high && chb_branch_compare(&siblings->items[high - 1], &branch) < 0) return high;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (chb_branch_compare(&siblings->items[middle], &branch) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Moves so many children by one place. */
static void slide(chb_branch **first, uint32_t count, int by) { memmove(first + by, first, count * sizeof *first); }

static void take_out(chb_branch *parent, uint32_t index) {
    chb_branches *siblings = &parent->children;
    const uint32_t after = --siblings->count - index;
    if (index >= after) {
        slide(siblings->items + index + 1, after, -1);
        return;
    }
    slide(siblings->items++, index, 1);
    siblings->capacity--;
    parent->room_before++;
}

static void put_in(chb_arena *arena, chb_branch *branch, uint32_t index) {
    chb_branch *parent = branch->parent;
    chb_branches *siblings = &parent->children;
    const uint32_t after = siblings->count - index;
    if (parent->room_before && index <= after) {
        slide(siblings->items--, index, -1);
        siblings->count++;
        siblings->capacity++;
        parent->room_before--;
    } else {
        if (siblings->count == siblings->capacity) parent->room_before = 0;
        APPEND(arena, *siblings, branch);
        slide(siblings->items + index, after, 1);
    }
    siblings->items[index] = branch;
}

void chb_branch_move(chb_arena *arena, chb_branch *branch, chb_branch *parent, double rank) {
    if (branch->parent == parent && branch->rank == rank) return;
    const uint32_t from = branch->parent ? chb_branch_index(branch) : 0;
    if (parent && branch->parent == parent) {
        /* Only the siblings that it passes move. */
        const uint32_t place = chb_branch_index(&(chb_branch){.id = branch->id, .rank = rank, .parent = parent});
        const uint32_t to = place - (place > from);
        chb_branch **siblings = parent->children.items;
        if (to > from)
            slide(siblings + from + 1, to - from, -1);
        else
            slide(siblings + to, from - to, 1);
        (siblings[to] = branch)->rank = rank;
        return;
    }
    if (branch->parent) take_out(branch->parent, from);
    branch->parent = parent;
    branch->rank = rank;
    if (parent) put_in(arena, branch, chb_branch_index(branch));
}

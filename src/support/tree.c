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

void chb_branch_move(chb_arena *arena, chb_branch *branch, chb_branch *parent, double rank) {
    if (branch->parent == parent && branch->rank == rank) return;
    if (branch->parent) {
        chb_branches *siblings = &branch->parent->children;
        const uint32_t index = chb_branch_index(branch);
        memmove(siblings->items + index, siblings->items + index + 1,
                (--siblings->count - index) * sizeof(chb_branch *));
    }
    branch->parent = parent;
    branch->rank = rank;
    if (!parent) return;
    chb_branches *siblings = &parent->children;
    const uint32_t index = chb_branch_index(branch), after = siblings->count - index;
    APPEND(arena, *siblings, branch);
    memmove(siblings->items + index + 1, siblings->items + index, after * sizeof(chb_branch *));
    siblings->items[index] = branch;
}

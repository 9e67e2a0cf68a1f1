/* A tree whose branches keep their children in order, so that a long list of them can be read a page at a time. */
#ifndef CHERUB_SUPPORT_TREE_H
#define CHERUB_SUPPORT_TREE_H

#include "support/arena.h"

typedef struct chb_branch chb_branch;
typedef LIST(chb_branch *) chb_branches;

/* Siblings are ordered by rank, and then by id. Neither may change while it has a parent. */
struct chb_branch {
    uint64_t id;
    double rank;
    chb_branch *parent;
    chb_branches children;
    uint32_t
        room_before; /* the list gives way at its nearer end, so that emptying it from the start is not quadratic */
};

/* A null parent takes it out of the tree. */
void chb_branch_move(chb_arena *arena, chb_branch *branch, chb_branch *parent, double rank);
/* Its place among its parent's children. */
uint32_t chb_branch_index(const chb_branch *branch);
/* For qsort, of items that start with the address of a branch. */
int chb_branch_compare(const void *left, const void *right);

#endif

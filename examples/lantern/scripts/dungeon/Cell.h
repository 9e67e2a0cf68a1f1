#pragma once

#include <cherub/cherub.h>

/* A square of the map, or a step between two. */
typedef struct CHB_STRUCT() Cell {
    CHB_PROPERTY() int x;
    CHB_PROPERTY() int y;
} Cell;

CHB_FUNCTION(Constructor, Pure) static inline Cell make_cell(int x, int y) { return (Cell){x, y}; }

CHB_FUNCTION(Pure) static inline Cell Cell_opAdd(const Cell *self, Cell step) {
    return (Cell){self->x + step.x, self->y + step.y};
}

CHB_FUNCTION(Pure) static inline bool Cell_opEquals(const Cell *self, Cell other) {
    return self->x == other.x && self->y == other.y;
}

/* The number of steps to `other`, if nothing were in the way. */
CHB_FUNCTION(Pure) static inline int Cell_StepsTo(const Cell *self, Cell other) {
    int across = self->x - other.x, along = self->y - other.y;
    return (across < 0 ? -across : across) + (along < 0 ? -along : along);
}

/* The square beside this one. `side` is from 0 to 3. */
CHB_FUNCTION(Pure) static inline Cell Cell_Beside(const Cell *self, int side) {
    return (Cell){self->x + (side == 0) - (side == 2), self->y + (side == 1) - (side == 3)};
}

/* The field of view, by symmetric shadowcasting: whatever the hero sees can see the hero. */
#include "Dungeon.h"

/* A fraction, so that no target needs floating point. `over` is positive. */
typedef struct Slope {
    int rise, over;
} Slope;

/* A quarter of the view, around the direction `side`. */
typedef struct Quarter {
    Dungeon *dungeon;
    Cell eye;
    int side, radius;
} Quarter;

static Cell cell_in(const Quarter *quarter, int depth, int column) {
    Cell ahead = Cell_Beside(&(Cell){0, 0}, quarter->side);
    return (Cell){quarter->eye.x + ahead.x * depth + ahead.y * column,
                  quarter->eye.y + ahead.y * depth + ahead.x * column};
}

static int floor_divide(int a, int b) { return a >= 0 ? a / b : -((b - 1 - a) / b); }

static void light_cell(const Quarter *quarter, int depth, int column) {
    Cell cell = cell_in(quarter, depth, column);
    int reach = quarter->radius * (quarter->radius + 1), distance = depth * depth + column * column;
    if (!is_on_map(cell) || distance > reach) return;
    quarter->dungeon->light[index_of(cell)] = (uint8_t)(255 - 230 * distance / reach);
    quarter->dungeon->seen[index_of(cell)] = true;
}

static void scan_row(const Quarter *quarter, int depth, Slope start, Slope end) {
    if (depth > quarter->radius) return;
    int first = floor_divide(2 * depth * start.rise + start.over, 2 * start.over);
    int last = -floor_divide(end.over - 2 * depth * end.rise, 2 * end.over);
    bool was_open = false;
    for (int column = first; column <= last; column++) {
        Tile tile = Dungeon_TileAt(quarter->dungeon, cell_in(quarter, depth, column));
        bool is_open = tile != TILE_Wall && tile != TILE_Door;
        bool is_centred = column * start.over >= depth * start.rise && column * end.over <= depth * end.rise;
        if (!is_open || is_centred) light_cell(quarter, depth, column);
        Slope edge = {2 * column - 1, 2 * depth};
        if (is_open && !was_open && column > first) start = edge;
        if (!is_open && was_open) scan_row(quarter, depth + 1, start, edge);
        was_open = is_open;
    }
    if (was_open) scan_row(quarter, depth + 1, start, end);
}

void Dungeon_Illuminate(Dungeon *self, Cell eye, int radius) {
    for (int i = 0; i < DUNGEON_AREA; i++) self->light[i] = 0;
    for (int side = 0; side < 4; side++) {
        Quarter quarter = {self, eye, side, radius < 1 ? 1 : radius};
        light_cell(&quarter, 0, 0);
        scan_row(&quarter, 1, (Slope){-1, 1}, (Slope){1, 1});
    }
}

int Dungeon_LightAt(const Dungeon *self, Cell cell) { return is_on_map(cell) ? self->light[index_of(cell)] : 0; }

bool Dungeon_WasSeen(const Dungeon *self, Cell cell) { return is_on_map(cell) && self->seen[index_of(cell)]; }

void Dungeon_Reveal(Dungeon *self) {
    for (int y = 0; y < DUNGEON_HEIGHT; y++)
        for (int x = 0; x < DUNGEON_WIDTH; x++)
            for (int around = 0; around < 9; around++)
                if (Dungeon_TileAt(self, (Cell){x + around % 3 - 1, y + around / 3 - 1}) != TILE_Wall)
                    self->seen[index_of((Cell){x, y})] = true;
}

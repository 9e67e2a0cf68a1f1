/* One breadth-first search serves every monster: each steps to a lower count to hunt, or a higher one to flee. */
#include "Dungeon.h"

enum { NO_WAY = 255 };

int Dungeon_StepsAt(const Dungeon *self, Cell cell) { return is_on_map(cell) ? self->steps[index_of(cell)] : NO_WAY; }

void Dungeon_Survey(Dungeon *self, Cell goal) {
    for (int i = 0; i < DUNGEON_AREA; i++) self->steps[i] = NO_WAY;
    if (!is_on_map(goal)) return;
    Cell queue[DUNGEON_AREA];
    int count = 0;
    queue[count++] = goal;
    self->steps[index_of(goal)] = 0;
    for (int next = 0; next < count; next++) {
        int steps = Dungeon_StepsAt(self, queue[next]) + 1;
        for (int side = 0; side < 4 && steps < NO_WAY; side++) {
            Cell cell = Cell_Beside(&queue[next], side);
            if (Dungeon_TileAt(self, cell) == TILE_Wall || Dungeon_StepsAt(self, cell) != NO_WAY) continue;
            self->steps[index_of(cell)] = (uint8_t)steps;
            queue[count++] = cell;
        }
    }
}

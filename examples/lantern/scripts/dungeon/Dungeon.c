/* Digs rooms, and joins each to the one before it. */
#include "Dungeon.h"

enum { MOST_ROOMS = 12, ATTEMPTS = 200 };

typedef struct Room {
    Cell low, high;
} Room;

Tile Dungeon_TileAt(const Dungeon *self, Cell cell) {
    return is_on_map(cell) ? (Tile)self->tiles[index_of(cell)] : TILE_Wall;
}

void Dungeon_SetTile(Dungeon *self, Cell cell, Tile tile) {
    if (is_on_map(cell)) self->tiles[index_of(cell)] = (uint8_t)tile;
}

void Dungeon_Furnish(Dungeon *self, Cell low, Cell high) { (void)self, (void)low, (void)high; }

static Cell middle_of(Room room) { return (Cell){(room.low.x + room.high.x) / 2, (room.low.y + room.high.y) / 2}; }

static Room random_room(chb_context *cx) {
    int width = chb_random_int(cx, 4, 8);
    int height = chb_random_int(cx, 3, 6);
    int x = chb_random_int(cx, 1, DUNGEON_WIDTH - width - 1);
    int y = chb_random_int(cx, 1, DUNGEON_HEIGHT - height - 1);
    return (Room){{x, y}, {x + width - 1, y + height - 1}};
}

static bool has_space(Room room, const Room *others, int count) {
    for (const Room *other = others; other < others + count; other++)
        if (room.low.x <= other->high.x + 2 && other->low.x <= room.high.x + 2 && room.low.y <= other->high.y + 2 &&
            other->low.y <= room.high.y + 2)
            return false;
    return true;
}

static void dig_room(Dungeon *self, Room room) {
    for (int y = room.low.y; y <= room.high.y; y++)
        for (int x = room.low.x; x <= room.high.x; x++) Dungeon_SetTile(self, (Cell){x, y}, TILE_Floor);
}

static void dig_corridor(Dungeon *self, Cell from, Cell to) {
    for (; from.x != to.x; from.x += from.x < to.x ? 1 : -1) Dungeon_SetTile(self, from, TILE_Floor);
    for (; from.y != to.y; from.y += from.y < to.y ? 1 : -1) Dungeon_SetTile(self, from, TILE_Floor);
}

/* A door needs a wall on both sides, and open floor in front and behind. */
static void hang_door(Dungeon *self, Cell cell) {
    int walls = 0;
    for (int side = 0; side < 4; side++) walls |= (Dungeon_TileAt(self, Cell_Beside(&cell, side)) == TILE_Wall) << side;
    if (Dungeon_TileAt(self, cell) == TILE_Floor && (walls == 5 || walls == 10)) Dungeon_SetTile(self, cell, TILE_Door);
}

static void hang_doors(Dungeon *self, Room room) {
    for (int x = room.low.x; x <= room.high.x; x++) {
        hang_door(self, (Cell){x, room.low.y - 1});
        hang_door(self, (Cell){x, room.high.y + 1});
    }
    for (int y = room.low.y; y <= room.high.y; y++) {
        hang_door(self, (Cell){room.low.x - 1, y});
        hang_door(self, (Cell){room.high.x + 1, y});
    }
}

static void choose_ends(Dungeon *self, const Room *rooms, int count) {
    self->entrance = self->farthest = middle_of(rooms[0]);
    Dungeon_Survey(self, self->entrance);
    for (int i = 1; i < count; i++)
        if (Dungeon_StepsAt(self, middle_of(rooms[i])) > Dungeon_StepsAt(self, self->farthest))
            self->farthest = middle_of(rooms[i]);
}

void Dungeon_Generate(Dungeon *self) {
    for (int i = 0; i < DUNGEON_AREA; i++) {
        self->tiles[i] = TILE_Wall;
        self->seen[i] = false;
    }
    Room rooms[MOST_ROOMS];
    int count = 0;
    for (int attempt = 0; attempt < ATTEMPTS && count < MOST_ROOMS && (count < 2 || count < self->rooms); attempt++) {
        Room room = random_room(self->base.base.context);
        if (!has_space(room, rooms, count)) continue;
        dig_room(self, room);
        if (count > 0) dig_corridor(self, middle_of(room), middle_of(rooms[count - 1]));
        rooms[count++] = room;
    }
    for (int i = 0; i < count; i += 2) hang_doors(self, rooms[i]);
    choose_ends(self, rooms, count);
    for (int i = 1; i < count; i++) CHB_DISPATCH(Dungeon, Furnish, self, rooms[i].low, rooms[i].high);
}

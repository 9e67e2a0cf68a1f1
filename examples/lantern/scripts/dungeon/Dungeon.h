#pragma once

#include "Cell.h"

#define DUNGEON_WIDTH 40
#define DUNGEON_HEIGHT 26
#define DUNGEON_AREA (DUNGEON_WIDTH * DUNGEON_HEIGHT)

typedef enum CHB_ENUM(Prefix = "TILE_") Tile { TILE_Wall, TILE_Floor, TILE_Door, TILE_Stairs } Tile;

/* One floor of rooms and corridors, what of it is lit, and the way to the hero. */
typedef struct CHB_CLASS(Blueprintable) Dungeon {
    chb_behaviour base;
    CHB_PROPERTY(EditAnywhere, Range(2, 12), Default = 8) int rooms;
    CHB_PROPERTY(ReadOnly, Default = DUNGEON_WIDTH) int width;
    CHB_PROPERTY(ReadOnly, Default = DUNGEON_HEIGHT) int height;
    /* The middle of the first room. */
    CHB_PROPERTY(ReadOnly) Cell entrance;
    /* The middle of the room that is farthest from there. */
    CHB_PROPERTY(ReadOnly) Cell farthest;
    uint8_t tiles[DUNGEON_AREA];
    uint8_t light[DUNGEON_AREA];
    uint8_t steps[DUNGEON_AREA];
    bool seen[DUNGEON_AREA];
} Dungeon;

/* Replaces the map with a new one, and then calls Furnish for each room but the first. */
CHB_FUNCTION() void Dungeon_Generate(Dungeon *self);
CHB_EVENT() void Dungeon_Furnish(Dungeon *self, Cell low, Cell high);

/* Outside the map, all is wall. */
CHB_FUNCTION(Pure) Tile Dungeon_TileAt(const Dungeon *self, Cell cell);
CHB_FUNCTION() void Dungeon_SetTile(Dungeon *self, Cell cell, Tile tile);

/* Lights what can be seen from `eye`, and darkens the rest. */
CHB_FUNCTION() void Dungeon_Illuminate(Dungeon *self, Cell eye, int radius);
/* From 0, for out of sight, to 255. */
CHB_FUNCTION(Pure) int Dungeon_LightAt(const Dungeon *self, Cell cell);
CHB_FUNCTION(Pure) bool Dungeon_WasSeen(const Dungeon *self, Cell cell);
CHB_FUNCTION() void Dungeon_Reveal(Dungeon *self);

/* Measures the walk from `goal` to every square. */
CHB_FUNCTION() void Dungeon_Survey(Dungeon *self, Cell goal);
/* The length of that walk, or 255 where there is none. */
CHB_FUNCTION(Pure) int Dungeon_StepsAt(const Dungeon *self, Cell cell);

static inline bool is_on_map(Cell cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < DUNGEON_WIDTH && cell.y < DUNGEON_HEIGHT;
}

static inline int index_of(Cell cell) { return cell.y * DUNGEON_WIDTH + cell.x; }

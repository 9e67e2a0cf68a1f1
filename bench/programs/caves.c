// Stresses nested arrays: a cellular automaton carves caves, and heat then spreads through them.
#include <stdio.h>
#include <stdlib.h>

enum { MAPS = 120, SIZE = 128 };

typedef int MapRow[SIZE];
typedef double HeatRow[SIZE];

static unsigned seed = 7177;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

static int walls_around(MapRow *map, int x, int y) {
    int walls = 0;
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++)
            walls += row < 0 || column < 0 || row >= SIZE || column >= SIZE ? 1 : map[row][column];
    return walls;
}

static MapRow *carve(void) {
    MapRow *map = calloc(SIZE, sizeof *map), *next = calloc(SIZE, sizeof *next);
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) map[y][x] = roll(100) < 45;
    for (int pass = 0; pass < 5; pass++) {
        for (int y = 0; y < SIZE; y++)
            for (int x = 0; x < SIZE; x++) next[y][x] = walls_around(map, x, y) >= 5;
        MapRow *old = map;
        map = next;
        next = old;
    }
    free(next);
    return map;
}

static double warm(MapRow *map) {
    HeatRow *heat = calloc(SIZE, sizeof *heat);
    for (int i = 0; i < 50; i++) {
        int x = roll(SIZE);
        int y = roll(SIZE);
        heat[y][x] = 1000;
    }
    for (int pass = 0; pass < 15; pass++) {
        for (int y = 1; y < SIZE - 1; y++) {
            for (int x = 1; x < SIZE - 1; x++) {
                if (map[y][x] == 1) continue;
                heat[y][x] = (heat[y - 1][x] + heat[y + 1][x] + heat[y][x + 1] + heat[y][x] + heat[y][x - 1]) * 0.2;
            }
        }
    }
    double total = 0;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) total += heat[y][x];
    free(heat);
    return total;
}

int main(void) {
    double total = 0;
    for (int i = 0; i < MAPS; i++) {
        MapRow *map = carve();
        total += warm(map);
        free(map);
    }
    printf("caves %.2f\n", total);
}

// Stresses linked lists and casts: a spatial hash of mixed actors is rebuilt and searched in every frame.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 600, ACTORS = 3000, WORLD = 1024, CELL = 32, CELLS = WORLD / CELL };

typedef enum { SHIP, MINE, COIN } Kind;
typedef struct Actor {
    Kind kind;
    int x, y, dx, dy;
    struct Actor *next;
} Actor;
typedef struct {
    Actor actor;
    int health, gold;
} Ship;
typedef struct {
    Actor actor;
    int damage;
} Mine;
typedef struct {
    Actor actor;
    int worth;
} Coin;

static unsigned seed = 31337;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

static Actor *spawn(Kind kind) {
    Actor *actor = calloc(1, kind == SHIP ? sizeof(Ship) : kind == MINE ? sizeof(Mine) : sizeof(Coin));
    actor->kind = kind;
    actor->x = roll(WORLD);
    actor->y = roll(WORLD);
    actor->dx = roll(7) - 3;
    actor->dy = roll(7) - 3;
    if (kind == SHIP) ((Ship *)actor)->health = 100;
    if (kind == MINE) ((Mine *)actor)->damage = 7;
    if (kind == COIN) ((Coin *)actor)->worth = 3;
    return actor;
}

static void move(Actor *actor) {
    actor->x = (actor->x + actor->dx + WORLD) % WORLD;
    actor->y = (actor->y + actor->dy + WORLD) % WORLD;
}

static bool touches(const Actor *actor, const Actor *other) {
    int gap_x = actor->x - other->x, gap_y = actor->y - other->y;
    return gap_x * gap_x + gap_y * gap_y < 400;
}

static void rebuild(Actor **heads, Actor **actors) {
    memset(heads, 0, sizeof(Actor * [CELLS * CELLS]));
    for (int i = 0; i < ACTORS; i++) {
        Actor *actor = actors[i];
        int cell = actor->y / CELL * CELLS + actor->x / CELL;
        actor->next = heads[cell];
        heads[cell] = actor;
    }
}

static void meet(Ship *ship, Actor *other) {
    if (other->kind == MINE) {
        ship->health -= ((Mine *)other)->damage;
        if (ship->health <= 0) {
            ship->health = 100;
            ship->gold /= 2;
        }
    } else if (other->kind == COIN) {
        ship->gold += ((Coin *)other)->worth;
    }
}

int main(void) {
    static Actor *actors[ACTORS], *heads[CELLS * CELLS];
    for (int i = 0; i < ACTORS; i++) actors[i] = spawn((Kind)(i % 3));
    int checksum = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < ACTORS; i++) move(actors[i]);
        rebuild(heads, actors);
        for (int i = 0; i < ACTORS; i++) {
            Actor *actor = actors[i];
            if (actor->kind != SHIP) continue;
            Ship *ship = (Ship *)actor;
            for (int around = 0; around < 9; around++) {
                int column = actor->x / CELL + around % 3 - 1, row = actor->y / CELL + around / 3 - 1;
                Actor *other = heads[(row + CELLS) % CELLS * CELLS + (column + CELLS) % CELLS];
                for (; other; other = other->next)
                    if (other != actor && touches(actor, other)) meet(ship, other);
            }
            checksum = (checksum * 31 + ship->gold + ship->health) % 1000003;
        }
    }
    printf("collisions %d\n", checksum);
    for (int i = 0; i < ACTORS; i++) free(actors[i]);
}

// Stresses a script class used as a value: a 2D vector with overloaded operators, in Verlet ropes.
#include <stdio.h>
#include <stdlib.h>

enum { ROPES = 20, KNOTS = 40, STEPS = 4000 };

typedef struct {
    double x, y;
} Vec2;
typedef struct {
    Vec2 position, previous;
} Knot;
typedef struct {
    Knot knots[KNOTS];
} Rope;

static Vec2 add(Vec2 a, Vec2 b) { return (Vec2){a.x + b.x, a.y + b.y}; }
static Vec2 subtract(Vec2 a, Vec2 b) { return (Vec2){a.x - b.x, a.y - b.y}; }
static Vec2 scale(Vec2 a, double by) { return (Vec2){a.x * by, a.y * by}; }
static double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }

static void step_rope(Knot *knots, Vec2 force) {
    for (int i = 1; i < KNOTS; i++) {
        Knot *knot = &knots[i];
        Vec2 velocity = scale(subtract(knot->position, knot->previous), 0.99);
        knot->previous = knot->position;
        knot->position = add(knot->position, add(velocity, force));
    }
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 1; i < KNOTS; i++) {
            Vec2 gap = subtract(knots[i].position, knots[i - 1].position);
            double stretch = 1 / (dot(gap, gap) + 1) - 0.5;
            knots[i].position = add(knots[i].position, scale(gap, stretch));
            if (i > 1) knots[i - 1].position = add(knots[i - 1].position, scale(gap, -stretch));
        }
    }
}

int main(void) {
    Rope *ropes = malloc(ROPES * sizeof *ropes);
    for (int index = 0; index < ROPES; index++) {
        for (int i = 0; i < KNOTS; i++) {
            Vec2 position = {index * 3 + i, index * 0.01 * i};
            ropes[index].knots[i] = (Knot){position, position};
        }
    }
    for (int step = 0; step < STEPS; step++) {
        Vec2 force = {(step % 200 - 100) * 0.00001, -0.002};
        for (int i = 0; i < ROPES; i++) step_rope(ropes[i].knots, force);
    }
    Vec2 sum = {0, 0};
    for (int i = 0; i < ROPES; i++) sum = add(sum, ropes[i].knots[KNOTS - 1].position);
    printf("ropes %.3f %.3f\n", sum.x, sum.y);
    free(ropes);
}

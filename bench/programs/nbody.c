// Stresses double arithmetic on the fields of objects held in an array.
#include <math.h>
#include <stdio.h>

enum { STEPS = 650000, PLANETS = 7 };

typedef struct {
    double x, y, z, vx, vy, vz, mass;
} Body;

static void body_move(Body *body, double dt) {
    body->x += body->vx * dt;
    body->y += body->vy * dt;
    body->z += body->vz * dt;
}

static void advance(Body *bodies, int count, double dt) {
    for (int i = 0; i < count; i++) {
        Body *a = &bodies[i];
        for (int j = i + 1; j < count; j++) {
            Body *b = &bodies[j];
            double dx = b->x - a->x, dy = b->y - a->y, dz = b->z - a->z;
            double squared = dx * dx + dy * dy + dz * dz;
            double pull = dt / (squared * sqrtf((float)squared));
            double on_a = b->mass * pull, on_b = a->mass * pull;
            a->vx += dx * on_a;
            a->vy += dy * on_a;
            a->vz += dz * on_a;
            b->vx -= dx * on_b;
            b->vy -= dy * on_b;
            b->vz -= dz * on_b;
        }
    }
    for (int i = 0; i < count; i++) body_move(&bodies[i], dt);
}

int main(void) {
    Body bodies[PLANETS + 1] = {{.mass = 1}};
    for (int i = 1; i <= PLANETS; i++) {
        double root = 1 + 0.3 * i, side = i % 2 * 2 - 1;
        bodies[i] = (Body){.x = side * root * root, .z = 0.01 * i, .vy = side / root, .mass = 0.000002 * i};
    }
    for (int step = 0; step < STEPS; step++) advance(bodies, PLANETS + 1, 0.001);

    double sum = 0;
    for (int i = 0; i <= PLANETS; i++) sum += bodies[i].x + bodies[i].y + bodies[i].z;
    printf("nbody %.3f\n", sum);
}

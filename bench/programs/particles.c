// Stresses spawning and killing objects in an array with appends and ordered removal.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 14000, EMITTERS = 16 };
static const double DT = 0.015625;

static unsigned seed = 20240607;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

typedef struct {
    double x, y, vx, vy;
    int life;
} Particle;

static Particle *particle_new(double origin) {
    Particle *self = malloc(sizeof *self);
    self->x = origin;
    self->y = 1;
    self->vx = (roll(200) - 100) * 0.02;
    self->vy = roll(100) * 0.05;
    self->life = 4 + roll(24);
    return self;
}

static bool particle_update(Particle *self, double dt) {
    self->vy -= 40 * dt;
    self->x += self->vx * dt;
    self->y += self->vy * dt;
    if (self->y < 0) {
        self->y = -self->y;
        self->vy *= -0.5;
    }
    return --self->life > 0;
}

typedef struct {
    Particle **particles;
    int count, capacity, killed;
    double origin, landed;
} Emitter;

static void emitter_update(Emitter *self, double dt) {
    for (int burst = roll(16); burst > 0; burst--) {
        if (self->count == self->capacity) {
            self->capacity = 2 * self->capacity + 8;
            self->particles = realloc(self->particles, self->capacity * sizeof(Particle *));
        }
        self->particles[self->count++] = particle_new(self->origin);
    }
    for (int i = self->count - 1; i >= 0; i--) {
        Particle *particle = self->particles[i];
        if (particle_update(particle, dt)) continue;
        self->landed += particle->x + particle->y;
        self->killed++;
        self->count--;
        memmove(self->particles + i, self->particles + i + 1, (self->count - i) * sizeof(Particle *));
        free(particle);
    }
}

int main(void) {
    Emitter *emitters[EMITTERS];
    for (int i = 0; i < EMITTERS; i++) {
        emitters[i] = malloc(sizeof(Emitter));
        *emitters[i] = (Emitter){.origin = i};
    }
    for (int frame = 0; frame < FRAMES; frame++)
        for (int i = 0; i < EMITTERS; i++) emitter_update(emitters[i], DT);

    int killed = 0;
    double landed = 0;
    for (int i = 0; i < EMITTERS; i++) {
        killed += emitters[i]->killed;
        landed += emitters[i]->landed;
    }
    printf("particles %d %.4f\n", killed, landed);
}

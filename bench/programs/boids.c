// Stresses vec3 operators and temporaries in an all-pairs flocking loop.
#include <math.h>
#include <stdio.h>

enum { FRAMES = 340, BOIDS = 200 };
static const float SIGHT_SQUARED = 100, MAX_SPEED = 4;

static unsigned seed = 20240607;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

typedef struct {
    float x, y, z;
} vec3;

static inline vec3 add(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec3 sub(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec3 mul(vec3 a, float s) { return (vec3){a.x * s, a.y * s, a.z * s}; }
static inline vec3 divide(vec3 a, float s) { return (vec3){a.x / s, a.y / s, a.z / s}; }
static inline float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float length(vec3 a) { return sqrtf(dot(a, a)); }

static vec3 scatter(float scale) {
    int x = roll(201) - 100, y = roll(201) - 100, z = roll(201) - 100;
    return mul((vec3){x, y, z}, scale);
}

typedef struct {
    vec3 position, velocity, steering;
} Boid;

static void steer(Boid *self, const Boid *flock, int count) {
    vec3 cohesion = {0}, alignment = {0}, separation = {0};
    float total = 0;
    for (int i = 0; i < count; i++) {
        const Boid *other = &flock[i];
        if (other == self) continue;
        vec3 offset = sub(other->position, self->position);
        float squared = dot(offset, offset);
        if (squared >= SIGHT_SQUARED) continue;
        float weight = 1 - squared / SIGHT_SQUARED;
        cohesion = add(cohesion, mul(offset, weight));
        alignment = add(alignment, mul(sub(other->velocity, self->velocity), weight));
        separation = sub(separation, mul(offset, weight / (squared + 1)));
        total += weight;
    }
    vec3 follow = divide(add(mul(cohesion, 0.25f), alignment), total + 1);
    self->steering = sub(add(follow, mul(separation, 0.5f)), mul(self->position, 0.0625f));
}

static void move(Boid *self, float dt) {
    self->velocity = add(self->velocity, mul(self->steering, dt));
    float speed = length(self->velocity);
    if (speed > MAX_SPEED) self->velocity = mul(self->velocity, MAX_SPEED / speed);
    self->position = add(self->position, mul(self->velocity, dt));
}

int main(void) {
    static Boid flock[BOIDS];
    for (int i = 0; i < BOIDS; i++) {
        flock[i].position = scatter(0.125f);
        flock[i].velocity = scatter(0.03125f);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < BOIDS; i++) steer(&flock[i], flock, BOIDS);
        for (int i = 0; i < BOIDS; i++) move(&flock[i], 0.015625f);
    }

    double spread = 0, speed = 0;
    for (int i = 0; i < BOIDS; i++) {
        spread += length(flock[i].position);
        speed += length(flock[i].velocity);
    }
    printf("boids %.1f %.1f\n", spread, speed);
}

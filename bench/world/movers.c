/* The work of scenes/movers.json as a plain loop over structs that hold the same data. Usage: movers STEPS */
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100000 };

typedef struct vec3 {
    float x, y, z;
} vec3;

typedef struct mover {
    vec3 position, rotation, scale, velocity;
} mover;

static void update(mover *self, float dt) {
    self->position.x += self->velocity.x * dt;
    self->position.y += self->velocity.y * dt;
    self->position.z += self->velocity.z * dt;
}

int main(int count, char **words) {
    mover *movers = count == 2 ? calloc(COUNT, sizeof *movers) : NULL;
    if (!movers) return 2;
    for (int i = 0; i < COUNT; i++) movers[i].velocity = (vec3){(float)(i % 7), (float)(i % 5), (float)(i % 3)};
    for (int step = atoi(words[1]); step > 0; step--)
        for (int i = 0; i < COUNT; i++) update(&movers[i], 1.0f / 60);
    float sum = 0;
    for (int i = 0; i < COUNT; i++) sum += movers[i].position.x + movers[i].position.y + movers[i].position.z;
    printf("%g\n", sum);
    free(movers);
    return 0;
}

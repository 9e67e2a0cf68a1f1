#include "game.h"

#include <cherub/binding.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef BY_HAND
#define CHB_DEFINE_MODULES
#include "game_api.h"
#define THINK(cx, ...) chb_dispatch_Brain_Think(cx, __VA_ARGS__)
#define STEER(cx, ...) chb_dispatch_Brain_Steer(cx, __VA_ARGS__)
#define POWER(self, bonus) chb_dispatch_Unit_Power((self)->base.context, self, bonus)
#else
#include "game_reflected.h"
#define THINK(cx, ...) CHB_DISPATCH(Brain, Think, cx, __VA_ARGS__)
#define STEER(cx, ...) CHB_DISPATCH(Brain, Steer, cx, __VA_ARGS__)
#define POWER(self, bonus) CHB_DISPATCH(Unit, Power, self, bonus)
#endif

enum { CAPACITY = 128 };

int score;
Vec gravity;
chb_string level;
const int most_players = MOST_PLAYERS;

static struct {
    Body bodies[CAPACITY];
    Health healths[CAPACITY];
    uint32_t generations[CAPACITY];
    bool is_alive[CAPACITY];
    Brain *brains[CAPACITY];
    struct {
        Timer run;
        void *user;
    } timers[CAPACITY];
    int health_count, timer_count, texture_count;
} game;

void game_reset(void) {
    memset(&game, 0, sizeof game);
    score = 7;
    gravity = (Vec){0, -10, 0};
}

Vec vec_make(float x, float y, float z) { return (Vec){x, y, z}; }
Vec vec_add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec vec_subtract(const Vec *a, const Vec *b) { return vec_add(*a, vec_negate(*b)); }
Vec vec_negate(Vec a) { return vec_scale(a, -1); }
Vec vec_scale(Vec a, float factor) { return (Vec){a.x * factor, a.y * factor, a.z * factor}; }
Vec vec_inverse(float dividend, Vec a) { return (Vec){dividend / a.x, dividend / a.y, dividend / a.z}; }
bool vec_equals(Vec a, Vec b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
int vec_order(Vec a, Vec b) { return (a.x > b.x) - (a.x < b.x); }
void vec_flatten(Vec *self) { self->y = 0; }
float vec_sum(const Vec *self) { return self->x + self->y + self->z; }

Label label_join(chb_context *cx, const Label *a, const char *suffix) {
    char text[128];
    snprintf(text, sizeof text, "%s%s", chb_string_text(&a->text), suffix);
    return (Label){chb_string_from_text(cx, text), a->size + 1};
}

Hit hit_later(Hit self, float delay) { return (Hit){self.time + delay, key_opposite(self.key), !self.is_critical}; }
Key key_opposite(Key key) { return key == KEY_Up ? KEY_Down : KEY_Up; }
const char *skip(const char *text, uint8_t count) { return count > strlen(text) ? NULL : text + count; }
int read_score(void) { return score; }

void split(double number, int *whole, double *fraction) {
    *whole = (int)number;
    *fraction = number - *whole;
}

Body *body_create(void) {
    int number = 0;
    while (game.bodies[number].is_used) number++;
    game.bodies[number] = (Body){.is_used = true, .mass = 1, .number = number};
    return &game.bodies[number];
}

Body *body_find(int number) { return game.bodies[number].is_used ? &game.bodies[number] : NULL; }
int body_number(const Body *self) { return self->number; }
float body_pull(const Body *self, const Body *other) { return other ? self->mass * other->mass : -1; }

void body_destroy(chb_context *cx, Body *self) {
    chb_revoke(cx, self);
    self->is_used = false;
}

Texture *texture_load(int width) {
    Texture *texture = malloc(sizeof *texture);
    if (!texture) abort();
    *texture = (Texture){1, width};
    game.texture_count++;
    return texture;
}

void texture_retain(Texture *self) { self->references++; }
Texture *texture_same(Texture *self) { return self; }
int texture_width(const Texture *self) { return self->width; }
int texture_count(void) { return game.texture_count; }

void texture_release(Texture *self) {
    if (--self->references) return;
    game.texture_count--;
    free(self);
}

Health *health_find(chb_context *cx, HealthId id) {
    (void)cx;
    for (Health *health = game.healths; health < game.healths + game.health_count; health++)
        if (memcmp(&health->entity, &id.entity, sizeof id.entity) == 0) return health;
    return NULL;
}

void health_damage(Health *self, int amount) { self->points -= amount; }

chb_string health_to_key(chb_context *cx, HealthId self) {
    char key[32];
    snprintf(key, sizeof key, "health number %u", self.entity.index);
    return chb_string_from_text(cx, key);
}

HealthId health_from_key(const char *key) {
    const uint32_t index = (uint32_t)strtoul(key + strcspn(key, "0123456789"), NULL, 10);
    return (HealthId){{index, game.generations[index]}};
}

Entity entity_spawn(int points) {
    uint32_t index = 0;
    while (game.is_alive[index]) index++;
    game.is_alive[index] = true;
    const Entity entity = {index, ++game.generations[index]};
    game.healths[game.health_count++] = (Health){.entity = entity, .points = points};
    return entity;
}

int entity_destroy(Entity self) {
    *health_find(NULL, entity_health(self)) = game.healths[game.health_count - 1];
    game.is_alive[self.index] = false;
    return --game.health_count;
}

HealthId entity_health(Entity self) { return (HealthId){self}; }
Body *entity_body(Entity self) { return body_find((int)self.index); }

void entity_set_brain(chb_context *cx, Entity self, Brain *brain) {
    Brain *old = game.brains[self.index];
    chb_retain((chb_object *)brain);
    game.brains[self.index] = brain;
    chb_release(cx, (chb_object *)old);
}

Brain *entity_script(Entity self, const char *class_name) {
    Brain *brain = game.brains[self.index];
    return brain && (!*class_name || strcmp(brain->object.type->name, class_name) == 0) ? brain : NULL;
}

int entity_think(chb_context *cx, Entity self) {
    Brain *brain = game.brains[self.index];
    const int thought = THINK(cx, brain, "the weather on the planet", entity_body(self));
    return thought + (int)STEER(cx, brain, vec_make(1, 2, 3)).z;
}

int timer_add(Timer timer, void *user) {
    game.timers[game.timer_count].run = timer;
    game.timers[game.timer_count].user = user;
    return game.timer_count++;
}

void timer_remove(int number) {
    game.timers[number].run = NULL;
    chb_callback_release(game.timers[number].user);
}

int timers_tick(int tick) {
    int total = 0;
    for (int i = 0; i < game.timer_count; i++)
        if (game.timers[i].run) total += game.timers[i].run(tick, "tick", game.timers[i].user);
    return total;
}

int repeat(int count, Timer timer, void *user) {
    int total = 0;
    for (int i = 0; i < count; i++) total += timer(i, "again", user);
    return total;
}

int numbers_sum(const Numbers *numbers) {
    int total = 0;
    for (size_t i = 0; i < numbers->length; i++) total += ((const int *)numbers->items)[i];
    return total;
}

int Unit_Total(const Unit *self) { return numbers_sum(self->scores); }
void Unit_End(Unit *self) { score += self->armour; }
int unit_times(int factor, const Unit *unit) { return factor * unit->armour; }
int Unit_Strike(Unit *self) { return POWER(self, 1); }
int Unit_Power(Unit *self, int bonus) { return self->armour + bonus; }
void Unit_Rest(Unit *self) { self->armour++; }
int Tank_Power(Tank *self, int bonus) { return self->shells + bonus; }

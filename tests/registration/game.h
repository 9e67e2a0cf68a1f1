/* A small engine that knows almost nothing of Cherub. The annotations describe it as game_api.h does by hand. */
#ifndef GAME_H
#define GAME_H

#include <cherub/annotations.h>
#include <cherub/array.h>
#include <cherub/string.h>

typedef struct CHB_STRUCT(Name = "vec3") Vec {
    CHB_PROPERTY() float x;
    CHB_PROPERTY() float y;
    CHB_PROPERTY() float z;
} Vec;

CHB_FUNCTION(Constructor) Vec vec_make(float x, float y, float z);
CHB_FUNCTION(Operator = "+") Vec vec_add(Vec a, Vec b);
CHB_FUNCTION(Operator = "-") Vec vec_subtract(const Vec *a, const Vec *b);
CHB_FUNCTION(Operator = "-") Vec vec_negate(Vec a);
CHB_FUNCTION(Operator = "*") Vec vec_scale(Vec a, float factor);
CHB_FUNCTION(Operator = "/") Vec vec_inverse(float dividend, Vec a);
CHB_FUNCTION(Operator = "==") bool vec_equals(Vec a, Vec b);
CHB_FUNCTION(Operator = "<=>") int vec_order(Vec a, Vec b);
CHB_FUNCTION(Name = "Flatten") void vec_flatten(Vec *self);
CHB_FUNCTION(Name = "get_sum", Accessor) float vec_sum(const Vec *self);

typedef enum CHB_ENUM(Namespace = "Input", Prefix = "KEY_") Key { KEY_Up = 3, KEY_Down = -1 } Key;

/* Mixed, so that it travels in registers of two kinds. */
typedef struct CHB_STRUCT() Hit {
    CHB_PROPERTY() float time;
    CHB_PROPERTY() Key key;
    CHB_PROPERTY() bool is_critical;
} Hit;

typedef struct CHB_STRUCT() Label {
    CHB_PROPERTY() chb_string text;
    CHB_PROPERTY() int size;
} Label;

CHB_FUNCTION(Operator = "+") Label label_join(chb_context *cx, const Label *a, const char *suffix);
CHB_FUNCTION(Name = "Later", Defaults(delay = 0.5)) Hit hit_later(Hit self, float delay);
CHB_FUNCTION(Name = "Opposite", Namespace = "Input") Key key_opposite(Key key);
CHB_FUNCTION(Name = "Split") void split(double number, int *whole, double *fraction);
CHB_FUNCTION(Name = "Skip") const char *skip(const char *text, uint8_t count);

#define MOST_PLAYERS 4
CHB_PROPERTY(Namespace = "Game") extern int score;
CHB_PROPERTY() extern Vec gravity;
CHB_PROPERTY() extern chb_string level;
CHB_PROPERTY(Name = "LEAST") static const int64_t least = INT64_MIN;
CHB_PROPERTY(Name = "THIRD") static const double one_third = -1.0 / 3;
CHB_PROPERTY(Name = "FIRE") static const Key fire = KEY_Down;
CHB_PROPERTY(Name = "MOST_PLAYERS") extern const int most_players;
CHB_FUNCTION(Name = "ReadScore", Pure) int read_score(void);

/* Bodies are in a pool that the host owns. */
typedef struct CHB_CLASS(Host) Body {
    bool is_used;
    CHB_PROPERTY() float mass;
    CHB_PROPERTY() Vec position;
    CHB_PROPERTY(ReadOnly) int number;
} Body;

CHB_FUNCTION(Name = "CreateBody") Body *body_create(void);
CHB_FUNCTION(FromKey, Private) Body *body_find(int number);
CHB_FUNCTION(ToKey, Private) int body_number(const Body *self);
CHB_FUNCTION(Name = "Destroy") void body_destroy(chb_context *cx, Body *self);
CHB_FUNCTION(Name = "Pull") float body_pull(const Body *self, const Body *other);

/* The host counts textures by itself, and scripts cannot see inside. */
typedef struct CHB_CLASS(Host, Retain = "texture_retain", Release = "texture_release") Texture {
    int references, width;
} Texture;

void texture_retain(Texture *self);
void texture_release(Texture *self);
CHB_FUNCTION(Name = "LoadTexture", Owned) Texture *texture_load(int width);
CHB_FUNCTION(Name = "Same") Texture *texture_same(Texture *self);
CHB_FUNCTION(Name = "get_width", Accessor) int texture_width(const Texture *self);
CHB_FUNCTION(Name = "CountTextures") int texture_count(void);

/* Components are packed, so removing one moves another. */
typedef struct CHB_STRUCT() Entity {
    uint32_t index, generation;
} Entity;

typedef struct CHB_STRUCT(Name = "Health") HealthId {
    Entity entity;
} HealthId;

typedef struct CHB_STRUCT() Health {
    Entity entity;
    CHB_PROPERTY() int points;
    CHB_PROPERTY() Vec knock;
} Health;

CHB_FUNCTION(Resolver) Health *health_find(chb_context *cx, HealthId id);
CHB_FUNCTION(Name = "Damage") void health_damage(Health *self, int amount);
CHB_FUNCTION(ToKey, Private) chb_string health_to_key(chb_context *cx, HealthId self);
CHB_FUNCTION(FromKey, Private) HealthId health_from_key(const char *key);
CHB_FUNCTION(Name = "Spawn") Entity entity_spawn(int points);
CHB_FUNCTION(Name = "Destroy", Contained) int entity_destroy(Entity self);
CHB_FUNCTION(Name = "Get<Health>") HealthId entity_health(Entity self);
CHB_FUNCTION(Name = "Get<Body>") Body *entity_body(Entity self);

typedef struct CHB_CLASS(Interface) Brain {
    chb_object object;
} Brain;

CHB_EVENT(Abstract) int Brain_Think(Brain *self, const char *about, Body *body);
CHB_EVENT(Abstract) Vec Brain_Steer(Brain *self, Vec towards);
CHB_FUNCTION(Name = "SetBrain") void entity_set_brain(chb_context *cx, Entity self, Brain *brain);
CHB_FUNCTION(Name = "GetScript", Generic) Brain *entity_script(Entity self, const char *class_name);
CHB_FUNCTION(Name = "Think") int entity_think(chb_context *cx, Entity self);

typedef int (*Timer)(int tick, const char *label, void *user);
CHB_FUNCTION(Name = "AddTimer", Keeps) int timer_add(Timer timer, void *user);
CHB_FUNCTION(Name = "RemoveTimer") void timer_remove(int number);
CHB_FUNCTION(Name = "Tick") int timers_tick(int tick);
CHB_FUNCTION(Name = "Repeat") int repeat(int count, Timer timer, void *user);

typedef chb_array Numbers;

typedef struct CHB_CLASS(Blueprintable) Unit {
    chb_base base;
    CHB_PROPERTY(EditAnywhere, Range(0, 200), Default = 100) int armour;
    CHB_PROPERTY(Default = "a unit with a long name") chb_string name;
    CHB_PROPERTY(Element = "int") Numbers *scores;
    CHB_PROPERTY() struct Unit *friend;
} Unit;

CHB_FUNCTION(Destructor) void Unit_End(Unit *self);
CHB_FUNCTION(Operator = "*") int unit_times(int factor, const Unit *unit);
CHB_FUNCTION() int Unit_Total(const Unit *self);
CHB_FUNCTION() int Unit_Strike(Unit *self);
CHB_EVENT() int Unit_Power(Unit *self, int bonus);
CHB_EVENT() void Unit_Rest(Unit *self);

typedef struct CHB_CLASS(Blueprintable) Tank {
    Unit base;
    CHB_PROPERTY() int shells;
} Tank;

CHB_FUNCTION(Name = "Sum") int numbers_sum(CHB_PROPERTY(Element = "int") const Numbers *numbers);

/* A value type that names a class with children. */
typedef struct CHB_STRUCT() Target {
    CHB_PROPERTY() Unit *unit;
} Target;

CHB_EVENT(Override) int Tank_Power(Tank *self, int bonus);

void game_reset(void);

#endif

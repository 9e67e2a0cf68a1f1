// Stresses interface calls, overridden methods and switches on enums in enemy AI.
#include <stdio.h>

enum { TICKS = 6000, GUARDS = 1000 };

static unsigned seed = 20240607;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

typedef enum { NOTHING, NOISE, SIGHTING, HIT } Stimulus;
typedef enum { IDLE, PATROL, CHASE, ATTACK, FLEE } Mode;

typedef struct Guard Guard;

typedef struct {
    int (*speed)(const Guard *);
    int (*damage)(const Guard *);
} GuardKind;

struct Guard {
    const GuardKind *kind;
    Mode mode;
    int health, timer, distance, score;
};

static int guard_speed(const Guard *guard) { return 2; }
static int guard_damage(const Guard *guard) { return 5; }
static int scout_speed(const Guard *guard) { return 4; }
static int brute_speed(const Guard *guard) { return 1; }
static int brute_damage(const Guard *guard) { return 9 + guard->health / 25; }

static const GuardKind kinds[] = {
    {guard_speed, guard_damage},
    {scout_speed, guard_damage},
    {brute_speed, brute_damage},
};

static void idle_enter(Guard *guard) { guard->timer = 4; }

static Mode idle_update(Guard *guard, Stimulus stimulus) {
    if (guard->health < 100) guard->health += 5;
    switch (stimulus) {
    case NOISE: return PATROL;
    case SIGHTING:
    case HIT: return CHASE;
    default: return --guard->timer > 0 ? IDLE : PATROL;
    }
}

static void patrol_enter(Guard *guard) { guard->timer = 12; }

static Mode patrol_update(Guard *guard, Stimulus stimulus) {
    guard->score += guard->kind->speed(guard);
    switch (stimulus) {
    case NOISE: guard->timer += 2; break;
    case SIGHTING: return CHASE;
    case HIT: guard->health -= 10; return ATTACK;
    default: break;
    }
    return --guard->timer > 0 ? PATROL : IDLE;
}

static void chase_enter(Guard *guard) { guard->distance = 8 + roll(16); }

static Mode chase_update(Guard *guard, Stimulus stimulus) {
    guard->distance -= guard->kind->speed(guard);
    if (stimulus == HIT) guard->health -= 10;
    if (guard->health < 30) return FLEE;
    return guard->distance > 0 ? CHASE : ATTACK;
}

static void attack_enter(Guard *guard) { guard->timer = 6; }

static Mode attack_update(Guard *guard, Stimulus stimulus) {
    switch (stimulus) {
    case HIT: guard->health -= 25; break;
    case NOISE: break;
    default: guard->score += guard->kind->damage(guard);
    }
    if (guard->health < 30) return FLEE;
    return --guard->timer > 0 ? ATTACK : IDLE;
}

static void flee_enter(Guard *guard) { guard->distance = 0; }

static Mode flee_update(Guard *guard, Stimulus stimulus) {
    guard->distance += guard->kind->speed(guard);
    if (guard->distance < 16) return FLEE;
    guard->health = 70;
    return IDLE;
}

static const struct {
    void (*enter)(Guard *);
    Mode (*update)(Guard *, Stimulus);
} states[] = {
    {idle_enter, idle_update},     {patrol_enter, patrol_update}, {chase_enter, chase_update},
    {attack_enter, attack_update}, {flee_enter, flee_update},
};

static Stimulus sense(void) {
    switch (roll(16)) {
    case 0:
    case 1: return NOISE;
    case 2: return SIGHTING;
    case 3: return HIT;
    }
    return NOTHING;
}

int main(void) {
    static Guard guards[GUARDS];
    for (int i = 0; i < GUARDS; i++) guards[i] = (Guard){.kind = &kinds[roll(3)], .mode = IDLE, .health = 100};

    int transitions = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < GUARDS; i++) {
            Guard *guard = &guards[i];
            Mode next = states[guard->mode].update(guard, sense());
            if (next == guard->mode) continue;
            guard->mode = next;
            states[next].enter(guard);
            transitions++;
        }
    }

    int checksum = 0;
    for (int i = 0; i < GUARDS; i++) checksum = (checksum * 31 + guards[i].score) % 1000003;
    printf("state_machine %d %d\n", checksum, transitions);
}

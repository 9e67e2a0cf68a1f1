// Stresses calls through function pointers: free functions and bound methods that come and go.
#include <stdio.h>

enum { EVENTS = 2400000, UNITS = 24 };

static unsigned seed = 20240607;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

enum { DAMAGE, HEAL, LOOT, TOPICS, LISTENERS = UNITS / TOPICS };

typedef struct {
    int source, amount;
} Event;
typedef void Callback(void *object, const Event *event);
typedef struct {
    Callback *call;
    void *object;
} Handler;
typedef struct {
    Handler handlers[LISTENERS + 2];
    int count;
} Signal;

static void connect(Signal *signal, Handler handler) { signal->handlers[signal->count++] = handler; }

static void emit(const Signal *signal, const Event *event) {
    for (int i = 0, count = signal->count; i < count; i++) signal->handlers[i].call(signal->handlers[i].object, event);
}

typedef struct {
    int id, health, gold, deaths;
} Unit;

static void on_damage(void *object, const Event *event) {
    Unit *unit = object;
    if (event->source == unit->id) return;
    unit->health -= event->amount;
    if (unit->health > 0) return;
    unit->health = 100;
    unit->deaths++;
}

static void on_heal(void *object, const Event *event) {
    Unit *unit = object;
    unit->health += event->amount / 2;
    if (unit->health > 100) unit->health = 100;
}

static void on_loot(void *object, const Event *event) {
    Unit *unit = object;
    unit->gold += event->source == unit->id ? event->amount : 1;
}

static Handler handler_for(Unit *unit, int topic) {
    return (Handler){topic == DAMAGE ? on_damage : topic == HEAL ? on_heal : on_loot, unit};
}

static int journal, criticals, healed, treasure;

static void record(void *unused, const Event *event) {
    journal = (journal * 31 + event->source + event->amount) % 1000003;
}

static void count_critical(void *unused, const Event *event) { criticals += event->amount > 15; }
static void count_heal(void *unused, const Event *event) { healed += event->amount; }
static void count_loot(void *unused, const Event *event) { treasure += event->amount; }

int main(void) {
    Unit units[UNITS];
    for (int i = 0; i < UNITS; i++) units[i] = (Unit){.id = i, .health = 100};
    Signal signals[TOPICS] = {0};
    for (int topic = 0; topic < TOPICS; topic++) {
        for (int i = 0; i < LISTENERS; i++) connect(&signals[topic], handler_for(&units[topic * LISTENERS + i], topic));
        connect(&signals[topic], (Handler){record, NULL});
    }
    connect(&signals[DAMAGE], (Handler){count_critical, NULL});
    connect(&signals[HEAL], (Handler){count_heal, NULL});
    connect(&signals[LOOT], (Handler){count_loot, NULL});

    for (int i = 0; i < EVENTS; i++) {
        int topic = roll(TOPICS), source = roll(UNITS), amount = roll(20);
        emit(&signals[topic], &(Event){source, amount});
        if (i % 8 == 0) signals[topic].handlers[roll(LISTENERS)] = handler_for(&units[source], topic);
    }

    int checksum = journal;
    for (int i = 0; i < UNITS; i++)
        checksum = (checksum * 31 + units[i].health + units[i].gold + units[i].deaths) % 1000003;
    printf("events %d %d %d %d\n", checksum, criticals, healed, treasure);
}

// Stresses dictionary lookups, inserts and deletes with string keys.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACTIONS = 2000000, BAGS = 16, MATERIALS = 8, SHAPES = 10, KINDS = MATERIALS * SHAPES };

static unsigned seed = 20240607;

static int roll(int bound) {
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 16) % bound;
}

// A chained hash table that owns copies of its string keys.
enum { BUCKETS = 128 };

typedef struct Entry {
    struct Entry *next;
    union {
        int number;
        void *object;
    };
    char key[];
} Entry;

typedef struct {
    Entry *buckets[BUCKETS];
} Map;

static Entry **map_link(Map *map, const char *key) {
    unsigned hash = 5381;
    for (const char *c = key; *c; c++) hash = hash * 33 + (unsigned char)*c;
    Entry **link = &map->buckets[hash % BUCKETS];
    while (*link && strcmp((*link)->key, key) != 0) link = &(*link)->next;
    return link;
}

static Entry *map_find(Map *map, const char *key) { return *map_link(map, key); }

static Entry *map_insert(Map *map, const char *key) {
    Entry **link = map_link(map, key);
    if (*link) return *link;
    size_t size = strlen(key) + 1;
    Entry *entry = malloc(sizeof *entry + size);
    entry->next = NULL;
    entry->object = NULL;
    memcpy(entry->key, key, size);
    return *link = entry;
}

static void map_unlink(Entry **link) {
    Entry *entry = *link;
    *link = entry->next;
    free(entry);
}

typedef struct {
    int price;
} Item;
typedef struct {
    Map counts;
    int gold;
} Bag;

static Map catalog;

static int price(const char *name) { return ((Item *)map_find(&catalog, name)->object)->price; }

static void add(Bag *bag, const char *name, int amount) { map_insert(&bag->counts, name)->number += amount; }

static bool take(Bag *bag, const char *name, int amount) {
    Entry **link = map_link(&bag->counts, name), *held = *link;
    if (!held || held->number < amount) return false;
    if (held->number == amount)
        map_unlink(link);
    else
        held->number -= amount;
    return true;
}

static int worth(const Bag *bag) {
    int sum = bag->gold;
    for (int i = 0; i < BUCKETS; i++)
        for (Entry *held = bag->counts.buckets[i]; held; held = held->next) sum += held->number * price(held->key);
    return sum;
}

int main(void) {
    const char *materials[] = {"oak", "iron", "steel", "silver", "obsidian", "dragonbone", "glass", "moonstone"};
    const char *shapes[] = {"sword", "axe", "shield", "helmet", "ring", "arrow", "gauntlets", "amulet", "bow", "key"};
    char names[KINDS][32];
    for (int i = 0; i < KINDS; i++) {
        snprintf(names[i], sizeof names[i], "%s_%s", materials[i / SHAPES], shapes[i % SHAPES]);
        Item *item = malloc(sizeof *item);
        item->price = 1 + roll(50);
        map_insert(&catalog, names[i])->object = item;
    }
    Bag *bags[BAGS];
    for (int i = 0; i < BAGS; i++) bags[i] = calloc(1, sizeof(Bag));

    int checksum = 0;
    for (int action = 0; action < ACTIONS; action++) {
        Bag *bag = bags[roll(BAGS)];
        const char *name = names[roll(KINDS)];
        int amount = 1 + roll(3), choice = roll(8);
        if (choice < 2) {
            add(bag, name, amount);
        } else if (choice < 5) {
            if (take(bag, name, amount)) bag->gold += amount * price(name);
        } else if (choice < 7) {
            if (take(bag, name, amount)) add(bags[roll(BAGS)], name, amount);
        } else if (map_find(&bag->counts, name)) {
            bag->gold++;
        }
        if (action % 200 == 0) checksum = (checksum * 31 + worth(bag)) % 1000003;
    }
    printf("inventory %d\n", checksum);
}

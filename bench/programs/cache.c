// Stresses handles that point both ways, and their cycles: an ordered tree and a recency list index the same records.
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 1200000, CAPACITY = 3000, KEYS = 6000, SESSIONS = 12 };

typedef struct Record {
    int key, priority, hits;
    struct Record *left, *right, *older, *newer;
} Record;

typedef struct {
    Record *root, ends;
    int count;
} Cache;

static Record *insert(Record *tree, Record *record) {
    if (!tree) return record;
    if (record->key < tree->key) {
        Record *child = tree->left = insert(tree->left, record);
        if (child->priority <= tree->priority) return tree;
        tree->left = child->right;
        child->right = tree;
        return child;
    }
    Record *child = tree->right = insert(tree->right, record);
    if (child->priority <= tree->priority) return tree;
    tree->right = child->left;
    child->left = tree;
    return child;
}

static Record *merge(Record *low, Record *high) {
    if (!low || !high) return low ? low : high;
    if (low->priority > high->priority) {
        low->right = merge(low->right, high);
        return low;
    }
    high->left = merge(low, high->left);
    return high;
}

static Record *without(Record *tree, int key) {
    if (tree->key == key) return merge(tree->left, tree->right);
    if (key < tree->key)
        tree->left = without(tree->left, key);
    else
        tree->right = without(tree->right, key);
    return tree;
}

static void unlink_record(const Record *record) {
    record->older->newer = record->newer;
    record->newer->older = record->older;
}

static void evict(Cache *cache) {
    Record *oldest = cache->ends.newer;
    unlink_record(oldest);
    cache->root = without(cache->root, oldest->key);
    cache->count--;
    free(oldest);
}

static int touch(Cache *cache, int key, int priority) {
    Record *record = cache->root;
    while (record && record->key != key) record = key < record->key ? record->left : record->right;
    if (record) {
        unlink_record(record);
    } else {
        record = malloc(sizeof *record);
        *record = (Record){.key = key, .priority = priority};
        cache->root = insert(cache->root, record);
        if (++cache->count > CAPACITY) evict(cache);
    }
    record->older = cache->ends.older;
    record->newer = &cache->ends;
    record->older->newer = record;
    cache->ends.older = record;
    return ++record->hits;
}

static void free_tree(Record *tree) {
    if (!tree) return;
    free_tree(tree->left);
    free_tree(tree->right);
    free(tree);
}

int main(void) {
    int seed = 1, checksum = 0;
    for (int session = 0; session < SESSIONS; session++) {
        Cache cache = {.ends = {.older = &cache.ends, .newer = &cache.ends}};
        for (int step = 0; step < STEPS / SESSIONS; step++) {
            seed = (seed * 1103 + 12345) % 1000003;
            checksum = (checksum * 31 + touch(&cache, seed % KEYS, seed * 977 % 65521)) % 1000003;
        }
        free_tree(cache.root);
    }
    printf("cache %d\n", checksum);
}

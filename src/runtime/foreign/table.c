#include "table.h"

enum { FIRST_BUCKET_COUNT = 64 };

static chb_foreign_link **bucket_of(const chb_foreign_table *table, uintptr_t key) {
    return &table->buckets[(size_t)((uint64_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (table->bucket_count - 1)];
}

static void insert(const chb_foreign_table *table, chb_foreign_link *link) {
    chb_foreign_link **bucket = bucket_of(table, link->key);
    link->next = *bucket;
    *bucket = link;
}

/* Null if it holds no more. */
static chb_object *take_reference(chb_foreign_link *link) {
    if (link->kind < CHB_LINK_CLOSURE) return NULL;
    const chb_closure *closure = (const chb_closure *)link;
    for (uint32_t i = 0; i < closure->count; i++) {
        chb_object *delegate = closure->delegates[i];
        closure->delegates[i] = NULL;
        if (delegate) return delegate;
    }
    return NULL;
}

/* A release may change the table, so the search of a bucket starts again after each. */
static bool release_references(chb_context *cx) {
    const chb_foreign_table *table = chb_runtime_of(cx)->foreign;
    bool held_something = false;
    for (size_t i = 0; i < table->bucket_count; i++)
        for (chb_foreign_link *link = table->buckets[i]; link;) {
            chb_object *held = take_reference(link);
            held_something |= held != NULL;
            chb_note_move(held);
            chb_release(cx, held);
            link = held ? table->buckets[i] : link->next;
        }
    return held_something;
}

static void free_links(chb_context *cx, chb_foreign_link *link) {
    for (chb_foreign_link *next; link; link = next) {
        next = link->next;
        if (link->kind == CHB_LINK_BLOCK || link->kind == CHB_LINK_TEXT)
            chb_free(cx, link, CHB_BLOCK_HEADER + ((chb_foreign_block *)link)->size + 1);
        else
            chb_free(cx, link, chb_closure_size(((chb_closure *)link)->count));
    }
}

static void destroy_table(chb_context *cx) {
    chb_foreign_table *table = chb_runtime_of(cx)->foreign;
    for (size_t i = 0; i < table->bucket_count; i++) free_links(cx, table->buckets[i]);
    free_links(cx, table->idle_closures);
    chb_free(cx, table->buckets, table->bucket_count * sizeof *table->buckets);
    chb_free(cx, table, sizeof *table);
}

static bool grow(chb_context *cx, chb_foreign_table *table) {
    const chb_foreign_table old = *table;
    const size_t count = old.bucket_count ? 2 * old.bucket_count : FIRST_BUCKET_COUNT;
    chb_foreign_link **buckets = chb_allocate(cx, count * sizeof *buckets);
    if (!buckets) return false;
    memset(buckets, 0, count * sizeof *buckets);
    table->buckets = buckets;
    table->bucket_count = count;
    for (size_t i = 0; i < old.bucket_count; i++)
        for (chb_foreign_link *link = old.buckets[i], *next; link; link = next) {
            next = link->next;
            insert(table, link);
        }
    chb_free(cx, old.buckets, old.bucket_count * sizeof *buckets);
    return true;
}

bool chb_foreign_table_add(chb_context *cx, chb_foreign_link *link, uint32_t kind, uintptr_t key) {
    chb_runtime *runtime = chb_runtime_of(cx);
    if (!runtime->foreign) {
        if (!(runtime->foreign = chb_allocate(cx, sizeof *runtime->foreign))) return false;
        *runtime->foreign = (chb_foreign_table){0};
        runtime->release_foreign = release_references;
        runtime->destroy_foreign = destroy_table;
    }
    chb_foreign_table *table = runtime->foreign;
    if (table->count == table->bucket_count && !grow(cx, table)) return false;
    *link = (chb_foreign_link){.key = key, .kind = kind};
    insert(table, link);
    table->count++;
    return true;
}

void chb_foreign_table_remove(chb_context *cx, chb_foreign_link *link) {
    if (!link->kind) return;
    chb_foreign_table *table = chb_runtime_of(cx)->foreign;
    chb_foreign_link **place = bucket_of(table, link->key);
    while (*place != link) place = &(*place)->next;
    *place = link->next;
    link->kind = 0;
    table->count--;
}

chb_foreign_link *chb_foreign_table_find(chb_context *cx, const chb_foreign_link *previous, uint32_t kind,
                                         uintptr_t key) {
    const chb_foreign_table *table = chb_runtime_of(cx)->foreign;
    if (!table || !table->count) return NULL;
    chb_foreign_link *link = previous ? previous->next : *bucket_of(table, key);
    while (link && (link->key != key || link->kind != kind)) link = link->next;
    return link;
}

/* A context's table of all that bound libraries point to. It exists from its first entry on. */
#ifndef CHERUB_RUNTIME_FOREIGN_TABLE_H
#define CHERUB_RUNTIME_FOREIGN_TABLE_H

#include "../internal.h"

#include <cherub/foreign.h>

enum { CHB_LINK_BLOCK = 1, CHB_LINK_TEXT, CHB_LINK_CLOSURE, CHB_LINK_CLOSURE_SET };

typedef struct chb_foreign_table {
    chb_foreign_link **buckets;
    size_t bucket_count, count;
    chb_foreign_link *idle_closures;
} chb_foreign_table;

/* Its bytes follow, at an offset that keeps their alignment. */
typedef struct chb_foreign_block {
    chb_foreign_link link;
    chb_context *cx;
    size_t size;
} chb_foreign_block;

enum { CHB_BLOCK_HEADER = (sizeof(chb_foreign_block) + 15) / 16 * 16 };

static inline size_t chb_closure_size(uint32_t count) { return sizeof(chb_closure) + count * sizeof(chb_object *); }

/* False, with an exception pending, if there is no memory. */
bool chb_foreign_table_add(chb_context *cx, chb_foreign_link *link, uint32_t kind, uintptr_t key);
/* Does nothing if it is in no table. */
void chb_foreign_table_remove(chb_context *cx, chb_foreign_link *link);
/* The next link of that kind and key after `previous`, or the first if that is null. */
chb_foreign_link *chb_foreign_table_find(chb_context *cx, const chb_foreign_link *previous, uint32_t kind,
                                         uintptr_t key);

#endif

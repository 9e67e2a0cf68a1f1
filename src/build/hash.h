/* The keys of the cache. */
#ifndef CHERUB_BUILD_HASH_H
#define CHERUB_BUILD_HASH_H

#include "build/files.h"

/* Zero is the hash of nothing. Each addition is a part of its own: "ab" and "c" differ from "a" and "bc". */
typedef struct chb_hash {
    uint64_t low, high;
} chb_hash;

void chb_hash_add(chb_hash *hash, const void *bytes, size_t size);
void chb_hash_add_text(chb_hash *hash, const char *text);
void chb_hash_add_names(chb_hash *hash, chb_names names);
/* Adds a program's place, size and time of change, which stand for its content. False if it does not exist. */
bool chb_hash_add_program(chb_hash *hash, const char *path);

static inline bool chb_hash_equal(chb_hash a, chb_hash b) { return a.low == b.low && a.high == b.high; }

#endif

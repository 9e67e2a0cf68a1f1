/* Results of slow steps, each in a file named by a hash of all that went into it, and by this build of Cherub.
 *
 * An entry appears in one step and ends with a checksum, so tools can share the folder without locks, and a damaged
 * entry is merely absent. The checksum is a C comment, which source files, objects and libraries all tolerate. */
#ifndef CHERUB_BUILD_CACHE_H
#define CHERUB_BUILD_CACHE_H

#include "build/files.h"
#include "build/hash.h"
#include "support/map.h"

typedef struct chb_cache {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    const char *folder; /* absolute */
    const char *scratch;
    chb_hash version;
    chb_map input_hashes;
    chb_names inputs;  /* its keys */
    int64_t opened_at; /* in nanoseconds */
    uint32_t scratch_count;
    bool is_temporary, has_grown;
} chb_cache;

/* Uses `project_folder`/.cherub, or the user's cache folder if the project is null or read-only, or else a temporary
 * folder. Reports when there is none. */
bool chb_cache_open(chb_cache *cache, chb_arena *arena, const char *project_folder, chb_hash version,
                    chb_diagnostics *diagnostics);
/* Removes the scratch folder and, if the cache has outgrown its limit, the entries that were used longest ago. */
void chb_cache_close(chb_cache *cache);

/* `kind` is the entry's file extension, without the dot. */
const char *chb_cache_path(chb_cache *cache, chb_hash key, const char *kind);
bool chb_cache_read(chb_cache *cache, chb_hash key, const char *kind, chb_bytes *content);
bool chb_cache_has(chb_cache *cache, chb_hash key, const char *kind);
/* Reports a failure. */
bool chb_cache_write(chb_cache *cache, chb_hash key, const char *kind, chb_bytes content);

/* For a step that learns which files it reads only by running. After the step, `record` notes their contents and adds
 * them to the key. Before it, `recall` does the same to the key if none of them has changed, and appends their names.
 */
void chb_cache_record_inputs(chb_cache *cache, chb_hash *key, chb_names inputs);
bool chb_cache_recall_inputs(chb_cache *cache, chb_hash *key, chb_names *inputs);

/* A new, empty folder that lasts until the cache is closed. Reports a failure, and gives null. */
const char *chb_cache_scratch(chb_cache *cache);

#endif

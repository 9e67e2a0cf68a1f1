#include "build/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { DEFAULT_LIMIT_MEGABYTES = 256, BLOCK_SIZE = 4096 };

#define CHECKSUM_FORMAT "\n/* %016" PRIx64 " */\n"
enum { CHECKSUM_SIZE = sizeof "\n/* 0123456789abcdef */\n" - 1 };

/* An entry's time is renewed this seldom, so that a warm start writes nothing. */
#define RENEWAL_PERIOD (60 * CHB_SECOND)
/* Younger entries are never removed, since another tool may be about to load them. */
#define GRACE_PERIOD (10 * RENEWAL_PERIOD)
#define ABANDONED_AFTER (24 * 3600 * CHB_SECOND)

static bool use_folder(chb_cache *cache, const char *folder) {
    if (!folder || chb_folder_create(folder) || !chb_path_allows(folder, W_OK | X_OK)) return false;
    cache->folder = chb_path_real(cache->arena, folder);
    return cache->folder != NULL;
}

static bool use_project_folder(chb_cache *cache, const char *project) {
    if (!project || !use_folder(cache, chb_path_join(cache->arena, project, ".cherub"))) return false;
    const char *ignore_list = chb_path_join(cache->arena, cache->folder, ".gitignore");
    /* Trying to write is the only sure test of some file systems. */
    return chb_file_exists(ignore_list) || chb_file_write(ignore_list, (chb_bytes){"*\n", 2}) == 0;
}

static bool use_user_folder(chb_cache *cache) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && caches[0] == '/') return use_folder(cache, chb_path_join(cache->arena, caches, "cherub"));
    return home && chb_folder_exists(home) && use_folder(cache, chb_path_join(cache->arena, home, ".cache/cherub"));
}

static bool use_temporary_folder(chb_cache *cache) {
    char folder[4096];
    size_t size = sizeof folder;
    if (uv_os_tmpdir(folder, &size)) return false;
    const char *prefix = chb_path_join(cache->arena, folder, "cherub-");
    return cache->is_temporary = use_folder(cache, chb_folder_create_unique(cache->arena, prefix));
}

bool chb_cache_open(chb_cache *cache, chb_arena *arena, const char *project_folder, chb_hash version,
                    chb_diagnostics *diagnostics) {
    *cache = (chb_cache){.arena = arena, .diagnostics = diagnostics, .version = version, .opened_at = chb_now()};
    if (use_project_folder(cache, project_folder) || use_user_folder(cache) || use_temporary_folder(cache)) return true;
    cache->folder = NULL;
    return chb_diagnose_error(diagnostics, (chb_location){0},
                              "there is no folder to write caches in; set XDG_CACHE_HOME to one");
}

typedef struct entry {
    const char *path;
    chb_file_status status;
} entry;

static int newest_first(const void *left, const void *right) {
    const int64_t a = ((const entry *)left)->status.written_at, b = ((const entry *)right)->status.written_at;
    return (a < b) - (a > b);
}

static uint64_t size_limit(void) {
    const char *megabytes = getenv("CHERUB_CACHE_MB");
    return (megabytes && *megabytes ? strtoull(megabytes, NULL, 10) : DEFAULT_LIMIT_MEGABYTES) << 20;
}

static void trim(chb_cache *cache) {
    const int64_t now = chb_now();
    LIST(entry) entries = {0};
    chb_names names;
    chb_folder_list(cache->arena, cache->folder, &names);
    FOR_EACH (i, names) {
        const char *name = names.items[i];
        entry found = {.path = chb_path_join(cache->arena, cache->folder, name)};
        if (chb_file_inspect(found.path, &found.status)) continue;
        if (strspn(name, "0123456789abcdef") == 2 * sizeof(chb_hash))
            APPEND(cache->arena, entries, found);
        else if ((strstr(name, "scratch-") == name || chb_path_ends_with(name, ".tmp")) &&
                 now - found.status.written_at > ABANDONED_AFTER)
            chb_path_remove(found.path);
    }
    if (entries.count) qsort(entries.items, entries.count, sizeof(entry), newest_first);
    const uint64_t limit = size_limit();
    uint64_t total = 0;
    FOR_EACH (i, entries) {
        const entry *found = &entries.items[i];
        total += found->status.size + BLOCK_SIZE;
        if (total > limit && now - found->status.written_at > GRACE_PERIOD) chb_path_remove(found->path);
    }
}

/* Trimming looks at every entry, which is too slow to follow each of many small builds. */
static bool is_time_to_trim(chb_cache *cache) {
    const char *stamp = chb_path_join(cache->arena, cache->folder, "trimmed");
    chb_file_status status;
    if (!chb_file_inspect(stamp, &status) && llabs(chb_now() - status.written_at) < RENEWAL_PERIOD) return false;
    chb_file_write(stamp, (chb_bytes){0});
    return true;
}

void chb_cache_close(chb_cache *cache) {
    if (cache->scratch) chb_path_remove(cache->scratch);
    if (cache->is_temporary)
        chb_path_remove(cache->folder);
    else if (cache->has_grown && is_time_to_trim(cache))
        trim(cache);
    *cache = (chb_cache){0};
}

const char *chb_cache_path(chb_cache *cache, chb_hash key, const char *kind) {
    chb_hash_add(&key, &cache->version, sizeof cache->version);
    return chb_arena_format(cache->arena, "%s/%016" PRIx64 "%016" PRIx64 ".%s", cache->folder, key.high, key.low, kind);
}

static const char *checksum(chb_cache *cache, chb_hash key, chb_bytes content) {
    chb_hash_add(&key, content.data, content.size);
    return chb_arena_format(cache->arena, CHECKSUM_FORMAT, key.low);
}

static bool read_entry(chb_cache *cache, chb_arena *arena, chb_hash key, const char *kind, chb_bytes *content) {
    const char *path = chb_cache_path(cache, key, kind);
    if (chb_file_read(arena, path, content) || content->size < CHECKSUM_SIZE) return false;
    content->size -= CHECKSUM_SIZE;
    char *end = (char *)content->data + content->size;
    if (memcmp(end, checksum(cache, key, *content), CHECKSUM_SIZE)) return false;
    *end = 0;
    chb_file_status status;
    if (!chb_file_inspect(path, &status) && cache->opened_at - status.written_at > RENEWAL_PERIOD) chb_file_touch(path);
    return true;
}

bool chb_cache_read(chb_cache *cache, chb_hash key, const char *kind, chb_bytes *content) {
    return read_entry(cache, cache->arena, key, kind, content);
}

bool chb_cache_has(chb_cache *cache, chb_hash key, const char *kind) {
    chb_arena arena = {0};
    chb_bytes content;
    const bool is_whole = read_entry(cache, &arena, key, kind, &content);
    chb_arena_free(&arena);
    return is_whole;
}

bool chb_cache_write(chb_cache *cache, chb_hash key, const char *kind, chb_bytes content) {
    chb_arena arena = {0};
    chb_text whole = {.arena = &arena};
    chb_text_add_bytes(&whole, content.data, content.size);
    chb_text_add(&whole, checksum(cache, key, content));
    const int error = chb_file_write(chb_cache_path(cache, key, kind), (chb_bytes){whole.data, whole.size});
    chb_arena_free(&arena);
    cache->has_grown = true;
    return !error || chb_diagnose_error(cache->diagnostics, (chb_location){.file = cache->folder},
                                        "cannot write to the cache: %s", chb_file_error(error));
}

static void add_input(chb_cache *cache, chb_hash *key, const char *path) {
    chb_hash *hash = chb_map_get_text(&cache->input_hashes, path);
    if (!hash) {
        chb_arena arena = {0};
        chb_bytes content;
        hash = NEW(cache->arena, chb_hash);
        if (chb_file_read(&arena, path, &content) == 0) chb_hash_add(hash, content.data, content.size);
        chb_arena_free(&arena);
        chb_map_set_text(cache->arena, &cache->input_hashes, path, hash);
        APPEND(cache->arena, cache->inputs, path);
    }
    chb_hash_add_text(key, path);
    chb_hash_add(key, hash, sizeof *hash);
}

static bool has_changed_since_opening(chb_cache *cache, const char *path) {
    chb_file_status status;
    return chb_file_inspect(path, &status) || (status.changed_at >= cache->opened_at && status.changed_at <= chb_now());
}

/* The record is the names, each with its NUL, and then the key that their contents gave. */
void chb_cache_record_inputs(chb_cache *cache, chb_hash *key, chb_names inputs) {
    const chb_hash step = *key;
    chb_text record = {.arena = cache->arena};
    chb_map seen = {0};
    bool is_stable = true;
    FOR_EACH (i, inputs) {
        const char *path = inputs.items[i];
        if (chb_map_get_text(&seen, path)) continue;
        chb_map_set_text(cache->arena, &seen, path, path);
        add_input(cache, key, path);
        is_stable &= !has_changed_since_opening(cache, path);
        chb_text_add_bytes(&record, path, strlen(path) + 1);
    }
    chb_text_add_bytes(&record, key, sizeof *key);
    /* The step may have read another text than the one that was hashed, so its result must never be found again. */
    if (is_stable)
        chb_cache_write(cache, step, "inputs", (chb_bytes){record.data, record.size});
    else
        chb_hash_add(key, &cache->opened_at, sizeof cache->opened_at);
}

bool chb_cache_recall_inputs(chb_cache *cache, chb_hash *key, chb_names *inputs) {
    chb_bytes record;
    if (!chb_cache_read(cache, *key, "inputs", &record) || record.size < sizeof *key) return false;
    const char *end = record.data + record.size - sizeof *key;
    chb_hash current = *key;
    for (const char *path = record.data; path < end; path += strlen(path) + 1) add_input(cache, &current, path);
    if (memcmp(end, &current, sizeof current)) return false;
    for (const char *path = record.data; inputs && path < end; path += strlen(path) + 1)
        APPEND(cache->arena, *inputs, path);
    *key = current;
    return true;
}

const char *chb_cache_scratch(chb_cache *cache) {
    if (!cache->scratch)
        cache->scratch = chb_folder_create_unique(cache->arena, chb_path_join(cache->arena, cache->folder, "scratch-"));
    if (cache->scratch) {
        const char *folder = chb_arena_format(cache->arena, "%s/%u", cache->scratch, cache->scratch_count++);
        if (chb_folder_create(folder) == 0) return folder;
    }
    chb_diagnose_error(cache->diagnostics, (chb_location){.file = cache->folder}, "cannot create a folder here");
    return NULL;
}

#include "build/hash.h"

#include <string.h>
#include <xxhash.h>

void chb_hash_add(chb_hash *hash, const void *bytes, size_t size) {
    const XXH128_hash_t part = XXH3_128bits(bytes, size);
    const uint64_t both[] = {hash->low, hash->high, part.low64, part.high64};
    const XXH128_hash_t whole = XXH3_128bits(both, sizeof both);
    *hash = (chb_hash){whole.low64, whole.high64};
}

void chb_hash_add_text(chb_hash *hash, const char *text) { chb_hash_add(hash, text, strlen(text)); }

void chb_hash_add_names(chb_hash *hash, chb_names names) {
    chb_hash_add(hash, &names.count, sizeof names.count);
    FOR_EACH (i, names) chb_hash_add_text(hash, names.items[i]);
}

bool chb_hash_add_program(chb_hash *hash, const char *path) {
    chb_file_status status;
    if (chb_file_inspect(path, &status)) return false;
    chb_hash_add_text(hash, path);
    chb_hash_add(hash, &status.size, sizeof status.size);
    chb_hash_add(hash, &status.written_at, sizeof status.written_at);
    return true;
}

/* The registry dump: descriptors as JSON, so that tools can compile scripts against a host that they cannot link. */
#ifndef CHERUB_STATE_DUMP_H
#define CHERUB_STATE_DUMP_H

#include "state/json.h"
#include "support/map.h"

/* The modules, and all that they refer to outside the standard library. The same modules give the same text. */
void chb_dump_write(const chb_module *const *modules, uint32_t module_count, chb_text *text);

/* What any number of dumps have declared. Set `arena`. Nothing in it can be called. */
typedef struct chb_dump {
    chb_arena *arena;
    LIST(chb_module *) modules;
    chb_map known; /* descriptors, by their symbols */
} chb_dump;

/* Adds the file's modules. Where an earlier file had a module's name or a descriptor's symbol, that one stands. */
bool chb_dump_read(chb_dump *dump, const char *path, chb_diagnostics *diagnostics);

#endif

/* Writes scripts as one C file for a host that embeds Cherub, given the descriptors of the host's registry dump. */
#ifndef CHERUB_EMIT_HOST_H
#define CHERUB_EMIT_HOST_H

#include "emit/emit.h"
#include "support/diagnostics.h"

typedef struct emit_host emit_host;

/* Notes what the modules declare, for the check at start-up, and gives a C name to all that has no linkable one. It
 * changes the descriptors, so it comes before the scripts are compiled. Null after reporting errors. */
emit_host *emit_host_prepare(chb_arena *arena, chb_module *const *modules, uint32_t module_count,
                             chb_diagnostics *diagnostics);

/* Adds C that defines the module of scripts, which has been through ir_finish, as `symbol`. It gives the members of
 * the chb_scripts that loads it. */
const char *emit_host_scripts(emit_host *host, ir_module *module, const char *symbol, chb_text *out);

#endif

/* C identifiers for the names in scripts. */
#ifndef CHERUB_EMIT_NAMES_H
#define CHERUB_EMIT_NAMES_H

#include "support/map.h"

#include <cherub/descriptors.h>

/* Names that differ from each other and from the reserved ones. */
typedef struct emit_scope {
    chb_arena *arena;
    const chb_map *reserved;
    chb_map taken;
} emit_scope;

/* Reserves C's keywords, the usual macros, and the C names that the modules declare. */
void emit_reserve_names(chb_arena *arena, chb_map *reserved, const chb_module *const *modules, uint32_t count);

/* Letters and digits, with single underscores between them. It may be empty. */
char *emit_words(chb_arena *arena, const char *text);

/* `wanted` itself, or else with a number at its end. */
const char *emit_claim_name(emit_scope *scope, const char *wanted);

/* For a variable or a member: no macro replaces it, and it hides nothing that translated code uses. */
const char *emit_claim_plain_name(emit_scope *scope, const char *script_name);

#endif

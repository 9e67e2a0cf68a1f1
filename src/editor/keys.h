/* From a browser's keys to the world's controls, by the bindings that the window uses. */
#ifndef CHERUB_EDITOR_KEYS_H
#define CHERUB_EDITOR_KEYS_H

#include "build/config.h"

typedef struct editor_keys {
    chb_controls controls;
} editor_keys;

void editor_keys_bind(editor_keys *keys, chb_arena *arena, const chb_config *config);
/* `code` is a KeyboardEvent's. */
void editor_keys_change(editor_keys *keys, const char *code, bool is_down, struct chb_world *world);

#endif

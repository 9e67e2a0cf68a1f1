/* SDL's names for keys and gamepads, in which bindings are written, and the browser's. */
#ifndef CHERUB_WASM_KEYS_H
#define CHERUB_WASM_KEYS_H

#include "bindings.h"

/* A chb_source_finder. Buttons and axes have the numbers of a browser's standard gamepad. */
int chb_web_find_source(chb_source_kind kind, const char *name);

/* The same number for a KeyboardEvent's `code`, or -1. */
int chb_web_find_key(const char *code);

/* A browser counts the two triggers as buttons. Here they are axes, after the four of the sticks. */
enum { CHB_WEB_TRIGGER_BUTTON = 6, CHB_WEB_TRIGGER_AXIS = 4 };

#endif

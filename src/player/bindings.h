/* From keys and gamepads to the world's named controls, on any platform. It is freestanding. */
#ifndef CHERUB_PLAYER_BINDINGS_H
#define CHERUB_PLAYER_BINDINGS_H

#include <stdint.h>

struct chb_world;

/* `source` is SDL's name for a key, or "pad:" and its name for a button or an axis. A "+" or "-" after an axis takes
 * only that half, and a "-" in front of any source negates it. Without a source, it only removes the defaults. */
typedef struct chb_key_binding {
    const char *control, *source;
} chb_key_binding;

typedef enum chb_source_kind { CHB_SOURCE_KEY, CHB_SOURCE_BUTTON, CHB_SOURCE_AXIS } chb_source_kind;

/* The platform's own number for one of SDL's names, or -1. */
typedef int (*chb_source_finder)(chb_source_kind kind, const char *name);

typedef struct chb_control_source {
    const char *control;
    chb_source_kind kind;
    int code;
    int sign, half; /* `half` is zero for a whole axis */
    int32_t value;
} chb_control_source;

typedef struct chb_controls {
    chb_control_source *sources; /* the platform's: room for its bindings and CHB_DEFAULT_SOURCE_LIMIT more */
    uint32_t count;
} chb_controls;

enum { CHB_DEFAULT_SOURCE_LIMIT = 80, CHB_STICK_LIMIT = 32767 };

/* Adds the bindings, and the defaults of the controls that they do not name. Sources that the platform lacks are left
 * out, and it gives the first binding with one, or null. */
const chb_key_binding *chb_controls_add(chb_controls *controls, const chb_key_binding *bindings, uint32_t count,
                                        chb_source_finder find);

/* `position` is zero or one for a key or a button, and within CHB_STICK_LIMIT of zero for an axis. */
void chb_controls_change(chb_controls *controls, chb_source_kind kind, int code, int32_t position,
                         struct chb_world *world);

#endif

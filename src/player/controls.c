#include "controls.h"

#include <stdlib.h>

static int find_source(chb_source_kind kind, const char *name) {
    if (kind == CHB_SOURCE_BUTTON) return SDL_GameControllerGetButtonFromString(name);
    if (kind == CHB_SOURCE_AXIS) return SDL_GameControllerGetAxisFromString(name);
    const SDL_Scancode key = SDL_GetScancodeFromName(name);
    return key == SDL_SCANCODE_UNKNOWN ? -1 : (int)key;
}

bool chb_controls_bind(chb_controls *controls, const chb_key_binding *bindings, uint32_t count) {
    controls->sources = calloc(count + CHB_DEFAULT_SOURCE_LIMIT, sizeof *controls->sources);
    if (!controls->sources) {
        SDL_OutOfMemory();
        return false;
    }
    const chb_key_binding *unknown = chb_controls_add(controls, bindings, count, find_source);
    if (unknown)
        SDL_SetError("\"%.60s\" is bound to \"%.60s\", which is no key, button or axis", unknown->control,
                     unknown->source);
    return !unknown;
}

/* SDL itself releases what is held when the window loses the focus, or a gamepad is unplugged. */
void chb_controls_feed(chb_controls *controls, const SDL_Event *event, struct chb_world *world) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        chb_controls_change(controls, CHB_SOURCE_KEY, (int)event->key.keysym.scancode, event->key.state, world);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        chb_controls_change(controls, CHB_SOURCE_BUTTON, event->cbutton.button, event->cbutton.state, world);
        break;
    case SDL_CONTROLLERAXISMOTION:
        chb_controls_change(controls, CHB_SOURCE_AXIS, event->caxis.axis, event->caxis.value, world);
        break;
    case SDL_CONTROLLERDEVICEADDED: SDL_GameControllerOpen(event->cdevice.which); break;
    case SDL_CONTROLLERDEVICEREMOVED:
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
        break;
    default: break;
    }
}

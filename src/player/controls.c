#include "controls.h"

#include <cherub/input.h>

#include <stdlib.h>
#include <string.h>

typedef enum source_kind { KEY, BUTTON, AXIS } source_kind;

typedef struct control_source {
    const char *control;
    source_kind kind;
    int code;
    int sign, half; /* `half` is zero for a whole axis */
    int32_t value;  /* in fixed point */
} control_source;

enum { DEAD_ZONE = SDL_JOYSTICK_AXIS_MAX / 4 };

static const struct {
    const char *control, *sources[8];
} defaults[] = {
    {"horizontal", {"-Left", "Right", "-A", "D", "-pad:dpleft", "pad:dpright", "pad:leftx"}},
    {"vertical", {"-Down", "Up", "-S", "W", "-pad:dpdown", "pad:dpup", "-pad:lefty"}},
    {"left", {"Left", "A", "pad:dpleft", "pad:leftx-"}},
    {"right", {"Right", "D", "pad:dpright", "pad:leftx+"}},
    {"up", {"Up", "W", "pad:dpup", "pad:lefty-"}},
    {"down", {"Down", "S", "pad:dpdown", "pad:lefty+"}},
    {"fire", {"Space", "pad:a", "pad:righttrigger"}},
    {"jump", {"Space", "pad:a"}},
    {"confirm", {"Return", "Space", "pad:a"}},
    {"cancel", {"Backspace", "pad:b"}},
    {"pause", {"Escape", "P", "pad:start"}},
};

static void find_on_pad(control_source *source, const char *written) {
    char name[32];
    SDL_strlcpy(name, written, sizeof name);
    source->kind = BUTTON;
    if ((source->code = SDL_GameControllerGetButtonFromString(name)) >= 0) return;
    char *half = strpbrk(name, "+-");
    if (half && !half[1]) {
        source->half = *half == '+' ? 1 : -1;
        *half = 0;
    }
    source->kind = AXIS;
    source->code = SDL_GameControllerGetAxisFromString(name);
}

static bool add_source(chb_controls *controls, const char *control, const char *written) {
    if (!written) return true;
    const bool is_negated = written[0] == '-' && written[1];
    const char *name = written + is_negated;
    control_source source = {.control = control, .sign = is_negated ? -1 : 1};
    if (!strncmp(name, "pad:", strlen("pad:")))
        find_on_pad(&source, name + strlen("pad:"));
    else if (!(source.code = (int)SDL_GetScancodeFromName(name)))
        source.code = -1;
    if (source.code < 0)
        SDL_SetError("\"%.60s\" is bound to \"%.60s\", which is no key, button or axis", control, written);
    controls->sources[controls->count++] = source;
    return source.code >= 0;
}

bool chb_controls_bind(chb_controls *controls, const chb_key_binding *bindings, uint32_t count) {
    controls->sources =
        calloc(count + SDL_arraysize(defaults) * SDL_arraysize(defaults->sources), sizeof(control_source));
    if (!controls->sources) {
        SDL_OutOfMemory();
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!add_source(controls, bindings[i].control, bindings[i].source)) return false;
    for (size_t i = 0; i < SDL_arraysize(defaults); i++) {
        bool is_replaced = false;
        for (uint32_t j = 0; j < count; j++) is_replaced |= !strcmp(bindings[j].control, defaults[i].control);
        for (size_t j = 0; !is_replaced && j < SDL_arraysize(defaults->sources); j++)
            add_source(controls, defaults[i].control, defaults[i].sources[j]);
    }
    return true;
}

/* Opposite keys cancel, and two for one direction count once. */
static void send(const chb_controls *controls, const char *control, chb_world *world) {
    int32_t least = 0, most = 0;
    for (const control_source *each = controls->sources; each < controls->sources + controls->count; each++) {
        if (strcmp(each->control, control) != 0) continue;
        least = SDL_min(least, each->value);
        most = SDL_max(most, each->value);
    }
    chb_input_set_axis(world, control, chb_fixed_from_raw(least + most));
}

static void change(chb_controls *controls, source_kind kind, int code, int32_t value, chb_world *world) {
    for (control_source *each = controls->sources; each < controls->sources + controls->count; each++) {
        if (each->kind != kind || each->code != code) continue;
        each->value = each->sign * (each->half ? SDL_max(0, each->half * value) : value);
        send(controls, each->control, world);
    }
}

static int32_t tilt(int32_t position) {
    const int32_t size = SDL_clamp(abs(position), DEAD_ZONE, SDL_JOYSTICK_AXIS_MAX) - DEAD_ZONE;
    return (position < 0 ? -size : size) * CHB_FIXED_ONE / (SDL_JOYSTICK_AXIS_MAX - DEAD_ZONE);
}

/* SDL itself releases what is held when the window loses the focus, or a gamepad is unplugged. */
void chb_controls_feed(chb_controls *controls, const SDL_Event *event, chb_world *world) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        change(controls, KEY, (int)event->key.keysym.scancode, event->key.state * CHB_FIXED_ONE, world);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        change(controls, BUTTON, event->cbutton.button, event->cbutton.state * CHB_FIXED_ONE, world);
        break;
    case SDL_CONTROLLERAXISMOTION: change(controls, AXIS, event->caxis.axis, tilt(event->caxis.value), world); break;
    case SDL_CONTROLLERDEVICEADDED: SDL_GameControllerOpen(event->cdevice.which); break;
    case SDL_CONTROLLERDEVICEREMOVED:
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
        break;
    default: break;
    }
}

#include "bindings.h"

#include "runtime/freestanding.h"

#include <cherub/input.h>

enum { DEAD_ZONE = CHB_STICK_LIMIT / 4, MOST_DEFAULT_SOURCES = 7 };

static const struct {
    const char *control, *sources[MOST_DEFAULT_SOURCES];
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

_Static_assert(CHB_COUNT(defaults) * MOST_DEFAULT_SOURCES <= CHB_DEFAULT_SOURCE_LIMIT, "the defaults must fit");

static bool starts_with(const char *text, const char *start) {
    for (; *start; text++, start++)
        if (*text != *start) return false;
    return true;
}

static bool is_same(const char *a, const char *b) { return starts_with(a, b) && !a[strlen(b)]; }

static void find_on_pad(chb_control_source *source, const char *written, chb_source_finder find) {
    char name[32] = "";
    size_t length = strlen(written);
    source->kind = CHB_SOURCE_BUTTON;
    source->code = find(CHB_SOURCE_BUTTON, written);
    if (source->code >= 0 || !length || length >= sizeof name) return;
    source->half = (written[length - 1] == '+') - (written[length - 1] == '-');
    memcpy(name, written, length - (source->half != 0));
    source->kind = CHB_SOURCE_AXIS;
    source->code = find(CHB_SOURCE_AXIS, name);
}

static bool add_source(chb_controls *controls, const char *control, const char *written, chb_source_finder find) {
    if (!written) return true;
    const bool is_negated = written[0] == '-' && written[1];
    const char *name = written + is_negated;
    chb_control_source source = {.control = control, .sign = is_negated ? -1 : 1};
    if (starts_with(name, "pad:"))
        find_on_pad(&source, name + strlen("pad:"), find);
    else
        source.code = find(CHB_SOURCE_KEY, name);
    if (source.code >= 0) controls->sources[controls->count++] = source;
    return source.code >= 0;
}

const chb_key_binding *chb_controls_add(chb_controls *controls, const chb_key_binding *bindings, uint32_t count,
                                        chb_source_finder find) {
    const chb_key_binding *unknown = NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!add_source(controls, bindings[i].control, bindings[i].source, find) && !unknown) unknown = &bindings[i];
    for (size_t i = 0; i < CHB_COUNT(defaults); i++) {
        bool is_replaced = false;
        for (uint32_t j = 0; j < count; j++) is_replaced |= is_same(bindings[j].control, defaults[i].control);
        for (size_t j = 0; !is_replaced && j < MOST_DEFAULT_SOURCES; j++)
            add_source(controls, defaults[i].control, defaults[i].sources[j], find);
    }
    return unknown;
}

/* Opposite keys cancel, and two for one direction count once. */
static void send(const chb_controls *controls, const char *control, chb_world *world) {
    int32_t least = 0, most = 0;
    for (const chb_control_source *each = controls->sources; each < controls->sources + controls->count; each++) {
        if (!is_same(each->control, control)) continue;
        if (each->value < least) least = each->value;
        if (each->value > most) most = each->value;
    }
    chb_input_set_axis(world, control, chb_fixed_from_raw(least + most));
}

static int32_t tilt(int32_t position) {
    const int32_t size = position < 0 ? -position : position;
    const int32_t travel = size < DEAD_ZONE ? 0 : (size < CHB_STICK_LIMIT ? size : CHB_STICK_LIMIT) - DEAD_ZONE;
    return (position < 0 ? -travel : travel) * CHB_FIXED_ONE / (CHB_STICK_LIMIT - DEAD_ZONE);
}

void chb_controls_change(chb_controls *controls, chb_source_kind kind, int code, int32_t position, chb_world *world) {
    const int32_t value = kind == CHB_SOURCE_AXIS ? tilt(position) : position * CHB_FIXED_ONE;
    for (chb_control_source *each = controls->sources; each < controls->sources + controls->count; each++) {
        if (each->kind != kind || each->code != code) continue;
        const int32_t part = each->half ? each->half * value : value;
        each->value = each->half && part < 0 ? 0 : each->sign * part;
        send(controls, each->control, world);
    }
}

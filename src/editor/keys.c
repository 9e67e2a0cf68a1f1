#include "editor/keys.h"

#include "build/hash.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 32 };

/* How a code starts, and what SDL's name for the key has instead. The first that fits counts. */
static const char *const spellings[][2] = {{"Key", ""},
                                           {"Digit", ""},
                                           {"Arrow", ""},
                                           {"Enter", "Return"},
                                           {"ShiftLeft", "Left Shift"},
                                           {"ShiftRight", "Right Shift"},
                                           {"ControlLeft", "Left Ctrl"},
                                           {"ControlRight", "Right Ctrl"},
                                           {"AltLeft", "Left Alt"},
                                           {"AltRight", "Right Alt"},
                                           {"MetaLeft", "Left GUI"},
                                           {"MetaRight", "Right GUI"},
                                           {"Minus", "-"},
                                           {"Equal", "="},
                                           {"BracketLeft", "["},
                                           {"BracketRight", "]"},
                                           {"Backslash", "\\"},
                                           {"Semicolon", ";"},
                                           {"Quote", "'"},
                                           {"Backquote", "`"},
                                           {"Comma", ","},
                                           {"Period", "."},
                                           {"Slash", "/"},
                                           {"NumpadAdd", "Keypad +"},
                                           {"NumpadSubtract", "Keypad -"},
                                           {"NumpadMultiply", "Keypad *"},
                                           {"NumpadDivide", "Keypad /"},
                                           {"NumpadDecimal", "Keypad ."},
                                           {"Numpad", "Keypad "}};

/* A key's number need only tell it from the others. */
static int find_source(chb_source_kind kind, const char *name) {
    char folded[LONGEST_NAME] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof folded; i++) folded[i] = (char)tolower((unsigned char)name[i]);
    chb_hash hash = {0};
    chb_hash_add_text(&hash, folded);
    return kind == CHB_SOURCE_KEY ? (int)(hash.low & INT_MAX) : -1;
}

/* A reload frees the configuration, so the controls' names are copied. */
void editor_keys_bind(editor_keys *self, chb_arena *arena, const chb_config *config) {
    chb_controls *controls = &self->controls;
    controls->sources = NEW_ARRAY(arena, chb_control_source, config->keys.count + CHB_DEFAULT_SOURCE_LIMIT);
    chb_controls_add(controls, config->keys.items, config->keys.count, find_source);
    for (uint32_t i = 0; i < controls->count; i++)
        controls->sources[i].control = chb_arena_format(arena, "%s", controls->sources[i].control);
}

void editor_keys_change(editor_keys *self, const char *code, bool is_down, struct chb_world *world) {
    size_t row = 0;
    while (row < CHB_COUNT(spellings) && strncmp(code, spellings[row][0], strlen(spellings[row][0])) != 0) row++;
    char name[LONGEST_NAME];
    const bool is_respelt = row < CHB_COUNT(spellings);
    snprintf(name, sizeof name, "%s%s", is_respelt ? spellings[row][1] : "",
             code + (is_respelt ? strlen(spellings[row][0]) : 0));
    chb_controls_change(&self->controls, CHB_SOURCE_KEY, find_source(CHB_SOURCE_KEY, name), is_down, world);
}

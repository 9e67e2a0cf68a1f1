#include "keys.h"

#include <cherub/descriptors.h>

#include <string.h>
#include <strings.h>

/* clang-format off */
#define SAME(name) {#name, #name}
#define LETTER(name) {#name, "Key" #name}
#define DIGIT(name) {#name, "Digit" #name}, {"Keypad " #name, "Numpad" #name}
#define ARROW(name) {#name, "Arrow" #name}
#define PAIR(name, code) {"Left " name, code "Left"}, {"Right " name, code "Right"}

static const struct {
    const char *name, *code;
} keys[] = {
    LETTER(A), LETTER(B), LETTER(C), LETTER(D), LETTER(E), LETTER(F), LETTER(G), LETTER(H), LETTER(I), LETTER(J),
    LETTER(K), LETTER(L), LETTER(M), LETTER(N), LETTER(O), LETTER(P), LETTER(Q), LETTER(R), LETTER(S), LETTER(T),
    LETTER(U), LETTER(V), LETTER(W), LETTER(X), LETTER(Y), LETTER(Z),
    DIGIT(0), DIGIT(1), DIGIT(2), DIGIT(3), DIGIT(4), DIGIT(5), DIGIT(6), DIGIT(7), DIGIT(8), DIGIT(9),
    SAME(F1), SAME(F2), SAME(F3), SAME(F4), SAME(F5), SAME(F6), SAME(F7), SAME(F8), SAME(F9), SAME(F10), SAME(F11),
    SAME(F12), SAME(Space), SAME(Escape), SAME(Backspace), SAME(Tab), SAME(CapsLock), SAME(PrintScreen),
    SAME(ScrollLock), SAME(Pause), SAME(Insert), SAME(Home), SAME(PageUp), SAME(Delete), SAME(End), SAME(PageDown),
    SAME(NumLock), ARROW(Left), ARROW(Right), ARROW(Up), ARROW(Down),
    PAIR("Shift", "Shift"), PAIR("Ctrl", "Control"), PAIR("Alt", "Alt"), PAIR("GUI", "Meta"),
    {"Return", "Enter"}, {"Application", "ContextMenu"}, {"-", "Minus"}, {"=", "Equal"}, {"[", "BracketLeft"},
    {"]", "BracketRight"}, {"\\", "Backslash"}, {";", "Semicolon"}, {"'", "Quote"}, {"`", "Backquote"},
    {",", "Comma"}, {".", "Period"}, {"/", "Slash"},
    {"Keypad /", "NumpadDivide"}, {"Keypad *", "NumpadMultiply"}, {"Keypad -", "NumpadSubtract"},
    {"Keypad +", "NumpadAdd"}, {"Keypad Enter", "NumpadEnter"}, {"Keypad .", "NumpadDecimal"},
    {"Keypad =", "NumpadEqual"},
};

static const char *const buttons[] = {
    "a", "b", "x", "y", "leftshoulder", "rightshoulder", NULL, NULL, "back", "start", "leftstick", "rightstick",
    "dpup", "dpdown", "dpleft", "dpright", "guide",
};
/* clang-format on */

static const char *const axes[] = {"leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger"};

static int find_in(const char *const *names, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (names[i] && !strcasecmp(names[i], name)) return (int)i;
    return -1;
}

int chb_web_find_source(chb_source_kind kind, const char *name) {
    if (kind == CHB_SOURCE_BUTTON) return find_in(buttons, CHB_COUNT(buttons), name);
    if (kind == CHB_SOURCE_AXIS) return find_in(axes, CHB_COUNT(axes), name);
    for (size_t i = 0; i < CHB_COUNT(keys); i++)
        if (!strcasecmp(keys[i].name, name)) return (int)i;
    return -1;
}

int chb_web_find_key(const char *code) {
    for (size_t i = 0; i < CHB_COUNT(keys); i++)
        if (!strcmp(keys[i].code, code)) return (int)i;
    return -1;
}

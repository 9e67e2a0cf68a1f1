/* The digital pad, over the serial port. Its buttons have the names that SDL gives to the same places. */
#include "console.h"

#define PAD_DATA PORT(uint8_t, 0x40)
#define PAD_STATUS PORT(uint16_t, 0x44)
#define PAD_MODE PORT(uint16_t, 0x48)
#define PAD_CONTROL PORT(uint16_t, 0x4A)
#define PAD_RATE PORT(uint16_t, 0x4E)

enum {
    HAS_RECEIVED = 2,
    SELECT_FIRST_PORT = 0x1003,
    ACKNOWLEDGE = 0x10,
    RESET = 0x40,
    EIGHT_BITS = 0x0D,
    RATE_250_KHZ = 0x88
};
enum { ADDRESS_PAD = 0x01, READ_BUTTONS = 0x42, PAD_IS_PRESENT = 0x5A, PAUSE_TURNS = 200, PATIENCE = 2000 };

/* By their bits. */
static const char *const buttons[] = {
    "back",        "leftstick",    "rightstick",   "start",         "dpup", "dpright", "dpdown", "dpleft",
    "lefttrigger", "righttrigger", "leftshoulder", "rightshoulder", "y",    "b",       "a",      "x"};

static chb_controls controls;
static uint16_t held;

static int find_source(chb_source_kind kind, const char *name) {
    for (int i = 0; kind == CHB_SOURCE_BUTTON && i < (int)CHB_COUNT(buttons); i++)
        for (size_t j = 0; name[j] == buttons[i][j]; j++)
            if (!name[j]) return i;
    return -1;
}

bool pad_open(chb_context *cx) {
    uint32_t count = 0;
    while (chb_game_keys[count].control) count++;
    controls.sources =
        chb_host_reallocate(cx, NULL, 0, (count + CHB_DEFAULT_SOURCE_LIMIT) * sizeof(chb_control_source));
    if (controls.sources) chb_controls_add(&controls, chb_game_keys, count, find_source);
    PAD_CONTROL = RESET;
    PAD_RATE = RATE_250_KHZ;
    PAD_MODE = EIGHT_BITS;
    return controls.sources != NULL;
}

/* The pad needs a moment after it is selected, and between bytes. */
static uint8_t exchange(uint8_t sent) {
    for (int i = 0; i < PAUSE_TURNS; i++) (void)PAD_STATUS;
    PAD_CONTROL = SELECT_FIRST_PORT | ACKNOWLEDGE;
    PAD_DATA = sent;
    for (int i = 0; i < PATIENCE && !(PAD_STATUS & HAS_RECEIVED); i++) continue;
    return PAD_DATA;
}

static uint16_t read_buttons(void) {
    PAD_CONTROL = SELECT_FIRST_PORT;
    exchange(ADDRESS_PAD);
    exchange(READ_BUTTONS);
    const bool is_present = exchange(0) == PAD_IS_PRESENT;
    const uint8_t low = exchange(0), high = exchange(0);
    PAD_CONTROL = 0;
    return is_present ? (uint16_t) ~(low | high << 8) : 0;
}

void pad_poll(chb_world *world) {
    const uint16_t now = read_buttons();
    for (int i = 0; i < (int)CHB_COUNT(buttons); i++)
        if ((now ^ held) >> i & 1) chb_controls_change(&controls, CHB_SOURCE_BUTTON, i, now >> i & 1, world);
    held = now;
}

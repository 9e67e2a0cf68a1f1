#include "display.h"

const bool display_is_visible = false;

bool display_open(chb_world *world) { return world != NULL; }
bool display_poll(chb_world *world) { return world != NULL; }
void display_show(chb_world *world) { (void)world; }
void display_close(void) {}

#include "game.h"
#include "game_scripts.h"

#include <stdio.h>

void PlaySound(const chb_string *name) { printf("playing %s\n", chb_string_text(name)); }

int main(void) {
    chb_engine *engine = chb_engine_create(NULL);
    chb_instance door;
    chb_callable update;
    bool ok = engine && chb_engine_load(engine, &game_scripts) == CHB_OK &&
              chb_instance_create(engine, &(chb_instance_desc){.class_name = "Door"}, &door) == CHB_OK &&
              chb_engine_resolve(engine, &(chb_callable_desc){.method = "void Update(float)"}, &update) == CHB_OK;
    for (int frame = 0; ok && frame < 120; frame++)
        ok = chb_engine_call(engine, update, door, CHB_VALUES(chb_real_value(1 / 60.0)), NULL) == CHB_OK &&
             chb_engine_step(engine) == CHB_OK;
    chb_engine_destroy(engine);
    return ok ? 0 : 1;
}

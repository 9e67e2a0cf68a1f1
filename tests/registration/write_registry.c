#include "game_api.h"

#include <cherub/source.h>

int main(int count, char **arguments) {
    chb_engine *engine = chb_engine_create(NULL);
    const bool ok = engine && count == 2 && chb_engine_add_module(engine, &game_module) == CHB_OK &&
                    chb_engine_write_registry(engine, arguments[1]) == CHB_OK;
    chb_engine_destroy(engine);
    return !ok;
}

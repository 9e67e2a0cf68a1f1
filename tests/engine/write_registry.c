#include "by_hand.h"

#include <cherub/source.h>

int main(int count, char **arguments) {
    const chb_module *const modules[] = {&by_hand_module, &hidden_module};
    chb_engine *engine = chb_engine_create(&(chb_engine_desc){.modules = modules, .module_count = CHB_COUNT(modules)});
    const bool ok = engine && count == 2 && chb_engine_write_registry(engine, arguments[1]) == CHB_OK;
    chb_engine_destroy(engine);
    return !ok;
}

#include <cherub/source.h>
#include <cherub/world.h>

int main(int count, char **words) {
    const chb_module *const modules[] = {&chb_world_module};
    chb_engine *engine = chb_engine_create(&(chb_engine_desc){.modules = modules, .module_count = 1});
    const bool ok = count == 2 && engine && chb_engine_write_registry(engine, words[1]) == CHB_OK;
    chb_engine_destroy(engine);
    return !ok;
}

/* What `cherub exec` does, for one translated script. */
#include <cherub/engine.h>
#include <cherub/scripts.h>
#include <cherub/standard.h>

#include <string.h>

CHB_API const chb_module script_module;

enum { STACK_SIZE = 15 << 20 };

int main(void) {
    const chb_module *const standard = &chb_standard_module;
    const chb_scripts scripts = {
        .load = chb_scripts_link, .reflected = &standard, .reflected_count = 1, .module = &script_module};
    chb_engine *engine = chb_engine_create(&(chb_engine_desc){.stack_size = STACK_SIZE});
    chb_slot status = {.i32 = !engine || chb_engine_load(engine, &scripts) != CHB_OK};
    for (uint32_t i = 0; !status.i32 && i < script_module.function_count; i++) {
        const chb_function *function = script_module.functions[i];
        if (strcmp(function->name, "main") || function->parameter_count) continue;
        if (chb_call(chb_engine_context(engine), function, NULL, &status)) continue;
        chb_report_exception(chb_engine_context(engine));
        status.i32 = 1;
    }
    chb_engine_destroy(engine);
    return status.i32;
}

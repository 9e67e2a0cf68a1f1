/* Usage: debug_host TOOLS_FOLDER FILE... Loads each file as a module, and calls its Run. */
#include <cherub/debugger.h>
#include <cherub/source.h>

#include <stdio.h>

static bool run(chb_engine *engine, const char *tools, const char *file) {
    const chb_source_desc source = {.module = file, .paths = &file, .path_count = 1, .tools_folder = tools};
    chb_callable callable;
    return chb_engine_load_source(engine, &source) == CHB_OK &&
           chb_engine_resolve(engine, &(chb_callable_desc){.function = "Run", .module = file}, &callable) == CHB_OK &&
           chb_engine_call(engine, callable, (chb_instance){0}, NULL, 0, NULL) == CHB_OK;
}

int main(int count, char **words) {
    chb_engine *engine = chb_engine_create(NULL);
    bool ok = engine && chb_debugger_start(engine, &(chb_debugger_desc){.wait = true}) == CHB_OK;
    if (ok) fprintf(stderr, "127.0.0.1:%u\n", chb_debugger_port(engine));
    for (int i = 2; ok && i < count; i++) ok = run(engine, words[1], words[i]);
    chb_engine_destroy(engine);
    return !ok;
}

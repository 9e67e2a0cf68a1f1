/* Usage: page_host TOOLS_FOLDER. A host that holds a Knight and an Imp of ./scripts, and serves the Inspector. */
#include <cherub/inspector.h>
#include <cherub/source.h>

#include <stdio.h>
#include <uv.h>

static bool create(chb_engine *engine, const char *class_name) {
    chb_instance instance;
    return chb_instance_create(engine, &(chb_instance_desc){.class_name = class_name}, &instance) == CHB_OK;
}

int main(int count, char **words) {
    const char *folder = "scripts";
    const chb_source_desc source = {.paths = &folder, .path_count = 1, .tools_folder = words[count - 1]};
    chb_engine *engine = chb_engine_create(NULL);
    if (!engine || chb_engine_load_source(engine, &source) != CHB_OK) return 1;
    if (!create(engine, "Knight") || !create(engine, "Imp")) return 1;
    const char *url = chb_inspector_start(engine, &(chb_inspector_desc){.title = "Dungeon"});
    if (!url) return 1;
    puts(url);
    fflush(stdout);
    for (;;) {
        chb_inspector_poll(engine);
        uv_sleep(5);
    }
}

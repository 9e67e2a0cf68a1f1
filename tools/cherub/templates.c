#include "templates.h"

#include "build/files.h"

#include <string.h>

bool cli_templates_load(chb_templates **templates, const char *project, const chb_registry *registry,
                        chb_scene_purpose purpose, chb_diagnostics *diagnostics) {
    chb_arena arena = {0};
    const char *folder = chb_path_join(&arena, project, "templates"), *problem;
    chb_templates_free(*templates);
    *templates = chb_templates_create(folder, registry, purpose);
    chb_names files = {0};
    bool ok = chb_folder_scan(&arena, folder, &files, diagnostics);
    FOR_EACH (i, files) {
        const char *path = files.items[i], *name = path + strlen(folder) + 1;
        if (!chb_path_ends_with(path, ".json")) continue;
        name = chb_arena_text(&arena, name, strlen(name) - strlen(".json"));
        ok &= chb_templates_get(*templates, name, diagnostics, &problem) != NULL;
    }
    chb_arena_free(&arena);
    return chb_templates_add_classes(*templates, diagnostics) && ok;
}

#include "templates.h"

#include <string.h>

bool cli_load_templates(cli_host *host, const char *project, chb_scene_purpose purpose) {
    const char *folder = chb_path_join(&host->arena, project, "templates");
    chb_names files = {0};
    bool ok = chb_folder_scan(&host->arena, folder, &files, &host->diagnostics);
    FOR_EACH (i, files) {
        const char *path = files.items[i], *name = path + strlen(folder) + 1;
        if (!chb_path_ends_with(path, ".json")) continue;
        chb_scene *loaded = chb_scene_load(path, host->registry, purpose, &host->diagnostics);
        ok &= loaded && chb_scene_check_template(loaded, path, &host->diagnostics);
        if (!loaded) continue;
        APPEND(&host->arena, host->templates, loaded);
        chb_map_set(&host->arena, &host->templates_by_name, name, strlen(name) - strlen(".json"),
                    chb_scene_describe(loaded, path));
    }
    return ok;
}

#include "templates.h"

#include "build/files.h"

#include <string.h>

bool cli_templates_load(cli_templates *self, const char *project, const chb_registry *registry,
                        chb_scene_purpose purpose, chb_diagnostics *diagnostics) {
    const char *folder = chb_path_join(&self->arena, project, "templates");
    chb_names files = {0};
    bool ok = chb_folder_scan(&self->arena, folder, &files, diagnostics);
    FOR_EACH (i, files) {
        const char *path = files.items[i], *name = path + strlen(folder) + 1;
        if (!chb_path_ends_with(path, ".json")) continue;
        chb_scene *loaded = chb_scene_load(path, registry, purpose, diagnostics);
        if (loaded) APPEND(&self->arena, self->scenes, loaded);
        if (loaded && chb_scene_check_template(loaded, path, diagnostics))
            chb_map_set(&self->arena, &self->by_name, name, strlen(name) - strlen(".json"),
                        chb_scene_describe(loaded, path));
        else
            ok = false;
    }
    return ok;
}

void cli_templates_free(cli_templates *self) {
    FOR_EACH (i, self->scenes) chb_scene_free(self->scenes.items[i]);
    chb_arena_free(&self->arena);
    *self = (cli_templates){0};
}

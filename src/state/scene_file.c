/* <cherub/scene_file.h> */
#include "core/engine_state.h"
#include "state/scene_plan.h"
#include "state/templates.h"

#include <cherub/scene_file.h>

#include <stdlib.h>

/* It lives in the scene's arena. */
struct chb_scene_file {
    chb_scene *scene;
    const chb_scene_data *data;
};

static chb_status read_file(chb_engine *engine, const char *path, bool is_template, chb_scene_file **out) {
    *out = NULL;
    if (!path) return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "a scene's path is required");
    const chb_registry *registry;
    const chb_status status = chb_engine_scope(engine, NULL, &registry);
    if (status != CHB_OK) return status;
    chb_diagnostics diagnostics = {.callback = chb_engine_forward_diagnostic, .user = engine};
    chb_scene *scene = chb_scene_load(path, registry, CHB_SCENE_PLAY, &diagnostics);
    if (!scene || (is_template && !chb_scene_check_template(scene, path, &diagnostics))) {
        chb_scene_free(scene);
        return CHB_ERROR_LOAD;
    }
    *out = NEW(&scene->arena, chb_scene_file);
    **out = (chb_scene_file){scene, chb_scene_describe(scene, path)};
    return CHB_OK;
}

chb_status chb_scene_file_read(chb_engine *engine, const char *path, chb_scene_file **out) {
    return read_file(engine, path, false, out);
}

chb_status chb_scene_file_read_template(chb_engine *engine, const char *path, chb_scene_file **out) {
    return read_file(engine, path, true, out);
}

const chb_scene_data *chb_scene_file_data(const chb_scene_file *file) { return file->data; }

void chb_scene_file_free(chb_scene_file *file) {
    if (file) chb_scene_free(file->scene);
}

struct chb_template_folder {
    chb_templates *templates;
    chb_diagnostics diagnostics;
};

chb_status chb_template_folder_open(chb_engine *engine, const char *path, chb_template_folder **out) {
    *out = NULL;
    if (!path) return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "the path of the templates' folder is required");
    const chb_registry *registry;
    const chb_status status = chb_engine_scope(engine, NULL, &registry);
    if (status != CHB_OK) return status;
    chb_template_folder *self = malloc(sizeof *self);
    if (!self) abort();
    *self = (chb_template_folder){chb_templates_create(path, registry, CHB_SCENE_PLAY),
                                  {.callback = chb_engine_forward_diagnostic, .user = engine}};
    if (!chb_templates_add_classes(self->templates, &self->diagnostics)) {
        chb_template_folder_close(self);
        return CHB_ERROR_LOAD;
    }
    *out = self;
    return CHB_OK;
}

const chb_scene_data *chb_template_folder_find(void *folder, const char *name) {
    chb_template_folder *self = folder;
    const char *problem;
    if (*name != *CHB_CLASS_TEMPLATE_PREFIX) chb_templates_get(self->templates, name, &self->diagnostics, &problem);
    return chb_templates_find(self->templates, name);
}

void chb_template_folder_close(chb_template_folder *folder) {
    if (folder) chb_templates_free(folder->templates);
    free(folder);
}

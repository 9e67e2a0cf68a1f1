#include "scene_requests.h"

#include <stdio.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

const char *cli_find_scene(chb_arena *arena, const char *project, const char *name) {
    if (name[0] == '/' || strstr(name, "../")) return NULL;
    const char *file = chb_path_ends_with(name, ".json") ? name : chb_arena_format(arena, "%s.json", name);
    const char *path = chb_path_join(arena, chb_path_join(arena, project, "scenes"), file);
    if (!chb_file_exists(path) && strchr(name, '/')) path = chb_path_join(arena, project, file);
    return chb_file_exists(path) ? path : NULL;
}

bool cli_has_scene(const char *project, const char *name) {
    chb_arena arena = {0};
    const bool exists = cli_find_scene(&arena, project, name) != NULL;
    chb_arena_free(&arena);
    return exists;
}

void cli_drop_scene(chb_scene *scene) {
    chb_scene_free(scene);
#ifdef __GLIBC__
    /* Its JSON was many times the size of the world that now lies above it, and would stay resident for the game. */
    malloc_trim(0);
#endif
}

bool cli_enter_scene(cli_host *host, chb_world *world, const char *path, chb_scene_purpose purpose) {
    fflush(stdout);
    chb_scene *scene = chb_templates_load_scene(host->templates, path, purpose, &host->diagnostics);
    if (!scene) return false;
    chb_world_load(world, chb_scene_describe(scene, path));
    cli_drop_scene(scene);
    return true;
}

bool cli_serve_scene_request(cli_host *host, chb_context *cx, const char *project, chb_scene_purpose purpose) {
    chb_string name;
    if (!chb_world_take_request(cx->world, &name)) return true;
    chb_arena arena = {0};
    const char *path = cli_find_scene(&arena, project, chb_string_text(&name));
    const bool is_good = cli_enter_scene(host, cx->world, path ? path : chb_string_text(&name), purpose);
    chb_string_release(cx, &name);
    chb_arena_free(&arena);
    return is_good;
}

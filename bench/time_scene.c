/* time_scene TOOLS PROJECT JOB: prints the CPU seconds of loading and saving the project's scene, as JSON.
 * JOB is "json-c" for that library alone, "play" for the game's loader, or "edit" for the authoring library. */
#include "authoring/document.h"
#include "authoring/project.h"

#include <cherub/standard.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { EDIT_ROUNDS = 1000, EDITS_IN_ROUND = 10 };

static double lap(clock_t *start) {
    const clock_t before = *start;
    *start = clock();
    return (double)(*start - before) / CLOCKS_PER_SEC;
}

static bool time_library(const char *path, const char *copy) {
    clock_t start = clock();
    json_object *json = json_object_from_file(path);
    printf("{\"load\": %f", lap(&start));
    const bool ok = json && !json_object_to_file_ext(copy, json, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
    printf(", \"save\": %f}\n", lap(&start));
    json_object_put(json);
    return ok;
}

static bool time_play(const char *path, const chb_registry *registry, chb_diagnostics *diagnostics) {
    clock_t start = clock();
    chb_scene *scene = chb_scene_load(path, registry, CHB_SCENE_PLAY, diagnostics);
    printf("{\"load\": %f}\n", lap(&start));
    chb_scene_free(scene);
    return !diagnostics->error_count;
}

static void edit_round(chb_document *scene, chb_node *entity) {
    chb_node *copy = chb_document_duplicate(scene, entity), *child = chb_document_create(scene, "child", copy);
    chb_document_attach(scene, child, "Ship");
    chb_document_set_text(scene, copy, "Ship", "speed", "2.5");
    chb_document_reset(scene, copy, "Ship", "health");
    chb_document_reparent(scene, child, entity);
    chb_document_delete(scene, copy);
    chb_document_delete(scene, entity);
    for (int i = 0; i < 2; i++) chb_document_undo(scene, chb_document_revision(scene));
}

static bool time_edit(const char *path, const chb_registry *registry, chb_diagnostics *diagnostics) {
    clock_t start = clock();
    chb_document *scene = chb_document_open(path, registry, diagnostics);
    if (!scene) return false;
    printf("{\"load\": %f", lap(&start));
    chb_node *entity = chb_document_next(scene, NULL);
    chb_document_set_text(scene, entity, NULL, "active",
                          chb_document_inspect(scene, entity)->is_active ? "false" : "true");
    chb_document_save(scene);
    printf(", \"save\": %f", lap(&start));
    for (int i = 0; i < EDIT_ROUNDS; i++, entity = chb_document_next(scene, entity)) edit_round(scene, entity);
    printf(", \"edit\": %.9f}\n", lap(&start) / (EDIT_ROUNDS * EDITS_IN_ROUND));
    chb_document_close(scene);
    return !diagnostics->error_count;
}

int main(int count, char **arguments) {
    static const chb_module *const modules[] = {&chb_standard_module, &chb_world_module};
    if (count != 4) return 2;
    chb_arena arena = {0};
    chb_diagnostics diagnostics = {0};
    chb_classes classes;
    const chb_program_desc project = {.project = arguments[2],
                                      .built_in = modules,
                                      .built_in_count = CHB_COUNT(modules),
                                      .diagnostics = &diagnostics,
                                      .tools_folder = arguments[1]};
    if (!chb_classes_load(&classes, &project)) return 2;
    const char *path = chb_path_join(&arena, project.project, "scenes/main.json"), *job = arguments[3];
    const bool ok = !strcmp(job, "json-c") ? time_library(path, chb_path_join(&arena, project.project, "copy.json"))
                    : !strcmp(job, "play") ? time_play(path, classes.registry, &diagnostics)
                                           : time_edit(path, classes.registry, &diagnostics);
    chb_classes_free(&classes);
    chb_arena_free(&arena);
    return ok ? 0 : 1;
}

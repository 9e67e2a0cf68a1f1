#include "authoring/project.h"

#include "support/map.h"
#include "support/search.h"

#include <cherub/context.h>
#include <cherub/hosted.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 12 };

const char *chb_project_find(chb_arena *arena, const char *path) {
    const char *folder = chb_folder_exists(path) ? path : chb_path_folder(arena, path);
    for (const char *real, *below = ""; (real = chb_path_real(arena, folder)) && strcmp(real, below); below = real) {
        if (chb_folder_is_project(arena, folder)) return folder;
        /* The shorter name, unless a link or a dot makes it that of another folder. */
        const char *shorter = chb_path_folder(arena, folder), *shorter_real = chb_path_real(arena, shorter);
        const bool is_above = shorter_real && !strcmp(shorter_real, chb_path_folder(arena, real));
        folder = is_above ? shorter : chb_path_join(arena, folder, "..");
    }
    return NULL;
}

chb_names chb_project_scenes(chb_arena *arena, const char *project, const chb_config *config,
                             chb_diagnostics *diagnostics) {
    chb_names files = {0}, scenes = {0};
    chb_folder_scan(arena, chb_path_join(arena, project, "scenes"), &files, diagnostics);
    const char *first = chb_path_join(arena, project, config->scene), *first_real = chb_path_real(arena, first);
    if (first_real || strcmp(config->scene, "scenes/main.json")) APPEND(arena, scenes, first);
    FOR_EACH (i, files) {
        const char *real = chb_path_real(arena, files.items[i]);
        const bool is_first = real && first_real && !strcmp(real, first_real);
        if (chb_path_ends_with(files.items[i], ".json") && !is_first) APPEND(arena, scenes, files.items[i]);
    }
    return scenes;
}

bool chb_classes_load(chb_classes *classes, const chb_program_desc *desc) {
    const uint32_t errors_before = desc->diagnostics->error_count;
    chb_program *program = chb_program_open(desc);
    *classes = (chb_classes){0};
    if (!program || !chb_program_translate(program) || desc->diagnostics->error_count != errors_before) {
        chb_program_destroy(program);
        return false;
    }
    *classes = (chb_classes){.is_whole = true, .program = program};
    classes->context = chb_context_create(&(chb_context_desc){.reallocate = chb_hosted_reallocate});
    if (classes->context)
        classes->registry = chb_registry_create(classes->context, program->modules, program->module_count);
    if (!classes->registry) abort();
    return true;
}

/* It outlives the program, which keeps the address of its diagnostics. */
typedef struct chb_class_loader {
    chb_arena arena;
    chb_diagnostics own, *outer;
    chb_names faulty;
    chb_map is_faulty;
    bool is_first_attempt;
} loader;

static void note_fault(void *user, const chb_diagnostic *diagnostic) {
    loader *self = user;
    if (diagnostic->severity != CHB_SEVERITY_ERROR) return;
    if (self->is_first_attempt)
        chb_diagnose(self->outer, CHB_SEVERITY_WARNING, diagnostic->location, "this does not compile: %s",
                     diagnostic->message);
    const char *file = diagnostic->location.file ? chb_path_real(&self->arena, diagnostic->location.file) : NULL;
    if (!file || chb_map_get_text(&self->is_faulty, file)) return;
    chb_map_set_text(&self->arena, &self->is_faulty, file, file);
    APPEND(&self->arena, self->faulty, file);
}

void chb_classes_salvage(chb_classes *classes, const chb_program_desc *desc) {
    loader *self = malloc(sizeof *self);
    if (!self) abort();
    *self =
        (loader){.own = {.callback = note_fault, .user = self}, .outer = desc->diagnostics, .is_first_attempt = true};
    chb_program_desc attempt = *desc;
    attempt.diagnostics = &self->own;
    for (int i = 0; i < MOST_ATTEMPTS && !chb_classes_load(classes, &attempt); i++) {
        self->is_first_attempt = false;
        if (attempt.left_out.count == self->faulty.count) break;
        attempt.left_out = self->faulty;
    }
    classes->is_whole = self->is_first_attempt;
    classes->loader = self;
}

void chb_classes_free(chb_classes *classes) {
    chb_registry_destroy(classes->registry);
    chb_context_destroy(classes->context);
    chb_program_destroy(classes->program);
    if (classes->loader) chb_arena_free(&classes->loader->arena);
    free(classes->loader);
    *classes = (chb_classes){0};
}

bool chb_class_matches(const chb_type *type, const char *text) {
    if (chb_name_holds(type->name, text)) return true;
    for (uint32_t slot = 0; slot < type->vtable_count; slot++)
        if (type->vtable[slot] && chb_name_holds(type->vtable[slot]->name, text)) return true;
    for (; type; type = type->parent)
        for (uint32_t i = 0; i < type->field_count; i++)
            if (chb_name_holds(type->fields[i].name, text)) return true;
    return false;
}

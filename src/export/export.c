/* Writes an export beside its place, and then moves it there in one step. */
#include "export/export.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *installed(export_output *output, const export_game *game, const char *name) {
    const char *prefix = chb_path_folder(output->arena, chb_program_tools_folder(game->program));
    return chb_arena_format(output->arena, "%s/share/cherub/%s", prefix, name);
}

static bool copy_platform(export_output *output, const char *folder) {
    chb_names names = {0};
    if (chb_folder_list(output->arena, folder, &names))
        return chb_diagnose_error(output->diagnostics, (chb_location){.file = folder},
                                  "this part of Cherub's installation is missing");
    FOR_EACH (i, names) {
        const char *name = names.items[i];
        const bool is_on_top = !strcmp(name, "Makefile") || chb_path_ends_with(name, ".md");
        if (!export_copy(output, chb_path_join(output->arena, folder, name),
                         is_on_top ? name : chb_path_join(output->arena, "platform", name), NULL))
            return false;
    }
    return true;
}

static bool copy_installed_files(export_output *output, const export_game *game) {
    chb_names folders = {0}, player = {0};
    chb_names_add_words(output->arena, &folders, game->target->folders);
    chb_names_add_words(output->arena, &player, "bindings.c bindings.h");
    if (game->target->has_player)
        chb_names_add_words(output->arena, &player, "controls.c controls.h player.c player.h");
    bool ok = export_copy(output, installed(output, game, "LICENSE"), "cherub/LICENSE", NULL);
    FOR_EACH (i, folders)
        ok = ok && copy_platform(output,
                                 chb_path_join(output->arena, installed(output, game, "platforms"), folders.items[i]));
    FOR_EACH (i, player)
        ok = ok &&
             export_copy(output, chb_path_join(output->arena, installed(output, game, "src/player"), player.items[i]),
                         chb_path_join(output->arena, "platform", player.items[i]), NULL);
    return ok;
}

/* Its name from the project's folder, or null if it lies outside. A link within the project counts as its own file. */
static const char *name_in_project(export_output *output, const char *path) {
    if (path[0] != '/' && !strstr(path, "../")) return path;
    const char *real = chb_path_real(output->arena, path);
    const size_t length = strlen(output->copied_project);
    return real && !strncmp(real, output->copied_project, length) && real[length] == '/' ? real + length + 1 : NULL;
}

/* All that the project's C includes or links is taken along, but for the system's own files. */
static bool copy_project_c(export_output *output, chb_program *program) {
    chb_names files = {0};
    if (!chb_program_list_c_inputs(program, output->arena, &files)) return false;
    const char *tools = chb_path_folder(output->arena, chb_program_tools_folder(program));
    bool ok = true;
    FOR_EACH (i, files) {
        const char *path = files.items[i], *name = name_in_project(output, path);
        if (!name && path[0] != '/')
            ok = chb_diagnose_error(
                output->diagnostics, (chb_location){.file = path},
                "the project's C includes this file, which an export cannot take from outside the project");
        if (!name || !strncmp(name, ".cherub/", strlen(".cherub/")) ||
            !strncmp(path, chb_path_join(output->arena, tools, "include/"), strlen(tools) + strlen("/include/")))
            continue;
        const char *copy = chb_path_join(output->arena, EXPORT_PROJECT_COPY, name);
        if (!chb_map_get_text(&output->written, copy)) ok = ok && export_copy(output, path, copy, NULL);
    }
    return ok;
}

static bool write_files(export_output *output, export_game *game) {
    return copy_project_c(output, game->program) &&
           export_translate(output, game->program, true, &(emit_options){.add_data = export_add_data, .user = game}) &&
           export_write(output, "translated/chb_display.c", export_spell_display(output->arena, game), NULL) &&
           export_write(output, "platform/needs.mk", export_spell_needs(output->arena, game), NULL) &&
           copy_installed_files(output, game);
}

static bool refuse_place(export_output *output, const char *place, const char *cause) {
    return chb_diagnose_error(output->diagnostics, (chb_location){.file = place}, "cannot export to it: %s", cause);
}

bool export_game_write(export_output *output, export_game *game) {
    static const char *const taken = "it exists already, and an export overwrites nothing";
    chb_arena *arena = output->arena;
    const char *place = output->out, *parent = chb_path_folder(arena, place);
    chb_names present = {0};
    chb_folder_list(arena, place, &present);
    if (present.count || chb_file_exists(place)) return refuse_place(output, place, taken);
    ir_finish(game->program->ir, &(ir_options){0});
    if (!export_check_folder(output, "scripts") || !export_check_floats(output, game)) return false;
    export_find_needs(arena, game);

    const bool had_parent = chb_folder_exists(parent);
    const int error = chb_folder_create(parent);
    const char *scratch =
        error ? NULL : chb_folder_create_unique(arena, chb_path_join(arena, parent, ".cherub-export-"));
    if (!scratch)
        return refuse_place(output, place, error ? chb_file_error(error) : "the folder above it cannot be written");
    /* An inner folder gets the usual permissions, which the scratch folder does not. */
    output->out = chb_path_join(arena, scratch, "draft");
    output->copied_project = chb_path_real(arena, ".");
    bool ok = write_files(output, game);
    if (ok && rename(output->out, place))
        ok = refuse_place(output, place, errno == ENOTEMPTY || errno == EEXIST ? taken : strerror(errno));
    chb_path_remove(scratch);
    if (!ok && !had_parent) chb_folder_remove_if_empty(parent);
    output->out = place;
    return ok;
}

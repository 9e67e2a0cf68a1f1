#include "twin.h"

#include "authoring/project.h"

#include <cherub/scalar.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

/* Returns only if it fails. */
static void become(chb_arena *arena, const char *name, char **words) {
    char own_path[PATH_MAX] = "";
    uv_exepath(own_path, &(size_t){sizeof own_path});
    const char *path = chb_path_join(arena, chb_path_folder(arena, own_path), name);
    chb_names arguments = {0};
    APPEND(arena, arguments, path);
    do APPEND(arena, arguments, *words);
    while (*words++);
    execv(path, (char *const *)arguments.items);
    fprintf(stderr, "cherub: error: cannot start %s, which the project's \"numbers\" need: %s\n", path,
            strerror(errno));
}

bool cli_match_numbers(const char *operand, char **words) {
    chb_arena arena = {0};
    chb_config config;
    /* The command reads the configuration again, and reports what is wrong with it. */
    chb_diagnostics diagnostics = {.callback = chb_ignore_diagnostic};
    const char *project =
        chb_file_exists(operand) && !chb_name_is_script(operand) ? chb_project_find(&arena, operand) : operand;
    const bool matches = !project || !chb_folder_exists(project) ||
                         !chb_config_load(&arena, project, &config, &diagnostics) ||
                         config.has_fixed_numbers == (chb_vector_type == &chb_fixed3_type);
    if (!matches) become(&arena, config.has_fixed_numbers ? "cherub-fixed" : "cherub", words);
    chb_arena_free(&arena);
    return matches;
}

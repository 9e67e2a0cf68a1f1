#include "build/files.h"
#include "command.h"

#include <stdio.h>
#include <string.h>

typedef struct project_file {
    const char *name, *text;
} project_file;

static const project_file files[] = {
    {"cherub.json", "{\n"
                    "  \"scene\": \"scenes/main.json\",\n"
                    "  \"mode\": \"vm\"\n"
                    "}\n"},
    {"scripts/Spinner.as", "// Turns its entity, and counts the full turns.\n"
                           "class Spinner : Behaviour {\n"
                           "    [EditAnywhere] [Range(0, 720)] float degreesPerSecond = 90;\n"
                           "    private int turns;\n"
                           "\n"
                           "    void Start() { println(entity.name + \" is ready\"); }\n"
                           "\n"
                           "    void Update(float dt) {\n"
                           "        transform.rotation.y += degreesPerSecond * dt;\n"
                           "        if (transform.rotation.y < 360) return;\n"
                           "        transform.rotation.y -= 360;\n"
                           "        turns++;\n"
                           "        println(entity.name + \" has finished turn \" + turns);\n"
                           "    }\n"
                           "}\n"},
    {"scenes/main.json", "{\n"
                         "  \"version\": 1,\n"
                         "  \"entities\": [\n"
                         "    {\n"
                         "      \"id\": 1,\n"
                         "      \"name\": \"Top\",\n"
                         "      \"behaviours\": [{ \"name\": \"Spinner\", \"fields\": [{ \"name\": "
                         "\"degreesPerSecond\", \"value\": 360 }] }]\n"
                         "    }\n"
                         "  ]\n"
                         "}\n"},
    {".vscode/launch.json",
     "{\n"
     "  \"version\": \"0.2.0\",\n"
     "  \"configurations\": [\n"
     "    { \"type\": \"cherub\", \"request\": \"launch\", \"name\": \"Run the project\", "
     "\"project\": \"${workspaceFolder}\" },\n"
     "    { \"type\": \"cherub\", \"request\": \"attach\", \"name\": \"Attach to a game\", \"port\": 4711 }\n"
     "  ]\n"
     "}\n"},
    {".vscode/settings.json", "{\n"
                              "  \"angelScript.implicitMutualInclusion\": true\n"
                              "}\n"},
    {".gitignore", ".cherub/\nexports/\nsaves/\n"},
};

/* Hidden files do not count, so that a fresh repository will do. */
static bool check_is_empty(chb_arena *arena, const char *folder, chb_diagnostics *diagnostics) {
    chb_names names = {0};
    if (chb_folder_exists(folder)) chb_folder_list(arena, folder, &names);
    FOR_EACH (i, names)
        if (names.items[i][0] != '.')
            return chb_diagnose_error(diagnostics, (chb_location){.file = folder},
                                      "the folder is not empty (it holds %s), so nothing was written", names.items[i]);
    return true;
}

static bool write_project(chb_arena *arena, const char *folder, chb_diagnostics *diagnostics) {
    for (size_t i = 0; i < CHB_COUNT(files); i++) {
        const char *path = chb_path_join(arena, folder, files[i].name);
        if (chb_file_exists(path)) continue;
        int error = chb_folder_create(chb_path_folder(arena, path));
        if (error || (error = chb_file_write(path, (chb_bytes){files[i].text, strlen(files[i].text)})))
            return chb_diagnose_error(diagnostics, (chb_location){.file = path}, "cannot write it: %s",
                                      chb_file_error(error));
    }
    return true;
}

static int new_project(const cli_arguments *arguments) {
    chb_arena arena = {0};
    chb_diagnostics diagnostics = {0};
    const char *folder = arguments->operand;
    const bool ok = check_is_empty(&arena, folder, &diagnostics) && write_project(&arena, folder, &diagnostics);
    chb_arena_free(&arena);
    if (ok) fprintf(stderr, "%s: created the project; `cherub run` plays it\n", folder);
    return ok ? CLI_SUCCESS : CLI_BAD_INPUT;
}

const cli_command cli_new_project = {
    .name = "new project",
    .operand = "DIR",
    .summary = "Write a small working project",
    .details = "DIR must be new, or hold only hidden files. No file is ever replaced.",
    .run = new_project,
};

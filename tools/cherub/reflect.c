#include "build/workspace.h"
#include "embed.h"

enum { TIME_LIMIT_MS = 120 * 1000 };

static void add_option(chb_arena *arena, chb_process *process, const char *option, const char *value) {
    APPEND(arena, process->arguments, option);
    APPEND(arena, process->arguments, value);
}

static void extract(chb_workspace *workspace, const cli_arguments *arguments) {
    chb_arena *arena = workspace->arena;
    const char *name = arguments->operand, *out = cli_value(arguments, "out"), *include = chb_find_headers(workspace);
    const chb_tool extractor = chb_find_helper(workspace, "cherub-extract");
    if (!include || !chb_require_tool(workspace, &extractor, "read annotated C headers with libclang")) return;
    const int error = chb_folder_create(out);
    if (error) {
        chb_diagnose_error(workspace->diagnostics, (chb_location){.file = out}, "cannot create it: %s",
                           chb_file_error(error));
        return;
    }
    const char *stem = chb_path_join(arena, out, chb_arena_format(arena, "%s_reflected", name));
    chb_process process = chb_tool_process(workspace, &extractor, TIME_LIMIT_MS);
    add_option(arena, &process, "--out", stem);
    add_option(arena, &process, "--dump", chb_arena_format(arena, "%s.json", stem));
    add_option(arena, &process, "--name", name);
    add_option(arena, &process, "--module", chb_arena_format(arena, "%s_module", name));
    add_option(arena, &process, "--root", chb_path_real(arena, "."));
    add_option(arena, &process, "-D", "CHB_WITHOUT_WORLD");
    add_option(arena, &process, "-I", include);
    add_option(arena, &process, "-iquote", chb_path_real(arena, "."));
    chb_names_add_all(arena, &process.arguments, cli_values(arena, arguments, "flag"));
    APPEND(arena, process.arguments, "--");
    const chb_names headers = cli_values(arena, arguments, "header");
    chb_names_add_all(arena, &process.arguments, headers);
    chb_processes_run(arena, &process, 1, NULL, NULL);
    chb_report_process(workspace, &extractor, &process, headers.items[0]);
}

static int reflect(const cli_arguments *arguments) {
    cli_host host = {0};
    chb_workspace workspace = {.arena = &host.arena, .diagnostics = &host.diagnostics};
    if (cli_check_identifier(&host, arguments->operand) && chb_workspace_open(&workspace, NULL))
        extract(&workspace, arguments);
    chb_cache_close(&workspace.cache);
    return cli_host_close(&host);
}

const cli_command cli_reflect = {
    .name = "reflect",
    .operand = "NAME",
    .summary = "Write the descriptors of a host's annotated headers as C",
    .details =
        "DIR/NAME_reflected.c defines NAME_module. Beside it are a .h, a registry dump (.json) and a depfile (.d).",
    .options =
        {{.name = "header", .value = "FILE", .help = "as #include names it; may be repeated", .is_required = true},
         {.name = "out", .value = "DIR", .help = "the folder to write to", .is_required = true},
         {.name = "flag", .value = "OPTION", .help = "for the C parser, such as -Isrc; may be repeated"}},
    .run = reflect,
};

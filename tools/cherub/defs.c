#include "build/watcher.h"
#include "embed.h"

#include <stdio.h>

static void write_file(cli_host *host, const char *path) {
    const bool is_lua = chb_path_ends_with(path, ".lua");
    if ((is_lua ? chb_program_write_lua_definitions : chb_program_write_definitions)(host->program, path,
                                                                                     &host->diagnostics))
        fprintf(stderr, "%s: up to date\n", path);
}

/* Appends what it read to `inputs`, whether or not it succeeds. */
static int write_once(const cli_arguments *arguments, chb_arena *arena, chb_watch_list *inputs) {
    cli_host host = {0};
    chb_dump dump = {.arena = &host.arena};
    chb_names_add_all(arena, &inputs->files, cli_values(arena, arguments, "registry"));
    if (!cli_read_registries(&host, arguments, &dump)) return cli_host_close(&host);
    chb_program_desc desc = cli_value(arguments, "registry")
                                ? cli_describe_embedded(&host, arguments, &dump, NULL, false)
                                : cli_describe_project(&host, arguments->operand, CHB_MODE_VM);
    desc.inputs = inputs;
    desc.inputs_arena = arena;
    const char *path = cli_value(arguments, "out");
    if (!(host.program = chb_program_open(&desc))) return cli_host_close(&host);
    write_file(&host, path ? path : chb_path_join(&host.arena, arguments->operand, CHB_DEFINITIONS_FILE));
    if (!path) write_file(&host, chb_path_join(&host.arena, arguments->operand, CHB_LUA_DEFINITIONS_FILE));
    return cli_host_close(&host);
}

static int defs(const cli_arguments *arguments) {
    chb_diagnostics diagnostics = {0};
    /* No edit would mend a folder that is not there. */
    const bool watches = cli_value(arguments, "watch") && chb_folder_exists(arguments->operand);
    chb_watcher *watcher = watches ? chb_watcher_create(chb_name_is_source, &diagnostics) : NULL;
    if (diagnostics.error_count) return CLI_BAD_INPUT;
    chb_arena arena = {0};
    int status;
    do {
        chb_watch_list inputs = {0};
        const int64_t read_at = chb_now();
        status = write_once(arguments, &arena, &inputs);
        if (watcher) chb_watcher_follow(watcher, inputs, read_at, &diagnostics);
        chb_arena_free(&arena);
    } while (watcher && chb_watcher_wait(watcher));
    chb_watcher_destroy(watcher);
    return status;
}

const cli_command cli_defs = {
    .name = "defs",
    .operand = "PROJECT",
    .summary = "Write as.predefined and cherub.d.lua, for the language servers",
    .details = "They declare the standard library, the world, the project's C and its bound libraries.\n"
               "With --registry, PROJECT is a folder of a host's scripts, which see its declarations and no world.",
    .options = {{"out", "FILE", "write only this file: for Lua if it ends with .lua", false},
                {"watch", NULL, "write it again whenever its sources change, until interrupted", false},
                CLI_REGISTRY_OPTION,
                CLI_DEFINE_OPTION,
                CLI_FIXED_SECONDS_OPTION},
    .run = defs,
};

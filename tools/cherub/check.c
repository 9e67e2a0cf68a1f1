#include "embed.h"
#include "state/scene.h"
#include "templates.h"

#include <stdio.h>
#include <string.h>

/* A project need have no scene, unless its configuration names one. */
static chb_names find_scenes(cli_host *host, const cli_arguments *arguments) {
    chb_arena *arena = &host->arena;
    chb_names files = {0}, scenes = {0};
    chb_folder_scan(arena, chb_path_join(arena, arguments->operand, "scenes"), &files, &host->diagnostics);
    const char *first = cli_first_scene(host, arguments), *first_real = chb_path_real(arena, first);
    if (first_real || strcmp(host->program->config.scene, "scenes/main.json")) APPEND(arena, scenes, first);
    FOR_EACH (i, files) {
        const char *real = chb_path_real(arena, files.items[i]);
        const bool is_first = real && first_real && !strcmp(real, first_real);
        if (chb_path_ends_with(files.items[i], ".json") && !is_first) APPEND(arena, scenes, files.items[i]);
    }
    return scenes;
}

static int check_embedded(const cli_arguments *arguments) {
    cli_host host = {0};
    chb_dump dump = {.arena = &host.arena};
    if (!cli_read_registries(&host, arguments, &dump)) return cli_host_close(&host);
    const chb_program_desc desc = cli_describe_embedded(&host, arguments, &dump, NULL);
    if ((host.program = chb_program_open(&desc)) && chb_program_translate(host.program))
        fprintf(stderr, "%s: checked the scripts\n", arguments->operand);
    return cli_host_close(&host);
}

static int check(const cli_arguments *arguments) {
    if (cli_value(arguments, "registry")) return check_embedded(arguments);
    chb_mode mode = CHB_MODE_DEFAULT;
    if (!cli_read_mode(arguments, &mode)) return CLI_BAD_INPUT;
    cli_host host = {0};
    chb_program_desc project = cli_describe_project(&host, arguments->operand, mode);
    project.reports_warnings = true;
    if (!cli_host_open(&host, chb_program_load(&project), arguments, false)) return cli_host_close(&host);
    const chb_names scenes = find_scenes(&host, arguments);
    FOR_EACH (i, scenes)
        chb_scene_free(chb_scene_load(scenes.items[i], host.registry, CHB_SCENE_CHECK, &host.diagnostics));
    cli_load_templates(&host, arguments->operand, CHB_SCENE_CHECK);
    if (!host.diagnostics.error_count)
        fprintf(stderr, "%s: checked the scripts and %u scene%s\n", arguments->operand, scenes.count,
                scenes.count == 1 ? "" : "s");
    return cli_host_close(&host);
}

const cli_command cli_check = {
    .name = "check",
    .operand = "PROJECT",
    .summary = "Compile a project and validate every scene",
    .details = "It runs no script, and changes no file outside .cherub/.\n"
               "With --registry, PROJECT is a folder of a host's scripts, which see its declarations and no world.",
    .options = {CLI_MODE_OPTION, CLI_REGISTRY_OPTION, CLI_DEFINE_OPTION},
    .run = check,
};

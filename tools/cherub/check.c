#include "authoring/project.h"
#include "build/project_c.h"
#include "class_literals.h"
#include "embed.h"
#include "state/scene.h"
#include "templates.h"

#include <stdio.h>

static int check_embedded(const cli_arguments *arguments) {
    bool typed_lua;
    if (!cli_read_typed_lua(arguments, &typed_lua)) return CLI_BAD_INPUT;
    cli_host host = {0};
    chb_dump dump = {.arena = &host.arena};
    if (!cli_read_registries(&host, arguments, &dump)) return cli_host_close(&host);
    const chb_program_desc desc = cli_describe_embedded(&host, arguments, &dump, NULL, typed_lua);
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
    cli_class_literals literals = {0};
    if (!cli_host_open(&host, cli_load_with_class_literals(&project, &host.arena, &literals), arguments, false))
        return cli_host_close(&host);
    cli_check_class_literals(literals, host.registry, &host.diagnostics);
    const chb_names scenes =
        chb_project_scenes(&host.arena, arguments->operand, &host.program->config, &host.diagnostics);
    cli_templates_load(&host.templates, arguments->operand, host.registry, CHB_SCENE_CHECK, &host.diagnostics);
    FOR_EACH (i, scenes)
        chb_scene_free(chb_templates_load_scene(host.templates, scenes.items[i], CHB_SCENE_CHECK, &host.diagnostics));
    const uint32_t skipped = chb_bindings_skipped(&host.arena, &chb_program_project_c(host.program)->bindings).count;
    if (skipped)
        fprintf(stderr,
                "%s: skipped %u declaration%s of the bound headers; `cherub classes` lists each with its reason\n",
                arguments->operand, skipped, skipped == 1 ? "" : "s");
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
    .options = {CLI_MODE_OPTION, CLI_REGISTRY_OPTION, CLI_DEFINE_OPTION, CLI_FIXED_SECONDS_OPTION, CLI_LUA_OPTION},
    .run = check,
};

#include "export/output.h"
#include "host.h"

static int translate(const cli_arguments *arguments) {
    cli_host host = {0};
    export_output self = {.arena = &host.arena, .diagnostics = &host.diagnostics, .out = cli_value(arguments, "out")};
    const bool is_project = chb_folder_exists(arguments->operand) || !chb_name_is_script(arguments->operand);
    const chb_program_desc desc =
        (is_project ? cli_describe_project : cli_describe_script)(&host, arguments->operand, CHB_MODE_NATIVE);
    host.program = chb_program_open(&desc);
    if (!host.program || !chb_program_translate(host.program)) return cli_host_close(&host);
    ir_finish(host.program->ir, &(ir_options){0});
    if (export_check_folder(&self, chb_program_project_c(host.program)->folder) &&
        export_translate(&self, host.program, is_project, NULL))
        export_remove_stale_files(&self);
    return cli_host_close(&host);
}

const cli_command cli_translate = {
    .name = "translate",
    .operand = "PROJECT|FILE.as",
    .summary = "Write the scripts as C, with the runtime and a Makefile fragment",
    .details = "The result builds with a C compiler alone: include DIR/cherub.mk in your Makefile.",
    .options = {{.name = "out", .value = "DIR", .help = "the folder to write to", .is_required = true}},
    .run = translate,
};

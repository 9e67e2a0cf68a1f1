#include "debugging.h"

#include <string.h>

static const chb_function *find_main(cli_host *host, const char *file) {
    const chb_module *scripts = host->program->modules[host->program->module_count - 1];
    chb_location location = {.file = file};
    for (uint32_t i = 0; i < scripts->function_count; i++) {
        const chb_function *function = scripts->functions[i];
        if (strcmp(function->name, "main")) continue;
        const chb_type *result = function->result.type;
        const bool gives_status =
            result && result->kind == CHB_KIND_INT32 && !(function->result.flags & CHB_BY_ADDRESS);
        if (!function->parameter_count && (!result || result->kind == CHB_KIND_VOID || gives_status)) return function;
        if (function->metadata && function->metadata->location.file) location = function->metadata->location;
    }
    chb_diagnose_error(&host->diagnostics, location, "there is no `void main()` or `int main()` to run");
    return NULL;
}

static int exec(const cli_arguments *arguments) {
    chb_mode mode = CHB_MODE_DEFAULT;
    if (!cli_read_mode(arguments, &mode)) return CLI_BAD_INPUT;
    cli_host host = {0};
    chb_program_desc script = cli_describe_script(&host, arguments->operand, mode);
    const bool is_open = cli_prepare_debugging(arguments, &script) &&
                         cli_host_open(&host, chb_program_load(&script), arguments, false) &&
                         cli_start_debugger(&host, arguments, NULL, NULL);
    /* A Lua file runs as it is attached. */
    const bool is_lua = chb_path_ends_with(arguments->operand, ".lua");
    const chb_function *entry = is_open && !is_lua ? find_main(&host, arguments->operand) : NULL;
    if (!is_open || (!entry && !is_lua) || !cli_host_attach(&host) || is_lua) return cli_host_close(&host);

    /* Main alone decides the status: as in stock AngelScript, an exception that ends a destructor does not. */
    chb_slot status = {.i32 = CLI_SUCCESS};
    if (!chb_call(host.context, entry, NULL, &status)) {
        chb_report_exception(host.context);
        status.i32 = CLI_SCRIPT_FAILED;
    }
    cli_host_close(&host);
    return status.i32;
}

const cli_command cli_exec = {
    .name = "exec",
    .operand = "FILE.as|FILE.lua",
    .summary = "Run one script's main(), with no world and no time limit",
    .details = "`int main()` gives the exit status. A Lua file has no main, and runs from its top.",
    .options = {CLI_MODE_OPTION, CLI_DEBUG_OPTIONS},
    .run = exec,
};

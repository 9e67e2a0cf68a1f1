#include "embed.h"

#include <cherub/standard.h>
#include <cherub/tasks.h>

#include <string.h>

bool cli_read_typed_lua(const cli_arguments *arguments, bool *typed_lua) {
    chb_mode mode = CHB_MODE_VM;
    const bool is_read = cli_read_mode(arguments, &mode) && cli_read_way(arguments, "lua", &mode);
    *typed_lua = mode == CHB_MODE_NATIVE;
    return is_read;
}

bool cli_read_registries(cli_host *host, const cli_arguments *arguments, chb_dump *dump) {
    const chb_names paths = cli_values(&host->arena, arguments, "registry");
    FOR_EACH (i, paths)
        if (!chb_dump_read(dump, paths.items[i], &host->diagnostics)) return false;
    return true;
}

chb_program_desc cli_describe_embedded(cli_host *host, const cli_arguments *arguments, const chb_dump *dump,
                                       const char *module_name, bool typed_lua) {
    const chb_module **modules = NEW_ARRAY(&host->arena, const chb_module *, dump->modules.count + 2);
    modules[0] = &chb_standard_module;
    modules[1] = cli_value(arguments, "fixed-seconds") ? &chb_fixed_task_module : &chb_task_module;
    FOR_EACH (i, dump->modules) modules[i + 2] = dump->modules.items[i];
    const chb_names defines = cli_values(&host->arena, arguments, "define");
    chb_source_desc *source = NEW(&host->arena, chb_source_desc);
    *source = (chb_source_desc){.module = module_name,
                                .paths = &arguments->operand,
                                .path_count = 1,
                                .defines = defines.items,
                                .define_count = defines.count,
                                .typed_lua = typed_lua};
    return (chb_program_desc){.source = source,
                              .built_in = modules,
                              .built_in_count = dump->modules.count + 2,
                              .reports_warnings = true,
                              .diagnostics = &host->diagnostics};
}

bool cli_check_identifier(cli_host *host, const char *name) {
    static const char allowed[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return (*name && !name[strspn(name, allowed)] && (*name < '0' || *name > '9')) ||
           chb_diagnose_error(&host->diagnostics, (chb_location){0},
                              "'%s' will be a name in C, so it may have only letters, digits and underscores", name);
}

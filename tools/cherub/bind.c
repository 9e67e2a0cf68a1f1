#include "build/bindings.h"
#include "embed.h"

#include <stdio.h>
#include <string.h>

typedef struct job {
    cli_host host;
    chb_workspace workspace;
    chb_bindings bindings;
    const char *config, *out;
} job;

static const char *output_path(job *self, const char *suffix) {
    chb_arena *arena = &self->host.arena;
    return chb_path_join(arena, self->out, chb_arena_format(arena, "%s_reflected%s", self->bindings.name, suffix));
}

static bool write_output(job *self, const char *suffix, const char *data, size_t size) {
    const char *path = output_path(self, suffix);
    int error = chb_folder_create(self->out);
    if (!error) error = chb_file_write(path, (chb_bytes){data, size});
    return !error || chb_diagnose_error(&self->host.diagnostics, (chb_location){.file = path}, "cannot write it: %s",
                                        chb_file_error(error));
}

/* As gcc and clang read them from `@FILE`. */
static bool write_options(job *self, const char *suffix, chb_names options) {
    chb_text text = {.arena = &self->host.arena};
    FOR_EACH (i, options) {
        for (const char *at = options.items[i]; *at; at++)
            chb_text_format(&text, "%s%c", strchr(" \t\n'\"\\", *at) ? "\\" : "", *at);
        chb_text_add(&text, "\n");
    }
    return write_output(self, suffix, text.data, text.size);
}

static void write_outputs(job *self) {
    chb_arena *arena = &self->host.arena;
    const chb_bindings *bindings = &self->bindings;
    chb_text rule = {.arena = arena}, skipped = {.arena = arena}, implementation = {.arena = arena};
    chb_text_add_make_word(&rule, output_path(self, ".c"));
    chb_text_add(&rule, ": ");
    chb_text_add_make_word(&rule, chb_path_real(arena, self->config));
    FOR_EACH (i, bindings->inputs) {
        chb_text_add(&rule, " \\\n  ");
        chb_text_add_make_word(&rule, bindings->inputs.items[i]);
    }
    chb_text_add(&rule, "\n");
    chb_bindings_list_skipped(bindings, "", &skipped);
    const char *definitions = bindings->implementation.content.data;
    chb_text_format(&implementation, "/* Written by `cherub bind`, for libraries that are all in their headers. */\n%s",
                    definitions ? definitions : "typedef int chb_nothing_to_implement;\n");
    if (write_output(self, ".d", rule.data, rule.size) && write_output(self, ".skipped", skipped.data, skipped.size) &&
        write_options(self, ".cflags", bindings->flags) &&
        write_options(self, ".libs", bindings->libraries.link_options) &&
        write_output(self, "_implementation.c", implementation.data, implementation.size) &&
        write_output(self, ".json", bindings->dump.content.data, bindings->dump.content.size) &&
        write_output(self, ".h", bindings->header.content.data, bindings->header.content.size))
        write_output(self, ".c", bindings->source.content.data, bindings->source.content.size);
}

/* With an entry that links nothing, the host itself may define what its header declares. */
static bool extract(job *self, chb_names flags) {
    chb_arena *arena = &self->host.arena;
    chb_bindings *bindings = &self->bindings;
    if (!bindings->entries.count)
        return chb_diagnose_error(&self->host.diagnostics, (chb_location){.file = self->config},
                                  "it has no \"bind\" entry");
    self->workspace.definitions = flags;
    if (!chb_workspace_open(&self->workspace, NULL) || !chb_bindings_prepare(&self->workspace, bindings)) return false;
    bool links_all = true;
    FOR_EACH (i, bindings->entries) links_all &= bindings->entries.items[i].link.count > 0;
    chb_c_job definitions = {.flags = bindings->flags};
    if (bindings->implementation.content.size) APPEND(arena, definitions.generated, bindings->implementation);
    return chb_bindings_extract(&self->workspace, bindings, links_all ? &definitions : NULL);
}

static int bind_libraries(const cli_arguments *arguments) {
    job self = {.config = cli_value(arguments, "config"), .out = cli_value(arguments, "out")};
    chb_arena *arena = &self.host.arena;
    self.workspace = (chb_workspace){.arena = arena, .diagnostics = &self.host.diagnostics};
    chb_config config;
    if (cli_check_identifier(&self.host, arguments->operand) &&
        chb_config_read(arena, self.config, &config, &self.host.diagnostics)) {
        self.bindings = (chb_bindings){
            .entries = config.bind, .name = arguments->operand, .folder = chb_path_folder(arena, self.config)};
        if (extract(&self, cli_values(arena, arguments, "flag"))) write_outputs(&self);
    }
    chb_cache_close(&self.workspace.cache);
    return cli_host_close(&self.host);
}

const cli_command cli_bind = {
    .name = "bind",
    .operand = "NAME",
    .summary = "Write the bindings of unannotated C libraries, for a host",
    .details =
        "DIR/NAME_reflected.c defines NAME_module, and NAME_reflected_implementation.c goes with it. Beside them are\n"
        "a .h, a registry dump (.json), a depfile (.d), options for `cc @FILE` (.cflags, .libs), and what was left\n"
        "out (.skipped).",
    .options = {{.name = "config",
                 .value = "FILE",
                 .help = "holds the \"bind\" entries, as cherub.json does",
                 .is_required = true},
                {.name = "out", .value = "DIR", .help = "the folder to write to", .is_required = true},
                {.name = "flag", .value = "OPTION", .help = "for the C parser, such as -Isrc; may be repeated"}},
    .run = bind_libraries,
};

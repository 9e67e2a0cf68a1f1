#include "build/workspace.h"
#include "embed.h"
#include "emit/host.h"
#include "emit/spelling.h"

typedef struct job {
    cli_host host;
    const cli_arguments *arguments;
    const char *name, *out;
    bool typed_lua;
    chb_names reflected;
    chb_text source;
    chb_names inputs;
} job;

static const char *quoted(job *self, const char *text) { return emit_quoted(&self->host.arena, text); }

static const char *output_path(job *self, const char *name, const char *suffix) {
    return chb_path_join(&self->host.arena, self->out, chb_arena_format(&self->host.arena, "%s%s", name, suffix));
}

/* Each of these two adds to the source, and gives members of the chb_scripts, or null after reporting errors. */

static const char *describe_sources(job *self) {
    chb_arena *arena = &self->host.arena;
    const char *operand = self->arguments->operand;
    if (!chb_path_real(arena, operand)) {
        chb_diagnose_error(&self->host.diagnostics, (chb_location){.file = operand}, "there is no such folder or file");
        return NULL;
    }
    chb_text_format(&self->source,
                    "#include <cherub/source.h>\n\nstatic const chb_source_desc source = {\n    .module = %s,\n"
                    "    .root = %s,\n    .paths = (const char *const[]){%s},\n    .path_count = 1,\n"
                    "    .tools_folder = %s,\n",
                    quoted(self, self->name), quoted(self, chb_path_real(arena, ".")), quoted(self, operand),
                    quoted(self, chb_find_installed_tools(arena)));
    const chb_names defines = cli_values(arena, self->arguments, "define");
    FOR_EACH (i, defines)
        chb_text_format(&self->source, "%s%s", i ? ", " : "    .defines = (const char *const[]){",
                        quoted(self, defines.items[i]));
    if (defines.count) chb_text_format(&self->source, "},\n    .define_count = %u,\n", defines.count);
    if (self->typed_lua) chb_text_add(&self->source, "    .typed_lua = true,\n");
    chb_text_add(&self->source, "};\n");
    return ".load = chb_scripts_compile, .source = &source";
}

static const char *translate_sources(job *self) {
    cli_host *host = &self->host;
    chb_dump dump = {.arena = &host->arena};
    FOR_EACH (i, self->reflected) {
        APPEND(&host->arena, self->inputs, output_path(self, self->reflected.items[i], "_reflected.json"));
        if (!chb_dump_read(&dump, self->inputs.items[i], &host->diagnostics)) return NULL;
    }
    if (!cli_read_registries(host, self->arguments, &dump)) return NULL;
    chb_names_add_all(&host->arena, &self->inputs, cli_values(&host->arena, self->arguments, "registry"));
    emit_host *emitter = emit_host_prepare(&host->arena, dump.modules.items, dump.modules.count, &host->diagnostics);
    const chb_program_desc desc = cli_describe_embedded(host, self->arguments, &dump, self->name, self->typed_lua);
    if (!emitter || !(host->program = chb_program_open(&desc)) || !chb_program_translate(host->program)) return NULL;
    chb_program_list_inputs(host->program, &host->arena, &self->inputs);
    ir_finish(host->program->ir, &(ir_options){0});
    return emit_host_scripts(emitter, host->program->ir, chb_arena_format(&host->arena, "%s_translated", self->name),
                             &self->source);
}

static void define_scripts(job *self, const char *members) {
    chb_text *out = &self->source;
    chb_text_add(out, "\n");
    FOR_EACH (i, self->reflected)
        chb_text_format(out, "extern const chb_module %s_module;\n", self->reflected.items[i]);
    chb_text_format(out, "const chb_scripts %s = {\n    %s,\n", self->name, members);
    FOR_EACH (i, self->reflected)
        chb_text_format(out, "%s&%s_module", i ? ", " : "    .reflected = (const chb_module *const[]){",
                        self->reflected.items[i]);
    if (self->reflected.count) chb_text_format(out, "},\n    .reflected_count = %u,\n", self->reflected.count);
    chb_text_add(out, "};\n");
}

/* A new script changes the time of its folder, so folders are listed too. */
static chb_text dependency_rule(job *self) {
    chb_arena *arena = &self->host.arena;
    chb_text rule = {.arena = arena}, empty_rules = {.arena = arena};
    chb_text_add(&empty_rules, "\n");
    chb_text_add_make_word(&rule, output_path(self, self->name, ".c"));
    chb_text_add(&rule, ":");
    FOR_EACH (i, self->inputs) {
        const char *path = chb_path_join(arena, chb_path_real(arena, "."), self->inputs.items[i]);
        chb_text_add(&rule, " \\\n  ");
        chb_text_add_make_word(&rule, path);
        chb_text_add_make_word(&empty_rules, path);
        chb_text_add(&empty_rules, ":\n");
    }
    chb_text_add(&rule, empty_rules.data);
    return rule;
}

static bool write_output(job *self, const char *suffix, chb_text text) {
    const char *path = output_path(self, self->name, suffix);
    int error = chb_folder_create(self->out);
    if (!error) error = chb_file_update(path, (chb_bytes){text.data, text.size});
    return !error || chb_diagnose_error(&self->host.diagnostics, (chb_location){.file = path}, "cannot write it: %s",
                                        chb_file_error(error));
}

static void write_outputs(job *self) {
    chb_text header = {.arena = &self->host.arena};
    chb_text_format(&header,
                    "/* Written by `cherub scripts`. Give its address to chb_engine_load. */\n"
                    "#include <cherub/engine.h>\n\nCHB_API const chb_scripts %s;\n",
                    self->name);
    if (write_output(self, ".h", header) && write_output(self, ".d", dependency_rule(self)) &&
        write_output(self, ".c", self->source))
        chb_file_touch(output_path(self, self->name, ".c"));
}

static int scripts(const cli_arguments *arguments) {
    chb_mode mode = CHB_MODE_VM;
    job self = {.arguments = arguments, .name = cli_value(arguments, "name"), .out = cli_value(arguments, "out")};
    if (!cli_read_mode(arguments, &mode) || !cli_read_typed_lua(arguments, &self.typed_lua)) return CLI_BAD_INPUT;
    self.reflected = cli_values(&self.host.arena, arguments, "reflected");
    self.source.arena = &self.host.arena;
    bool ok = cli_check_identifier(&self.host, self.name);
    FOR_EACH (i, self.reflected) ok &= cli_check_identifier(&self.host, self.reflected.items[i]);
    chb_text_add(&self.source, "/* Written by `cherub scripts`; do not edit it. */\n#include <cherub/scripts.h>\n");
    const char *members = !ok ? NULL : mode == CHB_MODE_NATIVE ? translate_sources(&self) : describe_sources(&self);
    if (members) {
        define_scripts(&self, members);
        write_outputs(&self);
    }
    return cli_host_close(&self.host);
}

const cli_command cli_scripts = {
    .name = "scripts",
    .operand = "FOLDER",
    .summary = "Write the C file through which a host loads its scripts",
    .details = "DIR/NAME.c defines the chb_scripts NAME. Beside it are NAME.h and a depfile, NAME.d.",
    .options = {{.name = "name", .value = "NAME", .help = "of the module, and of its files", .is_required = true},
                {.name = "out", .value = "DIR", .help = "the folder to write to", .is_required = true},
                {.name = "mode", .value = "vm|native", .help = "compile the scripts at each start, or now to C"},
                {.name = "reflected", .value = "NAME", .help = "what `cherub reflect` wrote in DIR; may be repeated"},
                CLI_REGISTRY_OPTION,
                CLI_DEFINE_OPTION,
                CLI_FIXED_SECONDS_OPTION,
                CLI_LUA_OPTION},
    .run = scripts,
};

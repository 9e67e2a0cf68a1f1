#include "build/project_c.h"
#include "emit/emit.h"
#include "host.h"

#include <string.h>

#ifdef CHB_FIXED_NUMBERS
#define NUMBERS_FLAG " -DCHB_FIXED_NUMBERS"
#define OWN_WORLD "fixed_world_descriptors"
#define OTHER_WORLD "world_descriptors"
#else
#define NUMBERS_FLAG ""
#define OWN_WORLD "world_descriptors"
#define OTHER_WORLD "fixed_world_descriptors"
#endif

typedef struct translation {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    const char *out;
    chb_map written; /* by path from `out` */
    /* The C files, by path from `out`. */
    chb_names scripts, project, runtime, world;
} translation;

static bool succeeded(translation *self, const char *path, const char *action, int error) {
    return !error || chb_diagnose_error(self->diagnostics, (chb_location){.file = path}, "cannot %s it: %s", action,
                                        chb_file_error(error));
}

/* A file that would not change is left alone, so that make does not compile it again. */
static bool write_file(translation *self, const char *name, chb_bytes content, chb_names *sources) {
    const char *path = chb_path_join(self->arena, self->out, name), *folder = chb_path_folder(self->arena, path);
    chb_map_set_text(self->arena, &self->written, name, name);
    if (sources && chb_path_ends_with(name, ".c")) APPEND(self->arena, *sources, name);
    return succeeded(self, folder, "create", chb_folder_create(folder)) &&
           succeeded(self, path, "write", chb_file_update(path, content));
}

static bool write_translated(translation *self, const char *name, chb_bytes content, chb_names *sources) {
    return write_file(self, chb_path_join(self->arena, "translated", name), content, sources);
}

static bool write_scripts(translation *self, ir_module *module) {
    ir_finish(module, &(ir_options){0});
    const emit_files files = emit_module(module, NULL);
    FOR_EACH (i, files)
        if (!write_translated(self, files.items[i].name, files.items[i].text, &self->scripts)) return false;
    return true;
}

static bool write_generated(translation *self, const chb_c_job *job) {
    FOR_EACH (i, job->generated) {
        const chb_generated_file *file = &job->generated.items[i];
        if (!write_translated(self, file->name, file->content, &self->project)) return false;
    }
    return true;
}

/* The project's own files stay where they are. Each is included by one whose name make can take. */
static bool write_project_c(translation *self, const chb_project_c *project) {
    if (!write_generated(self, &project->job) || !write_generated(self, &project->bindings_job)) return false;
    FOR_EACH (i, project->sources) {
        const char *source = project->sources.items[i], *inner = source + strlen(project->folder) + 1;
        if (strpbrk(inner, "\"\n"))
            return chb_diagnose_error(self->diagnostics, (chb_location){.file = source},
                                      "C cannot include a file with a quote or a line break in its name");
        const char *text = chb_arena_format(self->arena, EMIT_BANNER " */\n#include \"%s\"\n", inner);
        const char *name = chb_arena_format(self->arena, "project-%u.c", i + 1);
        if (!write_translated(self, name, (chb_bytes){text, strlen(text)}, &self->project)) return false;
    }
    return true;
}

static bool write_module_list(translation *self, bool has_world, const chb_project_c *project) {
    const bool has_c = project->module, has_bindings = project->bindings_module;
    const char *text = chb_arena_format(
        self->arena,
        EMIT_BANNER " */\n#include <cherub/%s.h>\n\nCHB_API const chb_module %s%s" EMIT_MODULE_SYMBOL ";\n\n"
                    "/* In the order in which to attach them. */\n"
                    "#define CHB_TRANSLATED_MODULES &chb_standard_module, %s%s%s&" EMIT_MODULE_SYMBOL "\n",
        has_world ? "cherub" : "translated", has_c ? CHB_PROJECT_MODULE_SYMBOL ", " : "",
        has_bindings ? CHB_BINDINGS_MODULE_SYMBOL ", " : "", has_world ? "&CHB_TASK_MODULE, &chb_world_module, " : "",
        has_c ? "&" CHB_PROJECT_MODULE_SYMBOL ", " : "", has_bindings ? "&" CHB_BINDINGS_MODULE_SYMBOL ", " : "");
    return write_translated(self, "chb_modules.h", (chb_bytes){text, strlen(text)}, NULL);
}

/* Copies `installed`, a folder of Cherub's installation, to `name`. Without `sources`, it copies only headers. */
static bool copy_folder(translation *self, const char *prefix, const char *installed, const char *name,
                        chb_names *sources) {
    const char *folder = chb_path_join(self->arena, prefix, installed);
    chb_names files = {0};
    if (!chb_folder_scan(self->arena, folder, &files, self->diagnostics)) return false;
    if (!files.count)
        return chb_diagnose_error(self->diagnostics, (chb_location){.file = folder},
                                  "this part of Cherub's installation is missing");
    FOR_EACH (i, files) {
        const char *path = files.items[i], *copy = chb_arena_format(self->arena, "%s%s", name, path + strlen(folder));
        if (!(sources && chb_path_ends_with(path, ".c")) && !chb_path_ends_with(path, ".h")) continue;
        if (strstr(copy, "/" OTHER_WORLD)) continue;
        chb_bytes content;
        if (!succeeded(self, path, "read", chb_file_read(self->arena, path, &content)) ||
            !write_file(self, copy, content, sources))
            return false;
    }
    return true;
}

static bool write_runtime(translation *self, const char *tools_folder, bool has_world) {
    const char *prefix = chb_path_folder(self->arena, tools_folder);
    /* The world's descriptors are generated, and lie beside the headers. */
    return copy_folder(self, prefix, "include/cherub", "cherub/include/cherub", has_world ? &self->world : NULL) &&
           copy_folder(self, prefix, "share/cherub/src/runtime", "cherub/src/runtime", &self->runtime) &&
           copy_folder(self, prefix, "share/cherub/src/core", "cherub/src/core", &self->runtime) &&
           (!has_world || copy_folder(self, prefix, "share/cherub/src/world", "cherub/src/world", &self->world));
}

/* Both are absolute, and have no symbolic links. */
static const char *relative_path(chb_arena *arena, const char *from, const char *to) {
    from = chb_arena_format(arena, "%s/", from);
    to = chb_arena_format(arena, "%s/", to);
    size_t common = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/') common = i + 1;
    chb_text path = {.arena = arena};
    for (const char *at = from + common; *at; at++)
        if (*at == '/') chb_text_add(&path, "../");
    chb_text_add(&path, to + common);
    return path.data;
}

/* As one word of a shell command, in the value of a variable. */
static void add_make_word(chb_text *text, const char *word) {
    chb_text_add(text, "'");
    for (; *word; word++) {
        if (*word == '\'' || *word == '\\')
            chb_text_format(text, "'\"%s\"'", *word == '\'' ? "'" : "\\\\");
        else
            chb_text_format(text, "%s%c", *word == '$' ? "$" : *word == '#' ? "\\" : "", *word);
    }
    chb_text_add(text, "'");
}

static void add_make_list(chb_text *text, const char *variable, chb_names files) {
    chb_text_format(text, "%s :=", variable);
    FOR_EACH (i, files) chb_text_format(text, " \\\n    $(CHERUB_DIR)/%s", files.items[i]);
    chb_text_add(text, "\n");
}

/* A path within the project is written from the output's folder, so that the two can move together. */
static void add_options(translation *self, chb_text *text, const char *start, chb_names options, const char *project) {
    const char *root = chb_path_real(self->arena, project), *out = chb_path_real(self->arena, self->out);
    if (!options.count) return;
    chb_text_add(text, start);
    FOR_EACH (i, options) {
        const char *word = options.items[i];
        const bool is_within = *word == '/' && strncmp(relative_path(self->arena, root, word), "../", 3) &&
                               !(i && !strcmp(options.items[i - 1], "-Xlinker"));
        char *relative =
            is_within ? chb_arena_format(self->arena, "./%s", relative_path(self->arena, out, word)) : NULL;
        if (relative) relative[strlen(relative) - 1] = 0;
        chb_text_add(text, relative ? " $(CHERUB_DIR)/" : " ");
        add_make_word(text, relative ? relative : word);
    }
    chb_text_add(text, "\n");
}

static bool add_project_rules(translation *self, chb_text *text, const chb_project_c *project) {
    const char *folder =
        relative_path(self->arena, chb_path_real(self->arena, self->out), chb_path_real(self->arena, project->folder));
    if (strchr(folder, '\n'))
        return chb_diagnose_error(self->diagnostics, (chb_location){.file = project->folder},
                                  "a Makefile cannot name a folder with a line break in its path");
    chb_text_add(text, "CHERUB_COMPILE_FLAGS += -iquote $(CHERUB_DIR)/");
    add_make_word(text, folder);
    chb_text_format(text, "\n$(CHERUB_PROJECT_SOURCES:.c=.o): CHERUB_COMPILE_FLAGS += -fno-strict-aliasing%s\n",
                    project->module ? " -include chb_project_prelude.h" : "");
    const chb_bindings *bindings = &project->bindings;
    add_options(self, text, "CHERUB_COMPILE_FLAGS +=", bindings->flags, bindings->folder);
    add_options(self, text, "CHERUB_LIBS +=", bindings->libraries.link_options, bindings->folder);
    return true;
}

static bool write_makefile(translation *self, const chb_project_c *project) {
    chb_text text = {.arena = self->arena};
    chb_text_add(&text,
                 "# Written by `cherub translate`. Include it, compile your own files with $(CHERUB_COMPILE_FLAGS),\n"
                 "# and link $(CHERUB_OBJECTS) and $(CHERUB_LIBS).\n"
                 "CHERUB_DIR := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))\n"
                 "CHERUB_OUTER_GOAL := $(.DEFAULT_GOAL)\n\n");
    add_make_list(&text, "CHERUB_SCRIPT_SOURCES", self->scripts);
    add_make_list(&text, "CHERUB_PROJECT_SOURCES", self->project);
    add_make_list(&text, "CHERUB_RUNTIME_SOURCES", self->runtime);
    add_make_list(&text, "CHERUB_WORLD_SOURCES", self->world);
    chb_text_add(&text,
                 "\nCHERUB_SOURCES := $(CHERUB_SCRIPT_SOURCES) $(CHERUB_PROJECT_SOURCES) $(CHERUB_RUNTIME_SOURCES) "
                 "$(CHERUB_WORLD_SOURCES)\n"
                 "CHERUB_OBJECTS := $(CHERUB_SOURCES:.c=.o)\n"
                 "CHERUB_LIBS := -lm\n\n"
                 "# Without -ffp-contract=off, the C would round differently from the interpreter.\n"
                 "CHERUB_COMPILE_FLAGS := -I$(CHERUB_DIR)/cherub/include -iquote $(CHERUB_DIR)/translated "
                 "-ffp-contract=off -fno-math-errno" NUMBERS_FLAG "\n"
                 "$(CHERUB_OBJECTS): CHERUB_COMPILE_FLAGS += -iquote $(CHERUB_DIR)/cherub/src\n"
                 "$(CHERUB_WORLD_SOURCES:.c=.o): CHERUB_COMPILE_FLAGS += -include cherub/" OWN_WORLD "_prelude.h\n");
    if (self->project.count && !add_project_rules(self, &text, project)) return false;
    chb_text_add(&text, "\n$(CHERUB_OBJECTS): %.o: %.c\n"
                        "\t$(CC) $(CPPFLAGS) $(CFLAGS) $(CHERUB_COMPILE_FLAGS) -MMD -MP -c $< -o $@\n\n"
                        "-include $(CHERUB_OBJECTS:.o=.d)\n"
                        ".DEFAULT_GOAL := $(CHERUB_OUTER_GOAL)\n");
    return write_file(self, "cherub.mk", (chb_bytes){text.data, text.size}, NULL);
}

/* Only what an earlier translation wrote, as its first line shows. */
static void remove_stale_files(translation *self) {
    const char *folder = chb_path_join(self->arena, self->out, "translated");
    chb_names names = {0};
    chb_folder_list(self->arena, folder, &names);
    FOR_EACH (i, names) {
        const char *name = names.items[i], *path = chb_path_join(self->arena, folder, name);
        if (!chb_path_ends_with(name, ".c") && !chb_path_ends_with(name, ".h")) continue;
        if (chb_map_get_text(&self->written, chb_path_join(self->arena, "translated", name))) continue;
        chb_bytes content;
        if (!chb_file_read(self->arena, path, &content) && !strncmp(content.data, EMIT_BANNER, strlen(EMIT_BANNER)))
            chb_path_remove(path);
    }
}

/* There, the next build would take the files for the project's own C. */
static bool check_output_folder(translation *self, const char *scripts_folder) {
    const char *scripts = scripts_folder ? chb_path_real(self->arena, scripts_folder) : NULL, *out = self->out;
    while (!chb_path_real(self->arena, out) && strcmp(out, chb_path_folder(self->arena, out)))
        out = chb_path_folder(self->arena, out);
    out = chb_path_real(self->arena, out);
    if (!scripts || !out || !strncmp(relative_path(self->arena, scripts, out), "../", 3)) return true;
    return chb_diagnose_error(self->diagnostics, (chb_location){.file = self->out},
                              "the output cannot go inside the project's scripts/ folder");
}

static int translate(const cli_arguments *arguments) {
    cli_host host = {0};
    translation self = {.arena = &host.arena, .diagnostics = &host.diagnostics, .out = cli_value(arguments, "out")};
    const bool is_project = chb_folder_exists(arguments->operand) || !chb_path_ends_with(arguments->operand, ".as");
    const chb_program_desc desc =
        (is_project ? cli_describe_project : cli_describe_script)(&host, arguments->operand, CHB_MODE_NATIVE);
    host.program = chb_program_open(&desc);
    if (!host.program || !chb_program_translate(host.program)) return cli_host_close(&host);
    const chb_project_c *project = chb_program_project_c(host.program);
    if (check_output_folder(&self, project->folder) && write_scripts(&self, host.program->ir) &&
        write_project_c(&self, project) && write_module_list(&self, is_project, project) &&
        write_runtime(&self, chb_program_tools_folder(host.program), is_project) && write_makefile(&self, project))
        remove_stale_files(&self);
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

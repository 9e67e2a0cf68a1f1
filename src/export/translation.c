/* The C that every output holds: the scripts, the project's own, and the runtime. */
#include "export/output.h"

#include <string.h>

static bool succeeded(export_output *self, const char *path, const char *action, int error) {
    return !error || chb_diagnose_error(self->diagnostics, (chb_location){.file = path}, "cannot %s it: %s", action,
                                        chb_file_error(error));
}

/* A file that would not change is left alone, so that make does not compile it again. */
bool export_write(export_output *self, const char *name, chb_bytes content, chb_names *sources) {
    const char *path = chb_path_join(self->arena, self->out, name), *folder = chb_path_folder(self->arena, path);
    chb_map_set_text(self->arena, &self->written, name, name);
    if (sources && chb_path_ends_with(name, ".c")) APPEND(self->arena, *sources, name);
    return succeeded(self, folder, "create", chb_folder_create(folder)) &&
           succeeded(self, path, "write", chb_file_update(path, content));
}

bool export_copy(export_output *self, const char *path, const char *name, chb_names *sources) {
    chb_bytes content;
    return succeeded(self, path, "read", chb_file_read(self->arena, path, &content)) &&
           export_write(self, name, content, sources);
}

static bool write_translated(export_output *self, const char *name, chb_bytes content, chb_names *sources) {
    return export_write(self, chb_path_join(self->arena, "translated", name), content, sources);
}

static bool write_scripts(export_output *self, ir_module *module, const emit_options *options) {
    const emit_files files = emit_module(module, options);
    FOR_EACH (i, files)
        if (!write_translated(self, files.items[i].name, files.items[i].text, &self->scripts)) return false;
    return true;
}

static bool write_generated(export_output *self, const chb_c_job *job) {
    FOR_EACH (i, job->generated) {
        const chb_generated_file *file = &job->generated.items[i];
        if (!write_translated(self, file->name, file->content, &self->project)) return false;
    }
    return true;
}

/* The project's own files stay where they are. Each is included by one whose name make can take. */
static bool write_project_c(export_output *self, const chb_project_c *project) {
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

static bool write_module_list(export_output *self, bool has_world, const chb_project_c *project) {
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
static bool copy_folder(export_output *self, const char *prefix, const char *installed, const char *name,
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
        if (strstr(copy, self->has_fixed_numbers ? "/world_descriptors" : "/fixed_world_descriptors")) continue;
        if (!export_copy(self, path, copy, sources)) return false;
    }
    return true;
}

static bool write_runtime(export_output *self, const char *tools_folder, bool has_world) {
    const char *prefix = chb_path_folder(self->arena, tools_folder);
    /* The world's descriptors are generated, and lie beside the headers. */
    return copy_folder(self, prefix, "include/cherub", "cherub/include/cherub", has_world ? &self->world : NULL) &&
           copy_folder(self, prefix, "share/cherub/src/runtime", "cherub/src/runtime", &self->runtime) &&
           copy_folder(self, prefix, "share/cherub/src/core", "cherub/src/core", &self->runtime) &&
           (!self->has_lua_vm || copy_folder(self, prefix, "share/cherub/src/lua", "cherub/src/lua", &self->runtime)) &&
           (!has_world || copy_folder(self, prefix, "share/cherub/src/world", "cherub/src/world", &self->world));
}

/* Only what an earlier translation wrote, as its first line shows. */
void export_remove_stale_files(export_output *self) {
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
bool export_check_folder(export_output *self, const char *scripts_folder) {
    const char *scripts = scripts_folder ? chb_path_real(self->arena, scripts_folder) : NULL, *out = self->out;
    while (!chb_path_real(self->arena, out) && strcmp(out, chb_path_folder(self->arena, out)))
        out = chb_path_folder(self->arena, out);
    out = chb_path_real(self->arena, out);
    if (!scripts || !out || !strncmp(export_relative_path(self->arena, scripts, out), "../", 3)) return true;
    return chb_diagnose_error(self->diagnostics, (chb_location){.file = self->out},
                              "the output cannot go inside the project's scripts/ folder");
}

bool export_translate(export_output *self, chb_program *program, bool has_world, const emit_options *options) {
    const chb_project_c *project = chb_program_project_c(program);
    self->has_fixed_numbers = program->config.has_fixed_numbers;
    self->has_lua_vm = chb_program_lua_on_vm(program) != NULL;
    return write_scripts(self, program->ir, options) && write_project_c(self, project) &&
           write_module_list(self, has_world, project) &&
           write_runtime(self, chb_program_tools_folder(program), has_world) && export_write_fragment(self, project);
}

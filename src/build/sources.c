/* Finds the files of a program, and hands each to its language. */
#include "build/program_state.h"
#include "support/paths.h"

#include <string.h>

void chb_program_note_input(const program_state *self, const char *path, bool is_tree) {
    if (self->inputs)
        chb_names_copy_all(self->inputs_arena, is_tree ? &self->inputs->trees : &self->inputs->files,
                           (chb_names){&path, 1, 1});
}

bool chb_program_check_target(const program_state *self, const chb_program_desc *desc) {
    if (desc->project) {
        chb_program_note_input(self, chb_path_join(self->workspace.arena, desc->project, "cherub.json"), false);
        chb_program_note_input(self, chb_path_join(self->workspace.arena, desc->project, "scripts"), true);
    }
    if (desc->source) return true;
    const char *path = desc->project ? desc->project : desc->script;
    const chb_location location = {.file = path};
    chb_file_status status;
    const int error = chb_file_inspect(path, &status);
    if (error) return chb_diagnose_error(desc->diagnostics, location, "cannot read it: %s", chb_file_error(error));
    if (chb_folder_exists(path) == (desc->project != NULL)) return true;
    return chb_diagnose_error(desc->diagnostics, location, "%s",
                              desc->project ? "a project is a folder, and this is a file"
                                            : "a script is a file, and this is a folder");
}

bool chb_folder_is_project(chb_arena *arena, const char *folder) {
    return chb_file_exists(chb_path_join(arena, folder, "cherub.json")) ||
           chb_folder_exists(chb_path_join(arena, folder, "scripts")) ||
           chb_folder_exists(chb_path_join(arena, folder, "scenes"));
}

bool chb_name_is_source(const char *name) {
    static const char *const endings[] = {".as", ".c", ".h", ".yaml", ".yml", ".lua", ".graph.json"};
    for (size_t i = 0; i < CHB_COUNT(endings); i++)
        if (chb_path_ends_with(name, endings[i])) return true;
    return false;
}

bool chb_name_is_script(const char *name) {
    return chb_path_ends_with(name, ".as") || chb_path_ends_with(name, ".lua") ||
           chb_path_ends_with(name, GRAPH_ENDING);
}

/* `inner_path` is the path from the folder that was searched. With no content, it is on disk. */
static void add_script(program_state *self, const char *path, const char *inner_path, chb_bytes content) {
    if (chb_path_ends_with(path, ".lua"))
        chb_lua_add(&self->arena, &self->lua, path, inner_path, content);
    else if (chb_path_ends_with(path, GRAPH_ENDING))
        APPEND(&self->arena, self->graphs.paths, path);
    else
        APPEND(&self->arena, self->scripts, path);
}

static void add_single_script(program_state *self, const char *path) {
    add_script(self, path, chb_path_name(path), (chb_bytes){0});
}

static bool is_left_out(chb_arena *arena, const char *path, chb_names left_out) {
    const char *real = left_out.count ? chb_path_real(arena, path) : NULL;
    FOR_EACH (i, left_out)
        if (real && !strcmp(real, left_out.items[i])) return true;
    return false;
}

static void warn_of_cpp(const char *path, chb_diagnostics *diagnostics) {
    static const char *const endings[] = {".cpp", ".cc", ".cxx", ".hpp"};
    for (size_t i = 0; i < CHB_COUNT(endings); i++)
        if (chb_path_ends_with(path, endings[i]))
            chb_diagnose(diagnostics, CHB_SEVERITY_WARNING, (chb_location){.file = path},
                         "a project's C++ is not compiled: write the class in C, or give it to scripts from a "
                         "host with <cherub/cherub.hpp>");
}

static bool find_project_sources(program_state *self, const char *project, chb_names left_out, bool reports_warnings) {
    chb_arena *arena = &self->arena;
    chb_diagnostics *diagnostics = self->workspace.diagnostics;
    const char *folder = chb_path_join(arena, project, "scripts");
    if (!chb_folder_is_project(arena, project))
        return chb_diagnose_error(diagnostics, (chb_location){.file = project},
                                  "this is not a project: it has no scripts/, scenes/ or cherub.json");
    /* A compiler would take these for an option, and for a file of options. */
    self->c.folder = folder[0] == '-' || folder[0] == '@' ? chb_arena_format(arena, "./%s", folder) : folder;
    chb_names files = {0};
    const bool ok = chb_folder_scan(arena, self->c.folder, &files, diagnostics);
    FOR_EACH (i, files) {
        const char *path = files.items[i];
        if (reports_warnings) warn_of_cpp(path, diagnostics);
        if (!chb_name_is_source(path) || is_left_out(arena, path, left_out)) continue;
        if (chb_name_is_script(path))
            add_script(self, path, path + strlen(self->c.folder), (chb_bytes){0});
        else
            chb_program_note_input(self, path, false);
        if (chb_path_ends_with(path, ".h")) APPEND(arena, self->c.headers, path);
        if (chb_path_ends_with(path, ".yaml") || chb_path_ends_with(path, ".yml"))
            APPEND(arena, self->c.yaml_files, path);
        if (chb_path_ends_with(path, ".c")) APPEND(arena, self->c.sources, path);
    }
    return ok;
}

static const char *copy_text(chb_arena *arena, const char *text) {
    return text ? chb_arena_text(arena, text, strlen(text)) : NULL;
}

static const char *const *copy_texts(chb_arena *arena, const char *const *texts, uint32_t count) {
    const char **copies = NEW_ARRAY(arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) copies[i] = copy_text(arena, texts[i]);
    return copies;
}

const chb_source_desc *chb_source_copy(chb_arena *arena, const chb_source_desc *source) {
    chb_source_desc *copy = chb_arena_copy(arena, source, sizeof *source);
    chb_source_buffer *buffers = NEW_ARRAY(arena, chb_source_buffer, source->buffer_count);
    for (uint32_t i = 0; i < source->buffer_count; i++) {
        const chb_source_buffer *buffer = &source->buffers[i];
        const size_t size = buffer->size ? buffer->size : strlen(buffer->text);
        buffers[i] =
            (chb_source_buffer){copy_text(arena, buffer->name), chb_arena_text(arena, buffer->text, size), size};
    }
    copy->buffers = buffers;
    copy->module = copy_text(arena, source->module);
    copy->paths = copy_texts(arena, source->paths, source->path_count);
    copy->defines = copy_texts(arena, source->defines, source->define_count);
    copy->root = copy_text(arena, source->root);
    copy->tools_folder = copy_text(arena, source->tools_folder);
    copy->cache_folder = copy_text(arena, source->cache_folder);
    return copy;
}

/* The scripts are named from the root, so that their errors do not depend on where that is. */
static bool add_host_path(program_state *self, const char *path) {
    const char *on_disk = chb_path_join(&self->arena, self->options.folder, path);
    if (!chb_file_exists(on_disk)) chb_program_note_input(self, on_disk, true);
    if (!chb_folder_exists(on_disk)) {
        add_single_script(self, path);
        return true;
    }
    chb_names files = {0};
    const bool ok = chb_folder_scan_tree(&self->arena, on_disk, &files, &self->folders, self->workspace.diagnostics);
    FOR_EACH (i, files) {
        const char *inner = files.items[i] + (strcmp(on_disk, ".") ? strlen(on_disk) : 0);
        if (chb_name_is_script(inner))
            add_script(self, chb_path_join(&self->arena, path, inner + strspn(inner, "/")), inner, (chb_bytes){0});
    }
    return ok;
}

static bool take_host_sources(program_state *self, const chb_source_desc *given) {
    chb_arena *arena = &self->arena;
    const chb_source_desc *source = chb_source_copy(arena, given);
    as_source *buffers = NEW_ARRAY(arena, as_source, source->buffer_count);
    self->options = (as_options){.module_name = source->module,
                                 .folder = source->root,
                                 .defines = source->defines,
                                 .define_count = source->define_count,
                                 .buffers = buffers,
                                 .buffer_count = source->buffer_count};
    bool ok = true;
    for (uint32_t i = 0; i < source->path_count; i++) ok &= add_host_path(self, source->paths[i]);
    for (uint32_t i = 0; i < source->buffer_count; i++) {
        buffers[i] = (as_source){source->buffers[i].name, {source->buffers[i].text, source->buffers[i].size}};
        add_script(self, buffers[i].path, buffers[i].path, buffers[i].content);
    }
    return ok;
}

bool chb_program_find_sources(program_state *self, const chb_program_desc *desc) {
    if (desc->script) add_single_script(self, desc->script);
    if (desc->project && !find_project_sources(self, desc->project, desc->left_out, desc->reports_warnings))
        return false;
    return !desc->source || take_host_sources(self, desc->source);
}

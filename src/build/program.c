#include "build/program_state.h"
#include "emit/emit.h"
#include "vm/vm.h"

#include <stdlib.h>
#include <string.h>

enum { COMPILE_SECONDS = 60 };

static program_state *state_of(chb_program *program) { return (program_state *)program; }

static void note_script(void *self, const char *path) { chb_program_note_input(self, path, false); }

/* The cache knows all that the C includes. */
static void close_cache(program_state *self) {
    chb_cache *cache = &self->workspace.cache;
    FOR_EACH (i, cache->inputs) chb_program_note_input(self, cache->inputs.items[i], false);
    chb_cache_close(cache);
}

static bool open_program(program_state *self, const chb_program_desc *desc) {
    chb_program *program = &self->program;
    if (!chb_program_check_target(self, desc) ||
        !chb_config_load(&self->arena, desc->project, &program->config, desc->diagnostics))
        return false;
    self->reports_warnings = desc->reports_warnings;
    self->is_profiled = desc->is_profiled;
    self->marks_statements = desc->marks_statements;
    if (program->config.has_fixed_numbers) APPEND(&self->arena, self->workspace.definitions, "-DCHB_FIXED_NUMBERS");
    if (desc->mode != CHB_MODE_DEFAULT) program->config.mode = desc->mode;
    if (desc->source) program->config.lua = desc->source->typed_lua ? CHB_MODE_NATIVE : CHB_MODE_VM;
    chb_names_add_words(&self->arena, &self->workspace.parser_flags, desc->parser_flags);
    self->c.bindings = (chb_bindings){.entries = program->config.bind,
                                      .folder = desc->project,
                                      .built_in = desc->built_in,
                                      .built_in_count = desc->built_in_count};
    if (!chb_program_find_sources(self, desc)) return false;
    if (!chb_workspace_open(&self->workspace, desc->source ? desc->source->cache_folder : desc->project) ||
        !chb_project_c_load(&self->workspace, &self->c))
        return false;
    program->modules = NEW_ARRAY(&self->arena, const chb_module *, desc->built_in_count + 3);
    for (uint32_t i = 0; i < desc->built_in_count; i++) program->modules[program->module_count++] = desc->built_in[i];
    if (self->c.module) program->modules[program->module_count++] = self->c.module;
    if (self->c.bindings_module) program->modules[program->module_count++] = self->c.bindings_module;
    self->import_count = program->module_count;
    return true;
}

chb_program *chb_program_open(const chb_program_desc *desc) {
    program_state *self = calloc(1, sizeof *self);
    if (!self) abort();
    self->workspace = (chb_workspace){.arena = &self->arena,
                                      .diagnostics = desc->diagnostics,
                                      .tools_folder = desc->tools_folder,
                                      .progress = desc->progress,
                                      .progress_user = desc->progress_user};
    self->is_reloadable = desc->is_reloadable;
    self->inputs = desc->inputs;
    self->inputs_arena = desc->inputs_arena;
    if (open_program(self, desc)) return &self->program;
    chb_program_destroy(&self->program);
    return NULL;
}

static const as_options *script_options(program_state *self) {
    as_options *options = &self->options;
    options->files = self->scripts.items;
    options->file_count = self->scripts.count;
    options->imports = self->program.modules;
    options->import_count = self->import_count;
    options->reports_warnings = self->reports_warnings;
    options->marks_statements = self->marks_statements && self->program.config.mode != CHB_MODE_NATIVE;
    options->opens = note_script;
    options->user = self;
    return options;
}

static chb_hash request_key(const program_state *self, const as_job *job) {
    chb_hash key = self->script_compiler.identity;
    chb_hash_add(&key, job->request.data, job->request.size);
    return key;
}

static bool run_script_compiler(program_state *self, const as_job *job, chb_bytes *reply) {
    chb_workspace *workspace = &self->workspace;
    if (chb_cache_read(&workspace->cache, request_key(self, job), "reply", reply)) return true;
    if (!chb_require_tool(workspace, &self->script_compiler, "compile AngelScript")) return false;
    chb_process process = chb_tool_process(workspace, &self->script_compiler, (COMPILE_SECONDS + 5) * 1000);
    APPEND(&self->arena, process.arguments, chb_arena_format(&self->arena, "%d", COMPILE_SECONDS));
    process.input = job->request;
    chb_processes_run(&self->arena, &process, 1, NULL, NULL);
    *reply = process.output;
    if (chb_process_succeeded(&process))
        return chb_cache_write(&workspace->cache, request_key(self, job), "reply", *reply);
    const char *reason = process.failure;
    if (!reason)
        reason = chb_arena_format(&self->arena, "exited with status %d%s%.*s", process.exit_status,
                                  process.errors.size ? ": " : "", (int)strcspn(process.errors.data, "\n"),
                                  process.errors.data);
    as_report_failure(job, process.output, reason, workspace->diagnostics);
    return false;
}

static void explain_unbound(program_state *self, const as_job *job) {
    for (const as_source *source = job->sources; source < job->sources + job->source_count; source++) {
        chb_bindings_explain(&self->workspace, &self->c.bindings, source->path, source->content.data);
        if (self->lua.program)
            lua_explain_untyped(self->lua.program, source->content.data, self->workspace.diagnostics);
    }
}

static const chb_module *declare_scripts(void *user, const as_options *options) {
    program_state *self = user;
    const as_job *job = as_prepare(&self->arena, options, self->workspace.diagnostics);
    chb_bytes reply;
    if (!job || !run_script_compiler(self, job, &reply)) return NULL;
    const chb_module *module = as_declare(job, reply, self->workspace.diagnostics);
    if (!module) explain_unbound(self, job);
    return module;
}

static bool declare_sources(program_state *self, bool wants_graphs) {
    self->script_compiler = chb_find_helper(&self->workspace, "cherub-compile");
    script_options(self);
    const bool has_lua = chb_lua_prepare(&self->arena, &self->lua, &self->options, self->workspace.diagnostics);
    self->graphs.arena = &self->arena;
    self->graphs.declare = declare_scripts;
    self->graphs.user = self;
    if (!wants_graphs && (!has_lua || !self->graphs.paths.count)) return has_lua;
    return chb_graphs_declare(&self->graphs, &self->options, self->workspace.diagnostics) && has_lua;
}

const chb_graphs *chb_program_declare_graphs(chb_program *program) {
    declare_sources(state_of(program), true);
    return &state_of(program)->graphs;
}

static bool prepare_scripts(program_state *self) {
    if (self->job) return true;
    chb_diagnostics *diagnostics = self->workspace.diagnostics;
    if (!declare_sources(self, false)) return false;
    if (self->graphs.paths.count && !chb_graphs_compile(&self->graphs, &self->options, diagnostics)) return false;
    self->job = as_prepare(&self->arena, &self->options, diagnostics);
    return self->job != NULL;
}

static void set_script_module(program_state *self, const chb_module *module) {
    self->program.modules[self->import_count] = module;
    self->program.module_count = self->import_count + 1;
}

bool chb_program_translate(chb_program *program) {
    program_state *self = state_of(program);
    chb_bytes reply;
    if (program->ir) return true;
    if (!prepare_scripts(self) || !run_script_compiler(self, self->job, &reply)) return false;
    if (!(program->ir = as_translate(self->job, reply, self->workspace.diagnostics))) {
        explain_unbound(self, self->job);
        return false;
    }
    if (!chb_lua_join(&self->lua, program->ir, chb_config_lua_mode(&program->config), self->workspace.diagnostics)) {
        program->ir = NULL;
        return false;
    }
    set_script_module(self, program->ir->descriptor);
    return true;
}

static chb_hash native_key(const program_state *self) {
    chb_hash key = request_key(self, self->job);
    chb_hash_add(&key, &self->c.key, sizeof self->c.key);
    chb_lua_add_to_key(&self->lua, chb_config_lua_mode(&self->program.config), &key);
    if (self->is_reloadable) chb_hash_add_text(&key, self->c.library ? self->c.library_path : "no C");
    for (uint32_t i = 0; i < self->job->source_count; i++) {
        const as_source *source = &self->job->sources[i];
        chb_hash_add_text(&key, source->path);
        chb_hash_add(&key, source->content.data, source->content.size);
    }
    return key;
}

/* Unless they are reloadable, the project's C is linked in, so that the scripts call it directly. */
static const char *build_native_library(program_state *self) {
    if (!chb_program_translate(&self->program)) return NULL;
    ir_finish(self->program.ir, &(ir_options){0});
    const emit_files files = emit_module(self->program.ir, NULL);
    chb_c_job job = self->c.declarations;
    /* Unrolls short loops, as over a cell's neighbours. Clang does so unasked, and only warns of the option. */
    chb_names_add_words(&self->arena, &job.flags, "-fpeel-loops -Wno-ignored-optimization-argument");
    FOR_EACH (i, files)
        APPEND(&self->arena, job.generated, (chb_generated_file){files.items[i].name, files.items[i].text});
    chb_c_objects objects = {0};
    if (!self->is_reloadable && !chb_project_c_compile(&self->workspace, &self->c, &objects)) return NULL;
    if (!chb_c_compile(&self->workspace, &job, &objects)) return NULL;
    if (self->is_reloadable && self->c.library) APPEND(&self->arena, objects.paths, self->c.library_path);
    return chb_c_link(&self->workspace, native_key(self), &objects);
}

/* The system loads a file only once, and a reload needs a second module even if nothing has changed. */
static const char *copy_library(program_state *self, const char *path) {
    const char *folder = chb_cache_scratch(&self->workspace.cache);
    if (!folder) return NULL;
    const char *copy = chb_path_join(&self->arena, folder, "scripts.so");
    chb_arena arena = {0};
    chb_bytes library;
    int error = chb_file_read(&arena, path, &library);
    if (!error) error = chb_file_write(copy, library);
    chb_arena_free(&arena);
    if (!error) return copy;
    chb_diagnose_error(self->workspace.diagnostics, (chb_location){.file = path}, "cannot copy it: %s",
                       chb_file_error(error));
    return NULL;
}

static bool load_native(program_state *self) {
    if (!prepare_scripts(self)) return false;
    const char *path = chb_c_find_library(&self->workspace, native_key(self)), *error;
    if (!path && !(path = build_native_library(self))) return false;
    if (self->is_reloadable && !(path = copy_library(self, path))) return false;
    if (!(self->native_library = chb_library_open(&self->arena, path, self->is_reloadable, &error)))
        return chb_diagnose_error(self->workspace.diagnostics, (chb_location){0},
                                  "cannot load the translated scripts: %s", error);
    const chb_module **last = &self->program.modules[self->import_count];
    if (self->c.bindings_module) *--last = chb_library_find(self->native_library, CHB_BINDINGS_MODULE_SYMBOL);
    if (self->c.module) *--last = chb_library_find(self->native_library, CHB_PROJECT_MODULE_SYMBOL);
    set_script_module(self, chb_library_find(self->native_library, EMIT_MODULE_SYMBOL));
    return true;
}

static bool load_interpreted(program_state *self) {
    if (!chb_program_translate(&self->program)) return false;
    ir_finish(self->program.ir, &(ir_options){.is_interpreted = true});
    self->program.ir->is_marked |= self->is_profiled;
    vm_load(self->program.ir);
    chb_lua_finish(&self->lua, chb_config_lua_mode(&self->program.config));
    return true;
}

bool chb_program_finish(chb_program *program) {
    program_state *self = state_of(program);
    const bool ok = program->config.mode == CHB_MODE_NATIVE ? load_native(self) : load_interpreted(self);
    /* Now, since a game may run for hours and end by a signal. */
    close_cache(self);
    return ok;
}

chb_program *chb_program_load(const chb_program_desc *desc) {
    chb_program *program = chb_program_open(desc);
    if (!program || chb_program_finish(program)) return program;
    chb_program_destroy(program);
    return NULL;
}

bool chb_program_write_definitions(chb_program *program, const char *path, chb_diagnostics *diagnostics) {
    program_state *self = state_of(program);
    as_options options = *script_options(self);
    chb_graphs graphs = {.arena = &self->arena, .paths = self->graphs.paths};
    if (graphs.paths.count) chb_graphs_sketch(&graphs, &options, &(chb_diagnostics){.callback = chb_ignore_diagnostic});
    chb_graphs_close(&graphs);
    return chb_write_definitions(&options, path, diagnostics);
}

chb_program_edition chb_program_edition_of(chb_program *program) {
    const program_state *self = state_of(program);
    return (chb_program_edition){native_key(self), self->graphs.edition};
}

bool chb_program_write_lua_definitions(chb_program *program, const char *path, chb_diagnostics *diagnostics) {
    program_state *self = state_of(program);
    if (program->module_count == self->import_count) {
        chb_diagnostics *own = self->workspace.diagnostics, unheard = {.callback = chb_ignore_diagnostic};
        self->workspace.diagnostics = &unheard;
        self->lua.has_no_bodies = true;
        const bool compiles = chb_program_translate(program);
        self->workspace.diagnostics = own;
        if (!compiles)
            chb_diagnose(diagnostics, CHB_SEVERITY_WARNING, (chb_location){.file = path},
                         "the scripts do not compile, so their own declarations are not up to date");
        if (!compiles && chb_file_exists(path)) return true;
    }
    return chb_write_lua_definitions(program->modules, program->module_count, path, diagnostics);
}

const chb_project_c *chb_program_project_c(chb_program *program) { return &state_of(program)->c; }

void chb_program_list_inputs(chb_program *program, chb_arena *arena, chb_names *inputs) {
    const program_state *self = state_of(program);
    for (uint32_t i = 0; i < self->job->source_count; i++) APPEND(arena, *inputs, self->job->sources[i].path);
    chb_names_add_all(arena, inputs, self->folders);
}

bool chb_program_list_c_inputs(chb_program *program, chb_arena *arena, chb_names *inputs) {
    program_state *self = state_of(program);
    chb_c_objects objects = {0};
    const bool ok = chb_project_c_compile(&self->workspace, &self->c, &objects);
    chb_names_add_all(arena, inputs, self->c.headers);
    chb_names_add_all(arena, inputs, self->c.sources);
    chb_names_add_all(arena, inputs, objects.inputs);
    return ok;
}

const char *chb_program_lua_on_vm(chb_program *program) {
    const chb_lua_part *lua = &state_of(program)->lua;
    const bool is_on_vm = lua->sources.count && chb_config_lua_mode(&program->config) != CHB_MODE_NATIVE;
    return is_on_vm ? lua->sources.items[0].path : NULL;
}

const char *chb_program_tools_folder(chb_program *program) { return state_of(program)->workspace.tools_folder; }

void chb_program_destroy(chb_program *program) {
    if (!program) return;
    program_state *self = state_of(program);
    close_cache(self);
    chb_graphs_close(&self->graphs);
    chb_library_close(self->native_library);
    chb_library_close(self->c.library);
    chb_arena_free(&self->arena);
    free(self);
}

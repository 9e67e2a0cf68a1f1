/* Keeps the editor's classes those of the sources, on a thread of its own. */
#include "build/builder.h"
#include "editor/state.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { STACK_SIZE = 64 << 20, LONGEST_TRIAL_MS = 600000 };

struct editor_compiler {
    uv_thread_t thread;
    chb_editor *editor; /* of which the thread reads only what never changes */
    chb_watcher *watcher;
    _Atomic(editor_compilation *) ended;
};

static void free_compilation(editor_compilation *compilation) {
    if (!compilation) return;
    chb_classes_free(&compilation->classes);
    chb_arena_free(&compilation->arena);
    free(compilation);
}

static void keep_problem(void *user, const chb_diagnostic *diagnostic) {
    editor_compilation *self = user;
    APPEND(&self->arena, self->problems, chb_diagnostic_copy(&self->arena, diagnostic));
}

/* Loading a library runs its constructors, so another process tries that first. It also fills the cache. */
static const char *try_loading_c(const chb_editor *editor, chb_arena *arena) {
    chb_names files = {0};
    chb_folder_scan(arena, chb_path_join(arena, editor->folder, "scripts"), &files,
                    &(chb_diagnostics){.callback = chb_ignore_diagnostic});
    bool has_c = false;
    FOR_EACH (i, files) has_c |= chb_path_ends_with(files.items[i], ".c") || chb_path_ends_with(files.items[i], ".h");
    if (!has_c) return NULL;
    const char *arguments[] = {editor->tool, "classes", editor->folder};
    chb_process trial = {.arguments = {arguments, CHB_COUNT(arguments), CHB_COUNT(arguments)},
                         .time_limit_ms = LONGEST_TRIAL_MS};
    chb_processes_run(arena, &trial, 1, NULL, NULL);
    const bool has_ended_early = trial.exit_status ? trial.exit_status != 2 : !trial.output.size;
    return trial.failure ? trial.failure : has_ended_early ? "ended the program" : NULL;
}

static editor_compilation *compile(editor_compiler *self) {
    editor_compilation *result = calloc(1, sizeof *result);
    if (!result) abort();
    result->diagnostics = (chb_diagnostics){.callback = keep_problem, .user = result};
    result->read_at = chb_now();
    chb_arena scratch = {0};
    chb_program_desc desc = self->editor->program;
    desc.diagnostics = &result->diagnostics;
    desc.reports_warnings = true;
    desc.inputs = &result->inputs;
    desc.inputs_arena = &result->arena;
    const char *failure = try_loading_c(self->editor, &scratch);
    if ((result->has_crashed = failure != NULL)) {
        chb_diagnose_error(desc.diagnostics, (chb_location){0}, "the project's C %s while it was being loaded",
                           failure);
        APPEND(&result->arena, result->inputs.trees, chb_path_join(&result->arena, desc.project, "scripts"));
    } else if (!chb_classes_load(&result->classes, &desc)) {
        result->diagnostics.callback = chb_ignore_diagnostic;
        desc.inputs = NULL;
        chb_classes_salvage(&result->classes, &desc);
    }
    chb_watcher_follow(self->watcher, result->inputs, result->read_at, &result->diagnostics);
    chb_arena_free(&scratch);
    return result;
}

static void work(void *user) {
    editor_compiler *self = user;
    do {
        editor_compilation *result = compile(self);
        /* Unless the files have settled, it may have read half of a save. */
        if (chb_watcher_settle(self->watcher)) result = atomic_exchange(&self->ended, result);
        free_compilation(result);
        uv_async_send(&self->editor->doorbell);
    } while (chb_watcher_wait(self->watcher));
}

bool editor_start_compiler(chb_editor *editor, chb_diagnostics *diagnostics) {
    editor_compiler *self = NEW(&editor->arena, editor_compiler);
    self->editor = editor;
    if (!(self->watcher = chb_watcher_create(chb_name_is_source, diagnostics))) return false;
    const uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_SIZE};
    if (uv_thread_create_ex(&self->thread, &options, work, self)) abort();
    editor->compiler = self;
    return true;
}

static void adopt_classes(chb_editor *editor, editor_compilation *compilation) {
    chb_classes old = editor->classes;
    editor->classes = compilation->classes;
    compilation->classes = (chb_classes){0};
    editor_rebind_scenes(editor, NULL);
    chb_classes_free(&old);
    free_compilation(editor->owner);
    editor->owner = compilation;
}

/* While the scripts are broken, the last classes that were whole stay, so that the Inspector does not go blank. */
void editor_take_compilation(chb_editor *editor) {
    editor_compilation *taken = atomic_exchange(&editor->compiler->ended, NULL);
    if (!taken) return;
    const bool is_news = editor->latest && !editor->game, is_whole = taken->classes.is_whole;
    if (editor->latest != editor->owner) free_compilation(editor->latest);
    editor->latest = taken;
    if ((is_whole || !editor->classes.is_whole) && taken->read_at > editor->classes_read_at)
        adopt_classes(editor, taken);
    editor_publish(editor, "project", json_object_new_object());
    if (is_news) editor_notify(editor, is_whole, is_whole ? "The scripts compiled." : "The scripts do not compile.");
}

void editor_stop_compiler(chb_editor *editor) {
    editor_compiler *self = editor->compiler;
    if (!self) return;
    chb_watcher_cancel(self->watcher);
    uv_thread_join(&self->thread);
    chb_watcher_destroy(self->watcher);
    free_compilation(self->ended);
    chb_classes_free(&editor->classes);
    if (editor->latest != editor->owner) free_compilation(editor->latest);
    free_compilation(editor->owner);
}

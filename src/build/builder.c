#include "build/builder.h"

#include <stdlib.h>
#include <uv.h>

/* Only the pages that are used take memory. The default of some systems is too little for deeply nested scripts. */
enum { STACK_SIZE = 64 << 20 };

struct chb_builder {
    chb_program_desc desc;
    chb_watcher *watcher;
    chb_arena good_arena;
    chb_names good_files;        /* what the last build that succeeded read; one that fails may not get as far */
    chb_program_edition edition; /* of the last build, if that succeeded */

    uv_thread_t thread;
    uv_mutex_t mutex;
    uv_cond_t has_ended;
    chb_build *ended;
};

chb_diagnostic chb_diagnostic_copy(chb_arena *arena, const chb_diagnostic *diagnostic) {
    chb_diagnostic copy = *diagnostic;
    copy.message = chb_arena_format(arena, "%s", diagnostic->message);
    if (copy.location.file) copy.location.file = chb_arena_format(arena, "%s", copy.location.file);
    return copy;
}

static void keep_message(void *user, const chb_diagnostic *diagnostic) {
    chb_build *build = user;
    APPEND(&build->arena, build->messages, chb_diagnostic_copy(&build->arena, diagnostic));
}

chb_build *chb_build_run(const chb_program_desc *given) {
    chb_build *build = calloc(1, sizeof *build);
    if (!build) abort();
    build->started_at = uv_hrtime();
    build->diagnostics = (chb_diagnostics){.callback = keep_message, .user = build};
    chb_program_desc desc = *given;
    desc.diagnostics = &build->diagnostics;
    desc.inputs = &build->inputs;
    desc.inputs_arena = &build->arena;
    build->program = chb_program_load(&desc);
    if (!build->diagnostics.error_count) return build;
    chb_program_destroy(build->program);
    build->program = NULL;
    return build;
}

void chb_build_report(const chb_build *build, chb_diagnostics *diagnostics) {
    FOR_EACH (i, build->messages) {
        const chb_diagnostic *message = &build->messages.items[i];
        chb_diagnose(diagnostics, message->severity, message->location, "%s", message->message);
    }
}

void chb_build_free(void *pointer) {
    chb_build *build = pointer;
    if (!build) return;
    chb_program_destroy(build->program);
    chb_arena_free(&build->arena);
    free(build);
}

static void follow_inputs(chb_builder *self, chb_build *build, int64_t read_at) {
    chb_watch_list *inputs = &build->inputs;
    if (build->program) {
        chb_arena_reset(&self->good_arena);
        self->good_files = (chb_names){0};
        chb_names_copy_all(&self->good_arena, &self->good_files, inputs->files);
    } else {
        chb_names_add_all(&build->arena, &inputs->files, self->good_files);
    }
    /* A host reads the templates again at each reload. */
    if (self->desc.project)
        chb_folder_scan(&build->arena, chb_path_join(&build->arena, self->desc.project, "templates"), &inputs->files,
                        &(chb_diagnostics){.callback = chb_ignore_diagnostic});
    chb_watcher_follow(self->watcher, *inputs, read_at, &build->diagnostics);
    *inputs = (chb_watch_list){0};
}

/* It runs while the files settle. Null if they did not, since it may have read half of a save. */
static chb_build *build_once(chb_builder *self) {
    const int64_t read_at = chb_now();
    chb_build *build = chb_build_run(&self->desc);
    if (!self->watcher) return build;
    follow_inputs(self, build, read_at);
    if (chb_watcher_settle(self->watcher)) return build;
    chb_build_free(build);
    return NULL;
}

static void publish(chb_builder *self, chb_build *build) {
    uv_mutex_lock(&self->mutex);
    chb_build *untaken = self->ended;
    self->ended = build;
    uv_cond_signal(&self->has_ended);
    uv_mutex_unlock(&self->mutex);
    chb_build_free(untaken);
}

/* Moving a node is no reason to reload. */
static bool changes_only_layout(chb_builder *self, const chb_build *build) {
    const chb_program_edition last = self->edition;
    self->edition = build->program ? chb_program_edition_of(build->program) : (chb_program_edition){0};
    return build->program && chb_hash_equal(last.code, self->edition.code) &&
           !chb_hash_equal(last.graph_files, self->edition.graph_files);
}

static void work(void *user) {
    chb_builder *self = user;
    do {
        chb_build *build = build_once(self);
        if (build && changes_only_layout(self, build))
            chb_build_free(build);
        else if (build)
            publish(self, build);
    } while (self->watcher && chb_watcher_wait(self->watcher));
}

static void free_builder(chb_builder *self) {
    chb_build_free(self->ended);
    chb_watcher_destroy(self->watcher);
    chb_arena_free(&self->good_arena);
    uv_cond_destroy(&self->has_ended);
    uv_mutex_destroy(&self->mutex);
    free(self);
}

chb_builder *chb_builder_start(const chb_program_desc *desc, bool watches, chb_diagnostics *diagnostics) {
    chb_builder *self = calloc(1, sizeof *self);
    if (!self || uv_mutex_init(&self->mutex) || uv_cond_init(&self->has_ended)) abort();
    self->desc = *desc;
    if (watches) self->watcher = chb_watcher_create(chb_name_is_source, diagnostics);
    if (!watches || self->watcher) {
        const uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_SIZE};
        const int error = uv_thread_create_ex(&self->thread, &options, work, self);
        if (!error) return self;
        chb_diagnose_error(diagnostics, (chb_location){0}, "cannot start a thread: %s", uv_strerror(error));
    }
    free_builder(self);
    return NULL;
}

chb_build *chb_builder_take(chb_builder *self, uint32_t wait_ms) {
    uv_mutex_lock(&self->mutex);
    if (!self->ended && wait_ms) (void)uv_cond_timedwait(&self->has_ended, &self->mutex, wait_ms * UINT64_C(1000000));
    chb_build *build = self->ended;
    self->ended = NULL;
    uv_mutex_unlock(&self->mutex);
    return build;
}

void chb_builder_stop(chb_builder *self) {
    if (!self) return;
    if (self->watcher) chb_watcher_cancel(self->watcher);
    uv_thread_join(&self->thread);
    free_builder(self);
}

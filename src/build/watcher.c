/* Only folders are watched, each by itself: a watch on a file ends when an editor renames another over it, and Linux
 * has no recursive ones. */
#include "build/watcher.h"

#include "support/map.h"
#include "support/paths.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

typedef struct folder {
    uv_fs_event_t handle;
    struct watch_set *set;
    bool is_in_tree;
    chb_map files, folders; /* the names in it that count, whatever they look like */
} folder;

/* All the watches. When folders come or go, a whole new set replaces it. */
typedef struct watch_set {
    chb_arena arena;
    chb_watcher *watcher;
    chb_watch_list list;
    LIST(folder *) folders;
    chb_map by_path; /* the real one */
    chb_diagnostics *diagnostics;
    uint32_t closed_count;
} watch_set;

struct chb_watcher {
    uv_loop_t loop;
    uv_timer_t lull, settling;
    uv_async_t cancellation;
    bool (*is_source)(const char *name);
    watch_set *set;
    bool has_changes, has_new_folders, is_cancelled;
};

/* A timer that is due as the loop starts would not otherwise keep it from sleeping. */
static void on_time(uv_timer_t *timer) { uv_stop(timer->loop); }

static void note_change(chb_watcher *self, uint64_t settling_ms) {
    self->has_changes = true;
    uv_update_time(&self->loop);
    uv_timer_start(&self->lull, on_time, CHB_LULL_MS, 0);
    uv_timer_start(&self->settling, on_time, settling_ms, 0);
}

static bool counts_as_file(const folder *place, const char *name) {
    return chb_map_get_text(&place->files, name) ||
           (place->is_in_tree && !chb_name_is_ignored(name) && place->set->watcher->is_source(name));
}

static bool counts_as_folder(const folder *place, const char *name) {
    if (chb_map_get_text(&place->folders, name)) return true;
    if (!place->is_in_tree || chb_name_is_ignored(name)) return false;
    chb_arena arena = {0};
    const bool is_folder = chb_folder_exists(chb_path_join(&arena, place->handle.data, name));
    chb_arena_free(&arena);
    return is_folder;
}

static bool is_empty(const folder *place, const char *name) {
    chb_arena arena = {0};
    chb_file_status status;
    const int error = chb_file_inspect(chb_path_join(&arena, place->handle.data, name), &status);
    chb_arena_free(&arena);
    return !error && status.size == 0;
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    (void)events;
    const folder *place = (const folder *)handle;
    chb_watcher *self = place->set->watcher;
    const bool is_folder = status < 0 || !name || counts_as_folder(place, name);
    self->has_new_folders |= is_folder;
    if (is_folder || counts_as_file(place, name))
        note_change(self, !is_folder && is_empty(place, name) ? CHB_FILLING_MS : CHB_SETTLING_MS);
}

static void free_set(watch_set *set) {
    chb_arena_free(&set->arena);
    free(set);
}

static void on_closed(uv_handle_t *handle) {
    watch_set *set = ((folder *)handle)->set;
    if (++set->closed_count == set->folders.count) free_set(set);
}

static void close_set(watch_set *set) {
    if (!set) return;
    FOR_EACH (i, set->folders) uv_close((uv_handle_t *)&set->folders.items[i]->handle, on_closed);
    if (!set->folders.count) free_set(set);
}

/* Null if there is no such folder. */
static folder *watch_folder(watch_set *set, const char *path) {
    folder *place = chb_map_get_text(&set->by_path, path);
    if (place || !chb_folder_exists(path)) return place;
    const char *real = chb_path_real(&set->arena, path);
    if (!real) return NULL;
    if (!(place = chb_map_get_text(&set->by_path, real))) {
        place = NEW(&set->arena, folder);
        place->set = set;
        uv_fs_event_init(&set->watcher->loop, &place->handle);
        place->handle.data = (void *)real;
        APPEND(&set->arena, set->folders, place);
        chb_map_set_text(&set->arena, &set->by_path, real, place);
        const int error = uv_fs_event_start(&place->handle, on_event, real, 0);
        if (error && error != UV_ENOENT && set->diagnostics)
            chb_diagnose(set->diagnostics, CHB_SEVERITY_WARNING, (chb_location){.file = path},
                         "changes in this folder will not be seen: %s",
                         error == UV_ENOSPC ? "the system allows no more watches" : chb_file_error(error));
    }
    chb_map_set_text(&set->arena, &set->by_path, path, place);
    return place;
}

/* If its folder is missing, it is that folder's coming which is watched for. */
static void watch_name(watch_set *set, const char *path, bool is_folder) {
    const char *above = chb_path_folder(&set->arena, path);
    folder *place = watch_folder(set, above);
    if (place)
        chb_map_set_text(&set->arena, is_folder ? &place->folders : &place->files, chb_path_name(path), place);
    else if (strcmp(above, path))
        watch_name(set, above, true);
}

/* A symbolic link can change, and so can what it leads to. */
static void watch_file(watch_set *set, const char *path) {
    watch_name(set, path, false);
    const char *real = chb_path_real(&set->arena, path);
    if (real) watch_name(set, real, false);
}

/* The system stamps files with a clock that may be one tick behind, and a small project is read within one. */
static bool has_changed_since(const char *path, int64_t time) {
    const int64_t longest_tick = CHB_SECOND / 100;
    chb_file_status status;
    return !chb_file_inspect(path, &status) && status.changed_at >= time - longest_tick &&
           status.changed_at <= chb_now();
}

static void watch_tree(watch_set *set, const char *root, int64_t read_at) {
    const watch_set *last = set->watcher->set;
    chb_names files = {0}, folders = {0};
    watch_name(set, root, true);
    chb_folder_scan_tree(&set->arena, root, &files, &folders, &(chb_diagnostics){.callback = chb_ignore_diagnostic});
    FOR_EACH (i, folders) {
        const char *path = folders.items[i];
        folder *place = watch_folder(set, path);
        if (place) place->is_in_tree = true;
        watch_name(set, path, true);
        if (!(last && chb_map_get_text(&last->by_path, path)) && has_changed_since(path, read_at))
            note_change(set->watcher, CHB_SETTLING_MS);
    }
}

static bool was_watched(watch_set *set, const char *path) {
    const folder *place = set ? chb_map_get_text(&set->by_path, chb_path_folder(&set->arena, path)) : NULL;
    return place && counts_as_file(place, chb_path_name(path));
}

void chb_watcher_follow(chb_watcher *self, chb_watch_list list, int64_t read_at, chb_diagnostics *diagnostics) {
    watch_set *set = calloc(1, sizeof *set);
    if (!set) abort();
    *set = (watch_set){.watcher = self, .diagnostics = diagnostics};
    chb_names_copy_all(&set->arena, &set->list.trees, list.trees);
    chb_names_copy_all(&set->arena, &set->list.files, list.files);
    FOR_EACH (i, list.trees) watch_tree(set, list.trees.items[i], read_at);
    FOR_EACH (i, list.files) {
        const char *path = list.files.items[i];
        watch_file(set, path);
        if (!was_watched(self->set, path) && has_changed_since(path, read_at)) note_change(self, CHB_SETTLING_MS);
    }
    close_set(self->set);
    self->set = set;
}

/* At once, so that what is written into a new folder puts the build off. */
static void run_loop(chb_watcher *self, uv_run_mode mode) {
    uv_run(&self->loop, mode);
    if (!self->has_new_folders) return;
    self->has_new_folders = false;
    chb_watcher_follow(self, self->set->list, INT64_MAX, NULL);
}

bool chb_watcher_settle(chb_watcher *self) {
    while (!self->is_cancelled && !self->has_changes && uv_is_active((uv_handle_t *)&self->settling))
        run_loop(self, UV_RUN_ONCE);
    /* A timer that is overdue ends a turn of the loop, and there may be events behind it. */
    run_loop(self, UV_RUN_NOWAIT);
    return !self->has_changes && !self->is_cancelled;
}

bool chb_watcher_wait(chb_watcher *self) {
    while (!self->is_cancelled && (!self->has_changes || uv_is_active((uv_handle_t *)&self->lull)))
        run_loop(self, UV_RUN_ONCE);
    self->has_changes = false;
    return !self->is_cancelled;
}

static void on_cancelled(uv_async_t *handle) { ((chb_watcher *)handle->data)->is_cancelled = true; }

void chb_watcher_cancel(chb_watcher *self) { uv_async_send(&self->cancellation); }

chb_watcher *chb_watcher_create(bool (*is_source)(const char *name), chb_diagnostics *diagnostics) {
    chb_watcher *self = calloc(1, sizeof *self);
    if (!self) abort();
    self->is_source = is_source;
    self->cancellation.data = self;
    int error = uv_loop_init(&self->loop);
    if (!error && (error = uv_async_init(&self->loop, &self->cancellation, on_cancelled))) uv_loop_close(&self->loop);
    if (error) {
        free(self);
        chb_diagnose_error(diagnostics, (chb_location){0}, "cannot watch files: %s", chb_file_error(error));
        return NULL;
    }
    uv_timer_init(&self->loop, &self->lull);
    uv_timer_init(&self->loop, &self->settling);
    return self;
}

void chb_watcher_destroy(chb_watcher *self) {
    if (!self) return;
    close_set(self->set);
    uv_close((uv_handle_t *)&self->lull, NULL);
    uv_close((uv_handle_t *)&self->settling, NULL);
    uv_close((uv_handle_t *)&self->cancellation, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    free(self);
}

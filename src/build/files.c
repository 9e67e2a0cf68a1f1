#include "build/files.h"

#include "support/map.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <uv.h>

enum { MAX_FOLDER_DEPTH = 64, MAX_FILE_SIZE = 1 << 30 };

const char *chb_file_error(int code) { return uv_strerror(code); }

static int finish(uv_fs_t *request) {
    const int result = (int)request->result;
    uv_fs_req_cleanup(request);
    return result;
}

/* Calls a libuv file function and waits for its result. */
#define FILE_CALL(request, function, ...) (function(NULL, request, __VA_ARGS__, NULL), finish(request))

static int read_open_file(chb_arena *arena, uv_file file, chb_bytes *content) {
    uv_fs_t request;
    const int error = FILE_CALL(&request, uv_fs_fstat, file);
    if (error) return error;
    if (S_ISDIR(request.statbuf.st_mode)) return UV_EISDIR;
    if (request.statbuf.st_size > MAX_FILE_SIZE) return UV_EFBIG;
    const size_t expected = (size_t)request.statbuf.st_size;
    char *data = chb_arena_allocate(arena, expected + 1);
    size_t size = 0;
    for (int count = 1; count && size < expected; size += (size_t)count) {
        const uv_buf_t rest = uv_buf_init(data + size, (unsigned)(expected - size));
        count = FILE_CALL(&request, uv_fs_read, file, &rest, 1, -1);
        if (count < 0) return count;
    }
    *content = (chb_bytes){data, size};
    return 0;
}

int chb_file_read(chb_arena *arena, const char *path, chb_bytes *content) {
    uv_fs_t request;
    *content = (chb_bytes){"", 0};
    const uv_file file = FILE_CALL(&request, uv_fs_open, path, UV_FS_O_RDONLY, 0);
    if (file < 0) return file;
    const int error = read_open_file(arena, file, content);
    FILE_CALL(&request, uv_fs_close, file);
    return error;
}

static int write_all(uv_file file, chb_bytes rest) {
    while (rest.size) {
        uv_fs_t request;
        const uv_buf_t buffer = uv_buf_init((char *)rest.data, rest.size < MAX_FILE_SIZE ? rest.size : MAX_FILE_SIZE);
        const int count = FILE_CALL(&request, uv_fs_write, file, &buffer, 1, -1);
        if (count < 0) return count;
        rest = (chb_bytes){rest.data + count, rest.size - (size_t)count};
    }
    return 0;
}

void chb_random_bytes(void *bytes, size_t size) {
    if (uv_random(NULL, NULL, bytes, size, 0, NULL)) abort();
}

#define DRAFT_ENDING ".cherub.tmp"

static int replace_file(chb_arena *arena, const char *path, chb_bytes content, bool is_durable) {
    uv_fs_t request;
    unsigned long long unique;
    chb_random_bytes(&unique, sizeof unique);
    const char *draft = chb_arena_format(arena, "%s/.%016llx" DRAFT_ENDING, chb_path_folder(arena, path), unique);
    const uv_file file = FILE_CALL(&request, uv_fs_open, draft, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0666);
    if (file < 0) return file;
    if (FILE_CALL(&request, uv_fs_stat, path) == 0) {
        const int permissions = (int)(request.statbuf.st_mode & 0777);
        FILE_CALL(&request, uv_fs_fchmod, file, permissions);
    }
    int error = write_all(file, content);
    if (!error && is_durable) error = FILE_CALL(&request, uv_fs_fsync, file);
    const int close_error = FILE_CALL(&request, uv_fs_close, file);
    if (!error) error = close_error ? close_error : FILE_CALL(&request, uv_fs_rename, draft, path);
    if (error) FILE_CALL(&request, uv_fs_unlink, draft);
    return error;
}

static int write_in_place(const char *path, chb_bytes content) {
    uv_fs_t request;
    const uv_file file = FILE_CALL(&request, uv_fs_open, path, UV_FS_O_WRONLY, 0);
    if (file < 0) return file;
    const int error = write_all(file, content), close_error = FILE_CALL(&request, uv_fs_close, file);
    return error ? error : close_error;
}

/* A device or a pipe, such as /dev/stdout, must not be replaced by a file. */
static bool is_special(const char *path) {
    uv_fs_t request;
    return FILE_CALL(&request, uv_fs_stat, path) == 0 && !S_ISREG(request.statbuf.st_mode);
}

static int write_file(const char *path, chb_bytes content, bool is_durable) {
    if (is_special(path)) return write_in_place(path, content);
    chb_arena arena = {0};
    const char *target = chb_path_real(&arena, path);
    const int error = replace_file(&arena, target ? target : path, content, is_durable);
    chb_arena_free(&arena);
    return error;
}

int chb_file_update(const char *path, chb_bytes content) {
    chb_arena arena = {0};
    chb_bytes old;
    const bool is_same = !is_special(path) && !chb_file_read(&arena, path, &old) && old.size == content.size &&
                         !memcmp(old.data, content.data, old.size);
    chb_arena_free(&arena);
    return is_same ? 0 : chb_file_write(path, content);
}

int chb_file_write(const char *path, chb_bytes content) { return write_file(path, content, false); }

int chb_file_save(const char *path, chb_bytes content) {
    return chb_file_exists(path) && !chb_path_allows(path, W_OK) ? UV_EACCES : write_file(path, content, true);
}

int chb_file_reserve(const char *path) {
    uv_fs_t request;
    const uv_file file = FILE_CALL(&request, uv_fs_open, path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0666);
    return file < 0 ? file : FILE_CALL(&request, uv_fs_close, file);
}

int chb_path_lock(const char *path) {
    uv_fs_t request;
    const uv_file file = FILE_CALL(&request, uv_fs_open, path, UV_FS_O_RDONLY, 0);
    while (file >= 0 && flock(file, LOCK_EX)) {
        const int error = uv_translate_sys_error(errno);
        if (error == UV_EINTR) continue;
        chb_path_unlock(file);
        return error;
    }
    return file;
}

void chb_path_unlock(int lock) {
    uv_fs_t request;
    FILE_CALL(&request, uv_fs_close, lock);
}

bool chb_file_exists(const char *path) {
    uv_fs_t request;
    return FILE_CALL(&request, uv_fs_stat, path) == 0 && !S_ISDIR(request.statbuf.st_mode);
}

bool chb_folder_exists(const char *path) {
    uv_fs_t request;
    return FILE_CALL(&request, uv_fs_stat, path) == 0 && S_ISDIR(request.statbuf.st_mode);
}

int chb_folder_create(const char *path) {
    uv_fs_t request;
    int error = FILE_CALL(&request, uv_fs_mkdir, path, 0777);
    if (error == UV_ENOENT) {
        chb_arena arena = {0};
        const char *above = chb_path_folder(&arena, path);
        if (strcmp(above, path)) error = chb_folder_create(above);
        if (!error) error = FILE_CALL(&request, uv_fs_mkdir, path, 0777);
        chb_arena_free(&arena);
    }
    return error && chb_folder_exists(path) ? 0 : error;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int chb_folder_list(chb_arena *arena, const char *folder, chb_names *names) {
    uv_fs_t request;
    uv_dirent_t entry;
    *names = (chb_names){0};
    const int count = uv_fs_scandir(NULL, &request, folder, 0, NULL);
    while (count > 0 && uv_fs_scandir_next(&request, &entry) == 0)
        APPEND(arena, *names, chb_arena_text(arena, entry.name, strlen(entry.name)));
    uv_fs_req_cleanup(&request);
    if (names->count) qsort(names->items, names->count, sizeof *names->items, compare_names);
    return count < 0 ? count : 0;
}

void chb_path_remove(const char *path) {
    uv_fs_t request;
    if (FILE_CALL(&request, uv_fs_lstat, path)) return;
    if (!S_ISDIR(request.statbuf.st_mode)) {
        FILE_CALL(&request, uv_fs_unlink, path);
        return;
    }
    chb_arena arena = {0};
    chb_names names;
    chb_folder_list(&arena, path, &names);
    FOR_EACH (i, names) chb_path_remove(chb_path_join(&arena, path, names.items[i]));
    chb_arena_free(&arena);
    FILE_CALL(&request, uv_fs_rmdir, path);
}

void chb_folder_remove_if_empty(const char *path) {
    chb_arena arena = {0};
    chb_names names;
    uv_fs_t request;
    chb_folder_list(&arena, path, &names);
    FOR_EACH (i, names)
        if (chb_path_ends_with(names.items[i], DRAFT_ENDING))
            chb_path_remove(chb_path_join(&arena, path, names.items[i]));
    chb_arena_free(&arena);
    FILE_CALL(&request, uv_fs_rmdir, path);
}

typedef struct scan {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    chb_names *files, *folders;
    chb_map seen; /* by real path */
} scan;

bool chb_name_is_ignored(const char *name) {
    return name[0] == '.' || name[0] == '#' || name[0] == '~' || chb_path_ends_with(name, "~");
}

static bool scan_path(scan *self, const char *path, uint32_t depth) {
    const chb_location location = {.file = path};
    const char *real = chb_path_real(self->arena, path);
    /* A broken link is listed, so that whoever wants that file says what is wrong with it. */
    if (!real) real = path;
    if (chb_map_get_text(&self->seen, real)) return true;
    chb_map_set_text(self->arena, &self->seen, real, real);
    uv_fs_t request;
    const uint64_t mode = FILE_CALL(&request, uv_fs_stat, path) ? 0 : request.statbuf.st_mode;
    if (!S_ISDIR(mode)) {
        if (!mode || S_ISREG(mode)) APPEND(self->arena, *self->files, path);
        return true;
    }
    if (depth > MAX_FOLDER_DEPTH)
        return chb_diagnose_error(self->diagnostics, location, "folders nest more than %d deep", MAX_FOLDER_DEPTH);
    chb_names names;
    const int error = chb_folder_list(self->arena, path, &names);
    if (error)
        return chb_diagnose_error(self->diagnostics, location, "cannot read this folder: %s", chb_file_error(error));
    if (self->folders) APPEND(self->arena, *self->folders, path);
    bool ok = true;
    FOR_EACH (i, names)
        if (!chb_name_is_ignored(names.items[i]))
            ok &= scan_path(self, chb_path_join(self->arena, path, names.items[i]), depth + 1);
    return ok;
}

bool chb_folder_scan(chb_arena *arena, const char *folder, chb_names *files, chb_diagnostics *diagnostics) {
    return chb_folder_scan_tree(arena, folder, files, NULL, diagnostics);
}

bool chb_folder_scan_tree(chb_arena *arena, const char *folder, chb_names *files, chb_names *folders,
                          chb_diagnostics *diagnostics) {
    if (chb_file_exists(folder))
        return chb_diagnose_error(diagnostics, (chb_location){.file = folder}, "this must be a folder");
    scan self = {.arena = arena, .diagnostics = diagnostics, .files = files, .folders = folders};
    return !chb_folder_exists(folder) || scan_path(&self, folder, 0);
}

int chb_dependencies_read(chb_arena *arena, const char *path, chb_names *files) {
    chb_bytes rule;
    const int error = chb_file_read(arena, path, &rule);
    if (error) return error;
    char *name = chb_arena_allocate(arena, rule.size + 1), *end = name;
    const char *colon = strstr(rule.data, ": ");
    for (const char *at = colon ? colon + 1 : ""; *at || end > name; at += *at != 0) {
        if (at[0] == '\\' && at[1] == '\n') at++;
        if (*at && *at != ' ' && *at != '\n') {
            if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$')) at++;
            *end++ = *at;
        } else if (end > name) {
            APPEND(arena, *files, name);
            name = ++end;
        }
    }
    return 0;
}

void chb_names_add_words(chb_arena *arena, chb_names *names, const char *text) {
    while (text && *(text += strspn(text, " "))) {
        const size_t length = strcspn(text, " ");
        APPEND(arena, *names, chb_arena_text(arena, text, length));
        text += length;
    }
}

void chb_names_add_all(chb_arena *arena, chb_names *names, chb_names more) {
    FOR_EACH (i, more) APPEND(arena, *names, more.items[i]);
}

void chb_names_copy_all(chb_arena *arena, chb_names *names, chb_names more) {
    FOR_EACH (i, more) APPEND(arena, *names, chb_arena_text(arena, more.items[i], strlen(more.items[i])));
}

const char *chb_path_join(chb_arena *arena, const char *folder, const char *name) {
    if (name[0] == '/' || !folder || !*folder || strcmp(folder, ".") == 0) return name;
    return chb_arena_format(arena, chb_path_ends_with(folder, "/") ? "%s%s" : "%s/%s", folder, name);
}

const char *chb_path_folder(chb_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : chb_arena_text(arena, path, (size_t)(slash - path));
}

const char *chb_path_real(chb_arena *arena, const char *path) {
    uv_fs_t request;
    const bool exists = uv_fs_realpath(NULL, &request, path, NULL) == 0;
    const char *real = exists ? chb_arena_text(arena, request.ptr, strlen(request.ptr)) : NULL;
    uv_fs_req_cleanup(&request);
    return real;
}

bool chb_path_ends_with(const char *path, const char *suffix) {
    const size_t length = strlen(path), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(path + length - suffix_length, suffix) == 0;
}

int chb_file_inspect(const char *path, chb_file_status *status) {
    uv_fs_t request;
    const int error = FILE_CALL(&request, uv_fs_stat, path);
    const uv_stat_t *found = &request.statbuf;
    *status = (chb_file_status){0};
    if (error) return error;
    status->size = found->st_size;
    status->written_at = found->st_mtim.tv_sec * CHB_SECOND + found->st_mtim.tv_nsec;
    status->changed_at = found->st_ctim.tv_sec * CHB_SECOND + found->st_ctim.tv_nsec;
    return 0;
}

bool chb_path_allows(const char *path, int access) {
    uv_fs_t request;
    return FILE_CALL(&request, uv_fs_access, path, access) == 0;
}

void chb_file_touch(const char *path) {
    uv_fs_t request;
    const double now = (double)chb_now() / CHB_SECOND;
    FILE_CALL(&request, uv_fs_utime, path, now, now);
}

const char *chb_folder_create_unique(chb_arena *arena, const char *prefix) {
    uv_fs_t request;
    const bool created = uv_fs_mkdtemp(NULL, &request, chb_arena_format(arena, "%sXXXXXX", prefix), NULL) == 0;
    const char *path = created ? chb_arena_text(arena, request.path, strlen(request.path)) : NULL;
    uv_fs_req_cleanup(&request);
    return path;
}

int64_t chb_now(void) {
    uv_timeval64_t now;
    uv_gettimeofday(&now);
    return now.tv_sec * CHB_SECOND + now.tv_usec * INT64_C(1000);
}

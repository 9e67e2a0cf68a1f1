/* Every name that the page gives becomes a path here, and none leads out of the project. */
#include "editor/state.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE_MEGABYTES = 32, LONGEST_NAME = 1024 };

const char *editor_name(const chb_editor *self, const char *path) { return chb_path_within(self->folder, path); }

static bool is_plain(const char *name) {
    return *name && *name != '/' && *name != '.' && !strstr(name, "/.") && strlen(name) <= LONGEST_NAME;
}

/* The nearest part of it that exists decides. A link that leads nowhere exists, and has no real path. */
static bool stays_inside(const chb_editor *self, chb_arena *arena, const char *path) {
    struct stat status;
    while (lstat(path, &status) && strlen(path) > strlen(self->folder)) path = chb_path_folder(arena, path);
    const char *real = chb_path_real(arena, path);
    return real &&
           (!strcmp(real, self->folder) || (editor_name(self, real) != real && is_plain(editor_name(self, real))));
}

const char *editor_resolve(const chb_editor *self, chb_arena *arena, const char *name, const char **problem) {
    const char *path = chb_path_join(arena, self->folder, name);
    *problem = is_plain(name) && stays_inside(self, arena, path) ? NULL : "it is hidden, or outside the project";
    return *problem ? NULL : path;
}

const char *editor_path(const chb_editor *self, chb_request *request, const char *name) {
    const char *problem, *path = editor_resolve(self, &request->arena, name, &problem);
    if (!path) chb_request_refuse(request, "cannot use '%.200s': %s", name, problem);
    return path;
}

/* A pipe or a device would never end. */
static const char *read_within(const chb_editor *self, chb_arena *arena, const char *name, chb_bytes *content) {
    const char *problem, *path = editor_resolve(self, arena, name, &problem);
    struct stat status;
    if (!path) return problem;
    if (!stat(path, &status) && !S_ISREG(status.st_mode)) return "it is not a file";
    if (!stat(path, &status) && status.st_size > LARGEST_FILE_MEGABYTES << 20)
        return chb_arena_format(arena, "the editor shows at most %d MB", LARGEST_FILE_MEGABYTES);
    const int error = chb_file_read(arena, path, content);
    return error ? chb_file_error(error) : NULL;
}

bool editor_read(const chb_editor *self, chb_request *request, const char *name, chb_bytes *content) {
    const char *problem = read_within(self, &request->arena, name, content);
    return !problem || chb_request_refuse(request, "cannot read '%.200s': %s", name, problem);
}

bool editor_write(const chb_editor *self, chb_request *request, const char *name, chb_bytes content) {
    const char *path = editor_path(self, request, name);
    if (!path) return false;
    int error = chb_folder_create(chb_path_folder(&request->arena, path));
    if (!error) error = chb_file_save(path, content);
    return !error || chb_request_refuse(request, "cannot write '%s': %s", name, chb_file_error(error));
}

bool editor_read_image(void *editor, const char *name, chb_arena *arena, chb_bytes *png) {
    const char *file = chb_arena_format(arena, "images/%s%s", name, chb_path_ends_with(name, ".png") ? "" : ".png");
    return !read_within(editor, arena, file, png);
}

static bool is_link(const char *path) {
    struct stat status;
    return !lstat(path, &status) && S_ISLNK(status.st_mode);
}

const char *editor_name_draft(const chb_editor *self, chb_arena *arena, const char *name) {
    chb_text path = {.arena = arena};
    chb_text_format(&path, "%s/" EDITOR_DRAFTS, self->folder);
    if (is_link(path.data)) return NULL;
    chb_text_add(&path, "/");
    for (; *name; name++) chb_text_format(&path, *name == '/' || *name == '%' ? "%%%02X" : "%c", *name);
    return is_link(path.data) ? NULL : path.data;
}

bool editor_make_drafts_folder(const chb_editor *self, chb_request *request) {
    const char *ignore = editor_name_draft(self, &request->arena, ".gitignore");
    if (!ignore) return chb_request_refuse(request, EDITOR_DRAFTS " must not be a symbolic link");
    if (chb_file_exists(ignore)) return true;
    int error = chb_folder_create(chb_path_folder(&request->arena, ignore));
    if (!error) error = chb_file_write(ignore, (chb_bytes){"*\n", 2});
    return !error || chb_request_refuse(request, "cannot keep edits in " EDITOR_DRAFTS ": %s", chb_file_error(error));
}

void editor_remove_drafts_folder(const chb_editor *self) {
    chb_arena arena = {0};
    chb_names names = {0};
    const char *ignore = editor_name_draft(self, &arena, ".gitignore");
    const char *folder = ignore ? chb_path_folder(&arena, ignore) : NULL;
    if (folder && !chb_folder_list(&arena, folder, &names) && names.count == 1 && !unlink(ignore)) rmdir(folder);
    chb_arena_free(&arena);
}

const char *editor_draft_path(const chb_editor *self, chb_request *request, const char *name) {
    if (!editor_path(self, request, name) || !editor_make_drafts_folder(self, request)) return NULL;
    const char *path = editor_name_draft(self, &request->arena, name);
    if (!path) chb_request_refuse(request, "the draft of '%s' must not be a symbolic link", name);
    return path;
}

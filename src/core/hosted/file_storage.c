/* Save games as files. One is written beside its place and then renamed, so that a crash leaves the last one whole. */
#include <cherub/state.h>

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <direct.h>
#include <io.h>
#include <process.h>
#include <windows.h>
#define mkdir(path, mode) _mkdir(path)
#define fsync _commit
#define rename(from, to) !MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING)
#else
#include <unistd.h>
#endif

/* WASI has no processes, so there a random number keeps two games' drafts apart. */
#ifdef __wasi__
#include <wasi/api.h>
static long random_number(void) {
    long number = 0;
    return __wasi_random_get((uint8_t *)&number, sizeof number) ? 0 : number;
}
#define getpid random_number
#endif

enum { LONGEST_PATH = 4096 };

static bool find_path(char *path, const char *folder, const char *name) {
    return (size_t)snprintf(path, LONGEST_PATH, "%s/%s.sav", folder, name) < LONGEST_PATH;
}

static void create_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, 0777);
    }
}

static bool write_file(void *folder, const char *name, const void *bytes, size_t size) {
    char path[LONGEST_PATH], draft[LONGEST_PATH + 32];
    if (!find_path(path, folder, name)) return false;
    snprintf(draft, sizeof draft, "%s.%ld.tmp", path, (long)getpid());
    create_folders(draft);
    FILE *file = fopen(draft, "wb");
    if (!file) return false;
    const bool is_written = fwrite(bytes, 1, size, file) == size && !fflush(file) && !fsync(fileno(file));
    if (!fclose(file) && is_written && !(rename(draft, path))) return true;
    remove(draft);
    return false;
}

static size_t read_file(void *folder, const char *name, void *bytes, size_t capacity) {
    char path[LONGEST_PATH];
    struct stat status;
    if (!find_path(path, folder, name) || stat(path, &status) || !S_ISREG(status.st_mode)) return 0;
    FILE *file = fopen(path, "rb");
    if (!file) return 0;
    const size_t count = fread(bytes, 1, capacity, file);
    fclose(file);
    return count < capacity ? count : (size_t)status.st_size;
}

static void print_note(void *folder, const char *message) {
    fflush(stdout);
    fprintf(stderr, "%s: warning: %s\n", (const char *)folder, message);
}

chb_storage chb_file_storage(const char *folder) {
    return (chb_storage){.user = (void *)folder, .write = write_file, .read = read_file, .note = print_note};
}

/* Saves as files in the folder saves/. */
#include "game.h"
#include "system.h"

enum { PATH_SIZE = 160, READ_ONLY = 0, WRITE_NEW = 0x301, FROM_START = 0, FROM_END = 2 };

static bool spell_path(char path[PATH_SIZE], const char *name, const char *extension) {
    size_t length = 0;
    for (const char *const *part = (const char *const[]){"saves/", name, extension, NULL}; *part; part++)
        for (const char *at = *part; *at && length < PATH_SIZE - 1; at++) path[length++] = *at;
    path[length] = 0;
    return length < PATH_SIZE - 1;
}

static bool write_save(void *user, const char *name, const void *bytes, size_t size) {
    (void)user;
    char path[PATH_SIZE], draft[PATH_SIZE];
    if (!spell_path(path, name, ".sav") || !spell_path(draft, name, ".new")) return false;
    linux_call((long)"saves", 0777, 0, LINUX_MKDIR);
    const long file = linux_call((long)draft, WRITE_NEW, 0666, LINUX_OPEN);
    if (file < 0) return false;
    const bool is_written = linux_write(file, bytes, size) && !linux_call(file, 0, 0, LINUX_FSYNC);
    if (!linux_call(file, 0, 0, LINUX_CLOSE) && is_written && !linux_call((long)draft, (long)path, 0, LINUX_RENAME))
        return true;
    linux_call((long)draft, 0, 0, LINUX_UNLINK);
    return false;
}

static size_t read_save(void *user, const char *name, void *bytes, size_t capacity) {
    (void)user;
    char path[PATH_SIZE];
    const long file = spell_path(path, name, ".sav") ? linux_call((long)path, READ_ONLY, 0, LINUX_OPEN) : -1;
    if (file < 0) return 0;
    const long size = linux_call(file, 0, FROM_END, LINUX_LSEEK),
               wanted = (size_t)size < capacity ? size : (long)capacity;
    const bool is_read = size > 0 && !linux_call(file, 0, FROM_START, LINUX_LSEEK) &&
                         linux_call(file, (long)bytes, wanted, LINUX_READ) == wanted;
    linux_call(file, 0, 0, LINUX_CLOSE);
    return is_read ? (size_t)size : 0;
}

chb_storage chb_game_storage(void) { return (chb_storage){.write = write_save, .read = read_save}; }

/* Preloaded into the tool, it fails the FAULT_STEP'th change to a project's own files. With FAULT=kill the process dies
 * just before it, or halfway through a write. With FAULT=full the disk is full from then on. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static long steps_left;
static bool kills;

__attribute__((constructor)) static void start(void) {
    steps_left = strtol(getenv("FAULT_STEP"), NULL, 10);
    kills = !strcmp(getenv("FAULT"), "kill");
    unsetenv("LD_PRELOAD");
}

static bool is_due(const char *path) {
    return strstr(path, "/project/") && !strstr(path, "/.cherub/") && --steps_left <= 0;
}

static bool is_due_for(int file) {
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 && is_due(path);
}

static int fail(void) {
    if (kills) raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

ssize_t write(int file, const void *bytes, size_t size) {
    if (!is_due_for(file)) return REAL(write)(file, bytes, size);
    REAL(write)(file, bytes, size / 2);
    return fail();
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    return flags & O_CREAT && is_due(path) ? fail() : REAL(open64)(path, flags, mode);
}

int fsync(int file) { return is_due_for(file) ? fail() : REAL(fsync)(file); }
int rename(const char *from, const char *to) { return is_due(to) ? fail() : REAL(rename)(from, to); }
int mkdir(const char *path, mode_t mode) {
    return strstr(path, "scripts") && is_due(path) ? fail() : REAL(mkdir)(path, mode);
}
int unlink(const char *path) { return kills && is_due(path) ? fail() : REAL(unlink)(path); }

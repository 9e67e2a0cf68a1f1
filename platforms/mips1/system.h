/* Linux, with no C library. */
#ifndef CHERUB_PLATFORM_SYSTEM_H
#define CHERUB_PLATFORM_SYSTEM_H

#include <cherub/state.h>

enum {
    LINUX_READ = 4003,
    LINUX_WRITE,
    LINUX_OPEN,
    LINUX_CLOSE,
    LINUX_UNLINK = 4010,
    LINUX_LSEEK = 4019,
    LINUX_RENAME = 4038,
    LINUX_MKDIR,
    LINUX_BRK = 4045,
    LINUX_FSYNC = 4118,
    LINUX_NANOSLEEP = 4166,
    LINUX_CLOCK_GETTIME = 4263
};

chb_storage chb_game_storage(void);

/* Gives -1 for an error. */
long linux_call(long a, long b, long c, long number);

static inline bool linux_write(long file, const char *bytes, size_t size) {
    for (long done; size && (done = linux_call(file, (long)bytes, (long)size, LINUX_WRITE)) > 0; bytes += done)
        size -= (size_t)done;
    return !size;
}

#endif

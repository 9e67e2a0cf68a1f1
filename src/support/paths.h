/* What can be said of a path without a look at the disk. */
#ifndef CHERUB_SUPPORT_PATHS_H
#define CHERUB_SUPPORT_PATHS_H

#include <string.h>

/* What follows the last slash, or all of it. */
static inline const char *chb_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif

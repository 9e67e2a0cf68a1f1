/* C files to a loaded library, with the system's compiler. Every function reports its failures. */
#ifndef CHERUB_BUILD_COMPILER_H
#define CHERUB_BUILD_COMPILER_H

#include "build/workspace.h"

typedef struct chb_generated_file {
    const char *name; /* without a folder */
    chb_bytes content;
} chb_generated_file;

/* Every job gets -O2, -fPIC, -ffp-contract=off, -fno-math-errno, and Cherub's headers. */
typedef struct chb_c_job {
    chb_names sources;                  /* the user's files */
    LIST(chb_generated_file) generated; /* those named *.c are compiled, and any file may include the others */
    chb_names flags;
    chb_hash key; /* of anything else that can change the objects */
} chb_c_job;

/* Zero is none. */
typedef struct chb_c_objects {
    chb_names paths;
    chb_names inputs;       /* every file that was read to make them, apart from generated ones */
    chb_names link_options; /* other libraries; a key must cover them */
} chb_c_objects;

/* Compiles in parallel those files that are not cached by their text and all that they include. Appends to `objects`.
 */
bool chb_c_compile(chb_workspace *workspace, const chb_c_job *job, chb_c_objects *objects);

/* Links a shared library in the cache, and gives its path or null. `key` stands for all that went into the objects but
 * their inputs and the compiler: with it, chb_c_find_library gives the library again while those stay the same. */
const char *chb_c_link(chb_workspace *workspace, chb_hash key, const chb_c_objects *objects);
const char *chb_c_find_library(chb_workspace *workspace, chb_hash key);
/* Appends the symbols that the objects use, and that neither they, their libraries nor this program define. `subject`
 * is the file that a failure to link is reported at, and may be null. */
bool chb_c_find_undefined(chb_workspace *workspace, const chb_c_objects *objects, const char *subject,
                          chb_names *names);

/* Null, with `*error` set, if it cannot be loaded. Its names stay private to it. With `prefers_linked`, the names of
 * the libraries that it was linked with hide those of the C library. */
void *chb_library_open(chb_arena *arena, const char *path, bool prefers_linked, const char **error);
/* Takes null. */
void chb_library_close(void *library);
const void *chb_library_find(void *library, const char *name);

#endif

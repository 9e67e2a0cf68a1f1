/* Files and folders. A function that returns an int gives 0, or a libuv error code for chb_file_error. */
#ifndef CHERUB_BUILD_FILES_H
#define CHERUB_BUILD_FILES_H

#include "support/diagnostics.h"
#include "support/text.h"

typedef LIST(const char *) chb_names;

const char *chb_file_error(int code);

/* The content is followed by a NUL that its size does not count. */
int chb_file_read(chb_arena *arena, const char *path, chb_bytes *content);
/* Replaces the file in one step, so that a reader or a failure never leaves half of it. Follows a symbolic link,
 * and writes straight into a device or a pipe. */
int chb_file_write(const char *path, chb_bytes content);
/* The same, but a file that would not change is left alone, so that make does not take it for new. */
int chb_file_update(const char *path, chb_bytes content);
/* The same for a user's own work: it is on the disk before it replaces anything, and a read-only file is refused. */
int chb_file_save(const char *path, chb_bytes content);
/* Creates an empty file, unless anything has that name. */
int chb_file_reserve(const char *path);
bool chb_file_exists(const char *path);

/* Waits until no other holds the lock of that file or folder. Gives the lock, or a negative error code. A process
 * that ends lets go of its locks. */
int chb_path_lock(const char *path);
void chb_path_unlock(int lock);

void chb_random_bytes(void *bytes, size_t size);

/* Times are in nanoseconds since 1970. */
#define CHB_SECOND INT64_C(1000000000)
int64_t chb_now(void);

typedef struct chb_file_status {
    uint64_t size;
    int64_t written_at; /* which programs may set */
    int64_t changed_at; /* which they cannot */
} chb_file_status;

int chb_file_inspect(const char *path, chb_file_status *status);
/* Sets `written_at` to now, if that is allowed. */
void chb_file_touch(const char *path);
/* `access` is W_OK or X_OK. */
bool chb_path_allows(const char *path, int access);

bool chb_folder_exists(const char *path);
/* Also creates the folders above it. One that exists is no error. */
int chb_folder_create(const char *path);
/* The drafts that a killed chb_file_write leaves do not count. */
void chb_folder_remove_if_empty(const char *path);
/* A new folder whose path starts with `prefix`, or null. */
const char *chb_folder_create_unique(chb_arena *arena, const char *prefix);
/* The names in it, in the order of their bytes. */
int chb_folder_list(chb_arena *arena, const char *folder, chb_names *names);
/* Removes a file, or a folder and all that is in it. Follows no symbolic link. */
void chb_path_remove(const char *path);

/* Whether it is that of a hidden file, or of an editor's backup. */
bool chb_name_is_ignored(const char *name);
/* Appends the paths of the files at any depth in `folder`, in the order of their names' bytes. It skips hidden files
 * and editors' backups, and lists once what symbolic links reach twice. A folder that does not exist is empty. */
bool chb_folder_scan(chb_arena *arena, const char *folder, chb_names *files, chb_diagnostics *diagnostics);
/* The same, which also appends the folders that it went through. */
bool chb_folder_scan_tree(chb_arena *arena, const char *folder, chb_names *files, chb_names *folders,
                          chb_diagnostics *diagnostics);

/* Appends the files that a Makefile rule, as C compilers write it, depends on. */
int chb_dependencies_read(chb_arena *arena, const char *path, chb_names *files);

/* Appends the words of `text`, which spaces separate. Takes null. */
void chb_names_add_words(chb_arena *arena, chb_names *names, const char *text);
void chb_names_add_all(chb_arena *arena, chb_names *names, chb_names more);
/* The same, with the texts copied too. */
void chb_names_copy_all(chb_arena *arena, chb_names *names, chb_names more);

/* `name` itself if it is absolute, or if `folder` is null or ".". */
const char *chb_path_join(chb_arena *arena, const char *folder, const char *name);
const char *chb_path_folder(chb_arena *arena, const char *path);
/* Absolute, and without symbolic links. Null if nothing is there. */
const char *chb_path_real(chb_arena *arena, const char *path);
bool chb_path_ends_with(const char *path, const char *suffix);

#endif

/* Files and folders. A function that returns an int gives 0, or a libuv error code for chb_file_error. */
#ifndef CHERUB_BUILD_FILES_H
#define CHERUB_BUILD_FILES_H

#include "support/diagnostics.h"
#include "support/text.h"

typedef LIST(const char *) chb_names;

const char *chb_file_error(int code);

/* The content is followed by a NUL that its size does not count. */
int chb_file_read(chb_arena *arena, const char *path, chb_bytes *content);
/* Replaces the file in one step, so that a reader or a failure never leaves half of it. Follows a symbolic link. */
int chb_file_write(const char *path, chb_bytes content);
bool chb_file_exists(const char *path);

bool chb_folder_exists(const char *path);
/* Also creates the folders above it. One that exists is no error. */
int chb_folder_create(const char *path);
/* Removes a file, or a folder and all that is in it. Follows no symbolic link. */
void chb_path_remove(const char *path);

/* Appends the files at any depth in `root`/`folder`, named from `root` and sorted by their bytes. It skips hidden files
 * and editors' backups, and lists once what symbolic links reach twice. A folder that does not exist is empty. */
bool chb_folder_scan(chb_arena *arena, const char *root, const char *folder, chb_names *files,
                     chb_diagnostics *diagnostics);

/* `name` itself if it is absolute, or if `folder` is null or ".". */
const char *chb_path_join(chb_arena *arena, const char *folder, const char *name);
const char *chb_path_folder(chb_arena *arena, const char *path);
/* Absolute, and without symbolic links. Null if nothing is there. */
const char *chb_path_real(chb_arena *arena, const char *path);
bool chb_path_ends_with(const char *path, const char *suffix);

#endif

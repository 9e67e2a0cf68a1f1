/* What a file that adds requests to the editor can use. All of it runs on the editor's one thread. */
#ifndef CHERUB_EDITOR_EXTENSION_H
#define CHERUB_EDITOR_EXTENSION_H

#include "authoring/project.h"
#include "inspector/request.h"

typedef struct chb_editor chb_editor;

/* A table of these ends with a null name, and is listed in editor.c. A handler that refuses gives false. */
typedef struct editor_method {
    const char *name;
    bool (*handle)(chb_editor *editor, chb_request *request);
} editor_method;

/* The last that compiled, or else those that could be saved from a broken project. They last until the request ends. */
const chb_classes *editor_classes(const chb_editor *editor);
/* For compiling the project. Its folder is absolute, and it reports to the request. */
chb_program_desc editor_program(const chb_editor *editor, chb_request *request);

/* The absolute path of a file of the project's, which need not exist. Null after refusing a name that is hidden, or
 * leads out of the project, by a symbolic link too. */
const char *editor_path(const chb_editor *editor, chb_request *request, const char *name);
/* The same for a file in which edits wait until they are saved: it is outside the cache, and its folder exists. */
const char *editor_draft_path(const chb_editor *editor, chb_request *request, const char *name);
/* The same, but it checks no name and makes no folder. Null for a symbolic link. */
const char *editor_name_draft(const chb_editor *editor, chb_arena *arena, const char *name);
/* A path as the page is told it. */
const char *editor_name(const chb_editor *editor, const char *path);

/* Both go through editor_path. The content is in the request's arena, and writing is atomic. */
bool editor_read(const chb_editor *editor, chb_request *request, const char *name, chb_bytes *content);
bool editor_write(const chb_editor *editor, chb_request *request, const char *name, chb_bytes content);

/* Tells every tab. It takes `event`, and gives it its "type". */
void editor_publish(chb_editor *editor, const char *type, json_object *event);

#endif

/* What the editor's files share. One thread runs all of it, but for the compiler's and the HTTP library's. */
#ifndef CHERUB_EDITOR_STATE_H
#define CHERUB_EDITOR_STATE_H

#include "authoring/journal.h"
#include "build/hash.h"
#include "editor/child.h"
#include "editor/extension.h"
#include "inspector/outline.h"
#include "inspector/server.h"
#include "inspector/sheet.h"
#include "state/json_build.h"

#include <cherub/engine.h>

#define EDITOR_LIVE "@live"
#define EDITOR_DRAFTS ".cherub-unsaved"

enum { EDITOR_KEPT_CHANGES = 1024, EDITOR_TAG_SIZE = 64 };

typedef struct editor_change {
    uint64_t revision;
    chb_node *node;
} editor_change;

typedef struct editor_scene {
    const char *name, *path;
    chb_journal *journal;
    chb_document *document;
    uint64_t revision;
    uint64_t edited_from; /* the document's own revision when the present request began */
    bool has_conflict, is_recovered;
    chb_file_status conflicting_status;

    /* The tab that has made every change since `author_since`, up to `authored_at`, and its last edit's gesture. */
    char author[EDITOR_TAG_SIZE], gesture[EDITOR_TAG_SIZE];
    uint64_t author_since, authored_at;

    /* For the viewport: a ring of the latest changes, which has all those after `changes_since`. */
    editor_change changes[EDITOR_KEPT_CHANGES];
    uint64_t change_count, changes_since;
    chb_node *camera;
    uint64_t camera_revision;

    /* The entities whose problems the page has been told. */
    chb_arena troubled_arena;
    chb_map troubled;
} editor_scene;

typedef struct editor_game editor_game;
typedef struct editor_compiler editor_compiler;

struct chb_editor {
    uv_loop_t loop;
    uv_async_t doorbell;
    uv_timer_t timer;
    uv_signal_t signals[2];
    chb_arena arena;
    chb_server *server;
    chb_mailbox *mailbox;
    const char *folder, *tool; /* both are real paths */
    bool is_closing;

    chb_program_desc program;
    chb_diagnostics diagnostics; /* errors go to `request` if there is one, and the rest to the console */
    chb_request *request;
    bool is_quiet; /* about all but errors */

    editor_compiler *compiler;
    struct editor_compilation *latest, *owner; /* the second is the one that `classes` came from */
    chb_classes classes;
    int64_t classes_read_at;

    LIST(editor_scene *) scenes;
    chb_hash scene_names, template_times;
    chb_engine *painter; /* has only the built-in classes */
    editor_game *game, *errand;
    struct editor_export *export;
};

extern const editor_method editor_project_methods[], editor_scene_methods[], editor_edit_methods[],
    editor_inspection_methods[], editor_view_methods[], editor_play_methods[], editor_export_methods[],
    editor_graph_methods[];

/* editor.c */

void editor_notify(chb_editor *editor, bool is_success, const char *text);
void editor_print(chb_editor *editor, const char *severity, chb_location location, const char *text);
/* A line that the tool wrote to its standard error. */
void editor_print_report(chb_editor *editor, const char *line);
json_object *editor_describe_problem(const chb_editor *editor, const chb_diagnostic *diagnostic);

/* paths.c */

/* Null, with `*problem` set, where editor_path refuses. Any thread may call it. */
const char *editor_resolve(const chb_editor *editor, chb_arena *arena, const char *name, const char **problem);
bool editor_make_drafts_folder(const chb_editor *editor, chb_request *request);
void editor_remove_drafts_folder(const chb_editor *editor);
/* A chb_server_desc's, whose user is the editor. */
bool editor_read_image(void *editor, const char *name, chb_arena *arena, chb_bytes *png);

/* compiler.c */

typedef struct editor_compilation {
    chb_arena arena;
    chb_diagnostics diagnostics;
    LIST(chb_diagnostic) problems;
    chb_classes classes;
    chb_watch_list inputs;
    int64_t read_at;
    bool has_crashed; /* the project's C cannot even be loaded */
} editor_compilation;

/* Compiles now, and again after each change to the sources, and rings the doorbell each time. */
bool editor_start_compiler(chb_editor *editor, chb_diagnostics *diagnostics);
void editor_take_compilation(chb_editor *editor);
void editor_stop_compiler(chb_editor *editor);

/* project.c */

/* The paths of the scenes, from the first, and of the templates. */
chb_names editor_list_scenes(const chb_editor *editor, chb_arena *arena);
/* Follows the scenes and templates that come and go, and the templates that change. */
void editor_check_folders(chb_editor *editor);

/* scenes.c */

/* Reads the first scene while the browser is still loading the page, which is told of any failure when it asks. */
void editor_open_early(chb_editor *editor);
/* That of the request's "scene", which it opens if need be. Null after refusing. */
editor_scene *editor_find_scene(chb_editor *editor, chb_request *request, json_object *params);
/* The same, for a request that will change it. */
editor_scene *editor_begin_edit(chb_editor *editor, chb_request *request, json_object *params);
/* After any attempt to change it: keeps and announces what has changed, and gives the result. */
bool editor_end_edit(chb_editor *editor, chb_request *request, editor_scene *scene);
/* Before that, for a request that makes several edits: they become one step, or if it was refused, none. */
void editor_merge_steps(editor_scene *scene, const chb_request *request);
/* Null after refusing. */
chb_node *editor_find_entity(editor_scene *scene, chb_request *request, json_object *id);
/* The request's "entities", but for those whose ancestors are among them. None after refusing. */
chb_nodes editor_find_topmost(editor_scene *scene, chb_request *request);
void editor_select(chb_request *request, chb_node *entity);
/* The scenes match the present classes again, but for one that does already. */
void editor_rebind_scenes(chb_editor *editor, const editor_scene *bound);
void editor_check_files(chb_editor *editor);
void editor_close_scenes(chb_editor *editor);

/* inspection.c */

/* What is wrong with the template that it places or comes from, or null. */
const char *editor_placement_problem(const scene_entity *entity);
bool editor_entity_has_problem(const scene_entity *entity);
/* The Inspection of an entity that exists. */
json_object *editor_inspect(const chb_editor *editor, editor_scene *scene, chb_node *entity);
/* A game knows only the defaults that fields declare. This gives its Inspection those that constructors assign. */
void editor_correct_defaults(const chb_editor *editor, json_object *live);
/* What the document calls the behaviour or component of that index. */
const char *editor_part_key(chb_arena *arena, const scene_entity *entity, uint32_t index);
/* The value that the scene gives a field, or null. The second also looks in the templates. */
const scene_field *editor_find_override(const scene_behaviour *part, const chb_field *field);
const scene_field *editor_find_value(const scene_behaviour *part, const chb_field *field);

/* play.c */

json_object *editor_describe_play(const chb_editor *editor);
bool editor_forward(chb_editor *editor, chb_request *request);
void editor_check_games(chb_editor *editor);
/* They end soon after. */
void editor_stop_games(chb_editor *editor);

/* export.c */

void editor_stop_export(chb_editor *editor);

#endif

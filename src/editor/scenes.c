/* The scenes that are open: their files, their revisions, and what every edit begins and ends with. */
#include "editor/state.h"
#include "support/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_object *describe(const editor_scene *scene) {
    json_object *state = json_object_new_object();
    chb_json_add_text(state, "scene", scene->name);
    chb_json_add_integer(state, "revision", (int64_t)scene->revision);
    chb_json_add_integer(state, "entityCount", chb_document_entity_count(scene->document));
    chb_json_add_flag(state, "isDirty", chb_document_has_unsaved_edits(scene->document));
    chb_json_add_text(state, "undo", chb_document_undo_label(scene->document));
    chb_json_add_text(state, "redo", chb_document_redo_label(scene->document));
    chb_json_add_flag(state, "hasConflict", scene->has_conflict);
    chb_json_add_flag(state, "isRecovered", scene->is_recovered);
    return state;
}

static void announce(chb_editor *self, const editor_scene *scene, const char *client) {
    json_object *event = json_object_new_object();
    chb_json_add(event, "state", describe(scene));
    chb_json_add_text(event, "client", client);
    editor_publish(self, "scene", event);
}

/* A null client is a change that no tab made. */
static void advance(editor_scene *scene, const char *client) {
    if (!client || strncmp(scene->author, client, sizeof scene->author - 1) != 0) {
        snprintf(scene->author, sizeof scene->author, "%s", client ? client : "");
        scene->author_since = client ? scene->revision : scene->revision + 1;
        scene->gesture[0] = 0;
    }
    scene->authored_at = ++scene->revision;
}

/* A failure leaves the scene as it was. Its warnings are listed as problems, and not printed. */
static bool read_file(chb_editor *self, editor_scene *scene) {
    chb_arena arena = {0};
    const char *problem, *stem = editor_name_draft(self, &arena, scene->name);
    chb_journal *journal = NULL;
    self->is_quiet = true;
    if (stem && editor_resolve(self, &arena, scene->name, &problem))
        journal = chb_journal_open(stem, scene->path, self->classes.registry, &self->diagnostics);
    else
        chb_diagnose_error(&self->diagnostics, (chb_location){0}, "%s or " EDITOR_DRAFTS " leads out of the project",
                           scene->name);
    self->is_quiet = false;
    chb_arena_free(&arena);
    if (!journal) return false;
    chb_journal_close(scene->journal, true);
    scene->journal = journal;
    scene->document = chb_journal_document(journal);
    scene->is_recovered = chb_document_has_unsaved_edits(scene->document);
    scene->has_conflict = chb_document_file_has_changed(scene->document);
    scene->camera = NULL;
    advance(scene, NULL);
    scene->changes_since = scene->revision;
    editor_publish(self, "project", json_object_new_object());
    return true;
}

static bool is_scene(const chb_editor *self, chb_arena *arena, const char *path) {
    const chb_names scenes = editor_list_scenes(self, arena);
    FOR_EACH (i, scenes)
        if (!strcmp(scenes.items[i], path)) return true;
    return false;
}

static editor_scene *open_scene(chb_editor *self, chb_request *request, const char *name) {
    FOR_EACH (i, self->scenes)
        if (!strcmp(self->scenes.items[i]->name, name)) return self->scenes.items[i];
    const char *path = editor_path(self, request, name);
    if (!path) return NULL;
    if (!is_scene(self, &request->arena, path)) {
        chb_request_refuse(request, "the project has no scene '%s'", name);
        return NULL;
    }
    editor_check_folders(self);
    editor_scene *scene = calloc(1, sizeof *scene);
    if (!scene) abort();
    scene->path = chb_arena_format(&self->arena, "%s", path);
    scene->name = editor_name(self, scene->path);
    if (read_file(self, scene)) {
        APPEND(&self->arena, self->scenes, scene);
        return scene;
    }
    free(scene);
    return NULL;
}

void editor_open_early(chb_editor *self) {
    chb_request unasked = {.diagnostics = {.callback = chb_ignore_diagnostic}};
    const chb_names scenes = editor_list_scenes(self, &unasked.arena);
    self->request = &unasked;
    if (scenes.count) open_scene(self, &unasked, editor_name(self, scenes.items[0]));
    self->request = NULL;
    chb_arena_free(&unasked.arena);
}

editor_scene *editor_find_scene(chb_editor *self, chb_request *request, json_object *params) {
    const char *name = chb_json_text(params, "scene");
    if (!name) chb_request_refuse(request, "the request needs a \"scene\"");
    return name ? open_scene(self, request, name) : NULL;
}

/* With nothing to lose, the scene follows its file. */
static void check_file(chb_editor *self, editor_scene *scene) {
    chb_arena arena = {0};
    chb_file_status status = {0};
    chb_file_inspect(scene->path, &status);
    const bool is_seen = scene->has_conflict && !memcmp(&status, &scene->conflicting_status, sizeof status);
    const bool is_dirty = chb_document_has_unsaved_edits(scene->document), had_conflict = scene->has_conflict;
    if (is_seen) return;
    scene->conflicting_status = status;
    chb_request *request = self->request;
    self->request = NULL;
    scene->has_conflict = chb_document_file_has_changed(scene->document);
    const bool is_read = scene->has_conflict && !is_dirty && read_file(self, scene);
    self->request = request;
    if (is_read)
        editor_notify(self, true, chb_arena_format(&arena, "%s has changed on disk, and was read again.", scene->name));
    if (is_read || scene->has_conflict != had_conflict) announce(self, scene, NULL);
    chb_arena_free(&arena);
}

void editor_check_files(chb_editor *self) {
    FOR_EACH (i, self->scenes) check_file(self, self->scenes.items[i]);
}

editor_scene *editor_begin_edit(chb_editor *self, chb_request *request, json_object *params) {
    editor_scene *scene = editor_find_scene(self, request, params);
    if (!scene || !editor_make_drafts_folder(self, request)) return NULL;
    check_file(self, scene);
    const bool is_author = !strncmp(scene->author, request->client, sizeof scene->author - 1);
    const uint64_t seen = json_object_get_uint64(chb_json_get(params, "revision"));
    if (seen > scene->revision || seen < (is_author ? scene->author_since : scene->authored_at)) {
        request->code = "stale";
        chb_request_refuse(request, "the scene has changed in another tab or on disk, so this was not done");
        return NULL;
    }
    scene->edited_from = chb_document_revision(scene->document);
    chb_json_add_list(request->result, "entities");
    return scene;
}

/* True if any of them has, or had, a problem. */
static bool note_changes(editor_scene *scene, chb_nodes touched) {
    bool is_troubled = false;
    FOR_EACH (i, touched) {
        chb_node *node = touched.items[i];
        editor_change *change = &scene->changes[scene->change_count++ % EDITOR_KEPT_CHANGES];
        if (change->revision > scene->changes_since) scene->changes_since = change->revision;
        *change = (editor_change){scene->revision, node};
        is_troubled = is_troubled || chb_map_get_pointer(&scene->troubled, node) ||
                      (chb_node_glance(node) && editor_entity_has_problem(chb_node_glance(node)));
    }
    return is_troubled;
}

/* An edit that was made stands, even if it cannot be kept on disk. */
static void keep(chb_editor *self, editor_scene *scene, chb_nodes touched) {
    chb_request *request = self->request;
    self->request = NULL;
    if (!chb_journal_record(scene->journal, touched))
        editor_notify(self, false, "Unsaved edits cannot be kept on disk. Save the scene soon.");
    self->request = request;
    scene->is_recovered &= chb_document_has_unsaved_edits(scene->document);
}

static bool finish(chb_editor *self, chb_request *request, editor_scene *scene, chb_nodes touched) {
    if (chb_document_revision(scene->document) != scene->edited_from) {
        advance(scene, request->client);
        const char *gesture = chb_json_text(request->params, "gesture");
        if (gesture && *gesture && !strncmp(gesture, scene->gesture, sizeof scene->gesture - 1) &&
            !request->diagnostics.error_count)
            chb_document_join(scene->document,
                              (uint32_t)(chb_document_revision(scene->document) - scene->edited_from) + 1);
        snprintf(scene->gesture, sizeof scene->gesture, "%s",
                 gesture && !request->diagnostics.error_count ? gesture : "");
        keep(self, scene, touched);
        announce(self, scene, request->client);
        if (note_changes(scene, touched)) editor_publish(self, "project", json_object_new_object());
    }
    chb_json_add(request->result, "state", describe(scene));
    return !request->diagnostics.error_count;
}

bool editor_end_edit(chb_editor *self, chb_request *request, editor_scene *scene) {
    return finish(self, request, scene, chb_document_take_touched(scene->document));
}

chb_node *editor_find_entity(editor_scene *scene, chb_request *request, json_object *json) {
    uint64_t id;
    chb_node *node = chb_id_from_json(json, &id) ? chb_document_find_id(scene->document, id) : NULL;
    if (!node) chb_request_refuse(request, "the scene has no entity %s", chb_json_quote(&request->arena, json));
    return node;
}

void editor_select(chb_request *request, chb_node *entity) {
    json_object_array_add(chb_json_get(request->result, "entities"), chb_id_to_json(chb_branch_of(entity)->id));
}

/* An edit that a tab made before it heard of this is still good. */
void editor_rebind_scenes(chb_editor *self, const editor_scene *bound) {
    FOR_EACH (i, self->scenes) {
        editor_scene *scene = self->scenes.items[i];
        if (scene != bound) chb_document_use_registry(scene->document, self->classes.registry);
        scene->changes_since = ++scene->revision;
        announce(self, scene, NULL);
    }
}

void editor_close_scenes(chb_editor *self) {
    FOR_EACH (i, self->scenes) {
        chb_journal_close(self->scenes.items[i]->journal, false);
        chb_arena_free(&self->scenes.items[i]->troubled_arena);
        free(self->scenes.items[i]);
    }
    self->scenes.count = 0;
}

static bool give_state(chb_request *request, const editor_scene *scene) {
    if (scene) chb_request_give(request, describe(scene));
    return scene;
}

static bool open_named(chb_editor *self, chb_request *request) {
    editor_scene *scene = editor_find_scene(self, request, request->params);
    if (scene) check_file(self, scene);
    return give_state(request, scene);
}

/* A template has one root. */
static chb_bytes first_text(chb_arena *arena, const char *name, const char *class_name) {
    json_object *scene = json_object_new_object();
    chb_json_add_integer(scene, "version", 1);
    json_object *entities = chb_json_add_list(scene, "entities");
    if (class_name) {
        const char *file = chb_path_name(name), *stem = chb_arena_text(arena, file, strlen(file) - strlen(".json"));
        json_object *root = chb_json_append_named(entities, *class_name ? class_name : stem);
        chb_json_add_text(root, "id", "1");
        if (*class_name) chb_json_append_named(chb_json_add_list(root, "behaviours"), class_name);
    }
    chb_text text = {.arena = arena};
    chb_json_format(scene, &text);
    json_object_put(scene);
    return (chb_bytes){text.data, text.size};
}

static bool create(chb_editor *self, chb_request *request) {
    const char *stem = chb_request_text(request, "name");
    if (!stem) return false;
    const char *class_name = chb_json_text(request->params, "template");
    const char *name = chb_arena_format(&request->arena, "%s/%s%s", class_name ? "templates" : "scenes", stem,
                                        chb_path_ends_with(stem, ".json") ? "" : ".json");
    const char *path = editor_path(self, request, name);
    if (!path) return false;
    if (*stem == '/' || strstr(stem, "//") || chb_name_is_ignored(chb_path_name(name)))
        return chb_request_refuse(request, "'%s' cannot be the name of a scene", stem);
    int error = chb_folder_create(chb_path_folder(&request->arena, path));
    if (!error) error = chb_file_reserve(path);
    if (error) return chb_request_refuse(request, "cannot create %s: %s", name, chb_file_error(error));
    return editor_write(self, request, name, first_text(&request->arena, name, class_name)) &&
           give_state(request, open_scene(self, request, name));
}

static bool save(chb_editor *self, chb_request *request) {
    editor_scene *scene = editor_begin_edit(self, request, request->params);
    if (!scene || !editor_path(self, request, scene->name)) return false;
    const bool overwrites = chb_request_flag(request, "overwrite");
    if (scene->has_conflict && !overwrites) {
        request->code = "conflict";
        return chb_request_refuse(request, "%s has changed on disk since it was opened", scene->name);
    }
    if (!(overwrites ? chb_document_overwrite : chb_document_save)(scene->document)) return false;
    scene->has_conflict = false;
    keep(self, scene, (chb_nodes){0});
    editor_check_folders(self);
    announce(self, scene, request->client);
    return editor_end_edit(self, request, scene);
}

static bool revert(chb_editor *self, chb_request *request) {
    editor_scene *scene = editor_begin_edit(self, request, request->params);
    if (!scene || !read_file(self, scene)) return false;
    announce(self, scene, request->client);
    chb_json_add(request->result, "state", describe(scene));
    return true;
}

static bool travel(chb_editor *self, chb_request *request) {
    editor_scene *scene = editor_begin_edit(self, request, request->params);
    if (!scene) return false;
    if (scene->has_conflict) request->code = "conflict";
    (chb_request_is(request, "scene.undo") ? chb_document_undo : chb_document_redo)(scene->document,
                                                                                    scene->edited_from);
    const chb_nodes touched = chb_document_take_touched(scene->document);
    uint32_t first = 0;
    while (first < touched.count && !chb_node_glance(touched.items[first])) first++;
    if (first < touched.count) editor_select(request, touched.items[first]);
    json_object_object_del(request->params, "gesture");
    return finish(self, request, scene, touched);
}

const editor_method editor_scene_methods[] = {{"scene.open", open_named},
                                              {"scene.create", create},
                                              {"scene.save", save},
                                              {"scene.revert", revert},
                                              {"scene.undo", travel},
                                              {"scene.redo", travel},
                                              {0}};

/* The requests about the whole project: its files, classes and problems. */
#include "authoring/languages.h"
#include "authoring/new_class.h"
#include "editor/state.h"
#include "export/export.h"
#include "state/catalogue.h"
#include "support/paths.h"

#include <string.h>

enum { MOST_SCENE_PROBLEMS = 200 };

static chb_diagnostics silence(void) { return (chb_diagnostics){.callback = chb_ignore_diagnostic}; }

static void add_files(const chb_editor *self, chb_arena *arena, chb_names paths, json_object *list) {
    const char *problem;
    FOR_EACH (i, paths) {
        const char *name = editor_name(self, paths.items[i]);
        if (editor_resolve(self, arena, name, &problem) && chb_file_exists(paths.items[i]))
            chb_json_append_text(list, name);
    }
}

chb_names editor_list_scenes(const chb_editor *self, chb_arena *arena) {
    chb_diagnostics quiet = silence();
    chb_config config;
    if (!chb_config_load(arena, self->folder, &config, &quiet)) chb_config_load(arena, NULL, &config, &quiet);
    chb_names scenes = chb_project_scenes(arena, self->folder, &config, &quiet), templates = {0};
    chb_folder_scan(arena, chb_path_join(arena, self->folder, "templates"), &templates, &quiet);
    FOR_EACH (i, templates)
        if (chb_path_ends_with(templates.items[i], ".json")) APPEND(arena, scenes, templates.items[i]);
    return scenes;
}

void editor_check_folders(chb_editor *self) {
    chb_arena arena = {0};
    const chb_names scenes = editor_list_scenes(self, &arena);
    chb_hash names = {0}, times = {0};
    chb_hash_add_names(&names, scenes);
    FOR_EACH (i, scenes)
        if (chb_path_within("templates", editor_name(self, scenes.items[i])) != editor_name(self, scenes.items[i]))
            chb_hash_add_program(&times, scenes.items[i]);
    chb_arena_free(&arena);
    const bool has_new_templates = !chb_hash_equal(times, self->template_times);
    if (has_new_templates) editor_rebind_scenes(self, NULL);
    if (has_new_templates || !chb_hash_equal(names, self->scene_names))
        editor_publish(self, "project", json_object_new_object());
    self->scene_names = names;
    self->template_times = times;
}

static bool get_session(chb_editor *self, chb_request *request) {
    json_object *session = request->result, *scenes = chb_json_add_list(session, "scenes");
    chb_json_add_text(session, "kind", "project");
    chb_json_add_text(session, "name", chb_path_name(self->folder));
    chb_json_add_text(session, "folder", self->folder);
    add_files(self, &request->arena, editor_list_scenes(self, &request->arena), scenes);
    json_object *dirty = chb_json_add_list(session, "dirtyScenes"),
                *languages = chb_json_add_list(session, "languages");
    for (uint32_t i = 0; i < chb_json_length(scenes); i++) {
        const char *name = json_object_get_string(json_object_array_get_idx(scenes, i));
        const char *stem = editor_name_draft(self, &request->arena, name);
        if (stem && chb_journal_exists(stem)) chb_json_append_text(dirty, name);
    }
    for (uint32_t i = 0; chb_language_at(i); i++) chb_json_append_text(languages, chb_language_at(i)->name);
    json_object *targets = chb_json_add_list(session, "targets");
    for (uint32_t i = 0; export_target_at(i); i++) chb_json_append_text(targets, export_target_at(i)->name);
    chb_json_add(session, "play", editor_describe_play(self));
    return true;
}

static bool list_files(chb_editor *self, chb_request *request) {
    static const char *const folders[] = {"scenes", "scripts", "templates", "timelines", "images"};
    chb_arena *arena = &request->arena;
    chb_diagnostics quiet = silence();
    chb_names paths = {0};
    APPEND(arena, paths, chb_path_join(arena, self->folder, "cherub.json"));
    for (size_t i = 0; i < CHB_COUNT(folders); i++)
        chb_folder_scan(arena, chb_path_join(arena, self->folder, folders[i]), &paths, &quiet);
    add_files(self, arena, paths, chb_json_add_list(request->result, "files"));
    return true;
}

static bool read_file(chb_editor *self, chb_request *request) {
    const char *name = chb_request_text(request, "file");
    chb_bytes text;
    if (!name || !editor_read(self, request, name, &text)) return false;
    json_object *json = chb_json_add(request->result, "text", json_object_new_string_len(text.data, (int)text.size));
    return chb_json_is_text(json) || chb_request_refuse(request, "'%s' is not UTF-8 text", name);
}

static void add_scene_problem(const chb_editor *self, chb_arena *arena, const editor_scene *scene,
                              const scene_entity *entity, const char *problem, json_object *list) {
    const char *message = chb_arena_format(arena, "entity \"%s\", %s", json_object_get_string(entity->name), problem);
    json_object *json =
        editor_describe_problem(self, &(chb_diagnostic){CHB_SEVERITY_WARNING, {.file = scene->path}, message});
    chb_json_add(json, "entity", chb_id_to_json(entity->id));
    json_object_array_add(list, json);
}

static void add_part_problems(const chb_editor *self, chb_arena *arena, const editor_scene *scene,
                              const scene_entity *entity, const scene_behaviour *part, json_object *list) {
    for (uint32_t i = 0; i <= part->field_count; i++) {
        const scene_field *given = i < part->field_count ? &part->fields[i] : NULL;
        const char *problem = given ? given->problem : part->problem;
        if (!problem) continue;
        add_scene_problem(self, arena, scene, entity,
                          chb_arena_format(arena, "%s%s%s: %s", chb_json_text(part->json, "name"), given ? "." : "",
                                           given ? chb_json_text(given->json, "name") : "", problem),
                          list);
    }
}

static void add_scene_problems(const chb_editor *self, chb_arena *arena, editor_scene *scene, json_object *list) {
    chb_arena_reset(&scene->troubled_arena);
    scene->troubled = (chb_map){0};
    for (chb_node *node = NULL;
         scene->troubled.count < MOST_SCENE_PROBLEMS && (node = chb_document_next(scene->document, node));) {
        if (!editor_entity_has_problem(chb_node_glance(node))) continue;
        chb_map_set_pointer(&scene->troubled_arena, &scene->troubled, node, node);
        const scene_entity *entity = chb_document_inspect(scene->document, node);
        const char *problem = editor_placement_problem(entity);
        if (problem) add_scene_problem(self, arena, scene, entity, problem, list);
        for (uint32_t i = 0; i < scene_part_count(entity); i++)
            add_part_problems(self, arena, scene, entity, &entity->behaviours[i], list);
    }
}

static bool list_problems(chb_editor *self, chb_request *request) {
    json_object *list = chb_json_add_list(request->result, "problems");
    FOR_EACH (i, self->latest->problems)
        json_object_array_add(list, editor_describe_problem(self, &self->latest->problems.items[i]));
    FOR_EACH (i, self->scenes) add_scene_problems(self, &request->arena, self->scenes.items[i], list);
    return true;
}

static void add_members(chb_arena *arena, const chb_type *type, json_object *json) {
    json_object *fields = chb_json_add_list(json, "fields"), *events = chb_json_add_list(json, "events");
    const chb_field *field;
    for (uint32_t i = 0; (field = chb_type_field_at(type, i)); i++) {
        if (field->flags & CHB_PRIVATE && !chb_field_is_shown(field)) continue;
        json_object *item = chb_json_append_named(fields, field->name);
        chb_json_add_text(item, "type", chb_spell_type(arena, field->type, field->flags));
        chb_json_add_text(item, "owner", field->owner->name);
    }
    chb_map listed = {0};
    for (uint32_t slot = 0; slot < type->vtable_count; slot++) {
        const chb_function *event = type->vtable[slot];
        if (!event || event->flags & (CHB_FUNCTION_FINAL | CHB_FUNCTION_PRIVATE) || chb_map_get_pointer(&listed, event))
            continue;
        chb_map_set_pointer(arena, &listed, event, event);
        json_object *item = chb_json_append_named(events, event->name);
        chb_json_add_text(item, "declaration", chb_spell_function(arena, event));
        chb_json_add_text(item, "owner", event->owner->name);
        chb_json_add_flag(item, "isAbstract", event->flags & CHB_FUNCTION_ABSTRACT);
    }
}

static void add_class(const chb_editor *self, chb_arena *arena, const chb_type *type, json_object *list) {
    const bool is_behaviour = chb_type_is_a(type, &chb_behaviour_type),
               is_component = chb_type_is_a(type, &chb_component_type);
    json_object *json = chb_json_append_named(list, type->name);
    chb_json_add_text(json, "parent", type->parent && type->parent != &chb_base_type ? type->parent->name : NULL);
    chb_json_add_text(json, "kind", is_behaviour ? "behaviour" : is_component ? "component" : "other");
    chb_json_add_text(json, "provider", type->provider);
    chb_sheet_add_source(json, type->metadata, self->folder);
    if (type->metadata && type->metadata->documentation)
        chb_json_add_text(json, "documentation", type->metadata->documentation);
    chb_json_add_flag(json, "isAttachable", !(is_component ? chb_component_obstacle : chb_behaviour_obstacle)(type));
    json_object *obstacles = chb_json_add(json, "obstacles", json_object_new_object());
    for (uint32_t i = 0; chb_language_at(i); i++)
        chb_json_add_text(obstacles, chb_language_at(i)->name, chb_parent_obstacle(chb_language_at(i), type));
    add_members(arena, type, json);
}

static bool list_classes(chb_editor *self, chb_request *request) {
    json_object *list = chb_json_add_list(request->result, "classes");
    const chb_registry *registry = self->classes.registry;
    for (uint32_t i = 0; registry && i < chb_registry_type_count(registry); i++) {
        const chb_type *type = chb_registry_type_at(registry, i);
        if (type->kind == CHB_KIND_CLASS && type->provider && type != &chb_base_type && !type->instance_of)
            add_class(self, &request->arena, type, list);
    }
    return true;
}

static bool add_class_files(chb_editor *self, chb_request *request, const chb_new_class *wish, editor_scene *scene) {
    const int lock = chb_project_lock(self->folder, &self->diagnostics);
    if (lock < 0) return false;
    chb_names paths = {0};
    self->is_quiet = true;
    const bool ok = chb_project_add_class(&self->program, &self->classes, wish, &request->arena, &paths);
    self->is_quiet = false;
    chb_path_unlock(lock);
    if (!ok) return false;
    self->classes_read_at = chb_now();
    editor_rebind_scenes(self, scene);
    add_files(self, &request->arena, paths, chb_json_add_list(request->result, "files"));
    editor_publish(self, "project", json_object_new_object());
    return true;
}

static bool create_class(chb_editor *self, chb_request *request) {
    json_object *params = request->params, *attach = chb_json_get(params, "attach");
    chb_new_class wish = {.name = chb_request_text(request, "name"),
                          .language = chb_json_text(params, "language"),
                          .parent = chb_json_text(params, "parent"),
                          .folder = chb_json_text(params, "folder")};
    if (!wish.name ||
        !editor_path(self, request, chb_arena_format(&request->arena, "scripts/%s", wish.folder ? wish.folder : "")))
        return false;
    if (self->latest->has_crashed)
        return chb_request_refuse(request, "the project's C cannot be loaded: mend that first");
    if (!attach) return add_class_files(self, request, &wish, NULL);
    editor_scene *scene = editor_begin_edit(self, request, attach);
    if (!scene || !(wish.entity = editor_find_entity(scene, request, chb_json_get(attach, "entity")))) return false;
    wish.scene = scene->document;
    add_class_files(self, request, &wish, scene);
    return editor_end_edit(self, request, scene);
}

const editor_method editor_project_methods[] = {{"session.get", get_session},
                                                {"project.files", list_files},
                                                {"project.problems", list_problems},
                                                {"project.classes", list_classes},
                                                {"file.read", read_file},
                                                {"class.create", create_class},
                                                {0}};

/* The requests that change a scene. Each is one step of its history, or changes nothing. */
#include "editor/state.h"

#include <string.h>

typedef struct edit {
    chb_editor *editor;
    chb_request *request;
    editor_scene *scene;
    chb_document *document;
    chb_node *entity, *parent, *next;
    const char *part;
} edit;

/* A null or absent id gives no entity. */
static bool find_optional(const edit *self, const char *key, chb_node **node) {
    json_object *id = chb_json_get(self->request->params, key);
    return !id || (*node = editor_find_entity(self->scene, self->request, id));
}

static bool begin(edit *self, chb_editor *editor, chb_request *request) {
    *self = (edit){.editor = editor, .request = request, .part = chb_json_text(request->params, "part")};
    if (!(self->scene = editor_begin_edit(editor, request, request->params))) return false;
    self->document = self->scene->document;
    return find_optional(self, "parent", &self->parent) && find_optional(self, "before", &self->next);
}

static bool end(const edit *self) { return editor_end_edit(self->editor, self->request, self->scene); }

void editor_merge_steps(editor_scene *scene, const chb_request *request) {
    const uint64_t count = chb_document_revision(scene->document) - scene->edited_from;
    if (request->diagnostics.error_count)
        for (uint64_t i = 0; i < count; i++) chb_document_retract(scene->document);
    else if (count)
        chb_document_join(scene->document, (uint32_t)count);
}

/* A template's name must not lead out of the project. */
static bool may_place(const edit *self, const char *name) {
    return editor_path(self->editor, self->request, chb_arena_format(&self->request->arena, "templates/%s.json", name));
}

static bool create(chb_editor *editor, chb_request *request) {
    edit self;
    const char *name = chb_request_text(request, "name");
    if (!name || !begin(&self, editor, request)) return false;
    const char *template = chb_json_text(request->params, "template");
    if (template && !may_place(&self, template)) return false;
    chb_node *created = chb_document_create(self.document, name, self.parent);
    if (created && (!template || chb_document_set(self.document, created, NULL, "template",
                                                  chb_json_get(request->params, "template"))))
        editor_select(request, created);
    editor_merge_steps(self.scene, request);
    return end(&self);
}

static bool has_chosen_ancestor(chb_node *node, const chb_map *chosen) {
    for (const chb_branch *above = chb_branch_of(node)->parent; above; above = above->parent)
        if (chb_map_get_pointer(chosen, above)) return true;
    return false;
}

chb_nodes editor_find_topmost(editor_scene *scene, chb_request *request) {
    json_object *ids = chb_json_get(request->params, "entities");
    chb_nodes nodes = {0}, topmost = {0};
    chb_map chosen = {0};
    for (uint32_t i = 0; i < chb_json_length(ids); i++) {
        chb_node *node = editor_find_entity(scene, request, json_object_array_get_idx(ids, i));
        if (!node) return topmost;
        if (!chb_map_get_pointer(&chosen, node)) APPEND(&request->arena, nodes, node);
        chb_map_set_pointer(&request->arena, &chosen, node, node);
    }
    FOR_EACH (i, nodes)
        if (!has_chosen_ancestor(nodes.items[i], &chosen)) APPEND(&request->arena, topmost, nodes.items[i]);
    return topmost;
}

static bool change_each(chb_editor *editor, chb_request *request, bool (*change)(const edit *)) {
    edit self;
    if (!begin(&self, editor, request)) return false;
    const chb_nodes topmost = editor_find_topmost(self.scene, request);
    FOR_EACH (i, topmost) {
        self.entity = topmost.items[i];
        if (!change(&self)) break;
    }
    editor_merge_steps(self.scene, request);
    return end(&self);
}

static bool duplicate_one(const edit *self) {
    chb_node *copy = chb_document_duplicate(self->document, self->entity);
    if (copy) editor_select(self->request, copy);
    return copy;
}

static bool delete_one(const edit *self) { return chb_document_delete(self->document, self->entity); }
static bool move_one(const edit *self) {
    return chb_document_move(self->document, self->entity, self->parent, self->next);
}

static bool duplicate_all(chb_editor *editor, chb_request *request) {
    return change_each(editor, request, duplicate_one);
}
static bool delete_all(chb_editor *editor, chb_request *request) { return change_each(editor, request, delete_one); }
static bool move_all(chb_editor *editor, chb_request *request) { return change_each(editor, request, move_one); }

static bool has_part(const edit *self) {
    const scene_entity *entity = chb_node_glance(self->entity);
    for (uint32_t i = 0; self->part && i < scene_part_count(entity); i++)
        if (!strcmp(editor_part_key(&self->request->arena, entity, i), self->part)) return true;
    return !self->part;
}

/* For the requests that name an entity, perhaps with `others`, and have text under `key`. */
static bool change_entity(chb_editor *editor, chb_request *request, const char *key,
                          bool (*change)(const edit *, const char *text)) {
    edit self;
    const char *text = chb_request_text(request, key);
    if (!text || !begin(&self, editor, request) ||
        !(self.entity = editor_find_entity(self.scene, request, chb_json_get(request->params, "entity"))))
        return false;
    json_object *others = chb_json_get(request->params, "others");
    bool ok = change(&self, text);
    for (uint32_t i = 0; ok && i < chb_json_length(others); i++) {
        self.entity = editor_find_entity(self.scene, request, json_object_array_get_idx(others, i));
        ok = self.entity && (!has_part(&self) || change(&self, text));
    }
    editor_merge_steps(self.scene, request);
    return end(&self);
}

static json_object *find_named(json_object *list, const char *key, const char *name) {
    for (uint32_t i = 0; i < chb_json_length(list); i++)
        if (!strcmp(chb_json_text(json_object_array_get_idx(list, i), key), name))
            return json_object_array_get_idx(list, i);
    return NULL;
}

/* What is stored stays as sparse as it is: the other members of a nested object go on following their defaults. */
static bool patch(const edit *self, const char *name, json_object *path, json_object *value, json_object **patched) {
    json_object *sheet = editor_inspect(self->editor, self->scene, self->entity), *empty = json_object_new_object();
    json_object *holder = self->part ? find_named(chb_json_get(sheet, "parts"), "key", self->part) : sheet;
    json_object *shown = chb_json_get(find_named(chb_json_get(holder, "fields"), "name", name), "value"),
                *whole = shown;
    const scene_entity *entity = chb_node_glance(self->entity);
    for (uint32_t i = 0; shown && self->part && i < scene_part_count(entity); i++) {
        if (strcmp(editor_part_key(&self->request->arena, entity, i), self->part) != 0) continue;
        const chb_field *field =
            chb_registry_find_field(self->editor->classes.registry, entity->behaviours[i].type, name);
        const scene_field *given = editor_find_override(&entity->behaviours[i], field);
        if (given) whole = given->value;
        if (!editor_find_value(&entity->behaviours[i], field) && field->type->kind == CHB_KIND_CLASS &&
            !(field->flags & CHB_HANDLE))
            whole = empty;
    }
    const bool ok = chb_json_patch(whole, shown, path, 0, value, patched);
    json_object_put(empty);
    json_object_put(sheet);
    return ok || chb_request_refuse(self->request, "%s has no such part", name);
}

static bool set_named(const edit *self, const char *field) {
    json_object *path = chb_json_get(self->request->params, "path"), *patched = NULL;
    json_object *value = chb_json_get(self->request->params, "value");
    const bool places = !self->part && !strcmp(field, "template") && json_object_is_type(value, json_type_string);
    if (places && !may_place(self, json_object_get_string(value))) return false;
    if (!chb_json_length(path)) return chb_document_set(self->document, self->entity, self->part, field, value);
    const bool ok = patch(self, field, path, value, &patched) &&
                    chb_document_set(self->document, self->entity, self->part, field, patched);
    json_object_put(patched);
    return ok;
}

static bool reset_named(const edit *self, const char *field) {
    return chb_document_reset(self->document, self->entity, self->part, field);
}

static bool attach_named(const edit *self, const char *name) {
    return chb_document_attach(self->document, self->entity, name);
}
static bool detach_named(const edit *self, const char *part) {
    return chb_document_detach(self->document, self->entity, part);
}

static bool settle_orphan(const edit *self, const char *part) {
    json_object *params = self->request->params;
    const chb_orphans which = {self->entity, part, chb_json_text(params, "field")};
    uint32_t count = 0;
    const bool ok = chb_request_is(self->request, "orphan.discard")
                        ? chb_document_discard(self->document, which, &count)
                        : chb_document_migrate(self->document, which, chb_json_text(params, "heir"), &count);
    return ok && (count || chb_request_refuse(self->request, "nothing was changed: the value needs a field that is "
                                                             "free, and that can hold it without loss"));
}

static bool set(chb_editor *editor, chb_request *request) { return change_entity(editor, request, "field", set_named); }
static bool reset(chb_editor *editor, chb_request *request) {
    return change_entity(editor, request, "field", reset_named);
}
static bool attach(chb_editor *editor, chb_request *request) {
    return change_entity(editor, request, "class", attach_named);
}
static bool detach(chb_editor *editor, chb_request *request) {
    return change_entity(editor, request, "part", detach_named);
}
static bool settle(chb_editor *editor, chb_request *request) {
    return change_entity(editor, request, "part", settle_orphan);
}

const editor_method editor_edit_methods[] = {{"entity.create", create},
                                             {"entity.duplicate", duplicate_all},
                                             {"entity.delete", delete_all},
                                             {"entity.move", move_all},
                                             {"field.set", set},
                                             {"field.reset", reset},
                                             {"part.attach", attach},
                                             {"part.detach", detach},
                                             {"orphan.discard", settle},
                                             {"orphan.migrate", settle},
                                             {0}};

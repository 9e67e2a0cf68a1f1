/* The hierarchy and the Inspector, for a scene that is being edited. */
#include "editor/own_fields.h"
#include "editor/state.h"
#include "lang/angelscript/angelscript.h"
#include "state/instances.h"

#include <string.h>

const char *editor_placement_problem(const scene_entity *entity) {
    return entity->is_orphan ? "its template no longer has it; the overrides are kept until it is deleted"
                             : entity->problem;
}

bool editor_entity_has_problem(const scene_entity *entity) {
    if (editor_placement_problem(entity)) return true;
    for (const scene_behaviour *part = entity->behaviours; part < entity->behaviours + scene_part_count(entity);
         part++) {
        if (!part->type || part->is_orphan) return true;
        for (uint32_t i = 0; i < part->field_count; i++)
            if (part->fields[i].standing != CHB_BOUND) return true;
    }
    return false;
}

const char *editor_part_key(chb_arena *arena, const scene_entity *entity, uint32_t index) {
    const char *name = chb_json_text(entity->behaviours[index].json, "name");
    uint32_t place = 0;
    for (uint32_t i = 0; i <= index; i++) place += chb_behaviour_is_named(entity, i, name);
    return chb_arena_format(arena, "%s#%u", name, place);
}

const scene_field *editor_find_override(const scene_behaviour *part, const chb_field *field) {
    for (const scene_field *given = part->fields; given < part->fields + part->field_count; given++)
        if (given->field == field && given->has_value &&
            (given->standing == CHB_BOUND || chb_standing_is_bad_reference(given->standing)))
            return given;
    return NULL;
}

const scene_field *editor_find_value(const scene_behaviour *part, const chb_field *field) {
    const scene_field *given = NULL;
    for (; part && !given; part = part->model) given = editor_find_override(part, field);
    return given;
}

static chb_branch *find(void *document, uint64_t id) { return chb_branch_of(chb_document_find_id(document, id)); }

static void summarise(void *document, chb_branch *branch, const chb_type *accepts, chb_arena *arena,
                      chb_summary *summary) {
    const scene_entity *entity = chb_node_glance(chb_node_of(branch));
    *summary = (chb_summary){.name = json_object_get_string(entity->name),
                             .is_active = entity->is_active,
                             .has_problem = editor_entity_has_problem(entity),
                             .is_from_template = entity->instance != NULL,
                             .is_accepted = accepts && chb_scene_may_refer(entity, accepts)};
    for (const scene_behaviour *part = entity->behaviours; part < entity->behaviours + scene_part_count(entity); part++)
        APPEND(arena, summary->classes, part->type ? part->type->name : chb_json_text(part->json, "name"));
    if (!entity->instance && chb_node_of(branch) != chb_document_template_root(document)) return;
    APPEND(arena, summary->locks, "duplicate");
    APPEND(arena, summary->locks, "move");
    if (entity->instance) APPEND(arena, summary->locks, "rename");
    if (!entity->is_orphan) APPEND(arena, summary->locks, "delete");
}

static bool list_rows(chb_editor *self, chb_request *request) {
    const editor_scene *scene = editor_find_scene(self, request, request->params);
    return scene && chb_outline_serve(&(chb_outline){chb_document_root(scene->document), self->classes.registry, find,
                                                     summarise, scene->document},
                                      request);
}

typedef struct inspection {
    chb_sheet sheet;
    const chb_editor *editor;
    chb_document *document;
    chb_map constructions; /* by class, what as_constructed_fields gives */
} inspection;

static json_object *name_entity(void *user, uint64_t id) {
    const chb_document *document = ((inspection *)user)->document;
    const chb_node *node = document ? chb_document_find_id(document, id) : NULL;
    return node ? json_object_get(chb_node_glance(node)->name) : NULL;
}

static const chb_field *as_constructed(void *user, const chb_type *type, const chb_field *field) {
    inspection *self = user;
    const chb_program *program = self->editor->classes.program;
    chb_arena *arena = &self->sheet.arena;
    chb_map *fields = chb_map_get_pointer(&self->constructions, type);
    if (!fields) {
        chb_map_set_pointer(arena, &self->constructions, type, fields = NEW(arena, chb_map));
        if (program && program->ir) *fields = as_constructed_fields(arena, program->ir, type);
    }
    const chb_field *changed = chb_map_get_pointer(fields, field);
    return changed ? changed : field;
}

static chb_sheet *begin(inspection *self, const chb_editor *editor, chb_document *document, uint64_t id,
                        const char *name) {
    *self = (inspection){.sheet = {.registry = editor->classes.registry,
                                   .is_reference = chb_scene_covers,
                                   .name_entity = name_entity,
                                   .user = self,
                                   .folder = editor->folder,
                                   .as_constructed = as_constructed},
                         .editor = editor,
                         .document = document};
    chb_sheet_begin(&self->sheet, id, name);
    return &self->sheet;
}

static void add_orphan(json_object *part, json_object *entry, const char *problem) {
    const char *name = chb_json_text(entry, "name");
    json_object *orphan = chb_json_append_named(chb_json_get(part, "orphans"), name ? name : "");
    chb_json_add(orphan, "value", json_object_get(chb_json_get(entry, "value")));
    chb_json_add_text(orphan, "problem", problem);
}

static void describe_unloaded(const scene_behaviour *plan, json_object *part) {
    chb_json_add_text(part, "problem", plan->is_orphan ? "the template no longer has it" : plan->problem);
    chb_json_add_text(part, "provider", chb_json_text(plan->json, "provider"));
    json_object *entries = chb_json_get(plan->json, "fields");
    for (uint32_t i = 0; i < chb_json_length(entries); i++)
        add_orphan(part, json_object_array_get_idx(entries, i),
                   plan->is_orphan ? "it is kept until it is detached" : "it is kept until its class can be loaded");
}

typedef struct inheritance {
    chb_document *document;
    const scene_entity *entity;
    uint32_t depth;
} inheritance;

static uint64_t translate_id(const void *user, uint64_t id) {
    const inheritance *from = user;
    return chb_document_inherited_id(from->document, from->entity, from->depth, id);
}

static void inherit(chb_sheet *sheet, const scene_entity *entity, const scene_behaviour *plan, const chb_field *field,
                    json_object *json) {
    inheritance from = {((inspection *)sheet->user)->document, entity, 0};
    const scene_field *given = NULL;
    for (; !given && (plan = plan->model); from.depth++) given = editor_find_override(plan, field);
    if (!given) return;
    sheet->translate_id = translate_id;
    sheet->translation = &from;
    json_object *value = chb_json_add(json, "inherited", chb_sheet_present(sheet, field->type, given->value));
    sheet->translate_id = NULL;
    sheet->translation = NULL;
    if (json_object_get_boolean(chb_json_get(json, "isOverridden"))) return;
    chb_json_add(json, "value", json_object_get(value));
    json_object_object_del(json, "isComputed");
}

static void describe_own_fields(chb_sheet *sheet, const scene_entity *entity) {
    for (uint32_t i = 0; i < EDITOR_OWN_FIELD_COUNT; i++) {
        const chb_field field = editor_own_field(i);
        json_object *own = chb_json_get(entity->json, field.name), *inherited = NULL;
        for (const scene_entity *model = entity->model; model && !inherited && i; model = model->model)
            inherited = chb_json_get(model->json, field.name);
        json_object *json = chb_sheet_add_field(sheet, sheet->fields, &field, own ? own : inherited, own || inherited);
        if (inherited) chb_json_add(json, "inherited", json_object_get(inherited));
        if (entity->model && i) chb_json_add_flag(json, "isOverridden", own);
        if (!i && entity->instance) chb_sheet_lock_field(json, "It is a part of a template, which names it.");
    }
}

static void describe_loaded(chb_sheet *sheet, const scene_entity *entity, const scene_behaviour *plan,
                            json_object *part) {
    const chb_field *field;
    for (uint32_t i = 0; (field = chb_type_field_at(plan->type, i)); i++) {
        if (chb_field_is_saved(field)) chb_json_append_text(chb_json_get(part, "heirs"), field->name);
        if (!chb_field_is_shown(field)) continue;
        const scene_field *given = editor_find_override(plan, field);
        json_object *json =
            chb_sheet_add_field(sheet, chb_json_get(part, "fields"), as_constructed(sheet->user, plan->type, field),
                                given ? given->value : NULL, given);
        chb_json_add_flag(json, "isOverridden", given);
        inherit(sheet, entity, plan, field, json);
        if (given && given->problem) chb_json_add_text(json, "note", given->problem);
        if (!chb_field_is_saved(field))
            chb_sheet_lock_field(json, "It is not saved, so it can be changed only in play.");
    }
    for (const scene_field *given = plan->fields; given < plan->fields + plan->field_count; given++)
        if (given->standing != CHB_BOUND &&
            !(chb_standing_is_bad_reference(given->standing) && chb_field_is_shown(given->field)))
            add_orphan(part, given->json, given->problem);
}

json_object *editor_inspect(const chb_editor *self, editor_scene *scene, chb_node *node) {
    const scene_entity *entity = chb_document_inspect(scene->document, node);
    inspection state;
    chb_sheet *sheet =
        begin(&state, self, scene->document, chb_branch_of(node)->id, json_object_get_string(entity->name));
    describe_own_fields(sheet, entity);
    for (uint32_t i = 0; i < scene_part_count(entity); i++) {
        const scene_behaviour *plan = &entity->behaviours[i];
        json_object *part = chb_sheet_add_part(sheet, editor_part_key(&sheet->arena, entity, i),
                                               plan->type ? plan->type->name : chb_json_text(plan->json, "name"),
                                               plan->type, i >= entity->behaviour_count);
        if (plan->model && chb_entry_is_inherited(plan->json)) chb_json_add_flag(part, "isFromTemplate", true);
        if (plan->type && !plan->is_orphan)
            describe_loaded(sheet, entity, plan, part);
        else
            describe_unloaded(plan, part);
    }
    json_object *json = chb_sheet_end(sheet);
    if (editor_placement_problem(entity)) chb_json_add_text(json, "problem", editor_placement_problem(entity));
    if (entity->placed) {
        json_object *placement = chb_json_add(json, "placement", json_object_new_object());
        chb_json_add_text(placement, "template", entity->placed->template_name);
        chb_json_add_flag(placement, "isPart", entity->instance != NULL);
    }
    return json;
}

static void correct_defaults(chb_sheet *sheet, const chb_type *type, json_object *fields) {
    for (uint32_t i = 0; type && i < chb_json_length(fields); i++) {
        json_object *json = json_object_array_get_idx(fields, i);
        const chb_field *field = chb_registry_find_field(sheet->registry, type, chb_json_text(json, "name"));
        if (field) chb_sheet_put_default(sheet, json, as_constructed(sheet->user, type, field));
    }
}

void editor_correct_defaults(const chb_editor *self, json_object *live) {
    inspection state;
    chb_sheet *sheet = begin(&state, self, NULL, 0, "");
    json_object *parts = chb_json_get(live, "parts");
    for (uint32_t i = 0; sheet->registry && i < chb_json_length(parts); i++) {
        json_object *part = json_object_array_get_idx(parts, i);
        correct_defaults(sheet, chb_registry_find_type(sheet->registry, chb_json_text(part, "name")),
                         chb_json_get(part, "fields"));
    }
    json_object_put(chb_sheet_end(sheet));
}

static bool inspect(chb_editor *self, chb_request *request) {
    editor_scene *scene = editor_find_scene(self, request, request->params);
    if (!scene) return false;
    uint64_t id;
    chb_node *node = chb_id_from_json(chb_json_get(request->params, "entity"), &id)
                         ? chb_document_find_id(scene->document, id)
                         : NULL;
    chb_request_give(request, node ? editor_inspect(self, scene, node) : NULL);
    return true;
}

const editor_method editor_inspection_methods[] = {{"hierarchy.rows", list_rows}, {"entity.inspect", inspect}, {0}};

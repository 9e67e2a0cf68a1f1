/* Completing the JSON of instances. What is malformed is left for the check to report. */
#include "state/instances.h"
#include "state/numbers.h"
#include "state/templates.h"

#include <inttypes.h>
#include <string.h>

/* The finaliser of SplitMix64. Scenes hold ids that come from it, so it must never change. */
static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

uint64_t chb_part_id(uint64_t instance, uint64_t part) { return scramble(scramble(instance + 1) + part); }

uint64_t chb_default_id(chb_scene *scene, const char *name) {
    uint64_t *last = chb_map_get_text(&scene->default_ids, name);
    if (!last) {
        chb_map_set_text(&scene->arena, &scene->default_ids, name, last = NEW(&scene->arena, uint64_t));
        for (; *name; name++) *last = chb_part_id(*last, (unsigned char)*name);
    }
    return *last = chb_part_id(*last, 0);
}

bool chb_read_id(chb_scene *scene, json_object *entity, const char *key, uint64_t *id) {
    json_object *json = chb_json_get(entity, key);
    return json && !chb_number_from_json(&scene->arena, &chb_uint64_type, json, id);
}

static json_object *id_json(uint64_t id) {
    return json_object_new_string(chb_number_to_text(&chb_uint64_type, &id).text);
}

bool chb_entry_is_inherited(json_object *entry) { return json_object_get_boolean(chb_json_get(entry, "inherited")); }

static const chb_type *class_of(chb_scene *scene, json_object *entry, bool is_component) {
    const chb_type *namesake;
    if (!chb_json_text(entry, "name")) return NULL;
    return (is_component ? chb_identify_component : chb_identify_class)(&scene->checker, entry, &namesake);
}

static const char *find_carrier(chb_scene *scene, json_object *entity, chb_placement *placement) {
    json_object *behaviours = chb_json_get(entity, "behaviours");
    const char *own = chb_json_get(entity, "parent") ? NULL : scene->template_name;
    for (uint32_t i = 0; i < chb_json_length(behaviours); i++) {
        json_object *entry = json_object_array_get_idx(behaviours, i);
        const chb_type *type = chb_entry_is_inherited(entry) ? NULL : class_of(scene, entry, false);
        const char *name = chb_class_template(type, own);
        placement->is_uncertain |= !type && !chb_entry_is_inherited(entry);
        if (!name) continue;
        placement->carrier = entry;
        return name;
    }
    return NULL;
}

chb_placement chb_find_placement(chb_scene *scene, json_object *entity) {
    chb_placement placement = {.is_uncertain = !scene->registry};
    json_object *named;
    if (!scene->registry || !json_object_is_type(entity, json_type_object) || chb_json_get(entity, "instance"))
        return placement;
    const char *name = chb_json_find(entity, "template", &named) ? chb_json_text(entity, "template")
                                                                 : find_carrier(scene, entity, &placement);
    if (!name) return placement;
    chb_diagnostics silent = {.callback = chb_ignore_diagnostic};
    placement.template =
        chb_templates_get(scene->templates, name, scene->template_diagnostics ? scene->template_diagnostics : &silent,
                          &placement.problem);
    placement.is_uncertain = !placement.template;
    return placement;
}

typedef struct candidate {
    json_object *json;
    const chb_type *type;
    bool is_taken;
} candidate;

enum { BEST_FIT = 4 };

/* An inherited entry follows its model to a related class. One that was written out may put a child class in its place.
 */
static int fit(const candidate *entry, const chb_type *model) {
    if (entry->is_taken || !entry->type) return 0;
    const bool is_inherited = chb_entry_is_inherited(entry->json);
    if (entry->type == model) return BEST_FIT - !is_inherited;
    if (is_inherited) return chb_type_is_a(entry->type, model) || chb_type_is_a(model, entry->type) ? 2 : 0;
    return chb_type_is_a(entry->type, model);
}

static json_object *inherit(const candidate *entry, const chb_type *model, json_object *carrier) {
    json_object *json = entry ? json_object_get(entry->json) : json_object_new_object();
    if (json == carrier || (entry && entry->type != model && !chb_entry_is_inherited(json))) return json;
    chb_stamp_class(json, model);
    chb_json_put_before(json, "inherited", json_object_new_boolean(true), "fields");
    return json;
}

/* The list becomes an entry for each model, in their order, and then the others. */
static void complete_entries(chb_scene *scene, json_object *entity, const scene_entity *model, bool is_component,
                             json_object *carrier) {
    const char *key = is_component ? "components" : "behaviours";
    const scene_behaviour *models = model->behaviours + (is_component ? model->behaviour_count : 0);
    const uint32_t model_count = is_component ? model->component_count : model->behaviour_count;
    json_object *given = chb_json_get(entity, key);
    if (given ? !json_object_is_type(given, json_type_array) : !model_count) return;
    const uint32_t count = chb_json_length(given);
    candidate *entries = NEW_ARRAY(&scene->arena, candidate, count),
              **chosen = NEW_ARRAY(&scene->arena, candidate *, model_count);
    for (uint32_t j = 0; j < count; j++) {
        entries[j].json = json_object_array_get_idx(given, j);
        entries[j].type = class_of(scene, entries[j].json, is_component);
    }
    for (int wanted = BEST_FIT; wanted; wanted--)
        for (uint32_t i = 0; i < model_count; i++)
            for (uint32_t j = 0; j < count && !chosen[i] && !models[i].is_orphan; j++)
                if (fit(&entries[j], models[i].type) == wanted) (chosen[i] = &entries[j])->is_taken = true;
    json_object *list = json_object_new_array_ext((int)(model_count + count + 1));
    for (uint32_t i = 0; i < model_count; i++)
        if (!models[i].is_orphan) json_object_array_add(list, inherit(chosen[i], models[i].type, carrier));
    for (const candidate *entry = entries; entry < entries + count; entry++)
        if (!entry->is_taken &&
            (!chb_entry_is_inherited(entry->json) || chb_json_length(chb_json_get(entry->json, "fields"))))
            json_object_array_add(list, json_object_get(entry->json));
    json_object_object_add(entity, key, list);
}

/* A part that was typed by hand may give only its name. */
static const scene_entity *find_model(chb_scene *scene, const chb_scene *template, json_object *part,
                                      json_object *const *taken) {
    uint64_t id;
    if (chb_json_get(part, "part"))
        return chb_read_id(scene, part, "part", &id) ? chb_map_get(&template->by_id, &id, sizeof id) : NULL;
    for (uint32_t i = 0; i < template->entity_count; i++)
        if (!taken[i] && json_object_equal(template->entities[i].name, chb_json_get(part, "name")))
            return &template->entities[i];
    return NULL;
}

static void label_part(json_object *part, uint64_t instance, const scene_entity *model) {
    json_object_object_add(part, "name", json_object_get(model->name));
    if (!chb_json_get(part, "id")) chb_json_put_before(part, "id", id_json(chb_part_id(instance, model->id)), "name");
    json_object_object_add(part, "instance", id_json(instance));
    chb_json_put_before(part, "part", id_json(model->id), "behaviours");
}

static uint64_t require_id(chb_scene *scene, json_object *root) {
    uint64_t id = 0;
    if (chb_read_id(scene, root, "id", &id) || chb_json_get(root, "id")) return id;
    const char *name = chb_json_text(root, "name");
    id = chb_default_id(scene, name ? name : "");
    chb_json_put_before(root, "id", id_json(id), "name");
    scene->was_stamped = true;
    return id;
}

json_object *chb_complete_instance(chb_scene *scene, json_object *root, const chb_placement *placement,
                                   json_object *parts, json_object *orphans) {
    const chb_scene *template = placement->template;
    const uint64_t instance = require_id(scene, root);
    json_object **members = NEW_ARRAY(&scene->arena, json_object *, template->entity_count);
    members[template->root - template->entities] = json_object_get(root);
    for (uint32_t i = 0; i < chb_json_length(parts); i++) {
        json_object *part = json_object_get(json_object_array_get_idx(parts, i));
        const scene_entity *model = find_model(scene, template, part, members);
        scene->was_stamped |= model && !chb_json_get(part, "part");
        if (model && !members[model - template->entities]) {
            members[model - template->entities] = part;
            continue;
        }
        if (model) json_object_object_del(part, "part"); /* the second for one entity is no part at all */
        json_object_array_add(orphans, part);
    }
    json_object *list = json_object_new_array_ext((int)template->entity_count);
    for (uint32_t i = 0; i < template->entity_count; i++) {
        if (!members[i]) members[i] = json_object_new_object();
        if (members[i] != root) label_part(members[i], instance, &template->entities[i]);
        complete_entries(scene, members[i], &template->entities[i], false, placement->carrier);
        complete_entries(scene, members[i], &template->entities[i], true, NULL);
        json_object_array_add(list, members[i]);
    }
    for (uint32_t i = 0; i < template->entity_count; i++) {
        const scene_entity *parent = template->entities[i].parent;
        uint64_t id;
        if (parent && chb_read_id(scene, members[parent - template->entities], "id", &id))
            chb_json_put_before(members[i], "parent", id_json(id), "instance");
    }
    return list;
}

typedef struct completion {
    chb_scene *scene;
    const char *file;
    chb_diagnostics *diagnostics;
    json_object *entities; /* the new list */
    chb_map parts;         /* from an instance's id to the list of those that the file gives it */
    json_object *groups;   /* holds those lists */
    uint32_t part_count;
    bool has_failed;
} completion;

static void append_all(json_object *list, json_object *items) {
    for (uint32_t i = 0; i < chb_json_length(items); i++)
        json_object_array_add(list, json_object_get(json_object_array_get_idx(items, i)));
}

static bool group_part(completion *self, json_object *entity) {
    uint64_t id;
    if (!chb_read_id(self->scene, entity, "instance", &id)) return false;
    json_object *group = chb_map_get(&self->parts, &id, sizeof id);
    if (!group) {
        json_object_array_add(self->groups, group = json_object_new_array());
        chb_map_set(&self->scene->arena, &self->parts, &id, sizeof id, group);
    }
    json_object_array_add(group, json_object_get(entity));
    return true;
}

/* As for a field: what has its id was once right, and what lacks it may be a slip of the hand. */
static void report_orphan(completion *self, json_object *root, json_object *part) {
    chb_arena *arena = &self->scene->arena;
    const bool is_allowed = chb_scene_allows_orphan(self->scene, chb_json_get(part, "part") != NULL);
    self->has_failed |= !is_allowed;
    chb_diagnose(self->diagnostics, is_allowed ? CHB_SEVERITY_WARNING : CHB_SEVERITY_ERROR,
                 (chb_location){.file = self->file},
                 "entity %s (id %s), part %s: the template has no such entity, or it is overridden twice; the "
                 "overrides are kept as orphans, until `cherub scene migrate` or `discard`",
                 chb_json_quote(arena, chb_json_get(root, "name")), json_object_get_string(chb_json_get(root, "id")),
                 chb_json_quote(arena, chb_json_get(part, "name")));
}

static void add_entity(completion *self, json_object *entity) {
    chb_scene *scene = self->scene;
    uint64_t id;
    json_object *parts = chb_read_id(scene, entity, "id", &id) ? chb_map_get(&self->parts, &id, sizeof id) : NULL;
    const chb_placement placement = chb_find_placement(scene, entity);
    json_object *orphans = placement.template || parts ? json_object_new_array() : NULL;
    if (placement.template) {
        json_object *members = chb_complete_instance(scene, entity, &placement, parts, orphans);
        self->part_count += placement.template->entity_count - 1;
        append_all(self->entities, members);
        json_object_put(members);
    } else {
        json_object_array_add(self->entities, json_object_get(entity));
        append_all(orphans, parts);
    }
    for (uint32_t i = 0; !placement.is_uncertain && i < chb_json_length(orphans); i++)
        report_orphan(self, entity, json_object_array_get_idx(orphans, i));
    if (scene->purpose == CHB_SCENE_EDIT || placement.is_uncertain) append_all(self->entities, orphans);
    if (parts) json_object_array_del_idx(parts, 0, json_object_array_length(parts));
    json_object_put(orphans);
}

static bool may_have_instances(const chb_scene *scene, json_object *entities) {
    for (uint32_t i = 0; scene->registry && i < chb_registry_type_count(scene->registry); i++)
        if (chb_metadata_find_attribute(chb_registry_type_at(scene->registry, i)->metadata, "Template")) return true;
    for (uint32_t i = 0; i < chb_json_length(entities); i++) {
        /* By their hashes, since a walk would bring each key of each entity into the cache. */
        json_object *entity = json_object_array_get_idx(entities, i);
        if (json_object_object_get(entity, "template") || json_object_object_get(entity, "instance")) return true;
    }
    return false;
}

bool chb_complete_instances(chb_scene *scene, const char *file, chb_diagnostics *diagnostics) {
    json_object *given = chb_json_get(scene->document, "entities");
    if (!chb_json_length(given) || !(scene->has_instances = may_have_instances(scene, given)) || !scene->registry)
        return true;
    completion self = {scene, file, diagnostics, json_object_new_array(), .groups = json_object_new_array()};
    const uint32_t count = chb_json_length(given),
                   most = scene->template_name ? CHB_TEMPLATE_MAX_ENTITIES : CHB_SCENE_MAX_PARTS;
    bool *is_part = NEW_ARRAY(&scene->arena, bool, count);
    for (uint32_t i = 0; i < count; i++) is_part[i] = group_part(&self, json_object_array_get_idx(given, i));
    for (uint32_t i = 0; i < count && self.part_count <= most; i++)
        if (!is_part[i]) add_entity(&self, json_object_array_get_idx(given, i));
    /* Those whose instance is missing. */
    for (uint32_t i = 0; i < chb_json_length(self.groups); i++)
        append_all(self.entities, json_object_array_get_idx(self.groups, i));
    json_object_put(self.groups);
    if (self.part_count > most) {
        json_object_put(self.entities);
        json_object_object_del(scene->document, "entities");
        return chb_diagnose_error(diagnostics, (chb_location){.file = file},
                                  "the templates that it places have more than %u children in all", most);
    }
    json_object_object_add(scene->document, "entities", self.entities);
    return !self.has_failed;
}

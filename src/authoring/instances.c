#include "authoring/instances.h"

#include "state/instances.h"

#include <string.h>

static chb_node *instance_of(chb_document *self, const chb_node *node) {
    uint64_t id;
    return chb_read_id(self->scene, node->json, "instance", &id) ? chb_document_find_id(self, id) : NULL;
}

static bool is_bare_entry(json_object *entry) {
    static const char *const keys[] = {"name", "id", "provider", "providerVersion", "inherited", "fields", NULL};
    return chb_entry_is_inherited(entry) && !chb_json_length(chb_json_get(entry, "fields")) &&
           !chb_json_unknown_key(entry, keys);
}

static const char *const entry_lists[] = {"behaviours", "components"};

static bool has_overrides(json_object *part) {
    static const char *const keys[] = {"id", "name", "parent", "instance", "part", "behaviours", "components", NULL};
    for (size_t i = 0; i < CHB_COUNT(entry_lists); i++) {
        json_object *list = chb_json_get(part, entry_lists[i]);
        for (uint32_t j = 0; j < chb_json_length(list); j++)
            if (!is_bare_entry(json_object_array_get_idx(list, j))) return true;
    }
    return chb_json_unknown_key(part, keys) != NULL;
}

/* Others of the scene need it, and must find it even while the template does not load. */
static bool is_relied_on(const chb_node *node) {
    FOR_EACH (i, node->branch.children)
        if (!chb_json_get(chb_node_child(node, i)->json, "instance")) return true;
    FOR_EACH (i, node->referrers) {
        const chb_node *referrer = node->referrers.items[i];
        for (uint32_t j = 0; referrer->json && j < referrer->plan->references.count; j++)
            if (referrer->plan->references.items[j].target->owner == node) return true;
    }
    return false;
}

static bool is_implied(chb_document *self, const chb_node *node) {
    uint64_t instance, part;
    return chb_read_id(self->scene, node->json, "instance", &instance) &&
           chb_read_id(self->scene, node->json, "part", &part) && node->branch.id == chb_part_id(instance, part) &&
           !has_overrides(node->json) && !is_relied_on(node);
}

json_object *chb_node_saved_json(chb_document *self, const chb_node *node) {
    if (!chb_json_get(node->json, "instance")) return json_object_get(node->json);
    if (is_implied(self, node)) return NULL;
    json_object *json = chb_json_share(node->json);
    json_object_object_del(json, "parent");
    return json;
}

bool chb_node_check_own(chb_document *self, chb_node *node, const char *what) {
    const scene_entity *plan = chb_node_require(self, node);
    return plan &&
           (!plan->instance || REFUSE(self, "%s is a part of a template, so it cannot %s here: edit the template",
                                      chb_node_describe(self, node), what));
}

/* With no part of another instance that is among its descendants. */
static chb_nodes parts_of(chb_document *self, chb_node *root) {
    chb_nodes family = {0};
    APPEND(&self->scratch, family, root);
    FOR_EACH (i, family)
        FOR_EACH (j, family.items[i]->branch.children) {
            chb_node *child = chb_node_child(family.items[i], j);
            if (child->json && instance_of(self, child) == root) APPEND(&self->scratch, family, child);
        }
    return (chb_nodes){family.items + 1, family.count - 1, family.count - 1};
}

static chb_node *node_of(chb_document *self, json_object *entity) {
    uint64_t id;
    return chb_read_id(self->scene, entity, "id", &id) ? chb_document_find_id(self, id) : NULL;
}

void chb_spell_out_placement(chb_document *self, json_object *entities) {
    for (uint32_t i = 0; i < chb_json_length(entities); i++) {
        chb_node *node = node_of(self, json_object_array_get_idx(entities, i));
        if (node->parent) continue;
        const chb_scene *placed = chb_document_inspect(self, node)->placed;
        json_object *root = chb_json_share(node->json);
        json_object_object_add(root, "template", placed ? json_object_new_string(placed->template_name) : NULL);
        json_object_array_put_idx(entities, i, root);
    }
}

/* A part's id comes from its instance's, unless the file gave it another. */
static uint64_t id_within(const chb_scene *scene, const scene_entity *entity, uint32_t depth, uint64_t id) {
    if (!depth || !entity->placed) return id;
    id = id_within(entity->placed, entity->model, depth - 1, id);
    const scene_entity *root = entity->instance ? entity->instance : entity;
    if (id == entity->placed->root->id) return root->id;
    const uint64_t usual = chb_part_id(root->id, id);
    if (chb_map_get(&scene->by_id, &usual, sizeof usual)) return usual;
    for (const scene_entity *part = scene->entities; part < scene->entities + scene->entity_count; part++)
        if (part->instance == root && part->model && part->model->id == id) return part->id;
    return usual;
}

uint64_t chb_document_inherited_id(chb_document *self, const scene_entity *entity, uint32_t depth, uint64_t id) {
    return id_within(self->scene, entity, depth, id);
}

static void add_new_parts(chb_document *self, json_object *members) {
    for (uint32_t i = 0; i < chb_json_length(members); i++) {
        json_object *member = json_object_array_get_idx(members, i);
        if (node_of(self, member)) continue;
        chb_node *added = chb_node_add(self);
        chb_read_id(self->scene, member, "id", &added->branch.id);
        chb_edit_replace(self, added, json_object_get(member));
    }
}

static void drop_bare_entries(json_object *draft) {
    for (size_t i = 0; i < CHB_COUNT(entry_lists); i++) {
        json_object *list = chb_json_get(draft, entry_lists[i]);
        for (uint32_t j = chb_json_length(list); j--;)
            if (is_bare_entry(json_object_array_get_idx(list, j))) json_object_array_del_idx(list, j, 1);
    }
}

/* The root has a draft. */
static void follow_template(chb_document *self, chb_node *root, chb_nodes nodes, const chb_placement *placement) {
    json_object *parts = json_object_new_array();
    FOR_EACH (i, nodes)
        if (nodes.items[i]->json) json_object_array_add(parts, json_object_get(chb_edit_draft(self, nodes.items[i])));
    json_object *orphans = placement->template ? json_object_new_array() : json_object_get(parts),
                *members = placement->template
                               ? chb_complete_instance(self->scene, root->json, placement, parts, orphans)
                               : NULL;
    if (!members) drop_bare_entries(root->json);
    for (uint32_t i = 0; i < chb_json_length(orphans); i++) {
        chb_node *orphan = node_of(self, json_object_array_get_idx(orphans, i));
        if (is_implied(self, orphan))
            chb_edit_replace(self, orphan, NULL);
        else
            json_object_object_add(orphan->json, "parent", chb_node_id_json(root));
    }
    add_new_parts(self, members);
    json_object_put(members);
    json_object_put(orphans);
    json_object_put(parts);
}

bool chb_edit_commit_placement(chb_document *self, chb_node *node, const char *label) {
    const char *earlier_problem = node->plan->problem;
    const chb_placement placement = chb_find_placement(self->scene, node->json);
    if (!placement.is_uncertain && !chb_json_get(node->json, "instance"))
        follow_template(self, node, parts_of(self, node), &placement);
    if (!chb_edit_settle(self)) return chb_edit_cancel(self);
    const char *problem = node->plan->problem;
    if (!problem || (earlier_problem && !strcmp(problem, earlier_problem))) return chb_edit_commit(self, label);
    REFUSE(self, "%s: %s", chb_node_describe(self, node), problem);
    return chb_edit_cancel(self);
}

void chb_name_copy_of_part(chb_document *self, const chb_node *original, const chb_map *copies) {
    const chb_node *instance = chb_map_get_pointer(copies, instance_of(self, original));
    uint64_t part;
    if (instance && chb_read_id(self->scene, original->json, "part", &part))
        ((chb_node *)chb_map_get_pointer(copies, original))->branch.id = chb_part_id(instance->branch.id, part);
}

static void tell(chb_document *self, chb_severity severity, const chb_node *node, const char *message) {
    chb_diagnose(self->diagnostics, severity, (chb_location){.file = self->path}, "%s: %s",
                 chb_node_describe(self, node), message);
}

typedef void orphan_edit(chb_document *self, chb_node *node, chb_orphans which, uint32_t *count);

/* An instance also stands for its parts. */
static bool sweep(chb_document *self, chb_orphans which, orphan_edit *edit, uint32_t *count) {
    for (chb_node *node = NULL; !which.field && (node = chb_document_next(self, node));) {
        if (which.entity && node != which.entity && instance_of(self, node) != which.entity) continue;
        chb_document_inspect(self, node);
        edit(self, node, which, count);
        if (!chb_edit_settle(self)) return false;
    }
    return true;
}

static void discard_part(chb_document *self, chb_node *node) {
    tell(self, CHB_SEVERITY_NOTE, node, "discards the overrides of a part that the template no longer has");
    const chb_node *root = instance_of(self, node);
    chb_edit_release(self, (chb_nodes){&node, 1, 1}, NULL);
    FOR_EACH (i, node->branch.children)
        json_object_object_add(chb_edit_draft(self, chb_node_child(node, i)), "parent", chb_node_id_json(root));
    chb_edit_replace(self, node, NULL);
}

static void discard(chb_document *self, chb_node *node, chb_orphans which, uint32_t *count) {
    const scene_entity *plan = node->plan;
    if (plan->is_orphan && !which.behaviour) {
        discard_part(self, node);
        ++*count;
    }
    for (uint32_t i = scene_part_count(plan); i--;) {
        if (!plan->behaviours[i].is_orphan || (which.behaviour && !chb_behaviour_is_named(plan, i, which.behaviour)))
            continue;
        tell(self, CHB_SEVERITY_NOTE, node,
             chb_arena_format(&self->scratch, "discards the overrides of %s, which the template no longer has",
                              chb_json_text(plan->behaviours[i].json, "name")));
        uint32_t index = i;
        json_object *list = chb_draft_list(chb_edit_draft(self, node), &index);
        json_object_array_del_idx(list, index, 1);
        ++*count;
    }
}

bool chb_edit_discard_parts(chb_document *self, chb_orphans which, uint32_t *count) {
    return sweep(self, which, discard, count);
}

static chb_node *find_heir(chb_document *self, const chb_node *orphan, chb_nodes parts) {
    FOR_EACH (i, parts) {
        const scene_entity *plan = chb_document_inspect(self, parts.items[i]);
        if (plan->model && json_object_equal(plan->name, orphan->plan->name) && is_implied(self, parts.items[i]))
            return parts.items[i];
    }
    return NULL;
}

/* The orphan takes its heir's place, so that what refers to it goes on doing so. */
static void migrate(chb_document *self, chb_node *node, chb_orphans which, uint32_t *count) {
    if (!node->plan->is_orphan || which.behaviour) return;
    chb_node *root = instance_of(self, node);
    const chb_nodes parts = parts_of(self, root);
    chb_node *heir = find_heir(self, node, parts);
    tell(self, heir ? CHB_SEVERITY_NOTE : CHB_SEVERITY_WARNING, node,
         heir ? "goes to the template's entity of that name"
              : "stays an orphan: the template has no entity of that name without overrides of its own");
    if (!heir) return;
    json_object_object_add(chb_edit_draft(self, node), "part", json_object_get(chb_json_get(heir->json, "part")));
    chb_edit_replace(self, heir, NULL);
    const chb_placement placement = chb_find_placement(self->scene, chb_edit_draft(self, root));
    follow_template(self, root, parts, &placement);
    ++*count;
}

bool chb_edit_migrate_parts(chb_document *self, chb_orphans which, uint32_t *count) {
    return sweep(self, which, migrate, count);
}

/* Edits of the hierarchy. */
#include "authoring/instances.h"
#include "state/json_build.h"

#include <stdlib.h>

#define ONE_ROOT "a template has exactly one root, so "

chb_node *chb_document_template_root(const chb_document *self) {
    const chb_branches roots = self->root.children;
    return self->scene->template_name && roots.count == 1 ? chb_node_of(roots.items[0]) : NULL;
}

static bool check_not_root(chb_document *self, chb_node *entity, const char *what) {
    return entity != chb_document_template_root(self) ||
           REFUSE(self, ONE_ROOT "%s cannot be %s", chb_node_describe(self, entity), what);
}

chb_node *chb_document_create(chb_document *self, const char *name, chb_node *parent) {
    if (parent && !chb_node_require(self, parent)) return NULL;
    if (!parent) parent = chb_document_template_root(self);
    chb_node *node = chb_node_add(self);
    json_object *json = json_object_new_object(), *text = json_object_new_string(name);
    json_object_object_add(json, "id", chb_node_id_json(node));
    json_object_object_add(json, "name", text);
    if (parent) json_object_object_add(json, "parent", chb_node_id_json(parent));
    chb_edit_replace(self, node, json);
    if (chb_json_is_text(text)) return chb_edit_commit(self, "Create") ? node : NULL;
    REFUSE(self, "the name is not UTF-8 text");
    chb_edit_cancel(self);
    return NULL;
}

static bool check_parent(chb_document *self, chb_node *entity, chb_node *parent) {
    if (!chb_node_require(self, entity) || (parent && !chb_node_require(self, parent))) return false;
    if (!parent && entity->parent && chb_document_template_root(self))
        return REFUSE(self, ONE_ROOT "%s needs a parent", chb_node_describe(self, entity));
    if (parent != entity->parent && !chb_node_check_own(self, entity, "get another parent")) return false;
    for (const chb_node *ancestor = parent; ancestor; ancestor = ancestor->parent)
        if (ancestor == entity)
            return REFUSE(self, "a cycle: %s would be its own ancestor", chb_node_describe(self, entity));
    return true;
}

static void draft_parent(chb_document *self, chb_node *entity, chb_node *parent) {
    json_object *draft = chb_edit_draft(self, entity);
    if (parent != entity->parent)
        chb_json_put_before(draft, "parent", parent ? chb_node_id_json(parent) : NULL, "behaviours");
}

bool chb_document_reparent(chb_document *self, chb_node *entity, chb_node *parent) {
    if (!check_parent(self, entity, parent)) return false;
    draft_parent(self, entity, parent);
    return chb_edit_commit(self, "Reparent");
}

/* Where a gap has been halved too often, the siblings that follow make way. */
static void rank_before(chb_document *self, chb_node *entity, chb_branches siblings, uint32_t index) {
    const double floor = index ? siblings.items[index - 1]->rank : siblings.items[0]->rank - 1, narrowest = 1e-6;
    uint32_t end = index;
    while (end < siblings.count && siblings.items[end]->rank - floor < narrowest * (end - index + 2)) end++;
    const double gap = end < siblings.count ? (siblings.items[end]->rank - floor) / (end - index + 2) : 1;
    chb_edit_rank(self, entity, floor + gap);
    for (uint32_t i = index; i < end; i++) {
        chb_node *sibling = chb_node_of(siblings.items[i]);
        if (sibling == entity) continue;
        chb_edit_draft(self, sibling);
        chb_edit_rank(self, sibling, floor + gap * (i - index + 2));
    }
}

bool chb_document_move(chb_document *self, chb_node *entity, chb_node *parent, chb_node *next) {
    if (!check_parent(self, entity, parent) || !chb_node_check_own(self, entity, "be moved") ||
        (next && !chb_node_require(self, next)))
        return false;
    if (next && next->parent != parent)
        return REFUSE(self, "%s is not a child of the new parent", chb_node_describe(self, next));
    const chb_branches siblings = (parent ? &parent->branch : &self->root)->children;
    const uint32_t index = next ? chb_branch_index(&next->branch) : siblings.count;
    if (next == entity || (index && siblings.items[index - 1] == &entity->branch)) return true;
    draft_parent(self, entity, parent);
    if (next)
        rank_before(self, entity, siblings, index);
    else if (index && siblings.items[index - 1]->rank >= entity->rank)
        chb_edit_rank(self, entity, self->highest_rank + 1);
    return chb_edit_commit(self, parent == entity->parent ? "Reorder" : "Reparent");
}

/* The entity and its descendants, in the file's order. */
static chb_nodes family_of(chb_document *self, chb_node *entity) {
    chb_nodes family = {0};
    APPEND(&self->scratch, family, entity);
    FOR_EACH (i, family) {
        const chb_branches children = family.items[i]->branch.children;
        FOR_EACH (j, children) APPEND(&self->scratch, family, chb_node_of(children.items[j]));
    }
    qsort(family.items, family.count, sizeof(chb_node *), chb_branch_compare);
    return family;
}

/* Objects that are shared within the originals must be shared anew within the copies. */
static void renumber_shared(chb_document *self, json_object *json, chb_map *numbers) {
    for (uint32_t i = 0; i < chb_json_length(json); i++)
        renumber_shared(self, json_object_array_get_idx(json, i), numbers);
    if (!json_object_is_type(json, json_type_object)) return;
    json_object *id = json_object_object_get(json, "$id"), *reference = json_object_object_get(json, "$ref");
    if (json_object_is_type(id, json_type_int)) {
        int64_t *number = NEW(&self->scratch, int64_t);
        chb_random_bytes(number, sizeof *number);
        *number &= (INT64_C(1) << 53) - 1;
        chb_map_set_text(&self->scratch, numbers, json_object_get_string(id), number);
        chb_json_add_integer(json, "$id", *number);
    }
    const int64_t *renumbered = reference ? chb_map_get_text(numbers, json_object_get_string(reference)) : NULL;
    if (renumbered) chb_json_add_integer(json, "$ref", *renumbered);
    json_object_iter member;
    json_object_object_foreachC(json, member) renumber_shared(self, member.val, numbers);
}

static json_object *copy_entity(chb_document *self, chb_node *original, const chb_map *copies) {
    const scene_entity *plan = chb_document_inspect(self, original);
    chb_map targets = {0};
    FOR_EACH (i, plan->references) {
        const scene_reference *reference = &plan->references.items[i];
        const chb_node *copy = chb_map_get_pointer(copies, reference->target->owner);
        if (copy) chb_map_set_pointer(&self->scratch, &targets, reference->json, copy);
    }
    json_object *json = chb_json_share(original->json);
    chb_json_retarget(json, &targets);
    json_object_object_add(json, "id", chb_node_id_json(chb_map_get_pointer(copies, original)));
    if (plan->instance)
        json_object_object_add(json, "instance", chb_node_id_json(chb_map_get_pointer(copies, plan->instance->owner)));
    const chb_node *parent = chb_map_get_pointer(copies, original->parent);
    if (parent) json_object_object_add(json, "parent", chb_node_id_json(parent));
    return json;
}

chb_node *chb_document_duplicate(chb_document *self, chb_node *entity) {
    if (!chb_node_check_own(self, entity, "be duplicated") || !check_not_root(self, entity, "duplicated")) return NULL;
    const chb_nodes family = family_of(self, entity);
    chb_map copies = {0}, numbers = {0};
    FOR_EACH (i, family) chb_map_set_pointer(&self->scratch, &copies, family.items[i], chb_node_add(self));
    FOR_EACH (i, family) chb_name_copy_of_part(self, family.items[i], &copies);
    FOR_EACH (i, family) {
        json_object *json = copy_entity(self, family.items[i], &copies);
        renumber_shared(self, json, &numbers);
        chb_edit_replace(self, chb_map_get_pointer(&copies, family.items[i]), json);
    }
    chb_node *copy = chb_map_get_pointer(&copies, entity);
    return chb_edit_commit(self, "Duplicate") ? copy : NULL;
}

static void release_from(chb_document *self, chb_node *referrer, const chb_map *losers, const scene_entity *remaining) {
    const scene_entity *plan = chb_document_inspect(self, referrer);
    chb_map targets = {0};
    FOR_EACH (i, plan->references) {
        const scene_reference *reference = &plan->references.items[i];
        if (!chb_map_get_pointer(losers, reference->target->owner)) continue;
        if (!remaining || (reference->is_bound && !chb_scene_may_refer(remaining, reference->type)))
            chb_map_set_pointer(&self->scratch, &targets, reference->json, &chb_nowhere);
    }
    if (targets.count) chb_json_retarget(chb_edit_draft(self, referrer), &targets);
}

void chb_edit_release(chb_document *self, chb_nodes entities, const scene_entity *remaining) {
    chb_map losers = {0}, seen = {0};
    FOR_EACH (i, entities) chb_map_set_pointer(&self->scratch, &losers, entities.items[i], self);
    FOR_EACH (i, entities) {
        const chb_nodes referrers = entities.items[i]->referrers;
        FOR_EACH (j, referrers) {
            chb_node *referrer = referrers.items[j];
            if (!referrer->json || chb_map_get_pointer(&seen, referrer)) continue;
            chb_map_set_pointer(&self->scratch, &seen, referrer, self);
            release_from(self, referrer, &losers, remaining);
        }
    }
}

bool chb_document_delete(chb_document *self, chb_node *entity) {
    if (!chb_node_require(self, entity) || !check_not_root(self, entity, "deleted")) return false;
    if (!entity->plan->is_orphan && !chb_node_check_own(self, entity, "be deleted")) return false;
    const chb_nodes family = family_of(self, entity);
    chb_edit_release(self, family, NULL);
    FOR_EACH (i, family) chb_edit_replace(self, family.items[i], NULL);
    return chb_edit_commit(self, "Delete");
}

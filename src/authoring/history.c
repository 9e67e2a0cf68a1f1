/* An edit replaces whole entities, and the history keeps both their forms. So every edit is undone in one way. */
#include "authoring/editing.h"
#include "state/json_build.h"

const chb_node chb_nowhere = {0};

json_object *chb_json_share(json_object *json) {
    if (json_object_is_type(json, json_type_array)) {
        json_object *list = json_object_new_array_ext((int)chb_json_length(json) + 1);
        for (uint32_t i = 0; i < chb_json_length(json); i++)
            json_object_array_add(list, chb_json_share(json_object_array_get_idx(json, i)));
        return list;
    }
    if (!json_object_is_type(json, json_type_object)) return json_object_get(json);
    json_object *object = json_object_new_object();
    json_object_iter member;
    json_object_object_foreachC(json, member) json_object_object_add(object, member.key, chb_json_share(member.val));
    return object;
}

/* True if `json` itself is to be replaced. */
static bool retarget(json_object *json, const chb_map *targets, json_object **replacement) {
    const chb_node *target = json ? chb_map_get_pointer(targets, json) : NULL;
    if (target)
        *replacement = target == &chb_nowhere ? NULL : chb_node_id_json(target);
    else
        chb_json_retarget(json, targets);
    return target;
}

void chb_json_retarget(json_object *json, const chb_map *targets) {
    json_object *replacement;
    for (uint32_t i = 0; i < chb_json_length(json); i++)
        if (retarget(json_object_array_get_idx(json, i), targets, &replacement))
            json_object_array_put_idx(json, i, replacement);
    if (!json_object_is_type(json, json_type_object)) return;
    json_object_iter member;
    json_object_object_foreachC(json, member) {
        if (retarget(member.val, targets, &replacement)) json_object_object_add(json, member.key, replacement);
    }
}

static void install(chb_document *self, chb_node *node, json_object *json, double rank) {
    if (!node->is_touched) APPEND(&self->arena, self->touched, node);
    node->is_touched = true;
    self->entity_count = self->entity_count + (json != NULL) - (node->json != NULL);
    self->is_shuffled |= node->rank != rank;
    node->rank = rank;
    json_object_put(node->json);
    node->json = node->plan->json = json_object_get(json);
    chb_map_set(&self->scene->arena, &self->scene->by_id, &node->branch.id, sizeof node->branch.id,
                json ? node->plan : NULL);
}

chb_nodes chb_document_take_touched(chb_document *self) {
    const chb_nodes touched = self->touched;
    FOR_EACH (i, touched) touched.items[i]->is_touched = false;
    self->touched.count = 0;
    return touched;
}

static bool make_plans(chb_document *self, const chb_change *changes, uint32_t count) {
    bool ok = true;
    self->epoch++;
    for (uint32_t i = 0; i < count; i++)
        if (changes[i].node->json)
            ok &= chb_scene_recheck_entity(self->scene, changes[i].node->plan, self->path, self->diagnostics);
    /* From the last, which leaves its siblings where they are. */
    for (uint32_t i = count; i--;)
        if (!changes[i].node->json) chb_node_link(self, changes[i].node);
    for (uint32_t i = 0; i < count; i++) {
        chb_node *node = changes[i].node;
        if (!node->json || node->planned_at == self->epoch) continue;
        ok &= chb_scene_recheck_references(self->scene, node->plan, self->path, self->diagnostics);
        chb_node_link(self, node);
    }
    return ok;
}

static void take_back(chb_document *self, const chb_change *changes, uint32_t count) {
    for (uint32_t i = count; i--;) install(self, changes[i].node, changes[i].before, changes[i].rank_before);
    make_plans(self, changes, count);
}

static void release(const chb_change *changes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        json_object_put(changes[i].before);
        json_object_put(changes[i].after);
    }
}

void chb_edit_replace(chb_document *self, chb_node *node, json_object *json) {
    APPEND(&self->arena, self->pending, (chb_change){node, json_object_get(node->json), json, node->rank, node->rank});
    install(self, node, json, node->rank);
}

void chb_edit_rank(chb_document *self, chb_node *node, double rank) {
    self->pending.items[self->pending.count - 1].rank_after = rank;
    self->is_shuffled |= node->rank != rank;
    node->rank = rank;
    if (rank > self->highest_rank) self->highest_rank = rank;
}

json_object *chb_edit_draft(chb_document *self, chb_node *node) {
    chb_edit_replace(self, node, chb_json_share(node->json));
    return node->json;
}

json_object *chb_draft_list(json_object *draft, uint32_t *part) {
    json_object *behaviours = json_object_object_get(draft, "behaviours");
    if (*part < chb_json_length(behaviours)) return behaviours;
    *part -= chb_json_length(behaviours);
    return json_object_object_get(draft, "components");
}

json_object *chb_draft_fields(json_object *draft, uint32_t part) {
    json_object *list = chb_draft_list(draft, &part), *json = json_object_array_get_idx(list, part);
    if (!json_object_object_get(json, "fields")) chb_json_add_list(json, "fields");
    return json_object_object_get(json, "fields");
}

bool chb_edit_settle(chb_document *self) {
    const uint32_t first = self->settled_count;
    self->settled_count = self->pending.count;
    return first == self->pending.count || make_plans(self, self->pending.items + first, self->pending.count - first);
}

static void end_edit(chb_document *self) {
    self->pending.count = self->settled_count = 0;
    chb_arena_reset(&self->scratch);
}

bool chb_edit_cancel(chb_document *self) {
    take_back(self, self->pending.items, self->pending.count);
    release(self->pending.items, self->pending.count);
    end_edit(self);
    return false;
}

void chb_history_truncate(chb_document *self, uint32_t count) {
    for (uint32_t i = count; i < self->steps.count; i++)
        release(self->steps.items[i].changes, self->steps.items[i].change_count);
    self->steps.count = count;
    if (self->saved_count > count) self->saved_count = UINT32_MAX;
}

bool chb_edit_commit(chb_document *self, const char *label) {
    if (!chb_edit_settle(self)) return chb_edit_cancel(self);
    bool has_effect = false;
    FOR_EACH (i, self->pending) {
        const chb_change *change = &self->pending.items[i];
        has_effect = has_effect || change->rank_before != change->rank_after ||
                     !json_object_equal(change->before, change->after);
    }
    if (!has_effect) return !chb_edit_cancel(self);
    chb_history_truncate(self, self->done_count);
    chb_change *changes = chb_arena_copy(&self->arena, self->pending.items, self->pending.count * sizeof *changes);
    APPEND(&self->arena, self->steps, (chb_step){label, changes, self->pending.count, false});
    self->done_count++;
    self->revision++;
    end_edit(self);
    return true;
}

void chb_document_join(chb_document *self, uint32_t count) {
    for (uint32_t i = self->done_count - count + 1; count <= self->done_count && i < self->done_count; i++) {
        if (i == self->saved_count) continue;
        self->steps.items[i].is_joined = true;
        self->steps.items[i].label = self->steps.items[i - 1].label;
    }
}

const char *chb_document_undo_label(const chb_document *self) {
    return self->done_count ? self->steps.items[self->done_count - 1].label : NULL;
}

const char *chb_document_redo_label(const chb_document *self) {
    return self->done_count < self->steps.count ? self->steps.items[self->done_count].label : NULL;
}

static bool begin_travel(chb_document *self, uint64_t revision, const char *label, const char *verb) {
    if (revision != self->revision) return REFUSE(self, "cannot %s: the scene has changed in between", verb);
    if (!label) return REFUSE(self, "there is nothing to %s", verb);
    if (!chb_document_file_is_unchanged(self, true)) return false;
    self->revision++;
    return true;
}

static void step_back(chb_document *self) {
    const chb_step *step = &self->steps.items[--self->done_count];
    take_back(self, step->changes, step->change_count);
}

static void step_forward(chb_document *self) {
    const chb_step *step = &self->steps.items[self->done_count++];
    for (const chb_change *change = step->changes; change < step->changes + step->change_count; change++)
        install(self, change->node, change->after, change->rank_after);
    make_plans(self, step->changes, step->change_count);
}

bool chb_document_undo(chb_document *self, uint64_t revision) {
    if (!begin_travel(self, revision, chb_document_undo_label(self), "undo")) return false;
    do step_back(self);
    while (self->steps.items[self->done_count].is_joined);
    return true;
}

bool chb_document_redo(chb_document *self, uint64_t revision) {
    if (!begin_travel(self, revision, chb_document_redo_label(self), "redo")) return false;
    do step_forward(self);
    while (self->done_count < self->steps.count && self->steps.items[self->done_count].is_joined);
    return true;
}

void chb_document_retract(chb_document *self) {
    step_back(self);
    self->revision++;
    chb_history_truncate(self, self->done_count);
}

/* Opening, saving and searching a document. */
#include "authoring/instances.h"
#include "state/numbers.h"

#include <stdlib.h>
#include <string.h>

static uint64_t unused_id(chb_document *self, bool is_seeded) {
    chb_hash id = {.high = self->id_seed};
    if (!is_seeded) chb_random_bytes(&id, sizeof id);
    do chb_hash_add(&id, &self->nodes.count, sizeof self->nodes.count);
    while (!id.low || chb_document_find_id(self, id.low));
    return id.low;
}

static chb_node *add_node(chb_document *self, scene_entity *plan) {
    chb_node *node = plan->owner = NEW(&self->arena, chb_node);
    *node = (chb_node){.branch.id = plan->has_id || plan->id ? plan->id : unused_id(self, plan->json != NULL),
                       .rank = ++self->highest_rank,
                       .index = self->nodes.count,
                       .plan = plan};
    APPEND(&self->arena, self->nodes, node);
    return node;
}

chb_node *chb_node_add(chb_document *self) { return add_node(self, NEW(&self->scene->arena, scene_entity)); }

json_object *chb_node_id_json(const chb_node *node) {
    return json_object_new_string(chb_number_to_text(&chb_uint64_type, &node->branch.id).text);
}

const char *chb_node_describe(chb_document *self, const chb_node *node) {
    return chb_scene_describe_entity(&self->scratch, self->scene, node->plan);
}

bool chb_node_write_ids_as_strings(chb_document *self, chb_node *node) {
    const scene_entity *plan = node->plan;
    if (plan->has_id && !plan->has_number_for_id) return false;
    json_object *id = chb_json_get(node->json, "id"), *parent = chb_json_get(node->json, "parent");
    chb_map targets = {0};
    if (parent && !json_object_is_type(parent, json_type_string))
        chb_map_set_pointer(&self->scratch, &targets, parent, node->parent);
    FOR_EACH (i, plan->references) {
        const scene_reference *reference = &plan->references.items[i];
        if (reference->is_bound && !json_object_is_type(reference->json, json_type_string))
            chb_map_set_pointer(&self->scratch, &targets, reference->json, reference->target->owner);
    }
    if (targets.count) chb_json_retarget(node->json, &targets);
    if (json_object_is_type(id, json_type_string)) return targets.count;
    chb_json_put_before(node->json, "id", chb_node_id_json(node), "name");
    return true;
}

void chb_node_link(chb_document *self, chb_node *node) {
    const scene_entity *plan = node->plan;
    node->parent = node->json && plan->parent ? plan->parent->owner : NULL;
    chb_branch *parent = node->parent ? &node->parent->branch : &self->root;
    chb_branch_move(&self->arena, &node->branch, node->json ? parent : NULL, node->rank);
    if (!node->json) return;
    FOR_EACH (i, plan->references) {
        chb_nodes *referrers = &((chb_node *)plan->references.items[i].target->owner)->referrers;
        if (!referrers->count || referrers->items[referrers->count - 1] != node) APPEND(&self->arena, *referrers, node);
    }
    node->planned_at = self->epoch;
}

const scene_entity *chb_document_inspect(chb_document *self, chb_node *node) {
    if (!node->json) return NULL;
    if (node->planned_at == self->epoch) return node->plan;
    chb_scene_recheck_entity(self->scene, node->plan, self->path, self->diagnostics);
    chb_scene_recheck_references(self->scene, node->plan, self->path, self->diagnostics);
    chb_node_link(self, node);
    return node->plan;
}

const scene_entity *chb_node_glance(const chb_node *node) { return node->json ? node->plan : NULL; }
uint32_t chb_document_entity_count(const chb_document *self) { return self->entity_count; }
chb_branch *chb_document_root(chb_document *self) { return &self->root; }

const scene_entity *chb_node_require(chb_document *self, chb_node *node) {
    if (!node->json) REFUSE(self, "the entity has been deleted");
    return chb_document_inspect(self, node);
}

/* Once each entity of the scene has its node. */
static void upgrade(chb_document *self) {
    chb_scene *scene = self->scene;
    self->epoch++;
    self->entity_count = scene->entity_count;
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        chb_node *node = scene->entities[i].owner;
        chb_node_link(self, node);
        if (!chb_node_write_ids_as_strings(self, node)) continue;
        self->is_outdated = true;
        node->planned_at = 0;
        chb_map_set(&scene->arena, &scene->by_id, &node->branch.id, sizeof node->branch.id, node->plan);
        chb_arena_reset(&self->scratch);
    }
    self->is_outdated |= scene->was_stamped;
    if (json_object_get_int(chb_json_get(scene->document, "version")) == 2) return;
    chb_json_put_before(scene->document, "version", json_object_new_int(2), "entities");
    self->is_outdated = true;
}

static chb_hash hash_of(chb_bytes content) {
    chb_hash hash = {0};
    chb_hash_add(&hash, content.data, content.size);
    return hash;
}

/* Times are coarse, so a second write soon after the first may leave them as they were. */
static void note_file_status(chb_document *self) {
    chb_file_inspect(self->path, &self->file_status);
    self->trusts_file_status = chb_now() - self->file_status.changed_at > 2 * CHB_SECOND;
}

static bool read_scene(chb_document *self, const char *copy, const chb_registry *registry) {
    chb_bytes text;
    json_object *json;
    if (!copy) note_file_status(self);
    const int error = chb_file_read(&self->scratch, copy ? copy : self->path, &text);
    if (error) return REFUSE(self, "cannot read it: %s", chb_file_error(error));
    const char *newline = memchr(text.data, '\n', text.size);
    self->has_crlf = newline && newline > text.data && newline[-1] == '\r';
    self->file_hash = hash_of(text);
    if (!chb_json_parse(text, self->path, self->diagnostics, &json)) return false;
    chb_arena_free(&self->scratch);
    return (self->scene = chb_scene_from_json(json, self->path, registry, CHB_SCENE_EDIT, self->diagnostics));
}

chb_document *chb_document_open(const char *path, const chb_registry *registry, chb_diagnostics *diagnostics) {
    uint64_t id_seed;
    chb_random_bytes(&id_seed, sizeof id_seed);
    return chb_document_open_copy(path, NULL, id_seed, registry, diagnostics);
}

chb_document *chb_document_open_copy(const char *path, const char *copy, uint64_t id_seed, const chb_registry *registry,
                                     chb_diagnostics *diagnostics) {
    chb_document *self = calloc(1, sizeof *self);
    if (!self) abort();
    self->path = chb_arena_text(&self->arena, path, strlen(path));
    self->diagnostics = diagnostics;
    self->id_seed = id_seed;
    if (!read_scene(self, copy, registry)) {
        chb_document_close(self);
        return NULL;
    }
    for (uint32_t i = 0; i < self->scene->entity_count; i++) {
        scene_entity *plan = &self->scene->entities[i];
        add_node(self, plan)->json = json_object_get(plan->json);
    }
    upgrade(self);
    return self;
}

void chb_document_close(chb_document *self) {
    if (!self) return;
    chb_history_truncate(self, 0);
    FOR_EACH (i, self->nodes) json_object_put(self->nodes.items[i]->json);
    chb_scene_free(self->scene);
    chb_arena_free(&self->scratch);
    chb_arena_free(&self->arena);
    free(self);
}

static json_object *assemble(chb_document *self) {
    json_object *entities = json_object_new_array_ext((int)self->nodes.count + 1);
    for (const chb_node *node = NULL; (node = chb_document_next(self, node));) {
        json_object *json = chb_node_saved_json(self, node);
        if (json) json_object_array_add(entities, json);
    }
    json_object_object_add(self->scene->document, "entities", entities);
    return self->scene->document;
}

/* Each entity keeps its node. The parts of templates may come and go. */
static void move_nodes(chb_document *self, chb_scene *scene) {
    for (scene_entity *plan = scene->entities; plan < scene->entities + scene->entity_count; plan++)
        plan->owner = chb_document_find_id(self, plan->id);
    FOR_EACH (i, self->nodes) {
        chb_node *node = self->nodes.items[i];
        scene_entity *plan = node->json ? chb_map_get(&scene->by_id, &node->branch.id, sizeof node->branch.id) : NULL;
        json_object_put(node->json);
        node->json = plan ? json_object_get(plan->json) : NULL;
        node->plan = plan ? plan : NEW(&scene->arena, scene_entity);
        node->plan->owner = node;
        if (!plan) chb_node_link(self, node);
    }
    for (scene_entity *plan = scene->entities; plan < scene->entities + scene->entity_count; plan++)
        if (!plan->owner) add_node(self, plan)->json = json_object_get(plan->json);
}

void chb_document_use_registry(chb_document *self, const chb_registry *registry) {
    chb_diagnostics errors = chb_errors_only(self->diagnostics);
    chb_scene *scene =
        chb_scene_from_json(json_object_get(assemble(self)), self->path, registry, CHB_SCENE_EDIT, &errors);
    /* It is malformed only where a class that was missing has kept that from being seen. */
    if (!scene) scene = chb_scene_from_json(json_object_get(assemble(self)), self->path, NULL, CHB_SCENE_EDIT, &errors);
    move_nodes(self, scene);
    chb_scene_free(self->scene);
    self->scene = scene;
    upgrade(self);
}

void chb_document_format(chb_document *self, chb_text *text) { chb_json_format(assemble(self), text); }

void chb_document_format_copy(chb_document *self, chb_text *text) {
    json_object *json = assemble(self);
    if (self->scene->template_name) chb_spell_out_placement(self, chb_json_get(json, "entities"));
    chb_json_format(json, text);
}

bool chb_document_has_unsaved_edits(const chb_document *self) { return self->done_count != self->saved_count; }
uint64_t chb_document_revision(const chb_document *self) { return self->revision; }

static bool file_is_unchanged(chb_document *self, bool is_hasty) {
    chb_file_status status;
    chb_bytes text;
    int error = chb_file_inspect(self->path, &status);
    if (!error && (is_hasty || self->trusts_file_status) && !memcmp(&status, &self->file_status, sizeof status))
        return true;
    if (!error) error = chb_file_read(&self->scratch, self->path, &text);
    const bool is_same = !error && chb_hash_equal(hash_of(text), self->file_hash);
    chb_arena_free(&self->scratch);
    if (is_same) self->file_status = status;
    self->trusts_file_status = false;
    return is_same;
}

bool chb_document_file_is_unchanged(chb_document *self, bool is_hasty) {
    return file_is_unchanged(self, is_hasty) ||
           REFUSE(self, "another program has changed the scene since it was opened; open it again");
}

bool chb_document_file_has_changed(chb_document *self) { return !file_is_unchanged(self, true); }

/* The plan may be old, but only a value that was not bound can have come to dangle. */
static bool has_unbound_value(const scene_entity *entity) {
    for (uint32_t i = 0; i < scene_part_count(entity); i++)
        for (uint32_t j = 0; j < entity->behaviours[i].field_count; j++)
            if (entity->behaviours[i].fields[j].standing != CHB_BOUND) return true;
    return false;
}

static bool check_nothing_dangles(chb_document *self, chb_node *node) {
    const scene_entity *entity = has_unbound_value(node->plan) ? chb_document_inspect(self, node) : NULL;
    for (uint32_t i = 0; entity && i < scene_part_count(entity); i++) {
        const scene_behaviour *behaviour = &entity->behaviours[i];
        for (const scene_field *given = behaviour->fields; given < behaviour->fields + behaviour->field_count; given++)
            if (given->standing == CHB_DANGLING)
                return REFUSE(self, "%s, behaviour %s, field %s: %s; a scene with a dangling reference is not saved",
                              chb_node_describe(self, node), behaviour->type->name, given->field->name, given->problem);
    }
    return true;
}

static chb_bytes with_crlf(chb_arena *arena, chb_text text) {
    char *converted = chb_arena_allocate(arena, 2 * text.size), *end = converted;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n') *end++ = '\r';
        *end++ = text.data[i];
    }
    return (chb_bytes){converted, (size_t)(end - converted)};
}

static bool write_scene(chb_document *self) {
    chb_arena arena = {0};
    chb_text text = {.arena = &arena, .capacity = self->file_status.size + self->file_status.size / 8 + 1};
    text.data = chb_arena_allocate(&arena, text.capacity);
    chb_document_format(self, &text);
    const chb_bytes content = self->has_crlf ? with_crlf(&arena, text) : (chb_bytes){text.data, text.size};
    const bool fits = content.size <= (size_t)CHB_JSON_MAX_MEGABYTES << 20;
    const int error = fits ? chb_file_save(self->path, content) : 0;
    if (fits && !error) self->file_hash = hash_of(content);
    chb_arena_free(&arena);
    if (!fits) return REFUSE(self, "cannot write it: a JSON file may hold at most %d MB", CHB_JSON_MAX_MEGABYTES);
    if (error) return REFUSE(self, "cannot write it: %s", chb_file_error(error));
    note_file_status(self);
    self->saved_count = self->done_count;
    self->is_outdated = false;
    return true;
}

bool chb_document_check_saveable(chb_document *self) {
    for (chb_node *node = NULL; (node = chb_document_next(self, node));)
        if (!check_nothing_dangles(self, node)) return false;
    return true;
}

bool chb_document_save(chb_document *self) {
    if (!chb_document_check_saveable(self)) return false;
    if (!self->is_outdated && !chb_document_has_unsaved_edits(self)) return true;
    /* Of two programs that opened the same text, only the first to get here finds it unchanged. */
    const int lock = chb_path_lock(self->path);
    if (lock < 0) return REFUSE(self, "cannot lock it: %s", chb_file_error(lock));
    const bool ok = chb_document_file_is_unchanged(self, false) && write_scene(self);
    chb_path_unlock(lock);
    return ok;
}

bool chb_document_overwrite(chb_document *self) { return chb_document_check_saveable(self) && write_scene(self); }

chb_node *chb_document_next(chb_document *self, const chb_node *previous) {
    if (self->is_shuffled && !previous) {
        qsort(self->nodes.items, self->nodes.count, sizeof(chb_node *), chb_branch_compare);
        FOR_EACH (i, self->nodes) self->nodes.items[i]->index = i;
        self->is_shuffled = false;
    }
    for (uint32_t i = previous ? previous->index + 1 : 0; i < self->nodes.count; i++)
        if (self->nodes.items[i]->json) return self->nodes.items[i];
    return NULL;
}

chb_node *chb_document_find_id(const chb_document *self, uint64_t id) {
    const scene_entity *plan = chb_map_get(&self->scene->by_id, &id, sizeof id);
    return plan ? plan->owner : NULL;
}

/* Whether the path ends with the node's name, after its parent's path or id and a slash, or after nothing. */
static bool has_path(const chb_node *node, const char *path, size_t length) {
    for (; node; node = node->parent) {
        const char *name = chb_json_text(node->json, "name"), *id = chb_json_text(node->json, "id");
        const size_t size = strlen(name);
        if (id && strlen(id) == length && !memcmp(id, path, length)) return true;
        if (size > length || memcmp(path + length - size, name, size) != 0) return false;
        if (size == length) return true;
        if (path[length -= size + 1] != '/') return false;
    }
    return false;
}

chb_node *chb_document_find(chb_document *self, const char *name_or_id) {
    json_object *text = json_object_new_string(name_or_id);
    uint64_t id;
    const bool is_id = !chb_number_from_json(&self->scratch, &chb_uint64_type, text, &id);
    json_object_put(text);
    chb_node *found = is_id ? chb_document_find_id(self, id) : NULL;
    if (found) return found;
    uint32_t count = 0;
    for (chb_node *node = NULL; (node = chb_document_next(self, node));)
        if (has_path(node, name_or_id, strlen(name_or_id)) && !count++) found = node;
    if (count == 1) return found;
    if (count)
        REFUSE(self, "%u entities are named '%s': give an id, which each has once the scene is saved", count,
               name_or_id);
    else
        REFUSE(self, "no entity has the name or id '%s'", name_or_id);
    return NULL;
}

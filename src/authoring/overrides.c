/* Setting and resetting fields, and the keys of an entity itself. */
#include "authoring/instances.h"
#include "state/json_build.h"
#include "state/numbers.h"

#include <string.h>

typedef struct place {
    chb_node *node;
    const char *key; /* of the entity itself, or else... */
    uint32_t behaviour;
    const chb_field *field;
    const chb_type *type;
} place;

static bool find_key(chb_document *self, const char *key, place *found) {
    const struct {
        const char *key;
        const chb_type *type;
    } keys[] = {{"name", &chb_string_type},    {"parent", &chb_entity_type},  {"active", &chb_bool_type},
                {"position", chb_vector_type}, {"rotation", chb_vector_type}, {"scale", chb_vector_type},
                {"template", &chb_string_type}};
    chb_text known = {.arena = &self->scratch};
    for (size_t i = 0; i < CHB_COUNT(keys); i++) {
        chb_text_format(&known, "%s%s", i ? ", " : "", keys[i].key);
        if (strcmp(keys[i].key, key)) continue;
        found->key = keys[i].key;
        found->type = keys[i].type;
        return chb_node_require(self, found->node);
    }
    REFUSE(self, "an entity has no '%s': name a behaviour's field, or one of %s", key, known.data);
    return false;
}

static bool refuse_field(chb_document *self, const place *at, const char *name, const char *problem) {
    REFUSE(self, "%s, behaviour %s, field %s: %s", chb_node_describe(self, at->node),
           chb_json_text(at->node->plan->behaviours[at->behaviour].json, "name"), name, problem);
    return false;
}

static json_object *new_entry(const char *name) {
    json_object *entry = json_object_new_object();
    chb_json_add_text(entry, "name", name);
    return entry;
}

static bool find_place(chb_document *self, chb_node *node, const char *behaviour, const char *name, place *found) {
    *found = (place){.node = node};
    if (!behaviour) return find_key(self, name, found);
    if (!chb_behaviour_find(self, node, behaviour, &found->behaviour)) return false;
    const scene_behaviour *plan = &node->plan->behaviours[found->behaviour];
    if (!plan->type) return refuse_field(self, found, name, plan->problem);
    json_object *entry = new_entry(name);
    chb_identify_field(&self->scene->checker, plan->type, entry, &found->field);
    json_object_put(entry);
    if (!found->field) return refuse_field(self, found, name, self->scene->checker.problem);
    found->type = found->field->type;
    return true;
}

/* The index of the field's override, or else the number of entries. */
static uint32_t find_override(const scene_behaviour *behaviour, const chb_field *field) {
    uint32_t found = behaviour->field_count;
    for (uint32_t i = behaviour->field_count; i--;) {
        const scene_field *given = &behaviour->fields[i];
        if (given->field != field || (given->standing != CHB_BOUND && !chb_standing_is_bad_reference(given->standing)))
            continue;
        if (found == behaviour->field_count || given->has_value) found = i;
    }
    return found;
}

/* Ahead of the orphans, so that it still wins if one of them comes to claim the field. */
static uint32_t insert_override(const scene_behaviour *behaviour, json_object *fields, const chb_field *field) {
    uint32_t index = behaviour->field_count;
    for (; index && behaviour->fields[index - 1].standing != CHB_BOUND; index--)
        json_object_array_put_idx(fields, index, json_object_get(json_object_array_get_idx(fields, index - 1)));
    json_object_array_put_idx(fields, index, new_entry(field->name));
    return index;
}

static void mention_orphans(chb_document *self, const place *at) {
    const scene_behaviour *behaviour = &at->node->plan->behaviours[at->behaviour];
    for (const scene_field *given = behaviour->fields; given < behaviour->fields + behaviour->field_count; given++)
        if (given->field == at->field && given->standing != CHB_BOUND)
            chb_diagnose(self->diagnostics, CHB_SEVERITY_NOTE, (chb_location){.file = self->path},
                         "the old value of %s, %s, stays as an orphan until `cherub scene discard`", at->field->name,
                         chb_json_quote(&self->scratch, given->value));
}

static bool set_field(chb_document *self, const place *at, json_object *value) {
    const scene_behaviour *behaviour = &at->node->plan->behaviours[at->behaviour];
    json_object *fields = chb_draft_fields(chb_edit_draft(self, at->node), at->behaviour);
    uint32_t index = find_override(behaviour, at->field);
    if (index == behaviour->field_count) index = insert_override(behaviour, fields, at->field);
    json_object *entry = json_object_array_get_idx(fields, index);
    json_object_object_del(entry, "ids");
    json_object_object_add(entry, "value", json_object_get(value));
    if (!chb_edit_settle(self)) return chb_edit_cancel(self);
    const char *problem = at->node->plan->behaviours[at->behaviour].fields[index].problem;
    if (problem) {
        refuse_field(self, at,
                     chb_arena_format(&self->scratch, "%s%s", at->field->name,
                                      at->node->plan->behaviours[at->behaviour].fields[index].path),
                     problem);
        return chb_edit_cancel(self);
    }
    mention_orphans(self, at);
    if (chb_node_write_ids_as_strings(self, at->node)) at->node->planned_at = 0;
    return chb_edit_commit(self, "Set");
}

static bool set_key(chb_document *self, const place *at, json_object *value) {
    chb_codec *codec = &self->scene->checker;
    if (!chb_value_read(codec, at->type, 0, value, NULL))
        return REFUSE(self, "%s, field %s%s: %s", chb_node_describe(self, at->node), at->key, codec->path,
                      codec->problem);
    if (at->type == &chb_entity_type)
        return chb_document_reparent(self, at->node, value ? chb_scene_find_entity(codec, value)->owner : NULL);
    const bool places = !strcmp(at->key, "template");
    if (at->type == &chb_string_type && !chb_node_check_own(self, at->node, places ? "place one" : "be renamed"))
        return false;
    chb_json_put_before(chb_edit_draft(self, at->node), at->key, json_object_get(value), "behaviours");
    if (places) return chb_edit_commit_placement(self, at->node, "Place");
    return chb_edit_commit(self, at->type == &chb_string_type ? "Rename" : "Set");
}

/* The value goes through text, so that what is stored is known to load again. */
static bool set(chb_document *self, const place *at, json_object *value) {
    chb_text text = {.arena = &self->scratch};
    chb_json_format(value, &text);
    json_object *copy;
    if (!chb_json_try_parse(text.data, &copy)) return REFUSE(self, "the value is not JSON in UTF-8");
    const bool ok = at->key ? set_key(self, at, copy) : set_field(self, at, copy);
    json_object_put(copy);
    return ok;
}

bool chb_document_set(chb_document *self, chb_node *entity, const char *behaviour, const char *field,
                      json_object *value) {
    place at;
    return find_place(self, entity, behaviour, field, &at) && set(self, &at, value);
}

static bool read_typed_value(chb_document *self, const chb_type *type, const char *text, json_object **value) {
    const bool is_json = chb_json_try_parse(text, value);
    if (is_json && (type == &chb_string_type ? json_object_is_type(*value, json_type_string) : !*value)) return true;
    if (chb_scene_covers(type)) {
        const bool is_quoted = json_object_is_type(*value, json_type_string);
        const chb_node *target = chb_document_find(self, is_quoted ? json_object_get_string(*value) : text);
        json_object_put(*value);
        *value = target ? chb_node_id_json(target) : NULL;
        return target;
    }
    if (is_json && type != &chb_string_type) return true;
    json_object_put(*value);
    const bool is_list = chb_type_is_vector(type) || type->kind == CHB_KIND_ARRAY;
    if (!is_list || !chb_json_try_parse(chb_arena_format(&self->scratch, "[%s]", text), value))
        *value = json_object_new_string(text);
    return true;
}

bool chb_document_set_text(chb_document *self, chb_node *entity, const char *behaviour, const char *field,
                           const char *text) {
    place at;
    json_object *value = NULL;
    const bool ok = find_place(self, entity, behaviour, field, &at) && read_typed_value(self, at.type, text, &value) &&
                    set(self, &at, value);
    json_object_put(value);
    return ok;
}

bool chb_document_reset(chb_document *self, chb_node *entity, const char *behaviour, const char *field) {
    place at;
    if (!find_place(self, entity, behaviour, field, &at)) return false;
    if (at.key && !strcmp(at.key, "name")) return REFUSE(self, "an entity's name has no default");
    if (at.type == &chb_entity_type && at.key && entity->plan->instance) return true;
    if (at.key) {
        json_object_object_del(chb_edit_draft(self, entity), at.key);
        if (at.type == &chb_string_type) return chb_edit_commit_placement(self, entity, "Reset");
    } else {
        const scene_behaviour *plan = &entity->plan->behaviours[at.behaviour];
        const uint32_t index = find_override(plan, at.field);
        if (index == plan->field_count) return true;
        json_object_array_del_idx(chb_draft_fields(chb_edit_draft(self, entity), at.behaviour), index, 1);
    }
    return chb_edit_commit(self, "Reset");
}

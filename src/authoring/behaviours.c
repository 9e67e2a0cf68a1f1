/* Attaching and detaching. */
#include "authoring/instances.h"
#include "state/instances.h"
#include "state/json_build.h"

#include <stdlib.h>
#include <string.h>

static bool has_name(const scene_behaviour *behaviour, const char *name, size_t length) {
    const char *own = chb_json_text(behaviour->json, "name");
    const size_t own_length = strlen(own);
    return own_length >= length && !memcmp(own + own_length - length, name, length) &&
           (own_length == length || own[own_length - length - 1] == ':');
}

bool chb_behaviour_is_named(const scene_entity *entity, uint32_t index, const char *name) {
    const size_t length = strcspn(name, "#");
    if (!has_name(&entity->behaviours[index], name, length)) return false;
    unsigned long place = 1;
    for (uint32_t i = 0; i < index; i++) place += has_name(&entity->behaviours[i], name, length);
    return !name[length] || place == strtoul(name + length + 1, NULL, 10);
}

bool chb_behaviour_find(chb_document *self, chb_node *node, const char *name, uint32_t *index) {
    const scene_entity *entity = chb_node_require(self, node);
    if (!entity) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene_part_count(entity); i++)
        if (chb_behaviour_is_named(entity, i, name) && !count++) *index = i;
    if (count == 1) return true;
    if (!count) return REFUSE(self, "%s has no behaviour '%s'", chb_node_describe(self, node), name);
    return REFUSE(self, "%s has %u behaviours '%s': choose one, as '%s#1'", chb_node_describe(self, node), count, name,
                  name);
}

bool chb_document_attach(chb_document *self, chb_node *entity, const char *class_name) {
    if (!chb_node_require(self, entity)) return false;
    chb_codec *codec = &self->scene->checker;
    const chb_type *type = codec->registry ? chb_find_saved_type(codec->registry, class_name) : NULL;
    if (!type) return REFUSE(self, "cannot attach it: there is no class named '%s'", class_name);
    const bool is_component = chb_type_is_a(type, &chb_component_type);
    if (!chb_check_attachable(codec, type, is_component)) return REFUSE(self, "cannot attach it: %s", codec->problem);
    json_object *part = json_object_new_object(), *draft = chb_edit_draft(self, entity);
    chb_stamp_class(part, type);
    chb_json_add_list(part, "fields");
    const char *key = is_component ? "components" : "behaviours";
    if (!json_object_object_get(draft, key)) chb_json_add_list(draft, key);
    json_object_array_add(json_object_object_get(draft, key), part);
    return chb_edit_commit_placement(self, entity, "Attach");
}

bool chb_document_detach(chb_document *self, chb_node *entity, const char *behaviour) {
    uint32_t index = 0;
    if (!chb_behaviour_find(self, entity, behaviour, &index)) return false;
    const scene_behaviour *parts = entity->plan->behaviours;
    if (parts[index].model && chb_entry_is_inherited(parts[index].json))
        return REFUSE(self, "%s has %s from its template, so it cannot be detached here: edit the template",
                      chb_node_describe(self, entity), behaviour);
    const uint32_t count = scene_part_count(entity->plan);
    scene_entity remaining = {.behaviours = chb_arena_copy(&self->scratch, parts, count * sizeof *parts),
                              .behaviour_count = count - 1};
    remaining.behaviours[index] = parts[count - 1];
    chb_edit_release(self, (chb_nodes){&entity, 1, 1}, &remaining);
    json_object *list = chb_draft_list(chb_edit_draft(self, entity), &index);
    json_object_array_del_idx(list, index, 1);
    return chb_edit_commit_placement(self, entity, "Detach");
}

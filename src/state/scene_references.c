/* Reading references to a scene's entities. */
#include "state/numbers.h"
#include "state/requirements.h"
#include "state/scene_plan.h"

#include <inttypes.h>

bool chb_scene_covers(const chb_type *type) {
    return type == &chb_entity_type || type == &chb_transform_type || chb_type_is_a(type, &chb_behaviour_type) ||
           chb_type_is_a(type, &chb_component_type);
}

scene_entity *chb_scene_find_entity(chb_codec *codec, json_object *json) {
    chb_scene *scene = codec->references.user;
    uint64_t id;
    if (chb_number_from_json(&codec->arena, &chb_uint64_type, json, &id)) {
        chb_codec_expected(codec, "the id of an entity, or null", json);
        return NULL;
    }
    if (scene->referrer && !json_object_is_type(json, json_type_string)) scene->referrer->has_number_for_id = true;
    scene_entity *entity = chb_map_get(&scene->by_id, &id, sizeof id);
    if (entity) return entity;
    scene->has_dangled = true;
    chb_codec_refuse(codec, "no entity has the id %" PRIu64, id);
    return NULL;
}

bool chb_scene_may_refer(const scene_entity *entity, const chb_type *type) {
    if (type == &chb_entity_type || type == &chb_transform_type) return true;
    for (uint32_t i = 0; i < scene_part_count(entity); i++)
        if (!entity->behaviours[i].is_orphan &&
            (!entity->behaviours[i].type || chb_type_is_a(entity->behaviours[i].type, type)))
            return true;
    return false;
}

static bool check_has(chb_codec *codec, const scene_entity *entity, const chb_type *type) {
    return chb_scene_may_refer(entity, type) ||
           chb_codec_refuse(codec, "entity %" PRIu64 " has no %s of class %s", entity->id,
                            chb_type_is_a(type, &chb_component_type) ? "component" : "behaviour", type->name);
}

static bool parse_reference(chb_codec *codec, const chb_type *type, json_object *json, uint32_t *number) {
    chb_scene *scene = codec->references.user;
    scene_entity *entity = json ? chb_scene_find_entity(codec, json) : NULL;
    if (json && !entity) return false;
    const chb_type *required = entity ? chb_field_requirement(codec->registry, codec->field) : NULL;
    if (entity && scene->referrer)
        APPEND(&scene->arena, scene->referrer->references,
               (scene_reference){json, required ? required : type, entity, false});
    *number = chb_scene_number_of(scene, entity);
    if (!entity) return true;
    if (!check_has(codec, entity, type)) return false;
    codec->breaks_requirement = required && !check_has(codec, entity, required);
    return !codec->breaks_requirement;
}

chb_codec chb_scene_reader(chb_scene *scene) {
    return (chb_codec){.registry = scene->registry,
                       .references = {.covers = chb_scene_covers, .parse = parse_reference, .user = scene}};
}

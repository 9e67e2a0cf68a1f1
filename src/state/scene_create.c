/* From a scene's plan to entities. Each stage is done for all of them before the next begins. */
#include "state/scene_plan.h"

static void create_entity(chb_codec *codec, scene_entity *entity) {
    chb_context *cx = codec->context;
    chb_string name = {0};
    const bool has_name = chb_value_read(codec, &chb_string_type, 0, entity->name, &name);
    entity->created = has_name ? chb_scene_create_entity(cx, &name) : (chb_entity){0};
    chb_string_release(cx, &name);
    if (cx->failed) return;
    if (entity->has_id) chb_entity_set_id(cx, &entity->created, entity->id);
    chb_transform *transform = chb_entity_get_transform(cx, &entity->created);
    transform->position = entity->position;
    transform->rotation = entity->rotation;
    transform->scale = entity->scale;
}

static void set_parent(chb_codec *codec, scene_entity *entity) {
    if (entity->parent) chb_entity_set_parent(codec->context, &entity->created, entity->parent->created);
}

static void set_activation(chb_codec *codec, scene_entity *entity) {
    if (!entity->is_active) chb_entity_set_active(codec->context, &entity->created, false);
}

static void create_behaviours(chb_codec *codec, scene_entity *entity) {
    for (uint32_t i = 0; i < entity->behaviour_count; i++) {
        entity->behaviours[i].created = chb_entity_attach(codec->context, &entity->created, entity->behaviours[i].type);
        chb_report_exception(codec->context);
    }
}

static void set_fields(chb_codec *codec, scene_entity *entity) {
    for (uint32_t i = 0; i < entity->behaviour_count; i++) {
        const scene_behaviour *behaviour = &entity->behaviours[i];
        for (uint32_t j = 0; behaviour->created && j < behaviour->field_count; j++) {
            const scene_field *given = &behaviour->fields[j];
            if (given->standing != CHB_BOUND || !given->has_value) continue;
            const chb_field *field = given->field;
            codec->saved_ids = json_object_object_get(given->json, "ids");
            chb_value_read(codec, field->type, field->flags, given->value, (char *)behaviour->created + field->offset);
            chb_report_exception(codec->context);
        }
    }
}

void chb_scene_instantiate(chb_scene *scene, chb_context *cx) {
    static void (*const stages[])(chb_codec *, scene_entity *) = {create_entity, set_parent, set_activation,
                                                                  create_behaviours, set_fields};
    chb_codec codec = chb_scene_reader(scene, cx);
    for (size_t stage = 0; stage < CHB_COUNT(stages); stage++) {
        for (uint32_t i = 0; i < scene->entity_count; i++) {
            stages[stage](&codec, &scene->entities[i]);
            chb_report_exception(cx);
        }
    }
    chb_codec_close(&codec);
    chb_world_start(cx->world);
}

/* References to classes, and spawning a class. */
#include "world/state.h"

static chb_class_ref refer_to(chb_context *cx, const chb_type *type) {
    chb_class_ref self = {0};
    if (!type) return self;
    const char *id = chb_metadata_id(type->metadata);
    self.class_name = chb_string_from_text(cx, type->name);
    if (id) self.class_id = chb_string_from_text(cx, id);
    return self;
}

chb_class_ref chb_class_ref_named(chb_context *cx, const chb_string *name) {
    return refer_to(cx, chb_world_require_class(cx, name));
}

chb_class_ref chb_class_ref_from_key(chb_context *cx, const chb_string *name) {
    return refer_to(cx, chb_string_is_empty(name) ? NULL : chb_world_require_class(cx, name));
}

const chb_type *chb_class_ref_find(chb_context *cx, const chb_class_ref *self) {
    const chb_registry *registry = chb_world_registry(cx);
    if (!registry || chb_string_is_empty(&self->class_name)) return NULL;
    const chb_type *type = chb_registry_find_type_by_id(registry, chb_string_text(&self->class_id));
    if (!type) type = chb_registry_find_type(registry, chb_string_text(&self->class_name));
    return type ? type : chb_registry_find_renamed_type(registry, chb_string_text(&self->class_name));
}

bool chb_class_ref_get_valid(chb_context *cx, const chb_class_ref *self) {
    return chb_class_ref_find(cx, self) != NULL;
}

chb_string chb_class_ref_get_name(chb_context *cx, const chb_class_ref *self) {
    const chb_type *type = chb_class_ref_find(cx, self);
    return type ? chb_string_from_text(cx, type->name) : (chb_string){0};
}

bool chb_class_ref_is_a(chb_context *cx, const chb_class_ref *self, const chb_class_ref *other) {
    const chb_type *type = chb_class_ref_find(cx, self), *base = chb_class_ref_find(cx, other);
    return type && base && chb_type_is_a(type, base);
}

bool chb_class_ref_equals(chb_context *cx, const chb_class_ref *self, const chb_class_ref *other) {
    return chb_class_ref_find(cx, self) == chb_class_ref_find(cx, other);
}

static uint32_t name_length(const chb_type *type) {
    uint32_t length = 0;
    while (type->name[length]) length++;
    return length;
}

const chb_scene_data *chb_world_class_template(const chb_world *world, const chb_type *type) {
    if (!world->host.find_template) return NULL;
    chb_context *cx = world->context;
    chb_string name = chb_string_from_text(cx, CHB_CLASS_TEMPLATE_PREFIX);
    chb_string_append_bytes(cx, &name, type->name, name_length(type));
    const chb_scene_data *data =
        cx->failed ? NULL : world->host.find_template(world->host.user, chb_string_text(&name));
    chb_string_release(cx, &name);
    return data;
}

chb_entity chb_scene_spawn_type(chb_context *cx, const chb_type *type, const chb_vector *position, chb_entity parent) {
    const chb_world *world = chb_world_require(cx);
    if (!world || !chb_world_check_class(cx, type, chb_behaviour_obstacle(type))) return (chb_entity){0};
    const chb_scene_data *data = chb_world_class_template(world, type);
    if (cx->failed) return (chb_entity){0};
    if (data) return chb_scene_spawn_data(cx, data, position, parent);
    const chb_part_data part = {.type = type};
    const chb_entity_data root = {
        .name = type->name, .name_length = name_length(type), .scale = chb_unit_scale, .parts = &part, .part_count = 1};
    return chb_scene_spawn_data(cx, &(chb_scene_data){.entities = &root, .entity_count = 1}, position, parent);
}

static chb_entity spawn(chb_context *cx, const chb_class_ref *kind, const chb_vector *position, chb_entity parent) {
    const chb_type *type = chb_class_ref_find(cx, kind);
    if (type) return chb_scene_spawn_type(cx, type, position, parent);
    if (chb_string_is_empty(&kind->class_name))
        chb_raise(cx, "The ClassRef names no class");
    else
        chb_world_require_class(cx, &kind->class_name);
    return (chb_entity){0};
}

chb_entity chb_scene_spawn_class(chb_context *cx, const chb_class_ref *kind, chb_entity parent) {
    return spawn(cx, kind, NULL, parent);
}

chb_entity chb_scene_spawn_class_at(chb_context *cx, const chb_class_ref *kind, chb_vector position,
                                    chb_entity parent) {
    return spawn(cx, kind, &position, parent);
}

chb_behaviour *chb_scene_spawn_script(chb_context *cx, chb_vector position, const chb_string *name) {
    const chb_type *type = chb_world_require_class(cx, name);
    const chb_entity root = type ? chb_scene_spawn_type(cx, type, &position, (chb_entity){0}) : (chb_entity){0};
    return chb_entity_get_valid(cx, &root) ? chb_entity_find_behaviour(cx, &root, type) : NULL;
}

/* <cherub/search.h> */
#include "world/state.h"

#include <cherub/search.h>

static chb_object *create_list(chb_context *cx) {
    return chb_array_create(cx, chb_entity_children_function.result.type);
}

static chb_array *finish_list(chb_context *cx, chb_object *list) {
    if (!cx->failed) return (chb_array *)list;
    chb_release(cx, list);
    return NULL;
}

chb_array *chb_entity_children(chb_context *cx, const chb_entity *self) {
    const world_record *record = chb_world_require_record(cx, self);
    if (!record) return NULL;
    chb_object *list = create_list(cx);
    for (uint32_t index = record->first_child; index && !cx->failed; index = chb_world_next_sibling(cx->world, index)) {
        const chb_entity child = chb_world_entity_at(cx->world, index);
        chb_array_insert_last(cx, list, list->type, &child);
    }
    return finish_list(cx, list);
}

chb_entity chb_entity_find_child(chb_context *cx, const chb_entity *self, const chb_string *name) {
    const world_record *record = chb_world_require_record(cx, self);
    if (!record) return (chb_entity){0};
    const chb_world *world = cx->world;
    uint32_t index = record->first_child;
    while (index && !chb_string_equals(&world->records[index].name, name))
        index = chb_world_next_in_tree(world, self->index, index, true);
    return chb_world_entity_at(world, index);
}

chb_behaviour *chb_scene_find_script(chb_context *cx, const chb_string *name) {
    const chb_type *type = chb_world_require(cx) ? chb_world_require_class(cx, name) : NULL;
    if (!type) return NULL;
    CHB_EACH_ENTITY (entity, cx->world) {
        chb_behaviour *found = chb_entity_find_behaviour(cx, &entity, type);
        if (found) return found;
    }
    return NULL;
}

chb_array *chb_scene_find_all_with(chb_context *cx, const chb_string *name) {
    const chb_type *type = chb_world_require(cx) ? chb_world_require_class(cx, name) : NULL;
    if (!type) return NULL;
    chb_object *list = create_list(cx);
    CHB_EACH_ENTITY (entity, cx->world) {
        if (cx->failed) break;
        if (chb_entity_find_behaviour(cx, &entity, type) || chb_entity_find_component(cx, &entity, type))
            chb_array_insert_last(cx, list, list->type, &entity);
    }
    return finish_list(cx, list);
}

/* Components: the data that an entity carries, at most one of each class. */
#include "world/state.h"

const char *chb_component_obstacle(const chb_type *type) {
    return chb_type_is_a(type, &chb_component_type) ? chb_class_obstacle(type) : "does not extend Component";
}

/* The link that leads to the first component that is a `type`, or else the null at the end. */
static chb_component **find_link(world_record *record, const chb_type *type) {
    chb_component **link = &record->first_component;
    while (*link && !(type && chb_object_cast(&(*link)->base.object, type))) link = &(*link)->next;
    return link;
}

static chb_component **find_exact_link(world_record *record, const chb_type *type) {
    chb_component **link = &record->first_component;
    while (*link && (*link)->base.object.type != type) link = &(*link)->next;
    return link;
}

chb_component *chb_entity_find_component(chb_context *cx, const chb_entity *self, const chb_type *type) {
    world_record *record = chb_world_require_record(cx, self);
    return record ? *find_link(record, type) : NULL;
}

chb_component *chb_entity_attach_component(chb_context *cx, const chb_entity *self, const chb_type *type) {
    const chb_entity entity = *self;
    world_record *record = chb_world_require_living(cx, &entity, "component");
    if (!record || !chb_world_check_class(cx, type, chb_component_obstacle(type))) return NULL;
    chb_component *component = *find_exact_link(record, type);
    if (!component) {
        chb_component *made = (chb_component *)chb_class_create(cx, type);
        /* The constructor may have destroyed the entity, or given it such a component. */
        record = made ? chb_world_require_living(cx, &entity, "component") : NULL;
        chb_component **link = record ? find_exact_link(record, type) : NULL;
        if (!link || *link) {
            component = link ? *link : NULL;
            chb_retain((chb_object *)component);
            chb_release(cx, (chb_object *)made);
            return component;
        }
        made->owner = entity;
        component = *link = made;
    }
    chb_retain(&component->base.object);
    return component;
}

chb_component *chb_entity_detach_component(chb_context *cx, const chb_entity *self, const chb_type *type) {
    world_record *record = chb_world_require_record(cx, self);
    chb_component **link = record ? find_link(record, type) : NULL, *component = link ? *link : NULL;
    if (!component) return NULL;
    *link = component->next;
    component->next = NULL;
    component->owner = (chb_entity){0};
    chb_note_move(&component->base.object);
    return component;
}

chb_component *chb_entity_get_component(chb_context *cx, const chb_entity *self, const chb_string *name) {
    return chb_entity_find_component(cx, self, chb_world_find_class(cx, name));
}

chb_component *chb_entity_add_component(chb_context *cx, const chb_entity *self, const chb_string *name) {
    const chb_type *type = chb_world_require_record(cx, self) ? chb_world_require_class(cx, name) : NULL;
    return type ? chb_entity_attach_component(cx, self, type) : NULL;
}

chb_component *chb_entity_remove_component(chb_context *cx, const chb_entity *self, const chb_string *name) {
    return chb_entity_detach_component(cx, self, chb_world_find_class(cx, name));
}

uint32_t chb_entity_get_component_count(chb_context *cx, const chb_entity *self) {
    uint32_t count = 0;
    for (const chb_component *each = chb_entity_find_component(cx, self, &chb_component_type); each; each = each->next)
        count++;
    return count;
}

chb_component *chb_entity_component_at(chb_context *cx, const chb_entity *self, uint32_t index) {
    chb_component *component = chb_entity_find_component(cx, self, &chb_component_type);
    while (component && index--) component = component->next;
    if (!component) chb_raise_fault(cx, CHB_FAULT_INDEX);
    return component;
}

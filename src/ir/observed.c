#include "ir/observed.h"

#include <cherub/runtime.h>

typedef LIST(const chb_type *) type_list;

typedef struct search {
    chb_arena *arena;
    ir_observed observed;
    chb_map holders; /* from a type to the type_list of those that are observed if it is */
    chb_map weak_targets;
    type_list pending;
} search;

/* Arrays stand for their elements, and all that can hold any object for one another. */
static const chb_type *representative(const chb_type *type) {
    while (type->kind == CHB_KIND_ARRAY && type->element) type = type->element;
    bool holds_anything = type->kind == CHB_KIND_DICTIONARY || type->kind == CHB_KIND_DELEGATE || type->visit;
    return holds_anything ? &chb_object_type : type;
}

bool ir_is_observed(const ir_observed *observed, const chb_type *type) {
    return observed->types.count && chb_map_get_pointer(&observed->types, representative(type));
}

static void mark(search *s, const chb_type *type) {
    if (ir_is_observed(&s->observed, type)) return;
    chb_map_set_pointer(s->arena, &s->observed.types, type, type);
    APPEND(s->arena, s->pending, type);
}

static void add_holder(search *s, const chb_type *held, const chb_type *holder) {
    if (!chb_type_is_counted(held)) return;
    held = representative(held);
    type_list *holders = chb_map_get_pointer(&s->holders, held);
    if (!holders) chb_map_set_pointer(s->arena, &s->holders, held, holders = NEW(s->arena, type_list));
    APPEND(s->arena, *holders, holder);
}

static void mark_if_watched(search *s, const chb_type *type) {
    if (type->kind != CHB_KIND_CLASS) return;
    for (const chb_type *base = type; base; base = base->parent) {
        bool has_destructor = base->destructor && !(base->destructor->flags & CHB_FUNCTION_CONTAINED);
        /* A library may point into such an object for as long as a script's variable holds it. */
        if (has_destructor || base->release || chb_map_get_pointer(&s->weak_targets, base)) mark(s, type);
    }
    for (uint32_t i = 0; i < type->interface_count; i++)
        if (chb_map_get_pointer(&s->weak_targets, type->interfaces[i].interface_type)) mark(s, type);
}

static void link_type(search *s, const chb_type *type) {
    if (type->kind != CHB_KIND_CLASS && type->kind != CHB_KIND_VALUE) return;
    if (type->parent) add_holder(s, type, type->parent);
    for (uint32_t i = 0; i < type->interface_count; i++) add_holder(s, type, type->interfaces[i].interface_type);
    for (const chb_type *base = type; base; base = base->parent)
        for (uint32_t i = 0; i < base->field_count; i++) add_holder(s, base->fields[i].type, type);
}

static void visit_types(search *s, const ir_module *module, void (*visit)(search *, const chb_type *)) {
    FOR_EACH (i, module->types) visit(s, module->types.items[i]);
    for (uint32_t m = 0; m < module->import_count; m++)
        for (uint32_t i = 0; i < module->imports[m]->type_count; i++) visit(s, module->imports[m]->types[i]);
}

static void note_weak_target(search *s, const chb_type *type) {
    if (type->instance_of != &chb_weakref_type && type->instance_of != &chb_const_weakref_type) return;
    chb_map_set_pointer(s->arena, &s->weak_targets, type->element, type);
    mark(s, representative(type->element));
}

ir_observed ir_find_observed(const ir_module *module, chb_arena *arena) {
    search s = {.arena = arena};
    visit_types(&s, module, note_weak_target);
    visit_types(&s, module, mark_if_watched);
    if (!s.pending.count) return s.observed;
    mark(&s, &chb_object_type);
    visit_types(&s, module, link_type);
    while (s.pending.count) {
        const type_list *holders = chb_map_get_pointer(&s.holders, s.pending.items[--s.pending.count]);
        for (uint32_t i = 0; holders && i < holders->count; i++) mark(&s, holders->items[i]);
    }
    return s.observed;
}

/* What a type gets from its functions and its parent: the vtable, the hooks and the flags. */
#include "lang/c/model.h"

#include <string.h>

static bool same_signature(c_model *model, const chb_function *a, const chb_function *b) {
    return a->result.type == b->result.type && a->result.flags == b->result.flags &&
           strcmp(c_signature_key(model, NULL, a), c_signature_key(model, NULL, b)) == 0;
}

static const chb_function *find_event(const c_type *type, const char *name) {
    FOR_EACH (i, type->vtable)
        if (strcmp(type->vtable.items[i]->name, name) == 0) return type->vtable.items[i];
    return NULL;
}

static void override_event(c_model *model, c_type *type, chb_function *function, const chb_function *event) {
    const c_declaration *declaration = c_function_of(function)->declaration;
    const c_declaration *original = c_function_of(event)->declaration;
    const char *problem = NULL;
    if (event->owner == function->owner)
        problem = "events cannot be overloaded";
    else if (!(function->flags & CHB_FUNCTION_OVERRIDE))
        problem = "mark it CHB_EVENT(Override), or rename it";
    else if (event->flags & CHB_FUNCTION_FINAL)
        problem = "that event is Final";
    else if (!same_signature(model, function, event))
        problem = "an override must have the same parameters and result";
    if (problem)
        c_error(model, declaration, "'%s' has the name of the event %s::%s (%s:%u): %s", declaration->name,
                event->owner->name, event->name, original->location.file, original->location.line, problem);
    function->slot = event->slot;
    if (!problem) type->vtable.items[event->slot] = function;
}

static void check_hides_nothing(c_model *model, const c_type *type, const chb_function *function) {
    const c_declaration *declaration = c_function_of(function)->declaration;
    for (const c_type *ancestor = type->parent; ancestor; ancestor = ancestor->parent)
        if (chb_map_get_text(&model->claims, c_signature_key(model, &ancestor->descriptor, function)))
            c_error(model, declaration, "'%s' would hide %s::%s, which is not an event and cannot be overridden",
                    declaration->name, ancestor->descriptor.name, function->name);
}

static void add_method(c_model *model, c_type *type, chb_function *function) {
    const c_declaration *declaration = c_function_of(function)->declaration;
    const chb_function *event = find_event(type, function->name);
    if (event) {
        override_event(model, type, function, event);
    } else if (function->flags & CHB_FUNCTION_OVERRIDE) {
        c_error(model, declaration, "'%s' is marked Override, but no parent of '%s' has an event '%s'",
                declaration->name, type->descriptor.name, function->name);
    } else {
        check_hides_nothing(model, type, function);
        if (!(function->flags & CHB_FUNCTION_EVENT)) return;
        function->slot = type->vtable.count;
        APPEND(model->arena, type->vtable, function);
    }
}

chb_function *c_add_hook(c_model *model, c_type *type, const char *verb) {
    c_function *hook = NEW(model->arena, c_function);
    const char *c_name = chb_arena_format(model->arena, "chb_%s_%s", verb, type->declaration->name);
    hook->descriptor = (chb_function){.name = type->descriptor.name,
                                      .c_name = c_name,
                                      .symbol = c_symbol(model, c_name, "function"),
                                      .owner = &type->descriptor,
                                      .flags = CHB_FUNCTION_TAKES_CONTEXT};
    APPEND(model->arena, model->functions, hook);
    return &hook->descriptor;
}

static bool has_array(const chb_type *type) {
    for (; type; type = type->parent)
        for (uint32_t i = 0; i < type->field_count; i++)
            if (type->fields[i].type->kind == CHB_KIND_ARRAY) return true;
    return false;
}

static void add_hooks(c_model *model, c_type *type) {
    chb_type *descriptor = &type->descriptor;
    chb_function *initialise = c_add_hook(model, type, "initialise");
    const chb_parameter self = {.name = "self", .type = descriptor};
    initialise->name = "initialise";
    initialise->flags |=
        CHB_FUNCTION_METHOD | CHB_FUNCTION_CONTAINED | (has_array(descriptor) ? 0 : CHB_FUNCTION_NEVER_FAILS);
    initialise->parameters = chb_arena_copy(model->arena, &self, sizeof self);
    initialise->parameter_count = 1;
    initialise->result.type = &chb_void_type;
    descriptor->initialise = initialise;
    if (descriptor->flags & CHB_TYPE_ABSTRACT) return;
    chb_function *create = c_add_hook(model, type, "create");
    create->flags |= CHB_FUNCTION_CONSTRUCTOR;
    create->result = (chb_parameter){.type = descriptor, .flags = CHB_HANDLE | CHB_OWNED};
    descriptor->create = create;
}

static void finish_class(c_model *model, c_type *type) {
    chb_type *descriptor = &type->descriptor;
    if (type->parent) {
        FOR_EACH (i, type->parent->vtable) APPEND(model->arena, type->vtable, type->parent->vtable.items[i]);
        descriptor->flags |= descriptor->parent->flags & CHB_TYPE_CYCLIC;
        if (!descriptor->guard) descriptor->guard = descriptor->parent->guard;
    }
    FOR_EACH (i, type->functions) add_method(model, type, (chb_function *)type->functions.items[i]);
    FOR_EACH (i, type->vtable)
        if (type->vtable.items[i]->flags & CHB_FUNCTION_ABSTRACT) descriptor->flags |= CHB_TYPE_ABSTRACT;
    /* Any handle may lead back, through a child that a script defines. */
    if (type->holds_handles) descriptor->flags |= CHB_TYPE_CYCLIC;
    descriptor->vtable = type->vtable.items;
    descriptor->vtable_count = type->vtable.count;
    add_hooks(model, type);
}

/* Its `vtable` only lists the events for their macros. */
static void finish_interface(c_model *model, c_type *type) {
    FOR_EACH (i, type->functions) {
        chb_function *function = (chb_function *)type->functions.items[i];
        const c_declaration *declaration = c_function_of(function)->declaration;
        if (!(function->flags & CHB_FUNCTION_ABSTRACT))
            c_error(model, declaration, "'%s' belongs to an Interface, so it must be a CHB_EVENT(Abstract)",
                    declaration->name);
        add_method(model, type, function);
    }
}

static bool compares(const chb_function *function, const char *name, const chb_type *result) {
    return strcmp(function->name, name) == 0 && function->result.type == result && function->parameter_count == 2 &&
           function->parameters[0].type == function->owner && function->parameters[1].type == function->owner &&
           !(function->parameters[1].flags & CHB_OUT);
}

void c_finish_type(c_model *model, c_type *type) {
    chb_type *descriptor = &type->descriptor;
    if (type->target) c_finish_hosted(model, type);
    descriptor->functions = type->functions.items;
    descriptor->function_count = type->functions.count;
    FOR_EACH (i, type->functions) {
        const chb_function *function = type->functions.items[i];
        if (compares(function, "opEquals", &chb_bool_type) || compares(function, "==", &chb_bool_type))
            descriptor->equals = function;
        if (compares(function, "opCmp", &chb_int32_type) || compares(function, "<=>", &chb_int32_type))
            descriptor->compare = function;
    }
    if (descriptor->kind == CHB_KIND_CLASS && !type->target) finish_class(model, type);
    if (descriptor->kind == CHB_KIND_INTERFACE) finish_interface(model, type);
    if (!descriptor->to_key != !descriptor->from_key ||
        (descriptor->to_key && descriptor->to_key->result.type != descriptor->from_key->parameters[0].type))
        c_error(model, type->declaration, "'%s' needs both a ToKey and a FromKey, with one type of key",
                type->declaration->name);
}

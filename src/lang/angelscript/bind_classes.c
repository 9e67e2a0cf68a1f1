/* Lays out script classes and builds their vtables, on top of those of their C parents. */
#include "lang/angelscript/bind.h"

#include <cherub/object.h>

typedef LIST(const chb_function *) function_list;

typedef struct builder {
    as_binder *binder;
    saved_class *class;
    const saved_class *parent;
    chb_type *type;
    function_list vtable, functions;
} builder;

static const char *title_of(as_binder *b, const saved_class *class, const char *member) {
    return as_qualify(b->arena, class->type->bound->name, member);
}

static void bind_stub_constructors(as_binder *b, const saved_class *class) {
    const chb_type *type = class->type->bound, *initialised = type;
    while (initialised && !initialised->initialise) initialised = initialised->parent;
    const chb_function *create = type->create;
    for (uint32_t i = 0; i < type->function_count && !create; i++)
        if ((type->functions[i]->flags & CHB_FUNCTION_CONSTRUCTOR) && !type->functions[i]->parameter_count)
            create = type->functions[i];
    FOR_EACH (i, class->constructors) {
        saved_function *constructor = class->constructors.items[i];
        const chb_function *factory = as_origin_of(b->unit, constructor->body->place)->function;
        as_binding *binding = as_bind_stub(b, constructor, initialised ? initialised->initialise : NULL);
        if (factory) binding->obstacle = "a constructor that is written in C cannot build a script's object";
        binding = as_bind_stub(b, class->factories.items[i], factory ? factory : create);
        if (!binding->descriptor) binding->obstacle = "the class has no default constructor";
    }
}

static void bind_stub_class(as_binder *b, saved_class *class) {
    bind_stub_constructors(b, class);
    FOR_EACH (i, class->methods) {
        saved_function *method = class->vtable.items[i];
        const chb_function *function = as_origin_of(b->unit, method->body->place)->function;
        if (!method->binding && function) as_bind_stub(b, method, function);
        if (!method->binding) as_define_function(b, method, method->name, title_of(b, class, method->name));
        class->binding->slots[i] = function && (function->flags & CHB_FUNCTION_EVENT) ? function->slot : AS_NO_SLOT;
    }
}

static chb_location location_of(const builder *c, const chb_function *function) {
    return (function->metadata ? function->metadata : c->type->metadata)->location;
}

static const chb_type *c_ancestor(const builder *c) {
    const chb_type *type = c->type;
    while (type && !as_import_of(c->binder->unit->imports, type)) type = type->parent;
    return type;
}

/* The compiler sees a read-only property as an accessor, and would let it hide the field. */
static void refuse_taken_name(builder *c, const chb_field *field) {
    const chb_type *ancestor = c_ancestor(c);
    const chb_field *taken = ancestor ? as_find_field(c->binder, ancestor, field->name) : NULL;
    if (taken && as_field_is_visible(c->binder->unit->imports, taken))
        as_bind_error(c->binder, field->metadata->location, "%s already has the field '%s', from %s", c->type->name,
                      field->name, taken->owner->name);
}

static bool has_initialiser(const as_declaration *field) {
    if (!field || field->kind != AS_DECLARES_VARIABLE) return false;
    const as_token *next = field->name_token + 1;
    return next->kind == '(' || (next->kind == '=' && !as_token_is(next + 1, "null"));
}

static void define_fields(builder *c) {
    chb_type *type = c->type;
    chb_field *fields = NEW_ARRAY(c->binder->arena, chb_field, c->class->fields.count);
    uint32_t size = type->parent ? type->parent->size : sizeof(chb_object);
    type->alignment = type->parent ? type->parent->alignment : _Alignof(chb_object);
    FOR_EACH (i, c->class->fields) {
        chb_field *field = &fields[i];
        field->owner = type;
        as_place_field(c->binder, field, &c->class->fields.items[i], &size);
        const as_declaration *declaration = as_declaration_of_member(c->binder, type->name, field->name);
        field->metadata = as_metadata(c->binder, declaration, title_of(c->binder, c->class, field->name));
        if (has_initialiser(declaration)) field->flags |= CHB_COMPUTED; /* until lowering finds it constant */
        refuse_taken_name(c, field);
        uint32_t alignment = chb_type_stored_alignment(field->type);
        if (alignment > type->alignment) type->alignment = alignment;
    }
    type->fields = fields;
    type->field_count = c->class->fields.count;
    type->size = (size + type->alignment - 1) / type->alignment * type->alignment;
}

static void define_constructors(builder *c) {
    as_binder *b = c->binder;
    const char *name = as_bare_name(c->type->name), *title = title_of(b, c->class, name);
    const char *creation = chb_arena_format(b->arena, "the creation of %s", c->type->name);
    FOR_EACH (i, c->class->constructors) {
        const chb_function *body = as_define_function(b, c->class->constructors.items[i], name, title);
        chb_function *factory = as_define_function(b, c->class->factories.items[i], name, creation);
        factory->owner = c->type;
        factory->flags |= CHB_FUNCTION_CONSTRUCTOR | (body->flags & (CHB_FUNCTION_PRIVATE | CHB_FUNCTION_PROTECTED));
        factory->metadata = body->metadata;
        if (c->class->is_abstract) continue;
        APPEND(b->arena, c->functions, factory);
        if (!factory->parameter_count) c->type->create = factory;
    }
    saved_function *destructor = c->class->destructor;
    if (destructor)
        c->type->destructor =
            as_define_function(b, destructor, destructor->name, title_of(b, c->class, destructor->name));
}

/* Such a method would never be called, which is hard to find out by running it. */
static void refuse_near_miss(builder *c, const chb_function *method) {
    const chb_type *ancestor = c_ancestor(c);
    for (uint32_t i = 0; ancestor && i < ancestor->vtable_count; i++) {
        const chb_function *event = ancestor->vtable[i];
        if (!event || !as_same_text(event->name, method->name)) continue;
        as_speller speller = {.text = {.arena = c->binder->arena}};
        as_spell_function(&speller, event, event->name);
        as_bind_error(c->binder, location_of(c, method), "'%s' is an event of %s, and must be declared as '%s'",
                      method->name, event->owner->name, speller.text.data);
        return;
    }
}

/* Lua has one method for each name, so it would never call an overload. */
static void refuse_overload_of_lua(builder *c, const chb_function *method) {
    for (const chb_type *type = c->type->parent; type; type = type->parent) {
        for (uint32_t i = 0; type->provider && as_same_text(type->provider, "lua") && i < type->function_count; i++) {
            const chb_function *other = type->functions[i];
            if (!(other->flags & CHB_FUNCTION_METHOD) || !as_same_text(other->name, method->name)) continue;
            as_speller speller = {.text = {.arena = c->binder->arena}};
            as_spell_function(&speller, other, other->name);
            as_bind_error(c->binder, location_of(c, method), "'%s' is a method of %s, and must be declared as '%s'",
                          method->name, type->name, speller.text.data);
            return;
        }
    }
}

static uint32_t overridden_slot(builder *c, const chb_function *method, uint32_t index) {
    const chb_function *overridden = c->parent->vtable.items[index]->binding->descriptor;
    uint32_t slot = c->parent->binding->slots[index];
    if (slot == AS_NO_SLOT)
        as_bind_error(c->binder, location_of(c, method), "'%s' of %s is not an event, so it cannot be overridden",
                      method->name, overridden->owner->name);
    else if (overridden->flags & CHB_FUNCTION_FINAL)
        as_bind_error(c->binder, location_of(c, method), "'%s' is final in %s, so it cannot be overridden",
                      method->name, overridden->owner->name);
    return slot;
}

static void define_method(builder *c, uint32_t index) {
    as_binder *b = c->binder;
    saved_function *saved = c->class->vtable.items[index];
    chb_function *method = as_define_function(b, saved, saved->name, title_of(b, c->class, saved->name));
    APPEND(b->arena, c->functions, method);
    method->flags |= CHB_FUNCTION_EVENT;
    if (c->parent && index < c->parent->methods.count) {
        method->flags |= CHB_FUNCTION_OVERRIDE;
        method->slot = overridden_slot(c, method, index);
        if (method->slot != AS_NO_SLOT) c->vtable.items[method->slot] = method;
    } else {
        refuse_near_miss(c, method);
        if (!c->binder->has_failed && !as_same_text(method->name, "new")) refuse_overload_of_lua(c, method);
        method->slot = c->vtable.count;
        APPEND(b->arena, c->vtable, method);
    }
    c->class->binding->slots[index] = method->slot;
}

static void define_methods(builder *c) {
    const chb_type *parent = c->type->parent;
    for (uint32_t i = 0; parent && i < parent->vtable_count; i++)
        APPEND(c->binder->arena, c->vtable, parent->vtable[i]);
    FOR_EACH (i, c->class->methods) {
        if (c->class->vtable.items[i]->owner == c->class->type)
            define_method(c, i);
        else
            c->class->binding->slots[i] = c->parent->binding->slots[i];
    }
    for (uint32_t i = 0; i < c->vtable.count && !c->class->is_abstract && !c->binder->unit->only_declares; i++) {
        const chb_function *event = c->vtable.items[i];
        if (event && (event->flags & CHB_FUNCTION_ABSTRACT))
            as_bind_error(c->binder, c->type->metadata->location,
                          "%s must override the abstract event '%s' of %s, or be declared abstract", c->type->name,
                          event->name, event->owner->name);
    }
}

/* An inherited interface keeps its run of slots, whose methods may since have been overridden. */
static uint32_t implement(builder *c, saved_implementation saved) {
    const chb_type *interface_type = saved.interface_type->bound, *parent = c->type->parent;
    uint32_t first = c->vtable.count;
    for (uint32_t i = 0; parent && i < parent->interface_count; i++)
        if (parent->interfaces[i].interface_type == interface_type) first = parent->interfaces[i].first_slot;
    const as_imports *imports = c->binder->unit->imports;
    for (uint32_t i = 0, next = saved.first_index; i < interface_type->function_count; i++) {
        if (first + i == c->vtable.count) APPEND(c->binder->arena, c->vtable, interface_type->functions[i]);
        if (as_import_of(imports, interface_type) && !as_function_is_visible(imports, interface_type->functions[i]))
            continue;
        saved_function *method = c->class->vtable.items[next++];
        c->vtable.items[first + i] = method->binding->descriptor;
        as_want_body(c->binder, method);
    }
    return first;
}

static void define_interfaces(builder *c) {
    as_binder *b = c->binder;
    chb_implementation *interfaces = NEW_ARRAY(b->arena, chb_implementation, c->class->interfaces.count);
    c->type->interfaces = interfaces;
    FOR_EACH (i, c->class->interfaces) {
        saved_implementation saved = c->class->interfaces.items[i];
        const chb_type *type = as_bind_type(b, saved.interface_type);
        if (type->kind == CHB_KIND_INTERFACE) {
            if (saved.interface_type->declaration) as_define_class(b, saved.interface_type->declaration);
            uint32_t first_slot = c->type->kind == CHB_KIND_CLASS ? implement(c, saved) : 0;
            interfaces[c->type->interface_count++] = (chb_implementation){type, first_slot};
        } else if (!chb_type_is_a(c->type, type)) {
            as_bind_error(b, c->type->metadata->location, "%s must extend %s to use a mixin of it", c->type->name,
                          type->name);
        }
    }
}

static void define_interface_methods(builder *c) {
    FOR_EACH (i, c->class->methods) {
        saved_function *saved = c->class->methods.items[i];
        if (saved->owner != c->class->type) continue;
        chb_function *method =
            as_define_function(c->binder, saved, saved->name, title_of(c->binder, c->class, saved->name));
        method->flags |= CHB_FUNCTION_EVENT | CHB_FUNCTION_ABSTRACT;
        method->slot = c->functions.count;
        APPEND(c->binder->arena, c->functions, method);
    }
}

/* Whether its only parameter is an object of exactly this class, by reference or by handle. */
static bool takes_own_type(const builder *c, const saved_function *method) {
    if (method->parameter_count != 1 || method->parameters[0].use->type->bound != c->type) return false;
    return method->parameters[0].use->is_handle != ((method->parameters[0].direction & AS_IN) != 0);
}

/* As the stock containers choose: there must be exactly one that fits. */
static const chb_function *find_comparison(builder *c, const char *name, const chb_type *result, uint32_t ambiguous) {
    const chb_function *found = NULL;
    FOR_EACH (i, c->class->methods) {
        const saved_function *method = (c->class->vtable.count ? c->class->vtable : c->class->methods).items[i];
        if (!as_same_text(method->name, name) || !takes_own_type(c, method)) continue;
        if (method->result->type->bound != result || method->result->is_reference) continue;
        if (found) return c->type->flags |= ambiguous, NULL;
        found = method->binding->descriptor;
    }
    return found;
}

static void choose_hooks(builder *c) {
    c->type->compare = find_comparison(c, "opCmp", &chb_int32_type, CHB_TYPE_MANY_COMPARES);
    c->type->equals = find_comparison(c, "opEquals", &chb_bool_type, CHB_TYPE_MANY_EQUALS);
    for (uint32_t i = 0; i < c->class->methods.count && c->type->kind == CHB_KIND_CLASS; i++) {
        const saved_function *method = c->class->vtable.items[i];
        if (method->owner == c->class->type && as_same_text(method->name, "opAssign") && takes_own_type(c, method) &&
            !method->parameters[0].use->is_handle)
            c->type->assign = method->binding->descriptor;
    }
}

static void define_script_class(builder *c) {
    chb_type *type = c->type;
    if (c->parent) {
        type->parent = c->parent->type->bound;
        type->guard = type->parent->guard;
        if (type->parent->flags & CHB_TYPE_FINAL)
            as_bind_error(c->binder, type->metadata->location, "%s cannot extend %s, which is not Blueprintable",
                          type->name, type->parent->name);
    }
    define_fields(c);
    define_constructors(c);
    define_methods(c);
}

void as_define_class(as_binder *b, saved_class *class) {
    as_class *binding = class->binding;
    if (binding->is_defined) return;
    binding->is_defined = true;
    binding->slots = NEW_ARRAY(b->arena, uint32_t, class->methods.count);
    saved_class *parent = class->parent ? class->parent->declaration : NULL;
    if (parent) as_define_class(b, parent);
    if (!binding->own) {
        bind_stub_class(b, class);
        return;
    }
    builder c = {.binder = b, .class = class, .parent = parent, .type = binding->own};
    if (class->kind == CHB_KIND_CLASS) define_script_class(&c);
    if (class->kind == CHB_KIND_INTERFACE) define_interface_methods(&c);
    define_interfaces(&c);
    choose_hooks(&c);
    c.type->functions = c.functions.items;
    c.type->function_count = c.functions.count;
    c.type->vtable = c.vtable.items;
    c.type->vtable_count = c.vtable.count;
    APPEND(b->arena, b->program->module->types, c.type);
}

/* The members of classes. Lua sees an object as its most derived class, so a member that the static type lacks, or that
 * a child replaces, is found by testing for each class that has one. */
#include "lang/lua/typed/lowering.h"

#include <stdlib.h>

const chb_type *typed_registry_type(const value *one) {
    return one->type.family ? one->type.family->type : one->type.object;
}

static const lua_function *own_function(const lua_class *class, const char *name) {
    for (uint32_t i = class->functions.count; i-- > 0;)
        if (typed_same(class->functions.items[i]->name, name)) return class->functions.items[i];
    return NULL;
}

/* Of the class's table, or with `is_of_objects`, a field that it does not declare. It has no name until it is set. */
static slot *slot_named(lowering *l, const lua_class *class, const char *name, bool is_of_objects) {
    const chb_bytes *text = typed_c_text(l, name).text;
    return NOTE(l, is_of_objects ? (const void *)class->type : class, text, slot);
}

static void start_slot(lowering *l, slot *holder, const lua_class *class, const char *name) {
    if (holder->name) return;
    holder->name = typed_c_text(l, name).text->data;
    holder->prefix = class->name;
    typed_widen(l, holder, &(inferred){.kinds = MAY(NIL)});
    typed_add_definer(l->whole, name, class->type);
}

/* It has the undeclared fields of all its descendants, so that they agree. */
static const lua_class *eldest_lua_class(lowering *l, const chb_type *type) {
    const lua_class *eldest = NULL;
    for (; type; type = type->parent)
        if (lua_class_of(l->whole->program, type)) eldest = lua_class_of(l->whole->program, type);
    return eldest;
}

/* Offers the value unless it is nil. Then the code goes on. */
static void try_slot(lowering *l, merge *ways, const ir_operand *root, slot *holder) {
    if (!holder->name) return;
    typed_learn(l, &holder->is_read, true);
    typed_offer_unless_nil(l, ways, typed_load(l, root, holder));
}

static const value *method_of(lowering *l, const chb_type *type, const char *name, bool is_virtual) {
    const function_list methods = typed_methods_named(l, type, name, "");
    if (!methods.count) return NULL;
    symbol *method =
        typed_add_symbol(l->whole, chb_arena_format(l->arena, "%s%s%s", type->name, is_virtual ? ":" : "::", name));
    method->functions = methods;
    method->is_virtual = is_virtual;
    return typed_symbol(l, method);
}

static const value *function_of(lowering *l, const lua_function *function) {
    return typed_symbol(l, typed_closure_of(l->whole, function->file, function->node, function->title)->symbol);
}

static bool declares_method(const chb_type *type, const char *name) {
    if (type->instance_of || type->kind == CHB_KIND_INTERFACE) return true;
    for (uint32_t i = 0; i < type->function_count; i++)
        if (typed_same(type->functions[i]->name, name)) return true;
    return false;
}

static const value *built_in_member(lowering *l, const chb_type *class, const char *name) {
    if (typed_same(name, "super"))
        return class->parent ? typed_symbol(l, typed_type_symbol(l, class->parent)) : typed_get_symbol(l, "Object");
    return chb_type_is_object(class) ? typed_get_symbol(l, chb_arena_format(l->arena, "Object.%s", name)) : NULL;
}

const value *typed_class_member(lowering *l, const chb_type *class, const char *name, bool is_virtual) {
    merge ways = {0};
    const value *found = NULL;
    for (const chb_type *type = class; type && !found; type = type->parent) {
        const lua_class *written = lua_class_of(l->whole->program, type);
        if (written && own_function(written, name))
            found = function_of(l, own_function(written, name));
        else if (written)
            try_slot(l, &ways, NULL, slot_named(l, written, name, false));
        else if (declares_method(type, name) && !typed_same(name, "new"))
            found = method_of(l, type, name, is_virtual);
    }
    if (!found) found = built_in_member(l, class, name);
    if (!found && !eldest_lua_class(l, class)) return NULL;
    typed_offer(l, &ways, found ? found : typed_of_kind(l, KIND_NIL));
    return typed_merge(l, &ways);
}

void typed_set_class_member(lowering *l, const chb_type *class, const char *name, const value *stored) {
    const lua_class *written = lua_class_of(l->whole->program, class);
    const symbol *function = typed_only_symbol(stored);
    if (function && function->closure && function->closure->declared && function->closure->declared->owner == written &&
        typed_same(function->closure->declared->name, name))
        return;
    if (own_function(written, name) || typed_methods_named(l, class, name, "").count)
        typed_refuse(l, "typed Lua cannot replace the method %s:%s as it runs; keep the function in a field" USE_THE_VM,
                     written->name, name);
    slot *holder = slot_named(l, written, name, false);
    start_slot(l, holder, written, name);
    typed_widen(l, holder, &stored->type);
    /* Most are only the defaults of fields. */
    if (holder->is_read) typed_store(l, NULL, holder, stored);
}

/* Null if it has none. */
static const value *get_own_member(lowering *l, const value *one, const char *name) {
    const chb_type *type = typed_registry_type(one);
    if (typed_has_property(l, type, name)) return typed_get_property(l, one, name);
    const lua_class *eldest = eldest_lua_class(l, type);
    if (!eldest) return typed_class_member(l, type, name, true);
    merge ways = {0};
    const ir_operand root = typed_checked(l, one->parts[PART_OBJECT]);
    try_slot(l, &ways, &root, slot_named(l, eldest, name, true));
    typed_offer(l, &ways, typed_class_member(l, type, name, true));
    return typed_merge(l, &ways);
}

static uint32_t depth_of(const chb_type *type) { return type ? 1 + depth_of(type->parent) : 0; }

/* The children of the type that have such a member of their own, the most derived first. */
static type_list find_definers(lowering *l, const chb_type *type, const char *name) {
    const type_list *all = chb_map_get_text(&l->whole->definers, name);
    type_list found = {0};
    if (!all || type->kind < CHB_KIND_CLASS || type->kind > CHB_KIND_INTERFACE || typed_has_property(l, type, name))
        return found;
    const bool is_inherited = typed_methods_named(l, type, name, "").count;
    FOR_EACH (i, *all) {
        const chb_type *child = all->items[i];
        if (child == type || (type->kind == CHB_KIND_CLASS && !chb_type_is_a(child, type))) continue;
        if (is_inherited && !eldest_lua_class(l, child)) continue;
        APPEND(l->arena, found, child);
        for (uint32_t at = found.count - 1; at > 0 && depth_of(found.items[at - 1]) < depth_of(child); at--)
            found.items[at] = found.items[at - 1], found.items[at - 1] = child;
    }
    return found;
}

static ir_block *if_instance(lowering *l, const value **one, const chb_type *class) {
    const ir_operand cast = typed_cast(l, (*one)->parts[PART_OBJECT], class);
    *one = typed_object(l, cast, class, false);
    return typed_if_set(l, cast);
}

const value *typed_get_member(lowering *l, const value *one, const char *name) {
    const chb_type *type = typed_registry_type(one);
    const type_list definers = find_definers(l, type, name);
    merge ways = {0};
    FOR_EACH (i, definers) {
        const value *child = one;
        ir_block *other = if_instance(l, &child, definers.items[i]);
        const value *member = get_own_member(l, child, name);
        typed_offer(l, &ways, member ? member : typed_of_kind(l, KIND_NIL));
        typed_open(l, other);
    }
    const value *member = get_own_member(l, one, name);
    if (!member && !definers.count && !one->is_one_of_several)
        return typed_refuse(l, "%s has no member '%s'", type->name, name);
    typed_offer(l, &ways, member ? member : typed_of_kind(l, KIND_NIL));
    return typed_merge(l, &ways);
}

slot *typed_plain_member(lowering *l, const value *one, const char *name) {
    const chb_type *type = one->type.object;
    const lua_class *eldest = eldest_lua_class(l, type);
    if (!eldest || typed_has_property(l, type, name) || find_definers(l, type, name).count) return NULL;
    for (const chb_type *each = type; each; each = each->parent) {
        const lua_class *written = lua_class_of(l->whole->program, each);
        if (written && (own_function(written, name) || slot_named(l, written, name, false)->name)) return NULL;
    }
    return typed_methods_named(l, type, name, "").count || built_in_member(l, type, name)
               ? NULL
               : slot_named(l, eldest, name, true);
}

const value *typed_class_metafield(lowering *l, const value *one, const char *name) {
    const chb_type *type = one->type.object;
    const bool may_have = chb_map_get_text(&l->whole->definers, name) &&
                          (eldest_lua_class(l, type) || find_definers(l, type, name).count);
    return may_have ? typed_get_member(l, one, name) : typed_of_kind(l, KIND_NIL);
}

/* A vector that is stored in an object no longer writes to where it was read. */
static const value *detached(lowering *l, const value *stored) {
    const family *kin = stored->type.family ? typed_family_of(&stored->type) : NULL;
    if (!stored->type.values.count && (!kin || (!kin->origins.count && !kin->has_lost_origin))) return stored;
    merge ways = {0};
    EACH_KIND (each, stored)
        typed_offer(l, &ways,
                    each.kind == KIND_VALUE
                        ? typed_from_registry(l, typed_contents(l, each.one), typed_registry_type(each.one), 0)
                        : each.one);
    return typed_merge(l, &ways);
}

static bool set_own_member(lowering *l, const value *one, const char *name, const value *stored) {
    const chb_type *type = typed_registry_type(one);
    if (typed_has_property(l, type, name)) return typed_set_property(l, one, name, stored), true;
    const lua_class *eldest = eldest_lua_class(l, type);
    if (!eldest) return false;
    if (typed_methods_named(l, type, name, "").count)
        typed_refuse(
            l, "typed Lua cannot replace the method %s:%s; keep the function in a field of another name" USE_THE_VM,
            type->name, name);
    slot *holder = slot_named(l, eldest, name, true);
    start_slot(l, holder, eldest, name);
    holder->owner = eldest->type;
    const ir_operand root = typed_checked(l, one->parts[PART_OBJECT]);
    typed_store(l, &root, holder, detached(l, stored));
    return true;
}

void typed_set_member(lowering *l, const value *one, const char *name, const value *stored) {
    const chb_type *type = typed_registry_type(one);
    const type_list definers = find_definers(l, type, name);
    ir_block *done = typed_block(l);
    FOR_EACH (i, definers) {
        const value *child = one;
        ir_block *other = if_instance(l, &child, definers.items[i]);
        typed_jump(l, set_own_member(l, child, name, stored) ? done : other);
        typed_open(l, other);
    }
    if (!set_own_member(l, one, name, stored)) {
        if (!definers.count)
            typed_refuse_case(l, one->is_one_of_several,
                              "%s has no field '%s'; declare it in the class that is to have it", type->name, name);
        if (definers.count) typed_raise(l, "this %s has no field '%s'", type->name, name);
    }
    typed_open(l, done);
}

static values create_lua_object(lowering *l, const lua_class *class, values arguments) {
    if (!class->allocate) return typed_one(l, typed_refuse(l, "%s is abstract, so it cannot be created", class->name));
    ir_operand *zeros = NEW_ARRAY(l->arena, ir_operand, class->allocate->parameter_count + 1);
    for (uint32_t i = 0; i < class->allocate->parameter_count; i++)
        zeros[i] = ir_zero(class->allocate->parameters[i].type);
    const value *made = typed_object(l, typed_emit_call(l, IR_CALL, class->allocate, NULL, zeros), class->type, false);
    typed_number_object(l, made);
    if (class->constructor) typed_call(l, function_of(l, class->constructor), typed_prepend(l, made, arguments), 0);
    return typed_one(l, made);
}

values typed_create(lowering *l, const chb_type *type, values arguments) {
    const lua_class *class = lua_class_of(l->whole->program, type);
    if (class) return create_lua_object(l, class, arguments);
    const value *first = typed_at(l, arguments, 0);
    if (type->kind == CHB_KIND_DELEGATE && arguments.list.count == 1) return typed_one(l, first);
    if (type->kind == CHB_KIND_DELEGATE)
        return typed_one(l, typed_object(l, typed_make_delegate(l, arguments, type), type, false));
    function_list *constructors = NOTE(l, type, "constructors", function_list);
    for (uint32_t i = 0, known = constructors->count; !known && i < type->function_count; i++)
        if (type->functions[i]->flags & CHB_FUNCTION_CONSTRUCTOR)
            APPEND(l->whole->arena, *constructors, type->functions[i]);
    const bool is_plain = !arguments.list.count && !arguments.is_unknown && !typed_choose(*constructors, arguments);
    if (is_plain && type->create) return typed_call_function(l, type->create, arguments, false);
    if (is_plain && type->kind == CHB_KIND_VALUE) return typed_one(l, typed_from_registry(l, ir_zero(type), type, 0));
    if (arguments.list.count == 1 && type->kind == CHB_KIND_VALUE &&
        !(first->type.kinds & ~(MAY(VALUE) | MAY(TABLE) | MAY(NIL))) && (first->type.kinds & ~MAY(NIL)) &&
        !first->type.values.count && typed_fit(&first->type, type) < NO_FIT)
        return typed_one(l, typed_from_registry(l, typed_to_registry(l, first, type, "bad argument #1"), type, 0));
    return typed_call_overloads(l, type->name, *constructors, arguments, false);
}

/* `self[self.state](self, dt)`: a name that is no constant is compared with each that the object's class may have.
 * One value must be able to hold whichever it finds, so that is a function, a number, a string or a boolean. */
#include "lang/lua/typed/lowering.h"

enum { PLAIN_KINDS = MAY(NIL) | MAY_BOOLEAN | MAY_NUMBER | MAY(STRING) | MAY(SYMBOL) };

bool typed_has_lua_members(lowering *l, const value *one) {
    for (const chb_type *type = one->type.object; type; type = type->parent)
        if (lua_class_of(l->whole->program, type)) return true;
    return false;
}

/* Of the classes that the object may be, one that has such a member, and is written in Lua if any such is. */
static const chb_type *definer_of(lowering *l, const value *one, const char *name) {
    const type_list *definers = chb_map_get_text(&l->whole->definers, name);
    const chb_type *found = NULL;
    FOR_EACH (i, *definers) {
        if (!typed_are_related(definers->items[i], one->type.object)) continue;
        if (lua_class_of(l->whole->program, found = definers->items[i])) break;
    }
    return found;
}

static ir_block *if_named(lowering *l, const value *key, const char *name) {
    ir_block *same = typed_block(l), *other = typed_block(l);
    typed_branch_on_equal(l, key, typed_name(l, name), true, same, other);
    typed_open(l, same);
    return other;
}

static void raise_unnamed(lowering *l, const char *name) {
    typed_raise(l, "in typed Lua the member '%s' must be named in the code" USE_THE_VM, name);
}

/* A call of a method of another language's would have to suit that, whichever name it is for. */
static bool can_be_read(lowering *l, const chb_type *definer, const char *name) {
    return lua_class_of(l->whole->program, definer) || typed_has_property(l, definer, name);
}

const value *typed_get_computed(lowering *l, const value *one, const value *key) {
    merge ways = {0};
    FOR_EACH (i, l->whole->member_names) {
        const char *name = l->whole->member_names.items[i];
        const chb_type *definer = definer_of(l, one, name);
        if (!definer) continue;
        ir_block *other = if_named(l, key, name);
        if (can_be_read(l, definer, name)) {
            const value *member = typed_get_member(l, one, name);
            ir_block *is_compound = typed_if_kind(l, member, PLAIN_KINDS);
            typed_offer(l, &ways, typed_narrow(l, member, PLAIN_KINDS));
            typed_open(l, is_compound);
        }
        raise_unnamed(l, name);
        typed_open(l, other);
    }
    typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
    return typed_merge(l, &ways);
}

static bool can_be_written(lowering *l, const chb_type *definer, const char *name, const value *stored) {
    const lua_class *class = lua_class_of(l->whole->program, definer);
    const lua_field *declared = class ? chb_map_get_text(&class->fields_by_name, name) : NULL;
    if (declared && declared->descriptor) return typed_fit(&stored->type, declared->descriptor->type) < NO_FIT;
    return class && !chb_map_get_text(&class->functions_by_name, name) && !typed_has_property(l, definer, name) &&
           !typed_methods_named(l, definer, name, "").count && !(stored->type.kinds & ~PLAIN_KINDS);
}

void typed_set_computed(lowering *l, const value *one, const value *key, const value *stored) {
    ir_block *done = typed_block(l);
    FOR_EACH (i, l->whole->member_names) {
        const char *name = l->whole->member_names.items[i];
        const chb_type *definer = definer_of(l, one, name);
        if (!definer || !can_be_written(l, definer, name, stored)) continue;
        ir_block *other = if_named(l, key, name);
        typed_set_member(l, one, name, stored);
        typed_jump(l, done);
        typed_open(l, other);
    }
    typed_raise(l, "%s has no field of that name for this value; in typed Lua, give the field a default" USE_THE_VM,
                one->type.object->name);
    typed_open(l, done);
}

/* What Lua needs to know of a type, worked out when the first of its values arrives. */
#include "lua/binding.h"

enum { LONGEST_SHARED_STRING = 40 };

const char *chb_lua_bare_name(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

/* The runtime's own classes describe their fields for images alone. */
bool chb_lua_is_visible(const chb_field *field) {
    const chb_type *owner = field->owner;
    if (field->flags & CHB_HIDDEN || (owner && chb_type_is_object(owner) && !owner->provider && owner->symbol))
        return false;
    return !(field->flags & CHB_PRIVATE) || (owner && guest_is_lua_class(owner));
}

const char *chb_lua_property_of(const chb_function *function) {
    const char *name = chb_lua_bare_name(function->name);
    if (function->flags & CHB_FUNCTION_VARIABLE) return name;
    if (!(function->flags & CHB_FUNCTION_ACCESSOR)) return NULL;
    uint32_t wanted = (*name == 's') + (function->flags & CHB_FUNCTION_METHOD ? 1u : 0u);
    for (uint32_t i = 0; i < function->parameter_count; i++) wanted -= chb_lua_is_written(&function->parameters[i]);
    return wanted ? NULL : name + strlen("get_");
}

void chb_lua_add_accessor(lua_State *L, guest_member *member, const chb_function *function) {
    if (!guest_has_result(function)) {
        chb_lua_add_callee(L, &member->setter, function);
    } else if (!member->getter || member->getter->function->result.flags & CHB_CONST) {
        member->getter = chb_lua_callee_of(L, function);
    }
}

static guest_member *require_member(lua_State *L, guest_binding *binding, const char *name) {
    const bool is_long = strlen(name) > LONGEST_SHARED_STRING;
    guest_member *member = is_long ? binding->first_member : NULL;
    while (member && strcmp(member->name, name) != 0) member = member->next;
    lua_pushstring(L, name);
    const void *key = lua_topointer(L, -1);
    if (!is_long) member = guest_map_get(&binding->members, key);
    /* While the metatable has the string, no other can have its address. */
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    if (member) return member;
    member = GUEST_NEW(L, guest_member);
    *member = (guest_member){.next = binding->first_member, .name = name};
    binding->first_member = member;
    binding->has_long_names |= is_long;
    chb_lua_map_set(L, &binding->members, key, member);
    return member;
}

static void add_field(lua_State *L, guest_binding *binding, const chb_field *field) {
    guest_member *member = chb_lua_is_visible(field) ? require_member(L, binding, field->name) : NULL;
    if (!member || member->field || member->getter || member->setter) return;
    member->field = field;
    member->offset = field->offset;
    if (chb_type_is_number(field->type) && !binding->type->resolve && !(field->flags & (CHB_CONST | CHB_READ_ONLY)))
        member->direct_kind = field->type->kind;
}

static void add_members(lua_State *L, guest_binding *binding, const chb_type *level) {
    const chb_type *holder = chb_type_field_holder(level);
    for (uint32_t i = 0; i < holder->field_count; i++) add_field(L, binding, &holder->fields[i]);
    for (uint32_t i = 0; i < level->function_count; i++) {
        const chb_function *function = level->functions[i];
        const char *name = function->flags & CHB_FUNCTION_METHOD ? chb_lua_property_of(function) : NULL;
        guest_member *member =
            name && !(function->flags & CHB_FUNCTION_PRIVATE) ? require_member(L, binding, name) : NULL;
        if (member && !member->field) chb_lua_add_accessor(L, member, chb_type_resolve(binding->type, function));
    }
}

static bool never_changes(const chb_type *type) {
    if (type->kind != CHB_KIND_VALUE || type->field_count || type->release || type->size > sizeof(lua_Integer))
        return false;
    for (uint32_t i = 0; i < type->function_count; i++) {
        const chb_function *function = type->functions[i];
        if (function->flags & CHB_FUNCTION_METHOD && chb_is_writable_address(function->parameters[0].flags))
            return false;
    }
    return true;
}

static void set_function(lua_State *L, const char *event, lua_CFunction function) {
    lua_pushcfunction(L, function);
    lua_setfield(L, -2, event);
}

const guest_binding *chb_lua_make_binding(lua_State *L, const chb_type *type) {
    guest_state *state = guest_state_of(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    guest_binding *binding = GUEST_NEW(L, guest_binding);
    /* Under a key of its own, so that its members are freed even if it is never finished. */
    chb_lua_map_set(L, &state->bindings, binding, binding);
    binding->type = type;
    for (const guest_file *file = state->files; file; file = file->next)
        if (file->class == type) binding->allocate = file->allocate;
    binding->class_table = chb_lua_class_table(L, type->instance_of ? type->instance_of : type);
    lua_createtable(L, 0, 8);
    set_function(L, "__index", chb_lua_index);
    set_function(L, "__newindex", chb_lua_new_index);
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__name");
    /* No script gets at the events, so they need not check their receiver. */
    guest_push_reference(L, binding->class_table);
    lua_setfield(L, -2, "__metatable");
    for (const chb_type *level = type; level; level = level->parent) {
        binding->is_open |= guest_is_lua_class(level);
        add_members(L, binding, level);
    }
    chb_lua_add_operators(L, binding);
    chb_lua_add_container_events(L, type);
    binding->metatable = luaL_ref(L, LUA_REGISTRYINDEX);
    if (never_changes(type)) {
        chb_lua_new_weak_table(L, "v");
        binding->shared = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    chb_lua_map_set(L, &state->bindings, type, binding);
    return binding;
}

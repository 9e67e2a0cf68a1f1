/* Writes a Lua state. Its nodes are numbered as they are met and written in that order, so nothing recurses. */
#include "lua/bytecode.h"
#include "lua/image.h"

#include <math.h>

typedef struct writing {
    guest_state *state;
    chb_image_writer *writer;
    image_bytes heads, contents;
    lua_Integer node_count;
    bool has_changes;
} writing;

/* On the stack: the nodes' numbers; the nodes; of a variable, its index in the closure that stands for it; and the key
 * under which each node was met, for messages. */
enum { NUMBERS = 2, NODES, CELL_INDICES, NAMES, NODE };

static void put_text(writing *self, image_bytes *out, const char *text, size_t size) {
    chb_image_add_number(self->state->cx, out, size);
    chb_image_add(self->state->cx, out, text, size);
}

static void put_head(writing *self, uint64_t number) { chb_image_add_number(self->state->cx, &self->heads, number); }
static void put(writing *self, uint64_t number) { chb_image_add_number(self->state->cx, &self->contents, number); }

static void put_comparison(writing *self, bool is_same) {
    self->has_changes |= !is_same;
    put(self, is_same ? GUEST_UNCHANGED : GUEST_CHANGED);
}

/* A save is refused, and a reload goes on without the value. */
static void lose(lua_State *L, writing *self, const char *what, const char *name) {
    const char *subject = lua_pushfstring(L, "the Lua value '%s' is %s", name, what);
    if (!chb_image_is_live(self->writer)) luaL_error(L, "The game cannot be saved: %s", subject);
    put_head(self, GUEST_NODE_LOST);
    put_text(self, &self->heads, subject, strlen(subject));
}

static void put_closure_head(lua_State *L, writing *self, int index, const char *name) {
    guest_file *file;
    const lua_Integer path = chb_lua_path_of(L, index);
    const guest_prototype *prototype = chb_lua_prototype_of(L, index, &file);
    const bool is_live = chb_image_is_live(self->writer);
    if (!prototype && !path && !is_live) lose(L, self, "a function that `load` made", name);
    const guest_identity identity = prototype ? prototype->identity : (guest_identity){0};
    const uint64_t numbers[] = {GUEST_NODE_CLOSURE, (uint64_t)path, *chb_lua_serial_of(L, index),
                                identity.place,     identity.text,  identity.order,
                                identity.count};
    for (size_t i = 0; i < CHB_COUNT(numbers); i++) put_head(self, numbers[i]);
    put_text(self, &self->heads, file ? file->name : "", file ? strlen(file->name) : 0);
    put_text(self, &self->heads, name, strlen(name));
    /* Through a reload, a function that is gone from its file keeps its old code. */
    if (is_live) lua_pushvalue(L, index), chb_lua_dump(L);
    put_text(self, &self->heads, is_live ? lua_tostring(L, -1) : "", is_live ? lua_rawlen(L, -1) : 0);
}

static bool is_dead(lua_State *thread) {
    return lua_status(thread) != LUA_YIELD && (lua_status(thread) != LUA_OK || !lua_gettop(thread));
}

/* Such as an iterator. Gives the number of its upvalues, or -1 if one is of C's own or the function has a path. */
static int count_c_upvalues(lua_State *L, const writing *self, int index) {
    if (!chb_image_is_live(self->writer) || !lua_iscfunction(L, index) || chb_lua_path_of(L, index)) return -1;
    for (int count = 0;; count++) {
        if (!lua_getupvalue(L, index, count + 1)) return count;
        const bool is_opaque = lua_isuserdata(L, -1);
        lua_pop(L, 1);
        if (is_opaque) return -1;
    }
}

static void put_box_head(writing *self, const guest_box *box) {
    const chb_type *type = box->binding->type;
    self->has_changes |= chb_type_is_object(type);
    put_head(self, GUEST_NODE_BOX);
    put_head(self, box->serial | (uint64_t)box->is_const << 32);
    chb_image_put_number(self->writer, chb_type_is_object(type) ? GUEST_AN_OBJECT : GUEST_A_STRUCT);
    if (chb_type_is_object(type)) {
        chb_image_put_object(self->writer, box->value);
    } else {
        chb_image_put_type(self->writer, type);
        chb_image_put_value(self->writer, type, box->value);
    }
}

static void put_node_head(lua_State *L, writing *self, int index, const char *name) {
    const lua_Integer path = chb_lua_path_of(L, index);
    if (lua_istable(L, index)) {
        put_head(self, GUEST_NODE_TABLE);
        put_head(self, (uint64_t)path);
        put_head(self, *chb_lua_serial_of(L, index));
    } else if (guest_box_at(L, index)) {
        put_box_head(self, guest_box_at(L, index));
    } else if (lua_isfunction(L, index) && !lua_iscfunction(L, index)) {
        put_closure_head(L, self, index, name);
    } else if (path) {
        put_head(self, GUEST_NODE_BUILT_IN);
        put_head(self, (uint64_t)path);
    } else if (lua_isthread(L, index) && is_dead(lua_tothread(L, index))) {
        put_head(self, GUEST_NODE_DEAD_THREAD);
        put_text(self, &self->heads, "", 0);
    } else if (lua_isthread(L, index) && chb_image_is_live(self->writer)) {
        put_head(self, GUEST_NODE_THREAD);
        put_head(self, *chb_lua_serial_of(L, index));
        put_head(self, guest_is_own_thread(lua_tothread(L, index)));
    } else if (count_c_upvalues(L, self, index) >= 0) {
        const lua_CFunction function = lua_tocfunction(L, index);
        put_head(self, GUEST_NODE_C_CLOSURE);
        put_head(self, (uint64_t)count_c_upvalues(L, self, index));
        put_text(self, &self->heads, (const char *)&function, sizeof function);
    } else {
        lose(L, self,
             lua_isthread(L, index)     ? "a coroutine that has not finished"
             : lua_isfunction(L, index) ? "an iterator or a wrapped coroutine"
                                        : "an open file",
             name);
    }
}

/* Gives the number of what the key on top stands for, and pops that. A new one has `holder` as its node. */
static lua_Integer number_of(lua_State *L, writing *self, int holder, const char *name, bool *is_new) {
    lua_pushvalue(L, -1);
    *is_new = lua_rawget(L, NUMBERS) == LUA_TNIL;
    const lua_Integer number = *is_new ? self->node_count++ : lua_tointeger(L, -1);
    lua_pop(L, 1);
    lua_pushinteger(L, number);
    lua_rawset(L, NUMBERS);
    if (!*is_new) return number;
    lua_pushvalue(L, holder);
    lua_rawseti(L, NODES, number + 1);
    lua_pushstring(L, name);
    lua_rawseti(L, NAMES, number + 1);
    return number;
}

static lua_Integer meet(lua_State *L, writing *self, int index, const char *name) {
    const int top = lua_gettop(L);
    bool is_new;
    lua_pushvalue(L, index);
    const lua_Integer number = number_of(L, self, index, name, &is_new);
    if (is_new) put_node_head(L, self, index, name);
    lua_settop(L, top);
    guest_check(L, self->state->cx);
    return number;
}

/* Pushes the census's record of a closure's variable, or nil. */
static bool push_cell_record(lua_State *L, int closure, int index) {
    guest_push_reference(L, GUEST_CELLS);
    return lua_rawgetp(L, -1, lua_upvalueid(L, closure, index)) != LUA_TNIL;
}

static lua_Integer meet_cell(lua_State *L, writing *self, int closure, int index) {
    const int top = lua_gettop(L);
    bool is_new;
    const char *name = lua_getupvalue(L, closure, index);
    lua_pushlightuserdata(L, lua_upvalueid(L, closure, index));
    const lua_Integer number = number_of(L, self, closure, name, &is_new);
    if (is_new) {
        lua_pushinteger(L, index);
        lua_rawseti(L, CELL_INDICES, number + 1);
        if (push_cell_record(L, closure, index)) lua_rawgeti(L, -1, GUEST_CELL_PATH);
        put_head(self, GUEST_NODE_CELL);
        put_head(self, (uint64_t)lua_tointeger(L, -1));
        if (chb_image_is_live(self->writer)) put_head(self, (uintptr_t)chb_lua_address_of_variable(L, closure, index));
    }
    lua_settop(L, top);
    return number;
}

static void put_value(lua_State *L, writing *self, int index, const char *name) {
    const int tag = lua_type(L, index);
    if (tag == LUA_TNUMBER) {
        const lua_Number real = lua_tonumber(L, index);
        const uint64_t whole = (uint64_t)lua_tointeger(L, index);
        uint64_t bits = whole << 1 ^ (0 - (whole >> 63));
        if (!lua_isinteger(L, index)) memcpy(&bits, &real, sizeof bits);
        put(self, lua_isinteger(L, index) ? GUEST_INTEGER : GUEST_FLOAT);
        put(self, bits);
    } else if (tag == LUA_TSTRING) {
        put(self, GUEST_STRING);
        put_text(self, &self->contents, lua_tostring(L, index), lua_rawlen(L, index));
    } else if (tag <= LUA_TLIGHTUSERDATA) {
        put(self, tag != LUA_TBOOLEAN ? GUEST_NIL : lua_toboolean(L, index) ? GUEST_TRUE : GUEST_FALSE);
    } else {
        put(self, GUEST_FIRST_NODE + (uint64_t)meet(L, self, index, name));
    }
}

/* Whether the value is what the token on top says that it was. Pops the token. */
static bool is_unchanged(lua_State *L, int value) {
    const bool is_same = chb_lua_push_token(L, value) && lua_rawequal(L, -1, -2) &&
                         lua_isinteger(L, -1) == lua_isinteger(L, -2) &&
                         !signbit(lua_tonumber(L, -1)) == !signbit(lua_tonumber(L, -2));
    lua_pop(L, 2);
    return is_same;
}

enum { SNAPSHOT = NODE + 1, KEYS, KEY, VALUE };

/* Typed Lua reads the others: what the files set, and the way to their tables. */
static bool is_library_entry(lua_State *L) {
    guest_push_reference(L, GUEST_SNAPSHOTS);
    return !lua_istable(L, VALUE) && lua_rawgeti(L, -1, ~chb_lua_path_of(L, NODE)) == LUA_TTABLE &&
           chb_lua_push_token(L, KEY) && lua_rawget(L, -2) != LUA_TNIL;
}

static void put_entries(lua_State *L, writing *self, const char *name, bool is_of_library) {
    lua_pushvalue(L, NODE);
    const lua_Integer count = chb_lua_list_keys(L, 0);
    chb_lua_sort_keys(L, count);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, KEYS)) {
        lua_rawgeti(L, KEYS, i);
        lua_pushvalue(L, KEY);
        lua_rawget(L, NODE);
        const bool is_same = lua_istable(L, SNAPSHOT) && chb_lua_push_token(L, KEY) &&
                             lua_rawget(L, SNAPSHOT) != LUA_TNIL && is_unchanged(L, VALUE);
        if (is_same && is_of_library && is_library_entry(L)) continue;
        put_comparison(self, is_same);
        put_value(L, self, KEY, name);
        put_value(L, self, VALUE, lua_type(L, KEY) == LUA_TSTRING ? lua_tostring(L, KEY) : name);
    }
    lua_settop(L, SNAPSHOT);
}

static void put_removals(lua_State *L, writing *self) {
    lua_pushvalue(L, SNAPSHOT);
    const lua_Integer count = chb_lua_list_keys(L, 0);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, KEYS)) {
        const int tag = lua_rawgeti(L, KEYS, i);
        if (tag == LUA_TLIGHTUSERDATA) { /* the token of a table or a function */
            guest_push_reference(L, GUEST_COUNTED);
            lua_rawgeti(L, -1, (lua_Integer)(uintptr_t)lua_touserdata(L, KEY));
            lua_replace(L, KEY);
        }
        lua_pushvalue(L, KEY);
        if (lua_isnil(L, KEY) || tag == LUA_TTABLE || lua_rawget(L, NODE) != LUA_TNIL) continue;
        put_comparison(self, false);
        put_value(L, self, KEY, "");
        put(self, GUEST_NIL);
    }
    lua_settop(L, SNAPSHOT);
}

static void put_table(lua_State *L, writing *self, const char *name, bool is_of_library) {
    guest_push_reference(L, GUEST_SNAPSHOTS);
    const bool has_snapshot = lua_rawgeti(L, -1, chb_lua_path_of(L, NODE)) != LUA_TNIL;
    lua_replace(L, SNAPSHOT);
    put_entries(L, self, name, is_of_library);
    if (has_snapshot) put_removals(L, self);
    put(self, 0);
    if (!lua_getmetatable(L, NODE)) lua_pushnil(L);
    if (has_snapshot) lua_pushvalue(L, SNAPSHOT), lua_rawget(L, SNAPSHOT);
    put_comparison(self, has_snapshot && is_unchanged(L, KEYS));
    put_value(L, self, KEYS, name);
}

static void put_cell(lua_State *L, writing *self, int index) {
    const char *name = lua_getupvalue(L, NODE, index);
    const bool is_counted = push_cell_record(L, NODE, index);
    if (is_counted) lua_rawgeti(L, -1, GUEST_CELL_TOKEN);
    put_comparison(self, is_counted && is_unchanged(L, NODE + 1));
    put_value(L, self, NODE + 1, name);
}

static void put_closure(lua_State *L, writing *self) {
    const char *name;
    for (int i = 1; (name = lua_getupvalue(L, NODE, i)); i++, lua_settop(L, NODE)) {
        if (chb_lua_is_hidden_name(name)) continue;
        put_text(self, &self->contents, name, strlen(name));
        put(self, (uint64_t)meet_cell(L, self, NODE, i));
    }
    put(self, 0);
}

static void put_contents(lua_State *L, writing *self, lua_Integer number, bool is_of_library) {
    lua_rawgeti(L, NAMES, number + 1);
    lua_rawgeti(L, CELL_INDICES, number + 1);
    const char *name = lua_tostring(L, -2);
    const int cell_index = (int)lua_tointeger(L, -1);
    lua_pop(L, 2);
    const int tag = lua_rawgeti(L, NODES, number + 1);
    const guest_box *box = guest_box_at(L, NODE);
    if (cell_index) {
        put_cell(L, self, cell_index);
    } else if (tag == LUA_TTABLE) {
        put_table(L, self, name, is_of_library);
    } else if (tag == LUA_TFUNCTION && !lua_iscfunction(L, NODE)) {
        put_closure(L, self);
    } else if (tag == LUA_TTHREAD && !is_dead(lua_tothread(L, NODE))) {
        chb_lua_push_stack(L, lua_tothread(L, NODE));
        put_value(L, self, NODE + 1, "(a local)");
    } else if (box) {
        if (chb_type_is_object(box->binding->type))
            lua_getiuservalue(L, NODE, GUEST_OWN);
        else
            chb_lua_push_origin(L, NODE);
        put_value(L, self, NODE + 1, box->binding->type->name);
    }
    for (int i = 1, count = tag == LUA_TFUNCTION ? count_c_upvalues(L, self, NODE) : 0; i <= count; i++) {
        lua_getupvalue(L, NODE, i);
        put_value(L, self, lua_gettop(L), name);
    }
}

/* Gives the number of the library's tables, which come first. */
static lua_Integer meet_roots(lua_State *L, writing *self) {
    const guest_state *state = self->state;
    lua_Integer library_count = 0;
    guest_push_reference(L, GUEST_COUNTED);
    for (uint32_t i = 1; i <= state->census_count; i++, lua_settop(L, NODE)) {
        if (lua_rawgeti(L, NODE, i) == LUA_TTABLE) meet(L, self, NODE + 1, "a table");
        if (i <= state->library_count) library_count = self->node_count;
    }
    for (uint32_t i = 1; i <= state->cell_count; i++, lua_settop(L, NODE)) {
        guest_push_reference(L, GUEST_CELLS);
        lua_rawgeti(L, -1, i);
        lua_rawgeti(L, -1, GUEST_CELL_CLOSURE);
        lua_rawgeti(L, -2, GUEST_CELL_INDEX);
        meet_cell(L, self, lua_absindex(L, -2), (int)lua_tointeger(L, -1));
    }
    for (uint32_t i = 0; i < state->anchors.count; i++, lua_settop(L, NODE)) {
        const guest_anchor *anchor = &state->anchors.items[i];
        if (anchor->value_type || (chb_lua_thread_of_frame(anchor->owned) && !chb_image_is_live(self->writer)))
            continue;
        guest_push_reference(L, anchor->reference);
        if (lua_getiuservalue(L, -1, GUEST_OWN) != LUA_TNIL) meet(L, self, NODE + 1, "an object");
    }
    return library_count;
}

static int write_nodes(lua_State *L) {
    writing *self = lua_touserdata(L, 1);
    luaL_checkstack(L, 3 * LUA_MINSTACK, NULL);
    while (lua_gettop(L) < NAMES) lua_newtable(L);
    const lua_Integer library_count = meet_roots(L, self);
    for (lua_Integer number = 0; number < self->node_count; number++) {
        lua_settop(L, NAMES);
        put_contents(L, self, number, number < library_count);
    }
    put_text(self, &self->contents, self->state->random, self->state->random_size);
    return 0;
}

bool chb_lua_write_state(guest_state *state, chb_image_writer *writer) {
    chb_context *cx = state->cx;
    writing self = {.state = state, .writer = writer};
    /* A weak table must not lose an entry between two looks at it. */
    const bool was_collecting = lua_gc(state->main, LUA_GCISRUNNING);
    lua_gc(state->main, LUA_GCSTOP);
    chb_lua_protect(state, write_nodes, &self);
    if (was_collecting) lua_gc(state->main, LUA_GCRESTART);
    chb_image_put_number(writer, GUEST_NO_MORE);
    chb_image_put_number(writer, (uint64_t)self.node_count);
    chb_image_put_number(writer, state->serial);
    chb_image_put_number(writer, self.heads.size + self.contents.size);
    chb_image_add(cx, &writer->body, self.heads.data, self.heads.size);
    chb_image_add(cx, &writer->body, self.contents.data, self.contents.size);
    chb_image_free_bytes(cx, &self.heads);
    chb_image_free_bytes(cx, &self.contents);
    return self.has_changes || state->first_random != chb_lua_hash(0, state->random, state->random_size);
}

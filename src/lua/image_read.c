/* Brings what image_write.c wrote into a state whose files have just run. No script runs, and no object is looked at:
 * those are not whole yet. */
#include "lua/image.h"

typedef struct reading {
    guest_state *state;
    chb_image_reader *reader;
    struct node {
        guest_node_kind kind;
        int cell_index;
        bool has_counterpart;
    } * nodes;
    uint32_t node_count;
    lua_Integer box_count;
} reading;

/* On the stack: the registry's values; the nodes, with a closure for each variable; the metatables to give; a function
 * that makes a variable; and the notes that were made. */
enum { BOXES = 2, NODES, METATABLES, CELL_MAKER, NOTED, NODE };

static uint64_t get(lua_State *L, const reading *self, uint64_t largest) {
    const uint64_t number = chb_image_get_number(self->reader, largest);
    guest_check(L, self->state->cx);
    return number;
}

static void require(lua_State *L, const reading *self, bool condition) {
    if (!chb_image_require(self->reader, condition)) chb_lua_throw(L);
}

static const char *push_text(lua_State *L, const reading *self) {
    const uint32_t size = chb_image_get_count(self->reader);
    const uint8_t *bytes = chb_image_get_bytes(self->reader, size);
    guest_check(L, self->state->cx);
    return lua_pushlstring(L, (const char *)bytes, size);
}

static void note(lua_State *L, const reading *self, const char *format, const char *subject) {
    const char *message = lua_pushfstring(L, format, subject);
    if (lua_getfield(L, NOTED, message) == LUA_TNIL) IMAGE_NOTE(self->reader, message);
    lua_pushboolean(L, true);
    lua_setfield(L, NOTED, message);
    lua_pop(L, 2);
}

static void push_struct(lua_State *L, chb_image_reader *reader) {
    const chb_type *type = chb_image_get_type(reader);
    if (type && chb_lua_is_struct(type)) {
        const guest_box *box = chb_lua_new_struct(L, type);
        if (chb_image_get_value(reader, type, box->value) && box->binding->shared) chb_lua_push(L, type, box->value);
    } else {
        chb_image_get_value(reader, &chb_bool_type, &(bool){false});
        lua_pushnil(L);
    }
}

static void read_boxes(lua_State *L, reading *self) {
    lua_Integer count = 0;
    for (uint64_t tag; (tag = get(L, self, GUEST_A_STRUCT)); lua_settop(L, NOTED)) {
        const chb_arrival *arrival = tag == GUEST_AN_OBJECT ? chb_image_get_object(self->reader) : NULL;
        if (tag == GUEST_A_STRUCT)
            push_struct(L, self->reader);
        else if (arrival && arrival->object && !arrival->kind->is_gone && arrival->type != &chb_lua_frame_type)
            chb_lua_push_box(L, arrival->object, arrival->type);
        else
            lua_pushnil(L);
        lua_rawseti(L, BOXES, ++count);
    }
}

/* Pushes it, or nil. */
static bool push_counterpart(lua_State *L, lua_Integer path, int tag) {
    guest_push_reference(L, GUEST_COUNTED);
    if (path < 0 && lua_rawgeti(L, -1, path) != LUA_TNIL && (tag == LUA_TNONE || lua_type(L, -1) == tag)) return true;
    lua_pushnil(L);
    return false;
}

static guest_file *file_named(const guest_state *state, const char *name) {
    guest_file *file = state->files;
    while (file && strcmp(file->name, name) != 0) file = file->next;
    return file;
}

static void read_closure_head(lua_State *L, reading *self, struct node *node) {
    const lua_Integer path = (lua_Integer)get(L, self, UINT64_MAX);
    const uint32_t serial = (uint32_t)get(L, self, UINT32_MAX);
    guest_identity identity = {.place = get(L, self, UINT64_MAX)};
    identity.text = get(L, self, UINT64_MAX);
    identity.order = (uint32_t)get(L, self, UINT32_MAX);
    identity.count = (uint32_t)get(L, self, UINT32_MAX);
    guest_file *file = file_named(self->state, push_text(L, self));
    const char *name = push_text(L, self), *code = push_text(L, self);
    const size_t size = lua_rawlen(L, -1);
    if ((node->has_counterpart = push_counterpart(L, path, LUA_TFUNCTION))) return;
    if (!file || !chb_lua_instantiate(L, file, &identity)) {
        if (!size || !self->reader->is_live) {
            if (!path) note(L, self, "the Lua function in '%s' is gone from its file, so that is nil", name);
            return;
        }
        if (luaL_loadbufferx(L, code, size, name, "b")) lua_error(L);
        if (file && !path)
            note(L, self, "the Lua function in '%s' is gone from its file, so it keeps its old code", name);
    }
    *chb_lua_serial_of(L, -1) = serial;
}

/* Pushes a closure that has the variable, and gives its index there; or zero. */
static int push_counted_cell(lua_State *L, lua_Integer path) {
    guest_push_reference(L, GUEST_CELLS);
    if (path >= 0 || lua_rawgeti(L, -1, path) == LUA_TNIL) return 0;
    lua_rawgeti(L, -1, GUEST_CELL_INDEX);
    lua_rawgeti(L, -2, GUEST_CELL_CLOSURE);
    return (int)lua_tointeger(L, -2);
}

static void read_cell_head(lua_State *L, reading *self, struct node *node) {
    node->has_counterpart = (node->cell_index = push_counted_cell(L, (lua_Integer)get(L, self, UINT64_MAX)));
    if (node->has_counterpart) return;
    node->cell_index = 1;
    lua_pushvalue(L, CELL_MAKER);
    lua_call(L, 0, 1);
}

/* Leaves the node on top. */
static void read_head(lua_State *L, reading *self, struct node *node) {
    switch (node->kind = (guest_node_kind)get(L, self, GUEST_NODE_LOST)) {
    case GUEST_NODE_TABLE:
        if (!(node->has_counterpart = push_counterpart(L, (lua_Integer)get(L, self, UINT64_MAX), LUA_TTABLE)))
            lua_newtable(L);
        *chb_lua_serial_of(L, -1) = (uint32_t)get(L, self, UINT32_MAX);
        break;
    case GUEST_NODE_CLOSURE: read_closure_head(L, self, node); break;
    case GUEST_NODE_CELL: read_cell_head(L, self, node); break;
    case GUEST_NODE_BOX: {
        const uint32_t serial = (uint32_t)get(L, self, UINT32_MAX);
        if (lua_rawgeti(L, BOXES, ++self->box_count) != LUA_TNIL) guest_box_at(L, -1)->serial = serial;
        break;
    }
    case GUEST_NODE_BUILT_IN: push_counterpart(L, (lua_Integer)get(L, self, UINT64_MAX), LUA_TNONE); break;
    default: {
        const char *subject = push_text(L, self);
        const bool is_thread = node->kind == GUEST_NODE_DEAD_THREAD;
        if (*subject) note(L, self, is_thread ? "%s, so now it is dead" : "%s, so now it is nil", subject);
        if (is_thread)
            lua_newthread(L);
        else
            lua_pushnil(L);
    }
    }
}

static void push_value(lua_State *L, const reading *self) {
    const uint64_t tag = get(L, self, GUEST_FIRST_NODE + (uint64_t)self->node_count - 1);
    if (tag == GUEST_INTEGER || tag == GUEST_FLOAT) {
        const uint64_t bits = get(L, self, UINT64_MAX);
        lua_Number real;
        memcpy(&real, &bits, sizeof real);
        if (tag == GUEST_FLOAT)
            lua_pushnumber(L, real);
        else
            lua_pushinteger(L, (lua_Integer)(bits >> 1 ^ (0 - (bits & 1))));
    } else if (tag == GUEST_STRING) {
        push_text(L, self);
    } else if (tag >= GUEST_FIRST_NODE) {
        lua_rawgeti(L, NODES, (lua_Integer)(tag - GUEST_FIRST_NODE) + 1);
    } else if (tag == GUEST_NIL) {
        lua_pushnil(L);
    } else {
        lua_pushboolean(L, tag == GUEST_TRUE);
    }
}

/* What the game has not changed is left as the new files have made it. */
static bool is_wanted(const struct node *node, uint64_t change) {
    return change == GUEST_CHANGED || !node->has_counterpart;
}

static void read_table(lua_State *L, const reading *self, const struct node *node) {
    for (uint64_t change; (change = get(L, self, GUEST_UNCHANGED)); lua_settop(L, NODE)) {
        push_value(L, self);
        push_value(L, self);
        if (is_wanted(node, change) && !lua_isnil(L, -2)) lua_rawset(L, NODE);
    }
    const bool wants_metatable = is_wanted(node, get(L, self, GUEST_UNCHANGED));
    push_value(L, self);
    if (!wants_metatable || (!lua_istable(L, -1) && !node->has_counterpart)) return;
    if (!lua_istable(L, -1)) lua_pushboolean(L, false);
    lua_rawseti(L, METATABLES, node - self->nodes + 1);
}

/* A variable that the new code has begun to use is the file's own of that name. */
static void join_by_default(lua_State *L) {
    lua_Debug about;
    lua_pushvalue(L, NODE);
    lua_getinfo(L, ">S", &about);
    const char *name;
    for (int i = 1; (name = lua_getupvalue(L, NODE, i)); i++, lua_settop(L, NODE)) {
        const int index = push_counted_cell(L, chb_lua_cell_path(about.source, name));
        if (index) {
            lua_upvaluejoin(L, NODE, i, -1, index);
            continue;
        }
        if (!strcmp(name, "_ENV"))
            lua_pushglobaltable(L);
        else if (!strcmp(name, GUEST_HIDDEN "poll"))
            lua_pushcfunction(L, chb_lua_poll);
        else if (chb_lua_is_hidden_name(name))
            lua_pushinteger(L, 0);
        else
            lua_pushnil(L);
        lua_setupvalue(L, NODE, i);
    }
}

static void read_closure(lua_State *L, const reading *self, const struct node *node) {
    const bool is_new = !node->has_counterpart && !lua_isnil(L, NODE);
    if (is_new) join_by_default(L);
    for (const char *wanted; *(wanted = push_text(L, self)); lua_settop(L, NODE)) {
        const uint64_t number = get(L, self, self->node_count - 1);
        require(L, self, self->nodes[number].kind == GUEST_NODE_CELL);
        lua_rawgeti(L, NODES, (lua_Integer)number + 1);
        const char *name;
        for (int i = 1; is_new && (name = lua_getupvalue(L, NODE, i)); i++, lua_pop(L, 1))
            if (!strcmp(name, wanted)) lua_upvaluejoin(L, NODE, i, NODE + 2, self->nodes[number].cell_index);
    }
}

static void read_contents(lua_State *L, const reading *self, const struct node *node) {
    if (node->kind == GUEST_NODE_TABLE) read_table(L, self, node);
    if (node->kind == GUEST_NODE_CLOSURE) read_closure(L, self, node);
    if (node->kind == GUEST_NODE_CELL) {
        const uint64_t change = get(L, self, GUEST_UNCHANGED);
        push_value(L, self);
        if (is_wanted(node, change)) lua_setupvalue(L, NODE, node->cell_index);
    }
    if (node->kind == GUEST_NODE_BOX) {
        const guest_box *box = guest_box_at(L, NODE);
        push_value(L, self);
        if (box && (box->binding->is_open || box->binding->type == self->state->holder))
            lua_setiuservalue(L, NODE, GUEST_OWN);
    }
}

/* Last, since Lua looks at `__gc` as a metatable is given. */
static void give_metatables(lua_State *L, const reading *self) {
    for (lua_Integer number = 1; number <= self->node_count; number++, lua_settop(L, NOTED)) {
        lua_rawgeti(L, NODES, number);
        const int tag = lua_rawgeti(L, METATABLES, number);
        if (tag == LUA_TBOOLEAN) lua_pushnil(L);
        if (tag != LUA_TNIL) chb_lua_set_metatable(L, NODE);
    }
}

static int read_nodes(lua_State *L) {
    reading *self = lua_touserdata(L, 1);
    guest_state *state = self->state;
    luaL_checkstack(L, 3 * LUA_MINSTACK, NULL);
    while (lua_gettop(L) < NOTED) lua_newtable(L);
    if (luaL_loadstring(L, "local variable return function() return variable end")) lua_error(L);
    lua_replace(L, CELL_MAKER);
    read_boxes(L, self);
    self->node_count = chb_image_get_count(self->reader);
    self->nodes = IMAGE_NEW(self->reader, struct node, self->node_count);
    const uint32_t serial = (uint32_t)get(L, self, UINT32_MAX);
    get(L, self, UINT32_MAX);
    if (state->serial < serial) state->serial = serial;
    for (uint32_t i = 0; i < self->node_count; i++, lua_settop(L, NOTED)) {
        read_head(L, self, &self->nodes[i]);
        lua_rawseti(L, NODES, (lua_Integer)i + 1);
    }
    for (uint32_t i = 0; i < self->node_count; i++, lua_settop(L, NOTED)) {
        lua_rawgeti(L, NODES, (lua_Integer)i + 1);
        read_contents(L, self, &self->nodes[i]);
    }
    give_metatables(L, self);
    const char *random = push_text(L, self);
    if (lua_rawlen(L, -1) == state->random_size) memcpy(state->random, random, state->random_size);
    return 0;
}

void chb_lua_read_state(guest_state *state, chb_image_reader *reader) {
    if (state) {
        chb_lua_protect(state, read_nodes, &(reading){.state = state, .reader = reader});
        chb_lua_rest(state);
        return;
    }
    for (uint64_t tag; (tag = chb_image_get_number(reader, GUEST_A_STRUCT));) {
        if (tag == GUEST_AN_OBJECT) chb_image_get_object(reader);
        if (tag == GUEST_A_STRUCT)
            chb_image_get_type(reader), chb_image_get_value(reader, &chb_bool_type, &(bool){false});
    }
    chb_image_get_count(reader);
    chb_image_get_number(reader, UINT32_MAX);
    chb_image_get_bytes(reader, chb_image_get_count(reader));
}

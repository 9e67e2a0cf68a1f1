/* Brings what image_write.c wrote into a state whose files have just run. No script runs, and no object is looked at:
 * those are not whole yet. */
#include "lua/image.h"

typedef struct reading {
    guest_state *state;
    chb_image_reader *reader;
    struct node {
        guest_node_kind kind;
        int cell_index;
        lua_Integer path;
        bool has_counterpart;
        bool is_followed, has_moved; /* of a variable: a closure has led to it, and to another than its path did */
        /* Of a variable or a table that the files no longer make: */
        bool is_changed, is_still_used;
        struct node *holder; /* such a table that comes earlier */
        struct node *value;  /* of a variable, if it is such a table */
    } * nodes;
    uint32_t node_count;
    lua_Integer box_count;
} reading;

/* On the stack: the registry's values; the nodes, with a closure for each variable; the metatables to give; a function
 * that makes a variable; the stacks of the threads; the old address of each variable, and what is now in the place of
 * each old register; and the notes that were made, with the names of such nodes under their numbers. */
enum { BOXES = 2, NODES, METATABLES, CELL_MAKER, STACKS, ADDRESSES, REGISTERS, NOTED, NODE };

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
        else if (arrival && arrival->object && !arrival->kind->is_gone)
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

static void read_closure_head(lua_State *L, reading *self, struct node *node) {
    const lua_Integer path = node->path = (lua_Integer)get(L, self, UINT64_MAX);
    const uint32_t serial = (uint32_t)get(L, self, UINT32_MAX);
    guest_identity identity = {.place = get(L, self, UINT64_MAX)};
    identity.text = get(L, self, UINT64_MAX);
    identity.order = (uint32_t)get(L, self, UINT32_MAX);
    identity.count = (uint32_t)get(L, self, UINT32_MAX);
    guest_file *file = chb_lua_file_named(self->state, push_text(L, self));
    const char *name = push_text(L, self), *code = push_text(L, self);
    const size_t size = lua_rawlen(L, -1);
    /* An edit of a list gives its path to a neighbour. */
    node->has_counterpart =
        push_counterpart(L, path, LUA_TFUNCTION) && !(file && chb_lua_is_other_function(L, file, &identity));
    if (node->has_counterpart) return;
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

static void make_cell(lua_State *L, struct node *node) {
    node->has_counterpart = false;
    node->cell_index = 1;
    lua_pushvalue(L, CELL_MAKER);
    lua_call(L, 0, 1);
}

static void read_cell_head(lua_State *L, reading *self, struct node *node) {
    node->path = (lua_Integer)get(L, self, UINT64_MAX);
    node->has_counterpart = (node->cell_index = chb_lua_push_counted_cell(L, node->path));
    const uintptr_t address = self->reader->is_live ? (uintptr_t)get(L, self, UINTPTR_MAX) : 0;
    if (node->has_counterpart) return;
    make_cell(L, node);
    if (address) lua_pushlightuserdata(L, (void *)address), lua_rawsetp(L, ADDRESSES, lua_upvalueid(L, -2, 1));
}

static void read_thread_head(lua_State *L, const reading *self) {
    guest_prefix *prefix = guest_prefix_of(lua_newthread(L));
    prefix->serial = (uint32_t)get(L, self, UINT32_MAX);
    prefix->reference = get(L, self, true) ? LUA_NOREF : 0;
}

static void read_c_closure_head(lua_State *L, const reading *self) {
    const int count = (int)get(L, self, LUA_MINSTACK);
    lua_CFunction function;
    memcpy(&function, push_text(L, self), sizeof function);
    lua_settop(L, lua_gettop(L) + count);
    lua_pushcclosure(L, function, count);
}

/* Leaves the node on top. */
static void read_head(lua_State *L, reading *self, struct node *node) {
    node->kind = (guest_node_kind)get(L, self, self->reader->is_live ? GUEST_NODE_C_CLOSURE : GUEST_NODE_DEAD_THREAD);
    switch (node->kind) {
    case GUEST_NODE_TABLE:
        node->path = (lua_Integer)get(L, self, UINT64_MAX);
        lua_newtable(L);
        *chb_lua_serial_of(L, -1) = (uint32_t)get(L, self, UINT32_MAX);
        break;
    case GUEST_NODE_CLOSURE: read_closure_head(L, self, node); break;
    case GUEST_NODE_CELL: read_cell_head(L, self, node); break;
    case GUEST_NODE_BOX: {
        const uint64_t marks = get(L, self, 2 * (uint64_t)UINT32_MAX + 1);
        lua_rawgeti(L, BOXES, ++self->box_count);
        guest_box *box = guest_box_at(L, -1);
        if (box) box->serial = (uint32_t)marks, box->is_const = marks >> 32;
        break;
    }
    case GUEST_NODE_BUILT_IN: push_counterpart(L, (lua_Integer)get(L, self, UINT64_MAX), LUA_TNONE); break;
    case GUEST_NODE_DEAD_THREAD: push_text(L, self), lua_newthread(L); break;
    case GUEST_NODE_LOST: note(L, self, "%s, so now it is nil", push_text(L, self)), lua_pushnil(L); break;
    case GUEST_NODE_THREAD: read_thread_head(L, self); break;
    case GUEST_NODE_C_CLOSURE: read_c_closure_head(L, self); break;
    }
}

/* Gives its node, if it has one. */
static struct node *push_value(lua_State *L, const reading *self) {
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
    return tag >= GUEST_FIRST_NODE ? &self->nodes[tag - GUEST_FIRST_NODE] : NULL;
}

/* While the variables are followed: those of the new files that are taken, and a node. */
enum { TAKEN = NOTED + 1, PASSED };

static const void *variable_of(lua_State *L, const reading *self, const struct node *cell) {
    lua_rawgeti(L, NODES, cell - self->nodes + 1);
    const void *variable = lua_upvalueid(L, -1, cell->cell_index);
    return lua_pop(L, 1), variable;
}

static void follow_variable(lua_State *L, const reading *self, struct node *cell, const char *wanted) {
    const char *name;
    for (int i = 1; !cell->is_followed && (name = lua_getupvalue(L, PASSED, i)); i++, lua_pop(L, 1)) {
        if (strcmp(name, wanted) != 0) continue;
        const void *variable = lua_upvalueid(L, PASSED, i);
        if (lua_rawgetp(L, TAKEN, variable) != LUA_TNIL) return;
        cell->has_moved = variable != variable_of(L, self, cell);
        cell->is_followed = cell->has_counterpart = true;
        cell->cell_index = i;
        lua_pushvalue(L, PASSED), lua_rawseti(L, NODES, cell - self->nodes + 1);
        lua_pushboolean(L, true), lua_rawsetp(L, TAKEN, variable);
    }
}

static void follow_closure(lua_State *L, const reading *self, const struct node *node) {
    for (const char *name; *(name = push_text(L, self)); lua_settop(L, PASSED)) {
        struct node *cell = &self->nodes[get(L, self, self->node_count - 1)];
        if (node->has_counterpart && cell->kind == GUEST_NODE_CELL && cell->path) follow_variable(L, self, cell, name);
    }
}

static void pass_contents(lua_State *L, const reading *self, const struct node *node) {
    const guest_node_kind kind = node->kind;
    for (; kind == GUEST_NODE_TABLE && get(L, self, GUEST_UNCHANGED); lua_settop(L, PASSED))
        push_value(L, self), push_value(L, self);
    if (kind == GUEST_NODE_TABLE || kind == GUEST_NODE_CELL) get(L, self, GUEST_UNCHANGED), push_value(L, self);
    if (kind == GUEST_NODE_BOX || kind == GUEST_NODE_THREAD) push_value(L, self);
    for (int i = 1; kind == GUEST_NODE_C_CLOSURE && lua_getupvalue(L, PASSED, i); i++, lua_settop(L, PASSED))
        push_value(L, self);
}

/* The paths of variables that share a name tell them apart only by their order, so their closures know better. */
static void follow_variables(lua_State *L, const reading *self) {
    const uint8_t *const contents = self->reader->at;
    struct node *end = self->nodes + self->node_count;
    while (end > self->nodes && !(end[-1].kind == GUEST_NODE_CLOSURE && end[-1].has_counterpart)) end--;
    lua_newtable(L);
    for (const struct node *node = self->nodes; node < end; node++, lua_settop(L, TAKEN)) {
        lua_rawgeti(L, NODES, node - self->nodes + 1);
        (node->kind == GUEST_NODE_CLOSURE ? follow_closure : pass_contents)(L, self, node);
    }
    for (struct node *cell = self->nodes; cell < end; cell++, lua_settop(L, TAKEN))
        if (cell->kind == GUEST_NODE_CELL && !cell->is_followed &&
            lua_rawgetp(L, TAKEN, variable_of(L, self, cell)) != LUA_TNIL)
            make_cell(L, cell), lua_rawseti(L, NODES, cell - self->nodes + 1);
    self->reader->at = contents;
    lua_settop(L, NOTED);
}

enum { OLD_TABLES = NOTED + 2, MOVED_VALUES, OLD_VALUES, SURVEYED };

/* Gives it the entries that the files made and that still stand, by which its counterpart is found. */
static void survey_table(lua_State *L, const reading *self, lua_Integer number) {
    lua_rawgeti(L, NODES, number);
    for (uint64_t change; (change = get(L, self, GUEST_UNCHANGED)); lua_settop(L, SURVEYED)) {
        push_value(L, self), push_value(L, self);
        if (change == GUEST_UNCHANGED && lua_isstring(L, -2)) lua_rawset(L, SURVEYED);
    }
    get(L, self, GUEST_UNCHANGED), push_value(L, self);
    const lua_Integer path = self->nodes[number - 1].path;
    lua_pushvalue(L, SURVEYED), lua_rawseti(L, OLD_TABLES, number);
    lua_pushvalue(L, SURVEYED), lua_rawseti(L, OLD_TABLES, path);
    lua_pushvalue(L, SURVEYED), lua_pushinteger(L, path), lua_rawset(L, OLD_TABLES);
}

static void survey_cell(lua_State *L, const reading *self, lua_Integer number) {
    const struct node *node = &self->nodes[number - 1];
    const bool is_unchanged = get(L, self, GUEST_UNCHANGED) == GUEST_UNCHANGED;
    push_value(L, self);
    if (!is_unchanged || !node->has_counterpart || !lua_istable(L, -1)) return;
    const int list = node->has_moved ? MOVED_VALUES : OLD_VALUES;
    const lua_Integer count = (lua_Integer)lua_rawlen(L, list);
    lua_rawseti(L, list, count + 1);
    lua_rawgeti(L, NODES, number);
    lua_getupvalue(L, -1, node->cell_index);
    if (lua_isnil(L, -1)) lua_pushboolean(L, false);
    lua_rawseti(L, list, count + 2);
}

/* The files' tables are the first nodes, and their variables the next. */
static void take_counterparts(lua_State *L, const reading *self) {
    const uint8_t *const contents = self->reader->at;
    lua_pushcfunction(L, chb_lua_find_counterparts);
    while (lua_gettop(L) < OLD_VALUES) lua_newtable(L);
    uint32_t tables = 0;
    for (; tables < self->node_count && self->nodes[tables].kind == GUEST_NODE_TABLE && self->nodes[tables].path < 0;
         lua_settop(L, OLD_VALUES))
        survey_table(L, self, ++tables);
    for (uint32_t i = tables; i < self->node_count && self->nodes[i].kind == GUEST_NODE_CELL; lua_settop(L, OLD_VALUES))
        survey_cell(L, self, ++i);
    self->reader->at = contents;
    lua_call(L, 3, 1);
    for (uint32_t i = 0; i < tables; i++, lua_settop(L, NODE)) {
        lua_rawgeti(L, NODES, (lua_Integer)i + 1);
        const uint32_t serial = *chb_lua_serial_of(L, -1);
        if (!(self->nodes[i].has_counterpart = lua_rawget(L, NODE) == LUA_TTABLE)) continue;
        *chb_lua_serial_of(L, -1) = serial;
        lua_rawseti(L, NODES, (lua_Integer)i + 1);
    }
    lua_settop(L, NOTED);
}

/* What the game has not changed is left as the new files have made it. */
static bool is_wanted(const struct node *node, uint64_t change) {
    return change == GUEST_CHANGED || !node->has_counterpart;
}

static bool is_gone(const struct node *node, guest_node_kind kind) {
    return node && node->kind == kind && node->path && !node->has_counterpart;
}

static void name_node(lua_State *L, const reading *self, const struct node *node, int name) {
    lua_pushvalue(L, name);
    lua_rawseti(L, NOTED, node - self->nodes + 1);
}

static void note_losses(lua_State *L, const reading *self) {
    for (struct node *node = self->nodes + self->node_count; node-- > self->nodes;)
        if (node->holder) node->holder->is_changed |= node->is_changed;
    for (uint32_t i = 0; i < self->node_count; i++, lua_settop(L, NOTED)) {
        const struct node *node = &self->nodes[i];
        const bool is_changed = node->is_changed || (node->value && node->value->is_changed);
        if (is_changed && !node->is_still_used && lua_rawgeti(L, NOTED, (lua_Integer)i + 1) == LUA_TSTRING)
            note(L, self, "the Lua value '%s', which the game had changed, is gone from its file", lua_tostring(L, -1));
    }
}

/* A list that the game has shortened takes no new items, which would come after a hole. */
static void read_entries(lua_State *L, const reading *self, struct node *node) {
    const lua_Integer new_length = (lua_Integer)lua_rawlen(L, NODE);
    lua_Integer last = 0;
    bool is_shortened = false;
    for (uint64_t change; (change = get(L, self, GUEST_UNCHANGED)); lua_settop(L, NODE)) {
        push_value(L, self);
        struct node *value = push_value(L, self);
        node->is_changed |= change == GUEST_CHANGED;
        if (change == GUEST_UNCHANGED && is_gone(value, GUEST_NODE_TABLE)) {
            if (!node->has_counterpart && value > node) value->holder = node;
            if (node->has_counterpart && lua_type(L, -2) == LUA_TSTRING) name_node(L, self, value, -2);
        }
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) > last)
            last = lua_tointeger(L, -2), is_shortened = lua_isnil(L, -1);
        if (is_wanted(node, change) && !lua_isnil(L, -2)) lua_rawset(L, NODE);
    }
    while (is_shortened && last < new_length && lua_rawgeti(L, NODE, ++last) != LUA_TNIL)
        lua_pop(L, 1), lua_pushnil(L), lua_rawseti(L, NODE, last);
}

static void read_table(lua_State *L, const reading *self, struct node *node) {
    read_entries(L, self, node);
    const bool wants_metatable = is_wanted(node, get(L, self, GUEST_UNCHANGED));
    push_value(L, self);
    if (!wants_metatable || (!lua_istable(L, -1) && !node->has_counterpart)) return;
    if (!lua_istable(L, -1)) lua_pushboolean(L, false);
    lua_rawseti(L, METATABLES, node - self->nodes + 1);
}

/* A variable that the new code has begun to use is the file's own of that name, if there is one. */
static void join_by_default(lua_State *L, const reading *self, int number, const char *name) {
    lua_Debug about;
    lua_pushvalue(L, NODE);
    lua_getinfo(L, ">S", &about);
    const int index = chb_lua_push_counted_cell(L, chb_lua_cell_path(about.source, name));
    if (index) {
        lua_upvaluejoin(L, NODE, number, -1, index);
        return;
    }
    if (!strcmp(name, "_ENV")) {
        lua_pushglobaltable(L);
    } else if (chb_lua_is_hidden_name(name)) {
        guest_push_reference(L, GUEST_RING);
    } else {
        note(L, self, "the Lua function at %s, so that is nil in those that were made before",
             lua_pushfstring(L, "%s:%d has begun to use '%s'", about.short_src, about.linedefined, name));
        lua_pushnil(L);
    }
    lua_setupvalue(L, NODE, number);
}

static void read_closure(lua_State *L, const reading *self, const struct node *node) {
    const bool is_new = !node->has_counterpart && !lua_isnil(L, NODE);
    bool is_joined[UINT8_MAX + 1] = {false};
    const char *name;
    for (const char *wanted; *(wanted = push_text(L, self)); lua_settop(L, NODE)) {
        const uint64_t number = get(L, self, self->node_count - 1);
        require(L, self, self->nodes[number].kind == GUEST_NODE_CELL);
        if (is_gone(&self->nodes[number], GUEST_NODE_CELL)) name_node(L, self, &self->nodes[number], -1);
        lua_rawgeti(L, NODES, (lua_Integer)number + 1);
        for (int i = 1; is_new && (name = lua_getupvalue(L, NODE, i)); i++, lua_pop(L, 1)) {
            if (strcmp(name, wanted) != 0 || chb_lua_is_hidden_name(name)) continue;
            lua_upvaluejoin(L, NODE, i, NODE + 2, self->nodes[number].cell_index);
            is_joined[i] = true;
            self->nodes[number].is_still_used |= !node->path;
        }
    }
    for (int i = 1; is_new && (name = lua_getupvalue(L, NODE, i)); i++, lua_settop(L, NODE))
        if (!is_joined[i]) join_by_default(L, self, i, name);
}

/* What an object's box keeps, or where a struct was read from. */
static void read_box(lua_State *L, const reading *self) {
    guest_box *box = guest_box_at(L, NODE);
    push_value(L, self);
    if (!box) return;
    const chb_type *type = box->binding->type;
    if (type->kind == CHB_KIND_VALUE && !box->binding->shared && lua_istable(L, -1)) box->origin = GUEST_AT_KEY;
    if (box->origin || box->binding->is_open || type == self->state->holder || type == &chb_lua_frame_type)
        lua_setiuservalue(L, NODE, GUEST_OWN);
}

static void read_contents(lua_State *L, const reading *self, struct node *node) {
    if (node->kind == GUEST_NODE_TABLE) read_table(L, self, node);
    if (node->kind == GUEST_NODE_CLOSURE) read_closure(L, self, node);
    if (node->kind == GUEST_NODE_CELL) {
        const uint64_t change = get(L, self, GUEST_UNCHANGED);
        struct node *value = push_value(L, self);
        node->is_changed = change == GUEST_CHANGED;
        if (is_gone(value, GUEST_NODE_TABLE)) node->value = value;
        if (is_wanted(node, change)) lua_setupvalue(L, NODE, node->cell_index);
    }
    if (node->kind == GUEST_NODE_BOX) read_box(L, self);
    if (node->kind == GUEST_NODE_THREAD) push_value(L, self), lua_rawseti(L, STACKS, node - self->nodes + 1);
    for (int i = 1; node->kind == GUEST_NODE_C_CLOSURE && lua_getupvalue(L, NODE, i); i++, lua_settop(L, NODE))
        push_value(L, self), lua_setupvalue(L, NODE, i);
}

static void share_registers(lua_State *L) {
    for (int i = 1; lua_getupvalue(L, NODE, i); i++, lua_settop(L, NODE))
        if (lua_rawgetp(L, ADDRESSES, lua_upvalueid(L, NODE, i)) != LUA_TNIL)
            chb_lua_share_register(L, NODE, i, lua_touserdata(L, -1), REGISTERS);
}

static void rebuild_threads(lua_State *L, const reading *self) {
    for (lua_Integer number = 1; number <= self->node_count; number++, lua_settop(L, NOTED)) {
        if (self->nodes[number - 1].kind != GUEST_NODE_THREAD) continue;
        lua_rawgeti(L, NODES, number);
        lua_rawgeti(L, STACKS, number);
        const char *problem = chb_lua_rebuild_stack(L, lua_tothread(L, NODE), REGISTERS);
        if (problem) note(L, self, "%s", problem);
    }
    for (lua_Integer number = 1; number <= self->node_count; number++, lua_settop(L, NOTED))
        if (self->nodes[number - 1].kind == GUEST_NODE_CLOSURE && lua_rawgeti(L, NODES, number) != LUA_TNIL)
            share_registers(L);
    for (lua_pushnil(L); lua_next(L, STACKS); lua_settop(L, NODE)) chb_lua_finish_stack(L);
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
    follow_variables(L, self);
    take_counterparts(L, self);
    for (uint32_t i = 0; i < self->node_count; i++, lua_settop(L, NOTED)) {
        lua_rawgeti(L, NODES, (lua_Integer)i + 1);
        read_contents(L, self, &self->nodes[i]);
    }
    give_metatables(L, self);
    note_losses(L, self);
    if (self->reader->is_live) rebuild_threads(L, self);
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

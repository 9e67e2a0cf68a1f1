/* The variables of Lua's frames. A value is known by the way to it, which is walked anew for each use, so that looking
 * allocates nothing in Lua: it raises no error, and starts no collection. */
#include "debug/lua_vm.h"
#include "ir/ir.h"
#include "lang/lua/syntax.h"
#include "lua/inspect.h"

#include <cherub/string.h>

#include <string.h>

enum { MOST_MEMBERS = 1000, DEEPEST_PLACE = 100, STACK_ROOM = 8 };

typedef enum place_kind { IN_LOCAL, IN_UPVALUE, IN_GLOBALS, IN_OBJECT, AT_INDEX, AT_NAME, AT_TURN } place_kind;

typedef struct place {
    debug_foreign foreign;
    lua_State *thread;
    place_kind kind;
    int level;
    lua_Integer number; /* of a variable; an index; or which turn of lua_next gives it */
    chb_bytes name;
    const struct place *holder;
    uint32_t depth;
    const chb_context *cx;
    const chb_object *object;
} place;

static const chb_type table_type = {.kind = CHB_KIND_VALUE, .name = "table"},
                      function_type = {.kind = CHB_KIND_VALUE, .name = "function"},
                      other_type = {.kind = CHB_KIND_VALUE, .name = "userdata"};

static void push_value(const place *at);

/* Pushes a table's own members, or an object's undeclared fields. False, with nothing pushed, if there are none. */
static bool push_members(const place *at) {
    lua_State *thread = at->thread;
    push_value(at);
    if (lua_type(thread, -1) == LUA_TUSERDATA) {
        lua_getiuservalue(thread, -1, 1);
        lua_replace(thread, -2);
    }
    if (lua_istable(thread, -1)) return true;
    lua_pop(thread, 1);
    return false;
}

static bool is_key_of(const place *at, lua_Integer turn) {
    if (at->kind == AT_TURN) return turn == at->number;
    size_t size = 0;
    const char *key = lua_type(at->thread, -2) == LUA_TSTRING ? lua_tolstring(at->thread, -2, &size) : NULL;
    return key && size == at->name.size && memcmp(key, at->name.data, size) == 0;
}

/* Pushes the key of a member of the table on top. False, with nothing pushed, if it has none such. */
static bool push_key(const place *at) {
    if (at->kind == AT_INDEX) return lua_pushinteger(at->thread, at->number), true;
    lua_pushnil(at->thread);
    for (lua_Integer turn = 0; lua_next(at->thread, -2); turn++) {
        const bool is_found = is_key_of(at, turn);
        lua_pop(at->thread, 1);
        if (is_found) return true;
    }
    return false;
}

static void push_function(lua_State *thread, int level) {
    lua_Debug frame;
    lua_getstack(thread, level, &frame);
    lua_getinfo(thread, "f", &frame);
}

static void push_value(const place *at) {
    lua_State *thread = at->thread;
    lua_Debug frame;
    if (at->kind == IN_LOCAL) {
        if (!lua_getstack(thread, at->level, &frame) || !lua_getlocal(thread, &frame, (int)at->number))
            lua_pushnil(thread);
    } else if (at->kind == IN_UPVALUE) {
        push_function(thread, at->level);
        lua_getupvalue(thread, -1, (int)at->number);
        lua_replace(thread, -2);
    } else if (at->kind == IN_GLOBALS) {
        lua_pushglobaltable(thread);
    } else if (at->kind == IN_OBJECT) {
        chb_lua_push_own(at->cx, at->object);
    } else if (push_members(at->holder)) {
        if (push_key(at))
            lua_rawget(thread, -2);
        else
            lua_pushnil(thread);
        lua_replace(thread, -2);
    } else {
        lua_pushnil(thread);
    }
}

static debug_value read_top(debug_view *view, place at);

static place member_of(const place *holder, place_kind kind, lua_Integer number) {
    return (place){
        .thread = holder->thread, .kind = kind, .number = number, .holder = holder, .depth = holder->depth + 1};
}

static debug_value read_place(debug_view *view, place at) {
    if (at.depth > DEEPEST_PLACE) return debug_fail(view, "it is nested too deeply");
    push_value(&at);
    return read_top(view, at);
}

/* Takes the value on top, whose key is below it. */
static debug_value read_member(debug_view *view, const place *holder, lua_Integer turn) {
    lua_State *thread = holder->thread;
    debug_value value = read_top(view, member_of(holder, AT_TURN, turn));
    lua_pushvalue(thread, -1);
    const debug_value key = read_top(view, member_of(holder, AT_TURN, turn));
    const char *text = key.type == &chb_string_type ? chb_string_text(key.storage) : "";
    value.name = lua_is_name(text) ? text : chb_arena_format(&view->arena, "[%s]", debug_describe(view, key));
    return value;
}

static void list_members(debug_view *view, const debug_foreign *foreign, debug_values *members) {
    const place *at = (const place *)foreign;
    if (at->depth >= DEEPEST_PLACE || !push_members(at)) return;
    const int top = lua_gettop(at->thread);
    lua_pushnil(at->thread);
    for (lua_Integer turn = 0; turn < MOST_MEMBERS && lua_next(at->thread, top); turn++)
        APPEND(&view->arena, *members, read_member(view, at, turn));
    lua_settop(at->thread, top - 1);
}

static debug_value find_member(debug_view *view, const debug_foreign *foreign, debug_value key) {
    debug_number number;
    place member = member_of((const place *)foreign, AT_NAME, 0);
    if (key.type == &chb_string_type)
        member.name = (chb_bytes){chb_string_text(key.storage), chb_string_length(key.storage)};
    else if (key.type != &chb_bool_type && debug_read_number(key, &number) && !number.is_real)
        member = member_of(member.holder, AT_INDEX, number.integer);
    else
        return debug_fail(view, "a key must be a string or an integer here");
    return read_place(view, member);
}

static int push_text(lua_State *thread) {
    const chb_string *text = lua_touserdata(thread, 1);
    lua_pushlstring(thread, chb_string_text(text), chb_string_length(text));
    return 1;
}

/* The main thread is the one that can always make a protected call. */
static bool push_string(lua_State *thread, const chb_string *text) {
    lua_rawgeti(thread, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    lua_State *main = lua_tothread(thread, -1);
    lua_pop(thread, 1);
    if (!lua_checkstack(main, STACK_ROOM)) return false;
    lua_pushcfunction(main, push_text);
    lua_pushlightuserdata(main, (void *)text);
    const bool has_memory = lua_pcall(main, 1, 1, 0) == LUA_OK;
    lua_xmove(main, thread, 1);
    return has_memory;
}

static bool push_source(lua_State *thread, debug_value source) {
    debug_number number;
    const place *origin = source.foreign && source.foreign->find == find_member ? (const place *)source.foreign : NULL;
    if (origin) {
        push_value(origin);
        lua_xmove(origin->thread, thread, 1);
    } else if (source.type == &chb_void_type) {
        lua_pushnil(thread);
    } else if (source.type == &chb_bool_type) {
        lua_pushboolean(thread, *(const bool *)source.storage);
    } else if (!debug_read_number(source, &number)) {
        return source.type == &chb_string_type && push_string(thread, source.storage);
    } else if (number.is_real) {
        lua_pushnumber(thread, number.real);
    } else {
        lua_pushinteger(thread, number.integer);
    }
    return true;
}

/* Takes the value on top. Only a member that exists is set, since another would need memory. */
static bool store(const place *at) {
    lua_State *thread = at->thread;
    const int value = lua_gettop(thread);
    lua_Debug frame;
    if (at->kind == IN_LOCAL)
        return lua_getstack(thread, at->level, &frame) && lua_setlocal(thread, &frame, (int)at->number);
    if (at->kind == IN_UPVALUE) {
        push_function(thread, at->level);
        lua_pushvalue(thread, value);
        return lua_setupvalue(thread, -2, (int)at->number);
    }
    push_value(at);
    if (lua_isnil(thread, -1) || !push_members(at->holder) || !push_key(at)) return false;
    lua_pushvalue(thread, value);
    lua_rawset(thread, -3);
    return true;
}

static bool assign(debug_view *view, const debug_foreign *foreign, debug_value source) {
    const place *at = (const place *)foreign;
    const int top = lua_gettop(at->thread);
    const char *obstacle = !push_source(at->thread, source)
                               ? "give it a number, a string, a boolean, nil or another Lua variable"
                           : !store(at) ? "a member cannot be added here"
                                        : NULL;
    lua_settop(at->thread, top);
    if (obstacle) debug_fail(view, "it cannot be set: %s", obstacle);
    return !obstacle;
}

static debug_value read_reference(debug_view *view, place *at) {
    lua_State *thread = at->thread;
    void *storage;
    const chb_type *type = chb_lua_unbox(thread, -1, &storage);
    at->foreign.find = find_member;
    if (!type) at->foreign.list_members = list_members;
    if (type && chb_type_is_object(type)) return debug_constant(view, type, &storage);
    if (type) return (debug_value){.type = type, .storage = storage};
    at->foreign.identity = lua_topointer(thread, -1);
    at->foreign.length = lua_istable(thread, -1) ? (int64_t)lua_rawlen(thread, -1) : 0;
    at->foreign.description = at->foreign.length
                                  ? chb_arena_format(&view->arena, "table[%lld]", (long long)at->foreign.length)
                                  : lua_typename(thread, lua_type(thread, -1));
    type = lua_istable(thread, -1) ? &table_type : lua_isfunction(thread, -1) ? &function_type : &other_type;
    return (debug_value){.type = type, .storage = at};
}

static debug_value read_any(debug_view *view, place *at) {
    lua_State *thread = at->thread;
    size_t size;
    switch (lua_type(thread, -1)) {
    case LUA_TNIL: return debug_null();
    case LUA_TBOOLEAN: return debug_constant(view, &chb_bool_type, &(bool){lua_toboolean(thread, -1)});
    case LUA_TNUMBER:
        return lua_isinteger(thread, -1) ? debug_constant(view, &chb_int64_type, &(int64_t){lua_tointeger(thread, -1)})
                                         : debug_constant(view, &chb_double_type, &(double){lua_tonumber(thread, -1)});
    case LUA_TSTRING: {
        const char *text = lua_tolstring(thread, -1, &size);
        return debug_string(view, text, size);
    }
    default: return read_reference(view, at);
    }
}

/* Takes the value on top, which is the one at that place. */
static debug_value read_top(debug_view *view, place at) {
    place *kept = chb_arena_copy(&view->arena, &at, sizeof at);
    debug_value value = read_any(view, kept);
    lua_pop(at.thread, 1);
    kept->foreign.assign = assign;
    value.foreign = &kept->foreign;
    value.flags |= DEBUG_LUA;
    return value;
}

static const char *copy_text(debug_view *view, const char *text) {
    return chb_arena_text(&view->arena, text, strlen(text));
}

/* Takes the value on top. */
static void add_variable(debug_view *view, place at, const char *name, debug_values *variables) {
    debug_value value = read_top(view, at);
    value.name = copy_text(view, name);
    if (lua_is_name(name) && strcmp(name, "_ENV") != 0 && !chb_lua_is_hidden_name(name))
        APPEND(&view->arena, *variables, value);
}

static void list_globals(debug_view *view, lua_State *thread, const ir_guest_code *code, debug_values *variables) {
    const place *globals =
        chb_arena_copy(&view->arena, &(place){.thread = thread, .kind = IN_GLOBALS}, sizeof *globals);
    FOR_EACH (i, code->globals) {
        place at = member_of(globals, AT_NAME, 0);
        at.name = (chb_bytes){code->globals.items[i], strlen(code->globals.items[i])};
        debug_value value = read_place(view, at);
        value.name = at.name.data;
        if (value.type != &chb_void_type && value.type != &function_type) APPEND(&view->arena, *variables, value);
    }
}

debug_frame debug_lua_describe(debug_view *view, const debug_lua_frame *frame, const vm_program *program) {
    lua_State *thread = frame->thread;
    debug_frame described = {copy_text(view, frame->site.function), copy_text(view, frame->site.file),
                             .line = frame->site.line};
    lua_Debug record;
    if (!lua_checkstack(thread, 2 * STACK_ROOM) || !lua_getstack(thread, frame->level, &record)) return described;
    if (program) list_globals(view, thread, program->guest, &described.outer);
    place at = {.thread = thread, .kind = IN_LOCAL, .level = frame->level, .number = 1};
    for (const char *name; (name = lua_getlocal(thread, &record, (int)at.number)); at.number++)
        add_variable(view, at, name, &described.locals);
    at.kind = IN_UPVALUE;
    at.number = 1;
    push_function(thread, frame->level);
    for (const char *name; (name = lua_getupvalue(thread, -1, (int)at.number)); at.number++)
        add_variable(view, at, name, &described.outer);
    lua_pop(thread, 1);
    return described;
}

const debug_foreign *debug_lua_undeclared(debug_view *view, const chb_object *object) {
    const place at = {.foreign = {.list_members = list_members, .find = find_member},
                      .thread = chb_lua_push_own(view->context, object),
                      .kind = IN_OBJECT,
                      .cx = view->context,
                      .object = object};
    if (!at.thread) return NULL;
    const bool has_any = lua_istable(at.thread, -1);
    lua_pop(at.thread, 1);
    return has_any && lua_checkstack(at.thread, 2 * STACK_ROOM) ? chb_arena_copy(&view->arena, &at, sizeof at) : NULL;
}

bool debug_lua_is_waiting(const chb_object *saved) { return chb_lua_thread_of_frame(saved) != NULL; }

void debug_lua_list_waiting(debug_view *view, const chb_object *saved, debug_frames *frames) {
    const chb_lua_activation activation = {.thread = chb_lua_thread_of_frame(saved), .is_entry = true};
    debug_lua_cursor cursor = {&activation, 0};
    for (debug_lua_frame frame; debug_lua_step_out(&cursor, &frame);)
        APPEND(&view->arena, *frames, debug_lua_describe(view, &frame, NULL));
}

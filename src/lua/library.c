/* Lua's standard library, as far as the host grants it. */
#include "lua/binding.h"

#include <lualib.h>

void chb_lua_replace(lua_State *L, const char *library, const luaL_Reg *functions) {
    lua_getglobal(L, library);
    for (; functions->name; functions++) {
        lua_getfield(L, -1, functions->name);
        lua_pushcclosure(L, functions->func, 1);
        lua_setfield(L, -2, functions->name);
    }
    lua_pop(L, 1);
}

static void put(lua_State *L, const char *text, size_t size) {
    const chb_context_desc *host = &guest_state_of(L)->cx->host;
    chb_lua_spend(L, 1 + size / 16);
    if (host->print) host->print(host->user, text, size);
}

static int print(lua_State *L) {
    const int count = lua_gettop(L);
    if (!chb_check_stack(guest_state_of(L)->cx)) chb_lua_throw(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_addchar(&line, '\n');
    put(L, luaL_buffaddr(&line), luaL_bufflen(&line));
    return 0;
}

/* Unlike tostring, it adds no ".0" to a float. */
static int write_output(lua_State *L) {
    for (int i = 1; i <= lua_gettop(L); i++) {
        const bool is_float = lua_type(L, i) == LUA_TNUMBER && !lua_isinteger(L, i);
        size_t size;
        const char *text = luaL_checklstring(L, i, &size);
        put(L, text, is_float && size > 2 && !strcmp(text + size - 2, ".0") ? size - 2 : size);
    }
    return 0;
}

static int set_metatable(lua_State *L) {
    const int tag = lua_type(L, 2);
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_argexpected(L, tag == LUA_TNIL || tag == LUA_TTABLE, 2, "nil or table");
    if (luaL_getmetafield(L, 1, "__metatable") != LUA_TNIL) return luaL_error(L, "cannot change a protected metatable");
    lua_settop(L, 2);
    chb_lua_set_metatable(L, 1);
    return 1;
}

/* A whole collection takes in the registry's objects too. */
static int collect_garbage(lua_State *L) {
    guest_state *state = guest_state_of(L);
    const char *option = luaL_optstring(L, 1, "collect");
    const bool is_whole = !strcmp(option, "collect");
    if (is_whole || !strcmp(option, "step")) chb_lua_spend(L, is_whole ? SIZE_MAX : 64);
    if (state->is_finalizing && strcmp(option, "count") != 0) return lua_pushnil(L), 1;
    if (is_whole) chb_collect(state->cx);
    const int count = is_whole ? (lua_pushinteger(L, 0), 1) : guest_call_original(L);
    chb_lua_run_finalizers(state);
    return count;
}

static int read_pieces(lua_State *L) {
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (;; luaL_addvalue(&text)) {
        lua_pushvalue(L, 1);
        lua_call(L, 0, 1);
        if (lua_isnil(L, -1) || (lua_type(L, -1) == LUA_TSTRING && !lua_rawlen(L, -1))) break;
        if (!lua_isstring(L, -1)) luaL_error(L, "reader function must return a string");
        chb_lua_spend(L, 1);
    }
    lua_pop(L, 1);
    luaL_pushresult(&text);
    return 1;
}

static int refuse_chunk(lua_State *L) {
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}

/* The first argument is the text, and the second its name. */
static int load_named(lua_State *L, const char *mode, int environment) {
    size_t size;
    const char *text = lua_tolstring(L, 1, &size);
    const bool is_binary = *text == *LUA_SIGNATURE;
    if (!strchr(mode, is_binary ? 'b' : 't')) {
        lua_pushfstring(L, "attempt to load a %s chunk (mode is '%s')", is_binary ? "binary" : "text", mode);
        return refuse_chunk(L);
    }
    if (!chb_check_stack(guest_state_of(L)->cx)) chb_lua_throw(L);
    return chb_lua_load_text(L, text, size, lua_tostring(L, 2), environment) ? refuse_chunk(L) : 1;
}

static int load(lua_State *L) {
    const int environment = lua_isnone(L, 4) ? 0 : 4;
    const char *mode = luaL_optstring(L, 3, "bt");
    lua_settop(L, 4);
    lua_pushstring(L, luaL_optstring(L, 2, lua_isstring(L, 1) ? lua_tostring(L, 1) : "=(load)"));
    lua_replace(L, 2);
    if (!lua_isstring(L, 1)) {
        luaL_checktype(L, 1, LUA_TFUNCTION);
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_pushcfunction(L, read_pieces);
        lua_pushvalue(L, 1);
        lua_call(L, 2, 2);
        if (!lua_toboolean(L, -2)) return refuse_chunk(L);
        lua_replace(L, 1);
    }
    return load_named(L, mode, environment);
}

/* With no argument Lua's own would use the clock. */
static int seed(lua_State *L) {
    if (lua_isnone(L, 1)) lua_pushinteger(L, guest_state_of(L)->cx->random_seed);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static void open_random(lua_State *L) {
    guest_state *state = guest_state_of(L);
    chb_lua_replace(L, "math", (const luaL_Reg[]){{"randomseed", seed}, {0}});
    lua_getglobal(L, "math");
    lua_getfield(L, -1, "randomseed");
    lua_call(L, 0, 0);
    lua_getfield(L, -1, "random");
    lua_getupvalue(L, -1, 1);
    state->random = lua_touserdata(L, -1);
    state->random_size = (size_t)lua_rawlen(L, -1);
    luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pop(L, 2);
}

/* The names are separated by spaces. Those that `grant` is needed for are removed. */
static const struct withheld {
    const char *library, *names;
    uint8_t grant;
} withheld[] = {
    {"io", "close flush input lines open output read stderr stdin stdout tmpfile type", CHB_LUA_FILES},
    {"io", "popen", CHB_LUA_PROCESSES},
    {"os", "remove rename tmpname", CHB_LUA_FILES},
    {"os", "execute exit getenv setlocale", CHB_LUA_PROCESSES},
    {"debug",
     "debug gethook getinfo getlocal getmetatable getregistry getupvalue getuservalue setcstacklimit sethook setlocal "
     "setmetatable setupvalue setuservalue upvalueid upvaluejoin",
     CHB_LUA_DEBUG},
    {LUA_GNAME, "dofile loadfile", 0}};

static void withhold(lua_State *L, const struct withheld *what) {
    lua_getglobal(L, what->library);
    for (const char *name = what->names; *name; name += strspn(name, " ")) {
        lua_pushlstring(L, name, strcspn(name, " "));
        name += lua_rawlen(L, -1);
        lua_pushnil(L);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}

/* What is simpler in Lua. As a file, its closures can be saved like any others. */
static const char helpers[] =
    "local select, unpack, move, open, load, error = select, table.unpack, table.move, io.open, load, error\n"
    "if open then\n"
    "  local function load_file(path, mode, ...)\n"
    "    local file <close>, problem = open(path, 'rb')\n"
    "    if not file then return nil, 'cannot open ' .. problem end\n"
    "    local text = file:read('a') or ''\n"
    "    return load(text:gsub('^\\239\\187\\191', ''):gsub('^#', '--'), '@' .. path, mode, ...)\n"
    "  end\n"
    "  function dofile(path)\n"
    "    local chunk, problem = load_file(path)\n"
    "    return (chunk or error(problem, 0))()\n"
    "  end\n"
    "  loadfile = load_file\n"
    "end\n"
    "local running, yield = coroutine.running, coroutine.yield\n"
    "local function wait(go_on, f, ...)\n"
    "  local thread, is_over, is_parked = running(), false, false\n"
    "  StartCoroutine(function(...)\n"
    "    f(...)\n"
    "    is_over = true\n"
    "    if is_parked then go_on(thread) end\n"
    "  end, ...)\n"
    "  while not is_over do is_parked = true yield() end\n"
    "end\n"
    "local function bind(f, ...)\n"
    "  local count, bound = select('#', ...), {...}\n"
    "  return function(...)\n"
    "    local more = select('#', ...)\n"
    "    return f(unpack(move({...}, 1, more, count + 1, move(bound, 1, count, 1, {})), 1, count + more))\n"
    "  end\n"
    "end\n"
    "local function with_arguments(f, count)\n"
    "  return function() return f(unpack({}, 1, count)) end\n"
    "end\n"
    "local closable = setmetatable({}, {__close = select})\n"
    "return {bind = bind, wait = wait, with_arguments = with_arguments, closable = closable, sort = table.sort}\n";

static void open_own_functions(lua_State *L) {
    static const luaL_Reg basic[] = {{"print", print},
                                     {"pairs", chb_lua_pairs},
                                     {"next", chb_lua_next},
                                     {"setmetatable", set_metatable},
                                     {"collectgarbage", collect_garbage},
                                     {"require", chb_lua_require},
                                     {0}};
    guest_state *state = guest_state_of(L);
    lua_pushliteral(L, "__gc");
    state->gc_key = luaL_ref(L, LUA_REGISTRYINDEX);
    chb_lua_replace(L, LUA_GNAME, basic);
    if (!(state->cx->host.lua_grants & CHB_LUA_FILES))
        chb_lua_replace(L, "io", (const luaL_Reg[]){{"write", write_output}, {0}});
    chb_lua_open_control(L);
    lua_getglobal(L, "pcall");
    lua_pushcclosure(L, load, 1);
    lua_setglobal(L, "load");
    chb_lua_open_limits(L);
    chb_lua_open_patterns(L);
    open_random(L);
}

/* Notes the functions of the library on top, before any is replaced. */
static void note_stock_functions(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "stock");
    for (lua_pushnil(L); lua_next(L, -3);) lua_pushboolean(L, true), lua_rawset(L, -4);
    lua_pop(L, 1);
}

void chb_lua_open_library(lua_State *L) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base}, {"coroutine", luaopen_coroutine}, {"table", luaopen_table}, {"io", luaopen_io},
        {"os", luaopen_os},        {"string", luaopen_string},       {"math", luaopen_math},   {"utf8", luaopen_utf8},
        {"debug", luaopen_debug}};
    guest_push_reference(L, GUEST_LOADED);
    const int loaded = lua_gettop(L);
    for (size_t i = 0; i < CHB_COUNT(libraries); i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        note_stock_functions(L);
        lua_setfield(L, loaded, libraries[i].name);
    }
    for (size_t i = 0; i < CHB_COUNT(withheld); i++)
        if (!(guest_state_of(L)->cx->host.lua_grants & withheld[i].grant)) withhold(L, &withheld[i]);
    open_own_functions(L);
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, loaded);
    lua_setfield(L, -2, "loaded");
    lua_setglobal(L, "package");

    chb_lua_run_file(L, chb_lua_new_file(L, "(helpers)", GUEST_HELPERS, helpers, strlen(helpers)));
    chb_lua_copy_entries(L, LUA_REGISTRYINDEX);
    lua_newtable(L);
    lua_pushglobaltable(L);
    chb_lua_copy_entries(L, -2);
    lua_setfield(L, LUA_REGISTRYINDEX, "reserved");
    chb_lua_bind_root(L);
}

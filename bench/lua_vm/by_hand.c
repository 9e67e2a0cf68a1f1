// The same class bound by hand, as the manual's auxiliary library suggests: a struct in a userdata, and no time-out.
#include "workload.h"

#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

static const char *const field_names[] = {"x", "y", "z", "vx", "vy", "vz"};
enum { FIELD_COUNT = sizeof field_names / sizeof *field_names, CLASS = 1 };

static lua_State *L;
static int movers[OBJECTS];

static double *field(lua_State *state) {
    double *fields = luaL_checkudata(state, 1, "Mover");
    const char *name = luaL_checkstring(state, 2);
    for (int i = 0; i < FIELD_COUNT; i++)
        if (!strcmp(name, field_names[i])) return &fields[i];
    luaL_error(state, "no field %s", name);
    return fields;
}

static int get_field(lua_State *state) {
    lua_pushnumber(state, *field(state));
    return 1;
}

static int set_field(lua_State *state) {
    *field(state) = luaL_checknumber(state, 3);
    return 0;
}

static int add(lua_State *state) {
    lua_pushinteger(state, luaL_checkinteger(state, 1) + luaL_checkinteger(state, 2));
    return 1;
}

static void call_with_real(int object, method which, double dt) {
    lua_getfield(L, CLASS, method_names[which]);
    lua_rawgeti(L, LUA_REGISTRYINDEX, movers[object]);
    lua_pushnumber(L, dt);
    require(lua_pcall(L, 2, 0, 0) == LUA_OK, "a call");
}

static void call_with_count(method which, int count) {
    lua_getfield(L, CLASS, method_names[which]);
    lua_rawgeti(L, LUA_REGISTRYINDEX, movers[0]);
    lua_pushinteger(L, count);
    require(lua_pcall(L, 2, 0, 0) == LUA_OK, "a loop");
}

int main(void) {
    L = luaL_newstate();
    luaL_openlibs(L);
    lua_register(L, "Add", add);
    require(!luaL_dostring(L, "Object = {extend = function() return {} end}") && !luaL_dofile(L, SCRIPTS "/mover.lua"),
            "the script loads");
    luaL_newmetatable(L, "Mover");
    luaL_setfuncs(L, (const luaL_Reg[]){{"__index", get_field}, {"__newindex", set_field}, {0}}, 0);
    lua_pop(L, 1);
    double *last = NULL;
    for (int i = 0; i < OBJECTS; i++) {
        static const double defaults[FIELD_COUNT] = {0, 0, 0, 1, 2, 3};
        last = memcpy(lua_newuserdatauv(L, sizeof defaults, 0), defaults, sizeof defaults);
        luaL_setmetatable(L, "Mover");
        movers[i] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    report_all();
    require_moved(last[0]);
    lua_close(L);
}

/* What the bodies of Lua classes call when they run on liblua. Hosts have no need of it. */
#ifndef CHERUB_LUA_CALLS_H
#define CHERUB_LUA_CALLS_H

#include <cherub/string.h>

/* The name of the methods through which a delegate calls a Lua function. There is one for each signature. */
#define CHB_LUA_ADAPTER "Lua function"

enum { CHB_LUA_MOST_PARAMETERS = 24 };

/* A module's `start` calls these in order. An object of the class `holder` stands for one Lua value. */
CHB_API void chb_lua_open(chb_context *cx, const chb_function *start, const chb_type *holder, bool is_observed);
CHB_API void chb_lua_add_import(chb_context *cx, const chb_string *module);
CHB_API void chb_lua_add_file(chb_context *cx, const chb_string *name, const chb_string *path, const chb_string *text);
/* These four are about the file that was added last. */
CHB_API void chb_lua_add_class(chb_context *cx, const chb_type *type);
CHB_API void chb_lua_add_allocator(chb_context *cx, const chb_function *allocate);
CHB_API void chb_lua_add_listener(chb_context *cx, const chb_type *funcdef, int32_t line, int32_t last_line);
/* For a function at the top level that a stack names otherwise than its heading does. */
CHB_API void chb_lua_add_title(chb_context *cx, int32_t line, const chb_string *title);
CHB_API void chb_lua_add_body(chb_context *cx, const chb_function *function, const chb_string *name);
CHB_API void chb_lua_run_files(chb_context *cx);

/* Runs the Lua of `function`. The address of each argument follows, and then that of the result if it has one. */
CHB_API void chb_lua_call(chb_context *cx, const chb_function *function, ...);
CHB_API chb_invoke chb_lua_call_invoke;
/* Does what the body would, for a function that has no result, and takes only numbers and objects that are lent. */
CHB_API chb_invoke chb_lua_invoke_directly;

#endif

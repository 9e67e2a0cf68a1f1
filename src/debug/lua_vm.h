/* Lua's VM, as the debugger, the profiler and coverage see it. In a build without it, no Lua ever runs. */
#ifndef CHERUB_DEBUG_LUA_VM_H
#define CHERUB_DEBUG_LUA_VM_H

#include "debug/target.h"
#include "vm/inspect.h"

typedef struct debug_lua_frame {
    struct lua_State *thread;
    int level;
    chb_site site; /* its texts do not last */
} debug_lua_frame;

typedef struct debug_lua_cursor {
    const struct chb_lua_activation *activation;
    int level;
} debug_lua_cursor;

debug_lua_cursor debug_lua_innermost(const chb_context *cx);
/* Gives the frames of one call into Lua, and then false, once; after that, those of the call that it is within. */
bool debug_lua_step_out(debug_lua_cursor *cursor, debug_lua_frame *frame);

/* With its variables. `program` may be null. */
debug_frame debug_lua_describe(debug_view *view, const debug_lua_frame *frame, const vm_program *program);
/* The fields that Lua has put on an object without declaring them, or null. */
const debug_foreign *debug_lua_undeclared(debug_view *view, const chb_object *object);
/* False unless it is the saved frame of a coroutine that waits in Lua. */
bool debug_lua_is_waiting(const chb_object *saved);
/* Appends that coroutine's frames, the innermost first. */
void debug_lua_list_waiting(debug_view *view, const chb_object *saved, debug_frames *frames);

/* Tells the context's vm_observer of Lua, as the interpreter tells it of its own code, but with no activation. */
typedef struct debug_lua_listener debug_lua_listener;

typedef enum debug_lua_interest {
    DEBUG_LUA_ERRORS,
    DEBUG_LUA_MARKS,          /* the armed ones too */
    DEBUG_LUA_ANY_INSTRUCTION /* a trap with no mark */
} debug_lua_interest;

/* Null if there is no memory, which the others accept. */
debug_lua_listener *debug_lua_listen(chb_context *cx);
/* A signal handler may call it. */
void debug_lua_set_interest(debug_lua_listener *listener, debug_lua_interest interest);
/* While the context lives. */
void debug_lua_stop_listening(debug_lua_listener *listener);

#endif

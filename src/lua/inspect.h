/* Running Lua, as a debugger, a profiler or coverage sees it. */
#ifndef CHERUB_LUA_INSPECT_H
#define CHERUB_LUA_INSPECT_H

#include <cherub/context.h>
#include <lua.h>

/* One Lua thread that is running, or is waiting for a call to return. All its frames belong to it. */
typedef struct chb_lua_activation {
    struct chb_lua_activation *outer;
    lua_State *thread;
    bool is_entry; /* another language called it; otherwise `outer` resumed it */

    /* The rest is private. */
    bool has_exception; /* its error stands for the context's latest exception */
    uint32_t held_count;
    chb_object *frame; /* counted, once it has waited */
} chb_lua_activation;

typedef struct chb_lua_observer {
    int mask, count; /* as for lua_sethook */
    void (*hook)(struct chb_lua_observer *self, lua_State *thread, lua_Debug *event);
    /* Optional: the innermost activation has ended with the pending exception, and still has its frames. */
    void (*failed)(struct chb_lua_observer *self, lua_State *thread);
} chb_lua_observer;

/* Replaces the observer, or with null removes it. Call it again after changing its mask. It lasts through reloads.
 * False if there is no memory. */
bool chb_lua_observe(chb_context *cx, chb_lua_observer *observer);

/* Null if no Lua is running. */
const chb_lua_activation *chb_lua_innermost(const chb_context *cx);

/* The file, the line and the title ("Guard:Update") of a frame from lua_getstack. False for a frame of C. The texts
 * last until this has been called 64 more times. */
bool chb_lua_site_of(lua_State *thread, lua_Debug *frame, chb_site *site);

/* The thread of a waiting coroutine's frame, or null if the frame is not Lua's. */
lua_State *chb_lua_thread_of_frame(const chb_object *frame);

/* For a Lua value that stands for one of the registry's: its type, and its storage, which for an object is the object.
 * Otherwise null. */
const chb_type *chb_lua_unbox(lua_State *thread, int index, void **value);

/* Pushes what Lua keeps for an object, such as the table of its undeclared fields, and gives the thread that has it.
 * Null, with nothing pushed, if Lua has not seen the object. It raises no error. */
lua_State *chb_lua_push_own(const chb_context *cx, const chb_object *object);

/* Whether a local or an upvalue is the time-out's own. */
bool chb_lua_is_hidden_name(const char *name);

#endif

/* Lua's own coroutines, which leave frames as a task that waits does. */
#include "../internal.h"

#include <cherub/delegate.h>
#include <cherub/frame.h>
#include <cherub/typed_lua.h>

chb_object *chb_lua_resume(chb_context *cx, chb_object *routine, chb_object *frames) {
    uint32_t *depth = &chb_runtime_of(cx)->lua_coroutine_depth, outer = *depth;
    chb_slot spare, unused;
    chb_retain(frames);
    if (frames) chb_resume(cx, frames);
    *depth = cx->call_depth + 1;
    chb_delegate_call(cx, routine, &spare, &unused);
    *depth = outer;
    return chb_take_frames(cx);
}

bool chb_lua_can_yield(chb_context *cx) { return chb_runtime_of(cx)->lua_coroutine_depth == cx->call_depth; }
void chb_lua_yield_now(chb_context *cx) { chb_suspend(cx); }

/* What stands in for lua/ in a build without Lua's VM. */
#include "debug/lua_vm.h"

debug_lua_cursor debug_lua_innermost(const chb_context *cx) { return (void)cx, (debug_lua_cursor){0}; }
bool debug_lua_step_out(debug_lua_cursor *cursor, debug_lua_frame *frame) { return (void)cursor, (void)frame, false; }

debug_frame debug_lua_describe(debug_view *view, const debug_lua_frame *frame, const vm_program *program) {
    return (void)view, (void)frame, (void)program, (debug_frame){0};
}

const debug_foreign *debug_lua_undeclared(debug_view *view, const chb_object *object) {
    return (void)view, (void)object, NULL;
}

bool debug_lua_is_waiting(const chb_object *saved) { return (void)saved, false; }
void debug_lua_list_waiting(debug_view *view, const chb_object *saved, debug_frames *frames) {
    (void)view, (void)saved, (void)frames;
}

debug_lua_listener *debug_lua_listen(chb_context *cx) { return (void)cx, NULL; }
void debug_lua_set_interest(debug_lua_listener *listener, debug_lua_interest interest) {
    (void)listener, (void)interest;
}
void debug_lua_stop_listening(debug_lua_listener *listener) { (void)listener; }

/* One stack, through the interpreter's frames and those of Lua's VM, for the debugger and the profiler. */
#ifndef CHERUB_DEBUG_STACK_H
#define CHERUB_DEBUG_STACK_H

#include "debug/lua_vm.h"

typedef struct debug_stack {
    /* The frame that debug_stack_next has moved to. It is Lua's if `lua.thread` is set, and otherwise in `at`. */
    const chb_site *site;
    debug_lua_frame lua;
    vm_activation at;

    chb_context *context;
    const chb_site *next_site;
    debug_lua_cursor cursor;
    bool is_in_lua;
} debug_stack;

/* From a site of the interpreter's. */
debug_stack debug_stack_at(chb_context *cx, const vm_activation *at, const chb_site *site);
/* From the innermost frame of Lua's. */
debug_stack debug_stack_in_lua(chb_context *cx);
/* Moves to the innermost frame, and then outwards. False after the last. */
bool debug_stack_next(debug_stack *stack);

#endif

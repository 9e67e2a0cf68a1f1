/* The interpreter as a debugger's target. */
#ifndef CHERUB_DEBUG_INTERPRETER_H
#define CHERUB_DEBUG_INTERPRETER_H

#include "debug/lua_vm.h"

typedef struct debug_interpreter {
    vm_observer observer;
    debug_target target;
    debug_session *session;
    chb_engine *engine;
    uint64_t stamp; /* of the programs that the latest visit covered */

    debug_lua_listener *lua;
    bool needs_lua_lines;

    bool is_reporting;
    /* During a report. */
    const vm_activation *at; /* none if it is of Lua's VM */
    const chb_site *site;
    const vm_mark *mark; /* none in the middle of a statement */
} debug_interpreter;

/* It leaves the observer's `base` to the caller. */
void debug_interpreter_start(debug_interpreter *self, chb_engine *engine, debug_session *session);

#endif

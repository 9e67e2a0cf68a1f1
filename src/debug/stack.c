#include "debug/stack.h"

debug_stack debug_stack_at(chb_context *cx, const vm_activation *at, const chb_site *site) {
    return (debug_stack){.at = *at, .context = cx, .next_site = site, .cursor = debug_lua_innermost(cx)};
}

/* The interpreter's call of Lua has a site with no name. */
static bool calls_lua(const chb_site *site) { return site->function && !*site->function; }

debug_stack debug_stack_in_lua(chb_context *cx) {
    debug_stack stack = {.context = cx, .cursor = debug_lua_innermost(cx), .is_in_lua = true};
    if (vm_caller_of_c(cx, &stack.at)) stack.next_site = vm_site_at(stack.at.code, stack.at.word);
    if (stack.next_site && calls_lua(stack.next_site)) stack.next_site = stack.next_site->caller;
    return stack;
}

static bool step_interpreter(debug_stack *stack) {
    while (!stack->next_site) {
        if (!stack->at.code || !vm_step_out(stack->context, &stack->at)) return false;
        stack->next_site = vm_site_at(stack->at.code, stack->at.word);
    }
    stack->site = stack->next_site;
    stack->next_site = stack->site->caller;
    return true;
}

bool debug_stack_next(debug_stack *stack) {
    for (;;) {
        if (stack->is_in_lua && debug_lua_step_out(&stack->cursor, &stack->lua)) {
            stack->site = &stack->lua.site;
            return true;
        }
        stack->lua.thread = NULL;
        if (!step_interpreter(stack)) return false;
        if (!(stack->is_in_lua = calls_lua(stack->site))) return true;
    }
}

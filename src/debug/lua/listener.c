/* Turns the events of liblua's hook into the marks of the running program. */
#include "debug/lua_vm.h"
#include "ir/ir.h"
#include "lua/inspect.h"

#include <stdlib.h>
#include <string.h>

enum { REMEMBERED_CALLS = 61, JUST_CALLED = -1 };

struct debug_lua_listener {
    chb_lua_observer observer;
    chb_context *context;
    /* The latest line of some running calls, by liblua's own record of each. */
    struct call {
        const void *identity;
        int line;
    } calls[REMEMBERED_CALLS];
};

/* The marks are in the order of their lines. */
static uint32_t first_mark_from(const vm_program *program, uint32_t line) {
    uint32_t low = 0;
    for (uint32_t high = program->guest_mark_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (program->guest_marks[middle].site->line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Lua comes back to the first line of a long statement for its call, which is no new start. */
static bool is_reached(const ir_guest_statement *statement, const lua_Debug *event, int previous_line) {
    const bool is_its_function =
        statement->function_line ? statement->function_line == (uint32_t)event->linedefined : event->linedefined <= 1;
    if (!is_its_function || strcmp(event->source + 1, statement->site.file) != 0) return false;
    if (statement->flags & IR_MARK_ENTRY) return previous_line == JUST_CALLED;
    return previous_line <= event->currentline || (uint32_t)previous_line > statement->last_line;
}

static void report_line(const debug_lua_listener *self, lua_State *thread, lua_Debug *event, int previous_line) {
    const chb_vm *vm = self->context->vm;
    const vm_program *program = vm && vm->entry ? vm->entry->program : NULL;
    const uint32_t line = (uint32_t)event->currentline;
    for (uint32_t i = program ? first_mark_from(program, line) : 0;
         program && i < program->guest_mark_count && program->guest_marks[i].site->line == line; i++) {
        vm_mark *mark = &program->guest_marks[i];
        vm_observer *observer = vm_observer_of(self->context);
        if (!mark->is_armed || !observer || !lua_getinfo(thread, "S", event) || event->source[0] != '@' ||
            !is_reached(&program->guest->statements.items[mark->position], event, previous_line))
            continue;
        observer->trapped(observer, NULL, mark);
        return;
    }
}

static void hear_hook(chb_lua_observer *observer, lua_State *thread, lua_Debug *event) {
    debug_lua_listener *self = (debug_lua_listener *)observer;
    if (event->event == LUA_HOOKCOUNT) {
        if (observer->mask & LUA_MASKCOUNT)
            vm_observer_of(self->context)->trapped(vm_observer_of(self->context), NULL, NULL);
        return;
    }
    struct call *call = &self->calls[(uintptr_t)event->i_ci % REMEMBERED_CALLS];
    const int previous_line = call->identity == event->i_ci ? call->line : 0;
    *call = (struct call){event->i_ci, event->event == LUA_HOOKLINE ? event->currentline : JUST_CALLED};
    if (event->event == LUA_HOOKLINE) report_line(self, thread, event, previous_line);
}

static void hear_failure(chb_lua_observer *observer, lua_State *thread) {
    (void)thread;
    vm_observer *told = vm_observer_of(((debug_lua_listener *)observer)->context);
    if (told && told->raised) told->raised(told, NULL, NULL);
}

debug_lua_listener *debug_lua_listen(chb_context *cx) {
    debug_lua_listener *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->observer = (chb_lua_observer){.hook = hear_hook, .failed = hear_failure};
    self->context = cx;
    if (chb_lua_observe(cx, &self->observer)) return self;
    free(self);
    return NULL;
}

void debug_lua_set_interest(debug_lua_listener *listener, debug_lua_interest interest) {
    const int mask = interest == DEBUG_LUA_MARKS             ? LUA_MASKCALL | LUA_MASKLINE
                     : interest == DEBUG_LUA_ANY_INSTRUCTION ? LUA_MASKCOUNT
                                                             : 0;
    if (!listener || listener->observer.mask == mask) return;
    if (interest == DEBUG_LUA_MARKS) memset(listener->calls, 0, sizeof listener->calls);
    listener->observer.mask = mask;
    listener->observer.count = interest == DEBUG_LUA_ANY_INSTRUCTION;
    chb_lua_observe(listener->context, &listener->observer);
}

void debug_lua_stop_listening(debug_lua_listener *listener) {
    if (listener) chb_lua_observe(listener->context, NULL);
    free(listener);
}

debug_lua_cursor debug_lua_innermost(const chb_context *cx) { return (debug_lua_cursor){chb_lua_innermost(cx), 0}; }

bool debug_lua_step_out(debug_lua_cursor *cursor, debug_lua_frame *frame) {
    while (cursor->activation) {
        const chb_lua_activation *activation = cursor->activation;
        for (lua_Debug record; lua_getstack(activation->thread, cursor->level, &record);) {
            *frame = (debug_lua_frame){.thread = activation->thread, .level = cursor->level++};
            if (chb_lua_site_of(activation->thread, &record, &frame->site)) return true;
        }
        *cursor = (debug_lua_cursor){activation->outer, 0};
        if (activation->is_entry) break;
    }
    return false;
}

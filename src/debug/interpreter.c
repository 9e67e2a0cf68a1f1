/* It keeps no pointer to a program between calls, so that a reload can free any of them without a word. */
#include "debug/interpreter.h"

#include "debug/stack.h"
#include "ir/ir.h"
#include "support/map.h"

static debug_interpreter *interpreter_of(debug_target *target) {
    return (debug_interpreter *)(void *)((char *)target - offsetof(debug_interpreter, target));
}

static const vm_entry *latest_entry(const debug_interpreter *self) {
    return self->engine->context->vm ? self->engine->context->vm->entry : NULL;
}

static debug_point point_of(const vm_program *program, const vm_mark *mark, bool is_running) {
    return (debug_point){mark->site, program->folder, mark->flags & IR_MARK_LINE, mark->flags & IR_MARK_ENTRY,
                         is_running};
}

static void visit_guest(debug_interpreter *self, const vm_program *program, debug_point_visitor *visit) {
    for (vm_mark *mark = program->guest_marks; mark < program->guest_marks + program->guest_mark_count; mark++) {
        const debug_point point = point_of(program, mark, true);
        vm_arm(NULL, mark, visit(self->session, &point));
        self->needs_lua_lines |= mark->is_armed;
    }
}

static debug_stack stack_of(const debug_interpreter *self) {
    chb_context *cx = self->engine->context;
    return self->at ? debug_stack_at(cx, self->at, self->site) : debug_stack_in_lua(cx);
}

static void visit_program(debug_interpreter *self, vm_program *program, const chb_map *running,
                          debug_point_visitor *visit) {
    if (!program || program->stamp == self->stamp) return;
    program->stamp = self->stamp;
    visit_guest(self, program, visit);
    for (uint32_t i = 0; i < program->function_count; i++) {
        const vm_code *code = program->functions[i];
        const bool is_running = !self->is_reporting || chb_map_get_pointer(running, code);
        for (vm_mark *mark = code->marks; mark < code->marks + code->mark_count; mark++) {
            const debug_point point = point_of(program, mark, is_running);
            if (mark->flags) vm_arm(code, mark, visit(self->session, &point));
        }
    }
}

static void visit_points(debug_target *target, debug_point_visitor *visit) {
    debug_interpreter *self = interpreter_of(target);
    chb_arena arena = {0};
    chb_map running = {0};
    vm_activation at = self->is_reporting ? stack_of(self).at : (vm_activation){0};
    if (at.code) {
        do chb_map_set_pointer(&arena, &running, at.code, at.code);
        while (vm_step_out(self->engine->context, &at));
    }
    self->stamp++;
    self->needs_lua_lines = false;
    for (const chb_loaded_module *loaded = self->engine->latest; loaded; loaded = loaded->earlier)
        if (loaded->is_script) visit_program(self, vm_program_of(loaded->module), &running, visit);
    for (const vm_entry *entry = latest_entry(self); entry; entry = entry->outer)
        visit_program(self, (vm_program *)entry->program, &running, visit);
    debug_lua_set_interest(self->lua, self->needs_lua_lines ? DEBUG_LUA_MARKS : DEBUG_LUA_ERRORS);
    chb_arena_free(&arena);
}

static bool has_new_code(debug_target *target) {
    const debug_interpreter *self = interpreter_of(target);
    for (const chb_loaded_module *loaded = self->engine->latest; loaded; loaded = loaded->earlier) {
        const vm_program *program = loaded->is_script ? vm_program_of(loaded->module) : NULL;
        if (program && program->stamp != self->stamp) return true;
    }
    return false;
}

/* Reads one of a mark's variables, and moves past it. */
static debug_value read_variable(debug_view *view, const vm_variable **next, const char *frame, uint32_t flags) {
    const vm_variable *variable = (*next)++;
    const chb_parameter *declared = variable->declared;
    debug_value value = {.name = declared->name,
                         .type = declared->type,
                         .flags = flags | (declared->flags & (CHB_HANDLE | CHB_READ_ONLY)) |
                                  (variable->is_constant ? CHB_READ_ONLY : 0) |
                                  (declared->flags & CHB_PRIVATE ? DEBUG_PART : 0),
                         .storage = vm_variable_storage(variable, frame)};
    if (declared->flags & IR_LENT) value.flags |= DEBUG_LENT | (variable->is_owner ? 0 : DEBUG_UNCOUNTED);
    if (!(declared->flags & IR_DISSOLVED)) return value;
    const uint32_t count = chb_type_total_field_count(value.type);
    debug_value *fields = NEW_ARRAY(&view->arena, debug_value, count + 1);
    for (uint32_t i = 0; i < count; i++) fields[i] = read_variable(view, next, frame, flags);
    const chb_object *header = chb_arena_copy(&view->arena, &(chb_object){.type = value.type}, sizeof *header);
    value.storage = debug_constant(view, value.type, &header).storage;
    value.fields = fields;
    return value;
}

static debug_frame frame_of(debug_view *view, const vm_activation *at, const vm_mark *statement, bool has_begun) {
    const chb_site *site = statement->site;
    debug_frame frame = {site->function, site->file, site->line, .call_depth = at->entry->call_depth};
    for (const vm_variable *next = statement->variables; next < statement->variables + statement->variable_count;)
        APPEND(&view->arena, frame.locals, read_variable(view, &next, at->frame, has_begun ? DEBUG_IN_USE : 0));
    debug_join_parts(view, &frame.locals, 0);
    return frame;
}

/* A function with no statements, such as a class's factory, is the compiler's own and is left out. */
static void list_frames(debug_target *target, debug_view *view, uint32_t limit, debug_frames *frames) {
    const debug_interpreter *self = interpreter_of(target);
    if (!self->is_reporting) return;
    const vm_mark *reached = self->at ? self->mark : NULL;
    for (debug_stack stack = stack_of(self); frames->count < limit && debug_stack_next(&stack); reached = NULL) {
        const vm_entry *entry = stack.at.entry;
        if (stack.lua.thread) {
            debug_frame frame = debug_lua_describe(view, &stack.lua, entry ? entry->program : NULL);
            frame.call_depth = entry ? entry->call_depth : 0;
            APPEND(&view->arena, *frames, frame);
            continue;
        }
        const vm_mark *statement = reached ? reached : vm_statement_of(&stack.at, stack.site);
        if (statement) APPEND(&view->arena, *frames, frame_of(view, &stack.at, statement, !reached));
    }
}

static void list_modules(debug_target *target, debug_view *view, debug_modules *modules) {
    const vm_entry *entry = latest_entry(interpreter_of(target));
    if (entry) APPEND(&view->arena, *modules, entry->program->module);
}

static void entering(vm_observer *observer, vm_program *program) {
    const debug_interpreter *self = (debug_interpreter *)observer;
    debug_report_call(self->session, !self->engine->context->vm->entry->outer, program->stamp != self->stamp);
}

static void trapped(vm_observer *observer, const vm_activation *at, vm_mark *mark) {
    debug_interpreter *self = (debug_interpreter *)observer;
    if (self->is_reporting) return;
    self->is_reporting = true;
    self->at = at;
    self->site = mark->site;
    self->mark = mark;
    const debug_point point = point_of(latest_entry(self)->program, mark, true);
    debug_report_point(self->session, &point);
    self->is_reporting = false;
}

static bool will_be_caught(debug_target *target) {
    const debug_interpreter *self = interpreter_of(target);
    const vm_activation at = stack_of(self).at;
    return !self->engine->context->timed_out && at.code && vm_will_catch(self->engine->context, at);
}

static void raised(vm_observer *observer, const vm_activation *at, const chb_site *site) {
    debug_interpreter *self = (debug_interpreter *)observer;
    if (self->is_reporting) return;
    self->is_reporting = true;
    self->at = at;
    self->site = site;
    self->mark = NULL;
    debug_report_exception(self->session, will_be_caught);
    self->is_reporting = false;
}

void debug_interpreter_start(debug_interpreter *self, chb_engine *engine, debug_session *session) {
    *self = (debug_interpreter){.observer = {.entering = entering, .trapped = trapped, .raised = raised},
                                .target = {visit_points, has_new_code, list_frames, list_modules},
                                .session = session,
                                .engine = engine,
                                .stamp = 1,
                                .lua = debug_lua_listen(engine->context)};
}

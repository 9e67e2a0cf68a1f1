/* One client at a time: its requests, and the responses and events that it gets. */
#include "debug/session.h"

#include <string.h>
#include <uv.h>

enum { HOLD_MILLISECONDS = 100, FAREWELL_MILLISECONDS = 1000 };

static void send_message(debug_session *self, uint64_t connection, const char *type, json_object *message) {
    debug_with_number(message, "seq", connection == self->client.connection ? ++self->client.last_sequence : 1);
    debug_server_send(self->server, (debug_letter){connection, debug_with_text(message, "type", type)});
}

void debug_send_event(debug_session *self, const char *event, json_object *body) {
    send_message(self, self->client.connection, "event",
                 debug_with(debug_with_text(NULL, "event", event), "body", body));
}

static void respond(debug_session *self, debug_letter request, json_object *body, const char *problem) {
    json_object *response = debug_with_flag(NULL, "success", !problem);
    debug_with_number(response, "request_seq", json_object_get_int64(debug_get(request.message, "seq", json_type_int)));
    debug_with_text(response, "command", debug_get_text(request.message, "command"));
    debug_with_text(response, "message", problem);
    if (problem) json_object_put(body);
    send_message(self, request.connection, "response",
                 debug_with(response, "body", problem ? json_object_new_object() : body));
}

static uint32_t shift_of(json_object *arguments, const char *key) {
    json_object *starts_at_one = debug_get(arguments, key, json_type_boolean);
    return starts_at_one && !json_object_get_boolean(starts_at_one);
}

static void add_filter(json_object *filters, const char *id, const char *label, bool is_default) {
    json_object *filter = debug_with_text(debug_with_text(NULL, "filter", id), "label", label);
    json_object_array_add(filters, debug_with_flag(filter, "default", is_default));
}

static json_object *initialize(debug_session *self, json_object *arguments) {
    static const char *const features[] = {"supportsConfigurationDoneRequest",
                                           "supportsConditionalBreakpoints",
                                           "supportsHitConditionalBreakpoints",
                                           "supportsFunctionBreakpoints",
                                           "supportsLogPoints",
                                           "supportsEvaluateForHovers",
                                           "supportsSetVariable",
                                           "supportsSetExpression",
                                           "supportsExceptionInfoRequest",
                                           "supportsDelayedStackTraceLoading"};
    const char *format = debug_get_text(arguments, "pathFormat");
    if (format && strcmp(format, "path") != 0) debug_fail(&self->view, "the only pathFormat is 'path'");
    self->client.line_shift = shift_of(arguments, "linesStartAt1");
    self->client.column_shift = shift_of(arguments, "columnsStartAt1");
    json_object *filters = json_object_new_array(), *body = debug_with(NULL, "exceptionBreakpointFilters", filters);
    add_filter(filters, "uncaught", "Uncaught exceptions", true);
    add_filter(filters, "caught", "Caught exceptions", false);
    for (size_t i = 0; i < CHB_COUNT(features); i++) debug_with_flag(body, features[i], true);
    debug_with_flag(body, "supportTerminateDebuggee", self->host.terminate != NULL);
    return debug_with_flag(body, "supportsTerminateRequest", self->host.terminate != NULL);
}

static void announce(debug_session *self) { debug_send_event(self, "initialized", NULL); }

static json_object *attach(debug_session *self, json_object *arguments) {
    self->client.stops_on_entry = json_object_get_boolean(debug_get(arguments, "stopOnEntry", json_type_boolean));
    if (self->client.stops_on_entry) debug_set_motion(self, DEBUG_PAUSE);
    return NULL;
}

static json_object *launch(debug_session *self, json_object *arguments) {
    self->client.owns_program = true;
    self->client.only_runs = json_object_get_boolean(debug_get(arguments, "noDebug", json_type_boolean));
    return self->client.only_runs ? NULL : attach(self, arguments);
}

static json_object *finish_configuration(debug_session *self, json_object *arguments) {
    (void)arguments;
    self->is_waiting = false;
    return NULL;
}

static json_object *terminate(debug_session *self, json_object *arguments) {
    (void)arguments;
    if (!self->host.terminate) debug_fail(&self->view, "this program cannot be ended from the debugger");
    return NULL;
}

static json_object *disconnect(debug_session *self, json_object *arguments) {
    json_object *terminates = debug_get(arguments, "terminateDebuggee", json_type_boolean);
    if (terminates) self->client.owns_program = json_object_get_boolean(terminates);
    return NULL;
}

void debug_detach(debug_session *self) {
    if (self->client.connection) debug_server_send(self->server, (debug_letter){self->client.connection, NULL});
    chb_arena_free(&self->client.arena);
    self->client = (debug_client){0};
    self->stop.is_active = false;
    debug_set_motion(self, DEBUG_RUN);
}

static void see_off(debug_session *self) {
    debug_send_event(self, "terminated", NULL);
    debug_detach(self);
}

/* The host may end at once, so the client first gets all that it is owed. */
static void end_program(debug_session *self) {
    const uint64_t connection = self->client.connection;
    see_off(self);
    for (debug_letter letter; debug_server_receive(self->server, FAREWELL_MILLISECONDS, &letter);) {
        if (letter.connection == connection && !letter.message) break;
        json_object_put(letter.message);
    }
    self->host.terminate(self->host.user);
}

static void leave(debug_session *self) {
    if (self->client.owns_program && self->host.terminate)
        end_program(self);
    else
        debug_detach(self);
}

typedef struct command {
    const char *name;
    debug_handler *handle;
    bool needs_stop;
    void (*after_response)(debug_session *self);
} command;

static const command commands[] = {
    {"initialize", initialize, false, announce},
    {"attach", attach, false, NULL},
    {"launch", launch, false, NULL},
    {"configurationDone", finish_configuration, false, NULL},
    {"disconnect", disconnect, false, leave},
    {"terminate", terminate, false, end_program},
    {"setBreakpoints", debug_set_breakpoints, false, NULL},
    {"setFunctionBreakpoints", debug_set_function_breakpoints, false, NULL},
    {"setExceptionBreakpoints", debug_set_exception_breakpoints, false, NULL},
    {"threads", debug_threads, false, NULL},
    {"pause", debug_pause, false, NULL},
    {"continue", debug_continue, false, NULL},
    {"evaluate", debug_evaluate_request, false, NULL},
    {"cherub/trace", debug_take_trace, false, NULL},
    {"next", debug_step_over, true, NULL},
    {"stepIn", debug_step_in, true, NULL},
    {"stepOut", debug_step_out, true, NULL},
    {"stackTrace", debug_stack_trace, true, NULL},
    {"exceptionInfo", debug_exception_info, true, NULL},
    {"scopes", debug_scopes, true, NULL},
    {"variables", debug_variables, true, NULL},
    {"setVariable", debug_set_variable, true, NULL},
    {"setExpression", debug_set_expression, true, NULL},
};

static void answer(debug_session *self, debug_letter request) {
    const char *name = debug_get_text(request.message, "command");
    const command *found = commands;
    while (found < commands + CHB_COUNT(commands) && strcmp(found->name, name) != 0) found++;
    const bool is_known = found < commands + CHB_COUNT(commands);
    if (!is_known || (found->needs_stop && !self->stop.is_active)) {
        respond(self, request, NULL, is_known ? "notStopped" : "this request is not supported");
        return;
    }
    const bool was_stopped = self->stop.is_active;
    self->view.problem = NULL;
    json_object *body = found->handle(self, debug_get(request.message, "arguments", json_type_object));
    respond(self, request, body, self->view.problem);
    if (!self->view.problem && found->after_response) found->after_response(self);
    if (!was_stopped) debug_view_clear(&self->view);
}

static void receive(debug_session *self, debug_letter letter) {
    const bool is_newcomer = letter.message && !strcmp(debug_get_text(letter.message, "command"), "initialize");
    if (is_newcomer && !self->client.connection) {
        self->client.connection = letter.connection;
        debug_bind(self);
    }
    if (letter.connection == self->client.connection && letter.message) {
        answer(self, letter);
    } else if (letter.connection == self->client.connection) {
        debug_detach(self);
    } else if (letter.message) {
        respond(self, letter, NULL,
                is_newcomer ? "another debugger is attached" : "the first request must be 'initialize'");
        debug_server_send(self->server, (debug_letter){letter.connection, NULL});
    }
    json_object_put(letter.message);
}

void debug_serve(debug_session *self, uint32_t milliseconds) {
    const bool was_serving = self->is_serving, was_stopped = self->stop.is_active;
    self->is_serving = true;
    for (debug_letter letter;
         self->stop.is_active == was_stopped && debug_server_receive(self->server, milliseconds, &letter);
         milliseconds = 0)
        receive(self, letter);
    self->is_serving = was_serving;
}

void debug_hold(debug_session *self, const bool *is_held) {
    const uint64_t began = uv_hrtime();
    while (*is_held) {
        debug_serve(self, HOLD_MILLISECONDS);
        if (!self->host.may_hold || self->host.may_hold(self->host.user)) continue;
        self->is_waiting = false;
        see_off(self);
    }
    self->held_microseconds += (uv_hrtime() - began) / 1000;
}

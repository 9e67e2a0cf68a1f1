/* <cherub/debugger.h> */
#include "debug/interpreter.h"
#include "debug/session.h"

#include <stdlib.h>
#include <uv.h>

typedef struct debugger {
    debug_interpreter interpreter; /* first, as the engine's observer */
    debug_session session;
    chb_context_desc services; /* the context's own */
} debugger;

static void stepping(chb_observer *observer) { debug_report_idle(&((debugger *)observer)->session); }

static debugger *debugger_of(const chb_engine *engine) {
    return engine->observer && engine->observer->stepping == stepping ? (debugger *)engine->observer : NULL;
}

/* The time-out's clock, which stands still while the program is held. A long loop reads it, and so hears the client. */
static uint64_t read_clock(void *engine) {
    debugger *self = debugger_of(engine);
    debug_session *session = &self->session;
    if (!session->is_serving && atomic_load_explicit(&session->has_mail, memory_order_relaxed)) {
        session->is_mid_statement = true;
        debug_serve(session, 0);
        session->is_mid_statement = false;
    }
    return (self->services.clock ? self->services.clock(engine) : uv_hrtime() / 1000) - session->held_microseconds;
}

static void closing(chb_observer *observer) {
    debugger *self = (debugger *)observer;
    debug_session *session = &self->session;
    chb_context *cx = session->context;
    debug_serve(session, 0);
    debug_send_event(session, "terminated", NULL);
    debug_detach(session);
    debug_lua_stop_listening(self->interpreter.lua);
    cx->host = self->services;
    cx->engine->observer = NULL;
    debug_server_close(session->server);
    chb_release_held(cx, session->retired.replaced);
    chb_release_held(cx, session->retired.lent);
    chb_arena_free(&session->view.arena);
    free(self);
}

chb_status chb_debugger_start(chb_engine *engine, const chb_debugger_desc *desc) {
    if (engine->observer)
        return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "the engine has a debugger or a profiler already");
    debugger *self = calloc(1, sizeof *self);
    if (!self) return chb_engine_lacks_memory(engine);
    debug_session *session = &self->session;
    chb_context *cx = session->context = session->view.context = engine->context;
    if (desc) session->host = *desc;
    const char *address = session->host.address ? session->host.address : "127.0.0.1";
    const uint32_t port = session->host.port;
    const int error = debug_server_open(&session->server, address, &session->host.port, &session->has_mail);
    if (error) {
        free(self);
        return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "the debugger cannot listen on %s:%u: %s", address, port,
                               uv_strerror(error));
    }
    debug_interpreter_start(&self->interpreter, engine, session);
    session->target = &self->interpreter.target;
    session->is_waiting = session->host.wait;
    engine->observer = &self->interpreter.observer.base;
    *engine->observer = (chb_observer){stepping, closing};
    self->services = cx->host;
    cx->host.clock = read_clock;
    /* With no time-out, nothing would read the clock. */
    if (!cx->host.timeout_ms) cx->host.timeout_ms = UINT32_MAX;
    return CHB_OK;
}

uint16_t chb_debugger_port(chb_engine *engine) {
    return debugger_of(engine) ? debugger_of(engine)->session.host.port : 0;
}

void chb_debugger_poll(chb_engine *engine) {
    if (debugger_of(engine)) stepping(engine->observer);
}

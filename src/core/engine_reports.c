/* Everything that an engine tells its host goes through one callback. */
#include "core/engine_state.h"
#include "runtime/internal.h"

#include <stdarg.h>

typedef struct message {
    size_t size;
    char text[512];
} message;

static void add_span(message *out, chb_span piece) {
    for (size_t i = 0; i < piece.size && out->size + 1 < sizeof out->text; i++) out->text[out->size++] = piece.text[i];
    out->text[out->size] = 0;
}

static void add_text(message *out, const char *text) { add_span(out, chb_span_of(text)); }

static void add_number(message *out, const char *before, uint32_t number) {
    add_text(out, before);
    if (number >= 10) add_number(out, "", number / 10);
    add_span(out, (chb_span){&"0123456789"[number % 10], 1});
}

static void send(const chb_engine *engine, const char *text) {
    engine->host.report(engine->host.user, text, strlen(text));
}

void chb_engine_diagnose(chb_engine *engine, const chb_diagnostic *diagnostic) {
    static const char *const severities[] = {": error: ", ": warning: ", ": note: "};
    if (engine->host.diagnose) {
        engine->host.diagnose(engine->host.user, diagnostic);
    } else if (engine->host.report) {
        const chb_location *at = &diagnostic->location;
        message middle = {0};
        if (at->line) add_number(&middle, ":", at->line);
        if (at->line && at->column) add_number(&middle, ":", at->column);
        add_text(&middle, severities[diagnostic->severity]);
        send(engine, at->file ? at->file : "cherub");
        send(engine, middle.text);
        send(engine, diagnostic->message);
        send(engine, "\n");
    }
}

void chb_engine_forward_diagnostic(void *engine, const chb_diagnostic *diagnostic) {
    chb_engine_diagnose(engine, diagnostic);
}

chb_status chb_engine_fail(chb_engine *engine, chb_status status, const char *format, ...) {
    message out = {0};
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '%') {
            add_span(&out, (chb_span){format, 1});
        } else if (*++format == 'u') {
            add_number(&out, "", va_arg(arguments, unsigned));
        } else if (*format == 's') {
            add_text(&out, va_arg(arguments, const char *));
        } else {
            const size_t size = (size_t)va_arg(arguments, int);
            add_span(&out, (chb_span){va_arg(arguments, const char *), size});
            format += 2;
        }
    }
    va_end(arguments);
    chb_engine_diagnose(engine, &(chb_diagnostic){.message = out.text});
    return status;
}

chb_status chb_engine_lacks_memory(chb_engine *engine) {
    return chb_engine_fail(engine, CHB_ERROR_MEMORY, "out of memory");
}

chb_status chb_engine_stale(chb_engine *engine) {
    return chb_engine_fail(engine, CHB_ERROR_STALE, "the instance is null, or has been destroyed");
}

static void add_type(message *out, const chb_parameter *parameter) {
    add_text(out, parameter->type ? parameter->type->name : "void");
    if (parameter->flags & CHB_HANDLE) add_text(out, "@");
    if (parameter->flags & CHB_OUT) add_text(out, " &out");
}

chb_status chb_engine_misdeclared(chb_engine *engine, const char *owner, const chb_function *function,
                                  const char *written, bool is_ambiguous) {
    message real = {0};
    add_type(&real, &function->result);
    add_text(&real, " ");
    add_text(&real, function->name);
    add_text(&real, "(");
    for (uint32_t i = function->flags & CHB_FUNCTION_METHOD ? 1 : 0; i < function->parameter_count; i++) {
        add_type(&real, &function->parameters[i]);
        if (i + 1 < function->parameter_count) add_text(&real, ", ");
    }
    const char *joint = owner ? "::" : "";
    if (is_ambiguous)
        return chb_engine_fail(engine, CHB_ERROR_ARGUMENT,
                               "'%s%s%s' has overloads; choose one with a declaration, such as `%s)`",
                               owner ? owner : "", joint, function->name, real.text);
    return chb_engine_fail(engine, CHB_ERROR_TYPE, "'%s%s%s' is not declared as `%s`, but as `%s)`", owner ? owner : "",
                           joint, function->name, written, real.text);
}

chb_status chb_engine_settle(chb_engine *engine) {
    chb_context *cx = engine->context;
    if (cx->timed_out && cx->call_depth) return CHB_ERROR_TIMEOUT;
    const bool is_memory = chb_exception_is_fault(&cx->exception, CHB_FAULT_MEMORY);
    chb_report_exception(cx);
    return is_memory ? CHB_ERROR_MEMORY : cx->timed_out ? CHB_ERROR_TIMEOUT : CHB_ERROR_EXCEPTION;
}

/* A report starts with its place, which a diagnostic holds apart. */
static void diagnose_exception(chb_engine *engine) {
    const chb_exception *exception = &engine->context->exception;
    chb_diagnostic diagnostic = {.message = engine->report};
    const chb_site *site = exception->depth ? exception->trace[0] : NULL;
    if (site && site->file) {
        message line = {0};
        add_number(&line, ":", site->line);
        const size_t file_size = strlen(site->file), place_size = file_size + line.size + 2;
        diagnostic.location = (chb_location){site->file, site->line, 0};
        if (place_size < engine->report_size && !memcmp(engine->report, site->file, file_size))
            diagnostic.message += place_size;
    }
    engine->report[engine->report_size - 1] = 0;
    engine->report_size = 0;
    chb_engine_diagnose(engine, &diagnostic);
}

void chb_engine_receive_report(void *user, const char *text, size_t size) {
    chb_engine *engine = user;
    if (!engine->host.diagnose) {
        if (engine->host.report) engine->host.report(engine->host.user, text, size);
        return;
    }
    const size_t room = sizeof engine->report - engine->report_size, kept = size < room ? size : room;
    memcpy(engine->report + engine->report_size, text, kept);
    engine->report_size += kept;
    if (size && text[size - 1] == '\n') diagnose_exception(engine);
}

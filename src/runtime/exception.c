/* Raising, catching and reporting exceptions, and the time-out. None of it needs memory, but for a thrown message. */
#include "internal.h"

#include <cherub/delegate.h>

static const char *const fault_messages[] = {
    [CHB_FAULT_NULL] = "Null pointer access",
    [CHB_FAULT_INDEX] = "Index out of bounds",
    [CHB_FAULT_DIVIDE_BY_ZERO] = "Divide by zero",
    [CHB_FAULT_DIVIDE_OVERFLOW] = "Overflow in integer division",
    [CHB_FAULT_POWER_OVERFLOW] = "Overflow in exponent operation",
    [CHB_FAULT_UNBOUND] = "Unbound function called",
    [CHB_FAULT_STACK] = "Stack overflow",
    [CHB_FAULT_MEMORY] = "Out of memory",
    [CHB_FAULT_TIMEOUT] = "The call timed out",
    [CHB_FAULT_ARRAY_SIZE] = "Too large array size",
    [CHB_FAULT_RANGE] = "Out of range",
    [CHB_FAULT_ASSIGN_MISMATCH] = "Mismatching types in value assignment",
    [CHB_FAULT_NESTED] = "An exception occurred in a nested call",
};

typedef struct span {
    const char *bytes;
    size_t size;
} span;

static span span_of(const char *text) {
    const char *volatile end = text; /* or the compiler calls strlen, which a freestanding target lacks */
    while (*end) end++;
    return (span){text, (size_t)(end - text)};
}

void chb_exception_clear(chb_context *cx) {
    chb_exception *exception = &cx->exception;
    if (exception->owns_message) chb_host_reallocate(cx, (char *)exception->message, exception->message_size + 1, 0);
    exception->message = "";
    exception->message_size = exception->depth = 0;
    exception->owns_message = cx->failed = false;
    exception->cause_site = NULL;
    exception->refused = NULL;
}

static void begin(chb_context *cx, span message, bool is_owned) {
    chb_exception_clear(cx);
    cx->exception.message = message.bytes;
    cx->exception.message_size = message.size;
    cx->exception.owns_message = is_owned;
    cx->failed = true;
    cx->flow = CHB_FLOW_RUNNING;
}

void chb_raise_fault(chb_context *cx, chb_fault fault) {
    if (!cx->failed) begin(cx, span_of(fault_messages[fault]), false);
}

void chb_raise_bytes(chb_context *cx, const char *message, size_t size) {
    if (cx->failed) return;
    char *copy = chb_host_reallocate(cx, NULL, 0, size + 1);
    if (!copy) {
        chb_raise_fault(cx, CHB_FAULT_MEMORY);
        return;
    }
    if (size) memcpy(copy, message, size);
    copy[size] = 0;
    chb_charge(cx, size / 16);
    begin(cx, (span){copy, size}, true);
}

void chb_raise(chb_context *cx, const char *message) { chb_raise_bytes(cx, message, span_of(message).size); }

static bool is_overflow(const chb_exception *exception) {
    return exception->message == fault_messages[CHB_FAULT_STACK];
}

/* Only what a script raised is wrapped, and only once. Running out of time, memory or stack keeps its name. */
void chb_raise_nested(chb_context *cx) {
    chb_exception *exception = &cx->exception;
    if (cx->timed_out || !exception->depth) return;
    if (exception->message == fault_messages[CHB_FAULT_MEMORY] || is_overflow(exception)) return;
    const chb_site *site = exception->cause_site;
    if (!site) {
        size_t size =
            exception->message_size < sizeof exception->cause ? exception->message_size : sizeof exception->cause - 1;
        memcpy(exception->cause, exception->message, size);
        exception->cause[size] = 0;
        site = exception->trace[0];
    }
    begin(cx, span_of(fault_messages[CHB_FAULT_NESTED]), false);
    exception->cause_site = site;
}

/* Which call of a recursion finds the stack full depends on the mode and the machine, so its trace is made to start at
 * the one on the lowest line. The first few may be of functions that are outside the recursion. */
static void start_at_lowest_line(chb_exception *exception) {
    const chb_site **trace = exception->trace;
    uint32_t lowest = UINT32_MAX, first = 0;
    for (uint32_t i = CHB_TRACE_CAPACITY / 4; i < CHB_TRACE_CAPACITY; i++)
        if (trace[i]->line < lowest) lowest = trace[i]->line;
    while (trace[first]->line != lowest) first++;
    exception->depth -= first;
    for (uint32_t i = 0; i < exception->depth; i++) trace[i] = trace[first + i];
}

/* Each inlined call is a frame too, so that the trace does not depend on what was inlined. A site with an empty name
 * is a call into a guest, which has traced its own frames. */
void chb_trace(chb_context *cx, const chb_site *site) {
    chb_exception *exception = &cx->exception;
    for (; site; site = site->caller) {
        if (site->function && !*site->function) continue;
        if (exception->depth == CHB_TRACE_CAPACITY && is_overflow(exception)) start_at_lowest_line(exception);
        if (exception->depth < CHB_TRACE_CAPACITY) exception->trace[exception->depth] = site;
        exception->depth++;
    }
}

bool chb_exception_is_fault(const chb_exception *exception, chb_fault fault) {
    const span message = span_of(fault_messages[fault]);
    return !exception->owns_message && exception->message_size == message.size &&
           !memcmp(exception->message, message.bytes, message.size);
}

bool chb_catch(chb_context *cx) {
    cx->failed = cx->timed_out;
    return !cx->failed;
}

/* The fuel grows while it burns quickly and shrinks while it does not, as in a loop over a slow function of the host.
 */
static void read_clock(chb_context *cx) {
    enum { MOST_FUEL = 8192, READING_INTERVAL = 1000 };
    chb_runtime *runtime = chb_runtime_of(cx);
    uint64_t now = cx->host.clock(cx->host.user);
    if (!cx->deadline) {
        cx->deadline = now + cx->host.timeout_ms * UINT64_C(1000);
        runtime->tank = CHB_FUEL;
        runtime->has_reported_timeout = false;
        runtime->late_destructor_count = 0;
    } else if (now - runtime->last_reading > READING_INTERVAL) {
        runtime->tank = runtime->tank / 16 + 1;
    } else {
        runtime->tank = runtime->tank < MOST_FUEL / 2 ? 2 * runtime->tank : MOST_FUEL;
    }
    runtime->last_reading = now;
    cx->fuel = runtime->tank;
    cx->timed_out = now >= cx->deadline;
}

bool chb_refuel(chb_context *cx) {
    if (!cx->host.timeout_ms || !cx->host.clock)
        cx->fuel = INT32_MAX;
    else if (!cx->timed_out)
        read_clock(cx);
    if (!cx->timed_out) return true;
    cx->fuel = 0; /* so that every later poll of this call fails too */
    chb_raise_fault(cx, CHB_FAULT_TIMEOUT);
    return false;
}

typedef struct report {
    const chb_context_desc *host;
    size_t size;
    char text[1024];
} report;

static void flush(report *out) {
    out->host->report(out->host->user, out->text, out->size);
    out->size = 0;
}

static void put_span(report *out, span piece) {
    for (size_t i = 0; i < piece.size; i++) {
        if (out->size == sizeof out->text) flush(out);
        out->text[out->size++] = piece.bytes[i];
    }
}

static void put(report *out, const char *text) { put_span(out, span_of(text ? text : "?")); }

static void put_number(report *out, uint32_t number) {
    if (number >= 10) put_number(out, number / 10);
    put_span(out, (span){&"0123456789"[number % 10], 1});
}

static void put_place(report *out, const char *before, const chb_site *site, const char *after) {
    put(out, before);
    put(out, site->file);
    put(out, ":");
    put_number(out, site->line);
    put(out, after);
}

static void put_stack(report *out, const chb_exception *exception) {
    for (uint32_t i = 0; i < exception->depth && i < CHB_TRACE_CAPACITY; i++) {
        put(out, "  at ");
        put(out, exception->trace[i]->function);
        put_place(out, " (", exception->trace[i], ")\n");
    }
    if (exception->depth <= CHB_TRACE_CAPACITY) return;
    put(out, "  and ");
    if (is_overflow(exception))
        put(out, "many");
    else
        put_number(out, exception->depth - CHB_TRACE_CAPACITY);
    put(out, " more\n");
}

void chb_write_report(const chb_context *cx, const chb_context_desc *to, const char *where) {
    const chb_exception *exception = &cx->exception;
    report out = {.host = to};
    const chb_metadata *refused = exception->refused ? exception->refused->metadata : NULL;
    if (exception->depth)
        put_place(&out, "", exception->trace[0], ": ");
    else if (exception->cause_site)
        put_place(&out, "", exception->cause_site, ": ");
    else if (refused && refused->location.file)
        put_place(&out, "", &(chb_site){.file = refused->location.file, .line = refused->location.line}, ": ");
    put_span(&out, (span){exception->message, exception->message_size});
    if (exception->message == fault_messages[CHB_FAULT_TIMEOUT]) {
        put(&out, " after ");
        put_number(&out, cx->host.timeout_ms);
        put(&out, " ms");
    }
    put(&out, "\n");
    put_stack(&out, exception);
    if (exception->cause_site) {
        put_place(&out, "  caused by ", exception->cause_site, ": ");
        put(&out, exception->cause);
        put(&out, "\n");
    }
    if (where) {
        put(&out, "  in ");
        put(&out, where);
        put(&out, ", so it does not reach the caller\n");
    }
    flush(&out);
}

void chb_report_contained(chb_context *cx, const char *where) {
    if (!cx->failed) return;
    cx->failed = false;
    if (where && cx->timed_out) {
        /* It stops every destructor that remains, and one report says enough. */
        if (chb_runtime_of(cx)->has_reported_timeout) return;
        chb_runtime_of(cx)->has_reported_timeout = true;
    }
    cx->report_count++;
    chb_charge(cx, 1000);
    if (!cx->host.report) return;
    if (chb_counts_repeats(cx))
        chb_report_unless_repeated(cx, where);
    else
        chb_write_report(cx, &cx->host, where);
}

void chb_report_exception(chb_context *cx) { chb_report_contained(cx, NULL); }

void chb_report_callback_exception(chb_context *cx) {
    if (!cx->call_depth || !(cx->timed_out || is_overflow(&cx->exception))) chb_report_exception(cx);
}

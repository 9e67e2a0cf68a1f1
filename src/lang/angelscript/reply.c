/* Reads the compiler's reply: its messages, which are told in the author's terms, and then its bytecode. */
#include "lang/angelscript/bind.h"
#include "lang/angelscript/protocol.h"
#include "support/search.h"

#include <stdlib.h>

/* Each piece of advice may search all the program's names. */
enum { MOST_ADVISED = 20 };

typedef struct message {
    char tag;
    saved_place place;
    const char *text;
} message;

/* False at the bytecode, or at the end. */
static bool read_message(chb_bytes *rest, message *result) {
    if (!rest->size || rest->data[0] == AS_REPLY_BYTECODE) return false;
    const char *fields[AS_RECORD_FIELDS], *at = rest->data + 1, *end = rest->data + rest->size;
    for (int i = 0; i < AS_RECORD_FIELDS; i++) {
        const char *nul = memchr(at, 0, (size_t)(end - at));
        if (!nul) return false;
        fields[i] = at;
        at = nul + 1;
    }
    saved_place place = {fields[0], (uint32_t)strtoul(fields[1], NULL, 10), (uint32_t)strtoul(fields[2], NULL, 10)};
    *result = (message){rest->data[0], place, fields[3]};
    *rest = (chb_bytes){at, (size_t)(end - at)};
    return true;
}

static chb_location first_file(const as_unit *unit) {
    return (chb_location){.file = unit->files.count ? unit->files.items[0]->path : NULL};
}

static bool is_at(const as_declaration *declaration, chb_location location) {
    const chb_location *own = &declaration->metadata.location;
    return own->file == location.file &&
           as_token_location(declaration->file, declaration->first).line <= location.line && location.line <= own->line;
}

/* The compiler reports a wrong override at its class, and quotes the method as `void Parent::Name(...)`. */
static chb_location place_of_override(const as_unit *unit, chb_location class, const char *text) {
    const char *end = strchr(text, '('), *start = end;
    while (start && start > text && start[-1] != ':') start--;
    for (uint32_t i = 0; end && i < unit->declarations.count; i++) {
        const as_declaration *type = unit->declarations.items[i];
        if (type->kind != AS_DECLARES_TYPE || !is_at(type, class)) continue;
        const char *name = chb_arena_format(unit->arena, "%s::%.*s", type->name, (int)(end - start), start);
        const as_declaration *method = chb_map_get_text(&unit->declared, name);
        if (method) return method->metadata.location;
    }
    return class;
}

/* The compiler checks a template in a declaration only later, when it has forgotten where that was. */
static chb_location place_of_instance(const as_unit *unit, const char *text) {
    const char *opening = strrchr(text, '<');
    if (!opening) return first_file(unit);
    const char *element = as_bare_name(chb_arena_text(unit->arena, opening + 1, strcspn(opening + 1, "@>")));
    bool is_handle = opening[1 + strcspn(opening + 1, "@>")] == '@';
    FOR_EACH (i, unit->files)
        for (const as_token *token = unit->files.items[i]->tokens; token->kind; token++)
            if (as_token_is(token, element) && (is_handle ? token[1].kind == '@' && token[2].kind == '>'
                                                          : token[1].kind == '>' || token[1].kind == '['))
                return as_token_location(unit->files.items[i], token);
    return first_file(unit);
}

static chb_location place_of_message(const as_unit *unit, const message *m) {
    if (as_same_text(m->place.section, AS_REQUEST_SECTION)) {
        uint32_t index = m->place.line - 1;
        const chb_metadata *origin = index < unit->imports->records.count ? unit->imports->records.items[index] : NULL;
        return origin ? origin->location : (chb_location){0};
    }
    chb_location location = as_locate(unit, m->place);
    if (!location.file) return place_of_instance(unit, m->text);
    if (chb_starts_with(m->text, "The method in the derived class must have the same return type"))
        return place_of_override(unit, location, m->text);
    return location;
}

static const char *text_of_message(const as_unit *unit, const message *m) {
    if (chb_starts_with(m->text, "Can't pass class method as arg directly"))
        return "a method is passed inside the name of the parameter's type, as in Routine(this.Patrol) or "
               "Condition(this.IsReady)";
    return as_without_stub_suffix(unit->arena, m->text);
}

static void report(const as_unit *unit, as_note note) {
    chb_diagnose(unit->diagnostics, note.severity, note.location, "%s", note.message);
}

/* Reports errors with their notes, and keeps warnings with theirs for later. Gives the number of errors. */
static uint32_t read_messages(as_unit *unit, chb_bytes *rest) {
    uint32_t error_count = 0;
    char subject = 0;
    for (message m; read_message(rest, &m);) {
        if (m.tag == AS_REPLY_NOTE && chb_starts_with(m.text, "Compiling ")) continue;
        if (chb_starts_with(m.text, "The script section is empty")) continue; /* it may hold only includes */
        if (m.tag != AS_REPLY_NOTE) subject = m.tag;
        const bool is_authors = !as_origin_of(unit, m.place) && !as_generated_origin(unit, m.place);
        if (subject != AS_REPLY_ERROR && (subject != AS_REPLY_WARNING || !is_authors)) continue;
        chb_severity severity = m.tag == AS_REPLY_ERROR     ? CHB_SEVERITY_ERROR
                                : m.tag == AS_REPLY_WARNING ? CHB_SEVERITY_WARNING
                                                            : CHB_SEVERITY_NOTE;
        as_note note = {severity, place_of_message(unit, &m), text_of_message(unit, &m)};
        const as_line_origin *origin = as_generated_origin(unit, m.place);
        if (origin && origin->subject)
            note.message = chb_arena_format(unit->arena, "%s: %s", origin->subject, note.message);
        if (subject == AS_REPLY_ERROR)
            report(unit, note);
        else
            APPEND(unit->arena, unit->warnings, note);
        if (m.tag != AS_REPLY_ERROR) continue;
        const char *advice = is_authors && error_count < MOST_ADVISED ? as_advice_for(unit, note.message) : NULL;
        if (advice) report(unit, (as_note){CHB_SEVERITY_NOTE, note.location, advice});
        error_count++;
    }
    return error_count;
}

as_program *as_read_reply(const as_job *job, chb_bytes reply, chb_arena *code, chb_diagnostics *diagnostics) {
    as_unit *unit = job->unit;
    unit->diagnostics = diagnostics;
    if (read_messages(unit, &reply)) return NULL;
    bool has_bytecode = reply.size && reply.data[0] == AS_REPLY_BYTECODE;
    const saved_module *saved =
        has_bytecode ? as_read_stream(unit->arena, code, (chb_bytes){reply.data + 1, reply.size - 1}) : NULL;
    if (saved) return as_bind(unit, saved);
    chb_diagnose_error(diagnostics, first_file(unit),
                       "the reply of cherub-compile is damaged, or from another version; delete the cache");
    return NULL;
}

void as_report_warnings(const as_unit *unit) {
    for (uint32_t i = 0; unit->options.reports_warnings && i < unit->warnings.count; i++)
        report(unit, unit->warnings.items[i]);
}

void as_report_failure(const as_job *job, chb_bytes output, const char *reason, chb_diagnostics *diagnostics) {
    chb_location location = {0};
    for (message m; read_message(&output, &m);) {
        if (m.tag != AS_REPLY_FAILURE) continue;
        location = as_locate(job->unit, m.place);
        reason = m.text;
    }
    if (location.file)
        chb_diagnose_error(diagnostics, location,
                           "AngelScript's compiler %s here; split very long or deeply nested expressions, give an "
                           "&out parameter a variable, not a property of what a call or another property returns, and "
                           "store a lambda in a dictionary as Funcdef(function() {...})",
                           reason);
    else
        chb_diagnose_error(diagnostics, first_file(job->unit), "AngelScript's compiler %s%s", reason,
                           job->unit->files.count > 1 ? ", in this file or one that is compiled with it" : "");
}

/* Breakpoints are kept as the client set them, by path and line, and are bound anew whenever the code changes. */
#include "build/files.h"
#include "debug/session.h"
#include "support/paths.h"

#include <stdlib.h>
#include <string.h>

/* Two spellings of a path are one source, also before the file exists. */
debug_source *debug_source_at(debug_client *client, const char *path) {
    chb_arena *arena = &client->arena;
    const char *real = chb_path_real(arena, path), *slash = strrchr(path, '/');
    const char *folder = !real && slash ? chb_path_real(arena, chb_path_folder(arena, path)) : NULL;
    if (!real) real = chb_arena_format(arena, "%s%s", folder ? folder : "", folder ? slash : path);
    debug_source *source = chb_map_get_text(&client->sources_by_real_path, real);
    if (source) return source;
    source = NEW(arena, debug_source);
    source->path = real;
    chb_map_set_text(arena, &client->sources_by_real_path, real, source);
    APPEND(arena, client->sources, source);
    return source;
}

debug_source *debug_source_of(debug_client *client, const debug_point *point) {
    const char *file = point->site->file;
    debug_source *source = chb_map_get_text(&client->sources_by_file, file);
    if (source) return source;
    source = debug_source_at(client, chb_path_join(&client->arena, point->folder, file));
    chb_map_set_text(&client->arena, &client->sources_by_file, file, source);
    return source;
}

static json_object *describe_path(debug_session *session, const char *path) {
    path = debug_clean_text(&session->view, path, strlen(path));
    return debug_with_text(debug_with_text(NULL, "name", chb_path_name(path)), "path", path);
}

json_object *debug_describe_source(debug_session *session, const char *file) {
    const debug_source *source = chb_map_get_text(&session->client.sources_by_file, file);
    return describe_path(session, source ? source->path : file);
}

/* "Update" is that of every class. "Door.Update" and "Door::Update" are the same. */
static bool is_function(const char *title, const char *name) {
    const char *subject = strstr(title, DEBUG_BEFORE_SUBJECT);
    const char *a = subject ? subject : title + strlen(title), *b = name + strcspn(name, "(");
    while (a > title && b > name) {
        a--, b--;
        if (*b == '.' && *a == ':' && a > title)
            a -= a[-1] == ':';
        else if (*a != *b)
            return false;
    }
    return b == name && (a == title || a[-1] == ':');
}

static bool note_point(debug_session *session, const debug_point *point) {
    debug_client *client = &session->client;
    debug_source *source = debug_source_of(client, point);
    const uint32_t line = point->site->line;
    if (point->starts_line && source->breakpoints.count) APPEND(&client->arena, source->lines, line);
    for (uint32_t i = 0; point->starts_function && i < client->function_breakpoints.count; i++) {
        debug_breakpoint *breakpoint = &client->function_breakpoints.items[i];
        if (breakpoint->line || breakpoint->problem || !is_function(point->site->function, breakpoint->function))
            continue;
        breakpoint->source = source;
        breakpoint->line = line;
    }
    return false;
}

static void bind_lines(debug_source *source) {
    FOR_EACH (i, source->breakpoints) {
        debug_breakpoint *breakpoint = &source->breakpoints.items[i];
        uint32_t nearest = 0;
        FOR_EACH (j, source->lines) {
            const uint32_t line = source->lines.items[j];
            if (line >= breakpoint->wanted_line && (!nearest || line < nearest)) nearest = line;
        }
        breakpoint->line = breakpoint->problem ? 0 : nearest;
    }
    source->lines.count = 0;
}

static void bind_all(debug_session *session) {
    debug_client *client = &session->client;
    FOR_EACH (i, client->function_breakpoints) client->function_breakpoints.items[i].line = 0;
    if (client->connection) session->target->visit_points(session->target, note_point);
    FOR_EACH (i, client->sources) bind_lines(client->sources.items[i]);
    debug_arm(session);
}

static json_object *tell(debug_session *session, debug_breakpoint *breakpoint) {
    breakpoint->told_line = breakpoint->line;
    json_object *json = debug_with_flag(debug_with_number(NULL, "id", breakpoint->id), "verified", breakpoint->line);
    if (!breakpoint->line) {
        const char *absence =
            breakpoint->function ? "No function of that name is loaded" : "No code is loaded at or after this line";
        debug_with_text(json, "reason", breakpoint->problem ? "failed" : "pending");
        return debug_with_text(json, "message", breakpoint->problem ? breakpoint->problem : absence);
    }
    debug_with(json, "source", describe_path(session, breakpoint->source->path));
    return debug_with_number(json, "line", breakpoint->line - session->client.line_shift);
}

static void tell_changes(debug_session *session, const debug_breakpoints *list) {
    FOR_EACH (i, *list) {
        if (list->items[i].line == list->items[i].told_line) continue;
        json_object *body = debug_with_text(NULL, "reason", "changed");
        debug_send_event(session, "breakpoint", debug_with(body, "breakpoint", tell(session, &list->items[i])));
    }
}

void debug_bind(debug_session *session) {
    bind_all(session);
    FOR_EACH (i, session->client.sources) tell_changes(session, &session->client.sources.items[i]->breakpoints);
    tell_changes(session, &session->client.function_breakpoints);
}

/* Gives 1 or 0, or -1 if the condition makes no sense. */
static int meets_hit_condition(const char *condition, uint64_t hits) {
    const char *sign = condition + strspn(condition, " "), *digits = sign + strspn(sign, "<>=%");
    const size_t length = (size_t)(digits - sign);
    digits += strspn(digits, " ");
    char *end;
    const uint64_t number = strtoull(digits, &end, 10);
    if (*digits < '0' || *digits > '9' || end[strspn(end, " ")] || length > 2 || (length == 2 && sign[1] != '='))
        return -1;
    if (*sign == '%') return number && length == 1 ? hits % number == 0 : -1;
    if (hits == number) return length != 1 || *sign == '=';
    return *sign == (hits < number ? '<' : '>');
}

static const char *copy_text(debug_client *client, json_object *json, const char *key) {
    const char *text = debug_get_text(json, key);
    return text && *text ? chb_arena_format(&client->arena, "%s", text) : NULL;
}

static bool is_same_text(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

/* Setting another breakpoint in a file does not start this one's count again. */
static void inherit(debug_breakpoint *breakpoint, const debug_breakpoints *earlier) {
    for (uint32_t i = 0; breakpoint->hit_condition && i < earlier->count; i++) {
        const debug_breakpoint *old = &earlier->items[i];
        if (old->wanted_line == breakpoint->wanted_line && is_same_text(old->function, breakpoint->function) &&
            is_same_text(old->hit_condition, breakpoint->hit_condition) &&
            is_same_text(old->condition, breakpoint->condition))
            breakpoint->hits = old->hits;
    }
}

static json_object *replace_breakpoints(debug_session *session, debug_source *source, json_object *list) {
    debug_client *client = &session->client;
    debug_breakpoints *current = source ? &source->breakpoints : &client->function_breakpoints, made = {0};
    for (uint32_t i = 0; i < chb_json_length(list); i++) {
        json_object *json = json_object_array_get_idx(list, i);
        debug_breakpoint breakpoint = {.id = ++client->last_breakpoint_id,
                                       .function = source ? NULL : copy_text(client, json, "name"),
                                       .wanted_line = debug_get_count(json, "line") + client->line_shift,
                                       .condition = copy_text(client, json, "condition"),
                                       .hit_condition = copy_text(client, json, "hitCondition"),
                                       .log_message = copy_text(client, json, "logMessage"),
                                       .source = source};
        if (source ? !breakpoint.wanted_line : !breakpoint.function) breakpoint.problem = "It names no place";
        if (breakpoint.hit_condition && meets_hit_condition(breakpoint.hit_condition, 1) < 0)
            breakpoint.problem = "A hit count is a number, which may follow ==, <, <=, >, >= or %";
        inherit(&breakpoint, current);
        APPEND(&client->arena, made, breakpoint);
    }
    *current = made;
    bind_all(session);
    json_object *told = json_object_new_array();
    FOR_EACH (i, made) json_object_array_add(told, tell(session, &made.items[i]));
    return debug_with(NULL, "breakpoints", told);
}

json_object *debug_set_breakpoints(debug_session *session, json_object *arguments) {
    const char *path = copy_text(&session->client, debug_get(arguments, "source", json_type_object), "path");
    if (!path) return debug_fail(&session->view, "the source needs a path"), NULL;
    debug_source *source = debug_source_at(&session->client, path);
    source->path = path;
    return replace_breakpoints(session, source, debug_get(arguments, "breakpoints", json_type_array));
}

json_object *debug_set_function_breakpoints(debug_session *session, json_object *arguments) {
    return replace_breakpoints(session, NULL, debug_get(arguments, "breakpoints", json_type_array));
}

json_object *debug_set_exception_breakpoints(debug_session *session, json_object *arguments) {
    json_object *filters = debug_get(arguments, "filters", json_type_array), *told = json_object_new_array();
    debug_client *client = &session->client;
    client->stops_on_caught = client->stops_on_uncaught = false;
    for (uint32_t i = 0; i < chb_json_length(filters); i++) {
        const char *filter = json_object_get_string(json_object_array_get_idx(filters, i));
        const bool is_all = is_same_text(filter, "all");
        const bool caught = is_all || is_same_text(filter, "caught"),
                   uncaught = is_all || is_same_text(filter, "uncaught");
        client->stops_on_caught |= caught;
        client->stops_on_uncaught |= uncaught;
        json_object_array_add(told, debug_with_flag(NULL, "verified", caught || uncaught));
    }
    return debug_with(NULL, "breakpoints", told);
}

/* The breakpoints at a point, one for each call, with `*next` starting at zero. */
static debug_breakpoint *next_breakpoint(debug_client *client, const debug_point *point, uint32_t *next) {
    if (!client->connection || client->only_runs) return NULL;
    const debug_breakpoints *lines = &debug_source_of(client, point)->breakpoints,
                            *functions = &client->function_breakpoints;
    while (*next < lines->count + functions->count) {
        const uint32_t i = (*next)++;
        debug_breakpoint *each = i < lines->count ? &lines->items[i] : &functions->items[i - lines->count];
        if (each->line && (each->function ? point->starts_function && is_function(point->site->function, each->function)
                                          : point->starts_line && each->line == point->site->line))
            return each;
    }
    return NULL;
}

bool debug_has_breakpoint(debug_session *session, const debug_point *point) {
    return next_breakpoint(&session->client, point, &(uint32_t){0}) != NULL;
}

static void print_line(debug_session *session, const debug_point *point, const char *text) {
    json_object *body = debug_with_text(NULL, "output", chb_arena_format(&session->view.arena, "%s\n", text));
    debug_with(debug_with_text(body, "category", "console"), "source",
               debug_describe_source(session, point->site->file));
    debug_send_event(session, "output",
                     debug_with_number(body, "line", point->site->line - session->client.line_shift));
}

static const char *interpolate(debug_view *view, const debug_scope *scope, const char *message) {
    chb_text text = {.arena = &view->arena};
    for (const char *open, *close; (open = strchr(message, '{')) && (close = strchr(open, '}')); message = close + 1) {
        chb_text_add_bytes(&text, message, (size_t)(open - message));
        view->problem = NULL;
        const debug_value value =
            debug_evaluate(view, scope, chb_arena_text(&view->arena, open + 1, (size_t)(close - open - 1)));
        chb_text_format(&text, value.type ? "%s" : "<%s>", value.type ? debug_display(view, value) : view->problem);
    }
    chb_text_add(&text, message);
    return text.data;
}

/* A condition that cannot be evaluated stops the program, and says why. */
static bool hits(debug_session *session, const debug_point *point, debug_breakpoint *breakpoint) {
    debug_view *view = &session->view;
    debug_frames top = {0};
    session->target->list_frames(session->target, view, 1, &top);
    const debug_scope scope = debug_scope_of(session, top.items);
    view->problem = NULL;
    const bool holds = !breakpoint->condition || debug_holds(view, debug_evaluate(view, &scope, breakpoint->condition));
    if (view->problem) {
        print_line(
            session, point,
            chb_arena_format(&view->arena, "The condition '%s' failed: %s", breakpoint->condition, view->problem));
        return true;
    }
    breakpoint->hits += holds;
    if (!holds || (breakpoint->hit_condition && !meets_hit_condition(breakpoint->hit_condition, breakpoint->hits)))
        return false;
    if (breakpoint->log_message) print_line(session, point, interpolate(view, &scope, breakpoint->log_message));
    return !breakpoint->log_message;
}

const char *debug_try_breakpoints(debug_session *session, const debug_point *point, json_object *ids) {
    const char *reason = NULL;
    uint32_t next = 0;
    for (debug_breakpoint *each; (each = next_breakpoint(&session->client, point, &next));) {
        if (!hits(session, point, each)) continue;
        json_object_array_add(ids, json_object_new_int64(each->id));
        if (!reason) reason = each->function ? "function breakpoint" : "breakpoint";
    }
    return reason;
}

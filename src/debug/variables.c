/* The requests that read and set values. */
#include "debug/session.h"
#include "lang/lua/provider.h"
#include "support/paths.h"

#include <string.h>

/* For a client that does not ask for a page. */
enum { ELEMENTS_UNASKED = 1000, ELEMENTS_MAX = 100000 };

static bool is_lua(const debug_frame *frame) { return frame && frame->file && lua_is_path(frame->file); }

/* Appends the variables as the frame's language sees them. */
static void add_seen(debug_view *view, const debug_frame *frame, debug_values variables, debug_values *seen) {
    FOR_EACH (i, variables) {
        APPEND(&view->arena, *seen, variables.items[i]);
        if (is_lua(frame)) seen->items[seen->count - 1].flags |= DEBUG_LUA;
    }
}

static debug_values script_globals(debug_session *session) {
    debug_modules running = {0};
    session->target->list_modules(session->target, &session->view, &running);
    debug_values globals = {0};
    FOR_EACH (i, running) debug_list_globals(&session->view, running.items[i], &globals);
    for (const chb_loaded_module *loaded = session->context->engine->latest; loaded && !running.count;
         loaded = loaded->earlier)
        if (loaded->is_script && !loaded->is_hidden) debug_list_globals(&session->view, loaded->module, &globals);
    return globals;
}

/* Typed Lua keeps a file's variables as globals named "folder.file.name", and Lua's own as "_G.name". */
static bool is_seen_from(const char *file, const char *name, const char *last_dot) {
    const char *stem = chb_path_name(file), *part = last_dot;
    while (part > name && part[-1] != '.') part--;
    const size_t size = (size_t)(last_dot - part);
    return lua_is_name(last_dot + 1) &&
           (!strncmp(name, "_G.", 3) || (!strncmp(part, stem, size) && lua_is_path(stem + size) && stem[size] == '.'));
}

static debug_values outer_variables(debug_session *session, const debug_frame *frame) {
    const debug_values globals = is_lua(frame) && !frame->outer.count ? script_globals(session) : (debug_values){0};
    debug_values outer = frame->outer;
    FOR_EACH (i, globals) {
        debug_value global = globals.items[i];
        const char *last_dot = strrchr(global.name, '.');
        if (!last_dot || global.type == &debug_function_type || !is_seen_from(frame->file, global.name, last_dot))
            continue;
        global.name = last_dot + 1;
        APPEND(&session->view.arena, outer, global);
    }
    return outer;
}

debug_scope debug_scope_of(debug_session *session, const debug_frame *frame) {
    const chb_engine *engine = session->context->engine;
    debug_modules modules = {.count = chb_engine_modules(engine, true, NULL)};
    modules.items = NEW_ARRAY(&session->view.arena, const chb_module *, modules.capacity = modules.count + 1);
    modules.count = chb_engine_modules(engine, true, modules.items);
    session->target->list_modules(session->target, &session->view, &modules);
    debug_scope scope = {.modules = modules.items, .module_count = modules.count, .is_lua = is_lua(frame)};
    if (frame) add_seen(&session->view, frame, outer_variables(session, frame), &scope.locals);
    if (frame) add_seen(&session->view, frame, frame->locals, &scope.locals);
    return scope;
}

/* Null if none is named, or with a problem if there is no such frame. */
static const debug_frame *requested_frame(debug_session *session, json_object *arguments) {
    const uint32_t id = debug_get_count(arguments, "frameId");
    if (id > session->stop.frames.count) debug_fail(&session->view, "there is no frame %u", id);
    return id && !session->view.problem ? &session->stop.frames.items[id - 1] : NULL;
}

static const debug_reference *requested_reference(debug_session *session, json_object *arguments) {
    const uint32_t id = debug_get_count(arguments, "variablesReference");
    if (id && id <= session->stop.references.count)
        return chb_arena_copy(&session->view.arena, &session->stop.references.items[id - 1], sizeof(debug_reference));
    return debug_fail(&session->view, "there is no variable %u", id), NULL;
}

/* It keeps to its object, even if the variable is given another. */
static uint32_t add_reference(debug_session *session, debug_reference reference) {
    if (debug_object_of(reference.value))
        reference.value.storage = debug_constant(&session->view, reference.value.type, reference.value.storage).storage;
    APPEND(&session->view.arena, session->stop.references, reference);
    return session->stop.references.count;
}

static json_object *describe(debug_session *session, const char *key, debug_value value, const char *expression) {
    debug_view *view = &session->view;
    json_object *json = debug_with_text(NULL, key, debug_describe(view, value));
    debug_with_text(json, "type",
                    chb_arena_format(&view->arena, "%s%s", value.type->name,
                                     (value.flags & (CHB_HANDLE | DEBUG_LUA)) == CHB_HANDLE ? "@" : ""));
    if (debug_element_count(value)) debug_with_number(json, "indexedVariables", debug_element_count(value));
    const bool opens = session->stop.is_active && debug_has_children(view, value);
    return debug_with_number(json, "variablesReference",
                             opens ? add_reference(session, (debug_reference){value, {0}, expression}) : 0);
}

static json_object *add_scope(debug_session *session, json_object *list, const char *name, debug_reference reference) {
    json_object *scope = debug_with_flag(debug_with_text(NULL, "name", name), "expensive", false);
    json_object_array_add(list, debug_with_number(scope, "variablesReference", add_reference(session, reference)));
    return scope;
}

/* A client tells variables apart by their names, so one that is hidden is left out. */
static debug_values visible_locals(debug_view *view, debug_values locals) {
    debug_values visible = {0};
    FOR_EACH (i, locals) {
        bool is_hidden = false;
        for (uint32_t j = i + 1; j < locals.count; j++)
            is_hidden |= !strcmp(locals.items[i].name, locals.items[j].name);
        if (!is_hidden) APPEND(&view->arena, visible, locals.items[i]);
    }
    return visible;
}

json_object *debug_scopes(debug_session *session, json_object *arguments) {
    debug_view *view = &session->view;
    const debug_frame *frame = requested_frame(session, arguments);
    if (!frame) return debug_fail(view, "it needs a frameId"), NULL;
    json_object *list = json_object_new_array();
    debug_reference locals = {0}, globals = {0};
    add_seen(view, frame, visible_locals(view, frame->locals), &locals.variables);
    const debug_values all = script_globals(session);
    FOR_EACH (i, all)
        if (!strchr(all.items[i].name, '.'))
            add_seen(view, frame, (debug_values){&all.items[i], 1, 1}, &globals.variables);
    add_seen(view, frame, outer_variables(session, frame), &globals.variables);
    globals.variables = is_lua(frame) ? visible_locals(view, globals.variables) : globals.variables;
    debug_with_text(add_scope(session, list, "Locals", locals), "presentationHint", "locals");
    add_scope(session, list, "Globals", globals);
    const char *own_entity = is_lua(frame) ? "self.entity" : "this.entity";
    const debug_value entity =
        debug_evaluate(view, &(debug_scope){.locals = frame->locals, .is_lua = is_lua(frame)}, own_entity);
    if (entity.type && entity.type != &chb_void_type)
        add_scope(session, list, "Entity", (debug_reference){entity, {0}, own_entity});
    view->problem = NULL;
    return debug_with(NULL, "scopes", list);
}

static debug_values list_named(debug_view *view, const debug_reference *parent) {
    debug_values named = parent->variables;
    if (parent->value.type) debug_list_members(view, parent->value, &named);
    return named;
}

static const char *expression_of(debug_view *view, const debug_reference *parent, const char *name) {
    if (!parent->value.type) return name;
    if (!parent->expression) return NULL;
    return chb_arena_format(&view->arena, "%s%s%s", parent->expression, *name == '[' ? "" : ".", name);
}

static void add_variables(debug_session *session, const debug_reference *parent, debug_values values,
                          json_object *list) {
    FOR_EACH (i, values) {
        const debug_value value = values.items[i];
        const char *expression = expression_of(&session->view, parent, value.name);
        json_object *json = debug_with_text(describe(session, "value", value, expression), "name", value.name);
        json_object_array_add(list, debug_with_text(json, "evaluateName", expression));
    }
}

static debug_values page_of(debug_values all, uint32_t first, uint32_t count) {
    if (first >= all.count) return (debug_values){0};
    return (debug_values){all.items + first, count && count < all.count - first ? count : all.count - first, 0};
}

json_object *debug_variables(debug_session *session, json_object *arguments) {
    const debug_reference *parent = requested_reference(session, arguments);
    if (!parent) return NULL;
    const char *filter = debug_get_text(arguments, "filter");
    const uint32_t first = debug_get_count(arguments, "start"), count = debug_get_count(arguments, "count");
    json_object *list = json_object_new_array();
    if (!filter || strcmp(filter, "indexed") != 0)
        add_variables(session, parent, page_of(list_named(&session->view, parent), first, count), list);
    debug_values elements = {0};
    if (!filter || strcmp(filter, "named") != 0)
        debug_list_elements(&session->view, parent->value, first,
                            !count                 ? ELEMENTS_UNASKED
                            : count < ELEMENTS_MAX ? count
                                                   : ELEMENTS_MAX,
                            &elements);
    add_variables(session, parent, elements, list);
    return debug_with(NULL, "variables", list);
}

static debug_value find_child(debug_view *view, const debug_reference *parent, const char *name) {
    if (parent->value.type && *name == '[') {
        debug_value holder = parent->value;
        holder.name = "holder";
        return debug_evaluate(view, &(debug_scope){.locals = {&holder, 1, 1}, .is_lua = holder.flags & DEBUG_LUA},
                              chb_arena_format(&view->arena, "holder%s", name));
    }
    const debug_values named = list_named(view, parent);
    FOR_EACH (i, named)
        if (!strcmp(named.items[i].name, name)) return named.items[i];
    return debug_fail(view, "there is no '%s' here", name);
}

static json_object *set_value(debug_session *session, const debug_scope *scope, debug_value target,
                              json_object *arguments) {
    debug_view *view = &session->view;
    const char *text = debug_get_text(arguments, "value");
    const debug_value source = debug_evaluate(view, scope, text ? text : "");
    if (view->problem || !debug_assign(view, target, source, &session->retired)) return NULL;
    return describe(session, "value", target.foreign ? source : target, NULL);
}

json_object *debug_set_variable(debug_session *session, json_object *arguments) {
    const debug_reference *parent = requested_reference(session, arguments);
    const char *name = debug_get_text(arguments, "name");
    if (!parent) return NULL;
    debug_scope scope = debug_scope_of(session, session->stop.main_frame_count ? session->stop.frames.items : NULL);
    FOR_EACH (i, parent->variables) {
        if (i == 0) scope.locals = visible_locals(&session->view, scope.locals);
        APPEND(&session->view.arena, scope.locals, parent->variables.items[i]);
    }
    return set_value(session, &scope, find_child(&session->view, parent, name ? name : ""), arguments);
}

json_object *debug_set_expression(debug_session *session, json_object *arguments) {
    const debug_scope scope = debug_scope_of(session, requested_frame(session, arguments));
    const char *expression = debug_get_text(arguments, "expression");
    return set_value(session, &scope, debug_evaluate(&session->view, &scope, expression ? expression : ""), arguments);
}

/* While the program runs, it sees the globals. */
json_object *debug_evaluate_request(debug_session *session, json_object *arguments) {
    if (!session->stop.is_active && session->is_mid_statement) return debug_fail(&session->view, "notStopped"), NULL;
    debug_scope scope = debug_scope_of(session, requested_frame(session, arguments));
    const char *expression = debug_get_text(arguments, "expression"), *context = debug_get_text(arguments, "context");
    if (!context || !strcmp(context, "repl")) scope.retired = &session->retired;
    const debug_value value = debug_evaluate(&session->view, &scope, expression ? expression : "");
    return value.type ? describe(session, "result", value, chb_arena_format(&session->view.arena, "(%s)", expression))
                      : NULL;
}

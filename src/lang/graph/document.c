/* From JSON to a graph_class: the shape of the file, and where each of its objects is. */
#include "lang/graph/model.h"
#include "support/paths.h"

typedef enum shape { TEXT, FLAG, NUMBER, TEXTS, LINKS, OBJECT, PARTS, ITEMS, ANYTHING } shape;

static const char *const shape_names[] = {
    "a string",  "true or false",     "a number", "a list of strings", "an object of strings",
    "an object", "a list of objects", "a list"};

/* A key means the same in every object that has it. */
static const struct {
    const char *keys;
    shape shape;
} shapes[] = {
    {" id kind name of ofId memberId signature type text class parent parentId template attributes description "
     "function "
     "curve $schema ",
     TEXT},
    {" inputs next ", LINKS},
    {" values layout ", OBJECT},
    {" nodes variables functions timelines comments parameters results locals tracks keys ", PARTS},
    {" abstract final pure override loop retriggerable ", FLAG},
    {" version count length time ", NUMBER},
    {" interfaces ", TEXTS},
    {" cases ", ITEMS},
    {" default value ", ANYTHING},
};

/* Walks the text beside its parsed form. */
typedef struct scanner {
    graph_class *graph;
    const char *at, *end;
    chb_location location;
} scanner;

static void advance(scanner *self) {
    const char byte = *self->at++;
    if (byte == '\n')
        self->location = (chb_location){self->location.file, self->location.line + 1, 1};
    else if ((byte & 0xC0) != 0x80)
        self->location.column++;
}

static void skip_to_object(scanner *self) {
    for (bool is_in_string = false; self->at < self->end && (is_in_string || *self->at != '{'); advance(self)) {
        if (*self->at == '"') is_in_string = !is_in_string;
        if (*self->at == '\\') advance(self);
    }
}

static void note_places(scanner *self, json_object *json) {
    for (uint32_t i = 0; i < chb_json_length(json); i++) note_places(self, json_object_array_get_idx(json, i));
    if (!json_object_is_type(json, json_type_object)) return;
    chb_arena *arena = self->graph->arena;
    skip_to_object(self);
    chb_map_set_pointer(arena, &self->graph->places, json,
                        chb_arena_copy(arena, &self->location, sizeof self->location));
    advance(self);
    json_object_iter member;
    json_object_object_foreachC(json, member) note_places(self, member.val);
}

chb_location graph_place_of(const graph_class *graph, json_object *object) {
    const chb_location *place = chb_map_get_pointer(&graph->places, object);
    return place ? *place : (chb_location){.file = graph->path};
}

bool graph_flag(json_object *object, const char *key) { return json_object_get_boolean(chb_json_get(object, key)); }

json_object *graph_item(json_object *object, const char *key, uint32_t index) {
    return json_object_array_get_idx(chb_json_get(object, key), index);
}

static bool is_list_of(json_object *list, json_type type) {
    for (uint32_t i = 0; i < chb_json_length(list); i++)
        if (!json_object_is_type(json_object_array_get_idx(list, i), type)) return false;
    return json_object_is_type(list, json_type_array);
}

static bool is_object_of_strings(json_object *object) {
    if (!json_object_is_type(object, json_type_object)) return false;
    json_object_iter member;
    json_object_object_foreachC(object, member) if (!json_object_is_type(member.val, json_type_string)) return false;
    return true;
}

static bool has_shape(json_object *value, shape wanted) {
    switch (wanted) {
    case TEXT: return json_object_is_type(value, json_type_string);
    case FLAG: return json_object_is_type(value, json_type_boolean);
    case NUMBER: return graph_is_json_number(value);
    case TEXTS: return is_list_of(value, json_type_string);
    case LINKS: return is_object_of_strings(value);
    case OBJECT: return json_object_is_type(value, json_type_object);
    case PARTS: return is_list_of(value, json_type_object);
    case ITEMS: return json_object_is_type(value, json_type_array);
    default: return true;
    }
}

static bool find_shape(const char *key, shape *found) {
    const size_t size = strlen(key);
    for (size_t i = 0; size && !strchr(key, ' ') && i < CHB_COUNT(shapes); i++)
        for (const char *at = shapes[i].keys; (at = strstr(at + 1, key));)
            if (at[-1] == ' ' && at[size] == ' ') return *found = shapes[i].shape, true;
    return false;
}

static bool check_shape(graph_class *graph, json_object *object, chb_diagnostics *diagnostics) {
    const chb_location place = graph_place_of(graph, object);
    json_object_iter member;
    json_object_object_foreachC(object, member) {
        shape wanted = ANYTHING;
        if (!find_shape(member.key, &wanted) && strncmp(member.key, "x-", 2) != 0)
            APPEND(graph->arena, graph->faults,
                   (graph_fault){.severity = CHB_SEVERITY_WARNING,
                                 .location = place,
                                 .message = chb_arena_format(graph->arena, "the key \"%.60s\" means nothing to Cherub",
                                                             member.key)});
        if (!has_shape(member.val, wanted))
            return chb_diagnose_error(diagnostics, place, "\"%s\" must be %s", member.key, shape_names[wanted]);
        const uint32_t limit = graph_same_text(member.key, "nodes") ? GRAPH_MAX_NODES : GRAPH_MAX_MEMBERS;
        if (wanted != ANYTHING && chb_json_length(member.val) > limit)
            return chb_diagnose_error(diagnostics, place, "\"%s\" may hold at most %u", member.key, limit);
        for (uint32_t i = 0; wanted == PARTS && i < chb_json_length(member.val); i++)
            if (!check_shape(graph, json_object_array_get_idx(member.val, i), diagnostics)) return false;
    }
    return true;
}

static bool is_node_id(const char *id) {
    size_t size = 0;
    if (id) size = strspn(id, GRAPH_NAME_CHARACTERS "-");
    return size && size <= GRAPH_MAX_NAME && !id[size];
}

static bool add_node(graph_class *graph, graph_body *body, json_object *json, chb_diagnostics *diagnostics) {
    const char *id = chb_json_text(json, "id");
    const chb_location place = graph_place_of(graph, json);
    if (!is_node_id(id))
        return chb_diagnose_error(diagnostics, place, "a node needs an \"id\" of at most %d letters, digits, _ and -",
                                  GRAPH_MAX_NAME);
    const graph_node *other = chb_map_get_text(&graph->nodes_by_id, id);
    if (other)
        return chb_diagnose_error(diagnostics, place, "node '%s': the node on line %u has this id too", id,
                                  other->location.line);
    if (graph->nodes_by_id.count == GRAPH_MAX_NODES)
        return chb_diagnose_error(diagnostics, place, "a graph may hold at most %d nodes", GRAPH_MAX_NODES);
    graph_node *node = NEW(graph->arena, graph_node);
    *node = (graph_node){.graph = graph,
                         .body = body,
                         .json = json,
                         .id = id,
                         .subject = chb_arena_format(graph->arena, "node '%s'", id),
                         .location = place,
                         .kind = graph_find_kind(chb_json_text(json, "kind"))};
    chb_map_set_text(graph->arena, &graph->nodes_by_id, id, node);
    APPEND(graph->arena, body->nodes, node);
    return true;
}

static bool add_body(graph_class *graph, json_object *function, chb_diagnostics *diagnostics) {
    graph_body *body = NEW(graph->arena, graph_body);
    body->json = function;
    APPEND(graph->arena, graph->bodies, body);
    GRAPH_EACH(node, function ? function : graph->json, "nodes")
    if (!add_node(graph, body, node, diagnostics)) return false;
    return true;
}

static const char *name_of(const graph_class *graph) {
    const char *name = chb_json_text(graph->json, "class"), *file = chb_path_name(graph->path);
    return name ? name : chb_arena_text(graph->arena, file, strcspn(file, "."));
}

static bool read_class(graph_class *graph, chb_diagnostics *diagnostics) {
    const chb_location place = graph_place_of(graph, graph->json);
    if (!json_object_is_type(graph->json, json_type_object))
        return chb_diagnose_error(diagnostics, (chb_location){graph->path, 1, 1},
                                  "a graph is an object, and this is %s", chb_json_describe(graph->json));
    json_object *version = chb_json_get(graph->json, "version");
    if (version && json_object_get_double(version) != GRAPH_VERSION)
        return chb_diagnose_error(diagnostics, place, "this graph has version %s, and this Cherub reads version %d",
                                  chb_json_quote(graph->arena, version), GRAPH_VERSION);
    if (!check_shape(graph, graph->json, diagnostics)) return false;
    graph->name = name_of(graph);
    if (!graph_is_name(graph->name))
        return chb_diagnose_error(diagnostics, place, "'%.60s' cannot be the name of a class; give one as \"class\"",
                                  graph->name);
    if (!add_body(graph, NULL, diagnostics)) return false;
    GRAPH_EACH(function, graph->json, "functions")
    if (!add_body(graph, function, diagnostics)) return false;
    return true;
}

graph_class *graph_from_json(chb_arena *arena, const char *path, json_object *json, const chb_bytes *text,
                             chb_diagnostics *diagnostics) {
    graph_class *graph = NEW(arena, graph_class);
    *graph = (graph_class){.arena = arena, .path = path, .json = json_object_get(json)};
    if (text) {
        const size_t mark_size = text->size >= 3 && text->data[0] == '\xEF' ? 3 : 0;
        note_places(&(scanner){graph, text->data + mark_size, text->data + text->size, {path, 1, 1}}, json);
    }
    if (read_class(graph, diagnostics)) return graph;
    graph_close(graph);
    return NULL;
}

graph_class *graph_read(chb_arena *arena, const char *path, chb_bytes text, chb_diagnostics *diagnostics) {
    if (text.size > (size_t)GRAPH_MAX_MEGABYTES << 20) {
        chb_diagnose_error(diagnostics, (chb_location){.file = path}, GRAPH_TOO_LARGE, GRAPH_MAX_MEGABYTES);
        return NULL;
    }
    json_object *json;
    if (!chb_json_parse(text, path, diagnostics, &json)) return NULL;
    graph_class *graph = graph_from_json(arena, path, json, &text, diagnostics);
    json_object_put(json);
    return graph;
}

void graph_close(graph_class *graph) {
    if (graph) json_object_put(graph->json);
}

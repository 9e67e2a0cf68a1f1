/* Nodes that make values of others: conversions, choices, text and arrays. */
#include "lang/graph/kinds.h"

static const chb_type *or_any(const chb_type *type) { return type ? type : &chb_any_type; }

static void add_title(graph_node *node, const char *start, const chb_type *type) {
    node->is.title = chb_arena_format(node->graph->arena, "%s %s", start, type->name);
}

static void resolve_self(graph_node *node) { graph_add_output(node, "value", node->graph->type)->text = "this"; }

static const graph_pin *write_nothing(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)writer, (void)node;
    return input;
}

static void resolve_literal(graph_node *node) {
    const chb_type *type = graph_own_type(node);
    if (!type) type = or_any(graph_given_type(node, "value"));
    graph_add_input(node, "value", type);
    graph_add_output(node, "result", type);
}

static void resolve_convert(graph_node *node) {
    const chb_type *to = graph_required_type(node), *from = graph_given_type(node, "value");
    if (!to) return;
    const bool fits = from && graph_converts(from, to);
    graph_add_input(node, "value", fits ? from : &chb_any_type)->wants =
        fits ? NULL : chb_arena_format(node->graph->arena, "what converts to %s", to->name);
    graph_add_output(node, "result", to);
    add_title(node, "To", to);
}

static const graph_pin *write_convert(graph_writer *writer, graph_node *node, const graph_pin *input) {
    const graph_pin *value = node->is.inputs.items[0];
    graph_slot *result = graph_output(node, "result");
    graph_store(writer, result, "%s",
                graph_convert(writer->library, graph_expression(writer->library, value), value->type, result->type));
    return input;
}

/* The node's own type, or else the one that all the inputs convert to. Links count before values. */
static const chb_type *common_type(graph_node *node, const char *const *names, uint32_t count) {
    const chb_type *common = graph_own_type(node);
    if (common) return common;
    for (uint32_t i = 0; i < 2 * count; i++) {
        const char *name = names[i % count];
        const chb_type *type = i < count ? graph_linked_type(node, name) : graph_given_type(node, name);
        if (!type || (common && graph_misfit(node, name, common) != GRAPH_NO_FIT)) continue;
        while (common && type && graph_distance(node->graph->library, common, type) == GRAPH_NO_FIT)
            type = graph_parent_of(node->graph->library, type);
        if (type) common = type;
    }
    return or_any(common);
}

static void resolve_select(graph_node *node) {
    static const char *const names[] = {"ifTrue", "ifFalse"};
    const chb_type *type = common_type(node, names, 2);
    graph_add_input(node, "condition", &chb_bool_type);
    graph_add_input(node, names[0], type);
    graph_add_input(node, names[1], type);
    graph_add_output(node, "result", type);
}

static const graph_pin *write_select(graph_writer *writer, graph_node *node, const graph_pin *input) {
    graph_slot *result = graph_output(node, "result");
    graph_declare_slot(writer, result);
    graph_open(writer, "if (%s)", graph_input(writer, node, "condition"));
    graph_store(writer, result, "%s", graph_input(writer, node, "ifTrue"));
    graph_end(writer, " else {");
    graph_store(writer, result, "%s", graph_input(writer, node, "ifFalse"));
    graph_end(writer, "");
    return input;
}

/* The next `{name}`, or null. Any other brace is text. */
static const char *find_blank(const char *text, size_t *name_size) {
    for (; (text = strchr(text, '{')); text++)
        if ((*name_size = strspn(text + 1, GRAPH_NAME_CHARACTERS)) && text[*name_size + 1] == '}') return text;
    return NULL;
}

static void resolve_format(graph_node *node) {
    const char *text = chb_json_text(node->json, "text");
    size_t size;
    for (uint32_t count = 0; text && (text = find_blank(text, &size)); text += size) {
        const char *name = chb_arena_text(node->graph->arena, text + 1, size);
        if (++count > GRAPH_MAX_PINS) {
            graph_break(node, "its text may have at most %d blanks", GRAPH_MAX_PINS);
            return;
        }
        if (graph_find_pin(&node->is.inputs, name)) continue;
        const chb_type *type = graph_given_type(node, name);
        const bool fits = !type || graph_converts(type, &chb_string_type);
        graph_add_input(node, name,
                        !fits  ? &chb_any_type
                        : type ? type
                               : &chb_string_type)
            ->wants = fits ? NULL : "text, a number or a vector";
    }
    graph_add_output(node, "result", &chb_string_type);
}

static const graph_pin *write_format(graph_writer *writer, graph_node *node, const graph_pin *input) {
    json_object *json = chb_json_get(node->json, "text");
    const char *text = json ? json_object_get_string(json) : "", *end = text + json_object_get_string_len(json);
    chb_text sum = {.arena = writer->arena};
    size_t size;
    for (const char *blank; (blank = find_blank(text, &size)); text = blank + size + 2) {
        const graph_pin *pin = graph_find_pin(&node->is.inputs, chb_arena_text(writer->arena, blank + 1, size));
        const char *value = graph_expression(writer->library, pin);
        const bool is_added_as_it_is = pin->type->kind != CHB_KIND_ENUM && pin->type->field_count < 2;
        if (blank > text || !sum.size)
            chb_text_format(&sum, "%s%s", sum.size ? " + " : "",
                            graph_spell_string(writer->arena, (chb_bytes){text, (size_t)(blank - text)}));
        chb_text_format(&sum, " + %s",
                        is_added_as_it_is ? value : graph_convert(writer->library, value, pin->type, &chb_string_type));
    }
    if (end > text || !sum.size)
        chb_text_format(&sum, "%s%s", sum.size ? " + " : "",
                        graph_spell_string(writer->arena, (chb_bytes){text, (size_t)(end - text)}));
    graph_store(writer, graph_output(node, "result"), "%s", sum.data);
    return input;
}

static bool is_castable(const chb_type *type) {
    return type->kind == CHB_KIND_CLASS || type->kind == CHB_KIND_INTERFACE;
}

static bool may_be(graph_library *library, const chb_type *from, const chb_type *to) {
    return is_castable(from) && (from->kind == CHB_KIND_INTERFACE || to->kind == CHB_KIND_INTERFACE ||
                                 graph_is_a(library, to, from) || graph_is_a(library, from, to));
}

static void resolve_cast(graph_node *node) {
    const chb_type *to = graph_required_type(node), *from = graph_linked_type(node, "object");
    if (!to) return;
    if (!is_castable(to)) graph_break(node, "%s is no class or interface", to->name);
    const bool fits = from && may_be(node->graph->library, from, to);
    if (!graph_flag(node->json, "pure")) {
        graph_add_execution(node);
        graph_add_output(node, "failed", NULL);
    }
    graph_add_input(node, "object", fits ? from : &chb_any_type)->wants =
        fits ? NULL : chb_arena_format(node->graph->arena, "an object that may be a %s", to->name);
    graph_add_output(node, "result", to);
    add_title(node, "Cast to", to);
}

static const graph_pin *write_cast(graph_writer *writer, graph_node *node, const graph_pin *input) {
    graph_slot *result = graph_output(node, "result");
    graph_store(writer, result, "cast<%s>(%s)", graph_spell_type(writer->library, result->type),
                graph_input(writer, node, "object"));
    return input ? graph_write_choice(writer, node, chb_arena_format(writer->arena, "%s !is null", result->name),
                                      "then", "failed")
                 : NULL;
}

static void resolve_make_array(graph_node *node) {
    const uint32_t count = graph_count_of(node, 1);
    const char **names = NEW_ARRAY(node->graph->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) names[i] = chb_arena_format(node->graph->arena, "item%u", i);
    const chb_type *element = count ? common_type(node, names, count) : graph_required_type(node);
    if (!element) return;
    uint32_t depth = 0;
    for (const chb_type *inner = element; inner->instance_of; inner = inner->element) depth++;
    if (depth >= GRAPH_MAX_NESTING) graph_break(node, "arrays may nest at most %d deep", GRAPH_MAX_NESTING);
    for (uint32_t i = 0; i < count; i++) graph_add_input(node, names[i], element);
    graph_add_output(node, "result",
                     element == &chb_any_type ? element : graph_array_of(node->graph->library, element));
}

static const graph_pin *write_make_array(graph_writer *writer, graph_node *node, const graph_pin *input) {
    graph_slot *result = graph_output(node, "result");
    chb_text items = {.arena = writer->arena};
    chb_text_add(&items, "");
    FOR_EACH (i, node->is.inputs)
        chb_text_format(&items, "%s%s", i ? ", " : "", graph_expression(writer->library, node->is.inputs.items[i]));
    graph_store(writer, result, "%s = {%s}", graph_spell_type(writer->library, result->type), items.data);
    return input;
}

const chb_type *graph_add_array_input(graph_node *node) {
    const chb_type *array = graph_linked_type(node, "array");
    const bool fits = array && array->kind == CHB_KIND_ARRAY;
    graph_add_input(node, "array", fits ? array : &chb_any_type)->wants = fits ? NULL : "an array";
    return fits ? graph_settle_type(node->graph->library, &chb_element_type, array) : &chb_any_type;
}

static void resolve_get_item(graph_node *node) {
    graph_add_output(node, "item", graph_add_array_input(node));
    graph_add_input(node, "index", &chb_int32_type);
}

static const graph_pin *write_get_item(graph_writer *writer, graph_node *node, const graph_pin *input) {
    graph_store(writer, graph_output(node, "item"), "%s[%s]", graph_input(writer, node, "array"),
                graph_input(writer, node, "index"));
    return input;
}

static void resolve_set_item(graph_node *node) {
    graph_add_execution(node);
    const chb_type *element = graph_add_array_input(node);
    graph_add_input(node, "index", &chb_int32_type);
    graph_add_input(node, "item", element);
}

static const graph_pin *write_set_item(graph_writer *writer, graph_node *node, const graph_pin *input) {
    (void)input;
    graph_assign(writer,
                 chb_arena_format(writer->arena, "%s[%s]", graph_input(writer, node, "array"),
                                  graph_input(writer, node, "index")),
                 graph_find_pin(&node->is.inputs, "array")->type->element_flags & CHB_HANDLE,
                 graph_input(writer, node, "item"));
    return graph_first_pin(&node->is.outputs, true);
}

const graph_kind graph_self_kind = {"self", "Self", "This object.", GRAPH_VARIABLE, NULL, resolve_self, write_nothing};
const graph_kind graph_literal_kind = {
    "literal", "Value", "Gives one value to several inputs.", GRAPH_PURE, "type", resolve_literal, write_convert};
const graph_kind graph_convert_kind = {"convert",    "Convert", "Converts between numbers, enums and bool, or to text.",
                                       GRAPH_PURE,   "type",    resolve_convert,
                                       write_convert};
const graph_kind graph_select_kind = {"select",       "Select",    "Gives one of two values.", GRAPH_PURE, "type",
                                      resolve_select, write_select};
const graph_kind graph_format_kind = {"format",    "Format Text", "Fills each {name} of its text with an input.",
                                      GRAPH_PURE,  "text",        resolve_format,
                                      write_format};
const graph_kind graph_cast_kind = {
    "cast", "Cast", "Gives the object as another class, if it is one.", GRAPH_FLOW, "type", resolve_cast, write_cast};
const graph_kind graph_make_array_kind = {"makeArray",     "Make Array", "Makes an array of its inputs.",
                                          GRAPH_PURE,      "type count", resolve_make_array,
                                          write_make_array};
const graph_kind graph_get_item_kind = {
    "getItem", "Get Item", "The item of an array at an index.", GRAPH_PURE, NULL, resolve_get_item, write_get_item};
const graph_kind graph_set_item_kind = {"setItem",     "Set Item", "Replaces the item of an array at an index.",
                                        GRAPH_CALL,    NULL,       resolve_set_item,
                                        write_set_item};

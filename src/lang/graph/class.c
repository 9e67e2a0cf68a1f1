/* The generated class: its heading, its fields, and the names of all within it. */
#include "lang/angelscript/imports.h"
#include "lang/graph/kinds.h"

/* Each line is a comment of its own, whatever the text holds. */
static void write_description(graph_writer *self, const char *text) {
    while (text && *text) {
        size_t size = 0;
        while ((unsigned char)text[size] >= ' ') size++;
        graph_glue(self, "// %.*s", (int)size, text);
        text += size + (text[size] == '\r' && text[size + 1] == '\n');
        text += *text != 0;
    }
}

/* Writes its comment, and gives its attributes. */
static const char *begin_declaration(graph_writer *self, json_object *json) {
    const char *fault, *attributes = graph_spell_attributes(self->arena, json, &fault);
    self->node = NULL;
    self->awaits_stop = false;
    self->place = graph_place_of(self->graph, json);
    write_description(self, chb_json_text(json, "description"));
    return attributes ? attributes : "";
}

static const char *spell_seen(graph_writer *self, as_type seen) {
    return chb_arena_format(self->arena, "%s%s%s%s", seen.is_const ? "const " : "",
                            graph_spell_type(self->library, seen.type), seen.is_handle ? "@" : "",
                            seen.is_reference ? " &" : "");
}

/* A default may be followed only by others. An override repeats none, since it could not spell them. */
static const char *spell_parameters(graph_writer *self, const chb_function *function) {
    static const char *const directions[] = {"", "in", "out", "inout"};
    const graph_parameters parameters = graph_parameters_of(self->library, function, NULL);
    uint32_t first_default = parameters.count;
    while (first_default && parameters.items[first_default - 1].default_text &&
           graph_same_text(function->owner->provider, GRAPH_PROVIDER))
        first_default--;
    chb_text text = {.arena = self->arena};
    chb_text_add(&text, "");
    FOR_EACH (i, parameters) {
        const graph_parameter *parameter = &parameters.items[i];
        as_parameter seen = as_parameter_seen(parameter->described, true);
        if (parameter->described->flags & CHB_COPIED) seen = (as_parameter){{.type = parameter->type}, AS_BY_VALUE};
        chb_text_format(&text, "%s%s%s %s", i ? ", " : "", spell_seen(self, seen.type), directions[seen.direction],
                        as_spell_name(self->arena, parameter->name));
        if (i >= first_default) chb_text_format(&text, " = %s", parameter->default_text);
    }
    return text.data;
}

void graph_open_method(graph_writer *writer, const chb_function *function, json_object *json) {
    const bool is_override = function->owner != writer->graph->type;
    writer->node = NULL;
    graph_glue(writer, "%s", "");
    const char *attributes = begin_declaration(writer, json);
    as_type result = as_result_seen(function);
    /* A script's own function that returns an object by value. */
    if (!(function->result.flags & CHB_HANDLE) && !function->c_name && (function->result.flags & CHB_OWNED))
        result.is_handle = false;
    graph_open(writer, "%s%s%s %s(%s)%s%s", is_override ? "" : attributes,
               function->flags & CHB_FUNCTION_PROTECTED ? "protected " : "", spell_seen(writer, result),
               as_spell_name(writer->arena, function->name), spell_parameters(writer, function),
               as_method_is_const(function) ? " const" : "", is_override ? " override" : "");
}

static void open_class(graph_writer *self) {
    const chb_type *type = self->graph->type;
    chb_text bases = {.arena = self->arena};
    chb_text_format(&bases, "%s%s", type->parent ? " : " : "",
                    type->parent ? graph_spell_type(self->library, type->parent) : "");
    for (uint32_t i = 0; i < type->interface_count; i++)
        chb_text_format(&bases, "%s%s", bases.size ? ", " : " : ", type->interfaces[i].interface_type->name);
    const char *attributes = begin_declaration(self, self->graph->json);
    graph_open(self, "%s%s%sclass %s%s", attributes, type->flags & CHB_TYPE_ABSTRACT ? "abstract " : "",
               type->flags & CHB_TYPE_FINAL ? "final " : "", type->name, bases.data);
}

static void write_variables(graph_writer *self, bool has_defaults) {
    GRAPH_EACH(json, self->graph->json, "variables") {
        const chb_parameter *variable = chb_map_get_pointer(&self->graph->declarations, json);
        if (!variable) continue;
        const char *attributes = begin_declaration(self, json), *value = has_defaults ? variable->default_text : NULL;
        if (value && variable->type->kind == CHB_KIND_ARRAY) value = strchr(value, '{');
        /* Zero need be no enumerator. */
        if (!value && has_defaults && variable->type->kind == CHB_KIND_ENUM)
            value = graph_spell_zero(self->library, variable->type);
        graph_glue(self, "%s%s %s%s%s;", attributes, graph_spell_holder(self->library, variable->type, true),
                   variable->name, value ? " = " : "", value ? value : "");
    }
}

static graph_writer start(graph_class *graph) {
    graph_writer self = {
        .graph = graph, .library = graph->library, .arena = graph->arena, .text = {.arena = graph->arena}};
    open_class(&self);
    return self;
}

static as_generated finish(graph_writer *self) {
    self->node = NULL;
    self->place = graph_place_of(self->graph, self->graph->json);
    graph_end(self, "");
    return (as_generated){.path = self->graph->path,
                          .provider = GRAPH_PROVIDER,
                          .text = {self->text.data, self->text.size},
                          .lines = self->origins.items,
                          .line_count = self->origins.count};
}

as_generated graph_outline(graph_class *graph) {
    const char *parent = chb_json_text(graph->json, "parent");
    const bool has_parent = parent && *parent && !parent[strspn(parent, GRAPH_NAME_CHARACTERS ":")];
    graph_writer self = {.graph = graph, .arena = graph->arena, .text = {.arena = graph->arena}};
    graph_open(&self, "class %s%s%s", graph->name, has_parent ? " : " : "", has_parent ? parent : "");
    return finish(&self);
}

static void declare_method(graph_writer *self, json_object *json) {
    const chb_function *function = chb_map_get_pointer(&self->graph->declarations, json);
    if (!function) return;
    graph_open_method(self, function, json);
    if (function->result.type) graph_glue(self, "return %s;", graph_spell_zero(self->library, function->result.type));
    graph_end(self, "");
}

as_generated graph_declare(graph_class *graph) {
    graph_writer self = start(graph);
    write_variables(&self, false);
    GRAPH_EACH(json, graph->json, "nodes") declare_method(&self, json);
    GRAPH_EACH(json, graph->json, "functions") declare_method(&self, json);
    return finish(&self);
}

static void note_parameter_names(graph_writer *self, const graph_body *body) {
    FOR_EACH (i, body->plan->starts) {
        const chb_function *function = body->plan->starts.items[i]->node->is.function;
        const graph_parameters parameters =
            function ? graph_parameters_of(self->library, function, NULL) : (graph_parameters){0};
        FOR_EACH (j, parameters)
            chb_map_set_text(self->arena, &self->parameter_names, parameters.items[j].name, function);
    }
}

static void name_slot(graph_writer *self, const graph_body *body, graph_slot *slot) {
    const bool is_field = slot->storage == GRAPH_IN_FIELD;
    const char *wish = is_field && body->function
                           ? chb_arena_format(self->arena, "%s_%s", body->function->name, slot->wish)
                           : slot->wish;
    slot->name = slot->parameter && !is_field ? slot->parameter : graph_fresh_name(self, wish, is_field);
    if (!is_field) return;
    self->place = slot->node ? slot->node->location : graph_place_of(self->graph, body->json);
    const bool is_initialised = !body->json && (slot->initial || (graph_is_container(slot->type) && !slot->owns));
    graph_glue(self, "private %s %s%s%s;", graph_spell_slot_type(self, slot), slot->name, is_initialised ? " = " : "",
               is_initialised ? graph_initial_value(self, slot) : "");
}

static const char *method_name(graph_writer *self, const graph_node *node, const char *part) {
    return graph_fresh_name(self, chb_arena_format(self->arena, "%s_%s", node->id, part), true);
}

/* The names come from the nodes' ids, so that a reload finds what waits and what is remembered. */
static void name_methods(graph_writer *self, graph_node *node) {
    FOR_EACH (i, node->is.inputs) {
        const graph_pin *input = node->is.inputs.items[i];
        if (input->step && input->step->is_shared) input->step->name = method_name(self, node, input->name);
    }
    FOR_EACH (i, node->is.outputs) {
        const graph_pin *output = node->is.outputs.items[i];
        const bool is_needed = output->flow == GRAPH_STARTS_LATER ? output->link || node->kind == &graph_delay_kind
                                                                  : node->kind == &graph_entry_kind && !output->type;
        if (output->step && is_needed) output->step->name = method_name(self, node, output->name);
    }
    if (node->kind == &graph_timeline_kind && node->is.state) graph_name_timeline(self, node);
    if (!node->plan->stamp) return;
    node->plan->method = method_name(self, node, "evaluate");
    if (self->evaluation) return;
    self->evaluation = graph_new_slot(self->graph, "evaluation", &chb_uint64_type);
    self->evaluation->name = graph_fresh_name(self, "evaluation", true);
    graph_glue(self, "private uint64 %s;", self->evaluation->name);
}

as_generated graph_compile(graph_class *graph, bool marks_nodes) {
    graph_writer self = start(graph);
    self.marks_nodes = marks_nodes;
    write_variables(&self, true);
    FOR_EACH (i, graph->bodies) note_parameter_names(&self, graph->bodies.items[i]);
    FOR_EACH (i, graph->bodies) {
        const graph_body *body = graph->bodies.items[i];
        FOR_EACH (j, body->plan->slots) name_slot(&self, body, body->plan->slots.items[j]);
        FOR_EACH (j, body->nodes) name_methods(&self, body->nodes.items[j]);
    }
    FOR_EACH (i, graph->bodies) graph_write_methods(&self, graph->bodies.items[i]);
    return finish(&self);
}

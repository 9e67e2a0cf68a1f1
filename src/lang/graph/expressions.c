/* The values of pins, and the pure nodes that give them. */
#include "lang/angelscript/imports.h"
#include "lang/graph/kinds.h"

static const char *vector_as_text(graph_library *library, const char *value, const chb_type *type) {
    chb_text text = {.arena = library->arena};
    for (uint32_t i = 0; i < type->field_count; i++)
        chb_text_format(&text, "%s + %s.%s + ", i ? "\", \"" : "(\"(\"", value, type->fields[i].name);
    chb_text_add(&text, "\")\")");
    return text.data;
}

const char *graph_convert(graph_library *library, const char *value, const chb_type *from, const chb_type *to) {
    chb_arena *arena = library->arena;
    if (from == to || !graph_converts(from, to)) return value;
    if (from->kind == CHB_KIND_ENUM)
        return graph_convert(library, chb_arena_format(arena, "int(%s)", value), &chb_int32_type, to);
    if (to == &chb_string_type)
        return from->field_count > 1 ? vector_as_text(library, value, from)
                                     : chb_arena_format(arena, "(\"\" + %s)", value);
    if (from == &chb_bool_type)
        return graph_convert(library, chb_arena_format(arena, "(%s ? 1 : 0)", value), &chb_int32_type, to);
    if (to == &chb_bool_type) return chb_arena_format(arena, "(%s != 0)", value);
    const bool goes_by_int =
        to != &chb_int32_type && (to->kind == CHB_KIND_ENUM || (from == &chb_fixed_type && chb_type_is_integer(to)));
    return chb_arena_format(arena, goes_by_int ? "%s(int(%s))" : "%s(%s)", graph_spell_type(library, to), value);
}

const char *graph_expression(graph_library *library, const graph_pin *pin) {
    if (pin->is_output) return pin->slot ? pin->slot->name : pin->text;
    return pin->link ? graph_convert(library, graph_expression(library, pin->link), pin->link->type, pin->type)
                     : pin->text;
}

const char *graph_input(graph_writer *writer, const graph_node *node, const char *name) {
    return graph_expression(writer->library, graph_find_pin(&node->is.inputs, name));
}

graph_slot *graph_output(const graph_node *node, const char *name) {
    return graph_find_pin(&node->is.outputs, name)->slot;
}

const char *graph_property_place(graph_writer *writer, const graph_node *node, bool is_changed) {
    const graph_property *property = node->is.property;
    const graph_pin *target = graph_find_pin(&node->is.inputs, "target");
    if (node->is.local) return node->is.local->name;
    if (!target) return graph_global_name(writer, property->name);
    return chb_arena_format(writer->arena, "%s.%s",
                            is_changed && property->changes_owner ? graph_place(writer, target)
                                                                  : graph_expression(writer->library, target),
                            as_spell_name(writer->arena, property->name));
}

const char *graph_place(graph_writer *writer, const graph_pin *input) {
    const graph_node *source = input->link ? input->link->node : NULL;
    if (source && source->kind == &graph_get_kind) return graph_property_place(writer, source, true);
    if (!source || source->kind != &graph_get_item_kind) return graph_expression(writer->library, input);
    return chb_arena_format(writer->arena, "%s[%s]", graph_input(writer, source, "array"),
                            graph_input(writer, source, "index"));
}

static graph_node *pure_source_of(const graph_pin *input) {
    return input->link && input->type && graph_is_pure(input->link->node) ? input->link->node : NULL;
}

bool graph_needs_evaluation(const graph_pin *input) {
    return pure_source_of(input) && input->link->slot && input->link->slot->node == input->link->node;
}

typedef struct visit {
    graph_node *node;
    uint32_t next_input;
} visit;

typedef struct evaluation {
    graph_writer *writer;
    uint32_t walk;
    bool is_counted;
    LIST(visit) path;
} evaluation;

static void reach(evaluation *self, const graph_pin *input) {
    graph_writer *writer = self->writer;
    graph_node *node = pure_source_of(input);
    if (!node || node->visit == self->walk) return;
    node->visit = self->walk;
    if (!node->plan->stamp) {
        APPEND(writer->arena, self->path, (visit){node, 0});
        return;
    }
    if (!self->is_counted) graph_glue(writer, "%s++;", writer->evaluation->name);
    self->is_counted = true;
    graph_glue(writer, "%s();", node->plan->method);
}

void graph_evaluate(graph_writer *writer, graph_pin *const *inputs, uint32_t count) {
    graph_node *reader = writer->node;
    const bool awaited_stop = writer->awaits_stop;
    evaluation self = {.writer = writer, .walk = graph_start_walk(writer->graph), .is_counted = reader->plan->stamp};
    for (uint32_t i = 0; i < count; i++) {
        reach(&self, inputs[i]);
        while (self.path.count) {
            visit *top = &self.path.items[self.path.count - 1];
            graph_node *node = top->node;
            if (top->next_input < node->is.inputs.count) {
                reach(&self, node->is.inputs.items[top->next_input++]);
                continue;
            }
            self.path.count--;
            graph_begin_node(writer, node);
            node->kind->write(writer, node, NULL);
        }
    }
    writer->node = reader;
    writer->awaits_stop = awaited_stop;
}

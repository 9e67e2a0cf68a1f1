/* Lines, names and variables of the generated script. */
#include "lang/graph/writer.h"

#include "lang/angelscript/imports.h"
#include "support/reserved_words.h"

enum { INDENT = 4 };

static void add_line(graph_writer *self, bool may_stop, const char *ending, const char *format, va_list arguments)
    CHB_PRINTF(4, 0);

static void add_line(graph_writer *self, bool may_stop, const char *ending, const char *format, va_list arguments) {
    const graph_node *node = self->node;
    const bool is_stop = may_stop && self->awaits_stop;
    const size_t start = self->text.size, indent = self->depth * INDENT;
    chb_text_format(&self->text, "%*s", (int)indent, "");
    chb_text_format_list(&self->text, format, arguments);
    if (self->text.size == start + indent) self->text.size = start;
    chb_text_add(&self->text, ending);
    if (is_stop) chb_text_format(&self->text, " // %s", node->id);
    chb_text_add(&self->text, "\n");
    const chb_location place = node ? node->location : self->place;
    APPEND(
        self->arena, self->origins,
        (as_line_origin){
            .line = place.line, .column = place.column, .subject = node ? node->subject : NULL, .is_glue = !is_stop});
    if (is_stop) self->awaits_stop = false;
}

#define ADD_LINE(writer, may_stop, ending, format)             \
    do {                                                       \
        va_list arguments;                                     \
        va_start(arguments, format);                           \
        add_line(writer, may_stop, ending, format, arguments); \
        va_end(arguments);                                     \
    } while (0)

void graph_say(graph_writer *writer, const char *format, ...) { ADD_LINE(writer, true, "", format); }

void graph_glue(graph_writer *writer, const char *format, ...) { ADD_LINE(writer, false, "", format); }

static void enter_scope(graph_writer *self) {
    self->depth++;
    APPEND(self->arena, self->in_scope, NULL);
}

void graph_open(graph_writer *writer, const char *format, ...) {
    ADD_LINE(writer, true, " {", format);
    enter_scope(writer);
}

void graph_end(graph_writer *writer, const char *rest) {
    for (graph_slot *slot; (slot = writer->in_scope.items[--writer->in_scope.count]);) slot->is_in_scope = false;
    writer->depth--;
    graph_glue(writer, "}%s", rest);
    if (*rest && rest[strlen(rest) - 1] == '{') enter_scope(writer);
}

void graph_mark(graph_writer *writer) {
    if (writer->marks_nodes) {
        graph_say(writer, "{ bool reached = true; }");
        writer->origins.items[writer->origins.count - 1].is_only_a_stop = true;
    }
    writer->awaits_stop = false;
}

void graph_begin_node(graph_writer *writer, graph_node *node) {
    writer->node = node;
    writer->awaits_stop = true;
}

static bool is_members(graph_writer *self, const char *name, size_t size) {
    return chb_map_get(&graph_scope_of(self->library, self->graph->type)->names, name, size) ||
           chb_map_get(&self->parameter_names, name, size);
}

static bool is_free(graph_writer *self, const char *name) {
    const size_t size = strlen(name);
    return !chb_is_reserved_word(name, size) && !chb_map_get_text(&self->names, name) &&
           !is_members(self, name, size) && !chb_map_get_text(&self->library->types_by_name, name) &&
           !chb_map_get_text(&graph_scope_of(self->library, NULL)->names, name);
}

const char *graph_fresh_name(graph_writer *writer, const char *wish, bool is_member) {
    const bool is_odd = *wish <= '9' || graph_same_text(wish, "this") || graph_same_text(wish, "super") ||
                        graph_same_text(wish, "function");
    char *stem = chb_arena_format(writer->arena, "%s%s%s",
                                  is_member ? writer->graph->name
                                  : is_odd  ? "node"
                                            : "",
                                  is_member || is_odd ? "_" : "", wish);
    for (char *at = stem; *at; at++)
        if (!strchr(GRAPH_NAME_CHARACTERS, *at)) *at = '_';
    uint32_t *tried = chb_map_get_text(&writer->names, stem);
    const char *name = stem;
    for (uint32_t number = tried ? *tried : 1; !is_free(writer, name);) {
        name = chb_arena_format(writer->arena, "%s_%u", stem, ++number);
        if (tried) *tried = number;
    }
    chb_map_set_text(writer->arena, &writer->names, name,
                     chb_arena_copy(writer->arena, &(uint32_t){1}, sizeof(uint32_t)));
    return name;
}

const char *graph_global_name(graph_writer *writer, const char *name) {
    const char *spelled = as_spell_name(writer->arena, name);
    return is_members(writer, name, strlen(name)) ? chb_arena_format(writer->arena, "::%s", spelled) : spelled;
}

/* A function's own array is a handle while it is in a field, since each call has another. */
static bool holds_handle(const graph_slot *slot) {
    const bool is_by_value = slot->owns && (slot->storage != GRAPH_IN_FIELD || !graph_is_container(slot->type));
    return chb_type_is_object(slot->type) && !is_by_value;
}

const char *graph_spell_slot_type(graph_writer *writer, const graph_slot *slot) {
    return chb_arena_format(writer->arena, "%s%s%s", slot->is_const ? "const " : "",
                            graph_spell_type(writer->library, slot->type), holds_handle(slot) ? "@" : "");
}

const char *graph_initial_value(graph_writer *writer, const graph_slot *slot) {
    return slot->initial ? slot->initial : graph_spell_zero(writer->library, slot->type);
}

static bool enters_scope(graph_writer *self, graph_slot *slot) {
    if (slot->storage == GRAPH_IN_FIELD || slot->parameter || slot->is_in_scope) return false;
    APPEND(self->arena, self->in_scope, slot);
    return slot->is_in_scope = true;
}

void graph_declare_slot(graph_writer *writer, graph_slot *slot) {
    if (enters_scope(writer, slot))
        graph_glue(writer, "%s %s = %s;", graph_spell_slot_type(writer, slot), slot->name,
                   graph_initial_value(writer, slot));
}

void graph_assign(graph_writer *writer, const char *place, bool is_handle, const char *value) {
    graph_say(writer, "%s%s = %s;", is_handle ? "@" : "", place, value);
}

void graph_store(graph_writer *writer, graph_slot *slot, const char *format, ...) {
    chb_text value = {.arena = writer->arena};
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&value, format, arguments);
    va_end(arguments);
    if (enters_scope(writer, slot))
        graph_say(writer, "%s %s = %s;", graph_spell_slot_type(writer, slot), slot->name, value.data);
    else
        graph_assign(writer, slot->name, holds_handle(slot), value.data);
}

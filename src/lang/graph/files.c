#include "lang/graph/files.h"

#include "lang/graph/model.h"
#include "state/json_build.h"

#include <cherub/registry.h>

json_object *graph_new_document(const char *name, const char *id, const chb_type *parent, bool has_events) {
    json_object *graph = json_object_new_object();
    chb_json_add_integer(graph, "version", GRAPH_VERSION);
    chb_json_add_text(graph, "class", name);
    chb_json_add_optional_text(graph, "id", id);
    chb_json_add_text(graph, "parent", parent->name);
    chb_json_add_optional_text(graph, "parentId", graph_id_of(parent->metadata));
    if (chb_class_missing_event(parent)) chb_json_add_flag(graph, "abstract", true);
    chb_json_add_list(graph, "variables");
    json_object_object_add(
        graph, "nodes",
        json_tokener_parse(!has_events ? "[]"
                                       : "[{\"id\": \"start\", \"kind\": \"event\", \"name\": \"Start\"}, {\"id\": "
                                         "\"update\", \"kind\": \"event\", \"name\": \"Update\"}]"));
    json_object_object_add(graph, "layout",
                           json_tokener_parse(has_events ? "{\"start\": [0, 0], \"update\": [0, 200]}" : "{}"));
    return graph;
}

/* Doubles cannot tell large integers apart. */
static bool is_same_number(json_object *a, json_object *b) {
    if (json_object_is_type(a, json_type_int) && json_object_is_type(b, json_type_int)) return json_object_equal(a, b);
    return graph_is_json_number(a) && graph_is_json_number(b) && json_object_get_double(a) == json_object_get_double(b);
}

static const char *key_of(json_object *item) { return chb_json_text(item, chb_json_text(item, "id") ? "id" : "name"); }

static void restore_numbers(chb_arena *arena, json_object *json, json_object *old, bool are_values);

static void restore_items(chb_arena *arena, json_object *list, json_object *old) {
    chb_map by_key = {0};
    for (uint32_t i = 0; i < chb_json_length(old); i++) {
        json_object *item = json_object_array_get_idx(old, i);
        if (key_of(item)) chb_map_set_text(arena, &by_key, key_of(item), item);
    }
    for (uint32_t i = 0; chb_json_length(old) && i < chb_json_length(list); i++) {
        json_object *item = json_object_array_get_idx(list, i);
        json_object *before =
            key_of(item) ? chb_map_get_text(&by_key, key_of(item)) : json_object_array_get_idx(old, i);
        if (is_same_number(item, before))
            json_object_array_put_idx(list, i, json_object_get(before));
        else
            restore_numbers(arena, item, before, false);
    }
}

static void restore_numbers(chb_arena *arena, json_object *json, json_object *old, bool are_values) {
    restore_items(arena, json, old);
    if (!json_object_is_type(json, json_type_object)) return;
    json_object_iter member;
    json_object_object_foreachC(json, member) {
        json_object *before = chb_json_get(old, member.key);
        if (are_values && json_object_get_type(member.val) != json_object_get_type(before)) continue;
        if (is_same_number(member.val, before))
            json_object_object_add(json, member.key, json_object_get(before));
        else
            restore_numbers(arena, member.val, before, graph_same_text(member.key, "values"));
    }
}

static json_object *parse_quietly(chb_bytes text) {
    json_object *json;
    chb_json_parse(text, NULL, &(chb_diagnostics){.callback = chb_ignore_diagnostic}, &json);
    return json;
}

void graph_restore_numbers(json_object *document, chb_bytes old_text) {
    chb_arena arena = {0};
    json_object *old = parse_quietly(old_text);
    restore_numbers(&arena, document, old, false);
    json_object_put(old);
    chb_arena_free(&arena);
}

static bool is_same(json_object *a, json_object *b, const char *but_for) {
    const json_type type = json_object_get_type(a);
    if (type != json_object_get_type(b)) return false;
    if (type == json_type_array) {
        for (uint32_t i = 0; chb_json_length(a) == chb_json_length(b) && i < chb_json_length(a); i++)
            if (!is_same(json_object_array_get_idx(a, i), json_object_array_get_idx(b, i), NULL)) return false;
        return chb_json_length(a) == chb_json_length(b);
    }
    if (type != json_type_object) return json_object_equal(a, b);
    int unmatched = json_object_object_length(b) - (but_for && chb_json_get(b, but_for));
    json_object_iter member;
    json_object_object_foreachC(a, member) {
        json_object *value;
        if (graph_same_text(member.key, but_for)) continue;
        if (!chb_json_find(b, member.key, &value) || !is_same(member.val, value, NULL)) return false;
        unmatched--;
    }
    return !unmatched;
}

/* Copies a text that is known to be JSON, with some of its values replaced. */
typedef struct splicer {
    chb_text out;
    const char *copied; /* how far */
    const char *newline;
} splicer;

static const char *skip_space(const char *at) { return at + strspn(at, " \t\r\n"); }

static const char *skip_value(const char *at) {
    if (!strchr("{[\"", *at)) return at + strcspn(at, ",]} \t\r\n");
    int depth = 0;
    do {
        if (*at == '"')
            for (at++; *at != '"';) at += *at == '\\' ? 2 : 1;
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at++;
    } while (depth);
    return at;
}

/* From the brace or the end of a member's value, to the start of the next one's. */
static const char *next_value(const char *at) { return skip_space(skip_space(skip_value(strchr(at, '"'))) + 1); }

static void copy_to(splicer *self, const char *end) {
    chb_text_add_bytes(&self->out, self->copied, (size_t)(end - self->copied));
    self->copied = end;
}

static void add_value(splicer *self, json_object *value) {
    chb_json_format(value, &self->out);
    self->out.size--;
}

/* A list keeps its lines, and only its numbers change. */
static void replace_value(splicer *self, const char *at, json_object *old, json_object *value) {
    if (is_same(old, value, NULL)) return;
    if (*at == '[' && chb_json_length(value) && chb_json_length(old) == chb_json_length(value)) {
        for (uint32_t i = 0; i < chb_json_length(old); i++, at = skip_space(skip_value(at))) {
            at = skip_space(at + 1);
            replace_value(self, at, json_object_array_get_idx(old, i), json_object_array_get_idx(value, i));
        }
        return;
    }
    copy_to(self, at);
    add_value(self, value);
    self->copied = skip_value(at);
}

static void add_new_positions(splicer *self, json_object *old, json_object *layout, bool may_add_lines) {
    bool is_first = !old || !json_object_object_length(old);
    json_object_iter entry;
    json_object_object_foreachC(layout, entry) {
        if (chb_json_get(old, entry.key)) continue;
        json_object *key = json_object_new_string(entry.key);
        chb_text_format(&self->out, "%s%s%s%s: ", is_first ? "" : ",", may_add_lines ? self->newline : "",
                        may_add_lines ? "    " : " ", json_object_to_json_string(key));
        json_object_put(key);
        add_value(self, entry.val);
        is_first = false;
    }
}

/* False if an entry has gone. No line moves that follows the layout, since that would be a reload. */
static bool splice_layout(splicer *self, const char *at, json_object *old, json_object *layout) {
    const bool is_last = *skip_space(skip_value(at)) == '}';
    json_object_iter entry;
    at++;
    json_object_object_foreachC(old, entry) {
        json_object *position = chb_json_get(layout, entry.key);
        const char *start = next_value(at);
        at = skip_value(start);
        if (!position || !entry.val) return false;
        replace_value(self, start, entry.val, position);
    }
    copy_to(self, at);
    add_new_positions(self, old, layout, is_last);
    return true;
}

static bool splice(splicer *self, json_object *old, json_object *layout) {
    const char *at = strchr(self->copied, '{') + 1;
    json_object_iter member;
    json_object_object_foreachC(old, member) {
        const char *start = next_value(at);
        if (graph_same_text(member.key, "layout"))
            return *start == '{' && layout && splice_layout(self, start, member.val, layout);
        at = skip_value(start);
    }
    if (!layout || !json_object_object_length(layout)) return true;
    copy_to(self, at);
    chb_text_format(&self->out, "%s%s  \"layout\": {", json_object_object_length(old) ? "," : "", self->newline);
    add_new_positions(self, NULL, layout, true);
    chb_text_format(&self->out, "%s  }", self->newline);
    return true;
}

chb_bytes graph_file_text(chb_arena *arena, chb_bytes old_text, json_object *document) {
    json_object *old = parse_quietly(old_text), *layout = chb_json_get(document, "layout");
    restore_numbers(arena, document, old, false);
    splicer self = {{.arena = arena}, old_text.data, old && strstr(old_text.data, "\r\n") ? "\r\n" : "\n"};
    const bool is_spliced = old && is_same(old, document, "layout") && splice(&self, old, layout);
    json_object_put(old);
    if (is_spliced) {
        copy_to(&self, old_text.data + old_text.size);
    } else {
        /* Last, so that a new position moves no node's line. */
        json_object_get(layout);
        json_object_object_del(document, "layout");
        if (layout) json_object_object_add(document, "layout", layout);
        self.out.size = 0;
        chb_json_format(document, &self.out);
    }
    return (chb_bytes){self.out.data, self.out.size};
}

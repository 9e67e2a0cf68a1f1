#include "sidecar.h"

#include "support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MOST_BYTES = 64 * 1024, MOST_NESTING = 16 };

typedef struct reader {
    chb_arena *arena;
    const char *path;
    chb_diagnostics *diagnostics;
    yaml_document_t document;
} reader;

static chb_location locate(const reader *self, yaml_mark_t mark) {
    return (chb_location){self->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

#define REFUSE(self, node, ...) chb_diagnose_error((self)->diagnostics, locate(self, (node)->start_mark), __VA_ARGS__)

static const char *text_of(const reader *self, const yaml_node_t *node) {
    if (!node || node->type != YAML_SCALAR_NODE) return NULL;
    return chb_arena_text(self->arena, (const char *)node->data.scalar.value, node->data.scalar.length);
}

/* Of a mapping that has a name, and perhaps one more key. */
static bool read_named(reader *self, const yaml_node_t *node, const char *other_key, const char **name,
                       const yaml_node_t **other) {
    *name = NULL;
    *other = NULL;
    if (node->type != YAML_MAPPING_NODE) return REFUSE(self, node, "expected the keys name and %s", other_key);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(&self->document, pair->key);
        const yaml_node_t *value = yaml_document_get_node(&self->document, pair->value);
        const char *word = text_of(self, key);
        if (word && !strcmp(word, "name") && !*name)
            *name = text_of(self, value);
        else if (word && !strcmp(word, other_key) && !*other)
            *other = value;
        else
            return REFUSE(self, key, "this key is unknown or repeated; the keys are name and %s", other_key);
    }
    return (*name && **name) || REFUSE(self, node, "a name is missing");
}

static const char *as_literal(const reader *self, const char *text) {
    chb_text literal = {.arena = self->arena};
    chb_text_add(&literal, "\"");
    for (const char *at = text; *at; at++) {
        const char *special = strchr("\"\\\n\r", *at);
        if (special) chb_text_add(&literal, "\\");
        chb_text_add_bytes(&literal, *at == '\n' ? "n" : *at == '\r' ? "r" : at, 1);
    }
    chb_text_add(&literal, "\"");
    return literal.data;
}

/* Only a number or a name is given to the C parser as it is. */
static const char *as_constant(const reader *self, const yaml_node_t *node) {
    const char *text = text_of(self, node);
    if (!text) return NULL;
    const char *word = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";
    return *text && !text[strspn(text, word)] ? text : as_literal(self, text);
}

static bool read_default(reader *self, const yaml_node_t *node, sidecar_property *property) {
    if ((property->value = as_constant(self, node))) return (property->text = as_literal(self, text_of(self, node)));
    if (node->type != YAML_SEQUENCE_NODE) return REFUSE(self, node, "a default is one value, or a list for a vector");
    chb_text list = {.arena = self->arena};
    for (const yaml_node_item_t *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++) {
        const char *value = as_constant(self, yaml_document_get_node(&self->document, *item));
        if (!value) return REFUSE(self, node, "a default's list holds only plain values");
        chb_text_format(&list, "%s%s", list.size ? ", " : "", value);
    }
    property->value = property->text = chb_arena_format(self->arena, "(%s)", list.size ? list.data : "");
    return true;
}

static bool read_class(reader *self, sidecar *out) {
    const yaml_node_t *root = yaml_document_get_root_node(&self->document), *list, *value;
    if (!root) return chb_diagnose_error(self->diagnostics, (chb_location){self->path, 1, 1}, "a name is missing");
    out->location = locate(self, root->start_mark);
    if (!read_named(self, root, "properties", &out->name, &list)) return false;
    if (!list || (list->type == YAML_SCALAR_NODE && !list->data.scalar.length)) return true;
    if (list->type != YAML_SEQUENCE_NODE) return REFUSE(self, list, "the properties must be a list");
    for (const yaml_node_item_t *item = list->data.sequence.items.start; item < list->data.sequence.items.top; item++) {
        const yaml_node_t *node = yaml_document_get_node(&self->document, *item);
        sidecar_property property = {.location = locate(self, node->start_mark)};
        if (!read_named(self, node, "default", &property.name, &value)) return false;
        if (value && !read_default(self, value, &property)) return false;
        FOR_EACH (i, out->properties)
            if (!strcmp(out->properties.items[i].name, property.name))
                return REFUSE(self, node, "the property '%s' is listed twice", property.name);
        APPEND(self->arena, out->properties, property);
    }
    return true;
}

/* libyaml takes time in the square of the depth, so that is checked before the whole file is read. */
static bool check_nesting(reader *self, const unsigned char *bytes, size_t size) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) abort();
    yaml_parser_set_input_string(&parser, bytes, size);
    int depth = 0;
    yaml_mark_t place = {0};
    for (yaml_event_t event;
         depth <= MOST_NESTING && yaml_parser_parse(&parser, &event) && event.type != YAML_NO_EVENT;) {
        depth += event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        depth -= event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
        place = event.start_mark;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return depth <= MOST_NESTING ||
           chb_diagnose_error(self->diagnostics, locate(self, place), "it nests more than %d deep", MOST_NESTING);
}

bool sidecar_read(chb_arena *arena, const char *path, sidecar *out, chb_diagnostics *diagnostics) {
    reader self = {.arena = arena, .path = path, .diagnostics = diagnostics};
    FILE *file = fopen(path, "rb");
    if (!file)
        return chb_diagnose_error(diagnostics, (chb_location){.file = path}, "cannot read it: %s", strerror(errno));
    unsigned char *bytes = chb_arena_allocate(arena, MOST_BYTES + 1);
    const size_t size = fread(bytes, 1, MOST_BYTES + 1, file);
    fclose(file);
    if (size > MOST_BYTES)
        return chb_diagnose_error(diagnostics, (chb_location){path, 1, 1}, "a sidecar may hold at most %d KB",
                                  MOST_BYTES / 1024);
    if (!check_nesting(&self, bytes, size)) return false;
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) abort();
    yaml_parser_set_input_string(&parser, bytes, size);
    bool ok = yaml_parser_load(&parser, &self.document);
    if (ok) {
        ok = read_class(&self, out);
        yaml_document_delete(&self.document);
    } else {
        chb_diagnose_error(diagnostics, locate(&self, parser.problem_mark), "malformed YAML: %s", parser.problem);
    }
    yaml_parser_delete(&parser);
    return ok;
}

void sidecar_check_found(const sidecar *described, chb_diagnostics *diagnostics) {
    if (described->is_needless) return;
    if (!described->is_found) {
        chb_diagnose_error(diagnostics, described->location, "its header defines no struct '%s'", described->name);
        return;
    }
    FOR_EACH (i, described->properties) {
        const sidecar_property *property = &described->properties.items[i];
        if (!property->is_found)
            chb_diagnose_error(diagnostics, property->location, "'%s' has no member '%s'", described->name,
                               property->name);
    }
}

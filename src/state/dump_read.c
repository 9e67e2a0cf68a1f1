/* The checksum shows that a dump is as it was written, so its members are not checked one by one. */
#include "state/dump_schema.h"

#include <stdlib.h>
#include <string.h>

typedef struct reader {
    chb_dump *dump;
    chb_map nodes; /* by key */
    const char *missing;
} reader;

typedef struct fresh_node {
    const dump_schema *schema;
    void *descriptor;
    json_object *json;
} fresh_node;

typedef LIST(fresh_node) fresh_nodes;

static const char *text_at(json_object *json, const char *key) {
    const char *text = json_object_get_string(json_object_object_get(json, key));
    return text ? text : "";
}

static void absent_code(void) { abort(); }

static void read_struct(reader *self, const dump_schema *schema, json_object *json, void *value);

static const void *read_pointer(reader *self, const dump_member *member, json_object *json) {
    chb_arena *arena = self->dump->arena;
    if (member->form == DUMP_CONSTANT) {
        unsigned char *bytes = chb_arena_allocate(arena, sizeof(chb_slot) + chb_json_length(json));
        for (uint32_t i = 0; i < chb_json_length(json); i++)
            bytes[i] = (unsigned char)json_object_get_int(json_object_array_get_idx(json, i));
        return bytes;
    }
    if (member->form == DUMP_POINTER) {
        void *part = chb_arena_allocate(arena, member->schema->size);
        read_struct(self, member->schema, json, part);
        return part;
    }
    const char *text = json_object_get_string(json);
    if (member->form == DUMP_TEXT) return chb_arena_text(arena, text, strlen(text));
    const void *node =
        *text == '&' ? chb_map_get_text(&self->dump->known, text + 1) : chb_map_get_text(&self->nodes, text);
    if (!node) self->missing = text;
    return node;
}

static void read_item(reader *self, const dump_member *member, json_object *json, void *at) {
    if (!json) return;
    switch (member->form) {
    case DUMP_INT32: *(int32_t *)at = json_object_get_int(json); break;
    case DUMP_UINT32: *(uint32_t *)at = (uint32_t)json_object_get_int64(json); break;
    case DUMP_INT64: *(int64_t *)at = json_object_get_int64(json); break;
    case DUMP_DOUBLE: *(double *)at = json_object_get_double(json); break;
    case DUMP_STRUCT: read_struct(self, member->schema, json, at); break;
    case DUMP_CODE: memcpy(at, (void (*[])(void)){absent_code}, sizeof(void (*)(void))); break;
    default: memcpy(at, (const void *[]){read_pointer(self, member, json)}, sizeof(void *)); break;
    }
}

static void read_list(reader *self, const dump_member *member, json_object *json, char *holder) {
    const uint32_t count = chb_json_length(json);
    char *items = count ? chb_arena_allocate(self->dump->arena, count * dump_item_size(member)) : NULL;
    for (uint32_t i = 0; i < count; i++)
        read_item(self, member, json_object_array_get_idx(json, i), items + i * dump_item_size(member));
    memcpy(holder + member->offset, &items, sizeof items);
    memcpy(holder + member->count_offset, &count, sizeof count);
}

static void read_struct(reader *self, const dump_schema *schema, json_object *json, void *value) {
    for (const dump_member *member = schema->members; member->name; member++) {
        json_object *given = json_object_object_get(json, member->name);
        if (member->count_offset)
            read_list(self, member, given, value);
        else
            read_item(self, member, given, (char *)value + member->offset);
    }
}

static void add_nodes(reader *self, const dump_schema *schema, json_object *table, fresh_nodes *fresh) {
    chb_arena *arena = self->dump->arena;
    if (!json_object_is_type(table, json_type_object)) return;
    json_object_iter entry;
    json_object_object_foreachC(table, entry) {
        void *node = chb_map_get_text(&self->dump->known, text_at(entry.val, "symbol"));
        if (!node) {
            node = chb_arena_allocate(arena, schema->size);
            APPEND(arena, *fresh, (fresh_node){schema, node, entry.val});
        }
        chb_map_set_text(arena, &self->nodes, entry.key, node);
    }
}

static bool has_module(const chb_dump *dump, const char *name) {
    FOR_EACH (i, dump->modules)
        if (!strcmp(dump->modules.items[i]->name, name)) return true;
    return false;
}

static void read_document(reader *self, json_object *document) {
    chb_dump *dump = self->dump;
    fresh_nodes fresh = {0};
    add_nodes(self, &dump_type_schema, json_object_object_get(document, "types"), &fresh);
    add_nodes(self, &dump_function_schema, json_object_object_get(document, "functions"), &fresh);
    FOR_EACH (i, fresh) {
        const fresh_node *node = &fresh.items[i];
        read_struct(self, node->schema, node->json, node->descriptor);
        const char *symbol = dump_symbol(node->schema, node->descriptor);
        if (symbol) chb_map_set_text(dump->arena, &dump->known, symbol, node->descriptor);
    }
    json_object *modules = json_object_object_get(document, "modules");
    for (uint32_t i = 0; i < chb_json_length(modules); i++) {
        json_object *json = json_object_array_get_idx(modules, i);
        if (has_module(dump, text_at(json, "name"))) continue;
        chb_module *module = NEW(dump->arena, chb_module);
        read_struct(self, &dump_module_schema, json, module);
        APPEND(dump->arena, dump->modules, module);
    }
}

static const char *find_fault(chb_arena *arena, json_object *document) {
    const char *format = text_at(document, "format");
    if (strncmp(format, DUMP_FORMAT, sizeof DUMP_FORMAT - sizeof CHB_VERSION)) return "this is not a registry dump";
    if (strcmp(format, DUMP_FORMAT)) return "another version of Cherub wrote this registry dump; write it again";
    const char *checksum = chb_arena_format(arena, "%s", text_at(document, "checksum"));
    json_object_object_del(document, "checksum");
    if (!strcmp(checksum, dump_checksum(arena, document))) return NULL;
    return "this registry dump has been edited or merged; have the host write it again";
}

bool chb_dump_read(chb_dump *dump, const char *path, chb_diagnostics *diagnostics) {
    json_object *document;
    if (!chb_json_read_file(path, diagnostics, &document)) return false;
    if (!dump->known.count) dump_add_built_in(dump->arena, &dump->known);
    reader self = {.dump = dump};
    const char *fault = find_fault(dump->arena, document);
    if (!fault) read_document(&self, document);
    if (self.missing)
        fault = chb_arena_format(dump->arena, "the registry dump uses '%s', which this Cherub lacks", self.missing);
    json_object_put(document);
    return !fault || chb_diagnose_error(diagnostics, (chb_location){.file = path}, "%s", fault);
}

#include "build/bind_config.h"

#include "state/json.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define NAME_CHARACTERS LETTERS "0123456789"

typedef struct reader {
    chb_arena *arena;
    chb_diagnostics *diagnostics;
    const char *cursor; /* moves on through the text as its keys are read, since json-c keeps no places */
    chb_location location;
    const char *key;
} reader;

static void advance_to(reader *self, const char *key) {
    const char *found = strstr(self->cursor, chb_arena_format(self->arena, "\"%s\"", key));
    for (; found && self->cursor < found; self->cursor++) {
        self->location.line += *self->cursor == '\n';
        self->location.column = *self->cursor == '\n' ? 1 : self->location.column + 1;
    }
    self->key = key;
}

static void expect(reader *self, const char *expected, json_object *value) {
    chb_diagnose_error(self->diagnostics, self->location, "\"%.60s\" must be %s, not %s", self->key, expected,
                       chb_json_quote(self->arena, value));
}

/* Null unless it is one line of text. */
static const char *text_of(reader *self, json_object *value) {
    const char *text = json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
    const bool is_line = *text && strcspn(text, "\r\n") == (size_t)json_object_get_string_len(value);
    return is_line ? chb_arena_format(self->arena, "%s", text) : NULL;
}

static bool is_path(const char *text) { return !strchr("-@", *text); }
static bool is_header(const char *text) { return !strpbrk(text, "\"\\<>"); }
static bool is_definition(const char *text) {
    return strspn(text, LETTERS) && strchr("=", text[strspn(text, NAME_CHARACTERS)]);
}

static bool is_namespace(const char *text) {
    while (strspn(text, LETTERS) && !strncmp(text + strspn(text, NAME_CHARACTERS), "::", 2))
        text += strspn(text, NAME_CHARACTERS) + 2;
    return strspn(text, LETTERS) && !text[strspn(text, NAME_CHARACTERS)];
}

static chb_names read_list(reader *self, json_object *value, bool (*is_valid)(const char *), const char *expected) {
    chb_names names = {0};
    const bool is_list = json_object_is_type(value, json_type_array);
    for (uint32_t i = 0; i < (is_list ? chb_json_length(value) : 1); i++) {
        json_object *item = is_list ? json_object_array_get_idx(value, i) : value;
        const char *text = text_of(self, item);
        if (text && is_valid(text))
            APPEND(self->arena, names, text);
        else
            expect(self, expected, item);
    }
    return names;
}

/* {"A": 1, "B": true} means ["A=1", "B"]. */
static chb_names read_defines(reader *self, json_object *value) {
    static const char expected[] = "a list of texts such as \"NAME\" and \"NAME=1\"";
    if (!json_object_is_type(value, json_type_object)) return read_list(self, value, is_definition, expected);
    json_object *list = json_object_new_array();
    json_object_iter member;
    json_object_object_foreachC(value, member) {
        const bool is_flag = !member.val || json_object_is_type(member.val, json_type_boolean);
        if (member.val && is_flag && !json_object_get_boolean(member.val)) continue;
        const char *text =
            chb_arena_format(self->arena, "%s=%s", member.key, is_flag ? "1" : json_object_get_string(member.val));
        json_object_array_add(list, json_object_new_string(text));
    }
    const chb_names names = read_list(self, list, is_definition, expected);
    json_object_put(list);
    return names;
}

static void read_hints(reader *self, json_object *hints, chb_bind_entry *entry) {
    if (!json_object_is_type(hints, json_type_object)) {
        expect(self, "an object, such as {\"get_size.width\": \"Out\"}", hints);
        return;
    }
    json_object_iter member;
    json_object_object_foreachC(hints, member) {
        advance_to(self, member.key);
        const char *text = text_of(self, member.val);
        if (!*member.key || member.key[strspn(member.key, NAME_CHARACTERS ".")])
            chb_diagnose_error(self->diagnostics, self->location,
                               "a hint is for a C name, or for one such as \"function.parameter\", not \"%.60s\"",
                               member.key);
        else if (!text)
            expect(self, "hints, such as \"Out\" or \"Count(size), Kept\"", member.val);
        else
            APPEND(self->arena, entry->hints,
                   chb_arena_format(self->arena, "%u %s %s", self->location.line, member.key, text));
    }
}

static void read_member(reader *self, json_object *value, chb_bind_entry *entry) {
    const char *key = self->key;
    if (strcmp(key, "header") == 0) {
        entry->location = self->location;
        entry->headers = read_list(self, value, is_header, "a header as #include names it, or a list of them");
    } else if (strcmp(key, "link") == 0) {
        entry->link = read_list(self, value, is_path, "a list of libraries, such as \"z\" or \"vendor/libz.a\"");
    } else if (strcmp(key, "include") == 0) {
        entry->include = read_list(self, value, is_path, "a list of folders");
    } else if (strcmp(key, "defines") == 0) {
        entry->defines = read_defines(self, value);
    } else if (strcmp(key, "namespace") == 0) {
        if (!(entry->space = text_of(self, value)) || !is_namespace(entry->space)) expect(self, "a name", value);
    } else if (strcmp(key, "hints") == 0) {
        read_hints(self, value, entry);
    } else {
        chb_diagnose_error(self->diagnostics, self->location,
                           "\"%.60s\" is an unknown key; those of a bind entry are header, link, namespace, include, "
                           "defines, hints",
                           key);
    }
}

chb_bind_entries chb_bind_entries_read(chb_arena *arena, json_object *list, const char *path, chb_bytes text,
                                       chb_diagnostics *diagnostics) {
    reader self = {arena, diagnostics, text.data, {path, 1, 1}, NULL};
    chb_bind_entries entries = {0};
    advance_to(&self, "bind");
    for (uint32_t i = 0; i < chb_json_length(list); i++) {
        json_object *object = json_object_array_get_idx(list, i);
        const uint32_t errors_before = diagnostics->error_count;
        chb_bind_entry entry = {0};
        if (json_object_is_type(object, json_type_object)) {
            json_object_iter member;
            json_object_object_foreachC(object, member) {
                advance_to(&self, member.key);
                read_member(&self, member.val, &entry);
            }
        }
        if (!entry.headers.count && diagnostics->error_count == errors_before)
            chb_diagnose_error(diagnostics, self.location, "a bind entry must be an object with a \"header\"");
        APPEND(arena, entries, entry);
    }
    return entries;
}

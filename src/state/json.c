#include "state/json.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_SIZE ((size_t)CHB_JSON_MAX_MEGABYTES << 20)

typedef struct written_key {
    chb_bytes name; /* with its quotes */
    const char *at;
} written_key;

/* json-c keeps the last of two equal keys, clamps integers and takes NaN, all silently. So a text that it has accepted
 * is gone over once more. */
typedef struct audit {
    const char *file, *start, *end;
    chb_diagnostics *diagnostics;
    chb_arena arena;
    LIST(written_key) keys; /* of the objects that are open */
    uint32_t first_key[CHB_JSON_MAX_DEPTH + 1], depth;
} audit;

static chb_location locate(const audit *self, const char *at) {
    chb_location location = {self->file, 1, 1};
    for (const char *byte = self->start; byte < at; byte++) {
        if (*byte == '\n')
            location = (chb_location){self->file, location.line + 1, 1};
        else if ((*byte & 0xC0) != 0x80)
            location.column++;
    }
    return location;
}

static int compare_names(chb_bytes a, chb_bytes b) {
    return a.size == b.size ? memcmp(a.data, b.data, a.size) : a.size < b.size ? -1 : 1;
}

static int compare_keys(const void *left, const void *right) {
    const written_key *a = left, *b = right;
    const int order = compare_names(a->name, b->name);
    return order ? order : (a->at > b->at) - (a->at < b->at);
}

static bool add_key(audit *self, chb_bytes written, bool has_escape) {
    written_key added = {written, written.data};
    if (has_escape) {
        json_object *string = json_tokener_parse(chb_arena_text(&self->arena, written.data, written.size));
        added.name.data = chb_arena_format(&self->arena, "\"%s\"", json_object_get_string(string));
        added.name.size = strlen(added.name.data);
        const bool was_cut = added.name.size != (size_t)json_object_get_string_len(string) + 2;
        json_object_put(string);
        if (was_cut) return chb_diagnose_error(self->diagnostics, locate(self, added.at), "a key cannot hold \\u0000");
    }
    APPEND(&self->arena, self->keys, added);
    return true;
}

/* A quick look at their sizes and first letters, which spares most objects a sort. */
static bool surely_differ(const written_key *keys, uint32_t count) {
    uint32_t letters_by_size[16] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *letters = &letters_by_size[keys[i].name.size % CHB_COUNT(letters_by_size)];
        const uint32_t letter = UINT32_C(1) << (keys[i].name.data[1] & 31);
        if (*letters & letter) return false;
        *letters |= letter;
    }
    return true;
}

static bool close_object(audit *self) {
    const uint32_t first = self->first_key[--self->depth], count = self->keys.count - first;
    self->keys.count = first;
    if (count < 2) return true;
    written_key *keys = self->keys.items + first;
    if (surely_differ(keys, count)) return true;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 1; i < count; i++)
        if (!compare_names(keys[i - 1].name, keys[i].name))
            return chb_diagnose_error(self->diagnostics, locate(self, keys[i].at),
                                      "the key %.*s appears twice in this object", (int)keys[i].name.size,
                                      keys[i].name.data);
    return true;
}

static bool is_word_byte(char byte) {
    return (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z') || byte == '-' || byte == '+' ||
           byte == '.';
}

/* A word is a number, true, false or null. */
static bool check_word(audit *self, chb_bytes word) {
    const bool is_negative = word.data[0] == '-';
    const chb_bytes digits = {word.data + is_negative, word.size - is_negative};
    if (digits.size && strchr("NIi", digits.data[0]))
        return chb_diagnose_error(self->diagnostics, locate(self, word.data), "JSON has no NaN or infinity");
    for (size_t i = 0; i < digits.size; i++)
        if (digits.data[i] < '0' || digits.data[i] > '9') return true;
    const char *limit = is_negative ? "9223372036854775808" : "18446744073709551615";
    if (compare_names(digits, (chb_bytes){limit, strlen(limit)}) <= 0) return true;
    return chb_diagnose_error(self->diagnostics, locate(self, word.data), "this integer does not fit in 64 bits");
}

static bool audit_text(audit *self) {
    chb_bytes last_string = {0};
    bool ok = true, has_escape = false;
    for (const char *at = self->start; ok && at < self->end;) {
        while (self->end - at > 4 && !memcmp(at, "    ", 4)) at += 4;
        const char *token = at++;
        if (*token == '"') {
            for (has_escape = false; *at != '"'; at++)
                if (*at == '\\') has_escape = true, at++;
            last_string = (chb_bytes){token, (size_t)(++at - token)};
        } else if (*token == ':') {
            ok = add_key(self, last_string, has_escape);
        } else if (*token == '{') {
            self->first_key[self->depth++] = self->keys.count;
        } else if (*token == '}') {
            ok = close_object(self);
        } else if (*token == '\'') {
            ok = chb_diagnose_error(self->diagnostics, locate(self, token), "JSON strings take double quotes");
        } else if (is_word_byte(*token)) {
            while (at < self->end && is_word_byte(*at)) at++;
            ok = check_word(self, (chb_bytes){token, (size_t)(at - token)});
        }
    }
    return ok;
}

static bool follows_comma(const audit *self, const char *at) {
    while (at > self->start && strchr(" \t\r\n", at[-1])) at--;
    return at > self->start && at[-1] == ',';
}

static bool refuse_syntax(audit *self, enum json_tokener_error error, const char *at) {
    const char *cause = json_tokener_error_desc(error);
    const size_t marker_size = 7;
    for (const char *line = self->start; line && (size_t)(self->end - line) > marker_size;) {
        if (!memcmp(line, "<<<<<<<", marker_size) || !memcmp(line, "=======", marker_size) ||
            !memcmp(line, ">>>>>>>", marker_size))
            return chb_diagnose_error(self->diagnostics, locate(self, line),
                                      "this is a conflict marker: resolve the merge conflict first");
        if ((line = memchr(line, '\n', (size_t)(self->end - line)))) line++;
    }
    if (error == json_tokener_error_depth)
        cause = chb_arena_format(&self->arena, "it nests more than %d deep", CHB_JSON_MAX_DEPTH);
    else if (at == self->end)
        cause = at == self->start ? "the file is empty" : "the file ends too early";
    else if (error == json_tokener_error_parse_utf8_string || !*at || (unsigned char)*at >= 0xFE)
        cause = "the file is not UTF-8 text";
    else if (*at == '/')
        cause = "comments are not allowed";
    else if ((*at == ']' || *at == '}') && follows_comma(self, at))
        cause = "a comma cannot follow the last item";
    return chb_diagnose_error(self->diagnostics, locate(self, at), "malformed JSON: %s", cause);
}

static json_tokener *create_tokener(void) {
    json_tokener *tokener = json_tokener_new_ex(CHB_JSON_MAX_DEPTH);
    if (!tokener) abort();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    return tokener;
}

static bool parse(audit *self, json_object **out) {
    json_tokener *tokener = create_tokener();
    *out = json_tokener_parse_ex(tokener, self->start, (int)(self->end - self->start));
    const char *stop = self->start + json_tokener_get_parse_end(tokener);
    /* Only a NUL tells json-c that nothing more will come. */
    if (json_tokener_get_error(tokener) == json_tokener_continue) *out = json_tokener_parse_ex(tokener, "", 1);
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    if (error != json_tokener_success || stop != self->end) return refuse_syntax(self, error, stop);
    return audit_text(self);
}

bool chb_json_parse(chb_bytes text, const char *file, chb_diagnostics *diagnostics, json_object **out) {
    *out = NULL;
    if (text.size > MAX_SIZE)
        return chb_diagnose_error(diagnostics, (chb_location){.file = file}, "a JSON file may hold at most %d MB",
                                  CHB_JSON_MAX_MEGABYTES);
    if (!text.size) text.data = "";
    audit self = {.file = file, .start = text.data, .end = text.data + text.size, .diagnostics = diagnostics};
    if (text.size >= 3 && !memcmp(text.data, "\xEF\xBB\xBF", 3)) self.start += 3;
    const bool ok = parse(&self, out);
    if (!ok) {
        json_object_put(*out);
        *out = NULL;
    }
    chb_arena_free(&self.arena);
    return ok;
}

bool chb_json_try_parse(const char *text, json_object **out) {
    return chb_json_parse((chb_bytes){text, strlen(text)}, NULL, &(chb_diagnostics){.callback = chb_ignore_diagnostic},
                          out);
}

/* Stops just past the limit. Returns an errno, or zero. */
static int read_text(const char *path, chb_text *text) {
    FILE *file = fopen(path, "rb");
    if (!file) return errno;
    struct stat status;
    if (!fstat(fileno(file), &status) && (size_t)status.st_size <= MAX_SIZE)
        text->data = chb_arena_allocate(text->arena, text->capacity = (size_t)status.st_size + 1);
    char block[16384];
    for (size_t size; text->size <= MAX_SIZE && (size = fread(block, 1, sizeof block, file));)
        chb_text_add_bytes(text, block, size);
    const int error = ferror(file) ? errno : 0;
    fclose(file);
    return error;
}

bool chb_json_read_file(const char *path, chb_diagnostics *diagnostics, json_object **out) {
    *out = NULL;
    chb_arena arena = {0};
    chb_text text = {.arena = &arena};
    const int error = read_text(path, &text);
    if (error) chb_diagnose_error(diagnostics, (chb_location){.file = path}, "cannot read it: %s", strerror(error));
    const bool ok = !error && chb_json_parse((chb_bytes){text.data, text.size}, path, diagnostics, out);
    chb_arena_free(&arena);
    return ok;
}

const char *chb_json_describe(json_object *value) {
    switch (json_object_get_type(value)) {
    case json_type_boolean: return json_object_get_boolean(value) ? "true" : "false";
    case json_type_double:
    case json_type_int: return "a number";
    case json_type_object: return "an object";
    case json_type_array: return "a list";
    case json_type_string: return "a string";
    default: return "null";
    }
}

const char *chb_json_quote(chb_arena *arena, json_object *value) {
    if (json_object_is_type(value, json_type_object) || json_object_is_type(value, json_type_array))
        return chb_json_describe(value);
    size_t length, shown = 60;
    const char *text = json_object_to_json_string_length(value, JSON_C_TO_STRING_NOSLASHESCAPE, &length);
    if (length <= shown) return chb_arena_text(arena, text, length);
    while ((text[shown] & 0xC0) == 0x80) shown--;
    return chb_arena_format(arena, "%.*s...", (int)shown, text);
}

static bool is_key(const char *key, const char *sought) {
    while (*key && *key == *sought) key++, sought++;
    return *key == *sought;
}

bool chb_json_find(json_object *object, const char *key, json_object **value) {
    enum { MOST_WALKED = 12 };
    const struct lh_table *table = json_object_get_object(object);
    *value = NULL;
    if (!table || table->count > MOST_WALKED) return table && json_object_object_get_ex(object, key, value);
    for (const struct lh_entry *entry = lh_table_head(table); entry; entry = lh_entry_next(entry)) {
        if (!is_key(lh_entry_k(entry), key)) continue;
        *value = lh_entry_v(entry);
        return true;
    }
    return false;
}

json_object *chb_json_get(json_object *object, const char *key) {
    json_object *value;
    chb_json_find(object, key, &value);
    return value;
}

const char *chb_json_unknown_key(json_object *object, const char *const *known) {
    json_object_iter member;
    json_object_object_foreachC(object, member) {
        const char *const *candidate = known;
        while (*candidate && !is_key(member.key, *candidate)) candidate++;
        if (!*candidate) return member.key;
    }
    return NULL;
}

chb_location chb_json_locate_key(chb_bytes text, const char *file, const char *name) {
    const audit self = {.file = file, .start = text.data + (text.data[0] == '\xEF' ? 3 : 0)};
    const char *end = text.data + text.size, *string = NULL, *string_end = NULL;
    uint32_t depth = 0;
    for (const char *at = text.data; at < end; at++) {
        if (*at == '"') {
            for (string = at++; *at != '"';) at += *at == '\\' ? 2 : 1;
            string_end = at;
        } else if (*at == ':' && depth == 1) {
            const chb_bytes written = {string + 1, (size_t)(string_end - string - 1)};
            if (!compare_names(written, (chb_bytes){name, strlen(name)})) return locate(&self, string);
        }
        depth += (*at == '{') - (*at == '}');
    }
    return (chb_location){.file = file};
}

bool chb_json_is_text(json_object *string) {
    json_tokener *tokener = create_tokener();
    json_object *copy = json_tokener_parse_ex(tokener, json_object_to_json_string(string), -1);
    json_tokener_free(tokener);
    return json_object_put(copy);
}

const char *chb_json_text(json_object *object, const char *key) {
    json_object *value = chb_json_get(object, key);
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

uint32_t chb_json_length(json_object *list) {
    return json_object_is_type(list, json_type_array) ? (uint32_t)json_object_array_length(list) : 0;
}

/* Walking a large document is mostly waiting for json-c's many small blocks. Those of one item were allocated in a row.
 */
void chb_json_prefetch(json_object *list, size_t index) {
    enum { CACHE_LINE = 64, LONGEST_RUN = 16 * 1024 };
    const char *item = (const char *)json_object_array_get_idx(list, index);
    const uintptr_t size = (uintptr_t)json_object_array_get_idx(list, index + 1) - (uintptr_t)item;
    for (size_t at = 0; item && size <= LONGEST_RUN && at < size; at += CACHE_LINE) __builtin_prefetch(item + at);
}

/* json-c adds only at the end, so the members that must follow are taken out and added again. */
void chb_json_put_before(json_object *object, const char *key, json_object *value, const char *next_key) {
    struct lh_table *table = json_object_get_object(object);
    struct lh_entry *moved = lh_table_lookup_entry(table, key) ? NULL : lh_table_lookup_entry(table, next_key);
    json_object *followers = moved ? json_object_new_object() : NULL;
    for (struct lh_entry *next; moved; moved = next) {
        next = lh_entry_next(moved);
        json_object_object_add(followers, lh_entry_k(moved), json_object_get(lh_entry_v(moved)));
        lh_table_delete_entry(table, moved);
    }
    json_object_object_add(object, key, value);
    if (!followers) return;
    json_object_iter member;
    json_object_object_foreachC(followers, member)
        json_object_object_add(object, member.key, json_object_get(member.val));
    json_object_put(followers);
}

/* JSON as text that diffs well: one member or item a line, but a vector on one. */
#include "state/json.h"

#include <string.h>

enum { INDENT = 2, LONGEST_VECTOR = 4 };

/* The user data of a conflict, which is a list of two sides. Each is a list of one value or none. */
static const char conflict_mark[] = "conflict";

json_object *chb_json_conflict(json_object *const *ours, json_object *const *theirs) {
    json_object *conflict = json_object_new_array(), *const * sides[] = {ours, theirs};
    for (size_t i = 0; i < CHB_COUNT(sides); i++) {
        json_object *side = json_object_new_array();
        if (sides[i]) json_object_array_add(side, json_object_get(*sides[i]));
        json_object_array_add(conflict, side);
    }
    json_object_set_userdata(conflict, (void *)conflict_mark, NULL);
    return conflict;
}

static void add_indent(chb_text *text, size_t depth) {
    static const char spaces[] = "                                ";
    for (size_t left = depth * INDENT, size; left; left -= size)
        chb_text_add_bytes(text, spaces, size = left < sizeof spaces - 1 ? left : sizeof spaces - 1);
}

static void add_by_library(chb_text *text, json_object *value) {
    chb_text_add(text, json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}

/* json-c would keep a buffer with each value that it is asked about, so it gets only those that need escapes. */
static void add_string(chb_text *text, const char *string, size_t length) {
    size_t plain = 0;
    while ((unsigned char)string[plain] >= ' ' && string[plain] != '"' && string[plain] != '\\') plain++;
    if (plain == length) {
        chb_text_add_bytes(text, "\"", 1);
        chb_text_add_bytes(text, string, length);
        chb_text_add_bytes(text, "\"", 1);
        return;
    }
    json_object *escaped = json_object_new_string_len(string, (int)length);
    add_by_library(text, escaped);
    json_object_put(escaped);
}

static void add_value(chb_text *text, json_object *value, size_t depth);

static void add_line(chb_text *text, const char *key, json_object *value, size_t depth, bool is_last) {
    if (json_object_get_userdata(value) == conflict_mark) {
        for (size_t i = 0; i < 2; i++) {
            json_object *side = json_object_array_get_idx(value, i);
            chb_text_add(text, i ? "=======\n" : "<<<<<<< ours\n");
            if (json_object_array_length(side)) add_line(text, key, json_object_array_get_idx(side, 0), depth, is_last);
        }
        chb_text_add(text, ">>>>>>> theirs\n");
        return;
    }
    add_indent(text, depth);
    if (key) {
        add_string(text, key, strlen(key));
        chb_text_add_bytes(text, ": ", 2);
    }
    add_value(text, value, depth);
    chb_text_add(text, is_last ? "\n" : ",\n");
}

static bool is_vector(json_object *list, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const json_type type = json_object_get_type(json_object_array_get_idx(list, i));
        if (i == LONGEST_VECTOR || (type != json_type_int && type != json_type_double)) return false;
    }
    return true;
}

static void add_list(chb_text *text, json_object *list, size_t depth) {
    const size_t length = json_object_array_length(list);
    const bool is_one_line = is_vector(list, length);
    chb_text_add(text, is_one_line ? "[" : "[\n");
    for (size_t i = 0; i < length; i++) {
        json_object *item = json_object_array_get_idx(list, i);
        if (depth == 1) chb_json_prefetch(list, i + 1);
        if (is_one_line && i) chb_text_add_bytes(text, ", ", 2);
        if (is_one_line)
            add_value(text, item, depth);
        else
            add_line(text, NULL, item, depth + 1, i + 1 == length);
    }
    if (!is_one_line) add_indent(text, depth);
    chb_text_add_bytes(text, "]", 1);
}

static void add_object(chb_text *text, json_object *object, size_t depth) {
    const int length = json_object_object_length(object);
    int written = 0;
    chb_text_add(text, length ? "{\n" : "{");
    json_object_iter member;
    json_object_object_foreachC(object, member) add_line(text, member.key, member.val, depth + 1, ++written == length);
    if (length) add_indent(text, depth);
    chb_text_add_bytes(text, "}", 1);
}

static void add_integer(chb_text *text, json_object *number) {
    const int64_t value = json_object_get_int64(number);
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : json_object_get_uint64(number);
    char digits[24], *first = digits + sizeof digits;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) *--first = '-';
    chb_text_add_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

static void add_value(chb_text *text, json_object *value, size_t depth) {
    switch (json_object_get_type(value)) {
    case json_type_object: add_object(text, value, depth); break;
    case json_type_array: add_list(text, value, depth); break;
    case json_type_string:
        add_string(text, json_object_get_string(value), (size_t)json_object_get_string_len(value));
        break;
    case json_type_int: add_integer(text, value); break;
    case json_type_double:
        /* Its user data is the text that it was read from or made with. */
        if (json_object_get_userdata(value))
            chb_text_add(text, json_object_get_userdata(value));
        else
            add_by_library(text, value);
        break;
    default: chb_text_add(text, chb_json_describe(value));
    }
}

void chb_json_format(json_object *value, chb_text *text) {
    add_value(text, value, 0);
    chb_text_add(text, "\n");
}

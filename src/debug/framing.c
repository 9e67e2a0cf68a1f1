#include "debug/framing.h"

#include <string.h>
#include <strings.h>

static bool skip_name(chb_bytes *line, const char *name) {
    const size_t length = strlen(name);
    if (line->size < length || strncasecmp(line->data, name, length) != 0) return false;
    *line = (chb_bytes){line->data + length, line->size - length};
    return true;
}

/* No other field is allowed, so that a web page cannot pass a request off as the body of one of HTTP's. */
static bool read_field(chb_bytes line, size_t *length) {
    if (skip_name(&line, "Content-Type:")) return true;
    if (*length || !skip_name(&line, "Content-Length:")) return false;
    while (skip_name(&line, " ")) continue;
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] < '0' || line.data[i] > '9') return false;
        *length = *length * 10 + (size_t)(line.data[i] - '0');
        if (*length > DEBUG_MESSAGE_MAX) return false;
    }
    return *length > 0;
}

static json_object *parse_body(chb_bytes body) {
    chb_arena arena = {0};
    json_object *json = NULL;
    if (!memchr(body.data, 0, body.size)) chb_json_try_parse(chb_arena_text(&arena, body.data, body.size), &json);
    chb_arena_free(&arena);
    return json;
}

debug_framing debug_read_message(chb_bytes input, json_object **message, size_t *size) {
    const size_t searched = input.size < DEBUG_HEADER_MAX ? input.size : DEBUG_HEADER_MAX;
    size_t at = 0, length = 0;
    for (chb_bytes line = {.size = 1}; line.size; at += line.size + 2) {
        const char *start = input.data + at, *end = at < searched ? memchr(start, '\n', searched - at) : NULL;
        if (!end) return input.size < DEBUG_HEADER_MAX ? DEBUG_INCOMPLETE : DEBUG_MALFORMED;
        if (end == start || end[-1] != '\r') return DEBUG_MALFORMED;
        line = (chb_bytes){start, (size_t)(end - start) - 1};
        if (line.size && !read_field(line, &length)) return DEBUG_MALFORMED;
    }
    if (input.size - at < length) return DEBUG_INCOMPLETE;
    *size = at + length;
    *message = parse_body((chb_bytes){input.data + at, length});
    return DEBUG_COMPLETE;
}

debug_framing debug_read_request(chb_bytes input, json_object **request, size_t *size) {
    const debug_framing framing = debug_read_message(input, request, size);
    if (framing != DEBUG_COMPLETE) return framing;
    const char *type = chb_json_text(*request, "type");
    if (type && !strcmp(type, "request") && chb_json_text(*request, "command") &&
        json_object_is_type(chb_json_get(*request, "seq"), json_type_int))
        return DEBUG_COMPLETE;
    json_object_put(*request);
    *request = NULL;
    return DEBUG_MALFORMED;
}

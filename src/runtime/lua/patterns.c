/* Lua's patterns, by backtracking. Only well-formed ones are matched, with few enough items for the stack. */
#include "../freestanding.h"
#include "conversion.h"

enum { FAILED = -1 };

typedef struct matcher {
    chb_context *cx;
    const uint8_t *text, *pattern_end;
    int32_t length;
    int32_t starts[CHB_LUA_MOST_CAPTURES], ends[CHB_LUA_MOST_CAPTURES]; /* the end of an open capture is FAILED */
    uint32_t count;
} matcher;

static const char *skip_set(const char *at) {
    at += 1 + (at[1] == '^');
    do {
        if (!*at || (*at == '%' && !at[1])) return NULL;
        at += 1 + (*at == '%');
    } while (*at != ']');
    return at + 1;
}

static bool close_capture(chb_lua_pattern *p) {
    for (uint32_t i = p->capture_count; i-- > 0;)
        if (p->is_open[i]) return p->is_open[i] = false, true;
    return false;
}

/* Null if the item is malformed. */
static const char *skip_item(chb_lua_pattern *p, const char *at) {
    if (*at == '(') {
        if (p->capture_count == CHB_LUA_MOST_CAPTURES) return NULL;
        p->is_position[p->capture_count] = at[1] == ')';
        p->is_open[p->capture_count++] = true;
    }
    if (*at == ')' && !close_capture(p)) return NULL;
    if (*at != '%') return *at == '[' ? skip_set(at) : at + 1;
    if (at[1] == 'b') return at[2] && at[3] ? at + 4 : NULL;
    if (at[1] == 'f') return at[2] == '[' ? skip_set(at + 2) : NULL;
    const uint32_t number = (uint32_t)(at[1] - '1');
    if (at[1] >= '0' && at[1] <= '9' && (number >= p->capture_count || p->is_open[number] || p->is_position[number]))
        return NULL;
    return at[1] ? at + 2 : NULL;
}

bool chb_lua_read_pattern(const char *text, chb_lua_pattern *p) {
    *p = (chb_lua_pattern){0};
    const char *at = text;
    while (at && *at) at = skip_item(p, at);
    return at && !close_capture(p) && at - text <= CHB_LUA_LONGEST_PATTERN;
}

static bool check_unknown_pattern(chb_context *cx, const chb_string *pattern) {
    chb_lua_pattern read;
    if (strlen(chb_string_text(pattern)) != chb_string_length(pattern) ||
        !chb_lua_read_pattern(chb_string_text(pattern), &read))
        return chb_raise(cx, "the pattern is malformed, or too long"), false;
    bool fits = read.capture_count <= CHB_LUA_MOST_UNKNOWN_CAPTURES;
    for (uint32_t i = 0; i < read.capture_count; i++) fits &= !read.is_position[i];
    if (!fits) chb_raise(cx, "in typed Lua, a pattern with '()' or with over 4 captures must be a constant");
    return fits;
}

static bool is_between(uint8_t character, int first, int last) { return character >= first && character <= last; }

static bool is_of_class(uint8_t character, uint8_t class) {
    const bool is_letter = is_between(character | ' ', 'a', 'z'), is_digit = is_between(character, '0', '9');
    const bool is_visible = is_between(character, '!', '~'), is_wanted = class & ' ';
    switch (is_between(class | ' ', 'a', 'z') ? class | ' ' : 0) {
    case 'a': return is_letter == is_wanted;
    case 'c': return (character < ' ' || character == 127) == is_wanted;
    case 'd': return is_digit == is_wanted;
    case 'g': return is_visible == is_wanted;
    case 'l': return is_between(character, 'a', 'z') == is_wanted;
    case 'p': return (is_visible && !is_letter && !is_digit) == is_wanted;
    case 's': return chb_lua_is_space(character) == is_wanted;
    case 'u': return is_between(character, 'A', 'Z') == is_wanted;
    case 'w': return (is_letter || is_digit) == is_wanted;
    case 'x': return (is_digit || is_between(character | ' ', 'a', 'f')) == is_wanted;
    default: return character == class;
    }
}

/* What follows the character, class or set at `item`. */
static const uint8_t *end_of_item(const uint8_t *item) {
    if (*item != '[') return item + 1 + (*item == '%');
    item += 1 + (item[1] == '^');
    do item += 1 + (*item == '%');
    while (*item != ']');
    return item + 1;
}

static bool accepts(const uint8_t *item, const uint8_t *end, uint8_t character) {
    if (*item != '[') return *item == '%' ? is_of_class(character, item[1]) : *item == '.' || *item == character;
    const bool is_negated = item[1] == '^';
    for (item += 1 + is_negated, end--; item < end;) {
        const int size = *item == '%' ? 2 : item[1] == '-' && item + 2 < end ? 3 : 1;
        if (size == 2 ? is_of_class(character, item[1]) : is_between(character, item[0], item[size - 1]))
            return !is_negated;
        item += size;
    }
    return is_negated;
}

static int32_t match(matcher *m, int32_t at, const uint8_t *pattern);

static int32_t match_repeated(matcher *m, int32_t at, const uint8_t *item, const uint8_t *end) {
    const int32_t least = at + (*end == '+'), last = *end == '?' && at < m->length ? at + 1 : m->length;
    int32_t found = FAILED;
    for (;; at++) {
        if (*end == '-' && (found = match(m, at, end + 1)) != FAILED) return found;
        if (at == last || m->cx->failed || !accepts(item, end, m->text[at])) break;
    }
    for (; *end != '-' && found == FAILED && at >= least && !m->cx->failed; at--) found = match(m, at, end + 1);
    return found;
}

static int32_t match_bracket(matcher *m, int32_t at, const uint8_t *pattern) {
    uint32_t capture = m->count;
    if (*pattern == '(') {
        m->starts[m->count++] = at;
        m->ends[capture] = FAILED;
    } else {
        while (m->ends[--capture] != FAILED) continue;
        m->ends[capture] = at;
    }
    const int32_t found = match(m, at, pattern + 1);
    if (found == FAILED) m->ends[capture] = FAILED, m->count -= *pattern == '(';
    return found;
}

static int32_t skip_balanced(const matcher *m, int32_t at, uint8_t opening, uint8_t closing) {
    if (at == m->length || m->text[at] != opening) return FAILED;
    for (int32_t depth = 1; ++at < m->length;) {
        depth += m->text[at] == closing ? -1 : m->text[at] == opening;
        if (!depth) return at + 1;
    }
    return FAILED;
}

static int32_t skip_capture(const matcher *m, int32_t at, int capture) {
    for (int32_t i = m->starts[capture]; i < m->ends[capture]; i++)
        if (at == m->length || m->text[at++] != m->text[i]) return FAILED;
    return at;
}

/* Where a match of the rest of the pattern ends. */
static int32_t match(matcher *m, int32_t at, const uint8_t *pattern) {
    if (!chb_poll(m->cx)) return FAILED;
    while (at != FAILED && pattern < m->pattern_end) {
        const uint8_t escaped = *pattern == '%' ? pattern[1] : 0, *end = end_of_item(pattern);
        if (*pattern == '(' || *pattern == ')') return match_bracket(m, at, pattern);
        if (*pattern == '$' && end == m->pattern_end) return at == m->length ? at : FAILED;
        if (escaped == 'b') {
            at = skip_balanced(m, at, end[0], end[1]);
            end += 2;
        } else if (escaped == 'f') {
            end = end_of_item(pattern += 2);
            if (accepts(pattern, end, at ? m->text[at - 1] : 0) || !accepts(pattern, end, m->text[at])) return FAILED;
        } else if (is_between(escaped, '1', '9')) {
            at = skip_capture(m, at, escaped - '1');
        } else if (*end == '*' || *end == '+' || *end == '-' || *end == '?') {
            return match_repeated(m, at, pattern, end);
        } else {
            at = at < m->length && accepts(pattern, end, m->text[at]) ? at + 1 : FAILED;
        }
        pattern = end;
    }
    return at;
}

static void add_span(chb_context *cx, chb_object *spans, int64_t start, int64_t end) {
    chb_array_insert_last(cx, spans, spans->type, &(int64_t){start + 1});
    chb_array_insert_last(cx, spans, spans->type, &end);
}

bool chb_lua_match(chb_context *cx, const chb_string *text, const chb_string *pattern, int64_t from, bool is_checked,
                   chb_object *spans) {
    if (!is_checked && !check_unknown_pattern(cx, pattern)) return false;
    const uint8_t *items = (const uint8_t *)chb_string_text(pattern);
    const bool is_anchored = *items == '^';
    matcher m = {.cx = cx,
                 .text = (const uint8_t *)chb_string_text(text),
                 .pattern_end = items + chb_string_length(pattern),
                 .length = (int32_t)chb_string_length(text)};
    int64_t start = from > 0 ? from - 1 : from == 0 || from < -m.length ? 0 : m.length + from;
    for (; start <= m.length && !cx->failed; start++) {
        const int32_t end = match(&m, (int32_t)start, items + is_anchored);
        if (end == FAILED && is_anchored) break;
        if (end == FAILED) continue;
        ((chb_array *)spans)->length = 0;
        add_span(cx, spans, start, end);
        for (uint32_t i = 0; i < m.count; i++) add_span(cx, spans, m.starts[i], m.ends[i]);
        return true;
    }
    return false;
}

/* Lua's patterns, by backtracking. The compiler accepts only well-formed ones, with few enough items for the stack. */
#include "conversion.h"

enum { MOST_CAPTURES = 32, FAILED = -1 };

typedef struct matcher {
    chb_context *cx;
    const uint8_t *text, *pattern_end;
    int32_t length;
    int32_t starts[MOST_CAPTURES], ends[MOST_CAPTURES]; /* the end of an open capture is FAILED */
    uint32_t count;
} matcher;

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

bool chb_lua_match(chb_context *cx, const chb_string *text, const chb_string *pattern, int64_t from, bool is_anchored,
                   chb_object *spans) {
    const uint8_t *items = (const uint8_t *)chb_string_text(pattern);
    matcher m = {.cx = cx,
                 .text = (const uint8_t *)chb_string_text(text),
                 .pattern_end = items + chb_string_length(pattern),
                 .length = (int32_t)chb_string_length(text)};
    int64_t start = from > 0 ? from - 1 : from == 0 || from < -m.length ? 0 : m.length + from;
    for (; start <= m.length && !cx->failed; start++) {
        const int32_t end = match(&m, (int32_t)start, items);
        if (end == FAILED && is_anchored) break;
        if (end == FAILED) continue;
        ((chb_array *)spans)->length = 0;
        add_span(cx, spans, start, end);
        for (uint32_t i = 0; i < m.count; i++) add_span(cx, spans, m.starts[i], m.ends[i]);
        return true;
    }
    return false;
}

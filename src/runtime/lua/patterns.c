/* Lua's patterns, by backtracking. As in Lua, what is malformed is an error only once a search gets there. */
#include "patterns.h"

#include "../freestanding.h"
#include "conversion.h"

enum { FAILED = CHB_LUA_NO_MATCH, DEEPEST = 200 };

typedef chb_lua_matcher matcher;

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
    case 'z': return !character == is_wanted;
    default: return character == class;
    }
}

static int32_t refuse(matcher *m, const char *problem) {
    m->problem = problem;
    return FAILED;
}

static bool has_stopped(const matcher *m) { return m->problem || m->cx->failed; }

/* What follows the character, class or set at `item`. Null if it has no end. */
static const uint8_t *end_of_item(matcher *m, const uint8_t *item) {
    const uint8_t *at = item + 1;
    if (*item == '%' && at == m->pattern_end) return refuse(m, "malformed pattern (ends with '%%')"), NULL;
    if (*item != '[') return at + (*item == '%');
    at += *at == '^';
    while (at < m->pattern_end && (at += 1 + (*at == '%')) < m->pattern_end && *at != ']') continue;
    chb_charge(m->cx, (size_t)(at - item) / 8);
    return at < m->pattern_end ? at + 1 : (refuse(m, "malformed pattern (missing ']')"), NULL);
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

/* The item accepts the character at `at`. */
static int32_t match_repeated(matcher *m, int32_t at, const uint8_t *item, const uint8_t *end) {
    const int32_t least = at + (*end == '+');
    int32_t found = FAILED;
    for (;; at++) {
        if (*end == '-' && ((found = match(m, at, end + 1)) != FAILED || has_stopped(m))) return found;
        if (at == m->length || !accepts(item, end, m->text[at])) break;
        if (end - item > 8) chb_charge(m->cx, (size_t)(end - item) / 8);
        if (!chb_poll(m->cx)) return FAILED;
    }
    for (; *end != '-' && found == FAILED && at >= least && !has_stopped(m); at--) found = match(m, at, end + 1);
    return found;
}

static int32_t open_capture(matcher *m, int32_t at, const uint8_t *pattern) {
    if (m->count == CHB_LUA_MOST_CAPTURES) return refuse(m, "too many captures");
    const bool is_position = pattern[1] == ')';
    m->starts[m->count] = at;
    m->ends[m->count++] = is_position ? CHB_LUA_POSITION : CHB_LUA_UNFINISHED;
    const int32_t found = match(m, at, pattern + 1 + is_position);
    m->count -= found == FAILED;
    return found;
}

static int32_t end_capture(matcher *m, int32_t at, const uint8_t *pattern) {
    uint32_t after = m->count;
    while (after && m->ends[after - 1] != CHB_LUA_UNFINISHED) after--;
    if (!after) return refuse(m, "invalid pattern capture");
    m->ends[after - 1] = at;
    const int32_t found = match(m, at, pattern + 1);
    if (found == FAILED) m->ends[after - 1] = CHB_LUA_UNFINISHED;
    return found;
}

static int32_t skip_balanced(matcher *m, int32_t at, const uint8_t *pair) {
    if (m->pattern_end - pair < 2) return refuse(m, "malformed pattern (missing arguments to '%%b')");
    if (at == m->length || m->text[at] != pair[0]) return FAILED;
    for (int32_t depth = 1; ++at < m->length && chb_poll(m->cx);) {
        depth += m->text[at] == pair[1] ? -1 : m->text[at] == pair[0];
        if (!depth) return at + 1;
    }
    return FAILED;
}

static int32_t skip_capture(matcher *m, int32_t at, int number) {
    m->index = number;
    if (!number || (uint32_t)number > m->count || m->ends[number - 1] == CHB_LUA_UNFINISHED)
        return refuse(m, "invalid capture index %%%d");
    for (int32_t i = m->starts[number - 1]; i < m->ends[number - 1]; i++)
        if (at == m->length || m->text[at++] != m->text[i] || !chb_poll(m->cx)) return FAILED;
    return m->ends[number - 1] == CHB_LUA_POSITION ? FAILED : at;
}

/* `%bxy`, `%f[set]` or `%1`, which it takes off the pattern. */
static int32_t skip_escape(matcher *m, int32_t at, const uint8_t **pattern) {
    const uint8_t kind = (*pattern)[1], *rest = *pattern += 2;
    if (kind != 'b' && kind != 'f') return skip_capture(m, at, kind - '0');
    if (kind == 'b') return (at = skip_balanced(m, at, rest)) == FAILED ? FAILED : (*pattern += 2, at);
    if (*rest != '[') return refuse(m, "missing '[' after '%%f' in pattern");
    const uint8_t *end = *pattern = end_of_item(m, rest);
    return end && !accepts(rest, end, at ? m->text[at - 1] : 0) && accepts(rest, end, m->text[at]) ? at : FAILED;
}

static int32_t match_items(matcher *m, int32_t at, const uint8_t *pattern) {
    while (at != FAILED && pattern < m->pattern_end && chb_poll(m->cx)) {
        if (*pattern == '(') return open_capture(m, at, pattern);
        if (*pattern == ')') return end_capture(m, at, pattern);
        if (*pattern == '$' && pattern + 1 == m->pattern_end) return at == m->length ? at : FAILED;
        if (*pattern == '%' && (pattern[1] == 'b' || pattern[1] == 'f' || is_between(pattern[1], '0', '9'))) {
            at = skip_escape(m, at, &pattern);
            continue;
        }
        const uint8_t *end = end_of_item(m, pattern);
        if (!end) return FAILED;
        const bool is_accepted = at < m->length && accepts(pattern, end, m->text[at]);
        const bool is_optional = *end == '*' || *end == '-' || *end == '?';
        if (!is_accepted && !is_optional) return FAILED;
        if (is_accepted && (*end == '*' || *end == '-' || *end == '+')) return match_repeated(m, at, pattern, end);
        const int32_t found = is_accepted && is_optional ? match(m, at + 1, end + 1) : FAILED;
        if (found != FAILED || has_stopped(m)) return found;
        at += !is_optional;
        pattern = end + is_optional;
    }
    return m->cx->failed ? FAILED : at;
}

/* Where a match of the rest of the pattern ends. */
static int32_t match(matcher *m, int32_t at, const uint8_t *pattern) {
    const int32_t end = ++m->depth > DEEPEST ? refuse(m, "pattern too complex") : match_items(m, at, pattern);
    m->depth--;
    return end;
}

int32_t chb_lua_match_at(matcher *m, int32_t at, const uint8_t *pattern) {
    m->count = m->depth = 0;
    m->problem = NULL;
    return match(m, at, pattern);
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
    for (int64_t start = chb_lua_first_place(from, m.length); start <= m.length && !cx->failed; start++) {
        const int32_t end = chb_lua_match_at(&m, (int32_t)start, items + is_anchored);
        if (m.problem) chb_raise(cx, m.problem);
        if (end == FAILED && is_anchored) break;
        if (end == FAILED) continue;
        ((chb_array *)spans)->length = 0;
        add_span(cx, spans, start, end);
        for (uint32_t i = 0; i < m.count; i++)
            add_span(cx, spans, m.starts[i], m.ends[i] == CHB_LUA_POSITION ? m.starts[i] : m.ends[i]);
        return true;
    }
    return false;
}

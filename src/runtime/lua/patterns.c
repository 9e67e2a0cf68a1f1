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
    return at && !close_capture(p);
}

static bool is_between(uint8_t character, int first, int last) { return character >= first && character <= last; }

#define SPAN(first, last) ((UINT64_C(2) << (last) % 64) - (UINT64_C(1) << (first) % 64))
#define DIGITS SPAN('0', '9')
#define LETTERS (SPAN('A', 'Z') | SPAN('a', 'z'))

/* For each class, a bit for each character of ASCII. */
static const uint64_t classes['z' - 'a' + 1][2] = {['a' - 'a'] = {0, LETTERS},
                                                   ['c' - 'a'] = {SPAN(0, ' ' - 1), SPAN(127, 127)},
                                                   ['d' - 'a'] = {DIGITS, 0},
                                                   ['g' - 'a'] = {SPAN('!', '?'), SPAN('@', '~')},
                                                   ['l' - 'a'] = {0, SPAN('a', 'z')},
                                                   ['p' - 'a'] = {SPAN('!', '?') & ~DIGITS, SPAN('@', '~') & ~LETTERS},
                                                   ['s' - 'a'] = {SPAN('\t', '\r') | SPAN(' ', ' '), 0},
                                                   ['u' - 'a'] = {0, SPAN('A', 'Z')},
                                                   ['w' - 'a'] = {DIGITS, LETTERS},
                                                   ['x' - 'a'] = {DIGITS, SPAN('A', 'F') | SPAN('a', 'f')},
                                                   ['z' - 'a'] = {SPAN(0, 0), 0}};

static inline bool is_of_class(uint8_t character, uint8_t class) {
    const uint64_t *members = is_between(class | ' ', 'a', 'z') ? classes[(class | ' ') - 'a'] : NULL;
    if (!members || !(members[0] | members[1])) return character == class;
    return (character < 128 && members[character / 64] >> character % 64 & 1) == ((class & ' ') != 0);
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

static bool is_in_set(const uint8_t *item, const uint8_t *end, uint8_t character) {
    const bool is_negated = item[1] == '^';
    for (item += 1 + is_negated, end--; item < end;) {
        const int size = *item == '%' ? 2 : item[1] == '-' && item + 2 < end ? 3 : 1;
        if (size == 2 ? is_of_class(character, item[1]) : is_between(character, item[0], item[size - 1]))
            return !is_negated;
        item += size;
    }
    return is_negated;
}

static inline bool accepts(const uint8_t *item, const uint8_t *end, uint8_t character) {
    if (*item == '[') return is_in_set(item, end, character);
    return *item == '%' ? is_of_class(character, item[1]) : *item == '.' || *item == character;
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

/* The message is a format with `%%` and `%d`, of one digit. */
static void raise_problem(const matcher *m) {
    char message[64], *end = message;
    for (const char *at = m->problem; *at; at++)
        *end++ = *at != '%' ? *at : *++at == 'd' ? (char)('0' + m->index) : *at;
    chb_raise_bytes(m->cx, message, (size_t)(end - message));
}

static chb_object *list_spans(matcher *m, const chb_type *type, int64_t start, int64_t end) {
    chb_object *spans = chb_array_create_sized(m->cx, type, 2 + 2 * m->count);
    if (!spans) return NULL;
    int64_t *items = ((chb_array *)spans)->items;
    *items++ = start + 1;
    *items++ = end;
    for (uint32_t i = 0; i < m->count; i++) {
        if (m->ends[i] == CHB_LUA_UNFINISHED)
            return chb_release(m->cx, spans), chb_raise(m->cx, "unfinished capture"), NULL;
        *items++ = m->starts[i] + 1;
        *items++ = m->ends[i];
    }
    return spans;
}

/* Skips the places at which the first item, if the pattern needs one, is sure to fail. */
static int32_t first_candidate(matcher *m, int32_t at, const uint8_t *item) {
    while (*item == '(' && item[1] != ')') item++;
    const bool is_special = *item == '%' ? item[1] == 'b' || item[1] == 'f' || is_between(item[1], '0', '9')
                                         : *item == '(' || *item == ')' || *item == '$';
    const uint8_t *end = item < m->pattern_end && !is_special ? end_of_item(m, item) : NULL;
    if (!end || *end == '*' || *end == '-' || *end == '?') return at;
    while (at < m->length && !accepts(item, end, m->text[at]) && chb_poll(m->cx)) at++;
    return at;
}

chb_object *chb_lua_match(chb_context *cx, const chb_type *type, const chb_string *text, const chb_string *pattern,
                          int64_t from) {
    const uint8_t *items = (const uint8_t *)chb_string_text(pattern);
    const bool is_anchored = *items == '^';
    matcher m; /* its captures are too many to clear for each search */
    m.cx = cx;
    m.text = (const uint8_t *)chb_string_text(text);
    m.pattern_end = items + chb_string_length(pattern);
    m.length = (int32_t)chb_string_length(text);
    for (int64_t start = chb_lua_first_place(from, m.length); start <= m.length && !cx->failed; start++) {
        if (!is_anchored) start = first_candidate(&m, (int32_t)start, items);
        const int32_t end = chb_lua_match_at(&m, (int32_t)start, items + is_anchored);
        if (m.problem) raise_problem(&m);
        if (end != FAILED) return list_spans(&m, type, start, end);
        if (is_anchored) break;
    }
    return NULL;
}

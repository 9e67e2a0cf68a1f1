/* Searching text. A pattern is a constant, which is checked as it is compiled, and tells the types of its captures. */
#include "lang/lua/typed/lowering.h"

enum { MOST_CAPTURES = 32, LONGEST_PATTERN = 250 };

typedef struct pattern {
    const char *text; /* none after an error */
    uint32_t capture_count;
    bool is_position[MOST_CAPTURES], is_open[MOST_CAPTURES];
} pattern;

static const char *skip_set(const char *at) {
    at += 1 + (at[1] == '^');
    do {
        if (!*at || (*at == '%' && !at[1])) return NULL;
        at += 1 + (*at == '%');
    } while (*at != ']');
    return at + 1;
}

static bool close_capture(pattern *p) {
    for (uint32_t i = p->capture_count; i-- > 0;)
        if (p->is_open[i]) return p->is_open[i] = false, true;
    return false;
}

/* Null if the item is malformed. */
static const char *skip_item(pattern *p, const char *at) {
    if (*at == '(') {
        if (p->capture_count == MOST_CAPTURES) return NULL;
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

static pattern read_pattern(lowering *l, const invocation *call) {
    const value *given = typed_at(l, call->arguments, 1);
    pattern p = {.text = typed_constant_text(given)};
    if (!p.text && given->type.kinds)
        typed_refuse(l, "in typed Lua a pattern must be a constant; to look for plain text, write `text:find(sought, "
                        "1, true)`" USE_THE_VM);
    const char *at = p.text;
    while (at && *at) at = skip_item(&p, at);
    if (p.text && (!at || close_capture(&p) || strlen(p.text) > LONGEST_PATTERN)) {
        typed_refuse(l, "the pattern is malformed, or longer than %d bytes", LONGEST_PATTERN);
        p.text = NULL;
    }
    return p;
}

static ir_operand span_at(lowering *l, ir_operand spans, uint32_t index) {
    return typed_copy(l, &chb_int64_type, typed_element(l, spans, typed_small(index)));
}

static values search(lowering *l, const invocation *call, bool gives_place) {
    const pattern p = read_pattern(l, call);
    if (!p.text) return (values){.is_unknown = true};
    const chb_type *type = typed_array_of(l, &chb_int64_type);
    const ir_operand one = typed_whole(1), text = typed_text_argument(l, call, 0),
                     from = typed_integer_argument(l, call, 2, &one);
    const ir_operand spans = CALL_ON(l, type, array_create, ir_type_operand(type)),
                     is_anchored = ir_number(&chb_bool_type, *p.text == '^');
    ir_block *missing =
        typed_if_set(l, CALL(l, lua_match, text, typed_c_text(l, p.text + is_anchored.bits), from, is_anchored, spans));
    values found = {0};
    for (uint32_t i = !gives_place && p.capture_count; i <= p.capture_count; i++) {
        const ir_operand first = span_at(l, spans, 2 * i), last = span_at(l, spans, 2 * i + 1);
        const bool is_position = i ? p.is_position[i - 1] : gives_place;
        const value *captured = typed_scalar(l, is_position ? first : CALL(l, lua_sub, text, first, last));
        APPEND(l->arena, found.list, captured);
        if (!i && gives_place) APPEND(l->arena, found.list, typed_scalar(l, last));
    }
    merge ways = {0};
    typed_offer_all(l, &ways, found);
    typed_open(l, missing);
    typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
    return typed_merge_all(l, &ways);
}

values typed_match(lowering *l, const invocation *call) { return search(l, call, false); }

values typed_find(lowering *l, const invocation *call) {
    const char *constant = typed_constant_text(typed_at(l, call->arguments, 1));
    const uint32_t plain = typed_at(l, call->arguments, 3)->type.kinds;
    if ((plain & MAY_FALSY) && (!constant || strpbrk(constant, "^$*+?.([%-"))) {
        if (plain & ~MAY_FALSY)
            typed_refuse(l, "in typed Lua the last argument of `find` must be a constant; use an if" USE_THE_VM);
        return search(l, call, true);
    }
    const ir_operand one = typed_whole(1), text = typed_text_argument(l, call, 0),
                     sought = typed_text_argument(l, call, 1);
    const ir_operand first = CALL(l, lua_find, text, sought, typed_integer_argument(l, call, 2, &one));
    ir_block *missing = typed_if_set(l, first);
    const ir_operand last =
        typed_compute(l, IR_ADD, first, typed_compute(l, IR_SUBTRACT, CALL(l, lua_length, sought), one));
    merge ways = {0};
    typed_offer_all(l, &ways, typed_two(l, typed_scalar(l, first), typed_scalar(l, last)));
    typed_open(l, missing);
    typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
    return typed_merge_all(l, &ways);
}

/* The source is a function's body, in which `text`, `pattern` and `is_anchored` are known. */
static values call_with_pattern(lowering *l, const invocation *call, const char *body, bool has_anchor) {
    const pattern p = read_pattern(l, call);
    if (!p.text) return (values){.is_unknown = true};
    chb_text source = {.arena = l->arena};
    chb_text_format(&source, "return function(text, third, fourth) local is_anchored, pattern = %s, '%s",
                    has_anchor && *p.text == '^' ? "true" : "false", !has_anchor && *p.text == '^' ? "%" : "");
    for (const char *at = p.text; *at; at++) chb_text_format(&source, "\\%03d", (unsigned char)*at);
    chb_text_format(&source, "' %s end", body);
    const values arguments =
        typed_prepend(l, typed_scalar(l, typed_text_argument(l, call, 0)), typed_from(call->arguments, 2));
    return typed_call_source(l, call->callee, source.data, arguments);
}

values typed_match_each(lowering *l, const invocation *call) {
    static const char body[] = "local at, previous = third or 1, -1\n"
                               "return function()\n"
                               "  while true do\n"
                               "    local first, last = string.find(text, pattern, at)\n"
                               "    if not first then return nil end\n"
                               "    at = first + 1\n"
                               "    if last ~= previous then\n"
                               "      at, previous = last + 1, last + 0\n"
                               "      return string.match(text, pattern, first)\n"
                               "    end\n"
                               "  end\n"
                               "end";
    return call_with_pattern(l, call, body, false);
}

values typed_substitute(lowering *l, const invocation *call) {
    static const char body[] =
        "local parts, count, at, previous = {}, 0, 1, -1\n"
        "local function expand(template, whole, ...)\n"
        "  local result, from = '', 1\n"
        "  for escape, letter in string.gmatch(template, '()%%(.?)') do\n"
        "    local index = string.find('123456789', letter, 1, true)\n"
        "    local insert = letter == '%' and letter or letter == '0' and whole or letter ~= '' and index and "
        "select(index, ...)\n"
        "    if not insert then error(\"invalid use of '%' in replacement string\") end\n"
        "    result, from = result .. string.sub(template, from, escape - 1) .. insert, escape + 2\n"
        "  end\n"
        "  return result .. string.sub(template, from)\n"
        "end\n"
        "while not fourth or count < fourth do\n"
        "  local first, last = string.find(text, pattern, at)\n"
        "  if not first or (last == previous and first > #text) then break end\n"
        "  if last == previous then\n"
        "    table.insert(parts, string.sub(text, at, first))\n"
        "    at = first + 1\n"
        "  else\n"
        "    local whole, kind, new = string.sub(text, first, last), type(third), nil\n"
        "    if kind == 'table' then new = third[string.match(text, pattern, first)]\n"
        "    elseif kind == 'function' then new = third(string.match(text, pattern, first))\n"
        "    else new = expand('' .. third, whole, string.match(text, pattern, first)) end\n"
        "    table.insert(parts, string.sub(text, at, first - 1) .. (new or whole))\n"
        "    count, at, previous = count + 1, last + 1, last + 0\n"
        "    if is_anchored then break end\n"
        "  end\n"
        "end\n"
        "return table.concat(parts) .. string.sub(text, at), count";
    return call_with_pattern(l, call, body, true);
}

/* Searching text. A pattern that is a constant is checked as it is compiled, and tells the types of its captures. */
#include "lang/lua/typed/lowering.h"

/* Of a pattern that is no constant, nothing is known. */
static chb_lua_pattern read_pattern(lowering *l, const char *constant) {
    chb_lua_pattern p = {.capture_count = CHB_LUA_MOST_UNKNOWN_CAPTURES};
    if (constant && !chb_lua_read_pattern(constant, &p))
        typed_refuse(l, "the pattern is malformed, or longer than %d bytes", CHB_LUA_LONGEST_PATTERN);
    return p;
}

static ir_operand span_at(lowering *l, ir_operand spans, uint32_t index) {
    return typed_copy(l, &chb_int64_type, typed_element(l, spans, typed_small(index)));
}

/* The place of the match or else its text, unless there are captures, and then those. */
static values results_of(lowering *l, ir_operand text, ir_operand spans, const chb_lua_pattern *p, bool gives_place) {
    values found = {0};
    for (uint32_t i = !gives_place && p->capture_count; i <= p->capture_count; i++) {
        const ir_operand first = span_at(l, spans, 2 * i), last = span_at(l, spans, 2 * i + 1);
        const bool is_position = i ? p->is_position[i - 1] : gives_place;
        const value *captured = typed_scalar(l, is_position ? first : CALL(l, lua_sub, text, first, last));
        APPEND(l->arena, found.list, captured);
        if (!i && gives_place) APPEND(l->arena, found.list, typed_scalar(l, last));
    }
    return found;
}

static values search(lowering *l, const invocation *call, bool gives_place) {
    const char *constant = typed_constant_text(typed_at(l, call->arguments, 1));
    if (!typed_at(l, call->arguments, 1)->type.kinds) return (values){.is_unknown = true};
    const chb_lua_pattern p = read_pattern(l, constant);
    const chb_type *type = typed_array_of(l, &chb_int64_type);
    const ir_operand one = typed_whole(1), text = typed_text_argument(l, call, 0),
                     sought = typed_text_argument(l, call, 1);
    const ir_operand from = typed_integer_argument(l, call, 2, &one),
                     spans = CALL_ON(l, type, array_create, ir_type_operand(type));
    ir_block *missing =
        typed_if_set(l, CALL(l, lua_match, text, sought, from, ir_number(&chb_bool_type, constant != NULL), spans));
    merge ways = {0};
    for (uint32_t count = 0; !constant && count < p.capture_count; count++) {
        ir_block *more = typed_if(l, typed_length(l, spans), IR_EQUAL, typed_small(2 * count + 2));
        typed_offer_all(l, &ways, results_of(l, text, spans, &(chb_lua_pattern){.capture_count = count}, gives_place));
        typed_open(l, more);
    }
    typed_offer_all(l, &ways, results_of(l, text, spans, &p, gives_place));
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

/* The source is a function's body, in which `text` and `pattern` are known. In gmatch, `^` is no anchor. */
static values call_with_pattern(lowering *l, const invocation *call, const char *body, bool has_anchor) {
    const value *given = typed_at(l, call->arguments, 1);
    const char *constant = typed_constant_text(given);
    if (!given->type.kinds) return (values){.is_unknown = true};
    chb_text source = {.arena = l->arena};
    chb_text_add(&source, "return function(text, given, third, fourth) local pattern = ");
    if (constant) {
        chb_text_add(&source, !has_anchor && *constant == '^' ? "'%" : "'");
        for (const char *at = constant; *at; at++) chb_text_format(&source, "\\%03d", (unsigned char)*at);
    } else {
        chb_text_add(&source,
                     has_anchor ? "given .. '" : "(string.sub(given, 1, 1) == '^' and '%' or '') .. given .. '");
    }
    chb_text_format(&source, "' %s end", body);
    const values arguments =
        typed_prepend(l, typed_scalar(l, typed_text_argument(l, call, 0)), typed_from(call->arguments, 1));
    return typed_call_source(l, NOTE(l, call->callee, constant ? given->parts[PART_STRING].text : NULL, char),
                             call->callee->name, source.data, arguments);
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
        "    if string.sub(pattern, 1, 1) == '^' then break end\n"
        "  end\n"
        "end\n"
        "return table.concat(parts) .. string.sub(text, at), count";
    return call_with_pattern(l, call, body, true);
}

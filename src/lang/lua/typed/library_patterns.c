/* Searching text. A pattern that is a constant is checked as it is compiled, and tells the types of its captures. */
#include "lang/lua/typed/lowering.h"

/* What a search gives. */
typedef enum outcome { PLACE_AND_CAPTURES, CAPTURES_OR_TEXT, PLACE_AND_CAPTURES_OR_TEXT } outcome;

/* Of a pattern that is no constant, this many captures are in variables. */
enum { MOST_LISTED_CAPTURES = 3 };

typedef struct match {
    ir_operand text, spans;
    const chb_lua_pattern *pattern; /* if it is a constant */
} match;

static ir_operand span_at(lowering *l, const match *found, uint32_t index) {
    return typed_copy(l, &chb_int64_type, typed_element(l, found->spans, typed_small(index)));
}

/* Number zero is the whole match. */
static const value *capture_of(lowering *l, const match *found, uint32_t number) {
    const ir_operand first = span_at(l, found, 2 * number), last = span_at(l, found, 2 * number + 1);
    if (number && found->pattern && found->pattern->is_position[number - 1]) return typed_scalar(l, first);
    merge ways = {0};
    if (number && !found->pattern) {
        ir_block *is_text = typed_if(l, last, IR_LESS, typed_whole(0));
        typed_offer(l, &ways, typed_scalar(l, first));
        typed_open(l, is_text);
    }
    typed_offer(l, &ways, typed_scalar(l, CALL(l, lua_sub, found->text, first, last)));
    return typed_merge(l, &ways);
}

static values results_of(lowering *l, const match *found, uint32_t capture_count, outcome wanted) {
    values results = {0};
    if (wanted != CAPTURES_OR_TEXT)
        results = typed_two(l, typed_scalar(l, span_at(l, found, 0)), typed_scalar(l, span_at(l, found, 1)));
    for (uint32_t i = capture_count || wanted == PLACE_AND_CAPTURES; i <= capture_count; i++) {
        const value *captured = capture_of(l, found, i);
        APPEND(l->arena, results.list, captured);
    }
    return results;
}

static void offer_any_captures(lowering *l, merge *ways, const match *found, outcome wanted) {
    static const char source[] = "return function(text, spans, skipped)\n"
                                 "  local rest = { n = #spans // 2 - 1 - skipped }\n"
                                 "  for i = 1, rest.n do\n"
                                 "    local first, last = spans[2 * (skipped + i) + 1], spans[2 * (skipped + i) + 2]\n"
                                 "    rest[i] = last < 0 and first or string.sub(text, first, last)\n"
                                 "  end\n"
                                 "  return rest\n"
                                 "end";
    for (uint32_t count = 0; count <= MOST_LISTED_CAPTURES; count++) {
        ir_block *more = typed_if(l, typed_length(l, found->spans), IR_EQUAL, typed_small(2 * count + 2));
        typed_offer_all(l, ways, results_of(l, found, count, wanted));
        typed_open(l, more);
    }
    values results = results_of(l, found, MOST_LISTED_CAPTURES, wanted);
    const values arguments = typed_prepend(l, typed_scalar(l, found->text),
                                           typed_two(l, typed_object(l, found->spans, found->spans.type, false),
                                                     typed_scalar(l, typed_whole(MOST_LISTED_CAPTURES))));
    results.rest = typed_at(l, typed_call_source(l, source, "more captures", source, arguments), 0);
    results.skipped = typed_scalar(l, typed_whole(0));
    typed_offer_all(l, ways, results);
}

static values search(lowering *l, const invocation *call, outcome wanted) {
    const char *constant = typed_constant_text(typed_at(l, call->arguments, 1));
    if (!typed_at(l, call->arguments, 1)->type.kinds) return (values){.is_unknown = true};
    chb_lua_pattern read;
    if (constant && !chb_lua_read_pattern(constant, &read)) typed_refuse(l, "the pattern is malformed");
    const chb_type *type = typed_array_of(l, &chb_int64_type);
    match found = {.text = typed_text_argument(l, call, 0), .pattern = constant ? &read : NULL};
    const ir_operand one = typed_whole(1), sought = typed_text_argument(l, call, 1);
    const ir_operand from = typed_integer_argument(l, call, 2, &one);
    found.spans = typed_copy(l, type, CALL(l, lua_match, ir_type_operand(type), found.text, sought, from));
    ir_block *missing = typed_if_set(l, found.spans);
    merge ways = {0};
    if (constant) typed_offer_all(l, &ways, results_of(l, &found, read.capture_count, wanted));
    if (!constant) offer_any_captures(l, &ways, &found, wanted);
    typed_open(l, missing);
    typed_offer(l, &ways, typed_of_kind(l, KIND_NIL));
    return typed_merge_all(l, &ways);
}

values typed_match(lowering *l, const invocation *call) { return search(l, call, CAPTURES_OR_TEXT); }
values typed_search(lowering *l, const invocation *call) { return search(l, call, PLACE_AND_CAPTURES_OR_TEXT); }

static void offer_plain_search(lowering *l, merge *ways, const invocation *call) {
    const ir_operand one = typed_whole(1), text = typed_text_argument(l, call, 0),
                     sought = typed_text_argument(l, call, 1);
    const ir_operand first = CALL(l, lua_find, text, sought, typed_integer_argument(l, call, 2, &one));
    ir_block *missing = typed_if_set(l, first);
    const ir_operand last =
        typed_compute(l, IR_ADD, first, typed_compute(l, IR_SUBTRACT, CALL(l, lua_length, sought), one));
    typed_offer_all(l, ways, typed_two(l, typed_scalar(l, first), typed_scalar(l, last)));
    typed_open(l, missing);
    typed_offer(l, ways, typed_of_kind(l, KIND_NIL));
}

values typed_find(lowering *l, const invocation *call) {
    const char *constant = typed_constant_text(typed_at(l, call->arguments, 1));
    const value *is_plain =
        constant && !strpbrk(constant, "^$*+?.([%-") ? typed_of_kind(l, KIND_TRUE) : typed_at(l, call->arguments, 3);
    if (!is_plain->type.kinds || !typed_at(l, call->arguments, 1)->type.kinds) return (values){.is_unknown = true};
    merge ways = {0};
    ir_block *is_pattern = typed_if_kind(l, is_plain, ~MAY_FALSY);
    if (l->block) offer_plain_search(l, &ways, call);
    typed_open(l, is_pattern);
    if (l->block) typed_offer_all(l, &ways, search(l, call, PLACE_AND_CAPTURES));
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
        typed_prepend(l, typed_scalar(l, typed_text_argument(l, call, 0)), typed_from(l, call->arguments, 1));
    return typed_call_source(l, NOTE(l, call->callee, constant ? given->parts[PART_STRING].text : NULL, char),
                             call->callee->name, source.data, arguments);
}

values typed_match_each(lowering *l, const invocation *call) {
    static const char body[] =
        "local state = { at = third or 1, previous = -1 }\n"
        "local function take(state, first, last, ...)\n"
        "  if not first then return end\n"
        "  state.at, state.previous = last + 1, last + 0\n"
        "  return ...\n"
        "end\n"
        "local function take_new(text, state, first, last, ...)\n"
        "  if last == state.previous then return take(state, __search(text, pattern, first + 1)) end\n"
        "  return take(state, first, last, ...)\n"
        "end\n"
        "return function() return take_new(text, state, __search(text, pattern, state.at)) end";
    return call_with_pattern(l, call, body, false);
}

values typed_substitute(lowering *l, const invocation *call) {
    static const char body[] =
        "local function expand(template, whole, ...)\n"
        "  local result, from = '', 1\n"
        "  while true do\n"
        "    local escape = string.find(template, '%', from, true)\n"
        "    if not escape then return result .. string.sub(template, from) end\n"
        "    local number = (string.byte(template, escape + 1) or 0) - 48\n"
        "    local insert = number == -11 and '%' or number == 0 and whole\n"
        "    if number > 0 and number <= 9 then\n"
        "      insert = select(number, ...) or error('invalid capture index %' .. number)\n"
        "    end\n"
        "    if not insert then error(\"invalid use of '%' in replacement string\") end\n"
        "    result, from = result .. string.sub(template, from, escape - 1) .. insert, escape + 2\n"
        "  end\n"
        "end\n"
        "local function replace(text, with, previous, first, last, ...)\n"
        "  if not first or last == previous then return first, last, '' end\n"
        "  local kind, new = type(with), nil\n"
        "  if kind == 'table' then new = with[...]\n"
        "  elseif kind == 'function' then new = with(...)\n"
        "  elseif not string.find('' .. with, '%', 1, true) then new = with\n"
        "  else new = expand('' .. with, string.sub(text, first, last), ...) end\n"
        "  if new and type(new) ~= 'string' and type(new) ~= 'number' then\n"
        "    error('invalid replacement value (a ' .. type(new) .. ')')\n"
        "  end\n"
        "  return first, last, '' .. (new or string.sub(text, first, last))\n"
        "end\n"
        "local result, count, at, previous, kind = '', 0, 1, -1, type(third)\n"
        "if kind ~= 'string' and kind ~= 'number' and kind ~= 'table' and kind ~= 'function' then\n"
        "  error(\"bad argument #3 to 'gsub' (string/function/table expected, got \" .. kind .. ')')\n"
        "end\n"
        "while not fourth or count < fourth do\n"
        "  local first, last, new = replace(text, third, previous, __search(text, pattern, at))\n"
        "  if not first or (last == previous and first > #text) then break end\n"
        "  if last == previous then\n"
        "    result = result .. string.sub(text, at, first)\n"
        "    at = first + 1\n"
        "  else\n"
        "    result = result .. string.sub(text, at, first - 1) .. new\n"
        "    count, at, previous = count + 1, last + 1, last + 0\n"
        "    if string.byte(pattern) == 94 then break end\n"
        "  end\n"
        "end\n"
        "return result .. string.sub(text, at), count";
    return call_with_pattern(l, call, body, true);
}

/* The library `string`, but for `format` and patterns. */
#include "lang/lua/typed/lowering.h"

static values scalar(lowering *l, ir_operand operand) { return typed_one(l, typed_scalar(l, operand)); }

static values of_text(lowering *l, const invocation *call) {
    const ir_operand text = typed_text_argument(l, call, 0);
    return scalar(l, typed_emit_call(l, IR_CALL, call->callee->detail, NULL, &text));
}

static values part_of(lowering *l, const invocation *call) {
    const ir_operand text = typed_text_argument(l, call, 0), first = typed_integer_argument(l, call, 1, NULL),
                     end = typed_whole(-1);
    return scalar(l, CALL(l, lua_sub, text, first, typed_integer_argument(l, call, 2, &end)));
}

static values repeat(lowering *l, const invocation *call) {
    const ir_operand text = typed_text_argument(l, call, 0), count = typed_integer_argument(l, call, 1, NULL);
    return scalar(l, CALL(l, lua_repeat, text, count, typed_optional_text(l, call, 2)));
}

static const value *byte_at(lowering *l, ir_operand text, ir_operand position) {
    const ir_operand code = CALL(l, lua_byte, text, position);
    merge ways = {0};
    ir_block *absent = typed_if(l, code, IR_NOT_LESS, typed_whole(0));
    typed_offer(l, &ways, typed_scalar(l, code));
    typed_open(l, absent);
    typed_offer(l, &ways, typed_of_kind(l, KIND_ABSENT));
    const values merged = typed_merge_all(l, &ways);
    return merged.list.count ? merged.list.items[0] : typed_never(l);
}

static values bytes(lowering *l, const invocation *call) {
    const ir_operand one = typed_whole(1), text = typed_text_argument(l, call, 0),
                     first = typed_integer_argument(l, call, 1, &one);
    if (call->arguments.list.count < 3 && !call->arguments.rest) return typed_one(l, byte_at(l, text, first));
    const ir_operand part = CALL(l, lua_sub, text, first, typed_integer_argument(l, call, 2, &first));
    values results = {0};
    for (uint32_t i = 0; i < (call->wanted == ANY_COUNT ? MOST_LISTED : call->wanted); i++) {
        const value *code = byte_at(l, part, typed_whole(i + 1));
        APPEND(l->arena, results.list, code);
    }
    if (call->wanted != ANY_COUNT) return results;
    return typed_with_rest(l, results, typed_scalar(l, part), typed_whole(MOST_LISTED + 1), CALL(l, lua_length, part));
}

static values characters(lowering *l, const invocation *call) {
    const ir_operand text = typed_copy(l, &chb_string_type, typed_c_text(l, ""));
    EACH_VALUE(each, call->arguments) {
        const invocation one = typed_about_one(l, call, &each);
        CALL(l, string_append, text, CALL(l, lua_character, typed_integer_argument(l, &one, 0, NULL)));
    }
    return scalar(l, text);
}

static values refuse(lowering *l, const invocation *call) {
    typed_refuse(l, "typed Lua has no %s; use string.byte and string.char" USE_THE_VM, call->callee->name);
    return (values){.is_unknown = true};
}

const library_entry typed_string_library[] = {
    {.name = "string.len", .builtin = of_text, .detail = &chb_lua_length_function},
    {.name = "string.upper", .builtin = of_text, .detail = &chb_lua_upper_function},
    {.name = "string.lower", .builtin = of_text, .detail = &chb_lua_lower_function},
    {.name = "string.reverse", .builtin = of_text, .detail = &chb_lua_reverse_function},
    {.name = "string.sub", .builtin = part_of},
    {.name = "string.rep", .builtin = repeat},
    {.name = "string.byte", .builtin = bytes},
    {.name = "string.char", .builtin = characters},
    {.name = "string.format", .builtin = typed_format},
    {.name = "__text", .builtin = typed_convert, .detail = &chb_lua_format_text_function},
    {.name = "__integer", .builtin = typed_convert, .detail = &chb_lua_format_integer_function},
    {.name = "__real", .builtin = typed_convert, .detail = &chb_lua_format_real_function},
    {.name = "string.find", .builtin = typed_find},
    {.name = "string.match", .builtin = typed_match},
    {.name = "__search", .builtin = typed_search},
    {.name = "string.gmatch", .builtin = typed_match_each},
    {.name = "string.gsub", .builtin = typed_substitute},
    {.name = "string.pack", .builtin = refuse},
    {.name = "string.unpack", .builtin = refuse},
    {.name = "string.packsize", .builtin = refuse},
    {.name = "string.dump", .builtin = refuse},
    {0}};

/* string.format, whose format is read as it is compiled if it is a constant. */
#include "lang/lua/typed/lowering.h"

static size_t digits_at(const char *text) { return strspn(text, "0123456789") < 2 ? strspn(text, "0123456789") : 2; }

/* The flags that the letter takes, with a dot if it takes a precision. Null if it is no conversion. */
static const char *flags_of(char letter) {
    static const char *const flags[][2] = {
        {"c", "-"}, {"di", "-+0 ."}, {"u", "-0."}, {"oxX", "-#0."}, {"aAeEfgG", "-+#0 ."}, {"s", "-."}, {"q", ""}};
    for (size_t i = 0; letter && i < CHB_COUNT(flags); i++)
        if (strchr(flags[i][0], letter)) return flags[i][1];
    return NULL;
}

static bool is_valid(const char *options, size_t length) {
    const char *flags = flags_of(options[length]), *at = options;
    if (!flags) return false;
    while (*at != '.' && strchr(flags, *at)) at++;
    if (*at != '0' && *flags) at += digits_at(at);
    if (*at == '.' && strchr(flags, '.')) at += 1 + digits_at(at + 1);
    return at == options + length;
}

static ir_operand quoted(lowering *l, const invocation *call, uint32_t index) {
    const value *v = typed_at(l, call->arguments, index);
    const ir_operand text = typed_copy(l, &chb_string_type, typed_c_text(l, ""));
    ir_block *done = typed_block(l);
    EACH_KIND (each, v) {
        if (each.kind == KIND_STRING)
            typed_set(l, text, CALL(l, lua_quote, each.one->parts[PART_STRING]));
        else if (each.kind == KIND_FLOAT)
            typed_set(l, text, CALL(l, lua_quote_real, each.one->parts[PART_FLOAT]));
        else if (each.kind == KIND_INTEGER || each.kind <= KIND_TRUE)
            typed_set(l, text, typed_to_text(l, each.one));
        else
            typed_raise(l, "bad argument #%u to 'format' (value has no literal form)", index + 1);
        typed_jump(l, done);
    }
    typed_open(l, done);
    return text;
}

static ir_operand converted(lowering *l, const invocation *call, uint32_t index, const char *options, size_t length) {
    const ir_operand form = typed_text(l, options, length + 1);
    const char letter = options[length];
    typed_need_argument(l, call, index, "no value");
    if (letter == 'q') return quoted(l, call, index);
    if (letter == 's') {
        const ir_operand text = typed_to_text(l, typed_at(l, call->arguments, index));
        return length ? CALL(l, lua_format_text, text, form) : text;
    }
    const value *given = typed_at(l, call->arguments, index);
    const bool is_real = strchr("aAeEfgG", letter);
    if (is_real && given->type.kinds == MAY(VALUE) && typed_registry_type(given) == &chb_fixed_type)
        return typed_refuse(l, "'%%%c' takes a number, and this is a fixed; use '%%s', or tonumber", letter), form;
    if (is_real) return CALL(l, lua_format_real, typed_real_argument(l, call, index), form);
    const ir_operand whole = typed_integer_argument(l, call, index, NULL);
    return !length && letter == 'd' ? CALL(l, string_from_int64, whole) : CALL(l, lua_format_integer, whole, form);
}

static const char format_source[] =
    "return function(format, ...)\n"
    "  local result, from, count = '', 1, 0\n"
    "  for first, flags, size, letter, after in string.gmatch(format, '()%%([-+ #0]*)([%d.]*)(.?)()') do\n"
    "    local options, text = flags .. size .. letter, '%'\n"
    "    if options ~= '%' then\n"
    "      count = count + 1\n"
    "      if count > select('#', ...) then error('bad argument #' .. count + 1 .. \" to 'format' (no value)\") end\n"
    "      local fits = string.find(size, '^%d?%d?$') or letter ~= 'c' and string.find(size, '^%d?%d?%.%d?%d?$')\n"
    "      local value = select(count, ...)\n"
    "      if options == 's' then text = tostring(value)\n"
    "      elseif options == 'q' then text = string.format('%q', value)\n"
    "      elseif fits and string.find(options, '^%-*[1-9.][%d.]*s$') then text = __text(tostring(value), options)\n"
    "      elseif fits and (string.find(options, '^[^#]*[di]$') or string.find(options, '^[^+ ]*[ouxX]$')\n"
    "                       or flags .. letter == 'c' or flags .. letter == '-c') then text = __integer(value, "
    "options)\n"
    "      elseif fits and string.find(letter, '[aAeEfgG]') then text = __real(value, options)\n"
    "      else error(\"invalid conversion '%\" .. options .. \"' to 'format'\") end\n"
    "    end\n"
    "    result, from = result .. string.sub(format, from, first - 1) .. text, after\n"
    "  end\n"
    "  return result .. string.sub(format, from)\n"
    "end";

values typed_convert(lowering *l, const invocation *call) {
    if (!l->closure->is_library) return typed_one(l, typed_refuse(l, "nothing defines '%s'", call->callee->name));
    const chb_function *conversion = call->callee->detail;
    const chb_type *type = conversion->parameters[0].type;
    const invocation as_format = {&(symbol){.name = "format"}, call->arguments, 1, 0};
    const ir_operand given = type == &chb_string_type   ? typed_text_argument(l, &as_format, 0)
                             : type == &chb_double_type ? typed_real_argument(l, &as_format, 0)
                                                        : typed_integer_argument(l, &as_format, 0, NULL);
    const ir_operand operands[] = {given, typed_text_argument(l, call, 1)};
    return typed_one(l, typed_scalar(l, typed_emit_call(l, IR_CALL, conversion, NULL, operands)));
}

values typed_format(lowering *l, const invocation *call) {
    const value *given = typed_at(l, call->arguments, 0);
    const char *format = typed_constant_text(given);
    if (!given->type.kinds) return (values){.is_unknown = true};
    if (!format) return typed_call_source(l, call->callee, call->callee->name, format_source, call->arguments);
    const ir_operand text = typed_copy(l, &chb_string_type, typed_c_text(l, ""));
    for (uint32_t next = 1; *format;) {
        const bool is_percent = format[0] == '%' && format[1] == '%';
        const size_t plain = is_percent ? 1 : strcspn(format, "%");
        if (plain) {
            CALL(l, string_append, text, typed_text(l, format, plain));
            format += plain + is_percent;
            continue;
        }
        const size_t length = strspn(++format, "-+ #0123456789.");
        if (!is_valid(format, length))
            return typed_one(l, typed_refuse(l, "invalid conversion '%%%.*s' to 'format'", (int)length + 1, format));
        CALL(l, string_append, text, converted(l, call, next++, format, length));
        format += length + 1;
    }
    return typed_one(l, typed_scalar(l, text));
}

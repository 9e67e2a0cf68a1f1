/* The library `utf8`. */
#include "lang/lua/typed/lowering.h"

/* Gives the code and the position after it, or nothing. */
static const char decode_source[] =
    "return function(text, at, is_lax)\n"
    "  local lead = string.byte(text, at) or 0xff\n"
    "  if lead < 0x80 then return lead, at + 1 end\n"
    "  local code, count = 0, 0\n"
    "  while lead & (0x40 >> count) ~= 0 do\n"
    "    count = count + 1\n"
    "    local byte = string.byte(text, at + count) or 0\n"
    "    if byte & 0xc0 ~= 0x80 then return end\n"
    "    code = code << 6 | byte & 0x3f\n"
    "  end\n"
    "  code = code | (lead & 0x3f >> count) << 6 * count\n"
    "  if count == 0 or count > 5 or code < (count == 1 and 0x80 or 2 << 5 * count) then return end\n"
    "  if is_lax or code < 0xd800 or code > 0xdfff and code <= 0x10ffff then return code, at + count + 1 end\n"
    "end";

static const char encode_source[] =
    "return function(...)\n"
    "  local text = ''\n"
    "  for i, given in ipairs({ ... }) do\n"
    "    local code, tail, most = given | 0, '', 0x3f\n"
    "    if code >> 31 ~= 0 then error('bad argument #' .. i .. \" to 'char' (value out of range)\") end\n"
    "    while code > (tail == '' and 0x7f or most) do\n"
    "      code, tail, most = code >> 6, string.char(0x80 | code & 0x3f) .. tail, most >> 1\n"
    "    end\n"
    "    text = text .. string.char(tail == '' and code or ~most << 1 & 0xff | code) .. tail\n"
    "  end\n"
    "  return text\n"
    "end";

static const char position_source[] =
    "return function(text, at) return at >= 0 and at or math.max(#text + at + 1, 0) end";

static const char length_source[] =
    "return function(text, first, last, is_lax)\n"
    "  local at, stop, count = __position(text, first or 1), __position(text, last or -1), 0\n"
    "  if at < 1 or at > #text + 1 then error(\"bad argument #2 to 'len' (initial position out of bounds)\") end\n"
    "  if stop > #text then error(\"bad argument #3 to 'len' (final position out of bounds)\") end\n"
    "  while at <= stop do\n"
    "    local _, after = __decode(text, at, is_lax)\n"
    "    if not after then return nil, at end\n"
    "    at, count = after + 0, count + 1\n"
    "  end\n"
    "  return count\n"
    "end";

static const char codepoint_source[] =
    "return function(text, first, last, is_lax)\n"
    "  local at, codes = __position(text, first or 1), {}\n"
    "  local stop = __position(text, last or at)\n"
    "  if at < 1 then error(\"bad argument #2 to 'codepoint' (out of bounds)\") end\n"
    "  if stop > #text then error(\"bad argument #3 to 'codepoint' (out of bounds)\") end\n"
    "  while at <= stop do\n"
    "    local code, after = __decode(text, at, is_lax)\n"
    "    codes[#codes + 1], at = code or error('invalid UTF-8 code'), after + 0\n"
    "  end\n"
    "  return table.unpack(codes)\n"
    "end";

static const char codes_source[] =
    "return function(text, is_lax)\n"
    "  return function(_, at)\n"
    "    repeat at = at + 1 until (string.byte(text, at) or 0) & 0xc0 ~= 0x80\n"
    "    if at <= #text then return at, __decode(text, at, is_lax) or error('invalid UTF-8 code') end\n"
    "  end, text, 0\n"
    "end";

static const char offset_source[] =
    "return function(text, count, from)\n"
    "  local function is_inside(at) return (string.byte(text, at) or 0) & 0xc0 == 0x80 end\n"
    "  local at = __position(text, from or (count >= 0 and 1 or #text + 1))\n"
    "  if at < 1 or at > #text + 1 then error(\"bad argument #3 to 'offset' (position out of bounds)\") end\n"
    "  while count == 0 and at > 1 and is_inside(at) do at = at - 1 end\n"
    "  if count ~= 0 and is_inside(at) then error('initial position is a continuation byte') end\n"
    "  local step = count < 0 and -1 or 1\n"
    "  for _ = 1, count < 0 and -count or count - 1 do\n"
    "    if at == (count < 0 and 1 or #text + 1) then return nil end\n"
    "    repeat at = at + step until at == 1 or not is_inside(at)\n"
    "  end\n"
    "  return at\n"
    "end";

static values pattern(lowering *l, const invocation *call) {
    static const char text[] = "[\0-\x7f\xc2-\xfd][\x80-\xbf]*";
    return (void)call, typed_one(l, typed_scalar(l, typed_text(l, text, sizeof text - 1)));
}

const library_entry typed_utf8_library[] = {{.name = "utf8.char", .source = encode_source},
                                            {.name = "utf8.len", .source = length_source},
                                            {.name = "utf8.codepoint", .source = codepoint_source},
                                            {.name = "utf8.codes", .source = codes_source},
                                            {.name = "utf8.offset", .source = offset_source},
                                            {.name = "utf8.charpattern", .builtin = pattern, .is_constant = true},
                                            {.name = "__decode", .source = decode_source},
                                            {.name = "__position", .source = position_source},
                                            {0}};

#include "lang/lua/tokens.h"

#include "support/characters.h"
#include "support/search.h"

#include <string.h>

bool lua_is_keyword(const char *text, size_t size) {
    static const char words[][9] = {"and",      "break",  "do",   "else", "elseif", "end",  "false", "for",
                                    "function", "goto",   "if",   "in",   "local",  "nil",  "not",   "or",
                                    "repeat",   "return", "then", "true", "until",  "while"};
    for (size_t i = 0; size < sizeof words[0] && i < CHB_COUNT(words); i++)
        if (strlen(words[i]) == size && memcmp(words[i], text, size) == 0) return true;
    return false;
}

bool lua_is_name(const char *text) {
    if (!chb_is_name_start(*text)) return false;
    while (chb_is_name_character(*text)) text++;
    return !*text;
}

void lua_syntax_error(lua_scanner *scanner, uint32_t line, uint32_t column, const char *format, ...) {
    if (scanner->has_failed) return;
    chb_text message = {.arena = scanner->arena};
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&message, format, arguments);
    va_end(arguments);
    chb_diagnose_error(scanner->diagnostics, (chb_location){scanner->chunk->path, line, column}, "%s", message.data);
    scanner->has_failed = true;
}

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
static uint32_t column_of(const lua_scanner *s) { return (uint32_t)(s->at - s->line_start) + 1; }
static void fail_here(lua_scanner *s, const char *message) {
    lua_syntax_error(s, s->line, column_of(s), "%s", message);
}

/* Negative if it is no digit. */
static int hexadecimal_digit(char c) {
    return chb_is_digit(c) ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : -1;
}

lua_scanner lua_start_scanning(chb_arena *arena, lua_chunk *chunk, chb_bytes content, chb_diagnostics *diagnostics) {
    const char *text = chb_arena_text(arena, content.data, content.size), *end = text + content.size;
    const bool is_wide = chb_starts_with(text, "\xFF\xFE") || chb_starts_with(text, "\xFE\xFF") ||
                         (content.size >= 2 && (!text[0] || !text[1]));
    if (chb_starts_with(text, "\xEF\xBB\xBF")) text += 3;
    if (*text == '#')
        while (text < end && !is_line_end(*text)) text++;
    chunk->text = (chb_bytes){text, (size_t)(end - text)};
    lua_scanner scanner = {arena, chunk, diagnostics, text, end, text, .line = 1};
    if (is_wide) fail_here(&scanner, "the file is encoded as UTF-16 or UTF-32; save it as UTF-8");
    return scanner;
}

static void skip_line_end(lua_scanner *s) {
    const char first = *s->at++;
    if (is_line_end(*s->at) && *s->at != first) s->at++;
    s->line++;
    s->line_start = s->at;
}

static void skip_space(lua_scanner *s) {
    while (chb_is_space(*s->at)) {
        if (is_line_end(*s->at))
            skip_line_end(s);
        else
            s->at++;
    }
}

/* The size of `[==[` or `]==]` here, or zero. */
static size_t long_bracket_size(const char *at, char bracket) {
    if (*at != bracket) return 0;
    const size_t level = strspn(at + 1, "=");
    return at[level + 1] == bracket ? level + 2 : 0;
}

static chb_bytes scan_long_text(lua_scanner *s, const char *what) {
    const uint32_t line = s->line, column = column_of(s);
    const size_t size = long_bracket_size(s->at, '[');
    chb_text text = {.arena = s->arena};
    chb_text_add(&text, "");
    s->at += size;
    if (is_line_end(*s->at)) skip_line_end(s);
    while (s->at < s->end && long_bracket_size(s->at, ']') != size) {
        chb_text_add_bytes(&text, is_line_end(*s->at) ? "\n" : s->at, 1);
        if (is_line_end(*s->at))
            skip_line_end(s);
        else
            s->at++;
    }
    if (s->at == s->end)
        lua_syntax_error(s, line, column, "this long %s is never closed", what);
    else
        s->at += size;
    return (chb_bytes){text.data, text.size};
}

static void scan_comment(lua_scanner *s) {
    lua_comment comment = {.line = s->line, .column = column_of(s), .follows_code = s->last_code_line == s->line};
    const char *start = s->at += 2;
    comment.is_long = long_bracket_size(s->at, '[');
    if (comment.is_long) scan_long_text(s, "comment");
    while (!comment.is_long && s->at < s->end && !is_line_end(*s->at)) s->at++;
    comment.text = chb_arena_text(s->arena, start, (size_t)(s->at - start));
    APPEND(s->arena, s->chunk->comments, comment);
}

static void add_utf8(chb_text *text, uint32_t code) {
    char bytes[6];
    size_t first = sizeof bytes;
    uint32_t room = 0x7F; /* in the first byte */
    for (; code > room; code >>= 6, room = room == 0x7F ? 0x1F : room >> 1)
        bytes[--first] = (char)(0x80 | (code & 0x3F));
    bytes[--first] = (char)(room == 0x7F ? code : ((~room << 1) | code) & 0xFF);
    chb_text_add_bytes(text, bytes + first, sizeof bytes - first);
}

/* Each of these starts just after the backslash, and is false if the escape is wrong. */
static bool scan_code_point(lua_scanner *s, chb_text *text) {
    const char *at = s->at + 2;
    uint64_t code = 0;
    if (s->at[1] != '{' || hexadecimal_digit(*at) < 0) return false;
    for (; hexadecimal_digit(*at) >= 0 && code <= INT32_MAX; at++) code = code * 16 + (uint64_t)hexadecimal_digit(*at);
    if (*at != '}' || code > INT32_MAX) return false;
    add_utf8(text, (uint32_t)code);
    s->at = at + 1;
    return true;
}

static bool scan_byte(lua_scanner *s, chb_text *text) {
    const char *at = s->at;
    int value = 0;
    if (*at == 'x') {
        if (hexadecimal_digit(at[1]) < 0 || hexadecimal_digit(at[2]) < 0) return false;
        value = hexadecimal_digit(at[1]) * 16 + hexadecimal_digit(at[2]);
        at += 3;
    } else {
        for (; at < s->at + 3 && chb_is_digit(*at); at++) value = value * 10 + (*at - '0');
    }
    if (at == s->at || value > UINT8_MAX) return false;
    chb_text_add_bytes(text, &(uint8_t){(uint8_t)value}, 1);
    s->at = at;
    return true;
}

static bool scan_escape(lua_scanner *s, chb_text *text) {
    static const char letters[] = "abfnrtv\\\"'", meanings[] = "\a\b\f\n\r\t\v\\\"'";
    const char *letter = *s->at ? strchr(letters, *s->at) : NULL;
    if (letter) {
        chb_text_add_bytes(text, &meanings[letter - letters], 1);
        s->at++;
    } else if (is_line_end(*s->at)) {
        chb_text_add(text, "\n");
        skip_line_end(s);
    } else if (*s->at == 'z') {
        s->at++;
        skip_space(s);
    } else {
        return *s->at == 'u' ? scan_code_point(s, text) : scan_byte(s, text);
    }
    return true;
}

static void scan_string(lua_scanner *s, lua_token *token) {
    chb_text text = {.arena = s->arena};
    chb_text_add(&text, "");
    const char quote = *s->at++;
    while (*s->at != quote && !s->has_failed) {
        if (s->at == s->end || is_line_end(*s->at))
            lua_syntax_error(s, token->line, token->column, "this string is never closed");
        else if (*s->at++ != '\\')
            chb_text_add_bytes(&text, s->at - 1, 1);
        else if (!scan_escape(s, &text))
            lua_syntax_error(s, s->line, column_of(s) - 1, "this is not a valid escape sequence");
    }
    s->at += !s->has_failed;
    token->kind = LUA_TOKEN_STRING;
    token->text = (chb_bytes){text.data, text.size};
}

/* A hexadecimal one wraps around, and a decimal one that is too large is a float. */
static bool read_integer(const char *at, const char *end, unsigned base, int64_t *integer) {
    uint64_t value = 0;
    if (at == end) return false;
    for (; at < end; at++) {
        const unsigned digit = (unsigned)hexadecimal_digit(*at);
        if (digit >= base || (base == 10 && value > ((uint64_t)INT64_MAX - digit) / 10)) return false;
        value = value * base + digit;
    }
    *integer = (int64_t)value;
    return true;
}

static void scan_number(lua_scanner *s, lua_token *token) {
    const char *start = s->at;
    const bool is_hexadecimal = start[0] == '0' && (start[1] | 32) == 'x';
    const char exponent = is_hexadecimal ? 'p' : 'e';
    for (s->at++; chb_is_name_character(*s->at) || *s->at == '.' ||
                  ((*s->at == '+' || *s->at == '-') && (s->at[-1] | 32) == exponent);)
        s->at++;
    token->kind = LUA_TOKEN_INTEGER;
    if (read_integer(start + (is_hexadecimal ? 2 : 0), s->at, is_hexadecimal ? 16 : 10, &token->integer)) return;
    char *rest;
    token->kind = LUA_TOKEN_FLOAT;
    token->number = chb_read_double(start, &rest);
    if (rest != s->at)
        lua_syntax_error(s, token->line, token->column, "'%.*s' is a malformed number",
                         (int)(s->at - start < 40 ? s->at - start : 40), start);
}

static void scan_symbol(lua_scanner *s, lua_token *token) {
    static const char longer[][4] = {"...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"};
    size_t size = 1;
    for (size_t i = 0; size == 1 && i < CHB_COUNT(longer); i++)
        if (chb_starts_with(s->at, longer[i])) size = strlen(longer[i]);
    if (chb_starts_with(s->at, "!=")) fail_here(s, "Lua writes '!=' as '~='");
    if (*s->at < ' ' || *s->at > '~')
        lua_syntax_error(s, s->line, column_of(s), "this is %s, which can only be in a string or a comment",
                         chb_describe_stray_character(s->at));
    token->kind = LUA_TOKEN_SYMBOL;
    s->at += size;
}

static void scan_token(lua_scanner *s, lua_token *token) {
    const char *start = s->at;
    if (chb_is_name_start(*start)) {
        while (chb_is_name_character(*s->at)) s->at++;
        token->kind = lua_is_keyword(start, (size_t)(s->at - start)) ? LUA_TOKEN_SYMBOL : LUA_TOKEN_NAME;
    } else if (chb_is_digit(*start) || (*start == '.' && chb_is_digit(start[1]))) {
        scan_number(s, token);
    } else if (*start == '"' || *start == '\'') {
        scan_string(s, token);
    } else if (long_bracket_size(start, '[')) {
        token->kind = LUA_TOKEN_STRING;
        token->text = scan_long_text(s, "string");
    } else {
        scan_symbol(s, token);
    }
    token->source = (chb_bytes){start, (size_t)(s->at - start)};
    s->last_code_line = s->line;
}

lua_token lua_scan(lua_scanner *scanner) {
    lua_token token = {.source.data = "", .first_comment = scanner->chunk->comments.count};
    for (skip_space(scanner); !scanner->has_failed && chb_starts_with(scanner->at, "--"); skip_space(scanner))
        scan_comment(scanner);
    token.comment_end = scanner->chunk->comments.count;
    token.line = scanner->line;
    token.column = column_of(scanner);
    if (scanner->at < scanner->end && !scanner->has_failed) scan_token(scanner, &token);
    if (scanner->has_failed) token.kind = LUA_TOKEN_END;
    return token;
}

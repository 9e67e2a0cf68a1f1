/* A walk over the words of Lua source: to find its functions, and to put the time-out's polls in.
 *
 * Lua's own count hook would halve the speed of every instruction. So each call moves a variable that the file shares
 * one step round the ring of chb_lua_make_ring, and each turn of a loop a register. No line changes its number. */
#include "lua/state.h"

#include <ctype.h>

#define CALLS GUEST_HIDDEN "calls"
#define TURNS GUEST_HIDDEN "turns"
#define AT_ENTRY " local " TURNS " = " CALLS ".next; " CALLS " = " TURNS "; "
#define AT_TURN " " TURNS " = " TURNS "[1]; "

bool chb_lua_is_hidden_name(const char *name) { return !strncmp(name, GUEST_HIDDEN, strlen(GUEST_HIDDEN)); }

typedef struct scanner {
    const char *at, *end;
    const char *token; /* a word, or else one character of it */
    uint32_t line;
} scanner;

static void advance(scanner *self) {
    const char first = *self->at++;
    if (first != '\n' && first != '\r') return;
    self->line++;
    if (self->at < self->end && *self->at == (first == '\n' ? '\r' : '\n')) self->at++;
}

/* The length of `[==[` or `]==]` here, or zero. */
static size_t bracket_length(const scanner *self, char bracket) {
    if (self->at == self->end || *self->at != bracket) return 0;
    const char *last = self->at + 1;
    while (last < self->end && *last == '=') last++;
    return last < self->end && *last == bracket ? (size_t)(last + 1 - self->at) : 0;
}

static bool skip_long_text(scanner *self) {
    const size_t length = bracket_length(self, '[');
    if (!length) return false;
    while (self->at < self->end && bracket_length(self, ']') != length) advance(self);
    if (self->at < self->end) self->at += length;
    return true;
}

static void skip_string(scanner *self) {
    const char quote = *self->at++;
    for (; self->at < self->end && *self->at != quote; advance(self))
        if (*self->at == '\\' && self->at + 1 < self->end) self->at++;
    if (self->at < self->end) self->at++;
}

static bool is_letter(char c) { return (unsigned char)c < 128 && (isalnum((unsigned char)c) || c == '_'); }

static bool next(scanner *self) {
    while (self->at < self->end) {
        self->token = self->at;
        if (*self->at == '-' && self->at + 1 < self->end && self->at[1] == '-') {
            self->at += 2;
            if (skip_long_text(self)) continue;
            while (self->at < self->end && *self->at != '\n' && *self->at != '\r') self->at++;
        } else if (*self->at == ' ' || (*self->at >= '\t' && *self->at <= '\r')) {
            advance(self);
        } else {
            if (*self->at == '"' || *self->at == '\'')
                skip_string(self);
            else if (is_letter(*self->at))
                while (self->at < self->end && is_letter(*self->at)) self->at++;
            else if (!skip_long_text(self))
                self->at++;
            return true;
        }
    }
    return false;
}

static bool is(const scanner *self, const char *word) {
    return (size_t)(self->at - self->token) == strlen(word) && !memcmp(self->token, word, strlen(word));
}

void chb_lua_push_polled(lua_State *L, const char *text, size_t size) {
    scanner words = {text, text + size, text, 1};
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    luaL_addstring(&out, "local " CALLS " = ... return function(...)" AT_ENTRY);
    for (bool is_in_heading = false; next(&words);) {
        if (words.at - words.token >= (ptrdiff_t)strlen(GUEST_HIDDEN) && chb_lua_is_hidden_name(words.token))
            luaL_error(L, "names that start with '" GUEST_HIDDEN "' are reserved");
        const bool is_before = is(&words, "goto"), is_entry = is_in_heading && is(&words, ")");
        is_in_heading = (is_in_heading && !is_entry) || is(&words, "function");
        if (!is_before && !is_entry && !is(&words, "do") && !is(&words, "repeat")) continue;
        const char *place = is_before ? words.token : words.at;
        luaL_addlstring(&out, text, (size_t)(place - text));
        luaL_addstring(&out, is_entry ? AT_ENTRY : AT_TURN);
        text = place;
    }
    luaL_addlstring(&out, text, (size_t)(words.end - text));
    luaL_addstring(&out, "\nend");
    luaL_pushresult(&out);
}

bool chb_lua_may_call_method(lua_State *L, const char *name) {
    lua_Debug frame;
    if (!lua_getstack(L, 1, &frame) || !lua_getinfo(L, "S", &frame)) return true;
    const guest_file *file = chb_lua_file_of_chunk(guest_state_of(L), frame.source);
    if (!file) return true;
    scanner words = {file->text, file->text + file->size, file->text, 1};
    for (const guest_function *each = file->functions + 1; each < file->functions + file->function_count; each++) {
        if (each->line != (uint32_t)frame.linedefined || each->last_line != (uint32_t)frame.lastlinedefined) continue;
        if (words.at == file->text) words.at += each->start;
        words.end = file->text + each->end;
    }
    for (bool follows_colon = false; next(&words); follows_colon = is(&words, ":"))
        if (follows_colon && is(&words, name)) return true;
    return false;
}

static void read_name(scanner *words, guest_function *function) {
    function->name = NULL;
    while (next(words) && !is(words, "(")) {
        if (!function->name) function->name = words->token;
        function->name_size = (uint32_t)(words->at - function->name);
    }
}

/* The sign and the point of a number are words of their own here. */
static bool is_of_constant(const scanner *words) {
    return strchr("0123456789.-\"'", *words->token) || (*words->token == '[' && words->at > words->token + 1) ||
           is(words, "true") || is(words, "false");
}

void chb_lua_find_functions(lua_State *L, guest_file *file) {
    const scanner start = {file->text, file->text + file->size, file->text, 1};
    uint32_t count = 1;
    for (scanner counting = start; next(&counting);) count += is(&counting, "function");
    guest_function *functions = file->functions = chb_lua_keep(L, count * sizeof *functions);
    file->function_count = count;
    count = 1;
    uint32_t inner = 0;
    /* While a function is open, its `end` counts the blocks that are open in it. */
    scanner words = start;
    while (next(&words)) {
        if (!is_of_constant(&words))
            functions[inner].shape =
                chb_lua_hash(functions[inner].shape, words.token, (size_t)(words.at - words.token));
        if (is(&words, "function")) {
            functions[count] =
                (guest_function){.line = words.line, .start = (uint32_t)(words.token - file->text), .outer = inner};
            read_name(&words, &functions[inner = count++]);
        } else if (is(&words, "do") || is(&words, "if")) {
            functions[inner].end++;
        } else if (is(&words, "end") && !functions[inner].end--) {
            functions[inner].end = (uint32_t)(words.at - file->text);
            functions[inner].last_line = words.line;
            inner = functions[inner].outer;
        }
    }
    functions[0].last_line = words.line;
}

/* The functions of `string` that take patterns, on a matcher that heeds the time-out. */
#include "runtime/lua/patterns.h"
#include "lua/state.h"

typedef struct search {
    lua_State *L;
    const char *text;
    const uint8_t *pattern;
    int32_t start, end; /* of the latest match */
    bool is_anchored;
    chb_lua_matcher matcher;
} search;

/* The pattern follows the text at `index`. */
static void begin(search *self, lua_State *L, int index, bool may_anchor) {
    size_t length, pattern_size;
    self->L = L;
    self->text = luaL_checklstring(L, index, &length);
    const uint8_t *pattern = (const uint8_t *)luaL_checklstring(L, index < 0 ? index - 1 : index + 1, &pattern_size);
    self->is_anchored = may_anchor && *pattern == '^';
    self->pattern = pattern + self->is_anchored;
    self->end = CHB_LUA_NO_MATCH;
    self->matcher.cx = guest_state_of(L)->cx;
    self->matcher.text = (const uint8_t *)self->text;
    self->matcher.length = (int32_t)length;
    self->matcher.pattern_end = pattern + pattern_size;
    if (!chb_check_stack(self->matcher.cx)) chb_lua_throw(L);
}

/* It passes over an empty match where the latest one ended. */
static bool find_next(search *self, int64_t from) {
    chb_lua_matcher *matcher = &self->matcher;
    for (int64_t at = from; at <= (self->is_anchored && from < matcher->length ? from : matcher->length); at++) {
        const int32_t end = chb_lua_match_at(matcher, (int32_t)at, self->pattern);
        if (matcher->problem) luaL_error(self->L, matcher->problem, matcher->index);
        guest_check(self->L, matcher->cx);
        if (end == CHB_LUA_NO_MATCH || end == self->end) continue;
        self->start = (int32_t)at;
        self->end = end;
        return true;
    }
    return false;
}

static void push_span(const search *self, int32_t start, int32_t end) {
    lua_pushlstring(self->L, self->text + start, (size_t)(end - start));
}

/* With no captures, the first is the whole match. */
static void push_capture(const search *self, uint32_t index) {
    const chb_lua_matcher *matcher = &self->matcher;
    if (index && index >= matcher->count) luaL_error(self->L, "invalid capture index %%%d", (int)index + 1);
    if (!matcher->count)
        push_span(self, self->start, self->end);
    else if (matcher->ends[index] == CHB_LUA_UNFINISHED)
        luaL_error(self->L, "unfinished capture");
    else if (matcher->ends[index] == CHB_LUA_POSITION)
        lua_pushinteger(self->L, matcher->starts[index] + 1);
    else
        push_span(self, matcher->starts[index], matcher->ends[index]);
}

static int push_captures(const search *self, uint32_t least) {
    const uint32_t count = self->matcher.count ? self->matcher.count : least;
    luaL_checkstack(self->L, (int)count, "too many captures");
    for (uint32_t i = 0; i < count; i++) push_capture(self, i);
    return (int)count;
}

static int64_t first_place(const search *self) {
    return chb_lua_first_place(luaL_optinteger(self->L, 3, 1), self->matcher.length);
}

static bool find_plain(search *self, int64_t from) {
    size_t size;
    const char *sought = lua_tolstring(self->L, 2, &size);
    for (const int64_t last = self->matcher.length - (int64_t)size; from <= last; from++) {
        const char *at = self->text + from;
        if (size && !(at = memchr(at, *sought, (size_t)(last - from) + 1))) break;
        chb_lua_spend(self->L, (size + (size_t)(at - self->text - from)) / 64);
        from = at - self->text;
        if (memcmp(at, sought, size) != 0) continue;
        self->start = (int32_t)from;
        self->end = self->start + (int32_t)size;
        self->matcher.count = 0;
        return true;
    }
    chb_charge(self->matcher.cx, (size_t)self->matcher.length / 64);
    return false;
}

static bool has_special_characters(const uint8_t *at, const uint8_t *end) {
    while (at < end && (at += strcspn((const char *)at, "^$*+?.([%-")) < end && !*at) at++;
    return at < end;
}

static int find(lua_State *L) {
    search self;
    begin(&self, L, 1, true);
    const bool is_plain =
        lua_toboolean(L, 4) || !(self.is_anchored || has_special_characters(self.pattern, self.matcher.pattern_end));
    if (!(is_plain ? find_plain : find_next)(&self, first_place(&self))) return lua_pushnil(L), 1;
    lua_pushinteger(L, self.start + 1);
    lua_pushinteger(L, self.end);
    return 2 + push_captures(&self, 0);
}

static int match_once(lua_State *L) {
    search self;
    begin(&self, L, 1, true);
    return find_next(&self, first_place(&self)) ? push_captures(&self, 1) : (lua_pushnil(L), 1);
}

/* It keeps only plain values, so that a reload can carry it. */
enum { TEXT = 1, PATTERN, FROM, LATEST_END };

static int match_next(lua_State *L) {
    search self;
    begin(&self, L, lua_upvalueindex(TEXT), false);
    self.end = (int32_t)lua_tointeger(L, lua_upvalueindex(LATEST_END));
    if (!find_next(&self, self.end < 0 ? lua_tointeger(L, lua_upvalueindex(FROM)) : self.end)) return 0;
    lua_pushinteger(L, self.end);
    lua_replace(L, lua_upvalueindex(LATEST_END));
    return push_captures(&self, 1);
}

bool chb_lua_is_started_match(lua_State *L, int index) {
    if (lua_tocfunction(L, index) != match_next) return false;
    lua_getupvalue(L, index, LATEST_END);
    const bool has_matched = lua_tointeger(L, -1) >= 0;
    return lua_pop(L, 1), has_matched;
}

static int match_each(lua_State *L) {
    search self;
    begin(&self, L, 1, false);
    const int64_t from = first_place(&self);
    lua_settop(L, PATTERN);
    lua_pushinteger(L, from);
    lua_pushinteger(L, CHB_LUA_NO_MATCH);
    lua_pushcclosure(L, match_next, LATEST_END);
    return 1;
}

enum { REPLACEMENT = 3 };

static void add_template(const search *self, luaL_Buffer *out) {
    size_t size;
    const char *at = lua_tolstring(self->L, REPLACEMENT, &size), *end = at + size;
    chb_charge(self->matcher.cx, size / 16);
    for (const char *mark; (mark = memchr(at, '%', (size_t)(end - at))); at = mark + 2) {
        luaL_addlstring(out, at, (size_t)(mark - at) + (mark[1] == '%'));
        if (mark[1] == '%') continue;
        if (mark[1] < '0' || mark[1] > '9') luaL_error(self->L, "invalid use of '%%' in replacement string");
        if (mark[1] == '0')
            push_span(self, self->start, self->end);
        else
            push_capture(self, (uint32_t)(mark[1] - '1'));
        luaL_addvalue(out);
    }
    luaL_addlstring(out, at, (size_t)(end - at));
}

static void add_replacement(const search *self, luaL_Buffer *out) {
    lua_State *L = self->L;
    if (lua_isstring(L, REPLACEMENT)) {
        add_template(self, out);
        return;
    }
    if (lua_istable(L, REPLACEMENT)) {
        push_capture(self, 0);
        lua_gettable(L, REPLACEMENT);
    } else {
        lua_pushvalue(L, REPLACEMENT);
        lua_call(L, push_captures(self, 1), 1);
    }
    if (!lua_toboolean(L, -1)) lua_pop(L, 1), push_span(self, self->start, self->end);
    if (!lua_isstring(L, -1)) luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    luaL_addvalue(out);
}

static int substitute(lua_State *L) {
    search self;
    begin(&self, L, 1, true);
    const lua_Integer most = luaL_optinteger(L, 4, LUA_MAXINTEGER);
    luaL_argexpected(L, lua_isstring(L, REPLACEMENT) || lua_isfunction(L, REPLACEMENT) || lua_istable(L, REPLACEMENT),
                     REPLACEMENT, "string/function/table");
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    lua_Integer count = 0;
    int32_t copied = 0;
    for (; count < most && !(count && self.is_anchored) && find_next(&self, copied); count++, copied = self.end) {
        luaL_addlstring(&out, self.text + copied, (size_t)(self.start - copied));
        add_replacement(&self, &out);
    }
    luaL_addlstring(&out, self.text + copied, (size_t)(self.matcher.length - copied));
    luaL_pushresult(&out);
    lua_pushinteger(L, count);
    return 2;
}

void chb_lua_open_patterns(lua_State *L) {
    static const luaL_Reg strings[] = {
        {"find", find}, {"match", match_once}, {"gmatch", match_each}, {"gsub", substitute}, {0}};
    chb_lua_replace(L, "string", strings);
}

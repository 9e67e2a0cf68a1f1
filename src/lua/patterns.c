/* Patterns and the time-out. Lua's matcher cannot be interrupted, and may take ages. So a search that could be long is
 * first rehearsed by one that polls, and that only finds where matches end. Lua's then does the same work. */
#include "lua/state.h"

#include <ctype.h>

enum { MOST_CAPTURES = 32, DEEPEST = 220, STEPS_PER_POLL = 256, HARMLESS_STEPS = 1 << 20, OPEN = -1, POSITION = -2 };

typedef struct rehearsal {
    lua_State *L;
    const char *subject, *subject_end, *pattern_end;
    struct capture {
        const char *start;
        ptrdiff_t size;
    } captures[MOST_CAPTURES];
    int capture_count, depth;
    size_t steps;
    bool is_malformed; /* Lua's matcher will get as far, and say so */
} rehearsal;

static void spend(rehearsal *self, size_t steps) {
    if ((self->steps += steps) < STEPS_PER_POLL) return;
    chb_lua_spend(self->L, self->steps / 8);
    self->steps = 0;
}

static bool is_in_class(int c, int letter) {
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *known = letter ? strchr(letters, tolower(letter)) : NULL;
    return known ? !tests[known - letters](c) == !!isupper(letter) : c == letter;
}

static bool is_in_set(int c, const unsigned char *at, const unsigned char *close) {
    const bool is_negated = *++at == '^';
    for (at += is_negated; at < close; at++) {
        const bool is_escape = *at == '%', is_range = !is_escape && at[1] == '-' && at + 2 < close;
        if (is_escape ? is_in_class(c, at[1]) : is_range ? at[0] <= c && c <= at[2] : *at == c) return !is_negated;
        at += is_escape + 2 * is_range;
    }
    return is_negated;
}

/* Just past the class that starts here, or null. */
static const char *class_end(const rehearsal *self, const char *at) {
    if (*at != '[') return at + 1 + (*at == '%') <= self->pattern_end ? at + 1 + (*at == '%') : NULL;
    at += 1 + (at[1] == '^');
    do {
        if (at >= self->pattern_end) return NULL;
        at += 1 + (*at == '%');
    } while (at >= self->pattern_end || *at != ']');
    return at + 1;
}

static bool accepts(rehearsal *self, const char *at, const char *class, const char *end) {
    spend(self, (size_t)(end - class));
    if (at >= self->subject_end) return false;
    const int c = (unsigned char)*at;
    if (*class == '[') return is_in_set(c, (const unsigned char *)class, (const unsigned char *)end - 1);
    return *class == '%' ? is_in_class(c, (unsigned char)class[1]) : *class == '.' || *class == *at;
}

static const char *match(rehearsal *self, const char *at, const char *pattern);

/* It passes for a match, which ends the search. */
static const char *give_up(rehearsal *self) {
    self->is_malformed = true;
    return self->subject_end;
}

static const char *match_capture(rehearsal *self, const char *at, const char *pattern) {
    const bool opens = *pattern == '(', is_position = opens && pattern[1] == ')';
    int index = self->capture_count - !opens;
    while (!opens && index >= 0 && self->captures[index].size != OPEN) index--;
    if (index < 0 || index == MOST_CAPTURES) return give_up(self);
    struct capture *capture = &self->captures[index];
    *capture = opens ? (struct capture){at, is_position ? POSITION : OPEN}
                     : (struct capture){capture->start, at - capture->start};
    self->capture_count += opens;
    const char *end = match(self, at, pattern + 1 + is_position);
    if (!end) capture->size = OPEN, self->capture_count -= opens;
    return end;
}

/* `%bxy`, `%f[set]` or `%1`. Moves the pattern on, and gives the new place in the subject or null. */
static const char *match_escape(rehearsal *self, const char *at, const char **pattern) {
    const char kind = (*pattern)[1], *rest = *pattern += 2;
    if (kind == 'b') {
        if ((*pattern += 2) > self->pattern_end) return give_up(self);
        for (size_t open = at < self->subject_end && *at == rest[0]; open && ++at < self->subject_end; spend(self, 1))
            if (*at == rest[1] ? !--open : (open += *at == rest[0], false)) return at + 1;
        return NULL;
    }
    if (kind == 'f') {
        if (*rest != '[' || !(*pattern = class_end(self, rest))) return give_up(self);
        const unsigned char *set = (const unsigned char *)rest, *close = (const unsigned char *)*pattern - 1;
        spend(self, (size_t)(close - set));
        const bool was_in = is_in_set(at > self->subject ? (unsigned char)at[-1] : 0, set, close);
        return !was_in && is_in_set((unsigned char)*at, set, close) ? at : NULL;
    }
    const int index = kind - '1';
    if (index < 0 || index >= self->capture_count || self->captures[index].size == OPEN) return give_up(self);
    const struct capture capture = self->captures[index];
    if (capture.size < 0 || capture.size > self->subject_end - at) return NULL;
    spend(self, (size_t)capture.size / 16);
    return memcmp(capture.start, at, (size_t)capture.size) ? NULL : at + capture.size;
}

static const char *match_repeated(rehearsal *self, const char *at, const char *class, const char *mark) {
    const char *end = NULL, *first = at + (*mark == '+');
    if (*mark == '-') {
        while (!(end = match(self, at, mark + 1)) && accepts(self, at, class, mark)) at++;
        return end;
    }
    while (accepts(self, at, class, mark)) at++;
    while (!(end = match(self, at, mark + 1)) && at > first) at--;
    return end;
}

static const char *match_items(rehearsal *self, const char *at, const char *pattern) {
    while (at && !self->is_malformed && pattern < self->pattern_end) {
        if (*pattern == '(' || *pattern == ')') return match_capture(self, at, pattern);
        if (*pattern == '$' && pattern + 1 == self->pattern_end) return at == self->subject_end ? at : NULL;
        if (*pattern == '%' && (pattern[1] == 'b' || pattern[1] == 'f' || isdigit((unsigned char)pattern[1]))) {
            at = match_escape(self, at, &pattern);
            continue;
        }
        const char *mark = class_end(self, pattern);
        if (!mark) return give_up(self);
        const bool has_mark = *mark && strchr("*+-?", *mark), is_accepted = accepts(self, at, pattern, mark);
        if (is_accepted && *mark == '?') {
            const char *end = match(self, at + 1, mark + 1);
            if (end) return end;
        } else if (is_accepted && has_mark) {
            return match_repeated(self, at, pattern, mark);
        } else if (!is_accepted && (!has_mark || *mark == '+')) {
            return NULL;
        }
        at += !has_mark;
        pattern = mark + has_mark;
    }
    return at;
}

static const char *match(rehearsal *self, const char *at, const char *pattern) {
    spend(self, 1);
    const char *end = ++self->depth > DEEPEST ? give_up(self) : match_items(self, at, pattern);
    self->depth--;
    return end;
}

/* A bound on the steps of a search. */
static double worst_steps(const char *pattern, size_t pattern_size, size_t subject_size) {
    double steps = (double)(pattern_size + 1) * (double)(subject_size + 1);
    for (const char *at = pattern; at < pattern + pattern_size && steps < HARMLESS_STEPS; at++) {
        if (*at == '?') steps *= 2;
        if (*at == '*' || *at == '+' || *at == '-' || (*at == '%' && (at[1] == 'b' || isdigit((unsigned char)at[1]))))
            steps *= (double)(subject_size + 1);
    }
    return steps;
}

static void rehearse_plain(rehearsal *self, const char *at, const char *pattern, size_t size) {
    for (; size && (at = memchr(at, *pattern, (size_t)(self->subject_end - at))); at++) {
        if (size > (size_t)(self->subject_end - at) || !memcmp(at, pattern, size)) return;
        spend(self, 1 + size / 16);
    }
}

static const char *starting_place(const rehearsal *self, lua_Integer start) {
    const lua_Integer size = self->subject_end - self->subject;
    if (start > 0) return self->subject + (start > size ? size : start - 1);
    return start && start >= -size ? self->subject_end + start : self->subject;
}

static void rehearse(lua_State *L, lua_Integer start, lua_Integer most_matches, bool may_anchor, bool is_plain) {
    size_t subject_size, size;
    const char *subject = luaL_checklstring(L, 1, &subject_size), *pattern = luaL_checklstring(L, 2, &size);
    if (!chb_check_stack(guest_state_of(L)->cx)) chb_lua_throw(L);
    const double bound = worst_steps(pattern, size, subject_size);
    if (bound < HARMLESS_STEPS) {
        chb_charge(guest_state_of(L)->cx, (size_t)bound / 64);
        return;
    }
    rehearsal self = {.L = L, .subject = subject, .subject_end = subject + subject_size, .pattern_end = pattern + size};
    const char *at = starting_place(&self, start), *last = NULL;
    if (is_plain) rehearse_plain(&self, at, pattern, size);
    const bool is_anchored = may_anchor && *pattern == '^';
    while (!is_plain && most_matches > 0 && !self.is_malformed) {
        self.capture_count = 0;
        const char *end = match(&self, at, pattern + is_anchored);
        if (end && end != last)
            at = last = end, most_matches--;
        else if (at++ == self.subject_end)
            break;
        if (is_anchored) break;
    }
}

static int find(lua_State *L) {
    size_t size;
    luaL_checkstring(L, 1);
    const char *pattern = luaL_checklstring(L, 2, &size);
    rehearse(L, luaL_optinteger(L, 3, 1), 1, true, lua_toboolean(L, 4) || strcspn(pattern, "^$*+?.([%-") == size);
    return guest_call_original(L);
}

static int match_once(lua_State *L) {
    rehearse(L, luaL_optinteger(L, 3, 1), 1, true, false);
    return guest_call_original(L);
}

static int match_each(lua_State *L) {
    rehearse(L, luaL_optinteger(L, 3, 1), LUA_MAXINTEGER, false, false);
    return guest_call_original(L);
}

static int substitute(lua_State *L) {
    rehearse(L, 1, luaL_optinteger(L, 4, LUA_MAXINTEGER), true, false);
    return guest_call_original(L);
}

void chb_lua_open_patterns(lua_State *L) {
    static const luaL_Reg strings[] = {
        {"find", find}, {"match", match_once}, {"gmatch", match_each}, {"gsub", substitute}, {0}};
    chb_lua_replace(L, "string", strings);
}

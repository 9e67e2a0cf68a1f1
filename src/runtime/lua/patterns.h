/* The one matcher of Lua's patterns. The VM uses it too, since liblua's cannot be stopped by the time-out. */
#ifndef CHERUB_RUNTIME_LUA_PATTERNS_H
#define CHERUB_RUNTIME_LUA_PATTERNS_H

#include <cherub/typed_lua.h>

/* The last two are for the end of a capture. */
enum { CHB_LUA_NO_MATCH = -1, CHB_LUA_UNFINISHED = -1, CHB_LUA_POSITION = -2 };

/* Places count from zero. A zero byte follows the text, and the pattern. */
typedef struct chb_lua_matcher {
    chb_context *cx;
    const uint8_t *text, *pattern_end;
    int32_t length;
    uint32_t count, depth;
    const char *problem; /* with the pattern, in Lua's words: a format that may take `index` */
    int index;
    int32_t starts[CHB_LUA_MOST_CAPTURES], ends[CHB_LUA_MOST_CAPTURES];
} chb_lua_matcher;

/* Where a match that starts just at `at` ends. There is none after a time-out, which is a pending exception, or with a
 * problem. */
CHB_API int32_t chb_lua_match_at(chb_lua_matcher *matcher, int32_t at, const uint8_t *pattern);

static inline int64_t chb_lua_first_place(int64_t from, int32_t length) {
    return from > 0 ? from - 1 : from == 0 || from < -length ? 0 : length + from;
}

#endif

/* What lowered Lua calls: its arithmetic, its tables and its library, with the results of Lua 5.4. Hosts have no need
 * of it. Whatever takes or gives a double and is not inline is in the runtime's hosted part. */
#ifndef CHERUB_TYPED_LUA_H
#define CHERUB_TYPED_LUA_H

#include <cherub/runtime.h>

#if defined(__GNUC__)
#define CHB_LUA_READS __attribute__((pure))
#else
#define CHB_LUA_READS
#endif

/* Numbers. A divisor is not zero. */

static inline int64_t chb_lua_floor_divide(int64_t a, int64_t b) {
    if (b > 0) return a >= 0 ? a / b : ~(~a / b);
    return b == -1 ? chb_negate_i64(a) : a / b - (a > 0 && a % b != 0);
}

static inline int64_t chb_lua_modulo(int64_t a, int64_t b) {
    if (b > 0 && !(b & (b - 1))) return a & (b - 1);
    if (CHB_LIKELY(!(((uint64_t)a | (uint64_t)b) >> 32))) return (uint32_t)a % (uint32_t)b;
    const int64_t rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

static inline int64_t chb_lua_remainder(int64_t a, int64_t b) { return b == -1 ? 0 : a % b; }
static inline int64_t chb_lua_integer_abs(int64_t a) { return a < 0 ? chb_negate_i64(a) : a; }

/* To the left, or for a negative count to the right. */
static inline int64_t chb_lua_shift(int64_t a, int64_t count) {
    if (count <= -64 || count >= 64) return 0;
    return (int64_t)(count >= 0 ? (uint64_t)a << count : (uint64_t)a >> -count);
}

static inline bool chb_lua_is_in_range(double a) { return a >= -9223372036854775808.0 && a < 9223372036854775808.0; }
static inline bool chb_lua_is_whole(double a) { return chb_lua_is_in_range(a) && (double)(int64_t)a == a; }

/* Both need a number that is in range. */
static inline int64_t chb_lua_round_down(double a) { return (int64_t)a - ((double)(int64_t)a > a); }
static inline int64_t chb_lua_round_up(double a) { return (int64_t)a + ((double)(int64_t)a < a); }

/* The sign of a - b, exactly, or NaN. */
static inline double chb_lua_order(int64_t a, double b) {
    if ((double)a != b) return (double)a - b;
    return !chb_lua_is_in_range(b) ? -1 : (a > (int64_t)b) - (a < (int64_t)b);
}

/* The last integer that a loop with this step may reach; NaN stands for one that it never could. */
static inline int64_t chb_lua_loop_limit(double limit, int64_t step) {
    if (chb_lua_is_in_range(limit)) return step > 0 ? chb_lua_round_down(limit) : chb_lua_round_up(limit);
    return limit > 0 || (limit != limit && step < 0) ? INT64_MAX : INT64_MIN;
}

static inline double chb_lua_divide(double a, double b) { return a / b; }
static inline double chb_lua_floor(double a) { return CHB_LIBM(floor)(a); }
static inline double chb_lua_abs(double a) { return CHB_LIBM(fabs)(a); }
static inline double chb_lua_sqrt(double a) { return CHB_LIBM(sqrt)(a); }
CHB_API double chb_lua_real_modulo(double a, double b);
CHB_API double chb_lua_power(double a, double b);
CHB_API double chb_lua_sin(double a);
CHB_API double chb_lua_cos(double a);
CHB_API double chb_lua_tan(double a);
CHB_API double chb_lua_asin(double a);
CHB_API double chb_lua_acos(double a);
CHB_API double chb_lua_atan(double y, double x);
CHB_API double chb_lua_exp(double a);
CHB_API double chb_lua_log(double a);
CHB_API double chb_lua_log_in_base(double a, double base);

/* The state of math.random is an array<int64>, which is seeded with zero if it is empty. */
CHB_API void chb_lua_random_seed(chb_context *cx, chb_object *state, int64_t first, int64_t second);
CHB_API int64_t chb_lua_random_bits(chb_context *cx, chb_object *state);
CHB_API int64_t chb_lua_random_between(chb_context *cx, chb_object *state, int64_t low, int64_t high);

/* Tables. A Lua value may have several parts, such as a tag and a number, so a run of values is one array for each
 * part: its columns. The compiler makes a class for each kind of map and table, laid out as tables.c says. */

/* The fields of a map. */
enum { CHB_LUA_MAP_INDEX, CHB_LUA_MAP_KEYS, CHB_LUA_MAP_PRESENT, CHB_LUA_MAP_COLUMNS };

static inline bool chb_lua_is_map(const chb_type *type) {
    return type->field_count > CHB_LUA_MAP_COLUMNS && type->fields[CHB_LUA_MAP_INDEX].type->element == &chb_uint32_type;
}

CHB_API chb_object *chb_lua_map_create(chb_context *cx, const chb_type *type);
/* The entry that is present with the key, or -1. */
CHB_API int32_t chb_lua_map_find(chb_context *cx, chb_object *map, const void *key);
/* The same, but a missing entry is added, with zero in each column. */
CHB_API int32_t chb_lua_map_add(chb_context *cx, chb_object *map, const void *key);
/* In the order of the keys, the first entry that is present: of all, or once started, of those after `key`. Or else -1.
 * Takes null for the map. */
CHB_API int32_t chb_lua_map_next(chb_context *cx, chb_object *map, const void *key, bool is_started);

/* A key that is an object counts as its int64 field of this name. */
#define CHB_LUA_SERIAL "[serial]"

/* chb_lua_map_find for the sparse entries, but with this for a key that one of them has had. It builds no index, so
 * that the C compiler may keep what it has loaded across a call. */
enum { CHB_LUA_REMOVED = -2 };
CHB_API CHB_LUA_READS int32_t chb_lua_list_find(const chb_object *list, int64_t key);
/* chb_lua_map_add for the sparse entries, which it creates if there are none. */
CHB_API int32_t chb_lua_list_add(chb_context *cx, chb_object *list, int64_t key);
/* After the columns have grown: moves to them the sparse entries that now follow. */
CHB_API void chb_lua_list_absorb(chb_context *cx, chb_object *list);

/* The same for a list that has sparse entries. If it only starts at zero, that one never follows its columns. */
static inline void chb_lua_list_follow(chb_context *cx, chb_object *list) {
    const chb_object *sparse = *(chb_object **)(list + 1);
    const chb_array *keys = ((chb_array *const *)(sparse + 1))[CHB_LUA_MAP_KEYS];
    if (!keys || keys->length != 1 || *(const int64_t *)keys->items > 0) chb_lua_list_absorb(cx, list);
}

/* For columns that cannot hold nil, after the item has been cleared: makes sparse entries of those that follow it. */
CHB_API void chb_lua_list_cut(chb_context *cx, chb_object *list, int64_t key);
/* For columns that can hold nil, after a sparse entry was set: now and then, moves to them all sparse entries, if they
 * are at least as many as the holes between them. */
CHB_API void chb_lua_list_gather(chb_context *cx, chb_object *list, int32_t entry);
/* Removes the nils at the end of the columns, which are those that have zero in the first. */
CHB_API void chb_lua_list_trim(chb_object *list);

/* Strings. Positions count from 1, and negative ones from the end. */

static inline int64_t chb_lua_length(const chb_string *text) { return chb_string_length(text); }

/* A quick way to tell most names apart. */
static inline int32_t chb_lua_name_code(const char *name, uint32_t length) {
    return length ? (int32_t)(length & UINT8_MAX) << 16 | (uint8_t)name[0] << 8 | (uint8_t)name[length - 1] : 0;
}
static inline int32_t chb_lua_text_code(const chb_string *text) {
    return chb_lua_name_code(chb_string_text(text), chb_string_length(text));
}

/* The byte, or -1. */
static inline int64_t chb_lua_byte(const chb_string *text, int64_t position) {
    const uint64_t length = chb_string_length(text);
    uint64_t at = (uint64_t)position - 1;
    if (CHB_UNLIKELY(at >= length) && (position >= 0 || (at += length + 1) >= length)) return -1;
    return (uint8_t)chb_string_text(text)[at];
}

CHB_API chb_string chb_lua_part(chb_context *cx, const chb_string *text, int64_t first, int64_t last);

/* Most parts are one letter. */
static inline chb_string chb_lua_sub(chb_context *cx, const chb_string *text, int64_t first, int64_t last) {
    const int64_t code = first == last ? chb_lua_byte(text, first) : -1;
    if (code < 0) return chb_lua_part(cx, text, first, last);
    const int shift = chb_is_little_endian() ? 0 : 56;
    chb_string letter;
    letter.as.words[0] = (uint64_t)code << shift;
    letter.as.words[1] = (uint64_t)1 << (56 - shift);
    return letter;
}

CHB_API chb_string chb_lua_repeat(chb_context *cx, const chb_string *text, int64_t count, const chb_string *separator);
CHB_API chb_string chb_lua_character(chb_context *cx, int64_t code);
CHB_API chb_string chb_lua_upper(chb_context *cx, const chb_string *text);
CHB_API chb_string chb_lua_lower(chb_context *cx, const chb_string *text);
CHB_API chb_string chb_lua_reverse(chb_context *cx, const chb_string *text);
/* Where plain text starts, or zero. */
CHB_API int64_t chb_lua_find(const chb_string *text, const chb_string *sought, int64_t from);

enum { CHB_LUA_MOST_CAPTURES = 32 };

typedef struct chb_lua_pattern {
    uint32_t capture_count;
    bool is_position[CHB_LUA_MOST_CAPTURES], is_open[CHB_LUA_MOST_CAPTURES];
} chb_lua_pattern;

/* False if it is malformed. */
CHB_API bool chb_lua_read_pattern(const char *text, chb_lua_pattern *pattern);

/* Finds a pattern at or after `from`. Gives null, or an array<int64>, which is `type`, with the first and last position
 * of the match, and then of each capture. The last position of a `()` is negative. */
CHB_API chb_object *chb_lua_match(chb_context *cx, const chb_type *type, const chb_string *text,
                                  const chb_string *pattern, int64_t from);

/* One conversion of string.format. `options` is what stands between the `%` and the conversion's letter, inclusive. */
CHB_API chb_string chb_lua_format_integer(chb_context *cx, int64_t value, const chb_string *options);
CHB_API chb_string chb_lua_format_text(chb_context *cx, const chb_string *value, const chb_string *options);
CHB_API chb_string chb_lua_format_real(chb_context *cx, double value, const chb_string *options);
CHB_API chb_string chb_lua_quote(chb_context *cx, const chb_string *text);
CHB_API chb_string chb_lua_quote_real(chb_context *cx, double value);
CHB_API chb_string chb_lua_real_text(chb_context *cx, double value);
CHB_API chb_string chb_lua_address_text(chb_context *cx, const chb_string *kind, const chb_object *object);

static inline chb_string chb_lua_class_name(chb_context *cx, const chb_object *object) {
    return chb_string_from_text(cx, object->type->name);
}

/* Whether the whole text is such a number. The base is from 2 to 36, or zero for Lua's own numerals. */
CHB_API bool chb_lua_parse_integer(const chb_string *text, int64_t base, int64_t *value);
CHB_API bool chb_lua_parse_real(chb_context *cx, const chb_string *text, double *value);

/* Errors. */

CHB_API CHB_COLD void chb_lua_raise_text(chb_context *cx, const chb_string *message);
/* The latest exception as pcall gives it: after the place of the call that is `level` - 1 out from where it arose.
 * A lack of memory is raised again. */
CHB_API chb_string chb_lua_caught(chb_context *cx, int64_t level);

/* Coroutines. One is a routine's delegate, and the frames that it left. */

CHB_API const chb_type chb_routine_type;

/* Runs it to its end, which gives null, or until it yields, which gives its new frames. */
CHB_API chb_object *chb_lua_resume(chb_context *cx, chb_object *routine, chb_object *frames);
CHB_API bool chb_lua_can_yield(chb_context *cx);
CHB_API void chb_lua_yield_now(chb_context *cx);

/* Time, in seconds, and memory. */

CHB_API double chb_lua_clock(chb_context *cx);
CHB_API double chb_lua_time(chb_context *cx);
static inline double chb_lua_kilobytes(chb_context *cx) { return (double)cx->live_bytes / 1024; }
static inline void chb_lua_collect_all(chb_context *cx) { chb_collect(cx); }

/* Dictionaries. */

/* The chb_kind of a key's value, which is void if there is none or it is null. Strings alone count as values. */
CHB_API int32_t chb_lua_dictionary_kind(chb_context *cx, const chb_object *dictionary, const chb_string *key);

#endif

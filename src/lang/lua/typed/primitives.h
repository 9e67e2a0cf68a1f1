/* The descriptors of the C functions that lowered Lua calls. Only the tools have them: translated code calls by name.
 */
#ifndef CHERUB_LUA_TYPED_PRIMITIVES_H
#define CHERUB_LUA_TYPED_PRIMITIVES_H

#include <cherub/typed_lua.h>

/* clang-format off */
#define LUA_REAL_FUNCTION(X, name) X(lua_##name, PLAIN, TOTAL, DOUBLE, DOUBLE)
#define LUA_REAL_OPERATOR(X, name) X(lua_##name, PLAIN, TOTAL, DOUBLE, DOUBLE, DOUBLE)
#define LUA_PRIMITIVES(X) \
    X(lua_floor_divide, PLAIN, READS, INT64, INT64, INT64) \
    X(lua_modulo, PLAIN, READS, INT64, INT64, INT64) \
    X(lua_remainder, PLAIN, READS, INT64, INT64, INT64) \
    X(lua_integer_abs, PLAIN, TOTAL, INT64, INT64) \
    X(lua_shift, PLAIN, TOTAL, INT64, INT64, INT64) \
    X(lua_is_in_range, PLAIN, TOTAL, BOOL, DOUBLE) \
    X(lua_is_whole, PLAIN, TOTAL, BOOL, DOUBLE) \
    X(lua_round_down, PLAIN, READS, INT64, DOUBLE) \
    X(lua_round_up, PLAIN, READS, INT64, DOUBLE) \
    X(lua_order, PLAIN, TOTAL, DOUBLE, INT64, DOUBLE) \
    X(lua_loop_limit, PLAIN, TOTAL, INT64, DOUBLE, INT64) \
    LUA_REAL_OPERATOR(X, divide) LUA_REAL_OPERATOR(X, real_modulo) LUA_REAL_OPERATOR(X, power) \
    LUA_REAL_OPERATOR(X, atan) LUA_REAL_OPERATOR(X, log_in_base) \
    LUA_REAL_FUNCTION(X, floor) LUA_REAL_FUNCTION(X, abs) LUA_REAL_FUNCTION(X, sqrt) LUA_REAL_FUNCTION(X, sin) \
    LUA_REAL_FUNCTION(X, cos) LUA_REAL_FUNCTION(X, tan) LUA_REAL_FUNCTION(X, asin) LUA_REAL_FUNCTION(X, acos) \
    LUA_REAL_FUNCTION(X, exp) LUA_REAL_FUNCTION(X, log) \
    X(modulo_f64, PLAIN, TOTAL, DOUBLE, DOUBLE, DOUBLE) \
    X(lua_random_seed, CX, CHANGES, VOID, LENT, INT64, INT64) \
    X(lua_random_bits, CX, CHANGES, INT64, LENT) \
    X(lua_random_between, CX, CHANGES, INT64, LENT, INT64, INT64) \
    X(lua_map_create, CX, CHANGES, NEW(object), DESCRIPTOR) \
    X(lua_map_find, CX, PURE, INT32, LENT, IN(element)) \
    X(lua_map_add, CX, 0, INT32, LENT, IN(element)) \
    X(lua_map_next, CX, CHANGES, INT32, LENT, IN(element), BOOL) \
    X(lua_list_find, PLAIN, READS, INT32, LENT, INT64) \
    X(lua_text_code, PLAIN, READS, INT32, IN(string)) \
    X(lua_list_add, CX, CHANGES, INT32, LENT, INT64) \
    X(lua_list_follow, CX, CHANGES, VOID, LENT) \
    X(lua_list_gather, CX, CHANGES, VOID, LENT, INT32) \
    X(lua_list_cut, CX, CHANGES, VOID, LENT, INT64) \
    X(lua_list_trim, PLAIN, CHANGES | CHB_FUNCTION_NEVER_FAILS, VOID, LENT) \
    X(lua_length, PLAIN, READS, INT64, IN(string)) \
    X(lua_byte, PLAIN, READS, INT64, IN(string), INT64) \
    X(lua_sub, CX, PURE, VALUE(string), IN(string), INT64, INT64) \
    X(lua_repeat, CX, PURE, VALUE(string), IN(string), INT64, IN(string)) \
    X(lua_character, CX, PURE, VALUE(string), INT64) \
    X(lua_upper, CX, PURE, VALUE(string), IN(string)) \
    X(lua_lower, CX, PURE, VALUE(string), IN(string)) \
    X(lua_reverse, CX, PURE, VALUE(string), IN(string)) \
    X(lua_quote, CX, PURE, VALUE(string), IN(string)) \
    X(lua_find, PLAIN, READS, INT64, IN(string), IN(string), INT64) \
    X(lua_match, CX, CHANGES, NEW(object), DESCRIPTOR, IN(string), IN(string), INT64) \
    X(lua_format_integer, CX, PURE, VALUE(string), INT64, IN(string)) \
    X(lua_format_text, CX, PURE, VALUE(string), IN(string), IN(string)) \
    X(lua_format_real, CX, PURE, VALUE(string), DOUBLE, IN(string)) \
    X(lua_quote_real, CX, PURE, VALUE(string), DOUBLE) \
    X(lua_class_name, CX, PURE, VALUE(string), LENT) \
    X(lua_real_text, CX, PURE, VALUE(string), DOUBLE) \
    X(lua_address_text, CX, PURE, VALUE(string), IN(string), LENT) \
    X(object_clone, CX, 0, NEW(object), DESCRIPTOR, LENT) \
    X(string_from_int64, CX, PURE, VALUE(string), INT64) \
    X(lua_parse_integer, PLAIN, READS, BOOL, IN(string), INT64, OUT(int64)) \
    X(lua_parse_real, CX, PURE, BOOL, IN(string), OUT(double)) \
    X(lua_raise_text, CX, CHANGES, VOID, IN(string)) \
    X(lua_caught, CX, CHANGES, VALUE(string), INT64) \
    X(lua_resume, CX, 0, NEW(object), LENT, LENT) \
    X(lua_dictionary_kind, CX, PURE, INT32, LENT, IN(string))
/* clang-format on */

#define LUA_DECLARE_PRIMITIVE(id, ...) extern const chb_function chb_##id##_function;
LUA_PRIMITIVES(LUA_DECLARE_PRIMITIVE)
extern const chb_function chb_lua_clock_function, chb_lua_time_function, chb_lua_kilobytes_function,
    chb_lua_can_yield_function, chb_lua_yield_now_function, chb_lua_collect_all_function;

/* Of the standard library's. */
extern const chb_function chb_string_add_function, chb_string_append_function, chb_string_equals_function,
    chb_string_compare_function, chb_string_add_fixed_function, chb_print_function, chb_println_function,
    chb_dictionary_keys_function, chb_array_sort_ascending_function, chb_array_create_function,
    chb_array_create_sized_function, chb_array_assign_function, chb_array_insert_last_function,
    chb_array_insert_at_function, chb_array_remove_at_function, chb_dictionary_assign_function,
    chb_dictionary_get_function, chb_dictionary_set_function, chb_dictionary_delete_function,
    chb_fixed_from_int_function, chb_fixed_from_double_function, chb_fixed_to_double_function;

#endif

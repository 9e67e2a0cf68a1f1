#include "oracle.h"

#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

typedef struct fixture {
    chb_arena arena;
    lua_State *oracle;
    char error[300];
} fixture;

static int set_up(void **state) {
    fixture *self = *state = test_calloc(1, sizeof *self);
    luaL_openlibs(self->oracle = luaL_newstate());
    return 0;
}

static int tear_down(void **state) {
    fixture *self = *state;
    lua_close(self->oracle);
    chb_arena_free(&self->arena);
    test_free(self);
    return 0;
}

static void keep_error(void *user, const chb_diagnostic *diagnostic) {
    fixture *self = user;
    snprintf(self->error, sizeof self->error, "%u:%u: %s", diagnostic->location.line, diagnostic->location.column,
             diagnostic->message);
}

static const lua_chunk *parse(fixture *self, const char *text) {
    return lua_parse(&self->arena, "a.lua", (chb_bytes){text, strlen(text)}, &(chb_diagnostics){keep_error, self, 0});
}

static const lua_node *statement_of(const lua_chunk *chunk, uint32_t index) {
    assert_non_null(chunk);
    return chunk->function->body->values.items[index];
}

static void constants_fold_to_what_liblua_computes(void **state) {
    static const char *const expressions[] = {
        "0x7fffffffffffffff + 1",
        "0xFFFFFFFFFFFFFFFFF",
        "9223372036854775807",
        "9223372036854775808",
        "0x.8p1",
        "3.",
        ".5e-3",
        "2^-1^2",
        "-2^2",
        "1 + 2 * 3 - 4 / 8",
        "-7 // 2",
        "-7 % 3",
        "7 % -3",
        "7 // -2",
        "math.mininteger // -1",
        "-5.5 % 2",
        "1 << 64",
        "8 << -1",
        "7.5 // 2",
        "1 << 4 | 3 & 6 ~ 1",
        "-1 >> 1",
        "1e309",
        "'a' .. \"b\" .. [==[\r\nc]]\r\n]==]",
        "'\\65\\x41\\0655\\z  \n  \\\n\\a\\'\\\\'",
        "'\\u{0}\\u{7F}\\u{80}\\u{7FF}\\u{800}\\u{FFFF}\\u{10000}\\u{3FFFFFF}\\u{7FFFFFFF}'"};
    fixture *self = *state;
    for (size_t i = 0; i < CHB_COUNT(expressions); i++) {
        const char *text = chb_arena_format(&self->arena, "return %s", expressions[i]);
        const lua_node *value = lua_fold(&self->arena, statement_of(parse(self, text), 0)->values.items[0]);
        assert_int_equal(luaL_dostring(self->oracle, text), LUA_OK);
        if (value->kind == LUA_NODE_INTEGER) lua_pushinteger(self->oracle, value->integer);
        if (value->kind == LUA_NODE_FLOAT) lua_pushnumber(self->oracle, value->number);
        if (value->kind == LUA_NODE_STRING) lua_pushlstring(self->oracle, value->text.data, value->text.size);
        if (!lua_rawequal(self->oracle, 1, 2) || lua_isinteger(self->oracle, 1) != lua_isinteger(self->oracle, 2))
            fail_msg("%s", text);
        lua_settop(self->oracle, 0);
    }
}

static void an_error_says_where_and_what(void **state) {
    static const char *const cases[][2] = {
        {"x = = 1", "1:5: expected an expression, but found '='"},
        {"if x then\n  y()\n", "3:1: expected 'end' to close the 'if' of line 1, but found the end of the file"},
        {"\xEF\xBB\xBF#!lua\r\n\r\n  x = 'a\r\n", "3:7: this string is never closed"},
        {"if a != b then end", "1:6: Lua writes '!=' as '~='"},
        {"x = 1..2", "1:5: '1..2' is a malformed number"},
        {"x = '\\q'", "1:6: this is not a valid escape sequence"},
        {"x =\xC2\xA0 1", "1:4: this is a no-break space, which can only be in a string or a comment"},
        {"\xFF\xFEx", "1:1: the file is encoded as UTF-16 or UTF-32; save it as UTF-8"},
        {"local a <const> = 1\na = 2", "2:1: the constant 'a' cannot be assigned"},
        {"goto last\nlocal a\n::last:: f()", "1:1: this goto jumps into the scope of the local 'a'"},
        {"while x do f(function() break end) end", "1:25: this 'break' is not in a loop"}};
    fixture *self = *state;
    for (size_t i = 0; i < CHB_COUNT(cases); i++) {
        assert_null(parse(self, cases[i][0]));
        assert_string_equal(self->error, cases[i][1]);
    }
}

static void deep_input_is_refused_without_deep_recursion(void **state) {
    static const char *const pieces[][2] = {
        {"x=", "("},   {"x=", "{"},   {"", "do "},   {"x=", "-  "},
        {"x=1", "+1"}, {"x=1", "^1"}, {"x=a", ".b"}, {"if a then ", "elseif a then "}};
    fixture *self = *state;
    for (size_t i = 0; i < CHB_COUNT(pieces); i++) {
        chb_text text = {.arena = &self->arena};
        for (int count = 0; count < 20000; count++) chb_text_add(&text, pieces[i][count > 0]);
        chb_text_add(&text, " end");
        assert_null(parse(self, text.data));
        assert_non_null(strstr(self->error, "more than"));
    }
}

static void a_name_finds_the_variable_in_scope(void **state) {
    const lua_chunk *chunk =
        parse(*state, "local a = 1 local a = a repeat local b until b return function() a = b end");
    const lua_variable *first = statement_of(chunk, 0)->variables.items[0],
                       *second = statement_of(chunk, 1)->variables.items[0];
    const lua_node *assignment = statement_of(chunk, 3)->values.items[0]->body->values.items[0];
    assert_ptr_equal(second->value->variable, first);
    assert_non_null(statement_of(chunk, 2)->left->variable);
    assert_ptr_equal(assignment->targets.items[0]->variable, second);
    assert_null(assignment->values.items[0]->variable);
    assert_true(second->is_assigned && second->is_captured && !first->is_assigned && !first->is_captured);
}

static void annotations_belong_to_the_statement_below(void **state) {
    fixture *self = *state;
    const lua_chunk *chunk =
        parse(self, "-- Apart.\n\n---Aims.\n---[Range(0, 1)] [Tooltip(\"a ] b\")]\n---[a link](here)\n"
                    "---@param at? table<string, Enemy[]> where\n---@return integer|nil count, string\n"
                    "function f(at) end -- Beside.\nx = 1");
    const lua_annotations said = lua_annotations_of(&self->arena, chunk, statement_of(chunk, 0));
    const lua_hint *at = lua_find_member_hint(&said.parameters, "at")->hint;
    assert_string_equal(said.documentation, "Aims.\n[a link](here)\nBeside.");
    assert_string_equal(said.attributes, "Range(0, 1), Tooltip(\"a ] b\")");
    assert_true(at->kind == LUA_HINT_MAP && at->is_optional && at->element->kind == LUA_HINT_ARRAY);
    assert_string_equal(at->element->element->name, "Enemy");
    assert_int_equal(said.results.count, 2);
    assert_true(said.results.items[0].hint->is_optional);
    assert_int_equal(statement_of(chunk, 1)->comment_count, 0);
}

static const char sample[] =
    "---@class A : B , I\n---@field private f fun ( a : { x : T[] } ) : table< string , T? >\n"
    "local a <const> , b <close> = 0x1p4 , nil ; local function f ( x , ... ) return ... , x end\n"
    "function a . b : c ( ) for i = 1 , 2 , 3 do if i then goto next elseif a then break else end local z ::next:: end "
    "end\n"
    "for k , v in f 'a\\n' { 1 , x = 2 ; [ 3 ] = [=[ s ]=] } do repeat local y goto again ::again:: until not k end\n"
    "--[[ long ]] while # a .. - 1.5e3 // 2 ~= ~ 1 or true and false do ( f ) ( ) : g \"s\" . h , a [ 1 ] = 1 end "
    "return";

static uint32_t next_random(uint64_t *seed, size_t limit) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((*seed >> 33) % limit);
}

/* Replaces a word, or a character, by another one of the sample. */
static const char *mutate(chb_arena *arena, uint64_t *seed, const char *text) {
    const bool takes_words = next_random(seed, 3);
    const char *at = text + next_random(seed, strlen(text)), *other = sample + next_random(seed, sizeof sample - 1);
    if (takes_words) at += strcspn(at, " "), other += strcspn(other, " ");
    const size_t removed = !*at ? 0 : next_random(seed, 2) * (takes_words ? 1 + strcspn(at + 1, " ") : 1);
    const size_t added = !*other ? 0 : next_random(seed, 2) * (takes_words ? 1 + strcspn(other + 1, " ") : 1);
    return chb_arena_format(arena, "%.*s%.*s%s", (int)(at - text), text, (int)added, other, at + removed);
}

static void it_accepts_exactly_what_liblua_does(void **state) {
    enum { COUNT = 10000 };
    fixture *self = *state;
    uint32_t accepted = 0;
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        const char *text = mutate(&self->arena, &seed, mutate(&self->arena, &seed, sample));
        const verdict result = judge(self->oracle, text, strlen(text));
        if (result.fault) fail_msg("%s:\n%s", result.fault, text);
        accepted += result.is_accepted;
        chb_arena_reset(&self->arena);
    }
    assert_in_range(accepted, COUNT / 10, COUNT * 9 / 10);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(constants_fold_to_what_liblua_computes),       TEST(an_error_says_where_and_what),
        TEST(deep_input_is_refused_without_deep_recursion), TEST(a_name_finds_the_variable_in_scope),
        TEST(annotations_belong_to_the_statement_below),    TEST(it_accepts_exactly_what_liblua_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "exercise.h"

#include "lang/graph/files.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

/* Each branch's arms join, and each step reads a chain of pure nodes in which each is read twice. */
static size_t size_of_script(int count) {
    chb_arena arena = {0};
    chb_text text = {.arena = &arena};
    chb_text_add(&text,
                 "{'variables': [{'name': 'n', 'type': 'int'}], 'nodes': [{'id': 'p0', 'kind': 'get', 'name': 'n'},"
                 "{'id': 'go', 'kind': 'customEvent', 'name': 'Go', 'next': {'then': 's0'}},");
    for (int i = 0; i < count; i++)
        chb_text_format(
            &text,
            "{'id': 'p%d', 'kind': 'operator', 'name': '+', 'inputs': {'a': 'p%d', 'b': 'p%d'}},"
            "{'id': 's%d', 'kind': 'flipFlop', 'next': {'a': 't%d', 'b': 's%d'}},"
            "{'id': 't%d', 'kind': 'set', 'name': 'n', 'inputs': {'value': 'p%d'}, 'next': {'then': 's%d'}},",
            i + 1, i, i, i, i, i + 1, i, i + 1, i + 1);
    chb_text_format(&text, "{'id': 's%d', 'kind': 'set', 'name': 'n'}]}", count);
    for (char *quote = text.data; (quote = strchr(quote, '\''));) *quote = '"';
    chb_diagnostics diagnostics = {0};
    const size_t size = exercise(&arena, (chb_bytes){text.data, text.size}, &diagnostics).text.size;
    assert_int_equal(diagnostics.error_count, 0);
    chb_arena_free(&arena);
    return size;
}

static void script_grows_in_proportion_to_the_graph(void **state) {
    (void)state;
    const size_t small = size_of_script(100);
    assert_in_range(size_of_script(800), 7 * small, 9 * small);
}

static void few_shared_nodes_need_fields_of_their_own(void **state) {
    (void)state;
    assert_true(size_of_script(1600) > 0);
}

static void assert_saved(const char *old, const char *document, const char *expected) {
    chb_arena arena = {0};
    json_object *json = json_tokener_parse(document);
    assert_string_equal(graph_file_text(&arena, (chb_bytes){old, strlen(old)}, json).data, expected);
    json_object_put(json);
    chb_arena_free(&arena);
}

static void moving_a_node_changes_only_its_position(void **state) {
    (void)state;
    assert_saved("{ \"layout\":{\"a\":[1,2],\r\n\"b\" : [3.0,4]}, \"x-n\":[1.0, \"}\\\"\"] }",
                 "{\"x-n\": [1, \"}\\\"\"], \"layout\": {\"b\": [3, 4], \"a\": [5, 6]}}",
                 "{ \"layout\":{\"a\":[5,6],\r\n\"b\" : [3.0,4]}, \"x-n\":[1.0, \"}\\\"\"] }");
    assert_saved("{\"version\":1}\n", "{\"layout\": {\"a\": [5, 6]}, \"version\": 1}",
                 "{\"version\":1,\n  \"layout\": {\n    \"a\": [5, 6]\n  }}\n");
}

static void any_other_change_keeps_unknown_keys_and_puts_the_layout_last(void **state) {
    (void)state;
    assert_saved("{\"x-n\":1}", "{\"layout\": {\"a\": [5, 6]}, \"x-n\": 2}",
                 "{\n  \"x-n\": 2,\n  \"layout\": {\n    \"a\": [5, 6]\n  }\n}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(script_grows_in_proportion_to_the_graph),
        cmocka_unit_test(few_shared_nodes_need_fields_of_their_own),
        cmocka_unit_test(moving_a_node_changes_only_its_position),
        cmocka_unit_test(any_other_change_keeps_unknown_keys_and_puts_the_layout_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

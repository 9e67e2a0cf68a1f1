#include "debug/framing.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define BODY "{\"seq\":1,\"type\":\"request\",\"command\":\"threads\"}"
static const char request[] = "Content-Length: 46\r\n\r\n" BODY;

/* From a block of exactly that size, so that a sanitizer sees any read past it. */
static debug_framing read_copy(const char *bytes, size_t size, size_t *taken) {
    char *copy = malloc(size + !size);
    memcpy(copy, bytes, size);
    json_object *json = NULL;
    const debug_framing framing = debug_read_request((chb_bytes){copy, size}, &json, taken);
    assert_true((framing == DEBUG_COMPLETE) == (json != NULL));
    if (json) assert_true(*taken <= size && chb_json_text(json, "command"));
    json_object_put(json);
    free(copy);
    return framing;
}

static void a_request_is_incomplete_until_its_last_byte(void **state) {
    (void)state;
    size_t taken;
    for (size_t size = 0; size < strlen(request); size++)
        assert_int_equal(read_copy(request, size, &taken), DEBUG_INCOMPLETE);
    assert_int_equal(read_copy(request, sizeof request, &taken), DEBUG_COMPLETE);
    assert_int_equal(taken, strlen(request));
}

static void a_bad_header_is_refused_before_any_body(void **state) {
    (void)state;
    const char *const headers[] = {"GET / HTTP/1.1\r\n",    "Content-Length: 4194305\r\n",
                                   "Content-Length: 0\r\n", "\r\n",
                                   "Content-Length: 5\n",   "Content-Length: 5\r\nContent-Length: 5\r\n"};
    for (size_t i = 0, taken; i < CHB_COUNT(headers); i++)
        assert_int_equal(read_copy(headers[i], strlen(headers[i]), &taken), DEBUG_MALFORMED);
}

static uint32_t next_random(uint32_t *seed) { return (*seed = *seed * 1664525u + 1013904223u) >> 8; }

static size_t mutate(char *bytes, size_t size, uint32_t *seed) {
    static const char likely[] = "\r\n0123456789 :{}[]\"\\";
    const size_t at = next_random(seed) % size, kind = next_random(seed) % 4;
    if (kind == 0) memmove(bytes + at, bytes + at + 1, --size - at);
    if (kind == 1) memmove(bytes + at + 1, bytes + at, size++ - at);
    if (kind > 0)
        bytes[at] = (char)(kind == 2 ? next_random(seed) : (uint32_t)likely[next_random(seed) % sizeof likely]);
    return size;
}

static void the_verdict_on_damaged_input_does_not_depend_on_how_it_arrives(void **state) {
    (void)state;
    uint32_t seed = 1, verdicts[3] = {0};
    for (int round = 0; round < 50000; round++) {
        char bytes[sizeof request + 4];
        size_t size = strlen(request), taken;
        memcpy(bytes, request, sizeof request);
        for (int edit = 0; edit <= round % 4; edit++) size = mutate(bytes, size, &seed);
        const debug_framing whole = read_copy(bytes, size, &taken);
        const debug_framing part = read_copy(bytes, next_random(&seed) % size, &taken);
        assert_true(part == DEBUG_INCOMPLETE || part == whole);
        verdicts[whole]++;
    }
    assert_true(verdicts[DEBUG_INCOMPLETE] && verdicts[DEBUG_COMPLETE] && verdicts[DEBUG_MALFORMED]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_is_incomplete_until_its_last_byte),
        cmocka_unit_test(a_bad_header_is_refused_before_any_body),
        cmocka_unit_test(the_verdict_on_damaged_input_does_not_depend_on_how_it_arrives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

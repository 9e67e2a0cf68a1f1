/* A context that gives each allocation a block of its own, can be told to refuse one, and must leak nothing. */
#ifndef CHERUB_TESTS_LIBRARY_FIXTURE_H
#define CHERUB_TESTS_LIBRARY_FIXTURE_H

#include <cherub/runtime.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct host {
    long blocks;
    bool refuses;
} host;

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    host *self = user;
    if (new_size > old_size && self->refuses) return NULL;
    self->blocks += (new_size != 0) - (block != NULL);
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static inline host *host_of(chb_context *cx) { return cx->host.user; }

static int create_context(void **state) {
    *state = chb_context_create(
        &(chb_context_desc){.user = calloc(1, sizeof(host)), .reallocate = reallocate, .unpooled = true});
    return *state == NULL;
}

static int destroy_context(void **state) {
    chb_context *cx = *state;
    host *self = host_of(cx);
    bool clean = !cx->failed && cx->live_bytes == 0;
    chb_context_destroy(cx);
    clean = clean && self->blocks == 0;
    free(self);
    return !clean;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create_context, destroy_context)

#define TEXT(literal) (&(const chb_string)CHB_STRING_LITERAL(literal))

/* Releases the string. */
static inline void expect_text(chb_context *cx, chb_string actual, const char *expected) {
    assert_string_equal(chb_string_text(&actual), expected);
    assert_int_equal(chb_string_length(&actual), strlen(expected));
    chb_string_release(cx, &actual);
}

static inline void expect_exception(chb_context *cx, const char *message) {
    assert_true(cx->failed);
    assert_string_equal(cx->exception.message, message);
    assert_true(chb_catch(cx));
}

/* The same numbers below `bound` in every run. */
static inline uint32_t roll(uint64_t *seed, uint32_t bound) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*seed >> 33) % bound;
}

#endif

/* A host whose allocator counts, and which keeps what the engine says. Its code is the same in both modes. */
#ifndef HOST_FIXTURE_H
#define HOST_FIXTURE_H

#include "by_hand.h"
#include "game_reflected.h"
#include "game_scripts.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct host {
    chb_engine *engine;
    chb_instance current;
    size_t bytes, peak_bytes;
    long allocations_left; /* negative for no end */
    unsigned diagnostic_count, line;
    char said[2048], file[256], printed[256];
} host;

chb_engine_desc host_describe(host *self);
/* Leaves the engine with the game's scripts, or gives the status that stopped it. */
chb_status host_start(host *self, chb_engine_desc desc);
int host_set_up(void **state);
/* Fails if any memory is left. */
int host_tear_down(void **state);

#define HOST_TEST(test) cmocka_unit_test_setup_teardown(test, host_set_up, host_tear_down)
#define assert_ok(status) assert_int_equal(status, CHB_OK)
#define assert_says(self, text) \
    if (!strstr((self)->said, text)) fail_msg("\"%s\" lacks \"%s\"", (self)->said, text)

chb_instance create(host *self, const char *class_name);
chb_callable function(host *self, const char *declaration);
chb_callable method(host *self, const char *declaration);
chb_status try_call(host *self, const char *name, const chb_value *arguments, uint32_t count, chb_value *result);
chb_value call(host *self, const char *name, const chb_value *arguments, uint32_t count);
chb_value get(host *self, chb_instance instance, const char *path);

#endif

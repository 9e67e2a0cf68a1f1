/* A host with no window, whose instances are shown and edited in a browser. Ctrl+C ends it. */
#include "game_scripts.h"

#include <cherub/inspector.h>

#include <signal.h>
#include <stdio.h>
#include <threads.h>

enum { TOWER_COUNT = 2, STEPS_PER_SECOND = 60 };

static volatile sig_atomic_t is_running = 1;

static void quit(int number) {
    (void)number;
    is_running = 0;
}

static const char *name_tower(void *user, chb_instance instance) {
    const chb_instance *towers = user;
    return instance.index == towers[0].index ? "North Point" : "Gull Rock";
}

int main(void) {
    chb_engine *engine = chb_engine_create(NULL);
    chb_instance towers[TOWER_COUNT];
    chb_callable update;
    bool ok = engine && chb_engine_load(engine, &game_scripts) == CHB_OK &&
              chb_engine_resolve(engine, &(chb_callable_desc){.method = "void Update(float)"}, &update) == CHB_OK;
    for (int i = 0; ok && i < TOWER_COUNT; i++)
        ok = chb_instance_create(engine, &(chb_instance_desc){.class_name = "Lighthouse"}, &towers[i]) == CHB_OK;

    const chb_inspector_desc inspector = {.title = "Coast", .name_instance = name_tower, .user = towers};
    const char *url = ok ? chb_inspector_start(engine, &inspector) : NULL;
    signal(SIGINT, quit);
    signal(SIGTERM, quit);
    if (url) puts(url);

    while (url && is_running) {
        for (int i = 0; i < TOWER_COUNT; i++)
            chb_engine_call(engine, update, towers[i], CHB_VALUES(chb_real_value(1.0 / STEPS_PER_SECOND)), NULL);
        chb_engine_step(engine); /* which also answers the page */
        fflush(stdout);
        thrd_sleep(&(struct timespec){.tv_nsec = 1000000000 / STEPS_PER_SECOND}, NULL);
    }
    chb_engine_destroy(engine);
    return url ? 0 : 1;
}

// The boundary through <cherub/engine.h>, with a time-out set, in whichever mode the scripts were built for.
#include "host.h"
#include "measure.h"
#include "movers.h"

static chb_engine *engine;
static chb_instance_desc mover;
static chb_callable update, call_loop;
static chb_instance instances[OBJECTS];

int Add(int a, int b) { return a + b; }

static chb_instance create(void) {
    chb_instance made;
    require(chb_instance_create(engine, &mover, &made) == CHB_OK, "Mover");
    return made;
}

static void update_all(void) {
    for (int frame = 0; frame < FRAMES; frame++)
        for (int i = 0; i < OBJECTS; i++)
            require(chb_engine_call(engine, update, instances[i], CHB_VALUES(chb_real_value(DT)), NULL) == CHB_OK,
                    "Update");
}

static void call_host(void) {
    chb_value sum;
    chb_engine_call(engine, call_loop, chb_no_instance(), CHB_VALUES(chb_int_value(HOST_CALLS)), &sum);
    require(sum.as.integer == HOST_CALLS, "CallHost");
}

static void spawn(void) {
    for (int i = 0; i < SPAWNS; i++) chb_instance_destroy(engine, create());
}

int main(void) {
    engine = chb_engine_create(&(chb_engine_desc){.timeout_ms = 10000});
    require(engine && chb_engine_load(engine, &movers) == CHB_OK, "the script loads");
    mover.type = chb_engine_find_type(engine, NULL, "Mover");
    chb_engine_resolve(engine, &(chb_callable_desc){.method = "void Update(float)"}, &update);
    chb_engine_resolve(engine, &(chb_callable_desc){.function = "int CallHost(int)"}, &call_loop);
    for (int i = 0; i < OBJECTS; i++) instances[i] = create();

    report_ns("update", update_all, OBJECTS * FRAMES);
    chb_value x;
    chb_instance_get(engine, instances[OBJECTS - 1], "x", &x);
    require_moved(x.as.real);
    report_ns("call", call_host, HOST_CALLS);
    report_ns("spawn", spawn, SPAWNS);
    chb_engine_destroy(engine);
}

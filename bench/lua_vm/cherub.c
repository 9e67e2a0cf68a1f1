// A Lua class on liblua, through <cherub/engine.h> and with a time-out set.
#include "host.h"
#include "workload.h"

#include <cherub/source.h>

extern const chb_module host_module;

static chb_engine *engine;
static chb_callable methods[METHOD_COUNT];
static chb_instance instances[OBJECTS];

int Add(int a, int b) { return a + b; }

static void call_with_real(int object, method which, double dt) {
    require(chb_engine_call(engine, methods[which], instances[object], CHB_VALUES(chb_real_value(dt)), NULL) == CHB_OK,
            "a call");
}

static void call_with_count(method which, int count) {
    require(chb_engine_call(engine, methods[which], instances[0], CHB_VALUES(chb_int_value(count)), NULL) == CHB_OK,
            "a loop");
}

int main(void) {
    engine = chb_engine_create(&(chb_engine_desc){.timeout_ms = 10000});
    const chb_source_desc source = {.paths = (const char *[]){SCRIPTS}, .path_count = 1, .tools_folder = TOOLS};
    require(engine && !chb_engine_add_module(engine, &host_module) && !chb_engine_load_source(engine, &source),
            "the script loads");
    for (int i = 0; i < METHOD_COUNT; i++)
        chb_engine_resolve(engine, &(chb_callable_desc){.method = method_names[i]}, &methods[i]);
    for (int i = 0; i < OBJECTS; i++)
        chb_instance_create(engine, &(chb_instance_desc){.class_name = "Mover"}, &instances[i]);
    report_all();
    chb_value x;
    chb_instance_get(engine, instances[OBJECTS - 1], "x", &x);
    require_moved(x.as.real);
    chb_engine_destroy(engine);
}

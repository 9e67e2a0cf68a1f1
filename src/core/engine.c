/* An engine's life. */
#include "core/engine_state.h"
#include "runtime/internal.h"

#include <cherub/standard.h>
#include <cherub/tasks.h>

/* The context's services get the engine, and the host's get its own pointer. */

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size) {
    const chb_engine_desc *host = &((chb_engine *)user)->host;
    return host->reallocate(host->user, block, old_size, new_size);
}

static void print(void *user, const char *text, size_t size) {
    const chb_engine_desc *host = &((chb_engine *)user)->host;
    if (host->print) host->print(host->user, text, size);
}

static uint64_t read_clock(void *user) {
    const chb_engine_desc *host = &((chb_engine *)user)->host;
    return host->clock(host->user);
}

static chb_status start(chb_engine *engine, const chb_engine_desc *desc) {
    if (desc->timeout_ms && !desc->clock)
        return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "a time-out needs chb_engine_desc.clock");
    const size_t limit = desc->memory_limit;
    if (limit && limit <= sizeof *engine) return chb_engine_lacks_memory(engine);
    engine->context = chb_context_create(&(chb_context_desc){.user = engine,
                                                             .reallocate = reallocate,
                                                             .print = print,
                                                             .report = chb_engine_receive_report,
                                                             .clock = desc->clock ? read_clock : NULL,
                                                             .timeout_ms = desc->timeout_ms,
                                                             .memory_limit = limit ? limit - sizeof *engine : 0,
                                                             .stack_size = desc->stack_size,
                                                             .unpooled = desc->unpooled,
                                                             .lua_grants = desc->lua_grants});
    if (!engine->context) return chb_engine_lacks_memory(engine);
    engine->context->engine = engine;
    chb_status status = chb_engine_attach(engine, (chb_loaded_module){.module = &chb_standard_module});
    const chb_module *tasks = desc->fixed_seconds ? &chb_fixed_task_module : &chb_task_module;
    if (status == CHB_OK) status = chb_engine_attach(engine, (chb_loaded_module){.module = tasks});
    return status == CHB_OK ? chb_engine_add_modules(engine, desc->modules, desc->module_count) : status;
}

chb_engine *chb_engine_create_freestanding(const chb_engine_desc *desc) {
    chb_engine *engine = desc && desc->reallocate ? desc->reallocate(desc->user, NULL, 0, sizeof *engine) : NULL;
    if (!engine) return NULL;
    memset(engine, 0, sizeof *engine);
    engine->host = *desc;
    if (start(engine, desc) == CHB_OK) return engine;
    chb_engine_destroy(engine);
    return NULL;
}

/* Called by the context once no more script code can run: until then, destructors may use the engine. */
static void free_tables(chb_context *cx) {
    chb_engine *engine = cx->engine;
    if (engine->background) engine->stop_background(engine);
    for (chb_loaded_module *record; (record = engine->put_off);) {
        engine->put_off = record->earlier;
        chb_engine_discard(engine, record);
    }
    for (uint32_t i = 0; i < engine->callable_count; i++) chb_callable_free(engine, engine->callables[i]);
    chb_host_reallocate(cx, engine->callables, engine->callable_capacity * sizeof(chb_callable_state *), 0);
    chb_host_reallocate(cx, engine->buckets, engine->bucket_count * sizeof *engine->buckets, 0);
    chb_host_reallocate(cx, engine->slots, engine->slot_capacity * sizeof *engine->slots, 0);
    chb_registry_destroy(engine->registry);
    for (chb_loaded_module *loaded = engine->latest; loaded; loaded = loaded->earlier)
        chb_engine_free_tables_of(engine, loaded);
}

static bool release_holdings(chb_context *cx) {
    chb_engine *engine = cx->engine;
    bool held_something = engine->results != NULL;
    chb_engine_forget_results(engine);
    for (uint32_t i = 0; i < engine->slot_count; i++) {
        held_something |= engine->slots[i].object != NULL;
        chb_instance_destroy(engine, (chb_instance){i, engine->slots[i].generation});
    }
    return held_something;
}

void chb_engine_destroy(chb_engine *engine) {
    if (!engine) return;
    if (engine->context && engine->context->call_depth) {
        chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "an engine cannot be destroyed while one of its scripts runs");
        return;
    }
    if (engine->inspector) engine->inspector->closing(engine->inspector);
    if (engine->observer && engine->observer->closing) engine->observer->closing(engine->observer);
    chb_context_close(engine->context, release_holdings, free_tables);
    for (chb_loaded_module *loaded; (loaded = engine->latest);) {
        engine->latest = loaded->earlier;
        if (loaded->dispose) loaded->dispose(loaded->owner);
        reallocate(engine, loaded, sizeof *loaded, 0);
    }
    reallocate(engine, engine, sizeof *engine, 0);
}

chb_status chb_engine_step(chb_engine *engine) {
    chb_context *cx = engine->context;
    if (cx->call_depth) return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "a step cannot begin while a script runs");
    const chb_status status = engine->apply_reloads ? engine->apply_reloads(engine) : CHB_OK;
    if (engine->observer && engine->observer->stepping) engine->observer->stepping(engine->observer);
    if (engine->inspector) engine->inspector->stepping(engine->inspector);
    if (cx->world) return status;
    const uint32_t reports_before = cx->report_count;
    chb_tasks_begin_step(cx, chb_fixed_from_int(1));
    chb_tasks_resume(cx);
    return cx->report_count == reports_before ? status : CHB_ERROR_EXCEPTION;
}

void *chb_engine_user(const chb_engine *engine) { return engine->host.user; }
chb_context *chb_engine_context(chb_engine *engine) { return engine->context; }

void *chb_engine_grow(chb_engine *engine, void *items, uint32_t *capacity, size_t item_size) {
    const uint32_t wanted = *capacity ? 2 * *capacity : 16;
    if (wanted < *capacity || wanted > SIZE_MAX / item_size) return NULL;
    void *grown = chb_host_reallocate(engine->context, items, *capacity * item_size, wanted * item_size);
    if (grown) *capacity = wanted;
    return grown;
}

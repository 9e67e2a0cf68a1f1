/* An engine's modules, and the search for classes in them. */
#include "core/engine_state.h"
#include "runtime/internal.h"

#include <cherub/register.h>

chb_loaded_module *chb_engine_loaded(const chb_engine *engine, const char *name) {
    for (chb_loaded_module *loaded = engine->latest; loaded; loaded = loaded->earlier)
        if (!loaded->is_hidden && chb_same_text(loaded->module->name, name)) return loaded;
    return NULL;
}

const chb_module *chb_engine_find_module(chb_engine *engine, const char *name) {
    const chb_loaded_module *loaded = name ? chb_engine_loaded(engine, name) : NULL;
    return loaded ? loaded->module : NULL;
}

chb_status chb_engine_check_name_is_free(chb_engine *engine, const char *name) {
    if (!name || !*name) return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "a module needs a name");
    if (!chb_engine_loaded(engine, name)) return CHB_OK;
    return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "a module named '%s' is loaded already", name);
}

void chb_engine_forget_searches(chb_engine *engine) {
    chb_registry_destroy(engine->registry);
    engine->registry = NULL;
    for (uint32_t i = 0; i < engine->callable_count; i++) {
        chb_callable_state *callable = engine->callables[i];
        memset(callable->bindings, 0, (callable->binding_mask + 1) * sizeof(chb_binding));
        callable->binding_count = 0;
        callable->latest = (chb_binding){0};
    }
}

void chb_engine_free_tables_of(chb_engine *engine, const chb_loaded_module *record) {
    chb_registry_destroy(record->registry);
    if (record->linked)
        chb_host_reallocate(engine->context, record->linked, record->scripts->import_count * sizeof(chb_function *), 0);
}

static void release_owned(chb_engine *engine, const chb_loaded_module *loaded) {
    chb_engine_free_tables_of(engine, loaded);
    if (loaded->dispose) loaded->dispose(loaded->owner);
}

chb_loaded_module *chb_engine_record(chb_engine *engine, chb_loaded_module loaded) {
    chb_loaded_module *record = chb_host_reallocate(engine->context, NULL, 0, sizeof *record);
    if (record) return memcpy(record, &loaded, sizeof loaded);
    release_owned(engine, &loaded);
    chb_engine_lacks_memory(engine);
    return NULL;
}

void chb_engine_discard(chb_engine *engine, chb_loaded_module *record) {
    release_owned(engine, record);
    chb_host_reallocate(engine->context, record, sizeof *record, 0);
}

void chb_engine_rest_in(chb_engine *engine, const chb_module *module) {
    chb_context *cx = engine->context;
    if (!cx->call_depth) cx->globals = chb_module_globals(cx, cx->module = module);
}

chb_status chb_engine_attach(chb_engine *engine, chb_loaded_module loaded) {
    chb_loaded_module *record = chb_engine_record(engine, loaded);
    return record ? chb_engine_attach_record(engine, record) : CHB_ERROR_MEMORY;
}

chb_status chb_engine_attach_record(chb_engine *engine, chb_loaded_module *record) {
    chb_context *cx = engine->context;
    record->earlier = engine->latest;
    engine->latest = record;
    chb_engine_forget_searches(engine);
    /* Translated scripts whose initialiser failed before are still attached. */
    const chb_module *module = record->module;
    if (chb_module_globals(cx, module) ? chb_module_restart(cx, module) : chb_module_attach(cx, module)) {
        chb_engine_rest_in(engine, module);
        return CHB_OK;
    }
    record->is_hidden = true;
    chb_engine_forget_searches(engine);
    return chb_engine_settle(engine);
}

chb_status chb_engine_check_module(chb_engine *engine, const chb_module *module) {
    const char *subject, *fault = chb_module_check(module, &subject);
    if (!fault) return CHB_OK;
    return chb_engine_fail(engine, CHB_ERROR_TYPE, "in the module '%s', '%s' %s", module->name, subject, fault);
}

chb_status chb_engine_add_module(chb_engine *engine, const chb_module *module) {
    if (!module) return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "the module is null");
    if (chb_engine_find_module(engine, module->name) == module) return CHB_OK;
    chb_status status = chb_engine_check_name_is_free(engine, module->name);
    if (status == CHB_OK) status = chb_engine_check_module(engine, module);
    return status == CHB_OK ? chb_engine_attach(engine, (chb_loaded_module){.module = module}) : status;
}

chb_status chb_engine_add_modules(chb_engine *engine, const chb_module *const *modules, uint32_t count) {
    chb_status status = CHB_OK;
    for (uint32_t i = 0; status == CHB_OK && i < count; i++) status = chb_engine_add_module(engine, modules[i]);
    return status;
}

static chb_status load(chb_engine *engine, const chb_scripts *scripts, chb_loading loading) {
    const chb_status status = chb_engine_add_modules(engine, scripts->reflected, scripts->reflected_count);
    return status == CHB_OK ? scripts->load(engine, scripts, loading) : status;
}

chb_status chb_engine_load(chb_engine *engine, const chb_scripts *scripts) {
    return load(engine, scripts, CHB_LOADING_ONCE);
}

chb_status chb_engine_watch(chb_engine *engine, const chb_scripts *scripts) {
    return load(engine, scripts, CHB_LOADING_WATCHED);
}

uint32_t chb_engine_modules(const chb_engine *engine, bool with_scripts, const chb_module **modules) {
    const uint32_t total = modules ? chb_engine_modules(engine, with_scripts, NULL) : 0;
    uint32_t count = 0;
    for (const chb_loaded_module *loaded = engine->latest; loaded; loaded = loaded->earlier) {
        if (loaded->is_hidden || (loaded->is_script && !with_scripts)) continue;
        count++;
        if (modules) modules[total - count] = loaded->module;
    }
    return count;
}

const chb_registry *chb_engine_registry(chb_engine *engine) {
    if (engine->registry) return engine->registry;
    const size_t size = chb_engine_modules(engine, true, NULL) * sizeof(chb_module *);
    const chb_module **modules = chb_host_reallocate(engine->context, NULL, 0, size);
    if (!modules) return NULL;
    engine->registry = chb_registry_create(engine->context, modules, chb_engine_modules(engine, true, modules));
    chb_host_reallocate(engine->context, modules, size, 0);
    return engine->registry;
}

const chb_registry *chb_engine_module_registry(chb_engine *engine, chb_loaded_module *loaded) {
    if (!loaded->registry) loaded->registry = chb_registry_create(engine->context, &loaded->module, 1);
    return loaded->registry;
}

chb_status chb_engine_scope(chb_engine *engine, const char *module, const chb_registry **registry) {
    chb_loaded_module *loaded = module ? chb_engine_loaded(engine, module) : NULL;
    *registry = NULL;
    if (module && !loaded)
        return chb_engine_fail(engine, CHB_ERROR_NOT_FOUND, "no module named '%s' is loaded", module);
    *registry = loaded ? chb_engine_module_registry(engine, loaded) : chb_engine_registry(engine);
    return *registry ? CHB_OK : chb_engine_lacks_memory(engine);
}

const chb_type *chb_engine_find_type(chb_engine *engine, const char *module, const char *name) {
    const chb_registry *registry;
    if (!name || chb_engine_scope(engine, module, &registry) != CHB_OK) return NULL;
    return chb_registry_resolve_type(registry, name, strlen(name));
}

chb_status chb_engine_require_type(chb_engine *engine, const char *module, const char *name, const chb_type **type) {
    const chb_registry *registry;
    const chb_status status = chb_engine_scope(engine, module, &registry);
    if (status != CHB_OK) return status;
    if ((*type = chb_registry_resolve_type(registry, name, strlen(name)))) return CHB_OK;
    if (module) return chb_engine_fail(engine, CHB_ERROR_NOT_FOUND, "the module '%s' has no class '%s'", module, name);
    return chb_engine_fail(engine, CHB_ERROR_NOT_FOUND, "no class named '%s' is loaded", name);
}

uint32_t chb_engine_list_classes(chb_engine *engine, const char *module, const char *base, const chb_type **classes,
                                 uint32_t capacity) {
    const chb_registry *registry;
    if (chb_engine_scope(engine, module, &registry) != CHB_OK) return 0;
    const chb_type *base_type = chb_engine_find_type(engine, module, base);
    if (base && !base_type && chb_engine_require_type(engine, NULL, base, &base_type) != CHB_OK) return 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < chb_registry_type_count(registry); i++) {
        const chb_type *type = chb_registry_type_at(registry, i);
        if (type == base_type || type->kind != CHB_KIND_CLASS || chb_class_is_abstract(type)) continue;
        if (base_type ? !chb_type_is_a(type, base_type) : !type->provider) continue;
        if (count < capacity) classes[count] = type;
        count++;
    }
    return count;
}

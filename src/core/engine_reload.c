/* <cherub/reload.h>: exchanges an engine's modules. chb_state_transfer moves the game. */
#include "core/engine_state.h"

#include <cherub/state.h>

#define EACH_LISTENER(listener, engine) \
    for (const chb_reload_listener *listener = (engine)->listeners; listener; listener = listener->next)

/* A new module's record is hidden in the engine's list while it is tried, and then changes places with the old one's.
 * So whichever of the two has lost is the one marked as leaving. */
typedef struct exchange {
    chb_engine *engine;
    chb_loaded_module *scripts; /* the new record */
    const chb_module **removed, **added;
    uint32_t removed_count, added_count;
} exchange;

void chb_engine_add_reload_listener(chb_engine *engine, chb_reload_listener *listener) {
    chb_engine_remove_reload_listener(engine, listener);
    chb_reload_listener **link = &engine->listeners;
    while (*link) link = &(*link)->next;
    listener->next = NULL;
    *link = listener;
}

void chb_engine_remove_reload_listener(chb_engine *engine, chb_reload_listener *listener) {
    chb_reload_listener **link = &engine->listeners;
    while (*link && *link != listener) link = &(*link)->next;
    if (*link) *link = listener->next;
}

static void note(void *user, const char *message) {
    chb_engine_diagnose(((exchange *)user)->engine,
                        &(chb_diagnostic){.severity = CHB_SEVERITY_WARNING, .message = message});
}

static void moved(void *user, chb_object *from, chb_object *to) {
    EACH_LISTENER(listener, ((exchange *)user)->engine)
    if (listener->moved) listener->moved(listener->user, from, to);
}

static bool is_rearranged(void *user, const chb_type *old, const chb_type *fresh) {
    EACH_LISTENER(listener, ((exchange *)user)->engine)
    if (listener->is_rearranged && listener->is_rearranged(listener->user, old, fresh)) return true;
    return false;
}

static bool is_overridden(void *user, const chb_object *object, const chb_field *field) {
    EACH_LISTENER(listener, ((exchange *)user)->engine)
    if (listener->is_overridden && listener->is_overridden(listener->user, object, field)) return true;
    return false;
}

static void change_places(chb_loaded_module *a, chb_loaded_module *b) {
    const chb_loaded_module first = *a, second = *b;
    *a = second;
    *b = first;
    a->earlier = first.earlier;
    b->earlier = second.earlier;
}

static void commit(void *user) {
    const exchange *self = user;
    chb_engine *engine = self->engine;
    for (chb_loaded_module *loaded = engine->latest; loaded->is_leaving; loaded = loaded->earlier) {
        chb_loaded_module *old = chb_engine_loaded(engine, loaded->module->name);
        loaded->is_leaving = loaded->is_hidden = false;
        if (!old) continue;
        old->is_leaving = old->is_hidden = true;
        change_places(loaded, old);
    }
    for (chb_loaded_module *loaded = engine->latest; loaded; loaded = loaded->earlier)
        for (uint32_t i = 0; i < self->removed_count; i++)
            if (loaded->module == self->removed[i] && !loaded->is_hidden) loaded->is_leaving = loaded->is_hidden = true;
    chb_engine_forget_searches(engine);
    EACH_LISTENER(listener, engine)
    if (listener->switching) listener->switching(listener->user);
}

static void drop_leaving(chb_engine *engine, bool keeps_them) {
    for (chb_loaded_module **link = &engine->latest, *loaded; (loaded = *link);) {
        if (loaded->is_leaving && !keeps_them) {
            *link = loaded->earlier;
            chb_engine_discard(engine, loaded);
            continue;
        }
        loaded->is_leaving = false;
        link = &loaded->earlier;
    }
}

static void introduce(exchange *self, chb_loaded_module *record) {
    const chb_loaded_module *old = chb_engine_loaded(self->engine, record->module->name);
    if (old) self->removed[self->removed_count++] = old->module;
    self->added[self->added_count++] = record->module;
    record->is_hidden = record->is_leaving = true;
    record->earlier = self->engine->latest;
    self->engine->latest = record;
}

static bool has_other_scripts(const chb_engine *engine, const chb_loaded_module *old) {
    for (const chb_loaded_module *loaded = engine->latest; loaded; loaded = loaded->earlier)
        if (loaded->is_script && !loaded->is_hidden && loaded != old) return true;
    return false;
}

static bool brings(const chb_loaded_module *scripts, const char *name) {
    for (uint32_t i = 0; i < scripts->reflected_count; i++)
        if (chb_same_text(scripts->reflected[i]->name, name)) return true;
    return false;
}

/* The annotated C that comes with the scripts, where it is not the very same as before. */
static chb_status introduce_reflected(exchange *self, const chb_loaded_module *old) {
    chb_engine *engine = self->engine;
    const chb_loaded_module *scripts = self->scripts;
    for (uint32_t i = old->reflected_count - old->owned_count; i < old->reflected_count; i++)
        if (!brings(scripts, old->reflected[i]->name)) self->removed[self->removed_count++] = old->reflected[i];
    for (uint32_t i = 0; i < scripts->reflected_count; i++) {
        const chb_module *module = scripts->reflected[i], *present = chb_engine_find_module(engine, module->name);
        if (present == module) continue;
        if (present && has_other_scripts(engine, old))
            return chb_engine_fail(engine, CHB_ERROR_ARGUMENT,
                                   "the module '%s' cannot be replaced, since other scripts use it too", module->name);
        const chb_status status = chb_engine_check_module(engine, module);
        if (status != CHB_OK) return status;
        chb_loaded_module *record = chb_engine_record(engine, (chb_loaded_module){.module = module});
        if (!record) return CHB_ERROR_MEMORY;
        introduce(self, record);
    }
    return CHB_OK;
}

static chb_status transfer(exchange *self, uint32_t *stranded_count) {
    chb_engine *engine = self->engine;
    chb_context *cx = engine->context;
    chb_engine_forget_results(engine);
    cx->module = NULL;
    cx->globals = NULL;
    const chb_transfer_desc desc = {.removed = self->removed,
                                    .added = self->added,
                                    .removed_count = self->removed_count,
                                    .added_count = self->added_count,
                                    .user = self,
                                    .note = note,
                                    .moved = moved,
                                    .is_overridden = is_overridden,
                                    .is_rearranged = is_rearranged,
                                    .event = "OnReload",
                                    .commit = commit,
                                    .stranded_count = stranded_count};
    return chb_state_transfer(cx, &desc) ? CHB_OK : chb_engine_settle(engine);
}

static chb_status take_over(chb_engine *engine, chb_loaded_module *record, const chb_loaded_module *old,
                            chb_reload_event *event) {
    const uint32_t capacity = record->reflected_count + old->owned_count + 1;
    const size_t size = 2 * sizeof(chb_module *) * capacity;
    const chb_module **lists = chb_host_reallocate(engine->context, NULL, 0, size);
    if (!lists) {
        chb_engine_discard(engine, record);
        return chb_engine_lacks_memory(engine);
    }
    exchange self = {.engine = engine, .scripts = record, .removed = lists, .added = lists + capacity};
    uint32_t stranded_count = 0;
    chb_status status = introduce_reflected(&self, old);
    introduce(&self, record);
    if (status == CHB_OK) status = transfer(&self, &stranded_count);
    event->keeps_old_code = status == CHB_OK && stranded_count;
    chb_host_reallocate(engine->context, lists, size, 0);
    drop_leaving(engine, event->keeps_old_code);
    chb_engine_rest_in(engine, status == CHB_OK ? event->module : old->module);
    return status;
}

static chb_status load_first(chb_engine *engine, chb_loaded_module *record) {
    const chb_status status = chb_engine_add_modules(engine, record->reflected, record->reflected_count);
    if (status == CHB_OK) return chb_engine_attach_record(engine, record);
    /* Some of the reflected modules may be attached by now, and live in its owner. */
    record->is_hidden = true;
    record->earlier = engine->latest;
    engine->latest = record;
    return status;
}

static chb_status swap(chb_engine *engine, chb_loaded_module *record) {
    const chb_loaded_module *old = chb_engine_loaded(engine, record->module->name);
    if (old && (!old->is_script || old->module == record->module)) {
        chb_engine_discard(engine, record);
        return old->is_script ? CHB_OK : chb_engine_check_name_is_free(engine, old->module->name);
    }
    chb_reload_event event = {.module = record->module, .is_first = !old};
    engine->is_reloading = true;
    const chb_status status = old ? take_over(engine, record, old, &event) : load_first(engine, record);
    for (const chb_reload_listener *listener = engine->listeners, *next; status == CHB_OK && listener;
         listener = next) {
        next = listener->next;
        if (listener->reloaded) listener->reloaded(listener->user, &event);
    }
    engine->is_reloading = false;
    return status;
}

static bool is_busy(const chb_engine *engine) { return engine->context->call_depth || engine->is_reloading; }

chb_status chb_engine_replace(chb_engine *engine, chb_loaded_module loaded) {
    chb_loaded_module *record = chb_engine_record(engine, loaded), **link = &engine->put_off;
    if (!record) return CHB_ERROR_MEMORY;
    while (*link && !chb_same_text((*link)->module->name, loaded.module->name)) link = &(*link)->earlier;
    chb_loaded_module *outdated = *link;
    if (outdated) {
        *link = outdated->earlier;
        chb_engine_discard(engine, outdated);
    }
    if (!is_busy(engine)) return swap(engine, record);
    record->earlier = engine->put_off;
    engine->put_off = record;
    engine->apply_reloads = chb_engine_apply_reloads;
    return CHB_OK;
}

chb_status chb_engine_apply_reloads(chb_engine *engine) {
    if (is_busy(engine)) return CHB_OK;
    chb_status status = CHB_OK, next;
    /* What these ask for in turn waits for the next call. */
    chb_loaded_module *waiting = engine->put_off;
    engine->put_off = NULL;
    for (chb_loaded_module *record; (record = waiting);) {
        waiting = record->earlier;
        if ((next = swap(engine, record)) != CHB_OK) status = next;
    }
    if (engine->background && (next = engine->poll_background(engine)) != CHB_OK) status = next;
    return status;
}

chb_status chb_engine_reload(chb_engine *engine, const chb_scripts *scripts) {
    chb_loaded_module loaded;
    const chb_status status = scripts->module
                                  ? chb_engine_link(engine, scripts, &loaded)
                                  : chb_engine_add_modules(engine, scripts->reflected, scripts->reflected_count);
    if (status != CHB_OK) return status;
    return scripts->module ? chb_engine_replace(engine, loaded) : scripts->load(engine, scripts, CHB_LOADING_AGAIN);
}

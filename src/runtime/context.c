/* The context's life, its modules, and calls into them. */
#include "internal.h"

enum {
    DEFAULT_STACK_SIZE = 512 * 1024,
    LARGEST_STACK_RESERVE = 128 * 1024,
    /* Destructors may fill globals and make cycles again. After this many sweeps they are no longer run. */
    CLOSING_SWEEPS = 16
};

chb_context *chb_context_create(const chb_context_desc *desc) {
    chb_runtime *runtime = desc->reallocate(desc->user, NULL, 0, sizeof *runtime);
    if (!runtime) return NULL;
    memset(runtime, 0, sizeof *runtime);
    chb_context *cx = &runtime->context;
    cx->host = *desc;
    if (!desc->memory_limit) cx->host.memory_limit = SIZE_MAX;
    if (!desc->stack_size) cx->host.stack_size = DEFAULT_STACK_SIZE;
    size_t reserve = cx->host.stack_size / 4;
    cx->stack_reach = cx->host.stack_size - (reserve < LARGEST_STACK_RESERVE ? reserve : LARGEST_STACK_RESERVE);
    cx->fuel = CHB_FUEL;
    cx->exception.message = "";
    chb_memory_start(cx);
    chb_collector_rest(cx, 0);
    return cx;
}

/* True if any global held something. */
static bool release_globals(chb_context *cx, const chb_attachment *attachment) {
    static const chb_spare_value zero = {.bytes = {0}};
    bool held_something = false;
    for (uint32_t i = 0; i < attachment->module->global_count; i++) {
        const chb_field *global = &attachment->module->globals[i];
        void *place = (char *)attachment->globals + global->offset;
        if (!chb_type_is_counted(global->type) || !memcmp(place, &zero, chb_type_stored_size(global->type))) continue;
        chb_value_assign(cx, global->type, CHB_HANDLE, place, &zero);
        held_something = true;
    }
    return held_something;
}

static void release_everything(chb_context *cx, bool (*release)(chb_context *cx)) {
    chb_runtime *runtime = chb_runtime_of(cx);
    for (unsigned sweep = 0;; sweep++) {
        runtime->skips_destructors = sweep >= CLOSING_SWEEPS;
        uint64_t destructor_count = runtime->destructor_count;
        if (cx->scheduler) cx->destroy_scheduler(cx);
        bool is_changed = release && release(cx);
        chb_collect(cx);
        for (chb_attachment *attachment = runtime->last_attachment; attachment; attachment = attachment->previous)
            is_changed |= release_globals(cx, attachment);
        /* Last, so that a host object that has just ended could still release its own. */
        if (!is_changed) is_changed = chb_release_callbacks(cx);
        if (!is_changed && chb_guest_of(cx)) {
            cx->guest->release(cx, NULL);
            is_changed = true;
        }
        if (!is_changed && runtime->foreign) is_changed = runtime->release_foreign(cx);
        if (!is_changed && !cx->scheduler && destructor_count == runtime->destructor_count) return;
    }
}

static size_t globals_size(const chb_module *module) { return module->globals_size ? module->globals_size : 1; }

static void free_attachment(chb_context *cx, chb_attachment **link) {
    chb_attachment *attachment = *link;
    *link = attachment->previous;
    chb_host_reallocate(cx, attachment->globals, globals_size(attachment->module), 0);
    chb_host_reallocate(cx, attachment, sizeof *attachment, 0);
}

void chb_module_detach(chb_context *cx, const chb_module *module) {
    chb_attachment **link = &chb_runtime_of(cx)->last_attachment;
    while (*link && (*link)->module != module) link = &(*link)->previous;
    if (!*link) return;
    if (chb_counts_repeats(cx)) chb_report_repeats(cx); /* so that an error that outlasts a reload is seen again */
    if (chb_guest_of(cx)) cx->guest->release(cx, module);
    release_globals(cx, *link);
    free_attachment(cx, link);
    if (cx->module != module) return;
    cx->module = NULL;
    cx->globals = NULL;
}

void chb_context_destroy(chb_context *cx) { chb_context_close(cx, NULL, NULL); }

void chb_context_close(chb_context *cx, bool (*release)(chb_context *cx), void (*finish)(chb_context *cx)) {
    if (!cx) return;
    chb_runtime *runtime = chb_runtime_of(cx);
    cx->failed = false;
    if (runtime->keeping) runtime->end_keeping(cx, false);
    release_everything(cx, release);
    if (chb_counts_repeats(cx)) chb_report_repeats(cx);
    if (finish) finish(cx);
    if (cx->destroy_vm) cx->destroy_vm(cx);
    while (runtime->last_attachment) free_attachment(cx, &runtime->last_attachment);
    if (runtime->keeping) runtime->end_keeping(cx, true);
    if (runtime->foreign) runtime->destroy_foreign(cx);
    chb_exception_clear(cx);
    chb_free(cx, runtime->weak_buckets, runtime->weak_bucket_count * sizeof *runtime->weak_buckets);
    chb_free_ended_callbacks(cx);
    chb_proxy_free_table(cx);
    chb_memory_end(cx);
    cx->host.reallocate(cx->host.user, runtime, sizeof *runtime, 0);
}

static bool start_module(chb_context *cx, const chb_module *module, void *globals) {
    memset(globals, 0, globals_size(module));
    for (uint32_t i = 0; i < module->global_count; i++) {
        const chb_field *global = &module->globals[i];
        if (chb_field_is_constant(global) && global->offset + global->type->size <= module->globals_size)
            memcpy((char *)globals + global->offset, global->default_value, global->type->size);
    }
    chb_slot nothing;
    return !module->initialise || chb_call(cx, module->initialise, NULL, &nothing);
}

bool chb_module_restart(chb_context *cx, const chb_module *module) {
    const chb_attachment attachment = {.module = module, .globals = chb_module_globals(cx, module)};
    if (chb_guest_of(cx)) cx->guest->release(cx, module);
    for (unsigned sweep = 0; sweep < CLOSING_SWEEPS && release_globals(cx, &attachment);) sweep++;
    return start_module(cx, module, attachment.globals);
}

bool chb_module_attach(chb_context *cx, const chb_module *module) {
    return chb_module_globals(cx, module) || chb_module_attach_anew(cx, module);
}

bool chb_module_attach_anew(chb_context *cx, const chb_module *module) {
    chb_runtime *runtime = chb_runtime_of(cx);
    chb_attachment *attachment = chb_host_reallocate(cx, NULL, 0, sizeof *attachment);
    void *globals = attachment ? chb_host_reallocate(cx, NULL, 0, globals_size(module)) : NULL;
    if (!globals) {
        chb_host_reallocate(cx, attachment, sizeof *attachment, 0);
        chb_raise_fault(cx, CHB_FAULT_MEMORY);
        return false;
    }
    *attachment = (chb_attachment){runtime->last_attachment, module, globals};
    runtime->last_attachment = attachment;
    return start_module(cx, module, globals);
}

struct chb_globals *chb_module_globals(chb_context *cx, const chb_module *module) {
    for (chb_attachment *attachment = chb_runtime_of(cx)->last_attachment; attachment;
         attachment = attachment->previous)
        if (attachment->module == module) return attachment->globals;
    return NULL;
}

static CHB_COLD void refuse(chb_context *cx, const chb_function *function, void *result) {
    cx->exception.refused = function;
    const chb_parameter *returned = &function->result;
    if (!result || !returned->type || function->flags & CHB_FUNCTION_RETURNS_SELF) return;
    memset(result, 0, returned->flags & CHB_BY_ADDRESS ? sizeof(void *) : chb_type_stored_size(returned->type));
}

bool chb_call(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    chb_enter(cx);
    if (CHB_UNLIKELY(!function->invoke)) chb_raise_fault(cx, CHB_FAULT_UNBOUND);
    if (CHB_UNLIKELY(cx->failed || !chb_check_stack(cx))) {
        refuse(cx, function, result);
        chb_leave(cx);
        return false;
    }
    const chb_parameter *parameters = function->parameters;
    chb_object *receiver = NULL;
    if (function->flags & CHB_FUNCTION_METHOD && !(parameters[0].flags & CHB_BY_ADDRESS) &&
        chb_type_is_object(parameters[0].type))
        receiver = arguments[0].object;
    chb_retain(receiver);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (parameters[i].flags & CHB_OWNED) chb_retain(arguments[i].object);
    function->invoke(cx, function, arguments, result);
    chb_release(cx, receiver);
    chb_leave(cx);
    return !cx->failed;
}

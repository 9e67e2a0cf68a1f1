/* Functions that the host has asked for by name, and what each turns out to be for each class. */
#include "core/engine_state.h"
#include "runtime/freestanding.h"

enum { FIRST_BINDINGS = 4 };

typedef struct search {
    const char *declaration;
    chb_span name;
    const chb_function *named; /* any of that name */
    const chb_function *found;
    bool is_ambiguous;
} search;

static bool same_parameters(const chb_function *a, const chb_function *b) {
    if (a->parameter_count != b->parameter_count) return false;
    for (uint32_t i = a->flags & CHB_FUNCTION_METHOD ? 1 : 0; i < a->parameter_count; i++)
        if (!chb_type_same(a->parameters[i].type, b->parameters[i].type)) return false;
    return true;
}

static void search_among(search *self, const chb_function *const *functions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const chb_function *function = functions[i];
        if (function->flags & CHB_FUNCTION_CONSTRUCTOR || !chb_span_is(self->name, function->name)) continue;
        self->named = function;
        if (!chb_declaration_fits(self->declaration, function)) continue;
        if (!self->found) self->found = function;
        self->is_ambiguous |= !same_parameters(self->found, function);
    }
}

static void search_module(search *self, chb_engine *engine, chb_loaded_module *loaded) {
    const chb_module *module = loaded->module;
    const chb_registry *registry =
        module->function_count > CHB_SHORT_LIST ? chb_engine_module_registry(engine, loaded) : NULL;
    bool needs_all = true;
    const chb_function *only = registry ? chb_registry_global_function(registry, self->name, &needs_all) : NULL;
    search_among(self, needs_all ? module->functions : &only, needs_all ? module->function_count : only != NULL);
}

static search search_for(chb_engine *engine, const chb_callable_state *callable, const chb_type *type) {
    search self = {.declaration = callable->text, .name = chb_declared_name(callable->text)};
    if (callable->is_method) {
        for (const chb_type *owner = type; owner; owner = owner->parent)
            search_among(&self, owner->functions, owner->function_count);
        for (uint32_t i = 0; type->kind == CHB_KIND_INTERFACE && i < type->interface_count; i++)
            search_among(&self, type->interfaces[i].interface_type->functions,
                         type->interfaces[i].interface_type->function_count);
        if (self.found && type->kind == CHB_KIND_CLASS) self.found = chb_type_resolve(type, self.found);
        return self;
    }
    for (chb_loaded_module *loaded = engine->latest; loaded && !self.found; loaded = loaded->earlier)
        if (!loaded->is_hidden && (!*callable->module || chb_same_text(callable->module, loaded->module->name)))
            search_module(&self, engine, loaded);
    return self;
}

static chb_status explain(chb_engine *engine, const search *self, const chb_type *owner) {
    const int size = (int)self->name.size;
    const char *name = self->name.text;
    if (self->named)
        return chb_engine_misdeclared(engine, owner ? owner->name : NULL, self->found ? self->found : self->named,
                                      self->declaration, self->is_ambiguous);
    if (!owner) return chb_engine_fail(engine, CHB_ERROR_NOT_FOUND, "no function '%.*s' is loaded", size, name);
    return chb_engine_fail(engine, CHB_ERROR_NOT_FOUND, "'%s' has no method '%.*s'%s", owner->name, size, name,
                           chb_same_text(owner->provider, "lua") ? " whose parameters and result are annotated" : "");
}

static uint32_t shape_of(const chb_type *type, const chb_function *function) {
    if (!function || !function->invoke || type->guard || function->flags & CHB_FUNCTION_WAITS) return 0;
    const uint32_t first = function->flags & CHB_FUNCTION_METHOD ? 1 : 0;
    const chb_type *result = function->result.type;
    if (result && result->kind != CHB_KIND_VOID && !chb_type_is_number(result)) return 0;
    if (function->parameter_count - first > CHB_SHAPE_LONGEST || function->result.flags & CHB_BY_ADDRESS) return 0;
    uint32_t shape = 1;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_parameter *parameter = &function->parameters[i];
        if (parameter->flags & (CHB_BY_ADDRESS | CHB_OWNED | CHB_HIDDEN)) return 0;
        if (i < first) continue;
        if (!chb_type_is_number(parameter->type)) return 0;
        shape = shape << CHB_SHAPE_BITS | parameter->type->kind;
    }
    return shape;
}

static bool resize_bindings(chb_context *cx, chb_callable_state *callable, uint32_t capacity) {
    chb_binding *old = callable->bindings, *fresh = chb_host_reallocate(cx, NULL, 0, capacity * sizeof *fresh);
    if (!fresh) return false;
    memset(fresh, 0, capacity * sizeof *fresh);
    const uint32_t old_capacity = old ? callable->binding_mask + 1 : 0;
    callable->bindings = fresh;
    callable->binding_mask = capacity - 1;
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].type) *chb_binding_find(callable, old[i].type) = old[i];
    chb_host_reallocate(cx, old, old_capacity * sizeof *old, 0);
    return true;
}

chb_status chb_callable_bind(chb_engine *engine, chb_callable_state *callable, const chb_type *type, bool is_quiet,
                             chb_binding *binding) {
    *binding = *chb_binding_find(callable, type);
    if (binding->type) return CHB_OK;
    const search result = search_for(engine, callable, type);
    if (result.is_ambiguous || (!result.found && (result.named || !callable->is_optional)))
        return is_quiet ? CHB_ERROR_NOT_FOUND : explain(engine, &result, callable->is_method ? type : NULL);
    *binding = (chb_binding){type, result.found, shape_of(type, result.found)};
    /* Without memory for the cache, the next call searches again. */
    const uint32_t capacity = callable->binding_mask + 1;
    if (4 * callable->binding_count >= capacity && !resize_bindings(engine->context, callable, 2 * capacity))
        return CHB_OK;
    *chb_binding_find(callable, type) = *binding;
    callable->binding_count++;
    return CHB_OK;
}

void chb_callable_free(chb_engine *engine, chb_callable_state *callable) {
    if (callable->bindings)
        chb_host_reallocate(engine->context, callable->bindings, (callable->binding_mask + 1) * sizeof(chb_binding), 0);
    chb_host_reallocate(engine->context, callable, callable->size, 0);
}

static void link_callable(chb_engine *engine, uint32_t index) {
    chb_callable_state *callable = engine->callables[index - 1];
    uint32_t *bucket = &engine->buckets[callable->hash & (engine->bucket_count - 1)];
    callable->next_in_bucket = *bucket;
    *bucket = index;
}

static bool make_room(chb_engine *engine) {
    if (engine->callable_count == engine->callable_capacity) {
        void *grown =
            chb_engine_grow(engine, engine->callables, &engine->callable_capacity, sizeof(chb_callable_state *));
        if (!grown) return false;
        engine->callables = grown;
    }
    if (engine->callable_count < engine->bucket_count) return true;
    uint32_t *buckets = chb_engine_grow(engine, engine->buckets, &engine->bucket_count, sizeof *buckets);
    if (!buckets) return false;
    engine->buckets = memset(buckets, 0, engine->bucket_count * sizeof *buckets);
    for (uint32_t index = 1; index <= engine->callable_count; index++) link_callable(engine, index);
    return true;
}

static bool add_callable(chb_engine *engine, const chb_callable_state *wanted, const char *text) {
    if (!make_room(engine)) return false;
    const size_t text_size = strlen(text) + 1, module_size = strlen(wanted->module) + 1;
    const size_t size = sizeof *wanted + text_size + module_size;
    chb_callable_state *callable = chb_host_reallocate(engine->context, NULL, 0, size);
    if (!callable) return false;
    *callable = *wanted;
    callable->size = size;
    memcpy(callable->text, text, text_size);
    callable->module = memcpy(callable->text + text_size, wanted->module, module_size);
    if (!resize_bindings(engine->context, callable, FIRST_BINDINGS)) {
        chb_callable_free(engine, callable);
        return false;
    }
    engine->callables[engine->callable_count++] = callable;
    link_callable(engine, engine->callable_count);
    return true;
}

/* Null if there is no memory. */
static chb_callable intern(chb_engine *engine, const chb_callable_desc *desc) {
    const char *text = desc->method ? desc->method : desc->function;
    const char *module = desc->module && !desc->method ? desc->module : "";
    const chb_callable_state wanted = {.is_method = desc->method != NULL,
                                       .is_optional = desc->optional,
                                       .hash = chb_hash_text(chb_hash_text(0, module), text),
                                       .module = module};
    for (uint32_t index = engine->buckets ? engine->buckets[wanted.hash & (engine->bucket_count - 1)] : 0; index;) {
        const chb_callable_state *known = engine->callables[index - 1];
        if (known->hash == wanted.hash && known->is_method == wanted.is_method &&
            known->is_optional == wanted.is_optional && chb_same_text(known->text, text) &&
            chb_same_text(known->module, module))
            return (chb_callable){index};
        index = known->next_in_bucket;
    }
    return (chb_callable){add_callable(engine, &wanted, text) ? engine->callable_count : 0};
}

chb_status chb_engine_resolve(chb_engine *engine, const chb_callable_desc *desc, chb_callable *out) {
    *out = (chb_callable){0};
    if (!desc->function == !desc->method)
        return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "chb_callable_desc needs either a function or a method");
    if (desc->function && desc->class_name)
        return chb_engine_fail(engine, CHB_ERROR_ARGUMENT, "a class_name goes with a method, not with a function");
    const chb_type *type = desc->function ? &chb_void_type : NULL;
    const chb_registry *scope;
    chb_status status = desc->module ? chb_engine_scope(engine, desc->module, &scope) : CHB_OK;
    if (status == CHB_OK && desc->class_name)
        status = chb_engine_require_type(engine, desc->module, desc->class_name, &type);
    if (status != CHB_OK) return status;
    const chb_callable callable = intern(engine, desc);
    if (!callable.index) return chb_engine_lacks_memory(engine);
    chb_binding binding;
    if (type) status = chb_callable_bind(engine, engine->callables[callable.index - 1], type, false, &binding);
    if (status == CHB_OK) *out = callable;
    return status;
}

const chb_function *chb_callable_function(chb_engine *engine, chb_callable callable, chb_instance self) {
    if (callable.index - 1 >= engine->callable_count) return NULL;
    chb_callable_state *state = engine->callables[callable.index - 1];
    const chb_type *type = state->is_method ? chb_instance_class(engine, self) : &chb_void_type;
    chb_binding binding;
    return type && chb_callable_bind(engine, state, type, true, &binding) == CHB_OK ? binding.function : NULL;
}

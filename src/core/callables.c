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

static search search_for(const chb_engine *engine, const chb_callable_state *callable, const chb_type *type) {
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
    for (const chb_loaded_module *loaded = engine->latest; loaded && !self.found; loaded = loaded->earlier)
        if (!loaded->is_hidden && (!*callable->module || chb_same_text(callable->module, loaded->module->name)))
            search_among(&self, loaded->module->functions, loaded->module->function_count);
    return self;
}

static chb_status explain(chb_engine *engine, const search *self, const char *owner) {
    const int size = (int)self->name.size;
    const char *name = self->name.text, *joint = owner ? "::" : "";
    if (!self->named && owner)
        return chb_engine_fail(engine, CHB_ERROR_NOT_FOUND, "'%s' has no method '%.*s'", owner, size, name);
    if (!self->named) return chb_engine_fail(engine, CHB_ERROR_NOT_FOUND, "no function '%.*s' is loaded", size, name);
    if (!owner) owner = "";
    if (self->is_ambiguous)
        return chb_engine_fail(engine, CHB_ERROR_ARGUMENT,
                               "'%s%s%.*s' has overloads; choose one with a declaration, such as \"void %.*s(int)\"",
                               owner, joint, size, name, size, name);
    return chb_engine_fail(engine, CHB_ERROR_TYPE, "'%s%s%.*s' is not declared as `%s`", owner, joint, size, name,
                           self->declaration);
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
        return is_quiet ? CHB_ERROR_NOT_FOUND : explain(engine, &result, callable->is_method ? type->name : NULL);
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

static bool add_callable(chb_engine *engine, const chb_callable_state *wanted, const char *text) {
    if (engine->callable_count == engine->callable_capacity) {
        void *grown =
            chb_engine_grow(engine, engine->callables, &engine->callable_capacity, sizeof(chb_callable_state *));
        if (!grown) return false;
        engine->callables = grown;
    }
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
    return true;
}

static chb_status intern(chb_engine *engine, const chb_callable_desc *desc, uint32_t *index) {
    const char *text = desc->method ? desc->method : desc->function;
    const chb_callable_state wanted = {.is_method = desc->method != NULL,
                                       .is_optional = desc->optional,
                                       .hash = chb_hash_text(0, text),
                                       .module = desc->module && !desc->method ? desc->module : ""};
    for (*index = 0; *index < engine->callable_count; ++*index) {
        const chb_callable_state *known = engine->callables[*index];
        if (known->hash == wanted.hash && known->is_method == wanted.is_method &&
            known->is_optional == wanted.is_optional && chb_same_text(known->text, text) &&
            chb_same_text(known->module, wanted.module))
            return CHB_OK;
    }
    return add_callable(engine, &wanted, text) ? CHB_OK : chb_engine_lacks_memory(engine);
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
    uint32_t index = 0;
    if (status == CHB_OK) status = intern(engine, desc, &index);
    chb_binding binding;
    if (status == CHB_OK && type) status = chb_callable_bind(engine, engine->callables[index], type, false, &binding);
    if (status == CHB_OK) out->index = index + 1;
    return status;
}

const chb_function *chb_callable_function(chb_engine *engine, chb_callable callable, chb_instance self) {
    if (callable.index - 1 >= engine->callable_count) return NULL;
    chb_callable_state *state = engine->callables[callable.index - 1];
    const chb_type *type = state->is_method ? chb_instance_class(engine, self) : &chb_void_type;
    chb_binding binding;
    return type && chb_callable_bind(engine, state, type, true, &binding) == CHB_OK ? binding.function : NULL;
}

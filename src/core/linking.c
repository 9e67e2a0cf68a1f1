/* Joins translated scripts to a host, after checking that it still declares what they were translated against. */
#include "core/engine_state.h"
#include "runtime/freestanding.h"

static uint32_t add_number(uint32_t hash, uint32_t number) {
    hash = (hash ^ number) * 0x9E3779B1u;
    return hash ^ hash >> 15;
}

static uint32_t add_use(uint32_t hash, const chb_type *type, uint32_t flags) {
    return add_number(chb_hash_text(hash, type ? type->name : "void"), flags);
}

uint32_t chb_function_fingerprint(const chb_function *function) {
    uint32_t hash = add_number(add_number(chb_hash_text(0, function->name), function->flags), function->slot);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const chb_parameter *parameter = &function->parameters[i];
        hash = chb_hash_text(add_use(hash, parameter->type, parameter->flags), parameter->default_text);
    }
    return add_use(hash, function->result.type, function->result.flags);
}

uint32_t chb_global_fingerprint(const chb_field *global) {
    uint32_t hash = add_use(chb_hash_text(0, global->name), global->type, global->flags);
    for (uint32_t i = 0; !global->owner && chb_field_is_constant(global) && i < global->type->size; i++)
        hash = add_number(hash, ((const unsigned char *)global->default_value)[i]);
    return hash;
}

/* With headers, translated code takes the layout from them, so the build machine's does not matter. */
uint32_t chb_type_fingerprint(const chb_module *module, const chb_type *type) {
    const bool has_layout = !module->header_count;
    uint32_t hash = add_use(add_number(0, type->kind), type->parent, type->flags);
    hash = add_number(add_number(hash, type->vtable_count), type->interface_count);
    hash = add_number(hash, (type->release != NULL) + 2 * (type->guard != NULL) + 4 * (type->destructor != NULL));
    if (has_layout) hash = add_number(add_number(hash, type->size), type->alignment);
    for (uint32_t i = 0; i < type->field_count; i++) {
        hash = add_number(hash, chb_global_fingerprint(&type->fields[i]));
        if (has_layout) hash = add_number(hash, type->fields[i].offset);
    }
    for (uint32_t i = 0; i < type->enumerator_count; i++)
        hash = add_number(chb_hash_text(hash, type->enumerators[i].name), (uint32_t)type->enumerators[i].value);
    if (type->resolve) hash = add_number(hash, chb_type_fingerprint(module, type->resolve->result.type));
    if (type->kind == CHB_KIND_INTERFACE) hash = add_number(hash, type->function_count);
    return type->signature ? add_number(hash, chb_function_fingerprint(type->signature)) : hash;
}

enum { HOOK_COUNT = 11 };

uint32_t chb_type_linked_count(const chb_type *type) { return type->function_count + HOOK_COUNT; }

const chb_function *chb_type_linked_function(const chb_type *type, uint32_t index) {
    if (index < type->function_count) return type->functions[index];
    const chb_function *const hooks[HOOK_COUNT] = {type->signature, type->create,  type->initialise, type->destructor,
                                                   type->assign,    type->compare, type->equals,     type->guard,
                                                   type->resolve,   type->to_key,  type->from_key};
    const chb_function *hook = hooks[index - type->function_count];
    /* An inherited one is its parent's. */
    return hook && hook->owner && hook->owner != type ? NULL : hook;
}

typedef struct linker {
    const chb_module *module;
    const chb_type *type; /* the latest one that was found */
    uint32_t cursors[4];  /* searches go on from the last match, so an unchanged host takes linear time */
    bool has_name;        /* the last search met the name, with another fingerprint */
} linker;

static uint32_t candidate_count(const linker *self, const chb_import *import) {
    if (import->is_member) return chb_type_linked_count(self->type);
    if (import->kind == CHB_IMPORT_TYPE) return self->module->type_count;
    return import->kind == CHB_IMPORT_GLOBAL ? self->module->global_count : self->module->function_count;
}

static bool matches(linker *self, const chb_import *import, uint32_t index, const chb_function **function) {
    const chb_module *module = self->module;
    const char *name;
    uint32_t fingerprint;
    if (import->kind == CHB_IMPORT_TYPE) {
        self->type = module->types[index];
        name = self->type->name;
        fingerprint = chb_type_fingerprint(module, self->type);
    } else if (import->kind == CHB_IMPORT_GLOBAL) {
        name = module->globals[index].name;
        fingerprint = chb_global_fingerprint(&module->globals[index]);
    } else {
        *function = import->is_member ? chb_type_linked_function(self->type, index) : module->functions[index];
        if (!*function) return false;
        name = (*function)->name ? (*function)->name : "";
        fingerprint = chb_function_fingerprint(*function);
    }
    if (!chb_same_text(name, import->name)) return false;
    self->has_name = true;
    return fingerprint == import->fingerprint;
}

static bool find(linker *self, const chb_import *import, const chb_function **function) {
    uint32_t *cursor = &self->cursors[import->is_member ? 3 : import->kind];
    const uint32_t count = candidate_count(self, import);
    self->has_name = false;
    for (uint32_t i = 0; i < count; i++)
        if (matches(self, import, (*cursor)++ % count, function)) return true;
    return false;
}

/* In a reload, the engine still has the last version of those that come with the scripts. */
static const chb_module *imported_module(chb_engine *engine, const chb_scripts *scripts, const char *name) {
    for (uint32_t i = 0; i < scripts->reflected_count; i++)
        if (chb_same_text(scripts->reflected[i]->name, name)) return scripts->reflected[i];
    return chb_engine_find_module(engine, name);
}

static chb_status link_all(chb_engine *engine, const chb_scripts *scripts, const chb_function **linked) {
    linker self = {0};
    for (uint32_t i = 0; i < scripts->import_count; i++) {
        const chb_import *import = &scripts->imports[i];
        if (!(self.module = imported_module(engine, scripts, import->module)))
            return chb_engine_fail(engine, CHB_ERROR_LOAD, "the scripts '%s' need the module '%s'; add it first",
                                   scripts->module->name, import->module);
        linked[i] = NULL;
        if (find(&self, import, &linked[i])) continue;
        return chb_engine_fail(engine, CHB_ERROR_LOAD,
                               "'%s%s%s' %s since the scripts '%s' were translated; write the registry dump again, and "
                               "rebuild",
                               import->is_member ? self.type->name : "", import->is_member ? "::" : "", import->name,
                               self.has_name ? "has changed" : "has been removed", scripts->module->name);
    }
    return CHB_OK;
}

chb_status chb_engine_link(chb_engine *engine, const chb_scripts *scripts, chb_loaded_module *loaded) {
    chb_status status;
    const size_t size = scripts->import_count * sizeof(chb_function *);
    const chb_function **linked = size ? chb_host_reallocate(engine->context, NULL, 0, size) : NULL;
    if (size && !linked) return chb_engine_lacks_memory(engine);
    if (linked && (status = link_all(engine, scripts, linked)) != CHB_OK) {
        chb_host_reallocate(engine->context, linked, size, 0);
        return status;
    }
    *loaded = (chb_loaded_module){.module = scripts->module,
                                  .is_script = true,
                                  .scripts = linked ? scripts : NULL,
                                  .linked = linked,
                                  .reflected = scripts->reflected,
                                  .reflected_count = scripts->reflected_count};
    return CHB_OK;
}

chb_status chb_scripts_link(chb_engine *engine, const chb_scripts *scripts, chb_loading loading) {
    (void)loading;
    chb_loaded_module loaded;
    chb_status status = chb_engine_check_name_is_free(engine, scripts->module->name);
    if (status == CHB_OK) status = chb_engine_link(engine, scripts, &loaded);
    return status == CHB_OK ? chb_engine_attach(engine, loaded) : status;
}

void chb_invoke_import(chb_context *cx, const chb_function *function, const chb_slot *arguments, void *result) {
    const chb_loaded_module *loaded = cx->engine->latest;
    while (loaded->module != function->module) loaded = loaded->earlier;
    const chb_function *real = loaded->linked[(const chb_import *)function->code - loaded->scripts->imports];
    real->invoke(cx, real, arguments, result);
}

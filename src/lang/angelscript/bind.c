#include "lang/angelscript/bind.h"

#include <cherub/object.h>

enum { MAX_USED_FIELDS = 1 << 16 };

void as_bind_error(as_binder *b, chb_location location, const char *format, ...) {
    chb_text message = {.arena = b->arena};
    va_list arguments;
    va_start(arguments, format);
    chb_text_format_list(&message, format, arguments);
    va_end(arguments);
    if (!location.file && b->unit->files.count) location.file = b->unit->files.items[0]->path;
    chb_diagnose_error(b->unit->diagnostics, location, "%s", message.data);
    b->has_failed = true;
}

static bool is_dummy(const saved_field *global) { return strstr(global->name, AS_STUB_SUFFIX); }

static void define_globals(as_binder *b) {
    as_program *program = b->program;
    chb_module *module = program->module->descriptor;
    program->spare_globals = b->saved->used_functions.count;
    module->globals = program->globals =
        NEW_ARRAY(b->arena, chb_field, b->saved->globals.count + program->spare_globals);
    FOR_EACH (i, b->saved->globals) {
        const saved_field *saved = &b->saved->globals.items[i];
        if (is_dummy(saved) || chb_map_get_text(&b->unit->imports->variables_by_name, saved->name)) {
            if (saved->initialiser) as_bind_stub(b, saved->initialiser, NULL);
            continue;
        }
        chb_field *global = &program->globals[module->global_count++];
        as_place_field(b, global, saved, &module->globals_size);
        global->metadata = as_metadata(b, chb_map_get_text(&b->unit->declared, saved->name), saved->name);
        if (saved->initialiser)
            as_define_function(b, saved->initialiser,
                               chb_arena_format(b->arena, "initialise_%s", as_bare_name(saved->name)),
                               chb_arena_format(b->arena, AS_INITIALISER_TITLE "%s", saved->name));
    }
}

static void define_functions(as_binder *b) {
    LIST(const chb_function *) listed = {0};
    saved_functions lambdas = {0};
    FOR_EACH (i, b->saved->functions) {
        saved_function *function = b->saved->functions.items[i];
        if (!function->body || function->binding) continue;
        const as_origin *origin = as_origin_of(b->unit, function->body->place);
        if (origin) {
            as_bind_stub(b, function, origin->function);
        } else if (function->name[0] == '$') {
            APPEND(b->arena, lambdas, function);
        } else {
            const char *name = as_qualify(b->arena, function->space, function->name);
            APPEND(b->arena, listed, as_define_function(b, function, name, name));
        }
    }
    as_define_lambdas(b, lambdas);
    b->program->module->descriptor->functions = listed.items;
    b->program->module->descriptor->function_count = listed.count;
}

static void bind_bodies(as_binder *b) {
    const saved_module *saved = b->saved;
    if (saved->used_fields.count > MAX_USED_FIELDS) {
        as_bind_error(b, (chb_location){0}, "the scripts use %u pairs of class and field, and the compiler can save %d",
                      saved->used_fields.count, MAX_USED_FIELDS);
        return;
    }
    b->callees = NEW_ARRAY(b->arena, const as_callee *, saved->used_functions.count);
    b->used_fields = NEW_ARRAY(b->arena, const chb_field *, saved->used_fields.count);
    chb_map bound = {0};
    FOR_EACH (i, b->bodies) {
        as_function *function = as_bind_body(b, b->bodies.items[i]);
        APPEND(b->arena, b->program->functions, function);
        if (!*b->bodies.items[i]->name) chb_map_set_pointer(b->arena, &bound, b->bodies.items[i], function);
    }
    FOR_EACH (i, saved->globals) {
        as_function *initialiser = chb_map_get_pointer(&bound, saved->globals.items[i].initialiser);
        if (initialiser) APPEND(b->arena, b->program->initialisers, initialiser);
    }
}

/* A funcdef that nothing uses is still one of the program's types. */
static void bind_funcdefs(as_binder *b) {
    FOR_EACH (i, b->saved->funcdefs) as_bind_type(b, b->saved->funcdefs.items[i]);
}

static as_program *create_program(as_unit *unit) {
    as_program *program = NEW(unit->arena, as_program);
    ir_module *module = program->module = NEW(unit->arena, ir_module);
    module->arena = unit->arena;
    module->descriptor = NEW(unit->arena, chb_module);
    module->descriptor->name = unit->options.module_name ? unit->options.module_name : "scripts";
    module->imports = unit->options.imports;
    module->import_count = unit->options.import_count;
    return program;
}

as_program *as_bind(as_unit *unit, const saved_module *saved) {
    as_binder b = {.unit = unit, .arena = unit->arena, .saved = saved, .program = create_program(unit)};
    as_index_functions(&b);
    if (b.has_failed) return NULL;
    as_index_positions(&b);
    as_declare_types(&b);
    FOR_EACH (i, saved->classes) as_define_class(&b, saved->classes.items[i]);
    bind_funcdefs(&b);
    define_globals(&b);
    define_functions(&b);
    if (!b.has_failed) as_check_ids(&b);
    if (!b.has_failed && !unit->only_declares) bind_bodies(&b);
    if (b.has_failed) return NULL;

    ir_module *module = b.program->module;
    module->descriptor->types = b.listed_types.items;
    module->descriptor->type_count = b.listed_types.count;
    chb_types_find_cyclic(module->types.items, module->types.count,
                          NEW_ARRAY(b.arena, uint32_t, CHB_CYCLIC_SCRATCH(module->types.count)));
    return b.program;
}

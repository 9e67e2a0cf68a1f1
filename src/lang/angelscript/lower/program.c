/* What lowering decides for the program as a whole: who owns the arguments of a call, and how the module starts. */
#include "lang/angelscript/lower/lower.h"

#include <cherub/runtime.h>
#include <string.h>

static bool is_declared_by_script(const chb_type *type) {
    while (type->kind == CHB_KIND_ARRAY) type = type->element;
    return !type->symbol;
}

/* In AngelScript a callee owns what it takes by value. That matters only where a script could see the release, and
 * everything else is lent. The rule looks at types alone, so that all overrides and all handles agree; and it leaves
 * out the types that C can name, so that an override of a C event agrees with C. */
static void decide_ownership(program_lowering *whole, const chb_function *function, const as_callee *signature) {
    if (!function || function->symbol) return;
    chb_function *descriptor = (chb_function *)function;
    chb_parameter *parameters = (chb_parameter *)function->parameters + (function->flags & CHB_FUNCTION_METHOD ? 1 : 0);
    /* A reference to an object is returned as a handle, so that nothing can free it on its way to the caller. */
    if (chb_type_is_object(function->result.type) && !(function->result.flags & CHB_BY_ADDRESS))
        descriptor->result.flags |= CHB_OWNED;
    /* The reference that is returned may point into an argument. */
    if (signature->result.is_reference) return;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const chb_type *type = parameters[i].type;
        if (signature->parameters[i].direction == AS_BY_VALUE && chb_type_is_object(type) &&
            is_declared_by_script(type) && ir_is_observed(&whole->observed, type))
            parameters[i].flags |= CHB_OWNED;
    }
}

static void decide_all_ownership(program_lowering *whole) {
    const as_program *program = whole->program;
    FOR_EACH (i, program->functions) {
        const as_function *function = program->functions.items[i];
        decide_ownership(whole, function->descriptor, &function->signature);
        /* An interface's methods have no code, and show only where they are called. */
        FOR_EACH (at, function->instructions) {
            const as_instruction *in = &function->instructions.items[at];
            if (in->callee && in->callee->kind == AS_CALL_FUNCTION &&
                (in->callee->function->flags & CHB_FUNCTION_EVENT))
                decide_ownership(whole, in->callee->function, in->callee);
        }
    }
    FOR_EACH (i, program->module->types) {
        const as_callee *signature = chb_map_get_pointer(&program->signatures, program->module->types.items[i]);
        if (signature) decide_ownership(whole, signature->function, signature);
    }
}

static void add_guard(program_lowering *whole, const chb_type *interface_type, const chb_function *guard) {
    guard_list *guards = chb_map_get_pointer(&whole->guards, interface_type);
    if (!guards)
        chb_map_set_pointer(whole->arena, &whole->guards, interface_type, guards = NEW(whole->arena, guard_list));
    FOR_EACH (i, *guards)
        if (guards->items[i] == guard) return;
    APPEND(whole->arena, *guards, guard);
}

static void survey_types(program_lowering *whole) {
    const ir_module *module = whole->program->module;
    FOR_EACH (i, module->types) {
        const chb_type *type = module->types.items[i];
        if (type->parent) chb_map_set_pointer(whole->arena, &whole->parents, type->parent, type);
        for (uint32_t n = 0; type->guard && n < type->interface_count; n++)
            add_guard(whole, type->interfaces[n].interface_type, type->guard);
    }
    for (uint32_t i = 0; i < chb_string_type.function_count; i++) {
        const chb_function *function = chb_string_type.functions[i];
        if (strcmp(function->name, "opIndex") == 0 && (function->result.flags & CHB_CONST))
            whole->read_character = function;
    }
}

static void add_call(chb_arena *arena, ir_function *function, const chb_function *callee, const ir_operand *arguments,
                     const chb_site *site) {
    ir_instruction call = ir_make(arena, IR_CALL, NULL, callee->parameter_count, arguments);
    call.callee = callee;
    call.site = site;
    call.handler = function->blocks.items[1];
    APPEND(arena, function->blocks.items[0]->instructions, call);
}

static void create_function_handles(program_lowering *whole, ir_function *function, chb_arena *scratch) {
    const chb_module *module = whole->program->module->descriptor;
    const chb_field *globals = module->globals + module->global_count - whole->handled_functions.count;
    ir_block *body = function->blocks.items[0];
    FOR_EACH (i, whole->handled_functions) {
        const chb_type *type = globals[i].type;
        ir_operand arguments[] = {ir_type_operand(type), ir_constant(IR_FUNCTION, &chb_function_type),
                                  ir_zero(&chb_object_type)};
        arguments[1].function = whole->handled_functions.items[i];
        add_call(scratch, function, &chb_delegate_create_function, arguments, function->site);
        ir_operand made =
            ir_local(function, ir_add_variable(scratch, function, (ir_variable){.type = type, .is_owner = true}));
        ir_terminator(body)->result = made;
        ir_instruction store = ir_make_store(
            scratch, IR_INIT, ir_field_of(scratch, ir_constant(IR_GLOBAL, NULL), &globals[i]), ir_taken(made));
        store.site = function->site;
        APPEND(scratch, body->instructions, store);
    }
}

static void add_initialise(program_lowering *whole, chb_arena *scratch) {
    const as_program *program = whole->program;
    if (!program->initialisers.count && !whole->handled_functions.count) return;
    chb_function *descriptor = NEW(whole->arena, chb_function);
    *descriptor = (chb_function){
        .name = "initialise globals", .module = program->module->descriptor, .result.type = &chb_void_type};
    program->module->descriptor->initialise = descriptor;
    chb_site *site = chb_arena_copy(whole->arena, program->functions.items[0]->site, sizeof *site);
    site->function = descriptor->name;

    ir_function *function = ir_add_function(program->module, descriptor, site);
    ir_block *body = ir_add_block(scratch, function), *unwind = ir_add_block(scratch, function);
    unwind->is_cold = true;
    create_function_handles(whole, function, scratch);
    FOR_EACH (i, program->initialisers) {
        const as_function *initialiser = program->initialisers.items[i];
        chb_site *call_site = chb_arena_copy(whole->arena, initialiser->site, sizeof *site);
        call_site->function = descriptor->name;
        add_call(scratch, function, initialiser->descriptor, NULL, call_site);
    }
    APPEND(scratch, body->instructions, ir_make(scratch, IR_RETURN, NULL, 0, NULL));
    APPEND(scratch, unwind->instructions, ir_make(scratch, IR_UNWIND, NULL, 0, NULL));
    ir_terminator(body)->site = ir_terminator(unwind)->site = site;
    ir_accept(program->module, function, &whole->observed, scratch);
}

bool as_lower(as_program *program, chb_diagnostics *diagnostics) {
    chb_arena *arena = program->module->arena, scratch = {0};
    program_lowering whole = {.program = program,
                              .diagnostics = diagnostics,
                              .arena = arena,
                              .observed = ir_find_observed(program->module, arena)};
    survey_types(&whole);
    decide_all_ownership(&whole);
    bool succeeded = true;
    /* Wrappers join the list as it is walked. */
    FOR_EACH (i, program->functions) {
        if (program->functions.items[i]->is_foreign) continue;
        succeeded &= as_lower_function(&whole, program->functions.items[i], &scratch);
        chb_arena_reset(&scratch);
    }
    if (succeeded) add_initialise(&whole, &scratch);
    chb_arena_free(&scratch);
    return succeeded;
}

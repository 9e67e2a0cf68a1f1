/* Function handles. Each names a script function, so one that is written in C gets a wrapper. */
#include "lang/angelscript/lower/lower.h"

static void add(as_function *wrapper, chb_arena *arena, as_opcode op, int32_t a) {
    APPEND(arena, wrapper->instructions, (as_instruction){.op = op, .a = a, .site = wrapper->site});
}

static void write_forwarding_code(as_function *wrapper, const as_callee *callee, chb_arena *arena) {
    int32_t hidden = (callee->owner != NULL) + as_returns_on_stack(callee), slot_number = -hidden;
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        slot_number -= as_is_wide(&callee->parameters[i].type) ? 2 : 1;
    for (uint32_t i = callee->parameter_count; i-- > 0;) {
        const as_type *type = &callee->parameters[i].type;
        slot_number += as_is_wide(type) ? 2 : 1;
        bool is_number = chb_type_is_number(type->type) && !type->is_reference;
        add(wrapper, arena, as_is_wide(type) ? AS_PshV8 : is_number ? AS_PshV4 : AS_PshVPtr, slot_number);
    }
    while (hidden-- > 0) add(wrapper, arena, AS_PshVPtr, -hidden);
    add(wrapper, arena, AS_CALLINTF, 0);
    wrapper->instructions.items[wrapper->instructions.count - 1].callee = callee;
    add(wrapper, arena, AS_RET, 0);
}

static chb_function *describe_wrapper(const as_callee *callee, const chb_function *signature, chb_arena *arena) {
    uint32_t receivers = callee->owner != NULL;
    chb_parameter *parameters = NEW_ARRAY(arena, chb_parameter, signature->parameter_count + receivers);
    if (receivers) parameters[0] = (chb_parameter){"this", callee->owner, 0, NULL};
    for (uint32_t i = 0; i < signature->parameter_count; i++) parameters[receivers + i] = signature->parameters[i];
    chb_function *descriptor = NEW(arena, chb_function);
    *descriptor = (chb_function){.name = callee->name,
                                 .metadata = callee->kind == AS_CALL_FUNCTION ? callee->function->metadata : NULL,
                                 .parameters = parameters,
                                 .parameter_count = signature->parameter_count + receivers,
                                 .result = signature->result,
                                 .flags = receivers ? CHB_FUNCTION_METHOD : 0};
    return descriptor;
}

static bool needs_wrapper(const lowering *l, const as_callee *callee) {
    if (callee->kind != AS_CALL_FUNCTION || callee->function->symbol) return true;
    const chb_type *owner = callee->owner;
    if (!owner) return false;
    /* An override may be written in C, and a guard must run at each call. */
    for (const chb_type *base = owner; base; base = base->parent)
        if (base->symbol) return true;
    return chb_map_get_pointer(&l->whole->guards, owner) != NULL;
}

const chb_function *as_delegate_target(lowering *l, const as_callee *callee, const chb_type *delegate) {
    if (!needs_wrapper(l, callee)) return callee->function;
    program_lowering *whole = l->whole;
    as_function *wrapper = chb_map_get_pointer(&whole->wrappers, callee);
    if (wrapper) return wrapper->descriptor;

    wrapper = NEW(whole->arena, as_function);
    wrapper->descriptor = describe_wrapper(callee, delegate->signature, whole->arena);
    wrapper->descriptor->module = whole->program->module->descriptor;
    wrapper->signature = *callee;
    wrapper->signature.is_stub = true;
    const chb_site site = {chb_arena_format(whole->arena, "%s (handle)", callee->name), as_current(l)->site->file,
                           as_current(l)->site->line, NULL};
    wrapper->site = chb_arena_copy(whole->arena, &site, sizeof site);
    write_forwarding_code(wrapper, callee, whole->arena);
    chb_map_set_pointer(whole->arena, &whole->wrappers, callee, wrapper);
    APPEND(whole->arena, whole->program->functions, wrapper);
    return wrapper->descriptor;
}

/* A plain function has one delegate in each engine, so that taking its handle allocates nothing and `is` works. */
ir_operand as_function_handle(lowering *l, const as_callee *callee, const chb_type *delegate) {
    program_lowering *whole = l->whole;
    if (!delegate || delegate->kind != CHB_KIND_DELEGATE)
        return as_refuse(l, "a function is used where no funcdef is expected"), ir_zero(&chb_object_type);
    const chb_function *function = as_delegate_target(l, callee, delegate);
    chb_field *global = chb_map_get_pointer(&whole->function_handles, function);
    if (!global) {
        chb_module *module = whole->program->module->descriptor;
        const uint32_t size = (uint32_t)sizeof(chb_object *), offset = (module->globals_size + size - 1) / size * size;
        global = &whole->program->globals[module->global_count++];
        *global = (chb_field){.name = chb_arena_format(whole->arena, "handle of %s", function->name),
                              .type = delegate,
                              .flags = CHB_HANDLE | CHB_HIDDEN,
                              .offset = offset};
        module->globals_size = offset + size;
        chb_map_set_pointer(whole->arena, &whole->function_handles, function, global);
        APPEND(whole->arena, whole->handled_functions, function);
    }
    const entry address = as_entry(ENTRY_PLACE, ir_field_of(l->arena, ir_constant(IR_GLOBAL, NULL), global));
    return as_object_of(l, &address, NULL);
}

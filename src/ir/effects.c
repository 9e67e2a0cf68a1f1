/* Which references in memory an instruction, or a whole function, may overwrite. */
#include "ir/calls.h"

/* By name and not by address, so that the same program always gives the same code. */
static ir_locations location_named(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) hash = hash * 31 + (unsigned char)*name;
    return (ir_locations)1 << (hash * 0x9e3779b1U >> 26);
}

static ir_locations elements_of(const chb_type *array) {
    return chb_type_is_counted(array->element) ? location_named(array->name) : 0;
}

ir_locations ir_location_of(const ir_function *function, const ir_operand *place) {
    if (!ir_is_in_memory(place) || !chb_type_is_counted(place->type)) return 0;
    if (place->kind == IR_ELEMENT) return elements_of(function->variables.items[place->variable].type);
    if (place->kind != IR_POINTED) return location_named(ir_root_field(place)->name);
    /* A parameter points at a variable of some caller, but a function can return any address. */
    return place->variable < function->descriptor->parameter_count ? location_named("") : IR_ALL_LOCATIONS;
}

static bool holds_objects_by_value(const ir_calls *calls, const chb_type *type) {
    if (type->kind != CHB_KIND_ARRAY) return calls->containers_copy_objects && type->visit;
    const uint32_t inert = CHB_TYPE_RECORD | CHB_TYPE_PLAIN;
    if ((type->element->flags & inert) == inert) return false;
    if (chb_type_is_object(type->element) && !(type->element_flags & CHB_HANDLE))
        return type->element->kind != CHB_KIND_ARRAY || chb_type_is_counted(type->element->element);
    return holds_objects_by_value(calls, type->element);
}

static ir_effects effects_of_c_call(const ir_calls *calls, const ir_instruction *call) {
    uint32_t flags = call->callee->flags;
    if (!(flags & (CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED))) return (ir_effects){IR_ALL_LOCATIONS, true};
    ir_effects effects = {.runs_hooks = flags & (CHB_FUNCTION_DROPS | CHB_FUNCTION_USES_HOOKS)};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const ir_operand *operand = &call->operands[i];
        const chb_type *type = operand->kind == IR_TYPE ? operand->described_type : operand->type;
        if ((flags & CHB_FUNCTION_DROPS) && operand->type->kind == CHB_KIND_ARRAY)
            effects.overwritten |= elements_of(type);
        if ((flags & CHB_FUNCTION_USES_HOOKS) && holds_objects_by_value(calls, type))
            effects.overwritten = IR_ALL_LOCATIONS;
    }
    return effects;
}

/* Without those of a callee that is a script. */
static ir_effects own_effects(ir_calls *calls, const ir_observed *observed, const ir_function *function,
                              const ir_instruction *instruction) {
    ir_effects effects = {0};
    if (instruction->op == IR_NEW) effects.runs_hooks = instruction->type->flags & CHB_TYPE_CYCLIC;
    if (instruction->op == IR_ASSIGN || instruction->op == IR_DROP)
        effects = (ir_effects){ir_location_of(function, &instruction->result),
                               ir_is_observed(observed, instruction->result.type)};
    if (!ir_is_call(instruction)) return effects;
    if (instruction->op == IR_CALL && instruction->callee->symbol) effects = effects_of_c_call(calls, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (ir_changes_operand(instruction, i))
            effects.overwritten |= ir_location_of(function, &instruction->operands[i]);
    return effects;
}

static void add_effects(ir_effects *effects, ir_effects more) {
    effects->overwritten |= more.overwritten;
    effects->runs_hooks |= more.runs_hooks;
}

static bool passes_object_by_value(const ir_instruction *call) {
    for (uint32_t i = 0; call->op == IR_CALL && i < call->callee->parameter_count; i++)
        if (call->callee->parameters[i].type == &chb_any_type &&
            chb_type_is_object(call->operands[i + 1].described_type) && !(call->operands[i + 2].bits & CHB_HANDLE))
            return true;
    return false;
}

static void find_own_effects(ir_calls *calls, const ir_observed *observed, ir_node *node) {
    const ir_function *function = node->function;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INSTRUCTION (instruction, block)
            add_effects(&node->effects, own_effects(calls, observed, function, instruction));
    /* Later passes release variables where the IR does not say so yet. */
    FOR_EACH (id, function->variables)
        node->effects.runs_hooks |= ir_is_observed(observed, function->variables.items[id].type);
}

static void add_hooks(ir_calls *calls, const chb_type *type) {
    const chb_function *const hooks[] = {type->destructor, type->compare, type->equals};
    for (size_t i = 0; i < CHB_COUNT(hooks); i++) {
        if (!hooks[i] || (hooks[i]->flags & (CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED))) continue;
        const ir_function *body = ir_body_of(calls->module, hooks[i]);
        calls->overwritten_by_hooks |= body ? calls->functions[body->id].effects.overwritten : IR_ALL_LOCATIONS;
    }
}

void ir_find_effects(ir_calls *calls, const ir_observed *observed) {
    const ir_module *module = calls->module;
    FOR_EACH (id, module->functions)
        IR_EACH_BLOCK (block, module->functions.items[id])
            IR_EACH_INSTRUCTION (instruction, block)
                calls->containers_copy_objects |= passes_object_by_value(instruction);

    for (uint32_t first = 0, end = 0; first < calls->order.count; first = end) {
        ir_effects effects = {0};
        for (; end < calls->order.count && calls->order.items[end]->group == calls->order.items[first]->group; end++) {
            ir_node *node = calls->order.items[end];
            if (node->function) find_own_effects(calls, observed, node);
            add_effects(&effects, node->effects);
            FOR_EACH (i, node->callees) add_effects(&effects, node->callees.items[i]->effects);
        }
        for (uint32_t i = first; i < end; i++) calls->order.items[i]->effects = effects;
    }

    FOR_EACH (i, module->types) add_hooks(calls, module->types.items[i]);
    for (uint32_t m = 0; m < module->import_count; m++)
        for (uint32_t i = 0; i < module->imports[m]->type_count; i++) add_hooks(calls, module->imports[m]->types[i]);
}

ir_locations ir_overwritten_by(const ir_pass *pass, const ir_instruction *instruction) {
    ir_effects effects = own_effects(pass->calls, pass->observed, pass->function, instruction);
    const ir_node *callee = ir_is_call(instruction) ? ir_callee_of(pass->calls, instruction) : NULL;
    if (callee) add_effects(&effects, callee->effects);
    return effects.overwritten | (effects.runs_hooks ? pass->calls->overwritten_by_hooks : 0);
}

/* Functions. Lua calls one with the parts of its values as parameters, and with addresses for all parts of the results
 * but the first. One that the registry declares is lowered a second time, behind that descriptor. */
#include "lang/lua/typed/lowering.h"
#include "lang/lua/words.h"

enum { MOST_PARAMETERS = 200, DEEPEST_NESTING = 150, NESTING_OF_A_CALL = 8 };

typedef LIST(chb_parameter) parameter_list;

closure *typed_closure_of(inference *whole, const lua_file *file, const lua_node *node, const char *title) {
    closure *found = typed_note(whole, node, NULL, sizeof *found);
    if (found->node) return found;
    title = typed_unique_name(whole, title);
    *found =
        (closure){.node = node, .file = file, .site = {title, file->chunk->path, node->line ? node->line : 1, NULL}};
    found->title = title;
    found->serial = (slot){.name = CHB_LUA_SERIAL, .type.kinds = MAY(INTEGER)};
    if (node == file->chunk->function) found->site.function = "main chunk";
    found->symbol = typed_add_symbol(whole, chb_arena_format(whole->arena, "function %s", title));
    found->symbol->closure = found;
    FOR_EACH (i, node->variables) APPEND(whole->arena, found->parameters, NEW(whole->arena, slot));
    APPEND(whole->arena, whole->closures, found);
    return found;
}

closure *typed_nested_closure(lowering *l, const lua_node *node, const char *name) {
    closure *found = NOTE(l, node, NULL, closure);
    if (found->node) return found;
    found = typed_closure_of(l->whole, l->closure->file, node,
                             name ? name : chb_arena_format(l->arena, "a function in %s", l->closure->title));
    found->is_library = l->closure->is_library;
    if (found->is_library) found->site.line = l->site->line;
    return found;
}

static void add_parts(lowering *l, parameter_list *parameters, const slot_list *slots, uint32_t flags) {
    FOR_EACH (i, *slots)
        EACH_PART (part, &slots->items[i]->type) {
            const chb_type *type = typed_part_type(l, &slots->items[i]->type, part);
            APPEND(l->whole->is_final ? l->whole->module->arena : l->arena, *parameters,
                   (chb_parameter){NULL, type, flags | (chb_type_is_object(type) ? CHB_HANDLE : 0), NULL});
        }
}

const chb_function *typed_descriptor_of(lowering *l, closure *of) {
    if (of->descriptor) return of->descriptor;
    chb_arena *arena = l->whole->is_final ? l->whole->module->arena : l->arena;
    parameter_list parameters = {0}, results = {0};
    if (of->has_environment) APPEND(arena, parameters, (chb_parameter){NULL, &chb_object_type, CHB_HANDLE, NULL});
    add_parts(l, &parameters, &of->parameters, 0);
    add_parts(l, &parameters, &of->extras.slots, 0);
    add_parts(l, &results, &of->results.slots, CHB_BY_ADDRESS | CHB_OUT);
    for (uint32_t i = 1; i < results.count; i++) APPEND(arena, parameters, results.items[i]);
    if (parameters.count > MOST_PARAMETERS)
        typed_refuse(l, "%s takes or gives too many values; pass a table" USE_THE_VM, of->site.function);
    chb_function *descriptor = NEW(arena, chb_function);
    *descriptor = (chb_function){.name = of->title,
                                 .module = l->whole->module->descriptor,
                                 .parameters = parameters.items,
                                 .parameter_count = parameters.count,
                                 .result.type = results.count ? results.items[0].type : &chb_void_type};
    if (chb_type_is_object(descriptor->result.type)) descriptor->result.flags = CHB_HANDLE | CHB_OWNED;
    if (l->whole->is_final) of->descriptor = descriptor;
    return descriptor;
}

static void take_descriptor(lowering *l, chb_function *descriptor) {
    ir_module trial = {.arena = l->arena};
    l->function = ir_add_function(l->whole->is_final ? l->whole->module : &trial, descriptor, l->site);
    l->block = ir_add_block(l->arena, l->function);
}

lowering typed_begin(inference *whole, chb_arena *scratch, closure *lowered, chb_function *descriptor) {
    lowering l = {.whole = whole, .arena = scratch, .closure = lowered, .node = lowered->node};
    l.site = whole->is_final ? chb_arena_copy(whole->module->arena, &lowered->site, sizeof(chb_site)) : &lowered->site;
    l.may_repeat = lowered->node != lowered->file->chunk->function;
    l.handler = typed_block(&l);
    l.handler->is_cold = true;
    take_descriptor(&l, descriptor ? descriptor : (chb_function *)typed_descriptor_of(&l, lowered));
    return l;
}

void typed_end(lowering *l) {
    typed_open_anyway(l, l->handler);
    typed_emit(l, ir_make(l->arena, IR_UNWIND, NULL, 0, NULL));
    if (l->whole->is_final && !l->whole->has_failed)
        ir_accept(l->whole->module, l->function, &l->whole->observed, l->arena);
    chb_arena_free(l->arena);
}

values typed_parameters_of(lowering *l, uint32_t first) {
    values given = {0};
    const lua_function *declared = l->closure->declared;
    for (uint32_t i = first; i < l->declared->parameter_count; i++) {
        const chb_parameter *parameter = &l->declared->parameters[i];
        const bool is_receiver = i == 0 && (l->declared->flags & CHB_FUNCTION_METHOD);
        if (parameter->flags & CHB_OUT) continue;
        const ir_operand place =
            parameter->flags & CHB_BY_ADDRESS ? ir_place(IR_POINTED, i, parameter->type) : ir_local(l->function, i);
        const value *v = typed_from_registry(l, place, parameter->type, is_receiver ? 0 : parameter->flags);
        if (declared && given.list.count < declared->node->variables.count) {
            const char *name = declared->node->variables.items[given.list.count]->name;
            const lua_member_hint *hint = lua_find_member_hint(&declared->annotations.parameters, name);
            v = typed_with_hint(l, v, hint ? hint->hint : NULL);
        }
        APPEND(l->arena, given.list, v);
    }
    return given;
}

static values receive(lowering *l, const slot_list *slots, ir_id *next) {
    values received = {0};
    FOR_EACH (i, *slots) {
        value *v = typed_blank(l, slots->items[i]->type);
        EACH_PART (part, &v->type) v->parts[part] = ir_local(l->function, (*next)++);
        APPEND(l->arena, received.list, v);
    }
    return received;
}

static values receive_from_lua(lowering *l) {
    closure *own = l->closure;
    ir_id next = own->has_environment;
    const values given = receive(l, &own->parameters, &next);
    l->extras = receive(l, &own->extras.slots, &next);
    l->extras.is_unknown = !own->extras.is_known;
    for (; next < l->function->descriptor->parameter_count; next++)
        APPEND(l->arena, l->outputs, ir_place(IR_POINTED, next, l->function->variables.items[next].type));
    /* After a reload, a saved function's upvalues may be those of another. */
    if (own->has_environment)
        l->environment = typed_checked(l, typed_cast(l, ir_local(l->function, 0), typed_environment_class(l, own)));
    return given;
}

static void lower_body(inference *whole, closure *lowered, chb_function *declared) {
    chb_arena scratch = {0};
    lowering state = typed_begin(whole, &scratch, lowered, declared), *l = &state;
    const lua_node *node = lowered->node;
    l->declared = declared;
    if (whole->is_final) l->function->shape = lua_shape_of(node);
    const values given = declared ? typed_parameters_of(l, 0) : receive_from_lua(l);
    if (declared) l->extras = typed_from(given, node->variables.count);
    FOR_EACH (i, node->variables) typed_declare(l, node->variables.items[i], typed_at(l, given, i));
    l->is_at_entry = true;
    typed_statements(l, node->body);
    if (whole->is_final && !lowered->is_library && node->last_line)
        typed_move_to(l, &(lua_node){.line = node->last_line});
    l->node = node;
    if (l->is_at_entry) typed_mark(l, IR_MARK_ENTRY | IR_MARK_LINE);
    typed_close_scope(l, 0);
    if (l->block) typed_return(l, (values){0});
    typed_end(l);
}

void typed_lower_closure(inference *whole, closure *lowered) {
    if (lowered->round == whole->round) return;
    lowered->round = whole->round;
    chb_function *declared = lowered->declared ? lowered->declared->descriptor : NULL;
    if (declared) lower_body(whole, lowered, declared);
    if (!declared || lowered->is_called) lower_body(whole, lowered, NULL);
}

static void leave(lowering *l, ir_operand result) {
    const chb_type *type = l->function->descriptor->result.type;
    if (type != &chb_void_type && chb_type_is_counted(type) && result.kind)
        result = ir_taken(typed_copy(l, type, result));
    if (!result.kind) result = ir_zero(type);
    typed_emit(l, ir_make(l->arena, IR_RETURN, type, type != &chb_void_type, &result));
    l->block = NULL;
}

static void return_to_registry(lowering *l, values results) {
    const chb_function *declared = l->declared;
    const chb_type *type = declared->result.type;
    const char *context = chb_arena_format(l->arena, "bad result of %s", l->site->function);
    ir_operand result = {0};
    if ((declared->result.flags & CHB_BY_ADDRESS) ||
        (chb_type_is_object(type) && !(declared->result.flags & CHB_OWNED)))
        typed_refuse(l, "typed Lua cannot return a reference; write %s in AngelScript" USE_THE_VM, l->site->function);
    if (type != &chb_void_type) result = typed_to_registry(l, typed_at(l, results, 0), type, context);
    if (result.kind && chb_type_is_object(type) && !(declared->result.flags & CHB_HANDLE))
        result = typed_checked(l, result);
    for (uint32_t i = 0, next = type != &chb_void_type; i < declared->parameter_count; i++) {
        const chb_parameter *out = &declared->parameters[i];
        if (out->flags & CHB_OUT)
            typed_set(l, ir_place(IR_POINTED, i, out->type),
                      typed_to_registry(l, typed_at(l, results, next++), out->type, context));
    }
    leave(l, result);
}

/* The parts of the values, as the slots have them. */
static void spread(lowering *l, const slot_list *slots, values given, operand_list *operands) {
    FOR_EACH (i, *slots)
        EACH_PART (part, &slots->items[i]->type) {
            const value *v = i < given.list.count ? given.list.items[i] : typed_of_kind(l, KIND_ABSENT);
            const ir_operand operand = typed_part_as(l, v, &slots->items[i]->type, part);
            APPEND(l->arena, *operands, operand);
        }
}

void typed_return(lowering *l, values results) {
    if (!l->block) return;
    if (l->declared) {
        return_to_registry(l, results);
        return;
    }
    l->whole->has_changed |= typed_join_row(l, l->whole->arena, &l->closure->results, results);
    operand_list parts = {0};
    spread(l, &l->closure->results.slots, results, &parts);
    for (uint32_t i = 1; i < parts.count && i <= l->outputs.count; i++)
        typed_set(l, l->outputs.items[i - 1], parts.items[i]);
    leave(l, parts.count ? parts.items[0] : (ir_operand){0});
}

/* A method's `self` is always of its class. */
static const value *as_receiver(lowering *l, const closure *callee, const value *given) {
    const lua_function *method = callee->declared;
    if (!method || !method->owner || !method->is_method || !given->type.kinds) return given;
    const chb_type *class = method->owner->type;
    if (given->type.kinds == MAY(SYMBOL)) return given;
    const char *context = chb_arena_format(l->arena, "bad self for %s", method->title);
    return typed_object(l, typed_checked(l, typed_to_registry(l, given, class, context)), class, false);
}

/* So that most types are known after one round, a callee is looked at as soon as it is called. */
static void look_ahead(lowering *l, closure *callee) {
    inference *whole = l->whole;
    if (whole->is_final || whole->nesting + callee->node->height > DEEPEST_NESTING) return;
    whole->nesting += NESTING_OF_A_CALL;
    typed_lower_closure(whole, callee);
    whole->nesting -= NESTING_OF_A_CALL;
}

values typed_call_closure(lowering *l, closure *callee, ir_operand environment, values arguments) {
    values given = {0};
    typed_learn(l, &callee->is_called, true);
    FOR_EACH (i, callee->parameters) {
        const value *v = i ? typed_at(l, arguments, i) : as_receiver(l, callee, typed_at(l, arguments, i));
        typed_widen(l, callee->parameters.items[i], &v->type);
        APPEND(l->arena, given.list, v);
    }
    const values extras = typed_from(arguments, callee->parameters.count);
    if (callee->node->is_vararg) l->whole->has_changed |= typed_join_row(l, l->whole->arena, &callee->extras, extras);
    look_ahead(l, callee);

    values results = {.is_unknown = !callee->results.is_known};
    operand_list operands = {0};
    if (callee->has_environment) APPEND(l->arena, operands, environment.kind ? environment : ir_zero(&chb_object_type));
    spread(l, &callee->parameters, given, &operands);
    spread(l, &callee->extras.slots, extras, &operands);
    ir_operand *returned = NULL;
    FOR_EACH (i, callee->results.slots) {
        value *v = typed_variables(l, callee->results.slots.items[i]->type, NULL);
        EACH_PART (part, &v->type) {
            if (returned) typed_set(l, v->parts[part], ir_zero(v->parts[part].type));
            if (returned) APPEND(l->arena, operands, v->parts[part]);
            if (!returned) returned = &v->parts[part];
        }
        APPEND(l->arena, results.list, v);
    }
    const ir_operand result = typed_emit_call(l, IR_CALL, typed_descriptor_of(l, callee), NULL,
                                              operands.count ? operands.items : &environment);
    if (returned) *returned = result;
    return results;
}

/* Functions. Lua calls one with the parts of its values as parameters, and with addresses for all parts of the results
 * but the first. One that the registry declares is lowered a second time, behind that descriptor. */
#include "lang/lua/typed/lowering.h"
#include "lang/lua/words.h"

enum { MOST_PARAMETERS = 200, DEEPEST_NESTING = 150, NESTING_OF_A_CALL = 8, MOST_VISITS = 4 };

typedef LIST(chb_parameter) parameter_list;

closure *typed_closure_of(inference *whole, const lua_file *file, const lua_node *node, const char *title) {
    closure *found = typed_note(whole, node, NULL, sizeof *found);
    if (found->node) return found;
    const chb_site site = {chb_arena_format(whole->module->arena, "%s", title), file->chunk->path,
                           node->line ? node->line : 1, NULL};
    title = typed_unique_name(whole, title);
    *found = (closure){.node = node, .file = file, .site = site, .title = title, .names = {title, title, title}};
    found->serial = (slot){.name = CHB_LUA_SERIAL, .type.kinds = MAY(INTEGER), .is_set_late = true};
    if (node == file->chunk->function) found->site.function = "main chunk";
    found->symbol = typed_add_symbol(whole, chb_arena_format(whole->arena, "function %s", title));
    found->symbol->closure = found;
    FOR_EACH (i, node->variables) APPEND(whole->arena, found->parameters, NEW(whole->arena, slot));
    APPEND(whole->arena, whole->closures, found);
    return found;
}

closure *typed_nested_closure(lowering *l, const lua_node *node, const char *name, bool is_shown) {
    closure *found = NOTE(l, node, NULL, closure);
    if (found->node) return found;
    found = typed_closure_of(l->whole, l->closure->file, node, name ? name : typed_title_by_place(l, node));
    if (!name) found->names = typed_names_by_place(l, node);
    found->is_library = l->closure->is_library;
    if (!is_shown) found->site.function = "function";
    if (found->is_library) found->site = l->closure->site;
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

static const chb_function *descriptor_of(lowering *l, closure *of) {
    if (of->descriptor) return of->descriptor;
    chb_arena *arena = l->whole->is_final ? l->whole->module->arena : l->arena;
    parameter_list parameters = {0}, results = {0};
    if (of->has_environment) APPEND(arena, parameters, (chb_parameter){NULL, &chb_object_type, CHB_HANDLE, NULL});
    add_parts(l, &parameters, &of->parameters, 0);
    add_parts(l, &parameters, &of->extras.slots, 0);
    add_parts(l, &results, &of->results.slots, CHB_BY_ADDRESS | CHB_OUT);
    for (uint32_t i = 1; i < results.count; i++) APPEND(arena, parameters, results.items[i]);
    if (parameters.count > MOST_PARAMETERS)
        typed_refuse(l, "%s takes or gives too many values; pass a table" USE_THE_VM, of->title);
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
    chb_site *heading =
        chb_arena_copy(l->whole->is_final ? l->whole->module->arena : l->arena, l->site, sizeof *heading);
    if (!*heading->function) heading->function = l->closure->title;
    l->function = ir_add_function(l->whole->is_final ? l->whole->module : &trial, descriptor, heading);
    l->function->has_tags = true;
    l->block = ir_add_block(l->arena, l->function);
}

lowering typed_begin(inference *whole, chb_arena *scratch, closure *lowered, chb_function *descriptor) {
    lowering l = {.whole = whole, .arena = scratch, .closure = lowered, .node = lowered->node};
    l.site = whole->is_final ? chb_arena_copy(whole->module->arena, &lowered->site, sizeof(chb_site)) : &lowered->site;
    l.may_repeat = lowered->node != lowered->file->chunk->function;
    l.handler = typed_block(&l);
    l.handler->is_cold = true;
    take_descriptor(&l, descriptor ? descriptor : (chb_function *)descriptor_of(&l, lowered));
    return l;
}

/* Otherwise the C compiler gives each check an even chance, and takes all that follows a few of them to be rare. */
static void mark_paths_to_errors(const ir_function *function) {
    for (uint32_t id = function->blocks.count; id-- > 1;) {
        ir_block *block = function->blocks.items[id];
        const ir_instruction *last = block->instructions.count ? ir_terminator(block) : NULL;
        bool only_fails = last && last->target_count;
        for (uint32_t i = 0; only_fails && i < last->target_count; i++) only_fails = last->targets[i]->is_cold;
        block->is_cold |= only_fails;
    }
}

void typed_end(lowering *l) {
    typed_open_anyway(l, l->handler);
    typed_emit(l, ir_make(l->arena, IR_UNWIND, NULL, 0, NULL));
    mark_paths_to_errors(l->function);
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
    l->extras = typed_from_slots(&own->extras, receive(l, &own->extras.slots, &next));
    for (; next < l->function->descriptor->parameter_count; next++)
        APPEND(l->arena, l->outputs, ir_place(IR_POINTED, next, l->function->variables.items[next].type));
    /* After a reload, a saved function's upvalues may be those of another. */
    if (own->has_environment)
        l->environment = typed_checked(l, typed_cast(l, ir_local(l->function, 0), typed_environment_class(l, own)));
    return given;
}

static values prepare_to_loop(lowering *l, values given) {
    FOR_EACH (i, given.list) given.list.items[i] = typed_snapshot(l, given.list.items[i]);
    if (l->environment.kind) l->environment = typed_copy(l, l->environment.type, l->environment);
    typed_open(l, l->start = typed_block(l));
    return l->arguments = given;
}

static void revisit_callers(lowering *l);

static void lower_body(inference *whole, closure *lowered, chb_function *declared) {
    chb_arena scratch = {0};
    lowering state = typed_begin(whole, &scratch, lowered, declared), *l = &state;
    const lua_node *node = lowered->node;
    l->declared = declared;
    if (whole->is_final) l->function->shape = lua_shape_of(node);
    values given = declared ? typed_parameters_of(l, 0) : receive_from_lua(l);
    if (declared) l->extras = typed_from(l, given, node->variables.count);
    if (!declared && lowered->calls_itself_last) given = prepare_to_loop(l, given);
    FOR_EACH (i, node->variables) typed_declare(l, node->variables.items[i], typed_at(l, given, i));
    l->is_at_entry = true;
    typed_statements(l, node->body);
    if (whole->is_final && !lowered->is_library && node->last_line)
        typed_move_to(l, &(lua_node){.line = node->last_line});
    l->node = node;
    if (l->is_at_entry) typed_mark(l, IR_MARK_ENTRY | IR_MARK_LINE);
    typed_close_scope(l, 0);
    if (l->block) typed_return(l, (values){0});
    if (l->changes & ~lowered->changes) revisit_callers(l);
    lowered->changes |= l->changes;
    typed_end(l);
}

/* So a type crosses a chain of calls of any length in one round, whichever way the chain runs through the source. */
static void revisit(inference *whole, closure *stale) {
    whole->has_changed = true;
    if (whole->is_final || stale->is_pending || stale->round != whole->round || stale->visits >= MOST_VISITS) return;
    stale->is_pending = true;
    APPEND(whole->arena, whole->pending, stale);
}

static void revisit_callers(lowering *l) {
    l->whole->has_changed = true;
    FOR_EACH (i, l->closure->callers) revisit(l->whole, l->closure->callers.items[i]);
}

void typed_lower_closure(inference *whole, closure *lowered) {
    if (lowered->round == whole->round && !lowered->is_pending) return;
    lowered->visits = lowered->round == whole->round ? lowered->visits + 1 : 1;
    lowered->round = whole->round;
    lowered->is_pending = false;
    chb_function *declared = lowered->declared ? lowered->declared->descriptor : NULL;
    if (declared) lower_body(whole, lowered, declared);
    if (!declared || lowered->is_called) lower_body(whole, lowered, NULL);
}

static void leave(lowering *l, ir_operand result) {
    const chb_type *type = l->function->descriptor->result.type;
    const bool is_owned =
        ir_is_variable(&result) && result.type == type && l->function->variables.items[result.variable].is_owner;
    if (type != &chb_void_type && chb_type_is_counted(type) && result.kind)
        result = ir_taken(is_owned ? result : typed_copy(l, type, result));
    if (!result.kind) result = ir_zero(type);
    typed_emit(l, ir_make(l->arena, IR_RETURN, type, type != &chb_void_type, &result));
    l->block = NULL;
}

static void return_to_registry(lowering *l, values results) {
    const chb_function *declared = l->declared;
    const chb_type *type = declared->result.type;
    const char *context =
        chb_arena_format(l->arena, "bad result of %s", *l->site->function ? l->site->function : "a callback");
    ir_operand result = {0};
    if ((declared->result.flags & CHB_BY_ADDRESS) ||
        (chb_type_is_object(type) && !(declared->result.flags & CHB_OWNED)))
        typed_refuse(l, "typed Lua cannot return a reference; write %s in AngelScript" USE_THE_VM, l->closure->title);
    const value *first = typed_at(l, results, 0);
    if (type == &chb_bool_type && first->type.kinds & ~MAY_BOOLEAN) {
        ir_block *yes = typed_block(l), *no = typed_block(l);
        typed_branch_on_truth(l, first, yes, no);
        first = typed_truth_of_branch(l, yes, no);
    }
    if (type != &chb_void_type) result = typed_to_registry(l, first, type, context);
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
            const ir_operand operand = typed_part_as(l, given.list.items[i], &slots->items[i]->type, part);
            APPEND(l->arena, *operands, operand);
        }
}

void typed_return(lowering *l, values results) {
    if (!l->block) return;
    if (l->declared) {
        return_to_registry(l, results);
        return;
    }
    if (typed_join_row(l, l->whole->arena, &l->closure->results, results)) revisit_callers(l);
    operand_list parts = {0};
    spread(l, &l->closure->results.slots, typed_for_slots(l, &l->closure->results, results), &parts);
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
    typed_raise_if_kind(l, given, MAY(NIL),
                        chb_arena_format(l->arena, "%s (got nil); call a method with ':'", context));
    return typed_object(l, typed_checked(l, typed_to_registry(l, given, class, context)), class, false);
}

/* So that most types are known after one round, a callee is looked at as soon as it is called. */
static void look_ahead(lowering *l, closure *callee) {
    inference *whole = l->whole;
    if (whole->is_final || callee->round == whole->round || whole->nesting + callee->node->height > DEEPEST_NESTING)
        return;
    whole->nesting += NESTING_OF_A_CALL;
    typed_lower_closure(whole, callee);
    whole->nesting -= NESTING_OF_A_CALL;
}

static void note_call(lowering *l, closure *callee) {
    if (l->closure->runs_late && !callee->runs_late && callee->node != callee->file->chunk->function) {
        callee->runs_late = true;
        revisit(l->whole, callee);
    }
    look_ahead(l, callee);
    if (callee->may_wait && !l->closure->may_wait) {
        l->closure->may_wait = true;
        revisit_callers(l);
    }
    /* The start and the callbacks are no functions of the source. */
    bool *is_known = l->closure->symbol ? NOTE(l, callee, l->closure, bool) : NULL;
    if (!is_known || *is_known) return;
    *is_known = true;
    APPEND(l->whole->arena, callee->callers, l->closure);
}

static values pass_parameters(lowering *l, closure *callee, values arguments) {
    values given = {0};
    typed_learn(l, &callee->is_called, true);
    FOR_EACH (i, callee->parameters) {
        const value *v = i ? typed_at(l, arguments, i) : as_receiver(l, callee, typed_at(l, arguments, i));
        if (typed_join(l, &callee->parameters.items[i]->type, &v->type)) revisit(l->whole, callee);
        APPEND(l->arena, given.list, v);
    }
    return given;
}

static values loop_again(lowering *l, ir_operand environment, values arguments) {
    typed_learn(l, &l->closure->calls_itself_last, true);
    const values given = pass_parameters(l, l->closure, arguments);
    FOR_EACH (i, given.list) given.list.items[i] = typed_snapshot(l, given.list.items[i]);
    FOR_EACH (i, l->arguments.list) typed_assign(l, l->arguments.list.items[i], given.list.items[i]);
    if (l->environment.kind && environment.kind)
        typed_set(l, l->environment, typed_checked(l, typed_cast(l, environment, l->environment.type)));
    typed_poll(l);
    typed_jump(l, l->start ? l->start : l->handler);
    return (values){.is_unknown = true};
}

/* As on liblua, a function that ends with a call has left the stack. */
static const chb_site *site_of_call(lowering *l, bool is_last) {
    if (!is_last || !l->whole->is_final) return l->site;
    chb_site *hidden = chb_arena_copy(l->whole->module->arena, l->site, sizeof *hidden);
    hidden->function = "";
    return hidden;
}

values typed_call_closure(lowering *l, closure *callee, ir_operand environment, values arguments, bool is_last) {
    if (is_last && callee == l->closure && !l->declared && !callee->node->is_vararg)
        return loop_again(l, environment, arguments);
    const values given = pass_parameters(l, callee, arguments);
    const values extras = typed_from(l, arguments, callee->parameters.count);
    if (callee->node->is_vararg) l->whole->has_changed |= typed_join_row(l, l->whole->arena, &callee->extras, extras);
    note_call(l, callee);

    values results = {0};
    operand_list operands = {0};
    if (callee->has_environment) APPEND(l->arena, operands, environment.kind ? environment : ir_zero(&chb_object_type));
    spread(l, &callee->parameters, given, &operands);
    spread(l, &callee->extras.slots, typed_for_slots(l, &callee->extras, extras), &operands);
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
    const chb_site *site = l->site;
    const chb_function *descriptor = descriptor_of(l, callee);
    l->site = site_of_call(l, is_last && !callee->is_library);
    const uint64_t changes = l->changes | callee->changes;
    const ir_operand result =
        typed_emit_call(l, IR_CALL, descriptor, NULL, operands.count ? operands.items : &environment);
    l->changes = changes;
    l->site = site;
    if (returned) *returned = result;
    return typed_from_slots(&callee->results, results);
}

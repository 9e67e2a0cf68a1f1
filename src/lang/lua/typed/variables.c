/* Local variables, the closures that capture them, and globals. */
#include "lang/lua/typed/lowering.h"

local *typed_local(lowering *l, const lua_variable *variable) {
    local *found = NOTE(l, variable, NULL, local);
    if (!found->variable) *found = (local){.slot.name = variable->name, .variable = variable};
    return found;
}

static bool has_parts(const inferred *type) {
    EACH_PART (part, type) return true;
    return false;
}

static bool is_literal(const value *v) {
    if (v->type.kinds == MAY(STRING)) return v->parts[PART_STRING].kind == IR_TEXT;
    return (v->type.kinds == MAY(INTEGER) && v->parts[PART_INTEGER].kind == IR_NUMBER) ||
           (v->type.kinds == MAY(FLOAT) && v->parts[PART_FLOAT].kind == IR_NUMBER);
}

static void note_constant(lowering *l, local *declared, const value *first) {
    const bool is_constant = !declared->variable->is_assigned && is_literal(first);
    l->whole->has_changed |= is_constant != (declared->constant != NULL) && declared->variable->is_captured;
    if (is_constant != (declared->constant != NULL))
        declared->constant = is_constant ? chb_arena_copy(l->whole->arena, first, sizeof *first) : NULL;
}

static bool may_be_saved(const lowering *l) { return l->closure->may_wait || l->whole->has_coroutines; }

/* The variables of a function that waits are part of the game. */
static void note_if_kept(lowering *l, const value *held) {
    if (may_be_saved(l)) typed_note_keeping(l, held);
}

static ir_operand box_of(lowering *l, local *shared, const value *held) {
    typed_define_class(l, shared->box, &(slot *){&shared->slot}, 1);
    return typed_checked(l,
                         typed_part_as(l, held, &(inferred){.kinds = MAY(OBJECT), .object = shared->box}, PART_OBJECT));
}

static void make_box(lowering *l, local *shared) {
    if (!shared->box) shared->box = typed_declare_class_of(l, shared->variable->name, l->closure);
    const chb_type *class = typed_define_class(l, shared->box, &(slot *){&shared->slot}, 1);
    shared->home = typed_object(l, typed_new(l, class), class, false);
}

/* A variable that never changes needs no copy, unless a debugger is to see it, or may load a save that holds it. */
static const value *named(lowering *l, const value *first, const char *name) {
    value *same = typed_blank(l, first->type);
    EACH_PART (part, &same->type) {
        same->parts[part] = typed_in_variable(l, typed_part_as(l, first, &first->type, part));
        ir_variable *holder = &l->function->variables.items[same->parts[part].variable];
        if (!holder->name) holder->name = name;
    }
    return same;
}

void typed_declare(lowering *l, const lua_variable *variable, const value *first) {
    local *declared = typed_local(l, variable);
    if (variable->is_closed) typed_refuse(l, "typed Lua has no <close>; call the function that closes it" USE_THE_VM);
    typed_widen(l, &declared->slot, &first->type);
    note_if_kept(l, first);
    note_constant(l, declared, first);
    APPEND(l->arena, l->scope, declared);
    if (!declared->is_global && variable->is_captured && !l->may_repeat) {
        declared->is_global = true;
        declared->slot.name =
            typed_unique_name(l->whole, chb_arena_format(l->arena, "%s.%s", l->closure->file->name, variable->name));
    }
    if (declared->constant) {
        declared->home = declared->constant;
    } else if (declared->is_global) {
        typed_store(l, NULL, &declared->slot, first);
    } else if (variable->is_captured && variable->is_assigned) {
        make_box(l, declared);
        typed_write_variable(l, variable, first);
    } else if (!variable->is_assigned && !l->whole->module->is_marked && !may_be_saved(l) && first->type.kinds) {
        declared->home = named(l, first, variable->name);
    } else {
        declared->home = typed_variables(l, declared->slot.type, variable->name);
        typed_assign(l, declared->home, first);
    }
}

void typed_declare_function(lowering *l, const lua_node *statement) {
    const lua_variable *variable = statement->variables.items[0];
    closure *made = typed_nested_closure(l, statement->values.items[0], variable->name, true);
    if (variable->is_assigned) {
        typed_declare(l, variable, typed_never(l));
        typed_write_variable(l, variable, typed_make_closure(l, made));
    } else {
        made->own_name = variable;
        typed_declare(l, variable, typed_make_closure(l, made));
    }
}

const chb_type *typed_environment_class(lowering *l, closure *of) {
    if (!of->environment) of->environment = typed_declare_class_of(l, "upvalues", of);
    slot_list slots = {0};
    for (uint32_t i = 0; !of->environment->size && l->whole->is_final && i < of->captures.count; i++)
        APPEND(l->arena, slots, &of->captures.items[i]->slot);
    if (of->is_numbered) APPEND(l->arena, slots, &of->serial);
    return typed_define_class(l, of->environment, slots.items, slots.count);
}

/* An edit may let any but a `local function` hold a second, and then it matters which one a closure captured. */
static bool may_gain_a_function(const local *captured) {
    const symbol_list *symbols = &captured->slot.type.symbols;
    return symbols->count &&
           (!symbols->items[0]->closure || symbols->items[0]->closure->own_name != captured->variable);
}

/* The variable's value, or its box. */
static const value *holding_of(lowering *l, local *wanted) {
    closure *own = l->closure;
    if (wanted->variable->function == own->node) return wanted->home ? wanted->home : typed_never(l);
    if (wanted->variable == own->own_name) {
        value *itself = (value *)typed_symbol(l, own->symbol);
        itself->parts[PART_ENVIRONMENT] = l->environment;
        return itself;
    }
    capture *captured = NOTE(l, own, wanted, capture);
    if (!captured->local) {
        *captured = (capture){wanted, {.name = wanted->variable->name}};
        APPEND(l->whole->arena, own->captures, captured);
        l->whole->has_changed = true;
    }
    if (!wanted->box) typed_widen(l, &captured->slot, &wanted->slot.type);
    if (wanted->box || has_parts(&captured->slot.type) || may_gain_a_function(wanted))
        typed_learn(l, &own->has_environment, true);
    return typed_load(l, &l->environment, &captured->slot);
}

const value *typed_make_closure(lowering *l, closure *made) {
    made->is_made_once = !l->may_repeat;
    value *function = (value *)typed_symbol(l, made->symbol);
    const ir_operand environment =
        made->has_environment ? typed_new(l, typed_environment_class(l, made)) : (ir_operand){0};
    for (uint32_t i = 0; i < made->captures.count; i++) {
        capture *captured = made->captures.items[i];
        const value *held = holding_of(l, captured->local);
        l->is_constructing = true;
        typed_store(l, &environment, &captured->slot, held);
        l->is_constructing = false;
    }
    if (made->is_numbered) typed_store(l, &environment, &made->serial, typed_next_serial(l));
    function->parts[PART_ENVIRONMENT] = environment;
    return function;
}

const value *typed_read_variable(lowering *l, const lua_variable *variable) {
    local *read = typed_local(l, variable);
    if (read->constant) return read->constant;
    if (read->is_global) return typed_load(l, NULL, &read->slot);
    const value *held = holding_of(l, read);
    if (!read->box) return variable->is_assigned ? typed_snapshot(l, held) : held;
    const ir_operand box = box_of(l, read, held);
    return typed_load(l, &box, &read->slot);
}

void typed_write_variable(lowering *l, const lua_variable *variable, const value *stored) {
    local *written = typed_local(l, variable);
    typed_widen(l, &written->slot, &stored->type);
    note_if_kept(l, stored);
    if (written->is_global) {
        typed_store(l, NULL, &written->slot, stored);
    } else if (written->box) {
        const ir_operand box = box_of(l, written, holding_of(l, written));
        typed_store(l, &box, &written->slot, stored);
    } else if (written->home) {
        typed_assign(l, written->home, stored);
    }
}

static const char *advice_for(const char *name) {
    static const char *const advice[][2] = {{"load loadfile dofile package", "put the code in a file and `require` it"},
                                            {"_ENV", "keep the values in a table of your own"},
                                            {"debug warn", "leave the call out"}};
    for (size_t i = 0; i < CHB_COUNT(advice); i++)
        for (const char *word = advice[i][0]; *word; word += strcspn(word, " "), word += *word == ' ')
            if (strcspn(word, " ") == strlen(name) && !strncmp(word, name, strlen(name))) return advice[i][1];
    return NULL;
}

/* Until it is assigned, a global that replaces one of Lua's own is still that. */
static const value *read_own_global(lowering *l, slot *own) {
    const value *held = typed_load(l, NULL, own);
    const symbol *hidden = chb_map_get_text(&l->whole->symbols, own->name);
    if (!hidden || !hidden->is_of_library) return held;
    merge ways = {0};
    typed_offer_unless_nil(l, &ways, held);
    typed_offer(l, &ways, typed_get_symbol(l, own->name));
    return typed_merge(l, &ways);
}

const value *typed_read_global(lowering *l, const char *name) {
    slot *own = l->closure->is_library ? NULL : chb_map_get_text(&l->whole->globals, name);
    if (own) return read_own_global(l, own);
    const value *found = typed_get_symbol(l, name);
    if (found) return found;
    if (l->node == l->tested && !advice_for(name)) return typed_of_kind(l, KIND_NIL);
    if (typed_same(name, "unpack")) return typed_refuse(l, "Lua 5.4 has no 'unpack'; write table.unpack");
    if (advice_for(name)) return typed_refuse(l, "typed Lua has no '%s'; %s" USE_THE_VM, name, advice_for(name));
    return typed_refuse(l, "nothing defines '%s'; check its spelling, or declare it with `local`" USE_THE_VM, name);
}

void typed_write_global(lowering *l, const char *name, const value *stored) {
    slot *own = chb_map_get_text(&l->whole->globals, name);
    if (own) typed_store(l, NULL, own, stored);
    if (!own && !typed_set_symbol(l, name, stored))
        typed_refuse(l, "typed Lua cannot set '%s'; keep the values in a table" USE_THE_VM, name);
}

/* A library may point into an object for as long as a variable holds it, and a debugger reads a box that long. */
void typed_close_scope(lowering *l, uint32_t outer_count) {
    for (; l->scope.count > outer_count; l->scope.count--) {
        const local *ended = l->scope.items[l->scope.count - 1];
        const ir_operand object = ended->home && !ended->is_global ? ended->home->parts[PART_OBJECT] : (ir_operand){0};
        if (object.kind && (ir_is_observed(&l->whole->observed, object.type) || (ended->box && may_be_saved(l))))
            typed_emit(l, ir_make(l->arena, IR_KEEP, NULL, 1, &object));
    }
}

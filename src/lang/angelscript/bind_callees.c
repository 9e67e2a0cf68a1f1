/* Finds what a call names: a script's function, a C function behind a stub, or one that was registered. */
#include "lang/angelscript/bind.h"

/* The compiler's names for what has none in a script. */
#define CONSTRUCTOR "$beh0"
#define DESTRUCTOR "$beh2"
#define FACTORY "$beh3"
#define TEMPLATE_FACTORY "$fact"
#define LIST_FACTORY "$list"
#define DELEGATE_FACTORY "$dlgte"

static bool is_described_by(const chb_type *seen, const chb_type *described, const chb_type *instance) {
    if (instance && described == &chb_element_type) described = instance->element;
    if (instance && described == &chb_instance_type) described = instance;
    if (described == &chb_instance_type) return seen->flags & CHB_TYPE_TEMPLATE;
    if (described->flags & CHB_TYPE_TEMPLATE) return seen == described || seen->instance_of == described;
    if (as_is_template_funcdef(described)) return seen->kind == CHB_KIND_DELEGATE;
    return chb_type_same(seen, described) || (described == &chb_object_type && chb_type_is_object(seen));
}

/* Zero if the parameters' types differ. Otherwise higher for a closer fit: a descriptor's flags only suggest how its
 * `declaration` reads. */
static uint32_t fit(const as_callee *callee, bool is_const, const chb_function *candidate) {
    uint32_t score = 1, count = 0;
    for (uint32_t i = 0; i < candidate->parameter_count; i++) {
        if (!as_parameter_is_written(candidate, i)) continue;
        if (count == callee->parameter_count) return 0;
        as_parameter seen = callee->parameters[count++];
        as_parameter described = as_parameter_seen(&candidate->parameters[i], false);
        if (!is_described_by(seen.type.type, described.type.type, callee->instance)) return 0;
        score += (uint32_t)(seen.direction == described.direction) + (seen.type.is_handle == described.type.is_handle) +
                 (seen.type.is_const == described.type.is_const);
    }
    if (count != callee->parameter_count) return 0;
    return score + (as_method_is_const(candidate) == is_const) +
           2u * is_described_by(callee->result.type, as_result_seen(candidate).type, callee->instance);
}

/* With no `name`, among the constructors. */
static const chb_function *best_fit(as_binder *b, const as_callee *callee, bool is_const, const char *name,
                                    const chb_function *const *candidates, uint32_t count) {
    const chb_function *best = NULL;
    uint32_t best_score = 0;
    for (uint32_t i = 0; i < count; i++) {
        const chb_function *candidate = candidates[i];
        bool is_constructor = candidate->flags & CHB_FUNCTION_CONSTRUCTOR;
        if (name ? is_constructor || !as_same_text(as_spell_name(b->arena, candidate->name), name) : !is_constructor)
            continue;
        uint32_t score = fit(callee, is_const, candidate);
        if (score > best_score) best = candidate, best_score = score;
    }
    return best;
}

static void bind_member(as_binder *b, const saved_function *saved, as_callee *callee, const chb_type *type) {
    bool constructs = saved->name[0] == '$';
    const chb_type *holder = type->instance_of ? type->instance_of : type;
    const as_import *import = as_import_of(b->unit->imports, holder);
    if (import)
        callee->function = best_fit(b, callee, saved->is_const, constructs ? NULL : saved->name,
                                    import->functions.items, import->functions.count);
    if (callee->function) return;
    if (type->kind != CHB_KIND_VALUE)
        callee->function = constructs ? type->create : NULL;
    else if (constructs)
        callee->kind = callee->parameter_count ? AS_CALL_COPY : AS_CALL_ZERO;
    else if (as_same_text(saved->name, "opAssign"))
        callee->kind = AS_CALL_ASSIGN;
}

static void bind_registered(as_binder *b, const saved_function *saved, as_callee *callee) {
    const char *name = saved->name;
    bool is_factory = as_same_text(name, FACTORY) || as_same_text(name, TEMPLATE_FACTORY);
    bool is_list = as_same_text(name, LIST_FACTORY);
    if (is_factory || is_list) callee->owner = NULL;
    const chb_type *type = is_factory || is_list ? callee->result.type : callee->owner;
    if (type && type->instance_of) callee->instance = type;
    if (callee->instance && saved->kind == SAVED_REGISTERED &&
        (is_factory || is_list || as_same_text(name, CONSTRUCTOR))) {
        callee->takes_type = true;
        callee->parameters++;
        callee->parameter_count--;
    }
    if (is_list) {
        callee->kind = AS_CALL_LIST;
    } else if (as_same_text(name, DELEGATE_FACTORY)) {
        callee->kind = AS_CALL_DELEGATE;
    } else if (as_same_text(name, DESTRUCTOR)) {
        callee->kind = AS_CALL_DESTROY;
    } else if (type == &chb_object_type) {
        callee->kind = AS_CALL_MEMBERWISE;
    } else if (type) {
        bind_member(b, saved, callee, type);
    } else {
        name = as_qualify(b->arena, saved->space, name);
        const as_overloads *overloads = chb_map_get_text(&b->unit->imports->overloads, name);
        if (overloads) callee->function = best_fit(b, callee, false, name, overloads->items, overloads->count);
    }
}

/* A method of an interface that stands for a C class is in the stub of that class or of an ancestor. */
static saved_function *find_declared(as_binder *b, const saved_function *saved, const chb_type *owner) {
    if (!saved->owner || saved->owner->declaration) return as_find_function(b, saved, saved->owner);
    for (const saved_class *stub; (stub = chb_map_get_pointer(&b->stubs, owner)); owner = owner->parent) {
        saved_function *found = as_find_function(b, saved, stub->type);
        if (found) return found;
    }
    return NULL;
}

const as_callee *as_bind_callee(as_binder *b, const saved_function *saved, chb_location caller) {
    as_callee *callee = NEW(b->arena, as_callee);
    as_bind_signature(b, saved, callee);
    if (saved->kind == SAVED_IMPORT) {
        callee->kind = AS_CALL_UNBOUND;
        return callee;
    }
    saved_function *declared = saved->kind == SAVED_REGISTERED ? NULL : find_declared(b, saved, callee->owner);
    const as_binding *binding = declared ? declared->binding : NULL;
    if (binding) {
        as_want_body(b, declared);
        callee->function = binding->descriptor;
        callee->kind = binding->descriptor ? AS_CALL_FUNCTION : AS_CALL_NOTHING;
        if (binding->obstacle && saved->kind == SAVED_SCRIPT)
            as_bind_error(b, caller, "cannot call '%s': %s", as_without_stub_suffix(b->arena, saved->name),
                          binding->obstacle);
    } else {
        bind_registered(b, saved, callee);
    }
    callee->is_stub = saved->kind != SAVED_REGISTERED && !(binding && binding->own);
    if (callee->kind == AS_CALL_FUNCTION && !callee->function)
        as_bind_error(b, caller, "the declaration of '%s' does not match its descriptor", saved->name);
    return callee;
}

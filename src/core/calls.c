/* Calls from the host: a short way for those that pass only numbers, and a general one. */
#include "core/engine_state.h"
#include "runtime/freestanding.h"

#include <cherub/delegate.h>

enum { MOST_PARAMETERS = 64 };

typedef struct call {
    chb_engine *engine;
    const chb_function *function;
    const chb_parameter *parameters; /* without the receiver */
    const chb_value *arguments;
    uint32_t count;
    chb_held *temporaries, *results;
    chb_slot *slots; /* without the receiver */
} call;

static uint32_t receiver_count(const chb_function *function) { return function->flags & CHB_FUNCTION_METHOD ? 1 : 0; }

static bool is_output(const chb_parameter *parameter) {
    return (parameter->flags & (CHB_BY_ADDRESS | CHB_OUT)) == (CHB_BY_ADDRESS | CHB_OUT);
}

static const char *argument_misfit(const chb_engine *engine, const chb_parameter *parameter, const chb_value *value) {
    if (is_output(parameter)) return value->tag == CHB_TAG_OUT ? NULL : "a value; pass chb_out_value()";
    return chb_value_misfit(engine, value, parameter->type, parameter->flags);
}

uint32_t chb_arguments_score(const chb_engine *engine, const chb_function *function, const chb_value *arguments,
                             uint32_t count) {
    if (function->parameter_count - receiver_count(function) != count) return 0;
    uint32_t score = 1;
    for (uint32_t i = 0; i < count; i++) {
        const chb_parameter *parameter = &function->parameters[receiver_count(function) + i];
        if (argument_misfit(engine, parameter, &arguments[i])) return 0;
        score += chb_type_tag(parameter->type) == arguments[i].tag;
    }
    return score;
}

static chb_status check_arguments(const call *self) {
    chb_engine *engine = self->engine;
    const chb_function *function = self->function;
    const uint32_t wanted = function->parameter_count - receiver_count(function);
    const char *owner = function->owner ? function->owner->name : "", *joint = function->owner ? "::" : "";
    for (uint32_t i = 0; i < wanted; i++)
        if (self->parameters[i].flags & CHB_HIDDEN || wanted > MOST_PARAMETERS)
            return chb_engine_fail(engine, CHB_ERROR_TYPE, "a host cannot call '%s%s%s', which is generic or too long",
                                   owner, joint, function->name);
    if (wanted != self->count)
        return chb_engine_fail(engine, CHB_ERROR_TYPE, "'%s%s%s' takes %u argument%s, not %u", owner, joint,
                               function->name, (unsigned)wanted, wanted == 1 ? "" : "s", (unsigned)self->count);
    for (uint32_t i = 0; i < wanted; i++) {
        const chb_parameter *parameter = &self->parameters[i];
        const char *misfit = argument_misfit(engine, parameter, &self->arguments[i]);
        if (misfit)
            return chb_engine_fail(engine, CHB_ERROR_TYPE, "argument %u of '%s%s%s' must be %s%s, not %s",
                                   (unsigned)i + 1, owner, joint, function->name, parameter->type->name,
                                   is_output(parameter) ? " &out" : "", misfit);
    }
    return CHB_OK;
}

/* All but numbers are copied, so that nothing that the host or the script does meanwhile can free them. */
static void pass_argument(call *self, uint32_t index) {
    const chb_parameter *parameter = &self->parameters[index];
    const bool is_by_address = parameter->flags & CHB_BY_ADDRESS || parameter->type->kind == CHB_KIND_VALUE;
    chb_slot *slot = &self->slots[index];
    void *storage = !is_by_address && chb_type_is_number(parameter->type)
                        ? slot
                        : chb_hold(self->engine->context, &self->temporaries, parameter->type);
    if (!storage) return;
    if (!is_output(parameter)) chb_value_store(self->engine, &self->arguments[index], parameter->type, storage);
    if (is_by_address)
        slot->address = storage;
    else if (storage != slot)
        slot->object = *(chb_object **)storage;
}

/* Gives where the result is. Whatever happens, the temporaries own what the call made. */
static const void *run(call *self, chb_slot *slots) {
    chb_context *cx = self->engine->context;
    const chb_parameter *returned = &self->function->result;
    const bool has_result =
        returned->type && returned->type->kind != CHB_KIND_VOID && !(self->function->flags & CHB_FUNCTION_RETURNS_SELF);
    const bool is_by_address = returned->flags & CHB_BY_ADDRESS;
    for (uint32_t i = 0; i < self->count; i++) pass_argument(self, i);
    /* Last, since it runs constructors, during which the host may destroy an instance that it has passed. */
    for (uint32_t i = 0; i < self->count && !cx->failed; i++) {
        if (!(self->parameters[i].flags & CHB_COPIED)) continue;
        chb_object **copy = chb_hold(cx, &self->temporaries, self->parameters[i].type);
        if (copy) self->slots[i].object = *copy = chb_object_clone(cx, self->parameters[i].type, self->slots[i].object);
    }
    chb_slot spare;
    void *result = has_result && !is_by_address ? chb_hold(cx, &self->temporaries, returned->type) : &spare;
    const chb_function *guard = receiver_count(self->function) ? slots[0].object->type->guard : NULL;
    if (cx->failed || (guard && !chb_call(cx, guard, slots, &spare))) return NULL;
    chb_object *outer_owner = cx->owner;
    if (receiver_count(self->function)) cx->owner = slots[0].object;
    chb_call(cx, self->function, slots, result);
    cx->owner = outer_owner;
    if (!has_result) return NULL;
    if (is_by_address) return spare.address;
    if (chb_type_is_object(returned->type) && !(returned->flags & CHB_OWNED)) chb_retain(*(chb_object **)result);
    return result;
}

static chb_status give_results(call *self, const void *returned, chb_value *result) {
    chb_status status = CHB_OK;
    for (uint32_t i = 0; i < self->count && status == CHB_OK; i++)
        if (is_output(&self->parameters[i]) && self->arguments[i].as.out)
            status = chb_value_load(self->engine, self->parameters[i].type, self->slots[i].address, &self->results,
                                    self->arguments[i].as.out);
    if (status != CHB_OK || !result || !returned) return status;
    return chb_value_load(self->engine, self->function->result.type, returned, &self->results, result);
}

chb_status chb_engine_invoke(chb_engine *engine, const chb_function *function, chb_object *receiver,
                             const chb_value *arguments, uint32_t count, chb_value *result) {
    chb_context *cx = engine->context;
    chb_slot slots[1 + MOST_PARAMETERS];
    const uint32_t first = receiver_count(function);
    call self = {.engine = engine,
                 .function = function,
                 .parameters = first ? function->parameters + 1 : function->parameters,
                 .arguments = arguments,
                 .count = count,
                 .slots = slots + first};
    /* The host may give one value as both an argument and the result. */
    chb_value answer = {0};
    chb_status status = cx->failed ? CHB_ERROR_EXCEPTION : check_arguments(&self);
    if (status == CHB_OK) {
        slots[0].object = receiver;
        chb_retain(receiver);
        chb_enter(cx);
        const void *returned = run(&self, slots);
        if (!cx->failed) status = give_results(&self, returned, result ? &answer : NULL);
        chb_release_held(cx, self.temporaries);
        chb_release(cx, receiver);
        chb_leave(cx);
        if (cx->failed) status = chb_engine_settle(engine);
        chb_engine_keep_results(engine, self.results);
    }
    if (result) *result = answer;
    return status;
}

static chb_status give_nothing(chb_value *result, chb_status status) {
    if (result) *result = (chb_value){0};
    return status;
}

/* For a function that has a shape, while no script runs. */
static inline chb_status run_shaped(chb_engine *engine, const chb_function *function, chb_object *receiver,
                                    const chb_slot *slots, chb_slot *returned) {
    chb_context *cx = engine->context;
    chb_enter(cx);
    cx->owner = engine->borrowed = receiver;
    function->invoke(cx, function, slots, returned);
    cx->owner = NULL;
    if (CHB_UNLIKELY(!engine->borrowed)) chb_release(cx, receiver);
    engine->borrowed = NULL;
    chb_leave(cx);
    return CHB_UNLIKELY(cx->failed) ? chb_engine_settle(engine) : CHB_OK;
}

/* `slots` starts with the receiver, or with null. */
static chb_status run_for_result(chb_engine *engine, const chb_function *function, const chb_slot *slots,
                                 chb_value *result) {
    chb_slot returned;
    const chb_status status = run_shaped(engine, function, slots->object, slots + !slots->object, &returned);
    if (status != CHB_OK || !result) return give_nothing(result, status);
    return chb_value_load(engine, function->result.type, &returned, NULL, result);
}

/* False unless each argument suits its parameter, which is a plain number. */
static bool convert_numbers(chb_engine *engine, const chb_function *function, const chb_value *arguments,
                            uint32_t count, chb_slot *slots) {
    const uint32_t first = receiver_count(function);
    if (function->parameter_count - first != count) return false;
    for (uint32_t i = 0; i < count; i++) {
        const chb_type *type = function->parameters[first + i].type;
        if (chb_value_misfit(engine, &arguments[i], type, 0)) return false;
        chb_value_store(engine, &arguments[i], type, &slots[i]);
    }
    return true;
}

chb_status chb_engine_call_general(chb_engine *engine, chb_callable callable, chb_instance self,
                                   const chb_value *arguments, uint32_t count, chb_value *result) {
    if (callable.index - 1 >= engine->callable_count)
        return give_nothing(result, chb_engine_fail(engine, CHB_ERROR_STALE, "the callable is null"));
    chb_callable_state *state = engine->callables[callable.index - 1];
    chb_object *receiver = state->is_method ? chb_engine_object(engine, self) : NULL;
    if (state->is_method && !receiver) return give_nothing(result, chb_engine_stale(engine));
    chb_binding binding;
    const chb_status status =
        chb_callable_bind(engine, state, receiver ? receiver->type : &chb_void_type, false, &binding);
    if (status != CHB_OK || !binding.function) return give_nothing(result, status);
    const chb_context *cx = engine->context;
    chb_slot slots[1 + CHB_SHAPE_LONGEST];
    slots[0].object = receiver;
    if (binding.shape && !cx->call_depth && !cx->failed &&
        convert_numbers(engine, binding.function, arguments, count, slots + 1))
        return run_for_result(engine, binding.function, slots, result);
    return chb_engine_invoke(engine, binding.function, receiver, arguments, count, result);
}

/* Apart from the commonest call, which so has fewer registers to save. */
static CHB_NOINLINE int call_by_table(chb_engine *engine, chb_callable_state *state, chb_instance self, chb_slot *slots,
                                      uint32_t shape, chb_value *result) {
    const chb_object *receiver = slots[0].object = state->is_method ? chb_engine_object(engine, self) : NULL;
    state->latest = *chb_binding_find(state, receiver ? receiver->type : &chb_void_type);
    return state->latest.shape == shape ? (int)run_for_result(engine, state->latest.function, slots, result) : -1;
}

int chb_engine_call_shaped(chb_engine *engine, chb_callable callable, chb_instance self, chb_slot *slots,
                           uint32_t shape, chb_value *result) {
    const chb_context *cx = engine->context;
    if (CHB_UNLIKELY(callable.index - 1 >= engine->callable_count || cx->call_depth || cx->failed)) return -1;
    chb_callable_state *state = engine->callables[callable.index - 1];
    chb_object *receiver = chb_engine_object(engine, self);
    if (CHB_UNLIKELY(result || !receiver || receiver->type != state->latest.type || shape != state->latest.shape))
        return call_by_table(engine, state, self, slots, shape, result);
    slots[0].object = receiver;
    chb_slot returned;
    return (int)run_shaped(engine, state->latest.function, receiver, slots, &returned);
}

chb_status chb_engine_call_delegate(chb_engine *engine, chb_instance delegate, const chb_value *arguments,
                                    uint32_t argument_count, chb_value *result) {
    const chb_object *object = chb_engine_object(engine, delegate);
    if (!object) return give_nothing(result, chb_engine_stale(engine));
    if (object->type->kind != CHB_KIND_DELEGATE)
        return give_nothing(result,
                            chb_engine_fail(engine, CHB_ERROR_TYPE, "a '%s' cannot be called", object->type->name));
    const chb_delegate *callee = (const chb_delegate *)object;
    if (object->type->flags & CHB_TYPE_STAND_IN)
        return give_nothing(result, chb_engine_fail(engine, CHB_ERROR_NOT_FOUND,
                                                    "a reload has removed the function '%s'", callee->function->name));
    return chb_engine_invoke(engine, callee->function, callee->target, arguments, argument_count, result);
}
